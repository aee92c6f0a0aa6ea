//! One index on one connection, shared by its table and cursors.

use super::definition::Definition;
use super::shadow::Shadow;
use super::sketches::replica::{Memory, Origin};
use crate::error::{Result, invalid};
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::Host;
use std::cell::{RefCell, RefMut};
use std::sync::Arc;

pub struct Index {
    pub host: Arc<Host>,
    pub session: Arc<Session>,
    pub definition: Definition,
    pub shadow: Shadow,
    memory: RefCell<Memory>,
}

impl Index {
    pub fn new(
        host: Arc<Host>,
        session: Arc<Session>,
        definition: Definition,
        shadow: Shadow,
    ) -> Self {
        Self {
            host,
            session,
            definition,
            shadow,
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

    pub fn origin(&self) -> Origin<'_> {
        Origin {
            host: &self.host,
            shadow: &self.shadow,
            input: self.definition.input,
        }
    }

    /// What errors start with.
    pub fn label(&self) -> &str {
        &self.shadow.label
    }
}
