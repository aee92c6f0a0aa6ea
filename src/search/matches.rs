//! What a search found, in terms of its rows.

use super::rows::NO_ENTRY;
use crate::Result;
use crate::runtime::memory::{self, FlatLists};

/// Which matches are asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Job {
    /// Every pair within a table.
    Pairs,
    /// Every pair of a query and a target.
    Join,
    /// The best few targets for each query.
    Best(usize),
}

/// A row that can go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Duplicate {
    /// The row.
    pub row: u32,
    /// A row that stays, and that it matches directly.
    pub kept: u32,
    /// Their score.
    pub score: f64,
}

/// The rows that can go, given for each entry the row that stands for it and their score.
pub(crate) fn duplicates(entry_of_row: &[u32], fates: &[(u32, f64)]) -> Result<Vec<Duplicate>> {
    let fated = (0..).zip(entry_of_row).filter_map(|(row, &entry)| {
        let &(kept, score) = fates.get(entry as usize)?;
        (row != kept).then_some(Duplicate { row, kept, score })
    });
    memory::collect(fated)
}

/// Matching pairs of rows. Rows with the same text are paired only as they are read.
#[derive(Debug)]
pub struct Matches {
    entry_of_row: Vec<u32>,
    /// For each entry, in order.
    rows: FlatLists<u32>,
    partners: FlatLists<(u32, f64)>,
    job: Job,
}

impl Matches {
    /// From the entry of each row, which is `u32::MAX` if it has none, and the scored pairs of
    /// entries. For [`Job::Pairs`] a pair is given once; otherwise it leads from the seeker.
    pub(crate) fn new(
        entry_of_row: Vec<u32>,
        edges: Vec<(u32, u32, f64)>,
        job: Job,
    ) -> Result<Self> {
        let rows = (0..entry_of_row.len() as u32).map(|row| (entry_of_row[row as usize], row));
        let rows = rows.filter(|row| row.0 != NO_ENTRY);
        let entries = rows
            .clone()
            .map(|row| row.0 as usize + 1)
            .max()
            .unwrap_or(0);
        let back = if job == Job::Pairs { &edges[..] } else { &[] };
        let forth = edges.iter().map(|&(a, b, score)| (a, (b, score)));
        let partners = forth.chain(back.iter().map(|&(a, b, score)| (b, (a, score))));
        Ok(Self {
            rows: FlatLists::gather(entries, rows)?,
            partners: FlatLists::gather(entries, partners)?,
            entry_of_row,
            job,
        })
    }

    /// The rows that match `row`, in order, with their scores: in a join its targets, and otherwise
    /// the rows after it.
    ///
    /// # Panics
    /// If memory runs out.
    pub fn of(&self, row: u32) -> Vec<(u32, f64)> {
        self.partners(row)
            .expect("memory for the matches of one row")
    }

    /// As [`of`](Self::of). The best few come best first, and equal ones in order.
    pub(crate) fn partners(&self, row: u32) -> Result<Vec<(u32, f64)>> {
        let (entry, mut matches) = (self.entry_of_row[row as usize], Vec::new());
        if entry == NO_ENTRY {
            return Ok(matches);
        }
        let k = if let Job::Best(k) = self.job {
            Some(k)
        } else {
            None
        };
        let itself = (self.job == Job::Pairs).then_some((entry, 1.0));
        for (other, score) in self.partners.of(entry).iter().copied().chain(itself) {
            let mut rows = self.rows.of(other);
            if self.job == Job::Pairs {
                rows = &rows[rows.partition_point(|&other| other <= row)..];
            }
            let rows = &rows[..k.map_or(rows.len(), |k| rows.len().min(k))];
            memory::reserve(&mut matches, rows.len())?;
            matches.extend(rows.iter().map(|&other| (other, score)));
        }
        match k {
            None => matches.sort_unstable_by_key(|found| found.0),
            Some(k) => {
                matches.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                matches.truncate(k);
            }
        }
        Ok(matches)
    }

    /// For each entry, its rows in order and the entries that it matches.
    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = (&[u32], &[(u32, f64)])> {
        (0..self.rows.len() as u32).map(|entry| (self.rows.of(entry), self.partners.of(entry)))
    }
}
