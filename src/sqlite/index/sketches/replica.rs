//! A connection's copy of an index's sketches, and of the stored columns that it has filtered by.

use super::column_values::ColumnValues;
use super::journal::{JournalEntry, Trail};
use crate::Result;
use crate::formats::annotation::Input;
use crate::runtime::memory;
use crate::search::{FlatScan, Sketch, Sketcher};
use crate::sqlite::host::Host;
use crate::sqlite::index::content::stored_text;
use crate::sqlite::index::filter::{Doubts, FAILS, Filter, is_within, restrict};
use crate::sqlite::index::shadow::{Shadow, ShadowTable, State};
use rusqlite::Row;
use rusqlite::types::ValueRef;
use std::collections::BTreeSet;

/// The most that a connection keeps of one index. A larger one is read in parts for every query.
const MAX_ROWS: usize = 2_000_000;
const MAX_STORED_BYTES: usize = 256 << 20;

/// Where an index keeps its rows, and how their texts are read.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub host: &'a Host,
    pub shadow: &'a Shadow,
    pub input: Input,
}

/// What a connection keeps of the sketches between calls.
#[derive(Default)]
pub struct SketchMemory {
    pub sketcher: Sketcher,
    pub replica: Option<Replica>,
}

/// The sketch of a stored text; none if it is NULL or blank.
pub fn sketch(
    origin: Origin<'_>,
    sketcher: &mut Sketcher,
    text: ValueRef<'_>,
) -> Result<Option<Sketch>> {
    let text = stored_text(origin.host, text)?;
    text.map_or(Ok(None), |text| {
        sketcher.sketch(text.as_bytes(), origin.input)
    })
}

/// Some of the rows that have a text.
pub struct RowBatch {
    pub sketches: FlatScan,
    /// The numbers of some stored columns, and their values in the order of the sketches.
    columns: Vec<(usize, ColumnValues)>,
}

impl RowBatch {
    fn new(columns: &[usize]) -> Self {
        Self {
            sketches: FlatScan::default(),
            columns: columns
                .iter()
                .map(|&column| (column, ColumnValues::default()))
                .collect(),
        }
    }

    fn is_full(&self) -> bool {
        let bytes: usize = self.columns.iter().map(|(_, cells)| cells.bytes()).sum();
        self.sketches.ids().len() >= MAX_ROWS || bytes >= MAX_STORED_BYTES
    }

    /// The query for the rows that [`Self::add`] takes. Sketches of another release are made anew.
    fn select(&self, origin: Origin<'_>, state: State) -> String {
        let source = if state.is_current { "sketch" } else { "text" };
        let stored: String = self
            .columns
            .iter()
            .map(|(column, _)| format!(", c{column}"))
            .collect();
        format!(
            "SELECT id, {source}{stored} FROM {} WHERE {source} NOT NULL",
            origin.shadow.table(ShadowTable::Content)
        )
    }

    fn add(
        &mut self,
        origin: Origin<'_>,
        sketcher: &mut Sketcher,
        state: State,
        row: &Row<'_>,
    ) -> Result<()> {
        let (id, source) = (row.get(0)?, row.get_ref(1)?);
        let sketch = if state.is_current {
            let damaged = || {
                origin
                    .shadow
                    .damaged(format_args!("the sketch of row {id} is damaged"))
            };
            Some(
                source
                    .as_blob()
                    .ok()
                    .and_then(Sketch::from_bytes)
                    .ok_or_else(damaged)?,
            )
        } else {
            sketch(origin, sketcher, source).map_err(|error| error.at(format_args!("row {id}")))?
        };
        if let Some(sketch) = sketch {
            let place = self.sketches.try_insert(id, &sketch)?;
            for (i, (_, cells)) in (2..).zip(&mut self.columns) {
                cells.set(place, row.get_ref(i)?)?;
            }
        }
        Ok(())
    }

    /// A bit for each place, set if its row passes with no doubts beyond `tolerated`, or did before
    /// it was removed; none if the filter is empty. Adds the doubts of the other rows to `met`.
    pub fn allowed(
        &self,
        filter: &Filter,
        tolerated: &Doubts,
        met: &mut BTreeSet<Doubts>,
    ) -> Result<Option<Vec<u64>>> {
        if !filter.tests_rowid() && filter.conditions.is_empty() {
            return Ok(None);
        }
        let ids = self.sketches.ids();
        let mut allowed = memory::filled(0, ids.len().div_ceil(64))?;
        if let Some(ids) = filter.listed() {
            for place in ids.filter_map(|id| self.sketches.place(id)) {
                allowed[place / 64] |= 1 << (place % 64);
            }
        } else {
            allowed.fill(u64::MAX);
            filter.restrict(&mut allowed, ids);
        }
        let mut tests = Vec::new();
        for condition in &filter.conditions {
            for (_, cells) in self.columns.iter().filter(|it| it.0 == condition.column) {
                let doubts = cells.doubts(condition)?;
                restrict(&mut allowed, &cells.codes, |&code| {
                    doubts[code as usize] != FAILS
                });
                tests.push((&cells.codes, doubts));
            }
        }
        let has_doubts = |doubts: &[u16]| {
            doubts
                .iter()
                .fold(false, |any, &it| any | (it != 0) & (it != FAILS))
        };
        if tests.iter().any(|(_, doubts)| has_doubts(doubts)) {
            for place in 0..ids.len() {
                let (bits, bit) = (&mut allowed[place / 64], 1 << (place % 64));
                let own = tests
                    .iter()
                    .map(|(codes, doubts)| doubts[codes[place] as usize]);
                if *bits & bit != 0 && !is_within(own.clone(), tolerated) {
                    *bits &= !bit;
                    met.insert(own.collect());
                }
            }
        }
        Ok(Some(allowed))
    }
}

/// All rows that have a text, as of the stamp of its trail but for those that the trail calls stale.
pub struct Replica {
    rows: RowBatch,
    trail: Trail,
}

impl Replica {
    /// Takes note of a write of this connection's, before it enters the journal. False if the
    /// replica is no longer worth keeping.
    pub fn follow(&mut self, origin: Origin<'_>, change: JournalEntry) -> Result<bool> {
        let is_on_track = self
            .trail
            .move_to(origin.host, origin.shadow, change.old_stamp)?;
        self.trail.push(change);
        Ok(is_on_track && self.trail.stale.len() < self.rows.sketches.len() + 1000)
    }

    /// Reads the rows that have changed. False if it cannot tell which, or has outgrown its limits.
    fn catch_up(
        &mut self,
        origin: Origin<'_>,
        sketcher: &mut Sketcher,
        state: State,
    ) -> Result<bool> {
        if !self
            .trail
            .move_to(origin.host, origin.shadow, state.stamp)?
        {
            return Ok(false);
        }
        let mut stale = std::mem::take(&mut self.trail.stale);
        if stale.is_empty() {
            return Ok(true);
        }
        stale.sort_unstable();
        stale.dedup();
        let sql = self.rows.select(origin, state) + " AND id = ?1";
        let mut query = origin.shadow.prepare(origin.host, &sql)?;
        for id in stale {
            self.rows.sketches.remove(id);
            if self.rows.is_full() {
                return Ok(false);
            }
            if let Some(row) = query.query([id])?.next()? {
                self.rows.add(origin, sketcher, state, row)?;
            }
        }
        Ok(!self.rows.sketches.is_wasteful())
    }
}

/// Shows `visit` the rows as they are now, with the columns that `filter` tests: all at once and
/// from memory, unless they are too many.
pub fn for_each_part(
    origin: Origin<'_>,
    SketchMemory { sketcher, replica }: &mut SketchMemory,
    state: State,
    filter: &Filter,
    mut visit: impl FnMut(&RowBatch) -> Result<()>,
) -> Result<()> {
    let mut columns: Vec<_> = filter
        .conditions
        .iter()
        .map(|condition| condition.column)
        .collect();
    // Out of memory's keeping, so that a failure leaves no half-changed copy there.
    if let Some(mut kept) = replica.take() {
        let has: Vec<_> = kept
            .rows
            .columns
            .iter()
            .map(|(column, _)| *column)
            .collect();
        if columns.iter().all(|column| has.contains(column))
            && kept.catch_up(origin, sketcher, state)?
        {
            return visit(&replica.insert(kept).rows);
        }
        columns.extend(has);
    }
    columns.sort_unstable();
    columns.dedup();
    let (mut part, mut is_whole) = (RowBatch::new(&columns), true);
    let mut query = origin
        .shadow
        .prepare(origin.host, &part.select(origin, state))?;
    let mut rows = query.raw_query();
    while let Some(row) = rows.next()? {
        if part.is_full() {
            visit(&part)?;
            (part, is_whole) = (RowBatch::new(&columns), false);
        }
        part.add(origin, sketcher, state, row)?;
    }
    if !is_whole {
        return visit(&part);
    }
    let trail = Trail::new(state.stamp);
    visit(&replica.insert(Replica { rows: part, trail }).rows)
}
