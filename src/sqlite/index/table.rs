//! The index as SQLite sees it: a table that it connects to, plans for and writes.

use super::columns::Column;
use super::cursor::IndexCursor;
use super::definition::{Definition, SEARCH};
use super::shadow::{self, Shadow};
use super::state::Index;
use super::write::NewRow;
use super::{plan, routines};
use crate::error::{Result, invalid};
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::{Host, in_table};
use crate::sqlite::options::choose;
use crate::sqlite::value::{text, whole_number};
use rusqlite::ffi;
use rusqlite::types::ValueRef;
use rusqlite::vtab::{
    ConflictMode, CreateVTab, IndexInfo, Inserts, UpdateVTab, Updates, VTab, VTabConfig,
    VTabConnection, VTabKind, Values,
};
use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::rc::Rc;
use std::sync::Arc;

#[repr(C)]
pub struct IndexTable {
    pub base: ffi::sqlite3_vtab,
    pub(crate) index: Rc<Index>,
}

type Connected = rusqlite::Result<(Cow<'static, CStr>, IndexTable)>;

// SAFETY: `IndexTable` is `repr(C)` and starts with the base class.
unsafe impl<'vtab> VTab<'vtab> for IndexTable {
    type Aux = Arc<Session>;
    type Cursor = IndexCursor;

    /// Reads no table, so that a damaged index can still be rebuilt or dropped.
    fn connect(
        db: &mut VTabConnection,
        session: Option<&Arc<Session>>,
        _: &[u8],
        schema: &[u8],
        name: &[u8],
        arguments: &[&[u8]],
    ) -> Connected {
        Self::attach(db, session, [schema, name], arguments, false)
    }

    fn best_index(&self, info: &mut IndexInfo) -> rusqlite::Result<bool> {
        self.index
            .call(|| Ok(plan::choose(&self.index.definition, info)))
    }

    fn open(&'vtab mut self) -> rusqlite::Result<IndexCursor> {
        Ok(IndexCursor::new(self.index.clone()))
    }
}

impl CreateVTab<'_> for IndexTable {
    const KIND: VTabKind = VTabKind::Default;

    fn create(
        db: &mut VTabConnection,
        session: Option<&Arc<Session>>,
        _: &[u8],
        schema: &[u8],
        name: &[u8],
        arguments: &[&[u8]],
    ) -> Connected {
        let (columns, table) = Self::attach(db, session, [schema, name], arguments, true)?;
        table.run(|index| {
            index
                .definition
                .columns
                .check_table_name(&String::from_utf8_lossy(name))?;
            index.create()
        })?;
        Ok((columns, table))
    }

    fn destroy(&self) -> rusqlite::Result<()> {
        self.run(|index| index.shadow.destroy(&index.host))
    }
}

impl UpdateVTab<'_> for IndexTable {
    fn delete(&mut self, id: ValueRef<'_>) -> rusqlite::Result<()> {
        self.run(|index| index.write(id.as_i64().ok(), None).map(drop))
    }

    fn insert(&mut self, values: &Inserts<'_>) -> rusqlite::Result<i64> {
        self.run(|index| {
            // SAFETY: this is the connection that is inserting.
            let (row, command) = decode(index, values, unsafe {
                values.on_conflict(index.host.handle())
            });
            let Some(command) = text(&index.host, command)? else {
                return index.write(None, Some(row));
            };
            type Command = fn(&Index, ValueRef<'_>) -> Result<()>;
            let commands: [(&str, Command); 4] = [
                ("rebuild", |index, _| index.rebuild()),
                ("integrity-check", |index, _| index.check_integrity()),
                ("optimize", |index, _| index.optimize()),
                // As the triggers that are written for FTS5 delete.
                ("delete", |index, id| {
                    let id = whole_number(id)
                        .ok_or_else(|| invalid!("the command 'delete' needs a rowid"))?;
                    index.write(Some(id), None).map(drop)
                }),
            ];
            choose("command", &command, &commands)?(index, row.id)?;
            Ok(index.host.last_insert_rowid())
        })
    }

    fn update(&mut self, values: &Updates<'_>) -> rusqlite::Result<()> {
        self.run(|index| {
            // SAFETY: this is the connection that is updating.
            let (row, _) = decode(index, values, unsafe {
                values.on_conflict(index.host.handle())
            });
            index.write(Some(values.get(0)?), Some(row)).map(drop)
        })
    }
}

/// The new row and the command among the values of a write: the old id, the new, then each column.
fn decode<'a>(
    index: &Index,
    values: &'a Values<'_>,
    on_conflict: ConflictMode,
) -> (NewRow<'a>, ValueRef<'a>) {
    let mut row = NewRow {
        id: ValueRef::Null,
        values: Vec::new(),
        replaces: on_conflict == ConflictMode::Replace,
    };
    let mut command = ValueRef::Null;
    for (number, value) in (-1..).zip(values.iter().skip(1)) {
        match index.definition.columns.at(number) {
            Column::Rowid => row.id = value,
            Column::Declared(_) => row.values.push(value),
            Column::Command => command = value,
            Column::Score | Column::K | Column::Rank | Column::Snippet => {}
        }
    }
    (row, command)
}

impl IndexTable {
    fn attach(
        db: &mut VTabConnection,
        session: Option<&Arc<Session>>,
        [schema, name]: [&[u8]; 2],
        arguments: &[&[u8]],
        is_new: bool,
    ) -> Connected {
        let session = session.cloned().ok_or(rusqlite::Error::InvalidQuery)?;
        db.config(VTabConfig::Innocuous)?;
        // Leaves IGNORE, FAIL and ROLLBACK to SQLite. rusqlite would not pass the argument.
        // SAFETY: this is the connection whose `xConnect` or `xCreate` is running.
        unsafe { routines::support_constraints(db.handle()) };
        let (schema, name) = (str::from_utf8(schema)?, str::from_utf8(name)?);
        let (definition, host) = in_table(&shadow::label(name), || {
            // SAFETY: it is the session's connection, and this table keeps the host.
            let host = unsafe { session.host(db.handle()) }?;
            // SAFETY: as above. The shared host is in use if SQLite connects while we prepare a statement.
            let is_search =
                is_new || shadow::has_postings(&unsafe { Host::new(db.handle()) }?, schema, name)?;
            // Before 0.3.0 the default was `score`.
            Ok((
                Definition::parse(arguments, if is_search { SEARCH } else { "score" })?,
                host,
            ))
        })?;
        let columns = CString::new(definition.columns.declaration(name))?;
        let shadow = Shadow::new(schema, name, &definition);
        let index = Rc::new(Index::new(host, session, definition, shadow));
        Ok((
            columns.into(),
            Self {
                base: Default::default(),
                index,
            },
        ))
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce(&Index) -> Result<T>) -> rusqlite::Result<T> {
        let result = self.index.call(|| work(&self.index));
        self.index.shadow.release(&self.index.host);
        result
    }
}
