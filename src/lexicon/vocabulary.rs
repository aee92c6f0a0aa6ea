//! The one kind of word cache: what a measure has worked out about each word that it has met.

use crate::runtime::memory;
use crate::runtime::prefetch::{prefetch, prefetch_start};
use crate::text::Key;
use std::hash::BuildHasher;

/// A word's place in a [`Vocabulary`].
pub(crate) type WordId = u32;

/// A slot holds the low bits of a key above a word's id plus 1, or is 0.
const ID_BITS: u32 = 24;
/// Past so many words a text collection is being read, and room is made for `MANY` at once.
const FEW: usize = 2048;
const MANY: usize = 32_768;

/// Words by their keys, in a hash table with linear probing. Unlike a general map, it can start to
/// load a slot before it is asked for, and finds a word with one cache miss.
#[derive(Debug, Clone)]
pub(crate) struct Vocabulary<W> {
    /// At most half full.
    slots: Vec<u64>,
    /// Random and odd, so that no text can be made to crowd the slots.
    multiplier: u64,
    keys: Vec<Key>,
    words: Vec<W>,
}

impl<W> Default for Vocabulary<W> {
    fn default() -> Self {
        Self {
            slots: vec![0],
            multiplier: foldhash::quality::RandomState::default().hash_one(0) | 1,
            keys: Vec::new(),
            words: Vec::new(),
        }
    }
}

impl<W> Vocabulary<W> {
    #[inline]
    fn home(&self, key: Key) -> usize {
        Key(key.0.wrapping_mul(self.multiplier)).slot(self.slots.len())
    }

    /// Starts to load the slot of a key that will soon be asked for.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.slots[self.home(key)]);
    }

    /// The id of a word that has been met. Its first cache line starts to load.
    #[inline]
    pub fn get(&self, key: Key) -> Option<WordId> {
        let mut at = self.home(key);
        loop {
            let slot = self.slots[at];
            let id = (slot ^ key.0 << ID_BITS).wrapping_sub(1);
            if slot == 0 {
                return None;
            } else if let Some(word) = usize::try_from(id).ok().and_then(|id| self.words.get(id)) {
                prefetch_start(word);
                return Some(id as WordId);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// Returns the word's id, calling `analyse` if the word is new.
    #[inline]
    pub fn intern(&mut self, key: Key, analyse: impl FnOnce() -> W) -> WordId {
        self.get(key).unwrap_or_else(|| self.learn(key, analyse))
    }

    #[inline(never)]
    fn learn(&mut self, key: Key, analyse: impl FnOnce() -> W) -> WordId {
        let id = self.words.len();
        assert!(id + 1 < 1 << ID_BITS, "every user bounds its vocabulary");
        if id >= self.slots.len() / 2 {
            let room = self.next_room();
            self.words.reserve_exact(room - id);
            memory::advise_huge_pages(&self.words);
            self.slots = vec![0; 2 * room];
            (0..id).for_each(|id| self.place(id));
        }
        self.words.push(analyse());
        self.keys.push(key);
        self.place(id);
        id as WordId
    }

    fn place(&mut self, id: usize) {
        let mut at = self.home(self.keys[id]);
        while self.slots[at] != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = self.keys[id].0 << ID_BITS | (id as u64 + 1);
    }

    /// How many words it will have room for when it next grows.
    fn next_room(&self) -> usize {
        match self.slots.len() / 2 {
            FEW => MANY,
            room => (2 * room).max(32),
        }
    }

    /// The bytes in use, not counting anything that the words own on the heap.
    pub fn bytes(&self) -> usize {
        self.words.len() * (size_of::<W>() + 4 * size_of::<Key>())
    }

    /// What it will allocate at once if a few more texts bring new words. Nothing if that is little.
    pub fn growth(&self) -> Option<usize> {
        let room = self.slots.len() / 2;
        let is_near = room >= FEW && room - self.words.len() < FEW;
        is_near.then(|| self.next_room() * (size_of::<W>() + 3 * size_of::<Key>()))
    }

    /// The words, by id.
    #[inline]
    pub fn words(&self) -> &[W] {
        &self.words
    }

    /// Forgets every word.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl<W> std::ops::Index<WordId> for Vocabulary<W> {
    type Output = W;

    #[inline]
    fn index(&self, id: WordId) -> &W {
        &self.words[id as usize]
    }
}

impl<W> std::ops::IndexMut<WordId> for Vocabulary<W> {
    fn index_mut(&mut self, id: WordId) -> &mut W {
        &mut self.words[id as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_keeps_its_id_as_the_table_grows() {
        let (mut vocabulary, key) = (Vocabulary::default(), |id: u32| Key::of(&id.to_string()));
        for id in 0..40_000 {
            assert_eq!(vocabulary.get(key(id)), None);
            assert_eq!(vocabulary.intern(key(id), || id), id);
            assert_eq!(vocabulary.get(key(id / 2)), Some(id / 2));
        }
    }
}
