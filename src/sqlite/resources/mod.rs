//! Resources in tables: their catalogue, reading them, and the functions that write them.

mod catalogue;
mod import;
mod kind;
mod load;
mod models;
mod schema;
mod snapshot;
mod store;
mod writer;

pub use catalogue::Layout;
pub use import::{COUNT_NGRAMS, IMPORT};
pub use load::{Lists, Loaded, Loader, load};
pub use models::{Weights, read_model, write_model};
pub use schema::{DROP, INIT};
pub use snapshot::Snapshot;
