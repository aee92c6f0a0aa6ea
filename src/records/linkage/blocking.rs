//! Dynamic blocking (McNeill, Kardes and Borthwick, 2012): the pairs that are worth comparing.
//!
//! The rows that share a key form a block, and are all compared. A block that is too large is
//! divided by its rows' other keys, and once more if need be. So a rare surname is enough to bring
//! two rows together, while a common one takes a birth date or a street beside it.

use crate::error::Result;
use crate::records::cells::Cells;
use crate::records::fields::{BlockingKeys, Field};
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::threads::{self, StopSignal};

/// The common keys of a row that can divide a block, and how many of them make one at most.
const COMMON_KEYS: usize = 9;
const DEPTH: usize = 3;
/// In a block that cannot be divided, a row is compared with this many on each side of it.
const WINDOW: usize = 3;

/// A key and a row, which sort as one number.
fn posting(key: u32, row: u32) -> u64 {
    u64::from(key) << 32 | u64::from(row)
}

fn key_of(posting: u64) -> u32 {
    (posting >> 32) as u32
}

fn blocks(postings: &[u64]) -> impl Iterator<Item = &[u64]> {
    postings.chunk_by(|&a, &b| key_of(a) == key_of(b))
}

struct Blocker {
    /// Where the rows of the second table start, if there is one.
    second: Option<u32>,
    /// The most rows of a block that are all compared. Of two tables, only the second's count.
    limit: usize,
    /// For each row, the ranks of its keys whose blocks are too large, the rarest first.
    common: FlatLists<u32>,
}

impl Blocker {
    /// The rows of a block that seek and those that are sought, which in one table are the same.
    fn sides<'a>(&self, block: &'a [u64]) -> (&'a [u64], &'a [u64]) {
        match self.second {
            Some(second) => block.split_at(block.partition_point(|&it| (it as u32) < second)),
            None => (block, block),
        }
    }

    fn is_small(&self, block: &[u64]) -> bool {
        let (seekers, targets) = self.sides(block);
        seekers.is_empty() || targets.len() <= self.limit
    }

    fn common(&self, posting: u64) -> &[u32] {
        let keys = self.common.of(posting as u32);
        &keys[..keys.len().min(COMMON_KEYS)]
    }

    fn pair_all(&self, block: &[u64], pairs: &mut Vec<[u32; 2]>) -> Result<()> {
        let (seekers, targets) = self.sides(block);
        for &a in seekers {
            memory::reserve(pairs, targets.len())?;
            pairs.extend(
                targets
                    .iter()
                    .filter(|&&b| a < b)
                    .map(|&b| [a as u32, b as u32]),
            );
        }
        Ok(())
    }

    /// The sorted-neighbourhood method: pairs the rows that have the most keys in common.
    fn pair_neighbours(&self, block: &[u64], pairs: &mut Vec<[u32; 2]>) -> Result<()> {
        let (seekers, targets) = self.sides(block);
        let order = |&it: &u64| (self.common(it), it);
        let mut targets = memory::collect(targets.iter().copied())?;
        targets.sort_unstable_by_key(order);
        for seeker in seekers {
            let at = targets.partition_point(|it| order(it) < order(seeker));
            let near = &targets[at.saturating_sub(WINDOW)..targets.len().min(at + WINDOW)];
            for other in near.iter().filter(|&other| other != seeker) {
                memory::push(
                    pairs,
                    [*seeker.min(other) as u32, *seeker.max(other) as u32],
                )?;
            }
        }
        Ok(())
    }

    /// Divides a block that is too large. Its rows share `depth` keys that narrowed it, and `shared`
    /// in all. Rarer keys than its last have had their turn.
    fn divide(
        &self,
        block: &[u64],
        [depth, shared]: [usize; 2],
        pairs: &mut Vec<[u32; 2]>,
        stop: &mut StopSignal<'_>,
    ) -> Result<()> {
        stop.check()?;
        if depth == DEPTH {
            return self.pair_neighbours(block, pairs);
        }
        let (mut postings, mut undivided) = (Vec::new(), Vec::new());
        for &own in block {
            let keys = self.common(own);
            let later = keys.iter().filter(|&&key| key > key_of(own));
            memory::reserve(&mut postings, keys.len())?;
            postings.extend(later.map(|&key| posting(key, own as u32)));
            if keys.len() == shared {
                memory::push(&mut undivided, own)?;
            }
        }
        self.pair_neighbours(&undivided, pairs)?;
        postings.sort_unstable();
        for part in blocks(&postings) {
            if self.is_small(part) {
                self.pair_all(part, pairs)?;
            } else if part.len() == block.len() {
                // This key narrows nothing, and its block holds those of all later ones.
                return self.divide(part, [depth, shared + 1], pairs, stop);
            } else {
                self.divide(part, [depth + 1, shared + 1], pairs, stop)?;
            }
        }
        Ok(())
    }
}

/// Every key of every row, in order.
fn postings(
    cells: &Cells,
    fields: &[Box<dyn Field>],
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<u64>> {
    let (mut postings, mut keys) = (Vec::new(), BlockingKeys::default());
    for (row, group) in cells.groups.iter().enumerate() {
        if row % 4096 == 0 {
            tick()?;
        }
        for (at, field) in (0_u32..).zip(fields) {
            keys.0.clear();
            field.blocking_keys(row, &mut keys);
            let salt = (group.wrapping_mul(32).wrapping_add(at)).wrapping_mul(0x85EB_CA6B);
            memory::reserve(&mut postings, keys.0.len())?;
            postings.extend(keys.0.iter().map(|key| posting(key ^ salt, row as u32)));
        }
    }
    postings.sort_unstable();
    postings.dedup();
    Ok(postings)
}

/// The candidate pairs in order, each with its lower row first.
pub(super) fn candidates(
    cells: &Cells,
    fields: &[Box<dyn Field>],
    threads: usize,
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<[u32; 2]>> {
    let targets = cells.sides()[1].clone();
    let mut blocker = Blocker {
        second: cells.has_two_tables().then_some(targets.start as u32),
        // The larger the table, the more evidence a match needs, and the less one key can tell.
        limit: (4000.0 / (targets.len() as f64).sqrt()).clamp(6.0, 40.0) as usize,
        common: FlatLists::default(),
    };
    let (mut postings, mut pairs) = (
        postings(cells, fields, tick)?,
        memory::collect(cells.equal_pairs())?,
    );
    let mut large = Vec::new();
    for (at, block) in blocks(&postings).enumerate() {
        if at % 4096 == 0 {
            tick()?;
        }
        match blocker.is_small(block) {
            true => blocker.pair_all(block, &mut pairs)?,
            false => memory::push(&mut large, block)?,
        }
    }
    large.sort_unstable_by_key(|block| (blocker.sides(block).1.len(), key_of(block[0])));
    let ranked = (0..)
        .zip(large)
        .flat_map(|(rank, block)| block.iter().map(move |&it| posting(rank, it as u32)));
    postings = memory::collect(ranked)?;
    blocker.common = FlatLists::gather(
        cells.rows(),
        postings.iter().map(|&it| (it as u32, key_of(it))),
    )?;

    let mut jobs = memory::collect(blocks(&postings).map(|block| (block, Vec::new())))?;
    threads::for_each(
        &mut vec![(); threads],
        &mut jobs,
        tick,
        |(), _, (block, pairs), stop| {
            blocker.divide(block, [1, 1], pairs, stop)?;
            pairs.sort_unstable();
            pairs.dedup();
            pairs.shrink_to_fit();
            Ok(())
        },
    )?;
    for (_, found) in jobs {
        memory::extend(&mut pairs, &found)?;
    }
    tick()?;
    // Keys of two groups can collide.
    pairs.retain(|&[a, b]| cells.groups[a as usize] == cells.groups[b as usize]);
    pairs.sort_unstable_by_key(|&[a, b]| posting(a, b));
    pairs.dedup();
    Ok(pairs)
}
