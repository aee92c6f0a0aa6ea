//! The shadow tables that hold segments: reading them, adding one, and merging some.

use crate::error::Result;
use crate::retrieval::inverter::Inverter;
use crate::retrieval::postings::{Totals, damaged};
use crate::retrieval::segment::{self, Blocks, SegmentBlock, SegmentReader, SegmentWriter};
use crate::runtime::memory;
use crate::sqlite::host::Host;
use crate::sqlite::index::shadow::{Shadow, ShadowTable as Table};
use crate::sqlite::index::state::Index;
use foldhash::HashSet;
use rusqlite::types::{FromSql, ValueRef};
use rusqlite::{CachedStatement, Params, Row};
use std::cell::RefCell;

/// A segment is rewritten when more than one of so many of its rows is dead.
const DEAD_SHARE: i64 = 16;
/// Merging keeps them far fewer.
const MOST_SEGMENTS: usize = 1000;

/// A row of the table of segments.
pub struct Segment {
    pub first_batch: i64,
    pub last_batch: i64,
    pub number: i64,
    bytes: i64,
    pub dead_count: i64,
    pub totals: Totals,
}

/// Segments that are open for reading, and the totals of their live rows.
pub struct OpenSegments<'a> {
    segments: Vec<(StoredBlocks<'a>, HashSet<i64>)>,
    pub totals: Totals,
}

impl OpenSegments<'_> {
    pub fn readers(&self) -> Vec<SegmentReader<'_>> {
        self.segments
            .iter()
            .map(|(blocks, dead)| SegmentReader::new(blocks, dead))
            .collect()
    }
}

struct StoredBlocks<'a> {
    /// One for all the segments.
    query: std::rc::Rc<RefCell<CachedStatement<'a>>>,
    segment: i64,
}

impl Blocks for StoredBlocks<'_> {
    fn read(&self, term: &[u8], block: &mut SegmentBlock) -> Result<bool> {
        let mut query = self.query.borrow_mut();
        let mut rows = query.query((self.segment, term))?;
        let found = rows
            .next()?
            .map(|row| block.set(blob(row, 0)?, blob(row, 1)?));
        Ok(found.transpose()?.is_some())
    }
}

pub fn blob<'a>(row: &'a Row<'_>, column: usize) -> Result<&'a [u8]> {
    match row.get_ref(column)? {
        ValueRef::Blob(bytes) => Ok(bytes),
        _ => Err(damaged()),
    }
}

pub fn get<T: FromSql>(row: &Row<'_>, column: usize) -> Result<T> {
    row.get(column).map_err(|_| damaged())
}

impl Index {
    pub fn store(&self) -> PostingsStore<'_> {
        PostingsStore {
            host: &self.host,
            shadow: &self.shadow,
        }
    }
}

#[derive(Clone, Copy)]
pub struct PostingsStore<'a> {
    pub host: &'a Host,
    pub shadow: &'a Shadow,
}

impl<'a> PostingsStore<'a> {
    /// Prepares `sql`, in which `@` stands for the table.
    pub fn prepare(self, table: Table, sql: &str) -> Result<CachedStatement<'a>> {
        self.shadow
            .prepare(self.host, &sql.replace('@', self.shadow.table(table)))
    }

    pub fn execute(self, table: Table, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.prepare(table, sql)?.execute(values)?)
    }

    pub fn for_each(
        self,
        table: Table,
        sql: &str,
        values: impl Params,
        mut visit: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.prepare(table, sql)?;
        let mut rows = query.query(values)?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }

    /// The oldest first.
    pub fn segments(self) -> Result<Vec<Segment>> {
        let mut segments = Vec::<Segment>::new();
        let sql =
            "SELECT first_batch, number, bytes, row_count, dead_count, words FROM @ ORDER BY 1";
        self.for_each(Table::Segments, sql, [], |row| {
            let first_batch: i64 = get(row, 0)?;
            let json = row
                .get_ref(5)?
                .as_bytes()
                .ok()
                .filter(|json| json.len() < 4096 && segments.len() < MOST_SEGMENTS);
            let words = json
                .and_then(|json| serde_json::from_slice(json).ok())
                .ok_or_else(damaged)?;
            if let Some(before) = segments.last_mut() {
                before.last_batch = first_batch.saturating_sub(1);
            }
            segments.push(Segment {
                first_batch,
                last_batch: i64::MAX,
                number: get(row, 1)?,
                bytes: get(row, 2)?,
                dead_count: get(row, 4)?,
                totals: Totals {
                    rows: get(row, 3)?,
                    words,
                },
            });
            Ok(())
        })?;
        Ok(segments)
    }

    pub fn open(self, segments: &[Segment]) -> Result<OpenSegments<'a>> {
        let sql = "SELECT last_term, entries FROM @ WHERE segment = ?1 AND last_term >= ?2 ORDER BY last_term LIMIT 1";
        let query = std::rc::Rc::new(RefCell::new(self.prepare(Table::Blocks, sql)?));
        let mut open = OpenSegments {
            segments: Vec::new(),
            totals: Totals::default(),
        };
        for segment in segments {
            let mut dead = HashSet::default();
            open.totals
                .add(segment.totals.rows, segment.totals.words.iter().copied());
            if segment.dead_count != 0 {
                let sql = "SELECT id, lengths FROM @ WHERE batch BETWEEN ?1 AND ?2";
                self.for_each(
                    Table::Dead,
                    sql,
                    [segment.first_batch, segment.last_batch],
                    |row| {
                        dead.try_reserve(1).map_err(memory::exhausted)?;
                        dead.insert(get(row, 0)?);
                        open.totals.count(-1, blob(row, 1)?);
                        Ok(())
                    },
                )?;
            }
            open.segments.push((
                StoredBlocks {
                    query: query.clone(),
                    segment: segment.number,
                },
                dead,
            ));
        }
        Ok(open)
    }

    /// Inverts the queued rows, and tells `added` the id and lengths of each.
    pub fn invert_queue(self, mut added: impl FnMut(i64, &[u8]) -> Result<()>) -> Result<Inverter> {
        let mut inverter = Inverter::default();
        self.for_each(
            Table::Queue,
            "SELECT id, document FROM @ ORDER BY id",
            [],
            |row| {
                let id = get(row, 0)?;
                added(id, &inverter.add(id, blob(row, 1)?, &|| self.host.poll())?)
            },
        )?;
        Ok(inverter)
    }

    /// Makes the queued rows a segment, and merges what then needs it.
    pub fn flush(self) -> Result<()> {
        let batch = next_number(&self.segments()?)?;
        let mut insert = self.prepare(
            Table::Rows,
            "REPLACE INTO @ (id, batch, lengths) VALUES (?, ?, ?)",
        )?;
        let inverter =
            self.invert_queue(|id, lengths| Ok(insert.execute((id, batch, lengths)).map(drop)?))?;
        if inverter.totals.rows > 0 {
            self.write(batch, batch, &inverter.totals, |writer| {
                inverter.write(writer, &|| self.host.poll())
            })?;
            self.execute(Table::Queue, "DELETE FROM @", [])?;
        }
        drop(inverter);
        for _ in 0..MOST_SEGMENTS {
            let segments = self.segments()?;
            let sizes: Vec<_> = segments
                .iter()
                .map(|segment| segment.bytes as u64)
                .collect();
            let is_worn = |segment: &Segment| segment.dead_count > segment.totals.rows / DEAD_SHARE;
            match (
                segment::merge_from(&sizes),
                segments.iter().position(is_worn),
            ) {
                (Some(first), _) => self.merge(&segments, first..segments.len())?,
                (None, Some(worn)) => self.merge(&segments, worn..worn + 1)?,
                (None, None) => return Ok(()),
            }
        }
        Err(damaged())
    }

    /// Replaces some neighbouring segments by one that has their live rows.
    pub fn merge(self, all: &[Segment], places: std::ops::Range<usize>) -> Result<()> {
        let some = &all[places];
        let (Some(first), Some(last)) = (some.first(), some.last()) else {
            return Ok(());
        };
        let (open, batches) = (self.open(some)?, [first.first_batch, last.last_batch]);
        self.execute(
            Table::Segments,
            "DELETE FROM @ WHERE first_batch BETWEEN ?1 AND ?2",
            batches,
        )?;
        if open.totals.rows > 0 {
            self.write(
                next_number(all)?,
                first.first_batch,
                &open.totals,
                |writer| segment::merge(&mut open.readers(), writer),
            )?;
        }
        self.execute(
            Table::Dead,
            "DELETE FROM @ WHERE batch BETWEEN ?1 AND ?2",
            batches,
        )?;
        for segment in some {
            self.execute(
                Table::Blocks,
                "DELETE FROM @ WHERE segment = ?1",
                [segment.number],
            )?;
        }
        Ok(())
    }

    fn write(
        self,
        number: i64,
        first_batch: i64,
        totals: &Totals,
        fill: impl FnOnce(&mut SegmentWriter<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut insert = self.prepare(
            Table::Blocks,
            "REPLACE INTO @ (segment, last_term, entries) VALUES (?, ?, ?)",
        )?;
        let mut store = |block: &SegmentBlock| {
            Ok(insert
                .execute((number, &block.last_term, &block.entries))
                .map(drop)?)
        };
        let mut writer = SegmentWriter::new(&mut store);
        fill(&mut writer)?;
        let (bytes, words) = (
            writer.finish()? as i64,
            serde_json::json!(totals.words).to_string(),
        );
        let sql = "REPLACE INTO @ (first_batch, number, bytes, row_count, dead_count, words) VALUES (?, ?, ?, ?, 0, ?)";
        self.execute(
            Table::Segments,
            sql,
            (first_batch, number, bytes, totals.rows, words),
        )
        .map(drop)
    }
}

/// A number above that of every segment, and so above that of every batch.
fn next_number(segments: &[Segment]) -> Result<i64> {
    let highest = segments.iter().map(|segment| segment.number).max();
    highest.unwrap_or(0).checked_add(1).ok_or_else(damaged)
}
