//! The distinct texts of a table, as words and as vectors.

use crate::formats::annotation::{self, Input};
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word::Word;
use crate::lexicon::word_lists::WordClass;
use crate::measures::score::Scorer;
use crate::measures::{WordId, sentence_for};
use crate::runtime::memory::{self, FlatLists};
use crate::text::{Key, Sentence};
use crate::{Measure, Result};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

const CACHE_BYTES: usize = 32 << 20;
/// The most words by which a text's neighbours are found.
const GIST: usize = 32;

/// A word at its place in a text.
pub(super) struct Use {
    id: WordId,
    key: Key,
    pub bytes: Range<usize>,
    importance: f32,
    pub class: WordClass,
}

/// A word of a text, how often it stands there, and its first place.
struct CountedWord {
    word: u32,
    times: f32,
    first: usize,
}

/// Reads one text after another.
pub(super) struct TopicReader {
    scorer: Scorer,
    input: Input,
    pub sentence: Sentence,
    pub uses: Vec<Use>,
}

impl TopicReader {
    /// What another needs to read as this one does.
    pub fn fork(&self) -> (Scorer, Input) {
        (self.scorer.clone(), self.input)
    }

    /// Returns the text's pooled vector, and keeps its words until the next call.
    pub fn read(&mut self, source: &[u8]) -> Result<Direction> {
        if self.scorer.bytes() > CACHE_BYTES {
            self.scorer.forget();
        }
        self.scorer
            .words()
            .growth()
            .map_or(Ok(()), memory::headroom)?;
        annotation::read_bytes(source, self.input, Scorer::HYPHENS, &mut self.sentence)?;
        let text = self.scorer.analyse(&self.sentence);
        self.uses.clear();
        let tokens = self.sentence.tokens();
        self.uses
            .extend(text.reading.items.iter().filter_map(|item| {
                let (word, tokens) = (&self.scorer.words()[item.word], tokens.get(item.tokens())?);
                Some(Use {
                    id: item.word,
                    key: word.key,
                    bytes: tokens.first()?.source().start..tokens.last()?.source().end,
                    importance: word.importance,
                    class: word.class,
                })
            }));
        Ok(text.reading.pooled.direction)
    }

    /// What the model knows of one of those words.
    fn word(&self, at: usize) -> &Word {
        &self.scorer.words()[self.uses[at].id]
    }
}

/// Rows with the same words in the same order are one text, so that copies crowd out no neighbour.
pub(crate) struct TopicTexts {
    pub(super) reader: TopicReader,
    pub(super) sources: FlatLists<u8>,
    pub(super) directions: Vec<Direction>,
    /// The numbers of each text's distinct words, in order.
    pub(super) words: FlatLists<u32>,
    /// How many rows have each text.
    pub(super) copies: Vec<u32>,
    pub(super) of_row: Vec<u32>,
    /// How many texts have each word.
    pub(super) frequencies: Vec<u32>,
    pub(super) importances: Vec<f32>,
    word_numbers: foldhash::HashMap<Key, u32>,
    by_hash: foldhash::HashMap<u64, u32>,
}

impl TopicTexts {
    pub fn new(scorer: Scorer, input: Input) -> Self {
        Self {
            reader: TopicReader {
                scorer,
                input,
                sentence: sentence_for::<Scorer>(),
                uses: Vec::new(),
            },
            sources: FlatLists::default(),
            directions: Vec::new(),
            words: FlatLists::default(),
            copies: Vec::new(),
            of_row: Vec::new(),
            frequencies: Vec::new(),
            importances: Vec::new(),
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
            for word in &self.reader.uses {
                let next = self.word_numbers.len() as u32;
                memory::reserve_key(&mut self.word_numbers)?;
                let number = *self.word_numbers.entry(word.key).or_insert(next);
                if number == next {
                    memory::push(&mut self.frequencies, 0)?;
                    memory::push(&mut self.importances, word.importance)?;
                }
                words.push(number);
            }
            words.sort_unstable();
            words.dedup();
            for &word in &words {
                self.frequencies[word as usize] += 1;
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

    /// How much a word can say of a theme: little if it is a small word, or if few texts have it.
    pub(super) fn weight(&self, word: u32) -> f32 {
        let texts = self.frequencies[word as usize] as f32;
        self.importances[word as usize].sqrt() * texts / (texts + 2.0)
    }

    /// The inverse document frequency of a word.
    pub(super) fn rarity(&self, word: u32) -> f32 {
        ((self.len() + 1) as f32 / self.frequencies[word as usize] as f32).ln()
    }

    /// The most telling words of a long text, in order; none for a short one. Scoring two texts
    /// costs the product of their lengths, and the rest of a long one only blurs its theme.
    pub(super) fn gist(&mut self, text: u32) -> Result<Option<String>> {
        if self.words.of(text).len() <= GIST && self.sources.of(text).len() <= 16 * GIST {
            return Ok(None);
        }
        let counted = self.count_words(text)?.into_iter();
        let merit = |CountedWord { word, times, first }| {
            let weight = self.weight(word) * self.importances[word as usize].sqrt();
            (weight * self.rarity(word).min(2.0) * times.sqrt(), first)
        };
        let mut words: Vec<_> = counted.map(merit).collect();
        words.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let least = words.first().map_or(0.0, |best| best.0 / 20.0);
        words.retain(|word| word.0 >= least);
        words.truncate(GIST);
        words.sort_unstable_by_key(|word| word.1);
        let said = words
            .iter()
            .map(|word| self.reader.word(word.1).said.as_str());
        // The full stop keeps it from being taken for JSON.
        Ok(Some(said.fold(".".into(), |gist, word| gist + " " + word)))
    }

    /// The direction of a text with each word at its [`weight`](Self::weight).
    pub(super) fn thematic_direction(&mut self, text: u32) -> Result<Direction> {
        let counted = self.count_words(text)?;
        let parts = counted.iter().map(|one| {
            let direction = &*self.reader.word(one.first).direction;
            (direction, self.weight(one.word) * one.times.sqrt())
        });
        Ok(kernel::blend(&memory::collect(parts)?).0)
    }

    /// Reads a text again, and lists its distinct words.
    fn count_words(&mut self, text: u32) -> Result<Vec<CountedWord>> {
        self.reader.read(self.sources.of(text))?;
        let places = self.reader.uses.iter().enumerate();
        let mut places = memory::collect(places.map(|(at, word)| (self.number(word), at)))?;
        places.sort_unstable();
        memory::collect(places.chunk_by(|a, b| a.0 == b.0).map(|uses| CountedWord {
            word: uses[0].0,
            times: uses.len() as f32,
            first: uses[0].1,
        }))
    }

    /// The number of a word of a text that was added.
    pub(super) fn number(&self, word: &Use) -> u32 {
        self.word_numbers.get(&word.key).copied().unwrap_or(0)
    }
}

/// The direction and length of the weighted sum of some of `vectors`.
pub(super) fn sum(
    vectors: &[Direction],
    chosen: impl Iterator<Item = u32>,
    weight: impl Fn(u32) -> f32,
) -> Result<(Direction, f32)> {
    let parts = chosen.map(|at| (&vectors[at as usize], weight(at)));
    Ok(kernel::blend(&memory::collect(parts)?))
}

pub(super) fn cosine(a: &Direction, b: &Direction) -> f32 {
    f32::from(kernel::dot(a, b)) / f32::from(kernel::ONE)
}
