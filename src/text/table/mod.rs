//! The hash tables of built-in words, which the build script lays out and which are read in place.
//!
//! Every new word is looked up several times, and a probe costs one cache miss where a walk through
//! an automaton costs one for each letter.

pub(crate) mod pair_filter;
pub(crate) mod perfect_hash;

use super::Key;
use crate::runtime::prefetch::prefetch;
use perfect_hash::{Bucket, SLOTS_PER_BUCKET};
use std::hint::select_unpredictable;

/// The bytes of a file that the build script wrote.
macro_rules! compiled {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}
pub(crate) use compiled;

/// The buckets of a [`perfect_hash`], then its slots of `SIZE` bytes. The low half of a slot is the
/// value, and the high half is the low bits of the key. An empty slot is 0.
pub struct StaticTable<const SIZE: usize>(pub &'static [u8]);

impl<const SIZE: usize> StaticTable<SIZE> {
    const HALF: usize = 4 * SIZE;

    #[inline]
    fn slot(&self, key: Key) -> (&[u8; SIZE], bool) {
        let buckets = self.0.len() / (size_of::<Bucket>() + SLOTS_PER_BUCKET * SIZE);
        let (buckets, slots) = self.0.split_at(size_of::<Bucket>() * buckets);
        let (slot, may_hold) = perfect_hash::slot(key.0, buckets.as_chunks().0);
        (&slots.as_chunks().0[slot], may_hold)
    }

    /// Starts to load the slot of a key that will soon be asked for.
    #[inline]
    pub(crate) fn prefetch(&self, key: Key) {
        let (slot, may_hold) = self.slot(key);
        prefetch(select_unpredictable(may_hold, slot, &[0; SIZE]));
    }

    /// The value under a key.
    #[inline]
    pub fn get(&self, key: Key) -> Option<u64> {
        let (mut bytes, mask) = ([0; 16], (1 << Self::HALF) - 1);
        let (slot, true) = self.slot(key) else {
            return None;
        };
        bytes[..SIZE].copy_from_slice(slot);
        let slot = u128::from_le_bytes(bytes);
        (((slot >> Self::HALF) as u64 == key.0 & mask) & (slot != 0)).then_some(slot as u64 & mask)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_its_keys_and_no_others() {
        let mut rng = fastrand::Rng::with_seed(7);
        for count in [0, 1, 2, 5, 100, 10_000] {
            let entries: Vec<_> = (0..count).map(|value| (rng.u64(..), value)).collect();
            let repeats = entries.iter().map(|&(key, value)| (key, value + 1));
            let all: Vec<_> = entries.iter().copied().chain(repeats).collect();
            let table = StaticTable::<8>(perfect_hash::table(&all, 8).leak());
            for (key, value) in entries {
                assert_eq!(table.get(Key(key)), Some(value));
                assert_eq!(table.get(Key(rng.u64(..))), None);
            }
            assert_eq!(table.get(Key::default()), None);
        }
    }
}
