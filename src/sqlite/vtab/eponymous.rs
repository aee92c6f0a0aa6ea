//! The eponymous virtual table behind every table-valued function.

use super::lookup::{COLLATIONS, Lookup};
use super::rows::{ResultRow, ResultRows, RowIter};
use super::table_function::TableFunction;
use crate::Result;
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::{Host, in_table};
use crate::sqlite::value::Value;
use rusqlite::types::ValueRef;
use rusqlite::vtab::{
    Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConfig, VTabConnection,
    VTabCursor,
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

/// What `best_index` tells `filter`, as the bytes of the plan's number.
#[derive(Clone, Copy, PartialEq)]
struct CallPlan {
    /// A bit for each argument that is given.
    given: u8,
    /// The key column whose value follows the arguments.
    lookup: Option<u8>,
    /// Tells this place in this statement from others.
    site: u16,
}

impl CallPlan {
    fn to_number(self) -> c_int {
        let [low, high] = self.site.to_le_bytes();
        let lookup = self.lookup.map_or(0, |column| column + 1);
        c_int::from_le_bytes([self.given, low, high, lookup])
    }

    fn from_number(number: c_int) -> Self {
        let [given, low, high, lookup] = number.to_le_bytes();
        Self {
            given,
            lookup: lookup.checked_sub(1),
            site: u16::from_le_bytes([low, high]),
        }
    }
}

/// The result of one call, which serves for as long as its statement runs.
struct Answer {
    plan: CallPlan,
    arguments: Vec<Option<Value>>,
    rows: ResultRows,
    /// How often it was asked for a key.
    asked: usize,
    lookups: Vec<(u8, Rc<Lookup>)>,
}

impl Answer {
    /// The rows whose `column` may equal `key`. SQLite checks each again.
    fn find(&mut self, shared: &Shared, column: u8, key: ValueRef<'_>) -> Result<RowIter> {
        self.asked += 1;
        // One pass is cheaper than a look-up table that is used once.
        if self.asked == 2 {
            let columns = shared.function.columns.len();
            self.rows.hold(&shared.host, columns)?;
        }
        let (2.., ResultRows::Indexed(count, row)) = (self.asked, self.rows.clone()) else {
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

/// What a cursor passes on to the one that takes its place.
#[derive(Default)]
struct CursorHandover {
    answer: Option<Answer>,
    /// A hash of the first arguments that were given.
    first_call: Option<u64>,
}

/// What a table shares with its cursors.
struct Shared {
    function: &'static TableFunction,
    session: Arc<Session>,
    host: Arc<Host>,
    /// That of the cursor which was just opened.
    ///
    /// For each run of a correlated subquery, and each term of an OR, many releases of SQLite open
    /// a new cursor and then close the old one. The new one takes the old one's answer if it has
    /// the same plan. When the statement ends there is no such heir.
    heir: Cell<Weak<RefCell<CursorHandover>>>,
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
        let hidden: String = function
            .arguments
            .iter()
            .map(|name| format!(", arg_{name} HIDDEN"))
            .collect();
        let schema = CString::new(format!(
            "CREATE TABLE x({}{hidden})",
            function.columns.join(", ")
        ))?;
        let shared = Rc::new(Shared {
            function,
            session,
            host,
            heir: Cell::default(),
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
        let function = self.shared.function;
        let mut usable = vec![None; function.arguments.len()];
        let (mut given, mut lookup) = (0_u8, None);
        for (i, constraint) in info.constraints().enumerate() {
            if constraint.operator() != IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ {
                continue;
            }
            let column = constraint.column() as usize;
            let argument = column.wrapping_sub(function.columns.len());
            if argument < usable.len() {
                given |= 1 << argument;
                usable[argument] = usable[argument].or(constraint.is_usable().then_some(i));
            } else if constraint.is_usable() && function.is_key(column) {
                let is_known = |name: &str| COLLATIONS.iter().any(|c| c.eq_ignore_ascii_case(name));
                if info.collation(i).is_ok_and(is_known) {
                    lookup = lookup.into_iter().chain([(column as u8, i)]).min();
                }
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
        self.sites.set(self.sites.get().wrapping_add(1));
        let plan = CallPlan {
            given,
            lookup: lookup.map(|(column, _)| column),
            site: self.sites.get(),
        };
        info.set_idx_num(plan.to_number());

        // Costly enough to be the outer loop of a join. Where the terms of an OR give arguments,
        // SQLite also asks for a plan that has only those in common, which must lose.
        let wanted = (info.col_used() >> function.columns.len()) as u8;
        let lacking = (wanted | ((1 << function.required) - 1)) & !given;
        let lacking = lacking & ((1 << function.arguments.len()) - 1);
        let cost = 1e9 * 1e4_f64.powi(lacking.count_ones() as i32);
        info.set_estimated_cost(if key.is_some() { 0.7 * cost } else { cost });
        // A search may give many rows, so a table joined to it deserves an automatic index.
        if function.is_key(0) {
            info.set_estimated_rows(if key.is_some() { 1 } else { 100_000 });
        }
        Ok(true)
    }

    fn open(&'vtab mut self) -> rusqlite::Result<FunctionCursor> {
        let legacy = Rc::default();
        self.shared.heir.set(Rc::downgrade(&legacy));
        Ok(FunctionCursor {
            base: Default::default(),
            shared: self.shared.clone(),
            legacy,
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
    legacy: Rc<RefCell<CursorHandover>>,
    has_started: bool,
    /// Where this call's rowids start. SQLite tells the rows of an OR apart by their rowids, so
    /// those of two calls must differ. The first call's count from 1.
    origin: u64,
    remaining: RowIter,
    row: Option<(usize, ResultRow)>,
}

impl FunctionCursor {
    fn start(&mut self, plan: CallPlan, values: &Filters<'_>) -> Result<()> {
        let shared = &*self.shared;
        let mut values = values.iter();
        let arguments: Vec<_> = (0..shared.function.arguments.len())
            .map(|i| (plan.given >> i & 1 == 1).then(|| values.next())?)
            .map(|value| value.map(Value::from))
            .collect();
        shared.heir.take();
        let is_own = std::mem::replace(&mut self.has_started, true);
        let mut legacy = self.legacy.borrow_mut();
        let call = foldhash::quality::FixedState::default().hash_one(&arguments);
        self.origin = call ^ *legacy.first_call.get_or_insert(call);

        let known = legacy.answer.take();
        let known = known.filter(|known| known.arguments == arguments);
        let mut answer = match known.filter(|known| is_own || known.plan == plan) {
            Some(known) => known,
            None => Answer {
                plan,
                rows: (shared.function).call(&shared.host, &shared.session, &arguments)?,
                arguments,
                asked: 0,
                lookups: Vec::new(),
            },
        };
        self.remaining = match plan.lookup.zip(values.next()) {
            Some((_, ValueRef::Null)) => ResultRows::none().pass(),
            Some((column, key)) => answer.find(shared, column, key)?,
            None => answer.rows.pass(),
        };
        legacy.answer = Some(answer);
        Ok(())
    }
}

impl Drop for FunctionCursor {
    fn drop(&mut self) {
        if let Some(heir) = self.shared.heir.take().upgrade() {
            heir.replace(self.legacy.take());
        }
    }
}

// SAFETY: `FunctionCursor` is `repr(C)` and starts with the base class.
unsafe impl VTabCursor for FunctionCursor {
    fn filter(
        &mut self,
        plan: c_int,
        _: Option<&str>,
        values: &Filters<'_>,
    ) -> rusqlite::Result<()> {
        let name = self.shared.function.name;
        in_table(name, || self.start(CallPlan::from_number(plan), values))?;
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
        let answer = &self.legacy.borrow().answer;
        let value = match (i as usize).checked_sub(self.shared.function.columns.len()) {
            Some(argument) => answer
                .as_ref()
                .and_then(|answer| answer.arguments.get(argument)?.as_ref()),
            None => self.row.as_ref().and_then(|(_, row)| row.get(i as usize)),
        };
        context.set_result(&value)
    }

    fn rowid(&self) -> rusqlite::Result<i64> {
        let position = self.row.as_ref().map_or(0, |(position, _)| *position);
        Ok((self.origin >> 2) as i64 + position as i64 + 1)
    }
}
