//! The graded measure, `sts_score`: how close two texts are in meaning, by the built-in model.
//!
//! Each term takes its best match in the other text. A small fitted head turns how much is matched,
//! and the cosine of the two texts' summed vectors, into the score.

mod features;
mod head;
mod matches;
mod matrix;
mod profile;
mod scorer;
mod terms;

#[doc(hidden)]
pub use crate::analysis::cosine;
#[doc(hidden)]
pub use crate::lexicon::word::Word;
#[doc(hidden)]
pub use crate::lexicon::word_cache::WordCache;
#[doc(hidden)]
pub use scorer::pooled;
pub use scorer::{Scorer, Text};
#[doc(hidden)]
pub use terms::{Term, Terms};

#[cfg(test)]
mod tests;
