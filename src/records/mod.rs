//! Rows as things rather than statements, and models fitted to the user's verdicts.
//!
//! The method `record` scores a pair in two steps. One network weighs what the two rows show
//! (`features`). A second sets that evidence against the rows' other candidates and the habits of
//! the tables (`context`). A `Model` then adjusts the verdict, as it can that of `same`.
//!
//! | Stage | Files |
//! |---|---|
//! | Reading | `intake`, `row`, `spelling`, `table` |
//! | Comparing | `candidates`, `coverage`, `features` |
//! | Scoring | `context`, `habits`, `network`, `weights`, `matcher`, `assignment` |
//! | Learning from labels | `fitting`, `logistic`, `model` |

mod assignment;
mod candidates;
mod cell_words;
mod context;
mod coverage;
mod features;
mod fit;
mod habits;
mod intake;
mod matcher;
mod model;
mod row;
mod table;
pub mod training;
mod weights;

pub(crate) use assignment::one_to_one;
pub(crate) use fit::{BaseScore, MAX_LABELS, TrainingSet, check_labels};
pub(crate) use intake::Records;
pub(crate) use matcher::{DEFAULT_THRESHOLD, Labelled, search, teach};
pub(crate) use model::{METHOD, Model};
