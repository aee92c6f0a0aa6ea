//! Learns from a table how many failures in a row are worth sitting through.
//!
//! In a catalogue every row has dozens of close neighbours, and a match is the closest or there is
//! none. Among questions a match may come after thirty that are not.

/// The failures that an entry is always granted, and never granted more than.
const LEAST: usize = 6;
const MOST: usize = 80;
/// Until this many pairs are scored, time is of no concern.
const EARLY: usize = 20_000;
/// One in so many of the entries that have a match is taken for an outlier.
const OUTLIER: usize = 300;

pub(crate) struct HitRates {
    scored: usize,
    /// How many entries had to sit through each number of failures, and no more, for a match.
    waits: [usize; MOST + 1],
}

impl Default for HitRates {
    fn default() -> Self {
        Self {
            scored: 0,
            waits: [0; MOST + 1],
        }
    }
}

impl HitRates {
    /// Notes what an entry scored, and its longest wait for a match if it had one.
    pub fn note(&mut self, scored: usize, wait: Option<usize>) {
        self.scored += scored;
        if let Some(wait) = wait {
            self.waits[wait.min(MOST)] += 1;
        }
    }

    /// Twice what has been needed, so that a need for more is seen.
    pub fn failures(&self) -> usize {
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

    #[test]
    fn patience_follows_the_waits_that_paid() {
        let mut hit_rates = HitRates::default();
        assert_eq!(hit_rates.failures(), MOST);
        (0..1000).for_each(|_| hit_rates.note(50, Some(1)));
        hit_rates.note(50, Some(30));
        assert_eq!(hit_rates.failures(), LEAST + 2);
        (0..10).for_each(|_| hit_rates.note(50, Some(8)));
        assert_eq!(hit_rates.failures(), LEAST + 16);
    }
}
