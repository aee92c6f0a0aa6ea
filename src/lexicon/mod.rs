//! What is known about words beyond their spelling.

pub(crate) mod kernel;
pub(crate) mod model;
pub(crate) mod numerals;
mod paraphrases;
pub(crate) mod thesaurus;
pub(crate) mod typo_index;
pub(crate) mod typos;
mod vocabulary;
pub(crate) mod word;
pub(crate) mod word_cache;
pub(crate) mod word_lists;

pub(crate) use paraphrases::{Glossary, LONGEST_PHRASE};
pub use paraphrases::{PairList, Paraphrases};
pub(crate) use vocabulary::{Vocabulary, WordId};
