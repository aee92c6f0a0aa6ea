//! Sentences, tokens, and what a word's spelling alone can tell.

mod boundaries;
mod fold;
mod lemma;
mod numbers;
mod sentence;
#[doc(hidden)]
pub mod stopwords;
mod table;
mod tokenise;
#[doc(hidden)]
pub mod wordnet;

pub(crate) use boundaries::{ends_sentence, sentences};
#[doc(hidden)]
pub use fold::{Fingerprint, Key, fold, lower_case};
#[doc(hidden)]
pub use lemma::{lemma, lemma_of_content_word};
#[doc(hidden)]
pub use numbers::numeral;
#[doc(hidden)]
pub use sentence::{Annotation, Scheme, Token, check_size, too_many_tokens};
pub use sentence::{MAX_BYTES, MAX_TOKENS, Sentence};
pub(crate) use sentence::{MAX_DOCUMENT_TOKENS, over_limit};
pub(crate) use table::StaticTable;
pub use tokenise::Hyphens;
#[doc(hidden)]
pub use tokenise::{for_each_form, is_clitic};
