//! A damaged index gives an error that names the cure, and `rebuild` is nearly always that cure.

use crate::host::Db;
use crate::trial::{MANY, STOCK};
use crate::types::{odd_values, value_or_clear_error};

const QUERY: &str = "SELECT rowid, score FROM faq WHERE question MATCH 'printer offline' AND k = 2";
const CHECK: &str = "INSERT INTO faq(faq) VALUES ('integrity-check')";
const REBUILD: &str = "INSERT INTO faq(faq) VALUES ('rebuild')";

fn large() -> (Db, String) {
    let db = Db::with(&format!("{STOCK}{MANY}"));
    let answer = db.show(QUERY);
    (db, answer)
}

#[test]
fn rebuild_cures_garbage_in_the_derived_data() {
    let (db, answer) = large();
    let mut damages = vec![
        "DELETE FROM faq_config".to_owned(),
        "DROP TABLE faq_config".into(),
        "UPDATE faq_content SET sketch = (SELECT sketch FROM faq_content WHERE id = 1)".into(),
        "UPDATE faq_content SET sketch = randomblob(length(sketch)) WHERE sketch NOT NULL".into(),
    ];
    for value in ["NULL", "'x'", "x''", "-1.5", "zeroblob(70000)"] {
        damages.push(format!(
            "UPDATE faq_content SET sketch = {value} WHERE id = 2"
        ));
        let columns = ["sketch_version", "stamp"];
        damages.extend(columns.map(|column| format!("UPDATE faq_config SET {column} = {value}")));
    }
    damages.push("UPDATE faq_config SET format_version = 0".into());
    for damage in damages {
        // A new stamp makes the connection read the sketches again, as a new connection would.
        db.run(&format!("UPDATE faq_config SET stamp = random(); {damage}"));
        if let Err(error) = db.try_rows(QUERY, []) {
            assert!(error.to_string().contains(REBUILD), "{damage}: {error}");
        }
        db.fails(CHECK, [], &[REBUILD]);
        db.run(&format!("{REBUILD}; {CHECK}"));
        assert_eq!(db.show(QUERY), answer, "{damage}");
    }
}

#[test]
fn sketches_of_another_model_are_not_used() {
    let (db, answer) = large();
    db.run("UPDATE faq_config SET sketch_version = 1, stamp = 1; UPDATE faq_content SET sketch = x'00'");
    assert_eq!(db.show(QUERY), answer);
}

#[test]
fn a_damaged_journal_only_costs_time() {
    for damage in [
        "DROP TABLE faq_stslog",
        "ALTER TABLE faq_stslog RENAME COLUMN new_id TO other",
        "UPDATE faq_stslog SET new_id = 'x'",
        "UPDATE faq_stslog SET old_stamp = new_stamp",
    ] {
        let (db, _) = large();
        let file = tempfile::NamedTempFile::new().unwrap();
        db.execute("VACUUM INTO ?", [file.path().to_str()]).unwrap();
        let [writer, reader] = [(); 2].map(|()| Db::open(file.path()));
        reader.run(QUERY);
        writer.run(&format!(
            "INSERT INTO faq(rowid, question) VALUES (0, 'printer offline'); {damage}; INSERT INTO faq VALUES ('Tea')"
        ));
        assert_eq!(reader.rows(QUERY, [])[0], "0|1", "{damage}");
        writer.run(&format!("{REBUILD}; {CHECK}"));
    }
}

#[test]
fn a_view_or_virtual_table_in_place_of_a_shadow_table_is_never_read() {
    for (table, columns) in [
        ("faq_config", "format_version, sketch_version, stamp"),
        ("faq_content", "id, sketch, text"),
        ("faq_stslog", "number, old_stamp, new_stamp, old_id, new_id"),
    ] {
        for impostor in [
            format!("VIEW {table} AS SELECT * FROM saved"),
            format!("VIRTUAL TABLE {table} USING fts5({columns}, content = saved)"),
        ] {
            let db = Db::with(STOCK);
            let answer = db.show(QUERY);
            // The rollback makes SQLite read the schema afresh, as a new connection would.
            db.run(&format!(
                "CREATE TABLE saved AS SELECT * FROM {table}; DROP TABLE {table}; CREATE {impostor};
                 BEGIN; CREATE TABLE t(x); ROLLBACK"
            ));
            for sql in [QUERY, REBUILD, "INSERT INTO faq(question) VALUES ('a')"] {
                db.fails(sql, [], &[table, "drop it", "rebuild"]);
            }
            let kind = if impostor.starts_with("VIEW") {
                "VIEW"
            } else {
                "TABLE"
            };
            db.run(&format!("DROP {kind} {table}; {REBUILD}"));
            if table == "faq_content" {
                db.run("INSERT INTO faq(rowid, question) SELECT id, text FROM saved");
            }
            assert_eq!(db.show(QUERY), answer);
        }
    }
}

#[test]
fn an_index_of_a_newer_format_is_neither_read_nor_written() {
    let db = Db::with(&format!("{STOCK} UPDATE faq_config SET format_version = 2"));
    let before = db.contents();
    for sql in [
        QUERY,
        REBUILD,
        CHECK,
        "DELETE FROM faq",
        "INSERT INTO faq(question) VALUES ('a')",
    ] {
        db.fails(sql, [], &["format version 2", "upgrade"]);
    }
    assert_eq!(db.contents(), before);
}

#[test]
fn a_damaged_index_can_be_dropped() {
    for damage in [
        "DROP TABLE faq_content",
        "DELETE FROM faq_config",
        "ALTER TABLE faq_content RENAME COLUMN text TO other",
    ] {
        let db = Db::with(&format!("{STOCK} {damage}"));
        db.fails(QUERY, [], &["sts_index 'faq'", "; "]);
        db.run("DROP TABLE faq");
        assert_eq!(
            db.show("SELECT name FROM sqlite_master WHERE name GLOB 'faq*'"),
            ""
        );
    }
}

#[test]
fn garbage_in_a_stored_text_names_its_row() {
    let db = Db::with(STOCK);
    for value in odd_values() {
        db.run(&format!(
            "UPDATE faq_content SET text = {value} WHERE id = 2"
        ));
        for sql in [QUERY, REBUILD] {
            if value_or_clear_error(&db, "sts_index 'faq'", sql).is_none() {
                db.fails(sql, [], &["row 2"]);
            }
        }
        db.run(&format!(
            "UPDATE faq SET question = 'mended' WHERE rowid = 2; {REBUILD}; {CHECK}"
        ));
    }
}
