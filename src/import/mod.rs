//! Readers of the files that resources come in, and the counting of n-grams. All of them stream.

mod columns;
mod entries;
mod lists;
mod ngrams;
mod ppdb;
mod snowball;
mod solr;
mod source;
mod tally;
mod vectors;

pub use columns::Layout;
#[cfg(feature = "extension")]
pub(crate) use lists::{Format, read_pairs, read_words};
pub use lists::{read_paraphrases, read_stopwords};
pub use ngrams::read_ngrams;
pub use source::Source;
pub use tally::Tally;
pub use vectors::{MAX_DIMENSION, check_finite, read_vectors};

use crate::Result;
use std::fmt;

/// The longest word that a resource takes from a file or a text, in bytes.
pub const MAX_WORD_BYTES: usize = 1000;

/// Where in a file something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A line of text, from 1.
    Line(u64),
    /// A binary record, from 1.
    Record(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Record(number) => write!(f, "record {number}"),
        }
    }
}

/// What a reader found. Words are in lower case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entry<'a> {
    /// Two paraphrases, or two things that are never the same.
    Pair(&'a str, &'a str),
    /// A stop word.
    Stopword(&'a str),
    /// A word's vector.
    Vector {
        /// The word.
        word: &'a str,
        /// Whether the file had it in lower case already.
        was_lower_case: bool,
        /// Its finite values.
        values: &'a [f32],
    },
    /// A word and its count.
    Unigram(&'a str, u64),
    /// The first and last word of a trigram, and its count.
    Trigram(&'a str, &'a str, u64),
    /// Something that is left out, and why.
    Skipped(&'a str),
    /// A blank line.
    Blank,
}

/// Takes each entry in turn, and returns false when it wants no more.
pub type Sink<'a> = dyn FnMut(Place, Entry<'_>) -> Result<bool> + 'a;
