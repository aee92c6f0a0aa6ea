//! Lays out a hash table. `src/text/table/` describes and reads the result.

use crate::perfect_hash;
use xxhash_rust::xxh3::xxh3_64;

/// The bytes whose hash is the key of a word, or of a phrase as `Key::and` chains its words.
pub fn hashed(entry: &str, between: char) -> Vec<u8> {
    let key = |bytes: &[u8]| u128::from(xxh3_64(bytes));
    let words = entry.split(between).map(Vec::from);
    let chained = words.reduce(|start, next| (key(&start) << 64 | key(&next)).to_le_bytes().into());
    chained.unwrap_or_default()
}

/// Slots of `size` bytes for these spellings and values. Of two for one spelling, the first holds.
pub fn lay_out(entries: &[(Vec<u8>, u64)], size: usize) -> Vec<u8> {
    let keyed = entries
        .iter()
        .map(|(spelling, value)| (xxh3_64(spelling), *value));
    perfect_hash::table(&keyed.collect::<Vec<_>>(), size)
}
