//! `sts_topics`.

use crate::deduplication::{table_of, tickets};
use crate::host::{Db, project_folder, shell};
use rusqlite::ffi;
use std::cell::Cell;
use std::ffi::{c_int, c_void};

const FEEDBACK: &str = include_str!("../../examples/data/feedback.sql");

fn topics_of(texts: &[&str]) -> String {
    table_of(texts).show("SELECT coalesce(topic || ':' || size, '-') FROM sts_topics('t', 'body')")
}

#[test]
fn rows_on_one_theme_share_a_topic_that_is_named_for_it() {
    let db = Db::with(FEEDBACK);
    db.run("CREATE TABLE found AS SELECT * FROM sts_topics('feedback', 'body')");
    for word in ["parcel", "password", "charge", "size", "app"] {
        let names = db.rows(
            "SELECT DISTINCT name FROM found WHERE instr(text, ?)",
            [word],
        );
        assert!(
            names.len() == 1 && names[0].contains(word),
            "{word}: {names:?}"
        );
    }
    assert_eq!(db.show("SELECT max(topic), count(*) FROM found"), "5|30");
    assert_eq!(
        db.show("SELECT id, name, size, score FROM found WHERE topic IS NULL"),
        "7||| 19|||"
    );
}

#[test]
fn topics_are_numbered_by_size_and_do_not_depend_on_threads() {
    let db = table_of(tickets(1500));
    let all = |threads| {
        db.rows(
            "SELECT * FROM sts_topics('t', 'body', json_object('threads', ?))",
            [threads],
        )
    };
    assert_eq!(all(1), all(3));
    db.run(
        "CREATE TABLE found AS SELECT topic, name, size, count(*) AS n, min(score) AS low, max(score) AS high,
           length(name) - length(replace(name, ' ', '')) + 1 AS words
         FROM sts_topics('t', 'body') WHERE topic NOT NULL GROUP BY topic, name, size",
    );
    assert_eq!(
        db.show(
            "SELECT max(topic) = count(*), count(DISTINCT name) = count(*), count(*) > 3 FROM found"
        ),
        "1|1|1"
    );
    assert_eq!(
        db.show(
            "SELECT * FROM found a WHERE size <> n OR low < 0 OR high > 1 OR words NOT BETWEEN 2 AND 4
             OR size < (SELECT size FROM found WHERE topic = a.topic + 1)"
        ),
        ""
    );
}

#[test]
fn tables_without_themes_give_sensible_results() {
    assert_eq!(topics_of(&[]), "");
    assert_eq!(topics_of(&["The lift is broken."]), "-");
    assert_eq!(
        topics_of(&["The lift is broken.", "the lift is broken", " ", "?!"]),
        "1:2 1:2 - -"
    );
    let unrelated = [
        "Owls hunt at night.",
        "Send me the invoice.",
        "Paris lies on the Seine.",
        "Add two eggs.",
    ];
    assert_eq!(topics_of(&unrelated), "- - - -");
    for (text, name) in [
        ("The lift is broken.", "lift is broken"),
        ("yes", "yes"),
        ("What is it?", "What is it"),
    ] {
        let db = table_of(vec![text.to_owned(); 500]);
        assert_eq!(
            db.show(
                "SELECT topic, name, size, score, count(*) FROM sts_topics('t', 'body') GROUP BY 1"
            ),
            format!("1|{name}|500|1|500")
        );
    }
}

#[test]
fn a_footer_on_every_row_changes_no_topic() {
    let db = Db::with(FEEDBACK);
    let sql = "SELECT group_concat(id) FROM sts_topics('feedback', 'body')
               WHERE id NOT IN (7, 19) GROUP BY topic ORDER BY min(id)";
    let plain = db.rows(sql, []);
    db.run(
        "UPDATE feedback SET body = body || ' This message and its attachments are confidential, and meant
           solely for the named recipient. Should it reach anyone else by mistake, kindly notify our office,
           delete every copy, and refrain from printing or forwarding any part.'",
    );
    assert_eq!(db.rows(sql, []), plain);
}

#[test]
fn the_options_set_how_many_topics_there_are_and_how_small() {
    let db = table_of(tickets(1000));
    let found = |options: &str| -> (u32, u32) {
        let sql = "SELECT max(topic), min(size) FROM sts_topics('t', 'body', ?)";
        db.query_row(sql, [options], |row| row.try_into()).unwrap()
    };
    for wanted in [1, 3, 40] {
        assert_eq!(found(&format!(r#"{{"topics":{wanted}}}"#)).0, wanted);
    }
    let (count, smallest) = found("{}");
    let larger = found(&format!(r#"{{"min_size":{}}}"#, smallest + 1));
    assert!(larger.0 < count && larger.1 > smallest);
    assert_eq!(
        db.show(
            r#"SELECT count(topic), count(*) FROM sts_topics('t', 'body', '{"min_size":1001}')"#
        ),
        "0|1000"
    );
    db.fails(
        r#"SELECT * FROM sts_topics('t', 'body', '{"topics":0}')"#,
        [],
        &["'topics'", "from 1"],
    );
}

#[test]
fn it_reads_a_table_as_the_other_functions_do() {
    let db = Db::with(
        "CREATE TABLE t(id TEXT PRIMARY KEY, title, body);
         INSERT INTO t VALUES ('a', 'Broken lift', 'It is stuck'), ('b', 'Lift broken', NULL), ('c', NULL, NULL), ('d', x'ff', 'x')",
    );
    let call = |options| {
        format!(
            r#"SELECT id, text, topic FROM sts_topics('t', '["title","body"]', '{{{options}}}')"#
        )
    };
    db.fails(&call(""), [], &[r#"{"id":"id"}"#]);
    db.fails(&call(r#""id":"id""#), [], &["row 'd'", "bad_rows"]);
    let rows = db.rows(&call(r#""id":"id","bad_rows":"skip""#), []);
    let topics: Vec<_> = rows
        .iter()
        .map(|row| (&row[..1], row.ends_with("|1")))
        .collect();
    assert_eq!(
        topics,
        [("a", true), ("b", true), ("c", false), ("d", false)]
    );
    assert_eq!(rows[0], "a|Broken lift | It is stuck|1");
}

#[test]
fn it_reports_progress_and_stops_at_any_stage() {
    let script = format!(
        r#".load dist/sts
{FEEDBACK} SELECT max(topic) FROM sts_topics('feedback', 'body', '{{"progress":true}}');"#
    );
    let output = shell(project_folder().path(), ":memory:", &script);
    assert!(String::from_utf8_lossy(&output.stderr).contains("sts_topics: 100% of 30 rows"));

    /// Counts down, and stops the statement at 0.
    unsafe extern "C" fn count_down(left: *mut c_void) -> c_int {
        // SAFETY: it is the cell that the handler was set with.
        let left = unsafe { &*left.cast::<Cell<i64>>() };
        c_int::from(left.replace(left.get() - 1) <= 0)
    }
    let (left, db) = (Cell::new(i64::MAX), table_of(tickets(400)));
    // SAFETY: the cell outlives the connection.
    unsafe {
        ffi::sqlite3_progress_handler(
            db.handle(),
            1,
            Some(count_down),
            (&raw const left).cast_mut().cast(),
        )
    };
    let sql = r#"SELECT 1 FROM sts_topics('t', 'body', '{"threads":1}') LIMIT 1"#;
    db.run(sql);
    left.set(i64::MAX);
    db.run(sql);
    let steps = i64::MAX - left.get();
    for before_the_end in [40, 100, 200, 400, steps / 2] {
        left.set(steps - before_the_end);
        db.fails(sql, [], &["sts_topics", "interrupted"]);
    }
}
