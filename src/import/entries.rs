//! What may be an entry of a word list, in any format.

use super::{Entry, MAX_WORD_BYTES, Place, Sink};
use crate::Result;
use crate::text::fold;

/// The most words of a phrase that the measures look for.
const MAX_PHRASE_WORDS: usize = 6;

pub fn emit_pair(a: &str, b: &str, place: Place, sink: &mut Sink<'_>) -> Result<bool> {
    let (a, b) = (fold(a), fold(b));
    let entry = if a.len().max(b.len()) > MAX_WORD_BYTES {
        Entry::Skipped("a word is over the limit of 1,000 bytes")
    } else if a.is_empty() || b.is_empty() || a.chars().chain(b.chars()).any(char::is_control) {
        Entry::Skipped("a word is blank or holds a control character")
    } else if [&a, &b]
        .iter()
        .any(|side| side.split(' ').count() > MAX_PHRASE_WORDS)
    {
        Entry::Skipped("a phrase is over the limit of six words")
    } else if a == b {
        Entry::Skipped("the two words are the same")
    } else {
        Entry::Pair(&a, &b)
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
            true => Entry::Skipped("not a single word"),
            false => Entry::Stopword(word),
        };
        if !sink(place, entry)? {
            return Ok(false);
        }
    }
    Ok(true)
}
