//! The vectors of an index that has an encoder: keeping them in step with the rows, and scanning them.
//!
//! A written row first waits in the table as its texts, so that many are encoded together and a
//! rollback needs no care. A query encodes in memory any that still wait.

use super::postings::searched_text;
use super::shadow::ShadowTable::Vectors;
use super::state::{Index, Memory, Unencoded};
use crate::encoder::{Effort, Embedding, Encoder, Role};
use crate::error::{Result, excerpt};
use crate::formats::annotation::Input;
use crate::measures::fusion::encoder_text;
use crate::retrieval::document::{DocumentField, DocumentWriter, fields};
use crate::retrieval::postings::damaged;
use crate::runtime::{memory, threads};
use crate::sqlite::value::text;
use rusqlite::Row;
use rusqlite::types::ValueRef;
use xxhash_rust::xxh3::xxh3_64;

/// Rows are encoded when their texts have so many bytes.
const WAITING_BYTES: usize = 64 << 10;

/// An index with the encoder that its options name.
pub struct VectorStore<'a> {
    index: &'a Index,
    pub encoder: std::sync::Arc<Encoder>,
}

/// It covers a row's texts and its vectors, so that checking them takes no encoding.
fn checksum(document: &[u8], vectors: &[u8]) -> i64 {
    xxh3_64(document).wrapping_sub(xxh3_64(vectors)) as i64
}

fn data<'a>(row: &'a Row<'_>) -> Result<&'a [u8]> {
    row.get_ref(2)?.as_blob().map_err(|_| damaged())
}

impl Index {
    /// None if it has no encoder.
    pub fn vectors(&self, memory: &mut Memory) -> Result<Option<VectorStore<'_>>> {
        if self.definition.settings.encoder.is_none() {
            return Ok(None);
        }
        let encoder = self.resources(memory)?.1.encoder.clone();
        Ok(encoder.map(|encoder| VectorStore {
            index: self,
            encoder,
        }))
    }

    /// It needs no encoder, so rows can be deleted after that has been dropped.
    pub fn remove_vectors(&self, id: i64) -> Result<()> {
        if self.definition.settings.encoder.is_some() {
            (self.store()).execute(Vectors, "DELETE FROM @ WHERE id = ?1", [id])?;
        }
        Ok(())
    }
}

impl VectorStore<'_> {
    /// What is encoded of a row with these values.
    pub fn document(&self, values: &[ValueRef<'_>]) -> Result<Vec<u8>> {
        let (
            Index {
                host, definition, ..
            },
            mut document,
        ) = (self.index, DocumentWriter::default());
        for &column in &definition.columns.searched {
            let (source, input) = match definition.is_search() {
                true => (
                    searched_text(host, definition, column, values[column])?,
                    Input::Text,
                ),
                false => (text(host, values[column])?, definition.input),
            };
            if let Some(source) = source.filter(|it| !it.trim().is_empty()) {
                document.push(
                    column as u8,
                    DocumentField::Text(&encoder_text(&source, input)?),
                )?;
            }
        }
        Ok(document.0)
    }

    /// Sets the texts of a row.
    pub fn add(&self, waiting: &mut Unencoded, id: i64, document: &[u8]) -> Result<()> {
        let sql = "REPLACE INTO @ (id, encoder, checksum, data) VALUES (?1, NULL, ?2, ?3)";
        (self.index.store()).execute(Vectors, sql, (id, checksum(document, document), document))?;
        memory::push(&mut waiting.ids, id)?;
        waiting.bytes += document.len() + 16;
        match waiting.bytes > WAITING_BYTES {
            true => self.flush(waiting),
            false => Ok(()),
        }
    }

    /// Encodes the rows that this connection has left waiting.
    pub fn flush(&self, waiting: &mut Unencoded) -> Result<()> {
        let (store, mut ids, mut rows) =
            (self.index.store(), std::mem::take(waiting).ids, Vec::new());
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let sql = "SELECT id, encoder, data FROM @ WHERE id = ?1 AND encoder IS NULL";
            store.for_each(Vectors, sql, [id], |row| {
                memory::push(
                    &mut rows,
                    (id, memory::collect(data(row)?.iter().copied())?),
                )
            })?;
        }
        for ((id, document), vectors) in rows.iter().zip(self.encode(&rows)?) {
            let values = (
                id,
                self.encoder.identity(),
                checksum(document, &vectors),
                &vectors,
            );
            let sql = "UPDATE @ SET encoder = ?2, checksum = ?3, data = ?4 WHERE id = ?1";
            store.execute(Vectors, sql, values)?;
        }
        Ok(())
    }

    /// The stored form of each document's vectors: for each, a byte for its column and then its own.
    /// The method `search` has one for each passage, and the others one for the text.
    fn encode(&self, documents: &[(i64, Vec<u8>)]) -> Result<Vec<Vec<u8>>> {
        let (mut places, mut texts) = (Vec::new(), Vec::new());
        for (at, (_, document)) in documents.iter().enumerate() {
            for field in fields(document) {
                if let (column, DocumentField::Text(text)) = field? {
                    memory::push(&mut places, (at, column))?;
                    memory::push(&mut texts, text)?;
                }
            }
        }
        let effort = &mut Effort {
            threads: threads::cores(),
            tick: &mut |_| self.index.host.poll(),
        };
        let role = match self.index.definition.is_search() {
            true => Role::Passage,
            false => Role::Query,
        };
        let vectors = self.encoder.embed_as(&texts, role, effort)?;
        let mut stored = memory::filled(Vec::new(), documents.len())?;
        for ((at, column), vectors) in places.into_iter().zip(vectors) {
            for vector in vectors {
                memory::push(&mut stored[at], column)?;
                memory::extend(&mut stored[at], vector.bytes())?;
            }
        }
        Ok(stored)
    }

    /// Shows `visit` the id and the stored vectors of each row in a span of ids.
    fn for_each(
        &self,
        [first, last]: [i64; 2],
        mut visit: impl FnMut(i64, &mut dyn Iterator<Item = (usize, &[u8])>) -> Result<()>,
    ) -> Result<()> {
        let size = 1 + self.encoder.dimension();
        let mut show = |id, bytes: &[u8]| match bytes.len().is_multiple_of(size) {
            true => visit(
                id,
                &mut bytes.chunks(size).map(|it| (it[0].into(), &it[1..])),
            ),
            false => Err(damaged()),
        };
        let sql = "SELECT id, encoder, data FROM @ WHERE id BETWEEN ?1 AND ?2 ORDER BY id";
        (self.index.store()).for_each(Vectors, sql, [first, last], |row| {
            let id = row.get(0).map_err(|_| damaged())?;
            match row.get_ref(1)? {
                ValueRef::Null => {
                    let document = memory::collect(data(row)?.iter().copied())?;
                    show(id, &self.encode(&[(id, document)])?[0])
                }
                ValueRef::Integer(made_by) if made_by == self.encoder.identity() => {
                    show(id, data(row)?)
                }
                _ => {
                    let name = self.index.definition.settings.encoder.as_deref();
                    let name = excerpt(name.unwrap_or_default());
                    let fault = format_args!("its vectors were made by an earlier encoder {name}");
                    Err(self.index.shadow.damaged(fault))
                }
            }
        })
    }

    /// The similarity of each row's closest vector in one of `columns`, in the order of the ids.
    pub fn similarities(
        &self,
        query: &Embedding,
        columns: &[usize],
        span: [i64; 2],
    ) -> Result<Vec<(i64, f32)>> {
        let mut all = Vec::new();
        self.for_each(span, |id, vectors| {
            let vectors = vectors.filter(|vector| columns.contains(&vector.0));
            let closest = vectors
                .map(|it| query.cosine_with_bytes(it.1))
                .reduce(f32::max);
            closest.map_or(Ok(()), |it| {
                memory::push(&mut all, (id, self.encoder.grade(it) as f32))
            })
        })?;
        Ok(all)
    }

    /// The vector of a row's text, in an index that scores pairs.
    pub fn of_row(&self, id: i64) -> Result<Embedding> {
        let mut found = None;
        self.for_each([id, id], |_, vectors| {
            found = vectors.next().map(|it| Embedding::from_bytes(it.1));
            Ok(())
        })?;
        found.ok_or_else(damaged)
    }

    /// Encodes each row whose vectors are missing or wrong, and removes those of rows that have gone.
    pub fn rebuild(&self, waiting: &mut Unencoded) -> Result<()> {
        let (store, mut next) = (self.index.store(), Some(i64::MIN));
        self.for_each_row(|id, document, state| {
            store.execute(
                Vectors,
                "DELETE FROM @ WHERE id >= ?1 AND id < ?2",
                (next, id),
            )?;
            next = id.checked_add(1);
            match state {
                RowState::Encoded => Ok(()),
                _ => self.add(waiting, id, document),
            }
        })?;
        store.execute(Vectors, "DELETE FROM @ WHERE id >= ?1", [next])?;
        self.flush(waiting)
    }

    pub fn check_integrity(&self) -> Result<()> {
        self.for_each_row(|id, _, state| match state {
            RowState::Wrong => Err((self.index.shadow).damaged(format_args!(
                "the vectors of row {id} do not match its text"
            ))),
            _ => Ok(()),
        })
    }

    fn for_each_row(
        &self,
        mut visit: impl FnMut(i64, &[u8], RowState) -> Result<()>,
    ) -> Result<()> {
        let index = self.index;
        index
            .content
            .for_each_row(&index.host, &index.shadow, |id, values| {
                let document = self.document(values);
                let document = document
                    .map_err(|error| error.at(format_args!("update or delete row {id}")))?;
                let mut state = RowState::Wrong;
                let sql = "SELECT checksum, encoder, data FROM @ WHERE id = ?1";
                index.store().for_each(Vectors, sql, [id], |row| {
                    let is_whole =
                        data(row).is_ok_and(|data| row.get(0) == Ok(checksum(&document, data)));
                    state = match row.get(1) {
                        Ok(None) if is_whole => RowState::Waiting,
                        Ok(Some::<i64>(it)) if is_whole && it == self.encoder.identity() => {
                            RowState::Encoded
                        }
                        _ => RowState::Wrong,
                    };
                    Ok(())
                })?;
                visit(id, &document, state)
            })
    }
}

#[derive(Clone, Copy)]
enum RowState {
    Encoded,
    Waiting,
    Wrong,
}
