//! The `sts_index` virtual table: stored texts, and the rows that best match a query.

mod columns;
mod content;
mod cursor;
mod definition;
mod filter;
mod module;
mod plan;
mod postings;
mod question;
mod routines;
mod shadow;
mod sketches;
mod state;
mod table;
mod vectors;
mod write;

pub use module::register;
