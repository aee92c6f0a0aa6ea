//! Keeps the sketches and the journal in step with the rows.

use super::journal::{self, JournalEntry};
use super::replica::{SketchMemory, sketch};
use crate::error::Result;
use crate::search::Sketch;
use crate::sqlite::index::shadow::ShadowTable;
use crate::sqlite::index::state::Index;
use rusqlite::OptionalExtension;
use rusqlite::types::ValueRef;

/// Tells this connection's copy, and then the journal, of a write.
pub fn record(index: &Index, memory: &mut SketchMemory, change: JournalEntry) -> Result<()> {
    if let Some(mut replica) = memory.replica.take()
        && replica.follow(index.origin(), change)?
    {
        memory.replica = Some(replica);
    }
    journal::record(&index.host, &index.shadow, change)
}

/// Makes all sketches afresh from the texts. Cut short, it leaves them unused.
pub fn rebuild(index: &Index, memory: &mut SketchMemory) -> Result<()> {
    let Index { host, shadow, .. } = index;
    shadow.reset(host)?;
    host.execute(
        &format!("DELETE FROM {}", shadow.table(ShadowTable::Journal)),
        [],
    )?;
    let sql = format!(
        "UPDATE {} SET sketch = ?2 WHERE id = ?1",
        shadow.table(ShadowTable::Content)
    );
    let mut update = shadow.prepare(host, &sql)?;
    for_each_wrong_sketch(index, memory, |id, sketch| {
        Ok(update.execute((id, sketch)).map(drop)?)
    })?;
    shadow.approve(host)
}

/// Fails unless every sketch is that of its text.
pub fn check_integrity(index: &Index, memory: &mut SketchMemory) -> Result<()> {
    for_each_wrong_sketch(index, memory, |id, _| {
        Err(index.shadow.damaged(format_args!(
            "the sketch of row {id} does not match its text"
        )))
    })
}

/// Calls `visit` with the right sketch. No read is open meanwhile, so it may write the row.
fn for_each_wrong_sketch(
    index: &Index,
    memory: &mut SketchMemory,
    mut visit: impl FnMut(i64, Option<Vec<u8>>) -> Result<()>,
) -> Result<()> {
    let sql = format!(
        "SELECT id, sketch, text FROM {} WHERE id >= ?1 ORDER BY id LIMIT 1",
        index.shadow.table(ShadowTable::Content)
    );
    let mut query = index.shadow.prepare(&index.host, &sql)?;
    let mut next = Some(i64::MIN);
    while let Some(from) = next {
        let read = query.query_row([from], |row| {
            let right = sketch(index.origin(), &mut memory.sketcher, row.get_ref(2)?)
                .map(|sketch| sketch.as_ref().map(Sketch::to_bytes));
            let stored = row.get_ref(1)?;
            let is_right = right.as_ref().is_ok_and(|right| {
                stored == right.as_deref().map_or(ValueRef::Null, ValueRef::Blob)
            });
            Ok((row.get::<_, i64>(0)?, right, is_right))
        });
        let Some((id, right, is_right)) = read.optional()? else {
            break;
        };
        if !is_right {
            visit(
                id,
                right.map_err(|error| error.at(format_args!("update or delete row {id}")))?,
            )?;
        }
        next = id.checked_add(1).filter(|&next| next > from);
    }
    Ok(())
}
