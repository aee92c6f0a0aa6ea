//! What the rows of a table are about.
//!
//! Each distinct text is linked to its nearest. The communities of that graph are the first topics.
//! Rows then move to the topic whose words and centre suit them best, topics that are alike merge,
//! and each is named by the phrase that sets it apart. No step is random, or depends on the number
//! of threads.

mod agglomeration;
mod division;
mod knn_graph;
mod louvain;
mod names;
mod phrases;
mod pipeline;
mod reassignment;
mod table_vectors;
mod texts;

pub(crate) use pipeline::{TopicOptions, Topics, find};
pub(crate) use texts::TopicTexts;
