//! The `sts_index` virtual table, with the methods that keep sketches.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;
use rusqlite::ffi;
use std::ffi::{CStr, c_int, c_void};

const FAQ: &str = "CREATE VIRTUAL TABLE faq USING sts_index(question, method = score);
    INSERT INTO faq(rowid, question) VALUES (1, 'How do I renew a permit?'), (2, 'Where can I park?'), (3, 'Who renews permits?'), (4, NULL)";
const BEST: &str =
    "SELECT rowid FROM faq WHERE question MATCH 'How can I renew a permit?' AND k = 1";

/// With enough rows that sketches are used.
fn fill(db: &Db) {
    db.run(FAQ);
    for text in tickets(500) {
        db.execute("INSERT INTO faq VALUES (?)", [text]).unwrap();
    }
}

/// Runs `sql`, and counts the rows of the index's own statements that hold `part`.
fn traced(db: &Db, sql: &str, part: &str) -> usize {
    unsafe extern "C" fn count(
        _: u32,
        tally: *mut c_void,
        statement: *mut c_void,
        _: *mut c_void,
    ) -> c_int {
        // SAFETY: SQLite passes the tally that it was given below, and a live statement.
        unsafe {
            let (part, count) = &mut *tally.cast::<(&str, usize)>();
            let sql = ffi::sqlite3_sql(statement.cast());
            *count += usize::from(
                !sql.is_null() && CStr::from_ptr(sql).to_string_lossy().contains(*part),
            );
        }
        0
    }
    let mut tally = (part, 0_usize);
    // SAFETY: the trace is taken off before the tally ends.
    unsafe {
        ffi::sqlite3_trace_v2(
            db.handle(),
            ffi::SQLITE_TRACE_ROW,
            Some(count),
            (&raw mut tally).cast(),
        );
        db.run(sql);
        ffi::sqlite3_trace_v2(db.handle(), 0, None, std::ptr::null_mut());
    }
    tally.1
}

/// How many rows a query reads for their sketches or stored columns.
pub fn loads(db: &Db, sql: &str) -> usize {
    traced(db, sql, "NOT NULL")
}

/// How many texts a query reads to score them.
pub fn fetches(db: &Db, sql: &str) -> usize {
    traced(db, sql, "WHERE id BETWEEN")
}

fn filled() -> Db {
    let db = Db::new();
    fill(&db);
    db
}

#[test]
fn matches_come_best_first_with_the_scalar_functions_scores() {
    let db = table_of(tickets(600));
    for method in ["score", "same", "align", "iac"] {
        db.run(&format!("CREATE VIRTUAL TABLE by_{method} USING sts_index(body, method = '{method}'); INSERT INTO by_{method}(rowid, body) SELECT rowid, body FROM t"));
        let query = [&tickets(1)[0].replace("the", "a")];
        let all = db.rows(
            &format!("SELECT rowid, sts_{method}(body, ?) FROM t ORDER BY 2 DESC, 1"),
            query,
        );
        let matches = |rest: &str| {
            db.rows(
                &format!("SELECT rowid, score FROM by_{method} WHERE body MATCH ? {rest}"),
                query,
            )
        };
        assert_eq!(matches(""), all);
        assert_eq!(matches("AND k = 3"), all[..3], "{method}");
        assert_eq!(matches("AND k = 1000"), all);
        let above = db.get::<u32>(
            &format!("SELECT count(*) FROM t WHERE sts_{method}(body, ?) > 0.75"),
            query,
        );
        assert_eq!(
            matches("AND score > 0.75"),
            all[..above as usize],
            "{method}"
        );
    }
}

#[test]
fn it_joins_on_either_side() {
    let db = Db::with(FAQ);
    db.run("CREATE TABLE source(id INTEGER PRIMARY KEY); INSERT INTO source VALUES (1), (2), (3); CREATE TABLE asked AS VALUES ('parking place'), (NULL)");
    let matching = "faq.rowid = source.id AND question MATCH 'renew my permit'";
    for from in [
        format!("faq, source WHERE {matching}"),
        format!("source LEFT JOIN faq ON {matching}"),
        format!("source LEFT JOIN faq ON {matching} AND k = 2"),
    ] {
        assert_eq!(
            db.show(&format!(
                "SELECT id FROM {from} ORDER BY score DESC LIMIT 2"
            )),
            "1 3"
        );
    }
    assert_eq!(
        db.show("SELECT question FROM faq, asked WHERE question MATCH column1 AND k = 1"),
        "Where can I park?"
    );
}

#[test]
fn writes_and_rollbacks_are_seen() {
    let db = filled();
    for (write, expected) in [
        ("BEGIN", "1"),
        ("UPDATE faq SET rowid = 9000 WHERE rowid = 1", "9000"),
        (
            "SAVEPOINT s; UPDATE faq SET question = 'How can I renew a permit' WHERE rowid = 2",
            "2",
        ),
        (
            "INSERT OR IGNORE INTO faq(rowid, question) VALUES (2, 'Tea')",
            "2",
        ),
        (
            "REPLACE INTO faq(rowid, question) VALUES (2, 'Tea')",
            "9000",
        ),
        (
            "DELETE FROM faq WHERE question MATCH 'How do I renew a permit' AND k = 1",
            "3",
        ),
        ("ROLLBACK TO s", "9000"),
        ("ROLLBACK", "1"),
    ] {
        db.run(write);
        assert_eq!(db.show(BEST), expected, "{write}");
        db.run("INSERT INTO faq(faq) VALUES ('integrity-check')");
    }
    db.run("BEGIN");
    db.fails(
        "INSERT INTO faq(rowid, question) VALUES (0, 'How can I renew a permit?'), (2, 'Tea')",
        [],
        &["UNIQUE"],
    );
    assert_eq!(db.show(BEST), "1");
    db.run("INSERT INTO faq VALUES ('Tea')");
    assert_eq!(
        db.show("SELECT last_insert_rowid(), count(*), count(question) FROM faq"),
        "505|505|504"
    );
}

#[test]
fn it_survives_rename_and_vacuum_and_other_connections_see_writes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let writer = Db::open(&path);
    writer.run("BEGIN");
    fill(&writer);
    writer.run("COMMIT; ALTER TABLE faq RENAME TO \"old faq\"; VACUUM; ALTER TABLE \"old faq\" RENAME TO faq");
    let reader = Db::open(format!("file:{}?mode=ro", path.display()));
    assert_eq!(reader.show(BEST), "1");
    writer.run("INSERT INTO faq(rowid, question) VALUES (-5, 'how can I renew a permit?')");
    assert_eq!(reader.show(BEST), "-5");
    reader.0.close().unwrap();
    writer.run("DROP TABLE faq");
    assert_eq!(writer.show("SELECT name FROM sqlite_master"), "");
}

#[test]
fn a_connection_reads_only_the_rows_that_have_changed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let [writer, reader] = [(); 2].map(|()| Db::open(file.path()));
    writer.run("PRAGMA synchronous = OFF");
    fill(&writer);
    assert_eq!([loads(&reader, BEST), loads(&writer, BEST)], [503; 2]);
    for (write, changed, expected) in [
        ("UPDATE faq SET rowid = 9000 WHERE rowid = 1", 1, "9000"),
        ("BEGIN; DELETE FROM faq WHERE rowid = 9000", 0, "3"),
        ("ROLLBACK; INSERT INTO faq VALUES ('Tea')", 2, "9000"),
        ("DELETE FROM faq WHERE rowid = 9000", 0, "3"),
    ] {
        writer.run(write);
        assert_eq!(
            (loads(&writer, BEST), &*writer.show(BEST)),
            (changed, expected)
        );
    }
    assert_eq!((loads(&reader, BEST), &*reader.show(BEST)), (1, "3"));

    // As a release without the journal writes; and more writes than the journal holds.
    let unrecorded = "INSERT INTO faq(rowid, question) VALUES (1, 'How can I renew a permit?');
        DELETE FROM faq_stslog WHERE new_id = 1; INSERT INTO faq VALUES ('Tea')";
    let many = "BEGIN; DELETE FROM faq WHERE rowid = 1;
        INSERT INTO faq SELECT NULL FROM faq_content a, faq_content b LIMIT 11000; COMMIT";
    for (write, expected) in [(unrecorded, "1"), (many, "3")] {
        writer.run(write);
        assert!(loads(&reader, BEST) > 500);
        assert_eq!(reader.show(BEST), expected);
    }
    assert!(reader.get::<u32>("SELECT count(*) FROM faq_stslog", []) < 10_300);
    assert_eq!(
        reader.show("SELECT name FROM pragma_table_info('faq_stslog')"),
        "number old_stamp new_stamp old_id new_id"
    );
}

#[test]
fn every_way_to_write_the_text_and_k_means_the_same() {
    let db = Db::with(FAQ);
    for from in [
        "faq('renew my permit') WHERE k = 2",
        "faq('renew my permit', 2)",
        "faq('renew my permit') WHERE score > 0.4",
        "faq('renew my permit', 2) WHERE (rowid = 1 AND question > '') OR (rowid = 3 AND question < 'z')",
        "faq WHERE faq = 'renew my permit' AND k <= 2",
        "faq WHERE faq = 'renew my permit' AND k < 3 AND k <= 4",
        "faq WHERE question MATCH 'renew my permit' AND k = 2.0",
        "faq WHERE question MATCH 'renew my permit' AND k = '2' AND score >= '0.1'",
        "(SELECT 'renew my permit' AS text UNION SELECT NULL), faq(text, 2)",
    ] {
        assert_eq!(
            db.show(&format!("SELECT faq.rowid FROM {from} ORDER BY 1")),
            "1 3",
            "{from}"
        );
    }
    assert_eq!(
        db.show("SELECT rowid FROM faq('where can I park?') WHERE score = 1"),
        "2"
    );
}

#[test]
fn an_or_of_two_matches_gives_the_rows_of_both_once() {
    let db = Db::with(FAQ);
    for (condition, expected) in [
        (
            "(question MATCH 'who renews permits' AND k = 1) OR (question MATCH 'parking' AND k = 1)",
            "2 3",
        ),
        (
            "(faq = 'renew a permit' AND k = 2) OR (faq = 'who renews permits' AND k = 1)",
            "1 3",
        ),
        ("(faq = 'who renews permits' AND k = 1) OR rowid = 4", "3 4"),
        ("faq IN ('who renews permits', 'parking') AND k = 1", "2 3"),
        (
            "(question MATCH 'who renews permits' OR question MATCH 'parking') AND k = 1",
            "2 3",
        ),
    ] {
        assert_eq!(
            db.show(&format!(
                "SELECT rowid FROM faq WHERE {condition} ORDER BY 1"
            )),
            expected,
            "{condition}"
        );
    }
}

#[test]
fn conflict_clauses_act_as_on_a_table() {
    let search = FAQ.replace(", method = score", "");
    let plain = search.replace("VIRTUAL TABLE faq USING sts_index", "TABLE faq");
    for clause in ["IGNORE", "FAIL", "ABORT", "ROLLBACK", "REPLACE"] {
        for write in [
            "INSERT OR @ INTO faq(rowid, question) VALUES (2, 'Tea')",
            "INSERT OR @ INTO faq(rowid, question) VALUES (7, 'Jam'), (2, 'Tea'), (8, 'Ham')",
            "UPDATE OR @ faq SET rowid = '3' WHERE rowid = 2",
            "UPDATE OR @ faq SET rowid = 9 WHERE rowid IN (2, 3)",
        ] {
            let write = write.replace('@', clause);
            let [sketches, postings, table] = [FAQ, &search, &plain].map(|schema| {
                let db = Db::with(&format!("{schema}; BEGIN; DELETE FROM faq WHERE rowid = 1"));
                let outcome = db
                    .execute(&write, [])
                    .map_err(|error| error.sqlite_error_code());
                (
                    outcome,
                    db.is_autocommit(),
                    db.last_insert_rowid(),
                    db.show("SELECT rowid, * FROM faq"),
                )
            });
            assert_eq!([&sketches, &postings], [&table; 2], "{write}");
        }
    }
}

#[test]
fn a_new_paraphrase_counts_at_once() {
    let db = filled();
    let query =
        "SELECT rowid FROM faq WHERE question MATCH 'How do I renew a zorblat?' AND score >= 0.95";
    assert_eq!(db.show(query), "");
    db.run(
        "SELECT * FROM sts_init(); INSERT INTO sts_paraphrases(a, b) VALUES ('zorblat', 'permit')",
    );
    assert_eq!(db.show(query), "1");
}

#[test]
fn sketches_of_another_model_are_made_anew_in_memory_until_rebuilt() {
    let db = filled();
    db.run("UPDATE faq_config SET sketch_version = 7; UPDATE faq_content SET sketch = x'00'; PRAGMA query_only = ON");
    assert_eq!([loads(&db, BEST), loads(&db, BEST)], [503, 0]);
    assert!(fetches(&db, BEST) < 400);
    assert_eq!(db.show(BEST), "1");
    db.run("PRAGMA query_only = OFF; INSERT INTO faq(faq) VALUES ('rebuild'); INSERT INTO faq(faq) VALUES ('integrity-check')");
    assert_eq!(
        db.show("SELECT count(*) FROM faq_content WHERE length(sketch) > 1"),
        "503"
    );
    assert_eq!(db.show(BEST), "1");
}

#[test]
fn bad_definitions_and_queries_say_what_would_work() {
    let db = Db::with(FAQ);
    for (sql, part) in [
        (
            "CREATE VIRTUAL TABLE x USING sts_index()",
            "one text column",
        ),
        (
            "CREATE VIRTUAL TABLE x USING sts_index(score)",
            "'score' is taken",
        ),
        (
            "CREATE VIRTUAL TABLE x USING sts_index(a, methd = 'same')",
            "'method'",
        ),
        (
            "CREATE VIRTUAL TABLE x USING sts_index(a, method = 'cosine')",
            "'align'",
        ),
        (
            r#"CREATE VIRTUAL TABLE x USING sts_index(a, options = '{"paraphrases":"mine"}')"#,
            "'mine'",
        ),
        ("INSERT INTO faq(faq) VALUES ('merge')", "'rebuild'"),
        (
            "INSERT INTO faq VALUES (printf('%.60000c', '!'))",
            "50,000 tokens",
        ),
        (
            "SELECT * FROM faq WHERE question MATCH 'a' AND k = -1",
            "whole number",
        ),
        (
            "INSERT INTO faq(rowid, question) VALUES (9, CAST(x'a33530' AS TEXT))",
            "row 9: the text is not UTF-8",
        ),
        (
            "SELECT * FROM faq(CAST(x'a33530' AS TEXT))",
            "MATCH: the text is not UTF-8",
        ),
        ("SELECT * FROM faq WHERE k = 1", "needs a MATCH"),
        ("SELECT * FROM faq WHERE score > 0.5", "needs a MATCH"),
        ("SELECT * FROM faq(12)", "needs a MATCH"),
        ("SELECT * FROM faq('a', 2.5)", "whole number"),
        ("SELECT * FROM faq('a', 'two')", "whole number"),
        ("SELECT * FROM faq('a') WHERE k > 1", "k <= 5"),
        ("SELECT * FROM faq('a') WHERE k <> 1", "k <= 5"),
        ("SELECT * FROM faq('a') WHERE faq = 'b'", "one text"),
        ("UPDATE faq SET rowid = 'x'", "mismatch"),
        ("ALTER TABLE faq RENAME TO Question", "is taken"),
        ("ALTER TABLE faq RENAME TO score", "is taken"),
        ("ALTER TABLE faq RENAME TO k", "is taken"),
        ("ALTER TABLE faq RENAME TO rowid", "is taken"),
    ] {
        db.fails(sql, [], &[part]);
    }
    assert_eq!(db.show("SELECT count(*) FROM sqlite_master"), "4");
    assert_eq!(db.show(BEST), "1");
}

#[test]
fn null_stands_for_the_default() {
    let db = Db::with(&FAQ.replace("method = score", "method = NULL, options = NULL"));
    assert_eq!(db.show(BEST), "1");
    let all = db.show("SELECT rowid FROM faq('renew a permit')");
    assert!(all.len() > 1);
    assert_eq!(
        db.show("SELECT rowid FROM faq('renew a permit', NULL)"),
        all
    );
}
