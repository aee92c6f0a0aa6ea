//! `sts_duplicates`, `sts_pairs` and `sts_join`.

use crate::host::Db;
use serde_json::json;

const METHODS: [&str; 4] = ["same", "score", "align", "iac"];

/// The table `t(body)` of these texts.
pub fn table_of<S: rusqlite::ToSql>(texts: impl IntoIterator<Item = S>) -> Db {
    let db = Db::with("CREATE TABLE t(body)");
    for text in texts {
        db.prepare_cached("INSERT INTO t VALUES (?)")
            .unwrap()
            .execute([text])
            .unwrap();
    }
    db
}

/// Sentences on a few hundred topics, many of which come again in other words.
pub fn tickets(count: usize) -> Vec<String> {
    let openings = [
        "How do I",
        "How can I",
        "Can someone help me",
        "I need to",
        "Please",
    ];
    let verbs = [
        "repair", "fix", "sell", "clean", "buy", "purchase", "paint", "insure", "move", "rent",
        "weigh",
    ];
    let kinds = [
        "", "old", "red", "wooden", "rented", "tiny", "electric", "foreign",
    ];
    let things = "car bicycle piano roof boat printer fence kettle ladder sofa camera drone tent violin tractor laptop mirror oven";
    let places = [
        "",
        "in Leeds",
        "before winter",
        "at night",
        "for my sister",
        "near the harbour",
        "without tools",
    ];
    let things: Vec<_> = things.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(5);
    let mut pick = |words: &[&'static str]| words[random.usize(..words.len())];
    (0..count)
        .map(|_| {
            format!(
                "{} {} the {} {} {}",
                pick(&openings),
                pick(&verbs),
                pick(&kinds),
                pick(&things),
                pick(&places)
            )
        })
        .collect()
}

fn cross_join(db: &Db, call: &str, threshold: f64) -> Vec<String> {
    let sql = format!(
        "SELECT x.rowid, y.rowid, {call} AS s FROM t x, t y WHERE x.rowid < y.rowid AND s >= ? ORDER BY 1, 2"
    );
    db.rows(&sql, [threshold])
}

fn pairs(db: &Db, threshold: f64, options: serde_json::Value) -> Vec<String> {
    db.rows(
        "SELECT * FROM sts_pairs('t', 'body', ?, ?)",
        (threshold, options.to_string()),
    )
}

#[test]
fn tiny_tables_give_what_they_should() {
    let cases: [(&[Option<&str>], &str); 6] = [
        (&[], ""),
        (&[Some("Printer offline")], ""),
        (&[Some("Printer offline"), Some("Printer offline")], "2|1|1"),
        (
            &[Some("Printer offline"), Some("Tea is served at four")],
            "",
        ),
        (
            &[None, Some(" "), Some("???"), Some(" "), None, Some("???")],
            "6|3|1",
        ),
        (&[Some("Printer offline"); 5], "2|1|1 3|1|1 4|1|1 5|1|1"),
    ];
    for (texts, expected) in cases {
        for method in METHODS {
            let rows = table_of(texts).rows(
                "SELECT * FROM sts_duplicates('t', 'body', NULL, json_object('method', ?))",
                [method],
            );
            assert_eq!(rows.join(" "), expected, "{method}");
        }
    }
}

#[test]
fn exact_pairs_are_those_of_a_cross_join_and_others_never_extra() {
    let db = table_of(tickets(260));
    for method in METHODS {
        let all = cross_join(&db, &format!("sts_{method}(x.body, y.body)"), 0.5);
        for threshold in [0.5, 0.8] {
            let score = |row: &&String| {
                row.rsplit('|').next().unwrap().parse::<f64>().unwrap() >= threshold
            };
            let expected: Vec<_> = all.iter().filter(score).cloned().collect();
            assert!(!expected.is_empty());
            assert_eq!(
                pairs(&db, threshold, json!({"method": method, "exact": true})),
                expected,
                "{method}"
            );
            assert!(
                pairs(&db, threshold, json!({"method": method}))
                    .iter()
                    .all(|pair| expected.contains(pair))
            );
        }
    }
}

#[test]
fn the_aligners_index_covers_every_way_that_words_link() {
    let words = "BBC B.B.C. British Broadcasting Corporation John Smith smith JS US United States well-known well known \
        smart phone smartphone smartphones set up setup to-do to do 4 four car automobile connects connection mice mouse the , oil-rich oil";
    let words: Vec<_> = words.split_whitespace().collect();
    let mut random = fastrand::Rng::with_seed(2);
    let texts = (0..500).map(|i| {
        let mut chosen = Vec::new();
        for _ in 0..random.usize(1..4) {
            chosen.extend(words[random.usize(..words.len())..].iter().take(random.usize(1..4)).copied());
        }
        let token = |word: &&str| json!({"word": word, "entity": random.choice(["O", "ORG", "ORG", "PERSON"]).filter(|_| word.starts_with(char::is_uppercase)).unwrap_or("O")});
        if i % 2 == 0 { chosen.join(" ") } else { json!({"tokens": chosen.iter().map(token).collect::<Vec<_>>()}).to_string() }
    });
    let db = table_of(texts);
    for threshold in [0.3, 2.0 / 3.0, 0.8, 1.0] {
        assert!(
            pairs(&db, threshold, json!({"method": "align"}))
                == cross_join(&db, "sts_align(x.body, y.body)", threshold),
            "{threshold}"
        );
    }
}

#[test]
fn a_duplicate_matches_a_kept_row_directly_and_kept_rows_do_not_match() {
    let db = table_of(tickets(600));
    for method in METHODS {
        let options = json!({"method": method, "exact": true}).to_string();
        db.run("DROP TABLE IF EXISTS d");
        db.execute(
            "CREATE TABLE d AS SELECT * FROM sts_duplicates('t', 'body', 0.7, ?)",
            [&options],
        )
        .unwrap();
        let sql = format!(
            "SELECT count(*) > 10, min(score >= 0.7 AND score = sts_{method}(x.body, y.body) AND kept_id < id), max(kept_id IN (SELECT id FROM d))
             FROM d JOIN t x ON x.rowid = id JOIN t y ON y.rowid = kept_id"
        );
        assert_eq!(db.show(&sql), "1|1|0");
        let both_kept = "SELECT * FROM sts_pairs('t', 'body', 0.7, ?) WHERE a_id NOT IN (SELECT id FROM d) AND b_id NOT IN (SELECT id FROM d)";
        assert!(db.rows(both_kept, [&options]).is_empty());
    }
}

#[test]
fn a_large_table_gives_the_same_rows_on_any_number_of_threads() {
    let planted = [
        "How do I reset my password?",
        "Is the zorblat in stock?",
        "How do I reset my pasword?",
        "Is the kumquat in stock?",
    ];
    let db = table_of(tickets(4000).into_iter().chain(planted.map(String::from)));
    db.run(
        "SELECT * FROM sts_init(); INSERT INTO sts_paraphrases(a, b) VALUES ('zorblat', 'kumquat')",
    );
    let run = |threads: u32| {
        db.rows(
            "SELECT id, kept_id FROM sts_duplicates('t', 'body', NULL, json_object('threads', ?))",
            [threads],
        )
    };
    let rows = run(1);
    assert_eq!(rows[rows.len() - 2..], ["4003|4001", "4004|4002"]);
    assert_eq!(rows, run(3));
}

#[test]
fn rows_that_differ_in_a_number_stay_and_copies_are_paired_lazily() {
    let db = table_of((1000..5000).map(|number| format!("Refund order {number} today.")));
    assert_eq!(db.show("SELECT * FROM sts_duplicates('t', 'body')"), "");
    let db = table_of(std::iter::repeat_n("Printer offline", 100_000));
    assert_eq!(
        db.show("SELECT count(*), max(kept_id) FROM sts_duplicates('t', 'body')"),
        "99999|1"
    );
    assert_eq!(
        db.show("SELECT * FROM sts_pairs('t', 'body') LIMIT 2"),
        "1|2|1 1|3|1"
    );
}

#[test]
fn keep_chooses_which_row_stays() {
    let db = table_of([
        "the  printer is offline",
        "the printer is offline",
        "The   printer is offline",
        "The  printer is offline",
    ]);
    for (keep, kept) in [
        ("first", "1"),
        ("shortest", "2"),
        ("longest", "3"),
        ("last", "4"),
    ] {
        let sql = "SELECT DISTINCT kept_id FROM sts_duplicates('t', 'body', NULL, json_object('keep', ?))";
        assert_eq!(db.rows(sql, [keep]), [kept]);
    }
}

#[test]
fn keys_groups_views_and_odd_names_work() {
    let db = Db::with(
        r#"ATTACH ':memory:' AS "a b";
           CREATE TABLE "a b"."x""; DROP `t`"(code TEXT PRIMARY KEY, "the text", shop) WITHOUT ROWID;
           INSERT INTO "x""; DROP `t`" VALUES ('t-90', 'No power', 1), ('t-17', 'no power', 1.0), ('t-95', 'No power', 2), ('u', 'No power', NULL);
           CREATE TEMP VIEW v AS SELECT code, "the text" AS body, shop FROM "x""; DROP `t`""#,
    );
    let table = r#"'a b.x"; DROP `t`', 'the text'"#;
    assert_eq!(
        db.show(&format!("SELECT id, kept_id FROM sts_duplicates({table})")),
        "t-90|t-17 t-95|t-17 u|t-17"
    );
    let options = r#"'{"id":"code","group_by":"shop"}'"#;
    assert_eq!(
        db.show(&format!(
            "SELECT * FROM sts_pairs('v', 'body', 0.9, {options})"
        )),
        "t-17|t-90|1"
    );
    let joined = db.show(&format!(
        "SELECT a_id, b_id FROM sts_join('v', 'body', {table}, NULL, {options})"
    ));
    assert_eq!(
        joined,
        "t-17|t-17 t-17|t-90 t-90|t-17 t-90|t-90 t-95|t-95 u|u"
    );
    db.fails(
        "SELECT * FROM sts_pairs('v', 'body')",
        [],
        &["option 'id'", "'v' has no rowid"],
    );
    db.fails(
        r#"SELECT * FROM sts_pairs('v', 'body', 0.9, '{"id":"body"}')"#,
        [],
        &["'body'", "not unique", "'No power'"],
    );
    db.fails(
        r#"SELECT * FROM sts_pairs('v', 'body', 0.9, '{"id":"shop"}')"#,
        [],
        &["'shop'", "NULL"],
    );
}

#[test]
fn a_join_is_the_cross_join_of_two_tables() {
    let db = table_of(tickets(300));
    db.run("CREATE TABLE u AS SELECT rowid + 1000 AS n, body AS line FROM t WHERE rowid > 200; DELETE FROM t WHERE rowid > 210");
    for method in METHODS {
        let expected = db.rows(&format!("SELECT t.rowid, n, sts_{method}(body, line) AS s FROM t, u WHERE s >= 0.7 ORDER BY 1, 2"), []);
        let options = json!({"method": method, "exact": true, "b_id": "n"}).to_string();
        assert_eq!(
            db.rows(
                "SELECT * FROM sts_join('t', 'body', 'u', 'line', 0.7, ?)",
                [options]
            ),
            expected
        );
    }
}

#[test]
fn stored_backends_are_searched_too() {
    let db = table_of(tickets(80));
    db.run("SELECT * FROM sts_count_ngrams('n', 't', 'body'); INSERT INTO sts_vectors VALUES ('v', 'fix', '[1,0]'), ('v', 'repair', '[0.8,0.6]')");
    for backend in ["n", "v"] {
        let expected = cross_join(&db, &format!("sts_iac(x.body, y.body, '{backend}')"), 0.4);
        assert_eq!(
            pairs(
                &db,
                0.4,
                json!({"method": "iac", "backend": backend, "exact": true})
            ),
            expected
        );
    }
}

#[test]
fn errors_name_what_is_wrong() {
    let db = table_of(["short".to_owned(), "word ".repeat(50_001)]);
    for (arguments, parts) in [
        (
            "'nope', 'body'",
            &["sts_duplicates: argument 1", "'nope'"][..],
        ),
        ("'t', 'bdy'", &["argument 2", "'bdy'", "'body'"]),
        ("'t', 'body', 85", &["argument 3", "from 0 to 1"]),
        ("'t', 'body', '{}'", &["argument 3", "threshold"]),
        (
            r#"'t', 'body', 0.5, '{"method":"cosine"}'"#,
            &["'cosine'", "'same'"],
        ),
        (
            r#"'t', 'body', 0.5, '{"backend":"x"}'"#,
            &["unknown option 'backend'"],
        ),
        (
            r#"'t', 'body', 0.5, '{"group_by":"x"}'"#,
            &["option 'group_by'", "'x'"],
        ),
        (r#"'t', 'body', 0.5, '{"threads":0}'"#, &["'threads'"]),
        ("'t', 'body'", &["row 2 of 't'", "50,000 tokens"]),
    ] {
        db.fails(
            &format!("SELECT * FROM sts_duplicates({arguments})"),
            [],
            parts,
        );
    }
}
