//! `sts_keys(text)`.

use crate::Result;
use crate::error::invalid;
use crate::formats::annotation::Input;
use crate::search::Sketcher;
use crate::sqlite::host::{PURE, in_function};
use crate::sqlite::value::{in_argument, text};
use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};

const MOST_KEYS: usize = 4;

pub fn register(db: &Connection, name: &'static str) -> rusqlite::Result<()> {
    // A new model gives other keys, so SQLite must not keep them in an index of its own.
    let flags = PURE - FunctionFlags::SQLITE_DETERMINISTIC;
    let sketcher = Mutex::new(None);
    db.create_scalar_function(name, 1, flags, move |context| {
        in_function(name, || {
            let sketcher = sketcher.try_lock();
            let mut sketcher = sketcher.ok_or_else(|| invalid!("called from within itself"))?;
            keys(context, sketcher.get_or_insert_default())
        })
    })
}

fn keys(context: &Context<'_>, sketcher: &mut Sketcher) -> Result<Option<String>> {
    // SAFETY: the connection is used only within this call.
    let db = unsafe { context.get_connection() }?;
    let Some(source) = text(&db, context.get_raw(0)).map_err(in_argument(0))? else {
        return Ok(None);
    };
    let sketch = sketcher.sketch(source.as_bytes(), Input::Auto);
    let keys = (sketch.map_err(in_argument(0))?).map_or(Vec::new(), |it| it.keys(MOST_KEYS));
    Ok(Some(format!("{keys:?}")))
}
