//! The vectors of the texts that an encoder was given lately.

use super::{Embedding, Role};
use crate::Result;
use crate::runtime::memory;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128_with_seed;

const MOST_BYTES: usize = 32 << 20;
/// What a vector takes beside its components.
const OVERHEAD: usize = 128;
/// So many vectors of any encoder fit.
pub(crate) const RECENT_TEXTS: usize = 8192;

/// A query's one vector, or those of a searched text's passages.
pub(crate) type Embeddings = SmallVec<[Embedding; 1]>;

#[derive(Default)]
pub(super) struct Recent {
    by_key: foldhash::HashMap<u128, Embeddings>,
    bytes: usize,
}

pub(super) fn key(text: &str, role: Role) -> u128 {
    xxh3_128_with_seed(text.as_bytes(), role as u64)
}

impl Recent {
    pub fn get(&self, key: u128) -> Option<Embeddings> {
        self.by_key.get(&key).cloned()
    }

    /// Keeps these, which all stay if they fit. To make room, it forgets all others.
    pub fn keep(&mut self, texts: &foldhash::HashMap<u128, Embeddings>) -> Result<()> {
        let bytes = |vectors: &Embeddings| -> usize {
            vectors.iter().map(|it| it.bytes().len() + OVERHEAD).sum()
        };
        let new = texts.iter().filter(|it| !self.by_key.contains_key(it.0));
        if self.bytes + new.map(|it| bytes(it.1)).sum::<usize>() > MOST_BYTES {
            *self = Self::default();
        }
        for (&key, vectors) in texts {
            memory::reserve_key(&mut self.by_key)?;
            if self.bytes + bytes(vectors) <= MOST_BYTES && !self.by_key.contains_key(&key) {
                self.bytes += bytes(vectors);
                self.by_key.insert(key, vectors.clone());
            }
        }
        Ok(())
    }
}
