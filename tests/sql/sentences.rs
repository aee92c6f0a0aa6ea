//! `sts_sentences`.

use crate::host::Db;

#[test]
fn a_sentence_is_where_substr_finds_it() {
    let db = Db::new();
    let text =
        "  Café au lait costs €3.50 at Dr. Åberg's. Really?\r\n\r\n👍 Yes, e.g. on Mondays!  ";
    let sql = "SELECT number, start, sentence, substr(?1, start, length(sentence)) = sentence FROM sts_sentences(?1)";
    assert_eq!(
        db.rows(sql, [text]),
        [
            "1|3|Café au lait costs €3.50 at Dr. Åberg's.|1",
            "2|44|Really?|1",
            "3|55|👍 Yes, e.g. on Mondays!|1"
        ]
    );
    for nothing in ["NULL", "''", "' '"] {
        assert_eq!(
            db.show(&format!("SELECT * FROM sts_sentences({nothing})")),
            ""
        );
    }
}

#[test]
fn only_bytes_are_limited() {
    let db = Db::new();
    let sql = "SELECT count(*), max(start) FROM sts_sentences(?)";
    assert_eq!(db.rows(sql, ["It is. ".repeat(60_000)]), ["60000|419994"]);
    db.fails(sql, ["a".repeat((4 << 20) + 1)], &["argument 1", "4 MB"]);
}

#[test]
fn a_view_may_call_it_in_an_untrusted_schema() {
    let db = Db::with(
        "CREATE TABLE t AS SELECT 'It broke. We left.' AS body; PRAGMA trusted_schema = OFF;
         CREATE VIEW v AS SELECT sentence FROM t, sts_sentences(body)",
    );
    assert_eq!(db.rows("SELECT * FROM v", []), ["It broke.", "We left."]);
}
