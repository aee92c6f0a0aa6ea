//! One stored column of many rows, held so that a condition is tested once for each distinct value.

use crate::error::Result;
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use crate::sqlite::index::filter::{Condition, FAILS, loose_key};
use crate::sqlite::value::{Value, numeric};
use rusqlite::types::ValueRef;
use std::cmp::Ordering;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// In place of a sort prefix: that of a text that spells a number depends on the condition.
const UNSORTED: u64 = u64::MAX;

/// Each distinct value has a code, which is its place in the first three lists.
#[derive(Default)]
pub struct ColumnValues {
    distinct: Vec<Value>,
    /// Most values fail or pass on one of these two numbers alone.
    keys: Vec<u64>,
    prefixes: Vec<u64>,
    codes_by_hash: foldhash::HashMap<[u64; 2], u32>,
    /// The code of each row.
    pub codes: Vec<u32>,
    bytes: usize,
    allowance: Allowance,
}

impl ColumnValues {
    /// Sets the value at a place that has one, or at the next.
    pub fn set(&mut self, place: usize, value: ValueRef<'_>) -> Result<()> {
        let (hash, length) = match value {
            ValueRef::Null => (0, 0),
            ValueRef::Integer(number) => (xxh3_128_with_seed(&number.to_le_bytes(), 0), 0),
            ValueRef::Real(number) => (xxh3_128_with_seed(&number.to_le_bytes(), 1), 0),
            ValueRef::Text(bytes) => (xxh3_128_with_seed(bytes, 2), bytes.len()),
            ValueRef::Blob(bytes) => (xxh3_128_with_seed(bytes, 3), bytes.len()),
        };
        memory::reserve_key(&mut self.codes_by_hash)?;
        let next = self.distinct.len() as u32;
        let code = *self
            .codes_by_hash
            .entry(bytemuck::cast(hash))
            .or_insert(next);
        if code == next {
            self.allowance.spend(length + 32)?;
            self.bytes += length + 80;
            memory::push(&mut self.distinct, value.into())?;
            memory::push(&mut self.keys, loose_key(value))?;
            let spells_number = matches!(value, ValueRef::Text(_)) && numeric(value) != value;
            memory::push(
                &mut self.prefixes,
                if spells_number {
                    UNSORTED
                } else {
                    sort_prefix(value)
                },
            )?;
        }
        match self.codes.get_mut(place) {
            Some(old) => *old = code,
            None => memory::push(&mut self.codes, code)?,
        }
        Ok(())
    }

    /// About how much it has taken on, including values that no row has any more.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The condition's [doubts](Condition::doubts) about each value, by code.
    pub fn doubts(&self, condition: &Condition) -> Result<Vec<u16>> {
        let mut doubts = memory::filled(FAILS, self.distinct.len())?;
        let test = |code: usize| condition.doubts(self.distinct[code].as_ref());
        if let Some(keys) = condition.keys() {
            let keys = memory::collect(keys)?;
            for (code, key) in self.keys.iter().enumerate() {
                if keys.binary_search(key).is_ok() {
                    doubts[code] = test(code);
                }
            }
        } else if let Some(bound) = condition.plain_bound().map(sort_prefix) {
            let verdicts = [Ordering::Less, Ordering::Greater].map(|order| {
                if condition.test.accepts(order) {
                    0
                } else {
                    FAILS
                }
            });
            for (code, (doubts, &prefix)) in doubts.iter_mut().zip(&self.prefixes).enumerate() {
                *doubts = match (prefix == bound) | (prefix == 0) | (prefix == UNSORTED) {
                    true => test(code),
                    false => verdicts[usize::from(prefix > bound)],
                };
            }
        } else {
            (0..doubts.len()).for_each(|code| doubts[code] = test(code));
        }
        Ok(doubts)
    }
}

/// A number that never falls as the value rises in SQLite's order. It is 0 for NULL alone.
fn sort_prefix(value: ValueRef<'_>) -> u64 {
    let of_number = |number: f64| match (number + 0.0).to_bits() {
        bits if bits >> 63 == 1 => !bits,
        bits => bits | 1 << 63,
    };
    let of_bytes = |bytes: &[u8]| {
        u64::from_be_bytes(std::array::from_fn(|at| {
            bytes.get(at).copied().unwrap_or(0)
        }))
    };
    let (class, bits) = match value {
        ValueRef::Null => (0, 0),
        ValueRef::Integer(number) => (1, of_number(number as f64)),
        ValueRef::Real(number) => (1, of_number(number)),
        ValueRef::Text(bytes) => (2, of_bytes(bytes)),
        ValueRef::Blob(bytes) => (3, of_bytes(bytes)),
    };
    class << 62 | bits >> 2
}
