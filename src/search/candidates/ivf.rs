//! An inverted file, or IVF (Sivic and Zisserman, 2003), over the signs of the texts' vectors. It
//! finds texts that say one thing in different words.
//!
//! Each entry lives in the cell whose centre is closest by Hamming distance, and a search scans the
//! few cells that are closest to its own signs. Many centres are in turn sorted into cells, so the
//! work for one entry hardly grows with the table.

use super::scope::Scope;
use crate::Result;
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::prefetch::prefetch;
use crate::runtime::threads::Workers;
use crate::search::sketch::quantiser::{self, Bits};
use smallvec::SmallVec;
use std::ops::Range;

/// The entries in a cell, and the centres in a cell of centres.
const ENTRIES: usize = 160;
const CENTRES: usize = 32;
/// Up to this many centres are all compared. Of more, those in this many cells are.
const FLAT: usize = 512;
const BEAM: usize = 6;
/// A centre is passed over if it is farther than the nearest by this many bits, times the root of
/// the other cells that are wanted.
const MARGIN: u32 = 8;
/// The rounds of k-means, and the entries that each samples for a centre.
const ROUNDS: usize = 3;
const SAMPLE: usize = 16;
/// Of a cell that has more entries than this, only a part is scanned.
const CROWDED: usize = 8 * ENTRIES;

const LANES: usize = 16;
const PADDING: u32 = u32::MAX;

/// The signs of several members of a cell, transposed so that one vector instruction serves all.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct SignBlock {
    /// In order, and then [`PADDING`].
    members: [u32; LANES],
    words: [[u64; LANES]; 4],
}

/// Signs by the number of their entry or centre.
type Signs<'a> = &'a (dyn Fn(u32) -> Bits + Sync);
type SignBlocks<'a> = SmallVec<[&'a SignBlock; 64]>;

/// The first level has one cell. Each member of a level is the centre of a cell of the next, and
/// the members of the last are the entries.
pub(crate) struct Ivf(Vec<FlatLists<SignBlock>>);

/// How far to look.
#[derive(Clone, Copy)]
pub(crate) struct Probes {
    pub cells: usize,
    /// The most entries to bring, and their greatest distance.
    pub entries: usize,
    pub reach: u32,
}

impl Ivf {
    /// Sorts `members`, which are in order and at least one, by their `signs`.
    pub fn new<S: Send>(
        workers: &mut Workers<'_, S>,
        members: &[u32],
        signs: Signs,
    ) -> Result<Self> {
        Self::clustered(workers, members, members.len().div_ceil(ENTRIES), signs)
    }

    fn clustered<S: Send>(
        workers: &mut Workers<'_, S>,
        members: &[u32],
        cells: usize,
        signs: Signs,
    ) -> Result<Self> {
        let (count, at_place) = (members.len(), &|place: u32| signs(members[place as usize]));
        // Evenly spread over the table, and other ones in each round.
        let sample = |size: usize, round: u64| {
            move |at| {
                at_place(
                    ((u64::from(at) * count as u64 / size as u64 + round) % count as u64) as u32,
                )
            }
        };
        let mut centres = memory::collect((0..cells as u32).map(sample(cells, 0)))?;
        for round in 1..=ROUNDS as u64 {
            let size = count.min(SAMPLE * cells);
            let some = sample(size, round);
            let sorted =
                Self::of_centres(workers, &centres)?.assign(workers, cells, size, &some)?;
            workers.for_each(&mut centres, |_, cell, centre, _| {
                let own = sorted.of(cell as u32).iter().map(|&at| some(at));
                *centre = quantiser::majority(own, *centre);
                Ok(())
            })?;
        }
        let mut index = Self::of_centres(workers, &centres)?;
        let sorted = index.assign(workers, cells, count, at_place)?;
        index.0.push(transpose(&sorted, members, signs)?);
        Ok(index)
    }

    fn of_centres<S: Send>(workers: &mut Workers<'_, S>, centres: &[Bits]) -> Result<Self> {
        let (count, signs) = (centres.len(), &|at: u32| centres[at as usize]);
        let members = memory::collect(0..count as u32)?;
        if count > FLAT {
            return Self::clustered(workers, &members, count / CENTRES, signs);
        }
        let all = FlatLists::gather(1, members.iter().map(|&at| (0, at)))?;
        Ok(Self(vec![transpose(&all, &members, signs)?]))
    }

    /// For each of the `cells` whose centres this index holds, those of `count` signs that it is
    /// closest to.
    fn assign<S: Send>(
        &self,
        workers: &mut Workers<'_, S>,
        cells: usize,
        count: usize,
        signs: Signs,
    ) -> Result<FlatLists<u32>> {
        const AT_ONCE: usize = 64;
        let mut homes = memory::filled([0; AT_ONCE], count.div_ceil(AT_ONCE))?;
        workers.for_each(&mut homes, |_, at, homes, _| {
            let mut near = Vec::new();
            for (home, number) in homes.iter_mut().zip(at * AT_ONCE..count) {
                descend(&self.0, &signs(number as u32), 1, &mut near);
                *home = near.first().copied().unwrap_or(0);
            }
            Ok(())
        })?;
        let homes = homes.as_flattened().iter().copied();
        FlatLists::gather(cells, homes.zip(0..count as u32))
    }

    /// Adds to `met` the entries in scope whose signs are nearest to `own`.
    pub fn probe(
        &self,
        own: &Bits,
        scope: &Scope<'_>,
        probes: Probes,
        near: &mut Vec<u32>,
        met: &mut Vec<u32>,
    ) -> Result<()> {
        let (cells, centres) = self.0.split_last().expect("a level of entries");
        descend(centres, own, probes.cells, near);
        (near.iter().filter_map(|&cell| cells.of(cell).first()))
            .for_each(|block| prefetch(&block.members));
        let mut blocks = SignBlocks::new();
        for &cell in &*near {
            let mut all = cells.of(cell);
            if scope.range.start > 0 || all.len() > CROWDED / LANES {
                let part = scope.part(all, |block| block.members[0], CROWDED / LANES);
                all = &all[part.start.saturating_sub(1)..part.end];
            }
            blocks.extend(
                all.iter()
                    .take_while(|block| block.members[0] < scope.range.end),
            );
        }
        select(
            &blocks,
            own,
            &scope.range,
            probes.entries,
            |_| probes.reach,
            near,
        );
        memory::reserve(met, near.len())?;
        let wanted = near.iter().filter(|&&entry| scope.wants(entry));
        met.extend(wanted.take(probes.entries.saturating_mul(2)));
        Ok(())
    }
}

/// The blocks of `cells`, which hold places in `all`.
fn transpose(cells: &FlatLists<u32>, all: &[u32], signs: Signs) -> Result<FlatLists<SignBlock>> {
    let (mut level, mut blocks) = (FlatLists::default(), Vec::new());
    level.reserve(cells.values().len() / LANES + cells.len())?;
    for cell in 0..cells.len() as u32 {
        for places in cells.of(cell).chunks(LANES) {
            let members: SmallVec<[_; LANES]> = places.iter().map(|&at| all[at as usize]).collect();
            let rows: SmallVec<[_; LANES]> = members.iter().map(|&member| signs(member)).collect();
            let block = SignBlock {
                members: std::array::from_fn(|lane| *members.get(lane).unwrap_or(&PADDING)),
                words: std::array::from_fn(|word| {
                    std::array::from_fn(|lane| rows.get(lane).map_or(0, |row| row[word]))
                }),
            };
            memory::push(&mut blocks, block)?;
        }
        level.push(&blocks)?;
        blocks.clear();
    }
    Ok(level)
}

/// Sets `near` to about `count` members of the last of `levels` that are near `own`.
fn descend(levels: &[FlatLists<SignBlock>], own: &Bits, count: usize, near: &mut Vec<u32>) {
    near.clear();
    near.push(0);
    for (depth, level) in (1..).zip(levels) {
        let count = if depth < levels.len() {
            count.max(BEAM)
        } else {
            count
        };
        let mut blocks = SignBlocks::new();
        (near.iter()).for_each(|&cell| blocks.extend(level.of(cell)));
        let reach = |distances: &[u8]| {
            let nearest = distances.iter().fold(u8::MAX, |least, &one| least.min(one));
            u32::from(nearest) + MARGIN * (count - 1).isqrt() as u32
        };
        select(&blocks, own, &(0..PADDING), count, reach, near);
        near.truncate(2 * count);
    }
}

/// Sets `near` to the `count` members in `range` that are nearest to `own`, and those that tie with
/// them. `reach` is given all the distances, and tells the greatest that counts.
#[inline]
fn select(
    blocks: &[&SignBlock],
    own: &Bits,
    range: &Range<u32>,
    count: usize,
    reach: impl Fn(&[u8]) -> u32,
    near: &mut Vec<u32>,
) {
    let padded = blocks.len().next_multiple_of(64 / LANES);
    let mut distances = SmallVec::<[_; 64]>::from_elem([u8::MAX; LANES], padded);
    measure(blocks, own, range, &mut distances);
    let distances = distances.as_flattened();
    near.clear();
    quantiser::nearest(distances, count, reach(distances).min(254) as u8, near);
    for place in near {
        *place = blocks[*place as usize / LANES].members[*place as usize % LANES];
    }
}

/// Gives the Hamming distance of each member in `range`, up to 254, and 255 for the others.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512dq+avx512vpopcntdq",
    "x86_64+avx2+popcnt"
))]
fn measure(blocks: &[&SignBlock], own: &Bits, range: &Range<u32>, distances: &mut [[u8; LANES]]) {
    /// This form of the loop is the one that the compiler turns into whole vectors.
    #[inline(always)]
    fn one(block: &SignBlock, own: &Bits, start: u32, length: u32, distances: &mut [u8; LANES]) {
        for lane in 0..LANES {
            let mut distance = 0;
            for (words, own) in block.words.iter().zip(own) {
                distance += u64::from((words[lane] ^ own).count_ones());
            }
            let is_out = block.members[lane].wrapping_sub(start) >= length;
            distances[lane] = distance.min(254) as u8 | (u8::MAX * u8::from(is_out));
        }
    }

    for (at, (block, distances)) in blocks.iter().zip(distances).enumerate() {
        if let Some(ahead) = blocks.get(at + 3) {
            prefetch(&ahead.words);
        }
        one(block, own, range.start, range.end - range.start, distances);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measures::NoStore;

    /// Random signs form no clusters, which is the worst case.
    #[test]
    fn near_signs_are_found_within_the_range_alone() {
        check(FLAT / 2, 2, 95);
    }

    /// Cells of centres help only where the signs form clusters, and here lose some entries.
    #[test]
    fn most_near_signs_are_found_through_cells_of_centres() {
        check(FLAT + 9, 3, 85);
    }

    fn check(cells: usize, levels: usize, percent: usize) {
        let (mut random, count) = (fastrand::Rng::with_seed(3), cells * ENTRIES);
        let signs: Vec<Bits> = (0..count)
            .map(|_| [(); 4].map(|()| random.u64(..)))
            .collect();
        let workers = &mut Workers {
            states: &mut [()],
            store: &NoStore,
            tick: &mut || Ok(()),
        };
        let members = Vec::from_iter(0..count as u32);
        let index = Ivf::new(workers, &members, &|at| signs[at as usize]).unwrap();
        assert_eq!(index.0.len(), levels);
        let finds = |wanted: u32, range: Range<u32>| {
            let (mut own, mut met) = (signs[wanted as usize], Vec::new());
            own[0] ^= 0xFF;
            let scope = Scope {
                entry: u32::MAX,
                text: 0,
                range,
                kept: &Default::default(),
                matches: 0,
                friends: &[],
                most: None,
                failures: 0,
                slack: 0.0,
                matched: &[],
            };
            let probes = Probes {
                cells: 8,
                entries: 10,
                reach: 40,
            };
            index
                .probe(&own, &scope, probes, &mut Vec::new(), &mut met)
                .unwrap();
            met == [wanted]
        };
        let some = || (1000..count as u32).step_by(count / 200);
        let found = some().filter(|&at| finds(at, at - 900..at + 1)).count();
        assert!(found * 100 >= some().count() * percent, "{found}");
        assert!(!some().any(|at| finds(at, 0..at) || finds(at, at + 1..count as u32)));
    }
}
