//! Rows as things rather than statements, and models fitted to the user's verdicts.
//!
//! The method `record` first guesses the kind of each column (`fields`), and from the kinds what the
//! rows are. People, organisations, addresses and payments have facts that can be compared one by
//! one, and `linkage` weighs those. Products, songs and papers are known by free text, which
//! `description` compares. Either scores the candidate pairs, and the rest is common to both.
//!
//! | Stage | Files |
//! |---|---|
//! | Reading | `intake`, `cells`, `fields/` |
//! | Blocking and scoring | `scorer`, `linkage/`, `description/` |
//! | Results | `matcher`, `grouping`, `assignment` |
//! | Learning from labels | `fit`, `model`, `training` |

mod assignment;
mod cells;
mod description;
mod fields;
mod fit;
mod groups;
mod intake;
mod linkage;
mod matcher;
mod model;
mod scorer;
pub mod training;

pub(crate) use assignment::one_to_one;
pub(crate) use fields::ColumnKind;
pub(crate) use fit::{BaseScore, MAX_LABELS, TrainingSet, check_labels};
pub(crate) use intake::Records;
pub(crate) use matcher::{DEFAULT_THRESHOLD, Labelled, MatchSettings, Matcher};
pub(crate) use model::{METHOD, Model};
