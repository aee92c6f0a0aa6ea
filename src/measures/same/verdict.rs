//! The verdict on one passage: its links, its conflicts, and the cost of its differences.

use super::adjustment::{Adjustment, Evidence};
use super::costs::CostModel;
use super::differences::{self, Context, Difference, Register, Visitor};
use super::inputs::{Inputs, input};
use super::linker::frames::KnownFrames;
use super::linker::links::Links;
use super::rules::findings::Findings;
use super::rules::parses::ParseRole;
use super::rules::{conflicts, vetoes};
use crate::analysis::{Item, Pooled};
use crate::learn::sigmoid;
use crate::lexicon::word_cache::WordCache;
use std::cell::Cell;

/// The score from which two texts are merged, unless the user chooses another.
pub const DEFAULT_THRESHOLD: f64 = 0.8;
/// What a conflict or a veto keeps a score under.
const APART: f64 = 0.5;
/// The most that a passage scores if it is too far apart for a closer look.
pub(crate) const HOPELESS: f64 = 0.01;

/// The most that a passage scores if a difference in it has too little reason.
const UNACCOUNTED: f64 = 0.79;
/// If its content words alone leave a score under this, the lesser differences are not priced.
const REMOTE: f64 = 0.1;
/// Once a score is under this, no further difference is.
const NEGLIGIBLE: f64 = 0.008;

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
    pub parses: Option<[&'a [ParseRole]; 2]>,
    pub frames: [Option<&'a KnownFrames>; 2],
    pub pooled: [&'a Pooled; 2],
}

impl Passage<'_> {
    /// Its score, if it is too far apart for a closer look.
    #[inline]
    pub fn screen(&self) -> Option<f64> {
        screen(self.pooled[0].cosine(self.pooled[1]), self.items)
    }

    /// Links the words and applies the rules. The result is large, so it is lent and not returned.
    #[inline]
    pub fn examine<T>(&self, words: &WordCache, then: impl FnOnce(&Verdict<'_, '_>) -> T) -> T {
        let (mut links, mut findings) = (Links::default(), Findings::default());
        links.fill(words, self.items, self.frames);
        conflicts::find(&mut links, self.parses, &mut findings);
        then(&Verdict {
            veto: vetoes::find(&links),
            links: &links,
            findings: &findings,
            pooled: self.pooled,
        })
    }
}

/// All that is known of a passage.
pub(crate) struct Verdict<'a, 'w> {
    pub links: &'a Links<'w>,
    pub findings: &'a Findings,
    pub veto: Option<Difference>,
    pooled: [&'a Pooled; 2],
}

impl Verdict<'_, '_> {
    /// What the score stays under, whatever the differences cost.
    pub fn ceiling(&self) -> Option<f64> {
        (self.veto.is_some() || !self.findings.clashes.is_empty()).then_some(APART)
    }

    /// Gives `start` the inputs that all differences share, and gives each difference to the
    /// visitor that it returns.
    pub fn describe<V: Visitor>(
        &self,
        start: impl FnOnce(&Inputs, Register) -> V,
        wants_rest: impl FnOnce() -> bool,
    ) -> Option<()> {
        let context = Context::of(self.links, self.pooled.map(|it| &it.direction));
        let mut shared = Inputs::default();
        context.describe(self.links, self.findings, &mut shared);
        if let Some(veto) = self.veto {
            shared.category(input!("veto"), veto.change as u64);
        }
        let visitor = start(&shared, context.register);
        differences::visit(self.links, self.findings, &context, visitor, wants_rest)
    }

    /// Visits each difference with its strict cost, and returns the chance that the two are the same,
    /// or any under `enough` if it is.
    ///
    /// A cost is the odds that the difference changes the meaning. The strict one is scaled by the
    /// reason that it has, and only that can allow a merge. Under the bar the network's own costs
    /// order the pairs.
    pub fn price(
        &self,
        model: &CostModel,
        enough: f64,
        mut visit: impl FnMut(Difference, f32),
    ) -> f64 {
        let totals = &Cell::new([1.0 + f64::from(model.floor); 2]);
        let chance = || {
            let [likely, strict] = totals.get();
            (UNACCOUNTED / likely).max(1.0 / strict)
        };
        let start = |context: &Inputs, register: Register| {
            let shared = model.shared(context);
            move |difference: Difference, inputs: &Inputs| {
                let likely = model.cost(&shared, inputs);
                let (strict, sums) = (likely * register.factor(difference.reason), totals.get());
                totals.set([sums[0] + f64::from(likely), sums[1] + f64::from(strict)]);
                visit(difference, strict);
                (chance() >= enough.max(NEGLIGIBLE)).then_some(())
            }
        };
        self.describe(start, || chance() >= REMOTE);
        chance()
    }

    pub fn evidence(&self, model: &CostModel) -> Evidence {
        let probability = self.price(model, 0.0, |_, _| ());
        let logit = (probability / (1.0 - probability)).ln();
        let cosine = self.pooled[0].cosine(self.pooled[1]);
        Evidence::of_passage(logit, self.ceiling(), self.links, self.findings, cosine)
    }

    /// The score, or any that is under `enough` if the score is.
    #[inline]
    pub fn score(&self, model: &CostModel, adjustment: Option<&Adjustment>, enough: f64) -> f64 {
        let ceiling = self.ceiling();
        if ceiling.is_some_and(|ceiling| ceiling <= enough) {
            return 0.0;
        }
        if let Some(adjustment) = adjustment {
            return score(adjustment.logit(&self.evidence(model)), ceiling);
        }
        under(self.price(model, enough, |_, _| ()), ceiling)
    }
}

/// The score that these log-odds give under a ceiling.
#[inline]
pub(crate) fn score(logit: f64, ceiling: Option<f64>) -> f64 {
    under(sigmoid(logit), ceiling)
}

/// Squeezes the top of the range under `ceiling`, keeping the order of scores.
fn under(probability: f64, ceiling: Option<f64>) -> f64 {
    ceiling.map_or(probability, |ceiling| {
        let knee = ceiling - 0.15;
        probability.min(knee + (probability - knee) * 0.14 / (1.0 - knee))
    })
}
