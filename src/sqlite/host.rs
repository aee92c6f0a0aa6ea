//! The connection that we run inside, and errors in both directions.

use super::resources::Inspection;
use crate::error::{Error, Result, invalid};
use rusqlite::functions::FunctionFlags as Flags;
use rusqlite::{Connection, ffi};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The host's connection, borrowed, with the statements that we have prepared on it.
///
/// Only a virtual table or a running statement may keep one. SQLite releases those before it
/// closes, and would refuse to close over a statement that a function's own state still held.
pub struct Host {
    connection: Connection,
    /// Where the resource tables were when last looked for.
    pub inspection: RefCell<Option<Inspection>>,
}

// SAFETY: a `Host` is used only inside callbacks of its own connection, which SQLite never runs on
// two threads at once. Worker threads are never given one.
unsafe impl Sync for Host {}

impl Host {
    /// # Safety
    /// `db` must be an open connection that outlives the result.
    pub unsafe fn new(db: *mut ffi::sqlite3) -> Result<Self> {
        // SAFETY: the caller vouches for `db`, and this does not take ownership of it.
        let connection = unsafe { Connection::from_handle(db) }?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self {
            connection,
            inspection: RefCell::default(),
        })
    }

    /// Fails if the user has interrupted the statement, which only stepping another can reveal.
    pub fn poll(&self) -> Result<()> {
        Ok(self.prepare_cached("SELECT 1")?.query_row([], |_| Ok(()))?)
    }

    /// The SQL of each statement that is running, and whether it writes.
    pub fn running_statements(&self) -> Vec<(String, bool)> {
        let (mut found, mut statement) = (Vec::new(), std::ptr::null_mut());
        // SAFETY: the connection is open and its mutex is held, so the list of statements does not
        // change, and each one's SQL is null or a C string.
        unsafe {
            loop {
                statement = ffi::sqlite3_next_stmt(self.handle(), statement);
                if statement.is_null() {
                    return found;
                }
                let sql = ffi::sqlite3_sql(statement);
                if ffi::sqlite3_stmt_busy(statement) != 0 && !sql.is_null() {
                    let sql = std::ffi::CStr::from_ptr(sql).to_string_lossy().into();
                    found.push((sql, ffi::sqlite3_stmt_readonly(statement) == 0));
                }
            }
        }
    }

    /// Interrupts the running statements. rusqlite's handle does nothing on a borrowed connection.
    pub fn interrupt(&self) {
        // SAFETY: the connection is open for as long as `self` lives.
        unsafe { ffi::sqlite3_interrupt(self.handle()) }
    }

    /// Puts back the value that our own inserts have changed.
    pub fn set_last_insert_rowid(&self, rowid: i64) {
        // SAFETY: the connection is open for as long as `self` lives.
        unsafe { ffi::sqlite3_set_last_insert_rowid(self.handle(), rowid) }
    }
}

impl std::ops::Deref for Host {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

/// A function that reads tables is never deterministic, or an expression index could go stale.
/// It is innocuous, as FTS5 is, so that views and triggers work under `trusted_schema = OFF`.
pub const READS_TABLES: Flags = Flags::SQLITE_UTF8.union(Flags::SQLITE_INNOCUOUS);
pub const PURE: Flags = READS_TABLES.union(Flags::SQLITE_DETERMINISTIC);

/// A condition on a row of `sqlite_master`. It goes by `sql`, as SQLite does, since a crafted file
/// may give a virtual table a root page.
pub const IS_ORDINARY_TABLE: &str = "(upper(substr(sql, 1, 13)) = 'CREATE TABLE ')";

/// Quotes a name for use in SQL. Backticks, since SQLite takes an unknown `"name"` for a string.
pub fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error {
            rusqlite::Error::SqliteFailure(failure, message)
                if failure.extended_code != ffi::SQLITE_ERROR =>
            {
                Self::Host {
                    code: failure.extended_code,
                    message: message.unwrap_or_else(|| failure.to_string()),
                }
            }
            other => Self::Invalid(other.to_string()),
        }
    }
}

impl Error {
    pub(crate) fn is_interrupt(&self) -> bool {
        matches!(
            self,
            Self::Host {
                code: ffi::SQLITE_INTERRUPT,
                ..
            }
        )
    }

    fn into_sqlite(self, name: &str) -> (ffi::Error, String) {
        let code = match self {
            Self::Invalid(_) => ffi::SQLITE_ERROR,
            Self::Host { code, .. } => code,
        };
        // A NUL would cost the whole message.
        (
            ffi::Error::new(code),
            format!("{name}: {self}").replace('\0', " "),
        )
    }
}

/// A view, trigger or generated column that we read may call us in turn, perhaps without end, and
/// SQLite sets no limit to that. Honest nesting is an index under a trigger, or a score in a view.
const MAX_NESTING: u8 = 8;

/// Runs `body`, unless too many of our calls are open on this thread's stack.
#[inline]
fn nested<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static DEPTH: Cell<u8> = const { Cell::new(0) });
    struct Restore<'a>(&'a Cell<u8>, u8);
    impl Drop for Restore<'_> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    DEPTH.with(|depth| {
        if depth.get() == MAX_NESTING {
            return Err(invalid!(
                "called from within itself; drop the view, trigger or generated column that does so"
            ));
        }
        let _restore = Restore(depth, depth.replace(depth.get() + 1));
        body()
    })
}

/// Runs the body of the scalar or aggregate function `name`. rusqlite catches its panics.
#[inline]
pub fn in_function<T>(name: &str, body: impl FnOnce() -> Result<T>) -> rusqlite::Result<T> {
    nested(body).map_err(|error| {
        let (error, message) = error.into_sqlite(name);
        // A message would turn the code into SQLITE_ERROR, and hosts act on these codes.
        let acted_on = [
            ffi::SQLITE_INTERRUPT,
            ffi::SQLITE_BUSY,
            ffi::SQLITE_LOCKED,
            ffi::SQLITE_NOMEM,
        ];
        let keeps_code = acted_on.contains(&(error.extended_code & 0xFF));
        rusqlite::Error::SqliteFailure(error, (!keeps_code).then_some(message))
    })
}

/// Runs a method of the virtual table `name`, where an uncaught panic would abort the host.
pub fn in_table<T>(name: &str, body: impl FnOnce() -> Result<T>) -> rusqlite::Result<T> {
    let result = catch_unwind(AssertUnwindSafe(|| nested(body)));
    let result = result.unwrap_or_else(|_| Err(invalid!("internal error; please report it")));
    result.map_err(|error| {
        let (error, message) = error.into_sqlite(name);
        rusqlite::Error::SqliteFailure(error, Some(message))
    })
}
