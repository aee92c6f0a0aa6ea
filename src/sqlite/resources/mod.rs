//! Resources in tables: their catalogue, and reading and writing them.

mod catalogue;
mod encoders;
mod kind;
mod load;
mod models;
mod schema;
mod settings;
mod snapshot;
mod store;
mod tables;
mod writer;

pub use encoders::import_encoder;
pub use kind::{ResourceKind, check_name};
pub use load::{Loaded, Loader, ResourceCache, load};
pub use models::{read_model, write_model};
pub use schema::{begin, remove};
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use tables::Inspection;
pub use writer::Writer;
