//! Decodes the arguments of a scalar function that takes two texts.

use super::session::{RawSettings, Session};
use super::settings::Method;
use super::statement::Statement;
use crate::formats::annotation::{self, Input};
use crate::measures::{Store, sentence_for};
use crate::sqlite::value::{in_argument, text_bytes};
use crate::text::Sentence;
use crate::{Comparer, Measure, Result};
use rusqlite::functions::Context;
use rusqlite::types::ValueRef;

/// Decodes `(a, b [, backend] [, options])` and runs `work` on the two texts. NULL in, NULL out.
#[inline]
pub fn call<M: Method, T>(
    context: &Context<'_>,
    session: &Session,
    work: impl FnOnce(&mut Comparer<M>, [&[u8]; 2], &dyn Store) -> Result<T>,
) -> Result<Option<T>> {
    let values = [0, 1, 2, 3].map(|i| (i < context.len()).then(|| context.get_raw(i)));
    if values
        .iter()
        .any(|value| matches!(value, Some(ValueRef::Null)))
    {
        return Ok(None);
    }
    let statement = Statement::<M>::of(context, session)?;
    let argument = |i: usize| match values[i] {
        Some(value) => text_bytes(&statement.host, value).map_err(in_argument(i)),
        None => Ok(None),
    };
    let (a, b) = (
        argument(0)?.unwrap_or_default(),
        argument(1)?.unwrap_or_default(),
    );
    let (third, fourth) = (argument(2)?, argument(3)?);
    let raw = match M::HAS_BACKEND {
        true => RawSettings {
            backend: third.as_deref(),
            options: fourth.as_deref(),
        },
        false => RawSettings {
            backend: None,
            options: third.as_deref(),
        },
    };
    let engine = statement.engine(session, raw)?;
    engine
        .with(&statement.host, |comparer, store| {
            work(comparer, [&a, &b], store)
        })
        .map(Some)
}

/// Reads the first two arguments as the measure `M` needs them.
pub fn read_pair<M: Measure>(texts: [&[u8]; 2], input: Input) -> Result<[Sentence; 2]> {
    let mut sentences = [sentence_for::<M>(), sentence_for::<M>()];
    for (i, sentence) in sentences.iter_mut().enumerate() {
        annotation::read_bytes(texts[i], input, M::HYPHENS, sentence).map_err(in_argument(i))?;
    }
    Ok(sentences)
}
