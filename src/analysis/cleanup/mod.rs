//! Takes from a text what is only there for its storage or its journey.

mod characters;
mod edits;
mod markup;
mod prefixes;

use edits::EditedText;
use std::ops::Range;

/// Kinds of byte whose absence spares a pass.
mod kind {
    pub const AMPERSAND: u8 = 1;
    pub const WIDE: u8 = 2;
    pub const ANGLE: u8 = 4;
    pub const BRACKET: u8 = 8;
    pub const PARTING: u8 = 16;
    pub const LINE: u8 = 32;
}

type CleanupPass = fn(&str) -> Option<EditedText>;

const PASSES: [(u8, CleanupPass); 5] = [
    (kind::AMPERSAND, characters::entities),
    (kind::WIDE, characters::plain),
    (kind::ANGLE, markup::html),
    (kind::BRACKET, markup::markdown_links),
    (
        kind::PARTING | kind::BRACKET | kind::WIDE,
        prefixes::forwarding,
    ),
];

/// No early exit, so that the loop vectorises.
#[inline]
fn kinds(text: &str) -> u8 {
    text.bytes().fold(0, |seen, byte| {
        let is = |wanted: u8, kind: u8| u8::from(byte == wanted) * kind;
        seen | is(b'&', kind::AMPERSAND)
            | (u8::from(byte >= 0x80) * kind::WIDE)
            | is(b'<', kind::ANGLE)
            | is(b']', kind::BRACKET)
            | is(b':', kind::PARTING)
            | is(b'-', kind::PARTING)
            | is(b')', kind::PARTING)
            | is(b'\n', kind::LINE)
    })
}

/// A text without its markup, entities, invisible characters and forwarding prefixes.
pub(crate) struct CleanText<'a> {
    source: &'a str,
    passes: Vec<EditedText>,
    kinds: u8,
}

impl<'a> CleanText<'a> {
    #[inline]
    pub fn of(source: &'a str) -> Self {
        let mut cleaning = Self {
            source,
            passes: Vec::new(),
            kinds: kinds(source),
        };
        for (needs, pass) in PASSES {
            if cleaning.kinds & needs != 0
                && let Some(rewriting) = pass(cleaning.text())
            {
                cleaning.kinds = kinds(&rewriting.text);
                cleaning.passes.push(rewriting);
            }
        }
        cleaning
    }

    pub fn text(&self) -> &str {
        self.passes.last().map_or(self.source, |last| &last.text)
    }

    pub(crate) fn has_changed(&self) -> bool {
        !self.passes.is_empty()
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.kinds & kind::LINE != 0
    }

    /// The bytes of the source that became this stretch of the text, which is not empty.
    pub(crate) fn source(&self, range: Range<usize>) -> Range<usize> {
        self.passes
            .iter()
            .rfold(range, |range, pass| pass.source(range))
    }
}
