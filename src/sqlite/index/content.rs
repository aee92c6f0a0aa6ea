//! Where an index reads the values of its rows: its own content table, or a table of the user's.

use super::columns::Affinity;
use super::definition::Definition;
use super::shadow::{Shadow, ShadowTable};
use crate::error::{Error, Result, excerpt, invalid};
use crate::sqlite::host::{Host, IS_ORDINARY_TABLE, quote};
use crate::sqlite::value::{Value, check_room, text};
use rusqlite::types::ValueRef;
use rusqlite::{CachedStatement, Row};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::cell::Cell;

pub struct Content {
    pub is_external: bool,
    /// The user's table, until it has been seen to be an ordinary one.
    unvetted: Cell<Option<String>>,
    /// These three are SQL.
    table: String,
    id: String,
    columns: Vec<String>,
}

/// Reads some columns of one row after another.
pub struct ContentReader<'a> {
    query: CachedStatement<'a>,
    width: usize,
}

impl ContentReader<'_> {
    /// None if there is no such row.
    pub fn read<T>(
        &mut self,
        id: i64,
        read: impl FnOnce(&[ValueRef<'_>]) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut rows = self.query.query([id])?;
        rows.next()?
            .map(|row| read(&values(row, self.width)?))
            .transpose()
    }
}

/// The values after the first, which is the id.
fn values<'a>(row: &'a Row<'_>, width: usize) -> Result<SmallVec<[ValueRef<'a>; 8]>> {
    (1..=width).map(|column| Ok(row.get_ref(column)?)).collect()
}

impl Content {
    pub fn new(definition: &Definition, shadow: &Shadow) -> Self {
        let all = definition.columns.all.iter();
        let Some(external) = &definition.external else {
            return Self {
                is_external: false,
                unvetted: Cell::new(None),
                table: shadow.table(ShadowTable::Content).into(),
                id: "id".into(),
                columns: (0..all.len()).map(own_column).collect(),
            };
        };
        // A TEXT column never gives a number, whatever the user's table declares.
        let columns = all.map(|column| match (quote(&column.name), column.affinity) {
            (name, Affinity::Text) => format!("CASE WHEN typeof({name}) IN ('integer', 'real') THEN CAST({name} AS TEXT) ELSE {name} END"),
            (name, _) => name,
        });
        Self {
            is_external: true,
            unvetted: Cell::new(Some(external.table.clone())),
            table: format!("{}.{}", quote(&shadow.schema), quote(&external.table)),
            id: quote(&external.id),
            columns: columns.collect(),
        }
    }

    fn select<'a>(
        &self,
        host: &'a Host,
        shadow: &Shadow,
        columns: &[usize],
        rest: &str,
    ) -> Result<CachedStatement<'a>> {
        let names: String = columns
            .iter()
            .flat_map(|&column| [", ", &self.columns[column]])
            .collect();
        let sql = format!("SELECT {}{names} FROM {} {rest}", self.id, self.table);
        if !self.is_external {
            return shadow.prepare(host, &sql);
        }
        // A stranger's file could name a view or a virtual table, and reading that could run anything.
        if let Some(table) = self.unvetted.take() {
            let sql = format!(
                "SELECT 1 FROM {}.sqlite_master WHERE name = ?1 COLLATE NOCASE AND type = 'table' AND {IS_ORDINARY_TABLE}",
                quote(&shadow.schema)
            );
            let name = excerpt(&table);
            let found = host
                .prepare_cached(&sql)
                .and_then(|mut query| query.exists([&table]));
            self.unvetted.set(Some(table).filter(|_| found != Ok(true)));
            if !found? {
                return Err(invalid!(
                    "content must name an ordinary table in the index's database, and {name} is none"
                ));
            }
        }
        host.prepare_cached(&sql)
            .map_err(|error| Error::from(error).at("cannot read the table that content names"))
    }

    pub fn reader<'a>(
        &self,
        host: &'a Host,
        shadow: &Shadow,
        columns: &[usize],
    ) -> Result<ContentReader<'a>> {
        let query = self.select(host, shadow, columns, &format!("WHERE {} = ?1", self.id))?;
        Ok(ContentReader {
            query,
            width: columns.len(),
        })
    }

    pub fn has(&self, host: &Host, shadow: &Shadow, id: i64) -> Result<bool> {
        Ok(self
            .reader(host, shadow, &[])?
            .read(id, |_| Ok(()))?
            .is_some())
    }

    /// Calls `visit` with the id and values of each row, in the order of the ids.
    pub fn for_each_row(
        &self,
        host: &Host,
        shadow: &Shadow,
        mut visit: impl FnMut(i64, &[ValueRef<'_>]) -> Result<()>,
    ) -> Result<()> {
        let columns: Vec<_> = (0..self.columns.len()).collect();
        let mut query = self.select(host, shadow, &columns, "ORDER BY 1")?;
        let mut rows = query.raw_query();
        while let Some(row) = rows.next()? {
            let id = row.get_ref(0)?;
            let ValueRef::Integer(id) = id else {
                let found = Value::copy(id)?.describe();
                return Err(invalid!(
                    "content_rowid must name a column of unique integers, such as an INTEGER PRIMARY KEY, but it holds {found}"
                ));
            };
            visit(id, &values(row, columns.len())?)?;
        }
        Ok(())
    }
}

/// The name of a column in the index's own content table.
pub fn own_column(number: usize) -> String {
    if number == 0 {
        "text".into()
    } else {
        format!("c{number}")
    }
}

/// A stored value as text; none for NULL. Earlier releases stored TEXT that is not UTF-8, and
/// one such row must not fail every query. Its bad bytes read as U+FFFD.
pub fn stored_text<'a>(host: &Host, value: ValueRef<'a>) -> Result<Option<Cow<'a, str>>> {
    match (text(host, value), value) {
        (Err(_), ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => {
            check_room(6 * bytes.len()).map(|()| Some(String::from_utf8_lossy(bytes)))
        }
        (read, _) => read,
    }
}
