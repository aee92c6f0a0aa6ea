//! A word as a sketch holds it.

use crate::text::Key;

/// A word and its weight: 24 bits of hash, then the weight in 32nds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WeightedTerm(pub u32);

impl WeightedTerm {
    /// The weight of a typical content word.
    pub const TYPICAL: u32 = 32;

    #[inline]
    pub fn new(key: Key, weight: f32) -> Self {
        let weight = ((weight * Self::TYPICAL as f32) as u8).max(1);
        Self((key.0 >> 40 << 8) as u32 | u32::from(weight))
    }

    #[inline(always)]
    pub fn word(self) -> u32 {
        self.0 >> 8
    }

    #[inline(always)]
    pub fn weight(self) -> u32 {
        self.0 & 255
    }
}

/// The weight of the words that two sorted lists share.
#[inline(always)]
pub(crate) fn shared_weight(a: &[WeightedTerm], b: &[WeightedTerm]) -> u32 {
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        shared += u32::from(x.word() == y.word()) * x.weight().min(y.weight());
        i += usize::from(x.word() <= y.word());
        j += usize::from(y.word() <= x.word());
    }
    shared
}
