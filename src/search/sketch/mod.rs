//! The one signature of a text, for tables and for the index: its vector in two bits a component,
//! and its words with their weights.

pub(crate) mod builder;
pub(crate) mod gaps;
pub(crate) mod outline;
pub(crate) mod quantiser;
pub(crate) mod sketcher;
pub(crate) mod store;
pub(crate) mod table;
pub(crate) mod term;

use crate::lexicon::model::MODEL_ID;
use quantiser::Bits;
use smallvec::SmallVec;
use term::WeightedTerm;

/// A longer text keeps the words with the lowest hashes, so that like texts keep like samples.
pub(crate) const MOST_TERMS: usize = 64;
const VECTOR_BYTES: usize = size_of::<[Bits; 2]>();

/// A small summary of a text, from which its closeness to another can be estimated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sketch {
    pub(crate) vector: [Bits; 2],
    /// In the order of their hashes, with no repeats.
    terms: [WeightedTerm; MOST_TERMS],
    count: u8,
    /// A Bloom filter of its numbers. Like `reworded`, it depends on the measure, and is not stored.
    pub(crate) numbers: u32,
    /// The share of its weight that the user's paraphrases list, in 255ths.
    pub(crate) reworded: u8,
    /// Its manner and then the [outline](outline::Outline) of each term, if it has those. Not stored either.
    outline: SmallVec<[WeightedTerm; 64]>,
}

impl Sketch {
    /// Sketches are comparable only if they were made under the same version. Raise the number
    /// here when the same text would get other bytes for any reason but a new model.
    pub const VERSION: i64 = (MODEL_ID ^ 2) as i64;

    pub(crate) fn of_terms(terms: &[WeightedTerm]) -> Self {
        let count = terms.len().min(MOST_TERMS);
        let mut sketch = Self {
            vector: Default::default(),
            terms: [WeightedTerm(0); MOST_TERMS],
            count: count as u8,
            numbers: 0,
            reworded: 0,
            outline: SmallVec::new(),
        };
        sketch.terms[..count].copy_from_slice(&terms[..count]);
        sketch
    }

    #[inline]
    pub(crate) fn terms(&self) -> &[WeightedTerm] {
        &self.terms[..self.count.into()]
    }

    /// The weight of all its terms.
    #[inline]
    pub(crate) fn weight(&self) -> u32 {
        self.terms().iter().map(|term| term.weight()).sum()
    }

    pub(crate) fn has_outline(&self) -> bool {
        !self.outline.is_empty()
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
        if usize::from(count) > MOST_TERMS
            || terms.len() != size_of::<WeightedTerm>() * usize::from(count)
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
            *term = WeightedTerm(u32::from_le_bytes(*bytes));
        }
        Some(sketch)
    }
}
