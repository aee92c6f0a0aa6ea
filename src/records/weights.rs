//! The two fitted networks. `resources/build/records/` makes them.

use super::context::Context;
use super::features::Pair;
use crate::error::{Result, invalid};
use crate::learn::network::Network;
use once_cell::sync::Lazy;
use serde::Deserialize;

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
        match networks.pair.fits(Pair::SIGNS) && networks.context.fits(Context::SIGNS) {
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
