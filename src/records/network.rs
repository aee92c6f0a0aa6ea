//! The two fitted networks. `resources/build/records/` makes them.

use super::context::Context;
use super::features::Pair;
use crate::error::{Result, invalid};
use once_cell::sync::Lazy;
use serde::Deserialize;

const UNITS: usize = 24;

/// One hidden layer, in which every feature moves the result only in the way that its sign allows.
#[derive(Debug, Deserialize)]
pub(super) struct Network {
    features: Vec<String>,
    /// The range of each feature in training. Beyond it the network would only guess.
    ranges: Vec<[f32; 2]>,
    /// The units' biases, then their weights for each feature.
    hidden: Vec<[f32; UNITS]>,
    output: [f32; UNITS],
    bias: f32,
}

impl Network {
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

#[derive(Debug, Deserialize)]
pub(super) struct Networks {
    /// From a [`Pair`] to its evidence.
    pub pair: Network,
    /// From a [`Context`] to the score.
    pub context: Network,
}

impl Networks {
    pub fn parse(json: &str) -> Result<Self> {
        let networks: Self = serde_json::from_str(json).map_err(|error| invalid!("{error}"))?;
        let fits = |network: &Network, signs: &[(&str, i8)]| {
            network.features.iter().eq(signs.iter().map(|sign| sign.0))
                && network.hidden.len() == signs.len() + 1
        };
        match fits(&networks.pair, Pair::SIGNS) && fits(&networks.context, Context::SIGNS) {
            true => Ok(networks),
            false => Err(invalid!("the weights were fitted on other features")),
        }
    }

    pub fn built_in() -> Result<&'static Self> {
        static NETWORKS: Lazy<Result<Networks>> =
            Lazy::new(|| Networks::parse(include_str!("../../resources/records/weights.json")));
        NETWORKS.as_ref().map_err(Clone::clone)
    }
}
