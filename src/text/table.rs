//! The hash tables of built-in words, which the build script lays out and which are read in place.
//!
//! Every new word is looked up several times, and a probe costs one cache miss where a walk through
//! an automaton costs one for each letter.

use super::Key;
use crate::runtime::prefetch::prefetch;

/// The bytes of a file that the build script wrote.
macro_rules! compiled {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}
pub(crate) use compiled;

/// Slots of `SIZE` bytes, probed in turn from the one that a key's high bits choose. The low half
/// of a slot is the value, and the high half is the low bits of the key. An empty slot is 0.
pub struct StaticTable<const SIZE: usize>(pub &'static [u8]);

impl<const SIZE: usize> StaticTable<SIZE> {
    const HALF: usize = 4 * SIZE;

    /// Starts to load the slot of a key that will soon be asked for.
    #[inline]
    pub(crate) fn prefetch(&self, key: Key) {
        let slots = self.0.as_chunks::<SIZE>().0;
        prefetch(&slots[key.slot(slots.len())][0]);
    }

    /// The value under a key.
    #[inline]
    pub fn get(&self, key: Key) -> Option<u64> {
        let (slots, mask) = (self.0.as_chunks::<SIZE>().0, (1 << Self::HALF) - 1);
        let mut at = key.slot(slots.len());
        loop {
            let mut bytes = [0; 16];
            bytes[..SIZE].copy_from_slice(&slots[at]);
            match u128::from_le_bytes(bytes) {
                0 => return None,
                slot if (slot >> Self::HALF) as u64 == key.0 & mask => {
                    return Some(slot as u64 & mask);
                }
                _ => at = if at + 1 == slots.len() { 0 } else { at + 1 },
            }
        }
    }
}
