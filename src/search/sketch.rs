//! Small stored summaries of texts, and ranking them by how promising they are for a query.
//!
//! A sketch depends on the built-in model alone, never on a user's resources or on the measure.

use super::signs::{self, BITS, Signs};
use crate::Result;
use crate::annotation::{self, Input};
use crate::lexicon::Paraphrases;
use crate::lexicon::model::MODEL_ID;
use crate::measure::{Measure, Vocabulary};
use crate::prefetch::prefetch;
use crate::score::{self, Scorer};
use crate::text::{Key, Sentence, lemma};
use smallvec::SmallVec;

const CACHE_BYTES: usize = 16 << 20;
/// The weight of shared words in a text's promise, beside 1 for its cosine.
const WORD_WEIGHT: f32 = 0.35;
/// Words of less importance, such as `the`, would only fill the filter.
const NOTABLE: f32 = 0.3;

/// Two sets of sign bits of a text's pooled vector, and filter bits of its lemmas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sketch {
    signs: [Signs; 2],
    lemmas: u128,
}

impl Sketch {
    /// Sketches are comparable only if they were made under the same version. Raise the number
    /// here when the same text would get other bytes for any reason but a new model.
    pub const VERSION: i64 = (MODEL_ID ^ 1) as i64;
    const BYTES: usize = 80;

    /// Ten little-endian words.
    pub fn to_bytes(&self) -> Vec<u8> {
        let signs = self
            .signs
            .as_flattened()
            .iter()
            .flat_map(|word| word.to_le_bytes());
        signs.chain(self.lemmas.to_le_bytes()).collect()
    }

    /// None if there are too many or too few.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (signs, lemmas) = <&[u8; Self::BYTES]>::try_from(bytes)
            .ok()?
            .split_last_chunk()?;
        let words = signs.as_chunks().0;
        Some(Self {
            signs: [0, 4]
                .map(|start| std::array::from_fn(|i| u64::from_le_bytes(words[start + i]))),
            lemmas: u128::from_le_bytes(*lemmas),
        })
    }
}

fn filter_bits(lemma: Key) -> u128 {
    1 << (lemma.0 % 128) | 1 << (lemma.0 / 128 % 128)
}

/// Makes sketches and queries, with a bounded cache of words.
#[derive(Default)]
pub struct Sketcher {
    scorer: Scorer,
    lemmas: Vocabulary<Key>,
    sentence: Sentence,
}

impl Sketcher {
    /// The sketch of a text; none if it is blank.
    pub fn sketch(&mut self, source: &[u8], input: Input) -> Result<Option<Sketch>> {
        let mut lemmas = 0;
        let rotated = self.read(source, input, |_, lemma, _| lemmas |= filter_bits(lemma))?;
        Ok(rotated.map(|rotated| Sketch {
            signs: rotated.each_ref().map(signs::signs),
            lemmas,
        }))
    }

    /// A text to search for, to which `paraphrases` apply; none if it is blank.
    pub fn query(
        &mut self,
        source: &[u8],
        input: Input,
        paraphrases: Option<&Paraphrases>,
    ) -> Result<Option<Query>> {
        let (mut words, none) = (Vec::new(), Paraphrases::default());
        let paraphrases = paraphrases.unwrap_or(&none);
        let rotated = self.read(source, input, |form, key, importance| {
            let base = lemma(form);
            let others = [form, &base]
                .into_iter()
                .flat_map(|word| paraphrases.of(word));
            let spellings = [key]
                .into_iter()
                .chain(others.take(8))
                .map(filter_bits)
                .collect();
            words.push(QueryWord {
                spellings,
                weight: importance,
            });
        })?;
        words.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        words.truncate(16);
        let total: f32 = words.iter().map(|word| word.weight).sum();
        words.iter_mut().for_each(|word| word.weight /= total);
        Ok(rotated.map(|rotated| Query::new(&rotated, words, !paraphrases.lists.is_empty())))
    }

    /// Calls `word` with the form, lemma and importance of each notable word.
    fn read(
        &mut self,
        source: &[u8],
        input: Input,
        mut word: impl FnMut(&str, Key, f32),
    ) -> Result<Option<[[i32; BITS]; 2]>> {
        if self.scorer.bytes() > CACHE_BYTES {
            self.scorer.forget();
            self.lemmas.clear();
        }
        annotation::read_bytes(source, input, Scorer::HYPHENS, &mut self.sentence)?;
        let (text, sentence) = (self.scorer.analyse(&self.sentence), &self.sentence);
        for term in text.terms() {
            let (importance, at) = (
                self.scorer.words()[term.word].importance,
                usize::from(term.token),
            );
            if importance >= NOTABLE {
                let id = self.lemmas.intern(sentence.tokens()[at].key, || {
                    Key::of(&lemma(sentence.form(at)))
                });
                word(sentence.form(at), self.lemmas[id], importance);
            }
        }
        let blank = sentence.fingerprint().is_blank();
        Ok((!blank).then(|| [0, 1].map(|rotation| signs::rotate(score::pooled(&text), rotation))))
    }
}

struct QueryWord {
    /// The filter bits of its lemma, then of its paraphrases.
    spellings: SmallVec<[u128; 2]>,
    /// Its share of the query.
    weight: f32,
}

/// A text to search for.
pub struct Query {
    signs: Signs,
    /// For each byte of a sketch's signs and each of its values, what it adds to the cosine.
    table: Vec<[f32; 256]>,
    words: Vec<QueryWord>,
    has_own_paraphrases: bool,
}

impl Query {
    fn new(rotated: &[[i32; BITS]; 2], words: Vec<QueryWord>, has_own_paraphrases: bool) -> Self {
        let values = rotated.as_flattened();
        let scale = 1.0
            / values
                .iter()
                .map(|value| value.unsigned_abs())
                .sum::<u32>()
                .max(1) as f32;
        let row = |values: &[i32; 8]| {
            let mut row = [values.iter().sum::<i32>() as f32 * scale; 256];
            for byte in 1..256_usize {
                row[byte] = row[byte & (byte - 1)]
                    - 2.0 * scale * values[byte.trailing_zeros() as usize] as f32;
            }
            row
        };
        Self {
            signs: signs::signs(&rotated[0]),
            table: values.as_chunks().0.iter().map(row).collect(),
            words,
            has_own_paraphrases,
        }
    }

    /// The estimated cosine, raised by the share of the query's words that the text may have.
    fn promise(&self, signs: [&Signs; 2], lemmas: u128) -> f32 {
        let mut sums = [0.0; 8];
        for (word, rows) in signs
            .into_iter()
            .flatten()
            .zip(self.table.as_chunks::<8>().0)
        {
            for (i, byte) in word.to_le_bytes().into_iter().enumerate() {
                sums[i] += rows[i][usize::from(byte)];
            }
        }
        let mut promise = sums.iter().sum();
        for word in &self.words {
            promise += match word
                .spellings
                .iter()
                .position(|bits| lemmas & bits == *bits)
            {
                // The vector knows nothing of a user's paraphrase, so it has missed that much.
                Some(1..) if self.has_own_paraphrases => (1.0 + WORD_WEIGHT) * word.weight,
                Some(_) => WORD_WEIGHT * word.weight,
                None => 0.0,
            };
        }
        promise
    }
}

/// The sketches of many texts, by id, laid out for scanning.
#[derive(Default)]
pub struct Sketches {
    first_signs: Vec<Signs>,
    rest: Vec<(Signs, [u64; 2])>,
    ids: Vec<i64>,
    is_live: Vec<u64>,
    removed: usize,
    /// The places of the ids that came after the first that was out of order.
    later: foldhash::HashMap<i64, u32>,
}

impl Sketches {
    /// Adds the sketch of an id that has none here.
    pub fn insert(&mut self, id: i64, sketch: &Sketch) {
        let _ = self.try_insert(id, sketch);
    }

    /// Sets the sketch of an id, and returns its place: the one that it has had, or else a new last.
    pub(crate) fn try_insert(&mut self, id: i64, sketch: &Sketch) -> Result<usize> {
        let rest = (
            sketch.signs[1],
            [sketch.lemmas as u64, (sketch.lemmas >> 64) as u64],
        );
        let is_ascending = self.later.is_empty() && self.ids.last().is_none_or(|&last| last < id);
        let known = if is_ascending { None } else { self.slot(id) };
        let place = known.unwrap_or(self.ids.len());
        if known.is_some() {
            self.removed -= usize::from(self.place(id).is_none());
            (self.first_signs[place], self.rest[place]) = (sketch.signs[0], rest);
        } else {
            self.later
                .extend((!is_ascending).then_some((id, place as u32)));
            self.first_signs.push(sketch.signs[0]);
            self.rest.push(rest);
            self.ids.push(id);
            self.is_live.resize(place / 64 + 1, 0);
        }
        self.is_live[place / 64] |= 1 << (place % 64);
        Ok(place)
    }

    /// Removes the sketch of an id, if it has one.
    pub fn remove(&mut self, id: i64) {
        if let Some(place) = self.place(id) {
            self.is_live[place / 64] ^= 1 << (place % 64);
            self.removed += 1;
        }
    }

    fn slot(&self, id: i64) -> Option<usize> {
        let sorted = &self.ids[..self.ids.len() - self.later.len()];
        (sorted.binary_search(&id).ok())
            .or_else(|| self.later.get(&id).map(|&place| place as usize))
    }

    /// The place of an id's sketch.
    pub(crate) fn place(&self, id: i64) -> Option<usize> {
        self.slot(id)
            .filter(|place| self.is_live[place / 64] >> (place % 64) & 1 == 1)
    }

    /// Whether most places are those of removed sketches.
    pub(crate) fn is_wasteful(&self) -> bool {
        self.removed > self.len() + 1000
    }

    /// The id at each place.
    pub(crate) fn ids(&self) -> &[i64] {
        &self.ids
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.rest.len() - self.removed
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds to `ranked` the promise and id of at least the `count` nearest to `query`, in no order.
    pub fn shortlist(&self, query: &Query, count: usize, ranked: &mut Vec<(f32, i64)>) {
        self.shortlist_among(query, count, None, ranked);
    }

    /// The same among the places whose bits are set in `allowed`.
    pub(crate) fn shortlist_among(
        &self,
        query: &Query,
        count: usize,
        allowed: Option<&[u64]>,
        ranked: &mut Vec<(f32, i64)>,
    ) {
        let mut distances = distances(&self.first_signs, &query.signs);
        for (at, block) in distances.chunks_mut(64).enumerate() {
            let bits = self.is_live[at] & allowed.map_or(u64::MAX, |allowed| allowed[at]);
            for (k, distance) in block.iter_mut().enumerate() {
                *distance |= ((bits >> k & 1) as u8).wrapping_sub(1);
            }
        }
        let within = |reach: u8| {
            let chunks = distances.chunks(255);
            chunks
                .map(|some| usize::from(some.iter().map(|&d| u8::from(d <= reach)).sum::<u8>()))
                .sum::<usize>()
        };
        // Eight passes of vector comparisons cost less than one that fills a histogram.
        let reach = (0..8)
            .rev()
            .fold(u8::MAX, |reach, bit| match reach ^ 1 << bit {
                less if within(less) >= count => less,
                _ => reach,
            });

        let weighty = query
            .words
            .iter()
            .filter(|word| query.has_own_paraphrases && word.weight > 0.2);
        let reworded: Vec<u128> = weighty
            .flat_map(|word| &word.spellings[1..])
            .copied()
            .collect();
        let lemmas = |place: usize| {
            let [low, high] = self.rest[place].1;
            u128::from(high) << 64 | u128::from(low)
        };
        let mut places = Vec::new();
        for (start, block) in (0..).step_by(64).zip(distances.chunks(64)) {
            let mut near =
                (block.iter().rev()).fold(0_u64, |bits, &d| bits << 1 | u64::from(d <= reach));
            for bits in &reworded {
                near |= (0..block.len()).fold(0, |has, k| {
                    has | u64::from(lemmas(start + k) & bits == *bits) << k
                });
            }
            near &=
                self.is_live[start / 64] & allowed.map_or(u64::MAX, |allowed| allowed[start / 64]);
            while near != 0 {
                places.push(start + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
        for (at, &place) in places.iter().enumerate() {
            if let Some(&ahead) = places.get(at + 8) {
                prefetch(&self.first_signs[ahead]);
                prefetch(&self.rest[ahead]);
            }
            let (second_signs, _) = &self.rest[place];
            ranked.push((
                query.promise([&self.first_signs[place], second_signs], lemmas(place)),
                self.ids[place],
            ));
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
fn distances(all: &[Signs], query: &Signs) -> Vec<u8> {
    let mut distances = vec![0; all.len()];
    for (distance, signs) in distances.iter_mut().zip(all) {
        *distance = signs::distance(signs, query).min(255) as u8;
    }
    distances
}
