//! Conditions on the rowid and the stored columns, which apply before `k`.

use super::columns::Affinity;
use crate::error::Result;
use crate::runtime::memory;
use crate::sqlite::host::Host;
use crate::sqlite::value::{Value, canonical, compare, numeric, text_bytes};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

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
    fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::Is => order.is_eq(),
            Self::Unequal | Self::IsNot => order.is_ne(),
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Above => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    fn compares_nulls(self) -> bool {
        matches!(self, Self::Is | Self::IsNot)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Collation {
    Binary,
    NoCase,
    Other,
}

impl Collation {
    pub fn named(name: &str) -> Self {
        match &*name.to_ascii_uppercase() {
            "BINARY" => Self::Binary,
            "NOCASE" => Self::NoCase,
            _ => Self::Other,
        }
    }
}

/// A value that sorts as it does in SQLite. A whole REAL is held as an INTEGER.
#[derive(Debug, Clone, PartialEq)]
pub struct SortValue(Value);

impl From<Value> for SortValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Real(_) => Self(canonical(value.as_ref()).into()),
            other => Self(other),
        }
    }
}

impl SortValue {
    /// A number that never falls as the value rises. It is 0 for NULL alone.
    fn prefix(&self) -> u64 {
        let of_number = |bits: u64| {
            if bits >> 63 == 1 {
                !bits
            } else {
                bits | 1 << 63
            }
        };
        let of_bytes = |bytes: &[u8]| {
            u64::from_be_bytes(std::array::from_fn(|at| {
                bytes.get(at).copied().unwrap_or(0)
            }))
        };
        let (class, bits) = match &self.0 {
            Value::Null => (0, 0),
            Value::Integer(number) => (1, of_number((*number as f64).to_bits())),
            Value::Real(number) => (1, of_number(number.to_bits())),
            Value::Text(bytes) => (2, of_bytes(bytes)),
            Value::Blob(bytes) => (3, of_bytes(bytes)),
        };
        class << 62 | bits >> 2
    }
}

impl Ord for SortValue {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(self.0.as_ref(), other.0.as_ref())
    }
}

impl PartialOrd for SortValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for SortValue {}

const NULL: SortValue = SortValue(Value::Null);

/// A test of one stored column against any of some values.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    pub column: usize,
    test: Test,
    ignores_case: bool,
    values: Vec<SortValue>,
}

impl Condition {
    pub fn new(
        host: &Host,
        (column, affinity): (usize, Affinity),
        (test, collation): (Test, Collation),
        values: Vec<Value>,
    ) -> Result<Self> {
        let convert = |value: Value| -> Result<SortValue> {
            Ok(SortValue::from(match (affinity, &value) {
                (Affinity::Numeric, _) => numeric(value.as_ref()).into(),
                (Affinity::Text, Value::Integer(_) | Value::Real(_)) => {
                    Value::Text(text_bytes(host, value.as_ref())?.unwrap_or_default().into())
                }
                _ => value,
            }))
        };
        let compared = values
            .into_iter()
            .filter(|value| test.compares_nulls() || *value != Value::Null);
        Ok(Self {
            column,
            test,
            ignores_case: collation == Collation::NoCase,
            values: compared.map(convert).collect::<Result<_>>()?,
        })
    }
}

/// One stored column of many rows: its distinct values in order, and which of them each row has.
#[derive(Default)]
pub struct ColumnValues {
    distinct: BTreeMap<SortValue, u32>,
    /// By code. A range is far quicker to test on these than to walk in `distinct`.
    prefixes: Vec<u64>,
    by_place: Vec<u32>,
    bytes: usize,
}

impl ColumnValues {
    /// Sets the value at a place that has one, or at the next.
    pub fn set(&mut self, place: usize, value: Value) -> Result<()> {
        let size = match &value {
            Value::Text(bytes) | Value::Blob(bytes) => bytes.len() + 80,
            _ => 64,
        };
        let next = self.distinct.len() as u32;
        let cell = SortValue::from(value);
        let prefix = cell.prefix();
        let code = *self.distinct.entry(cell).or_insert(next);
        if code == next {
            self.bytes += size;
            memory::push(&mut self.prefixes, prefix)?;
        }
        match self.by_place.get_mut(place) {
            Some(old) => *old = code,
            None => memory::push(&mut self.by_place, code)?,
        }
        Ok(())
    }

    /// About how much it has taken on, including values that no row has any more.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Clears the bit of each row that fails the condition.
    pub fn restrict(&self, condition: &Condition, allowed: &mut [u64]) -> Result<()> {
        let mut passes = memory::collect(std::iter::repeat_n(false, self.distinct.len()))?;
        if condition.ignores_case {
            self.mark_ignoring_case(condition, &mut passes);
        } else {
            for value in &condition.values {
                self.mark(condition.test, value, &mut passes);
            }
        }
        restrict(allowed, &self.by_place, |&code| passes[code as usize]);
        Ok(())
    }

    fn mark(&self, test: Test, value: &SortValue, passes: &mut [bool]) {
        let [below, above] = [Ordering::Less, Ordering::Greater].map(|order| test.accepts(order));
        if below || above {
            let (bound, least) = (value.prefix(), u64::from(!test.compares_nulls()));
            for (passes, &prefix) in passes.iter_mut().zip(&self.prefixes) {
                *passes |= below & (least <= prefix) & (prefix < bound) | above & (prefix > bound);
            }
            let ties = |(_, code): &(&SortValue, &u32)| self.prefixes[**code as usize] == bound;
            let lower = self.distinct.range(..value).rev().take_while(ties);
            lower.for_each(|(_, &code)| passes[code as usize] |= below);
            let higher = self
                .distinct
                .range((Excluded(value), Unbounded))
                .take_while(ties);
            higher.for_each(|(_, &code)| passes[code as usize] |= above);
        }
        if test.accepts(Ordering::Equal) {
            let mut pass = |cell: &SortValue| {
                if let Some(&code) = self.distinct.get(cell) {
                    passes[code as usize] = true;
                }
            };
            pass(value);
            // Against another table's INTEGER column SQLite takes '7' for 7. It does not say where
            // a value came from, but checks each row again.
            if let (Value::Integer(number), false) = (&value.0, self.distinct.contains_key(value)) {
                pass(&SortValue(Value::from(&*number.to_string())));
            }
        }
    }

    fn mark_ignoring_case(&self, condition: &Condition, passes: &mut [bool]) {
        let fold = |cell: &SortValue| match &cell.0 {
            Value::Text(bytes) => SortValue(Value::Text(bytes.to_ascii_lowercase().into())),
            _ => cell.clone(),
        };
        let mut values: Vec<_> = condition.values.iter().map(fold).collect();
        values.sort_unstable();
        for (cell, &code) in &self.distinct {
            let (cell, test) = (fold(cell), condition.test);
            // Only a test for equality has several values.
            let nearest = values.get(values.binary_search(&cell).unwrap_or(0));
            passes[code as usize] = (test.compares_nulls() || cell != NULL)
                && nearest.is_some_and(|value| test.accepts(cell.cmp(value)));
        }
    }
}

/// Clears the bit of each row that does not pass.
fn restrict<T>(allowed: &mut [u64], rows: &[T], passes: impl Fn(&T) -> bool) {
    for (bits, rows) in allowed.iter_mut().zip(rows.chunks(64)) {
        if *bits != 0 {
            let flags = rows.iter().enumerate();
            *bits &= flags.fold(0, |bits, (at, row)| bits | u64::from(passes(row)) << at);
        }
    }
}

/// All conditions of a query.
#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    /// The lowest and highest rowid. They cross if none passes.
    pub span: (i64, i64),
    /// In order. If given, no other rowid passes.
    only: Option<Vec<i64>>,
    except: Vec<i64>,
    pub conditions: Vec<Condition>,
}

impl Default for Filter {
    fn default() -> Self {
        Self {
            span: (i64::MIN, i64::MAX),
            only: None,
            except: Vec::new(),
            conditions: Vec::new(),
        }
    }
}

impl Filter {
    /// Adds a test of the rowid against any of some values.
    pub fn test_rowid(&mut self, test: Test, values: &[Value]) {
        let numbers = values
            .iter()
            .map(|value| Value::from(numeric(value.as_ref())));
        let ids = numbers.clone().filter_map(|number| match number {
            Value::Integer(id) => Some(id),
            _ => None,
        });
        match (test, numbers.clone().next().unwrap_or(Value::Null)) {
            (Test::Equal | Test::Is, _) => {
                let mut ids: Vec<_> = ids.filter(|&id| self.allows(id)).collect();
                ids.sort_unstable();
                ids.dedup();
                self.narrow(ids.first().copied(), ids.last().copied());
                self.only = Some(ids);
            }
            (Test::IsNot, _) => self.except.extend(ids),
            (_, Value::Null) => self.narrow(None, None),
            (Test::Unequal, _) => self.except.extend(ids),
            (_, bound) => {
                let bound = SortValue(bound);
                let passes = |id| test.accepts(SortValue(Value::Integer(id)).cmp(&bound));
                // An integer next to the bound is the last to pass, if any does.
                let near = match bound.0 {
                    Value::Integer(id) => id,
                    Value::Real(real) => real as i64,
                    _ => i64::MAX,
                };
                let ids = [
                    i64::MIN,
                    near.saturating_sub(1),
                    near,
                    near.saturating_add(1),
                    i64::MAX,
                ];
                let passing = || ids.into_iter().filter(|&id| passes(id));
                self.narrow(passing().min(), passing().max());
            }
        }
    }

    fn narrow(&mut self, lowest: Option<i64>, highest: Option<i64>) {
        self.span = (
            self.span.0.max(lowest.unwrap_or(i64::MAX)),
            self.span.1.min(highest.unwrap_or(i64::MIN)),
        );
    }

    /// Whether a rowid passes the conditions on it.
    pub fn allows(&self, id: i64) -> bool {
        (self.span.0..=self.span.1).contains(&id)
            && !self.except.contains(&id)
            && (self.only.as_ref()).is_none_or(|ids| ids.binary_search(&id).is_ok())
    }

    /// The rowids that pass, if the query lists them.
    pub fn listed(&self) -> Option<impl Iterator<Item = i64>> {
        let ids = self.only.as_ref()?.iter().copied();
        Some(ids.filter(|id| (self.span.0..=self.span.1).contains(id) && !self.except.contains(id)))
    }

    /// Clears the bit of each of `ids` that does not pass.
    pub fn restrict(&self, allowed: &mut [u64], ids: &[i64]) {
        let (lowest, highest) = self.span;
        if self.only.is_some() || !self.except.is_empty() {
            restrict(allowed, ids, |&id| self.allows(id));
        } else if self.tests_rowid() {
            restrict(allowed, ids, |&id| (lowest <= id) & (id <= highest));
        }
    }

    pub fn tests_rowid(&self) -> bool {
        self.span != (i64::MIN, i64::MAX) || self.only.is_some() || !self.except.is_empty()
    }
}
