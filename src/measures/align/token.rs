//! The words of a text at their places.

use super::word::BloomFilter;
use crate::lexicon::WordId;
use crate::text::Key;

#[derive(Debug, Clone, Copy)]
pub struct AlignToken {
    pub form: Key,
    pub word: WordId,
    pub content: bool,
    pub capitalised: bool,
    /// Two or more characters, and no small letter.
    pub all_capitals: bool,
}

/// A content word, with what the loops over all pairs of them need.
#[derive(Debug, Clone, Copy)]
pub struct AlignContent {
    pub filter: BloomFilter,
    /// The spelling of this word joined to the next token, if there is one.
    pub joined: u64,
    pub at: usize,
    pub word: WordId,
}

/// A Bloom filter of the hashes of spellings, wide enough that two sentences' seldom meet by chance.
#[derive(Debug, Clone, Copy, Default)]
pub struct SpellingSet([u64; 8]);

impl SpellingSet {
    #[inline]
    fn place(hash: u64) -> (usize, u64) {
        ((hash >> 61) as usize, 1 << (hash >> 55 & 63))
    }

    #[inline]
    pub fn add(&mut self, hash: u64) {
        let (word, bit) = Self::place(hash);
        self.0[word] |= bit;
    }

    #[inline]
    pub fn may_have(&self, hash: u64) -> bool {
        let (word, bit) = Self::place(hash);
        self.0[word] & bit != 0
    }

    /// False only if the two have no spelling in common.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.0.iter().zip(&other.0)).fold(0, |any, (x, y)| any | x & y) != 0
    }
}
