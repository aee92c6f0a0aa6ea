//! Sentences, tokens, and what a word's spelling alone can tell.

mod boundaries;
mod fold;
mod lemma;
mod numbers;
mod sentence;
pub mod stopwords;
mod table;
mod tokenise;
pub mod wordnet;

pub(crate) use boundaries::{ends_sentence, sentences};
pub use fold::{Fingerprint, Key, fold, lower_case};
pub use lemma::{lemma, lemma_of_content_word};
pub use numbers::numeral;
pub use sentence::{
    Annotation, MAX_BYTES, MAX_TOKENS, Scheme, Sentence, Token, check_size, too_many_tokens,
};
pub(crate) use sentence::{MAX_DOCUMENT_TOKENS, over_limit};
pub(crate) use table::Table;
pub use tokenise::{Hyphens, for_each_form, is_clitic};
