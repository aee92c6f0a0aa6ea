//! What a running statement keeps between the calls of a scalar function.

use super::session::{Engine, MAX_ENGINES, RawSettings, Session};
use super::settings::Method;
use crate::Result;
use crate::sqlite::host::Host;
use crate::sqlite::resources::Snapshot;
use crate::sqlite::vtab::eponymous;
use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use rusqlite::functions::Context;
use std::borrow::Cow;
use std::ffi::c_int;
use std::sync::Arc;

/// What a running statement holds of one measure, so that resources are checked once, not per row.
pub struct Statement<M: Method> {
    pub host: Arc<Host>,
    /// The first engine asked for, which is nearly always the only one.
    first: OnceCell<Arc<Engine<M>>>,
    others: Mutex<Vec<Arc<Engine<M>>>>,
    snapshot: OnceCell<Option<Snapshot>>,
}

impl<M: Method> Statement<M> {
    /// SQLite keeps auxiliary data at a negative index until the statement ends, for all its calls.
    /// That is undocumented: were it to stop, every row would check, and stay correct.
    #[inline]
    pub fn of(context: &Context<'_>, session: &Session) -> Result<Arc<Self>> {
        let slot = -0x5354_0000 - M::NAME.bytes().map(c_int::from).sum::<c_int>();
        if let Ok(Some(statement)) = context.get_aux(slot) {
            return Ok(statement);
        }
        // SAFETY: it is the calling connection, and only the statement and a table keep its host.
        let host = unsafe { session.host(context.get_connection()?.handle()) }?;
        eponymous::keep_host(&host);
        Ok(context.set_aux(
            slot,
            Self {
                host,
                first: Default::default(),
                others: Mutex::default(),
                snapshot: OnceCell::new(),
            },
        )?)
    }

    #[inline]
    pub fn engine(
        &self,
        session: &Session,
        raw: RawSettings<'_>,
    ) -> Result<Cow<'_, Arc<Engine<M>>>> {
        if raw.backend.is_some_and(|name| name != b"builtin") {
            self.snapshot
                .get_or_try_init(|| Snapshot::take(&self.host))?;
        }
        let first = self
            .first
            .get_or_try_init(|| session.engine(&self.host, raw))?;
        if first.answers(raw) {
            return Ok(Cow::Borrowed(first));
        }
        if let Some(engine) = self.others.lock().iter().find(|engine| engine.answers(raw)) {
            return Ok(Cow::Owned(engine.clone()));
        }
        let engine = session.engine(&self.host, raw)?;
        let mut others = self.others.lock();
        if others.len() + 1 == MAX_ENGINES {
            others.remove(0);
        }
        others.push(engine.clone());
        Ok(Cow::Owned(engine))
    }
}
