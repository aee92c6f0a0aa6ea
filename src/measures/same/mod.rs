//! The duplicate measure, `sts_same`: how likely it is that two texts say the same.
//!
//! The words of the two texts are linked, and rules look for conflicts among the links. Whatever
//! else differs has a cost, which is small only where there is a reason for the difference.
//! `docs/contributing/methods.md` has the method.

mod adjustment;
#[cfg(test)]
mod cases;
mod costs;
mod differences;
mod excerpt;
mod fusion;
mod inputs;
#[cfg(feature = "internals")]
pub(crate) mod internals;
mod judge;
mod linker;
mod outline;
mod report;
mod rules;
mod verdict;

pub(crate) use adjustment::{Adjustment, Evidence, Term};
pub(crate) use differences::Change;
pub use judge::{Judge, Text};
pub use linker::links::{Kind, Relation};
pub(crate) use linker::swaps::may_be_swaps;
pub(crate) use outline::{ContentWord, Manner};
pub(crate) use report::{Account, Spans, Unexplained};
pub use report::{Conflict, Link, Report};
pub use verdict::DEFAULT_THRESHOLD;
pub(crate) use verdict::score;
