//! A row as the method `record` sees it: its words, and its letters without spaces or punctuation.

use super::cell_words::{RecordWordClass, Speller};
use crate::error::Result;
use crate::records::fields::Number;
use crate::text::Key;
use std::ops::Range;

/// The columns share this many words evenly. What a cell has beyond its share is passed over.
const MAX_WORDS: usize = 2000;
/// A word is cut to this many bytes, the last of which stand for all the rest.
const MAX_WORD: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WordShape {
    Letters,
    /// Letters and digits, or five digits or more.
    Code,
    Number,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct CellWord {
    /// The same for every way to write the word.
    pub id: u32,
    /// A bit for each of its letters, to dismiss most pairs of words at once.
    pub letter_set: u32,
    start: u16,
    len: u8,
    pub column: u8,
    pub shape: WordShape,
    pub class: RecordWordClass,
}

impl CellWord {
    /// Its place in the row's letters.
    pub fn span(&self) -> Range<usize> {
        self.start.into()..usize::from(self.start) + usize::from(self.len)
    }
}

/// Three letters in a row, and a bit for each column that holds them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gram {
    pub id: u16,
    pub columns: u16,
}

#[derive(Debug, Clone)]
pub(super) struct RecordCell {
    words: Range<u16>,
    pub number: Option<Number>,
}

impl RecordCell {
    /// Its places in the row's words.
    pub fn words(&self) -> Range<usize> {
        self.words.start.into()..self.words.end.into()
    }

    pub fn is_blank(&self) -> bool {
        self.words.is_empty()
    }
}

#[derive(Debug)]
pub(super) struct Record {
    pub letters: Box<[u8]>,
    /// A bit for each place in `letters` where a word or a part of a code starts or ends.
    edges: Box<[u64]>,
    pub words: Box<[CellWord]>,
    /// The places of the words, in the order of their ids.
    pub by_id: Box<[u16]>,
    /// In order, each once.
    pub grams: Box<[Gram]>,
    pub cells: Box<[RecordCell]>,
}

impl Record {
    /// Reads one text for each column. `id_of` numbers the words.
    pub fn read(
        texts: &[&str],
        speller: &mut Speller,
        mut id_of: impl FnMut(Key) -> Result<u32>,
    ) -> Result<Self> {
        let (mut letters, mut words, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        let (mut edges, mut grams) = (Vec::new(), Vec::new());
        for (column, text) in (0..).zip(texts) {
            let (first_word, first_letter) = (words.len(), letters.len());
            speller.for_each_word(text, |word| {
                if words.len() - first_word == MAX_WORDS / texts.len() {
                    return Ok(());
                }
                let start = letters.len();
                push_shortened(word.letters.as_bytes(), &mut letters);
                let len = letters.len() - start;
                let inner = word.edges.iter().copied().filter(|&edge| edge < len);
                edges.extend(inner.chain([0, len]).map(|edge| start + edge));
                words.push(CellWord {
                    id: id_of(word.key)?,
                    letter_set: (letters[start..].iter())
                        .fold(0, |set, byte| set | 1 << (byte % 32)),
                    start: start as u16,
                    len: len as u8,
                    column,
                    shape: shape(&letters[start..]),
                    class: word.class,
                });
                Ok(())
            })?;
            let columns = 1 << column;
            grams.extend(trigrams(&letters[first_letter..]).map(|id| Gram { id, columns }));
            cells.push(RecordCell {
                words: first_word as u16..words.len() as u16,
                number: Number::read(text),
            });
        }
        grams.sort_unstable();
        grams.dedup_by(|later, kept| {
            kept.columns |= if later.id == kept.id {
                later.columns
            } else {
                0
            };
            later.id == kept.id
        });
        let mut by_id: Box<[u16]> = (0..words.len() as u16).collect();
        by_id.sort_by_key(|&at| words[usize::from(at)].id);
        let mut bits = vec![0; letters.len() / 64 + 1];
        for edge in edges {
            bits[edge / 64] |= 1 << (edge % 64);
        }
        Ok(Self {
            letters: letters[..].into(),
            edges: bits.into(),
            words: words[..].into(),
            by_id,
            grams: grams[..].into(),
            cells: cells[..].into(),
        })
    }

    pub fn spelling(&self, word: &CellWord) -> &[u8] {
        &self.letters[word.span()]
    }

    pub fn is_edge(&self, at: usize) -> bool {
        self.edges[at / 64] >> (at % 64) & 1 == 1
    }

    pub fn words_in(&self, column: usize) -> &[CellWord] {
        &self.words[self.cells[column].words()]
    }

    pub fn letters_in(&self, column: usize) -> &[u8] {
        let words = self.words_in(column);
        let ends = words.first().zip(words.last());
        ends.map_or(&[], |(first, last)| {
            &self.letters[first.span().start..last.span().end]
        })
    }
}

/// Ends an overlong word with a hash of it, so that two which differ late still differ.
fn push_shortened(word: &[u8], letters: &mut Vec<u8>) {
    if word.len() <= MAX_WORD {
        return letters.extend(word);
    }
    let hash = format!("{:016x}", Key::of_bytes(word).0);
    letters.extend(&word[..MAX_WORD - hash.len()]);
    letters.extend(hash.bytes());
}

fn shape(word: &[u8]) -> WordShape {
    let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
    let signs = word.iter().filter(|byte| b".-".contains(byte)).count();
    match digits {
        0 => WordShape::Letters,
        _ if digits + signs < word.len() => WordShape::Code,
        5.. if signs == 0 => WordShape::Code,
        _ => WordShape::Number,
    }
}

/// Hashes of each three letters of a cell, with a blank before and after it.
fn trigrams(letters: &[u8]) -> impl Iterator<Item = u16> {
    let padded = letters.iter().chain(&[0]);
    let windows = padded.scan(0_u32, |window, &letter| {
        *window = (*window << 8 | u32::from(letter)) & 0xFF_FFFF;
        Some((window.wrapping_mul(0x9E37_79B1) >> 16) as u16)
    });
    windows.skip(1)
}
