//! The built-in table of word-piece vectors, read in place. `docs/contributing/model.md` tells how it is made.
//!
//! `WORDS`, `ENDINGS` and `PHRASES` map a piece to `row << 32 | length`. They are apart so that the
//! two small ones stay in the cache.

use super::kernel::{DIMENSION, Direction, blend};
use crate::runtime::prefetch::prefetch;
use crate::text::{Key, StaticTable, compiled, has_digit, pair_filter};
use smallvec::SmallVec;
use std::ops::Deref;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Raise this when a change of code makes some text read as other words. A test watches for that.
pub(crate) const READING_VERSION: u64 = 2;
/// Changes with the table, the word lists and the reading, so that stored vectors can be known to be stale.
pub const MODEL_ID: u64 =
    include!(concat!(env!("OUT_DIR"), "/model-id.rs")) ^ READING_VERSION << 32;

/// Longer strings of letters are not words.
const LONGEST_WORD: usize = 40;
/// The importance of a number or code, and of an ASCII sign, where a typical word's is 1.
const NUMBER: f32 = 1.15;
const SIGN: f32 = 0.2;

const BYTES: usize = compiled!("model-rows.bin").len();
// SAFETY: a `Direction` is plain bytes, and any bytes are sound. A test checks that they are exact.
static ROWS: [Direction; BYTES / DIMENSION] =
    unsafe { std::mem::transmute(*compiled!("model-rows.bin")) };
static WORDS: StaticTable<12> = StaticTable(compiled!("model-words.bin"));
static ENDINGS: StaticTable<12> = StaticTable(compiled!("model-endings.bin"));
static PHRASES: StaticTable<12> = StaticTable(compiled!("model-phrases.bin"));

/// A word's direction. Most are rows of the table, which are not worth a copy.
#[derive(Debug, Clone)]
pub enum Meaning {
    /// A row of the table.
    Row(&'static Direction),
    /// A sum of rows, or a hash.
    Made(Box<Direction>),
}

impl Meaning {
    /// The bytes that it owns on the heap.
    pub fn heap_bytes(&self) -> usize {
        usize::from(matches!(self, Self::Made(_))) * size_of::<Direction>()
    }
}

impl Deref for Meaning {
    type Target = Direction;

    #[inline]
    fn deref(&self) -> &Direction {
        match self {
            Self::Row(row) => row,
            Self::Made(made) => made,
        }
    }
}

/// What the model makes of a word.
#[derive(Debug, Clone)]
pub struct WordVector {
    /// What it means.
    pub direction: Meaning,
    /// How much it matters: about 1 for a typical content word, and 0.2 for `the`.
    pub importance: f32,
    /// Whether the direction comes from the table. If not, it is a hash of the spelling, and its
    /// cosine with any other word is only noise around 0.
    pub is_learnt: bool,
}

/// The vector of a lower-case word.
///
/// A word of Latin letters is the sum of its pieces, whatever accents, dots, hyphens and
/// apostrophes it has. Numbers, codes, signs, emoji and other scripts resemble only themselves.
pub fn word_vector(form: &str) -> WordVector {
    let Some(letters) = letters(form) else {
        return literal(form);
    };
    let (mut pieces, mut rest) = (SmallVec::<[_; 4]>::new(), &letters[..]);
    while let Some((length, piece)) = longest_piece(rest, pieces.is_empty()) {
        prefetch(piece.0);
        pieces.push(piece);
        rest = &rest[length..];
    }
    let (direction, importance) = match pieces[..] {
        [(row, length)] => (Meaning::Row(row), length),
        _ => {
            let (direction, length) = blend(&pieces);
            // A word with no row of its own is rare, and so matters, whatever its pieces say.
            (Meaning::Made(Box::new(direction)), length.max(1.0))
        }
    };
    WordVector {
        direction,
        importance,
        is_learnt: true,
    }
}

/// Starts to load what [`word_vector`] will first ask about the word with this key.
#[inline]
pub(crate) fn prefetch_word(key: Key) {
    WORDS.prefetch(key);
}

/// False only if the table has no phrase that starts with these two words.
#[inline]
pub(crate) fn may_open_phrase(first: Key, second: Key) -> bool {
    let pair = pair_filter::ordered(first.0, second.0);
    pair_filter::may_have(compiled!("model-openings.bin"), pair)
}

/// The vector of two or three lower-case words, by their chained keys, if the table has them
/// as a phrase: one that does not mean what its words do, such as `passed away`.
pub(crate) fn phrase_vector(phrase: Key) -> Option<WordVector> {
    let (row, importance) = piece(&PHRASES, phrase)?;
    Some(WordVector {
        direction: Meaning::Row(row),
        importance,
        is_learnt: true,
    })
}

/// A piece's row and importance.
#[inline]
fn piece(table: &StaticTable<12>, spelling: Key) -> Option<(&'static Direction, f32)> {
    let entry = table.get(spelling)?;
    Some((&ROWS[(entry >> 32) as usize], f32::from_bits(entry as u32)))
}

/// The word as the table would spell it, if that takes only `a` to `z`.
fn letters(form: &str) -> Option<SmallVec<[u8; LONGEST_WORD]>> {
    if form.len() > LONGEST_WORD {
        return None;
    }
    let letters = if form.bytes().all(|byte| byte.is_ascii_lowercase()) {
        SmallVec::from_slice(form.as_bytes())
    } else {
        let is_kept = |c: &char| !matches!(c, '\u{300}'..='\u{36F}' | '.' | '\'' | '-');
        let letter = |c: char| c.is_ascii_lowercase().then_some(c as u8);
        let kept = form.nfd().filter(is_kept);
        kept.map(letter).collect::<Option<_>>()?
    };
    (!letters.is_empty()).then_some(letters)
}

/// The longest piece that `letters` start with: how many it takes, its row and its importance.
/// Every letter is a piece.
fn longest_piece(letters: &[u8], is_first: bool) -> Option<(usize, (&'static Direction, f32))> {
    let table = if is_first { &WORDS } else { &ENDINGS };
    let find = |length: usize, key: Key| Some((length, piece(table, key)?));
    letters.first()?;
    find(letters.len(), Key::of_bytes(letters)).or_else(|| {
        let mut keys = [Key::default(); LONGEST_WORD];
        for (length, key) in keys[..letters.len()].iter_mut().enumerate().skip(1) {
            *key = Key::of_bytes(&letters[..length]);
            table.prefetch(*key);
        }
        (1..letters.len())
            .rev()
            .find_map(|length| find(length, keys[length]))
    })
}

fn literal(form: &str) -> WordVector {
    let bits: [u64; DIMENSION / 64] =
        std::array::from_fn(|seed| xxh3_64_with_seed(form.as_bytes(), seed as u64));
    let importance = if has_digit(form) {
        NUMBER
    } else if form.bytes().all(|byte| byte.is_ascii_punctuation()) {
        SIGN
    } else {
        1.0
    };
    WordVector {
        direction: Meaning::Made(Box::new(Direction::of_signs(bits))),
        importance,
        is_learnt: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::kernel::{ONE, dot};

    fn cosine(a: &str, b: &str) -> f32 {
        f32::from(dot(&word_vector(a).direction, &word_vector(b).direction)) / f32::from(ONE)
    }

    #[test]
    fn every_row_is_a_unit_direction_and_every_letter_a_piece() {
        for row in &ROWS {
            let squares = row.components().map(|x| i32::from(x).pow(2));
            assert!(squares.iter().all(|&square| square <= 63 * 63));
            let length: i32 = squares.iter().sum();
            assert!((i32::from(ONE) / 10 * 9..=i16::MAX.into()).contains(&length));
        }
        for letter in b'a'..=b'z' {
            assert!(longest_piece(&[letter], true).is_some());
            assert!(longest_piece(&[letter], false).is_some());
        }
    }

    #[test]
    fn related_words_are_closer_than_unrelated_ones() {
        assert!(cosine("car", "automobile") > cosine("car", "banana") + 0.4);
        assert!(word_vector("volcano").importance > 3.0 * word_vector("the").importance);
    }

    #[test]
    fn accents_and_dots_do_not_change_a_word() {
        for (a, b) in [("café", "cafe"), ("u.k.", "uk"), ("e-mail", "email")] {
            assert_eq!(*word_vector(a).direction, *word_vector(b).direction);
        }
    }

    #[test]
    fn what_the_table_cannot_spell_resembles_only_itself() {
        let long = "a".repeat(LONGEST_WORD);
        let (long_a, long_b) = (long.clone() + "a", long + "b");
        let pairs = [("1042", "1043"), ("да", "нет"), ("🌧", "🌞"), ("", ".")];
        for (a, b) in pairs.into_iter().chain([(&*long_a, &*long_b)]) {
            assert!(!word_vector(a).is_learnt && word_vector(a).importance > 0.0);
            assert!(cosine(a, a) > 0.99 && cosine(a, b).abs() < 0.4, "{a} {b}");
        }
    }
}
