//! What the two ways of scoring pairs of rows have in common.

use super::cells::Cells;
use crate::measures::same::Evidence;

/// What two rows say of being in one group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stance {
    /// They agree, or have too little in common to tell.
    Open,
    /// They seem to be two.
    Opposed,
    /// They differ in identity, whatever else they share.
    Conflict,
}

/// The reason why a pair that may look alike is no match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Objection {
    pub stance: Stance,
    pub reason: &'static str,
}

impl Objection {
    /// Lowers log-odds so that the score is under 0.4, or 0.1 for a conflict. The order stays.
    pub fn lower(self, logit: f64) -> f64 {
        let share = if self.stance == Stance::Conflict {
            0.1
        } else {
            0.4
        };
        (share / (1.0 - share + (-logit.max(-100.0)).exp())).ln()
    }
}

/// The candidate pairs of a search, numbered from 0, and their scores. Of two rows, the lower comes first.
pub(super) trait PairScorer: Sync {
    fn candidates(&self) -> usize;

    fn rows(&self, candidate: usize) -> [u32; 2];

    fn find(&self, rows: [u32; 2]) -> Option<usize>;

    /// The log-odds of a match, and if asked the details that a fitted model weighs.
    fn evidence(&self, candidate: usize, has_details: bool) -> Evidence;

    /// For any two rows of one table.
    fn stance(&self, rows: [u32; 2]) -> Stance;

    /// A line for each piece of evidence.
    fn explain(&self, cells: &Cells, rows: [u32; 2]) -> Vec<String>;
}
