//! `sts_fit`, and the option `model`.

use crate::host::Db;
use crate::matching::{COLUMNS, catalogues};
use crate::trial::Site;
use crate::types::{odd_values, value_or_clear_error};

const MODEL: &str = r#"'{"model":"mine"}'"#;
const THINGS: &str = "car bicycle piano roof boat printer fence kettle ladder sofa camera drone tent violin tractor \
                      laptop mirror oven clock gate lamp pump radio watch";

/// Catalogues in which every third row of `b` is for hire, and by the `labels` of the first sixty no match.
fn rentals() -> Db {
    let db = catalogues(120);
    db.run(
        "UPDATE b SET name = name || ' hire' WHERE rowid % 3 = 0;
         CREATE TABLE labels AS SELECT rowid AS a_id, rowid AS b_id, rowid % 3 <> 0 AS same FROM a LIMIT 60",
    );
    db
}

/// Requests, whose owner cares about `too` but not about `soon`.
fn requests() -> Db {
    let db = Db::with("CREATE TABLE t(body, note); CREATE TABLE labels(a_id, b_id, same)");
    for thing in THINGS.split_whitespace() {
        db.run(&format!(
            "INSERT INTO t(body) VALUES ('Repair the old {thing} in the barn'), ('Repair the old {thing} in the barn soon'),
                                        ('Please repair the old {thing} in the barn too');
             INSERT INTO labels SELECT max(rowid) - 2, max(rowid) - 1, 1 FROM t UNION ALL SELECT max(rowid) - 2, max(rowid), 0 FROM t"
        ));
    }
    db
}

fn fit_things() -> String {
    format!("SELECT * FROM sts_fit('mine', 'labels', 'a', {COLUMNS}, 'b', {COLUMNS})")
}

const FIT_REQUESTS: &str = "SELECT * FROM sts_fit('mine', 'labels', 't', 'body', 't', 'body')";

/// How many of the unlabelled rows of [`rentals`] are matched: those for sale, and those for hire.
fn matched(db: &Db, options: &str) -> String {
    db.show(&format!(
        "SELECT sum(a_id % 3 <> 0), sum(a_id % 3 = 0) FROM sts_match('a', {COLUMNS}, 'b', {COLUMNS}, NULL, {options})
         WHERE a_id > 60 AND a_id = b_id"
    ))
}

/// Whether `soon` and `too` leave a request the same, for a thing that no label has.
fn merged(db: &Db, options: &str) -> String {
    db.show(&format!(
        "SELECT sts_same('Repair the old cart in the barn', column1, {options}) >= 0.8
         FROM (VALUES ('Repair the old cart in the barn soon'), ('Please repair the old cart in the barn too'))"
    ))
}

#[test]
fn a_model_for_things_carries_over_to_rows_without_labels() {
    let db = rentals();
    assert_eq!(db.show(&fit_things()), "60|1|1|0.666667|1");
    assert_eq!(
        [matched(&db, "'{}'"), matched(&db, MODEL)],
        ["40|20", "40|0"]
    );
    let joined =
        format!("SELECT count(*) FROM sts_join('b', {COLUMNS}, 'a', {COLUMNS}, NULL, {MODEL})");
    assert_eq!(db.show(&joined), "80");
}

#[test]
fn a_model_for_statements_serves_every_function_alike() {
    let db = requests();
    let figures = FIT_REQUESTS.replace('*', "pairs, precision > 0.9, recall > 0.9");
    assert_eq!(db.show(&figures), "48|1|1");
    assert_eq!(merged(&db, MODEL), "1 0");

    let scalar = format!(
        "SELECT sts_same(a.body, b.body, {MODEL}) FROM t a, t b WHERE a.rowid = 1 AND b.rowid = 2"
    );
    let score: f64 = db.get(&scalar, []);
    db.run(&format!(
        "CREATE VIRTUAL TABLE i USING sts_index(question, method = 'same', options = {MODEL});
         INSERT INTO i(rowid, question) SELECT rowid, body FROM t"
    ));
    for sql in [
        format!("SELECT score FROM sts_pairs('t', 'body', NULL, {MODEL}) WHERE a_id = 1 AND b_id = 2"),
        format!("SELECT score FROM sts_match('t', 'body', 't', 'body', NULL, json_set({MODEL}, '$.k', 2)) WHERE a_id = 1 AND b_id = 2"),
        "SELECT score FROM i WHERE question MATCH (SELECT body FROM t WHERE rowid = 1) AND k = 2 ORDER BY score".into(),
    ] {
        assert_eq!(db.get::<f64>(&sql, []), score, "{sql}");
    }
    let explained: String = db.get(&scalar.replace("sts_same", "sts_explain"), []);
    let shown = (score * 100.0).floor() / 100.0;
    assert!(
        explained.contains(&format!("sts_same   {shown:.2}")),
        "{explained}"
    );
}

#[test]
fn no_model_lifts_a_conflict_or_parts_equal_texts() {
    let db = requests();
    db.run(FIT_REQUESTS);
    for bias in [50, -50] {
        db.run(&format!(
            "UPDATE sts_models SET weight = {bias} WHERE feature = 'bias'"
        ));
        let sql = format!(
            "SELECT sts_same('Pay 5 euros', 'Pay 6 euros', {MODEL}) < 0.5, sts_same('Pay', 'PAY', {MODEL})"
        );
        assert_eq!(db.show(&sql), "1|1");
        assert_eq!(merged(&db, MODEL), if bias > 0 { "1 1" } else { "0 0" });
    }
}

#[test]
fn the_figures_are_of_pairs_that_the_model_did_not_see() {
    // Each word is in the two pairs of one row, so a model can only learn these labels by heart.
    let db = Db::with("CREATE TABLE t(body); CREATE TABLE labels(a_id, b_id, same)");
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let word: String = (0..9).map(|_| random.lowercase()).collect();
        db.run(&format!(
            "INSERT INTO t VALUES ('Lumo lamp L{0} {word}'), ('Lumo lamp L{0}'), ('lamp L{0} by Lumo');
             INSERT INTO labels SELECT max(t.rowid) - 2, max(t.rowid) - column1, {1} FROM t, (VALUES (0), (1)) GROUP BY column1",
            random.u32(1000..),
            u8::from(random.bool())
        ));
    }
    let sql = r#"SELECT precision FROM sts_fit('mine', 'labels', 't', 'body', 't', 'body', '{"method":"record"}')"#;
    assert!(
        db.get::<Option<f64>>(sql, [])
            .is_none_or(|precision| precision < 0.65)
    );
}

#[test]
fn the_figures_before_are_those_of_the_built_in_model() {
    let db = requests();
    db.run("UPDATE t SET note = iif(rowid % 7 = 0, 'urgent', NULL); UPDATE labels SET same = rowid % 3 = 0; UPDATE t SET body = NULL WHERE rowid = 2");
    for method in ["same", "record"] {
        let (columns, options) = (r#"["body","note"]"#, format!(r#"{{"method":"{method}"}}"#));
        let fitted = "SELECT precision_before, recall_before FROM sts_fit('mine', 'labels', 't', ?1, 't', ?1, ?2)";
        let counted = "SELECT avg(same), 1.0 * total(same) / (SELECT sum(same) FROM labels)
                       FROM sts_pairs('t', ?1, NULL, ?2) JOIN labels USING (a_id, b_id)";
        assert_eq!(
            db.rows(fitted, [columns, &options]),
            db.rows(counted, [columns, &options]),
            "{method}"
        );
    }
}

#[test]
fn labels_may_come_as_a_spreadsheet_leaves_them() {
    let db = rentals();
    let expected = db.show(&fit_things());
    db.run(
        "ALTER TABLE labels RENAME TO typed; CREATE TABLE labels(a_id TEXT, b_id TEXT, score, same TEXT);
         INSERT INTO labels(a_id, b_id, same) SELECT * FROM typed UNION ALL SELECT * FROM typed
           UNION ALL VALUES (70, 70, ''), (71, 71, NULL), (72, NULL, 0), (73, '', 0)",
    );
    assert_eq!(db.show(&fit_things()), expected);
}

#[test]
fn bad_labels_are_refused_and_change_nothing() {
    let db = rentals();
    db.run(&fit_things());
    let before = db.contents();
    for (change, message) in [
        ("DELETE FROM labels WHERE a_id > 19", "too few labels: 19"),
        (
            "UPDATE labels SET a_id = a_id % 9 + 1, b_id = a_id % 9 + 1",
            "too few labels: 9",
        ),
        ("UPDATE labels SET same = 1", "both classes"),
        ("UPDATE labels SET same = 0", "both classes"),
        (
            "UPDATE labels SET same = 'yes' WHERE a_id = 5",
            "must be 0, 1 or NULL, but is 'yes'",
        ),
        (
            "UPDATE labels SET b_id = 999 WHERE a_id = 5",
            "unknown key: b_id 999 is no row of 'b'",
        ),
        (
            "UPDATE labels SET a_id = NULL WHERE a_id = 5",
            "unknown key: a_id",
        ),
        (
            "INSERT INTO labels VALUES (3, 3, 1)",
            "3 and 3 is marked both 0 and 1",
        ),
        ("ALTER TABLE labels RENAME same TO verdict", "'same'"),
    ] {
        db.run(&format!("BEGIN; {change}"));
        let models = db.show("SELECT * FROM sts_models");
        db.fails(&fit_things(), [], &["sts_fit: ", message]);
        assert_eq!(db.show("SELECT * FROM sts_models"), models);
        db.run("ROLLBACK");
    }
    let sql = "SELECT * FROM sts_fit('mine', 'labels', 'a', 'name', 'b', 'name', ?)";
    db.fails(sql, [r#"{"method":"align"}"#], &["'same', 'record'"]);
    db.fails(
        sql,
        [r#"{"model":"mine"}"#],
        &["starts from the built-in model"],
    );
    assert_eq!(db.contents(), before);
}

#[test]
fn a_model_is_refused_where_it_does_not_fit() {
    let db = rentals();
    let pairs = "SELECT * FROM sts_pairs('a', ?, NULL, ?)";
    let (columns, model) = (COLUMNS.trim_matches('\''), MODEL.trim_matches('\''));
    db.fails(
        pairs,
        [columns, model],
        &["unknown model 'mine'", "sts_fit"],
    );
    db.run(&fit_things());
    for other in ["name", r#"["maker","name","price"]"#] {
        db.fails(
            pairs,
            [other, model],
            &["fitted on the columns 'name', 'maker', 'price', not"],
        );
    }
    db.fails(
        pairs,
        [columns, r#"{"model":"mine","method":"same"}"#],
        &["method 'record', not 'same'"],
    );
    db.fails(
        "SELECT sts_same('a', 'b', ?)",
        [model],
        &["method 'record', not 'same'"],
    );
    db.fails("SELECT sts_score('a', 'b', ?)", [model], &["'model'"]);
    db.run(&fit_things().replace(')', r#", '{"method":"same"}')"#));
    db.fails(
        "SELECT sts_same('a', 'b', ?)",
        [model],
        &["cannot judge a single text"],
    );
}

#[test]
fn a_model_is_a_resource_like_any_other() {
    let (site, source) = (Site::new(), requests());
    let (db, other) = (site.open("db"), site.open("db"));
    source
        .execute("VACUUM INTO ?", [site.path("requests").to_str()])
        .unwrap();
    db.execute("ATTACH ? AS requests", [site.path("requests").to_str()])
        .unwrap();
    let scalar = format!("SELECT sts_same('a', 'b', {MODEL})");

    db.run(&format!("BEGIN; {FIT_REQUESTS}; {scalar}; ROLLBACK"));
    db.fails(&scalar, [], &["unknown model"]);
    db.run(FIT_REQUESTS);
    assert_eq!(merged(&other, MODEL), "1 0");
    db.run(&format!(
        "UPDATE labels SET same = NOT same; {FIT_REQUESTS}"
    ));
    assert_eq!(merged(&other, MODEL), "0 1");
    assert!(db.get::<u32>("SELECT removed FROM sts_drop('mine')", []) > 3);
    other.fails(&scalar, [], &["unknown model"]);
}

#[test]
fn a_damaged_or_newer_model_says_so() {
    let db = rentals();
    db.run(&fit_things());
    let sql = format!("SELECT * FROM sts_pairs('a', {COLUMNS}, NULL, {MODEL})");
    for (change, message) in [
        (
            "DELETE FROM sts_models WHERE feature GLOB 'method *'",
            "damaged",
        ),
        (
            "DELETE FROM sts_models WHERE feature GLOB 'columns *'",
            "damaged",
        ),
        (
            "UPDATE sts_models SET feature = 'columns [' WHERE feature GLOB 'columns *'",
            "damaged",
        ),
        (
            "UPDATE sts_models SET feature = 'kinds people date' WHERE feature GLOB 'kinds *'",
            "damaged",
        ),
        (
            "UPDATE sts_models SET weight = 1e300 WHERE feature = 'bias'",
            "damaged",
        ),
        (
            "UPDATE sts_models SET weight = 3 WHERE feature GLOB 'method *'",
            "newer release",
        ),
    ] {
        db.run(&format!("BEGIN; {change}"));
        db.fails(&sql, [], &[message, "sts_fit"]);
        db.run("ROLLBACK");
    }
}

#[test]
fn models_of_format_1_still_apply() {
    let stored = include_str!("../fixtures/models-1.sql");
    let (things, statements) = (rentals(), requests());
    things.run(stored);
    assert_eq!(matched(&things, r#"'{"model":"rentals"}'"#), "40|0");
    statements.run(stored);
    let moved = r#"SELECT sts_same(a, a || ' soon', m) > max(0.6, sts_same(a, a || ' soon')), sts_same(a, a || ' too', m) < 0.5
                   FROM (SELECT 'Repair the old cart in the barn' AS a, '{"model":"requests"}' AS m)"#;
    assert_eq!(statements.show(moved), "1|1");

    // A feature that was renamed would be passed over without a word.
    for (db, name, fit) in [
        (things, "rentals", &*fit_things()),
        (statements, "requests", FIT_REQUESTS),
    ] {
        db.run(fit);
        let lost = "SELECT feature FROM sts_models WHERE resource = ? AND abs(weight) > 0.02
                    EXCEPT SELECT feature FROM sts_models WHERE resource = 'mine'";
        assert_eq!(db.rows(lost, [name]), [""; 0]);
    }
}

#[test]
fn any_argument_gives_a_model_or_a_clear_error() {
    let db = requests();
    let good = ["'m'", "'labels'", "'t'", "'body'", "'t'", "'body'", "'{}'"];
    for odd in odd_values() {
        for at in 0..good.len() {
            let mut arguments = good;
            arguments[at] = &odd;
            value_or_clear_error(
                &db,
                "sts_fit",
                &format!("SELECT * FROM sts_fit({})", arguments.join(", ")),
            );
        }
    }
}
