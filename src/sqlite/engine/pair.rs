//! Registers a scalar function that takes two texts, and decodes its arguments.

use super::session::{EngineUse, RawSettings, Session};
use super::settings::Method;
use super::statement::Statement;
use crate::Result;
use crate::error::invalid;
use crate::sqlite::host::{READS_TABLES, in_function};
use crate::sqlite::value::{in_argument, text};
use rusqlite::functions::Context;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ToSql};
use std::{ffi::c_int, sync::Arc};

/// Registers `name` with two arguments or up to `most`. `work` gets the two texts.
pub fn register<M: Method, T: ToSql>(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
    most: c_int,
    work: impl Fn(&mut EngineUse<'_, M>, [&str; 2]) -> Result<T> + Copy + Send + 'static,
) -> rusqlite::Result<()> {
    (2..=most).try_for_each(|arity| {
        let session = session.clone();
        db.create_scalar_function(name, arity, READS_TABLES, move |context| {
            in_function(name, || call(context, &session, work))
        })
    })
}

/// Decodes `(a, b [, backend] [, options])` and runs `work` on the two texts. NULL if either is.
#[inline]
fn call<M: Method, T>(
    context: &Context<'_>,
    session: &Session,
    work: impl FnOnce(&mut EngineUse<'_, M>, [&str; 2]) -> Result<T>,
) -> Result<Option<T>> {
    let value = |i| (i < context.len()).then(|| context.get_raw(i));
    if M::HAS_BACKEND && value(2) == Some(ValueRef::Null) {
        let error = invalid!("expected a backend, such as 'builtin', but found NULL");
        return Err(in_argument(2)(error));
    } else if [value(0), value(1)].contains(&Some(ValueRef::Null)) {
        return Ok(None);
    }
    let statement = Statement::<M>::of(context, session)?;
    let argument =
        |i| text(&statement.host, value(i).unwrap_or(ValueRef::Null)).map_err(in_argument(i));
    let (a, b) = (
        argument(0)?.unwrap_or_default(),
        argument(1)?.unwrap_or_default(),
    );
    let (backend, options) = match M::HAS_BACKEND {
        true => (argument(2)?, argument(3)?),
        false => (None, argument(2)?),
    };
    let raw = RawSettings {
        backend: backend.as_deref().map(str::as_bytes),
        options: options.as_deref().map(str::as_bytes),
        options_at: 2 + usize::from(M::HAS_BACKEND),
    };
    let engine = statement.engine(session, raw)?;
    engine
        .with(&statement.host, |engine| work(engine, [&a, &b]))
        .map(Some)
}
