//! Candidates by their sketches, which may miss a few pairs.
//!
//! Two indexes propose entries: [term sets](super::term_sets) those that share words, and an
//! [inverted file](super::ivf) those with like vectors. The close ones among them are candidates.

use super::closeness::{Limits, Sieve, TableSketches, sift};
use super::ivf::{Ivf, Probes};
use super::postings::Postings;
use super::scope::{Patience, Scope};
use super::term_sets::{Breadth, DocumentFrequencies, EMPTY, TermSets};
use crate::Result;
use crate::runtime::memory;
use crate::runtime::threads::Workers;
use crate::search::rows::Entry;
use crate::text::Key;
use smallvec::SmallVec;

/// Up to this many entries, all sketches are compared and no index is built.
const FEW: usize = 2000;
/// A group of no more entries than this does without the indexes too.
const VERY_FEW: usize = 200;
/// Where any one match will do, an outline's is among the first: each failure counts this many times.
const HASTE: f32 = 7.0;
/// Each match lets an entry scan as many cells again, up to this many times the usual.
const WIDEST: usize = 10;

/// How much work an entry usually takes.
#[derive(Debug, Clone, Copy)]
struct Effort {
    breadth: Breadth,
    /// The postings that it goes through.
    postings: usize,
    /// The cells that it scans, and the entries that they bring.
    cells: usize,
    brought: usize,
}

impl Effort {
    /// For pairs that are much alike, or for the best of those that may not be.
    fn new(limits: &Limits) -> Self {
        // Without cells, words have to bring every candidate.
        let words = if limits.vectors { 1 } else { 2 };
        let (list, paths, skipped, spare, postings, cells, brought) = match limits.floor >= 0.25 {
            true if limits.strict => (40.0, 16, 0.55, 1.0, 400, 8, 80),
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
    paths: TermSets,
    keys: Vec<Key>,
    met: Vec<u32>,
    near: Vec<(i32, u32)>,
}

pub(crate) struct SketchIndex {
    sketches: TableSketches,
    counts: DocumentFrequencies,
    postings: Option<Postings>,
    cells: Option<Ivf>,
    limits: Limits,
    effort: Effort,
}

impl SketchIndex {
    pub fn new<S: Send>(
        workers: &mut Workers<'_, S>,
        mut sketches: TableSketches,
        entries: &[Entry],
        limits: Limits,
    ) -> Result<Self> {
        sketches.arrange(entries.iter().map(|entry| entry.text as usize))?;
        let needs_index = entries.iter().any(|entry| entry.targets.len() > FEW);
        let entries = entries.len();
        let terms = |entry| sketches.terms(entry).flatten().copied();
        let mut index = Self {
            counts: DocumentFrequencies::new((0..entries as u32).map(terms))?,
            sketches,
            postings: None,
            cells: None,
            limits,
            effort: Effort::new(&limits),
        };
        if needs_index {
            let postings = Postings::with_scratch(workers, entries, 2, |_, sets, entry, keys| {
                index.keys(entry, sets, keys);
                Ok(())
            });
            index.postings = Some(postings?);
            if limits.vectors {
                let cells = Ivf::new(workers, entries, &|entry| *index.sketches.gist(entry).signs);
                index.cells = Some(cells?);
            }
        }
        Ok(index)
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

    fn keys(&self, entry: u32, paths: &mut TermSets, keys: &mut Vec<Key>) {
        let weight = Some(self.sketches.gist(entry).weight());
        for terms in self.sketches.terms(entry) {
            paths.keys(terms, weight, &self.counts, self.effort.breadth, keys);
        }
        // An outline has no function words, so every brief text would be on that one list.
        if self.limits.strict {
            keys.retain(|&key| key != EMPTY);
        }
    }

    /// Puts the candidates in `found`, which is empty, in no order.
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
        if self.postings.is_some() && scope.range.len() > VERY_FEW {
            self.probe_term_sets(scope, scratch)?;
            if let Some(reach) = sieve.reach(floor) {
                self.probe_cells(scope, reach, scratch)?;
            }
        } else {
            (scratch.met).extend(scope.range.clone().filter(|&other| scope.wants(other)));
        }
        let SketchScratch { met, near, .. } = scratch;
        memory::reserve(near, met.len())?;
        memory::reserve(found, met.len())?;
        let most = scope.most.unwrap_or(usize::MAX);
        sift(&sieve, met, most, near, found);
        let closest = found
            .iter_mut()
            .reduce(|a, b| if b.0 > a.0 { b } else { a });
        if let Some((closeness, _)) = closest {
            *closeness = closeness.max(floor);
        }
        found.retain(|one| one.0 >= floor);
        Ok(self.patience(scope))
    }

    /// Goes through the shortest lists first.
    fn probe_term_sets(&self, scope: &Scope<'_>, scratch: &mut SketchScratch) -> Result<()> {
        let SketchScratch {
            paths, keys, met, ..
        } = scratch;
        keys.clear();
        self.keys(scope.entry, paths, keys);
        let lists = self
            .postings
            .iter()
            .flat_map(|all| all.lists(keys, &scope.range));
        let mut lists: SmallVec<[_; 64]> = lists.map(|list| list.1).collect();
        lists.sort_unstable_by_key(|list| list.len());
        let budget = self.effort.postings * (2 + scope.matches) / 2;
        for list in lists {
            let part = scope.part(list, |one| one.entry(), budget.saturating_sub(met.len()));
            memory::reserve(met, part.len())?;
            let entries = list[part].iter().map(|one| one.entry());
            met.extend(entries.filter(|&other| scope.wants(other)));
        }
        Ok(())
    }

    fn probe_cells(
        &self,
        scope: &Scope<'_>,
        reach: u32,
        scratch: &mut SketchScratch,
    ) -> Result<()> {
        let Effort { cells, brought, .. } = self.effort;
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
