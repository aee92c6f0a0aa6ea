//! A test of one column, by the rules with which SQLite compares values.
//!
//! SQLite hands an index the value of a condition, but not all of its rule. `code = 7` is false for
//! the text `'007'` if the 7 is a parameter, and true if it comes from an INTEGER column. Nor does
//! it tell the collation of an `IN`. So a row passes here if it passes by any rule that may apply,
//! and SQLite, which checks each row again, drops the rest.
//!
//! Such a doubtful row must not take the place of a sure one among the best `k`. A row is therefore
//! left out only for `k` better rows that pass whenever it does.

use crate::error::Result;
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use crate::sqlite::host::Host;
use crate::sqlite::index::columns::Affinity;
use crate::sqlite::value::{Value, compare, numeric, text_bytes};
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::cmp::Ordering;
use xxhash_rust::xxh3::xxh3_64;

/// In place of doubts: the value fails by every rule.
pub const FAILS: u16 = u16::MAX;

/// For each condition of a query, a bit for each possible rule by which a row fails it.
pub type Doubts = SmallVec<[u16; 8]>;

/// Whether a row with the first doubts passes whenever one with the second does.
pub fn is_within(doubts: impl IntoIterator<Item = u16>, others: &Doubts) -> bool {
    (doubts.into_iter().zip(others)).all(|(own, other)| own & !other == 0)
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Test {
    Equal,
    Unequal,
    Is,
    IsNot,
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Test {
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::Is => order.is_eq(),
            Self::Unequal | Self::IsNot => order.is_ne(),
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Above => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    pub fn compares_nulls(self) -> bool {
        matches!(self, Self::Is | Self::IsNot)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Collation {
    Binary,
    NoCase,
    RightTrim,
    Other,
}

impl Collation {
    pub fn named(name: &str) -> Self {
        match &*name.to_ascii_uppercase() {
            "BINARY" => Self::Binary,
            "NOCASE" => Self::NoCase,
            "RTRIM" => Self::RightTrim,
            _ => Self::Other,
        }
    }

    fn compare(self, a: ValueRef<'_>, b: ValueRef<'_>) -> Ordering {
        match (self, a, b) {
            (Self::NoCase, ValueRef::Text(a), ValueRef::Text(b)) => {
                let [a, b] = [a, b].map(|text| text.iter().map(u8::to_ascii_lowercase));
                a.cmp(b)
            }
            (Self::RightTrim, ValueRef::Text(a), ValueRef::Text(b)) => trim(a).cmp(trim(b)),
            _ => compare(a, b),
        }
    }
}

fn trim(text: &[u8]) -> &[u8] {
    let spaces = text.iter().rev().take_while(|&&byte| byte == b' ');
    &text[..text.len() - spaces.count()]
}

/// A hash that values share if any affinity or built-in collation makes them equal.
/// An index stores it, so it must not change.
pub fn loose_key(value: ValueRef<'_>) -> u64 {
    const TELLING_BYTES: usize = 128;
    let of_number = |number: f64| xxh3_64(&(number + 0.0).to_le_bytes());
    match numeric(value) {
        ValueRef::Null => 0,
        ValueRef::Integer(number) => of_number(number as f64),
        ValueRef::Real(number) => of_number(number),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            let start = trim(bytes).iter().take(TELLING_BYTES);
            let folded: SmallVec<[u8; TELLING_BYTES]> = start.map(u8::to_ascii_lowercase).collect();
            xxh3_64(&folded)
        }
    }
}

/// The [`loose_key`] under which postings list a value that is written to a column, unless it is
/// long, and so unlikely to be looked up.
pub fn indexed_key(host: &Host, value: ValueRef<'_>, affinity: Affinity) -> Result<Option<u64>> {
    if let (ValueRef::Real(_), Affinity::Text) = (value, affinity) {
        let spelt = text_bytes(host, value)?.unwrap_or_default();
        return Ok(Some(loose_key(ValueRef::Text(&spelt))));
    }
    Ok(is_short(value).then(|| loose_key(value)))
}

/// Equal for values that any rule makes equal.
fn is_short(value: ValueRef<'_>) -> bool {
    numeric(value)
        .as_bytes()
        .map_or(true, |bytes| trim(bytes).len() <= 64)
}

/// What SQLite tells of a condition while it plans.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PlannedCondition {
    pub test: Test,
    pub collation: Collation,
    /// Whether it may be an `IN`, whose collation can differ from the one that is told.
    pub may_be_list: bool,
    /// Whether the value is written in the statement, and so is no other table's column.
    pub is_literal: bool,
}

/// A value to compare with.
#[derive(Debug, Clone, PartialEq)]
struct Operand {
    key: u64,
    value: Value,
    /// Whether it is a number that was spelt out for a TEXT column.
    is_spelt: bool,
}

/// A test of one column against any of some values.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    pub column: usize,
    pub test: Test,
    is_literal: bool,
    /// How SQLite may convert both sides, and compare texts. The likeliest is first.
    rules: Vec<(Affinity, Collation)>,
    /// In the order of their keys.
    operands: Vec<Operand>,
}

impl Condition {
    pub fn new(
        host: &Host,
        (column, affinity): (usize, Affinity),
        comparison: PlannedCondition,
        values: Vec<Value>,
    ) -> Result<Self> {
        let PlannedCondition {
            test, collation, ..
        } = comparison;
        let (mut operands, mut allowance) = (Vec::new(), Allowance::default());
        let mut may_be_numeric = true;
        for value in values {
            let mut add = |value: Value, is_spelt| {
                let key = loose_key(value.as_ref());
                memory::push(
                    &mut operands,
                    Operand {
                        key,
                        value,
                        is_spelt,
                    },
                )
            };
            match value.as_ref() {
                ValueRef::Null if !test.compares_nulls() => continue,
                number @ (ValueRef::Integer(_) | ValueRef::Real(_))
                    if affinity == Affinity::Text =>
                {
                    allowance.spend(48)?;
                    let spelt = text_bytes(host, number)?.unwrap_or_default();
                    add(Value::Text(spelt.into()), true)?;
                }
                // A numeric column would have held it as a number.
                text @ ValueRef::Text(_) => {
                    may_be_numeric &= matches!(numeric(text), ValueRef::Text(_))
                }
                _ => {}
            }
            add(value, false)?;
        }
        operands.sort_unstable_by_key(|operand| operand.key);

        let conversions = [
            (affinity, true),
            (Affinity::None, affinity == Affinity::Text),
            (
                Affinity::Numeric,
                affinity != Affinity::Numeric && may_be_numeric,
            ),
        ];
        let is_untold = comparison.may_be_list && collation == Collation::Binary;
        let collations = [
            (collation, true),
            (Collation::NoCase, is_untold),
            (Collation::RightTrim, is_untold),
        ];
        let mut rules = Vec::new();
        for (conversion, _) in conversions.into_iter().filter(|rule| rule.1) {
            let possible = collations.into_iter().filter(|rule| rule.1);
            rules.extend(possible.map(|(collation, _)| (conversion, collation)));
        }
        Ok(Self {
            column,
            test,
            is_literal: comparison.is_literal,
            rules,
            operands,
        })
    }

    /// For a test of equality, the sorted [`loose_key`]s of which a value needs one to pass.
    pub fn keys(&self) -> Option<impl Iterator<Item = u64>> {
        let keys = self.operands.iter().map(|operand| operand.key);
        matches!(self.test, Test::Equal | Test::Is).then_some(keys)
    }

    /// Those keys without repeats, if there are no more than `most` and each is an [`indexed_key`].
    pub fn indexed_keys(&self, most: usize) -> Option<Vec<u64>> {
        let are_indexed = self.operands.len() <= most
            && self
                .operands
                .iter()
                .all(|operand| is_short(operand.value.as_ref()));
        let mut keys: Vec<_> = self.keys().filter(|_| are_indexed)?.collect();
        keys.dedup();
        Some(keys)
    }

    /// The one value that every rule compares with, byte by byte if it is a text.
    pub fn plain_bound(&self) -> Option<ValueRef<'_>> {
        let [Operand { value, .. }] = &self.operands[..] else {
            return None;
        };
        let bound = convert(self.rules[0].0, value.as_ref());
        let is_plain = |&(conversion, collation): &(Affinity, Collation)| {
            collation == Collation::Binary && convert(conversion, value.as_ref()) == bound
        };
        self.rules.iter().all(is_plain).then_some(bound)
    }

    /// A bit for each rule by which `cell` fails, or [`FAILS`] if it fails by all.
    pub fn doubts(&self, cell: ValueRef<'_>) -> u16 {
        if cell == ValueRef::Null && !self.test.compares_nulls() {
            return FAILS;
        }
        let mut operands = &self.operands[..];
        if self.keys().is_some() {
            let key = loose_key(cell);
            operands = &operands[operands.partition_point(|operand| operand.key < key)..];
            operands = &operands[..operands.partition_point(|operand| operand.key == key)];
        }
        let mut doubts = 0;
        for (bit, &(conversion, collation)) in self.rules.iter().enumerate() {
            let passes = operands.iter().any(|operand| {
                let applies = match operand.value {
                    Value::Integer(_) | Value::Real(_) => conversion != Affinity::Text,
                    _ => conversion == Affinity::Text || !operand.is_spelt,
                };
                let [a, b] = [cell, operand.value.as_ref()].map(|value| convert(conversion, value));
                applies && self.test.accepts(collation.compare(a, b))
            });
            doubts |= u16::from(!passes) << bit;
        }
        match doubts {
            _ if doubts.count_ones() as usize == self.rules.len() => FAILS,
            _ if self.is_literal && doubts & 1 == 0 => 0,
            _ => doubts,
        }
    }
}

fn convert(conversion: Affinity, value: ValueRef<'_>) -> ValueRef<'_> {
    match conversion {
        Affinity::Numeric => numeric(value),
        Affinity::None | Affinity::Text => value,
    }
}
