//! Keeps the postings in step with the rows.
//!
//! Every change goes straight to a shadow table, so SQLite's rollbacks and savepoints undo it.

use super::store::{blob, get};
use crate::error::{Result, invalid};
use crate::formats::annotation::{self, Input};
use crate::retrieval::document::{DocumentField, DocumentWriter};
use crate::sqlite::host::Host;
use crate::sqlite::index::definition::Definition;
use crate::sqlite::index::filter::indexed_key;
use crate::sqlite::index::shadow::ShadowTable as Table;
use crate::sqlite::index::state::{Backlog, Index};
use crate::sqlite::value::{self, check_room};
use crate::text::MAX_BYTES;
use rusqlite::types::ValueRef;
use std::borrow::Cow;

/// The bytes that may wait in the queue. A query inverts them in memory, so after one they are fewer.
const QUEUE_BYTES: usize = 2 << 20;
const QUEUE_BYTES_AFTER_QUERY: usize = 4 << 10;

/// The text to search in a value of a searched column. A BLOB beside the text is only stored.
pub fn searched_text<'a>(
    host: &Host,
    definition: &Definition,
    column: usize,
    value: ValueRef<'a>,
) -> Result<Option<Cow<'a, str>>> {
    if matches!(value, ValueRef::Blob(_)) && column != definition.columns.searched[0] {
        return Ok(None);
    }
    Ok(match value::text(host, value)? {
        Some(Cow::Borrowed(text)) => Some(plain_text(text, definition.input)?),
        other => other,
    })
}

/// The text that a parser's JSON annotates. JSON of any other shape or size is a text like any other.
pub fn plain_text(text: &str, input: Input) -> Result<Cow<'_, str>> {
    if input == Input::Text || text.len() > MAX_BYTES || !text.trim_start().starts_with(['{', '['])
    {
        return Ok(text.into());
    }
    check_room(24 * text.len())?;
    Ok(annotation::text_of(text).unwrap_or(text.into()))
}

/// What is indexed of a row with these values.
pub fn document(index: &Index, values: &[ValueRef<'_>]) -> Result<Vec<u8>> {
    let (columns, mut document) = (&index.definition.columns, DocumentWriter::default());
    for (column, &value) in values.iter().enumerate() {
        if columns.searched.contains(&column)
            && let Some(text) = searched_text(&index.host, &index.definition, column, value)?
        {
            document.push(column as u8, DocumentField::Text(&text))?;
        }
        if index.definition.has_values_of(column)
            && let Some(key) = indexed_key(&index.host, value, columns.all[column].affinity)?
        {
            document.push(column as u8, DocumentField::Value(key))?;
        }
    }
    Ok(document.0)
}

/// Adds a row whose id the index does not have.
pub fn add(index: &Index, backlog: &mut Backlog, id: i64, document: &[u8]) -> Result<()> {
    let store = index.store();
    store.execute(
        Table::Queue,
        "REPLACE INTO @ (id, document) VALUES (?, ?)",
        (id, document),
    )?;
    backlog.bytes += document.len() + 8;
    let limit = if backlog.was_queried {
        QUEUE_BYTES_AFTER_QUERY
    } else {
        QUEUE_BYTES
    };
    if backlog.bytes > limit {
        *backlog = Backlog::default();
        store.flush()?;
    }
    Ok(())
}

/// Removes a row, if the index has it.
pub fn remove(index: &Index, id: i64) -> Result<()> {
    let (store, mut found) = (index.store(), None::<(i64, Vec<u8>)>);
    store.execute(Table::Queue, "DELETE FROM @ WHERE id = ?1", [id])?;
    store.for_each(
        Table::Rows,
        "SELECT batch, lengths FROM @ WHERE id = ?1",
        [id],
        |row| {
            found = Some((
                get(row, 0)?,
                blob(row, 1)?.iter().copied().take(256).collect(),
            ));
            Ok(())
        },
    )?;
    if let Some((batch, lengths)) = found {
        let count = "UPDATE @ SET dead_count = dead_count + 1
            WHERE first_batch = (SELECT max(first_batch) FROM @ WHERE first_batch <= ?1)";
        store.execute(Table::Segments, count, [batch])?;
        store.execute(
            Table::Dead,
            "REPLACE INTO @ (batch, id, lengths) VALUES (?, ?, ?)",
            (batch, id, lengths),
        )?;
        store.execute(Table::Rows, "DELETE FROM @ WHERE id = ?1", [id])?;
    }
    Ok(())
}

/// Empties the queue before a transaction that wrote commits.
pub fn commit(index: &Index, backlog: &mut Backlog) -> Result<()> {
    *backlog = Backlog::default();
    (index.shadow).in_steps(&index.host, || index.store().flush())
}

/// Merges all segments, which also erases the words of deleted rows.
pub fn optimize(index: &Index, backlog: &mut Backlog) -> Result<()> {
    commit(index, backlog)?;
    let segments = index.store().segments()?;
    (index.shadow).in_steps(&index.host, || {
        index.store().merge(&segments, 0..segments.len())
    })
}

/// Makes all postings afresh from the rows. Cut short, it leaves them marked as not to be used.
pub fn rebuild(index: &Index, backlog: &mut Backlog) -> Result<()> {
    let (Index { host, shadow, .. }, store) = (index, index.store());
    shadow.reset(host)?;
    for table in Table::POSTINGS {
        store.execute(table, "DELETE FROM @", [])?;
    }
    *backlog = Backlog::default();
    let mut last = None;
    for_each_document(index, |id, document| {
        if last.replace(id) >= Some(id) {
            return Err(invalid!(
                "content_rowid must name a column of unique integers, but {id} is out of order or repeats"
            ));
        }
        add(index, backlog, id, document)
    })?;
    commit(index, backlog)
}

/// Calls `visit` with each row as it should be indexed, in the order of their ids.
pub fn for_each_document(
    index: &Index,
    mut visit: impl FnMut(i64, &[u8]) -> Result<()>,
) -> Result<()> {
    index
        .content
        .for_each_row(&index.host, &index.shadow, |id, values| {
            let document = document(index, values)
                .map_err(|error| error.at(format_args!("update or delete row {id}")))?;
            visit(id, &document)
        })
}
