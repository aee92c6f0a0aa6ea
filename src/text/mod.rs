//! Sentences, tokens, and what a word's spelling alone can tell.

mod blocks;
mod boundaries;
mod fold;
mod lemma;
mod list;
mod numbers;
mod sentence;
pub(crate) mod stopwords;
mod table;
mod tokenise;
pub(crate) mod wordnet;

pub(crate) use blocks::{any_bits, high_bits, places, set_bits};
pub(crate) use boundaries::{ends_sentence, sentences};
pub(crate) use fold::{Fingerprint, Key, fold, lower_case};
pub(crate) use lemma::{lemma, lemma_of_content_word};
pub(crate) use list::is_listed;
pub(crate) use numbers::{has_digit, numeral};
pub(crate) use sentence::{Annotation, Scheme, Token, check_size, too_many_tokens};
pub use sentence::{MAX_BYTES, MAX_TOKENS, Sentence};
pub(crate) use sentence::{MAX_DOCUMENT_TOKENS, over_limit};
pub(crate) use table::{StaticTable, compiled, pair_filter, perfect_hash};
pub use tokenise::Hyphens;
pub(crate) use tokenise::{for_each_form, is_clitic};
