//! Finds similar texts without comparing every pair: candidates first, then the real measure.
//!
//! A [`Corpus`] of texts yields its [`pairs`], its [`duplicates`] or the [`join`] of its two sides.

pub(crate) mod boilerplate;
mod candidates;
mod corpus;
mod encoded;
mod first_pass;
#[cfg(feature = "internals")]
pub(crate) mod internals;
mod jobs;
mod matches;
mod methods;
mod rows;
mod shard_keys;
mod sketch;
mod text_cache;
mod text_reader;
mod verify;

pub use corpus::{Corpus, Searchable, duplicates, join, pairs};
pub use jobs::{Caller, Plan};
pub use matches::{Duplicate, Matches};
pub use rows::Side;

pub(crate) use candidates::flat_scan::FlatScan;
pub(crate) use candidates::sparse_topk::{SparseRows, shortlists};
pub(crate) use jobs::Search;
pub(crate) use matches::Job;
pub(crate) use methods::Findable;
pub(crate) use rows::SearchRows;
pub(crate) use shard_keys::ShardKeys;
pub(crate) use sketch::Sketch;
pub(crate) use sketch::sketcher::Sketcher;
pub(crate) use verify::top_k::{TopK, Wanted};
