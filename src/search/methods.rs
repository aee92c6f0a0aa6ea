//! What search knows of each measure: which pairs are not worth scoring.
//!
//! The floors and gauges here are fitted to the measures. After a change to the built-in model,
//! check them with the benchmark's `recall` section.

use super::nearby::Limits;
use super::overlap::{Offer, Seek};
use super::shelf::Gauge;
use super::sketch::Draft;
use crate::Measure;
use crate::align::Aligner;
use crate::iac::Iac;
use crate::lexicon::Paraphrases;
use crate::lexicon::kernel::Direction;
use crate::same::{self, Judge};
use crate::score::{self, Scorer};

/// Adds what a sketch holds of a text to a draft.
pub type Describe<M> = fn(&M, &<M as Measure>::Text, &mut Draft);

/// How to find a measure's candidates.
pub enum Route<M: Measure> {
    /// Score every pair.
    Everything,
    /// By the words that may link, losing no pair. Both texts need the first share of their words
    /// to link, and one of them the second.
    Overlap {
        offer: Offer<M>,
        seek: Seek<M>,
        shares: [f64; 2],
    },
    /// By the closeness of sketches.
    Nearby {
        describe: Describe<M>,
        limits: Limits,
    },
}

impl<M: Measure> Route<M> {
    fn nearby(exact: bool, describe: Describe<M>, limits: Limits) -> Self {
        if exact {
            Self::Everything
        } else {
            Self::Nearby { describe, limits }
        }
    }
}

/// A measure that can be searched by.
pub trait Findable: Measure + Sized {
    /// The threshold when the user gives none.
    const DEFAULT_THRESHOLD: f64;

    /// How to find the pairs at or above a threshold; with `exact`, all of them.
    fn route(threshold: f64, exact: bool) -> Route<Self>;

    /// The pooled vector of a text, if the measure has such.
    fn direction(text: &Self::Text) -> Option<&Direction>;

    /// A copy for another thread; none if it reads a store, which only the calling thread may.
    fn fork(&self) -> Option<Self>;

    /// The paraphrases in use, if it takes any.
    fn user_paraphrases(&self) -> Option<&Paraphrases>;
}

impl Findable for Aligner {
    const DEFAULT_THRESHOLD: f64 = 0.8;

    /// The score is the harmonic mean of the two shares.
    fn route(threshold: f64, _exact: bool) -> Route<Self> {
        let shares = [threshold / (2.0 - threshold), threshold];
        Route::Overlap {
            offer: Self::offer,
            seek: Self::seek,
            shares,
        }
    }

    fn direction(_: &Self::Text) -> Option<&Direction> {
        None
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
    fn route(threshold: f64, exact: bool) -> Route<Self> {
        let describe: Describe<Self> = |_, text, draft| {
            let repeats = text.chunk_by(|a, b| a.key == b.key);
            repeats.for_each(|all| draft.word(all[0].key, all.len() as f32, false));
        };
        let limits = Limits {
            gauge: Gauge {
                unshared: 1.0,
                brevity: 0.6,
            },
            floor: (threshold as f32 - 0.35) / 0.65,
            step: 0.01,
            numbers: false,
            trims: false,
        };
        Route::nearby(exact, describe, limits)
    }

    fn direction(_: &Self::Text) -> Option<&Direction> {
        None
    }

    fn fork(&self) -> Option<Self> {
        self.fresh()
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        None
    }
}

/// Also the index's description of a text, whatever its measure.
pub(super) fn describe_graded(scorer: &Scorer, text: &score::Text, draft: &mut Draft) {
    for word in text.terms().iter().map(|term| &scorer.words()[term.word]) {
        draft.word(word.family(), word.importance, word.has_paraphrases());
    }
    draft.direction(score::pooled(text));
}

impl Findable for Scorer {
    const DEFAULT_THRESHOLD: f64 = 0.85;

    fn route(threshold: f64, exact: bool) -> Route<Self> {
        let limits = Limits {
            gauge: Gauge {
                unshared: 0.22,
                brevity: 0.0,
            },
            floor: 0.65 + 1.5 * (threshold as f32 - 0.85),
            step: 0.01,
            numbers: false,
            trims: false,
        };
        Route::nearby(exact, describe_graded, limits)
    }

    fn direction(text: &Self::Text) -> Option<&Direction> {
        Some(score::pooled(text))
    }

    fn fork(&self) -> Option<Self> {
        Some(Self::new(self.words().paraphrases().clone()))
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        Some(self.words().paraphrases())
    }
}

impl Findable for Judge {
    const DEFAULT_THRESHOLD: f64 = same::DEFAULT_THRESHOLD;

    fn route(threshold: f64, exact: bool) -> Route<Self> {
        let describe: Describe<Self> = |judge, text, draft| {
            for key in judge.keys(text) {
                draft.word(key, 1.0, text.has_paraphrases());
            }
            judge.numbers(text).for_each(|key| draft.number(key));
            draft.direction(text.pooled());
        };
        let limits = Limits {
            gauge: Gauge {
                unshared: 0.22,
                brevity: 0.0,
            },
            floor: 0.52 + 0.45 * (threshold as f32 - 0.8),
            step: 0.01,
            // A conflict keeps a score under one half.
            numbers: threshold >= 0.5,
            trims: true,
        };
        Route::nearby(exact, describe, limits)
    }

    fn direction(text: &Self::Text) -> Option<&Direction> {
        Some(text.pooled())
    }

    fn fork(&self) -> Option<Self> {
        Some(Self::new(self.paraphrases().clone()))
    }

    fn user_paraphrases(&self) -> Option<&Paraphrases> {
        Some(self.paraphrases())
    }
}
