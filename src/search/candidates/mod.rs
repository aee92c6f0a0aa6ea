//! Candidate generation: a file for each algorithm.

pub(crate) mod closeness;
pub(crate) mod engine;
pub(crate) mod flat_scan;
pub(super) mod gate;
pub(crate) mod ivf;
pub(crate) mod postings;
pub(crate) mod prefix_filter;
pub(crate) mod scope;
pub(crate) mod self_join;
pub(crate) mod sketch_index;
pub(crate) mod sparse_topk;
pub(crate) mod term_sets;
