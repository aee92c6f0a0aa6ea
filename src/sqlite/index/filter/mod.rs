//! Conditions on the rowid and the columns, which apply before `k`.

mod condition;

pub use condition::{
    Collation, Condition, Doubts, FAILS, PlannedCondition, Test, indexed_key, is_within, loose_key,
};

use crate::error::Result;
use crate::runtime::memory;
use crate::sqlite::value::{Value, compare, numeric};
use rusqlite::types::ValueRef;

/// Clears the bit of each row that does not pass.
pub fn restrict<T>(allowed: &mut [u64], rows: &[T], passes: impl Fn(&T) -> bool) {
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
    pub fn test_rowid(&mut self, test: Test, values: &[Value]) -> Result<()> {
        let numbers = values.iter().map(|value| numeric(value.as_ref()));
        let ids = numbers.clone().filter_map(|number| match number {
            ValueRef::Integer(id) => Some(id),
            _ => None,
        });
        match (test, numbers.clone().next().unwrap_or(ValueRef::Null)) {
            (Test::Equal | Test::Is, _) => {
                let mut ids = memory::collect(ids.filter(|&id| self.allows(id)))?;
                ids.sort_unstable();
                ids.dedup();
                self.narrow(ids.first().copied(), ids.last().copied());
                self.only = Some(ids);
            }
            (Test::IsNot, _) => self.except.extend(ids),
            (_, ValueRef::Null) => self.narrow(None, None),
            (Test::Unequal, _) => self.except.extend(ids),
            (_, bound) => {
                let passes = |id| test.accepts(compare(ValueRef::Integer(id), bound));
                // An integer next to the bound is the last to pass, if any does.
                let near = match bound {
                    ValueRef::Integer(id) => id,
                    ValueRef::Real(real) => real as i64,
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
        Ok(())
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
