//! The matches found so far, by entry.
//!
//! What matches a match is likely to match too, however it is worded. Nearest-neighbour descent (Dong,
//! Charikar and Li, 2011) rests on the same.

use super::early_stop::EntryMatches;
use crate::Result;
use crate::runtime::memory;
use smallvec::SmallVec;

/// An entry keeps its first so many matches.
const MOST: usize = 24;

#[derive(Default)]
pub(crate) struct MatchGraph(foldhash::HashMap<u32, SmallVec<[u32; 4]>>);

impl MatchGraph {
    /// Notes what the entries from `first` on have found.
    pub fn add(&mut self, first: usize, batch: &[EntryMatches]) -> Result<()> {
        // A list that outgrows its place takes a small allocation, which cannot fail gently.
        let pairs: usize = batch.iter().map(|found| found.matches.len()).sum();
        memory::headroom(2 * pairs * size_of::<[u32; 8]>())?;
        for (entry, found) in (first as u32..).zip(batch) {
            for other in found.matches.iter().map(|one| one.0 as u32) {
                for (from, to) in [(entry, other), (other, entry)] {
                    memory::reserve_key(&mut self.0)?;
                    let known = self.0.entry(from).or_default();
                    known.extend((known.len() < MOST).then_some(to));
                }
            }
        }
        Ok(())
    }

    pub fn of(&self, entry: u32) -> &[u32] {
        self.0.get(&entry).map_or(&[], |known| known)
    }
}
