//! `sts_score` with an encoder: a weighted mean of the two opinions.

use super::{ScoreText, Scorer};
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
use crate::measures::fusion::{FusionRule, Requirement, Similarity};

/// The weight of the built-in score for two English texts. The encoder has the rest.
const OWN_WEIGHT: f64 = 0.4;
/// Up to the first share of English words a text is taken to be foreign, and from the second English.
const ENGLISH: [f32; 2] = [0.6, 0.85];

impl Scorer {
    pub(crate) const FUSION_RULE: FusionRule<Self> = FusionRule {
        compare: |scorer, [a, b], similarity, _| a.fuse(b, scorer.words(), similarity),
        requirement: |threshold| {
            Requirement::Similarity(Similarity((threshold - OWN_WEIGHT) / (1.0 - OWN_WEIGHT)))
        },
    };
}

impl ScoreText {
    /// As [`compare`](Self::compare), given an encoder's similarity.
    pub(crate) fn fuse(&self, other: &Self, words: &WordCache, similarity: Similarity) -> f64 {
        let own = self.compare(other, words);
        if self.reading.is_written_as(&other.reading) {
            return own;
        }
        let [a, b] = [self, other].map(|text| english_share(text.reading.words(words)));
        similarity.0 + OWN_WEIGHT * f64::from(a.min(b)) * (own - similarity.0)
    }
}

/// How far the built-in model can read a text with these words, from 0 for another language to 1.
pub(crate) fn english_share<'a>(words: impl Iterator<Item = &'a Word>) -> f32 {
    let (mut all, mut known) = (0.0, 0.0);
    for word in words.filter(|it| !matches!(it.class, WordClass::Sign | WordClass::Number)) {
        all += 1.0;
        known += f32::from((word.is_known || word.is_mended) && word.class != WordClass::Opaque);
    }
    let [foreign, english] = ENGLISH;
    ((known / f32::max(all, 1.0) - foreign) / (english - foreign)).clamp(0.0, 1.0)
}
