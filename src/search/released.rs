//! The first release's description of a measure, kept for programs that name it. Each item is
//! answered from [`Findable`], and a program's own [`Searchable`] is turned into a [`Route`].

use super::candidates::sketch_index::Limits;
use super::methods::{Describe, Findable, Route};
use super::sketch::builder::SketchBuilder;
use super::sketch::store::ClosenessWeights;
use crate::Measure;
use crate::analysis;
use crate::lexicon::Paraphrases;
use crate::lexicon::kernel::{self, Direction};
use crate::text::Key;

/// How to find a measure's candidates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strategy {
    /// Score every pair.
    Everything,
    /// This share of a text's words, and at least one, must meet a key of the other text.
    Overlap(f64),
    /// The texts' pooled vectors must be close.
    Nearby {
        /// The least closeness that is worth a look.
        floor: f32,
        /// Whether a text with a typo can match although its vector is far away.
        forgives_typos: bool,
    },
}

/// What [`Strategy::Nearby`] knows of a text besides its vector.
#[derive(Debug, Clone, Copy, Default)]
pub struct Outline {
    /// Filter bits of its numbers. Two texts can match only if one has all those of the other.
    pub numbers: u32,
    /// Whether it has a word that the user's paraphrases list, which its vector knows nothing of.
    pub reworded: bool,
}

/// A measure that a [`Corpus`](super::Corpus) can be searched by. All four built-in ones are.
pub trait Searchable: Measure {
    /// The threshold when the user gives none.
    const THRESHOLD: f64;

    /// How to find pairs at or above a threshold that is above 0.
    fn strategy(threshold: f64, exact: bool) -> Strategy;

    /// The keys under which a text is found. For `Nearby`, one for each word.
    fn offered_keys(&self, text: &Self::Text, keys: &mut Vec<Key>);

    /// For `Overlap`: calls `word` for each word, with keys of which a partner's text offers one.
    fn sought_keys(&self, _text: &Self::Text, _word: &mut dyn FnMut(&[Key])) {}

    /// For `Overlap`: a quick test that only hopeless pairs fail.
    fn may_reach(&self, _a: &Self::Text, _b: &Self::Text, _threshold: f64) -> bool {
        true
    }

    /// For `Nearby`: its pooled vector.
    fn pooled<'a>(&self, _text: &'a Self::Text) -> &'a Direction {
        &Direction::ZERO
    }

    /// For `Nearby`.
    fn outline(&self, _text: &Self::Text) -> Outline {
        Outline::default()
    }

    /// For `Nearby`: the cosine of two texts, paraphrases taken into account.
    fn pooled_cosine(&self, _a: &Self::Text, _b: &Self::Text) -> f32 {
        1.0
    }

    /// The paraphrases in use, if it takes any.
    fn paraphrases_in_use(&self) -> Option<&Paraphrases>;

    /// Whether each pair needs a [`Measure::fetch`], which ties the search to the calling thread.
    fn fetches_pairs(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn way(threshold: f64, exact: bool) -> Route<Self>
    where
        Self: Sized,
    {
        let describe: Describe<Self> = |measure, text, draft| {
            let (mut keys, outline) = (Vec::new(), measure.outline(text));
            measure.offered_keys(text, &mut keys);
            (keys.into_iter()).for_each(|key| draft.word(key, 1.0, outline.reworded));
            draft.direction(measure.pooled(text));
        };
        match Self::strategy(threshold, exact) {
            Strategy::Everything => Route::Everything,
            Strategy::Overlap(share) => Route::Overlap {
                offer: Self::offered_keys,
                seek: Self::sought_keys,
                shares: [share; 2],
            },
            Strategy::Nearby { floor, .. } => {
                let gauge = ClosenessWeights {
                    unshared: 0.22,
                    long_unshared: 0.5,
                    brevity: 0.0,
                };
                let limits = Limits {
                    gauge,
                    floor: 0.9 * floor,
                    step: 0.0,
                    reward: 0.0,
                    grace: 0.0,
                    allowance: None,
                    vectors: true,
                    numbers: false,
                    trims: false,
                };
                Route::Nearby { describe, limits }
            }
        }
    }

    #[doc(hidden)]
    fn for_thread(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

/// What the measure would put in the sketch of a text.
fn draft<M: Findable>(measure: &M, text: &M::Text) -> SketchBuilder {
    let mut draft = SketchBuilder::default();
    if let Route::Nearby { describe, .. } = M::route(M::DEFAULT_THRESHOLD, false) {
        describe(measure, text, &mut draft);
    }
    draft
}

impl<M: Findable> Searchable for M {
    const THRESHOLD: f64 = M::DEFAULT_THRESHOLD;

    fn strategy(threshold: f64, exact: bool) -> Strategy {
        match M::route(threshold, exact) {
            Route::Everything => Strategy::Everything,
            Route::Overlap { shares, .. } => Strategy::Overlap(shares[0]),
            Route::Nearby { limits, .. } => Strategy::Nearby {
                floor: limits.floor,
                forgives_typos: false,
            },
        }
    }

    fn offered_keys(&self, text: &M::Text, keys: &mut Vec<Key>) {
        match M::route(M::DEFAULT_THRESHOLD, false) {
            Route::Overlap { offer, .. } => offer(self, text, keys),
            _ => keys.extend(draft(self, text).words.iter().map(|word| word.0)),
        }
    }

    fn sought_keys(&self, text: &M::Text, word: &mut dyn FnMut(&[Key])) {
        match M::route(M::DEFAULT_THRESHOLD, false) {
            Route::Overlap { seek, .. } => seek(self, text, word),
            _ => draft(self, text)
                .words
                .iter()
                .for_each(|one| word(&[one.0])),
        }
    }

    fn pooled<'a>(&self, text: &'a M::Text) -> &'a Direction {
        M::direction(text).unwrap_or(&Direction::ZERO)
    }

    fn outline(&self, text: &M::Text) -> Outline {
        let sketch = draft(self, text).finish();
        Outline {
            numbers: sketch.numbers,
            reworded: sketch.reworded > 0,
        }
    }

    fn pooled_cosine(&self, a: &M::Text, b: &M::Text) -> f32 {
        let both = M::direction(a).zip(M::direction(b));
        both.map_or(1.0, |(a, b)| analysis::cosine(kernel::dot(a, b)))
    }

    fn paraphrases_in_use(&self) -> Option<&Paraphrases> {
        self.user_paraphrases()
    }

    fn fetches_pairs(&self) -> bool {
        self.fork().is_none()
    }

    fn way(threshold: f64, exact: bool) -> Route<Self> {
        M::route(threshold, exact)
    }

    fn for_thread(&self) -> Option<Self> {
        self.fork()
    }
}
