//! The pairs that are worth a close look, from the search engine's shortlists.

use super::row::{Record, WordShape};
use super::table::{ColumnContent, RecordTable, rarity};
use crate::error::Result;
use crate::runtime::memory;
use crate::search::{self, SparseRows};
use crate::text::Key;
use smallvec::SmallVec;
use std::ops::Range;

/// The most keys of a row. The weightiest are kept.
const MAX_KEYS: usize = 48;
/// Letter groups come from this much of the name, to find one that is misspelt or respaced.
const NAME_LETTERS: usize = 64;
/// One slip can spoil every group of four in a short name, so this many groups of three are added.
const SHORT_NAME: usize = 5;

/// The rows of both tables as keys for the search engine.
pub(super) struct TokenBlocker {
    sides: Vec<(Range<u32>, SparseRows)>,
}

/// Calls `visit` with each word, each two neighbours as if joined, and the name's letter groups
/// and initials.
fn for_each_key(table: &RecordTable, row: &Record, mut visit: impl FnMut(Key, f32)) {
    let emphasis = table.emphasis(row);
    for (column, kind) in table.columns.iter().enumerate() {
        if kind.content == ColumnContent::Amounts && column != table.name {
            continue;
        }
        let (words, emphasis) = (row.words_in(column), emphasis[column]);
        for word in words {
            let weight = if word.shape == WordShape::Code {
                1.5
            } else {
                1.0
            };
            visit(Key::of_bytes(row.spelling(word)), weight * emphasis);
        }
        for two in words.windows(2).filter(|_| table.is_telling(row, column)) {
            let letters = &row.letters[two[0].span().start..two[1].span().end];
            visit(Key::of_bytes(letters), 0.6 * emphasis);
        }
    }
    let name = row.letters_in(table.name);
    let groups = name.windows(4).take(NAME_LETTERS);
    for letters in groups.chain(name.windows(3).take(SHORT_NAME)) {
        visit(Key(Key::of_bytes(letters).0.rotate_left(17)), 0.45);
    }
    let words = row
        .words_in(table.name)
        .iter()
        .filter(|word| !word.class.is_light());
    let initials: SmallVec<[u8; 8]> = words.take(6).map(|word| row.spelling(word)[0]).collect();
    if (2..6).contains(&initials.len()) {
        visit(Key::of_bytes(&initials), 0.45);
    }
}

impl TokenBlocker {
    pub fn new(
        table: &RecordTable,
        groups: &[u32],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        // Counted by hash without the keys, since a rare collision only lowers a weight.
        let slots = (table.rows.len() * 128).clamp(1 << 16, 1 << 25);
        let mut counts = memory::filled(0_u16, slots)?;
        for rows in table.rows.chunks(1024) {
            tick()?;
            for row in rows {
                for_each_key(table, row, |key, _| {
                    let count = &mut counts[key.slot(slots)];
                    *count = count.saturating_add(1);
                });
            }
        }
        let mut sides = Vec::new();
        for rows in table
            .sides()
            .into_iter()
            .take(1 + table.second.iter().len())
        {
            let (mut sparse, mut keys) = (SparseRows::default(), Vec::new());
            for at in rows.clone().map(|at| at as usize) {
                if at % 1024 == 0 {
                    tick()?;
                }
                keys.clear();
                let mut squares = 0.0;
                for_each_key(table, &table.rows[at], |key, weight| {
                    let count = counts[key.slot(slots)];
                    let weight = weight * rarity(count.into(), table.rows.len()).max(0.01);
                    squares += weight * weight;
                    keys.extend((count > 1).then_some((key, weight)));
                });
                keys.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
                keys.dedup_by_key(|key| key.0);
                keys.sort_by(|a, b| b.1.total_cmp(&a.1));
                let unit = |&(key, weight): &(Key, f32)| (key, weight / f32::sqrt(squares));
                sparse.push(keys.iter().take(MAX_KEYS).map(unit), groups[at])?;
            }
            sides.push((rows, sparse));
        }
        Ok(Self { sides })
    }

    /// Up to `count` pairs for each row that `is_seeker`, and `least` if there are that many.
    /// They are in order, the lower row first.
    pub fn pairs(
        &self,
        is_seeker: impl Fn(u32) -> bool + Sync,
        [least, count]: [usize; 2],
        threads: usize,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Vec<[u32; 2]>> {
        let (mut pairs, sides) = (Vec::new(), self.sides.len());
        for (side, (rows, queries)) in self.sides.iter().enumerate() {
            if !rows.clone().any(&is_seeker) {
                continue;
            }
            let count = |row| {
                if is_seeker(rows.start + row) {
                    count
                } else {
                    0
                }
            };
            let (others, targets) = &self.sides[sides - 1 - side];
            let tick = &mut |done| tick((side as f64 + done) / sides as f64);
            let targets = (sides == 2).then_some(targets);
            let shortlists = search::shortlists(queries, targets, count, threads, tick)?;
            for row in rows.clone() {
                let shortlist = shortlists.of(row - rows.start);
                for (rank, &(other, score)) in shortlist.iter().enumerate() {
                    if rank < least || score >= shortlist[0].1 / 2.0 {
                        let other = others.start + other;
                        memory::push(&mut pairs, [row.min(other), row.max(other)])?;
                    }
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }
}
