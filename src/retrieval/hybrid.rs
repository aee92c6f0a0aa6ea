//! Ranks by words and by an encoder's vectors together: a convex combination of the two scores
//! (Bruch, Gai and Ingber, 2023).

use super::bm25::RankedRow;
use crate::Result;
use crate::runtime::memory;

/// The share of a row's score that the encoder gives.
const ENCODER: f32 = 0.55;
/// A row that has no word of the query matches from this similarity.
const RELATED: f32 = 0.3;

/// What each row scores by its words and by the encoder, in the order of the ids.
pub(crate) struct HybridScores(Vec<(RankedRow, f32)>);

impl HybridScores {
    /// Both lists are in the order of their ids.
    pub fn new(by_words: &[RankedRow], similarities: Vec<(i64, f32)>) -> Result<Self> {
        let mut rows = memory::collect(by_words.iter().map(|&row| (row, 0.0)))?;
        let mut next = 0;
        for (id, similarity) in similarities {
            while by_words.get(next).is_some_and(|row| row.id < id) {
                next += 1;
            }
            if by_words.get(next).is_some_and(|row| row.id == id) {
                rows[next].1 = similarity;
            } else if similarity >= RELATED {
                memory::push(&mut rows, (RankedRow { id, by_words: 0.0 }, similarity))?;
            }
        }
        rows.sort_unstable_by_key(|row| row.0.id);
        Ok(Self(rows))
    }

    /// The rows, each ranked as if its words had earned the combined score.
    pub fn candidates(&self) -> Result<Vec<RankedRow>> {
        memory::collect(self.0.iter().map(|&(row, similarity)| RankedRow {
            by_words: combine(row.by_words.into(), similarity) as f32,
            ..row
        }))
    }

    /// The score of a candidate, given how to score a row without the encoder.
    pub fn score(&self, id: i64, own: impl FnOnce(RankedRow) -> f64) -> f64 {
        let at = self.0.binary_search_by_key(&id, |row| row.0.id);
        at.map_or(0.0, |at| combine(own(self.0[at].0), self.0[at].1))
    }
}

fn combine(own: f64, similarity: f32) -> f64 {
    f64::from(1.0 - ENCODER) * own + f64::from(ENCODER * similarity)
}
