//! The scalar functions that score a pair.

use crate::formats::annotation::Input;
use crate::measures::iac::Iac;
use crate::sqlite::engine::pair::call;
use crate::sqlite::engine::session::Session;
use crate::sqlite::engine::settings::Method;
use crate::sqlite::host::{READS_TABLES, in_function};
use rusqlite::Connection;
use std::ffi::c_int;
use std::sync::Arc;

/// Registers `name(a, b [, backend] [, options])` for the measure `M`.
pub fn register<M: Method>(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
) -> rusqlite::Result<()> {
    (2..=3 + c_int::from(M::HAS_BACKEND)).try_for_each(|arity| {
        let session = session.clone();
        db.create_scalar_function(name, arity, READS_TABLES, move |context| {
            in_function(name, || {
                call::<M, _>(context, &session, |comparer, [a, b], store| {
                    comparer.score_bytes(a.as_bytes(), b.as_bytes(), store)
                })
            })
        })
    })
}

/// Registers `name(a, b [, backend])`.
pub fn register_word_similarity(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
) -> rusqlite::Result<()> {
    (2..=3).try_for_each(|arity| {
        let session = session.clone();
        db.create_scalar_function(name, arity, READS_TABLES, move |context| {
            in_function(name, || {
                call::<Iac, _>(context, &session, |comparer, texts, store| {
                    let [a, b] = comparer.read_pair(texts, Input::Auto)?;
                    comparer.measure().word_similarity(&a, &b, store)
                })
            })
        })
    })
}
