//! The key by which a result names the rows of a table. People delete by it.

use super::{ROWID_NAMES, SourceTable};
use crate::error::{Result, excerpt, invalid};
use crate::sqlite::host::{Host, quote};
use crate::sqlite::value::{Value, canonical};
use rusqlite::Connection;
use rusqlite::types::{ToSqlOutput, ValueRef};

pub struct KeyColumn {
    /// Quoted, unless it is the rowid.
    pub sql: String,
    /// Counts the distinct values among two, under the column's collation.
    count_distinct: String,
}

impl KeyColumn {
    /// The column `name` if given, else the rowid, else a primary key of one column. Where a user
    /// might expect another default, it is an error that asks for `option`.
    pub fn choose(
        host: &Host,
        table: &SourceTable,
        name: Option<&str>,
        option: &str,
    ) -> Result<Self> {
        let rowid = table.rowid(host)?.map(String::from);
        let sql = if let Some(name) = name {
            let means_rowid = ROWID_NAMES.iter().any(|it| it.eq_ignore_ascii_case(name));
            let column = table.column(name);
            let column = column.or_else(|error| rowid.filter(|_| means_rowid).ok_or(error));
            column.map_err(|error| error.at(format_args!("option '{option}'")))?
        } else {
            let (name, choice) = (
                excerpt(&table.name),
                |key: &str| serde_json::json!({ option: key }),
            );
            let default = rowid
                .or(table.primary_key().map(quote))
                .or(table.column("rowid").ok());
            match (default, table.rival_key(host)?) {
                (Some(default), None) => default,
                (Some(default), Some(rival)) => {
                    return Err(invalid!(
                        "it is unclear which key of {name} to return; choose with the options {} or {}",
                        choice(rival),
                        choice(default.trim_matches('`'))
                    ));
                }
                (None, _) => {
                    return Err(invalid!(
                        "{name} has no rowid and no primary key of one column; name a unique column in the option '{option}'"
                    ));
                }
            }
        };
        Ok(Self {
            // A compound query compares by the collation of its first part.
            count_distinct: format!(
                "SELECT count(*) FROM (SELECT {sql} FROM {} WHERE 0 UNION SELECT ?1 UNION SELECT ?2)",
                table.sql
            ),
            sql,
        })
    }
}

/// Checks that keys, which come in order, each name one row.
pub struct KeyChecker<'a> {
    db: &'a Connection,
    key: &'a KeyColumn,
    table: &'a str,
    last_was_empty: bool,
}

impl<'a> KeyChecker<'a> {
    pub fn new(db: &'a Connection, key: &'a KeyColumn, table: &'a str) -> Self {
        Self {
            db,
            key,
            table,
            last_was_empty: true,
        }
    }

    /// Rows that are `is_empty` may share a key with each other, since none of them can go.
    pub fn check(&mut self, key: ValueRef<'_>, last: ValueRef<'_>, is_empty: bool) -> Result<()> {
        let are_empty = std::mem::replace(&mut self.last_was_empty, is_empty) && is_empty;
        let fault = if key == ValueRef::Null {
            "is NULL in some row".into()
        } else if !are_empty && self.are_equal(key, last)? {
            format!("is not unique: {} repeats", Value::from(key).describe())
        } else {
            return Ok(());
        };
        Err(invalid!(
            "the key {} of {} {fault}; name a unique column in the option 'id'",
            excerpt(self.key.sql.trim_matches('`')),
            self.table
        ))
    }

    /// As `WHERE key = ...` would judge: under NOCASE, deleting `'a'` also deletes `'A'`.
    fn are_equal(&self, a: ValueRef<'_>, b: ValueRef<'_>) -> Result<bool> {
        match (a, b) {
            (ValueRef::Text(x), ValueRef::Text(y))
                if x.trim_ascii_end().eq_ignore_ascii_case(y.trim_ascii_end()) =>
            {
                let mut query = self.db.prepare_cached(&self.key.count_distinct)?;
                let values = [a, b].map(ToSqlOutput::Borrowed);
                Ok(query.query_row(values, |row| row.get::<_, i64>(0))? == 1)
            }
            _ => Ok(canonical(a) == canonical(b)),
        }
    }
}

/// Whether a value is NULL or white space.
pub fn is_blank(value: ValueRef<'_>) -> bool {
    match value {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.trim_ascii().is_empty(),
        other => other == ValueRef::Null,
    }
}
