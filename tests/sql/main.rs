//! The extension's promises, tested through SQL in the system's SQLite.

mod alignment;
mod annotated;
mod classify;
mod compositional;
mod concurrency;
mod damage;
mod damaged_index;
mod deduplication;
mod deleting;
mod docs;
mod documents;
mod durability;
#[cfg(feature = "encoder")]
mod encoder;
mod equivalence;
mod filtered_index;
mod fitting;
mod functions;
mod groups;
mod host;
mod import_lists;
mod import_ngrams;
mod import_vectors;
mod index;
// It and `memory` set their caps with `ulimit`.
#[cfg(unix)]
mod limits;
mod loading;
mod matching;
#[cfg(target_os = "linux")]
mod memory;
mod planning;
mod promises;
mod reading;
mod reference;
mod released_index;
mod resources;
mod retrieval;
mod retrieval_upkeep;
mod sentences;
mod shapes;
mod tools;
mod topics;
mod trial;
mod types;
mod untrusted;
mod vocabulary;
#[cfg_attr(windows, allow(dead_code))]
mod worst;
