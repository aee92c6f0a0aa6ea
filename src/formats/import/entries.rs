//! What a reader hands on, and what may be an entry of a word list in any format.

use crate::Result;
use crate::text::fold;
use std::fmt;

/// The longest word that a resource takes from a file or a text, in bytes.
pub const MAX_WORD_BYTES: usize = 1000;
/// The most words of a phrase that the measures look for.
const MAX_PHRASE_WORDS: usize = 6;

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
pub enum ListItem<'a> {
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
pub type Sink<'a> = dyn FnMut(Place, ListItem<'_>) -> Result<bool> + 'a;

pub fn emit_pair(a: &str, b: &str, place: Place, sink: &mut Sink<'_>) -> Result<bool> {
    let (a, b) = (fold(a), fold(b));
    let entry = if a.len().max(b.len()) > MAX_WORD_BYTES {
        ListItem::Skipped("a word is over the limit of 1,000 bytes")
    } else if a.is_empty() || b.is_empty() || a.chars().chain(b.chars()).any(char::is_control) {
        ListItem::Skipped("a word is blank or holds a control character")
    } else if [&a, &b]
        .iter()
        .any(|side| side.split(' ').count() > MAX_PHRASE_WORDS)
    {
        ListItem::Skipped("a phrase is over the limit of six words")
    } else if a == b {
        ListItem::Skipped("the two words are the same")
    } else {
        ListItem::Pair(&a, &b)
    };
    sink(place, entry)
}

/// Hands on stop words that are already folded.
pub fn emit_words<'a>(
    words: impl IntoIterator<Item = &'a str>,
    place: Place,
    sink: &mut Sink<'_>,
) -> Result<bool> {
    for word in words {
        let entry = match word.len() > MAX_WORD_BYTES || word.contains(char::is_whitespace) {
            true => ListItem::Skipped("not a single word"),
            false => ListItem::Stopword(word),
        };
        if !sink(place, entry)? {
            return Ok(false);
        }
    }
    Ok(true)
}
