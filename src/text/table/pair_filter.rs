//! A Bloom filter of ordered pairs of keys, in 64-bit words. The build script shares this file.

/// Which of `words` words stands for a pair, and which bits of it. Keys are hashes already.
#[inline]
pub fn place([first, second]: [u64; 2], words: usize) -> (usize, u64) {
    let mixed = first.rotate_left(1) ^ second;
    let bits = 1 << (mixed >> 58) | 1 << (mixed >> 52 & 63);
    (mixed as usize % words, bits)
}
