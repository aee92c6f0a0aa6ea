//! The scalar functions that score a pair.

use crate::formats::annotation::Input;
use crate::measures::iac::Iac;
use crate::sqlite::engine::pair;
use crate::sqlite::engine::session::Session;
use crate::sqlite::engine::settings::Method;
use rusqlite::Connection;
use std::sync::Arc;

/// Registers `name(a, b [, backend] [, options])` for the measure `M`.
pub fn register<M: Method>(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
) -> rusqlite::Result<()> {
    let most = if M::HAS_BACKEND { 4 } else { 3 };
    pair::register::<M, _>(db, session, name, most, |engine, texts| engine.score(texts))
}

/// Registers `name(a, b [, backend])`.
pub fn register_word_similarity(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
) -> rusqlite::Result<()> {
    pair::register::<Iac, _>(db, session, name, 3, |engine, texts| {
        let [a, b] = engine.comparer.read_pair(texts, Input::Auto)?;
        (engine.comparer.measure()).word_similarity(&a, &b, engine.store)
    })
}
