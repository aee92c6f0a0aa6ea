//! Groups of rows that are one thing, by agglomerative clustering with cannot-link constraints.
//!
//! The matching pairs are taken best first. A pair joins its two groups unless a row of one
//! conflicts with a row of the other, or the pairs between them that seem to be two outweigh those
//! that match. So a row that resembles two people joins one of them, and does not chain them.

use super::assignment::{ScoredPair, best_first};
use super::scorer::Stance;
use crate::error::Result;
use crate::runtime::memory;
use crate::search::Duplicate;
use foldhash::HashMap;

/// The rows of a group that a newcomer is checked against, which bounds the cost of a large group.
const WITNESSES: usize = 100;
const NONE: u32 = u32::MAX;

pub(super) struct Grouping {
    /// For each entry, the one that stands for its group.
    group: Vec<u32>,
    /// The entries of a group, as a list that starts at the one which stands for it.
    next: Vec<u32>,
    sizes: Vec<u32>,
    /// For each entry, its best match within its group, and their score.
    closest: Vec<Option<(u32, f64)>>,
}

impl Grouping {
    /// `matches` are in the order of their entries.
    pub fn new(
        entries: usize,
        matches: &[ScoredPair],
        stance: impl Fn([u32; 2]) -> Stance,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let mut grouping = Self {
            group: memory::collect(0..entries as u32)?,
            next: memory::filled(NONE, entries)?,
            sizes: memory::filled(1, entries)?,
            closest: memory::filled(None, entries)?,
        };
        let mut order = memory::collect(matches.iter().copied())?;
        order.sort_unstable_by(best_first);
        // Two groups that were kept apart, and how many witnesses they had then.
        let mut refused = HashMap::default();
        for (at, &(a, b, _)) in order.iter().enumerate() {
            let [x, y] = [a, b].map(|entry| grouping.group[entry as usize]);
            let [p, q] =
                [x, y].map(|group| (grouping.sizes[group as usize] as usize).min(WITNESSES));
            if at % 256 == 0 || x != y && p * q > 16 {
                tick()?;
            }
            if x == y || refused.get(&(x.min(y), x.max(y))) == Some(&(p + q)) {
                continue;
            }
            if grouping.belong_together([x, y], matches, &stance) {
                grouping.join(x, y);
            } else {
                memory::reserve_key(&mut refused)?;
                refused.insert((x.min(y), x.max(y)), p + q);
            }
        }
        for &(a, b, score) in &order {
            if grouping.group[a as usize] == grouping.group[b as usize] {
                grouping.closest[a as usize].get_or_insert((b, score));
                grouping.closest[b as usize].get_or_insert((a, score));
            }
        }
        Ok(grouping)
    }

    fn witnesses(&self, group: u32) -> impl Iterator<Item = u32> {
        let next = |&entry: &u32| Some(self.next[entry as usize]).filter(|&next| next != NONE);
        std::iter::successors(Some(group), next).take(WITNESSES)
    }

    fn belong_together(
        &self,
        [x, y]: [u32; 2],
        matches: &[ScoredPair],
        stance: impl Fn([u32; 2]) -> Stance,
    ) -> bool {
        let (mut support, mut opposed) = (0.0, 0.0);
        for (a, b) in (self.witnesses(x)).flat_map(|a| self.witnesses(y).map(move |b| (a, b))) {
            let rows = [a.min(b), a.max(b)];
            let found = matches.binary_search_by_key(&rows, |it| [it.0, it.1]);
            let score = found.map_or(0.0, |at| matches[at].2);
            support += score;
            // A low threshold lets weak pairs in, but no conflicts.
            match (score < 0.5).then(|| stance(rows)) {
                Some(Stance::Conflict) => return false,
                Some(Stance::Opposed) if found.is_err() => opposed += 1.0,
                _ => {}
            }
        }
        opposed == 0.0 || support > opposed
    }

    /// Puts the smaller group's entries into the larger, after its first.
    fn join(&mut self, x: u32, y: u32) {
        let is_larger = self.sizes[x as usize] >= self.sizes[y as usize];
        let (large, small) = if is_larger { (x, y) } else { (y, x) };
        let mut last = small as usize;
        self.group[last] = large;
        while self.next[last] != NONE {
            last = self.next[last] as usize;
            self.group[last] = large;
        }
        self.next[last] = std::mem::replace(&mut self.next[large as usize], small);
        self.sizes[large as usize] += self.sizes[small as usize];
    }

    /// The rows that can go, in order, and for each the entry that its score is with. `preference`
    /// lists every row, those that should rather be kept first.
    pub fn duplicates(
        &self,
        entry_of_row: &[u32],
        preference: &[u32],
    ) -> Result<Vec<(Duplicate, u32)>> {
        let mut keepers = memory::filled(NONE, self.group.len())?;
        let mut firsts = memory::filled(NONE, self.group.len())?;
        for &row in preference.iter().rev() {
            let entry = entry_of_row[row as usize] as usize;
            (keepers[self.group[entry] as usize], firsts[entry]) = (row, row);
        }
        memory::collect((0..).zip(entry_of_row).filter_map(|(row, &entry)| {
            let kept = keepers[self.group[entry as usize] as usize];
            // Only a copy of the kept row scores 1: deleting by that score must lose nothing.
            let is_copy = firsts[entry as usize] == kept;
            let closest = self.closest[entry as usize].filter(|_| !is_copy);
            let (partner, score) = closest.unwrap_or((entry, 1.0));
            (row != kept).then_some((Duplicate { row, kept, score }, partner))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The kept row of each of four, where `0` and `3` have this stance.
    fn kept(matches: &[ScoredPair], ends: Stance) -> Vec<u32> {
        let stance = |rows| if rows == [0, 3] { ends } else { Stance::Open };
        let grouping = Grouping::new(4, matches, stance, &mut || Ok(())).unwrap();
        let mut kept = vec![0, 1, 2, 3];
        for (duplicate, _) in grouping.duplicates(&kept.clone(), &kept.clone()).unwrap() {
            kept[duplicate.row as usize] = duplicate.kept;
        }
        kept
    }

    #[test]
    fn one_link_does_not_chain_rows_that_seem_to_be_two() {
        let chain = [(0, 1, 0.9), (1, 3, 0.8)];
        assert_eq!(kept(&chain, Stance::Open), [0, 0, 2, 0]);
        assert_eq!(kept(&chain, Stance::Opposed), [0, 0, 2, 3]);
    }

    #[test]
    fn many_links_outweigh_a_doubt_but_not_a_conflict() {
        let links = [(0, 1, 0.9), (0, 2, 0.9), (1, 3, 0.8), (2, 3, 0.8)];
        assert_eq!(kept(&links, Stance::Opposed), [0, 0, 0, 0]);
        assert_eq!(kept(&links, Stance::Conflict), [0, 0, 0, 3]);
    }
}
