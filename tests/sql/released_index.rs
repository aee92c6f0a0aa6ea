//! Indexes that each release wrote, and what else came with them. Nothing here depends on the model, which a release may improve.

use crate::host::Db;
use crate::index::{fetches, loads};
use std::io::Read;

const QUERIES: [&str; 3] = [
    "A nurse mislaid her passport at the airport",
    "the farmer planted flowers last winter",
    "My cousin missed the boat during a storm.",
];

const FIRST: &[u8] = include_bytes!("../fixtures/indexes-1.db.gz");
const SECOND: &[u8] = include_bytes!("../fixtures/indexes-2.db.gz");
const THIRD: &[u8] = include_bytes!("../fixtures/formats-3.db.gz");

/// A copy of a fixture, opened in the given mode.
fn open(fixture: &[u8], mode: &str) -> (Db, tempfile::NamedTempFile) {
    let (mut bytes, file) = (Vec::new(), tempfile::NamedTempFile::new().unwrap());
    flate2::read::GzDecoder::new(fixture)
        .read_to_end(&mut bytes)
        .unwrap();
    std::fs::write(&file, bytes).unwrap();
    (
        Db::open(format!("file:{}?mode={mode}", file.path().display())),
        file,
    )
}

#[track_caller]
fn assert_answers(db: &Db) {
    for (index, score) in [
        ("by_score", "sts_score(?, text)"),
        ("by_same", "sts_same(?, text)"),
        ("by_align", r#"sts_align(?, text, '{"paraphrases":[]}')"#),
        (
            "by_iac",
            r#"sts_iac(?, text, 'builtin', '{"importance":false}')"#,
        ),
    ] {
        let copy: String = db.get(
            &format!("SELECT lower(text) FROM {index}_content WHERE id = 33"),
            [],
        );
        for query in QUERIES.into_iter().chain([&*copy]) {
            let k = if index == "by_score" { 3 } else { 1 };
            assert_eq!(
                db.rows(
                    &format!("SELECT rowid, score FROM {index}(?, {k})"),
                    [query]
                ),
                db.rows(
                    &format!(
                        "SELECT id, {score} FROM {index}_content ORDER BY 2 DESC, 1 LIMIT {k}"
                    ),
                    [query]
                ),
                "{index}: {query}"
            );
        }
    }
    assert_eq!(
        db.show("SELECT rowid, typeof(body) FROM by_score WHERE rowid NOT BETWEEN 6 AND 5400"),
        "-7|null 1|text 2|integer 3|text 4|blob 5|text 9223372036854775807|text"
    );
    assert_eq!(
        db.show("SELECT rowid FROM by_score('mice cannot swim.', 1)"),
        "5"
    );
}

#[test]
fn read_only_they_answer_rightly_without_scoring_every_row() {
    let (db, _file) = open(FIRST, "ro");
    assert_answers(&db);
    assert_eq!(db.show("SELECT count(*) FROM by_score"), "1788");
    let query = format!("SELECT rowid FROM by_score('{}', 3)", QUERIES[0]);
    assert!(loads(&db, &query) < 100);
    assert!((1..600).contains(&fetches(&db, &query)));
}

#[test]
fn they_take_writes_before_and_after_a_rebuild_and_keep_their_format() {
    let (db, file) = open(FIRST, "rw");
    let other = Db::open(file.path());
    for rebuild in ["", "INSERT INTO by_score(by_score) VALUES ('rebuild')"] {
        db.run(rebuild);
        let finds = |db: &Db| {
            db.show("SELECT rowid FROM by_score('Kettles boil slowly.') WHERE score > 0.95")
        };
        assert_eq!([finds(&db), finds(&other)], ["", ""]);
        db.run("BEGIN; UPDATE by_score SET body = 'kettles boil slowly.' WHERE rowid = 9");
        assert_eq!(finds(&db), "9");
        db.run("ROLLBACK; INSERT INTO by_score(rowid, body) VALUES (7, 'Kettles boil slowly.')");
        assert!(loads(&db, "SELECT * FROM by_score('Kettles boil slowly.', 1)") < 100);
        assert_eq!([finds(&db), finds(&other)], ["7", "7"]);
        db.run("DELETE FROM by_score WHERE rowid = 7; INSERT INTO by_score(by_score) VALUES ('integrity-check')");
        assert_answers(&db);
        assert_eq!(db.show("SELECT format_version FROM by_score_config"), "1");
    }
}

#[test]
fn one_that_took_a_columns_name_can_be_read_renamed_and_dropped() {
    let (db, _file) = open(FIRST, "rw");
    for name in ["question", "score", "k"] {
        let query = |table| {
            format!("SELECT question FROM {table} WHERE question MATCH 'parking' AND k = 1")
        };
        assert_eq!(db.show(&query(name)), "Where can I park?");
        db.run(&format!(
            "BEGIN; DROP TABLE {name}; ROLLBACK; ALTER TABLE {name} RENAME TO faq"
        ));
        assert_eq!(db.show(&query("faq")), "Where can I park?");
        db.run("DROP TABLE faq");
    }
    assert_eq!(
        db.show("SELECT name FROM sqlite_master WHERE name NOT GLOB 'by_*'"),
        ""
    );
}

#[track_caller]
fn assert_filters(db: &Db) {
    for (index, filter, columns, score) in [
        (
            "filtered",
            "owner = 'ana' AND day < 30",
            "c1 = 'ana' AND c2 < 30",
            "sts_score",
        ),
        (
            "filtered",
            "code IN (3, 4) AND n = 1.5",
            "c3 IN (3, 4)",
            "sts_score",
        ),
        (
            "ranked",
            "rank = 3 AND snippet = 'parking'",
            "c1 = 3",
            "sts_score",
        ),
        ("by_same", "[a b] > 1", "c1 > 1", "sts_same"),
        ("plain", "1", "1", "sts_score"),
    ] {
        for query in QUERIES {
            let all = format!(
                "SELECT id, {score}(?, text) FROM {index}_content WHERE id > 2 AND {columns} ORDER BY 2 DESC, 1 LIMIT 3"
            );
            let found = format!("SELECT rowid, score FROM {index}(?, 3) WHERE {filter}");
            assert_eq!(db.rows(&found, [query]), db.rows(&all, [query]), "{found}");
        }
    }
    // That release took TEXT that is not UTF-8.
    assert_eq!(
        db.show("SELECT rowid, hex(body) FROM filtered('Refund 50 please', 1)"),
        "2|526566756E6420A3353020706C65617365"
    );
    assert_eq!(
        db.show(
            "SELECT owner, day, quote(code), share, n, i, hex(raw) FROM filtered WHERE rowid = 30"
        ),
        "cy|30|'8'|30|1.5|-30|00FF"
    );
}

#[test]
fn those_with_stored_columns_answer_and_take_writes() {
    assert_filters(&open(SECOND, "ro").0);
    let (db, _file) = open(SECOND, "rw");
    for rebuild in ["", "INSERT INTO filtered(filtered) VALUES ('rebuild')"] {
        db.run(rebuild);
        db.run("INSERT INTO filtered(rowid, body, owner) VALUES (7, 'Kettles boil slowly.', 'di')");
        assert_eq!(
            db.show(
                "SELECT rowid, score FROM filtered('kettles boil slowly.', 1) WHERE owner = 'di'"
            ),
            "7|1"
        );
        db.run("DELETE FROM filtered WHERE rowid = 7; INSERT INTO filtered(filtered) VALUES ('integrity-check')");
        assert_filters(&db);
        assert_eq!(
            db.show("SELECT format_version, count(*) FROM filtered_config, filtered"),
            "2|419"
        );
    }
}

#[track_caller]
fn assert_searches(db: &Db) {
    for (query, rows) in [
        ("count(*) FROM found", "81"),
        ("rowid, title FROM found('kettles', 1)", "500|Kettle"),
        ("rowid FROM found WHERE body MATCH 'sonnet'", "30"),
        ("count(*) FROM found('plumber') WHERE rowid IN (5, 6)", "1"),
        (
            "rowid FROM outside('plumber passport storm', 1) WHERE day = 2",
            "6",
        ),
    ] {
        assert_eq!(db.show(&format!("SELECT {query}")), rows, "{query}");
    }
}

#[test]
fn those_of_the_method_search_answer_and_take_writes() {
    assert_searches(&open(THIRD, "ro").0);
    let (db, _file) = open(THIRD, "rw");
    for rebuild in ["", "INSERT INTO found(found) VALUES ('rebuild')"] {
        db.run(rebuild);
        db.run("INSERT INTO found(rowid, body) VALUES (900, 'Geese migrate south.')");
        assert_eq!(db.show("SELECT rowid FROM found('migrating', 1)"), "900");
        db.run("DELETE FROM found WHERE rowid = 900; INSERT INTO found(found) VALUES ('integrity-check')");
        assert_searches(&db);
        assert_eq!(db.show("SELECT format_version FROM found_config"), "3");
    }
}

#[test]
#[cfg(feature = "encoder")]
fn a_stored_encoder_and_its_vectors_still_apply() {
    let (db, _file) = open(THIRD, "rw");
    let translated = r#"SELECT sts_score('Hund', 'dog', '{"encoder":"toy"}') > 0.9"#;
    assert_eq!(db.show(translated), "1");
    for index in ["encoded", "scored"] {
        let best = |text| db.rows(&format!("SELECT rowid FROM {index}(?, 1)"), [text]);
        assert_eq!([best("Hund"), best("Wasser")], [["1"], ["2"]]);
        db.run(&format!(
            "INSERT INTO {index}(rowid, body) VALUES (9, 'drinks');
             INSERT INTO {index}({index}) VALUES ('integrity-check')"
        ));
        assert_eq!(best("trinkt"), ["9"]);
    }
}

#[test]
fn a_model_of_records_with_kinds_still_applies() {
    let (db, _file) = open(THIRD, "ro");
    let matches = |options| {
        let sql = "SELECT sum(a_id = b_id) >= 45, total(score) FROM sts_match('ours', ?1, 'theirs', ?1, NULL, ?2)";
        db.rows(sql, [r#"["name","born","town"]"#, options])
            .concat()
    };
    let fitted = matches(r#"{"model":"people"}"#);
    assert!(
        fitted.starts_with("1|") && fitted != matches("{}"),
        "{fitted}"
    );
}
