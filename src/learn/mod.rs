//! Fitted models and statistics: the network, logistic regression and correlation.

pub(crate) mod correlation;
pub(crate) mod logistic;
pub(crate) mod network;
mod sigmoid;

pub(crate) use sigmoid::{odds, sigmoid};
