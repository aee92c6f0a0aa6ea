//! The postings of the method `search` follow writes, a user's table and a new analysis, and
//! survive damage.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;
use crate::trial::rounds;

const CHECK: &str = "INSERT INTO help(help) VALUES ('integrity-check')";
const REBUILD: &str = "INSERT INTO help(help) VALUES ('rebuild')";
const QUERY: &str = "SELECT rowid, score FROM help('the printers are broken, ship*')";

/// The recipe of the guide.
const IN_STEP: &str = "CREATE TABLE tickets(id INTEGER PRIMARY KEY, code UNIQUE, body, owner);
    INSERT INTO tickets VALUES (1, 'a', 'The printer is broken.', 'ana'), (2, 'b', 'The lift is stuck.', 'bo');
    CREATE VIRTUAL TABLE help USING sts_index(body, owner UNINDEXED, content = 'tickets', content_rowid = 'id');
    CREATE TRIGGER added AFTER INSERT ON tickets BEGIN INSERT INTO help(rowid, body) VALUES (new.id, new.body); END;
    CREATE TRIGGER changed AFTER UPDATE OF id, body ON tickets
    BEGIN UPDATE help SET rowid = new.id, body = new.body WHERE rowid = old.id; END;
    CREATE TRIGGER deleted AFTER DELETE ON tickets BEGIN DELETE FROM help WHERE rowid = old.id; END;";

/// With two segments, and dead rows in the first.
fn stocked() -> Db {
    let db = table_of(tickets(300));
    db.run(
        "CREATE VIRTUAL TABLE help USING sts_index(body, owner); INSERT INTO help SELECT body, rowid % 3 FROM t;
         DELETE FROM help WHERE rowid IN (5, 6); INSERT INTO help VALUES ('A broken printer', 1)",
    );
    db
}

#[test]
fn after_any_writes_it_answers_as_a_new_index_of_the_same_rows_does() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let [db, other] = [(); 2].map(|()| Db::open(file.path()));
    let (texts, mut random) = (tickets(200), fastrand::Rng::with_seed(24));
    db.run("PRAGMA synchronous = OFF; CREATE VIRTUAL TABLE help USING sts_index(title, body, owner INT); SAVEPOINT s");
    for round in 0..rounds(700, 20_000) {
        let [id, new_id] = [(); 2].map(|()| random.i64(-40..160) << (40 * random.u32(..2)));
        let [a, b] = [(); 2].map(|()| texts[random.usize(..texts.len())].replace('\'', ""));
        db.run(&match random.u32(..12) {
            0 => format!("DELETE FROM help WHERE rowid BETWEEN {id} AND {id} + 2"),
            1 => format!("UPDATE help SET body = '{a}', owner = NULL WHERE rowid = {id}"),
            2 => format!("UPDATE OR REPLACE help SET rowid = {new_id} WHERE rowid = {id}"),
            3 => "ROLLBACK TO s".into(),
            4..=6 => "RELEASE s; SAVEPOINT s".into(),
            7 => format!("REPLACE INTO help(rowid) VALUES ({id})"),
            _ => format!("REPLACE INTO help(rowid, title, body, owner) VALUES ({id}, '{a}', '{b} {round}', {id} % 3)"),
        });
        if round % 25 == 0 {
            db.run(&format!(
                "{CHECK}; CREATE VIRTUAL TABLE temp.fresh USING sts_index(title, body, owner INT);
                 INSERT INTO fresh(rowid, title, body, owner) SELECT rowid, * FROM help"
            ));
            for rest in ["", "WHERE owner = 1"] {
                let found =
                    |table| db.rows(&format!("SELECT rowid, score FROM {table}(?) {rest}"), [&a]);
                assert_eq!(found("help"), found("fresh"), "round {round}");
            }
            db.run("DROP TABLE fresh");
        }
    }
    db.run("RELEASE s");
    assert!(db.show(QUERY).len() > 50);
    assert_eq!(other.show(QUERY), db.show(QUERY));
    assert_eq!(db.show("SELECT count(*) FROM help_stsqueue"), "0");
    assert!(db.get::<u32>("SELECT count(*) FROM help_stssegments", []) < 10);
}

#[test]
fn it_can_be_renamed_or_dropped_in_the_transaction_that_wrote_to_it() {
    let db = stocked();
    db.run("BEGIN; INSERT INTO help(rowid, body) VALUES (900, 'Zorblat'); ALTER TABLE help RENAME TO old; COMMIT");
    assert_eq!(
        db.show("SELECT rowid, last_insert_rowid() FROM old('zorblat')"),
        "900|900"
    );
    db.run("VACUUM; BEGIN; DELETE FROM old WHERE rowid = 900; DROP TABLE old; COMMIT");
    assert_eq!(db.show("SELECT name FROM sqlite_master"), "t");
    db.0.close().unwrap();
}

#[test]
fn optimize_erases_the_words_of_deleted_rows() {
    let db = stocked();
    let traces =
        "SELECT count(*) > 0 FROM help_stsblocks WHERE instr(entries, CAST('orblat' AS BLOB))";
    db.run("INSERT INTO help(rowid, body) VALUES (900, 'Zorblat'); INSERT INTO help(help) VALUES ('optimize'); DELETE FROM help WHERE rowid = 900");
    let before = db.show(QUERY);
    assert_eq!(
        [
            db.show(traces),
            db.show("SELECT rowid FROM help('zorblat')")
        ],
        ["1", ""]
    );
    db.run(&format!(
        "INSERT INTO help(help) VALUES ('optimize'); {CHECK}"
    ));
    assert_eq!([db.show(traces), db.show(QUERY)], ["0", &before]);
}

#[test]
fn with_content_it_follows_the_users_table_and_returns_no_orphan() {
    let db = Db::with(IN_STEP);
    let found = "SELECT rowid, owner FROM help('printer lift') ORDER BY 1";
    for (write, expected) in [
        ("", "1|ana 2|bo"),
        (
            "UPDATE tickets SET id = 7, body = 'The lift is slow.' WHERE id = 2",
            "1|ana 7|bo",
        ),
        ("UPDATE tickets SET owner = 'cy' WHERE id = 1", "1|cy 7|bo"),
        // These two delete a row and fire no trigger for it.
        (
            "REPLACE INTO tickets VALUES (1, 'a', 'Tea is ready.', 'ana')",
            "7|bo",
        ),
        (
            "REPLACE INTO tickets VALUES (8, 'b', 'The printer is back.', 'di')",
            "8|di",
        ),
        (
            "INSERT INTO tickets VALUES (7, 'c', 'Jam is sold out.', 'ed')",
            "8|di",
        ),
        (
            "REPLACE INTO tickets VALUES (9, 'c', 'Ham too.', 'ed'); DELETE FROM tickets WHERE id = 8",
            "",
        ),
    ] {
        db.run(&format!("{write}; {CHECK}"));
        assert_eq!(db.show(found), expected, "{write}");
        assert_eq!(
            db.show("SELECT rowid, * FROM help"),
            db.show("SELECT id, body, owner FROM tickets")
        );
    }
    assert_eq!(
        db.show("SELECT rowid, snippet FROM help('tea ham', 1) WHERE owner = 'ed'"),
        "9|<mark>Ham</mark> too."
    );
    assert_eq!(
        db.show("SELECT name FROM sqlite_master WHERE name = 'help_content'"),
        ""
    );

    db.run("INSERT INTO help(help, rowid, body) VALUES ('delete', 9, 'Ham too.')");
    db.fails(CHECK, [], &["row 9", REBUILD]);
    db.run(&format!("{REBUILD}; {CHECK}; DROP TABLE help"));
    assert_eq!(db.show("SELECT count(*) FROM tickets"), "2");
}

#[test]
fn no_text_is_too_long_for_a_trigger_or_to_be_found() {
    let db = Db::with(IN_STEP);
    for text in [
        format!("{}zorblat", "jar, ".repeat(900_000)),
        format!("{} zorblat", "x".repeat(100_000)),
        r#"{"tokens": [7], "text": "zorblat"}"#.into(),
    ] {
        db.execute("REPLACE INTO tickets(id, body) VALUES (3, ?)", [&text])
            .unwrap();
        assert_eq!(
            db.show("SELECT rowid, length(snippet) < 600 FROM help('zorblat')"),
            "3|1"
        );
    }
}

#[test]
fn a_bad_definition_or_row_says_what_would_work() {
    let db = Db::with(&format!(
        "{IN_STEP} CREATE VIEW seen AS SELECT * FROM tickets"
    ));
    for (arguments, part) in [
        ("body, content = seen", "ordinary table"),
        ("body, content = ''", "ordinary table"),
        ("text, content = tickets", "no such column: text"),
        (
            "body, content = tickets, content_rowid = code",
            "unique integers",
        ),
        ("body, content = tickets, method = same", "'search'"),
        ("body, content_rowid = id", "needs content"),
        ("body UNINDEXED", "no column is searched"),
        ("body, tokenize = porter", "'content_rowid'"),
    ] {
        db.fails(
            &format!("CREATE VIRTUAL TABLE x USING sts_index({arguments})"),
            [],
            &[part],
        );
    }
    db.fails(
        "INSERT INTO help(body) VALUES ('Tea')",
        [],
        &["needs the rowid"],
    );
    db.fails(
        "INSERT INTO tickets(body) VALUES (CAST(x'a33530' AS TEXT))",
        [],
        &["row 3", "UTF-8"],
    );
    assert_eq!(
        db.show("SELECT name FROM sqlite_master WHERE name GLOB 'x*'"),
        ""
    );
}

#[test]
fn postings_of_another_analysis_are_not_used_and_the_first_write_replaces_them() {
    let db = stocked();
    let answer = db.show(QUERY);
    db.run("UPDATE help_config SET analysis_version = 7, stamp = 7; UPDATE help_stsblocks SET entries = x'00'; PRAGMA query_only = ON");
    assert_eq!(db.show(QUERY), answer);
    db.run(&format!(
        "PRAGMA query_only = OFF; UPDATE help SET owner = owner WHERE rowid = 1; {CHECK}"
    ));
    assert_eq!(
        db.show("SELECT format_version, analysis_version NOT IN (0, 7) FROM help_config"),
        "3|1"
    );
    assert_eq!(db.show(QUERY), answer);
}

#[test]
fn damage_gives_a_result_or_an_error_that_names_rebuild_which_cures_it() {
    let (db, mut random) = (stocked(), fastrand::Rng::with_seed(3));
    let answer = db.show(QUERY);
    let mut damages = vec!["DELETE FROM help_config".to_owned()];
    for (table, columns) in [
        ("stsblocks", "segment last_term entries"),
        ("stssegments", "number row_count dead_count words"),
        ("stsrows", "lengths"),
        ("stsdead", "lengths"),
    ] {
        damages.extend(["DROP TABLE", "DELETE FROM"].map(|verb| format!("{verb} help_{table}")));
        for column in columns.split(' ') {
            let values = [
                "NULL",
                "'x'",
                "x'ff00ff'",
                "-9223372036854775808",
                "9223372036854775807",
            ];
            damages.extend(
                values
                    .map(|value| format!("UPDATE OR REPLACE help_{table} SET {column} = {value}")),
            );
        }
    }
    for _ in 0..rounds(30, 3000) {
        let (at, byte) = (random.u32(1..400), random.u8(..));
        damages.push(format!(
            "UPDATE help_stsblocks SET entries = CAST(substr(entries, 1, {at}) || x'{byte:02x}' || substr(entries, {at}) AS BLOB)"
        ));
    }
    for damage in damages {
        db.run(&format!("SAVEPOINT s; {damage}"));
        db.fails(CHECK, [], &[REBUILD]);
        for sql in [
            QUERY,
            "DELETE FROM help WHERE rowid = 7",
            "INSERT INTO help(help) VALUES ('optimize')",
        ] {
            if let Err(error) = db.try_rows(sql, []) {
                assert!(error.to_string().contains(REBUILD), "{damage}: {error}");
            }
        }
        db.run(&format!("{REBUILD}; REPLACE INTO help(rowid, body, owner) SELECT 7, body, 1 FROM t WHERE rowid = 7; {CHECK}"));
        assert_eq!(db.show(QUERY), answer, "{damage}");
        db.run("ROLLBACK TO s; RELEASE s");
    }
}
