//! The two fitted networks. `resources/build/records/` makes them.

use super::context::Context;
use super::features::Pair;
use crate::error::{Result, invalid};
use crate::learn::network::{Activation, Network};
use once_cell::sync::Lazy;
use serde::Deserialize;

const UNITS: usize = 24;

/// A network as the training script writes it.
#[derive(Deserialize)]
struct Stored {
    features: Vec<String>,
    ranges: Vec<[f32; 2]>,
    hidden: Vec<[f32; UNITS]>,
    output: [f32; UNITS],
    bias: f32,
}

/// The weights of one network, in which each feature moves the result only as its sign allows.
#[derive(Debug, Deserialize)]
#[serde(from = "Stored")]
pub(super) struct Weights {
    features: Vec<String>,
    floors: Vec<f32>,
    ceilings: Vec<f32>,
    hidden: Vec<[f32; UNITS]>,
    output: [f32; UNITS],
    bias: f32,
}

impl From<Stored> for Weights {
    fn from(stored: Stored) -> Self {
        let (floors, ceilings) = stored.ranges.iter().map(|&[a, b]| (a, b)).unzip();
        Self {
            features: stored.features,
            floors,
            ceilings,
            hidden: stored.hidden,
            output: stored.output,
            bias: stored.bias,
        }
    }
}

impl Weights {
    /// Whether they were fitted on these features.
    fn fits(&self, signs: &[(&str, i8)]) -> bool {
        self.features.iter().eq(signs.iter().map(|sign| sign.0))
            && self.hidden.len() == signs.len() + 1
    }

    pub fn logit<const INPUTS: usize>(&self, features: &[f32; INPUTS]) -> f32 {
        let network = Network {
            floors: &self.floors,
            ceilings: &self.ceilings,
            hidden: &self.hidden,
            activation: Activation::Monotonic,
            output: &self.output,
            bias: self.bias,
        };
        network.logit(features)
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Networks {
    /// From a [`Pair`] to its evidence.
    pub pair: Weights,
    /// From a [`Context`] to the score.
    pub context: Weights,
}

impl Networks {
    pub fn parse(json: &str) -> Result<Self> {
        let networks: Self = serde_json::from_str(json).map_err(|error| invalid!("{error}"))?;
        match networks.pair.fits(Pair::SIGNS) && networks.context.fits(Context::SIGNS) {
            true => Ok(networks),
            false => Err(invalid!("the weights were fitted on other features")),
        }
    }

    pub fn built_in() -> Result<&'static Self> {
        static NETWORKS: Lazy<Result<Networks>> =
            Lazy::new(|| Networks::parse(include_str!("../../../resources/records/weights.json")));
        NETWORKS.as_ref().map_err(Clone::clone)
    }
}
