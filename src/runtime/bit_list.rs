//! A list of flags that is small enough to stay in the cache, for reads at random.

use super::memory;
use crate::Result;

#[derive(Debug, Default)]
pub(crate) struct BitList {
    words: Vec<u64>,
    len: usize,
}

impl BitList {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, flag: bool) -> Result<()> {
        if self.len.is_multiple_of(64) {
            memory::push(&mut self.words, 0)?;
        }
        self.words[self.len / 64] |= u64::from(flag) << (self.len % 64);
        self.len += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<bool> {
        (at < self.len).then(|| self.words[at / 64] >> (at % 64) & 1 == 1)
    }
}
