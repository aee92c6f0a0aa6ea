//! Changes to an index, and its two commands.
//!
//! A row changes in one statement, after the stamp and before the journal. So whichever step fails,
//! the tables agree.

use super::sketches::journal::{self, Change};
use super::sketches::replica::{Memory, sketch};
use super::state::Index;
use crate::error::{Error, Result};
use crate::runtime::memory::headroom;
use crate::search::Sketch;
use crate::sqlite::value::{numeric, text};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{OptionalExtension, ffi};

/// A row as it is to be.
pub struct NewRow<'a> {
    /// NULL to have one chosen.
    pub id: ValueRef<'a>,
    pub text: ValueRef<'a>,
    pub stored: Vec<ValueRef<'a>>,
    /// Whether it takes the place of a row that has its id.
    pub replaces: bool,
}

impl Index {
    /// Inserts `new`, deletes `old`, or with both, updates. Returns the id of the new row.
    pub fn write(&self, old: Option<i64>, new: Option<NewRow<'_>>) -> Result<i64> {
        let Self { host, shadow, .. } = self;
        let memory = &mut *self.enter()?;
        headroom(0)?;
        let old_stamp = shadow.state(host)?.stamp;
        let mut statement = shadow.prepare(host, &self.statement(old, new.as_ref()))?;
        let mut new_id = None;
        if let Some(new) = &new {
            new_id = self.free_id(old, new)?;
            text(host, new.text).map_err(|error| match new_id {
                Some(id) => error.at(format_args!("row {id}")),
                None => error,
            })?;
            let sketch = sketch(self.origin(), &mut memory.sketcher, new.text)?;
            statement.raw_bind_parameter(2, new_id)?;
            statement.raw_bind_parameter(3, sketch.as_ref().map(Sketch::to_bytes))?;
            for (i, &value) in (4..).zip([&new.text].into_iter().chain(&new.stored)) {
                statement.raw_bind_parameter(i, ToSqlOutput::Borrowed(value))?;
            }
        }
        statement.raw_bind_parameter(1, old)?;

        let last_insert = host.last_insert_rowid();
        let new_stamp = shadow.restamp(host)?;
        statement.raw_execute()?;
        let new_id = new.map(|_| new_id.unwrap_or_else(|| host.last_insert_rowid()));
        let change = Change {
            old_stamp,
            new_stamp,
            ids: [old, new_id],
        };
        if let Some(mut replica) = memory.replica.take()
            && replica.follow(self.origin(), change)?
        {
            memory.replica = Some(replica);
        }
        let recorded = journal::record(host, shadow, change);
        host.set_last_insert_rowid(last_insert);
        recorded.map(|()| new_id.unwrap_or_default())
    }

    /// Its parameters are the old id, the new, the sketch, the text and the stored columns.
    fn statement(&self, old: Option<i64>, new: Option<&NewRow<'_>>) -> String {
        let table = &self.shadow.content;
        let Some(new) = new else {
            return format!("DELETE FROM {table} WHERE id = ?1");
        };
        let (mut names, mut values) = ("id, sketch, text".to_owned(), "?2, ?3, ?4".to_owned());
        for i in 1..=new.stored.len() {
            names += &format!(", c{i}");
            values += &format!(", ?{}", i + 4);
        }
        let conflict = if new.replaces { "REPLACE" } else { "ABORT" };
        match old {
            None => format!("INSERT OR {conflict} INTO {table} ({names}) VALUES ({values})"),
            Some(_) => {
                format!("UPDATE OR {conflict} {table} SET ({names}) = ({values}) WHERE id = ?1")
            }
        }
    }

    /// The id that a row asks for. SQLite can ignore a conflict only if nothing was written yet.
    fn free_id(&self, old: Option<i64>, new: &NewRow<'_>) -> Result<Option<i64>> {
        let refuse = |code, message: &str| Error::Host {
            code,
            message: message.into(),
        };
        let id = match numeric(new.id) {
            ValueRef::Null if old.is_none() => return Ok(None),
            ValueRef::Integer(id) => id,
            _ => {
                let message = "datatype mismatch: a rowid is an integer";
                return Err(refuse(ffi::SQLITE_MISMATCH, message));
            }
        };
        let sql = format!("SELECT 1 FROM {} WHERE id = ?1", self.shadow.content);
        if !new.replaces
            && old != Some(id)
            && self.shadow.prepare(&self.host, &sql)?.exists([id])?
        {
            let message = "UNIQUE constraint failed: the rowid is in use";
            return Err(refuse(ffi::SQLITE_CONSTRAINT_PRIMARYKEY, message));
        }
        Ok(Some(id))
    }

    /// Makes all derived data afresh from the texts. Cut short, it leaves the sketches unused.
    pub fn rebuild(&self) -> Result<()> {
        let Self { host, shadow, .. } = self;
        let memory = &mut *self.enter()?;
        shadow.reset(host)?;
        host.execute(&format!("DELETE FROM {}", shadow.journal), [])?;
        let mut update = shadow.prepare(
            host,
            &format!("UPDATE {} SET sketch = ?2 WHERE id = ?1", shadow.content),
        )?;
        self.for_each_wrong_sketch(memory, |id, sketch| {
            Ok(update.execute((id, sketch)).map(drop)?)
        })?;
        shadow.approve_sketches(host)
    }

    /// Fails unless every sketch that is in use is that of its text.
    pub fn check_integrity(&self) -> Result<()> {
        let memory = &mut *self.enter()?;
        if !self.shadow.state(&self.host)?.has_sketches {
            return Ok(());
        }
        self.for_each_wrong_sketch(memory, |id, _| {
            Err(self.shadow.damaged(format_args!(
                "the sketch of row {id} does not match its text"
            )))
        })
    }

    /// Calls `visit` with the right sketch. No read is open meanwhile, so it may write the row.
    fn for_each_wrong_sketch(
        &self,
        memory: &mut Memory,
        mut visit: impl FnMut(i64, Option<Vec<u8>>) -> Result<()>,
    ) -> Result<()> {
        let sql = format!(
            "SELECT id, sketch, text FROM {} WHERE id >= ?1 ORDER BY id LIMIT 1",
            self.shadow.content
        );
        let mut query = self.shadow.prepare(&self.host, &sql)?;
        let mut next = Some(i64::MIN);
        while let Some(from) = next {
            let read = query.query_row([from], |row| {
                let right = sketch(self.origin(), &mut memory.sketcher, row.get_ref(2)?)
                    .map(|sketch| sketch.as_ref().map(Sketch::to_bytes));
                let stored = row.get_ref(1)?;
                let is_right = right.as_ref().is_ok_and(|right| {
                    stored == right.as_deref().map_or(ValueRef::Null, ValueRef::Blob)
                });
                Ok((row.get::<_, i64>(0)?, right, is_right))
            });
            let Some((id, right, is_right)) = read.optional()? else {
                break;
            };
            if !is_right {
                visit(
                    id,
                    right.map_err(|error| error.at(format_args!("update or delete row {id}")))?,
                )?;
            }
            next = id.checked_add(1).filter(|&next| next > from);
        }
        Ok(())
    }
}
