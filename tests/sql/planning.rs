//! Table functions give the right rows, from one search, whatever plan SQLite chooses.

use crate::deduplication::tickets;
use crate::host::Db;
use rusqlite::functions::FunctionFlags;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const ROWS: usize = 120;
const OPTIONS: &str = r#"'{"id":"id","method":"align"}'"#;

/// The table `t(id, body)`, a view `v` of it, and a count of the rows read through that view.
fn watched() -> (Db, Arc<AtomicUsize>) {
    let db = Db::with(
        "CREATE TABLE t(id INT, body); CREATE TEMP VIEW v AS SELECT id, seen(body) AS body FROM t",
    );
    let texts = tickets(ROWS / 3);
    for (i, text) in texts.iter().cycle().take(ROWS).enumerate() {
        db.execute("INSERT INTO t VALUES (?, ?)", (1000 - i as i64, text))
            .unwrap();
    }
    let reads = Arc::new(AtomicUsize::new(0));
    let count = reads.clone();
    db.create_scalar_function("seen", 1, FunctionFlags::SQLITE_UTF8, move |context| {
        count.fetch_add(1, Relaxed);
        context.get::<String>(0)
    })
    .unwrap();
    (db, reads)
}

/// How many steps of SQLite's machine a query takes, not counting the queries that it causes.
fn steps(db: &Db, sql: &str) -> usize {
    let mut query = db.prepare(sql).unwrap();
    query.query_map([], |_| Ok(())).unwrap().count();
    query.get_status(rusqlite::StatementStatus::VmStep) as usize
}

#[test]
fn a_statement_searches_once_and_looks_keys_up() {
    let (db, reads) = watched();
    for (function, arguments, keys) in [
        ("sts_duplicates", "'v', 'body'", ["id", "kept_id"]),
        ("sts_groups", "'v', 'body'", ["id", "kept_id"]),
        ("sts_pairs", "'v', 'body'", ["a_id", "b_id"]),
        ("sts_join", "'t', 'body', 'v', 'body'", ["a_id", "b_id"]),
    ] {
        let call = format!("{function}({arguments}, 0.9, {OPTIONS})");
        db.run(&format!(
            "DROP TABLE IF EXISTS stored; CREATE TABLE stored AS SELECT * FROM {call}"
        ));
        for key in keys {
            for query in [
                "SELECT t.id, d.* FROM t LEFT JOIN @ d ON d.# = t.id",
                "SELECT t.id, d.* FROM t JOIN @ d ON d.# = t.id",
                "SELECT t.id, d.* FROM t CROSS JOIN @ d ON d.# = CAST(t.id AS REAL)",
                "SELECT id FROM t WHERE EXISTS (SELECT 1 FROM @ d WHERE d.# = t.id)",
                "SELECT id, (SELECT count(*) FROM @ d WHERE d.# = t.id) FROM t",
                "SELECT * FROM @ WHERE # IN (1000, 920, 881, NULL, '919')",
                "SELECT * FROM @ WHERE # = 1000 OR # = 881 OR score < 1",
            ] {
                let sorted = |from: &str| {
                    let mut rows = db.rows(&query.replace('@', from).replace('#', key), []);
                    rows.sort();
                    rows
                };
                let sql = query.replace('@', &call).replace('#', key);
                reads.store(0, Relaxed);
                assert_eq!(sorted(&call), sorted("stored"), "{sql}");
                assert_eq!(reads.load(Relaxed), ROWS, "{sql}");
                assert!(steps(&db, &sql) < 100 * ROWS, "{sql}");
            }
        }
    }
}

#[test]
fn exists_deletes_what_in_does() {
    let call = format!("sts_duplicates('v', 'body', 0.6, {OPTIONS})");
    let left = [
        format!("id IN (SELECT id FROM {call})"),
        format!("EXISTS (SELECT 1 FROM {call} d WHERE d.id = t.id)"),
    ]
    .map(|condition| {
        let (db, reads) = watched();
        db.run(&format!("DELETE FROM t WHERE {condition}"));
        assert_eq!(reads.load(Relaxed), ROWS);
        db.rows("SELECT id FROM t", [])
    });
    assert!(left[0] == left[1] && (1..=ROWS / 3).contains(&left[0].len()));
}

#[test]
fn a_result_does_not_outlive_its_statement() {
    let db = Db::with("CREATE TABLE t(body); INSERT INTO t VALUES ('No power'), ('No power')");
    let sql =
        "SELECT sum(EXISTS (SELECT 1 FROM sts_duplicates('t', 'body') WHERE id = t.rowid)) FROM t";
    let mut other = db
        .prepare("SELECT * FROM sts_duplicates('t', 'body')")
        .unwrap();
    let mut still_open = other.raw_query();
    still_open.next().unwrap();
    for duplicates in 1..4 {
        assert_eq!(db.get::<i64>(sql, []), duplicates);
        db.run("INSERT INTO t VALUES ('No power')");
    }
}

#[test]
fn look_ups_obey_affinity_and_collation() {
    let db = Db::with(
        "CREATE TABLE t(id TEXT, body); INSERT INTO t VALUES ('Ab', 'x'), ('07', 'y'), ('c', 'z');
         CREATE TABLE u(n INT, w TEXT COLLATE NOCASE); INSERT INTO u VALUES (1, 'q'), (7, 'aB'), (7, 'C')",
    );
    let matches = |condition| {
        db.show(&format!(
            r#"SELECT g.id FROM u CROSS JOIN sts_groups('t', 'body', 1, '{{"id":"id"}}') g ON {condition}"#
        ))
    };
    assert_eq!(matches("u.n = g.id"), "07 07");
    assert_eq!(matches("u.w = g.id"), "Ab c");
    assert_eq!(matches("g.id = u.w"), "");
}

#[test]
fn the_terms_of_an_or_lose_no_row_and_repeat_none() {
    let db = Db::with(
        "CREATE TABLE t(a, b); INSERT INTO t VALUES ('x', 'y'), ('x', 'z'), ('w', 'z'); CREATE TABLE u AS SELECT * FROM t",
    );
    let pair = |a, b| format!("arg_a = '{a}' AND arg_b = '{b}'");
    let table = |name, column| format!("arg_table = '{name}' AND arg_column = '{column}'");
    let join = |a| {
        format!(
            "arg_a_table = 't' AND arg_a_column = '{a}' AND arg_b_table = 'u' AND arg_b_column = '{a}'"
        )
    };
    let with = |options| format!("{} AND arg_options = '{options}'", pair("a car", "an auto"));
    let (five, six) = ("Pay 5 euros.", "Pay 6 euros.");
    for (function, terms) in [
        ("sts_alignment", [pair(five, six), pair("red car", "auto")]),
        ("sts_alignment", [pair(five, six), pair(five, "euros")]),
        ("sts_alignment", [with("{}"), with(r#"{"paraphrases":[]}"#)]),
        ("sts_conflicts", [pair(five, six), pair(six, five)]),
        (
            "sts_sentences",
            ["A. B b.", "C c."].map(|text| format!("arg_text = '{text}'")),
        ),
        ("sts_duplicates", [table("t", "a"), table("u", "b")]),
        ("sts_groups", [table("t", "a"), table("t", "b")]),
        ("sts_pairs", [table("t", "a"), table("u", "b")]),
        ("sts_join", [join("a"), join("b")]),
    ] {
        let rows = |condition| db.rows(&format!("SELECT * FROM {function} WHERE {condition}"), []);
        let [x, y] = &terms;
        let (first, second) = (rows(x.clone()), rows(y.clone()));
        assert!(!first.is_empty() && !second.is_empty());
        let both = [first, second].concat();
        assert_eq!(rows(format!("({x}) OR ({y})")), both, "{function}: {x}");
        assert_eq!(rows(format!("({x}) OR ({y}) OR ({x})")), both);
    }
}
