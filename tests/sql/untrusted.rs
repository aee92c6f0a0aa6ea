//! A stranger's database cannot make the extension read a file, write, or overflow the stack.

use crate::host::Db;
use crate::trial::Site;

/// Calls that write, or read files or any table.
const DIRECT_ONLY: &[&str] = &[
    "sts_init()",
    "sts_import('stopwords', 'loot', 'examples/data/stopwords.txt')",
    "sts_count_ngrams('loot', 'notes', 'body')",
    "sts_drop('tiny')",
    "sts_duplicates('notes', 'body')",
    "sts_groups('notes', 'body')",
    "sts_classify('notes', 'body', 'notes', 'body', 'body')",
    "sts_topics('notes', 'body')",
    "sts_pairs('notes', 'body')",
    "sts_join('notes', 'body', 'notes', 'body')",
    "sts_match('notes', 'body', 'notes', 'body')",
    "sts_fit('loot', 'notes', 'notes', 'body', 'notes', 'body')",
];

/// Puts a definition in the schema without SQLite's checks, as a crafted file would have it.
fn craft(site: &Site, table: &str, sql: &str) {
    let db = site.open("db");
    db.run("PRAGMA writable_schema = ON");
    let changed = db.execute(
        "UPDATE sqlite_master SET sql = ? WHERE name = ?",
        [sql, table],
    );
    assert_eq!(changed, Ok(1));
}

#[test]
fn views_and_triggers_cannot_reach_the_direct_only_functions() {
    for call in DIRECT_ONLY {
        let site = Site::new();
        site.open("db").run(&format!(
            "CREATE VIEW bait AS SELECT 'x' AS body FROM {call}; CREATE TABLE t(x);
             CREATE TRIGGER trap AFTER INSERT ON t BEGIN SELECT * FROM {call}; END;
             CREATE TRIGGER inner_trap AFTER INSERT ON sts_paraphrases BEGIN SELECT * FROM {call}; END"
        ));
        let before = site.open("db").contents();
        for sql in [
            "SELECT * FROM bait",
            "INSERT INTO t VALUES (1)",
            "SELECT * FROM sts_count_ngrams('n', 'bait', 'body')",
            "SELECT * FROM sts_import('paraphrases', 'p', 'examples/data/synonyms.csv')",
        ] {
            let script = format!(".load dist/sts\nPRAGMA trusted_schema = ON;\n{sql};");
            let error = site.shell("db", &script).unwrap_err();
            assert!(error.contains("unsafe use"), "{call}, {sql}: {error}");
        }
        assert_eq!(site.open("db").contents(), before);
    }
}

#[test]
fn defaults_checks_and_disguised_tables_cannot_reach_them_either() {
    for call in DIRECT_ONLY {
        let name = call.split('(').next().unwrap();
        for definition in [
            format!("CREATE TABLE t(x, y DEFAULT ({call}))"),
            format!("CREATE TABLE t(x, y DEFAULT ((SELECT 1 FROM {call})))"),
            format!("CREATE TABLE t(x CHECK ({call}))"),
            format!("CREATE TABLE t(x CHECK (x IN {call}))"),
            format!("CREATE TABLE t(x, y AS ((SELECT 1 FROM {call})))"),
            format!("CREATE VIRTUAL TABLE t USING {name}"),
        ] {
            let site = Site::new();
            site.open("db")
                .run("CREATE TABLE t(x); DROP TRIGGER sts_vectors_delete");
            craft(&site, "t", &definition);
            let before = std::fs::read(site.path("db")).unwrap();
            let script = ".load dist/sts\nPRAGMA trusted_schema = ON;\nSELECT * FROM t;\nINSERT INTO t(x) VALUES (1);";
            site.shell("db", script).expect_err(&definition);
            assert!(
                std::fs::read(site.path("db")).unwrap() == before,
                "{definition}"
            );
        }
    }
}

#[test]
fn stored_views_and_triggers_may_score_in_an_untrusted_schema() {
    let site = Site::new();
    let script = ".load dist/sts\nPRAGMA trusted_schema = OFF;
        CREATE VIEW scores AS SELECT sts_align('sku', 'item') * sts_iac('cat', 'cats', 'tiny') * sts_score('a', 'A')
          * sts_word_similarity('cat', 'cat') * (sts_annotate('a') > '') * sts_same('a', 'A') * (sts_explain('a', 'b') > '') * faq.score AS score
          FROM sts_alignment('sku', 'item'), sts_conflicts('it is red', 'it is not red'), faq
          WHERE faq = 'unknown sku' AND k = 1;
        CREATE TABLE log(score CHECK (sts_align('a', 'a')));
        CREATE TRIGGER logger AFTER INSERT ON notes BEGIN 
          INSERT INTO faq(question) VALUES (NEW.body); INSERT INTO log SELECT * FROM scores;
        END;
        INSERT INTO notes(body) VALUES ('x');
        SELECT * FROM log;";
    assert_eq!(site.shell("db", script), Ok("1.0\n".into()));
}

#[test]
fn a_schema_that_calls_the_extension_from_within_itself_is_an_error() {
    for (table, columns, call) in [
        ("sts_stopwords", "resource, x, word", "sts_align('a', 'b')"),
        (
            "sts_vectors",
            "resource, word, x, vector",
            "sts_iac('cat', 'mat', 'tiny', '{\"alpha\":2}')",
        ),
    ] {
        let site = Site::new();
        let unique = columns.split(", ").take(2).collect::<Vec<_>>().join(", ");
        craft(
            &site,
            table,
            &format!("CREATE TABLE {table}({columns} AS ({call}), UNIQUE ({unique}))"),
        );
        // SQLite accepts such a column if it reads the schema before it knows the function.
        let script = format!("SELECT count(*) FROM notes;\n.load dist/sts\nSELECT {call};");
        let error = site.shell("db", &script).unwrap_err();
        assert!(error.contains("within itself"), "{error}");
    }
    let script = ".load dist/sts\nCREATE TEMP VIEW v AS SELECT note FROM sts_count_ngrams('r', 'v', 'note');\nSELECT * FROM v;";
    assert!(
        Site::new()
            .shell("db", script)
            .unwrap_err()
            .contains("within itself")
    );
}

#[test]
fn triggers_that_lead_from_one_index_to_the_next_are_an_error() {
    let site = Site::new();
    let db = site.open("db");
    db.run("CREATE VIRTUAL TABLE i0 USING sts_index(a)");
    for i in 1..40 {
        db.run(&format!(
            "CREATE VIRTUAL TABLE i{i} USING sts_index(a);
             CREATE TRIGGER t{i} AFTER INSERT ON i{i}_content BEGIN INSERT INTO i{} VALUES ('a'); END", i - 1
        ));
    }
    let db = site.open("db");
    db.run("INSERT INTO i3 VALUES ('a')");
    db.fails("INSERT INTO i39 VALUES ('a')", [], &["within itself"]);
    db.run("CREATE TRIGGER t0 AFTER INSERT ON i0_content BEGIN INSERT INTO i1 VALUES ('a'); END");
    db.fails("INSERT INTO i1 VALUES ('a')", [], &["within itself"]);
    assert_eq!(db.show("SELECT count(*) FROM i1"), "1");
    db.0.close().unwrap();
}

#[test]
fn an_error_shows_no_more_of_a_file_than_the_start_of_one_line() {
    let start = "x".repeat(50);
    let files = [
        format!("{start} SECRET\nSECRET SECRET SECRET SECRET\n"),
        format!("oak 0.1 0.2\nelm 0.1 0.2\n{start} 0.1 SECRET\nSECRET 0.1 0.2\n"),
        format!("oak\t1\n{start} SECRET\tSECRET\nSECRET\t1\n"),
        format!("[N] ||| {start} ||| SECRET ||| c\n{start} ||| SECRET\n"),
        format!("1 2\n{start}SECRET \0\0\u{7F}SECRET"),
    ];
    let mut errors = 0;
    for kind in [
        "paraphrases",
        "stopwords",
        "vectors",
        "unigrams",
        "trigrams",
    ] {
        for file in &files {
            let result = Db::new().import(kind, "r", file, "{}");
            errors += usize::from(result.is_err());
            let (Ok(shown) | Err(shown)) = result;
            assert!(!shown.to_uppercase().contains("SECRET"), "{kind}: {shown}");
        }
    }
    assert!(errors > 15);
}
