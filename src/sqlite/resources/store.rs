//! Vectors and counts, read from their tables one word at a time.

use super::catalogue::altered;
use super::tables::Tables;
use crate::error::{Result, excerpt, invalid};
use crate::formats::import::{MAX_DIMENSION, check_finite};
use crate::measures::Store;
use crate::measures::iac::Backend;
use crate::sqlite::host::Host;
use crate::text::Key;
use rusqlite::Row;
use rusqlite::types::ValueRef;
use std::cell::Cell;
use std::sync::Arc;

/// A vector or n-gram resource.
pub struct StoredBackend {
    pub tables: Arc<Tables>,
    name: String,
    dimension: usize,
    vector_query: String,
    unigram_query: String,
    trigram_query: String,
    row_query: String,
}

impl StoredBackend {
    fn new(tables: &Arc<Tables>, name: &str, dimension: usize) -> Self {
        let schema = &tables.schema;
        let trigrams = format!(
            "SELECT count, last FROM {schema}.sts_trigrams WHERE resource = ?1 AND first = ?2"
        );
        Self {
            tables: tables.clone(),
            name: name.into(),
            dimension,
            vector_query: format!(
                "SELECT vector FROM {schema}.sts_vectors WHERE resource = ?1 AND word = ?2"
            ),
            unigram_query: format!(
                "SELECT count FROM {schema}.sts_unigrams WHERE resource = ?1 AND word = ?2"
            ),
            trigram_query: format!("{trigrams} AND last = ?3"),
            row_query: trigrams,
        }
    }

    pub fn vectors(host: &Host, tables: &Arc<Tables>, name: &str) -> Result<(Self, Backend)> {
        let dimension = dimension(host, tables, name)?.unwrap_or(0);
        Ok((Self::new(tables, name, dimension), Backend::Vectors))
    }

    pub fn counts(host: &Host, tables: &Arc<Tables>, name: &str) -> Result<(Self, Backend)> {
        let sql = format!(
            "SELECT count, word FROM {}.sts_unigrams WHERE resource = ?1 ORDER BY count DESC LIMIT 1",
            tables.schema
        );
        let mut query = host.prepare_cached(&sql).map_err(altered(host, &sql))?;
        let mut rows = query.query([name])?;
        let largest_count = match rows.next().map_err(altered(host, &sql))? {
            Some(row) => count(
                row,
                "sts_unigrams",
                &row.get::<_, String>(1).unwrap_or_default(),
            )?,
            None => 0,
        };
        Ok((
            Self::new(tables, name, 0),
            Backend::Trigrams { largest_count },
        ))
    }

    pub fn open<'a>(&'a self, host: &'a Host) -> OpenStore<'a> {
        OpenStore {
            stored: self,
            host,
            has_read: Cell::new(false),
        }
    }
}

/// The commonest dimension of a resource's earliest vectors, so that an error falls on the odd one.
pub fn dimension(host: &Host, tables: &Tables, name: &str) -> Result<Option<usize>> {
    let sql = format!(
        "SELECT vector FROM {}.sts_vectors WHERE resource = ?1 ORDER BY rowid LIMIT 5",
        tables.schema
    );
    let mut query = host.prepare_cached(&sql).map_err(altered(host, &sql))?;
    let lengths = query.query_map([name], |row| {
        Ok(decode(row.get_ref(0)?).map(|values| values.len()))
    })?;
    let lengths: Vec<_> = lengths
        .filter_map(rusqlite::Result::transpose)
        .collect::<rusqlite::Result<_>>()
        .map_err(altered(host, &sql))?;
    Ok(lengths
        .iter()
        .rev()
        .max_by_key(|&length| lengths.iter().filter(|&other| other == length).count())
        .copied())
}

fn decode(vector: ValueRef<'_>) -> Option<Vec<f32>> {
    let values: Vec<f32> = match vector {
        ValueRef::Blob(bytes) if bytes.len() % 4 == 0 && bytes.len() <= 4 * MAX_DIMENSION => bytes
            .as_chunks()
            .0
            .iter()
            .map(|&value| f32::from_le_bytes(value))
            .collect(),
        ValueRef::Text(json) if json.len() <= 64 * MAX_DIMENSION => {
            serde_json::from_slice(json).ok()?
        }
        _ => return None,
    };
    (1..=MAX_DIMENSION)
        .contains(&values.len())
        .then_some(values)
}

fn count(row: &Row<'_>, table: &str, word: &str) -> Result<u64> {
    let count = row
        .get::<_, i64>(0)
        .ok()
        .and_then(|count| u64::try_from(count).ok());
    count.ok_or_else(|| {
        invalid!(
            "a count of {} in {table} is not a whole number from 0; correct or delete its row",
            excerpt(word)
        )
    })
}

/// A [`StoredBackend`] resource on a connection.
pub struct OpenStore<'a> {
    stored: &'a StoredBackend,
    host: &'a Host,
    has_read: Cell<bool>,
}

impl OpenStore<'_> {
    pub fn has_read(&self) -> bool {
        self.has_read.get()
    }

    /// Reads up to `limit` rows of a query whose parameters are the resource and `words`.
    fn rows<T>(
        &self,
        sql: &str,
        words: &[&str],
        limit: usize,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.has_read.set(true);
        let mut query = self
            .host
            .prepare_cached(sql)
            .map_err(altered(self.host, sql))?;
        let parameters = [&*self.stored.name]
            .into_iter()
            .chain(words.iter().copied());
        let mut rows = query.query(rusqlite::params_from_iter(parameters))?;
        let mut found = Vec::new();
        while found.len() < limit
            && let Some(row) = rows.next().map_err(altered(self.host, sql))?
        {
            found.push(read(row)?);
        }
        Ok(found)
    }

    fn count(&self, sql: &str, table: &str, words: &[&str]) -> Result<u64> {
        let mut found = self.rows(sql, words, 1, |row| count(row, table, words[0]))?;
        Ok(found.pop().unwrap_or(0))
    }

    fn check(&self, word: &str, vector: ValueRef<'_>) -> Result<Vec<f32>> {
        let (shown, expected) = (|| excerpt(word), self.stored.dimension);
        let Some(values) = decode(vector) else {
            return Err(invalid!(
                "the vector of {} is not 1 to {MAX_DIMENSION} numbers, as 32-bit floats or a JSON array",
                shown()
            ));
        };
        if values.len() != expected {
            return Err(invalid!(
                "the vector of {} has {} dimensions, but the others have {expected}",
                shown(),
                values.len()
            ));
        }
        check_finite(word, &values).map(|()| values)
    }
}

impl Store for OpenStore<'_> {
    fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let read = |row: &Row<'_>| {
            let checked = self.check(word, row.get_ref(0)?);
            checked.map_err(|error| invalid!("{error}; correct or delete its row of sts_vectors"))
        };
        Ok(self
            .rows(&self.stored.vector_query, &[word], 1, read)?
            .pop())
    }

    fn unigram(&self, word: &str) -> Result<u64> {
        self.count(&self.stored.unigram_query, "sts_unigrams", &[word])
    }

    fn trigrams(&self, first: &str, last: &str) -> Result<u64> {
        self.count(&self.stored.trigram_query, "sts_trigrams", &[first, last])
    }

    fn trigrams_from(&self, first: &str, limit: usize) -> Result<Vec<(Key, u64)>> {
        self.rows(&self.stored.row_query, &[first], limit, |row| {
            let last = Key::of(row.get_ref(1)?.as_str().unwrap_or_default());
            Ok((last, count(row, "sts_trigrams", first)?))
        })
    }
}
