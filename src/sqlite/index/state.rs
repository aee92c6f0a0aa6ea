//! One index on one connection, shared by its table and cursors.

use super::content::Content;
use super::definition::Definition;
use super::shadow::Shadow;
use super::sketches::replica::{Origin, SketchMemory};
use crate::error::{Result, invalid};
use crate::lexicon::Glossary;
use crate::retrieval::postings::{Totals, damaged};
use crate::retrieval::segment::SegmentBlock;
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::{Host, in_table};
use crate::sqlite::resources::{self, Loaded};
use std::cell::{RefCell, RefMut};
use std::sync::Arc;

pub struct Index {
    pub host: Arc<Host>,
    pub session: Arc<Session>,
    pub definition: Definition,
    pub shadow: Shadow,
    pub content: Content,
    memory: RefCell<Memory>,
}

/// What a connection keeps of one index between calls.
#[derive(Default)]
pub struct Memory {
    pub sketches: SketchMemory,
    pub inverted: Option<InvertedRows>,
    pub backlog: Backlog,
    pub unencoded: Unencoded,
    /// Whether the present transaction may have left postings or vectors to write when it commits.
    pub has_written: bool,
    resources: Option<(Glossary, Loaded)>,
}

/// Postings that a query has made in memory, and the stamp at which they hold.
pub struct InvertedRows {
    pub stamp: i64,
    pub blocks: Vec<SegmentBlock>,
    pub totals: Totals,
}

/// What the connection believes of the queue of rows. It only decides when that is emptied.
#[derive(Default)]
pub struct Backlog {
    pub bytes: usize,
    pub was_queried: bool,
}

/// The rows that this connection has left waiting for their vectors. A rollback may have taken some.
#[derive(Default)]
pub struct Unencoded {
    pub ids: Vec<i64>,
    pub bytes: usize,
}

impl Index {
    pub fn new(
        host: Arc<Host>,
        session: Arc<Session>,
        definition: Definition,
        shadow: Shadow,
    ) -> Self {
        let content = Content::new(&definition, &shadow);
        Self {
            host,
            session,
            definition,
            shadow,
            content,
            memory: RefCell::default(),
        }
    }

    /// Starts a read or write. Holding the result keeps out a trigger on a shadow table that would
    /// call the index again, without end.
    pub fn enter(&self) -> Result<RefMut<'_, Memory>> {
        self.memory
            .try_borrow_mut()
            .map_err(|_| invalid!("called from within itself"))
    }

    /// The user's word lists and the encoder that the options name, as they are now.
    pub fn resources<'a>(&self, memory: &'a mut Memory) -> Result<&'a (Glossary, Loaded)> {
        let settings = &self.definition.settings;
        let kept = match memory.resources.take() {
            Some(kept) if kept.1.is_current(&self.host)? => kept,
            // The old one lives until here, so that its unchanged lists are not read again.
            _ => resources::load(
                &self.host,
                &self.session.cache,
                settings.clone(),
                |loader| loader.glossary(),
            )?,
        };
        Ok(memory.resources.insert(kept))
    }

    /// Runs one call of SQLite's. Its errors name the index, and those for damage the cure.
    pub fn call<T>(&self, work: impl FnOnce() -> Result<T>) -> rusqlite::Result<T> {
        let explain = |error| {
            if error == damaged() {
                self.shadow.damaged(error)
            } else {
                error
            }
        };
        in_table(&self.shadow.label, || work().map_err(explain))
    }

    pub fn origin(&self) -> Origin<'_> {
        Origin {
            host: &self.host,
            shadow: &self.shadow,
            input: self.definition.input,
        }
    }
}
