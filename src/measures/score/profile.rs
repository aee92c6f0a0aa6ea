//! How much each word of a text counts towards its coverage.

use crate::analysis::Analysis;
use crate::lexicon::kernel::{self, Direction, cosine};
use crate::lexicon::word_cache::WordCache;
use smallvec::{SmallVec, smallvec};

/// The cosine from which a word counts as wholly matched.
const FULL_MATCH: f32 = 0.8;

/// What the features need of one text alone.
#[derive(Debug, Clone, Default)]
pub(super) struct Profile {
    /// Each term's share of the text's coverage. They sum to 1.
    stakes: SmallVec<[f32; 24]>,
    pub has_numbers: bool,
    pub has_negation: bool,
}

impl Profile {
    /// A word's stake grows a little faster than its importance. It shrinks as far as the rest of
    /// the text points the same way, so that a topic which is named three times counts about once.
    #[inline]
    pub fn of(words: &WordCache, reading: &Analysis) -> Self {
        let (items, pooled) = (&reading.items[..], &reading.pooled);
        let mut directions: SmallVec<[_; 32]> = smallvec![&Direction::ZERO; items.len()];
        let mut stakes: SmallVec<_> = smallvec![0.0; items.len()];
        let (mut has_numbers, mut has_negation) = (false, false);
        for ((item, direction), stake) in items.iter().zip(&mut directions).zip(&mut stakes) {
            let word = &words[item.word];
            (*direction, *stake) = (&word.direction, word.importance);
            has_numbers |= word.is_number;
            has_negation |= word.is_negation;
        }
        let mut products: SmallVec<[i16; 32]> = smallvec![0; items.len()];
        kernel::scan(&pooled.direction, &directions, &mut products);
        for (stake, &product) in stakes.iter_mut().zip(&products) {
            let (own, support): (f32, _) = (*stake, cosine(product) * pooled.length);
            *stake = own * own * own.sqrt().sqrt() / own.max(support);
        }
        let scale = stakes.iter().sum::<f32>().recip();
        stakes.iter_mut().for_each(|stake| *stake *= scale);
        Self {
            stakes,
            has_numbers,
            has_negation,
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
