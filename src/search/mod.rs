//! Finds similar texts without comparing every pair: candidates first, then the real measure.
//!
//! A [`Corpus`] of texts yields its [`pairs`], its [`duplicates`] or the [`join`] of its two sides.

mod bags;
mod boilerplate;
mod cells;
mod corpus;
mod draft;
mod experience;
mod finder;
mod jobs;
mod matches;
pub(crate) mod memory;
mod methods;
mod nearby;
mod overlap;
mod paths;
mod postings;
mod ranking;
mod reader;
mod released;
mod rows;
mod shelf;
mod signs;
mod sketch;
mod sketcher;
mod sketches;
mod sought;
mod survey;
mod term;
pub(crate) mod workers;

pub(crate) use bags::{Bags, shortlists};
pub use corpus::{Corpus, duplicates, join, pairs};
pub(crate) use jobs::Search;
pub use jobs::{Caller, Plan};
pub(crate) use matches::Job;
pub use matches::{Duplicate, Matches};
pub(crate) use methods::Findable;
pub use released::Searchable;
pub(crate) use rows::Rows;
pub use rows::Side;
#[doc(hidden)]
pub use {
    ranking::{Best, Wanted},
    released::{Outline, Strategy},
    sketch::Sketch,
    sketcher::{Query, Sketcher},
    sketches::Sketches,
};
