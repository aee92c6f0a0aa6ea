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
pub struct ContentWord {
    pub filter: BloomFilter,
    /// The spelling of this word joined to the next token, if there is one.
    pub joined: u64,
    pub at: usize,
    pub word: WordId,
}
