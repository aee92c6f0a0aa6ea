//! The method `search`: which rows answer a query, and how well.
//!
//! A row's words go into [`segment`]s of [`postings`]. A [`Query`] finds the stored words that may
//! stand for each of its own, [`bm25`] ranks the rows that have any, and [`meaning`] reads the best
//! of those for their closest passage.

pub(crate) mod bm25;
pub(crate) mod document;
pub(crate) mod hybrid;
pub(crate) mod inverter;
mod lexeme;
pub(crate) mod meaning;
pub(crate) mod postings;
mod query;
pub(crate) mod segment;
pub(crate) mod snippet;
mod variants;
mod words;

pub(crate) use lexeme::analysis_version;
pub(crate) use query::Query;
pub(crate) use variants::Variants;
