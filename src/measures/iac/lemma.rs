//! What the measure and its backends know a word by.

use crate::lexicon::WordId;
use crate::text::Key;

/// A lemma of a prepared text.
#[derive(Debug, Clone, Copy)]
pub struct Lemma {
    /// Stands for its spelling.
    pub key: Key,
    pub(super) id: WordId,
}
