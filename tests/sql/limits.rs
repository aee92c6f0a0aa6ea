//! The worst inputs, in a shell whose memory, stack and processor time are capped.

use crate::host::{Db, gzip};
use crate::trial::Site;
use crate::worst::{
    MB, hostile_texts, letters, unclosed_markup, words, worst_documents, worst_texts,
};
use std::{fs, process::Command};

/// Runs `sql` with 256 MB of data and a 512 KB stack, which is what threads get on macOS.
/// Returns its error or crash, if any, and the processor time that it took.
fn capped(site: &Site, library: &str, seconds: u32, sql: &str) -> (String, f64) {
    let shell = std::env::var("SQLITE3").unwrap_or("sqlite3".into());
    let script = format!(
        r#"ulimit -d 262144; ulimit -s 512; ulimit -t {seconds}; "$@" >/dev/null; s=$?; times; exit $s"#
    );
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &script,
        "sh",
        &shell,
        "-init",
        "/dev/null",
        "db",
        &format!(".load '{library}'"),
        sql,
    ]);
    let output = command.current_dir(site.folder()).output().unwrap();
    let mut error = String::from_utf8_lossy(&output.stderr).into_owned();
    if !matches!(output.status.code(), Some(0 | 1)) || error.contains("panicked") {
        error = format!("crashed with {}", output.status);
    }
    let in_seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
    };
    (
        error,
        String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .map(in_seconds)
            .sum(),
    )
}

const PAIR: &str = "CAST(readfile('a') AS TEXT), CAST(readfile('b') AS TEXT)";

/// Reads the files `a` and `b` as the rows of a table `t`.
fn of_table(call: &str) -> String {
    let table =
        "CREATE TEMP TABLE t AS SELECT readfile('a') AS text UNION ALL SELECT readfile('b')";
    format!("{table}; SELECT count(*) FROM {call}")
}

fn search(method: &str) -> String {
    of_table(&format!(
        r#"sts_pairs('t', 'text', 0.1, '{{"method":"{method}"}}')"#
    ))
}

/// Each call that takes 50,000 tokens, on the files `a` and `b`.
fn document_calls() -> Vec<String> {
    vec![
        format!("SELECT sts_score({PAIR})"),
        format!("SELECT sts_same({PAIR})"),
        format!("SELECT count(*) FROM sts_conflicts({PAIR})"),
        format!("SELECT length(sts_explain({PAIR}))"),
        "SELECT length(sts_annotate(readfile('a')))".into(),
        "SELECT count(*) FROM sts_sentences(readfile('a'))".into(),
        "BEGIN; INSERT INTO faq VALUES (readfile('a')); SELECT score FROM faq WHERE faq MATCH readfile('b') AND k = 1".into(),
        search("same"),
        search("score"),
        of_table(r#"sts_topics('t', 'text', '{"min_size":1}')"#),
    ]
}

/// Those, and each that takes 2,000.
fn all_calls() -> Vec<String> {
    let published = vec![
        format!("SELECT sts_align({PAIR})"),
        format!("SELECT sts_iac({PAIR})"),
        format!("SELECT sts_iac({PAIR}, 'tiny')"),
        format!("SELECT sts_iac({PAIR}, 'counts')"),
        format!("SELECT sts_word_similarity({PAIR})"),
        format!("SELECT count(*) FROM sts_alignment({PAIR})"),
        search("align"),
        search("iac"),
        of_table("sts_match('t', 'text', 't', 'text', 0, '{\"bad_rows\":\"skip\"}')"),
    ];
    [document_calls(), published].concat()
}

/// Runs each call on each named pair in the release build. Only if `may_refuse` is an error in order.
fn assert_quick(
    site: &Site,
    pairs: impl IntoIterator<Item = (String, [String; 2])>,
    calls: &[String],
    may_refuse: bool,
) {
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/dist/sts");
    let mut faults = Vec::new();
    for (name, [a, b]) in pairs {
        fs::write(site.path("a"), a).unwrap();
        fs::write(site.path("b"), b).unwrap();
        let mut slowest = (0.0, "");
        for sql in calls {
            let (error, seconds) = capped(site, library, 20, sql);
            let is_refused = may_refuse && error.contains("sts_") && !error.contains("internal");
            // Work on a table or an index reads each text up to three times.
            let allowed = if sql.starts_with("SELECT") { 2.0 } else { 6.0 };
            if seconds > allowed || !(error.is_empty() || is_refused) {
                faults.push(format!("{name}: {seconds:.2} s: {sql}: {error:.200}"));
            }
            if seconds >= slowest.0 {
                slowest = (seconds, sql);
            }
        }
        println!("{:.2} s: {name}: {}", slowest.0, slowest.1);
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn both_sides(
    texts: fn(usize) -> Vec<(&'static str, String)>,
) -> impl Iterator<Item = (String, [String; 2])> {
    let pairs = texts(0).into_iter().zip(texts(1));
    pairs.map(|((name, a), (_, b))| (name.into(), [a, b]))
}

#[test]
#[ignore = "needs the release build; `make soak` runs it"]
fn the_worst_texts_finish_within_two_seconds_and_256_megabytes() {
    let site = Site::new();
    let kin = |prefix| words(300, |i| format!("('{prefix}{}'),", letters(i))) + "('x')";
    site.open("db").run(&format!(
        "WITH p(w) AS (VALUES {}), q(w) AS (VALUES {}) INSERT INTO sts_paraphrases(a, b) SELECT * FROM p, q;
         INSERT INTO sts_vectors SELECT DISTINCT 'tiny', a, '[1, 2]' FROM sts_paraphrases UNION SELECT 'tiny', b, '[2, 1]' FROM sts_paraphrases WHERE b <> 'x';
         INSERT INTO sts_unigrams SELECT 'counts', word, 400 FROM sts_vectors;
         INSERT INTO sts_trigrams SELECT 'counts', a, b, 1 FROM sts_paraphrases",
        kin("p"), kin("q")
    ));
    assert_quick(&site, both_sides(worst_texts), &all_calls(), false);
}

#[test]
#[ignore = "needs the release build; `make soak` runs it"]
fn so_do_the_worst_documents() {
    assert_quick(
        &Site::new(),
        both_sides(worst_documents),
        &document_calls(),
        false,
    );
}

#[test]
#[ignore = "needs the release build; `make soak` runs it"]
fn so_does_broken_json_or_markup_unless_it_is_refused() {
    let named = |text: String| (format!("{:?}", format!("{text:.20}")), [text, "a".into()]);
    let site = Site::new();
    assert_quick(
        &site,
        hostile_texts().into_iter().map(named),
        &all_calls(),
        true,
    );
    assert_quick(
        &site,
        unclosed_markup().into_iter().map(named),
        &document_calls(),
        true,
    );
}

#[test]
fn hostile_json_cannot_exhaust_memory_or_the_stack() {
    let site = Site::new();
    for text in hostile_texts() {
        fs::write(site.path("a"), text).unwrap();
        let (error, _) = capped(
            &site,
            "dist/sts",
            60,
            "SELECT sts_align(readfile('a'), 'a')",
        );
        assert!(error.is_empty() || error.contains("argument 1"), "{error}");
    }
}

#[test]
fn hostile_files_are_refused_before_they_are_read() {
    let site = Site::new();
    let member = |unit: &str| gzip(unit.repeat(MB / unit.len()));
    let files = [
        (
            "stopwords",
            member(&(" ".repeat(999) + "\n")).repeat(4000),
            "gzip data expands",
        ),
        ("vectors", member("a").repeat(4000), "limit of 1 MB"),
        ("paraphrases", vec![b'a'; 2 * MB], "limit of 1 MB"),
        ("unigrams", vec![0; 2 * MB], "NUL"),
        (
            "vectors",
            b"1 1000000000\noak 0.1\n".into(),
            "1000000000 dimensions",
        ),
        (
            "vectors",
            b"1000000000000 2\noak 0.1 0.2\n".into(),
            "cut short",
        ),
    ];
    for (kind, contents, cause) in files {
        fs::write(site.path("a"), contents).unwrap();
        let (error, _) = capped(
            &site,
            "dist/sts",
            60,
            &format!("SELECT * FROM sts_import('{kind}', 'r', 'a')"),
        );
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        Command::new("mkfifo")
            .arg(site.path("pipe"))
            .status()
            .unwrap()
            .success()
    );
    for endless in [site.path("pipe"), site.folder().into()] {
        Db::new().fails(
            "SELECT * FROM sts_import('stopwords', 'r', ?)",
            [endless.to_str()],
            &["not a regular file"],
        );
    }
}
