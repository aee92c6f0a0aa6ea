//! The graded measure itself.

use super::features::ScoreFeatures;
use super::head;
use super::profile::Profile;
use crate::analysis::Analysis;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::{Glossary, Paraphrases};
use crate::measures::prepare_anew;
use crate::text::{Hyphens, MAX_DOCUMENT_TOKENS, Sentence};
use crate::{Measure, Prepared};

/// A text as the graded measure sees it.
#[derive(Debug, Clone, Default)]
pub struct ScoreText {
    pub(crate) reading: Analysis,
    profile: Profile,
}

impl ScoreText {
    pub(crate) fn new(words: &WordCache, reading: Analysis) -> Self {
        Self {
            profile: Profile::of(words, &reading),
            reading,
        }
    }

    /// The differences between two texts that each have words.
    #[inline]
    fn features(&self, other: &Self, words: &WordCache) -> ScoreFeatures {
        if let Some(reworded) = Analysis::reworded(words, [&self.reading, &other.reading]) {
            let [a, b] = reworded.map(|reading| Self::new(words, reading));
            return a.features(&b, words);
        }
        ScoreFeatures::of(
            words,
            [self, other].map(|text| (&text.reading, &text.profile)),
        )
    }

    /// The score of two texts that are neither blank nor read as equal.
    #[inline]
    pub(crate) fn compare(&self, other: &Self, words: &WordCache) -> f64 {
        if self.reading.is_written_as(&other.reading) {
            return 1.0;
        }
        if self.reading.items.is_empty() || other.reading.items.is_empty() {
            return 0.0;
        }
        head::score(&self.features(other, words)).into()
    }
}

/// The graded measure.
#[derive(Debug, Default, Clone)]
pub struct Scorer {
    words: WordCache,
}

impl Scorer {
    /// A scorer for which these paraphrases are full matches.
    pub fn new(paraphrases: Paraphrases) -> Self {
        Self::with_glossary(paraphrases.into())
    }

    pub(crate) fn with_glossary(glossary: Glossary) -> Self {
        Self {
            words: WordCache::new(glossary),
        }
    }

    /// The words that the items of its texts refer to.
    #[inline]
    pub(crate) fn words(&self) -> &WordCache {
        &self.words
    }

    /// What the head sees of a pair, for fitting it: `apart`, `uncovered`, `brevity`, `numbers` and
    /// `negation`. Nothing if a text has no words.
    #[cfg(feature = "internals")]
    pub fn features(&self, a: &ScoreText, b: &ScoreText) -> Option<[f32; 5]> {
        let has_words = [a, b].iter().all(|text| !text.reading.items.is_empty());
        let pair = has_words.then(|| a.features(b, &self.words))?;
        Some([
            pair.apart,
            pair.uncovered,
            pair.brevity,
            pair.numbers,
            pair.negation,
        ])
    }

    /// The spelling that gives each word of a text its vector, for fitting the vectors.
    #[cfg(feature = "internals")]
    pub fn spellings<'a>(&'a self, text: &ScoreText) -> impl Iterator<Item = &'a str> {
        text.reading
            .words(&self.words)
            .map(|word| word.said.as_str())
    }
}

impl Measure for Scorer {
    type Text = ScoreText;

    const HYPHENS: Hyphens = Hyphens::Split;
    const MAX_TOKENS: usize = MAX_DOCUMENT_TOKENS;

    #[inline]
    fn prefetch(&self, sentence: &Sentence) {
        self.words.prefetch(sentence);
    }

    fn analyse(&mut self, sentence: &Sentence) -> ScoreText {
        self.prepare(sentence).text
    }

    fn prepare(&mut self, sentence: &Sentence) -> Prepared<ScoreText> {
        prepare_anew(self, sentence)
    }

    fn prepare_in(&mut self, sentence: &Sentence, place: &mut Prepared<ScoreText>) {
        let ScoreText { reading, profile } = &mut place.text;
        reading.replace(&mut self.words, sentence);
        *profile = Profile::of(&self.words, reading);
        place.fingerprint = reading.fingerprint;
    }

    fn compare(&self, a: &ScoreText, b: &ScoreText) -> f64 {
        a.compare(b, &self.words)
    }

    fn bytes(&self) -> usize {
        self.words.bytes()
    }

    fn forget(&mut self) {
        self.words.clear();
    }
}
