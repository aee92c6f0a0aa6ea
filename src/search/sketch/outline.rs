//! What a short text's sketch adds for `sts_same`: enough of each word to tell what may stand for it.

use super::quantiser;
use super::term::WeightedTerm;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::WordClass;
use crate::measures::same::{ContentWord, Manner, may_be_swaps};

/// Texts of more terms are judged in parts, whose differences do not add up.
pub(crate) const MOST_OUTLINED: usize = 32;
/// The 32-bit words that a stored [`WordOutline`] takes. They are kept among the terms.
pub(super) const WORD_SIZE: usize = 4;
pub(super) type StoredWord = [WeightedTerm; WORD_SIZE];

/// What is kept of a word besides its term.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct WordOutline {
    /// The signs of the first components of its vector.
    signs: u64,
    /// The low half of its key.
    key: u32,
    /// A bit for each of its letters, and the marks below.
    letters: u32,
}

const PRIVATIVE: u32 = 1 << 27;
const LIGHT: u32 = 1 << 28;
const NOUN: u32 = 1 << 29;
const UNKNOWN: u32 = 1 << 30;
const FIRM: u32 = 1 << 31;
const LETTERS: u32 = PRIVATIVE - 1;

impl WordOutline {
    #[inline]
    pub fn of(content: &ContentWord<'_>) -> Self {
        let word = content.word;
        let letters = u32::from(word.class < WordClass::Number) * word.spelling.letters();
        Self {
            signs: quantiser::leading_signs(&word.direction),
            key: word.figure.0 as u32,
            letters: (letters & LETTERS)
                | (u32::from(word.class == WordClass::Privative) * PRIVATIVE)
                | (u32::from(content.is_light) * LIGHT)
                | (u32::from(word.part == PartOfSpeech::Noun) * NOUN)
                | (u32::from(!word.is_known) * UNKNOWN)
                | (u32::from(content.is_firm) * FIRM),
        }
    }

    #[inline]
    pub(super) fn stored(self) -> StoredWord {
        let [low, high]: [u32; 2] = bytemuck::cast(self.signs);
        [low, high, self.key, self.letters].map(WeightedTerm)
    }

    #[inline(always)]
    fn read([low, high, key, letters]: &StoredWord) -> Self {
        Self {
            signs: bytemuck::cast([low.0, high.0]),
            key: key.0,
            letters: letters.0,
        }
    }

    #[inline(always)]
    pub fn is_privative(self) -> bool {
        self.letters & PRIVATIVE != 0
    }

    #[inline(always)]
    pub fn is_light(self) -> bool {
        self.letters & LIGHT != 0
    }

    #[inline(always)]
    pub fn is_noun(self) -> bool {
        self.letters & NOUN != 0
    }

    #[inline(always)]
    pub fn is_firm(self) -> bool {
        self.letters & FIRM != 0
    }

    /// In how many of 64 signs the two vectors differ: about 32 for unrelated words.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u32 {
        (self.signs ^ other.signs).count_ones()
    }

    /// A bit for each of its letters. A number has none.
    #[inline(always)]
    pub fn letters(self) -> u32 {
        self.letters & LETTERS
    }

    /// Whether the two may be one word, a word and a slip for it, or a listed swap.
    #[inline(always)]
    pub fn may_stand_for(self, other: Self) -> bool {
        let [a, b] = [self.letters(), other.letters()];
        let is_slip = ((self.letters | other.letters) & UNKNOWN != 0)
            & (a & b != 0)
            & ((a ^ b).count_ones() <= 1 + u32::from((a | b).count_ones() > 4));
        is_slip | (self.key == other.key) | may_be_swaps(self.key, other.key)
    }
}

/// The terms of a stored text, with the outline of each.
#[derive(Clone, Copy)]
pub(crate) struct Outline<'a> {
    pub manner: Manner,
    pub terms: &'a [WeightedTerm],
    pub(super) words: &'a [StoredWord],
}

impl Outline<'_> {
    #[inline(always)]
    pub fn word(self, at: usize) -> WordOutline {
        WordOutline::read(&self.words[at])
    }
}
