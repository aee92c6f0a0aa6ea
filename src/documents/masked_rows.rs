//! The rows of a table with their variables masked, each distinct text held once.

use crate::Result;
use crate::runtime::memory::{self, FlatLists};
use crate::text::Key;

/// Rows, numbered from 0 as they are added, and their distinct texts.
#[derive(Default)]
pub(crate) struct MaskedRows {
    texts: FlatLists<u8>,
    by_hash: foldhash::HashMap<Key, u32>,
    pub hashes: Vec<Key>,
    pub text_of_row: Vec<u32>,
}

impl MaskedRows {
    /// Adds a row, and returns the number of its text.
    pub fn push(&mut self, text: &str) -> Result<u32> {
        let (hash, next) = (Key::of(text), self.hashes.len() as u32);
        memory::reserve_key(&mut self.by_hash)?;
        let number = *self.by_hash.entry(hash).or_insert(next);
        if number == next {
            self.texts.push(text.as_bytes())?;
            memory::push(&mut self.hashes, hash)?;
        }
        memory::push(&mut self.text_of_row, number).map(|()| number)
    }

    pub fn text(&self, number: u32) -> &str {
        str::from_utf8(self.texts.of(number)).unwrap_or_default()
    }
}
