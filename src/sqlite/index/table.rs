//! The index as SQLite sees it: a table that it connects to, plans for and writes.

use super::columns::Column;
use super::cursor::IndexCursor;
use super::definition::Definition;
use super::shadow::{self, Shadow};
use super::state::Index;
use super::write::NewRow;
use super::{plan, routines};
use crate::Result;
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::in_table;
use crate::sqlite::options::choose;
use crate::sqlite::value::text_bytes;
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
        let session = session.cloned().ok_or(rusqlite::Error::InvalidQuery)?;
        db.config(VTabConfig::Innocuous)?;
        // Leaves IGNORE, FAIL and ROLLBACK to SQLite. rusqlite would not pass the argument.
        // SAFETY: this is the connection whose `xConnect` is running.
        unsafe { routines::support_constraints(db.handle()) };
        let (schema, name) = (str::from_utf8(schema)?, str::from_utf8(name)?);
        let (definition, host) = in_table(&shadow::label(name), || {
            // SAFETY: it is the session's connection, and this table keeps the host.
            Ok((Definition::parse(arguments)?, unsafe {
                session.host(db.handle())
            }?))
        })?;
        let columns = CString::new(definition.columns.declaration(name))?;
        let shadow = Shadow::new(schema, name, &definition.columns);
        let index = Rc::new(Index::new(host, session, definition, shadow));
        Ok((
            columns.into(),
            Self {
                base: Default::default(),
                index,
            },
        ))
    }

    fn best_index(&self, info: &mut IndexInfo) -> rusqlite::Result<bool> {
        in_table(self.index.label(), || {
            Ok(plan::choose(&self.index.definition.columns, info))
        })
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
        module: &[u8],
        schema: &[u8],
        name: &[u8],
        arguments: &[&[u8]],
    ) -> Connected {
        let (columns, table) = Self::connect(db, session, module, schema, name, arguments)?;
        table.run(
            |Index {
                 host,
                 session,
                 definition,
                 shadow,
                 ..
             }| {
                let name = String::from_utf8_lossy(name);
                definition.columns.check_table_name(&name)?;
                definition.check_resources(session, host)?;
                let rowid = host.last_insert_rowid();
                shadow
                    .create(host)
                    .inspect(|()| host.set_last_insert_rowid(rowid))
            },
        )?;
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
            let Some(command) = text_bytes(&index.host, command)? else {
                return index.write(None, Some(row));
            };
            type Command = fn(&Index) -> Result<()>;
            let commands: [(&str, Command); 2] = [
                ("rebuild", Index::rebuild),
                ("integrity-check", Index::check_integrity),
            ];
            let rowid = index.host.last_insert_rowid();
            choose("command", &String::from_utf8_lossy(&command), &commands)?(index).map(|()| rowid)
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
        text: ValueRef::Null,
        stored: Vec::new(),
        replaces: on_conflict == ConflictMode::Replace,
    };
    let mut command = ValueRef::Null;
    for (number, value) in (-1..).zip(values.iter().skip(1)) {
        match index.definition.columns.at(number) {
            Column::Rowid => row.id = value,
            Column::Text => row.text = value,
            Column::Stored(_) => row.stored.push(value),
            Column::Command => command = value,
            Column::Score | Column::K => {}
        }
    }
    (row, command)
}

impl IndexTable {
    pub(crate) fn run<T>(&self, work: impl FnOnce(&Index) -> Result<T>) -> rusqlite::Result<T> {
        let result = in_table(self.index.label(), || work(&self.index));
        self.index.shadow.release(&self.index.host);
        result
    }
}
