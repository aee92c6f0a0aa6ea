//! The one signature of a text, for tables and for the index: its vector in two bits a component,
//! and its words with their weights.

use super::signs::{self, Bits};
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::model::MODEL_ID;
use crate::text::Key;
use smallvec::SmallVec;

/// A longer text keeps the words with the lowest hashes, so that like texts keep like samples.
pub(super) const MOST_TERMS: usize = 64;
const VECTOR_BYTES: usize = size_of::<[Bits; 2]>();

/// A word and its weight: 24 bits of hash, then the weight in 32nds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term(pub u32);

impl Term {
    /// The weight of a typical content word.
    pub const TYPICAL: u32 = 32;

    #[inline]
    pub fn new(key: Key, weight: f32) -> Self {
        let weight = ((weight * Self::TYPICAL as f32) as u8).max(1);
        Self((key.0 >> 40 << 8) as u32 | u32::from(weight))
    }

    #[inline(always)]
    pub fn word(self) -> u32 {
        self.0 >> 8
    }

    #[inline(always)]
    pub fn weight(self) -> u32 {
        self.0 & 255
    }
}

/// What a measure tells the search of a text, or of the columns of a row in turn.
#[derive(Default)]
pub struct Draft {
    pub(super) words: Vec<(Key, f32)>,
    terms: Vec<Term>,
    directions: Vec<Direction>,
    numbers: u32,
    /// The weight of all the words, and of those that the user's paraphrases list.
    weights: [f32; 2],
}

impl Draft {
    /// Adds a word, by a key that the words which may stand for it share.
    #[inline]
    pub(super) fn word(&mut self, family: Key, importance: f32, has_paraphrases: bool) {
        self.words.push((family, importance));
        self.weights[0] += importance;
        self.weights[1] += f32::from(has_paraphrases) * importance;
    }

    #[inline]
    pub(super) fn direction(&mut self, pooled: &Direction) {
        self.directions.push(*pooled);
    }

    /// Adds a number. Two texts can match only if one has all the numbers of the other.
    #[inline]
    pub(super) fn number(&mut self, key: Key) {
        self.numbers |= 1 << (key.0 % 32) | 1 << (key.0 / 32 % 32) | 1 << (key.0 / 1024 % 32);
    }

    /// The sketch of what was added. The draft is then empty again.
    pub(super) fn finish(&mut self) -> Sketch {
        let words = self.words.drain(..);
        self.terms
            .extend(words.map(|(key, weight)| Term::new(key, weight)));
        self.terms.sort_unstable();
        self.terms.dedup_by(|heavier, kept| {
            let is_repeat = heavier.word() == kept.word();
            if is_repeat {
                *kept = *heavier;
            }
            is_repeat
        });
        let mut sketch = Sketch::of_terms(&self.terms);
        sketch.vector = match &self.directions[..] {
            [] => Default::default(),
            [only] => signs::quantise(only),
            columns => {
                let parts: SmallVec<[_; 8]> = columns.iter().map(|one| (one, 1.0)).collect();
                signs::quantise(&kernel::blend(&parts).0)
            }
        };
        // Each column may have the extra numbers on another side.
        sketch.numbers = if self.directions.len() == 1 {
            self.numbers
        } else {
            0
        };
        sketch.reworded = (255.0 * self.weights[1] / self.weights[0]).ceil() as u8;
        self.terms.clear();
        self.directions.clear();
        (self.numbers, self.weights) = Default::default();
        sketch
    }
}

/// A small summary of a text, from which its closeness to another can be estimated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sketch {
    pub(super) vector: [Bits; 2],
    /// In the order of their hashes, with no repeats.
    terms: [Term; MOST_TERMS],
    count: u8,
    /// Filter bits of its numbers. Like `reworded`, it depends on the measure, and is not stored.
    pub(super) numbers: u32,
    /// The share of its weight that the user's paraphrases list, in 255ths.
    pub(super) reworded: u8,
}

impl Sketch {
    /// Sketches are comparable only if they were made under the same version. Raise the number
    /// here when the same text would get other bytes for any reason but a new model.
    pub const VERSION: i64 = (MODEL_ID ^ 2) as i64;

    pub(super) fn of_terms(terms: &[Term]) -> Self {
        let count = terms.len().min(MOST_TERMS);
        let mut sketch = Self {
            vector: Default::default(),
            terms: [Term(0); MOST_TERMS],
            count: count as u8,
            numbers: 0,
            reworded: 0,
        };
        sketch.terms[..count].copy_from_slice(&terms[..count]);
        sketch
    }

    #[inline]
    pub(super) fn terms(&self) -> &[Term] {
        &self.terms[..self.count.into()]
    }

    /// Eight 64-bit words of the vector, a byte that counts the terms, then 32 bits for each term.
    /// All are little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let vector = self
            .vector
            .as_flattened()
            .iter()
            .flat_map(|word| word.to_le_bytes());
        let terms = self.terms().iter().flat_map(|term| term.0.to_le_bytes());
        vector.chain([self.count]).chain(terms).collect()
    }

    /// None if there are too many or too few.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (vector, rest) = bytes.split_first_chunk::<VECTOR_BYTES>()?;
        let (&count, terms) = rest.split_first()?;
        if usize::from(count) > MOST_TERMS || terms.len() != size_of::<Term>() * usize::from(count)
        {
            return None;
        }
        let mut sketch = Self {
            count,
            ..Self::of_terms(&[])
        };
        for (word, bytes) in (sketch.vector.as_flattened_mut().iter_mut()).zip(vector.as_chunks().0)
        {
            *word = u64::from_le_bytes(*bytes);
        }
        for (term, bytes) in sketch.terms.iter_mut().zip(terms.as_chunks().0) {
            *term = Term(u32::from_le_bytes(*bytes));
        }
        Some(sketch)
    }
}
