//! Candidates by their sketches, which may miss a few pairs.
//!
//! Two indexes propose entries: [term sets](super::term_sets) those that share words, and an
//! [inverted file](super::ivf) those with like vectors. The close ones among them are candidates.

use super::closeness::{Limits, Sieve, is_found_by_vector, sift};
use super::ivf::{Ivf, Probes};
use super::scope::{Patience, Scope};
use super::self_join::SelfJoin;
use super::term_sets::{Breadth, DocumentFrequencies, EMPTY, TermSets};
use crate::Result;
use crate::runtime::memory;
use crate::runtime::prefetch::prefetch;
use crate::runtime::threads::Workers;
use crate::search::rows::Entry;
use crate::search::sketch::table::TableSketches;
use smallvec::SmallVec;

/// Up to this many entries, all sketches are compared and no index is built.
const FEW: usize = 2000;
/// A group of no more entries than this does without the indexes too.
const VERY_FEW: usize = 200;
/// Where any one match will do, an outline's is among the first: each failure counts this many times.
const HASTE: f32 = 5.0;
/// Each match lets an entry scan as many cells again, up to this many times the usual.
const WIDEST: usize = 5;

/// How much work an entry usually takes.
#[derive(Debug, Clone, Copy)]
struct SearchEffort {
    breadth: Breadth,
    /// The postings that it goes through.
    postings: usize,
    /// The cells that it scans, and the entries that they bring.
    cells: usize,
    brought: usize,
}

impl SearchEffort {
    /// For pairs that are much alike, or for the best of those that may not be.
    fn new(limits: &Limits) -> Self {
        // Without cells, words have to bring every candidate.
        let words = if limits.vectors { 1 } else { 2 };
        let (list, paths, skipped, spare, postings, cells, brought) = match limits.floor >= 0.25 {
            true if limits.strict => (40.0, 16, 0.55, 1.0, 500, 16, 80),
            true => (20.0, 12 * words, 0.6, 0.5, 300 * words, 8, 150),
            false => (200.0, 16, 0.8, 0.5, 1000, 40, 400),
        };
        Self {
            breadth: Breadth {
                list,
                paths,
                skipped,
                spare,
            },
            postings,
            cells,
            brought,
        }
    }
}

#[derive(Default)]
pub(crate) struct SketchScratch {
    cells: Vec<u32>,
    met: Vec<u32>,
    repeats: RepeatFilter,
    near: Vec<(f32, u32)>,
}

/// Turns away most of the entries that one search meets again.
struct RepeatFilter {
    /// The number of the search above the entry that last fell in each slot.
    slots: Box<[u64; 1024]>,
    search: u64,
}

impl Default for RepeatFilter {
    fn default() -> Self {
        Self {
            slots: Box::new([0; 1024]),
            search: 0,
        }
    }
}

impl RepeatFilter {
    #[inline(always)]
    fn is_new(&mut self, entry: u32) -> bool {
        let (mark, count) = (self.search << 32 | u64::from(entry), self.slots.len());
        std::mem::replace(&mut self.slots[entry as usize % count], mark) != mark
    }
}

pub(crate) struct SketchIndex {
    sketches: TableSketches,
    term_sets: Option<SelfJoin>,
    cells: Option<Ivf>,
    limits: Limits,
    effort: SearchEffort,
}

impl SketchIndex {
    pub fn new<S: Send>(
        workers: &mut Workers<'_, S>,
        mut sketches: TableSketches,
        entries: &[Entry],
        limits: Limits,
    ) -> Result<Self> {
        sketches.arrange(entries.iter().map(|entry| entry.text as usize))?;
        let mut index = Self {
            sketches,
            term_sets: None,
            cells: None,
            limits,
            effort: SearchEffort::new(&limits),
        };
        if entries.iter().any(|entry| entry.targets.len() > FEW) {
            index.term_sets = Some(index.join_term_sets(workers, entries.len())?);
            if limits.vectors {
                index.cells = index.cluster(workers, entries.len())?;
            }
        }
        Ok(index)
    }

    fn cluster<S: Send>(
        &self,
        workers: &mut Workers<'_, S>,
        entries: usize,
    ) -> Result<Option<Ivf>> {
        let members = (0..entries as u32).filter(|&it| is_found_by_vector(self.sketches.gist(it)));
        let (members, signs) = (memory::collect(members)?, &|it| {
            *self.sketches.gist(it).signs
        });
        (!members.is_empty())
            .then(|| Ivf::new(workers, &members, signs))
            .transpose()
    }

    fn join_term_sets<S: Send>(
        &self,
        workers: &mut Workers<'_, S>,
        entries: usize,
    ) -> Result<SelfJoin> {
        let terms = |entry| self.sketches.terms(entry).flatten().copied();
        let counts = DocumentFrequencies::new((0..entries as u32).map(terms))?;
        SelfJoin::new(workers, entries, |sets: &mut TermSets, entry, keys| {
            let weight = Some(self.sketches.gist(entry).weight());
            for terms in self.sketches.terms(entry) {
                sets.keys(terms, weight, &counts, self.effort.breadth, keys);
            }
            // An outline has no function words, so every brief text would be on that one list.
            if self.limits.strict {
                keys.retain(|&key| key != EMPTY);
            }
        })
    }

    /// The least closeness that is worth a look.
    fn floor(&self, scope: &Scope<'_>) -> f32 {
        let Limits { floor, slack, .. } = self.limits;
        floor - slack * scope.slack - self.limits.reward(scope.matches)
    }

    fn patience(&self, scope: &Scope<'_>) -> Patience {
        let wants_one = self.limits.strict && !scope.kept.is_empty();
        Patience {
            floor: self.floor(scope),
            step: self.limits.step * if wants_one { HASTE } else { 1.0 },
            failures: scope.failures,
            earned: 6,
            outdone: 8,
        }
    }

    /// Puts the candidates in `found`, which is empty.
    pub fn candidates(
        &self,
        scope: &Scope<'_>,
        scratch: &mut SketchScratch,
        found: &mut Vec<(f32, u32)>,
    ) -> Result<Patience> {
        scratch.met.clear();
        let floor = self.floor(scope);
        let least = floor - self.limits.grace * f32::from(scope.matches == 0);
        let sieve = Sieve::new(&self.sketches, &self.limits, scope, least);
        if let Some(sets) = (self.term_sets.as_ref()).filter(|_| scope.range.len() > VERY_FEW) {
            self.probe_term_sets(sets, scope, scratch)?;
            if let Some(reach) = sieve.reach(floor) {
                self.probe_cells(scope, reach, scratch)?;
            }
        } else {
            (scratch.met).extend(scope.range.clone().filter(|&other| scope.wants(other)));
        }
        let SketchScratch { met, near, .. } = scratch;
        memory::reserve(near, met.len() + scope.friends.len())?;
        memory::reserve(found, met.len() + scope.friends.len())?;
        let most = scope.most.unwrap_or(usize::MAX);
        sift(&sieve, met, most, near, found);
        let closest = (found.iter_mut()).reduce(|a, b| if b.0 > a.0 { b } else { a });
        if let Some((closest, _)) = closest {
            *closest = closest.max(floor);
        }
        found.retain(|one| one.0 >= floor);
        Ok(self.patience(scope))
    }

    /// Goes through the shortest lists first.
    fn probe_term_sets(
        &self,
        sets: &SelfJoin,
        scope: &Scope<'_>,
        SketchScratch { met, repeats, .. }: &mut SketchScratch,
    ) -> Result<()> {
        /// The entries in a cache line, and the most that are asked for at once.
        const AHEAD: [usize; 2] = [16, 128];
        let mut lists: SmallVec<[_; 64]> = sets.lists(scope.entry).collect();
        for list in &lists {
            (list.iter().take(AHEAD[1]).step_by(AHEAD[0]).skip(1)).for_each(prefetch);
        }
        (lists.iter_mut()).for_each(|list| *list = &list[scope.part(list, |&it| it, list.len())]);
        let budget = self.effort.postings * (2 + scope.matches) / 2;
        if lists.iter().map(|list| list.len()).sum::<usize>() > budget {
            lists.sort_by_key(|list| list.len());
        }
        repeats.search += 1;
        for list in lists {
            let part = &list[scope.part(list, |&it| it, budget.saturating_sub(met.len()))];
            memory::extend(met, part)?;
            if scope.kept.is_large() {
                part.iter().for_each(|&it| scope.kept.prefetch(it as usize));
            }
            let mut count = met.len() - part.len();
            for &other in part {
                met[count] = other;
                count += usize::from(repeats.is_new(other) & scope.wants(other));
            }
            met.truncate(count);
        }
        Ok(())
    }

    fn probe_cells(
        &self,
        scope: &Scope<'_>,
        reach: u32,
        scratch: &mut SketchScratch,
    ) -> Result<()> {
        let SearchEffort { cells, brought, .. } = self.effort;
        let scan = Probes {
            cells: cells * (1 + scope.matches).min(WIDEST),
            entries: (brought * (1 + scope.matches)).max(scope.most.unwrap_or(0)),
            reach,
        };
        let own = self.sketches.gist(scope.entry).signs;
        (self.cells.iter()).try_for_each(|cells| {
            cells.probe(own, scope, scan, &mut scratch.cells, &mut scratch.met)
        })
    }
}
