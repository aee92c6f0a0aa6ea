//! The duplicate measure, `sts_same`: how likely it is that two texts say the same.
//!
//! The words of the two texts are linked, rules look for conflicts among the links, and a fitted
//! head weighs the rest. A conflict keeps the score under one half. `docs/same.md` has the method.

mod blocks;
mod conflicts;
mod features;
mod findings;
mod head;
mod judge;
mod linking;
mod links;
mod negation;
mod parses;
mod relating;
mod report;
mod roles;

#[doc(hidden)]
pub use features::FEATURES;
pub use judge::{DEFAULT_THRESHOLD, Judge, Text};
pub use links::{Kind, Relation};
pub use report::{Conflict, Link, Report};
