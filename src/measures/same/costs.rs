//! The fitted network that gives each difference its cost: the odds that it changes the meaning.
//!
//! The odds against a merge are the sum of the costs. No cost is negative, so what two texts share
//! can never pay for what they do not.

use super::inputs::{Inputs, MOST_INPUTS};
use crate::learn::network::{Activation, Network};
use crate::learn::odds;
use crate::text::Key;
use once_cell::sync::Lazy;

const UNITS: usize = 64;
const STEP: f32 = 0.0125;

/// The hidden units' sums over the inputs that all the differences of a pair share.
pub(crate) type ContextSums = [f32; UNITS];

/// The weights, as `resources/build/same/network.py` fits them.
#[derive(Debug)]
pub(crate) struct CostModel {
    /// The odds against a pair whose differences cost nothing.
    pub floor: f32,
    bias: f32,
    output: [f32; UNITS],
    /// The rows, from `first` on, where a cache line starts.
    weights: Vec<f32>,
    first: usize,
    /// The row of each input. An input without one was too rare to learn from.
    places: Places,
}

/// A hash table with buckets of eight slots, so that a look-up takes no branch. A slot holds the
/// low half of a key and its row from 1.
#[derive(Debug)]
struct Places(Vec<[(u32, u32); 8]>);

impl Places {
    /// Grows the table until no bucket overflows.
    fn of(keys: impl ExactSizeIterator<Item = u64> + Clone) -> Self {
        let filled = |size: usize| {
            let mut buckets = vec![[(0, 0); 8]; size];
            for (key, row) in keys.clone().zip(1..) {
                let bucket = &mut buckets[Key(key).slot(size)];
                *bucket.iter_mut().find(|slot| slot.1 == 0)? = (key as u32, row);
            }
            Some(Self(buckets))
        };
        let mut sizes = (1..).map(|quarters| 1 + quarters * keys.len() / 4);
        sizes.find_map(filled).expect("the keys are distinct")
    }

    /// The row of a key from 1, or 0.
    #[inline]
    fn get(&self, key: u64) -> u32 {
        let bucket = &self.0[Key(key).slot(self.0.len())];
        (bucket.iter()).fold(0, |row, slot| {
            row | (slot.1 & u32::from(slot.0 == key as u32).wrapping_neg())
        })
    }
}

pub(crate) static BUILT_IN: Lazy<CostModel> =
    Lazy::new(|| CostModel::read(include_bytes!("../../../resources/same/network.bin")));

impl CostModel {
    /// Reads `floor`, `bias` and `output` as floats. For each input there follow its key and a signed
    /// byte for each unit, in steps of [`STEP`]. All are little-endian.
    pub fn read(bytes: &[u8]) -> Self {
        let float = |bytes: &[u8], at: usize| f32::from_le_bytes(bytes.as_chunks().0[at]);
        let (head, rest) = bytes.split_at(4 * (2 + UNITS));
        let records = rest.as_chunks::<{ 8 + UNITS }>().0;
        let key = |record: &[u8]| u64::from_le_bytes(record.as_chunks().0[0]);
        let mut weights: Vec<f32> = Vec::with_capacity(UNITS * (records.len() + 1));
        let first = weights.as_ptr().align_offset(64).min(UNITS);
        weights.resize(first, 0.0);
        for record in records {
            weights.extend(record[8..].iter().map(|&byte| STEP * f32::from(byte as i8)));
        }
        Self {
            floor: float(head, 0),
            bias: float(head, 1),
            output: std::array::from_fn(|unit| float(head, 2 + unit)),
            weights,
            first,
            places: Places::of(records.iter().map(|record| key(record))),
        }
    }

    fn network(&self) -> Network<'_, UNITS> {
        Network {
            floors: &[],
            ceilings: &[],
            hidden: self.weights[self.first..].as_chunks().0,
            activation: Activation::Relu,
            output: &self.output,
            bias: self.bias,
        }
    }

    fn sums(&self, start: &ContextSums, inputs: &Inputs) -> ContextSums {
        let (mut known, mut count) = ([(0, 0.0); MOST_INPUTS], 0);
        for &(key, value) in inputs.values() {
            let row = self.places.get(key);
            known[count % MOST_INPUTS] = (row.wrapping_sub(1), value);
            count += usize::from(row > 0);
        }
        self.network().add_rows(start, &known[..count])
    }

    pub fn shared(&self, context: &Inputs) -> ContextSums {
        self.sums(&[0.0; UNITS], context)
    }

    pub fn cost(&self, shared: &ContextSums, difference: &Inputs) -> f32 {
        let logit = self.network().result(self.sums(shared, difference));
        odds(logit.min(20.0).into()) as f32
    }
}
