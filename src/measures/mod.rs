//! What all measures share: prepare each text once, then score prepared pairs.

pub mod align;
pub(crate) mod comparer;
pub mod explain;
pub(crate) mod fusion;
pub mod iac;
pub mod same;
pub mod score;

use crate::Result;
use crate::text::{Fingerprint, Hyphens, Key, MAX_TOKENS, Sentence};

/// A text as one instance of a measure sees it. It means nothing to another instance.
#[derive(Debug, Clone, Default)]
pub struct Prepared<T> {
    /// Equal for texts that differ only in case, normal form, quote style and spacing, and for
    /// any others that the measure reads as equal.
    pub fingerprint: Fingerprint,
    /// The measure's own view of the text.
    pub text: T,
}

/// Word data that is too large to hold in memory, and is asked for one entry at a time.
pub trait Store {
    /// The vector of a lower-case word.
    fn vector(&self, word: &str) -> Result<Option<Vec<f32>>>;
    /// How often a word occurs.
    fn unigram(&self, word: &str) -> Result<u64>;
    /// How many trigrams start and end with these words.
    fn trigrams(&self, first: &str, last: &str) -> Result<u64>;
    /// The last words and counts of the trigrams that start with `first`, up to `limit` of them.
    fn trigrams_from(&self, first: &str, limit: usize) -> Result<Vec<(Key, u64)>>;
}

/// The [`Store`] that knows no word, for measures that have no stored backend.
pub struct NoStore;

impl Store for NoStore {
    fn vector(&self, _: &str) -> Result<Option<Vec<f32>>> {
        Ok(None)
    }

    fn unigram(&self, _: &str) -> Result<u64> {
        Ok(0)
    }

    fn trigrams(&self, _: &str, _: &str) -> Result<u64> {
        Ok(0)
    }

    fn trigrams_from(&self, _: &str, _: usize) -> Result<Vec<(Key, u64)>> {
        Ok(Vec::new())
    }
}

/// A sentence similarity measure.
///
/// Preparing learns words, so it needs `&mut self`. Scoring only reads, so threads can share it.
pub trait Measure: Send + Sync {
    /// What the measure keeps of a sentence.
    type Text: Send + Sync;

    /// How sentences must be tokenised for this measure.
    const HYPHENS: Hyphens;

    /// The most tokens in a text that it takes.
    const MAX_TOKENS: usize = MAX_TOKENS;

    /// Starts to load what analysing a sentence will first look up.
    fn prefetch(&self, _sentence: &Sentence) {}

    /// Reduces a sentence to what [`compare`](Self::compare) needs.
    fn analyse(&mut self, sentence: &Sentence) -> Self::Text;

    /// Scores two texts that are neither blank nor equal. Call [`score`](Self::score) instead.
    fn compare(&self, a: &Self::Text, b: &Self::Text) -> f64;

    /// As [`compare`](Self::compare), but any score under `enough` will do for one that is under it.
    fn compare_from(&self, a: &Self::Text, b: &Self::Text, _enough: f64) -> f64 {
        self.compare(a, b)
    }

    /// Roughly how many bytes the learnt words take.
    fn bytes(&self) -> usize;

    /// Forgets the learnt words. Texts prepared before must not be scored again.
    fn forget(&mut self);

    /// Reads what scoring this pair needs from `store`. Only measures with a stored backend do.
    fn fetch(&mut self, _store: &dyn Store, _a: &Self::Text, _b: &Self::Text) -> Result<()> {
        Ok(())
    }

    /// Prepares a sentence that was read with [`HYPHENS`](Self::HYPHENS).
    fn prepare(&mut self, sentence: &Sentence) -> Prepared<Self::Text> {
        Prepared {
            fingerprint: sentence.fingerprint(),
            text: self.analyse(sentence),
        }
    }

    /// As [`prepare`](Self::prepare), in the place of a text that is no longer needed. That spares
    /// its allocations, and moving the new one.
    fn prepare_in(&mut self, sentence: &Sentence, place: &mut Prepared<Self::Text>) {
        *place = self.prepare(sentence);
    }

    /// The score, in [0, 1]: 0 if either text is blank, 1 if they are equal.
    ///
    /// The pair is put in a fixed order first, so ties and rounding cannot break symmetry.
    fn score(&self, a: &Prepared<Self::Text>, b: &Prepared<Self::Text>) -> f64 {
        in_order(a, b, |a, b| self.compare(a, b))
    }
}

/// [`Measure::prepare`] for a measure that has its own [`Measure::prepare_in`].
pub(crate) fn prepare_anew<M: Measure<Text: Default>>(
    measure: &mut M,
    sentence: &Sentence,
) -> Prepared<M::Text> {
    let mut prepared = Prepared::default();
    measure.prepare_in(sentence, &mut prepared);
    prepared
}

/// Prepares a sentence in a place that may be empty.
#[inline]
pub(crate) fn prepare_at<M: Measure>(
    measure: &mut M,
    sentence: &Sentence,
    place: &mut Option<Prepared<M::Text>>,
) {
    match place {
        Some(used) => measure.prepare_in(sentence, used),
        None => *place = Some(measure.prepare(sentence)),
    }
}

/// What [`Measure::score`] makes of a way to compare.
#[inline]
pub(crate) fn in_order<T>(
    a: &Prepared<T>,
    b: &Prepared<T>,
    compare: impl FnOnce(&T, &T) -> f64,
) -> f64 {
    if a.fingerprint.is_blank() || b.fingerprint.is_blank() {
        return 0.0;
    }
    let score = match a.fingerprint.cmp(&b.fingerprint) {
        std::cmp::Ordering::Equal => 1.0,
        std::cmp::Ordering::Less => compare(&a.text, &b.text),
        std::cmp::Ordering::Greater => compare(&b.text, &a.text),
    };
    if score > 0.0 { score.min(1.0) } else { 0.0 }
}

/// An empty sentence to read texts into, which takes as many tokens as the measure does.
pub(crate) fn sentence_for<M: Measure>() -> Sentence {
    Sentence::with_limit(M::MAX_TOKENS)
}
