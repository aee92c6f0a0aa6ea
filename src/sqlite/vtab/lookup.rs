//! Finds rows by the value of one column.

use crate::Result;
use crate::runtime::memory::collect;
use crate::sqlite::value::{Value, numeric};
use rusqlite::types::ValueRef;
use std::hash::{BuildHasher, Hash, Hasher};

/// The collations under which equal values are sure to be found.
pub const COLLATIONS: [&str; 3] = ["BINARY", "NOCASE", "RTRIM"];

/// A hash of each row's value, with the row, in order.
pub struct Lookup(Vec<(u32, u32)>);

impl Lookup {
    pub fn new(rows: usize, value: impl Fn(usize) -> Value) -> Result<Self> {
        let mut entries = collect((0..rows).map(|row| (hash(value(row).as_ref()), row as u32)))?;
        entries.sort_unstable();
        Ok(Self(entries))
    }

    /// In order, every row that SQL could take to equal `value` under any affinity, and seldom another.
    pub fn candidates(&self, value: ValueRef<'_>) -> impl Iterator<Item = usize> {
        let places = self.places(value);
        places.map(|place| self.row_at(place))
    }

    /// The same, as places for [`row_at`](Self::row_at).
    pub fn places(&self, value: ValueRef<'_>) -> std::ops::Range<usize> {
        let hash = hash(value);
        let start = self.0.partition_point(|entry| entry.0 < hash);
        start..self.0.partition_point(|entry| entry.0 <= hash)
    }

    pub fn row_at(&self, place: usize) -> usize {
        self.0[place].1 as usize
    }
}

fn hash(value: ValueRef<'_>) -> u32 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    match numeric(value) {
        ValueRef::Null => {}
        ValueRef::Integer(number) => number.hash(&mut hasher),
        ValueRef::Real(number) => number.to_bits().hash(&mut hasher),
        ValueRef::Text(bytes) => {
            let letters = bytes.trim_ascii_end().iter();
            letters.for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
        }
        ValueRef::Blob(bytes) => bytes.hash(&mut hasher),
    }
    hasher.finish() as u32
}
