//! A Bloom filter of pairs of keys, with all of a pair's bits in one word. The build script shares this file.

/// The hash of two keys in this order. Keys are hashes already.
#[inline(always)]
pub fn ordered(first: u64, second: u64) -> u64 {
    first.rotate_left(1) ^ second
}

/// The hash of two half keys in either order.
#[inline(always)]
pub fn unordered(x: u32, y: u32) -> u64 {
    u64::from(x ^ y) * (1 << 32 | 1)
}

#[inline(always)]
fn place(pair: u64, words: usize) -> (usize, u64) {
    (
        pair as usize % words,
        1 << (pair >> 58) | 1 << (pair >> 52 & 63),
    )
}

/// False only if the filter was built without this pair.
#[inline(always)]
#[allow(dead_code, reason = "only the library reads a filter")]
pub fn may_have(filter: &[u8], pair: u64) -> bool {
    let words = filter.as_chunks().0;
    let (at, bits) = place(pair, words.len());
    u64::from_le_bytes(words[at]) & bits == bits
}

/// The bytes of a filter of these pairs, in so many words. A power of two is quickest.
#[allow(dead_code, reason = "only the build script makes a filter")]
pub fn build(pairs: impl Iterator<Item = u64>, words: usize) -> Vec<u8> {
    let mut filter = vec![0; words];
    for (at, bits) in pairs.map(|pair| place(pair, words)) {
        filter[at] |= bits;
    }
    filter.into_iter().flat_map(u64::to_le_bytes).collect()
}
