//! One thread's copy of the measure, with the texts that it prepared last.
//!
//! A prepared text is ten times the size of its bytes. So a search keeps the bytes, and prepares a
//! candidate again unless it is still here.

use super::encoded::EncodedTexts;
use super::rows::DistinctTexts;
use crate::Result;
use crate::formats::annotation::{self, Input};
use crate::measures::{Measure, Prepared, Store, in_order, prepare_at, sentence_for};
use crate::runtime::memory;
use crate::text::Sentence;
use std::sync::Arc;

/// Past this many bytes of words, the measure starts afresh.
const WORD_BYTES: usize = 32 << 20;
/// What a prepared text is taken to cost for each byte of its source, and reading it at worst.
const KEPT_PER_BYTE: usize = 8;
const WORST_PER_BYTE: usize = 400;
/// The most that scoring one pair allocates: a few tables of 2,000 words by 2,000.
const WORST_PAIR: usize = 96 << 20;
/// Memory is checked again after this much may have been taken.
const CHECK_EVERY: usize = 2 << 20;
/// So many bytes of a slot may lie idle.
const REUSED: usize = 512;
const NO_TEXT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct CacheSlot {
    text: u32,
    /// What its columns are taken to hold on the heap.
    bytes: usize,
}

impl CacheSlot {
    const EMPTY: Self = Self {
        text: NO_TEXT,
        bytes: 0,
    };
}

/// The columns of a text that has been read.
pub(crate) type Columns<'a, T> = std::iter::Flatten<std::slice::Iter<'a, Option<Prepared<T>>>>;

pub(crate) struct TextCache<M: Measure> {
    pub measure: M,
    pub texts: Arc<DistinctTexts>,
    /// Their vectors, if the search has an encoder.
    pub encoded: Option<Arc<EncodedTexts<M>>>,
    input: Input,
    sentence: Sentence,
    /// A text's slot follows from its number. The last is for a text that is in passing use.
    slots: Vec<CacheSlot>,
    /// The columns of each slot in turn.
    prepared: Vec<Option<Prepared<M::Text>>>,
    bytes: usize,
    budget: usize,
    /// What may have been allocated since memory was last checked.
    unchecked: usize,
}

impl<M: Measure> TextCache<M> {
    /// A cache of `texts` that keeps about `budget` bytes of them prepared.
    pub fn new(measure: M, input: Input, texts: Arc<DistinctTexts>, budget: usize) -> Result<Self> {
        let mut cache = Self {
            measure,
            texts,
            encoded: None,
            input,
            sentence: sentence_for::<M>(),
            slots: Vec::new(),
            prepared: Vec::new(),
            bytes: 0,
            budget: 0,
            unchecked: CHECK_EVERY,
        };
        cache.raise_budget(budget).map(|()| cache)
    }

    /// About how many bytes one of `texts` takes when it is prepared.
    pub fn cost(texts: &DistinctTexts) -> usize {
        texts.columns() * size_of::<Prepared<M::Text>>()
            + KEPT_PER_BYTE * texts.bytes() / texts.len().max(1)
    }

    pub fn raise_budget(&mut self, budget: usize) -> Result<()> {
        let slots = (budget / Self::cost(&self.texts)).min(self.texts.len()) + 2;
        let more = slots.saturating_sub(self.slots.len());
        memory::reserve(&mut self.slots, more)?;
        memory::reserve(&mut self.prepared, more * self.texts.columns())?;
        (self.slots).extend(std::iter::repeat_n(CacheSlot::EMPTY, more));
        (self.prepared).resize_with(self.slots.len() * self.texts.columns(), || None);
        self.budget = self.budget.max(budget);
        Ok(())
    }

    /// The measure and the columns of a text.
    pub fn read(&mut self, text: u32) -> Result<(&M, Columns<'_, M::Text>)> {
        let slot = (text as usize).min(self.slots.len() - 1);
        self.make_room();
        self.fill(slot, text, &[])?;
        Ok((&self.measure, columns(&self.prepared, &self.texts, slot)))
    }

    /// As [`read`](Self::read), for cells that are no text of the search.
    pub fn read_cells(&mut self, cells: &[Vec<u8>]) -> Result<(&M, Columns<'_, M::Text>)> {
        let slot = self.slots.len() - 1;
        self.make_room();
        self.fill(slot, NO_TEXT, cells)?;
        Ok((&self.measure, columns(&self.prepared, &self.texts, slot)))
    }

    /// The score of two texts' least similar columns, or any score under `enough` if it is.
    pub fn score(&mut self, [own, other]: [u32; 2], enough: f64, store: &dyn Store) -> Result<f64> {
        self.make_room();
        let last = self.slots.len() - 1;
        let [mut a, b] = [own, other].map(|text| text as usize % last);
        if a == b || self.slots[a].text != own {
            a = last;
        }
        self.fill(a, own, &[])?;
        self.fill(b, other, &[])?;
        // A pair's tables may have a cell for every two words.
        let cells = {
            let [a, b] = [a, b].map(|slot| self.slots[slot].bytes / KEPT_PER_BYTE);
            a.saturating_mul(b)
        };
        if cells > CHECK_EVERY {
            memory::headroom(cells.min(WORST_PAIR))?;
        }
        let mut least = 1.0_f64;
        let [a, b] = [a, b].map(|slot| columns(&self.prepared, &self.texts, slot));
        for (column, (a, b)) in a.zip(b).enumerate() {
            if least >= enough && !(a.fingerprint.is_blank() && b.fingerprint.is_blank()) {
                self.measure.fetch(store, &a.text, &b.text)?;
                let compare = |a: &_, b: &_| match &self.encoded {
                    None => self.measure.compare_from(a, b, enough),
                    Some(it) => it.compare(&self.measure, [a, b], [own, other], column, enough),
                };
                least = least.min(in_order(a, b, compare));
            }
        }
        Ok(least)
    }

    #[inline]
    fn make_room(&mut self) {
        let too_many_words = self.measure.bytes() > WORD_BYTES;
        if too_many_words {
            self.measure.forget();
        }
        if too_many_words || self.bytes > 2 * self.budget {
            self.slots.fill(CacheSlot::EMPTY);
            self.prepared.fill_with(|| None);
            self.bytes = 0;
        }
    }

    /// Prepares a text of the search in a slot or, for [`NO_TEXT`], these `cells`.
    #[inline]
    fn fill(&mut self, slot: usize, text: u32, cells: &[Vec<u8>]) -> Result<()> {
        let width = self.texts.columns();
        let (places, slot) = (
            &mut self.prepared[slot * width..][..width],
            &mut self.slots[slot],
        );
        if slot.text == text && text != NO_TEXT {
            return Ok(());
        }
        let own = (text != NO_TEXT).then(|| self.texts.of(text));
        let cells = (own.into_iter().flatten()).chain(cells.iter().map(Vec::as_slice));
        let (count, bytes) =
            (cells.clone()).fold((0, 0), |sum, cell| (sum.0 + 1, sum.1 + cell.len()));
        let worst = count * size_of::<Prepared<M::Text>>() + WORST_PER_BYTE * bytes.min(1 << 18);
        self.unchecked += worst;
        if self.unchecked >= CHECK_EVERY {
            // The tables of words grow by doubling.
            memory::headroom(worst + self.measure.bytes())?;
            self.unchecked = 0;
        }
        // A text takes over the room of the last, unless that would waste much.
        let mut kept = slot.bytes.max(KEPT_PER_BYTE * bytes);
        if kept > 2 * KEPT_PER_BYTE * bytes + REUSED {
            places.fill_with(|| None);
            kept = KEPT_PER_BYTE * bytes;
        }
        self.bytes = self.bytes - slot.bytes + kept;
        (slot.text, slot.bytes) = (NO_TEXT, kept);
        for (cell, place) in cells.zip(places) {
            annotation::read_bytes(cell, self.input, M::HYPHENS, &mut self.sentence)?;
            self.measure.prefetch(&self.sentence);
            prepare_at(&mut self.measure, &self.sentence, place);
        }
        slot.text = text;
        Ok(())
    }
}

#[inline]
fn columns<'a, T>(
    prepared: &'a [Option<Prepared<T>>],
    texts: &DistinctTexts,
    slot: usize,
) -> Columns<'a, T> {
    prepared[slot * texts.columns()..][..texts.columns()]
        .iter()
        .flatten()
}
