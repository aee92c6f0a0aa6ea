//! An inverted file, or IVF (Sivic and Zisserman, 2003), over the signs of the texts' vectors. It
//! finds texts that say one thing in different words.
//!
//! Each entry lives in the cell whose centre is closest by Hamming distance, and a search scans the few
//! cells that are closest to its own. The signs of a cell lie side by side, so that a scan costs far
//! less for each entry than a posting does.

use super::scope::Scope;
use crate::Result;
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::prefetch::prefetch_all;
use crate::runtime::threads::Workers;
use crate::search::sketch::quantiser::{self, Bits};

/// The entries in a cell, as long as that makes no more cells than so many times the root of the
/// entries. Past that, finding the cells would cost more than scanning them.
const SIZE: usize = 160;
const PER_ROOT: usize = 4;
/// The rounds of k-means, and the entries that each samples for a centre.
const ROUNDS: usize = 3;
const SAMPLE: usize = 16;
/// Of a cell that is this many times too large, only a part is scanned.
const CROWDED: usize = 8;

pub(crate) struct Ivf {
    centres: Vec<Bits>,
    /// For each cell, its entries in order, and their signs.
    entries: FlatLists<u32>,
    signs: FlatLists<Bits>,
}

/// How far to look.
#[derive(Clone, Copy)]
pub(crate) struct Probes {
    pub cells: usize,
    /// The most entries to bring, and their greatest distance.
    pub entries: usize,
    pub reach: u8,
}

#[derive(Default)]
pub(crate) struct IvfScratch {
    distances: Vec<u8>,
    places: Vec<u32>,
    entries: Vec<u32>,
}

impl Ivf {
    /// Sorts `count` entries, of which there is at least one, by their `signs`.
    pub fn new<'a, S: Send>(
        workers: &mut Workers<'_, S>,
        count: usize,
        signs: impl Fn(u32) -> &'a Bits + Sync,
    ) -> Result<Self> {
        let cells = count.div_ceil(SIZE).min(PER_ROOT * count.isqrt());
        // Evenly spread over the table, and other ones in each round.
        let sample = |size: usize, round: usize| {
            let signs = &signs;
            let place = move |at: usize| (at as u64 * count as u64 / size as u64) as usize + round;
            move |at: u32| signs((place(at as usize) % count) as u32)
        };
        let mut centres = memory::collect((0..cells as u32).map(sample(cells, 0)).copied())?;
        for round in 1..=ROUNDS {
            let size = count.min(SAMPLE * cells);
            let some = sample(size, round);
            let members = assign(workers, &centres, size, some)?;
            workers.for_each(&mut centres, |_, cell, centre, _| {
                *centre =
                    quantiser::majority(members.of(cell as u32).iter().map(|&at| some(at)), centre);
                Ok(())
            })?;
        }
        let entries = assign(workers, &centres, count, &signs)?;
        Ok(Self {
            signs: entries.map(|&entry| *signs(entry))?,
            centres,
            entries,
        })
    }

    /// Adds to `met` the entries in scope whose signs are nearest to `own`.
    pub fn probe(
        &self,
        own: &Bits,
        scope: &Scope<'_>,
        scan: Probes,
        scratch: &mut IvfScratch,
        met: &mut Vec<u32>,
    ) -> Result<()> {
        let IvfScratch {
            distances,
            places,
            entries,
        } = scratch;
        distances.clear();
        measure(&self.centres, own, distances)?;
        select(distances, scan.cells, u8::MAX - 1, places)?;
        distances.clear();
        entries.clear();
        let most = CROWDED * SIZE.max(self.entries.values().len() / self.centres.len());
        places.truncate(2 * scan.cells);
        // Cells are too short for the processor to see by itself what will be read next.
        (places.iter()).for_each(|&cell| prefetch_all(self.entries.of(cell), SIZE));
        let mut last: &[Bits] = &[];
        for &cell in &*places {
            let all = self.entries.of(cell);
            let part = scope.part(all, |&entry| entry, most);
            let next = &self.signs.of(cell)[part.clone()];
            prefetch_all(next, SIZE);
            memory::extend(entries, &all[part])?;
            measure(std::mem::replace(&mut last, next), own, distances)?;
        }
        measure(last, own, distances)?;
        select(distances, scan.entries, scan.reach, places)?;
        let near = places.iter().map(|&place| entries[place as usize]);
        memory::reserve(met, near.len())?;
        met.extend((near.filter(|&entry| scope.wants(entry))).take(scan.entries.saturating_mul(2)));
        Ok(())
    }
}

/// For each centre, those of `count` signs that are closest to it.
fn assign<'a, S: Send>(
    workers: &mut Workers<'_, S>,
    centres: &[Bits],
    count: usize,
    signs: impl Fn(u32) -> &'a Bits + Sync,
) -> Result<FlatLists<u32>> {
    const AT_ONCE: usize = 16;
    let mut homes = memory::filled([0; AT_ONCE], count.div_ceil(AT_ONCE))?;
    workers.for_each(&mut homes, |_, at, homes, _| {
        for (home, number) in homes.iter_mut().zip(at * AT_ONCE..count) {
            *home = quantiser::closest(centres, signs(number as u32));
        }
        Ok(())
    })?;
    let homes = homes.as_flattened().iter().copied();
    FlatLists::gather(centres.len(), homes.zip(0..count as u32))
}

/// Appends the distance of each of `all`.
#[inline]
fn measure(all: &[Bits], own: &Bits, distances: &mut Vec<u8>) -> Result<()> {
    let start = distances.len();
    memory::reserve(distances, all.len() + 64)?;
    distances.resize(start + all.len(), 0);
    quantiser::distances(all, own, &mut distances[start..]);
    Ok(())
}

/// Puts in `places` those of the least distances.
fn select(distances: &mut Vec<u8>, count: usize, reach: u8, places: &mut Vec<u32>) -> Result<()> {
    places.clear();
    memory::reserve(places, distances.len())?;
    distances.resize(distances.len().next_multiple_of(64), u8::MAX);
    quantiser::nearest(distances, count, reach, places);
    Ok(())
}
