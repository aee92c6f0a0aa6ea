//! How much each word of a text counts towards its coverage.

use crate::analysis::{Analysis, cosine};
use crate::lexicon::kernel;
use crate::lexicon::word_cache::WordCache;
use smallvec::SmallVec;

/// The cosine from which a word counts as wholly matched.
const FULL_MATCH: f32 = 0.8;

/// What the features need of one text alone.
#[derive(Debug, Clone)]
pub(super) struct Profile {
    /// Each term's share of the text's coverage. They sum to 1.
    stakes: SmallVec<[f32; 16]>,
    pub has_numbers: bool,
    pub has_negation: bool,
}

impl Profile {
    /// A word's stake grows a little faster than its importance. It shrinks as far as the rest of
    /// the text points the same way, so that a topic which is named three times counts about once.
    #[inline]
    pub fn of(words: &WordCache, reading: &Analysis) -> Self {
        let (mut listed, pooled) = (SmallVec::<[_; 64]>::new(), &reading.pooled);
        listed.extend(reading.words(words));
        let words = &listed[..];
        let mut products = SmallVec::<[i16; 64]>::from_elem(0, words.len());
        kernel::scan(&pooled.direction, words, &mut products);
        let stakes = words.iter().zip(&products).map(|(word, &product)| {
            let (own, support) = (word.importance, cosine(product) * pooled.length);
            own * own * own.sqrt().sqrt() / own.max(support)
        });
        let mut stakes: SmallVec<_> = stakes.collect();
        let scale = stakes.iter().sum::<f32>().recip();
        stakes.iter_mut().for_each(|stake| *stake *= scale);
        Self {
            stakes,
            has_numbers: words.iter().any(|word| word.is_number),
            has_negation: words.iter().any(|word| word.is_negation),
        }
    }

    /// The share of the stakes that these best matches cover.
    #[inline]
    pub fn coverage(&self, best: &[i16]) -> f32 {
        let matches = best
            .iter()
            .map(|&x| (cosine(x) * FULL_MATCH.recip()).min(1.0));
        matches.zip(&self.stakes).map(|(x, stake)| x * stake).sum()
    }
}
