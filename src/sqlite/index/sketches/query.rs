//! Answers a `MATCH`: sketches choose the candidates, and the scalar function's engine scores them.

use super::replica::{SketchMemory, for_each_part};
use crate::measures::fusion::Requirement;
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use crate::search::{FlatScan, TopK, Wanted};
use crate::sqlite::engine::settings::{Method, MethodUser};
use crate::sqlite::index::content::stored_text;
use crate::sqlite::index::filter::{Doubts, FAILS, Filter};
use crate::sqlite::index::shadow::{ShadowTable, State};
use crate::sqlite::index::state::Index;
use crate::text::Fingerprint;
use crate::{Error, Measure, Result};
use rusqlite::Row;
use smallvec::smallvec;
use std::collections::BTreeSet;

/// Up to this many texts, all are scored.
const FEW: usize = 300;

/// Finds the wanted rows and their scores, the best first.
pub struct SketchSearch<'a> {
    pub index: &'a Index,
    pub text: &'a str,
    pub wanted: Wanted,
    pub filter: &'a Filter,
}

/// Scores a row of `id` and `text`; none if the text is NULL or blank.
type RowScorer<'a> = dyn FnMut(&Row<'_>) -> Result<Option<f64>> + 'a;

/// Adds the promise and id of so many of the allowed sketches that are nearest to the query.
type Shortlister<'a> =
    dyn Fn(&FlatScan, usize, Option<&[u64]>, &mut Vec<(f32, i64)>) -> Result<()> + 'a;

impl MethodUser for SketchSearch<'_> {
    type Output = Vec<(i64, f64)>;

    fn run<M: Method>(self) -> Result<Self::Output> {
        let Self { index, text, .. } = self;
        let Index {
            host, definition, ..
        } = index;
        let memory = &mut *index.enter()?;
        let state = index.shadow.state(host)?;
        let (vectors, memory) = (index.vectors(memory)?, &mut memory.sketches);
        let engine = index.session.engine::<M>(host, definition.request())?;
        engine.with(host, |engine| {
            let paraphrases = engine.comparer.measure().user_paraphrases();
            let query = memory
                .sketcher
                .query(text.as_bytes(), definition.input, paraphrases);
            let Some(query) = query.map_err(|error| error.at("MATCH"))? else {
                return Ok(Vec::new());
            };
            let encoded = vectors.as_ref().zip(engine.embed([text])?.map(|it| it.1));
            // The encoder chooses the candidates of a measure that it mostly decides.
            let by_encoder = M::FUSION.map(|rule| (rule.requirement)(self.wanted.at_least));
            let similarities = match (&encoded, by_encoder) {
                (Some((vectors, query)), Some(Requirement::Similarity(_))) => {
                    Some(vectors.similarities(&query[0], &[0], self.filter.span.into())?)
                }
                _ => None,
            };
            let (mut allowance, mut scored) = (Allowance::default(), 0);
            let mut score = |row: &Row<'_>| {
                let Some(stored) = stored_text(host, row.get_ref(1)?)? else {
                    return Ok(None);
                };
                // The caches may double, and so may the list of the best rows.
                scored += 1;
                let growing =
                    Measure::bytes(engine.comparer.measure()) + scored * size_of::<(i64, f64)>();
                allowance.spend_on_text(text.len() + stored.len(), growing)?;
                let score = match &encoded {
                    None => engine.score([text, &stored]),
                    Some((vectors, query)) => engine.score_given([text, &stored], || {
                        Ok(vec![query[0].clone(), vectors.of_row(row.get(0)?)?])
                    }),
                }?;
                Ok((score > 0.0 || !Fingerprint::of(&stored).is_blank()).then_some(score))
            };
            let mut score = |row: &Row<'_>| {
                score(row).map_err(|error: Error| {
                    error.at(format_args!("row {}", row.get(0).unwrap_or(0_i64)))
                })
            };
            let shortlist: &Shortlister<'_> =
                &|sketches, count, allowed, ranked| match &similarities {
                    None => sketches.shortlist_among(&query, count, allowed, ranked),
                    Some(all) => most_similar(all, sketches, count, allowed, ranked),
                };
            let mut pass = Pass {
                search: &self,
                memory,
                state,
                shortlist,
                score: &mut score,
                met: BTreeSet::new(),
            };
            // Without `k`, no row takes the place of another.
            let tolerated = if self.wanted.k.is_some() {
                0
            } else {
                FAILS >> 1
            };
            let mut matches = pass.best(&smallvec![tolerated; self.filter.conditions.len()])?;
            for doubts in std::mem::take(&mut pass.met) {
                memory::extend(&mut matches, &pass.best(&doubts)?)?;
                matches.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                matches.dedup();
            }
            Ok(matches)
        })
    }
}

/// One search through the rows.
struct Pass<'a> {
    search: &'a SketchSearch<'a>,
    memory: &'a mut SketchMemory,
    state: State,
    shortlist: &'a Shortlister<'a>,
    score: &'a mut RowScorer<'a>,
    /// The doubts of the rows that were passed over for them.
    met: BTreeSet<Doubts>,
}

impl Pass<'_> {
    /// The best of the rows that pass the filter with no doubts beyond `tolerated`.
    fn best(&mut self, tolerated: &Doubts) -> Result<Vec<(i64, f64)>> {
        let SketchSearch {
            index,
            wanted,
            filter,
            ..
        } = *self.search;
        let sql = format!(
            "SELECT id, text FROM {} WHERE id BETWEEN ?1 AND ?2",
            index.shadow.table(ShadowTable::Content)
        );
        let mut between = index.shadow.prepare(&index.host, &sql)?;
        let mut by_id = |id| {
            between
                .query([id, id])?
                .next()?
                .map_or(Ok(None), &mut *self.score)
        };

        let has_few_ids = filter
            .listed()
            .is_some_and(|mut ids| ids.nth(FEW).is_none());
        if let Some(count) = wanted
            .shortlist()
            .filter(|_| !index.definition.exact && !has_few_ids)
        {
            let (mut shortlist, mut passing) = (Vec::new(), 0);
            for_each_part(index.origin(), self.memory, self.state, filter, |part| {
                let allowed = part.allowed(filter, tolerated, &mut self.met)?;
                passing += allowed.as_deref().map_or(part.sketches.len(), count_bits);
                (self.shortlist)(&part.sketches, count, allowed.as_deref(), &mut shortlist)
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
            for_each_part(index.origin(), self.memory, self.state, filter, |part| {
                let allowed = part.allowed(filter, tolerated, &mut self.met)?;
                for_each_allowed(
                    part.sketches.ids(),
                    &allowed.unwrap_or_default(),
                    &mut offer,
                )
            })?;
        } else if let Some(mut ids) = filter.listed() {
            ids.try_for_each(offer)?;
        } else {
            let mut rows = between.query(filter.span)?;
            while let Some(row) = rows.next()? {
                let id = row.get(0)?;
                if filter.allows(id)
                    && let Some(score) = (self.score)(row)?
                {
                    best.offer(id, score);
                }
            }
        }
        Ok(best.into_matches())
    }
}

/// A [`Shortlister`] by an encoder's similarities.
fn most_similar(
    similarities: &[(i64, f32)],
    sketches: &FlatScan,
    count: usize,
    allowed: Option<&[u64]>,
    ranked: &mut Vec<(f32, i64)>,
) -> Result<()> {
    let is_allowed = |place: usize| {
        allowed.is_none_or(|bits| {
            bits.get(place / 64)
                .is_some_and(|it| it >> (place % 64) & 1 == 1)
        })
    };
    let rows = similarities
        .iter()
        .filter(|row| sketches.place(row.0).is_some_and(is_allowed));
    let mut rows = memory::collect(rows.map(|&(id, similarity)| (similarity, id)))?;
    if count < rows.len() {
        rows.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    }
    memory::extend(ranked, &rows[..count.min(rows.len())])
}

fn count_bits(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

fn for_each_allowed(
    ids: &[i64],
    allowed: &[u64],
    mut visit: impl FnMut(i64) -> Result<()>,
) -> Result<()> {
    for (mut bits, ids) in allowed.iter().copied().zip(ids.chunks(64)) {
        while bits != 0 {
            visit(ids[bits.trailing_zeros() as usize])?;
            bits &= bits - 1;
        }
    }
    Ok(())
}
