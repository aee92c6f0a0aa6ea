//! The words of a text at their places.

use super::word::Filter;
use crate::measure::WordId;
use crate::text::Key;

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub form: Key,
    pub word: WordId,
    pub content: bool,
    pub capitalised: bool,
    /// Two or more characters, and no small letter.
    pub all_capitals: bool,
}

/// A content word, with what the loops over all pairs of them need.
#[derive(Debug, Clone, Copy)]
pub struct Content {
    pub filter: Filter,
    /// The spelling of this word joined to the next token, if there is one.
    pub joined: u64,
    pub at: usize,
}
