//! The `sts_index` virtual table: stored texts, searched by similarity to a query.

mod columns;
mod cursor;
mod definition;
mod filter;
mod journal;
mod module;
mod plan;
mod query;
mod question;
mod replica;
mod routines;
mod shadow;
mod state;
mod table;
mod write;

pub use module::register;
