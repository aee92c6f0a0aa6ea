//! Takes from a text what is only there for its storage or its journey.

mod characters;
mod code;
mod edits;
mod markup;
mod prefixes;

use super::details::Detail;
use crate::text::any_bits;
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
    pub const BACKTICK: u8 = 64;
}

/// A pass returns the text if it changed it, and adds the details of what it took out.
type CleanupPass = fn(&str, &mut Vec<Detail>) -> Option<EditedText>;

/// Tags go before entities are decoded, since an escaped tag is text.
const PASSES: [(u8, CleanupPass); 5] = [
    (kind::ANGLE, markup::html),
    (kind::AMPERSAND, characters::entities),
    (kind::WIDE, characters::plain),
    (kind::BRACKET, markup::markdown_links),
    (
        kind::PARTING | kind::BRACKET | kind::WIDE,
        prefixes::forwarding,
    ),
];

#[inline]
fn kinds(text: &str) -> u8 {
    any_bits(text.as_bytes(), |byte, _| {
        let is = |wanted: u8, kind: u8| u8::from(byte == wanted) * kind;
        is(b'&', kind::AMPERSAND)
            | (u8::from(byte >= 0x80) * kind::WIDE)
            | is(b'<', kind::ANGLE)
            | is(b']', kind::BRACKET)
            | is(b':', kind::PARTING)
            | is(b'-', kind::PARTING)
            | is(b')', kind::PARTING)
            | is(b'\n', kind::LINE)
            | is(b'`', kind::BACKTICK)
    })
}

/// A text without its markup, entities, invisible characters and forwarding prefixes.
pub(crate) struct CleanText<'a> {
    source: &'a str,
    passes: Vec<EditedText>,
    kinds: u8,
    /// Placed by the bytes of the source.
    pub(super) details: Vec<Detail>,
}

impl<'a> CleanText<'a> {
    #[inline]
    pub fn of(source: &'a str) -> Self {
        let mut cleaning = Self {
            source,
            passes: Vec::new(),
            kinds: kinds(source),
            details: Vec::new(),
        };
        if cleaning.kinds & kind::BACKTICK != 0 {
            code::note_spans(source, &mut cleaning.details);
        }
        for (needs, pass) in PASSES {
            let mut details = Vec::new();
            if cleaning.kinds & needs != 0
                && let Some(edited) = pass(cleaning.text(), &mut details)
            {
                cleaning.add_details(details);
                cleaning.kinds = kinds(&edited.text);
                cleaning.passes.push(edited);
            }
        }
        cleaning
    }

    /// Adds details that are placed by the bytes of the clean text.
    pub(super) fn add_details(&mut self, details: Vec<Detail>) {
        for detail in details.into_iter().filter(|it| !it.place.is_empty()) {
            let place = self.source(detail.place);
            self.details.push(Detail { place, ..detail });
        }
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
