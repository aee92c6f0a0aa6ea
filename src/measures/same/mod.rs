//! The duplicate measure, `sts_same`: how likely it is that two texts say the same.
//!
//! The words of the two texts are linked, rules look for conflicts among the links, and a fitted
//! head weighs the rest. A conflict keeps the score under one half. `docs/same.md` has the method.

mod adjustment;
mod ceilings;
mod cues;
mod extraction;
mod features;
mod frames;
mod head;
mod judge;
mod linker;
mod links;
mod reasons;
mod relations;
mod report;
mod rules;
mod surplus;
mod verdict;

pub(crate) use adjustment::{Adjustment, Evidence, Term};
pub use ceilings::DEFAULT_THRESHOLD;
#[doc(hidden)]
pub use features::{FEATURES, INPUTS, feature_names};
pub use judge::{Judge, Text};
pub use links::{Kind, Relation};
pub(crate) use reasons::Reason;
pub(crate) use report::{Account, Spans};
pub use report::{Conflict, Link, Report};
pub(crate) use verdict::score;
