//! The columns that a table function declares, and the plan by which a statement reads them.

use super::lookup::COLLATIONS;
use super::outer_names::Scan;
use super::table_function::TableFunction;
use crate::error::{Result, invalid};
use crate::sqlite::source::ROWID_NAMES;
use rusqlite::vtab::{IndexConstraintOp, IndexInfo};
use std::ffi::c_int;

/// What a declared column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// The value at this position in a result row.
    Result(usize),
    Argument(usize),
    /// Catches one argument too many, which SQLite would compare with the next hidden column.
    ExtraArgument,
    /// A name for the rowid, in a result whose rows have none.
    NoRowid,
}

/// The declared columns: the visible results, the arguments, then the hidden results.
///
/// The three names for a rowid are always declared. If they were not, SQLite would answer them
/// with a row counter or take them from an outer query, and a `DELETE` would hit the wrong rows.
pub struct Declaration {
    function: &'static TableFunction,
    /// The definition of each column, and what it holds.
    columns: Vec<(String, Slot)>,
    /// Where the hidden results start.
    first_hidden: usize,
}

/// What `best_index` tells `filter`.
#[derive(Clone, Copy, PartialEq)]
pub struct CallPlan {
    /// A bit for each argument that is given.
    pub given: u8,
    /// A bit for each hidden result that is read.
    hidden: u8,
    /// The key column whose value follows the arguments.
    pub lookup: Option<u8>,
    /// Tells this place in this statement from others, in 12 bits.
    site: u16,
}

impl CallPlan {
    fn to_number(self) -> c_int {
        let lookup = self.lookup.map_or(0, |column| u16::from(column) + 1);
        let [low, high] = (self.site << 4 | lookup).to_le_bytes();
        c_int::from_le_bytes([self.given, self.hidden, low, high])
    }

    pub fn from_number(number: c_int) -> Self {
        let [given, hidden, low, high] = number.to_le_bytes();
        Self {
            given,
            hidden,
            lookup: (low & 15).checked_sub(1),
            site: u16::from_le_bytes([low, high]) >> 4,
        }
    }
}

impl Declaration {
    pub fn of(function: &'static TableFunction) -> Self {
        let results = function.columns.iter().enumerate();
        let (hidden, mut columns): (Vec<_>, Vec<_>) = results
            .map(|(i, &definition)| (definition.to_owned(), Slot::Result(i)))
            .partition(|column| column.0.ends_with(" HIDDEN"));
        for (i, name) in function.arguments.iter().enumerate() {
            columns.push((format!("arg_{name} HIDDEN"), Slot::Argument(i)));
        }
        columns.push(("arg_extra HIDDEN".into(), Slot::ExtraArgument));
        let first_hidden = columns.len();
        let rowid = hidden.iter().find(|column| name(&column.0) == "rowid");
        let rowid = rowid.map_or(Slot::NoRowid, |column| column.1);
        columns.extend(hidden.into_iter().filter(|column| column.1 != rowid));
        columns.extend(ROWID_NAMES.map(|name| (format!("{name} INTEGER HIDDEN"), rowid)));
        assert!(function.arguments.len() <= 8 && columns.len() - first_hidden <= 8);
        assert!(function.columns.len() < 16);
        Self {
            function,
            columns,
            first_hidden,
        }
    }

    pub fn sql(&self) -> String {
        let definitions = Vec::from_iter(self.columns.iter().map(|column| &*column.0));
        format!("CREATE TABLE x({})", definitions.join(", "))
    }

    pub fn slot(&self, column: c_int) -> Option<Slot> {
        self.columns.get(column as usize).map(|column| column.1)
    }

    /// The names of the hidden results that a statement reads.
    pub fn hidden_read(&self, plan: CallPlan) -> Vec<&str> {
        let read = self.selected(u64::from(plan.hidden) << self.first_hidden);
        read.map(|column| name(&column.0)).collect()
    }

    /// The columns whose bits are set in `mask`.
    fn selected(&self, mask: u64) -> impl Iterator<Item = &(String, Slot)> + Clone {
        let columns = self.columns.iter().enumerate();
        columns.filter_map(move |(i, column)| (mask >> i & 1 == 1).then_some(column))
    }

    /// Whether a statement can look rows up by the result column `i`.
    fn is_key(&self, i: usize) -> bool {
        let name = name(self.function.columns[i]);
        name == "id" || name == "rowid" || name.ends_with("_id")
    }

    /// Answers `best_index`: false if an argument is not yet known at this point of a join.
    pub fn plan(&self, info: &mut IndexInfo, site: u16) -> Result<bool> {
        let (function, used) = (self.function, self.selected(info.col_used()));
        let mut wanted = (1_u32 << function.required) - 1;
        for (definition, slot) in used.clone() {
            match slot {
                Slot::Result(_) => {}
                Slot::Argument(i) => wanted |= 1 << i,
                Slot::ExtraArgument => {
                    let usage = function.arguments.join(", ");
                    return Err(invalid!("too many arguments; they are ({usage})"));
                }
                Slot::NoRowid => {
                    let columns = Vec::from_iter(function.columns.iter().map(|c| name(c)));
                    return Err(invalid!(
                        "the result has no {}; its columns are ({}). For a table's, write table.rowid",
                        name(definition),
                        columns.join(", ")
                    ));
                }
            }
        }

        let (mut usable, mut given, mut lookup) = ([None; 8], 0_u8, None);
        for (i, constraint) in info.constraints().enumerate() {
            match self.slot(constraint.column()) {
                _ if constraint.operator() != IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ => {}
                Some(Slot::Argument(at)) => {
                    given |= 1 << at;
                    usable[at] = usable[at].or(constraint.is_usable().then_some(i));
                }
                Some(Slot::Result(at)) if constraint.is_usable() && self.is_key(at) => {
                    let is_known =
                        |name: &str| COLLATIONS.iter().any(|c| c.eq_ignore_ascii_case(name));
                    if info.collation(i).is_ok_and(is_known) {
                        lookup = lookup.into_iter().chain([(at as u8, i)]).min();
                    }
                }
                _ => {}
            }
        }
        if usable.iter().flatten().count() != given.count_ones() as usize {
            return Ok(false);
        }
        let key = lookup.map(|(_, i)| i);
        for (position, i) in (1..).zip(usable.into_iter().flatten().chain(key)) {
            let mut usage = info.constraint_usage(i);
            usage.set_argv_index(position);
            usage.set_omit(Some(i) != key);
        }
        let plan = CallPlan {
            given,
            hidden: (info.col_used() >> self.first_hidden) as u8,
            lookup: lookup.map(|(column, _)| column),
            site,
        };
        info.set_idx_num(plan.to_number());

        // Costly enough to be the outer loop of a join. Where the terms of an OR give arguments,
        // SQLite also asks for a plan that has only those in common, which must lose.
        let lacking = wanted & !u32::from(given);
        let cost = 1e9 * 1e4_f64.powi(lacking.count_ones() as i32);
        info.set_estimated_cost(if key.is_some() { 0.7 * cost } else { cost });
        if self.is_key(0) {
            // A search may give many rows, so a table joined to it deserves an automatic index.
            info.set_estimated_rows(if key.is_some() { 1 } else { 100_000 });
            if key.is_none() {
                let keys = used.filter_map(|column| match column.1 {
                    Slot::Result(i) if self.is_key(i) => Some(name(&column.0)),
                    _ => None,
                });
                info.set_idx_cstr(Scan::reading(keys).label());
            }
        }
        Ok(true)
    }
}

/// The name in a column definition.
pub fn name(definition: &str) -> &str {
    definition.split(' ').next().unwrap_or_default()
}
