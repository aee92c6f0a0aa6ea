use super::*;
use crate::Measure;
use crate::lexicon::{PairList, Paraphrases};
use crate::text::Sentence;
use std::sync::Arc;

fn score_with(scorer: &mut Scorer, a: &str, b: &str) -> f64 {
    let mut prepare = |text| scorer.prepare(&Sentence::plain(text, Scorer::HYPHENS).unwrap());
    let (a, b) = (prepare(a), prepare(b));
    scorer.score(&a, &b)
}

fn score(a: &str, b: &str) -> f64 {
    score_with(&mut Scorer::default(), a, b)
}

#[test]
fn a_paraphrase_outscores_a_related_text_and_that_an_unrelated_one() {
    let text = "A child is riding a bicycle down the road.";
    let paraphrase = score(text, "A kid rides a bike along the street.");
    let related = score(text, "A man is driving a truck.");
    let unrelated = score(text, "Interest rates fell again in May.");
    assert!(paraphrase > related + 0.1 && related > unrelated + 0.1);
}

#[test]
fn equal_texts_score_one_and_blank_ones_zero() {
    for text in ["to be", "???", "Привет, мир", "🌧"] {
        assert_eq!(score(text, &text.to_uppercase()), 1.0);
        assert_eq!(score(text, " "), 0.0);
    }
    assert_eq!(score("???", "!!!"), 0.0);
}

#[test]
fn what_the_table_does_not_know_still_counts() {
    for (a, b) in [
        ("Say привет", "Say пока"),
        ("Weather: 🌧", "Weather: 🌞"),
        ("Part XK-410B", "Part XK-411B"),
        ("Part a1b2", "Part b1a2"),
        ("It is -5 outside", "It is 5 outside"),
        ("Learn C++", "Learn C#"),
        ("Up 5%", "Up $5"),
    ] {
        assert!(score(a, &format!("{a}.")) > 0.99, "{a}");
        assert!(score(a, b) < 0.97, "{a}");
    }
}

#[test]
fn a_users_paraphrases_are_full_matches_in_any_inflection() {
    let list: PairList = [("SKU", "item"), ("gadget", "widget"), ("nae", "not")]
        .into_iter()
        .collect();
    let mut scorer = Scorer::new(Paraphrases {
        wordnet: false,
        lists: vec![Arc::new(list)],
    });
    for (a, b) in [
        ("Scan the sku", "Scan the item"),
        ("Gadgets", "Widgets"),
        ("It is nae ready", "It is not ready"),
    ] {
        assert!(score(a, b) < 0.9);
        assert!(score_with(&mut scorer, a, b) > 0.99, "{a}");
    }
}

#[test]
fn scores_are_symmetric_in_range_and_blind_to_what_was_scored_before() {
    let words = "the a not cat dogs ran quickly Paris 12 -3 5kg C++ 🌧 да , ? can't xqzv";
    let words: Vec<_> = words.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(9);
    let mut text = || {
        let picks = (0..rng.usize(1..40)).map(|_| words[rng.usize(..words.len())]);
        picks.collect::<Vec<_>>().join(" ")
    };
    let mut used = Scorer::default();
    for _ in 0..300 {
        let (a, b) = (text(), text());
        let fresh = score(&a, &b);
        assert!((0.0..=1.0).contains(&fresh));
        assert_eq!(fresh, score_with(&mut used, &b, &a), "{a} / {b}");
    }
}

#[test]
fn scores_match_those_of_the_training_code() {
    let lines = include_str!("../../../resources/model/parity.tsv").lines();
    let rows: Vec<Vec<_>> = lines.map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() >= 20);
    for row in rows {
        let (expected, found) = (row[0].parse::<f64>().unwrap(), score(row[1], row[2]));
        assert!((found - expected).abs() < 5e-4, "{found} for {row:?}");
    }
}

#[test]
fn texts_with_the_same_words_score_exactly_one() {
    assert_eq!(score("We'll need three.", "we will need 3"), 1.0);
}
