//! What a user's own verdicts can change: a few named features, on top of the built-in verdict.

use super::features::Features;
use super::links::Links;
use crate::text::Key;
use foldhash::HashMap;

type Value = fn(&Features) -> f32;

/// Stored models name these, so each keeps its meaning in every release. Their roots are used.
#[rustfmt::skip]
const LASTING: [(&str, Value); 16] = [
    ("apart", |it| it.pair.apart),
    ("added", |it| it.sides[0].missing),
    ("added_to_both", |it| it.sides[1].missing),
    ("added_share", |it| it.sides[0].missing_share),
    ("added_nouns", |it| it.sides[0].nouns + it.sides[1].nouns),
    ("added_verbs", |it| it.sides[0].verbs + it.sides[1].verbs),
    ("added_qualifiers", |it| it.sides[0].qualifiers + it.sides[1].qualifiers),
    ("added_clauses", |it| it.sides[0].clauses + it.sides[1].clauses),
    ("added_names", |it| it.sides[0].names + it.sides[1].names),
    ("added_numbers", |it| it.sides[0].numbers + it.sides[1].numbers),
    ("added_literals", |it| it.sides.iter().map(|side| side.literals + side.unknown + side.signs).sum()),
    ("added_negators", |it| it.sides[0].negators + it.sides[1].negators),
    ("replaced", |it| it.pair.replaced),
    ("reordered", |it| it.pair.crossings),
    ("other_question", |it| it.pair.other_question + it.pair.one_has_question),
    ("shared", |it| it.pair.shared),
];

/// The built-in view of the passage in which two texts differ most.
#[derive(Debug, Clone, Default)]
pub(crate) struct Evidence {
    /// The built-in log-odds, before any ceiling.
    pub logit: f64,
    /// What a conflict or an unreadable word keeps the score under, whatever is fitted.
    pub ceiling: Option<f64>,
    /// In the order of [`Evidence::names`].
    pub features: [f32; LASTING.len()],
    /// The words of either text that have no equal in the other, sorted, each once.
    pub words: Vec<String>,
}

impl Evidence {
    pub fn names() -> [&'static str; LASTING.len()] {
        LASTING.map(|it| it.0)
    }

    pub(super) fn new(
        logit: f64,
        ceiling: Option<f64>,
        features: &Features,
        links: &Links<'_>,
    ) -> Self {
        let differing = links
            .sides
            .iter()
            .flatten()
            .filter(|node| !node.is_frame && node.gap() > 0.0);
        let mut words: Vec<String> = differing
            .map(|node| node.word.said.as_str().into())
            .collect();
        words.sort_unstable();
        words.dedup();
        words.retain(|word| !word.is_empty());
        Self {
            logit,
            ceiling,
            features: LASTING.map(|it| it.1(features).max(0.0).sqrt()),
            words,
        }
    }
}

/// Weights for each part of the [`Evidence`]. Their sum takes the place of the built-in log-odds.
#[derive(Debug, Clone, Default)]
pub(crate) struct Adjustment {
    pub bias: f64,
    /// 1 keeps the built-in verdict.
    pub logit: f64,
    pub features: [f64; LASTING.len()],
    /// By the key of the word.
    pub words: HashMap<Key, f64>,
}

impl Adjustment {
    pub fn logit(&self, evidence: &Evidence) -> f64 {
        let features = self
            .features
            .iter()
            .zip(evidence.features)
            .map(|(weight, value)| weight * f64::from(value));
        let words = evidence
            .words
            .iter()
            .filter_map(|word| self.words.get(&Key::of(word)));
        self.bias + self.logit * evidence.logit + features.sum::<f64>() + words.sum::<f64>()
    }
}
