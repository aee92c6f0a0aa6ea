//! Every function, every argument, every SQL type: the result is a value or a clear error.

use crate::host::Db;
use crate::trial::STOCK;

/// A good call of each table function. Scalar functions are found by asking SQLite.
const TABLE_CALLS: &[(&str, &[&str])] = &[
    ("sts_alignment", &["'a cat'", "'the cats'", "'{}'"]),
    ("sts_conflicts", &["'a cat'", "'no cat'", "'{}'"]),
    ("sts_init", &[]),
    (
        "sts_classify",
        &["'notes'", "'body'", "'notes'", "'body'", "'body'", "'{}'"],
    ),
    ("sts_topics", &["'notes'", "'body'", "'{}'"]),
    ("sts_sentences", &["'A cat. A dog.'"]),
    ("sts_groups", &["'notes'", "'body'", "0.5", "'{}'"]),
    ("sts_duplicates", &["'notes'", "'body'", "0.5", "'{}'"]),
    ("sts_pairs", &["'notes'", "'body'", "0.5", "'{}'"]),
    (
        "sts_join",
        &["'notes'", "'body'", "'notes'", "'body'", "0.5", "'{}'"],
    ),
    (
        "sts_match",
        &["'notes'", "'body'", "'notes'", "'body'", "0.5", "'{}'"],
    ),
    (
        "sts_import",
        &[
            "'stopwords'",
            "'r'",
            "'examples/data/stopwords.txt'",
            "'{}'",
        ],
    ),
    ("sts_count_ngrams", &["'n'", "'notes'", "'body'", "'{}'"]),
    (
        "sts_fit",
        &[
            "'m'",
            "'labels'",
            "'notes'",
            "'body'",
            "'faq'",
            "'question'",
            "'{}'",
        ],
    ),
    ("sts_drop", &["'default'"]),
];

/// SQL expressions of every type.
pub fn odd_values() -> Vec<String> {
    let fixed = [
        "NULL",
        "0",
        "-1",
        "9223372036854775807",
        "-9223372036854775808",
        "0.5",
        "-0.0",
        "1e308",
        "5e-324",
        "9e999",
        "-9e999",
        "''",
        "' '",
        "x''",
        "x'00'",
        "x'636174'",
        "zeroblob(70000)",
        "char(0)",
        "'cat' || char(0) || 'dog'",
        "CAST(x'ff' AS TEXT)",
        "CAST(x'6361c3' AS TEXT)",
        "CAST(x'00d8' AS TEXT)",
        "CAST(x'eda080' AS TEXT)",
        "char(65279)",
        "char(769, 8205, 1114111)",
        "'İ🌧ǅß'",
        "'%s%n''\"`; --'",
        "'.'",
        "'main.'",
        "'{'",
        "'[]'",
        "'{}'",
        "'null'",
        r#"'{"tokens":[]}'"#,
        r#"'{"tokens":[{"word":""}]}'"#,
        r#"'{"tokens":[{"word":"\ud800"}]}'"#,
        r#"'{"tokens":[{"word":"\u0000","head":-1}]}'"#,
        r#"'{"\u0000":1}'"#,
        "printf('%.70000c', 'x')",
    ];
    let mut values: Vec<_> = fixed.map(String::from).into();
    let openings = [
        "",
        r#"{"tokens":"#,
        r#"{"x":"#,
        r#"{"sentences":"#,
        r#"[[{"id":"#,
        r#"{"input":"#,
    ];
    for opening in openings {
        values.push(format!(
            "'{opening}' || printf('%.8000c', '[') || printf('%.8000c', ']') || '}}'"
        ));
        values.push(format!("'{opening}' || printf('%.200000c', '[')"));
    }
    let mut random = fastrand::Rng::with_seed(7);
    for length in [3, 16, 300] {
        let hex: String = (0..length)
            .map(|_| format!("{:02x}", random.u8(..)))
            .collect();
        values.extend([format!("x'{hex}'"), format!("CAST(x'{hex}' AS TEXT)")]);
    }
    values
}

/// Runs `sql`, which may fail only with a short message of the function `name`.
#[track_caller]
pub fn value_or_clear_error(db: &Db, name: &str, sql: &str) -> Option<Vec<String>> {
    let check = |error: &rusqlite::Error| {
        let message = error.to_string();
        let is_clear =
            message.starts_with(&format!("{name}: ")) && !message.contains("internal error");
        assert!(
            is_clear && message.chars().count() < 700,
            "{sql:.300}\n  gave: {message:.900}"
        );
    };
    db.try_rows(sql, []).inspect_err(check).ok()
}

/// Every call that has one odd argument among good ones, and those that have only odd ones.
fn odd_calls(good: &[&str]) -> Vec<String> {
    let mut calls = Vec::new();
    for odd in odd_values().iter().filter(|_| !good.is_empty()) {
        calls.push(vec![&**odd; good.len()].join(", "));
        for at in 0..good.len() {
            let mut arguments = good.to_vec();
            arguments[at] = odd;
            calls.push(arguments.join(", "));
        }
    }
    calls
}

fn databases() -> [Db; 2] {
    ["UTF-8", "UTF-16be"]
        .map(|encoding| Db::with(&format!("PRAGMA encoding = '{encoding}'; {STOCK}")))
}

#[test]
fn scalar_functions_take_any_value() {
    for db in databases() {
        let listed = "SELECT DISTINCT name, narg FROM pragma_function_list WHERE name GLOB 'sts_*'";
        for function in db.rows(listed, []) {
            let (name, arity) = function.split_once('|').unwrap();
            let good = match name {
                "sts_iac" | "sts_word_similarity" => {
                    ["'cat'", "'mat'", "'tiny'", "'{}'"].as_slice()
                }
                "sts_annotate" => &["'1\ta\t_\t_\t_\t_\t0\troot\t_\t_'", "'conllu'"],
                "sts_embed" => &["'a cat'", "'{}'"],
                "sts_pearson" | "sts_spearman" => &["column1", "column1"],
                _ => &["'a cat'", "'the cats'", "'{}'"],
            };
            let good = &good[..arity.parse().unwrap()];
            let query =
                |arguments: &str| format!("SELECT {name}({arguments}) FROM (VALUES (1), (2))");
            db.run(&query(&good.join(", ")));
            for arguments in odd_calls(good) {
                let rows = value_or_clear_error(&db, name, &query(&arguments));
                let score = rows.and_then(|rows| rows[0].parse::<f64>().ok());
                assert!(
                    score.is_none_or(|score| score.abs() <= 1.0),
                    "{name}({arguments:.200})"
                );
            }
        }
    }
}

#[test]
fn table_functions_take_any_value() {
    for db in databases() {
        db.run(
            "CREATE TABLE labels AS SELECT a.id AS a_id, b.id AS b_id, a.id = b.id AS same FROM notes a, notes b",
        );
        let modules = db.rows(
            "SELECT name FROM pragma_module_list WHERE name GLOB 'sts_*' AND name <> 'sts_index'",
            [],
        );
        for name in modules {
            let (_, good) = TABLE_CALLS.iter().find(|call| call.0 == name).expect(&name);
            db.run(&format!("SELECT * FROM {name}({})", good.join(", ")));
            for arguments in odd_calls(good) {
                value_or_clear_error(&db, &name, &format!("SELECT * FROM {name}({arguments})"));
                assert!(db.is_autocommit());
            }
        }
        db.check_integrity();
    }
}

#[test]
fn searches_take_any_value_as_a_key_a_text_or_a_group() {
    for db in databases() {
        db.run("CREATE TABLE t(key, text, part)");
        for value in odd_values() {
            db.run(&format!("DELETE FROM t; INSERT INTO t VALUES ({value}, 'cat', {value}), (7, 'cats', {value}), (8, {value}, 1), (9, {value}, 1)"));
            for method in ["same", "score", "align", "iac"] {
                let options = format!(r#"{{"method":"{method}","id":"key","group_by":"part"}}"#);
                value_or_clear_error(
                    &db,
                    "sts_pairs",
                    &format!("SELECT * FROM sts_pairs('t', 'text', 0, '{options}')"),
                );
            }
            value_or_clear_error(
                &db,
                "sts_count_ngrams",
                "SELECT * FROM sts_count_ngrams('n', 't', 'text')",
            );
        }
    }
}

#[test]
fn the_index_takes_any_value() {
    for db in databases() {
        for value in odd_values() {
            db.run("BEGIN");
            for sql in [
                "INSERT INTO faq(question) VALUES (@)",
                "INSERT INTO faq(faq) VALUES (@)",
                "INSERT INTO faq(question, score, k) VALUES ('a', @, @)",
                "UPDATE faq SET question = @ WHERE rowid = 2",
                "UPDATE OR REPLACE faq SET rowid = @ WHERE rowid = 1",
                "DELETE FROM faq WHERE rowid = @",
                "SELECT *, score FROM faq WHERE question MATCH @",
                "SELECT *, k FROM faq WHERE question MATCH 'a' AND k = @",
                "SELECT * FROM faq WHERE question MATCH 'a' AND score >= @",
            ] {
                value_or_clear_error(&db, "sts_index 'faq'", &sql.replace('@', &value));
            }
            db.check_integrity();
            db.run("ROLLBACK");
        }
    }
}

#[test]
fn a_utf16_database_gives_the_same_answers() {
    let [narrow, wide] = databases();
    assert_eq!(wide.show("PRAGMA encoding"), "UTF-16be");
    assert_eq!(narrow.answers(), wide.answers());
    assert_eq!(
        wide.import("paraphrases", "default", "café,東京", "{}")
            .unwrap(),
        "1|0|"
    );
    assert_eq!(wide.show("SELECT sts_align('voilà café', '東京')"), "1");
}
