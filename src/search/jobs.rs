//! A search of rows: reads them on all threads, then answers one question about them.

use super::candidates::engine::CandidateEngine;
use super::candidates::prefix_filter::PrefixFilter;
use super::candidates::self_join::SelfJoin;
use super::candidates::sketch_index::SketchIndex;
use super::encoded::{self, EncodedTexts};
use super::first_pass::{FirstPass, UNREAD};
use super::matches::{self, Duplicate, Job, Matches};
use super::methods::{Findable, Route};
use super::rows::{self, SearchRow, SearchRows, Side};
use super::text_cache::TextCache;
use super::verify::early_stop::{EntryMatches, HitRates};
use super::verify::match_graph::MatchGraph;
use super::verify::verifier::{Need, Verifier, VerifierScratch};
use crate::error::{Error, Result, invalid};
use crate::formats::annotation::Input;
use crate::measures::fusion::Fusion;
use crate::measures::{Measure, Store};
use crate::runtime::bit_list::BitList;
use crate::runtime::memory;
use crate::runtime::threads::Workers;
use std::ops::Range;
use std::sync::Arc;

/// The most matching pairs of different texts that one search holds, at 48 bytes each.
const MAX_MATCHES: usize = 10_000_000;
/// Up to this many bytes of text, scoring every pair takes no time worth saving.
const FEW_BYTES: usize = 16 << 10;
const FEW_TEXTS: usize = 300;
/// The bytes of prepared texts that each thread keeps, if the whole table fits and if it does not.
const CACHE_WHOLE: usize = 80 << 20;
const CACHE_PART: usize = 32 << 20;
/// What all threads keep together if each text is scored many times.
const CACHE_HOT: usize = 256 << 20;

/// What to look for, and with what means.
#[derive(Debug, Clone, Copy)]
pub struct Plan {
    /// The lowest score that counts.
    pub threshold: f64,
    /// Whether to find every pair that a cross join would.
    pub exact: bool,
    /// How many threads do the work. The result does not depend on it.
    pub threads: usize,
}

/// What a search needs of its caller. Both are used on the calling thread alone.
pub struct Caller<'a> {
    /// The words of the measure's backend, if it has one.
    pub store: &'a dyn Store,
    /// Called many times a second with the share of the work that is done. An error ends the search.
    pub tick: &'a mut dyn FnMut(f64) -> Result<()>,
}

impl Caller<'_> {
    fn with_workers<S, T>(
        &mut self,
        states: &mut [S],
        done: f64,
        work: impl FnOnce(&mut Workers<'_, S>) -> T,
    ) -> T {
        let (store, tick) = (self.store, &mut || (self.tick)(done));
        work(&mut Workers {
            states,
            store,
            tick,
        })
    }
}

/// Rows that have been read, ready for one of the searches.
pub(crate) struct Search<M: Measure> {
    caches: Vec<TextCache<M>>,
    rows: Vec<SearchRow>,
    pass: FirstPass,
    route: Route<M>,
    plan: Plan,
}

impl<M: Findable> Search<M> {
    /// Reads the rows. Each that cannot be read goes to `fault`, in order, which ends the search by
    /// failing. Otherwise the row matches nothing, like a blank one.
    pub fn new(
        (measure, fusion): (M, Option<Fusion<M>>),
        input: Input,
        rows: SearchRows,
        plan: Plan,
        caller: &mut Caller<'_>,
        fault: &mut dyn FnMut(u32, Error) -> Result<()>,
    ) -> Result<Self> {
        let (texts, rows) = rows.into_parts();
        let (route, threads) = match texts.len() <= FEW_TEXTS && texts.bytes() <= FEW_BYTES {
            true => (Route::AllPairs, 1),
            false => (
                encoded::route(&measure, fusion.as_ref(), plan),
                plan.threads,
            ),
        };
        let fork = |_| memory::headroom(measure.bytes()).map_or(None, |()| measure.fork());
        let forks: Vec<_> = (1..threads.min(texts.len())).map_while(fork).collect();
        let fits = TextCache::<M>::cost(&texts) * texts.len() <= CACHE_WHOLE;
        let (texts, budget) = (Arc::new(texts), if fits { CACHE_WHOLE } else { CACHE_PART });
        let cache = |measure| TextCache::new(measure, input, texts.clone(), budget);
        let measures = [measure].into_iter().chain(forks);
        let mut caches = measures.map(cache).collect::<Result<Vec<_>>>()?;
        // With an encoder, faults are reported before the slow work, and the sketches wait for its vectors.
        let first = if fusion.is_some() {
            &Route::AllPairs
        } else {
            &route
        };
        let mut pass = caller.with_workers(&mut caches, 0.0, |workers| {
            FirstPass::new(workers, &texts, first)
        })?;
        for (number, row) in (0..).zip(&rows) {
            if let Ok(at) = pass.faults.binary_search_by_key(&row.text, |fault| fault.0) {
                fault(number, pass.faults[at].1.clone())?;
            }
        }
        if let Some(fusion) = fusion {
            let encoded = EncodedTexts::new(fusion, &texts, &pass, input, plan, caller.tick)?;
            let encoded = Some(Arc::new(encoded));
            (caches.iter_mut()).for_each(|cache| cache.encoded.clone_from(&encoded));
            pass = caller.with_workers(&mut caches, 0.0, |workers| {
                FirstPass::new(workers, &texts, &route)
            })?;
        }
        Ok(Self {
            caches,
            rows,
            pass,
            route,
            plan,
        })
    }

    /// The name of the engine that chooses the candidates of `job`.
    pub fn engine(&self, job: Job) -> &'static str {
        match self.route {
            _ if self.wants_every_pair(job) => "all pairs",
            Route::AllPairs => "all pairs",
            Route::PrefixFilter(..) => "prefix filter",
            Route::Sketches(..) => "sketch index",
        }
    }

    fn wants_every_pair(&self, job: Job) -> bool {
        self.plan.threshold <= 0.0 && (self.plan.exact || matches!(job, Job::Pairs | Job::Join))
    }

    /// The rows that match a row which is kept, in the order of the rows. `preference` lists every
    /// row, those that should rather be kept first.
    pub fn duplicates(
        self,
        preference: Vec<u32>,
        caller: &mut Caller<'_>,
    ) -> Result<Vec<Duplicate>> {
        let (mut run, entry_of_row) = self.index(preference, Job::Pairs, caller)?;
        let (count, mut kept, mut fates) =
            (run.verifier.entries.len(), BitList::default(), Vec::new());
        memory::reserve(&mut fates, count)?;
        for batch in batches(count, 2048) {
            for found in run.find(batch, Need::OneKept(&kept), caller)? {
                let fate = found
                    .matches
                    .into_iter()
                    .find(|one| kept.get(one.0 as usize) == Some(true));
                let (keeper, score) = fate.unwrap_or((kept.len() as i64, 1.0));
                kept.push(fate.is_none())?;
                fates.push((run.verifier.entries[keeper as usize].first_row, score));
            }
        }
        drop(run);
        matches::duplicates(&entry_of_row, &fates)
    }

    /// The pairs at or above the threshold that `job` asks for.
    pub fn matches(mut self, job: Job, caller: &mut Caller<'_>) -> Result<Matches> {
        let order = match job {
            // Of equally good partners, the first row is the best.
            Job::Best(_) => memory::collect(0..self.rows.len() as u32)?,
            _ => rows::order_by_content(&mut self.rows, &self.caches[0].texts)?,
        };
        let (mut run, entry_of_row) = self.index(order, job, caller)?;
        let count = run.verifier.entries.len();
        let (need, each) = match job {
            Job::Pairs | Job::Join => (Need::All, count),
            Job::Best(k) => (Need::Best(k), k.min(count)),
        };
        // A few for each row are in step with the rows, and need no limit of their own.
        let most = MAX_MATCHES.max(if each <= 32 { each * count } else { 0 });
        let mut edges = Vec::new();
        for batch in batches(count, (8 * MAX_MATCHES / each.max(1)).clamp(256, 2048)) {
            for (entry, found) in batch.clone().zip(run.find(batch, need, caller)?) {
                if edges.len() + found.matches.len() > most {
                    return Err(invalid!(
                        "over the limit of 10,000,000 pairs of different texts; raise the threshold"
                    ));
                }
                memory::reserve(&mut edges, found.matches.len())?;
                let edge = |(other, score)| (entry as u32, other as u32, score);
                edges.extend(found.matches.into_iter().map(edge));
            }
        }
        drop(run);
        Matches::new(entry_of_row, edges, job)
    }

    /// Folds the rows into entries in this order, and indexes those. Gives the entry of each row too.
    fn index(
        mut self,
        mut order: Vec<u32>,
        job: Job,
        caller: &mut Caller<'_>,
    ) -> Result<(Verification<M>, Vec<u32>)> {
        if self.wants_every_pair(job) {
            self.route = Route::AllPairs;
        }
        let (fingerprints, rows) = (self.pass.fingerprints, self.rows);
        order.retain(|&row| fingerprints[rows[row as usize].text as usize] != UNREAD);
        let (mut entries, entry_of_row) = rows::fold(&rows, order, fingerprints.len())?;
        drop(rows);
        for (own, entry) in (0..).zip(&mut entries) {
            match (job, entry.side) {
                (Job::Pairs, _) => entry.targets.end = entry.targets.end.min(own),
                (Job::Join | Job::Best(_), Side::Target) => entry.targets = 0..0,
                _ => {}
            }
        }
        if !matches!(
            (job, &self.route),
            (Job::Pairs | Job::Join, Route::Sketches(..))
        ) {
            let budget = CACHE_HOT / self.caches.len();
            (self.caches.iter_mut()).try_for_each(|cache| cache.raise_budget(budget))?;
        }
        let verifier = caller.with_workers(&mut self.caches, 0.0, |workers| -> Result<_> {
            let equals = SelfJoin::new(workers, entries.len(), |(), entry, keys| {
                keys.push(fingerprints[entries[entry as usize].text as usize]);
            })?;
            drop(fingerprints);
            let engine = match self.route {
                Route::AllPairs => CandidateEngine::AllPairs,
                Route::PrefixFilter(rule) => {
                    CandidateEngine::PrefixFilter(PrefixFilter::new(workers, &entries, rule)?)
                }
                Route::Sketches(_, limits) => {
                    let sketches = self.pass.sketches;
                    let index = SketchIndex::new(workers, sketches, &entries, limits)?;
                    CandidateEngine::Sketches(Box::new(index))
                }
            };
            Ok(Verifier {
                entries,
                engine,
                equals,
                known: MatchGraph::default(),
                threshold: self.plan.threshold,
                exact: self.plan.exact,
            })
        })?;
        let states = (self.caches.into_iter()).map(|cache| (cache, VerifierScratch::default()));
        let run = Verification {
            hit_rates: HitRates::new(verifier.entries.len())?,
            verifier,
            states: states.collect(),
        };
        Ok((run, entry_of_row))
    }
}

/// Consecutive ranges of `0..count`. They grow, so that a cluster of duplicates is soon settled,
/// but stay small enough that one cannot hold many more than the most matches.
fn batches(count: usize, largest: usize) -> impl Iterator<Item = Range<usize>> {
    let next = move |start: usize| {
        (start < count).then(|| start..count.min(start + (start / 4).clamp(64, largest)))
    };
    std::iter::successors(next(0), move |batch| next(batch.end))
}

/// An indexed table, and the threads that find its matches batch by batch.
struct Verification<M: Measure> {
    verifier: Verifier<M>,
    states: Vec<(TextCache<M>, VerifierScratch)>,
    hit_rates: HitRates,
}

impl<M: Measure> Verification<M> {
    /// The matches of each entry of `batch`.
    fn find(
        &mut self,
        batch: Range<usize>,
        need: Need<'_>,
        caller: &mut Caller<'_>,
    ) -> Result<Vec<EntryMatches>> {
        let (verifier, hit_rates) = (&self.verifier, &self.hit_rates);
        let mut matches = vec![EntryMatches::default(); batch.len()];
        let done = batch.start as f64 / verifier.entries.len() as f64;
        caller.with_workers(&mut self.states, done, |workers| {
            workers.for_each(&mut matches, |state, at, found, stop| {
                *found = verifier.find(state, (batch.start + at) as u32, need, hit_rates, stop)?;
                // The lists of a batch add up.
                match found.matches.len() > 64 {
                    true => memory::headroom(0),
                    false => Ok(()),
                }
            })
        })?;
        // Only between batches, so that no result depends on the threads.
        self.hit_rates.note(batch.start, &matches);
        if matches!(need, Need::All) && verifier.engine.can_widen() {
            self.verifier.known.add(batch.start, &matches)?;
        }
        Ok(matches)
    }
}
