//! The distinct texts of a table, as words and as vectors.

use super::partition::{NONE, Tick};
use super::slots::Slots;
use crate::Result;
use crate::documents::{
    BodyScratch, DocumentReader, Occurrence, PLACEHOLDER, RecurringText, Vector,
};
use crate::encoder::RECENT_TEXTS;
use crate::lexicon::word_lists::WordClass;
use crate::runtime::memory::{self, FlatLists};
use crate::text::Key;
use std::cmp::Reverse;

/// The most terms of a text. In choosing them, a rarer term than this IDF gains nothing.
const MOST_TERMS: usize = 32;
const HIGHEST_IDF: f32 = 3.0;
/// In a text's vector, the power of a word's importance, and the factor for a number in words.
const IMPORTANCE: f32 = 0.6;
const NUMBER: f32 = 0.3;
/// A term that only so many texts have counts half, since it can hardly be a theme.
const RARE: f32 = 2.0;

/// Rows whose bodies have the same words in the same order, but for their slots, are one text.
/// Texts are ordered by a hash of those words, and often repeated ones come first.
#[derive(Default)]
pub(super) struct TopicTexts {
    sources: FlatLists<u8>,
    pub hashes: Vec<Key>,
    /// How many rows have each text.
    pub copies: Vec<u32>,
    pub vectors: Vec<Vector>,
    /// The numbers of each text's distinct terms, in order. A term is a word, or a word negated.
    pub terms: FlatLists<u32>,
    /// How many texts have each term.
    pub frequencies: Vec<u32>,
    pub importances: Vec<f32>,
    term_numbers: foldhash::HashMap<Key, u32>,
}

fn term(word: &Occurrence) -> Key {
    Key(word.key.0 ^ u64::from(word.is_negated))
}

impl TopicTexts {
    /// From distinct masked texts in the order of their hashes, each with the number of its rows.
    /// Also gives the text that each became, which is [`NONE`] for one without a word.
    pub fn new(
        reader: &mut DocumentReader,
        masked: &[(&str, u32)],
        tick: Tick<'_>,
    ) -> Result<(Self, Vec<u32>)> {
        let (bodies, hashes) = bodies(reader, masked, tick)?;
        let worded = (0..masked.len()).filter(|&at| hashes[at] != Key(0));
        let mut order = memory::collect(worded)?;
        order.sort_unstable_by_key(|&at| (hashes[at], Reverse(masked[at].1), at));
        let equal = order.chunk_by(|&a, &b| hashes[a] == hashes[b]);
        let rows = |equal: &[usize]| equal.iter().map(|&at| masked[at].1).sum::<u32>();
        let mut equal = memory::collect(equal.map(|equal| (rows(equal), equal)))?;
        equal.sort_unstable_by_key(|(rows, equal)| (Reverse(rows.ilog(4)), hashes[equal[0]]));

        let (mut texts, mut text_of) = (Self::default(), memory::filled(NONE, masked.len())?);
        for (text, (rows, equal)) in (0..).zip(equal) {
            tick()?;
            equal.iter().for_each(|&at| text_of[at] = text);
            texts.sources.push(bodies.of(equal[0] as u32))?;
            memory::push(&mut texts.hashes, hashes[equal[0]])?;
            memory::push(&mut texts.copies, rows)?;
            texts.count_terms(reader, text)?;
        }
        let mut frequencies = memory::filled(0, texts.frequencies.len())?;
        for text in 0..texts.len() as u32 {
            tick()?;
            if (text as usize).is_multiple_of(RECENT_TEXTS) {
                let next = (text..texts.len() as u32).map(|text| Ok(texts.source(text)));
                reader.foresee(next, tick)?;
            }
            texts.describe(reader, text)?;
            (texts.terms.of(text).iter()).for_each(|&term| frequencies[term as usize] += 1);
        }
        texts.frequencies = frequencies;
        Ok((texts, text_of))
    }

    fn count_terms(&mut self, reader: &mut DocumentReader, text: u32) -> Result<()> {
        reader.read(self.source(text))?;
        let mut terms = memory::collect(reader.words.iter().map(|it| (term(it), it.importance)))?;
        terms.sort_by_key(|term| term.0);
        terms.dedup_by_key(|term| term.0);
        for (key, importance) in terms {
            let next = self.frequencies.len() as u32;
            memory::reserve_key(&mut self.term_numbers)?;
            let number = *self.term_numbers.entry(key).or_insert(next);
            if number == next {
                memory::push(&mut self.frequencies, 0)?;
                memory::push(&mut self.importances, importance)?;
            }
            self.frequencies[number as usize] += 1;
        }
        Ok(())
    }

    /// Adds the terms and the vector of a text. A long one keeps only its terms of highest TF-IDF,
    /// since the others are much the same in every long text.
    fn describe(&mut self, reader: &mut DocumentReader, text: u32) -> Result<()> {
        reader.read(self.source(text))?;
        let places = reader.words.iter().enumerate();
        let mut places = memory::collect(places.map(|(at, word)| (self.number(word), at)))?;
        places.sort_unstable();
        let mut counted = memory::collect(places.chunk_by(|a, b| a.0 == b.0))?;
        let times = |uses: &[(u32, usize)]| (uses.len() as f32).sqrt();
        if counted.len() > MOST_TERMS {
            let merit = |uses: &[(u32, usize)]| {
                let term = uses[0].0;
                let importance = self.importances[term as usize].min(1.5).sqrt();
                self.weight(term) * importance * self.idf(term).min(HIGHEST_IDF) * times(uses)
            };
            counted.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(a[0].1.cmp(&b[0].1)));
            counted.truncate(MOST_TERMS);
            counted.sort_unstable();
        }
        let weights = counted.iter().map(|uses| {
            let (word, texts) = (
                &reader.words[uses[0].1],
                self.frequencies[uses[0].0 as usize] as f32,
            );
            let weight = word.importance.powf(IMPORTANCE) * texts / (texts + RARE) * times(uses);
            (
                uses[0].1,
                if word.class == WordClass::Number {
                    NUMBER * weight
                } else {
                    weight
                },
            )
        });
        let vector = reader.embed(weights)?;
        memory::push(&mut self.vectors, vector)?;
        self.terms
            .push(&Vec::from_iter(counted.iter().map(|uses| uses[0].0)))
    }

    pub fn len(&self) -> usize {
        self.copies.len()
    }

    pub fn rows(&self) -> usize {
        self.copies.iter().map(|&copies| copies as usize).sum()
    }

    /// The body of the commonest row with a text, masked.
    pub fn source(&self, text: u32) -> &str {
        str::from_utf8(self.sources.of(text)).unwrap_or_default()
    }

    /// How much a term can say of a theme: little if it is a function word, or if few texts have it.
    pub fn weight(&self, term: u32) -> f32 {
        let texts = self.frequencies[term as usize] as f32;
        self.importances[term as usize].sqrt() * texts / (texts + RARE)
    }

    /// The inverse document frequency of a term.
    pub fn idf(&self, term: u32) -> f32 {
        ((self.len() + 1) as f32 / self.frequencies[term as usize].max(1) as f32).ln()
    }

    /// The number of the term that a word of one of the texts stands for.
    pub fn number(&self, word: &Occurrence) -> u32 {
        self.term_numbers.get(&term(word)).copied().unwrap_or(0)
    }
}

/// The body of each text with its slots masked, and a hash of its words, which is 0 for none.
fn bodies(
    reader: &mut DocumentReader,
    masked: &[(&str, u32)],
    tick: Tick<'_>,
) -> Result<(FlatLists<u8>, Vec<Key>)> {
    let hash =
        |reader: &DocumentReader| (reader.words.iter()).fold(Key(0), |key, word| key.and(word.key));
    let recurring = RecurringText::new(masked.iter().map(|text| text.0))?;
    let (mut scratch, mut slots, mut hashes) =
        (BodyScratch::default(), Slots::default(), Vec::new());
    for &(text, copies) in masked {
        tick()?;
        reader.read(recurring.body(text, &mut scratch)?)?;
        slots.push(reader, copies)?;
        memory::push(&mut hashes, hash(reader))?;
    }
    let mut bodies = FlatLists::default();
    for ((&(text, _), slots), own_hash) in masked.iter().zip(slots.find(tick)?).zip(&mut hashes) {
        tick()?;
        let body = recurring.body(text, &mut scratch)?;
        if slots == 0 {
            bodies.push(body.as_bytes())?;
            continue;
        }
        reader.read(body)?;
        let (mut frame, mut end) = (String::new(), 0);
        for (_, word) in (0..u32::BITS)
            .zip(&reader.words)
            .filter(|word| slots >> word.0 & 1 == 1)
        {
            frame.push_str(body.get(end..word.bytes.start).unwrap_or(""));
            frame.extend([' ', PLACEHOLDER, ' ']);
            end = word.bytes.end;
        }
        frame.push_str(body.get(end..).unwrap_or(""));
        reader.read(&frame)?;
        *own_hash = hash(reader);
        bodies.push(frame.as_bytes())?;
    }
    Ok((bodies, hashes))
}
