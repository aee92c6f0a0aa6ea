//! What `sts_same`, `sts_conflicts` and `sts_explain` promise about meaning.
//!
//! The cases are in `tests/meaning/`. The network is never fitted on their sentences.

use std::collections::HashSet;
use sts::annotation::sentence;
use sts::lexicon::{PairList, Paraphrases};
use sts::same::{DEFAULT_THRESHOLD, Judge, Kind, Report};
use sts::{Measure, explain::explain};
use unicode_width::UnicodeWidthStr;

const APART: &str = include_str!("meaning/apart.txt");
const DISTINCT: &str = include_str!("meaning/distinct.txt");
const QUALIFIED: &str = include_str!("meaning/qualified.txt");
const MERGED: &str = include_str!("meaning/merged.txt");

fn cases<const N: usize>(file: &str) -> impl Iterator<Item = [&str; N]> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split(" | ").collect::<Vec<_>>().try_into().unwrap())
}

fn all_pairs() -> impl Iterator<Item = [&'static str; 2]> {
    let apart = cases(APART).map(|[_, a, b]| [a, b]);
    apart.chain(cases(DISTINCT)).chain(cases(MERGED))
}

fn report(judge: &mut Judge, a: &str, b: &str) -> Report {
    let [a, b] = [a, b].map(|text| sentence(text, Judge::HYPHENS).unwrap());
    judge.report(&a, &b)
}

fn explained(a: &str, b: &str) -> String {
    explain([a, b], &report(&mut Judge::default(), a, b))
}

/// Fails with every case that does not hold, not just the first.
fn check<const N: usize>(file: &str, holds: impl Fn([&str; N], &Report) -> bool) {
    let mut judge = Judge::default();
    let failures = cases::<N>(file).filter_map(|case| {
        let report = report(&mut judge, case[N - 2], case[N - 1]);
        (!holds(case, &report)).then(|| format!("{case:?}: {} {:?}", report.same, report.conflicts))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Texts made of the words of the cases, and of signs and numbers that have rules of their own.
fn jumbles(seed: u64) -> impl FnMut() -> String {
    let awkward =
        "- . : ( ) $ 's n't no 5 -3 hundred twenty and may am k by ago will \u{301} \u{1B} 東 \n";
    let words: Vec<_> = all_pairs()
        .flatten()
        .flat_map(|text| text.split(' '))
        .collect();
    let awkward: Vec<_> = awkward.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    move || {
        let mut text = String::new();
        for _ in 0..rng.usize(..12) {
            let source = if rng.bool() { &words } else { &awkward };
            text.extend([
                source[rng.usize(..source.len())],
                ["", " ", " "][rng.usize(..3)],
            ]);
        }
        text
    }
}

#[test]
fn a_conflict_is_named_and_keeps_texts_apart() {
    check(APART, |[kind, _, _], report| {
        report.same < 0.5 && report.conflicts.iter().any(|c| c.kind.name() == kind)
    });
}

#[test]
fn a_word_that_narrows_a_text_keeps_it_apart() {
    check(QUALIFIED, |[_, _], report| report.same < 0.5);
}

#[test]
fn other_differences_of_meaning_are_not_merged() {
    check(DISTINCT, |[_, _], report| report.same < DEFAULT_THRESHOLD);
}

#[test]
fn rewordings_are_merged_with_no_conflict() {
    check(MERGED, |[_, _], report| {
        report.same >= DEFAULT_THRESHOLD && report.conflicts.is_empty()
    });
}

#[test]
fn scores_match_those_of_the_training_code() {
    let lines = include_str!("../resources/same/parity.tsv").lines();
    let rows: Vec<Vec<_>> = lines.map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() >= 20);
    let mut judge = Judge::default();
    for row in rows {
        let found = report(&mut judge, row[1], row[2]).same;
        assert!(
            (found - row[0].parse::<f64>().unwrap()).abs() < 5e-4,
            "{found} for {row:?}"
        );
    }
}

#[test]
fn results_depend_neither_on_the_order_of_a_pair_nor_on_earlier_texts() {
    let mut used = Judge::default();
    for [a, b] in all_pairs() {
        let (forward, mut backward) =
            (report(&mut used, a, b), report(&mut Judge::default(), b, a));
        assert_eq!(forward.same, backward.same, "{a} | {b}");
        backward
            .conflicts
            .iter_mut()
            .for_each(|c| c.spans.reverse());
        assert_eq!(forward.conflicts.len(), backward.conflicts.len());
        assert!(
            forward
                .conflicts
                .iter()
                .all(|c| backward.conflicts.contains(c))
        );
    }
}

#[test]
fn texts_that_differ_only_in_numbers_score_under_one_half() {
    let numbers = [
        "seven", "8", "0.7", "1,200", "A6", "4th", "nine", "11:30", "13", "2k", "forty", "X19",
    ];
    let (mut judge, mut jumble, mut checked) = (Judge::default(), jumbles(1), 0);
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let frame = [jumble(), jumble(), jumble()];
        let [(a, p), (b, q)] = [(); 2].map(|()| {
            let [m, n] = [(); 2].map(|()| rng.usize(..numbers.len()));
            let text = [
                &frame[0], numbers[m], "by", &frame[1], numbers[n], "by", &frame[2],
            ];
            (text.join(" "), HashSet::from([m, n]))
        });
        if p.is_disjoint(&q) {
            assert!(report(&mut judge, &a, &b).same < 0.5, "{a:?} {b:?}");
            checked += 1;
        }
    }
    assert!(checked > 2000);
}

#[test]
fn a_users_paraphrase_counts_as_a_match_and_lifts_a_conflict() {
    let list = PairList::from_iter([("sku", "item"), ("Ghent", "Porto"), ("A17", "B52")]);
    let mut taught = Judge::new(Paraphrases {
        wordnet: false,
        lists: vec![list.into()],
    });
    for (a, b) in [
        ("Where is this sku?", "Where is this item?"),
        ("Trains to Ghent", "Trains to Porto"),
        ("Reorder A17", "Reorder B52"),
    ] {
        assert!(
            report(&mut Judge::default(), a, b).same < DEFAULT_THRESHOLD,
            "{a}"
        );
        let report = report(&mut taught, a, b);
        assert!(
            report.same >= DEFAULT_THRESHOLD && report.conflicts.is_empty(),
            "{a}"
        );
    }
}

#[test]
fn parses_settle_roles_that_word_order_does_not() {
    let parsed = |words: [(&str, &str); 3], verb: usize| {
        let tokens = words.map(|(word, dep)| match dep {
            "root" => serde_json::json!({"word": word, "dep": dep}),
            _ => serde_json::json!({"word": word, "dep": dep, "head": verb}),
        });
        serde_json::json!({"scheme": "ud", "tokens": tokens}).to_string()
    };
    let has_swap = |a: &str, b: &str| {
        let conflicts = report(&mut Judge::default(), a, b).conflicts;
        conflicts
            .iter()
            .any(|conflict| conflict.kind == Kind::Roles)
    };
    let plain = parsed([("Owls", "nsubj"), ("hunt", "root"), ("mice", "obj")], 1);
    let fronted = parsed([("Owls", "obj"), ("mice", "nsubj"), ("hunt", "root")], 2);
    let inverted = parsed([("Mice", "obj"), ("hunt", "root"), ("owls", "nsubj")], 1);
    assert!(has_swap(&plain, &fronted) && !has_swap("Owls hunt mice", "Owls mice hunt"));
    assert!(!has_swap(&plain, &inverted) && has_swap("Owls hunt mice", "Mice hunt owls"));
}

#[test]
fn an_explanation_draws_crossing_links_and_names_the_conflict() {
    let text = explained("Ana owes Ben money.", "Ben owes Ana cash today.");
    let expected = [
        "a  Ana owes Ben money.",
        "   ╰───┼────┼╮  ",
        "   ",
        "b  Ben owes Ana cash",
        "",
    ];
    assert!(
        text.lines()
            .zip(expected)
            .all(|(line, start)| line.starts_with(start)),
        "{text}"
    );
    assert!(text.contains("only in b  today\n"), "{text}");
    assert!(
        text.contains("roles: \"Ana owes Ben\" vs \"Ben owes Ana\""),
        "{text}"
    );
    assert!(text.ends_with("not the same"));
}

#[test]
fn any_explanation_fits_a_terminal_and_a_conflict_means_under_one_half() {
    let (mut judge, mut jumble) = (Judge::default(), jumbles(3));
    let long = |word: &str| format!("{0}{word} {0}", "the tide rose, ".repeat(240));
    let mut pairs = vec![
        [long("early"), long("late")],
        ["東京".repeat(500), "a\u{301}\u{301}".repeat(900)],
        ["no 1 ".repeat(1000), "2 not ".repeat(1000)],
    ];
    for _ in 0..3000 {
        let [x, y, z] = [(); 3].map(|()| jumble());
        pairs.extend([[format!("{x} {y} {z}"), format!("{z} {y} {x}")], [x, y]]);
    }
    for [a, b] in &pairs {
        let report = report(&mut judge, a, b);
        assert!((0.0..=1.0).contains(&report.same));
        assert!(
            report.conflicts.is_empty() || report.same < 0.5,
            "{a:?} {b:?}"
        );
        let text = explain([a, b], &report);
        let is_tidy = |line: &str| line.width() < 80 && !line.contains(char::is_control);
        assert!(
            text.lines().count() < 90 && text.lines().all(is_tidy),
            "{text}"
        );
    }
    assert!(explained(&pairs[0][0], &pairs[0][1]).contains('×'));
}
