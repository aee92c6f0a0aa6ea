//! Folding away the differences that do not count, and the hashes that stand for folded text.

use std::hint::select_unpredictable;
use std::ops::Range;
use unicode_normalization::{UnicodeNormalization, is_nfd};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// A word as an integer: a 64-bit hash of its spelling, the same in every process.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    /// The key of a word that is already folded.
    #[inline]
    pub fn of(word: &str) -> Self {
        Self::of_bytes(word.as_bytes())
    }

    #[inline]
    pub(crate) fn of_bytes(word: &[u8]) -> Self {
        Self(xxh3_64(word))
    }

    /// The key of a part of `text`, which is not empty, and is followed by three bytes or more.
    ///
    /// The hash takes one way for up to three bytes and another for up to eight. Which a word needs
    /// cannot be predicted, and it is quicker to take both.
    #[inline(always)]
    pub(super) fn of_part(text: &[u8], part: Range<usize>) -> Self {
        let (rest, length) = (&text[part.start..], part.len());
        if length > 8 {
            return Self::of_bytes(&rest[..length]);
        }
        let [short, long] = [length.clamp(1, 3), length.clamp(4, 8)];
        let [short, long] = [xxh3_64(&rest[..short]), xxh3_64(&rest[..long])];
        Self(select_unpredictable(length < 4, short, long))
    }

    /// One of `count` slots, chosen by its high bits.
    #[inline]
    pub fn slot(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    /// A key for the ordered pair of two keys.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(xxh3_64(
            &(u128::from(self.0) << 64 | u128::from(other.0)).to_le_bytes(),
        ))
    }
}

/// A 128-bit hash of a text that ignores case, normal form, quote style and spacing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u64, pub u64);

impl Fingerprint {
    /// The fingerprint of any text.
    pub fn of(text: &str) -> Self {
        if text.is_ascii() {
            return Self::of_ascii(text.as_bytes());
        }
        let mut folded = String::with_capacity(text.len());
        for word in text.split(is_space).filter(|word| !word.is_empty()) {
            if !folded.is_empty() {
                folded.push(' ');
            }
            if word.is_ascii() {
                folded.push_str(word);
            } else {
                push_caseless(word, &mut folded);
            }
        }
        folded.make_ascii_lowercase();
        Self::of_folded(folded.as_bytes())
    }

    /// The same, without a branch for each word.
    fn of_ascii(text: &[u8]) -> Self {
        let (mut folded, mut length, mut follows_space) = (vec![0; text.len()], 0, true);
        for &byte in text {
            let is_space = (byte == b' ') | (b'\t'..=b'\r').contains(&byte);
            folded[length] = select_unpredictable(is_space, b' ', byte);
            length += usize::from(!(is_space & follows_space));
            follows_space = is_space;
        }
        folded.make_ascii_lowercase();
        Self::of_folded(folded[..length].trim_ascii_end())
    }

    /// The fingerprint of lower-case ASCII words with single spaces between them.
    #[inline]
    pub(super) fn of_folded(text: &[u8]) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let hash = xxh3_128(text);
        Self((hash >> 64) as u64, hash as u64)
    }

    /// Whether the text holds nothing but white space.
    #[inline]
    pub fn is_blank(self) -> bool {
        self == Self::default()
    }
}

/// Appends a word decomposed and with its case folded, but for that of ASCII letters.
fn push_caseless(word: &str, out: &mut String) {
    let mut cased = String::with_capacity(word.len());
    for c in word.nfd() {
        match c {
            // Accented Latin words decompose into these, and need no search of the case tables.
            '\0'..='\x7F' | '\u{300}'..='\u{344}' => cased.push(c),
            // Through upper case, so that `ß` meets `SS` and a final sigma meets the other.
            _ => cased.extend(
                c.to_lowercase()
                    .flat_map(char::to_uppercase)
                    .map(straighten),
            ),
        }
    }
    match is_nfd(&cased) {
        true => out.push_str(&cased),
        false => out.extend(cased.nfd()),
    }
}

/// White space, and the invisible characters that editors leave where white space would be.
#[inline]
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')
}

#[inline]
pub(super) fn straighten(c: char) -> char {
    match c {
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201C}' | '\u{201D}' => '"',
        other => other,
    }
}

pub(super) fn push_folded(word: &str, out: &mut String) {
    if word.is_ascii() {
        let start = out.len();
        out.push_str(word);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(word.to_lowercase().nfc().map(straighten));
    }
}

/// A word as tokens are spelt for look-up: lower-case, composed, with straight quotes.
pub fn lower_case(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    push_folded(word, &mut folded);
    folded
}

/// An entry of a word list: trimmed, and in [`lower_case`].
pub fn fold(word: &str) -> String {
    lower_case(word.trim_matches(is_space))
}
