//! Finds similar texts without comparing every pair: candidates first, then the real measure.
//!
//! A [`Corpus`] of texts yields its [`pairs`], its [`duplicates`] or the [`join`] of its two sides.

mod boilerplate;
mod candidates;
mod corpus;
mod first_pass;
mod jobs;
mod matches;
mod methods;
mod released;
mod rows;
mod sketch;
mod verify;

#[doc(hidden)]
pub use candidates::flat_scan::FlatScan;
pub(crate) use candidates::sparse_topk::{SparseRows, shortlists};
pub use corpus::{Corpus, duplicates, join, pairs};
pub(crate) use jobs::Search;
pub use jobs::{Caller, Plan};
pub(crate) use matches::Job;
pub use matches::{Duplicate, Matches};
pub(crate) use methods::Findable;
pub use released::Searchable;
#[doc(hidden)]
pub use released::{Outline, Strategy};
pub(crate) use rows::SearchRows;
pub use rows::Side;
#[doc(hidden)]
pub use sketch::Sketch;
#[doc(hidden)]
pub use sketch::sketcher::{Query, Sketcher};
#[doc(hidden)]
pub use verify::top_k::{TopK, Wanted};
