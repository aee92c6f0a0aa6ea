//! What the rows of a table are about.
//!
//! The distinct texts form a k-nearest-neighbour graph, whose Louvain communities are the first
//! topics. Texts then move to the topic that suits them best, topics that are alike merge, and each
//! is named by c-TF-IDF. Texts are ordered by their hashes, so nothing depends on the order of the
//! rows or on the number of threads.

mod agglomeration;
mod consensus;
mod knn_graph;
mod louvain;
mod names;
mod partition;
mod phrases;
mod pipeline;
mod reassignment;
mod rows;
mod slots;
mod table_vectors;
mod templates;
mod texts;

pub(crate) use pipeline::TopicOptions;
pub(crate) use rows::{TopicRows, Topics};
