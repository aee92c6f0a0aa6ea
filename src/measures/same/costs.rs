//! The fitted network that gives each difference its cost: the odds that it changes the meaning.
//!
//! The odds against a merge are the sum of the costs. No cost is negative, so what two texts share
//! can never pay for what they do not.

use super::inputs::Inputs;
use crate::learn::network::{Activation, Network};
use crate::learn::odds;
use foldhash::HashMap;
use once_cell::sync::Lazy;
use smallvec::SmallVec;

const UNITS: usize = 64;

/// The hidden units' sums over the inputs that all the differences of a pair share.
pub(crate) type Shared = [f32; UNITS];

/// The weights, as `resources/build/same/network.py` fits them.
#[derive(Debug)]
pub(crate) struct CostModel {
    /// The odds against a pair whose differences cost nothing.
    pub floor: f32,
    bias: f32,
    output: [f32; UNITS],
    rows: Vec<[f32; UNITS]>,
    /// The row of each input. An input without one was too rare to learn from.
    places: HashMap<u64, u32>,
}

pub(crate) static BUILT_IN: Lazy<CostModel> =
    Lazy::new(|| CostModel::read(include_bytes!("../../../resources/same/network.bin")));

impl CostModel {
    /// Reads `floor`, `bias` and `output` as floats. For each input there follow its key, a float,
    /// and a signed byte for each unit, by which to multiply that float. All are little-endian.
    pub fn read(bytes: &[u8]) -> Self {
        let float = |bytes: &[u8], at: usize| f32::from_le_bytes(bytes.as_chunks().0[at]);
        let (head, rest) = bytes.split_at(4 * (2 + UNITS));
        let records = rest.as_chunks::<{ 12 + UNITS }>().0;
        let key = |record: &[u8]| u64::from_le_bytes(record.as_chunks().0[0]);
        let row = |record: &[u8]| {
            std::array::from_fn(|unit| float(record, 2) * f32::from(record[12 + unit] as i8))
        };
        Self {
            floor: float(head, 0),
            bias: float(head, 1),
            output: std::array::from_fn(|unit| float(head, 2 + unit)),
            rows: records.iter().map(|record| row(record)).collect(),
            places: records.iter().map(|record| key(record)).zip(0..).collect(),
        }
    }

    fn network(&self) -> Network<'_, UNITS> {
        Network {
            floors: &[],
            ceilings: &[],
            hidden: &self.rows,
            activation: Activation::Relu,
            output: &self.output,
            bias: self.bias,
        }
    }

    fn sums(&self, start: &Shared, inputs: &Inputs) -> Shared {
        let place = |&(key, value): &(u64, f32)| Some((*self.places.get(&key)?, value));
        let known: SmallVec<[_; 64]> = inputs.values().iter().filter_map(place).collect();
        self.network().add_rows(start, &known)
    }

    pub fn shared(&self, context: &Inputs) -> Shared {
        self.sums(&[0.0; UNITS], context)
    }

    pub fn cost(&self, shared: &Shared, difference: &Inputs) -> f32 {
        let logit = self.network().result(self.sums(shared, difference));
        odds(logit.min(20.0).into()) as f32
    }
}
