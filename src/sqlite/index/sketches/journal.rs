//! The latest writes to an index, from which a copy in memory catches up with another connection
//! or goes back after a rollback. Stamps are random, so each names one state of the rows.

use crate::error::{Error, Result};
use crate::sqlite::host::Host;
use crate::sqlite::index::shadow::{Shadow, ShadowTable};
use rusqlite::CachedStatement;

/// How many writes are remembered. After more, reading all sketches costs less than they did.
const LENGTH: usize = 10_000;

/// One write.
#[derive(Debug, Clone, Copy)]
pub struct JournalEntry {
    pub old_stamp: i64,
    pub new_stamp: i64,
    /// The row's id before and after.
    pub ids: [Option<i64>; 2],
}

/// None if the index has no journal, or one that was altered.
fn prepare<'a>(host: &'a Host, shadow: &Shadow, sql: &str) -> Result<Option<CachedStatement<'a>>> {
    if !shadow.has(host, ShadowTable::Journal)? {
        return Ok(None);
    }
    match shadow.prepare(host, sql) {
        Err(Error::Invalid(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// Adds a write to the journal. Changes the connection's last inserted rowid.
pub fn record(host: &Host, shadow: &Shadow, change: JournalEntry) -> Result<()> {
    let table = shadow.table(ShadowTable::Journal);
    let sql =
        format!("INSERT INTO {table} (old_stamp, new_stamp, old_id, new_id) VALUES (?, ?, ?, ?)");
    let Some(mut insert) = prepare(host, shadow, &sql)? else {
        return Ok(());
    };
    insert.execute((
        change.old_stamp,
        change.new_stamp,
        change.ids[0],
        change.ids[1],
    ))?;
    let number = host.last_insert_rowid();
    if number % 256 == 0 {
        let mut prune = shadow.prepare(host, &format!("DELETE FROM {table} WHERE rowid <= ?1"))?;
        prune.execute([number.saturating_sub(LENGTH as i64)])?;
    }
    Ok(())
}

/// The writes that led to some stamp, and the rows that have changed since a copy last read them.
pub struct Trail {
    stamp: i64,
    changes: Vec<JournalEntry>,
    /// For each earlier stamp, the place of the change that ended it.
    earlier: foldhash::HashMap<i64, usize>,
    pub stale: Vec<i64>,
}

impl Trail {
    pub fn new(stamp: i64) -> Self {
        Self {
            stamp,
            changes: Vec::new(),
            earlier: Default::default(),
            stale: Vec::new(),
        }
    }

    /// Goes back and forth to `stamp`, which the index has now. False if the way is not known.
    pub fn move_to(&mut self, host: &Host, shadow: &Shadow, stamp: i64) -> Result<bool> {
        let (mut fork, mut ahead) = (stamp, Vec::new());
        if !self.knows(fork) {
            let sql = format!(
                "SELECT old_stamp, new_stamp, old_id, new_id FROM {} ORDER BY rowid DESC LIMIT {LENGTH}",
                shadow.table(ShadowTable::Journal)
            );
            let Some(mut query) = prepare(host, shadow, &sql)? else {
                return Ok(false);
            };
            let mut rows = query.raw_query();
            while !self.knows(fork) {
                let row = rows.next()?.and_then(|row| {
                    Some(JournalEntry {
                        old_stamp: row.get(0).ok()?,
                        new_stamp: row.get(1).ok()?,
                        ids: [row.get(2).ok()?, row.get(3).ok()?],
                    })
                });
                let Some(change) = row.filter(|change| change.new_stamp == fork) else {
                    return Ok(false);
                };
                fork = change.old_stamp;
                ahead.push(change);
            }
        }
        let kept = self
            .earlier
            .get(&fork)
            .copied()
            .unwrap_or(self.changes.len());
        for undone in self.changes.drain(kept.min(self.changes.len())..) {
            self.earlier.remove(&undone.old_stamp);
            self.stale.extend(undone.ids.into_iter().flatten());
        }
        self.stamp = fork;
        ahead.into_iter().rev().for_each(|change| self.push(change));
        Ok(true)
    }

    fn knows(&self, stamp: i64) -> bool {
        stamp == self.stamp || self.earlier.contains_key(&stamp)
    }

    /// Adds a write that followed the present stamp.
    pub fn push(&mut self, change: JournalEntry) {
        if self.changes.len() == 2 * LENGTH {
            self.changes.drain(..LENGTH);
            self.earlier = self
                .changes
                .iter()
                .map(|change| change.old_stamp)
                .zip(0..)
                .collect();
        }
        self.earlier.insert(change.old_stamp, self.changes.len());
        self.changes.push(change);
        self.stale.extend(change.ids.into_iter().flatten());
        self.stamp = change.new_stamp;
    }
}
