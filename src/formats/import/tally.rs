//! Sums counts in memory, a bounded batch at a time, so that the database sees few writes, in order.

use super::entries::MAX_WORD_BYTES;
use crate::error::{Result, excerpt, invalid};
use crate::lexicon::Vocabulary;
use crate::lexicon::WordId;
use crate::text::{Hyphens, Key, for_each_form};
use std::ops::ControlFlow;

/// Roughly the bytes of one batch.
const BUDGET: usize = 96 << 20;

/// A batch of unigram and (first, last) counts.
#[derive(Default)]
pub struct NgramCounts {
    words: Vocabulary<(Box<str>, u64)>,
    word_bytes: usize,
    trigrams: foldhash::HashMap<(WordId, WordId), u64>,
}

fn add(total: &mut u64, count: u64, word: &str) -> Result<()> {
    let sum = total
        .checked_add(count)
        .filter(|&sum| i64::try_from(sum).is_ok());
    *total = sum.ok_or_else(|| invalid!("the count of {} is over 63 bits", excerpt(word)))?;
    Ok(())
}

impl NgramCounts {
    fn intern(&mut self, word: &str) -> WordId {
        self.words.intern(Key::of(word), || {
            self.word_bytes += word.len().max(32);
            (word.into(), 0)
        })
    }

    /// Adds to the count of a word.
    pub fn add_unigram(&mut self, word: &str, count: u64) -> Result<()> {
        let id = self.intern(word);
        add(&mut self.words[id].1, count, word)
    }

    /// Adds to the count of the trigrams with these ends.
    pub fn add_trigram(&mut self, first: &str, last: &str, count: u64) -> Result<()> {
        let ends = (self.intern(first), self.intern(last));
        add(self.trigrams.entry(ends).or_default(), count, first)
    }

    /// Counts the words and trigrams of a text. No trigram crosses `. ! ? ;`, and other
    /// punctuation is dropped. Words are in lower case, and not lemmatised.
    pub fn add_text(&mut self, text: &str) {
        let mut window = [None, None];
        let _: ControlFlow<()> = for_each_form(text, Hyphens::Split, |form| {
            if matches!(form, "." | "!" | "?" | ";") || form.len() > MAX_WORD_BYTES {
                window = [None, None];
            } else if form.chars().any(char::is_alphanumeric) {
                let id = self.intern(form);
                self.words[id].1 += 1;
                if let Some(first) = window[0] {
                    *self.trigrams.entry((first, id)).or_default() += 1;
                }
                window = [window[1], Some(id)];
            }
            ControlFlow::Continue(())
        });
    }

    /// Whether it is time to [`drain`](Self::drain).
    pub fn is_full(&self) -> bool {
        self.bytes() > BUDGET
    }

    /// Roughly the bytes in use.
    pub fn bytes(&self) -> usize {
        self.words.bytes() + self.word_bytes + self.trigrams.len() * 56
    }

    /// Hands over each count above 0 in the order of its words, one word or two, and empties the batch.
    pub fn drain(&mut self, mut write: impl FnMut(&[&str], u64) -> Result<()>) -> Result<()> {
        let Self {
            words, trigrams, ..
        } = std::mem::take(self);
        let mut sorted: Vec<_> = words.words().iter().zip(0..).collect();
        sorted.sort_unstable();
        let mut ranks = vec![0_u32; sorted.len()];
        for (rank, &((word, count), id)) in (0..).zip(&sorted) {
            ranks[id] = rank;
            if *count > 0 {
                write(&[word], *count)?;
            }
        }
        let ranked = |((first, last), count): ((WordId, WordId), u64)| {
            ([first, last].map(|id| ranks[id as usize]), count)
        };
        let mut trigrams: Vec<_> = trigrams
            .into_iter()
            .map(ranked)
            .filter(|entry| entry.1 > 0)
            .collect();
        trigrams.sort_unstable();
        let spelling = |rank: u32| &*sorted[rank as usize].0.0;
        trigrams
            .into_iter()
            .try_for_each(|(ends, count)| write(&ends.map(spelling), count))
    }
}
