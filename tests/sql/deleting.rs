//! A `DELETE` removes exactly the rows that `sts_groups` marks, or it fails and removes none.

use crate::host::Db;
use crate::trial::rounds;

/// The definition of `t`, its key column, and the SQL for a key from the number `?1`.
const TABLES: &[(&str, &str, &str)] = &[
    ("(id INTEGER PRIMARY KEY, body, tag)", "id", "?1"),
    ("(id INT PRIMARY KEY, body, tag)", "id", "?1"),
    ("(id INTEGER PRIMARY KEY DESC, body, tag)", "id", "?1"),
    ("(id TEXT, body TEXT, tag TEXT)", "id", "?1"),
    ("(ID REAL, body, tag)", "id", "?1"),
    ("(id BLOB UNIQUE, body, tag)", "id", "CAST(?1 AS BLOB)"),
    ("(id TEXT PRIMARY KEY, body, tag) WITHOUT ROWID", "id", "?1"),
    ("(id, body, tag, PRIMARY KEY (id, tag))", "id", "?1"),
    ("(code INTEGER PRIMARY KEY, body, tag)", "code", "?1"),
    ("(code INT PRIMARY KEY, body, tag)", "code", "?1"),
    ("(code PRIMARY KEY, body, tag) WITHOUT ROWID", "code", "?1"),
    ("(code TEXT, body TEXT, tag TEXT)", "code", "'R' || ?1"),
    ("(oid INT, body, tag)", "oid", "?1"),
    // Keys that repeat, in the second only under its collation.
    ("(id INT, body, tag)", "id", "?1 / 2"),
    (
        "(id TEXT COLLATE NOCASE, body, tag)",
        "id",
        "iif(?1 % 2, 'a', 'A') || (?1 / 2)",
    ),
];

/// Conditions that must work if `#` is the key that was named. `@` stands for the arguments.
const BY_KEY: &[&str] = &[
    "# IN (SELECT id FROM sts_duplicates(@))",
    "# IN (SELECT id FROM sts_groups(@) WHERE id <> kept_id)",
    "# NOT IN (SELECT kept_id FROM sts_groups(@))",
    "# IN (SELECT b_id FROM sts_pairs(@))",
    "# IN (SELECT b_id FROM sts_join('t', 'body', @) WHERE a_id < b_id)",
    "EXISTS (SELECT 1 FROM sts_duplicates(@) d WHERE d.id = t.#)",
    "NOT EXISTS (SELECT 1 FROM sts_groups(@) g WHERE g.kept_id = t.#)",
    "EXISTS (SELECT 1 FROM sts_pairs(@) WHERE (a_id = t.# OR b_id = t.#) AND a_id <> t.#)",
    "# IN (SELECT d.id FROM sts_duplicates(@) d JOIN t k ON k.# = d.kept_id WHERE k.body = t.body)",
];

/// Conditions that must work if the table has a rowid of the name `#`.
const BY_ROWID: &[&str] = &[
    "# IN (SELECT # FROM sts_duplicates(@))",
    "# IN (SELECT # FROM sts_groups(@) WHERE id <> kept_id)",
    "# NOT IN (SELECT g.# FROM sts_groups(@) g WHERE id = kept_id)",
    "EXISTS (SELECT 1 FROM sts_duplicates(@) d WHERE d.# = t.#)",
];

/// Conditions that name the table's column `#` as if the result had it, or the reverse.
const MISTAKES: &[&str] = &[
    "# IN (SELECT # FROM sts_duplicates(@))",
    "# IN (SELECT # FROM sts_duplicates(@) WHERE score > 0.5)",
    "# IN (SELECT # FROM sts_groups(@) WHERE id <> kept_id)",
    "# IN (SELECT # FROM sts_pairs(@))",
    "# IN (SELECT # FROM sts_join('t', 'body', @) WHERE a_id < b_id)",
    "# IN (SELECT # FROM sts_match('t', 'body', @))",
    "EXISTS (SELECT 1 FROM sts_duplicates(@) WHERE # = t.#)",
    "EXISTS (SELECT 1 FROM sts_pairs(@) WHERE # = t.#)",
    "EXISTS (SELECT 1 FROM sts_duplicates(@) d WHERE d.id = #)",
];

/// Runs the statement in an open transaction, and returns the tags of the rows that it hit.
fn hit(db: &Db, statement: &str) -> Result<Vec<String>, String> {
    db.run("BEGIN");
    let outcome = db.execute(statement, []);
    let gone = "SELECT tag FROM everything EXCEPT SELECT tag FROM t ORDER BY 1";
    let gone = db.rows(gone, []);
    db.run("ROLLBACK");
    assert!(outcome.is_ok() || gone.is_empty(), "{statement}");
    outcome.map(|_| gone).map_err(|error| error.to_string())
}

#[test]
fn exactly_the_marked_rows_go_or_none() {
    let mut random = fastrand::Rng::with_seed(20);
    let db = Db::new();
    for &(table, key, value) in TABLES.iter().cycle().take(rounds(1, 20) * TABLES.len()) {
        db.run(&format!(
            "DROP TABLE IF EXISTS t; DROP TABLE IF EXISTS everything; CREATE TABLE t{table}"
        ));
        // Small keys in a random order, so that a key taken for a rowid names another row.
        let mut numbers = Vec::from_iter(1..=12);
        random.shuffle(&mut numbers);
        let mut orders = [1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9];
        random.shuffle(&mut orders);
        for (number, order) in numbers.into_iter().zip(orders) {
            let sql = format!("INSERT INTO t VALUES ({value}, 'Refund order ' || ?2, 'row' || ?1)");
            db.execute(&sql, [number, order]).unwrap();
        }
        db.run("CREATE TABLE everything AS SELECT tag FROM t");
        let has_rowid = !table.contains("WITHOUT");
        let is_unique = !value.contains("/ 2");

        for named in [None, Some(key), Some("rowid")] {
            let options = named.map_or("NULL".into(), |name| format!(r#"'{{"id":"{name}"}}'"#));
            let arguments = format!("'t', 'body', 0.9, {options}");
            let returned = named.unwrap_or(if has_rowid { "rowid" } else { key });
            let marked = format!(
                "SELECT tag FROM sts_groups({arguments}) g JOIN t ON t.{returned} = g.id
                 WHERE g.id <> g.kept_id ORDER BY 1"
            );
            let marked = db.try_rows(&marked, []).ok();
            assert!(marked.as_ref().is_none_or(|marked| marked.len() == 3));
            assert!(
                named != Some(key) || marked.is_some() == is_unique,
                "{table}"
            );

            let mut check = |condition: &str, name: &str, must_work: bool| {
                let verb = random.choice(["DELETE FROM t", "UPDATE t SET tag = 'x' || tag"]);
                let condition = condition.replace('#', name).replace('@', &arguments);
                let statement = format!("{} WHERE {condition}", verb.unwrap());
                match hit(&db, &statement) {
                    Ok(gone) => assert_eq!(Some(gone), marked, "t{table}: {statement}"),
                    Err(error) => assert!(
                        !must_work || marked.is_none(),
                        "t{table}: {statement}: {error}"
                    ),
                }
            };
            for condition in BY_KEY {
                check(condition, returned, true);
                if named.is_none() && key == "id" {
                    check(condition, key, false);
                }
            }
            for name in ["rowid", "oid", "_rowid_"] {
                for condition in BY_ROWID {
                    check(condition, name, has_rowid && name != key);
                }
            }
            for condition in MISTAKES {
                check(condition, returned, false);
                if returned != "rowid" || key != "id" {
                    check(&condition.replace("d.id = #", "# = t.#"), key, false);
                }
            }
            check(MISTAKES[2], "body", false);
            let nested = "# IN (SELECT # FROM (SELECT * FROM sts_duplicates(@)))";
            check(nested, "tag", false);
        }
    }
}

const TICKETS: &str = "CREATE TABLE t(id INT PRIMARY KEY, body);
    INSERT INTO t VALUES (3, 'No power'), (1, 'Lost keys'), (2, 'No power');
    CREATE VIEW v AS SELECT * FROM t";

#[test]
fn an_unclear_key_is_an_error_that_names_both_cures() {
    let db = Db::with(TICKETS);
    for call in [
        "sts_duplicates('t', 'body')",
        "sts_groups('t', 'body')",
        "sts_pairs('t', 'body')",
        "sts_classify('t', 'body', 't', 'body', 'body')",
        "sts_topics('t', 'body')",
        "sts_join('t', 'body', 't', 'body')",
        "sts_match('t', 'body', 't', 'body')",
    ] {
        let cures = [r#"{"id":"id"}"#, r#"{"id":"rowid"}"#];
        db.fails(&format!("SELECT * FROM {call}"), [], &cures);
    }
    db.run("CREATE TABLE plain AS SELECT body FROM t");
    let one_side = "SELECT * FROM sts_join('plain', 'body', 't', 'body')";
    db.fails(one_side, [], &[r#"{"b_id":"id"}"#, r#"{"b_id":"rowid"}"#]);
}

#[test]
fn a_rowid_is_that_of_the_source_row_or_an_error() {
    let db = Db::with(TICKETS);
    let id = r#"'{"id":"id"}'"#;
    for (call, rows) in [
        (format!("sts_duplicates('t', 'body', 1, {id})"), "3|1"),
        (format!("sts_groups('t', 'body', 1, {id})"), "1|2 2|3 3|1"),
        (
            format!("sts_classify('t', 'body', 't', 'body', 'body', {id})"),
            "1|2 2|3 3|1",
        ),
        (format!("sts_topics('t', 'body', {id})"), "1|2 2|3 3|1"),
    ] {
        assert_eq!(db.show(&format!("SELECT id, rowid FROM {call}")), rows);
    }
    for call in [
        format!("sts_duplicates('v', 'body', 1, {id})"),
        format!("sts_pairs('t', 'body', 1, {id})"),
        "sts_sentences('One. Two.')".into(),
    ] {
        for name in ["rowid", "oid", "_rowid_"] {
            let sql = format!("DELETE FROM t WHERE rowid NOT IN (SELECT {name} FROM {call})");
            db.fails(&sql, [], &[&format!("the result has no {name}")]);
        }
    }
    let surplus = format!("SELECT * FROM sts_groups('t', 'body', 1, {id}, 1)");
    db.fails(&surplus, [], &["too many arguments"]);
}

#[test]
fn a_name_from_the_outer_query_is_refused_but_its_arguments_are_not() {
    let db = Db::with(
        "CREATE TABLE t(code, body); INSERT INTO t VALUES (7, 'No power'), (8, 'No power');
         CREATE TABLE bars AS SELECT 0.5 AS bar UNION SELECT 1",
    );
    let call = |bar| format!(r#"sts_duplicates('t', 'body', {bar}, '{{"id":"code"}}')"#);
    for verb in ["DELETE", "SELECT *"] {
        let sql = format!(
            "{verb} FROM t WHERE code IN (SELECT code FROM {})",
            call("1")
        );
        db.fails(&sql, [], &["key is returned as `id`"]);
    }
    db.run(&format!(
        "CREATE TABLE counts AS SELECT (SELECT count(*) FROM {0}), 8 IN (SELECT id FROM {0}) FROM bars",
        call("bar")
    ));
    assert_eq!(db.show("SELECT * FROM counts"), "1|1 1|1");
}

#[test]
fn null_options_are_none_and_a_null_name_is_an_error() {
    let db = Db::with("CREATE TABLE t(body); INSERT INTO t VALUES ('Pay 5'), ('Pay 5')");
    for call in [
        "sts_score('a cat', 'cats'@)",
        "sts_same('a cat', 'cats'@)",
        "sts_align('a cat', 'cats'@)",
        "sts_iac('a cat', 'cats', 'builtin'@)",
        "sts_explain('a cat', 'cats'@)",
        "sts_annotate('a cat'@)",
        "* FROM sts_alignment('a cat', 'cats'@)",
        "* FROM sts_conflicts('Pay 5', 'Pay 6'@)",
        "* FROM sts_groups('t', 'body', NULL@)",
        "* FROM sts_duplicates('t', 'body', NULL@)",
        "* FROM sts_pairs('t', 'body', NULL@)",
        "* FROM sts_join('t', 'body', 't', 'body', NULL@)",
        "* FROM sts_match('t', 'body', 't', 'body', NULL@)",
        "* FROM sts_topics('t', 'body'@)",
        "* FROM sts_count_ngrams('n', 't', 'body'@)",
    ] {
        let [without, with] =
            ["", ", NULL"].map(|it| db.show(&format!("SELECT {}", call.replace('@', it))));
        assert!(without == with && !with.is_empty(), "{call}");
    }
    for call in [
        "sts_iac('a', 'b', NULL)",
        "sts_word_similarity('a', 'b', NULL)",
        "* FROM sts_groups(NULL, 'body')",
        "* FROM sts_duplicates('t', NULL)",
        "* FROM sts_join('t', 'body', NULL, 'body')",
        "* FROM sts_topics('t', NULL)",
        "* FROM sts_fit('m', NULL, 't', 'body', 't', 'body')",
        "* FROM sts_import('stopwords', NULL, 'file')",
        "* FROM sts_import('stopwords', 'r', NULL)",
        "* FROM sts_count_ngrams('n', NULL, 'body')",
        "* FROM sts_drop(NULL)",
    ] {
        db.fails(&format!("SELECT {call}"), [], &["argument", "found NULL"]);
    }
}

#[test]
fn text_that_is_not_utf8_is_an_error_or_a_skipped_row() {
    let db = Db::with(
        "CREATE TABLE t(body);
         INSERT INTO t VALUES ('Refund ' || CAST(x'a3' AS TEXT) || '50'), ('Refund ' || CAST(x'80' AS TEXT) || '50');
         CREATE TABLE labels AS WITH n(i) AS (VALUES (1), (2), (3), (4), (5))
           SELECT a.i AS a_id, b.i AS b_id, a.i = b.i AS same FROM n a, n b",
    );
    for call in [
        "sts_score(body, 'a')",
        "sts_same('a', body)",
        "sts_align(body, 'a')",
        "sts_iac(body, 'a')",
        "sts_word_similarity(body, 'a')",
        "sts_explain(body, 'a')",
        "sts_annotate(body)",
        "(SELECT 1 FROM sts_alignment(body, 'a'))",
        "(SELECT 1 FROM sts_conflicts('a', body))",
        "(SELECT 1 FROM sts_sentences(body))",
    ] {
        let sql = format!("SELECT {call} FROM t");
        db.fails(&sql, [], &["argument", "not UTF-8 at byte 8", "iconv"]);
    }
    for call in [
        "sts_groups('t', 'body')",
        "sts_duplicates('t', 'body')",
        "sts_pairs('t', 'body')",
        "sts_join('t', 'body', 't', 'body')",
        "sts_match('t', 'body', 't', 'body')",
        "sts_topics('t', 'body')",
        "sts_fit('m', 'labels', 't', 'body', 't', 'body')",
        "sts_count_ngrams('n', 't', 'body')",
    ] {
        let sql = format!("SELECT * FROM {call}");
        db.fails(&sql, [], &["row 1", "not UTF-8", "iconv", "bad_rows"]);
    }
    let skipped = r#"SELECT id, kept_id, hex(substr(text, 8, 1)), note LIKE '%not UTF-8%'
        FROM sts_groups('t', 'body', NULL, '{"bad_rows":"skip"}')"#;
    assert_eq!(db.show(skipped), "1|1|EFBFBD|1 2|2|EFBFBD|1");
}

#[test]
fn a_csv_file_serves_as_it_was_saved() {
    let site = crate::trial::Site::new();
    let duplicates = |contents: &str, import: &str, options: &str| {
        std::fs::write(site.path("t.csv"), contents).unwrap();
        let query =
            format!("SELECT id, kept_id FROM sts_duplicates('t', 'body', NULL, {options});");
        site.shell(
            ":memory:",
            &format!(".load dist/sts\n{import} t.csv t\n.mode list\n{query}"),
        )
    };
    let (import, id) = (".import --csv", r#"'{"id":"id"}'"#);
    for contents in [
        "id,body\n7,No power\n8,No power\n",
        "id,body\n7,No power\n,\n,\n8,No power\n\n\n\n",
        "\u{FEFF}id,body\r\n7,No power\r\n\r\n , \r\n8,No power\r\n\r\n",
        " id , body\n7, No power\n8, No power\n",
    ] {
        assert_eq!(duplicates(contents, import, id).unwrap(), "8|7\n");
        let error = duplicates(contents, import, "NULL").unwrap_err();
        assert!(error.contains(r#"{"id":"id"}"#), "{error}");
    }
    let no_key = duplicates("id,body\n,No power\n,\n8,No power\n", import, id);
    assert!(no_key.unwrap_err().contains("not unique"));
    for (separator, spelling) in [(";", ";"), ("\t", "\\t")] {
        let contents = "id;body\n7;No power\n8;No power\n".replace(';', separator);
        let cure = format!(".separator \"{spelling}\"");
        assert!(
            duplicates(&contents, import, id)
                .unwrap_err()
                .contains(&cure)
        );
        let import = format!(".mode csv\n{cure}\n.import");
        assert_eq!(duplicates(&contents, &import, id).unwrap(), "8|7\n");
    }
}
