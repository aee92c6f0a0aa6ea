//! Finds the footers, forms and prompts that many rows share, wherever in a text they stand.

use crate::Result;
use crate::runtime::bit_list::BitList;
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::prefetch::prefetch;
use crate::runtime::threads::{StopSignal, Workers};
use crate::text::Key;
use std::sync::atomic::{AtomicU32, Ordering};

/// Texts are compared in runs of this many words, as white space parts them.
const SHINGLE: usize = 4;
/// Text is boilerplate if this many rows share it, and it is this many shingles long.
const MANY: u32 = 16;
const LONG: usize = 9;
/// One shingle is enough if it is in one of this many rows.
const PERVASIVE: usize = 8;

/// How often each shingle occurs. Two may share a count.
pub(crate) struct Boilerplate {
    counts: Vec<AtomicU32>,
    /// Whether each count is [`MANY`] or more. Few are, and this stays in the cache.
    are_many: BitList,
    pervasive: u32,
}

/// Buffers for one thread, and the last text without its boilerplate.
#[derive(Default)]
pub(crate) struct Trimmer {
    scratch: ShingleScratch,
    pub rest: Vec<Vec<u8>>,
}

/// The keys of a text's shingles, and their counts.
#[derive(Default)]
pub(crate) struct ShingleScratch {
    keys: Vec<Key>,
    counts: Vec<u32>,
}

fn words(cell: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Cutting annotated JSON would break it.
    let is_json =
        cell.trim_ascii_start().starts_with(b"{") && cell.trim_ascii_end().ends_with(b"}");
    let cell = if is_json { &[] } else { cell };
    cell.split(|&byte| byte <= b' ')
        .filter(|word| !word.is_empty())
}

/// Calls `visit` with the key of each shingle.
#[inline]
fn shingles(cell: &[u8], mut visit: impl FnMut(Key)) {
    let mut last = [0_u64; SHINGLE];
    for (at, word) in words(cell).enumerate() {
        last = [last[1], last[2], last[3], Key::of_bytes(word).0];
        if at + 1 >= SHINGLE {
            visit(Key(last
                .iter()
                .fold(0, |key, word| key.rotate_left(7) ^ word)));
        }
    }
}

impl Boilerplate {
    /// Counts the shingles of a table's distinct texts, each of which is `columns` of the `cells`.
    pub fn new<S: Send>(
        workers: &mut Workers<'_, S>,
        cells: &FlatLists<u8>,
        columns: usize,
    ) -> Result<Self> {
        // A small table gets more, since a shingle that shares the count of a footer is cut with it.
        let bytes = cells.values().len();
        let slots = (bytes / 12).max(bytes.min(1 << 19)).clamp(1 << 12, 1 << 28);
        let counts = memory::collect((0..slots).map(|_| AtomicU32::new(0)))?;
        // An atomic addition waits for its count, so all of a text's counts are first asked for.
        let count = |_: &mut S, cell, places: &mut Vec<usize>, _: &mut StopSignal<'_>| {
            memory::reserve(places, cells.of(cell).len() / 2)?;
            shingles(cells.of(cell), |key| {
                prefetch(&counts[key.slot(slots)]);
                places.push(key.slot(slots));
            });
            (places.drain(..)).for_each(|at| _ = counts[at].fetch_add(1, Ordering::Relaxed));
            Ok(())
        };
        workers.in_parts(cells.len(), count, |_| Ok(()))?;
        Self::of_counts(counts, cells.len() / columns)
    }

    fn of_counts(counts: Vec<AtomicU32>, texts: usize) -> Result<Self> {
        let are_many = counts.iter().map(|it| it.load(Ordering::Relaxed) >= MANY);
        Ok(Self {
            are_many: BitList::of(are_many)?,
            pervasive: MANY.max((texts / PERVASIVE) as u32),
            counts,
        })
    }

    /// As [`new`](Self::new), on one thread and with more slots, for a sample of a table's texts.
    pub fn of_sample(texts: &[&[u8]]) -> Result<Self> {
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        let slots = bytes.next_power_of_two();
        let mut counts = memory::collect((0..slots).map(|_| AtomicU32::new(0)))?;
        for text in texts {
            shingles(text, |key| *counts[key.slot(slots)].get_mut() += 1);
        }
        Self::of_counts(counts, texts.len())
    }

    /// If the text has boilerplate, leaves the rest of it in `trimmer`, and gives a key that is
    /// equal for texts with the same boilerplate.
    pub fn trim<'a>(
        &self,
        cells: impl ExactSizeIterator<Item = &'a [u8]>,
        trimmer: &mut Trimmer,
    ) -> Result<Option<Key>> {
        trimmer.rest.resize(cells.len(), Vec::new());
        let mut removed = None;
        for (cell, rest) in cells.zip(&mut trimmer.rest) {
            rest.clear();
            memory::reserve(rest, cell.len() + 1)?;
            let Some(words) = self.marked_words(cell, &mut trimmer.scratch)? else {
                rest.extend_from_slice(cell);
                continue;
            };
            for (word, is_boilerplate) in words {
                if is_boilerplate {
                    removed = Some(removed.unwrap_or(Key(0)).and(Key::of_bytes(word)));
                } else {
                    rest.extend_from_slice(word);
                    rest.push(b' ');
                }
            }
        }
        Ok(removed)
    }

    /// Each word of a text and whether it is boilerplate; nothing if no word is.
    #[inline]
    pub fn marked_words<'a>(
        &self,
        cell: &'a [u8],
        ShingleScratch { keys, counts }: &'a mut ShingleScratch,
    ) -> Result<Option<impl Iterator<Item = (&'a [u8], bool)> + use<'a>>> {
        keys.clear();
        counts.clear();
        memory::reserve(keys, cell.len() / 2)?;
        memory::reserve(counts, cell.len() / 2)?;
        shingles(cell, |key| keys.push(key));
        let slots = keys.iter().map(|key| key.slot(self.counts.len()));
        if slots.clone().any(|at| self.are_many.get(at) == Some(true)) {
            counts.extend(slots.map(|at| self.counts[at].load(Ordering::Relaxed)));
        }
        let counts = &counts[..];
        Ok(self.level(counts).map(move |level| {
            words(cell).enumerate().map(move |(at, word)| {
                let covering = &counts[at.saturating_sub(SHINGLE - 1)..counts.len().min(at + 1)];
                (word, covering.iter().any(|&count| count > level / 2))
            })
        }))
    }

    /// How many rows share the boilerplate of a text whose shingles have these counts.
    fn level(&self, counts: &[u32]) -> Option<u32> {
        let most = counts.iter().copied().max().filter(|&most| most >= MANY)?;
        let runs = counts
            .windows(LONG)
            .filter_map(|run| run.iter().copied().min());
        let long = runs.max().filter(|&level| level >= MANY);
        long.or((most >= self.pervasive).then_some(most))
    }
}
