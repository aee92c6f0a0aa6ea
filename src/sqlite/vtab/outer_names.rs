//! Refuses a subquery on a result that, by mistake, tests a column of the outer query.
//!
//! In `DELETE FROM t WHERE code IN (SELECT code FROM sts_duplicates(...))` the result has no column
//! `code`. SQL takes that of `t` instead, so the test holds for every row and the table is emptied.
//! A virtual table is not told how names were bound, but `EXPLAIN QUERY PLAN` shows the effect: a
//! correlated subquery that scans the whole result, where a sound one looks up a key.

use super::plan::name;
use super::table_function::TableFunction;
use crate::error::{Error, Result, invalid};
use crate::sqlite::host::Host;
use rusqlite::ffi;
use std::ffi::CStr;

/// A pass over a whole result, by the keys that it reads. Its label shows in the query plan.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scan {
    Keyless,
    OfKeptIds,
    OfIds,
}

impl Scan {
    pub fn reading<'a>(keys: impl Iterator<Item = &'a str>) -> Self {
        keys.fold(Self::Keyless, |scan, key| match key {
            "kept_id" if scan != Self::OfIds => Self::OfKeptIds,
            _ => Self::OfIds,
        })
    }

    pub fn label(self) -> &'static CStr {
        match self {
            Self::Keyless => c"sts scan of no key",
            Self::OfKeptIds => c"sts scan of kept_id",
            Self::OfIds => c"sts scan of keys",
        }
    }

    fn in_step(detail: &str) -> Option<Self> {
        let mut scans = [Self::Keyless, Self::OfKeptIds, Self::OfIds].into_iter();
        scans.find(|scan| detail.contains(&*scan.label().to_string_lossy()))
    }
}

/// Fails if a running statement makes the mistake.
pub fn check(host: &Host, function: &TableFunction) -> Result<()> {
    for (sql, writes) in host.running_statements() {
        let lower = sql.to_ascii_lowercase();
        let mut words = lower.split(|c: char| !c.is_alphanumeric() && c != '_');
        let says = |word| words.clone().any(|other| other == word);
        let (has_subquery, has_exists) = (says("select"), says("exists"));
        let alters_rows = writes && words.any(|word| word == "delete" || word == "update");
        if !has_subquery {
            continue;
        }
        for (subquery, scan) in subqueries(host, &sql)? {
            // The arguments may come from the outer query, as when it tries several thresholds.
            // So a statement that alters no row is refused only if it cannot make sense.
            let is_mistake = match (
                subquery.starts_with("CORRELATED"),
                subquery.contains("LIST"),
            ) {
                (true, true) => alters_rows || scan == Scan::Keyless,
                (true, false) => alters_rows && scan < Scan::OfIds,
                // As in `EXISTS (... d WHERE d.id = id)`, where both names bind to the result.
                (false, false) => alters_rows && has_exists && scan == Scan::OfIds,
                (false, true) => false,
            };
            if is_mistake {
                let key = name(function.columns[0]);
                let other = if key == "id" { "" } else { " or `b_id`" };
                return Err(invalid!(
                    "a subquery confuses a column of the result with one of the outer query, so it would \
                     match every row. The key is returned as `{key}`{other}, whatever your table calls it: write \
                     `IN (SELECT {key} FROM {}(...))`, or `EXISTS (... r WHERE r.{key} = t.your_key)`. \
                     If the subquery is as you meant it, store the result in a table first",
                    function.name
                ));
            }
        }
    }
    Ok(())
}

/// The subqueries of `sql` that scan a result and join it to nothing, as the plan describes them.
fn subqueries(host: &Host, sql: &str) -> Result<Vec<(String, Scan)>> {
    let steps = host
        .prepare(&format!("EXPLAIN QUERY PLAN {sql}"))
        .and_then(|mut plan| {
            let step = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get(1)?, row.get(3)?));
            plan.raw_query().mapped(step).collect()
        });
    let steps: Vec<(i64, i64, String)> = match steps.map_err(Error::from) {
        Ok(steps) => steps,
        Err(Error::Host { code, message }) if code != ffi::SQLITE_AUTH => {
            return Err(Error::Host { code, message });
        }
        // Another statement that is still open, and whose table has since gone, for instance.
        Err(_) => Vec::new(),
    };
    let lone_scan = |(id, _, detail): &(i64, i64, String)| {
        let is_table = |detail: &str| detail.starts_with("SCAN") || detail.starts_with("SEARCH");
        let mut tables = steps.iter().filter(|it| it.1 == *id && is_table(&it.2));
        let scan = Scan::in_step(&tables.next()?.2)?;
        tables.next().is_none().then(|| (detail.clone(), scan))
    };
    let is_subquery = |detail: &str| detail.contains("LIST SUB") || detail.contains("SCALAR SUB");
    let subqueries = steps.iter().filter(|step| is_subquery(&step.2));
    Ok(subqueries.filter_map(lone_scan).collect())
}
