//! The distinct texts of a table, as words and as vectors.

use crate::annotation::{self, Input};
use crate::lexicon::kernel::{self, Direction};
use crate::measure::sentence_for;
use crate::reading::Class;
use crate::score::Scorer;
use crate::search::memory::{self, Lists};
use crate::text::{Key, Sentence};
use crate::{Measure, Result};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

const CACHE_BYTES: usize = 32 << 20;

/// A word at its place in a text.
pub(super) struct Use {
    pub key: Key,
    pub bytes: Range<usize>,
    pub importance: f32,
    pub class: Class,
}

/// Reads one text after another.
pub(super) struct Reader {
    scorer: Scorer,
    input: Input,
    pub sentence: Sentence,
    pub uses: Vec<Use>,
}

impl Reader {
    /// What another needs to read as this one does.
    pub fn fork(&self) -> (Scorer, Input) {
        (self.scorer.clone(), self.input)
    }

    /// Returns the text's pooled vector, and keeps its words until the next call.
    pub fn read(&mut self, source: &[u8]) -> Result<Direction> {
        if self.scorer.bytes() > CACHE_BYTES {
            self.scorer.forget();
        }
        annotation::read_bytes(source, self.input, Scorer::HYPHENS, &mut self.sentence)?;
        let text = self.scorer.analyse(&self.sentence);
        self.uses.clear();
        let tokens = self.sentence.tokens();
        self.uses
            .extend(text.reading.items.iter().filter_map(|item| {
                let (word, tokens) = (&self.scorer.words()[item.word], tokens.get(item.tokens())?);
                Some(Use {
                    key: word.key,
                    bytes: tokens.first()?.source().start..tokens.last()?.source().end,
                    importance: word.importance,
                    class: word.class,
                })
            }));
        Ok(text.reading.pooled.direction)
    }
}

/// Rows with the same words in the same order are one text, so that copies crowd out no neighbour.
pub(crate) struct Texts {
    pub(super) reader: Reader,
    pub(super) sources: Lists<u8>,
    pub(super) directions: Vec<Direction>,
    /// The numbers of each text's distinct words, in order.
    pub(super) words: Lists<u32>,
    /// How many rows have each text.
    pub(super) copies: Vec<u32>,
    pub(super) of_row: Vec<u32>,
    /// How many texts have each word.
    pub(super) frequencies: Vec<u32>,
    pub(super) word_numbers: foldhash::HashMap<Key, u32>,
    by_hash: foldhash::HashMap<u64, u32>,
}

impl Texts {
    pub fn new(scorer: Scorer, input: Input) -> Self {
        Self {
            reader: Reader {
                scorer,
                input,
                sentence: sentence_for::<Scorer>(),
                uses: Vec::new(),
            },
            sources: Lists::default(),
            directions: Vec::new(),
            words: Lists::default(),
            copies: Vec::new(),
            of_row: Vec::new(),
            frequencies: Vec::new(),
            word_numbers: Default::default(),
            by_hash: Default::default(),
        }
    }

    /// Adds the next row, unless it has no word. An unreadable one leaves nothing behind.
    pub fn add(&mut self, source: &[u8]) -> Result<bool> {
        let direction = self.reader.read(source)?;
        let keys: Vec<u64> = self.reader.uses.iter().map(|word| word.key.0).collect();
        if keys.is_empty() {
            return Ok(false);
        }
        let next = self.len() as u32;
        memory::reserve_key(&mut self.by_hash)?;
        let text = *self
            .by_hash
            .entry(xxh3_64(bytemuck::cast_slice(&keys)))
            .or_insert(next);
        if text == next {
            let mut words = Vec::with_capacity(keys.len());
            for key in keys {
                let next = self.word_numbers.len() as u32;
                memory::reserve_key(&mut self.word_numbers)?;
                words.push(*self.word_numbers.entry(Key(key)).or_insert(next));
            }
            words.sort_unstable();
            words.dedup();
            for &word in &words {
                match self.frequencies.get_mut(word as usize) {
                    Some(count) => *count += 1,
                    None => memory::push(&mut self.frequencies, 1)?,
                }
            }
            self.words.push(&words)?;
            self.sources.push(source)?;
            memory::push(&mut self.directions, direction)?;
            memory::push(&mut self.copies, 0)?;
        }
        self.copies[text as usize] += 1;
        memory::push(&mut self.of_row, text).map(|()| true)
    }

    pub(super) fn len(&self) -> usize {
        self.copies.len()
    }

    /// The direction and length of the weighted sum of some texts.
    pub(super) fn sum(
        &self,
        texts: impl Iterator<Item = u32>,
        weight: impl Fn(u32) -> f32,
    ) -> Result<(Direction, f32)> {
        let parts = texts.map(|text| (&self.directions[text as usize], weight(text)));
        Ok(kernel::blend(&memory::collect(parts)?))
    }
}

/// The texts of each topic, given the topic of each text. Those of none are left out.
pub(super) fn members(topic_of: &[u32]) -> Result<Lists<u32>> {
    let pairs = (0..topic_of.len() as u32).map(|text| (topic_of[text as usize], text));
    let pairs = pairs.filter(|pair| pair.0 != super::NONE);
    Lists::gather(
        pairs
            .clone()
            .map(|pair| pair.0 as usize + 1)
            .max()
            .unwrap_or(0),
        pairs,
    )
}

pub(super) fn cosine(a: &Direction, b: &Direction) -> f32 {
    f32::from(kernel::dot(a, b)) / f32::from(kernel::ONE)
}
