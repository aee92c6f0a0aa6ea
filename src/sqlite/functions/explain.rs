//! The functions that show what is behind a score.

use crate::measures::align::Aligner;
use crate::measures::explain::render;
use crate::measures::fusion::Similarity;
use crate::measures::same::Judge;
use crate::sqlite::engine::pair;
use crate::sqlite::engine::session::{RawSettings, Session};
use crate::sqlite::engine::settings::Method;
use crate::sqlite::value::Value;
use crate::sqlite::vtab::table_function::{Call, ResultRows, TableFunction};
use crate::text::Sentence;
use crate::{Measure, Result};
use rusqlite::Connection;
use std::sync::Arc;

pub static ALIGNMENT: TableFunction = TableFunction {
    name: "sts_alignment",
    columns: &[
        "a_index INTEGER",
        "b_index INTEGER",
        "a_word TEXT",
        "b_word TEXT",
        "stage TEXT",
        "similarity REAL",
        "content INTEGER",
    ],
    arguments: &["a", "b", "options"],
    required: 2,
    direct_only: false,
    run: |call| with_pair(call, alignment),
};

pub static CONFLICTS: TableFunction = TableFunction {
    name: "sts_conflicts",
    columns: &["kind TEXT", "a_text TEXT", "b_text TEXT"],
    run: |call| with_pair(call, conflicts),
    ..ALIGNMENT
};

/// Registers `name(a, b [, options])`.
pub fn register_explain(
    db: &Connection,
    session: &Arc<Session>,
    name: &'static str,
) -> rusqlite::Result<()> {
    pair::register::<Judge, _>(db, session, name, 3, |engine, texts| {
        let [a, b] = engine.comparer.read_pair(texts, engine.comparer.input())?;
        let mut account = engine.comparer.measure().account(&a, &b);
        if let Some((encoder, vectors)) = engine.embed(texts)? {
            let similarity = Similarity(encoder.similarity(&vectors[0], &vectors[1]));
            (engine.comparer.measure()).add_similarity(&mut account, [&a, &b], similarity);
        }
        Ok(render([a.text(), b.text()], &account))
    })
}

/// Decodes `(a, b [, options])` and runs `work` with the measure and the two sentences.
fn with_pair<M: Method>(
    call: &Call<'_>,
    work: fn(&mut M, &[Sentence; 2]) -> ResultRows,
) -> Result<ResultRows> {
    let (Some(a), Some(b), options) = (call.text(0)?, call.text(1)?, call.text(2)?) else {
        return Ok(ResultRows::none());
    };
    let raw = RawSettings {
        backend: None,
        options: options.as_deref().map(str::as_bytes),
        options_at: 2,
    };
    call.session
        .engine::<M>(call.host, raw)?
        .with(call.host, |engine| {
            let comparer = &mut *engine.comparer;
            let sentences = comparer.read_pair([&a, &b], comparer.input())?;
            Ok(work(comparer.measure(), &sentences))
        })
}

fn conflicts(judge: &mut Judge, [a, b]: &[Sentence; 2]) -> ResultRows {
    let rows = judge.report(a, b).conflicts.into_iter().map(|conflict| {
        let [x, y] = conflict.spans;
        [conflict.kind.name(), &a.text()[x], &b.text()[y]].map(Value::from)
    });
    rows.collect()
}

/// The links and the unlinked words of `a`, in its order; then the unlinked words of `b`.
fn alignment(aligner: &mut Aligner, [a, b]: &[Sentence; 2]) -> ResultRows {
    let (x, y) = (aligner.prepare(a), aligner.prepare(b));
    let links = aligner.links(&x, &y);
    let linked = links
        .iter()
        .map(|it| (Some(it.a.into()), Some(it.b.into()), Some(it)));
    let mut rows: Vec<(Option<usize>, Option<usize>, _)> = linked.collect();
    let only_a = |&i: &usize| x.text.is_content(i) && links.iter().all(|it| usize::from(it.a) != i);
    let only_b = |&j: &usize| y.text.is_content(j) && links.iter().all(|it| usize::from(it.b) != j);
    rows.extend((0..a.len()).filter(only_a).map(|i| (Some(i), None, None)));
    rows.sort_by_key(|row| row.0);
    rows.extend((0..b.len()).filter(only_b).map(|j| (None, Some(j), None)));

    let values = rows.into_iter().map(|(i, j, link)| {
        let content =
            i.is_none_or(|i| x.text.is_content(i)) && j.is_none_or(|j| y.text.is_content(j));
        [
            i.into(),
            j.into(),
            i.map(|i| a.word(i)).into(),
            j.map(|j| b.word(j)).into(),
            link.map(|link| link.stage.name()).into(),
            link.map_or(Value::Null, |link| Value::Real(link.similarity())),
            Value::Integer(content.into()),
        ]
    });
    values.collect()
}
