//! Pairs of words that can stand for each other, from `resources/same/swaps.txt`.
//!
//! Close vectors show only that two words are about the same subject, as `file` and `directory`
//! are. This table says which close words mean the same.

use crate::lexicon::word::Word;
use crate::text::{Key, StaticTable, compiled, pair_filter};

/// From the exclusive or of two lemmas' keys to their [`Swappable`].
static SWAPS: StaticTable<8> = StaticTable(compiled!("swaps.bin"));

/// How safely one word stands for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Swappable {
    /// In everyday writing, though some tables mean a distinction.
    Often,
    NearlyAlways,
}

/// Whether two words may be listed together, by the low halves of their keys. It takes no branch,
/// and is wrong for a few in a thousand of those that are not.
#[inline(always)]
pub(crate) fn may_be_swaps(x: u32, y: u32) -> bool {
    pair_filter::may_have(compiled!("swaps-filter.bin"), pair_filter::unordered(x, y))
}

#[inline]
pub(crate) fn of(x: &Word, y: &Word) -> Option<Swappable> {
    // A word's key is that of its usual spelling: `application` for `app`.
    let find = |x: Key, y: Key| SWAPS.get(Key(x.0 ^ y.0));
    let grade = find(x.lemma, y.lemma).or(find(x.key, y.key))?;
    Some([Swappable::Often, Swappable::NearlyAlways][usize::from(grade > 1)])
}
