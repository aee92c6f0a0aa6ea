//! An inverted index from keys to the entries that have them.

use crate::Result;
use crate::runtime::memory;
use crate::runtime::prefetch::prefetch;
use crate::runtime::threads::Workers;
use crate::search::rows::MAX_ROWS;
use crate::text::Key;
use std::ops::Range;

const ENTRY_BITS: u32 = 26;
const _: () = assert!(MAX_ROWS < 1 << ENTRY_BITS);
/// Shards are small enough to sort in the processor's cache, and none is a large allocation.
const SHARD_BITS: u32 = 8;

/// An entry under a key, of which it holds 38 bits. Keys that share those only add candidates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyPosting(u64);

impl KeyPosting {
    #[inline(always)]
    fn new(key: Key, entry: u32) -> Self {
        Self(key.0 >> ENTRY_BITS << ENTRY_BITS | u64::from(entry))
    }

    #[inline(always)]
    pub fn entry(self) -> u32 {
        self.0 as u32 & ((1 << ENTRY_BITS) - 1)
    }

    #[inline(always)]
    pub fn has_key_of(self, other: Self) -> bool {
        (self.0 ^ other.0) >> ENTRY_BITS == 0
    }

    #[inline(always)]
    fn shard(self) -> usize {
        (self.0 >> (64 - SHARD_BITS)) as usize
    }

    #[inline(always)]
    fn bucket(self, count: usize) -> usize {
        Key(self.0 >> ENTRY_BITS << (ENTRY_BITS + SHARD_BITS)).slot(count)
    }
}

/// The postings of `entries` under the keys that `keys` adds for each, in shards that are each sorted.
/// `keys` may keep buffers in a `B`.
pub(super) fn sorted_shards<S: Send, B: Default + Send>(
    workers: &mut Workers<'_, S>,
    entries: usize,
    keys: impl Fn(&mut S, &mut B, u32, &mut Vec<Key>) -> Result<()> + Sync,
) -> Result<Vec<Vec<KeyPosting>>> {
    let mut shards = vec![Vec::new(); 1 << SHARD_BITS];
    workers.in_parts(
        entries,
        |state, entry, (scratch, own, postings): &mut (B, Vec<Key>, Vec<KeyPosting>), _| {
            keys(state, scratch, entry, own)?;
            memory::reserve(postings, own.len())?;
            postings.extend(own.drain(..).map(|key| KeyPosting::new(key, entry)));
            Ok(())
        },
        |(.., postings)| {
            let mut all = postings.drain(..);
            all.try_for_each(|one| memory::push(&mut shards[one.shard()], one))
        },
    )?;
    workers.for_each(&mut shards, |_, _, shard, _| {
        shard.sort_unstable();
        shard.dedup();
        shard.shrink_to_fit();
        Ok(())
    })?;
    Ok(shards)
}

struct Shard {
    postings: Vec<KeyPosting>,
    /// Where each bucket starts in `postings`, and where the last ends.
    starts: Vec<u32>,
}

impl Shard {
    fn new(postings: Vec<KeyPosting>) -> Result<Self> {
        let buckets = postings.len() / 4 + 1;
        let mut starts = memory::filled(0, buckets + 1)?;
        (postings.iter()).for_each(|posting| starts[posting.bucket(buckets) + 1] += 1);
        (0..buckets).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
        Ok(Self { postings, starts })
    }
}

pub(crate) struct Postings(Vec<Shard>);

impl Postings {
    /// Lists each of `entries` under the keys that `keys` adds for it.
    pub fn new<S: Send>(
        workers: &mut Workers<'_, S>,
        entries: usize,
        keys: impl Fn(&mut S, u32, &mut Vec<Key>) -> Result<()> + Sync,
    ) -> Result<Self> {
        Self::with_scratch(workers, entries, |state, (), entry, own| {
            keys(state, entry, own)
        })
    }

    /// As [`new`](Self::new), for `keys` that need buffers.
    pub fn with_scratch<S: Send, B: Default + Send>(
        workers: &mut Workers<'_, S>,
        entries: usize,
        keys: impl Fn(&mut S, &mut B, u32, &mut Vec<Key>) -> Result<()> + Sync,
    ) -> Result<Self> {
        let shards = sorted_shards(workers, entries, keys)?.into_iter();
        shards.map(Shard::new).collect::<Result<_>>().map(Self)
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> (&Shard, usize) {
        let first = KeyPosting::new(key, 0);
        let shard = &self.0[first.shard()];
        (shard, first.bucket(shard.starts.len() - 1))
    }

    /// The entries in `range` that have `key`, in order.
    #[inline]
    pub fn list(&self, key: Key, range: &Range<u32>) -> &[KeyPosting] {
        let (Shard { postings, starts }, at) = self.bucket(key);
        let bucket = &postings[starts[at] as usize..starts[at + 1] as usize];
        let before = |entry| bucket.partition_point(|&one| one < KeyPosting::new(key, entry));
        &bucket[before(range.start)..before(range.end)]
    }

    /// Those of the [`list`](Self::list)s of `keys` that are not empty, each with its key's place.
    #[inline]
    pub fn lists<'a>(
        &'a self,
        keys: &[Key],
        range: &Range<u32>,
    ) -> impl Iterator<Item = (usize, &'a [KeyPosting])> {
        let buckets = || keys.iter().map(|&key| self.bucket(key));
        buckets().for_each(|(shard, at)| prefetch(&shard.starts[at]));
        (buckets().filter_map(|(shard, at)| shard.postings.get(shard.starts[at] as usize)))
            .for_each(prefetch);
        let lists = keys.iter().map(|&key| self.list(key, range)).enumerate();
        lists.filter(|(_, list)| !list.is_empty())
    }
}
