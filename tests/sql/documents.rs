//! Long texts, through every function that takes up to 50,000 tokens.

use crate::deduplication::{table_of, tickets};
use crate::worst::{letters, words};

/// 48,000 tokens, whose 4,000th sentence has `jars`.
fn stock_list(jars: usize) -> String {
    words(8000, |i| {
        let count = if i == 4000 { jars } else { i % 90 };
        format!("Crate {} holds {count} jars.", letters(i))
    })
}

#[test]
fn one_changed_fact_keeps_documents_apart_and_is_shown() {
    let (a, b) = (stock_list(95), stock_list(96));
    let db = table_of(["unused"]);
    let scores = "SELECT sts_same(?1, ?2) < 0.5, sts_score(?1, ?2) > 0.9";
    assert_eq!(db.rows(scores, [&a, &b]), ["1|1"]);
    let conflicts = "SELECT kind, a_text GLOB '95*', b_text GLOB '96*' FROM sts_conflicts(?, ?)";
    assert_eq!(db.rows(conflicts, [&a, &b]), ["number|1|1"]);
    let drawing: String = db.get("SELECT sts_explain(?, ?)", [&a, &b]);
    assert!(
        drawing.contains("96") && drawing.lines().count() < 60,
        "{drawing}"
    );
}

#[test]
fn a_search_and_an_index_take_documents_among_short_rows() {
    let copy = format!("<p>{}</p>", stock_list(95).replace("jars. ", "jars.\n"));
    let documents = [stock_list(95), stock_list(96), copy];
    let db = table_of(documents.into_iter().chain(tickets(300)));
    let merged = "SELECT id, kept_id FROM sts_duplicates('t', 'body', NULL, ?) WHERE id <= 3";
    assert_eq!(db.rows(merged, ["{}"]), ["3|1"]);
    assert_eq!(db.rows(merged, [r#"{"method":"score"}"#]), ["2|1", "3|1"]);
    db.fails(
        merged,
        [r#"{"method":"align"}"#],
        &["row 1", "2,000 tokens"],
    );

    db.run("CREATE VIRTUAL TABLE i USING sts_index(body, method = score); INSERT INTO i(rowid, body) SELECT rowid, body FROM t");
    let nearest = "SELECT rowid FROM i WHERE i = ? AND k = 1";
    assert_eq!(db.rows(nearest, [stock_list(96)]), ["2"]);
    db.fails(
        "INSERT INTO i VALUES (?)",
        ["jar ".repeat(50_001)],
        &["50,000 tokens"],
    );
}
