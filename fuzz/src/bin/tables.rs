//! Every function that reads a table, over rows with a line break between them and a tab between
//! their two columns.
#![no_main]

use rusqlite::types::{ToSqlOutput, ValueRef};
use sqlite_sts_fuzz::{attempt, with_database};

const CALLS: [&str; 6] = [
    r#"sts_topics('t', 'a', '{"bad_rows":"skip","threads":1}')"#,
    r#"sts_match('t', '["a","b"]', 't', '["b","a"]', 0, '{"bad_rows":"skip","threads":1}')"#,
    r#"sts_fit('m', 'labels', 't', 'a', 't', 'a', '{"threads":1}')"#,
    r#"sts_fit('n', 'labels', 't', '["a","b"]', 't', '["a","b"]', '{"threads":1}')"#,
    r#"sts_groups('t', 'a', NULL, '{"model":"m","threads":1}')"#,
    r#"sts_match('t', '["a","b"]', 't', '["a","b"]', 0, '{"model":"n","k":2,"one_to_one":true,"threads":1}')"#,
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_database(false, |db| {
        db.run(
            "CREATE TABLE t(a, b);
             CREATE VIEW labels AS SELECT x.rowid AS a_id, y.rowid AS b_id, length(x.a || y.a) % 2 AS same
             FROM t x, t y WHERE a_id < b_id",
        );
        for line in data.split(|&byte| byte == b'\n').take(12) {
            let cells = line.splitn(2, |&byte| byte == b'\t');
            let mut cells = cells.map(|cell| ToSqlOutput::Borrowed(ValueRef::Text(cell)));
            db.execute("INSERT INTO t VALUES (?, ?)", (cells.next(), cells.next()))
                .unwrap();
        }
        for call in CALLS {
            attempt(db, &format!("SELECT * FROM {call}"), []);
        }
        attempt(db, "SELECT s.* FROM t, sts_sentences(t.a) s", []);
        // Every row is in one group, whose size counts it.
        let groups = r#"SELECT count(*) = (SELECT count(*) FROM t) AND count(*) = total(size * (id = kept_id))
            FROM sts_groups('t', '["a","b"]', 0.5, '{"bad_rows":"skip","keep_by":"b","threads":1}')"#;
        assert!(db.get::<bool>(groups, []));
    });
});
