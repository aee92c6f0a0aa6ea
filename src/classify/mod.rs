//! Sorts the rows of a table into the categories of some labelled examples.
//!
//! A label's similarity to a row is the mean of two: that of its centroid, and that of its nearest
//! examples. Logistic regression on words and bigrams then corrects the mistakes that this makes
//! on the examples themselves. A sample of the rows serves as unlabelled data: it refines the
//! centroids, helps to find the directions that only tell of wording, and shows whether the table
//! has themes that the examples lack.

mod centroids;
mod confidence;
mod correction;
mod examples;
mod features;
mod model;
mod neighbours;
mod pipeline;
mod whitening;

pub(crate) use pipeline::{Assignment, Classification, ClassifyOptions};
