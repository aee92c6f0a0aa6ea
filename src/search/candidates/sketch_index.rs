//! Candidates by their sketches, which may miss a few pairs.
//!
//! Two indexes propose entries: [term sets](super::term_sets) those that share words, and an
//! [inverted file](super::ivf) those with like vectors. The close ones among them are candidates.

use super::ivf::{self, Ivf, Probes};
use super::postings::Postings;
use super::scope::{Patience, Scope};
use super::term_sets::{Breadth, DocumentFrequencies, TermSets};
use crate::Result;
use crate::runtime::memory;
use crate::runtime::threads::Workers;
use crate::search::rows::Entry;
use crate::search::sketch::Sketch;
use crate::search::sketch::quantiser::{self, Bits};
use crate::search::sketch::store::{ClosenessWeights, SketchStore, StoredSketch};
use crate::search::sketch::term::WeightedTerm;
use crate::text::Key;
use smallvec::SmallVec;

/// Closeness runs this far under the cosine that the signs alone estimate.
const SIGNS_MARGIN: f32 = 0.05;
const NO_CORE: u32 = u32::MAX;
/// A core of less weight than this says too little to keep two texts apart.
const SLIGHT: f32 = 2.0 * WeightedTerm::TYPICAL as f32;

/// What a measure says of its candidates.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) weights: ClosenessWeights,
    /// The least closeness that is worth a look.
    pub(crate) floor: f32,
    /// How far each failure raises it, and how far the first match lowers it.
    pub(crate) step: f32,
    pub(crate) reward: f32,
    /// An entry with nothing over the floor tries its closest, if that is under by no more than this.
    pub(crate) grace: f32,
    /// The weight of words on one side alone beyond which a match is rare, if there is such.
    pub(crate) allowance: Option<f32>,
    /// Whether its sketches have vectors.
    pub(crate) vectors: bool,
    /// Whether numbers that differ keep a pair under the threshold.
    pub(crate) numbers: bool,
    /// Whether the measure judges only what is left when shared text is set aside.
    pub(crate) trims: bool,
}

/// Up to this many entries all meet, and up to so many an index is not worth a look if there is one.
const FEW: usize = 2000;
const VERY_FEW: usize = 200;
/// Matches lower an entry's floor by at most this many times the reward for the first.
const MOST_REWARDS: f32 = 2.0;
/// What only its vector brings shares few words, and so needs signs that are this much closer.
const CELLS_MARGIN: u32 = 10;

/// How much work an entry usually takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    breadth: Breadth,
    /// The postings that it goes through.
    postings: usize,
    /// The cells that it scans, and the entries that they bring.
    cells: usize,
    brought: usize,
    /// Up to this many entries, all meet.
    few: usize,
    /// The most that get an exact closeness, repeats included.
    rescored: usize,
    /// As in [`Patience`].
    outdone: usize,
}

impl Effort {
    /// For some close entries, where the very closest are not needed.
    pub const ROUGH: Self = Self {
        breadth: Breadth {
            list: 100.0,
            paths: 8,
            skipped: 0.8,
        },
        postings: 120,
        cells: 8,
        brought: 60,
        few: 600,
        rescored: 60,
        outdone: 0,
    };

    /// For pairs that are much alike, or for the best of those that may not be.
    pub fn new(limits: &Limits) -> Self {
        // Without cells, words have to bring every candidate.
        let words = if limits.vectors { 1 } else { 2 };
        if limits.floor >= 0.25 {
            Self {
                breadth: Breadth {
                    list: 30.0,
                    paths: 12 * words,
                    skipped: 0.6,
                },
                postings: 300 * words,
                cells: 10,
                brought: 60,
                few: FEW,
                rescored: usize::MAX,
                outdone: 8,
            }
        } else {
            Self {
                breadth: Breadth {
                    list: 200.0,
                    paths: 16,
                    skipped: 0.8,
                },
                postings: 1000,
                cells: 40,
                brought: 400,
                few: FEW,
                rescored: usize::MAX,
                outdone: 8,
            }
        }
    }
}

/// The sketches of whole texts, and of the cores that are left of some without their boilerplate.
#[derive(Default)]
pub(crate) struct TableSketches {
    /// Each is linked to its core.
    wholes: SketchStore,
    /// Each is linked to a hash of its boilerplate.
    cores: SketchStore,
}

impl TableSketches {
    pub fn reserve(&mut self, texts: usize) -> Result<()> {
        self.wholes.reserve(texts)
    }

    pub fn push(&mut self, whole: &Sketch, core: Option<(Sketch, Key)>) -> Result<()> {
        let mut link = NO_CORE;
        if let Some((core, boilerplate)) = &core {
            link = self.cores.len() as u32;
            self.cores
                .put(self.cores.len(), core, boilerplate.0 as u32)?;
        }
        self.wholes.put(self.wholes.len(), whole, link)
    }

    pub fn append(&mut self, other: &mut Self) -> Result<()> {
        for header in other
            .wholes
            .headers
            .iter_mut()
            .filter(|header| header.link != NO_CORE)
        {
            header.link += self.cores.len() as u32;
        }
        self.wholes.append(&mut other.wholes)?;
        self.cores.append(&mut other.cores)
    }

    #[inline(always)]
    fn core(&self, whole: StoredSketch<'_>) -> Option<StoredSketch<'_>> {
        (whole.header.link != NO_CORE).then(|| self.cores.at(whole.header.link))
    }

    /// The signs of what an entry says besides its boilerplate.
    #[inline(always)]
    fn signs(&self, entry: u32) -> &Bits {
        let whole = self.wholes.at(entry);
        let core = self.core(whole).filter(|core| core.weight() > SLIGHT);
        core.unwrap_or(whole).signs
    }
}

#[derive(Default)]
pub(crate) struct SketchScratch {
    cells: ivf::IvfScratch,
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
        effort: Effort,
    ) -> Result<Self> {
        (sketches.wholes).arrange(entries.iter().map(|entry| entry.text as usize))?;
        let needs_index = entries.iter().any(|entry| entry.targets.len() > effort.few);
        let entries = entries.len();
        let mut index = Self {
            counts: DocumentFrequencies::new(
                (0..entries as u32).map(|entry| sketches.wholes.at(entry).terms().iter().copied()),
            )?,
            sketches,
            postings: None,
            cells: None,
            limits,
            effort,
        };
        if needs_index {
            let postings = Postings::with_scratch(workers, entries, 2, |_, sets, entry, keys| {
                index.keys(entry, sets, keys);
                Ok(())
            });
            index.postings = Some(postings?);
            if limits.vectors {
                let cells = Ivf::new(workers, entries, |entry| index.sketches.signs(entry));
                index.cells = Some(cells?);
            }
        }
        Ok(index)
    }

    /// The least closeness that is worth a look.
    fn floor(&self, scope: &Scope<'_>) -> f32 {
        let rewards = (scope.matches as f32).sqrt().min(MOST_REWARDS);
        self.limits.floor - self.limits.reward * rewards
    }

    fn patience(&self, scope: &Scope<'_>) -> Patience {
        Patience {
            floor: self.floor(scope),
            step: self.limits.step,
            failures: scope.failures,
            earned: 6,
            outdone: self.effort.outdone,
        }
    }

    fn keys(&self, entry: u32, paths: &mut TermSets, keys: &mut Vec<Key>) {
        let whole = self.sketches.wholes.at(entry);
        paths.keys(whole.terms(), &self.counts, self.effort.breadth, keys);
        if let Some(core) = self.sketches.core(whole) {
            paths.keys(core.terms(), &self.counts, self.effort.breadth, keys);
            keys.sort_unstable();
            keys.dedup();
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
        let (floor, reach) = (self.floor(scope), |floor| {
            quantiser::reach(floor + SIGNS_MARGIN)
        });
        if self.postings.is_some() && scope.range.len() > VERY_FEW {
            self.probe_term_sets(scope, scratch)?;
            self.probe_cells(scope, reach(floor), scratch)?;
        } else {
            (scratch.met).extend(scope.range.clone().filter(|&other| scope.wants(other)));
        }
        scratch.near.clear();
        memory::reserve(&mut scratch.near, scratch.met.len())?;
        memory::reserve(found, scratch.met.len())?;
        let least = floor.min(self.limits.floor - self.limits.grace);
        sift(self, scope, (least, reach(least) as i32), scratch, found);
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
        let Effort {
            cells,
            brought,
            rescored,
            ..
        } = self.effort;
        let scan = Probes {
            cells: cells * (1 + scope.matches).isqrt().min(4),
            entries: (brought * (1 + scope.matches)).max(scope.most.unwrap_or(0).min(rescored)),
            reach: reach.saturating_sub(CELLS_MARGIN).min(254) as u8,
        };
        let own = self.sketches.signs(scope.entry);
        (self.cells.iter()).try_for_each(|cells| {
            cells.probe(own, scope, scan, &mut scratch.cells, &mut scratch.met)
        })
    }
}

/// Puts in `found` those of the entries met that are close.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi2"))]
fn sift(
    index: &SketchIndex,
    scope: &Scope<'_>,
    (floor, reach): (f32, i32),
    scratch: &mut SketchScratch,
    found: &mut Vec<(f32, u32)>,
) {
    const AHEAD: usize = 16;
    let (SketchScratch { met, near, .. }, sketches) = (scratch, &index.sketches);
    let (
        wholes,
        Limits {
            weights, numbers, ..
        },
    ) = (&sketches.wholes, index.limits);
    // The members of a cluster are often put in very different words.
    let allowance = index.limits.allowance.filter(|_| scope.matches == 0);
    let own = wholes.at(scope.entry);
    let own_core = sketches.core(own);
    // Two cores, and whether they decide alone: they were left by the same boilerplate.
    let cores = |other| {
        let (a, b) = own_core.and_then(|core| Some((core, sketches.core(other)?)))?;
        Some((
            a,
            b,
            a.header.link == b.header.link && a.weight().max(b.weight()) > SLIGHT,
        ))
    };

    (met.iter().take(AHEAD)).for_each(|&other| wholes.at(other).prefetch_header());
    for (at, &entry) in met.iter().enumerate() {
        if let Some(&ahead) = met.get(at + AHEAD) {
            wholes.at(ahead).prefetch_header();
        }
        let (a, b) = match cores(wholes.at(entry)) {
            Some((a, b, true)) => (a, b),
            _ => (own, wholes.at(entry)),
        };
        let distance = a.rough_distance(b, weights);
        if (distance <= reach) & (a.numbers_agree(b) | !numbers) {
            b.prefetch_body();
            near.push((distance, entry));
        }
    }
    if near.len() > index.effort.rescored {
        near.select_nth_unstable(index.effort.rescored);
        near.truncate(index.effort.rescored);
    }
    near.sort_unstable();
    near.dedup();
    for &(_, entry) in near.iter().take(scope.most.unwrap_or(usize::MAX)) {
        let other = wholes.at(entry);
        let closeness = match cores(other) {
            None => own.strict_closeness(other, weights, floor, allowance),
            Some((a, b, true)) => a.strict_closeness(b, weights, floor, allowance),
            Some((a, b, false)) => {
                let whole = own.closeness(other, weights);
                whole.min((0.5 * (whole + a.closeness(b, weights))).max(index.limits.floor))
            }
        };
        if closeness >= floor {
            found.push((closeness, entry));
        }
    }
}
