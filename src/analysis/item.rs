//! A word at its place in a text.

use crate::lexicon::WordId;
use smallvec::SmallVec;
use std::ops::Range;

/// A word, phrase, number or code at its place in a text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Item {
    pub word: WordId,
    /// Its first token, and the one after its last. Two items may share a token.
    pub start: u16,
    pub end: u16,
    pub marks: u16,
}

impl Item {
    pub fn tokens(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    /// Whether it has any of these marks.
    #[inline]
    pub fn has(self, marks: u16) -> bool {
        self.marks & marks != 0
    }
}

/// The items of a text. Few sentences need the heap.
pub(crate) type Items = SmallVec<[Item; 20]>;

/// The bits of [`Item::marks`].
pub(crate) mod mark {
    pub const CAPITAL: u16 = 1;
    pub const NAME: u16 = 1 << 1;
    /// A comma, a bracket or the like stands before it.
    pub const PAUSE: u16 = 1 << 2;
    /// It opens a sentence, a line or what follows a colon.
    pub const START: u16 = 1 << 3;
    /// `'s` follows it.
    pub const OWNER: u16 = 1 << 4;
    /// No space parts it from the item before.
    pub const GLUED: u16 = 1 << 5;
    /// A question mark follows it.
    pub const ASKS: u16 = 1 << 6;
    /// It is part of an identifier or a short quotation, for which no synonym can stand.
    pub const LITERAL: u16 = 1 << 7;
    /// It is a past form.
    pub const PAST: u16 = 1 << 8;
    /// It ends a heading or what stands before a colon, and so names what follows.
    pub const LABEL: u16 = 1 << 9;
    /// By its capital it may open a sentence, though no stop stands before it.
    pub const OPENS: u16 = 1 << 10;
    /// It excludes a word of the other text, by the user's distinctions or by a detail.
    pub const DISTINCT: u16 = 1 << 11;
    /// A slash stands before it.
    pub const SLASH: u16 = 1 << 12;
    /// A dash stands before it, which is no hyphen.
    pub const DASH: u16 = 1 << 13;
    /// It is a word in capitals among small letters, or a letter that serves as a label.
    pub const KEYWORD: u16 = 1 << 14;
}
