//! Importing and counting n-grams.

use crate::host::{Db, gzip};

const UNIGRAMS: &str = "SELECT word, count FROM sts_unigrams ORDER BY word";
const TRIGRAMS: &str = "SELECT first, last, count FROM sts_trigrams";

#[test]
fn shards_of_every_format_sum_in_64_bits() {
    let db = Db::new();
    for shard in [
        b"Kettle\t1\nkettle\t19000000000\n<S>\t5\n<UNK>\t5\n".to_vec(),
        b"kettle\t1998\t20\t7\r\nkettle_NOUN\t1998\t9\t9\r\n_START_\t1998\t9\t9\r\nkettle\t1999\t300\t7\r\n".to_vec(),
        gzip("kettle\t1998,4000,1\t1999,50000,1\t2000,600000,1\na_b,c\t1998,2,1\n"),
    ] {
        db.import("unigrams", "r", shard, "{}").unwrap();
    }
    assert_eq!(db.show(UNIGRAMS), "a_b,c|2 kettle|19000654321");
    db.fails("SELECT sts_iac('a', 'b', 'r')", [], &["no trigrams"]);

    let shard = "tea and cake\t5\nTea <UNK> cake\t2\ntea _CONJ_ cake\t7\n<S> the end\t9\n";
    assert_eq!(
        db.import("trigrams", "r", shard, "{}").unwrap(),
        "2|2|line 3: a part-of-speech tag or sentence marker"
    );
    db.import("trigrams", "r", "tea , cake\t1998,10,1\n", "{}")
        .unwrap();
    assert_eq!(db.show(TRIGRAMS), "tea|cake|17");
}

#[test]
fn a_frequency_list_reads_the_same_however_it_was_saved() {
    for contents in [
        "word,count\nthe,1200\nroad,50\n",
        "# Exported 2024\nthe;1200\r\nroad;50",
        "the 1200\nroad 50\n",
        "the\t1,200\nroad\t50\n",
        "the,\"1,200\"\nroad,50\n",
        "\"word\",\"n\"\n\"the\",1200\n\"road\",\"50\"\n",
        "\"the\"\t\"1200\"\nroad\t50\n",
        "the\t1.2E+03\nroad\t50.0\n",
    ] {
        let db = Db::new();
        db.import("unigrams", "r", contents, "{}").unwrap();
        assert_eq!(
            db.show("SELECT word, count FROM sts_unigrams ORDER BY 1"),
            "road|50 the|1200",
            "{contents}"
        );
    }
    for unsure in [
        "the,1,200",
        "the\t1.200",
        "the 1 200",
        "the;1,200",
        "the\t1.5",
    ] {
        Db::new().refuses("unigrams", unsure, &["line 1"]);
    }
}

#[test]
fn a_bad_shard_names_its_line_and_changes_nothing() {
    let db = Db::new();
    db.import("unigrams", "r", "big\t9223372036854775807\n", "{}")
        .unwrap();
    db.refuses("unigrams", "a\t1\nbig\t1\n", &["'big'", "63 bits"]);
    db.refuses("unigrams", "a\t1\nb c d\t1\n", &["line 2", "3 words"]);
    db.refuses("unigrams", "a\t1998,4,1\t1999,4", &["line 1", "cut short"]);
    db.refuses("unigrams", "a\t1,23,567", &["line 1"]);
    db.refuses("trigrams", "a b c\t1\nab", &["line 2", "a tab and a count"]);
    db.refuses("trigrams", "oak 0.1 0.2\n", &["line 1"]);
    db.refuses("vectors", "oak 0.1 0.2\n", &["already holds unigrams"]);
}

#[test]
fn a_text_column_is_counted_within_its_sentences() {
    let db = Db::with(
        r#"CREATE TABLE "my ""notes"("the; text");
           INSERT INTO "my ""notes" VALUES ('Cats, and dogs. Cats or-dogs'), (NULL), ('{"tokens":[{"word":"cats"}]}')"#,
    );
    assert_eq!(
        db.show(r#"SELECT * FROM sts_count_ngrams('r', 'main.my "notes', 'THE; text')"#),
        "2|1|row 2: NULL or blank"
    );
    assert_eq!(db.show(UNIGRAMS), "and|1 cats|3 dogs|2 or|1");
    assert_eq!(db.show(TRIGRAMS), "cats|dogs|2");
    db.fails(
        "SELECT * FROM sts_count_ngrams('r', 'nowhere', 'x')",
        [],
        &["argument 2", "'nowhere'"],
    );
    db.fails(
        r#"SELECT * FROM sts_count_ngrams('r', 'my "notes', 'body')"#,
        [],
        &["argument 3", "'body'", "'the; text'"],
    );
}

#[test]
fn several_columns_are_counted_apart_and_bad_rows_can_be_skipped() {
    let db = Db::with(
        "CREATE TABLE t(a, b); INSERT INTO t VALUES ('red old', 'car'), ('van', x'ff'), (NULL, 'car')",
    );
    let count = r#"SELECT * FROM sts_count_ngrams('r', 't', '["a","b"]', ?)"#;
    db.fails(count, ["{}"], &["row 2", "bad_rows"]);
    assert!(db.rows(count, [r#"{"bad_rows":"skip"}"#])[0].starts_with("2|1|row 2: expected text"));
    assert_eq!(db.show(UNIGRAMS), "car|2 old|1 red|1");
    assert_eq!(db.show(TRIGRAMS), "");
}

#[test]
fn an_interrupted_count_leaves_nothing() {
    for begin in ["", "BEGIN"] {
        let db = Db::with(
            "CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT stop(i) AS t FROM n",
        );
        let handle = db.get_interrupt_handle();
        let stop = move |context: &rusqlite::functions::Context<'_>| {
            if context.get::<i64>(0)? == 100 {
                handle.interrupt();
            }
            Ok("one two three")
        };
        db.create_scalar_function("stop", 1, Default::default(), stop)
            .unwrap();
        db.run(begin);
        let error = db
            .try_rows("SELECT * FROM sts_count_ngrams('r', 'endless', 't')", [])
            .unwrap_err();
        assert_eq!(
            error.sqlite_error_code(),
            Some(rusqlite::ErrorCode::OperationInterrupted)
        );
        assert!(db.is_autocommit());
        assert_eq!(db.show("SELECT name FROM sqlite_master"), "endless");
    }
}
