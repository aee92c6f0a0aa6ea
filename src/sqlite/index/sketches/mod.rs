//! The methods that score a pair of texts. Each row has a sketch, and a connection scans its copy
//! of them to choose the rows that are worth scoring.

mod column_values;
pub mod journal;
pub mod query;
pub mod replica;
pub mod upkeep;
