//! The sketches of a table, and which of the entries that an index proposes are close enough to score.

use crate::Result;
use crate::runtime::memory;
use crate::search::sketch::quantiser::{self, Bits};
use crate::search::sketch::store::{ClosenessWeights, SketchRecords, StoredSketch};
use crate::search::sketch::term::{WeightedTerm, surplus};
use crate::search::sketch::{MOST_TERMS, Sketch};
use crate::text::Key;

/// Closeness runs this far under the cosine that the signs alone estimate.
const SIGNS_MARGIN: f32 = 0.05;
/// The link of a text without boilerplate.
const PLAIN: u32 = 0;
/// A core of less weight than this says too little to keep two texts apart.
const SLIGHT: f32 = 2.0 * WeightedTerm::TYPICAL as f32;
/// Texts of more terms are judged in parts, whose differences do not add up.
const SHORT: usize = 32;

/// Under a strict measure, closeness is at most 1, less the fall in the cosine times a leverage,
/// less a share of the [`surplus`]. The proportions are those of a logistic regression of matches
/// against near misses.
const LEVERAGE: f32 = 0.32;
const LEVERAGE_PER_LENGTH: f32 = 0.27;
const PER_SURPLUS: f32 = 0.115;
/// The same bound in Hamming distance: generously, the bits for a fall of 1 in the cosine, and what
/// to add for each unshared word.
const BITS_PER_FALL: f32 = 190.0;
const BITS_PER_WORD: u32 = 2;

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
    /// Whether each difference counts against a pair, however much the two texts share.
    pub strict: bool,
    /// Whether its sketches have vectors.
    pub vectors: bool,
    /// Whether numbers that differ keep a pair under the threshold.
    pub numbers: bool,
    /// Whether the measure judges only what is left when shared text is set aside.
    pub trims: bool,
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
        let Some((core, boilerplate)) = &core else {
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

    /// The signs of what an entry says besides its boilerplate.
    #[inline(always)]
    pub fn signs(&self, entry: u32) -> &Bits {
        match self.cores.at(entry) {
            core if core.weight() > SLIGHT => core.signs,
            _ => self.whole(entry).signs,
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

/// One sketch, ready to be compared with many.
#[derive(Clone, Copy)]
struct QuerySketch<'a> {
    sketch: StoredSketch<'a>,
    /// Under a strict measure, what a fall in the cosine is multiplied by. The more a text says, the
    /// less one difference turns its vector.
    leverage: Option<f32>,
    /// The Hamming distance beyond which the leverage alone puts a pair under the floor.
    reach: u32,
}

impl<'a> QuerySketch<'a> {
    #[inline(always)]
    fn new(sketch: StoredSketch<'a>, is_strict: bool, floor: f32) -> Self {
        let applies = is_strict && sketch.terms().len() <= SHORT && !sketch.has_paraphrases();
        let length = || surplus(sketch.terms(), &[]);
        let leverage = applies.then(|| LEVERAGE + LEVERAGE_PER_LENGTH * length());
        let reach = |leverage| ((1.0 - floor) * BITS_PER_FALL / leverage) as u32;
        Self {
            sketch,
            leverage,
            reach: leverage.map_or(u32::from(u16::MAX), reach),
        }
    }

    /// The closeness, or any that is under `floor` if it is.
    #[inline(always)]
    fn closeness(&self, other: StoredSketch<'_>, weights: ClosenessWeights, floor: f32) -> f32 {
        let mut most = f32::INFINITY;
        if let Some(leverage) = self.leverage {
            let surplus = surplus(self.sketch.terms(), other.terms());
            most = 1.0 - leverage * (1.0 - self.sketch.cosine(other)) - PER_SURPLUS * surplus;
        }
        if most < floor {
            most
        } else {
            most.min(self.sketch.closeness(other, weights))
        }
    }
}

/// Tells which entries are close to one.
pub(crate) struct Sieve<'a> {
    sketches: &'a TableSketches,
    limits: &'a Limits,
    whole: QuerySketch<'a>,
    core: QuerySketch<'a>,
    /// The least closeness that passes.
    floor: f32,
}

impl<'a> Sieve<'a> {
    pub fn new(sketches: &'a TableSketches, limits: &'a Limits, entry: u32, floor: f32) -> Self {
        let subject = |sketch| QuerySketch::new(sketch, limits.strict, floor);
        Self {
            sketches,
            limits,
            whole: subject(sketches.whole(entry)),
            core: subject(sketches.cores.at(entry)),
            floor,
        }
    }

    /// The Hamming distance within which the [signs](TableSketches::signs) of an entry with this
    /// closeness are expected.
    pub fn reach(&self, closeness: f32) -> u32 {
        let own = if self.core.sketch.weight() > SLIGHT {
            self.core
        } else {
            self.whole
        };
        quantiser::reach(closeness + SIGNS_MARGIN).min(own.reach)
    }

    /// The two sketches that decide. Those are the cores if the same boilerplate, or none, left both.
    #[inline(always)]
    fn pair(&self, entry: u32) -> (&QuerySketch<'a>, StoredSketch<'a>) {
        let (own, other) = (self.core.sketch, self.sketches.cores.at(entry));
        let link = own.header.link;
        if link == other.header.link && (link == PLAIN || own.weight().max(other.weight()) > SLIGHT)
        {
            return (&self.core, other);
        }
        (&self.whole, self.sketches.whole(entry))
    }

    #[inline(always)]
    fn closeness(&self, entry: u32) -> f32 {
        let ((own, other), weights) = (self.pair(entry), self.limits.weights);
        let cores = [self.core.sketch, self.sketches.cores.at(entry)];
        if std::ptr::eq(own, &self.core) || cores.iter().any(|core| core.header.link == PLAIN) {
            return own.closeness(other, weights, self.floor);
        }
        // The boilerplate differs, so the cores can lower a pair's rank but not rule it out.
        let whole = own.sketch.closeness(other, weights);
        let mean = 0.5 * (whole + cores[0].closeness(cores[1], weights));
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
        let bits = quantiser::distance(own.sketch.signs, other.signs);
        let numbers_agree = own.sketch.numbers_agree(other) | !limits.numbers;
        if numbers_agree & (bits + BITS_PER_WORD * own.sketch.unshared(other) <= own.reach) {
            let distance = bits as i32 + own.sketch.penalty_bits(other, limits.weights);
            if distance <= reach {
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
