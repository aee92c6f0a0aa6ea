//! `sts_classify`.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;
use crate::topics::templated;

const FEEDBACK: &str = include_str!("../../examples/data/feedback.sql");
const CALL: &str = "sts_classify('t', 'body', 'known', 'body', 'label'";

fn with_examples(db: Db, examples: &str) -> Db {
    db.run(&format!(
        "CREATE TABLE known(label, body); INSERT INTO known VALUES {examples}"
    ));
    db
}

fn labels(db: &Db, options: &str) -> String {
    db.show(&format!(
        "SELECT quote(label) FROM {CALL}, '{{{options}}}')"
    ))
}

fn inbox() -> Db {
    table_of([
        "The courier never delivered my package.",
        "I cannot remember my password.",
        "Owls hunt at night.",
        "?!",
    ])
}

#[test]
fn one_example_or_a_bare_name_is_enough_and_what_fits_none_gets_null() {
    for examples in [
        "('shipping', 'My parcel has not been delivered'), ('login', 'Reset my password')",
        "('shipping', 'package_delivery'), ('login', 'ForgottenPassword'), (NULL, 'Owls'), ('', 'Owls')",
    ] {
        let db = with_examples(inbox(), examples);
        assert_eq!(labels(&db, ""), "'shipping' 'login' NULL NULL");
        assert_eq!(labels(&db, r#""force":true"#).matches("NULL").count(), 1);
    }
    let db = with_examples(inbox(), "('package delivery', NULL), ('password', ' ')");
    assert_eq!(
        db.show(&format!("SELECT example, score > 0.5 FROM {CALL})")),
        "package delivery|1 password|1 | |"
    );
}

#[test]
fn stored_topics_serve_as_examples() {
    let db = Db::with(FEEDBACK);
    db.run(
        "CREATE TABLE known AS SELECT topic AS label, text AS body FROM sts_topics('feedback', 'body');
         CREATE TABLE t(body);
         INSERT INTO t VALUES ('Still no sign of my parcel'), ('Forgot the password again'), ('Owls hunt at night.')",
    );
    assert_eq!(labels(&db, ""), "1 2 NULL");
    let wrong =
        format!("SELECT * FROM {CALL}) WHERE label NOT NULL AND (label, example) NOT IN known");
    assert_eq!(db.show(&wrong), "");
}

#[test]
fn a_table_on_another_subject_gets_null_and_not_the_least_bad_label() {
    let db = table_of(tickets(600));
    let subjects = [
        "Owls",
        "Glaciers",
        "Violins",
        "Comets",
        "Tulips",
        "Volcanoes",
        "Otters",
    ];
    let predicates = [
        "shine at dusk",
        "fascinate poets",
        "abound in Peru",
        "outlive kings",
        "sing",
        "inspire sculptors",
    ];
    db.run("CREATE TABLE known AS SELECT topic AS label, text AS body FROM sts_topics('t', 'body'); DELETE FROM t");
    for subject in subjects {
        for predicate in predicates {
            db.run(&format!("INSERT INTO t VALUES ('{subject} {predicate}')"));
        }
    }
    assert!(labels(&db, "").matches("NULL").count() >= 36);
    assert!(!labels(&db, r#""force":true"#).contains("NULL"));
}

#[test]
fn a_row_that_is_an_example_has_its_label() {
    let db = with_examples(
        table_of(["Reset my password", "Where is order 17?"]),
        "(1, 'Reset my password now'), (1, 'Please reset my password'), (2.5, 'Reset my password'),
         (x'07', 'Where is order 9?')",
    );
    assert_eq!(labels(&db, ""), "2.5 X'07'");
}

#[test]
fn a_number_counts_if_it_tells_the_examples_apart() {
    let forms = [
        "Request # of @ ended with status 404",
        "Request # of @ ended with status 503",
    ];
    let db = table_of(templated(&forms, 60));
    db.run(
        "CREATE TABLE known AS SELECT substr(body, -3) AS label, body FROM t;
         DELETE FROM t;
         INSERT INTO t VALUES ('Request 7 of zed ended with status 503'),
                              ('Request 8 of zed ended with status 404')",
    );
    assert_eq!(labels(&db, ""), "'503' '404'");
}

#[test]
fn neither_threads_nor_the_order_of_rows_or_examples_matter() {
    let db = table_of(tickets(1500));
    db.run(
        r#"CREATE TABLE known AS SELECT topic AS label, text AS body
             FROM sts_topics('t', 'body', '{"topics":2}') WHERE id % 2"#,
    );
    let all = |threads: u32| {
        let sql = format!(
            "SELECT text, label, score, example FROM {CALL}, json_object('threads', ?)) ORDER BY 1"
        );
        db.rows(&sql, [threads])
    };
    let before = all(1);
    assert!(before.iter().filter(|row| row.ends_with("|||")).count() < 150);
    db.run("UPDATE t SET rowid = -rowid; UPDATE known SET rowid = -rowid");
    assert_eq!(all(3), before);
}

#[test]
fn mistakes_are_errors_that_name_the_cause() {
    let db = with_examples(inbox(), "(NULL, 'Reset my password')");
    let call = format!("SELECT * FROM {CALL})");
    db.fails(&call, [], &["argument 3", "no example with a label"]);
    db.fails(
        &call.replace("'label'", "'kind'"),
        [],
        &["argument 5", "'kind'"],
    );
    db.run("INSERT INTO known VALUES ('login', 'Reset my password'), ('odd', x'ff')");
    db.fails(&call, [], &["an example of 'odd'", "bad_rows"]);
    assert_eq!(
        labels(&db, r#""bad_rows":"skip""#),
        "NULL 'login' NULL NULL"
    );
    db.run(
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i <= 10000)
         INSERT INTO known SELECT i, 'x' FROM n",
    );
    db.fails(&call, [], &["10,000 labels"]);
}
