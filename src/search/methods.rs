//! What search knows of each measure: which pairs are not worth scoring.
//!
//! The floors and weights here are fitted to the measures. After a change to the built-in model,
//! check them with the benchmark's `recall` section.

use super::candidates::closeness::Limits;
use super::candidates::prefix_filter::LinkRule;
use super::sketch::builder::SketchBuilder;
use super::sketch::outline::WordOutline;
use super::sketch::store::ClosenessWeights;
use crate::Measure;
use crate::analysis::Analysis;
use crate::lexicon::Paraphrases;
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::measures::align::Aligner;
use crate::measures::iac::Iac;
use crate::measures::same::{self, ContentWord, Judge};
use crate::measures::score::Scorer;

/// Adds what a sketch holds of a text to a builder.
pub(crate) type Describe<M> = fn(&M, &<M as Measure>::Text, &mut SketchBuilder);

/// Which engine finds a measure's candidates, and what it needs to know.
pub(crate) enum Route<M: Measure> {
    AllPairs,
    PrefixFilter(LinkRule<M>),
    Sketches(Describe<M>, Limits),
}

impl<M: Measure> Route<M> {
    fn sketches(exact: bool, describe: Describe<M>, limits: Limits) -> Self {
        if exact {
            Self::AllPairs
        } else {
            Self::Sketches(describe, limits)
        }
    }
}

/// A measure that can be searched by.
pub(crate) trait Findable: Measure + Sized {
    /// The threshold when the user gives none.
    const DEFAULT_THRESHOLD: f64;

    /// How to find the pairs at or above a threshold; with `exact`, all of them.
    fn route(&self, threshold: f64, exact: bool) -> Route<Self>;

    /// A copy for another thread; none if it reads a store, which only the calling thread may.
    fn fork(&self) -> Option<Self>;

    /// The paraphrases in use, if it takes any.
    fn user_paraphrases(&self) -> Option<&Paraphrases>;
}

impl Findable for Aligner {
    const DEFAULT_THRESHOLD: f64 = 0.8;

    /// The score is the harmonic mean of the two shares.
    fn route(&self, threshold: f64, _exact: bool) -> Route<Self> {
        let shares = [threshold / (2.0 - threshold), threshold];
        Route::PrefixFilter(LinkRule {
            offer: Self::offer,
            seek: Self::seek,
            shares,
        })
    }

    fn fork(&self) -> Option<Self> {
        Some(self.fresh())
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        Some(self.paraphrases())
    }
}

impl Findable for Iac {
    const DEFAULT_THRESHOLD: f64 = 0.8;

    /// Equal lemmas count 1 each. The others seldom add more than 0.4, and 0.35 for each of them.
    fn route(&self, threshold: f64, exact: bool) -> Route<Self> {
        let describe: Describe<Self> = |_, text, builder| {
            let repeats = text.chunk_by(|a, b| a.key == b.key);
            repeats.for_each(|all| builder.word(all[0].key, all.len() as f32, false));
        };
        let limits = Limits {
            weights: ClosenessWeights {
                unshared: 1.0,
                long_unshared: 1.0,
                brevity: 0.6,
            },
            floor: (threshold as f32 - 0.35) / 0.65,
            step: 0.01,
            reward: 0.0,
            grace: 0.0,
            slack: 0.0,
            strict: false,
            vectors: false,
            numbers: false,
            trims: false,
        };
        Route::sketches(exact, describe, limits)
    }

    fn fork(&self) -> Option<Self> {
        self.fresh()
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        None
    }
}

/// A phrase of the user's vocabulary weighs about as much as its words.
const PHRASE: f32 = 1.5;

/// Adds the `wanted` words of a text, and its listed phrases.
fn add_words(
    words: &WordCache,
    reading: &Analysis,
    wanted: impl Fn(&Word) -> bool,
    builder: &mut SketchBuilder,
) {
    let mut own = reading.words(words);
    for family in reading.families(words) {
        match own.next() {
            Some(word) if !wanted(word) => {}
            Some(word) => builder.word(family, word.importance, word.has_paraphrases()),
            None => builder.word(family, PHRASE, true),
        }
    }
}

fn describe(words: &WordCache, reading: &Analysis, builder: &mut SketchBuilder) {
    add_words(words, reading, |_| true, builder);
    builder.direction(&reading.pooled.direction);
}

impl Findable for Scorer {
    const DEFAULT_THRESHOLD: f64 = 0.85;

    fn route(&self, threshold: f64, exact: bool) -> Route<Self> {
        let limits = Limits {
            weights: ClosenessWeights {
                unshared: 0.22,
                long_unshared: 0.5,
                brevity: 0.0,
            },
            floor: 0.63 + 1.5 * (threshold as f32 - 0.85),
            step: 0.005,
            reward: 0.02,
            grace: 0.0,
            slack: 0.0,
            strict: false,
            vectors: true,
            numbers: false,
            trims: false,
        };
        Route::<Self>::sketches(
            exact,
            |scorer, text, builder| describe(scorer.words(), &text.reading, builder),
            limits,
        )
    }

    fn fork(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        Some(self.words().paraphrases())
    }
}

/// The share of its weight that a light word keeps in an outline.
const LIGHT: f32 = 0.6;

#[inline]
pub(super) fn weight_in_outline(content: &ContentWord<'_>) -> f32 {
    content.word.importance * if content.is_light { LIGHT } else { 1.0 }
}

/// Describes a text by what is outside its frames, for a threshold at which every difference counts.
pub(super) fn outline(judge: &Judge, text: &same::Text, builder: &mut SketchBuilder) {
    let (words, reading) = (&judge.words, &text.reading);
    if reading.has_mentions() {
        add_words(words, reading, Word::has_paraphrases, builder);
    }
    let (manner, direction) = judge.outline(text, |content| {
        let weight = weight_in_outline(&content);
        if !content.word.has_paraphrases() {
            builder.outlined_word(content.word.family(), weight, WordOutline::of(&content));
        }
    });
    builder.manner(manner);
    builder.direction(&direction);
    reading.figures(words).for_each(|key| builder.number(key));
}

impl Findable for Judge {
    const DEFAULT_THRESHOLD: f64 = same::DEFAULT_THRESHOLD;

    fn route(&self, threshold: f64, exact: bool) -> Route<Self> {
        let describe: Describe<Self> = |judge, text, builder| {
            describe(&judge.words, &text.reading, builder);
            text.reading
                .figures(&judge.words)
                .for_each(|key| builder.number(key));
        };
        // From the default threshold up, every difference needs a reason. Lower scores are a looser
        // ranking, and what a user's own model forgives, the sketches cannot know.
        let above = (threshold - same::DEFAULT_THRESHOLD) as f32;
        let strict = above >= 0.0 && self.adjustment.is_none();
        let floor = if above >= 0.0 {
            0.5 + 0.3 * above
        } else {
            0.38 + 0.4 * above
        };
        let limits = Limits {
            weights: ClosenessWeights {
                unshared: if strict { 0.1 } else { 0.2 },
                long_unshared: 0.9,
                brevity: 0.0,
            },
            floor,
            step: if strict { 0.003 } else { 0.002 },
            reward: if strict { 0.05 } else { 0.07 },
            // A slip, initials or a phrase may match a word whose vector is quite another.
            grace: 0.05,
            slack: if strict { 0.2 } else { 0.0 },
            strict,
            vectors: true,
            // A conflict keeps a score under one half.
            numbers: threshold >= 0.5,
            trims: true,
        };
        Route::sketches(exact, if strict { outline } else { describe }, limits)
    }

    fn fork(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        Some(self.paraphrases())
    }
}
