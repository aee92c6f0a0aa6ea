//! Candidates by their sketches, which may miss a few pairs.
//!
//! Texts meet under the keys of [`paths`](super::paths). Of those that meet, the close ones are
//! candidates.

use super::memory;
use super::paths::{Breadth, Counts, Paths};
use super::postings::{Posting, Postings};
use super::ranking::Patience;
use super::shelf::{Gauge, Shelf, Shelved};
use super::signs;
use super::sketch::Sketch;
use super::term::Term;
use super::workers::Crew;
use crate::Result;
use crate::text::Key;
use smallvec::SmallVec;
use std::ops::Range;

/// Closeness runs this far under the cosine that the signs alone estimate.
const SIGNS_MARGIN: f32 = 0.05;
const NO_CORE: u32 = u32::MAX;
/// A core of less weight than this says too little to keep two texts apart.
const SLIGHT: f32 = 2.0 * Term::TYPICAL as f32;

/// What a measure says of its candidates.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub(super) gauge: Gauge,
    /// The least closeness that is worth a look.
    pub(super) floor: f32,
    /// How far each failure raises it.
    pub(super) step: f32,
    /// Whether numbers that differ keep a pair under the threshold.
    pub(super) numbers: bool,
    /// Whether the measure judges only what is left when shared text is set aside.
    pub(super) trims: bool,
}

/// How much work an entry may take.
#[derive(Debug, Clone, Copy)]
pub(super) struct Effort {
    breadth: Breadth,
    /// Up to this many entries, all meet.
    few: usize,
    /// The postings that an entry goes through, and how many more each match earns it.
    pub postings: usize,
    pub earned: usize,
}

impl Effort {
    /// For pairs that share most of their words, or for the best of those that may share few.
    pub fn new(floor: f32) -> Self {
        if floor >= 0.35 {
            Self {
                breadth: Breadth {
                    list: 30.0,
                    paths: 20,
                    skipped: 0.6,
                },
                few: 2000,
                postings: 400,
                earned: 200,
            }
        } else {
            Self {
                breadth: Breadth {
                    list: 300.0,
                    paths: 32,
                    skipped: 0.8,
                },
                few: 8000,
                postings: 2000,
                earned: 200,
            }
        }
    }
}

/// The sketches of whole texts, and of the cores that are left of some without their boilerplate.
#[derive(Default)]
pub(super) struct Sketched {
    /// Each is linked to its core.
    wholes: Shelf,
    /// Each is linked to a hash of its boilerplate.
    cores: Shelf,
}

impl Sketched {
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
        for label in other
            .wholes
            .labels
            .iter_mut()
            .filter(|label| label.link != NO_CORE)
        {
            label.link += self.cores.len() as u32;
        }
        self.wholes.append(&mut other.wholes)?;
        self.cores.append(&mut other.cores)
    }

    #[inline(always)]
    fn core(&self, whole: Shelved<'_>) -> Option<Shelved<'_>> {
        (whole.label.link != NO_CORE).then(|| self.cores.at(whole.label.link))
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    paths: Paths,
    keys: Vec<Key>,
    met: Vec<u32>,
    near: Vec<(i32, u32)>,
}

/// Which entries are sought for one entry.
pub(super) struct Sought<'a> {
    pub entry: u32,
    pub range: Range<u32>,
    /// Whether each of the first entries is kept. Those that are not are passed over.
    pub kept: &'a [bool],
    /// The most postings to go through, and the most candidates to give.
    pub budget: usize,
    pub most: usize,
}

pub(super) struct Nearby {
    sketched: Sketched,
    counts: Counts,
    postings: Option<Postings>,
    limits: Limits,
    pub effort: Effort,
}

impl Nearby {
    /// An index of entries that have the `texts` of these numbers, and look among at most `widest`.
    pub fn new<S: Send + AsMut<Scratch>>(
        crew: &mut Crew<'_, S>,
        mut sketched: Sketched,
        texts: impl Iterator<Item = usize> + Clone,
        widest: usize,
        limits: Limits,
    ) -> Result<Self> {
        sketched.wholes.arrange(texts)?;
        let entries = sketched.wholes.len();
        let mut index = Self {
            counts: Counts::new(
                (0..entries as u32).map(|entry| sketched.wholes.at(entry).terms().iter().copied()),
            )?,
            sketched,
            postings: None,
            limits,
            effort: Effort::new(limits.floor),
        };
        if widest > index.effort.few {
            let postings = Postings::new(crew, (entries, 2), |state, entry, keys, _| {
                index.keys(entry, &mut state.as_mut().paths, keys);
                Ok(())
            });
            index.postings = Some(postings?);
        }
        Ok(index)
    }

    pub fn patience(&self) -> Patience {
        Patience {
            floor: self.limits.floor,
            step: self.limits.step,
            failures: 50,
            earned: 1,
            outdone: 8,
        }
    }

    fn keys(&self, entry: u32, paths: &mut Paths, keys: &mut Vec<Key>) {
        let whole = self.sketched.wholes.at(entry);
        paths.keys(whole.terms(), &self.counts, self.effort.breadth, keys);
        if let Some(core) = self.sketched.core(whole) {
            paths.keys(core.terms(), &self.counts, self.effort.breadth, keys);
            keys.sort_unstable();
            keys.dedup();
        }
    }

    /// Adds the candidates to `found`, in no order. Returns false if the budget left some unseen.
    pub fn candidates(
        &self,
        sought: &Sought<'_>,
        scratch: &mut Scratch,
        found: &mut Vec<(f32, u32)>,
    ) -> Result<bool> {
        let is_wanted =
            |&other: &u32| other != sought.entry && sought.kept.get(other as usize) != Some(&false);
        scratch.met.clear();
        let mut complete = true;
        match &self.postings {
            Some(postings) if sought.range.len() > self.effort.few => {
                scratch.keys.clear();
                self.keys(sought.entry, &mut scratch.paths, &mut scratch.keys);
                let lists = postings
                    .lists(&scratch.keys, &sought.range)
                    .map(|list| list.1);
                let mut lists: SmallVec<[_; 64]> = lists.collect();
                lists.sort_unstable_by_key(|list| list.len());
                for list in lists {
                    let part = afforded(
                        list,
                        sought,
                        sought.budget.saturating_sub(scratch.met.len()),
                    );
                    complete &= part.len() == list.len();
                    memory::reserve(&mut scratch.met, part.len())?;
                    scratch
                        .met
                        .extend(part.iter().map(|one| one.entry()).filter(is_wanted));
                }
            }
            _ => scratch.met.extend(sought.range.clone().filter(is_wanted)),
        }
        scratch.near.clear();
        memory::reserve(&mut scratch.near, scratch.met.len())?;
        memory::reserve(found, scratch.met.len())?;
        sift(self, sought, scratch, found);
        Ok(complete)
    }
}

/// The part of a list that `budget` pays for: the earliest entries if only kept ones count, and
/// otherwise those around the entry's own place, as like rows tend to be neighbours.
fn afforded<'a>(list: &'a [Posting], sought: &Sought<'_>, budget: usize) -> &'a [Posting] {
    if list.len() <= budget {
        return list;
    }
    if !sought.kept.is_empty() {
        return &list[..budget];
    }
    let own = list.partition_point(|posting| posting.entry() < sought.entry);
    &list[own.saturating_sub(budget / 2).min(list.len() - budget)..][..budget]
}

/// Puts in `found` those of the entries met that are close.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi2"))]
fn sift(index: &Nearby, sought: &Sought<'_>, scratch: &mut Scratch, found: &mut Vec<(f32, u32)>) {
    const AHEAD: usize = 16;
    let (
        Scratch { met, near, .. },
        Nearby {
            sketched, limits, ..
        },
    ) = (scratch, index);
    let (wholes, Limits { gauge, floor, .. }) = (&sketched.wholes, *limits);
    let own = wholes.at(sought.entry);
    let (own_core, reach) = (
        sketched.core(own),
        signs::reach(floor + SIGNS_MARGIN) as i32,
    );
    // Two cores, and whether they decide alone: they were left by the same boilerplate.
    let cores = |other| {
        let (a, b) = own_core.and_then(|core| Some((core, sketched.core(other)?)))?;
        Some((
            a,
            b,
            a.label.link == b.label.link && a.weight().max(b.weight()) > SLIGHT,
        ))
    };

    (met.iter().take(AHEAD)).for_each(|&other| wholes.at(other).prefetch_label());
    for (at, &entry) in met.iter().enumerate() {
        if let Some(&ahead) = met.get(at + AHEAD) {
            wholes.at(ahead).prefetch_label();
        }
        let (a, b) = match cores(wholes.at(entry)) {
            Some((a, b, true)) => (a, b),
            _ => (own, wholes.at(entry)),
        };
        let distance = a.glance(b, gauge);
        if (distance <= reach) & (a.numbers_agree(b) | !limits.numbers) {
            b.prefetch_body();
            near.push((distance, entry));
        }
    }
    near.sort_unstable();
    near.dedup();
    for &(_, entry) in near.iter().take(sought.most) {
        let other = wholes.at(entry);
        let closeness = match cores(other) {
            None => own.closeness(other, gauge),
            Some((a, b, true)) => a.closeness(b, gauge),
            Some((a, b, false)) => {
                let whole = own.closeness(other, gauge);
                whole.min((0.5 * (whole + a.closeness(b, gauge))).max(floor))
            }
        };
        if closeness >= floor {
            found.push((closeness, entry));
        }
    }
}
