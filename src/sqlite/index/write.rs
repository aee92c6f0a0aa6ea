//! Changes to an index, and its commands.
//!
//! A write first checks and analyses its row, and only then changes the config table, the row and
//! what is derived from it. So a row that is refused changes nothing.

use super::content::own_column;
use super::postings;
use super::shadow::ShadowTable;
use super::sketches::journal::JournalEntry;
use super::sketches::{self, replica::sketch};
use super::state::{Index, Memory};
use crate::error::{Error, Result, invalid};
use crate::runtime::memory::headroom;
use crate::search::Sketch;
use crate::sqlite::value::{numeric, text};
use rusqlite::ffi;
use rusqlite::types::{ToSqlOutput, ValueRef};

/// A row as it is to be.
pub struct NewRow<'a> {
    /// NULL to have one chosen.
    pub id: ValueRef<'a>,
    pub values: Vec<ValueRef<'a>>,
    /// Whether it takes the place of a row that has its id.
    pub replaces: bool,
}

impl Index {
    /// Runs `work`, and puts back the connection's last inserted rowid, which our inserts change.
    fn change<T>(&self, work: impl FnOnce(&mut Memory) -> Result<T>) -> Result<T> {
        let (memory, rowid) = (&mut *self.enter()?, self.host.last_insert_rowid());
        let result = headroom(0).and_then(|()| work(memory));
        self.host.set_last_insert_rowid(rowid);
        result
    }

    /// Inserts `new`, deletes `old`, or with both, updates. Returns the id of the new row.
    pub fn write(&self, old: Option<i64>, new: Option<NewRow<'_>>) -> Result<i64> {
        let new_id = self.change(|memory| {
            let vectors = new.as_ref().map_or(Ok(None), |_| self.vectors(memory))?;
            let new_id = match self.definition.is_search() {
                true => self.write_with_postings(memory, old, new.as_ref()),
                false => self.write_with_sketch(memory, old, new.as_ref()),
            }?;
            old.map_or(Ok(()), |id| self.remove_vectors(id))?;
            if let (Some(vectors), Some(new), Some(id)) = (vectors, &new, new_id) {
                memory.has_written = true;
                vectors.add(&mut memory.unencoded, id, &vectors.document(&new.values)?)?;
            }
            Ok(new_id)
        });
        new_id.map(Option::unwrap_or_default)
    }

    fn write_with_sketch(
        &self,
        memory: &mut Memory,
        old: Option<i64>,
        new: Option<&NewRow<'_>>,
    ) -> Result<Option<i64>> {
        let old_stamp = self.shadow.state(&self.host)?.stamp;
        let (mut new_id, mut bytes) = (None, None);
        if let Some(new) = new {
            new_id = self.free_id(old, new)?;
            text(&self.host, new.values[0]).map_err(in_row(new_id))?;
            bytes = sketch(self.origin(), &mut memory.sketches.sketcher, new.values[0])?
                .as_ref()
                .map(Sketch::to_bytes);
        }
        let new_stamp = self.shadow.restamp(&self.host)?;
        let new_id = self.store_row(old, new, new_id, bytes)?;
        let change = JournalEntry {
            old_stamp,
            new_stamp,
            ids: [old, new_id],
        };
        sketches::upkeep::record(self, &mut memory.sketches, change).map(|()| new_id)
    }

    fn write_with_postings(
        &self,
        memory: &mut Memory,
        old: Option<i64>,
        new: Option<&NewRow<'_>>,
    ) -> Result<Option<i64>> {
        let state = self.shadow.state(&self.host)?;
        let (mut new_id, mut document) = (None, Vec::new());
        if let Some(new) = new {
            new_id = self.free_id(old, new)?;
            document = postings::document(self, &new.values).map_err(in_row(new_id))?;
        }
        // Postings of two analyses must not mix.
        if !state.is_current {
            postings::rebuild(self, &mut memory.backlog)?;
        }
        memory.has_written = true;
        self.shadow.in_steps(&self.host, || {
            let is_external = self.content.is_external;
            if !is_external {
                new_id = self.store_row(old, new, new_id, None)?;
            }
            let may_replace = is_external || new.is_some_and(|new| new.replaces);
            let replaced = new_id.filter(|_| may_replace && new_id != old);
            (old.into_iter().chain(replaced)).try_for_each(|id| postings::remove(self, id))?;
            if let Some(id) = new_id {
                postings::add(self, &mut memory.backlog, id, &document)?;
            }
            Ok(new_id)
        })
    }

    /// Changes the content table. Returns the id of the new row.
    fn store_row(
        &self,
        old: Option<i64>,
        new: Option<&NewRow<'_>>,
        id: Option<i64>,
        sketch: Option<Vec<u8>>,
    ) -> Result<Option<i64>> {
        let Self { host, shadow, .. } = self;
        let mut statement = shadow.prepare(host, &self.statement(old, new))?;
        statement.raw_bind_parameter(1, old)?;
        if let Some(new) = new {
            statement.raw_bind_parameter(2, id)?;
            statement.raw_bind_parameter(3, sketch)?;
            for (i, &value) in (4..).zip(&new.values) {
                statement.raw_bind_parameter(i, ToSqlOutput::Borrowed(value))?;
            }
        }
        statement.raw_execute()?;
        Ok(new.map(|_| id.unwrap_or_else(|| host.last_insert_rowid())))
    }

    /// Its parameters are the old id, the new, the sketch and the columns.
    fn statement(&self, old: Option<i64>, new: Option<&NewRow<'_>>) -> String {
        let table = self.shadow.table(ShadowTable::Content);
        let Some(new) = new else {
            return format!("DELETE FROM {table} WHERE id = ?1");
        };
        let (mut names, mut values) = ("id, sketch".to_owned(), "?2, ?3".to_owned());
        for column in 0..new.values.len() {
            names.extend([", ", &own_column(column)]);
            values += ", ?";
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
    /// A user's table has settled its own conflicts.
    fn free_id(&self, old: Option<i64>, new: &NewRow<'_>) -> Result<Option<i64>> {
        let refuse = |code, message: &str| Error::Host {
            code,
            message: message.into(),
        };
        let is_external = self.content.is_external;
        let id = match numeric(new.id) {
            ValueRef::Null if is_external => {
                return Err(invalid!(
                    "an index with content needs the rowid of each row that is written to it"
                ));
            }
            ValueRef::Null if old.is_none() => return Ok(None),
            ValueRef::Integer(id) => id,
            _ => {
                let message = "datatype mismatch: a rowid is an integer";
                return Err(refuse(ffi::SQLITE_MISMATCH, message));
            }
        };
        if !is_external
            && !new.replaces
            && old != Some(id)
            && self.content.has(&self.host, &self.shadow, id)?
        {
            let message = "UNIQUE constraint failed: the rowid is in use";
            return Err(refuse(ffi::SQLITE_CONSTRAINT_PRIMARYKEY, message));
        }
        Ok(Some(id))
    }

    /// Creates the tables of a new index, and indexes the rows that the user's table already has.
    pub fn create(&self) -> Result<()> {
        self.definition.check_resources(&self.session, &self.host)?;
        self.change(|_| self.shadow.create(&self.host))?;
        if self.content.is_external {
            self.rebuild()
        } else {
            Ok(())
        }
    }

    /// Makes all derived data afresh from the texts.
    pub fn rebuild(&self) -> Result<()> {
        self.change(|memory| {
            match self.definition.is_search() {
                true => postings::rebuild(self, &mut memory.backlog),
                false => sketches::upkeep::rebuild(self, &mut memory.sketches),
            }?;
            (self.vectors(memory)?).map_or(Ok(()), |it| it.rebuild(&mut memory.unencoded))
        })
    }

    /// Makes the postings as compact as they can be. Sketches always are.
    pub fn optimize(&self) -> Result<()> {
        self.change(|memory| match self.shadow.state(&self.host)?.is_current {
            _ if !self.definition.is_search() => Ok(()),
            true => postings::optimize(self, &mut memory.backlog),
            false => postings::rebuild(self, &mut memory.backlog),
        })
    }

    /// Fails unless the derived data that is in use is that of the texts.
    pub fn check_integrity(&self) -> Result<()> {
        self.change(|memory| {
            match self.definition.is_search() {
                _ if !self.shadow.state(&self.host)?.is_current => Ok(()),
                true => postings::check_integrity(self),
                false => sketches::upkeep::check_integrity(self, &mut memory.sketches),
            }?;
            (self.vectors(memory)?).map_or(Ok(()), |it| it.check_integrity())
        })
    }

    /// Finishes the writes of a transaction that is about to commit. The index may have been renamed
    /// or dropped since, through another instance. A queue that stays is only slower to search.
    pub fn commit(&self) -> Result<()> {
        if !std::mem::take(&mut self.enter()?.has_written) {
            return Ok(());
        }
        self.change(|memory| {
            let found = self.shadow.state(&self.host);
            let (state, vectors) = match found.and_then(|it| Ok((it, self.vectors(memory)?))) {
                Err(Error::Invalid(_)) => return Ok(()),
                found => found?,
            };
            if state.is_current && self.definition.is_search() {
                postings::commit(self, &mut memory.backlog)?;
            }
            vectors.map_or(Ok(()), |it| it.flush(&mut memory.unencoded))
        })
    }
}

/// Names the row in an error, if its id is known.
fn in_row(id: Option<i64>) -> impl Fn(Error) -> Error {
    move |error| match id {
        Some(id) => error.at(format_args!("row {id}")),
        None => error,
    }
}
