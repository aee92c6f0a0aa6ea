//! Checks that the postings are those of the rows.
//!
//! Each row has a sum of hashes. What is stored adds to it and what should be stored takes from it,
//! so it ends at 0 if they agree, however the rows are spread over segments.

use super::store::{blob, get};
use super::upkeep::for_each_document;
use crate::error::Result;
use crate::retrieval::inverter::{Inverter, link_terms};
use crate::retrieval::postings::{Totals, damaged};
use crate::retrieval::segment::{SegmentReader, linked_word};
use crate::runtime::memory;
use crate::sqlite::index::shadow::ShadowTable as Table;
use crate::sqlite::index::state::Index;
use std::hash::{BuildHasher, Hash};

/// So many rows are inverted at a time.
const BATCH: i64 = 5000;

#[derive(Default)]
struct Sums {
    by_row: foldhash::HashMap<i64, i64>,
    hasher: foldhash::quality::FixedState,
}

impl Sums {
    fn hash(&self, value: impl Hash) -> i64 {
        self.hasher.hash_one(value) as i64
    }

    fn add(&mut self, sign: i64, id: i64, value: impl Hash) -> Result<()> {
        memory::reserve_key(&mut self.by_row)?;
        let hash = self.hash(value).wrapping_mul(sign);
        let sum = self.by_row.entry(id).or_default();
        *sum = sum.wrapping_add(hash);
        Ok(())
    }

    /// Adds the postings of a segment, and fails unless its links are those of its words.
    fn add_segment(&mut self, sign: i64, segment: &mut SegmentReader<'_>) -> Result<()> {
        let mut links = 0_i64;
        segment.scan(&[], |term, segment| {
            if linked_word(term).is_some() {
                links = links.wrapping_sub(self.hash(term));
            } else if let Ok(word) = str::from_utf8(term) {
                links = link_terms(word)
                    .fold(links, |sum, link| sum.wrapping_add(self.hash(&link[..])));
            }
            segment.for_each(|posting| self.add(sign, posting.id, (term, posting)))
        })?;
        if links == 0 { Ok(()) } else { Err(damaged()) }
    }

    fn add_inverted(&mut self, sign: i64, inverter: &Inverter, index: &Index) -> Result<()> {
        let blocks = inverter.to_blocks(&|| index.host.poll())?;
        self.add_segment(sign, &mut SegmentReader::new(&blocks, &Default::default()))
    }
}

pub fn check_integrity(index: &Index) -> Result<()> {
    let (store, mut sums) = (index.store(), Sums::default());
    let segments = store.segments()?;
    // What each segment says of its live rows, less those rows.
    let mut unexplained = Vec::<Totals>::new();
    for segment in &segments {
        let open = store.open(std::slice::from_ref(segment))?;
        open.readers()
            .iter_mut()
            .try_for_each(|reader| sums.add_segment(1, reader))?;
        if segment.totals.rows.checked_sub(open.totals.rows) != Some(segment.dead_count) {
            return Err(damaged());
        }
        unexplained.push(open.totals);
    }
    store.for_each(Table::Rows, "SELECT id, batch, lengths FROM @", [], |row| {
        let (batch, lengths) = (get(row, 1)?, blob(row, 2)?);
        let place = segments
            .iter()
            .rposition(|segment| segment.first_batch <= batch);
        unexplained[place.ok_or_else(damaged)?].count(-1, lengths);
        sums.add(1, get(row, 0)?, lengths)
    })?;
    if unexplained
        .iter()
        .any(|totals| totals.rows != 0 || totals.words.iter().any(|&words| words != 0))
    {
        return Err(damaged());
    }
    let queued = store.invert_queue(|id, lengths| sums.add(1, id, lengths))?;
    sums.add_inverted(1, &queued, index)?;

    let mut inverter = Inverter::default();
    for_each_document(index, |id, document| {
        sums.add(
            -1,
            id,
            &inverter.add(id, document, &|| index.host.poll())?[..],
        )?;
        if inverter.totals.rows == BATCH {
            sums.add_inverted(-1, &std::mem::take(&mut inverter), index)?;
        }
        Ok(())
    })?;
    sums.add_inverted(-1, &inverter, index)?;

    let mut wrong = memory::collect(
        sums.by_row
            .into_iter()
            .filter(|row| row.1 != 0)
            .map(|row| row.0),
    )?;
    wrong.sort_unstable();
    for id in wrong {
        // No query returns a row that has gone from the user's table.
        if !index.content.is_external || index.content.has(&index.host, &index.shadow, id)? {
            return Err(index.shadow.damaged(format_args!(
                "the postings of row {id} do not match its text"
            )));
        }
    }
    Ok(())
}
