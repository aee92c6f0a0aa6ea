//! The sketches of a table, and which of the entries that an index proposes are close enough to score.

use super::gate;
use super::scope::Scope;
use crate::Result;
use crate::runtime::memory;
use crate::search::sketch::quantiser;
use crate::search::sketch::store::{ClosenessWeights, SketchRecords, StoredSketch};
use crate::search::sketch::term::WeightedTerm;
use crate::search::sketch::{MOST_TERMS, Sketch};
use crate::text::Key;

/// Closeness runs this far under the cosine that the signs alone estimate.
const SIGNS_MARGIN: f32 = 0.05;
/// The link of a text without boilerplate.
const PLAIN: u32 = 0;
/// A core of less weight than this says too little to keep two texts apart.
const SLIGHT: f32 = 1.25 * WeightedTerm::TYPICAL as f32;
/// Boilerplate of less weight than this is seldom a sentence of its own, and misleads no outline.
const PHRASE: u32 = 5 * WeightedTerm::TYPICAL;

/// The closeness of two outlines whose log-odds are 0, and what each unit of those adds.
const NEUTRAL: f32 = 0.64;
const PER_LOG_ODDS: f32 = 0.05;
/// Two outlines are compared if their signs differ in at most this many bits, counting some for
/// each unshared word. An entry that has matches is allowed more.
const OUTLINE_REACH: u32 = 108;
const BITS_PER_WORD: u32 = 5;
const CLUSTER_BITS: u32 = 20;
/// Formal texts match only if they differ little. Without slack, they are allowed this many fewer.
const FORMAL_BITS: f32 = 24.0;
/// The same for the entries that only their vectors bring.
const VECTOR_REACH: u32 = 85;
/// For a sketch without an outline, those need signs that are this much closer than others do.
const VECTOR_MARGIN: u32 = 10;
/// A text of more weight than this shares a term set with nearly any that its outline matches.
const BRIEF: f32 = 2.5 * WeightedTerm::TYPICAL as f32;
/// A text that others have matched is a likelier match, by this share of their reward.
const MATCHED: f32 = 0.7;
/// Matches count for at most this many times the reward for the first.
const MOST_REWARDS: f32 = 2.0;

/// What a measure says of its candidates.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub weights: ClosenessWeights,
    /// The least closeness that is worth a look.
    pub floor: f32,
    /// How far each failure raises it, and how far the first match lowers it.
    pub step: f32,
    pub reward: f32,
    /// An entry with nothing over the floor tries its closest, if that is under by no more than this.
    pub grace: f32,
    /// How far the floor is lowered in a table that has few near misses.
    pub slack: f32,
    /// Whether each difference counts against a pair. Its short texts then have outlines.
    pub strict: bool,
    /// Whether its sketches have vectors.
    pub vectors: bool,
    /// Whether numbers that differ keep a pair under the threshold.
    pub numbers: bool,
    /// Whether the measure judges only what is left when shared text is set aside.
    pub trims: bool,
}

impl Limits {
    /// How far the floor is lowered for an entry with this many matches.
    #[inline(always)]
    pub fn reward(&self, matches: usize) -> f32 {
        self.reward * (matches as f32).sqrt().min(MOST_REWARDS)
    }
}

/// The sketches of a table's texts. A text's core is what is left without its boilerplate, if any.
#[derive(Default)]
pub(crate) struct TableSketches {
    /// Each is linked to a hash of its boilerplate.
    pub cores: SketchRecords,
    /// Of the texts that have boilerplate, and the place of each text among them.
    wholes: SketchRecords,
    places: Vec<u32>,
}

impl TableSketches {
    pub fn push(&mut self, whole: &Sketch, core: Option<(Sketch, Key)>) -> Result<()> {
        memory::push(&mut self.places, self.wholes.len() as u32)?;
        let counts =
            |core: &Sketch| !whole.has_outline() || core.weight() + PHRASE <= whole.weight();
        let Some((core, boilerplate)) = core.as_ref().filter(|core| counts(&core.0)) else {
            return self.cores.push(whole, PLAIN);
        };
        self.cores.push(core, boilerplate.0 as u32 | 1)?;
        self.wholes.push(whole, PLAIN)
    }

    pub fn append(&mut self, other: &mut Self) -> Result<()> {
        (other.places.iter_mut()).for_each(|place| *place += self.wholes.len() as u32);
        memory::append(&mut self.places, &mut other.places)?;
        self.wholes.append(&mut other.wholes)?;
        self.cores.append(&mut other.cores)
    }

    /// Keeps the sketches of these `texts`, in that order.
    pub fn arrange(&mut self, texts: impl Iterator<Item = usize> + Clone) -> Result<()> {
        self.places = memory::collect(texts.clone().map(|text| self.places[text]))?;
        self.cores.arrange(texts)
    }

    #[inline(always)]
    pub fn whole(&self, entry: u32) -> StoredSketch<'_> {
        match self.cores.at(entry) {
            core if core.header.link == PLAIN => core,
            _ => self.wholes.at(self.places[entry as usize]),
        }
    }

    /// What an entry says besides its boilerplate, unless that is too little.
    #[inline(always)]
    pub fn gist(&self, entry: u32) -> StoredSketch<'_> {
        match self.cores.at(entry) {
            core if core.weight() > SLIGHT => core,
            _ => self.whole(entry),
        }
    }

    /// The terms that an entry is looked up by. Those of its core come second if the sketch of its
    /// whole text is full, and so holds only a sample.
    pub fn terms(&self, entry: u32) -> impl Iterator<Item = &[WeightedTerm]> {
        let (whole, core) = (self.whole(entry).terms(), self.cores.at(entry));
        let is_cut = whole.len() == MOST_TERMS && core.header.link != PLAIN;
        [whole].into_iter().chain(is_cut.then(|| core.terms()))
    }
}

/// Tells which entries are close to one.
pub(crate) struct Sieve<'a> {
    sketches: &'a TableSketches,
    limits: &'a Limits,
    scope: &'a Scope<'a>,
    whole: StoredSketch<'a>,
    core: StoredSketch<'a>,
    /// The least closeness that passes.
    floor: f32,
    /// What its matches add to the reach of its outline.
    cluster_bits: u32,
    formal_bits: u32,
}

impl<'a> Sieve<'a> {
    pub fn new(
        sketches: &'a TableSketches,
        limits: &'a Limits,
        scope: &'a Scope<'a>,
        floor: f32,
    ) -> Self {
        Self {
            sketches,
            limits,
            scope,
            whole: sketches.whole(scope.entry),
            core: sketches.cores.at(scope.entry),
            floor,
            cluster_bits: u32::from(scope.matches > 0) * CLUSTER_BITS,
            formal_bits: ((1.0 - scope.slack) * FORMAL_BITS) as u32,
        }
    }

    /// The Hamming distance within which to look for a [gist](TableSketches::gist) with this
    /// closeness by its vector alone; none if the words are enough to look by.
    pub fn reach(&self, closeness: f32) -> Option<u32> {
        let own = self.sketches.gist(self.scope.entry);
        if !self.have_outlines(own, own) {
            return Some(quantiser::reach(closeness + SIGNS_MARGIN).saturating_sub(VECTOR_MARGIN));
        }
        (own.weight() <= BRIEF || self.scope.matches > 0)
            .then_some(VECTOR_REACH + self.cluster_bits)
    }

    #[inline(always)]
    fn have_outlines(&self, own: StoredSketch<'_>, other: StoredSketch<'_>) -> bool {
        self.limits.strict & own.is_outlined() & other.is_outlined()
    }

    /// Whether the cores decide, as they do if the same boilerplate, or none, left both.
    #[inline(always)]
    fn by_cores(&self, other: StoredSketch<'_>) -> bool {
        let (link, a, b) = (other.header.link, self.core.weight(), other.weight());
        link == self.core.header.link
            && (link == PLAIN || a.max(b) > SLIGHT && a.min(b) > SLIGHT / 2.0)
    }

    /// The two sketches that decide.
    #[inline(always)]
    fn pair(&self, entry: u32) -> (StoredSketch<'a>, StoredSketch<'a>) {
        match self.sketches.cores.at(entry) {
            core if self.by_cores(core) => (self.core, core),
            _ => (self.whole, self.sketches.whole(entry)),
        }
    }

    #[inline(always)]
    fn closeness(&self, entry: u32) -> f32 {
        let ((own, other), weights) = (self.pair(entry), self.limits.weights);
        if self.have_outlines(own, other) {
            let bits = quantiser::distance(own.signs, other.signs);
            let log_odds = gate::log_odds([own.outline(), other.outline()], bits);
            let matched = self.scope.matched[entry as usize].into();
            let reward = MATCHED * self.limits.reward(matched);
            return NEUTRAL + PER_LOG_ODDS * log_odds + reward;
        }
        let (whole, core) = (own.closeness(other, weights), self.sketches.cores.at(entry));
        if self.by_cores(core) || [self.core.header.link, core.header.link].contains(&PLAIN) {
            return whole;
        }
        // The boilerplate differs, so the cores can lower a pair's rank but not rule it out.
        let mean = 0.5 * (whole + self.core.closeness(core, weights));
        whole.min(mean.max(self.limits.floor))
    }
}

/// Adds to `found` the closeness and number of those of the entries `met` that pass, and at most
/// `most`. `near` is a buffer. Both lists have room for all of `met`.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi2"))]
pub(crate) fn sift(
    sieve: &Sieve<'_>,
    met: &[u32],
    most: usize,
    near: &mut Vec<(i32, u32)>,
    found: &mut Vec<(f32, u32)>,
) {
    const AHEAD: usize = 16;
    let (cores, limits) = (&sieve.sketches.cores, sieve.limits);
    let reach = quantiser::reach(sieve.floor + SIGNS_MARGIN) as i32;
    near.clear();
    (met.iter().take(AHEAD)).for_each(|&other| cores.prefetch(other));
    for (at, &entry) in met.iter().enumerate() {
        if let Some(&ahead) = met.get(at + AHEAD) {
            cores.prefetch(ahead);
        }
        let (own, other) = sieve.pair(entry);
        let bits = quantiser::distance(own.signs, other.signs);
        let numbers_agree = own.numbers_agree(other) | !limits.numbers;
        if sieve.have_outlines(own, other) {
            let distance = bits
                + BITS_PER_WORD * own.unshared(other)
                + u32::from(own.are_formal(other)) * sieve.formal_bits;
            if numbers_agree & (distance <= OUTLINE_REACH + sieve.cluster_bits) {
                other.prefetch_outline();
                near.push((distance as i32, entry));
            }
        } else {
            let distance = bits as i32 + own.penalty_bits(other, limits.weights);
            if numbers_agree & (distance <= reach) {
                other.prefetch_body();
                near.push((distance, entry));
            }
        }
    }
    near.sort_unstable_by_key(|&(distance, entry)| i64::from(distance) << 32 | i64::from(entry));
    near.dedup();
    for &(_, entry) in near.iter().take(most) {
        let closeness = sieve.closeness(entry);
        if closeness >= sieve.floor {
            found.push((closeness, entry));
        }
    }
}
