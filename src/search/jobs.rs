//! A search of rows: reads them on all threads, then answers one question about them.

use super::candidates::postings::Postings;
use super::candidates::prefix_filter::PrefixFilter;
use super::candidates::sketch_index::{Effort, SketchIndex};
use super::first_pass::{FirstPass, UNREAD, survey};
use super::matches::{self, Duplicate, Job, Matches};
use super::methods::{Findable, Route};
use super::rows::{self, DistinctTexts, SearchRow, SearchRows, Side};
use super::verify::early_stop::HitRates;
use super::verify::text_cache::TextCache;
use super::verify::verifier::{CandidateIndex, EntryMatches, Need, Verifier, Worker};
use crate::error::{Error, Result, invalid};
use crate::formats::annotation::Input;
use crate::measures::{Measure, Store};
use crate::runtime::memory;
use crate::runtime::threads::Workers;
use std::ops::Range;

/// The most matching pairs of different texts that one search holds, at 48 bytes each.
const MAX_MATCHES: usize = 10_000_000;
/// Up to this many bytes of text, scoring every pair takes no time worth saving.
const FEW_BYTES: usize = 16 << 10;
const FEW_TEXTS: usize = 300;
/// The bytes of prepared texts that each thread keeps: of a table of which that may be all, and of
/// a larger one. Then what all threads keep if texts are used often.
const KEPT_WHOLE: usize = 48 << 20;
const KEPT: usize = 12 << 20;
const KEPT_OFTEN: usize = 256 << 20;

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
    workers: Vec<Worker<M>>,
    texts: DistinctTexts,
    rows: Vec<SearchRow>,
    survey: FirstPass,
    route: Route<M>,
    plan: Plan,
    /// None for what the threshold calls for.
    effort: Option<Effort>,
}

/// A verifier, its workers, and the entry of each row.
type Indexed<M> = (Verifier<M>, Vec<Worker<M>>, Vec<u32>);

impl<M: Findable> Search<M> {
    /// Reads the rows. Each that cannot be read goes to `fault`, in order, which ends the search by
    /// failing. Otherwise the row matches nothing, like a blank one.
    pub fn new(
        measure: M,
        input: Input,
        rows: SearchRows,
        plan: Plan,
        caller: &mut Caller<'_>,
        fault: &mut dyn FnMut(u32, Error) -> Result<()>,
    ) -> Result<Self> {
        let mut route = M::route(plan.threshold, plan.exact);
        let (texts, rows) = rows.into_parts();
        let is_small = texts.len() <= FEW_TEXTS && texts.bytes() <= FEW_BYTES;
        if is_small {
            route = Route::Everything;
        }
        let threads = if is_small {
            1
        } else {
            plan.threads.min(texts.len())
        };
        let forks: Vec<_> = (1..threads)
            .map_while(|_| {
                memory::headroom(measure.bytes())
                    .ok()
                    .and_then(|()| measure.fork())
            })
            .collect();
        let fits = TextCache::<M>::cost(&texts) * texts.len() <= KEPT_WHOLE;
        let kept = if fits { KEPT_WHOLE } else { KEPT };
        let readers = [measure]
            .into_iter()
            .chain(forks)
            .map(|measure| TextCache::new(measure, input, &texts, kept));
        let mut workers: Vec<_> = readers
            .map(|reader| reader.map(Worker::new))
            .collect::<Result<_>>()?;
        let survey =
            caller.with_workers(&mut workers, 0.0, |workers| survey(workers, &texts, &route))?;
        if !survey.faults.is_empty() {
            for (number, row) in (0..).zip(&rows) {
                if let Ok(at) = survey
                    .faults
                    .binary_search_by_key(&row.text, |fault| fault.0)
                {
                    fault(number, survey.faults[at].1.clone())?;
                }
            }
        }
        Ok(Self {
            workers,
            texts,
            rows,
            survey,
            route,
            plan,
            effort: None,
        })
    }

    /// False for a row that is blank or could not be read.
    pub fn is_searched(&self, row: u32) -> bool {
        self.survey.fingerprints[self.rows[row as usize].text as usize] != UNREAD
    }

    /// The rows that match a row which is kept, in the order of the rows. `preference` lists every
    /// row, those that should rather be kept first.
    pub fn duplicates(
        self,
        preference: Vec<u32>,
        caller: &mut Caller<'_>,
    ) -> Result<Vec<Duplicate>> {
        let (mut verifier, mut workers, entry_of_row) =
            self.index(preference, Job::Pairs, caller)?;
        let (mut kept, mut fates) = (Vec::new(), Vec::new());
        memory::reserve(&mut kept, verifier.entries.len())?;
        memory::reserve(&mut fates, verifier.entries.len())?;
        for batch in batches(verifier.entries.len(), 2048) {
            for found in find(
                &mut verifier,
                &mut workers,
                batch,
                Need::OneKept(&kept),
                caller,
            )? {
                let fate = found
                    .matches
                    .into_iter()
                    .find(|&(other, _)| kept[other as usize]);
                let (keeper, score) = fate.unwrap_or((kept.len() as i64, 1.0));
                kept.push(fate.is_none());
                fates.push((verifier.entries[keeper as usize].first_row, score));
            }
        }
        drop((verifier, workers));
        matches::duplicates(&entry_of_row, &fates)
    }

    /// Every pair of rows at or above the threshold.
    pub fn pairs(self, caller: &mut Caller<'_>) -> Result<Matches> {
        self.matches(Job::Pairs, caller)
    }

    /// Every pair of a query and a target at or above the threshold.
    pub fn join(self, caller: &mut Caller<'_>) -> Result<Matches> {
        self.matches(Job::Join, caller)
    }

    /// The best `k` other rows for each row, at or above the threshold.
    pub fn neighbours(self, k: usize, caller: &mut Caller<'_>) -> Result<Matches> {
        self.matches(Job::Neighbours(k), caller)
    }

    /// `k` close rows for each row, in a fraction of the time that the best would take.
    pub fn likely_neighbours(mut self, k: usize, caller: &mut Caller<'_>) -> Result<Matches> {
        self.effort = Some(Effort::ROUGH);
        // Every text is scored many times, and forgetting the words forgets the texts too.
        let share = KEPT_OFTEN / 2 / self.workers.len();
        for Worker { reader, .. } in &mut self.workers {
            reader.word_bytes = reader.word_bytes.max(share);
        }
        self.neighbours(k, caller)
    }

    /// The best `k` targets for each query, at or above the threshold.
    pub fn best(self, k: usize, caller: &mut Caller<'_>) -> Result<Matches> {
        self.matches(Job::Best(k), caller)
    }

    fn matches(self, job: Job, caller: &mut Caller<'_>) -> Result<Matches> {
        let order = memory::collect(0..self.rows.len() as u32)?;
        let (mut verifier, mut workers, entry_of_row) = self.index(order, job, caller)?;
        let count = verifier.entries.len();
        let (need, each) = match job {
            Job::Pairs | Job::Join => (Need::All, count),
            Job::Neighbours(k) | Job::Best(k) => (Need::Best(k), k.min(count)),
        };
        // A few for each row are in step with the rows, and need no limit of their own.
        let most = MAX_MATCHES.max(if each <= 32 { each * count } else { 0 });
        let mut edges = Vec::new();
        for batch in batches(count, (8 * MAX_MATCHES / each.max(1)).clamp(256, 2048)) {
            let found = find(&mut verifier, &mut workers, batch.clone(), need, caller)?;
            for (entry, EntryMatches { matches: found, .. }) in batch.zip(found) {
                if edges.len() + found.len() > most {
                    return Err(invalid!(
                        "over the limit of 10,000,000 pairs of different texts; raise the threshold"
                    ));
                }
                memory::reserve(&mut edges, found.len())?;
                edges.extend(
                    found
                        .iter()
                        .map(|&(other, score)| (entry as u32, other as u32, score)),
                );
            }
        }
        drop((verifier, workers));
        Matches::new(entry_of_row, edges, job)
    }

    /// Folds the rows into entries in this order, and indexes those.
    fn index(self, mut order: Vec<u32>, job: Job, caller: &mut Caller<'_>) -> Result<Indexed<M>> {
        order.retain(|&row| self.is_searched(row));
        let Self {
            mut workers,
            texts,
            rows,
            survey,
            mut route,
            plan,
            effort,
        } = self;
        let (mut entries, entry_of_row) = rows::fold(&rows, order, texts.len())?;
        drop(rows);
        for (own, entry) in (0..).zip(&mut entries) {
            match (job, entry.side) {
                (Job::Pairs, _) => entry.targets.end = entry.targets.end.min(own),
                (Job::Join | Job::Best(_), Side::Target) => entry.targets = 0..0,
                _ => {}
            }
        }
        let wants_all = matches!(job, Job::Pairs | Job::Join);
        if plan.threshold <= 0.0 && (wants_all || plan.exact) {
            route = Route::Everything;
        }
        if !wants_all || !matches!(route, Route::Nearby { .. }) {
            let budget = KEPT_OFTEN / workers.len();
            (workers.iter_mut()).try_for_each(|worker| worker.reader.keep(&texts, budget))?;
        }
        let FirstPass {
            fingerprints,
            sketched,
            ..
        } = survey;
        let (twins, index) = caller.with_workers(&mut workers, 0.0, |workers| -> Result<_> {
            let twins = Postings::new(workers, (entries.len(), 2), |_, entry, keys, _| {
                keys.push(fingerprints[entries[entry as usize].text as usize]);
                Ok(())
            })?;
            let index = match route {
                Route::Everything => CandidateIndex::Everything,
                Route::Overlap {
                    offer,
                    seek,
                    shares,
                } => CandidateIndex::Overlap(PrefixFilter::new(
                    workers,
                    (&texts, &entries),
                    (offer, seek),
                    shares,
                )?),
                Route::Nearby { limits, .. } => {
                    let widest = entries.iter().map(|entry| entry.targets.len()).max();
                    let order = entries.iter().map(|entry| entry.text as usize);
                    CandidateIndex::Nearby(SketchIndex::new(
                        workers,
                        sketched,
                        order,
                        widest.unwrap_or(0),
                        (limits, effort.unwrap_or(Effort::new(&limits))),
                    )?)
                }
            };
            Ok((twins, index))
        })?;
        let Plan {
            threshold, exact, ..
        } = plan;
        let verifier = Verifier {
            texts,
            entries,
            index,
            fingerprints,
            twins,
            threshold,
            exact,
            hit_rates: HitRates::default(),
        };
        Ok((verifier, workers, entry_of_row))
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

/// The matches of each entry of `batch`.
fn find<M: Measure>(
    verifier: &mut Verifier<M>,
    workers: &mut [Worker<M>],
    batch: Range<usize>,
    need: Need<'_>,
    caller: &mut Caller<'_>,
) -> Result<Vec<EntryMatches>> {
    let mut matches = vec![EntryMatches::default(); batch.len()];
    let done = batch.start as f64 / verifier.entries.len() as f64;
    caller.with_workers(workers, done, |workers| {
        workers.for_each(&mut matches, |worker, at, found, stop| {
            *found = verifier.find(worker, (batch.start + at) as u32, need, stop)?;
            // The lists of a batch add up.
            if found.matches.len() > 64 {
                memory::headroom(0)
            } else {
                Ok(())
            }
        })
    })?;
    // Between batches alone, so that no result depends on the threads.
    (matches.iter()).for_each(|found| verifier.hit_rates.note(found.scored, found.wait));
    Ok(matches)
}
