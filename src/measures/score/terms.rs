//! The items of a reading as the public interface shows them.

use crate::measures::WordId;
use smallvec::SmallVec;

/// A word at its place in a sentence.
#[derive(Debug, Clone, Copy)]
pub struct Term {
    /// The word. Ids depend on the order in which words were met; compare their keys.
    pub word: WordId,
    /// The index of its first token. A number and its unit may share one.
    pub token: u16,
}

/// The terms of a sentence. Few sentences need the heap.
pub type Terms = SmallVec<[Term; 20]>;
