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

/// `each` rows of every template, with a number at each `#` and a name at each `@`.
pub fn templated(templates: &[&str], each: usize) -> Vec<String> {
    const NAMES: [&str; 7] = [
        "amara", "bjorn", "chidi", "dmitri", "elif", "farouk", "mark",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut fill = |template: &&str| {
        let piece = |c| match c {
            '#' => random.u32(10..100_000).to_string(),
            '@' => NAMES[random.usize(..NAMES.len())].into(),
            c => c.to_string(),
        };
        template.chars().map(piece).collect()
    };
    (templates.iter().cycle().take(each * templates.len()))
        .map(&mut fill)
        .collect()
}

fn names_of(texts: Vec<String>) -> Vec<String> {
    let sql = "SELECT name, count(*) FROM sts_topics('t', 'body') GROUP BY topic ORDER BY name";
    table_of(texts).rows(sql, [])
}

#[test]
fn numbers_ids_and_timestamps_decide_no_topic() {
    let requests = [
        "Where is my order #?",
        "Please reset the password for user #",
    ];
    assert_eq!(
        names_of(templated(&requests, 300)),
        ["Where is my order|300", "reset the password|300"]
    );
    for template in [
        "Connection to host timed out after # ms",
        "Mar 4 10:00:07 sshd[#]: invalid user @ from 10.0.#",
    ] {
        let names = names_of(templated(&[template], 2000));
        assert!(
            names.len() == 1 && names[0].len() > "|2000".len(),
            "{names:?}"
        );
    }
}

#[test]
fn opposite_events_are_different_topics() {
    let events = [
        "2026-03-01T10:00:00.#Z worker # started",
        "2026-03-01T10:00:00.#Z worker # stopped",
        "2026-03-01T10:00:00.#Z worker # connected to the broker",
        "2026-03-01T10:00:00.#Z worker # disconnected from the broker",
    ];
    assert_eq!(
        names_of(templated(&events, 150)),
        [
            "connected to the broker|150",
            "disconnected from the broker|150",
            "worker started|150",
            "worker stopped|150"
        ]
    );
    let replies = ["My payment # was accepted", "My payment # was not accepted"];
    assert_eq!(names_of(templated(&replies, 40)).len(), 2);
}

#[test]
fn greetings_and_signatures_change_nothing() {
    let db = Db::with(FEEDBACK);
    let sql = "SELECT id, topic, name, score FROM sts_topics('feedback', 'body')";
    let plain = db.rows(sql, []);
    db.run(
        "UPDATE feedback SET body = CASE id % 3
           WHEN 0 THEN 'Dear Sir or Madam,' || char(10) || body || char(10, 10) || 'Kind regards,'
             || char(10) || 'Ana Ruiz' || char(10) || 'Head of Estates'
           WHEN 1 THEN body || ' Sent from my phone'
           ELSE 'Hi team, ' || body || ' Many thanks, Tom' END",
    );
    assert_eq!(db.rows(sql, []), plain);
}

#[test]
fn a_name_is_negated_if_and_only_if_its_rows_are() {
    let named = |texts: &[&str]| {
        let sql = r#"SELECT name FROM sts_topics('t', 'body', '{"topics":1}') WHERE topic = 1"#;
        table_of(texts).get::<String>(sql, []).to_lowercase()
    };
    let bad = [
        "Bad",
        "So bad",
        "Bad!! Avoid",
        "It is bad",
        "Just bad",
        "Not bad",
    ];
    let name = named(&bad);
    assert!(name.contains("bad") && !name.contains("not"), "{name}");
    let name = named(&[
        "I would not recommend this hotel",
        "We do not recommend this hotel",
        "Would not recommend the hotel to anyone",
        "Do not recommend it",
    ]);
    assert!(name.contains("not recommend"), "{name}");
}

#[test]
fn a_shuffle_changes_nothing_but_the_ids() {
    let mut texts = tickets(1200);
    let all = |texts: &[String]| {
        let sql = "SELECT text, topic, name, size, score FROM sts_topics('t', 'body') ORDER BY 1";
        table_of(texts.to_vec()).rows(sql, [])
    };
    let before = all(&texts);
    fastrand::Rng::with_seed(5).shuffle(&mut texts);
    assert_eq!(all(&texts), before);
}

#[test]
fn each_group_has_the_topics_that_it_would_have_alone() {
    let db = table_of(tickets(600));
    db.run(
        r#"CREATE TABLE sold AS SELECT body, nullif(rowid % 3, 0) AS product FROM t;
           CREATE TABLE found AS SELECT f.*, product
             FROM sts_topics('sold', 'body', '{"group_by":"product"}') f JOIN sold ON sold.rowid = f.id;
           CREATE TABLE one AS SELECT body FROM sold WHERE product IS NULL"#,
    );
    assert_eq!(
        db.rows(
            "SELECT text, name, size, score FROM found WHERE product IS NULL",
            []
        ),
        db.rows(
            "SELECT text, name, size, score FROM sts_topics('one', 'body')",
            []
        )
    );
    assert_eq!(
        db.show(
            "SELECT count(*) > 3, count(*) = max(topic), max(products) FROM (SELECT topic,
               count(DISTINCT quote(product)) AS products FROM found WHERE topic NOT NULL GROUP BY 1)"
        ),
        "1|1|1"
    );
}
