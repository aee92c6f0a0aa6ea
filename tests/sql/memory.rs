//! Under any cap on memory, a job gives its result or an SQL error, and the host lives on.

use crate::deduplication::tickets;
use crate::trial::Site;
use crate::worst::{letters, words};
use std::process::Command;

/// Runs `query` in a shell with `megabytes` of address space. Returns what it prints, if it had room.
fn capped(site: &Site, library: &str, megabytes: usize, query: &str) -> Option<String> {
    let shell = std::env::var("SQLITE3").unwrap_or("sqlite3".into());
    let script = format!(".load '{library}'\nSELECT 'loaded';\n{query};\nSELECT 'alive';\n");
    std::fs::write(site.path("script"), script).unwrap();
    let capped = format!(
        r#"ulimit -v {}; exec "$0" -init /dev/null db <script"#,
        megabytes << 10
    );
    let mut command = Command::new("sh");
    let output = command
        .args(["-c", &capped, &shell])
        .current_dir(site.folder())
        .output()
        .unwrap();
    let [printed, error] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
    let result = printed
        .strip_prefix("loaded\n")
        .and_then(|rest| rest.strip_suffix("alive\n"));
    // Under the lowest caps the system cannot even map the library.
    let is_clear =
        error.is_empty() || error.contains("out of memory") || error.contains("failed to map");
    assert!(
        output.status.code().is_some() && result.is_some() && is_clear,
        "{query}, in {megabytes} MB: {}: {error:.500}",
        output.status
    );
    result.filter(|_| error.is_empty()).map(String::from)
}

/// Raises the cap by `step` until there is room, and then a few times more, since the threads and
/// their heaps that then fit can take that room again.
fn sweep(site: &Site, library: &str, step: usize, query: &str) {
    let expected = capped(site, library, 1 << 16, query).expect(query);
    let mut fitted = Vec::new();
    for megabytes in (30..4000).step_by(step) {
        if let Some(result) = capped(site, library, megabytes, query) {
            assert_eq!(result, expected, "{query}, in {megabytes} MB");
            fitted.push(megabytes);
        }
        if fitted.len() == 3 {
            return println!("from {} MB: {query}", fitted[0]);
        }
    }
    panic!("{query} needs over 4 GB");
}

/// A site with `count` texts in `t`, others with ever new words in `varied`, and `copies` of one in `equal`.
fn stocked(count: usize, copies: usize) -> Site {
    let site = Site::new();
    let db = site.open("db");
    db.run("BEGIN; CREATE TABLE t(code, body)");
    for (i, text) in tickets(count).iter().enumerate() {
        let row = (
            format!("ticket-{i}"),
            format!("{text}, says client {}", i / 3),
        );
        db.execute("INSERT INTO t VALUES (?, ?)", row).unwrap();
    }
    db.run(&format!(
        "CREATE TABLE few AS SELECT * FROM t LIMIT 1500;
         CREATE TABLE labels AS SELECT rowid AS a_id, rowid + 1 AS b_id, rowid % 3 > 0 AS same FROM few;
         CREATE TABLE varied AS SELECT printf('Part %x goes into bin %x', 7 * rowid, 9 * rowid) AS body FROM t LIMIT 50000;
         CREATE TABLE many AS SELECT rowid AS a_id, rowid + 1 AS b_id, rowid % 3 > 0 AS same FROM varied LIMIT 40000;
         CREATE TABLE equal AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {copies})
           SELECT 'The printer is offline.' AS body FROM n;
         COMMIT"
    ));
    site
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the release build; `make soak` runs it"]
fn every_cap_gives_a_result_or_an_error() {
    let site = stocked(100_000, 2_000_000);
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/dist/sts");
    let two = r#""threads":2"#;
    for (step, from) in [
        (10, format!("sts_duplicates('t', 'body', NULL, '{{{two}}}')")),
        (20, r#"sts_duplicates('t', 'body', NULL, '{"threads":16,"method":"align"}')"#.into()),
        (20, format!(r#"sts_groups('t', 'body', NULL, '{{{two},"id":"code","keep":"longest"}}')"#)),
        (20, format!(r#"sts_groups('t', 'body', NULL, '{{{two},"group_by":"code"}}')"#)),
        (20, format!("sts_topics('t', 'body', '{{{two}}}')")),
        (20, format!("sts_match('few', 'body', 't', 'body', NULL, '{{{two}}}')")),
        (20, format!(r#"sts_fit('m', 'labels', 't', 'body', 't', 'body', '{{{two},"method":"record"}}')"#)),
        (10, "sts_topics('varied', 'body')".into()),
        (10, "sts_fit('m', 'many', 'varied', 'body', 'varied', 'body')".into()),
        (30, "sts_topics('equal', 'body')".into()),
        (30, "sts_duplicates('equal', 'body')".into()),
        (30, "equal LEFT JOIN sts_groups('equal', 'body') g ON g.id = equal.rowid".into()),
        (20, r#"sts_pairs('few', 'body', 0, '{"method":"score"}')"#.into()),
        (20, r#"few LEFT JOIN sts_pairs('few', 'body', 0, '{"method":"score"}') ON b_id = few.rowid"#.into()),
        (10, "sts_count_ngrams('n', 'varied', 'body')".into()),
        (20, format!("sts_join('few', 'body', 't', 'body', NULL, '{{{two}}}')")),
    ] {
        sweep(&site, library, step, &format!("SELECT count(*) FROM {from}"));
    }
}

/// A site with the files `a` and `b`, which are also the rows of the table `t`.
fn with_pair(text: impl Fn(usize) -> String) -> Site {
    let site = Site::new();
    let db = site.open("db");
    db.run("CREATE TABLE t(body)");
    for (side, file) in ["a", "b"].into_iter().enumerate() {
        std::fs::write(site.path(file), text(side)).unwrap();
        db.execute("INSERT INTO t VALUES (?)", [text(side)])
            .unwrap();
    }
    site
}

const PAIR: &str = "(SELECT body FROM t WHERE rowid = 1), (SELECT body FROM t WHERE rowid = 2)";

/// `count` words that no other side has.
fn new_words(count: usize, side: usize) -> String {
    words(count, |i| format!("zq{}", letters(2 * i + side)))
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_document_gives_a_score_or_an_error() {
    let site = with_pair(|side| new_words(30_000, side));
    sweep(&site, "dist/sts", 25, &format!("SELECT sts_same({PAIR})"));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes minutes; `make soak` runs it"]
fn every_cap_on_a_huge_text_or_list_gives_a_result_or_an_error() {
    let json = |side| {
        let token = |i| format!(r#"{{"word":"{}"}},"#, letters(2 * i + side));
        format!(r#"{{"tokens":[{}{{"word":"."}}]}}"#, words(45_000, token))
    };
    let long_words = |side| words(45_000, |i| letters(2 * i + side) + &"z".repeat(80));
    for site in [
        with_pair(|side| new_words(45_000, side)),
        with_pair(long_words),
        with_pair(json),
    ] {
        for query in [
            format!("sts_score({PAIR})"),
            format!("sts_same({PAIR})"),
            format!("length(sts_explain({PAIR}))"),
            format!("count(*) FROM sts_conflicts({PAIR})"),
            "length(sts_annotate(body)) FROM t".into(),
            "count(*) FROM t, sts_sentences(t.body)".into(),
            "sum(length(text)) FROM sts_groups('t', 'body')".into(),
            "count(*) FROM sts_topics('t', 'body')".into(),
            "count(*) FROM sts_match('t', 'body', 't', 'body')".into(),
            "added FROM sts_count_ngrams('n', 't', 'body')".into(),
        ] {
            sweep(&site, "dist/sts", 15, &format!("SELECT {query}"));
        }
    }
    let site = with_pair(|side| words(2000, |i| ["car", "auto"][(i * i / 7 + side) % 2].into()));
    sweep(
        &site,
        "dist/sts",
        6,
        &format!("SELECT count(*) FROM sts_alignment({PAIR})"),
    );
    let site = with_pair(|side| new_words(2000, side));
    sweep(&site, "dist/sts", 6, &format!("SELECT sts_iac({PAIR})"));

    let site = stocked(50_000, 1);
    let list: String = (0..300_000).map(|i| format!("old {i},new {i}\n")).collect();
    std::fs::write(site.path("list"), list).unwrap();
    let import = "SELECT added + skipped FROM sts_import('paraphrases', 'p', 'list')";
    for query in [
        "SELECT sum(sts_same(body, 'Part 7 goes into bin 9') > 0.5) FROM varied",
        "SELECT sum(sts_align(body || ' x' || rowid, body) > 0.5) FROM varied",
        import,
        r#"SELECT sts_same('old 7', 'new 7', '{"paraphrases":"p"}')"#,
    ] {
        sweep(&site, "dist/sts", 8, query);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes minutes; `make soak` runs it"]
fn every_cap_on_an_index_gives_a_result_or_an_error() {
    let site = stocked(100_000, 1);
    std::fs::write(site.path("huge"), new_words(45_000, 0)).unwrap();
    for method in ["search", "score"] {
        site.open("db").run(&format!(
            "DROP TABLE IF EXISTS i; CREATE VIRTUAL TABLE i USING sts_index(body, x TEXT, method = {method});
             INSERT INTO i SELECT body, rowid || printf('%.1500c', 'x') FROM t"
        ));
        // The shell ends with the transaction open, which undoes it.
        let undone = |write| format!("BEGIN; {write}");
        for query in [
            "SELECT count(*) FROM i('client', 5) WHERE x > '1'".into(),
            "SELECT count(*) FROM i('client', 5) WHERE x IN (SELECT code FROM t)".into(),
            "SELECT count(*) FROM i('says the client')".into(),
            "SELECT count(*) FROM i('client', 90000)".into(),
            "SELECT count(*) FROM i(readfile('huge'), 1) WHERE rowid < 9".into(),
            undone("INSERT INTO i(body) SELECT body FROM varied"),
            undone("INSERT INTO i(body) VALUES (readfile('huge'))"),
            undone("INSERT INTO i(i) VALUES ('rebuild')"),
            "INSERT INTO i(i) VALUES ('integrity-check')".into(),
        ] {
            sweep(&site, "dist/sts", 12, &query);
        }
    }
}
