//! Takes the rows of a search, and keeps one entry for those that are equal.

use super::cells::Cells;
use crate::error::{Result, invalid};
use crate::runtime::memory;
use crate::search::Side;
use crate::text::{Fingerprint, check_size};
use foldhash::HashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

/// The most columns of a row.
pub(super) const MAX_COLUMNS: usize = 16;
/// What exports write for a missing value, in a column of any kind.
const PLACEHOLDERS: [&str; 6] = ["n/a", "#n/a", "null", "nan", "none", "unknown"];

/// The rows of one table, or of two, numbered from 0 as they are taken.
pub(crate) struct Records {
    cells: Cells,
    entry_of_row: Vec<u32>,
    /// By a hash of the texts and the group: the latest entry.
    entries: HashMap<[u64; 2], u32>,
}

impl Records {
    /// `tables` has the names of the columns of one table, or of two.
    pub fn new(tables: &[Vec<String>]) -> Result<Self> {
        let columns = tables[0].len();
        if columns > MAX_COLUMNS {
            return Err(invalid!(
                "the method 'record' compares up to {MAX_COLUMNS} columns, not {columns}"
            ));
        }
        Ok(Self {
            cells: Cells::new(tables),
            entry_of_row: Vec::new(),
            entries: HashMap::default(),
        })
    }

    /// Takes a row, unless it is blank. All queries come before the first target.
    pub fn add(&mut self, cells: &[&[u8]], group: u32, side: Side) -> Result<bool> {
        cells.iter().try_for_each(|cell| check_size(cell.len()))?;
        let texts: SmallVec<[_; MAX_COLUMNS]> =
            cells.iter().map(|c| String::from_utf8_lossy(c)).collect();
        // A name may well be `None` or `Unknown`, if it is all there is.
        let is_missing = |text: &str| {
            cells.len() > 1 && (PLACEHOLDERS.iter()).any(|it| it.eq_ignore_ascii_case(text.trim()))
        };
        let texts = (texts.iter()).map(|text| if is_missing(text) { "" } else { text });
        let texts: SmallVec<[_; MAX_COLUMNS]> = texts.collect();

        let (mut prints, mut is_blank) = (SmallVec::<[_; MAX_COLUMNS]>::new(), true);
        for print in texts.iter().map(|text| Fingerprint::of(text)) {
            prints.push([print.0, print.1, group.into()]);
            is_blank &= print.is_blank();
        }
        if is_blank {
            return Ok(false);
        }
        memory::reserve_key(&mut self.entries)?;
        let (next, queries) = (self.cells.rows() as u32, self.cells.twins.len() as u32);
        let hash = bytemuck::cast(xxh3_128(bytemuck::cast_slice(&prints)));
        let entry = self.entries.entry(hash).or_insert(next);
        if side == Side::Target && *entry < queries {
            self.cells.twins[std::mem::replace(entry, next) as usize] = Some(next);
        }
        if *entry == next {
            self.cells.push(&texts, group)?;
            if side == Side::Query {
                memory::push(&mut self.cells.twins, None)?;
            }
        }
        memory::push(&mut self.entry_of_row, *entry).map(|()| true)
    }

    /// The entries, and the entry of each row.
    pub(super) fn finish(self) -> (Cells, Vec<u32>) {
        (self.cells, self.entry_of_row)
    }
}
