//! The virtual table behind every table-valued function.

use super::host::{Host, in_table};
use super::options::Options;
use super::session::Session;
use super::value::{self, Value, in_argument};
use crate::error::{Result, invalid};
use rusqlite::vtab::{
    Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConfig, VTabConnection,
    VTabCursor,
};
use rusqlite::{Connection, ffi};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};
use std::sync::Arc;

pub type Row = SmallVec<[Value; 3]>;
type RowIterator = Box<dyn Iterator<Item = Row>>;

/// A result that can be gone through many times, as the inner loop of a join is.
pub struct Rows(Box<dyn Fn() -> RowIterator>);

impl Rows {
    /// Rows that are made as they are read.
    pub fn indexed(count: usize, row: impl Fn(usize) -> Row + 'static) -> Self {
        let row = std::rc::Rc::new(row);
        Self::lazy(move || {
            let row = row.clone();
            (0..count).map(move |i| row(i))
        })
    }

    /// Rows that can only be made in order.
    pub fn lazy<I: Iterator<Item = Row> + 'static>(start: impl Fn() -> I + 'static) -> Self {
        Self(Box::new(move || Box::new(start())))
    }
}

impl<R: IntoIterator<Item = Value>> FromIterator<R> for Rows {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let rows: Arc<[Row]> = rows.into_iter().map(Row::from_iter).collect();
        Self::lazy(move || {
            let rows = rows.clone();
            (0..rows.len()).map(move |i| rows[i].clone())
        })
    }
}

pub struct TableFunction {
    pub name: &'static str,
    /// Column definitions, such as `score REAL`.
    pub columns: &'static [&'static str],
    /// Each becomes a hidden column with `arg_` before its name.
    pub arguments: &'static [&'static str],
    /// How many of the arguments must be given.
    pub required: usize,
    /// True for those that write, or read files or the user's tables: a schema cannot call them.
    pub direct_only: bool,
    /// Not called if an argument other than `threshold` is NULL: there are no rows then.
    pub run: fn(&Call<'_>) -> Result<Rows>,
}

/// One call of a table function.
pub struct Call<'a> {
    pub host: &'a Arc<Host>,
    pub session: &'a Session,
    arguments: &'a [Option<Value>],
}

impl Call<'_> {
    /// An argument as text that may hold invalid UTF-8, if it was given.
    pub fn bytes(&self, i: usize) -> Result<Option<Cow<'_, [u8]>>> {
        value::text_bytes(self.host, self.value(i)).map_err(in_argument(i))
    }

    /// A required argument that is a name or a path.
    pub fn string(&self, i: usize) -> Result<String> {
        Ok(value::string(self.host, self.value(i))
            .map_err(in_argument(i))?
            .unwrap_or_default())
    }

    /// An argument that is a threshold, if it was given.
    pub fn threshold(&self, i: usize) -> Result<Option<f64>> {
        match value::number(self.value(i)).map_err(|error| error.at("threshold")) {
            Ok(Some(threshold)) if !(0.0..=1.0).contains(&threshold) => Err(invalid!(
                "the threshold must be from 0 to 1, not {threshold}"
            )),
            other => other,
        }
        .map_err(in_argument(i))
    }

    /// An argument that is options; none if it was not given.
    pub fn options(&self, i: usize) -> Result<Options> {
        Options::parse(self.bytes(i)?.as_deref()).map_err(in_argument(i))
    }

    /// An argument as it is; NULL if it was not given.
    pub fn value(&self, i: usize) -> rusqlite::types::ValueRef<'_> {
        self.arguments[i].as_ref().unwrap_or(&Value::Null).as_ref()
    }
}

impl TableFunction {
    pub fn register(
        &'static self,
        db: &Connection,
        session: &Arc<Session>,
    ) -> rusqlite::Result<()> {
        const MODULE: Module<Table> = Module::eponymous_only_module();
        db.create_module(self.name, &MODULE, Some((self, session.clone())))
    }

    fn call(
        &self,
        host: &Arc<Host>,
        session: &Session,
        arguments: &[Option<Value>],
    ) -> Result<Rows> {
        if let Some(missing) = arguments[..self.required].iter().position(Option::is_none) {
            let (name, usage) = (self.arguments[missing], self.arguments.join(", "));
            return Err(invalid!(
                "argument {} ({name}) is missing; the arguments are ({usage})",
                missing + 1
            ));
        }
        let mut named = arguments.iter().zip(self.arguments);
        if named.any(|(value, &name)| *value == Some(Value::Null) && name != "threshold") {
            return Ok(Rows::lazy(std::iter::empty));
        }
        (self.run)(&Call {
            host,
            session,
            arguments,
        })
    }
}

/// Has a table function keep `host`, so that its prepared statements outlast the calling statement.
pub fn keep_host(host: &Arc<Host>) {
    if Arc::strong_count(host) == 1 {
        // Preparing connects the table. If that fails, later statements are only slower.
        let _ = host.prepare("SELECT 1 FROM sts_alignment");
    }
}

#[repr(C)]
struct Table {
    base: ffi::sqlite3_vtab,
    function: &'static TableFunction,
    session: Arc<Session>,
    host: Arc<Host>,
}

// SAFETY: `Table` is `repr(C)` and starts with the base class.
unsafe impl<'vtab> VTab<'vtab> for Table {
    type Aux = (&'static TableFunction, Arc<Session>);
    type Cursor = Cursor;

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
        Ok((
            schema.into(),
            Self {
                base: Default::default(),
                function,
                session,
                host,
            },
        ))
    }

    /// The plan's number has a bit for each argument that is given.
    fn best_index(&self, info: &mut IndexInfo) -> rusqlite::Result<bool> {
        let mut usable = vec![None; self.function.arguments.len()];
        let mut mentioned = 0;
        for (i, constraint) in info.constraints().enumerate() {
            let argument = (constraint.column() as usize).wrapping_sub(self.function.columns.len());
            if argument < usable.len()
                && constraint.operator() == IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ
            {
                mentioned |= 1 << argument;
                usable[argument] = usable[argument].or(constraint.is_usable().then_some(i));
            }
        }
        if usable.iter().flatten().count() != c_int::count_ones(mentioned) as usize {
            return Ok(false);
        }
        for (position, &i) in (1..).zip(usable.iter().flatten()) {
            let mut usage = info.constraint_usage(i);
            usage.set_argv_index(position);
            usage.set_omit(true);
        }
        info.set_idx_num(mentioned);
        // Costly enough to be the outer loop of a join. For each term of an OR, SQLite also asks
        // for a plan without the arguments, which must lose.
        info.set_estimated_cost(if mentioned == 0 { 1e18 } else { 1e9 });
        Ok(true)
    }

    fn open(&'vtab mut self) -> rusqlite::Result<Cursor> {
        Ok(Cursor {
            base: Default::default(),
            function: self.function,
            session: self.session.clone(),
            host: self.host.clone(),
            arguments: Vec::new(),
            result: None,
            remaining: Box::new(std::iter::empty()),
            row: None,
            rowid: 0,
        })
    }
}

#[repr(C)]
struct Cursor {
    base: ffi::sqlite3_vtab_cursor,
    function: &'static TableFunction,
    session: Arc<Session>,
    host: Arc<Host>,
    arguments: Vec<Option<Value>>,
    /// For `arguments`.
    result: Option<Rows>,
    remaining: RowIterator,
    row: Option<Row>,
    rowid: i64,
}

// SAFETY: `Cursor` is `repr(C)` and starts with the base class.
unsafe impl VTabCursor for Cursor {
    fn filter(
        &mut self,
        given: c_int,
        _: Option<&str>,
        values: &Filters<'_>,
    ) -> rusqlite::Result<()> {
        in_table(self.function.name, || {
            let mut values = values.iter().map(Value::from);
            let argument = |i| {
                if given >> i & 1 == 1 {
                    values.next()
                } else {
                    None
                }
            };
            let arguments: Vec<_> = (0..self.function.arguments.len()).map(argument).collect();
            let result = match self.result.take() {
                Some(result) if arguments == self.arguments => result,
                _ => self.function.call(&self.host, &self.session, &arguments)?,
            };
            (self.remaining, self.rowid) = (result.0(), 0);
            (self.arguments, self.result) = (arguments, Some(result));
            Ok(())
        })?;
        self.next()
    }

    fn next(&mut self) -> rusqlite::Result<()> {
        self.row = in_table(self.function.name, || Ok(self.remaining.next()))?;
        self.rowid += 1;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row.is_none()
    }

    fn column(&self, context: &mut Context, i: c_int) -> rusqlite::Result<()> {
        let value = match (i as usize).checked_sub(self.function.columns.len()) {
            Some(argument) => self.arguments.get(argument).and_then(Option::as_ref),
            None => self.row.as_ref().and_then(|row| row.get(i as usize)),
        };
        context.set_result(&value)
    }

    fn rowid(&self) -> rusqlite::Result<i64> {
        Ok(self.rowid)
    }
}
