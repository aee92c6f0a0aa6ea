//! Learns from a table, batch by batch, how long to go on with candidates that fail.
//!
//! In a catalogue every row has dozens of close neighbours, and a match is the closest or there is
//! none. Among questions a match may come after thirty that are not. Among messages or facts few
//! rows are close at all, so even unlikely candidates cost little.

use crate::Result;
use crate::runtime::memory;

/// The failures that an entry is always granted, and never granted more than.
const LEAST: usize = 6;
const MOST: usize = 80;
/// Until this many pairs are scored, time is of no concern.
const EARLY: usize = 20_000;
/// One in so many of the entries that have a match is taken for an outlier.
const OUTLIER: usize = 300;
/// Unlikely candidates are tried for as long as the failures stay under this many for each entry,
/// which is about the cost of reading it, and this many more in the whole table.
const FAILURES_PER_ENTRY: f32 = 0.2;
const FAILURES_PER_TABLE: f32 = 8000.0;
/// How the slack changes after a batch with fewer failures than that, and with more.
const SLACK_STEPS: [f32; 2] = [0.0625, -0.1875];

/// What the search of one entry gave.
#[derive(Clone, Default)]
pub(crate) struct EntryMatches {
    /// Entries and their scores, the best first.
    pub matches: Vec<(i64, f64)>,
    /// The pairs that were scored, and the longest run of failures that ended in a match.
    pub scored: usize,
    pub wait: Option<usize>,
}

pub(crate) struct HitRates {
    scored: usize,
    /// How many entries had to sit through each number of failures, and no more, for a match.
    waits: [usize; MOST + 1],
    /// The failures in a row that are worth sitting through.
    pub failures: usize,
    /// From 0 to 1: how much time there is for unlikely candidates.
    pub slack: f32,
    /// How many matches each entry has had.
    pub matched: Vec<u8>,
}

impl HitRates {
    pub fn new(entries: usize) -> Result<Self> {
        Ok(Self {
            scored: 0,
            waits: [0; MOST + 1],
            failures: MOST,
            slack: 1.0,
            matched: memory::filled(0, entries)?,
        })
    }

    /// Notes what the entries from `first` on have found.
    pub fn note(&mut self, first: usize, batch: &[EntryMatches]) {
        let mut failed = 0;
        for (entry, found) in (first..).zip(batch) {
            self.scored += found.scored;
            failed += found.scored - found.matches.len();
            if let Some(wait) = found.wait {
                self.waits[wait.min(MOST)] += 1;
            }
            for end in found.matches.iter().flat_map(|one| [entry, one.0 as usize]) {
                self.matched[end] = self.matched[end].saturating_add(1);
            }
        }
        let allowed = FAILURES_PER_ENTRY + FAILURES_PER_TABLE / self.matched.len() as f32;
        let is_over = failed as f32 > allowed * batch.len() as f32;
        self.slack = (self.slack + SLACK_STEPS[usize::from(is_over)]).clamp(0.0, 1.0);
        self.failures = self.patience();
    }

    /// Twice what has been needed, so that a need for more is seen.
    fn patience(&self) -> usize {
        if self.scored < EARLY {
            return MOST;
        }
        let (outliers, mut longer) = (self.waits.iter().sum::<usize>() / OUTLIER, 0);
        let needed = self.waits.iter().rposition(|entries| {
            longer += entries;
            longer > outliers
        });
        MOST.min(LEAST + 2 * needed.unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(count: usize, scored: usize, wait: Option<usize>) -> Vec<EntryMatches> {
        let matches = Vec::from_iter(wait.map(|_| (0, 1.0)));
        vec![
            EntryMatches {
                matches,
                scored,
                wait
            };
            count
        ]
    }

    #[test]
    fn patience_follows_the_waits_that_paid() {
        let mut hit_rates = HitRates::new(2000).unwrap();
        assert_eq!(hit_rates.failures, MOST);
        hit_rates.note(1, &batch(1000, 50, Some(1)));
        hit_rates.note(1001, &batch(1, 50, Some(30)));
        assert_eq!(hit_rates.failures, LEAST + 2);
        hit_rates.note(1002, &batch(10, 50, Some(8)));
        assert_eq!(hit_rates.failures, LEAST + 16);
        assert_eq!(hit_rates.matched[..2], [u8::MAX, 1]);
    }

    #[test]
    fn slack_ends_where_candidates_keep_failing_and_returns_where_they_do_not() {
        let mut hit_rates = HitRates::new(100_000).unwrap();
        for (scored, slack) in [(1, 0.0), (0, 1.0)] {
            (0..16).for_each(|_| hit_rates.note(0, &batch(100, scored, None)));
            assert_eq!(hit_rates.slack, slack);
        }
    }
}
