//! The part of a text that stands in a passage, as if it were a text of its own.

use super::linker::frames::KnownFrames;
use crate::analysis::passages::{self, Runs};
use crate::analysis::{self, Item, Items, Pooled, mark};
use crate::lexicon::word_cache::WordCache;
use crate::text::Fingerprint;
use std::sync::OnceLock;

/// An excerpt is kept with its text if it leaves out this many items, which are then likely boilerplate.
const LEFT_OUT: usize = 10;

#[derive(Debug, Clone)]
pub(super) struct Excerpt {
    runs: Runs,
    pub items: Items,
    pub fingerprint: Fingerprint,
    pub pooled: Pooled,
    pub frames: KnownFrames,
}

impl Excerpt {
    fn new(words: &WordCache, text: &[Item], runs: &Runs) -> Self {
        let mut items = Items::new();
        (runs.iter()).for_each(|run| items.extend_from_slice(&text[run.clone()]));
        if let Some(first) = items.first_mut() {
            first.marks = first.marks & !(mark::PAUSE | mark::GLUED) | mark::START;
        }
        Self {
            runs: runs.clone(),
            fingerprint: analysis::fingerprint(words, &items),
            pooled: Pooled::of(words, &items),
            frames: KnownFrames::new(),
            items,
        }
    }

    /// The excerpt of these runs: the one that is `known` with the text, or else one made in `spare`.
    #[inline]
    pub fn find<'a>(
        words: &WordCache,
        text: &[Item],
        runs: &Runs,
        known: Option<&'a OnceLock<Box<Self>>>,
        spare: &'a mut Option<Self>,
    ) -> &'a Self {
        let known = known.filter(|_| passages::length(runs) + LEFT_OUT <= text.len());
        match known.map(|it| it.get_or_init(|| Box::new(Self::new(words, text, runs)))) {
            Some(known) if known.runs == *runs => known,
            _ => spare.insert(Self::new(words, text, runs)),
        }
    }
}
