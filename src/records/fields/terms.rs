//! The distinct values of a field, numbered, with their term frequencies.

use super::words::is_english;
use crate::error::Result;
use crate::runtime::memory::{self, FlatLists};
use crate::text::Key;
use foldhash::HashMap;

/// The number of a value. 0 stands for none.
pub(super) type TermId = u32;

/// A value that this many rows hold is no slip, unless the other is ten times as common.
const ESTABLISHED: u32 = 4;

#[derive(Default)]
pub(super) struct Terms {
    ids: HashMap<Key, TermId>,
    texts: FlatLists<u8>,
    facts: Vec<TermFacts>,
}

/// Enough of a value to dismiss most pairs without reading their texts.
#[derive(Clone, Copy, Default)]
struct TermFacts {
    holders: u32,
    /// A bit for each of its letters.
    letters: u32,
    length: u32,
}

impl Terms {
    /// Numbers a value, and counts a row that holds it.
    pub fn add(&mut self, text: &str) -> Result<TermId> {
        let id = self.number(text)?;
        if id != 0 {
            self.facts[id as usize - 1].holders += 1;
        }
        Ok(id)
    }

    /// Numbers a value without counting it.
    pub fn number(&mut self, text: &str) -> Result<TermId> {
        if text.is_empty() {
            return Ok(0);
        }
        memory::reserve_key(&mut self.ids)?;
        let next = self.facts.len() as u32 + 1;
        let id = *self.ids.entry(Key::of(text)).or_insert(next);
        if id == next {
            let letters = text.bytes().fold(0, |set, byte| set | 1 << (byte % 32));
            self.texts.push(text.as_bytes())?;
            memory::push(
                &mut self.facts,
                TermFacts {
                    holders: 0,
                    letters,
                    length: text.chars().count() as u32,
                },
            )?;
        }
        Ok(id)
    }

    /// The numbers in use, with 0.
    pub fn ids(&self) -> std::ops::RangeInclusive<TermId> {
        0..=self.facts.len() as u32
    }

    pub fn bytes(&self, id: TermId) -> &[u8] {
        id.checked_sub(1).map_or(&[], |at| self.texts.of(at))
    }

    pub fn text(&self, id: TermId) -> &str {
        str::from_utf8(self.bytes(id)).unwrap_or_default()
    }

    fn facts(&self, id: TermId) -> TermFacts {
        (id.checked_sub(1)).map_or(TermFacts::default(), |at| self.facts[at as usize])
    }

    pub fn count(&self, id: TermId) -> u32 {
        self.facts(id).holders
    }

    /// In characters.
    pub fn length(&self, id: TermId) -> usize {
        self.facts(id).length as usize
    }

    /// The count of the commoner of two values.
    pub fn most(&self, a: TermId, b: TermId) -> u32 {
        self.count(a).max(self.count(b))
    }

    /// How many letters only one of two values has.
    pub fn other_letters(&self, a: TermId, b: TermId) -> u32 {
        (self.facts(a).letters ^ self.facts(b).letters).count_ones()
    }

    /// The edit distance of two values, if it is at most `limit` of the longer one's length.
    pub fn edits(&self, a: TermId, b: TermId, limit: fn(usize) -> usize) -> Option<usize> {
        let (x, y) = (self.length(a), self.length(b));
        let limit = limit(x.max(y));
        let may_be = x.min(y) > 0
            && x.abs_diff(y) <= limit
            && self.other_letters(a, b) as usize <= 2 * limit;
        may_be.then(|| edits(self.text(a), self.text(b), limit))?
    }

    /// Whether the table holds both values too often for one to be a slip of the other.
    pub fn are_established(&self, a: TermId, b: TermId) -> bool {
        let least = self.count(a).min(self.count(b));
        least >= ESTABLISHED && least.saturating_mul(10) >= self.most(a, b)
    }

    /// Whether one word is the other with a slip or two. Two real words are not: `Mill`, `Hill`.
    pub fn is_misspelt(&self, a: TermId, b: TermId) -> bool {
        self.edits(a, b, slips).is_some()
            && !self.are_established(a, b)
            && !(is_english(self.text(a)) && is_english(self.text(b)))
    }
}

/// The slips that a word of this length can have and still be known.
pub(super) fn slips(length: usize) -> usize {
    match length {
        0..4 => 0,
        4..6 => 1,
        6..12 => 2,
        _ => 3,
    }
}

/// The bag distance, which is a quick lower bound of the edit distance.
fn unmatched_letters(a: &str, b: &str) -> usize {
    let mut counts = [0_i32; 32];
    a.bytes()
        .for_each(|byte| counts[usize::from(byte % 32)] += 1);
    b.bytes()
        .for_each(|byte| counts[usize::from(byte % 32)] -= 1);
    let unmatched: u32 = counts.iter().map(|count| count.unsigned_abs()).sum();
    (unmatched as usize + a.len().abs_diff(b.len())) / 2
}

/// The Damerau-Levenshtein distance (optimal string alignment), if it is at most `limit`.
pub(crate) fn edits(a: &str, b: &str, limit: usize) -> Option<usize> {
    if a.is_ascii() && b.is_ascii() && unmatched_letters(a, b) > limit {
        return None;
    }
    // What the two share at either end costs nothing, and the distance takes quadratic time.
    let shared = |(x, y): (char, char)| (x == y).then_some(x.len_utf8());
    let start: usize = a.chars().zip(b.chars()).map_while(shared).sum();
    let (a, b) = (&a[start..], &b[start..]);
    let ends = a.chars().rev().zip(b.chars().rev());
    let end: usize = ends.map_while(shared).sum();
    let distance = strsim::osa_distance(&a[..a.len() - end], &b[..b.len() - end]);
    (distance <= limit).then_some(distance)
}
