//! Guards a run of allocations that cannot fail gently, such as those of analysing texts.

use super::memory;
use crate::Result;

/// How much may be taken between two checks. It is well within the slack that a check proves.
const BETWEEN_CHECKS: usize = 2 << 20;

/// Counts the bytes that are about to be allocated, and now and then checks that there is room.
#[derive(Debug, Default)]
pub(crate) struct Allowance {
    left: usize,
}

impl Allowance {
    /// Fails unless there is room for `bytes` more.
    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spend_beside(bytes, 0)
    }

    /// As [`spend`](Self::spend), where a list that now takes `growing` bytes may double too.
    #[inline]
    pub fn spend_beside(&mut self, bytes: usize, growing: usize) -> Result<()> {
        match self.left.checked_sub(bytes) {
            Some(left) => self.left = left,
            None => {
                memory::headroom(bytes.saturating_add(2 * growing))?;
                self.left = BETWEEN_CHECKS;
            }
        }
        Ok(())
    }

    /// Fails unless there is room to analyse a text of `length` bytes, with caches of `cached` bytes.
    #[inline]
    pub fn spend_on_text(&mut self, length: usize, cached: usize) -> Result<()> {
        // Copies of the text, and an entry for each new word, up to the limits on bytes and tokens.
        let bytes = 8 * length.min(4 << 20) + 160 * length.min(250_000) + 1024;
        self.spend_beside(bytes, cached)
    }
}

/// Fails unless there is room for the tables that compare every word of one text with every word
/// of another, given their lengths in bytes. No measure does so for more than 2,000 words.
#[inline]
pub(crate) fn check_room_to_compare(lengths: [usize; 2]) -> Result<()> {
    const BYTES_PER_CELL: usize = 24;
    let [a, b] = lengths.map(|bytes| (bytes / 2).min(2000));
    match a * b * BYTES_PER_CELL {
        ..0x10_0000 => Ok(()),
        bytes => memory::headroom(bytes),
    }
}
