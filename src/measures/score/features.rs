//! What the head is told about a pair.

use super::matches;
use super::profile::Profile;
use crate::analysis::Analysis;
use crate::lexicon::kernel::cosine;
use crate::lexicon::word_cache::WordCache;

/// Equal numbers are far above this cosine, and all else is far below.
const NUMBER_MATCH: f32 = 0.6;
/// The training pairs say little about longer ones.
const LONG_PAIR: usize = 50;
/// In a pair with more terms than this, one number or negation counts for ever less.
const DOCUMENTS: f32 = 128.0;

/// The differences between two texts. All but `brevity` are 0 for texts with the same words.
#[derive(Debug)]
pub(super) struct ScoreFeatures {
    /// 1 less the cosine of the summed vectors.
    pub apart: f32,
    /// 1 less the harmonic mean of the two coverages.
    pub uncovered: f32,
    /// 1 over the root of the number of terms.
    pub brevity: f32,
    /// The root of how many numbers each text has, at least, that the other lacks.
    pub numbers: f32,
    /// 1 if only one text is negated.
    pub negation: f32,
}

impl ScoreFeatures {
    #[inline]
    pub fn of(words: &WordCache, [(a, of_a), (b, of_b)]: [(&Analysis, &Profile); 2]) -> Self {
        let best = matches::best(words, [&a.items, &b.items]);
        let best = best.each_ref().map(|best| &best[..]);
        let lone_numbers = |text: &Analysis, best: &[i16]| {
            let matched = text.words(words).zip(best);
            matched
                .filter(|&(word, &best)| word.is_number && cosine(best) < NUMBER_MATCH)
                .count()
        };
        let numbers = match of_a.has_numbers && of_b.has_numbers {
            true => lone_numbers(a, best[0]).min(lone_numbers(b, best[1])),
            false => 0,
        };
        let (x, y) = (of_a.coverage(best[0]), of_b.coverage(best[1]));
        let terms = a.items.len() + b.items.len() + 1;
        let dilution = (DOCUMENTS / terms as f32).min(1.0);
        Self {
            apart: 1.0 - a.pooled.cosine(&b.pooled),
            uncovered: 1.0 - 2.0 * x * y / (x + y).max(f32::EPSILON),
            brevity: (terms.min(LONG_PAIR) as f32).sqrt().recip(),
            numbers: (numbers as f32).sqrt() * dilution,
            negation: f32::from(of_a.has_negation != of_b.has_negation) * dilution,
        }
    }
}
