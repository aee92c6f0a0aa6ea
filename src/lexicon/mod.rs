//! What is known about words beyond their spelling.

#[doc(hidden)]
pub mod kernel;
#[doc(hidden)]
pub mod model;
mod paraphrases;

pub(crate) use paraphrases::{Glossary, LONGEST_PHRASE};
pub use paraphrases::{PairList, Paraphrases};
