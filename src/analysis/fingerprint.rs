//! Tells which texts read as equal.

use super::item::{Item, mark};
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
use crate::text::Fingerprint;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

/// Equal for runs of items that say just the same. Of the punctuation only what changes that counts:
/// the question mark after a statement, the comma in `No, it works`, and the hyphen in `3-5`.
#[inline]
pub(crate) fn of(words: &WordCache, items: &[Item]) -> Fingerprint {
    let mut codes = SmallVec::<[u64; 32]>::new();
    let (mut last, mut is_question) = (WordClass::Punctuation, false);
    for (at, item) in items.iter().enumerate() {
        let word = &words[item.word];
        is_question &= !item.has(mark::START);
        is_question |= word.class == WordClass::Question
            || (item.has(mark::PAUSE | mark::START) || at == 0)
                && matches!(
                    word.class,
                    WordClass::Be | WordClass::Auxiliary | WordClass::Modal
                );
        let counted = mark::OWNER
            | mark::PAST
            | (u16::from(!is_question) * mark::ASKS)
            | (u16::from(last == WordClass::Negator) * mark::PAUSE)
            | (u16::from(last == WordClass::Number && word.class == WordClass::Number)
                * mark::GLUED);
        codes.push(word.identity.0 ^ u64::from(item.marks & counted));
        last = word.class;
    }
    let hash = xxh3_128(bytemuck::cast_slice(&codes));
    Fingerprint((hash >> 64) as u64, hash as u64)
}
