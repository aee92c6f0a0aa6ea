//! The user's phrases, distinctions and stop words, through every function that takes them.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;
use crate::trial::Site;

/// Whether `sts_same`, a search of a large table and an index each take the texts for the same.
fn verdicts(setup: &str, [a, b]: [&str; 2], options: &str) -> String {
    let db = table_of([a.into(), b.into()].into_iter().chain(tickets(3500)));
    db.run(&format!(
        "SELECT * FROM sts_init(); {setup};
         CREATE VIRTUAL TABLE i USING sts_index(body, method = same, options = '{options}');
         INSERT INTO i(rowid, body) SELECT rowid, body FROM t WHERE rowid > 1"
    ));
    let sql = "SELECT sts_same(?1, ?2, ?3) >= 0.8,
               EXISTS (SELECT 1 FROM sts_duplicates('t', 'body', NULL, ?3) WHERE id = 2 AND kept_id = 1),
               2 IN (SELECT rowid FROM i WHERE i = ?1 AND score >= 0.8)";
    db.rows(sql, [a, b, options]).concat()
}

#[test]
fn a_phrase_can_be_a_paraphrase() {
    let pair = [
        "Who signs off the purple form?",
        "Who signs off the leave request?",
    ];
    let setup = "INSERT INTO sts_paraphrases VALUES ('firm', 'Purple  form', 'leave request')";
    assert_eq!(verdicts(setup, pair, "{}"), "0|0|0");
    assert_eq!(verdicts(setup, pair, r#"{"paraphrases":"firm"}"#), "1|1|1");
}

#[test]
fn a_distinction_keeps_texts_apart() {
    let pair = [
        "A doctor came to see my son.",
        "A physician came to see my son.",
    ];
    let setup = "INSERT INTO sts_distinctions(a, b) VALUES ('Physician', 'doctor')";
    assert_eq!(verdicts(setup, pair, "{}"), "0|0|0");
    assert_eq!(verdicts(setup, pair, r#"{"distinctions":[]}"#), "1|1|1");

    let db = Db::with("SELECT * FROM sts_init()");
    let score = || db.get::<f64>("SELECT sts_score(?, ?)", pair);
    let before = score();
    db.run(&format!("BEGIN; {setup}"));
    assert!(score() < before);
    let conflicts = db.rows("SELECT * FROM sts_conflicts(?, ?)", pair);
    assert_eq!(conflicts, ["name|doctor|physician"]);
    db.run("ROLLBACK");
    assert_eq!(score(), before);
    let unknown = r#"SELECT sts_same('a', 'b', '{"distinctions":"wordnet"}')"#;
    db.fails(unknown, [], &["unknown distinction resource", "'default'"]);
}

#[test]
fn stop_words_are_ignored_on_request() {
    let pair = ["Escalated: heater leaks, triaged", "Heater leaks"];
    let setup = "INSERT INTO sts_stopwords(word) VALUES ('escalated'), ('triaged')";
    assert_eq!(verdicts(setup, pair, "{}"), "0|0|0");
    assert_eq!(verdicts(setup, pair, r#"{"stopwords":"default"}"#), "1|1|1");
}

#[test]
fn a_stop_word_may_have_punctuation() {
    let db = Db::with(
        "SELECT * FROM sts_init();
         INSERT INTO sts_stopwords VALUES ('tags', '@United'), ('tags', '#fail'), ('tags', '[urgent]'), ('tags', 'q&a')",
    );
    for call in [
        "same(?, ?,",
        "score(?, ?,",
        "align(?, ?,",
        "iac(?, ?, 'builtin',",
    ] {
        let sql = format!(r#"SELECT sts_{call} '{{"stopwords":"tags"}}')"#);
        let score = |text| db.get::<f64>(&sql, [text, "lost luggage"]);
        for tagged in ["@united lost luggage #FAIL", "lost luggage [URGENT] Q&A"] {
            assert_eq!(score(tagged), 1.0, "{call} {tagged}");
        }
        for other in [
            "united lost luggage",
            "@united_air lost luggage",
            "ana@united lost luggage",
        ] {
            assert!(score(other) < 1.0, "{call} {other}");
        }
    }
}

#[test]
fn a_released_database_works_without_distinctions_and_gains_them() {
    let site = Site::new();
    std::fs::write(site.path("old"), include_bytes!("../fixtures/format-1.db")).unwrap();
    let (db, other) = (site.open("old"), site.open("old"));
    let same = "SELECT sts_same('A doctor came.', 'A physician came.') >= 0.5";
    assert_eq!(other.show(same), "1");
    db.import("distinctions", "default", "doctor,physician", "{}")
        .unwrap();
    assert_eq!(other.show(same), "0");
    assert_eq!(db.show("SELECT * FROM sts_drop('default')"), "5");
    assert_eq!(other.show(same), "1");
}
