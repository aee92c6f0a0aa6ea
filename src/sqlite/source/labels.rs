//! The user's verdicts, from a table of `a_id`, `b_id` and `same`.

use super::SourceTable;
use super::row_list::RowList;
use crate::error::{Result, excerpt, invalid};
use crate::records::{Labelled, MAX_LABELS, check_labels};
use crate::runtime::memory;
use crate::sqlite::host::Host;
use crate::sqlite::value::{Value, whole_number};
use rusqlite::types::ValueRef;

pub struct Labels {
    /// The keys of two rows, and whether they are the same.
    pairs: Vec<([Value; 2], bool)>,
    /// The names of the tables that the keys belong to.
    tables: [String; 2],
}

impl Labels {
    /// Passes over the rows that are not marked, and those of `sts_match` that have no partner.
    pub fn read(host: &Host, table: &str, tables: [String; 2]) -> Result<Self> {
        let source = SourceTable::find(host, table)?;
        let [a, b, same] = ["a_id", "b_id", "same"].map(|name| source.column(name));
        let sql = format!("SELECT {}, {}, {} FROM {}", a?, b?, same?, source.sql);
        let mut query = host.prepare(&sql)?;
        let (mut rows, mut labels, mut counts) = (query.raw_query(), Vec::new(), [0; 2]);
        while let Some(row) = rows.next()? {
            let (a, b, same) = (row.get_ref(0)?, row.get_ref(1)?, row.get_ref(2)?);
            // After a journey through a CSV file, NULL is empty text.
            let is_missing = |value| matches!(value, ValueRef::Null | ValueRef::Text(b""));
            if is_missing(same) || is_missing(b) {
                continue;
            }
            let Some(class @ (0 | 1)) = whole_number(same) else {
                let [a, b, same] = [a, b, same].map(|value| Value::from(value).describe());
                return Err(invalid!(
                    "'same' must be 0, 1 or NULL, but is {same} for {a} and {b}"
                ));
            };
            counts[class as usize] += 1;
            memory::push(&mut labels, ([a.into(), b.into()], class == 1))?;
            if labels.len() > MAX_LABELS {
                break;
            }
        }
        check_labels(counts[1], counts[0])?;
        Ok(Self {
            pairs: labels,
            tables,
        })
    }

    /// Each pair once, in the order of the rows. `listings` are of one table, or of both.
    pub fn find(&self, listings: &[RowList]) -> Result<Vec<Labelled>> {
        let (a, b, is_one) = (
            &listings[0],
            &listings[listings.len() - 1],
            listings.len() == 1,
        );
        let (finders, mut pairs) = ([a.finder()?, b.finder()?], Vec::new());
        for (keys, is_same) in &self.pairs {
            let row = |side: usize| {
                finders[side](keys[side].as_ref()).ok_or_else(|| {
                    let (column, key) = (["a_id", "b_id"][side], keys[side].describe());
                    invalid!(
                        "unknown key: {column} {key} is no row of {}; correct it, or name the key column in the option 'id'",
                        excerpt(&self.tables[side])
                    )
                })
            };
            let mut rows = [row(0)?, row(1)?];
            if is_one {
                rows.sort_unstable();
            }
            if !is_one || rows[0] != rows[1] {
                memory::push(&mut pairs, (rows, *is_same))?;
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        if let Some(twice) = pairs.windows(2).find(|two| two[0].0 == two[1].0) {
            let [a, b] = [a.key(twice[0].0[0]), b.key(twice[0].0[1])].map(|key| key.describe());
            return Err(invalid!("the pair {a} and {b} is marked both 0 and 1"));
        }
        let same = pairs.iter().filter(|pair| pair.1).count();
        check_labels(same, pairs.len() - same)?;

        let before_b = if is_one { 0 } else { a.taken() as u32 };
        let numbers = |[i, j]: [usize; 2]| [a.number(i), b.number(j).map(|j| before_b + j)];
        memory::collect(pairs.into_iter().map(|pair| (numbers(pair.0), pair.1)))
    }
}
