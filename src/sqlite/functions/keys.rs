//! `sts_keys(text)`.

use crate::Result;
use crate::error::invalid;
use crate::formats::annotation::Input;
use crate::search::ShardKeys;
use crate::sqlite::host::{PURE, in_function};
use crate::sqlite::value::{in_argument, text};
use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};

pub fn register(db: &Connection, name: &'static str) -> rusqlite::Result<()> {
    // A new model gives other keys, so SQLite must not keep them in an index of its own.
    let flags = PURE - FunctionFlags::SQLITE_DETERMINISTIC;
    let maker = Mutex::new(None);
    db.create_scalar_function(name, 1, flags, move |context| {
        in_function(name, || {
            let maker = maker.try_lock();
            let mut maker = maker.ok_or_else(|| invalid!("called from within itself"))?;
            keys(context, maker.get_or_insert_default())
        })
    })
}

fn keys(context: &Context<'_>, maker: &mut ShardKeys) -> Result<Option<String>> {
    // SAFETY: the connection is used only within this call.
    let db = unsafe { context.get_connection() }?;
    let Some(source) = text(&db, context.get_raw(0)).map_err(in_argument(0))? else {
        return Ok(None);
    };
    let keys = (maker.of(source.as_bytes(), Input::Auto)).map_err(in_argument(0))?;
    Ok(Some(format!("{keys:?}")))
}
