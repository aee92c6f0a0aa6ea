//! `sts_groups`, and the keys, columns and options of every function that reads a table.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;

#[test]
fn every_row_comes_with_its_group() {
    let db = Db::with(
        "CREATE TABLE t(body); INSERT INTO t VALUES ('No power'), (NULL), ('NO POWER'), (' '), (x'ff'), ('Tea at four'), ('no power')",
    );
    let rows = r#"SELECT id, quote(text), kept_id, kept_text, size, score, note
                  FROM sts_groups('t', 'body', NULL, '{"bad_rows":"skip"}')"#;
    assert_eq!(
        db.rows(rows, []),
        [
            "1|'No power'|1|No power|3||",
            "2|NULL|2||1||",
            "3|'NO POWER'|1|No power|3|1|",
            "4|' '|4| |1||",
            "5|X'FF'|5|\u{FFFD}|1||expected text, found a BLOB that is not UTF-8",
            "6|'Tea at four'|6|Tea at four|1||",
            "7|'no power'|1|No power|3|1|",
        ]
    );
    db.run("DELETE FROM t");
    assert_eq!(db.show("SELECT * FROM sts_groups('t', 'body')"), "");
}

#[test]
fn groups_agree_with_duplicates() {
    let db = table_of(tickets(1500));
    for options in ["{}", r#"{"method":"score","keep":"longest"}"#] {
        let duplicates = db.rows(
            "SELECT * FROM sts_duplicates('t', 'body', 0.7, ?)",
            [options],
        );
        let groups = "WITH g AS (SELECT * FROM sts_groups('t', 'body', 0.7, ?))";
        let gone = format!("{groups} SELECT id, kept_id, score FROM g WHERE id <> kept_id");
        assert!(duplicates.len() > 10 && duplicates == db.rows(&gone, [options]));
        let sizes = format!(
            "{groups} SELECT sum(n), min(n = least AND n = most)
             FROM (SELECT count(*) AS n, min(size) AS least, max(size) AS most FROM g GROUP BY kept_id)"
        );
        assert_eq!(db.rows(&sizes, [options]), ["1500|1"]);
    }
}

#[test]
fn an_unclear_key_is_refused_with_both_choices() {
    let groups = |definition: &str, options: &str| {
        let db = Db::with(&format!(
            "CREATE TABLE t{definition}; INSERT INTO t VALUES (7, 9, 'No power')"
        ));
        let rows = db.try_rows("SELECT id FROM sts_groups('t', 'body', NULL, ?)", [options]);
        rows.map_or_else(|error| error.to_string(), |rows| rows.concat())
    };
    for (definition, key) in [
        ("(a, b, body)", "1"),
        ("(id INTEGER PRIMARY KEY, b, body)", "7"),
        ("(a, b INTEGER, body, PRIMARY KEY (b))", "9"),
        ("(id INT PRIMARY KEY, b, body) WITHOUT ROWID", "7"),
    ] {
        assert_eq!(groups(definition, "{}"), key, "{definition}");
    }
    for (definition, choices) in [
        ("(id, b, body)", [("id", "7"), ("rowid", "1")]),
        (
            "(ID INT PRIMARY KEY, b, body)",
            [("ID", "7"), ("rowid", "1")],
        ),
        (
            "(a, b TEXT PRIMARY KEY, body)",
            [("b", "9"), ("rowid", "1")],
        ),
        (
            "(id INTEGER PRIMARY KEY DESC, b, body)",
            [("id", "7"), ("rowid", "1")],
        ),
        (
            "(id, b INTEGER PRIMARY KEY, body)",
            [("id", "7"), ("rowid", "9")],
        ),
        (
            "(id, b PRIMARY KEY, body) WITHOUT ROWID",
            [("id", "7"), ("b", "9")],
        ),
    ] {
        let error = groups(definition, "{}");
        for (column, key) in choices {
            let options = format!(r#"{{"id":"{column}"}}"#);
            assert!(error.contains(&options), "{definition}: {error}");
            assert_eq!(groups(definition, &options), key);
        }
    }
    assert!(groups("(a, b, body, PRIMARY KEY (a, b))", "{}").contains(r#"{"id":"rowid"}"#));
}

#[test]
fn keep_by_judges_first_and_last() {
    let db = Db::with(
        "CREATE TABLE t(body DEFAULT 'No power', votes TEXT, day);
         INSERT INTO t(votes, day) VALUES ('', NULL), ('9', '2025-03-02'), ('10', '2025-01-30'), ('10', '2025-01-30'), ('2.5', '2025-02-01')",
    );
    let sql = "SELECT DISTINCT kept_id FROM sts_groups('t', 'body', NULL, json_object('keep', ?, 'keep_by', ?))";
    for (keep, column, kept) in [
        ("last", "votes", "4"),
        ("first", "votes", "5"),
        ("last", "day", "2"),
        ("first", "day", "3"),
    ] {
        assert_eq!(db.rows(sql, [keep, column]), [kept], "{keep} by {column}");
    }
    db.fails(sql, ["longest", "day"], &["'keep_by'", "'first' or 'last'"]);
    db.fails(sql, ["last", "date"], &["'keep_by'", "'date'", "'day'"]);
}

#[test]
fn group_by_takes_a_list() {
    let db = Db::with(
        "CREATE TABLE t(a, b, body DEFAULT 'No power');
         INSERT INTO t(a, b) VALUES ('x', 1), ('x', 1.0), ('x', '1'), ('x1', ''), (NULL, 1), (NULL, 1), (1, NULL)",
    );
    for options in [
        r#"{"group_by":["a","B"]}"#,
        r#"{"group_by":"[\"a\",\"b\"]"}"#,
    ] {
        let pairs = db.rows(
            "SELECT a_id, b_id FROM sts_pairs('t', 'body', NULL, ?)",
            [options],
        );
        assert_eq!(pairs, ["1|2", "5|6"]);
        let joined = "SELECT count(*) FROM sts_join('t', 'body', 't', 'body', NULL, ?)";
        assert_eq!(db.rows(joined, [options]), ["11"]);
    }
}

#[test]
fn rows_of_several_columns_score_as_their_least_similar() {
    let db = Db::with(
        r#"CREATE TABLE t(task, input, "[""task""]");
           INSERT INTO t VALUES ('Sort the list.', 'red car', 1), ('sort the list.', 'red auto', 2), ('Sort the list.', 'green tea', 3),
             ('Sort the list.', NULL, 4), ('SORT THE LIST.', ' ', 5), (NULL, '', 6), (NULL, '', 7), (12, x'ff', 7)"#,
    );
    let both = r#"'t', '["task","input"]'"#;
    for method in ["same", "score", "align", "iac"] {
        let options = format!(r#"'{{"method":"{method}","bad_rows":"skip","exact":true}}'"#);
        let pairs = format!("SELECT * FROM sts_pairs({both}, 0.001, {options})");
        let least = format!(
            "SELECT x.rowid, y.rowid, min(sts_{method}(x.task, y.task), sts_{method}(x.input, y.input)) AS s
             FROM t x, t y WHERE x.rowid < y.rowid AND y.rowid <= 3 AND s >= 0.001 UNION ALL SELECT 4, 5, 1 ORDER BY 1, 2"
        );
        assert_eq!(db.show(&pairs), db.show(&least), "{method}");
    }
    let groups = format!(
        r#"SELECT text, kept_id FROM sts_groups({both}, 1, '{{"bad_rows":"skip"}}') WHERE id IN (1, 5, 8)"#
    );
    assert_eq!(
        db.rows(&groups, []),
        [
            "Sort the list. | red car|1",
            "SORT THE LIST. |  |4",
            "12 | \u{FFFD}|8"
        ]
    );
    // A real column of that name wins.
    assert_eq!(
        db.show(r#"SELECT a_id, b_id FROM sts_pairs('t', '["task"]', 1)"#),
        "7|8"
    );
    db.run("DELETE FROM t WHERE rowid > 3; CREATE TABLE u AS SELECT 'GREEN TEA' AS x, 'sort the list.' AS y");
    let join = |columns| format!("SELECT * FROM sts_join({both}, 'u', '{columns}')");
    assert_eq!(db.show(&join(r#"["y","x"]"#)), "3|1|1");
    db.fails(&join("x"), [], &["argument 4", "must be 2, not 1"]);
    db.fails(&join(r#"["x","z"]"#), [], &["argument 4", "'z'", "'y'"]);
    db.fails(&join("[x, y]"), [], &["argument 4", "JSON array"]);
}

#[test]
fn a_bad_row_stops_a_search_or_is_skipped() {
    let too_long = "word ".repeat(50_001);
    let broken = r#"{"tokens":[{"word":"a","head":7}]}"#;
    for bad in [too_long.as_bytes(), broken.as_bytes(), b"\xFF"] {
        let db = table_of([b"No power", bad, bad, b"no power"]);
        for (call, rows) in [
            ("sts_duplicates('t', 'body'", "4|1|1"),
            ("sts_pairs('t', 'body'", "1|4|1"),
            (
                "sts_join('t', 'body', 't', 'body'",
                "1|1|1 1|4|1 4|1|1 4|4|1",
            ),
        ] {
            let sql = format!("SELECT * FROM {call}, NULL, ?)");
            db.fails(&sql, ["{}"], &["row 2 of 't'", r#"{"bad_rows":"skip"}"#]);
            assert_eq!(db.rows(&sql, [r#"{"bad_rows":"skip"}"#]).join(" "), rows);
        }
        let notes = r#"SELECT id, size FROM sts_groups('t', 'body', NULL, '{"bad_rows":"skip"}') WHERE note <> ''"#;
        assert_eq!(db.show(notes), "2|1 3|1");
    }
}

#[test]
fn a_whole_number_may_be_bound_as_a_real_or_as_text() {
    let db = table_of(["No power", "no power"]);
    let sql = |value| {
        format!(
            "SELECT id FROM sts_duplicates('t', 'body', '0.9', json_object('threads', {value}, 'exact', {value}))"
        )
    };
    for value in ["1", "1.0", "'1'", "' 1.0 '"] {
        assert_eq!(db.show(&sql(value)), "2");
    }
    for value in ["1.5", "'one'", "-1", "1e300"] {
        db.fails(&sql(value), [], &["must be"]);
    }
}
