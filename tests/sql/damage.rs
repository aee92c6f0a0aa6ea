//! Damaged state gives an error that names the cure, and the cure works.

use crate::host::Db;
use crate::trial::{READS, STOCK, Site, rounds};
use crate::types::odd_values;

const TABLES: [&str; 6] = [
    "sts_resources",
    "sts_paraphrases",
    "sts_stopwords",
    "sts_vectors",
    "sts_unigrams",
    "sts_trigrams",
];

/// A stocked database whose caches are warm, and its answers.
fn used() -> (Db, Vec<String>) {
    let db = Db::with(STOCK);
    let answers = db.answers();
    (db, answers)
}

#[track_caller]
fn every_read_fails(db: &Db, parts: &[&str]) {
    READS.iter().for_each(|sql| db.fails(sql, [], parts));
}

#[test]
fn a_dropped_trigger_is_repaired_and_edits_made_without_it_are_seen() {
    for trigger in used().0.rows(
        "SELECT name FROM sqlite_master WHERE type = 'trigger' AND name GLOB 'sts_*'",
        [],
    ) {
        let (db, answers) = used();
        db.run(&format!("DROP TRIGGER {trigger}"));
        every_read_fails(&db, &[&trigger, "sts_init()"]);
        assert_eq!(db.show("SELECT * FROM sts_init()"), "repaired");
        assert_eq!(db.answers(), answers);
    }
    let (db, _) = used();
    db.run("DROP TRIGGER sts_paraphrases_delete; DELETE FROM sts_paraphrases; SELECT * FROM sts_init()");
    assert_eq!(db.show("SELECT sts_align('sku', 'item')"), "0");
}

#[test]
fn a_dropped_table_or_one_replaced_by_a_view_is_repaired() {
    for table in TABLES {
        let (db, answers) = used();
        db.run(&format!(
            "CREATE TABLE saved AS SELECT * FROM {table}; DROP TABLE {table}"
        ));
        every_read_fails(&db, &[table, "sts_init()"]);
        db.run(&format!(
            "CREATE VIEW {table} AS SELECT * FROM saved WHERE sts_align('a', 'b')"
        ));
        every_read_fails(&db, &[table, "is a view", "drop it"]);
        db.fails("SELECT * FROM sts_init()", [], &["drop it"]);
        db.run(&format!("DROP VIEW {table}; SELECT * FROM sts_init(); INSERT OR IGNORE INTO {table} SELECT * FROM saved"));
        assert_eq!(db.answers(), answers, "{table}");
    }
}

#[test]
fn an_optional_table_is_missed_only_if_it_had_rows() {
    let (db, answers) = used();
    let before = db.contents();
    db.run("DROP TABLE sts_distinctions; DROP TABLE sts_models");
    assert_eq!(db.answers(), answers);
    assert_eq!(db.show("SELECT * FROM sts_init()"), "present");
    assert_eq!(db.contents(), before);

    db.run("INSERT INTO sts_distinctions(a, b) VALUES ('x', 'y'); DROP TABLE sts_distinctions");
    db.fails(READS[0], [], &["sts_distinctions", "sts_init()"]);
    assert_eq!(db.show("SELECT * FROM sts_init()"), "repaired");
    assert_eq!(db.answers(), answers);
}

#[test]
fn a_table_with_other_columns_is_repaired_as_its_error_says() {
    for (table, column) in TABLES
        .into_iter()
        .zip(["stamp", "b", "word", "vector", "count", "last"])
    {
        let (db, answers) = used();
        db.run(&format!(
            "UPDATE sts_resources SET stamp = random(); ALTER TABLE {table} RENAME COLUMN {column} TO other"
        ));
        let fresh = "SELECT sts_align('a', 'b', '{ }'), sts_iac('cat', 'rug', 'tiny', '{ }'), sts_iac('car', 'road', 'counts', '{ }')";
        db.fails(fresh, [], &["altered", "sts_init()"]);
        db.run(&format!(
            "CREATE TABLE saved AS SELECT * FROM {table}; DROP TABLE {table}; SELECT * FROM sts_init();
             INSERT OR IGNORE INTO {table} SELECT * FROM saved; DROP TABLE saved"
        ));
        assert_eq!(db.answers(), answers, "{table}");
    }
}

#[test]
fn a_dropped_sql_index_changes_no_answer_and_is_put_back() {
    let (db, answers) = used();
    let before = db.contents();
    db.run("DROP INDEX sts_vectors_by_age; DROP INDEX sts_unigrams_by_count");
    assert_eq!(db.answers(), answers);
    assert_eq!(db.show("SELECT * FROM sts_init()"), "repaired");
    assert_eq!(db.contents(), before);
}

#[test]
fn a_newer_format_is_neither_read_nor_written() {
    let (db, _) = used();
    db.run("UPDATE sts_resources SET format_version = 2 WHERE kind = 'catalogue'");
    every_read_fails(&db, &["format version 2", "upgrade"]);
    // A later format may well have other tables and triggers.
    db.run("DROP TABLE sts_trigrams");
    let before = db.contents();
    every_read_fails(&db, &["format version 2", "upgrade"]);
    for write in [
        "sts_init()",
        "sts_drop('tiny')",
        "sts_count_ngrams('n', 'notes', 'body')",
    ] {
        db.fails(&format!("SELECT * FROM {write}"), [], &["upgrade"]);
    }
    assert_eq!(db.contents(), before);
}

#[test]
fn a_damaged_catalogue_is_repaired() {
    for damage in [
        "DELETE FROM sts_resources",
        "UPDATE sts_resources SET stamp = 'x'",
        "UPDATE sts_resources SET format_version = x'00'",
        "UPDATE sts_resources SET name = 'x' || name",
        "DELETE FROM sts_resources WHERE kind <> 'catalogue'",
    ] {
        let (db, answers) = used();
        db.run(damage);
        db.fails(READS[1], [], &["sts_init()"]);
        assert_eq!(db.show("SELECT * FROM sts_init()"), "repaired", "{damage}");
        assert_eq!(db.answers(), answers, "{damage}");
    }
}

#[test]
fn garbage_in_any_column_gives_a_score_or_an_error_that_names_the_cure() {
    let (db, answers) = used();
    let mut errors = 0;
    for table in &TABLES[1..] {
        for column in db.rows(
            "SELECT name FROM pragma_table_info(?) WHERE name <> 'resource'",
            [table],
        ) {
            for value in odd_values() {
                db.run(&format!(
                    "BEGIN; UPDATE OR IGNORE {table} SET {column} = {value}"
                ));
                for error in READS.iter().filter_map(|sql| db.try_rows(sql, []).err()) {
                    assert!(
                        error.to_string().contains("correct or delete"),
                        "{table}.{column} = {value}: {error}"
                    );
                    errors += 1;
                }
                db.run("ROLLBACK");
            }
        }
    }
    assert!(errors > 100);
    assert_eq!(db.answers(), answers);
}

#[test]
fn a_corrupt_file_never_crashes_the_host() {
    let site = Site::new();
    let whole = std::fs::read(site.path("db")).unwrap();
    let filled: Vec<_> = (100..whole.len()).filter(|&at| whole[at] != 0).collect();
    let mut random = fastrand::Rng::with_seed(6);
    let mut errors = 0;
    for _ in 0..rounds(60, 3000) {
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..8) {
            bytes[filled[random.usize(..filled.len())]] = random.u8(..);
        }
        std::fs::write(site.path("corrupt"), bytes).unwrap();
        let db = Db::open(site.path("corrupt"));
        let repairs = ["PRAGMA synchronous = OFF", "SELECT * FROM sts_init()"];
        for error in [READS, &repairs, READS]
            .concat()
            .iter()
            .filter_map(|sql| db.try_rows(sql, []).err())
        {
            assert!(!error.to_string().contains("internal error"), "{error}");
            errors += 1;
        }
        db.0.close().unwrap();
    }
    assert!(errors > 0);
}
