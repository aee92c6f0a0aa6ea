//! The graded measure, `sts_score`: how close two texts are in meaning, by the built-in model.
//!
//! Each term takes its best match in the other text. A small fitted head turns how much is matched,
//! and the cosine of the two texts' summed vectors, into the score.

mod features;
mod fusion;
mod head;
mod matches;
mod matrix;
mod profile;
mod scorer;

pub(crate) use fusion::english_share;
pub use scorer::{ScoreText, Scorer};

#[cfg(test)]
mod tests;
