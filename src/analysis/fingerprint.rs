//! Tells which texts read as equal.

use super::details::Detail;
use super::item::{Item, mark};
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
use crate::text::{Fingerprint, Key};
use smallvec::{SmallVec, smallvec};
use xxhash_rust::xxh3::xxh3_128;

/// Equal for items whose words say just the same. In an identifier `color` is not `colour`.
#[inline]
pub(super) fn identity(item: Item, word: &Word) -> Key {
    let is_spelt = || {
        (WordClass::Word..=WordClass::Name).contains(&word.class)
            || word.is_number_word() && !word.is_ordinal()
    };
    match item.has(mark::LITERAL) && is_spelt() {
        true => word.form,
        false => word.identity,
    }
}

/// The fingerprint of a text whose items have this one, and which has these details.
pub(super) fn with_details(items: Fingerprint, details: &[Detail]) -> Fingerprint {
    let keys = details.iter().flat_map(|it| [it.subject, it.value]);
    Fingerprint(items.0, keys.fold(Key(items.1), Key::and).0)
}

/// Equal for runs of items that say just the same. Of the punctuation only what changes that counts:
/// the question mark after a statement, the comma in `No, it works`, and the hyphen in `3-5`.
#[inline]
pub(crate) fn of(words: &WordCache, items: &[Item]) -> Fingerprint {
    let mut codes: SmallVec<[u64; 32]> = smallvec![0; items.len()];
    let (mut last, mut is_question) = (WordClass::Punctuation, false);
    for (at, (item, code)) in items.iter().zip(&mut codes).enumerate() {
        let word = &words[item.word];
        is_question &= !item.has(mark::START);
        let is_helper = matches!(
            word.class,
            WordClass::Be | WordClass::Auxiliary | WordClass::Modal
        );
        is_question |= (word.class == WordClass::Question)
            | (item.has(mark::PAUSE | mark::START) | (at == 0)) & is_helper;
        let counted = mark::OWNER
            | mark::PAST
            | mark::SLASH
            | (u16::from(word.class == WordClass::Sign) * mark::DASH)
            | (u16::from(!is_question) * mark::ASKS)
            | (u16::from(last == WordClass::Negator) * mark::PAUSE)
            | (u16::from((last == WordClass::Number) & (word.class == WordClass::Number))
                * mark::GLUED);
        *code = identity(*item, word).0 ^ u64::from(item.marks & counted);
        last = word.class;
    }
    let hash = xxh3_128(bytemuck::cast_slice(&codes));
    Fingerprint((hash >> 64) as u64, hash as u64)
}
