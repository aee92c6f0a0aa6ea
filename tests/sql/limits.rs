//! The worst inputs, in a shell whose memory, stack and processor time are capped.

use crate::functions::MEASURES;
use crate::host::{Db, gzip};
use crate::trial::Site;
use std::{fs, process::Command};

const MB: usize = 1 << 20;

/// Runs `sql` with 256 MB of data and a 512 KB stack, which is what threads get on macOS.
/// Returns its error, if any, and the processor time that it took.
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
    let error = String::from_utf8_lossy(&output.stderr).into_owned();
    let is_clear =
        output.status.success() || output.status.code() == Some(1) && error.contains("sts_");
    assert!(
        is_clear && !error.contains("panicked"),
        "{sql}: {}: {error:.500}",
        output.status
    );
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

fn words(count: usize, word: impl Fn(usize) -> String) -> String {
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

/// A different run of letters for each number.
fn letters(number: usize) -> String {
    format!("{number:04}")
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect()
}

fn parsed(token: impl Fn(usize) -> (String, usize, &'static str)) -> String {
    let tokens = (1..2000)
        .map(token)
        .map(|(word, head, rest)| format!(r#",{{"word":"{word}","head":{head},{rest}}}"#));
    format!(
        r#"{{"tokens":[{{"word":"saw","pos":"VBD","dep":"root"}}{}]}}"#,
        tokens.collect::<String>()
    )
}

/// Texts within the limits. The two `side`s differ, since equal texts need no work.
fn worst_texts(side: usize) -> Vec<(&'static str, String)> {
    let dog = |_| ["dog", "dogs"][side].to_owned();
    let kin = |i| format!("{}{}", ["p", "q"][side], letters(i % 300));
    let long = |unit: &str| unit.repeat((4 * MB - 8) / unit.len() - side);
    let (object, name) = (
        r#""pos":"NN","dep":"obj""#,
        r#""pos":"NNP","dep":"conj","entity":"B-ORG""#,
    );
    vec![
        ("one word repeated", words(2000 - side, |_| "dog".into())),
        ("one lemma repeated", words(2000, dog)),
        (
            "two words at random",
            words(2000, |i| {
                ["dog", "the"][fastrand::Rng::with_seed((2 * i + side) as u64).usize(..2)].into()
            }),
        ),
        ("all words paraphrases", words(2000, kin)),
        (
            "all words different",
            words(2000, |i| letters(2 * i + side)),
        ),
        ("all numbers", words(2000, |i| (2 * i + side).to_string())),
        (
            "all negations",
            words(2000 - side, |i| {
                ["not", "hot", "never", "cold"][(i + side) % 4].into()
            }),
        ),
        (
            "all roles",
            words(2000, |i| {
                ["from", "Leeds", "to", "York"][(i + 2 * side * (i % 2)) % 4].into()
            }),
        ),
        (
            "one long name",
            words(2000, |i| format!("A{}", letters(i * side))),
        ),
        (
            "acronyms and names",
            words(2000, |i| ["AA", ["Ab", "Ac", "and"][i % 3]][side].into()),
        ),
        ("compounds", words(2000, |_| ["aa", "aaaa"][side].into())),
        (
            "hyphens",
            words(660, |i| ["a-a", ["a", "a-a-a"][i % 2]][side].into()),
        ),
        ("a flat parse", parsed(|i| (dog(i), 0, object))),
        (
            "a flat parse of paraphrases",
            parsed(|i| (kin(i), 0, object)),
        ),
        (
            "a flat parse of names",
            parsed(|i| (["Al", "AL"][i * side % 2].repeat(1 + side), 0, name)),
        ),
        (
            "a chain parse",
            parsed(|i| (dog(i), i - 1, r#""pos":"NN","dep":"conj""#)),
        ),
        (
            "a parse in two fans",
            parsed(|i| (dog(i), i.min(1000) - 1, r#""pos":"NN","dep":"prep""#)),
        ),
        (
            "2,000 words of 2 KB",
            words(2000, |i| "ab".repeat(1040) + &letters(2 * i + side)),
        ),
        ("one 4 MB word", long("a")),
        ("one 4 MB word of capitals", long("İ")),
        ("one 4 MB number", long("7")),
        ("4 MB of combining marks", long("\u{301}\u{316}")),
        ("4 MB of spaces", long(" ") + "a"),
    ]
}

/// Texts that look small to a check of size or of tokens, but not to a careless reader.
fn hostile_texts() -> Vec<String> {
    let filled = |start: &str, unit: &str, end: &str| {
        format!("{start}{}{end}", unit.repeat((4 * MB - 200) / unit.len()))
    };
    let overlapping = words(1999, |i| {
        format!(r#"{{"id":{i},"start":0,"end":1000000}},"#)
    });
    vec![
        filled(r#"[[{"id":1,"text":"a"}]"#, ",[]", "]"),
        filled(r#"{"sentences":[[]"#, ",[]", "]}"),
        filled(r#"{"sentences":[{"tokens":[]}"#, r#",{"tokens":[]}"#, "]}"),
        filled(r#"[[{"text":"a","id":[1"#, ",1", "]}]]"),
        filled("{", r#""tokens""#, ""),
        filled(r#"{"tokens":[{"word":"a","x":"#, "[", ""),
        format!(
            r#"{{"text":"{}","tokens":[{overlapping}{{"id":1999,"start":0,"end":1}}]}}"#,
            "é".repeat(MB)
        ),
        filled("", "a-", ""),
        filled("", "'", ""),
    ]
}

/// Each way of reading the files `a` and `b` as texts.
fn calls() -> Vec<String> {
    let pair = "CAST(readfile('a') AS TEXT), CAST(readfile('b') AS TEXT)";
    let others = [
        format!("sts_iac({pair}, 'tiny')"),
        format!("sts_iac({pair}, 'counts')"),
        format!("sts_word_similarity({pair})"),
        format!("count(*) FROM sts_alignment({pair})"),
        format!("count(*) FROM sts_conflicts({pair})"),
        format!("length(sts_explain({pair}))"),
        "length(sts_annotate(readfile('a')))".into(),
        "count(*) FROM sts_sentences(readfile('a'))".into(),
    ];
    let table =
        "CREATE TEMP TABLE t AS SELECT readfile('a') AS text UNION ALL SELECT readfile('b')";
    let index = "BEGIN; INSERT INTO faq VALUES (readfile('a')); SELECT score FROM faq WHERE faq MATCH readfile('b') AND k = 1";
    let searches = ["same", "score", "align", "iac"]
        .map(|method| {
            format!(
                r#"{table}; SELECT * FROM sts_pairs('t', 'text', 0.1, '{{"method":"{method}"}}')"#
            )
        })
        .into_iter()
        .chain([index.into()]);
    let measures = MEASURES.iter().map(|measure| format!("{measure}({pair})"));
    measures
        .chain(others)
        .map(|call| format!("SELECT {call}"))
        .chain(searches)
        .collect()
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
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/dist/sts");
    let within = worst_texts(0)
        .into_iter()
        .zip(worst_texts(1))
        .map(|((name, a), (_, b))| (name, a, b));
    let hostile = hostile_texts()
        .into_iter()
        .map(|text| ("hostile", text, "a".into()));
    let mut slow = Vec::new();
    for (name, a, b) in within.chain(hostile) {
        fs::write(site.path("a"), a)
            .and(fs::write(site.path("b"), b))
            .unwrap();
        println!("{name}");
        for sql in calls() {
            let (error, seconds) = capped(&site, library, 20, &sql);
            assert!(
                error.is_empty() || name == "hostile",
                "{name}: {sql}: {error}"
            );
            if seconds > 0.2 {
                println!("  {seconds:.2} s: {sql}");
            }
            slow.extend((seconds > 2.0).then(|| format!("{name}: {sql}")));
        }
    }
    assert!(slow.is_empty(), "{slow:#?}");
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
