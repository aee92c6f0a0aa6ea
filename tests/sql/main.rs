//! The extension's promises, tested through SQL in the system's SQLite.

mod alignment;
mod annotated;
mod compositional;
mod concurrency;
mod damage;
mod damaged_index;
mod deduplication;
mod docs;
mod durability;
mod equivalence;
mod functions;
mod host;
mod import_lists;
mod import_ngrams;
mod import_vectors;
mod index;
mod limits;
mod loading;
mod planning;
mod promises;
mod reference;
mod resources;
mod tools;
mod trial;
mod types;
mod untrusted;
