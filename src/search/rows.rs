//! The rows of a search as raw bytes, each distinct text held once.

use crate::error::{Result, invalid};
use crate::runtime::memory::{self, FlatLists};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Keeps the number of a row within the bits that a posting has for it.
pub(crate) const MAX_ROWS: usize = 50_000_000;
/// The entry of a row that is not searched.
pub(crate) const NO_ENTRY: u32 = u32::MAX;

/// Which table of a join a row is from. Other searches have only targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Searched among.
    Target,
    /// Searched for.
    Query,
}

/// Distinct texts, each of the same number of columns.
pub(crate) struct DistinctTexts {
    columns: u32,
    pub cells: FlatLists<u8>,
}

impl DistinctTexts {
    #[inline]
    pub fn of(&self, text: u32) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        (text * self.columns..(text + 1) * self.columns).map(|cell| self.cells.of(cell))
    }

    pub fn len(&self) -> usize {
        self.cells.len() / self.columns()
    }

    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    pub fn bytes(&self) -> usize {
        self.cells.values().len()
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct SearchRow {
    group: u32,
    side: Side,
    pub text: u32,
}

/// Rows of text, numbered from 0 as they are added.
pub(crate) struct SearchRows {
    texts: DistinctTexts,
    rows: Vec<SearchRow>,
    /// A text with each hash. Another text with the same hash is only held twice.
    by_hash: foldhash::HashMap<[u32; 2], u32>,
}

impl SearchRows {
    pub fn new(columns: usize) -> Self {
        Self {
            texts: DistinctTexts {
                columns: columns.max(1) as u32,
                cells: FlatLists::default(),
            },
            rows: Vec::new(),
            by_hash: Default::default(),
        }
    }

    /// Adds a row, which is compared only with rows of its `group`. A missing cell is blank.
    pub fn push(&mut self, cells: &[&[u8]], group: u32, side: Side) -> Result<()> {
        let columns = self.texts.columns();
        if self.rows.len() == MAX_ROWS || (self.rows.len() + 1) * columns > u32::MAX as usize {
            return Err(invalid!(
                "over the limit of 50,000,000 rows; search in parts"
            ));
        }
        let mut cells = (0..columns).map(|column| cells.get(column).copied().unwrap_or_default());
        let hash = hash(cells.clone());
        memory::reserve_key(&mut self.by_hash)?;
        let new = self.texts.len() as u32;
        let mut text = *(self.by_hash.entry([hash as u32, (hash >> 32) as u32])).or_insert(new);
        if text == new || !self.texts.of(text).eq(cells.clone()) {
            cells.try_for_each(|cell| self.texts.cells.push(cell))?;
            text = new;
        }
        memory::push(&mut self.rows, SearchRow { group, side, text })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn into_parts(self) -> (DistinctTexts, Vec<SearchRow>) {
        (self.texts, self.rows)
    }
}

fn hash<'a>(cells: impl Iterator<Item = &'a [u8]>) -> u64 {
    cells.fold(0, |seed, cell| xxh3_64_with_seed(cell, seed))
}

/// The numbers of the rows in an order that depends on their texts alone, and numbers their groups
/// likewise. What an approximate search finds then does not depend on the order of the table.
pub(crate) fn order_by_content(rows: &mut [SearchRow], texts: &DistinctTexts) -> Result<Vec<u32>> {
    let hashes = rows.iter().map(|row| hash(texts.of(row.text)));
    let mut order = memory::collect(hashes.zip(0..))?;
    let mut sums = foldhash::HashMap::<u32, u64>::default();
    for (row, &(hash, _)) in rows.iter().zip(&order) {
        memory::reserve_key(&mut sums)?;
        let sum = sums.entry(row.group).or_default();
        *sum = sum.wrapping_add(hash.rotate_left(row.side as u32));
    }
    let mut groups = memory::collect(sums.iter().map(|(&group, &sum)| (sum, group)))?;
    groups.sort_unstable();
    for (rank, &(_, group)) in (0..).zip(&groups) {
        sums.entry(group).insert_entry(rank);
    }
    (rows.iter_mut()).for_each(|row| row.group = sums[&row.group] as u32);
    order.sort_unstable();
    memory::collect(order.into_iter().map(|(_, row)| row))
}

/// The rows of one group and side that have the same text.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub text: u32,
    pub side: Side,
    /// The entries of its group's targets.
    pub targets: Range<u32>,
    pub first_row: u32,
}

/// Folds the rows in `order` into entries, and gives the entry of each row. Within a group, targets
/// come before queries, and otherwise entries keep to `order`.
pub(crate) fn fold(
    rows: &[SearchRow],
    order: Vec<u32>,
    texts: usize,
) -> Result<(Vec<Entry>, Vec<u32>)> {
    let row = |&number: &u32| rows[number as usize];
    let part = |number: &u32| (row(number).group, row(number).side);
    let mut order = order;
    if !order.is_sorted_by_key(part) {
        // A stable sort allocates, and cannot fail gently.
        memory::headroom(size_of_val(&*order))?;
        order.sort_by_key(part);
    }
    let (mut entries, mut of_row) = (Vec::<Entry>::new(), memory::filled(NO_ENTRY, rows.len())?);
    memory::reserve(&mut entries, texts)?;
    // The latest entry of each text, which is the current part's if it is not before the part.
    let mut latest = memory::filled(NO_ENTRY, texts)?;
    for group in order.chunk_by(|a, b| row(a).group == row(b).group) {
        let start = entries.len();
        for part in group.chunk_by(|a, b| row(a).side == row(b).side) {
            let part_start = entries.len() as u32;
            for &first_row in part {
                let SearchRow { text, side, .. } = row(&first_row);
                let entry = &mut latest[text as usize];
                if !(part_start..NO_ENTRY).contains(entry) {
                    *entry = entries.len() as u32;
                    let targets = 0..0;
                    memory::push(
                        &mut entries,
                        Entry {
                            text,
                            side,
                            targets,
                            first_row,
                        },
                    )?;
                }
                of_row[first_row as usize] = *entry;
            }
        }
        let group = &mut entries[start..];
        let end = start + group.partition_point(|entry| entry.side == Side::Target);
        (group.iter_mut()).for_each(|entry| entry.targets = start as u32..end as u32);
    }
    Ok((entries, of_row))
}
