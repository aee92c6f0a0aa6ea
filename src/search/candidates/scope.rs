//! What a candidate engine is asked, and its advice on when to stop verifying.

use crate::runtime::bit_list::BitList;
use std::ops::Range;

/// The entries among which one entry looks for its matches.
pub(crate) struct Scope<'a> {
    pub entry: u32,
    pub text: u32,
    pub range: Range<u32>,
    /// Whether each of the first entries is kept. Those that are not are passed over.
    pub kept: &'a BitList,
    /// The matches that it has so far. An entry in a cluster earns a wider search.
    pub matches: usize,
    /// The entries that those are known to match in turn, in order, and once for each of them.
    pub friends: &'a [u32],
    /// The most candidates that are of use, if only the best matches are.
    pub most: Option<usize>,
    /// The failures in a row that have proved worth waiting out in this table.
    pub failures: usize,
    /// From 0 to 1: how much time the table leaves for unlikely candidates.
    pub slack: f32,
    /// How many matches each entry is known to have.
    pub matched: &'a [u8],
}

impl Scope<'_> {
    /// Whether an entry of its range may be a match.
    #[inline(always)]
    pub fn wants(&self, other: u32) -> bool {
        (other != self.entry) & (self.kept.get(other as usize) != Some(false))
    }

    /// The places in a sorted list that are in its range. If they are over `most`: the earliest if
    /// only kept entries count, and otherwise those around its own, as like rows tend to be neighbours.
    #[inline]
    pub fn part<T>(&self, list: &[T], entry: impl Fn(&T) -> u32, most: usize) -> Range<usize> {
        let before = |limit: u32| match (list.first(), list.last()) {
            (Some(first), _) if entry(first) >= limit => 0,
            (_, Some(last)) if entry(last) < limit => list.len(),
            _ => list.partition_point(|one| entry(one) < limit),
        };
        let (mut start, end) = (before(self.range.start), before(self.range.end));
        if end - start > most && self.kept.is_empty() {
            start = (before(self.entry).saturating_sub(most / 2)).clamp(start, end - most);
        }
        start..end.min(start + most)
    }
}

/// When to give up on candidates that come closest first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Patience {
    /// The least closeness that is worth a look.
    pub floor: f32,
    /// How far each failure since the last match raises the floor.
    pub step: f32,
    /// The most failures in a row, and how many more each match earns.
    pub failures: usize,
    pub earned: usize,
    /// The most candidates in a row that reach the threshold, but not the best `k`.
    pub outdone: usize,
}

impl Patience {
    pub const ENDLESS: Self = Self {
        floor: f32::NEG_INFINITY,
        step: 0.0,
        failures: usize::MAX,
        earned: 0,
        outdone: usize::MAX,
    };
}
