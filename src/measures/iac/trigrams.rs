//! The trigram backend (Islam, Milios and Kešelj, 2012): words are related if they often stand
//! first and last in a trigram.

use super::lemma::Lemma;
use crate::Result;
use crate::lexicon::{Vocabulary, WordId};
use crate::measures::Store;
use crate::text::Key;

/// A word that starts no more trigrams than this has them all read in one query.
const SHORT_ROW: usize = 64;
const MAX_PAIRS: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
struct TrigramWord {
    count: Option<u64>,
    /// The trigrams that it starts, by last word, if they were few enough to read together.
    row: Option<Box<[(Key, u64)]>>,
    /// It starts at least this many.
    row_at_least: usize,
}

/// The counts read so far.
#[derive(Debug)]
pub struct Trigrams {
    largest_count: u64,
    words: Vec<TrigramWord>,
    row_bytes: usize,
    /// Single counts, for first words whose rows are long.
    pairs: foldhash::HashMap<(WordId, WordId), u64>,
}

impl Trigrams {
    pub fn new(largest_count: u64) -> Self {
        Self {
            largest_count,
            words: Vec::new(),
            row_bytes: 0,
            pairs: Default::default(),
        }
    }

    /// Forgets the single counts if there are many. A search meets pairs without end, but not words.
    pub fn make_room(&mut self) {
        if self.pairs.len() > MAX_PAIRS {
            self.pairs.clear();
        }
    }

    /// Reads the counts of the trigrams from any of `firsts` to any of `lasts`.
    pub fn fetch(
        &mut self,
        store: &dyn Store,
        firsts: &[Lemma],
        lasts: &[Lemma],
        lemmas: &Vocabulary<Box<str>>,
    ) -> Result<()> {
        self.words
            .resize(lemmas.words().len(), TrigramWord::default());
        for lemma in firsts.iter().chain(lasts) {
            let count = &mut self.words[lemma.id as usize].count;
            if count.is_none() {
                *count = Some(store.unigram(&lemmas[lemma.id])?);
            }
        }
        // Reading a row costs less than probing it once for each of as many words.
        let limit = lasts.len().max(SHORT_ROW);
        for &first in firsts {
            let word = &mut self.words[first.id as usize];
            if word.count == Some(0) || word.row.is_some() {
                continue;
            }
            if word.row_at_least < limit {
                let mut row = store.trigrams_from(&lemmas[first.id], limit)?;
                word.row_at_least = row.len();
                if row.len() < limit {
                    row.sort_unstable();
                    self.row_bytes += size_of_val(&*row);
                    word.row = Some(row.into());
                    continue;
                }
            }
            for &last in lasts {
                if self.count(last) > 0 && !self.pairs.contains_key(&(first.id, last.id)) {
                    let count = store.trigrams(&lemmas[first.id], &lemmas[last.id])?;
                    self.pairs.insert((first.id, last.id), count);
                }
            }
        }
        Ok(())
    }

    fn count(&self, lemma: Lemma) -> u64 {
        self.words
            .get(lemma.id as usize)
            .and_then(|word| word.count)
            .unwrap_or(0)
    }

    fn trigrams(&self, first: Lemma, last: Lemma) -> u64 {
        match &self.words[first.id as usize].row {
            Some(row) => row
                .binary_search_by_key(&last.key, |entry| entry.0)
                .map_or(0, |at| row[at].1),
            None => self.pairs.get(&(first.id, last.id)).copied().unwrap_or(0),
        }
    }

    /// In floats throughout: the square of Web 1T's largest count overflows 64 bits.
    pub fn similarity(&self, x: Lemma, y: Lemma) -> f64 {
        let (of_x, of_y) = (self.count(x) as f64, self.count(y) as f64);
        let (rarer, largest) = (of_x.min(of_y), self.largest_count as f64);
        if rarer == 0.0 {
            return 0.0;
        }
        let together = (self.trigrams(x, y) as f64 + self.trigrams(y, x) as f64) / 2.0;
        if together == 0.0 {
            return 0.0;
        }
        if rarer >= largest {
            return 1.0;
        }
        let association = together * largest * largest / (of_x * of_y * rarer);
        // The paper gives every pair that was seen at all a little similarity.
        let association = if association > 1.0 { association } else { 1.01 };
        (association.ln() / (2.0 * (largest / rarer).ln())).clamp(0.0, 1.0)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + self.row_bytes + self.pairs.len() * 32
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.largest_count);
    }
}
