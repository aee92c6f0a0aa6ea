//! The verdict on one passage: its links, its conflicts, and what the head makes of them.

use super::adjustment::{Adjustment, Evidence};
use super::features::Features;
use super::links::Links;
use super::rules::conflicts;
use super::rules::findings::Findings;
use super::rules::parses::Role;
use super::{ceilings, extraction, head};
use crate::analysis::{Item, Pooled};
use crate::lexicon::word_cache::WordCache;

/// The most that a passage scores if it is too far apart for a closer look.
pub(crate) const HOPELESS: f64 = 0.01;

/// Texts whose pooled vectors have a lower cosine than this are not looked at any closer,
/// unless one is so short that a single slip or spelt-out number could be the cause.
const UNRELATED: f32 = 0.3;
const SHORT: usize = 5;

/// The score of texts that are too far apart for a closer look.
#[inline]
pub(crate) fn screen(cosine: f32, items: [&[Item]; 2]) -> Option<f64> {
    let is_unrelated = cosine < UNRELATED && items[0].len().min(items[1].len()) > SHORT;
    is_unrelated.then(|| HOPELESS * f64::from(cosine))
}

/// A part of each text, which stand for each other.
pub(crate) struct Passage<'a> {
    pub items: [&'a [Item]; 2],
    pub parses: Option<[&'a [Role]; 2]>,
    pub pooled: [&'a Pooled; 2],
}

impl Passage<'_> {
    /// Its score, if it is too far apart for a closer look.
    #[inline]
    pub fn screen(&self) -> Option<f64> {
        screen(self.pooled[0].cosine(self.pooled[1]), self.items)
    }

    #[inline]
    pub fn examine<T>(&self, words: &WordCache, then: impl FnOnce(&Verdict<'_, '_>) -> T) -> T {
        self.examine_from(words, 0.0, then)
            .expect("every ceiling is over 0")
    }

    /// Gives up as soon as a ceiling shows that the score is under `enough`.
    #[inline]
    pub fn examine_from<T>(
        &self,
        words: &WordCache,
        enough: f64,
        then: impl FnOnce(&Verdict<'_, '_>) -> T,
    ) -> Option<T> {
        let (mut links, mut findings) = (Links::default(), Findings::default());
        links.fill(words, self.items);
        conflicts::find(&mut links, self.parses, &mut findings);
        let ceiling = ceilings::of(&links, &findings, self.pooled[0].cosine(self.pooled[1]));
        if ceiling.is_some_and(|ceiling| ceiling <= enough) {
            return None;
        }
        let features = extraction::measure(&links, &findings, self.pooled.map(|it| &it.direction));
        Some(then(&Verdict {
            logit: head::logit(&features.roots()),
            ceiling,
            links: &links,
            findings: &findings,
            features: &features,
        }))
    }
}

/// All that is known of a passage.
pub(crate) struct Verdict<'a, 'w> {
    pub links: &'a Links<'w>,
    pub findings: &'a Findings,
    pub features: &'a Features,
    logit: f64,
    ceiling: Option<f64>,
}

impl Verdict<'_, '_> {
    pub fn evidence(&self) -> Evidence {
        Evidence::of_passage(self.logit, self.ceiling, self.features, self.links)
    }

    #[inline]
    pub fn score(&self, adjustment: Option<&Adjustment>) -> f64 {
        score(
            adjustment.map_or(self.logit, |it| it.logit(&self.evidence())),
            self.ceiling,
        )
    }
}

/// The score that these log-odds give under a ceiling.
#[inline]
pub(crate) fn score(logit: f64, ceiling: Option<f64>) -> f64 {
    let probability = head::probability(logit);
    ceiling.map_or(probability, |ceiling| squeeze(probability, ceiling))
}

/// Squeezes the top of the range under `ceiling`, keeping the order of scores.
fn squeeze(probability: f64, ceiling: f64) -> f64 {
    let knee = ceiling - 0.15;
    probability.min(knee + (probability - knee) * 0.14 / (1.0 - knee))
}
