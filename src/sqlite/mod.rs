//! The extension: its entry point, and the one table of everything that it registers.

mod annotate;
mod correlation;
mod deduplicating;
mod explaining;
mod host;
mod index;
mod listing;
mod lookup;
mod memory;
mod options;
mod progress;
mod reader;
mod resources;
mod scoring;
mod session;
mod settings;
mod source;
mod table_function;
mod transaction;
mod value;
mod values;

use crate::{align::Aligner, iac::Iac, same::Judge, score::Scorer};
use rusqlite::functions::FunctionFlags as Flags;
use rusqlite::{Connection, ffi};
use session::Session;
use std::ffi::{c_char, c_int};
use std::sync::Arc;

/// A function that reads tables is never deterministic, or an expression index could go stale.
/// It is innocuous, as FTS5 is, so that views and triggers work under `trusted_schema = OFF`.
const READS_TABLES: Flags = Flags::SQLITE_UTF8.union(Flags::SQLITE_INNOCUOUS);
const PURE: Flags = READS_TABLES.union(Flags::SQLITE_DETERMINISTIC);

fn register(connection: Connection) -> rusqlite::Result<bool> {
    let db = &connection;
    let session = &Arc::new(Session::default());

    scoring::register::<Scorer>(db, session, "sts_score")?;
    scoring::register::<Judge>(db, session, "sts_same")?;
    scoring::register::<Aligner>(db, session, "sts_align")?;
    scoring::register::<Iac>(db, session, "sts_iac")?;
    scoring::register_word_similarity(db, session, "sts_word_similarity")?;
    explaining::register_explain(db, session, "sts_explain")?;
    annotate::register(db, "sts_annotate")?;
    db.create_aggregate_function("sts_pearson", 2, PURE, correlation::Pearson)?;
    db.create_aggregate_function("sts_spearman", 2, PURE, correlation::Spearman)?;
    db.create_scalar_function("sts_version", 0, PURE, |_| Ok(env!("CARGO_PKG_VERSION")))?;
    for function in [
        &explaining::ALIGNMENT,
        &explaining::CONFLICTS,
        &deduplicating::GROUPS,
        &deduplicating::DUPLICATES,
        &deduplicating::PAIRS,
        &deduplicating::JOIN,
        &resources::INIT,
        &resources::IMPORT,
        &resources::COUNT_NGRAMS,
        &resources::DROP,
    ] {
        function.register(db, session)?;
    }

    index::register(db, session, c"sts_index")?;

    // Stay loaded: otherwise the last connection to close would unload the library's statics.
    Ok(true)
}

/// The entry point, which SQLite finds by the library's file name.
///
/// # Safety
/// The arguments must be those that SQLite passes to an extension's entry point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sqlite3_sts_init(
    db: *mut ffi::sqlite3,
    error: *mut *mut c_char,
    api: *mut ffi::sqlite3_api_routines,
) -> c_int {
    if api.is_null() {
        return ffi::SQLITE_ERROR;
    }
    // SAFETY: the host passes valid pointers. An old host has a shorter table, so only single
    // early fields are read until its version is known; rusqlite's own check would panic.
    unsafe {
        let version = (*api).libversion_number.map_or(0, |version| version());
        if version >= ffi::SQLITE_VERSION_NUMBER {
            return Connection::extension_init2(db, error, api, register);
        }
        if let Some(mprintf) = (*api).mprintf {
            *error = mprintf(c"sts requires SQLite 3.34.1 or later".as_ptr());
        }
    }
    ffi::SQLITE_ERROR
}
