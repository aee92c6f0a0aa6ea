//! What is kept of a table that was read: enough to name and show each row in a result.

use super::value_list::ValueList;
use crate::Result;
use crate::runtime::memory::{collect, reserve_key};
use crate::sqlite::value::{Value, canonical, compare, numeric};
use crate::sqlite::vtab::lookup::Lookup;
use rusqlite::types::ValueRef;

/// Every row of a table, numbered from 0 in the order of the keys.
///
/// The rows that were handed to a search are *taken*. They have a second numbering, from 0,
/// which is the one that a search knows.
#[derive(Default)]
pub struct RowList {
    pub(crate) keys: ValueList,
    /// Empty, unless the statement reads them.
    pub(crate) rowids: ValueList,
    /// Empty, unless the reader was asked for them.
    pub(crate) texts: ValueList,
    /// For each taken row, what `keep` judges it by. Empty if that is its key.
    pub(crate) ranks: ValueList,
    pub(crate) taken: Vec<u32>,
    /// For each skipped row, its place in `notes`.
    skipped: foldhash::HashMap<u32, u32>,
    notes: ValueList,
}

impl RowList {
    /// The number of rows, taken or not.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn key(&self, row: usize) -> Value {
        self.keys.get(row).into()
    }

    /// The value for the column [`ROWID`](crate::sqlite::vtab::table_function::ROWID).
    pub fn rowid(&self, row: usize) -> Value {
        self.rowids.get(row).into()
    }

    /// The row's text, with ` | ` between columns. See [`Reader::with_texts`](super::reader::TableReader::with_texts).
    pub fn text(&self, row: usize) -> Value {
        self.texts.get(row).into()
    }

    /// Why the row was skipped, or NULL.
    pub fn note(&self, row: usize) -> Value {
        let place = self.skipped.get(&(row as u32));
        place.map_or(Value::Null, |&place| self.notes.get(place as usize).into())
    }

    /// The number of taken rows.
    pub fn taken(&self) -> usize {
        self.taken.len()
    }

    /// The row that was taken as `number`.
    pub fn row(&self, number: u32) -> usize {
        self.taken[number as usize] as usize
    }

    /// The number that `row` was taken as; none if it was not taken.
    pub fn number(&self, row: usize) -> Option<u32> {
        let place = self.taken.binary_search(&(row as u32));
        place.ok().map(|place| place as u32)
    }

    /// A function from a key to its row. Failing an equal key, `'12'` finds 12, as after a CSV file.
    pub fn finder(&self) -> Result<impl Fn(ValueRef<'_>) -> Option<usize>> {
        let lookup = Lookup::new(self.len(), |row| self.key(row))?;
        Ok(move |key: ValueRef<'_>| {
            let find = |form: fn(ValueRef<'_>) -> ValueRef<'_>| {
                let mut rows = lookup.candidates(key);
                rows.find(|&row| form(self.keys.get(row)) == form(key))
            };
            find(canonical).or_else(|| find(numeric))
        })
    }

    /// The numbers of the taken rows, with those that should rather be kept first.
    pub fn preference(&self, keep: Keep) -> Result<Vec<u32>> {
        let mut numbers = collect(0..self.taken() as u32)?;
        numbers.sort_unstable_by(|&a, &b| {
            let [x, y] = [a, b].map(|number| self.ranks.get(number as usize));
            // A row without a date is neither the first nor the last.
            let missing = (x == ValueRef::Null).cmp(&(y == ValueRef::Null));
            missing.then(match keep {
                Keep::First | Keep::Shortest => compare(x, y).then(a.cmp(&b)),
                Keep::Last => compare(y, x).then(b.cmp(&a)),
                Keep::Longest => compare(y, x).then(a.cmp(&b)),
            })
        });
        Ok(numbers)
    }

    /// Notes why a row was skipped.
    pub(crate) fn skip(&mut self, row: usize, note: &str) -> Result<()> {
        reserve_key(&mut self.skipped)?;
        self.skipped.insert(row as u32, self.notes.len() as u32);
        self.notes.push(note.into())
    }
}

/// Which row of a group stays.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    First,
    Last,
    Longest,
    Shortest,
}
