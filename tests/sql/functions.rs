//! The rules that hold for every function.

use crate::host::Db;

pub const MEASURES: [&str; 4] = ["sts_align", "sts_iac", "sts_same", "sts_score"];

fn score(db: &Db, measure: &str, a: &str, b: &str) -> f64 {
    db.get(&format!("SELECT {measure}(?, ?)"), [a, b])
}

#[test]
fn null_in_gives_null_out_or_no_rows() {
    let db = Db::new();
    for f in MEASURES {
        assert_eq!(
            db.show(&format!("SELECT {f}(NULL, 'a'), {f}('a', NULL)")),
            "|"
        );
    }
    assert_eq!(
        db.show("SELECT sts_annotate(NULL), sts_word_similarity('a', NULL)"),
        "|"
    );
    assert_eq!(
        db.show("SELECT count(*) FROM sts_alignment(NULL, 'cat')"),
        "0"
    );
}

#[test]
fn blank_scores_zero_and_equal_scores_one() {
    let db = Db::new();
    let equal = [
        ("to be", "TO  BE"),
        ("???", "???"),
        ("The café isn’t open", "the cafe\u{301} isn't open"),
        ("Привет, мир", "привет, МИР"),
        ("🌧", "🌧"),
    ];
    for f in MEASURES {
        for (a, b) in [("", ""), (" \t", " \t"), ("", "cat")] {
            assert_eq!(score(&db, f, a, b), 0.0, "{f} {a:?}");
        }
        for (a, b) in equal {
            assert_eq!(score(&db, f, a, b), 1.0, "{f} {a}");
        }
        assert!(score(&db, f, "???", "!!!") < 1.0);
    }
}

#[test]
fn scores_are_symmetric_in_range_and_unchanged_by_caches() {
    let words: Vec<_> = "the a of not dog dogs hound BBC British Broadcasting Corporation John Smith well-known well known \
        smart phone smartphone 4 four bought purchased , . 's é 東京"
        .split(' ')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || {
        (0..random.usize(1..12))
            .map(|_| words[random.usize(..words.len())])
            .collect::<Vec<_>>()
            .join(" ")
    };
    let pairs: Vec<_> = (0..500).map(|_| (text(), text())).collect();
    for f in MEASURES {
        let (forward, backward) = (Db::new(), Db::new());
        let scores: Vec<_> = pairs
            .iter()
            .map(|(a, b)| score(&forward, f, a, b))
            .collect();
        for ((a, b), expected) in pairs.iter().zip(scores).rev() {
            assert!((0.0..=1.0).contains(&expected));
            assert_eq!(score(&backward, f, b, a), expected, "{f}: {a} / {b}");
            assert_eq!(score(&backward, f, a, b), expected, "{f}: {a} / {b}");
        }
    }
}

#[test]
fn numbers_and_blobs_are_read_as_text() {
    let db = Db::new();
    let sql = "SELECT sts_align(42, '42'), sts_align(1e100, CAST(1e100 AS TEXT)), sts_align(CAST('cat' AS BLOB), 'cats')";
    assert_eq!(db.show(sql), "1|1|1");
    db.fails(
        "SELECT sts_align('a', x'ff00')",
        [],
        &["sts_align: argument 2", "BLOB"],
    );
}

#[test]
fn over_long_text_is_refused_and_the_connection_lives_on() {
    let db = Db::new();
    for f in MEASURES {
        let sql = format!("SELECT {f}('tide', ?)");
        let (limit, shown) = match f {
            "sts_align" | "sts_iac" => (2000, "2,000 tokens"),
            _ => (50_000, "50,000 tokens"),
        };
        assert!(db.get::<f64>(&sql, ["tide ".repeat(limit)]) <= 1.0);
        db.fails(&sql, ["tide ".repeat(limit + 1)], &[f, "argument 2", shown]);
        db.fails(&sql, ["a".repeat(5 << 20)], &["4 MB"]);
        assert_eq!(score(&db, f, "tide", "tide"), 1.0);
    }
}

#[test]
fn bad_options_are_told_what_would_work() {
    let db = Db::new();
    for (options, parts) in [
        (
            r#"{"stopword":[]}"#,
            &["argument 3", "unknown option 'stopword'", "'stopwords'"][..],
        ),
        (
            r#"{"paraphrases":7}"#,
            &["'paraphrases' must be a resource name"],
        ),
        (r#"{"paraphrases":"ppdb"}"#, &["'ppdb'", "'wordnet'"]),
        (
            r#"{"stopwords":["wordnet"]}"#,
            &["'wordnet'", "'english33'"],
        ),
        (r#"{"input":"json"}"#, &["'auto', 'text'"]),
        (r#"{"alpha":2}"#, &["unknown option"]),
        ("[]", &["JSON object"]),
        ("{", &["JSON object"]),
    ] {
        db.fails("SELECT sts_align('a', 'b', ?)", [options], parts);
        db.fails("SELECT * FROM sts_alignment('a', 'b', ?)", [options], parts);
    }
    db.fails(
        "SELECT sts_iac('a', 'b', 'glov')",
        [],
        &["sts_iac: unknown backend 'glov' (available: 'builtin')"],
    );
    db.fails(
        "SELECT * FROM sts_alignment('a')",
        [],
        &["argument 2 (b) is missing"],
    );
}

#[test]
fn options_may_differ_between_calls_and_rows() {
    let sql = r#"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20)
        SELECT count(DISTINCT sts_iac('cat', 'kitten', 'builtin', json_object('alpha', i / 40.0))),
               sum(sts_align('car', 'auto')), sum(sts_align('car', 'auto', '{"paraphrases":[]}')) FROM n"#;
    assert_eq!(Db::new().show(sql), "20|20|0");
}

#[test]
fn correlations_skip_nulls_and_are_null_where_undefined() {
    let db = Db::new();
    let both = |values: &str| {
        db.show(&format!("SELECT sts_pearson(column1, column2), sts_spearman(column1, column2) FROM (VALUES {values})"))
    };
    assert_eq!(
        both("(1, 1), (2, 4), ('3', 9), (NULL, 0), (4, 100)"),
        "0.815978|1"
    );
    assert_eq!(
        both("(1, 3), (2, 2), (2, 1), (3, 0)"),
        "-0.948683|-0.948683"
    );
    assert_eq!(both("(1e9 + 1, 1), (1e9 + 2, 2), (1e9 + 3, 3)"), "1|1");
    for undefined in ["(1, 2)", "(1, 2), (1, 3)", "(NULL, 1)"] {
        assert_eq!(both(undefined), "|");
    }
    db.fails(
        "SELECT sts_pearson('gold', 1)",
        [],
        &["argument 1", "'gold'"],
    );
}

#[test]
fn version_is_the_crates() {
    assert_eq!(
        Db::new().show("SELECT sts_version()"),
        env!("CARGO_PKG_VERSION")
    );
}
