//! Pairs of words that can stand for each other, from `resources/same/swaps.txt`.
//!
//! Close vectors show only that two words are about the same subject, as `file` and `directory`
//! are. This table says which close words mean the same.

use crate::lexicon::word::Word;
use crate::text::{Key, StaticTable};

/// From the exclusive or of two lemmas' keys to their [`Swappable`].
static SWAPS: StaticTable<8> = StaticTable(include_bytes!(concat!(env!("OUT_DIR"), "/swaps.bin")));

/// How safely one word stands for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Swappable {
    /// In everyday writing, though some tables mean a distinction.
    Often,
    NearlyAlways,
}

/// Whether the words with these keys are listed together.
#[inline]
pub(crate) fn are_swaps(x: Key, y: Key) -> bool {
    SWAPS.get(Key(x.0 ^ y.0)).is_some()
}

#[inline]
pub(crate) fn of(x: &Word, y: &Word) -> Option<Swappable> {
    // A word's key is that of its usual spelling: `application` for `app`.
    let find = |x: Key, y: Key| SWAPS.get(Key(x.0 ^ y.0));
    let grade = find(x.lemma, y.lemma).or(find(x.key, y.key))?;
    Some([Swappable::Often, Swappable::NearlyAlways][usize::from(grade > 1)])
}
