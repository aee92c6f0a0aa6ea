//! The one loop that verifies candidates, and the best matches that it keeps.

use crate::Result;
use crate::runtime::memory;
use crate::search::candidates::scope::Patience;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many of the nearest sketches are ranked for a small `k`.
const SHORTLIST: usize = 3000;
/// This many candidates in a row that are not good enough end the search of an index.
const PATIENCE: usize = 100;

/// Which matches a query wants.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Wanted {
    /// At most this many.
    pub k: Option<usize>,
    /// None with a lower score.
    pub at_least: f64,
}

impl Wanted {
    /// How many sketches to rank; none if every text has to be scored anyway.
    pub fn shortlist(&self) -> Option<usize> {
        let count = self.k.unwrap_or(0).saturating_mul(40).max(SHORTLIST);
        (self.k.is_some() || self.at_least > 0.0).then_some(count)
    }
}

/// Puts candidates in the order in which they are verified: the closest first, then by id.
pub(crate) fn rank<I: Ord>(candidates: &mut [(f32, I)]) {
    candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
}

/// The best scores so far. Of equal scores, the lower id is the better.
pub(crate) struct TopK {
    wanted: Wanted,
    /// The worst on top. The bits of a score from 0 to 1 sort as it does.
    heap: BinaryHeap<(Reverse<u64>, i64)>,
    /// The most failures in a row, beyond those earned, that a match came after.
    pub(crate) wait: Option<usize>,
}

impl TopK {
    /// With no scores yet.
    pub fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            heap: BinaryHeap::new(),
            wait: None,
        }
    }

    /// Takes a score if it is wanted, and tells whether it was.
    pub fn offer(&mut self, id: i64, score: f64) -> bool {
        if score < self.wanted.at_least {
            return false;
        }
        let entry = (Reverse(score.to_bits()), id);
        self.heap.push(entry);
        self.wanted.k.is_none_or(|k| self.heap.len() <= k) || self.heap.pop() != Some(entry)
    }

    /// Scores a shortlist, the most promising first, for as long as that pays. Returns false if it
    /// still paid at the end, so that texts beyond the list may match too.
    pub fn verify(
        &mut self,
        mut shortlist: Vec<(f32, i64)>,
        score: impl FnMut(i64) -> Result<Option<f64>>,
    ) -> Result<bool> {
        rank(&mut shortlist);
        let patience = Patience {
            failures: PATIENCE,
            earned: 4,
            ..Patience::ENDLESS
        };
        let (tried, paid) = self.score_ranked(shortlist.iter().copied(), patience, score)?;
        Ok(tried < shortlist.len() && paid < shortlist.len() / 2)
    }

    /// Scores ranked candidates until `patience` ends. Returns how many were tried, and how many of
    /// them up to the last that was taken.
    pub(crate) fn score_ranked(
        &mut self,
        candidates: impl Iterator<Item = (f32, i64)>,
        patience: Patience,
        mut score: impl FnMut(i64) -> Result<Option<f64>>,
    ) -> Result<(usize, usize)> {
        let (mut tried, mut paid, mut outdone) = (0_usize, 0, 0);
        for (closeness, id) in candidates {
            let taken = self.heap.len();
            let failures = (tried - paid).saturating_sub(patience.earned * taken);
            if closeness < patience.floor + patience.step * failures as f32
                || failures > patience.failures
                || (Some(taken) == self.wanted.k && outdone >= patience.outdone)
            {
                break;
            }
            if taken == self.heap.capacity() && taken > 1024 {
                memory::headroom(4 * taken * size_of::<(u64, i64)>())?;
            }
            tried += 1;
            match score(id)? {
                Some(score) if self.offer(id, score) => {
                    (paid, outdone) = (tried, 0);
                    self.wait = self.wait.max(Some(failures));
                }
                score => outdone += usize::from(score >= Some(self.wanted.at_least)),
            }
        }
        Ok((tried, paid))
    }

    pub(crate) fn len(&self) -> usize {
        self.heap.len()
    }

    /// The ids so far, in no order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = i64> {
        self.heap.iter().map(|entry| entry.1)
    }

    /// Each id and its score, the best first.
    pub fn into_matches(self) -> Vec<(i64, f64)> {
        let sorted = self.heap.into_sorted_vec().into_iter();
        sorted
            .map(|(Reverse(bits), id)| (id, f64::from_bits(bits)))
            .collect()
    }
}
