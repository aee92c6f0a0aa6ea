//! The sum of a text's word vectors.

use super::item::Item;
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word_cache::WordCache;
use smallvec::{SmallVec, smallvec};

/// A sum of word vectors.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pooled {
    pub direction: Direction,
    /// In units of importance.
    pub length: f32,
    /// The dot product of the direction with itself.
    square: f32,
}

impl Pooled {
    #[inline(always)]
    pub fn of(words: &WordCache, items: &[Item]) -> Self {
        let mut parts: SmallVec<[_; 32]> = smallvec![(&Direction::ZERO, 0.0); items.len()];
        for (part, item) in parts.iter_mut().zip(items) {
            let word = &words[item.word];
            *part = (&word.direction, word.importance);
        }
        let (direction, length) = kernel::blend(&parts);
        let square = kernel::dot(&direction, &direction).max(1).into();
        Self {
            direction,
            length,
            square,
        }
    }

    /// Dividing by the true lengths makes the cosine of equal sums exactly 1.
    #[inline]
    pub fn cosine(&self, other: &Self) -> f32 {
        let product = kernel::dot(&self.direction, &other.direction);
        f32::from(product) / (self.square * other.square).sqrt()
    }
}
