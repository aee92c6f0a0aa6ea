//! What is known about words beyond their spelling.

pub mod kernel;
pub mod model;
mod paraphrases;

pub(crate) use paraphrases::{Glossary, LONGEST_PHRASE};
pub use paraphrases::{PairList, Paraphrases};
