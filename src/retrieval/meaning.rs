//! How close in meaning a row's best passage is to a query. A passage is one sentence or two.
//!
//! This is the only part of a score that uses vectors, and [`PassageScorer::best`] is its one door.

use super::bm25::TermWeights;
use super::lexeme::{link, vector};
use super::variants::Variants;
use super::words::{WordRole, WordSplitter, start_of};
use crate::Result;
use crate::lexicon::kernel::{Direction, blend, cosine_of};
use crate::lexicon::model::Meaning;
use crate::runtime::allowance::Allowance;
use crate::text::{Key, sentences};

/// So much of each column is read.
const MOST_BYTES: usize = 128 << 10;
/// A longer sentence counts as several.
const LONGEST_SENTENCE: usize = 40;
/// After so many sentences, only those that have a word of the query count.
const OPENING: usize = 48;
/// A passage is asked to cover so many of the query's terms, the weightiest.
const TERMS: usize = 32;
/// The words that are remembered from row to row.
const MOST_WORDS: usize = 10_000;
/// Under this cosine two words are unrelated. At 1, one covers so much of the other.
const UNRELATED: f32 = 0.2;
const RELATED: f32 = 0.9;
/// The share of the cosine of the summed vectors. The coverage of the terms has the rest.
const COSINE: f32 = 0.52;

/// How fully each term is matched, from 0 to 1.
type TermCoverage = [f32; TERMS];

struct PassageWord {
    direction: Meaning,
    importance: f32,
    coverage: TermCoverage,
    is_variant: bool,
}

/// The summed vector of a sentence with its length, and the best match of each term in it.
type SentenceSummary = ((Direction, f32), TermCoverage);

pub(crate) struct PassageScorer<'a> {
    variants: &'a Variants,
    /// The places of the terms to cover, and their shares.
    terms: Vec<(usize, f32)>,
    places: foldhash::HashMap<Key, usize>,
    words: Vec<PassageWord>,
    allowance: Allowance,
}

impl<'a> PassageScorer<'a> {
    pub fn new(variants: &'a Variants, weights: &TermWeights) -> Self {
        let mut terms: Vec<_> = weights.shares.iter().copied().enumerate().collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.truncate(TERMS);
        let total = terms
            .iter()
            .map(|term| term.1)
            .sum::<f32>()
            .max(f32::MIN_POSITIVE);
        terms.iter_mut().for_each(|term| term.1 /= total);
        Self {
            variants,
            terms,
            places: Default::default(),
            words: Vec::new(),
            allowance: Allowance::default(),
        }
    }

    /// From 0 to 1, for the texts of one row.
    pub fn best(&mut self, texts: &[impl AsRef<str>]) -> Result<f32> {
        let (mut splitter, mut sentence) = (WordSplitter::default(), Vec::new());
        let (mut closest, mut fullest) = (0_f32, 0_f32);
        let (mut before, mut count) = (None::<SentenceSummary>, 0);
        for text in texts.iter().map(|text| start_of(text.as_ref(), MOST_BYTES)) {
            for range in sentences(text) {
                if self.words.len() > MOST_WORDS {
                    self.places.clear();
                    self.words.clear();
                }
                self.allowance
                    .spend_on_text(range.len(), size_of_val(&self.words[..]))?;
                sentence.clear();
                splitter.split(&text[range], |word, role, _| {
                    let place = self.learn(word);
                    sentence.extend(
                        (role != WordRole::Joined || self.words[place].is_variant).then_some(place),
                    );
                    Ok(())
                })?;
                for words in sentence.chunks(LONGEST_SENTENCE) {
                    count += 1;
                    if count > OPENING && !words.iter().any(|&place| self.words[place].is_variant) {
                        before = None;
                        continue;
                    }
                    let own = self.summarise(words);
                    let pair = before.map(|((direction, length), coverage)| {
                        (
                            blend(&[(&direction, length), (&own.0.0, own.0.1)]),
                            wider(coverage, &own.1),
                        )
                    });
                    for ((direction, _), coverage) in [&own].into_iter().chain(&pair) {
                        closest = closest.max(cosine_of(direction, &self.variants.query.direction));
                        fullest = fullest.max(
                            self.terms
                                .iter()
                                .zip(coverage)
                                .map(|(term, covered)| term.1 * covered)
                                .sum(),
                        );
                    }
                    before = Some(own);
                }
            }
        }
        Ok((COSINE * closest + (1.0 - COSINE) * fullest).min(1.0))
    }

    fn summarise(&self, places: &[usize]) -> SentenceSummary {
        let words = places.iter().map(|&place| &self.words[place]);
        let parts: Vec<_> = words
            .clone()
            .map(|word| (&*word.direction, word.importance))
            .collect();
        (
            blend(&parts),
            words.fold([0.0; TERMS], |all, word| wider(all, &word.coverage)),
        )
    }

    fn learn(&mut self, form: &str) -> usize {
        let key = Key::of(form);
        *self.places.entry(key).or_insert_with(|| {
            let ((mut direction, importance), mut coverage) = (vector(form), [0.0; TERMS]);
            let terms = &self.variants.query.terms;
            for (covered, &(place, _)) in coverage.iter_mut().zip(&self.terms) {
                if !terms[place].distinctions.contains(&link(key)) {
                    let closeness = cosine_of(&direction, &terms[place].lexeme.direction);
                    *covered =
                        RELATED * ((closeness - UNRELATED) / (1.0 - UNRELATED)).clamp(0.0, 1.0);
                }
            }
            let mut is_variant = false;
            for (place, share) in self.variants.matches(form) {
                is_variant = true;
                if let Some(at) = self.terms.iter().position(|term| term.0 == place) {
                    coverage[at] = share.max(coverage[at]);
                }
                // The model knows nothing of the user's paraphrases, so they take the query's word.
                if terms[place].paraphrases.contains(&(link(key), 1.0)) {
                    direction = terms[place].lexeme.direction.clone();
                }
            }
            self.words.push(PassageWord {
                direction,
                importance,
                coverage,
                is_variant,
            });
            self.words.len() - 1
        })
    }
}

fn wider(a: TermCoverage, b: &TermCoverage) -> TermCoverage {
    std::array::from_fn(|at| if a[at] > b[at] { a[at] } else { b[at] })
}
