//! The best partners of rows that are bags of weighted keys, by the dot product of their weights.
//!
//! A row goes through the lists of its rarest keys until a budget is spent, adding up. Where even
//! those are long, as in a catalogue of few words, its [term sets](super::term_sets) bring the rows that
//! share many. The most promising get their exact products.

use super::postings::{KeyPosting, Postings};
use super::term_sets::{Breadth, DocumentFrequencies, TermSets};
use crate::error::{Result, invalid};
use crate::measures::NoStore;
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::prefetch::prefetch;
use crate::runtime::threads::Workers;
use crate::search::rows::MAX_ROWS;
use crate::search::sketch::MOST_TERMS;
use crate::search::sketch::term::WeightedTerm;
use crate::text::Key;
use std::ops::Range;

/// The postings of single keys that a row goes through.
const BUDGET: usize = 4000;
const BREADTH: Breadth = Breadth {
    list: 10.0,
    paths: 16,
    skipped: 0.6,
    spare: 0.5,
};
/// The most rows that paths bring to one row, and the fewest that single keys do.
const BROUGHT: usize = 64;

/// Rows of weighted keys, numbered from 0 as they are added.
#[derive(Default)]
pub(crate) struct SparseRows {
    /// Each row's hashed keys in order, with their weights.
    keys: FlatLists<(u32, f32)>,
    groups: Vec<u32>,
    unsorted: Vec<(u32, f32)>,
}

impl SparseRows {
    /// Adds a row, which is compared only with rows of its `group`. Weights are not negative, and
    /// those of a repeated key add up.
    pub fn push(&mut self, keys: impl IntoIterator<Item = (Key, f32)>, group: u32) -> Result<()> {
        if self.groups.len() == MAX_ROWS {
            return Err(invalid!(
                "over the limit of 50,000,000 rows; search in parts"
            ));
        }
        let row = &mut self.unsorted;
        row.clear();
        for (key, weight) in keys {
            memory::push(row, ((key.and(key).0 >> 32) as u32, weight))?;
        }
        row.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        row.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        self.keys.push(row)?;
        memory::push(&mut self.groups, group)
    }
}

/// The best partners of each row.
pub(crate) struct Shortlists(FlatLists<(u32, f32)>);

impl Shortlists {
    /// Each partner and its dot product, the best first.
    pub fn of(&self, row: u32) -> &[(u32, f32)] {
        self.0.of(row)
    }
}

#[derive(Default)]
struct TopKScratch {
    paths: TermSets,
    terms: Vec<WeightedTerm>,
    keys: Vec<Key>,
    /// For each target, what the lists so far add up to.
    sums: Vec<f32>,
    met: Vec<(f32, u32)>,
}

/// The targets, in the order of their groups.
struct SparseIndex<'a> {
    targets: &'a SparseRows,
    order: Vec<u32>,
    singles: Postings,
    counts: DocumentFrequencies,
    paths: Postings,
}

fn single(key: u32) -> Key {
    Key(u64::from(key) << 32)
}

/// A row's keys as the words of paths.
fn terms(keys: &[(u32, f32)]) -> impl Iterator<Item = WeightedTerm> {
    let largest = keys
        .iter()
        .map(|key| key.1)
        .fold(f32::MIN_POSITIVE, f32::max);
    let sample = keys.iter().take(MOST_TERMS);
    sample.map(move |&(key, weight)| WeightedTerm::new(single(key), weight / largest))
}

/// For each of `queries`, the `k(query)` of `targets` with the highest dot products above 0. Without
/// targets, the queries are searched among each other. A few of the best may be missed.
pub(crate) fn shortlists(
    queries: &SparseRows,
    targets: Option<&SparseRows>,
    k: impl Fn(u32) -> usize + Sync,
    threads: usize,
    tick: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Shortlists> {
    let (count, done) = (queries.groups.len(), std::cell::Cell::new(0));
    let mut states: Vec<_> = (0..threads.max(1))
        .map(|_| TopKScratch::default())
        .collect();
    let tick = &mut || tick(done.get() as f64 / count.max(1) as f64);
    let workers = &mut Workers {
        states: &mut states,
        store: &NoStore,
        tick,
    };
    let (index, mut all) = (
        SparseIndex::new(workers, targets.unwrap_or(queries))?,
        FlatLists::default(),
    );
    workers.in_parts(
        count,
        |scratch, row, part: &mut FlatLists<_>, _| {
            let (group, itself) = (
                queries.groups[row as usize],
                targets.is_none().then_some(row),
            );
            match k(row) {
                0 => part.push(&[]),
                k => part.push(&index.best(queries.keys.of(row), group, itself, k, scratch)?),
            }
        },
        |part| {
            (0..part.len() as u32).try_for_each(|row| all.push(part.of(row)))?;
            done.set(all.len());
            part.clear();
            Ok(())
        },
    )?;
    Ok(Shortlists(all))
}

impl<'a> SparseIndex<'a> {
    fn new(workers: &mut Workers<'_, TopKScratch>, targets: &'a SparseRows) -> Result<Self> {
        let count = targets.groups.len();
        let mut order = memory::collect(0..count as u32)?;
        order.sort_unstable_by_key(|&row| (targets.groups[row as usize], row));
        let bag = |place: u32| targets.keys.of(order[place as usize]);
        let singles = Postings::new(workers, count, |_, place, keys| {
            memory::reserve(keys, bag(place).len())?;
            keys.extend(bag(place).iter().map(|key| single(key.0)));
            Ok(())
        })?;
        let counts = DocumentFrequencies::new((0..count as u32).map(|place| terms(bag(place))))?;
        let paths = Postings::new(workers, count, |scratch, place, keys| {
            scratch.terms.clear();
            scratch.terms.extend(terms(bag(place)));
            scratch
                .paths
                .keys(&scratch.terms, None, &counts, BREADTH, keys);
            Ok(())
        })?;
        Ok(Self {
            targets,
            order,
            singles,
            counts,
            paths,
        })
    }

    fn range(&self, group: u32) -> Range<u32> {
        let of = |row: &u32| self.targets.groups[*row as usize];
        let end = self.order.partition_point(|row| of(row) <= group);
        self.order.partition_point(|row| of(row) < group) as u32..end as u32
    }

    fn best(
        &self,
        own: &[(u32, f32)],
        group: u32,
        itself: Option<u32>,
        k: usize,
        scratch: &mut TopKScratch,
    ) -> Result<Vec<(u32, f32)>> {
        let (range, wanted) = (self.range(group), k.saturating_mul(3).max(BROUGHT));
        let TopKScratch {
            paths,
            terms: own_terms,
            keys,
            sums,
            met,
        } = scratch;
        if sums.is_empty() {
            *sums = memory::filled(0.0, self.order.len())?;
        }
        keys.clear();
        memory::reserve(keys, own.len())?;
        keys.extend(own.iter().map(|key| single(key.0)));
        let mut lists = memory::collect(self.singles.lists(keys, &range))?;
        lists.sort_unstable_by_key(|&(at, list)| (list.len(), at));
        let budget = BUDGET
            .max(wanted)
            .min(own.len().saturating_mul(range.len()));
        met.clear();
        memory::reserve(met, budget + BROUGHT)?;
        let (mut left, mut complete) = (budget, true);
        for (at, list) in lists {
            // The target's weight is taken to be like the row's own.
            let (product, part) = (
                own[at].1.powi(2).max(f32::MIN_POSITIVE),
                &list[..list.len().min(left)],
            );
            (left, complete) = (left - part.len(), complete && part.len() == list.len());
            for place in part.iter().map(|posting| posting.entry()) {
                if sums[place as usize] == 0.0 {
                    met.push((0.0, place));
                }
                sums[place as usize] += product;
            }
        }
        (met.iter_mut()).for_each(|one| one.0 = std::mem::take(&mut sums[one.1 as usize]));
        if met.len() > wanted {
            met.select_nth_unstable_by(wanted, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            met.truncate(wanted);
        }
        if !complete {
            own_terms.clear();
            own_terms.extend(terms(own));
            keys.clear();
            paths.keys(own_terms, None, &self.counts, BREADTH, keys);
            let mut lists: Vec<&[KeyPosting]> =
                self.paths.lists(keys, &range).map(|list| list.1).collect();
            lists.sort_by_key(|list| list.len());
            met.extend(
                lists
                    .into_iter()
                    .flatten()
                    .take(BROUGHT)
                    .map(|one| (0.0, one.entry())),
            );
        }

        let mut found = memory::collect(met.iter().map(|one| (self.order[one.1 as usize], 0.0)))?;
        found.sort_unstable_by_key(|one| one.0);
        found.dedup_by_key(|one| one.0);
        (found
            .iter()
            .filter_map(|one| self.targets.keys.of(one.0).first()))
        .for_each(prefetch);
        (found.iter_mut()).for_each(|one| one.1 = dot(own, self.targets.keys.of(one.0)));
        found.retain(|one| one.1 > 0.0 && Some(one.0) != itself);
        found.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        found.truncate(k);
        Ok(found)
    }
}

fn dot(a: &[(u32, f32)], b: &[(u32, f32)]) -> f32 {
    let (mut i, mut j, mut sum) = (0, 0, 0.0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        sum += f32::from(x.0 == y.0) * x.1 * y.1;
        i += usize::from(x.0 <= y.0);
        j += usize::from(y.0 <= x.0);
    }
    sum
}
