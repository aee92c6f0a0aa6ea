//! The matches of one entry: its candidates, checked by the real measure.

use super::early_stop::HitRates;
use super::text_cache::TextCache;
use super::top_k::{Patience, TopK, Wanted, rank};
use crate::Result;
use crate::measures::Measure;
use crate::runtime::memory;
use crate::runtime::threads::StopSignal;
use crate::search::boilerplate::Trimmer;
use crate::search::candidates::postings::Postings;
use crate::search::candidates::prefix_filter::{self, PrefixFilter, PrefixWorker};
use crate::search::candidates::scope::Scope;
use crate::search::candidates::sketch_index::{self, SketchIndex};
use crate::search::rows::{DistinctTexts, Entry};
use crate::search::sketch::builder::SketchBuilder;
use crate::text::Key;

/// Unless all matches are wanted, this many texts that read as equal are enough to look at.
const ENOUGH_TWINS: usize = 256;

/// What one thread works with.
pub(crate) struct Worker<M: Measure> {
    pub reader: TextCache<M>,
    pub builder: SketchBuilder,
    pub trimmer: Trimmer,
    nearby: sketch_index::SketchScratch,
    overlap: prefix_filter::PrefixScratch,
    candidates: Vec<(f32, u32)>,
    tried: Vec<u32>,
}

impl<M: Measure> Worker<M> {
    pub fn new(reader: TextCache<M>) -> Self {
        Self {
            reader,
            builder: Default::default(),
            trimmer: Default::default(),
            nearby: Default::default(),
            overlap: Default::default(),
            candidates: Vec::new(),
            tried: Vec::new(),
        }
    }
}

impl<M: Measure> AsMut<sketch_index::SketchScratch> for Worker<M> {
    fn as_mut(&mut self) -> &mut sketch_index::SketchScratch {
        &mut self.nearby
    }
}

impl<M: Measure> PrefixWorker<M> for Worker<M> {
    fn hands(&mut self) -> (&mut TextCache<M>, &mut prefix_filter::PrefixScratch) {
        (&mut self.reader, &mut self.overlap)
    }
}

/// Which of an entry's matches are wanted.
#[derive(Clone, Copy)]
pub(crate) enum Need<'a> {
    All,
    Best(usize),
    /// One among the first entries that are marked as kept. Failing that, all those among the later
    /// entries, whose fate is not yet known.
    OneKept(&'a [bool]),
}

/// Where candidates come from.
#[expect(clippy::large_enum_variant, reason = "a search has only one")]
pub(crate) enum CandidateIndex<M: Measure> {
    Everything,
    Overlap(PrefixFilter<M>),
    Nearby(SketchIndex),
}

/// What the threads share.
pub(crate) struct Verifier<M: Measure> {
    pub texts: DistinctTexts,
    pub entries: Vec<Entry>,
    pub index: CandidateIndex<M>,
    /// A key for each text, which is equal for those that read as equal, and the entries by it.
    pub fingerprints: Vec<Key>,
    pub twins: Postings,
    pub threshold: f64,
    pub exact: bool,
    pub hit_rates: HitRates,
}

/// What the search of one entry gave.
#[derive(Clone, Default)]
pub(crate) struct EntryMatches {
    /// Entries and their scores, the best first.
    pub matches: Vec<(i64, f64)>,
    /// For [`HitRates::note`].
    pub scored: usize,
    pub wait: Option<usize>,
}

impl EntryMatches {
    fn new(best: TopK, tried: &[u32]) -> Self {
        Self {
            scored: tried.len(),
            wait: best.wait,
            matches: best.into_matches(),
        }
    }
}

impl<M: Measure> Verifier<M> {
    /// The entry's matches among its targets.
    pub fn find(
        &self,
        worker: &mut Worker<M>,
        entry: u32,
        need: Need<'_>,
        stop: &mut StopSignal<'_>,
    ) -> Result<EntryMatches> {
        let Entry { text, targets, .. } = &self.entries[entry as usize];
        if targets.is_empty() {
            return Ok(EntryMatches::default());
        }
        let (k, kept) = match need {
            Need::All => (None, &[][..]),
            Need::Best(k) => (Some(k), &[][..]),
            Need::OneKept(kept) => (None, kept),
        };
        let at_least = self.threshold;
        let (mut best, mut keeper) = (
            TopK::new(Wanted { k, at_least }),
            TopK::new(Wanted {
                k: Some(1),
                at_least,
            }),
        );
        let mut scope = Scope {
            entry,
            range: targets.clone(),
            kept,
            matches: 0,
            most: k.map(|k| k.saturating_mul(6).saturating_add(100)),
        };
        worker.tried.clear();
        loop {
            let patience = self.candidates(worker, &scope, need)?;
            let Worker {
                reader,
                candidates,
                tried,
                ..
            } = worker;
            let mut score = |other: i64| {
                stop.check()?;
                memory::push(tried, other as u32)?;
                let pair = [*text, self.entries[other as usize].text];
                reader
                    .score(&self.texts, pair, at_least, stop.store)
                    .map(Some)
            };
            let ranked = |settled: bool| {
                let all = candidates
                    .iter()
                    .map(|&(closeness, other)| (closeness, i64::from(other)));
                all.filter(move |one| (one.1 < kept.len() as i64) == settled)
            };
            keeper.go_through(
                ranked(true),
                Patience {
                    outdone: 0,
                    ..patience
                },
                &mut score,
            )?;
            if keeper.len() > 0 {
                return Ok(EntryMatches::new(keeper, tried));
            }
            best.go_through(ranked(false), patience, &mut score)?;
            let is_complete = k.is_some() || !matches!(self.index, CandidateIndex::Nearby(_));
            if is_complete || best.len() <= 2 * scope.matches {
                return Ok(EntryMatches::new(best, tried));
            }
            scope.matches = best.len();
        }
    }

    /// Ranks the candidates that are not yet tried, and tells how patiently to try them.
    fn candidates(
        &self,
        worker: &mut Worker<M>,
        scope: &Scope<'_>,
        need: Need<'_>,
    ) -> Result<Patience> {
        let Worker {
            reader,
            nearby,
            overlap,
            candidates,
            tried,
            ..
        } = worker;
        let text = self.entries[scope.entry as usize].text;
        let mut patience = Patience::ENDLESS;
        candidates.clear();
        match &self.index {
            CandidateIndex::Everything => {
                memory::reserve(candidates, scope.range.len())?;
                candidates.extend(scope.range.clone().map(|other| (0.0, other)));
            }
            CandidateIndex::Overlap(index) => {
                index.candidates(
                    (reader, overlap),
                    (&self.texts, text),
                    &scope.range,
                    candidates,
                )?;
                if let Some(most) = scope.most.filter(|_| !self.exact) {
                    patience.outdone = most;
                }
            }
            CandidateIndex::Nearby(index) => {
                index.candidates(scope, nearby, candidates)?;
                patience = index.patience(scope, self.hit_rates.failures());
            }
        }
        // Texts that read as equal score 1, whatever an index makes of them.
        let mut twins = self
            .twins
            .list(self.fingerprints[text as usize], &scope.range);
        if !matches!(need, Need::All) {
            twins = &twins[..twins.len().min(ENOUGH_TWINS)];
        }
        if !twins.is_empty() {
            candidates.retain(|one| {
                twins
                    .binary_search_by_key(&one.1, |twin| twin.entry())
                    .is_err()
            });
            memory::reserve(candidates, twins.len())?;
            candidates.extend(twins.iter().map(|twin| (f32::INFINITY, twin.entry())));
        }
        tried.sort_unstable();
        candidates.retain(|&(_, other)| scope.wants(other) && tried.binary_search(&other).is_err());
        rank(candidates);
        Ok(patience)
    }
}
