//! Sets of words that carry no content.

use super::{Key, fold};
use once_cell::sync::Lazy;

/// NLTK's older English list of 127 words, the default of `sts_align`.
pub const ENGLISH: &str = include_str!("../../resources/stopwords/english.txt");
/// Lucene's 33 English words, the default of `sts_iac`.
pub const ENGLISH33: &str = include_str!("../../resources/stopwords/english33.txt");
/// What run 2 of Sultan et al. (2014) adds for dictionary definitions.
pub const GLOSSES: &str = include_str!("../../resources/stopwords/glosses.txt");

/// A set of stop words. Letter case and stray spaces in the source do not matter.
#[derive(Debug, Clone, Default)]
pub struct Stopwords(foldhash::HashSet<Key>);

impl Stopwords {
    /// The words of a list with one on each line, such as [`ENGLISH`].
    pub fn from_lines(list: &str) -> Self {
        let mut words = Self::default();
        list.lines().for_each(|word| words.insert(word));
        words
    }

    /// Adds a word.
    pub fn insert(&mut self, word: &str) {
        self.0.insert(Key::of(&fold(word)));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the form with this key is a stop word.
    #[inline]
    pub fn contains(&self, form: Key) -> bool {
        self.0.contains(&form)
    }
}

/// Whether the form with this key is on [`ENGLISH`].
pub fn is_english(form: Key) -> bool {
    static WORDS: Lazy<Stopwords> = Lazy::new(|| Stopwords::from_lines(ENGLISH));
    WORDS.contains(form)
}
