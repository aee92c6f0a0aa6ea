//! The fitted network that gives each difference its cost: the odds that it changes the meaning.
//!
//! The odds against a merge are the sum of the costs. No cost is negative, so what two texts share
//! can never pay for what they do not.

use super::inputs::{Inputs, MOST_FLAGS};
use crate::learn::network::Activation;
use crate::learn::odds;
use crate::runtime::prefetch::prefetch;
use crate::text::perfect_hash::{self, Bucket, SLOTS_PER_BUCKET};
use once_cell::sync::Lazy;
use std::array::from_fn;
use std::hint::select_unpredictable;

const UNITS: usize = 64;
const STEP: f32 = 0.0125;

/// The hidden units' sums over the inputs that all the differences of a pair share, in [`STEP`]s.
pub(crate) type ContextSums = [f32; UNITS];

/// The weights of one input in [`STEP`]s, which fill one cache line.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Row([i8; UNITS]);

/// The weights, as `resources/build/same/network.py` fits them.
#[derive(Debug)]
pub(crate) struct CostModel {
    /// The odds against a pair whose differences cost nothing.
    pub floor: f32,
    bias: f32,
    output: [f32; UNITS],
    /// A [`perfect_hash`] of the inputs' keys. Each slot has the low half of a key, and its row.
    /// A slot without weights comes before the others.
    buckets: Vec<Bucket>,
    keys: Vec<u32>,
    rows: Vec<Row>,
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
        let buckets = perfect_hash::buckets(records.iter().map(|record| key(record)).collect());
        let slots = SLOTS_PER_BUCKET * buckets.len() + 1;
        let (mut keys, mut rows) = (vec![0; slots], vec![Row([0; UNITS]); slots]);
        for record in records {
            let slot = perfect_hash::slot(key(record), &buckets).0 + 1;
            keys[slot] = key(record) as u32;
            rows[slot] = Row(from_fn(|unit| record[8 + unit] as i8));
        }
        Self {
            floor: float(head, 0),
            bias: float(head, 1),
            output: from_fn(|unit| float(head, 2 + unit)),
            buckets,
            keys,
            rows,
        }
    }

    /// The only slot that can hold an input.
    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        perfect_hash::slot(key, &self.buckets).0 + 1
    }

    /// An input without weights was too rare to learn from.
    #[inline(always)]
    fn row(&self, slot: usize, key: u64) -> &[i8; UNITS] {
        let is_known = self.keys[slot] == key as u32;
        &self.rows[select_unpredictable(is_known, slot, 0)].0
    }

    /// Most inputs are 1, and their weights add up as whole numbers.
    #[inline(always)]
    fn sums(&self, start: &ContextSums, inputs: &Inputs) -> ContextSums {
        // All the rows start to load before the first is waited for.
        let mut slots = [0; MOST_FLAGS];
        for (slot, &key) in slots.iter_mut().zip(inputs.flags()) {
            *slot = self.slot(key) as u32;
            prefetch(&self.keys[*slot as usize]);
            prefetch(&self.rows[*slot as usize]);
        }
        let mut sums = *start;
        for &(key, value) in inputs.amounts() {
            let row = self.row(self.slot(key), key);
            for (sum, &weight) in sums.iter_mut().zip(row) {
                *sum += value * f32::from(weight);
            }
        }
        let mut whole = [0_i16; UNITS];
        for (&slot, &key) in slots.iter().zip(inputs.flags()) {
            for (sum, &weight) in whole.iter_mut().zip(self.row(slot as usize, key)) {
                *sum += i16::from(weight);
            }
        }
        for (sum, whole) in sums.iter_mut().zip(whole) {
            *sum += f32::from(whole);
        }
        sums
    }

    pub fn shared(&self, context: &Inputs) -> ContextSums {
        #[multiversion::multiversion(targets("x86_64+avx2"))]
        fn sums(model: &CostModel, context: &Inputs) -> ContextSums {
            model.sums(&[0.0; UNITS], context)
        }
        sums(self, context)
    }

    pub fn cost(&self, shared: &ContextSums, difference: &Inputs) -> f32 {
        #[multiversion::multiversion(targets("x86_64+avx2"))]
        fn total(model: &CostModel, shared: &ContextSums, difference: &Inputs) -> f32 {
            Activation::Relu.weigh(model.sums(shared, difference), &model.output)
        }
        let logit = self.bias + STEP * total(self, shared, difference);
        odds(logit.min(20.0).into()) as f32
    }
}
