//! A small network from named features to log-odds.

use serde::Deserialize;

const UNITS: usize = 24;

/// One hidden layer, in which every feature moves the result only in the way that its sign allows.
#[derive(Debug, Deserialize)]
pub(crate) struct Network {
    features: Vec<String>,
    /// The range of each feature in training. Beyond it the network would only guess.
    ranges: Vec<[f32; 2]>,
    /// The units' biases, then their weights for each feature.
    hidden: Vec<[f32; UNITS]>,
    output: [f32; UNITS],
    bias: f32,
}

impl Network {
    /// Whether it was fitted on these features.
    pub fn fits(&self, signs: &[(&str, i8)]) -> bool {
        self.features.iter().eq(signs.iter().map(|sign| sign.0))
            && self.hidden.len() == signs.len() + 1
    }

    pub fn logit(&self, features: &[f32]) -> f32 {
        let mut sums = self.hidden[0];
        for ((weights, [low, high]), x) in self.hidden[1..].iter().zip(&self.ranges).zip(features) {
            let x = x.max(*low).min(*high);
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += x * weight;
            }
        }
        // A third of the units bend up, a third down, and a third pass their sum on.
        let bend = |unit: usize| [sums[unit].max(0.0), sums[unit].min(0.0), sums[unit]][unit % 3];
        (0..UNITS).fold(self.bias, |sum, unit| sum + self.output[unit] * bend(unit))
    }
}
