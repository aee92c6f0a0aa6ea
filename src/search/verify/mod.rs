//! Verification: the loop that scores candidates with the real measure.

pub(crate) mod early_stop;
pub(crate) mod match_graph;
pub(crate) mod top_k;
pub(crate) mod verifier;
