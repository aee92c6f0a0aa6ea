//! Sets of words that carry no content.

use super::{Key, Sentence, fold};
use once_cell::sync::Lazy;

/// NLTK's older English list of 127 words, the default of `sts_align`.
pub const ENGLISH: &str = include_str!("../../resources/stopwords/english.txt");
/// Lucene's 33 English words, the default of `sts_iac`.
pub const ENGLISH33: &str = include_str!("../../resources/stopwords/english33.txt");
/// What run 2 of Sultan et al. (2014) adds for dictionary definitions.
pub const GLOSSES: &str = include_str!("../../resources/stopwords/glosses.txt");

/// The most bytes of a stop word with punctuation that is looked for.
const MAX_RUN_BYTES: usize = 64;

/// A set of stop words. Letter case and stray spaces in the source do not matter.
#[derive(Debug, Clone, Default)]
pub struct Stopwords {
    words: foldhash::HashSet<Key>,
    /// Whether some word has punctuation, and so may be several tokens.
    has_runs: bool,
}

impl Stopwords {
    /// The words of a list with one on each line, such as [`ENGLISH`].
    pub fn from_lines(list: &str) -> Self {
        let mut words = Self::default();
        list.lines().for_each(|word| words.insert(word));
        words
    }

    /// Adds a word.
    pub fn insert(&mut self, word: &str) {
        let word = fold(word);
        self.has_runs |= word.len() > 1 && !word.chars().all(char::is_alphanumeric);
        self.words.insert(Key::of(&word));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the form with this key is a stop word.
    #[inline]
    pub fn contains(&self, form: Key) -> bool {
        self.words.contains(&form)
    }

    /// Tells which tokens are part of a stop word of several tokens, such as `@united` or `n/a`.
    /// It must stand alone: `ana@united.com` has none.
    #[inline]
    pub(crate) fn runs_in(&self, sentence: &Sentence) -> impl Fn(usize) -> bool + use<> {
        let stopped = match self.has_runs {
            true => self.mark_runs(sentence),
            false => Vec::new(),
        };
        move |token| stopped.get(token) == Some(&true)
    }

    fn mark_runs(&self, sentence: &Sentence) -> Vec<bool> {
        let (text, tokens) = (sentence.text(), sentence.tokens());
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut stopped = vec![false; tokens.len()];
        for (first, token) in tokens.iter().enumerate() {
            let start = token.source().start;
            if text[..start].ends_with(in_word) {
                continue;
            }
            for last in (first + 1..tokens.len()).take(MAX_RUN_BYTES) {
                let end = tokens[last].source().end;
                let run = text
                    .get(start..end)
                    .filter(|run| run.len() <= MAX_RUN_BYTES);
                let Some(run) = run.filter(|run| !run.contains(char::is_whitespace)) else {
                    break;
                };
                if !text[end..].starts_with(in_word) && self.contains(Key::of(&fold(run))) {
                    stopped[first..=last].fill(true);
                }
            }
        }
        stopped
    }
}

/// Whether the form with this key is on [`ENGLISH`].
pub fn is_english(form: Key) -> bool {
    static WORDS: Lazy<Stopwords> = Lazy::new(|| Stopwords::from_lines(ENGLISH));
    WORDS.contains(form)
}
