//! Readers of the files that resources come in, and the counting of n-grams. All of them stream.

mod columns;
mod entries;
mod lists;
mod ngrams;
mod ppdb;
mod snowball;
mod solr;
mod source;
mod tally;
mod vectors;

pub use columns::ListLayout;
pub use entries::{ListItem, MAX_WORD_BYTES, Place, Sink};
pub use lists::{Format, read_pairs, read_words};
pub use ngrams::read_ngrams;
pub use source::ResourceFile;
pub use tally::NgramCounts;
pub use vectors::{MAX_DIMENSION, check_finite, read_vectors};
