//! What a text says once its frames are set aside, for a search to guess its matches by.

use super::judge::{Judge, Text};
use super::linker::cues::{self, Cue, Cues};
use super::linker::links::{Links, Node};
use crate::analysis::mark;
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word::Word;
use crate::lexicon::word_lists::{WordClass, key};
use smallvec::SmallVec;

/// A content word outside any frame.
pub(crate) struct ContentWord<'a> {
    pub word: &'a Word,
    /// Whether it adds little when the other text lacks it.
    pub is_light: bool,
    /// Whether it is a name, a number, a time or the like, for which little else can stand.
    pub is_firm: bool,
}

/// How a text is put, as a set of bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Manner(pub u32);

impl Manner {
    /// A Bloom filter of its function words, but for articles, auxiliaries and fillers.
    pub const FUNCTION_WORDS: u32 = (1 << 24) - 1;
    /// A bit for each of `when`, `where`, `who` and `why` that it asks.
    pub const WANTED: u32 = 15 << 24;
    /// Someone speaks in their own words.
    pub const SPEAKS: u32 = 1 << 28;
    pub const FRAMED: u32 = 1 << 29;
    pub const ASKS: u32 = 1 << 30;
    pub const DENIES: u32 = 1 << 31;

    #[inline]
    pub fn has(self, bits: u32) -> bool {
        self.0 & bits != 0
    }
}

impl Judge {
    /// Visits the content words of a text that are in no frame. Returns its manner, and the
    /// direction of all that is in no frame. A text that is only a frame is taken as it stands.
    pub(crate) fn outline(
        &self,
        text: &Text,
        mut visit: impl FnMut(ContentWord<'_>),
    ) -> (Manner, Direction) {
        let mut links = Links::default();
        let (items, known) = ([&text.reading.items[..], &[]], [Some(&text.frames), None]);
        links.frame(&self.words, items, known);
        let nodes = &links.sides[0];
        let is_bare = nodes.iter().all(|node| node.class == WordClass::Filler);
        let is_said = |node: &Node| !node.is_frame | is_bare;
        let mut manner = u32::from(links.framings[0].wanted) << 24 & Manner::WANTED;
        for node in nodes {
            let (word, class) = (node.word, node.word.class);
            let speaks = node.is_frame | [key::I, key::WE, key::YOU].contains(&word.key);
            let is_telling = is_said(node) & (class >= WordClass::Modal) & !class.is_content();
            manner |= (u32::from(speaks) * Manner::SPEAKS)
                | (u32::from(node.is_frame) * Manner::FRAMED)
                | (u32::from(node.has(mark::ASKS)) * Manner::ASKS)
                | (u32::from(node.denies()) * Manner::DENIES)
                | (u32::from(is_telling) << (word.key.0 % 24));
            if is_said(node) && class.is_content() {
                visit(ContentWord {
                    word,
                    is_light: Cues::of(cues::name(word)).is_some_and(|it| it.has(Cue::Light)),
                    is_firm: node.has(mark::NAME | mark::LITERAL | mark::KEYWORD)
                        | ((class >= WordClass::Name) & (word.form != key::ONE)),
                });
            }
        }
        if is_bare || manner & Manner::FRAMED == 0 {
            return (Manner(manner), text.reading.pooled.direction);
        }
        let said = nodes.iter().filter(|node| is_said(node));
        let mut parts = SmallVec::<[_; 32]>::new();
        parts.extend(said.map(|node| (&*node.word.direction, node.weight)));
        (Manner(manner), kernel::blend(&parts).0)
    }
}
