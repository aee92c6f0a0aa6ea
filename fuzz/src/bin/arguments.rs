//! The options of every function, and the arguments of `sts_index`.
#![no_main]

use sqlite_sts_fuzz::{attempt, with_database};

const CALLS: &[&str] = &[
    "SELECT sts_align('a sku', 'the item', ?1)",
    "SELECT sts_iac('cat mat', 'kitten rug', 'tiny', ?1)",
    "SELECT sts_explain('a sku', 'no item', ?1)",
    "SELECT * FROM sts_duplicates('notes', 'body', 0.5, ?1)",
    r#"SELECT * FROM sts_groups('notes', '["body","id"]', 0.5, ?1)"#,
    "SELECT * FROM sts_topics('notes', 'body', ?1)",
    "SELECT * FROM sts_match('notes', 'body', 'faq', 'question', NULL, ?1)",
    "SELECT * FROM sts_join('notes', 'body', 'faq', 'question', NULL, ?1)",
    "SELECT * FROM sts_fit('m', 'labels', 'notes', 'body', 'faq', 'question', ?1)",
    "SELECT * FROM sts_count_ngrams('n', 'notes', 'body', ?1)",
    concat!(
        "SELECT * FROM sts_import('paraphrases', 'p', '",
        env!("CARGO_MANIFEST_DIR"),
        "/seeds/lists/spreadsheet', ?1)"
    ),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_database(false, |db| {
        let text = String::from_utf8_lossy(data);
        if text.starts_with('{') {
            db.run(
                "CREATE VIEW labels AS SELECT a.id AS a_id, b.id AS b_id, a.id = b.id AS same FROM notes a, notes b",
            );
            return CALLS.iter().for_each(|sql| attempt(db, sql, [&text]));
        }
        // What follows a semicolon would be a statement of its own.
        let create = format!(
            "CREATE VIRTUAL TABLE t USING sts_index({})",
            text.replace(';', "")
        );
        if db.execute(&create, []).is_ok() {
            attempt(db, "INSERT INTO t VALUES ('cat mat'), ('car road')", []);
            attempt(
                db,
                "SELECT *, score FROM t WHERE t MATCH 'kitten' AND k = 1",
                [],
            );
        }
    });
});
