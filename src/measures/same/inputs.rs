//! The sparse inputs of the network, each under a hash of its name.
//!
//! Only `+ - * /` and square roots go into a value, so every processor gets the same bits.

use crate::text::Key;

/// The key of an input, from its name.
macro_rules! input {
    ($name:literal) => {
        const { xxhash_rust::const_xxh3::xxh3_64($name.as_bytes()) }
    };
}
pub(crate) use input;

/// No description comes near these. They are powers of two, so that places need no check.
pub(crate) const MOST_FLAGS: usize = 64;
const MOST_AMOUNTS: usize = 16;

/// The inputs that are not 0.
#[derive(Debug)]
pub(crate) struct Inputs {
    flags: [u64; MOST_FLAGS],
    amounts: [(u64, f32); MOST_AMOUNTS],
    flag_count: usize,
    amount_count: usize,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            flags: [0; MOST_FLAGS],
            amounts: [(0, 0.0); MOST_AMOUNTS],
            flag_count: 0,
            amount_count: 0,
        }
    }
}

impl Inputs {
    /// The keys of the inputs that are 1.
    #[inline]
    pub fn flags(&self) -> &[u64] {
        debug_assert!(self.flag_count < MOST_FLAGS);
        &self.flags[..self.flag_count.min(MOST_FLAGS)]
    }

    /// The other keys with their values, which are at most 3.
    #[inline]
    pub fn amounts(&self) -> &[(u64, f32)] {
        debug_assert!(self.amount_count < MOST_AMOUNTS);
        &self.amounts[..self.amount_count.min(MOST_AMOUNTS)]
    }

    /// Empties it, and sets the input that says which kind of thing the rest describe.
    #[inline]
    pub fn start(&mut self, kind: u64) -> &mut Self {
        (self.flag_count, self.amount_count) = (0, 0);
        self.flag(kind, true)
    }

    #[inline]
    pub fn value(&mut self, input: u64, value: f32) -> &mut Self {
        // Always writing, and counting only what is not 0, spares a mispredicted branch.
        let bounded = if value < 3.0 { value } else { 3.0 };
        self.amounts[self.amount_count % MOST_AMOUNTS] = (input, bounded);
        self.amount_count += usize::from(value > 0.0);
        self
    }

    /// An amount of which the first unit matters most.
    #[inline]
    pub fn root(&mut self, input: u64, amount: f32) -> &mut Self {
        self.value(input, amount.max(0.0).sqrt())
    }

    #[inline]
    pub fn flag(&mut self, input: u64, holds: bool) -> &mut Self {
        self.flags[self.flag_count % MOST_FLAGS] = input;
        self.flag_count += usize::from(holds);
        self
    }

    /// One of a family of inputs: a one-hot encoding.
    #[inline]
    pub fn category(&mut self, family: u64, member: u64) -> &mut Self {
        // Multiplying by 2^64 over the golden ratio spreads small numbers over all the bits.
        let spread = member.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.flag(family ^ spread, true)
    }

    /// The member of a family that stands for one word.
    #[inline]
    pub fn word(&mut self, family: u64, word: Key) -> &mut Self {
        self.category(family, word.0)
    }

    /// The member of a family that stands for two things in either order.
    #[inline]
    pub fn either_way(&mut self, family: u64, x: u64, y: u64) -> &mut Self {
        self.in_order(family, x.min(y), x.max(y))
    }

    /// The member of a family that stands for two things in this order.
    #[inline]
    pub fn in_order(&mut self, family: u64, x: u64, y: u64) -> &mut Self {
        self.category(family, x.rotate_left(23) ^ y)
    }
}
