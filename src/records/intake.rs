//! Takes the rows of a search, and keeps one entry for those that are equal.

use super::cell_words::{Speller, is_placeholder, names_amounts};
use super::row::{MAX_COLUMNS, Record};
use super::table::RecordTable;
use crate::error::{Result, invalid};
use crate::runtime::memory;
use crate::search::Side;
use crate::text::{Fingerprint, Key, check_size};
use foldhash::HashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::Xxh3Default;

/// Rows are held in many small blocks, so free memory is checked after this many letters.
const LETTERS_BETWEEN_CHECKS: usize = 100_000;

/// The rows of one table, or of two, numbered from 0 as they are taken.
#[derive(Default)]
pub(crate) struct Records {
    rows: Vec<Record>,
    groups: Vec<u32>,
    /// For each column, whether a name of it says that it holds quantities.
    amounts: Vec<bool>,
    /// The number of entries of the first table, if there are two.
    queries: Option<u32>,
    entry_of_row: Vec<u32>,
    /// By a hash of the texts and the group: the entry of each table.
    entries: HashMap<u128, [Option<u32>; 2]>,
    words: HashMap<Key, u32>,
    speller: Speller,
    unchecked: usize,
}

impl Records {
    /// `tables` has the names of the columns of one table, or of two.
    pub fn new(tables: &[Vec<String>]) -> Result<Self> {
        let columns = tables[0].len();
        let is_amount = |at: usize| tables.iter().any(|names| names_amounts(&names[at]));
        if columns > MAX_COLUMNS {
            return Err(invalid!(
                "the method 'record' compares up to {MAX_COLUMNS} columns, not {columns}"
            ));
        }
        Ok(Self {
            queries: (tables.len() == 2).then_some(0),
            amounts: (0..columns).map(is_amount).collect(),
            ..Self::default()
        })
    }

    /// Takes a row, unless it is blank. All queries come before the first target.
    pub fn add(&mut self, cells: &[&[u8]], group: u32, side: Side) -> Result<bool> {
        cells.iter().try_for_each(|cell| check_size(cell.len()))?;
        let texts: SmallVec<[_; 8]> = cells.iter().map(|c| String::from_utf8_lossy(c)).collect();
        // A name may well be `None` or `Unknown`, if it is all there is.
        let is_missing = |text: &str| cells.len() > 1 && is_placeholder(text);
        let texts = texts
            .iter()
            .map(|text| if is_missing(text) { "" } else { text });
        let texts: SmallVec<[_; 8]> = texts.collect();

        let (mut hasher, mut is_blank) = (Xxh3Default::new(), true);
        for print in texts.iter().map(|text| Fingerprint::of(text)) {
            hasher.update(bytemuck::bytes_of(&[print.0, print.1, group.into()]));
            is_blank &= print.is_blank();
        }
        if is_blank {
            return Ok(false);
        }
        let (hash, table) = (hasher.digest128(), usize::from(side == Side::Target));
        let entry = match self.entries.get(&hash).and_then(|entries| entries[table]) {
            Some(entry) => entry,
            None => self.enter(&texts, group, side)?,
        };
        memory::reserve_key(&mut self.entries)?;
        self.entries.entry(hash).or_default()[table] = Some(entry);
        memory::push(&mut self.entry_of_row, entry).map(|()| true)
    }

    fn enter(&mut self, texts: &[&str], group: u32, side: Side) -> Result<u32> {
        let row = Record::read(texts, &mut self.speller, |key| {
            memory::reserve_key(&mut self.words)?;
            let next = self.words.len() as u32;
            Ok(*self.words.entry(key).or_insert(next))
        })?;
        self.unchecked += row.letters.len() + 20;
        if self.unchecked > LETTERS_BETWEEN_CHECKS {
            memory::headroom(std::mem::take(&mut self.unchecked))?;
        }
        memory::push(&mut self.rows, row)?;
        memory::push(&mut self.groups, group)?;
        if side == Side::Query {
            self.queries = Some(self.rows.len() as u32);
        }
        Ok(self.rows.len() as u32 - 1)
    }

    pub(super) fn entries(&self) -> usize {
        self.rows.len()
    }

    /// The table of the entries, and the entry of each row.
    pub(super) fn finish(self) -> Result<(RecordTable, Vec<u32>)> {
        let mut twins = memory::filled(None, self.queries.unwrap_or(0) as usize)?;
        for [query, target] in self.entries.into_values() {
            query.inspect(|&query| twins[query as usize] = target);
        }
        let twins = self.queries.map(|_| twins);
        let table = RecordTable::new(
            self.rows,
            self.groups,
            twins,
            self.words.len(),
            &self.amounts,
        )?;
        Ok((table, self.entry_of_row))
    }
}
