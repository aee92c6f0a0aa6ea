//! Answers a `MATCH`: sketches choose the candidates, and the scalar function's engine scores them.

use super::filter::Filter;
use super::replica::{RowBatch, for_each_part};
use super::state::Index;
use crate::Result;
use crate::search::{TopK, Wanted};
use crate::sqlite::engine::settings::{Method, MethodUser};
use crate::sqlite::value::text_bytes;
use crate::text::Fingerprint;
use rusqlite::Row;

/// Up to this many texts, all are scored.
const FEW: usize = 300;

/// Finds the wanted rows and their scores, the best first.
pub struct IndexSearch<'a> {
    pub index: &'a Index,
    pub text: &'a [u8],
    pub wanted: Wanted,
    pub filter: &'a Filter,
}

impl MethodUser for IndexSearch<'_> {
    type Output = Vec<(i64, f64)>;

    fn run<M: Method>(self) -> Result<Self::Output> {
        let Self {
            index,
            text,
            wanted,
            filter,
        } = self;
        let Index {
            host,
            shadow,
            definition,
            ..
        } = index;
        let memory = &mut *index.enter()?;
        let state = shadow.state(host)?;
        let engine = index.session.engine::<M>(host, definition.request())?;
        engine.with(host, |comparer, store| {
            let paraphrases = comparer.measure().user_paraphrases();
            let query = memory.sketcher.query(text, definition.input, paraphrases);
            let Some(query) = query.map_err(|error| error.at("MATCH"))? else {
                return Ok(Vec::new());
            };
            let sql = format!(
                "SELECT id, text FROM {} WHERE id BETWEEN ?1 AND ?2",
                shadow.content
            );
            let mut between = shadow.prepare(host, &sql)?;
            // None for a NULL or blank text.
            let mut score = |row: &Row<'_>| -> Result<Option<f64>> {
                let mut score = || {
                    let Some(stored) = text_bytes(host, row.get_ref(1)?)? else {
                        return Ok(None);
                    };
                    let score = comparer.score_bytes(text, &stored, store)?;
                    let is_blank = || Fingerprint::of(&String::from_utf8_lossy(&stored)).is_blank();
                    Ok((score > 0.0 || !is_blank()).then_some(score))
                };
                score().map_err(|error: crate::Error| {
                    error.at(format_args!("row {}", row.get(0).unwrap_or(0_i64)))
                })
            };
            let mut by_id = |id| {
                between
                    .query([id, id])?
                    .next()?
                    .map_or(Ok(None), &mut score)
            };

            let has_few_ids = filter
                .listed()
                .is_some_and(|mut ids| ids.nth(FEW).is_none());
            if let Some(count) = wanted
                .shortlist()
                .filter(|_| !definition.exact && !has_few_ids)
            {
                let (mut shortlist, mut passing) = (Vec::new(), 0);
                for_each_part(index.origin(), memory, state, filter, |part| {
                    let allowed = part.allowed(filter)?;
                    passing += allowed.as_deref().map_or(part.sketches.len(), count_bits);
                    part.sketches.shortlist_among(
                        &query,
                        count,
                        allowed.as_deref(),
                        &mut shortlist,
                    );
                    Ok(())
                })?;
                let mut best = TopK::new(wanted);
                if passing > FEW && best.verify(shortlist, &mut by_id)? {
                    return Ok(best.into_matches());
                }
            }

            let mut best = TopK::new(wanted);
            let mut offer = |id| -> Result<()> {
                by_id(id)?.map(|score| best.offer(id, score));
                Ok(())
            };
            // Without `k`, SQLite's own check of the stored columns gives the same rows.
            let is_checked_after = wanted.k.is_none() && has_few_ids;
            if !filter.conditions.is_empty() && !is_checked_after {
                for_each_part(index.origin(), memory, state, filter, |part| {
                    for_each_allowed(part, filter, &mut offer)
                })?;
            } else if let Some(mut ids) = filter.listed() {
                ids.try_for_each(offer)?;
            } else {
                let mut rows = between.query(filter.span)?;
                while let Some(row) = rows.next()? {
                    let id = row.get(0)?;
                    if filter.allows(id)
                        && let Some(score) = score(row)?
                    {
                        best.offer(id, score);
                    }
                }
            }
            Ok(best.into_matches())
        })
    }
}

fn count_bits(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

fn for_each_allowed(
    part: &RowBatch,
    filter: &Filter,
    mut visit: impl FnMut(i64) -> Result<()>,
) -> Result<()> {
    let allowed = part.allowed(filter)?.unwrap_or_default();
    for (mut bits, ids) in allowed.into_iter().zip(part.sketches.ids().chunks(64)) {
        while bits != 0 {
            visit(ids[bits.trailing_zeros() as usize])?;
            bits &= bits - 1;
        }
    }
    Ok(())
}
