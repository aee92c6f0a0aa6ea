//! Lays out a hash table. `src/text/table.rs` describes and reads the result.

use xxhash_rust::xxh3::xxh3_64;

/// Slots of `size` bytes for these spellings and values, two thirds full.
pub fn lay_out(entries: &[(Vec<u8>, u64)], size: usize) -> Vec<u8> {
    let keyed = entries
        .iter()
        .map(|(spelling, value)| (xxh3_64(spelling), *value));
    lay_out_keys(&keyed.collect::<Vec<_>>(), size)
}

/// The same, for keys that are hashes already.
pub fn lay_out_keys(entries: &[(u64, u64)], size: usize) -> Vec<u8> {
    let (mut slots, half) = (vec![0_u128; entries.len() * 3 / 2], 4 * size);
    for (key, value) in entries {
        assert_eq!(value >> half, 0, "the value {value} is too large");
        let key = u128::from(*key);
        let mut at = ((key * slots.len() as u128) >> 64) as usize;
        while slots[at] != 0 {
            at = (at + 1) % slots.len();
        }
        slots[at] = key << half | u128::from(*value);
    }
    let bytes = |slot: u128| slot.to_le_bytes().into_iter().take(size);
    slots.into_iter().flat_map(bytes).collect()
}
