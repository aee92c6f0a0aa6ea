//! The sketches of a table's texts, with and without their boilerplate.

use super::store::{SketchRecords, StoredSketch};
use super::term::WeightedTerm;
use super::{MOST_TERMS, Sketch};
use crate::Result;
use crate::runtime::memory;
use crate::runtime::prefetch::prefetch;
use crate::text::Key;

/// The link of a text without boilerplate.
pub(crate) const PLAIN: u32 = 0;
/// A core of less weight than this says too little to keep two texts apart.
pub(crate) const SLIGHT: f32 = 1.25 * WeightedTerm::TYPICAL as f32;
/// Boilerplate of less weight than this is seldom a sentence of its own, and misleads no outline.
const PHRASE: u32 = 5 * WeightedTerm::TYPICAL;

/// A text's core is what is left without its boilerplate, if any.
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

    /// Whether the sketches of whole texts are too many to stay in the cache.
    pub fn has_much_boilerplate(&self) -> bool {
        self.wholes.len() > 1 << 16
    }

    /// These start to load what [`whole`](Self::whole) reads in turn, for an entry with boilerplate.
    #[inline(always)]
    pub fn prefetch_place(&self, entry: u32) {
        prefetch(&self.places[entry as usize]);
    }

    #[inline(always)]
    pub fn prefetch_whole(&self, entry: u32) {
        self.wholes.prefetch(self.places[entry as usize]);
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
