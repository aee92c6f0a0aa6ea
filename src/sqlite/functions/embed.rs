//! `sts_embed(text [, options])`.

use crate::formats::annotation;
use crate::measures::score::Scorer;
use crate::measures::sentence_for;
use crate::runtime::allowance::Allowance;
use crate::sqlite::engine::session::{EngineUse, RawSettings, Session};
use crate::sqlite::engine::statement::Statement;
use crate::sqlite::host::{READS_TABLES, in_function};
use crate::sqlite::value::{in_argument, text};
use crate::{Measure, Result};
use rusqlite::Connection;
use rusqlite::functions::Context;
use rusqlite::types::ValueRef;
use std::sync::Arc;

pub fn register(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
) -> rusqlite::Result<()> {
    (1..=2).try_for_each(|arity| {
        let session = session.clone();
        db.create_scalar_function(name, arity, READS_TABLES, move |context| {
            in_function(name, || call(context, &session))
        })
    })
}

fn call(context: &Context<'_>, session: &Session) -> Result<Option<Vec<u8>>> {
    let statement = Statement::<Scorer>::of(context, session)?;
    let argument = |at| {
        let value = (at < context.len()).then(|| context.get_raw(at));
        text(&statement.host, value.unwrap_or(ValueRef::Null)).map_err(in_argument(at))
    };
    let (Some(source), options) = (argument(0)?, argument(1)?) else {
        return Ok(None);
    };
    let raw = RawSettings {
        backend: None,
        options: options.as_deref().map(str::as_bytes),
        options_at: 1,
    };
    let engine = statement.engine(session, raw)?;
    let vector = engine.with(&statement.host, |engine| vector(engine, &source))?;
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    let bytes = vector.iter().flat_map(|x| (x / length).to_le_bytes());
    Ok((length > 0.0).then(|| bytes.collect()))
}

/// The vector of a text, of any length. A blank text has none.
fn vector(engine: &mut EngineUse<'_, Scorer>, source: &str) -> Result<Vec<f32>> {
    let mut sentence = sentence_for::<Scorer>();
    annotation::read(
        source,
        engine.comparer.input(),
        Scorer::HYPHENS,
        &mut sentence,
    )
    .map_err(in_argument(0))?;
    if sentence.fingerprint().is_blank() {
        return Ok(Vec::new());
    } else if let Some((_, vectors)) = engine.embed([source])? {
        return Ok(vectors[0].components().collect());
    }
    let scorer = engine.comparer.measure();
    Allowance::default().spend_on_text(source.len(), scorer.bytes())?;
    let direction = scorer.analyse(&sentence).reading.pooled.direction;
    Ok(direction.components().map(f32::from).into())
}
