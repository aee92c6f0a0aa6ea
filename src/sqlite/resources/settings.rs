//! What a measure is built from.

use crate::formats::annotation::Input;
use crate::measures::iac::Importance;

/// A measure's options, with the defaults filled in.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub input: Input,
    pub paraphrases: Vec<String>,
    pub stopwords: Vec<String>,
    pub distinctions: Vec<String>,
    /// A resource made by `sts_fit`.
    pub model: Option<String>,
    /// An imported sentence encoder.
    pub encoder: Option<String>,
    /// How many columns it compares, which a model must have been fitted on.
    pub columns: usize,
    /// A vector or n-gram resource; none for the built-in model.
    pub backend: Option<String>,
    pub importance: Option<Importance>,
}
