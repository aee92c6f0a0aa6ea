//! The method `search`, whose postings live in the shadow tables. [`crate::retrieval`] has their
//! format and the ranking; this keeps them in step with the rows, and reads them for a query.

mod integrity;
mod ranking;
mod store;
mod upkeep;

pub use integrity::check_integrity;
pub use ranking::Ranking;
pub use upkeep::{add, commit, document, optimize, rebuild, remove, searched_text};
