//! The eponymous virtual table behind every table-valued function.

use super::lookup::Lookup;
use super::outer_names;
use super::plan::{CallPlan, Declaration, Slot};
use super::rows::{ResultRow, ResultRows, RowIter};
use super::table_function::{Call, TableFunction};
use crate::Result;
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::{Host, in_table};
use crate::sqlite::value::Value;
use rusqlite::types::ValueRef;
use rusqlite::vtab::{
    Context, Filters, IndexInfo, Module, VTab, VTabConfig, VTabConnection, VTabCursor,
};
use rusqlite::{Connection, ffi};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_int};
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};
use std::sync::Arc;

pub fn register(
    db: &Connection,
    session: &Arc<Session>,
    function: &'static TableFunction,
) -> rusqlite::Result<()> {
    const MODULE: Module<FunctionTable> = Module::eponymous_only_module();
    db.create_module(function.name, &MODULE, Some((function, session.clone())))
}

/// Has a table function keep `host`, so that its prepared statements outlast the calling statement.
pub fn keep_host(host: &Arc<Host>) {
    if Arc::strong_count(host) == 1 {
        // Preparing connects the table. If that fails, later statements are only slower.
        let _ = host.prepare("SELECT 1 FROM sts_alignment");
    }
}

/// The result of one call, which serves for as long as its statement runs.
struct CallResult {
    plan: CallPlan,
    arguments: Vec<Option<Value>>,
    rows: ResultRows,
    /// How often it was asked for a key.
    key_requests: usize,
    lookups: Vec<(u8, Rc<Lookup>)>,
}

impl CallResult {
    /// The rows whose `column` may equal `key`. SQLite checks each again.
    fn find(&mut self, shared: &Shared, column: u8, key: ValueRef<'_>) -> Result<RowIter> {
        self.key_requests += 1;
        // One pass is cheaper than a look-up table that is used once.
        if self.key_requests == 2 {
            let columns = shared.function.columns.len();
            self.rows.hold(&shared.host, columns)?;
        }
        let (2.., ResultRows::Indexed(count, row)) = (self.key_requests, self.rows.clone()) else {
            return Ok(self.rows.pass());
        };
        let known = self.lookups.iter().find(|known| known.0 == column);
        let lookup = match known {
            Some(known) => known.1.clone(),
            None => Rc::new(Lookup::new(count, |i| row(i).swap_remove(column.into()))?),
        };
        if known.is_none() {
            self.lookups.push((column, lookup.clone()));
        }
        let positions = lookup.places(key).map(move |place| lookup.row_at(place));
        Ok(Box::new(positions.map(move |i| Ok((i, row(i))))))
    }
}

/// What a table shares with its cursors.
struct Shared {
    function: &'static TableFunction,
    declaration: Declaration,
    session: Arc<Session>,
    host: Arc<Host>,
    /// Where the cursor that was just opened keeps its result.
    ///
    /// For each run of a correlated subquery, and each term of an OR, many releases of SQLite open
    /// a new cursor and then close the old one. The new one takes the old one's result if it has
    /// the same plan. When the statement ends, no new cursor is waiting, so the result is dropped.
    successor: Cell<Weak<RefCell<Option<CallResult>>>>,
}

#[repr(C)]
struct FunctionTable {
    base: ffi::sqlite3_vtab,
    shared: Rc<Shared>,
    sites: Cell<u16>,
}

// SAFETY: `FunctionTable` is `repr(C)` and starts with the base class.
unsafe impl<'vtab> VTab<'vtab> for FunctionTable {
    type Aux = (&'static TableFunction, Arc<Session>);
    type Cursor = FunctionCursor;

    fn connect(
        db: &mut VTabConnection,
        aux: Option<&Self::Aux>,
        _module: &[u8],
        _schema: &[u8],
        table: &[u8],
        _arguments: &[&[u8]],
    ) -> rusqlite::Result<(Cow<'static, CStr>, Self)> {
        let (function, session) = aux.cloned().ok_or(rusqlite::Error::InvalidQuery)?;
        // A crafted schema could otherwise pass `sts_init` off as a table that is safe to read.
        if !table.eq_ignore_ascii_case(function.name.as_bytes()) {
            let message = format!("{} is a function, and cannot back a table", function.name);
            return Err(rusqlite::Error::ModuleError(message));
        }
        db.config(if function.direct_only {
            VTabConfig::DirectOnly
        } else {
            VTabConfig::Innocuous
        })?;
        // SAFETY: it is the session's connection, and this table keeps the host.
        let host = in_table(function.name, || unsafe { session.host(db.handle()) })?;
        let declaration = Declaration::of(function);
        let schema = CString::new(declaration.sql())?;
        let shared = Rc::new(Shared {
            function,
            declaration,
            session,
            host,
            successor: Cell::default(),
        });
        let (base, sites) = Default::default();
        Ok((
            schema.into(),
            Self {
                base,
                shared,
                sites,
            },
        ))
    }

    fn best_index(&self, info: &mut IndexInfo) -> rusqlite::Result<bool> {
        let shared = &self.shared;
        self.sites.set(self.sites.get().wrapping_add(1));
        in_table(shared.function.name, || {
            shared.declaration.plan(info, self.sites.get())
        })
    }

    fn open(&'vtab mut self) -> rusqlite::Result<FunctionCursor> {
        let result = Rc::default();
        self.shared.successor.set(Rc::downgrade(&result));
        Ok(FunctionCursor {
            base: Default::default(),
            shared: self.shared.clone(),
            result,
            has_started: false,
            origin: 0,
            remaining: Box::new(std::iter::empty()),
            row: None,
        })
    }
}

#[repr(C)]
struct FunctionCursor {
    base: ffi::sqlite3_vtab_cursor,
    shared: Rc<Shared>,
    result: Rc<RefCell<Option<CallResult>>>,
    has_started: bool,
    /// Where this call's row numbers start. SQLite tells the rows of an OR apart by these numbers,
    /// so those of two calls must differ. No statement can read them.
    origin: u64,
    remaining: RowIter,
    row: Option<(usize, ResultRow)>,
}

impl FunctionCursor {
    /// `is_scan` tells whether the statement goes through every row of a search.
    fn start(&mut self, plan: CallPlan, is_scan: bool, values: &Filters<'_>) -> Result<()> {
        let (shared, mut values) = (&*self.shared, values.iter());
        let mut arguments = Vec::new();
        for i in 0..shared.function.arguments.len() {
            let value = (plan.given >> i & 1 == 1).then(|| values.next()).flatten();
            arguments.push(value.map(Value::copy).transpose()?);
        }
        shared.successor.take();
        let is_rescan = std::mem::replace(&mut self.has_started, true);
        self.origin = foldhash::quality::FixedState::default().hash_one(&arguments);

        let serves = |it: &CallResult| it.arguments == arguments && (is_rescan || it.plan == plan);
        let mut result = match self.result.take().filter(serves) {
            Some(known) => known,
            None => {
                if is_scan {
                    outer_names::check(&shared.host, shared.function)?;
                }
                let rows = shared.function.call(&Call {
                    host: &shared.host,
                    session: &shared.session,
                    arguments: &arguments,
                    hidden_read: &shared.declaration.hidden_read(plan),
                })?;
                CallResult {
                    plan,
                    rows,
                    arguments,
                    key_requests: 0,
                    lookups: Vec::new(),
                }
            }
        };
        self.remaining = match plan.lookup.zip(values.next()) {
            Some((_, ValueRef::Null)) => ResultRows::none().pass(),
            Some((column, key)) => result.find(shared, column, key)?,
            None => result.rows.pass(),
        };
        self.result.replace(Some(result));
        Ok(())
    }
}

impl Drop for FunctionCursor {
    fn drop(&mut self) {
        if let Some(successor) = self.shared.successor.take().upgrade() {
            successor.replace(self.result.take());
        }
    }
}

// SAFETY: `FunctionCursor` is `repr(C)` and starts with the base class.
unsafe impl VTabCursor for FunctionCursor {
    fn filter(
        &mut self,
        plan: c_int,
        scan_label: Option<&str>,
        values: &Filters<'_>,
    ) -> rusqlite::Result<()> {
        let name = self.shared.function.name;
        let plan = CallPlan::from_number(plan);
        in_table(name, || self.start(plan, scan_label.is_some(), values))?;
        self.next()
    }

    fn next(&mut self) -> rusqlite::Result<()> {
        let name = self.shared.function.name;
        self.row = in_table(name, || self.remaining.next().transpose())?;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row.is_none()
    }

    fn column(&self, context: &mut Context, i: c_int) -> rusqlite::Result<()> {
        let result = self.result.borrow();
        let value = match (self.shared.declaration.slot(i), &*result, &self.row) {
            (Some(Slot::Argument(i)), Some(result), _) => result.arguments[i].as_ref(),
            (Some(Slot::Result(i)), _, Some((_, row))) => row.get(i),
            _ => None,
        };
        context.set_result(&value)
    }

    fn rowid(&self) -> rusqlite::Result<i64> {
        let position = self.row.as_ref().map_or(0, |(position, _)| *position);
        Ok((self.origin >> 2) as i64 + position as i64)
    }
}
