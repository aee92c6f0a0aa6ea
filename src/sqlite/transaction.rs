//! All or nothing, for writes made from inside a `SELECT`.

use super::host::Host;
use crate::error::{Error, Result, invalid};
use rusqlite::{Statement, ffi};

/// An open savepoint, which is rolled back unless it is committed.
pub struct Transaction<'a> {
    host: &'a Host,
    /// Whether the savepoint opened the transaction, and so must end it even if it cannot commit.
    outermost: bool,
    /// After an interrupt, nothing can be prepared and `ROLLBACK` is itself interrupted. But
    /// stepping a write that is already prepared makes SQLite roll the whole transaction back.
    rollback_trigger: Statement<'a>,
    last_insert_rowid: i64,
    is_open: bool,
}

impl<'a> Transaction<'a> {
    const HARMLESS_WRITE: &'static str = "BEGIN IMMEDIATE";

    pub fn begin(host: &'a Host) -> Result<Self> {
        let mut transaction = Self {
            host,
            outermost: host.is_autocommit(),
            rollback_trigger: host.prepare(Self::HARMLESS_WRITE)?,
            last_insert_rowid: host.last_insert_rowid(),
            is_open: true,
        };
        let Err(error) = host.execute("SAVEPOINT sts", []).map_err(Error::from) else {
            return Ok(transaction);
        };
        // A progress handler can fail a statement that has already done its work.
        transaction.is_open = error.is_interrupt();
        Err(match error {
            Error::Host {
                code: ffi::SQLITE_BUSY,
                ..
            } => {
                invalid!(
                    "cannot run inside a statement that writes; call it in a SELECT of its own"
                )
            }
            other => other,
        })
    }

    /// Runs SQL that changes the schema, which expires `rollback_trigger`.
    pub fn define(&mut self, sql: &str) -> Result<()> {
        // Until it is prepared again, this serves in its place: SQLite counts it as a write, and a
        // statement that is running does not expire.
        let mut placeholder = self.host.prepare("PRAGMA main.journal_mode")?;
        let mut running = placeholder.raw_query();
        running.next()?;
        let defined = self.host.execute_batch(sql);
        let renewed = self.host.prepare(Self::HARMLESS_WRITE);
        let renewed = renewed.map(|statement| self.rollback_trigger = statement);
        if renewed.is_err() {
            self.host.interrupt();
            let _ = running.next();
        }
        Ok(defined.and(renewed)?)
    }

    pub fn commit(mut self) -> Result<()> {
        self.host.execute("RELEASE sts", [])?;
        self.is_open = false;
        Ok(())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        let undo = if self.outermost {
            "ROLLBACK"
        } else {
            "ROLLBACK TO sts; RELEASE sts"
        };
        let is_open = self.is_open && !self.host.is_autocommit();
        if is_open && self.host.execute_batch(undo).is_err() && !self.host.is_autocommit() {
            // Whatever refused the undo, half a write must not be left for the caller to commit.
            self.host.interrupt();
            let _ = self.rollback_trigger.execute([]);
        }
        self.host.set_last_insert_rowid(self.last_insert_rowid);
    }
}
