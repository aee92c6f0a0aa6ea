//! A perfect hash function, by "hash, displace and compress" (Belazzougui, Botelho and
//! Dietzfelbinger, 2009) less the compression. The build script shares this file.
//!
//! A key's high bits choose a bucket, whose seed sends its keys to slots that no other key has. So a
//! look-up reads one slot at most. Beside the seed lies a Bloom filter of the bucket's keys, which
//! spares nine absent keys in ten even that, and buckets are small enough to stay in the cache.

/// Little-endian: a filter in the low [`FILTER_BITS`], and a seed above.
pub type Bucket = [u8; 4];
pub const SLOTS_PER_BUCKET: usize = 4;
const FILTER_BITS: u32 = 22;
/// 2^64 over the golden ratio.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
fn scaled(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

#[inline]
fn displaced(key: u64, seed: u32, buckets: usize) -> usize {
    let mixed = key ^ u64::from(seed).wrapping_mul(GOLDEN);
    scaled(mixed.wrapping_mul(GOLDEN), SLOTS_PER_BUCKET * buckets)
}

#[inline]
fn filter_bits(key: u64) -> u32 {
    let bit = |byte: u8| 1 << ((u32::from(byte) * FILTER_BITS) >> 8);
    bit(key as u8) | bit((key >> 8) as u8)
}

/// The only slot that can hold a key, and false if it surely does not.
#[inline]
pub fn slot(key: u64, buckets: &[Bucket]) -> (usize, bool) {
    let bucket = u32::from_le_bytes(buckets[scaled(key, buckets.len())]);
    let slot = displaced(key, bucket >> FILTER_BITS, buckets.len());
    (slot, filter_bits(key) & !bucket == 0)
}

/// Buckets that give each of these hashes a slot of its own, with a quarter of the slots to spare.
pub fn buckets(mut keys: Vec<u64>) -> Vec<Bucket> {
    keys.sort_unstable();
    keys.dedup();
    let mut counts = keys.len() / (SLOTS_PER_BUCKET - 1) + 1..;
    (counts.find_map(|count| try_buckets(&keys, count))).expect("the keys are hashes")
}

/// Fails, very seldom, if no seed suits some bucket.
fn try_buckets(keys: &[u64], count: usize) -> Option<Vec<Bucket>> {
    let share_a_bucket = |&a: &u64, &b: &u64| scaled(a, count) == scaled(b, count);
    let mut groups: Vec<_> = keys.chunk_by(share_a_bucket).collect();
    // The fullest are placed while most slots are free.
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let (mut buckets, mut is_taken) = (vec![[0; 4]; count], vec![false; SLOTS_PER_BUCKET * count]);
    for group in groups {
        let fits = |&seed: &u32| {
            let slots = group.iter().map(|&key| displaced(key, seed, count));
            let take = |&at: &usize| !std::mem::replace(&mut is_taken[at], true);
            let taken = slots.clone().take_while(take).count();
            if taken < group.len() {
                slots.take(taken).for_each(|at| is_taken[at] = false);
            }
            taken == group.len()
        };
        let seed = (0..=u32::MAX >> FILTER_BITS).find(fits)? << FILTER_BITS;
        let bucket = group.iter().fold(seed, |it, &key| it | filter_bits(key));
        buckets[scaled(group[0], count)] = bucket.to_le_bytes();
    }
    Some(buckets)
}

/// The bytes of a `StaticTable` with slots of `size` bytes. Of two values for one key, the first holds.
pub fn table(entries: &[(u64, u64)], size: usize) -> Vec<u8> {
    let buckets = buckets(entries.iter().map(|entry| entry.0).collect());
    let (mut slots, half) = (vec![0; SLOTS_PER_BUCKET * buckets.len() * size], 4 * size);
    for &(key, value) in entries.iter().rev() {
        assert_eq!(value >> half, 0, "the value {value} is too large");
        let entry = (u128::from(key) << half | u128::from(value)).to_le_bytes();
        slots[size * slot(key, &buckets).0..][..size].copy_from_slice(&entry[..size]);
    }
    [buckets.as_flattened(), &slots].concat()
}
