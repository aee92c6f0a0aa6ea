//! `sts_same` with an encoder, which may account for a rewording and for nothing else.
//!
//! An encoder finds `5 kg` like `6 kg`, and `is safe` like `is not safe`. So it is asked only about
//! English texts that have no conflict, and the same numbers, names and negations. It is as blind to
//! `the files` against `the files and folders`, so one of the texts must be in a speaker's own words:
//! in messages, titles and rules, over one in ten of the merges that it would add is wrong.

use super::differences::{Difference, Reason, Register};
use super::inputs::Inputs;
use super::judge::{Judge, Text};
use super::linker::links::Node;
use super::report::Account;
use super::verdict::{DEFAULT_THRESHOLD, Verdict};
use crate::Measure;
use crate::analysis::mark;
use crate::learn::sigmoid;
use crate::lexicon::word_lists::WordClass;
use crate::measures::fusion::{FusionRule, Requirement, Similarity};
use crate::measures::in_order;
use crate::measures::score::ScoreText;
use crate::text::Sentence;
use std::ops::ControlFlow;

/// Of a logistic regression, as `resources/build/same/encoder.py` fits it: the bias, and the weights
/// of the built-in score, of the similarity, and of being a minimal pair.
const WEIGHTS: [f64; 4] = include!("../../../resources/same/encoder.json");
/// It was fitted on pairs with at least this built-in score, and raises no other.
const LEAST_RAISED: f64 = 0.2;
/// Nor any that share no telling word, or only one while one text asks and the other states.
const MOST_SLIGHT: f32 = 5.0;

impl Judge {
    pub(crate) const FUSION_RULE: FusionRule<Self> = FusionRule {
        compare: |judge, texts, similarity, enough| judge.fuse(texts, similarity, enough),
        // Any pair that can be raised has no conflict, and a search from one half looks for all those.
        requirement: |threshold| Requirement::Score(threshold.min(0.5)),
    };

    /// The built-in score, or more if the encoder accounts for the differences.
    fn fuse(&self, texts: [&Text; 2], similarity: Similarity, enough: f64) -> f64 {
        let least = least_own(enough, similarity);
        let own = self.compare_from(texts[0], texts[1], least);
        let Some(register) = (own >= least.max(LEAST_RAISED))
            .then(|| self.rewording(texts))
            .flatten()
        else {
            return own;
        };
        let values = [1.0, own, similarity.0, register.is_minimal_pair.into()];
        own.max(sigmoid(
            values.iter().zip(WEIGHTS).map(|(x, w)| x * w).sum(),
        ))
    }

    /// How carefully two texts are worded, if an encoder may account for all that differs.
    pub(super) fn rewording(&self, texts: [&Text; 2]) -> Option<Register> {
        let (lengths, mut found) = (texts.map(|text| text.reading.items.len()), None);
        if lengths.contains(&0) {
            return None;
        }
        self.for_each_passage(texts, |passage| {
            // What is set aside, such as a footer, would make any two texts alike to the encoder.
            if passage.items.map(<[_]>::len) == lengths && passage.screen().is_none() {
                found = passage.examine(&self.words, register_of_rewording);
            }
            ControlFlow::Break(())
        });
        found
    }

    /// Gives an account the scores that the two texts have with an encoder.
    pub(crate) fn add_similarity(
        &mut self,
        account: &mut Account,
        sentences: [&Sentence; 2],
        similarity: Similarity,
    ) {
        let [a, b] = &sentences.map(|sentence| self.prepare(sentence));
        let (own, mut may_account) = (account.report.same, false);
        account.report.same = in_order(a, b, |a, b| {
            may_account = (LEAST_RAISED..DEFAULT_THRESHOLD).contains(&own)
                && self.rewording([a, b]).is_some();
            self.fuse([a, b], similarity, 0.0)
        });
        account.report.score = in_order(a, b, |a, b| {
            let [a, b] = [a, b].map(|text| ScoreText::new(&self.words, text.reading.clone()));
            a.fuse(&b, &self.words, similarity)
        });
        if account.report.same >= DEFAULT_THRESHOLD {
            account.unexplained.clear();
        }
        account.encoder = Some((similarity.0, may_account));
    }
}

/// A little under the least built-in score that this similarity could raise to `threshold`.
fn least_own(threshold: f64, similarity: Similarity) -> f64 {
    let [bias, per_own, per_similarity, if_minimal] = WEIGHTS;
    let logit = (threshold / (1.0 - threshold)).ln();
    let least =
        (logit - bias - if_minimal.max(0.0) - per_similarity * similarity.0) / per_own - 0.01;
    least.max(LEAST_RAISED).min(threshold)
}

fn register_of_rewording(verdict: &Verdict<'_, '_>) -> Option<Register> {
    let is_fact = |node: &Node<'_>| {
        node.class >= WordClass::Name
            || node.class == WordClass::Sign
            || node.denies()
            || node.is_name_like()
            || node.has(mark::LITERAL)
    };
    let nodes = verdict.links.sides.iter().flatten();
    let mut differing = nodes.filter(|node| !node.is_frame && !node.is_matched());
    // With the same content words, an encoder finds two texts alike whatever their grammar says.
    let is_reworded = (differing.clone()).any(|node| node.class.is_content() && !node.is_echo());
    if verdict.ceiling().is_some()
        || verdict.links.is_foreign
        || !is_reworded
        || differing.any(is_fact)
    {
        return None;
    }
    let mut found = None::<Register>;
    let start = |_: &Inputs, register| {
        found = Some(register);
        |difference: Difference, _: &Inputs| (difference.reason != Reason::Contrary).then_some(())
    };
    verdict
        .describe(start, || true)
        .and(found)
        .filter(|it| it.is_conversation && it.slightness <= MOST_SLIGHT)
}
