//! A list of flags in a bit each, so that reads at random stay in the cache.

use super::memory;
use super::prefetch::prefetch;
use crate::Result;

#[derive(Debug, Default)]
pub(crate) struct BitList {
    words: Vec<u64>,
    len: usize,
}

impl BitList {
    pub fn of(mut flags: impl ExactSizeIterator<Item = bool>) -> Result<Self> {
        let len = flags.len();
        let word = |_| {
            (0..64)
                .zip(&mut flags)
                .fold(0, |word, (at, flag)| word | u64::from(flag) << at)
        };
        let words = memory::collect((0..len.div_ceil(64)).map(word))?;
        Ok(Self { words, len })
    }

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

    /// Whether it is worth while to [`prefetch`](Self::prefetch).
    pub fn is_large(&self) -> bool {
        self.len > 1 << 19
    }

    #[inline(always)]
    pub fn prefetch(&self, at: usize) {
        self.words.get(at / 64).into_iter().for_each(prefetch);
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<bool> {
        (at < self.len).then(|| self.words[at / 64] >> (at % 64) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_kept_across_words() {
        let flag = |at: usize| at % 3 == 1;
        let mut list = BitList::of((0..70).map(flag)).unwrap();
        (70..200).for_each(|at| list.push(flag(at)).unwrap());
        assert!((0..200).all(|at| list.get(at) == Some(flag(at))));
        assert_eq!(list.get(200), None);
    }
}
