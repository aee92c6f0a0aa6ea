//! The extension: its entry point, and the one table of everything that it registers.

mod attachment;
mod engine;
mod functions;
mod host;
mod index;
mod options;
mod progress;
mod resources;
mod source;
mod transaction;
mod value;
mod vtab;

use crate::measures::align::Aligner;
use crate::measures::iac::Iac;
use crate::measures::same::Judge;
use crate::measures::score::Scorer;
use engine::session::Session;
use functions::{
    annotate, classify, correlation, duplicates, embed, explain, fit, import, init_drop, keys,
    matches, scores, sentences, topics,
};
use host::PURE;
use rusqlite::{Connection, ErrorCode::DatabaseBusy, ffi};
use std::ffi::{c_char, c_int};
use std::sync::Arc;
use vtab::eponymous;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn register(db: &Connection) -> rusqlite::Result<()> {
    let session = &Arc::new(Session::default());

    scores::register::<Scorer>(db, session, "sts_score")?;
    scores::register::<Judge>(db, session, "sts_same")?;
    scores::register::<Aligner>(db, session, "sts_align")?;
    scores::register::<Iac>(db, session, "sts_iac")?;
    scores::register_word_similarity(db, session, "sts_word_similarity")?;
    explain::register_explain(db, session, "sts_explain")?;
    embed::register(db, session, "sts_embed")?;
    annotate::register(db, "sts_annotate")?;
    keys::register(db, "sts_keys")?;
    db.create_aggregate_function("sts_pearson", 2, PURE, correlation::Pearson)?;
    db.create_aggregate_function("sts_spearman", 2, PURE, correlation::Spearman)?;
    db.create_scalar_function("sts_version", 0, PURE, |_| Ok(VERSION))?;
    for function in [
        &explain::ALIGNMENT,
        &explain::CONFLICTS,
        &sentences::SENTENCES,
        &duplicates::GROUPS,
        &duplicates::DUPLICATES,
        &duplicates::PAIRS,
        &duplicates::JOIN,
        &matches::MATCH,
        &fit::FIT,
        &topics::TOPICS,
        &classify::CLASSIFY,
        &init_drop::INIT,
        &import::IMPORT,
        &import::COUNT_NGRAMS,
        &init_drop::DROP,
    ] {
        eponymous::register(db, session, function)?;
    }

    index::register(db, session, c"sts_index")
}

/// SQLite refuses to replace a function while a statement runs. If it is ours, there is no need.
fn register_once(db: Connection) -> rusqlite::Result<bool> {
    let is_loaded = || {
        let version = db.query_row("SELECT sts_version()", [], |row| row.get::<_, String>(0));
        version.is_ok_and(|version| version == VERSION)
    };
    match register(&db) {
        Err(error) if error.sqlite_error_code() != Some(DatabaseBusy) || !is_loaded() => Err(error),
        _ => Ok(false),
    }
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
    // SAFETY: the host passes valid pointers, and every release's table has `mprintf`.
    unsafe {
        let Err(refusal) = attachment::accept(api) else {
            return Connection::extension_init2(db, error, api, register_once);
        };
        if let Some(mprintf) = (*api).mprintf.filter(|_| !error.is_null()) {
            *error = mprintf(refusal.as_ptr());
        }
    }
    ffi::SQLITE_ERROR
}
