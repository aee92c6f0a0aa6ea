//! A user's table or view, named by strings that are only ever names.

mod key;
pub(crate) mod labels;
pub(crate) mod reader;
pub(crate) mod row_list;
pub(crate) mod value_list;

use super::host::{Host, quote};
use super::options::unknown;
use crate::error::{Error, Result, excerpt, invalid};

/// SQL's names for the rowid. A column of the same name hides one.
pub const ROWID_NAMES: [&str; 3] = ["rowid", "_rowid_", "oid"];
/// The most columns in one list.
const MAX_COLUMNS: usize = 64;

pub struct SourceTable {
    /// As the user wrote it.
    pub name: String,
    /// Quoted, for a `FROM` clause.
    pub sql: String,
    schema: Option<String>,
    table: String,
    is_table: bool,
    /// Each column's name, and whether it is part of the primary key.
    columns: Vec<(String, bool)>,
}

impl SourceTable {
    /// Finds `table` or `schema.table`. A table whose own name has a dot comes first.
    pub fn find(host: &Host, name: &str) -> Result<Self> {
        let mut schemas = host.prepare("SELECT name FROM pragma_database_list")?;
        let schemas: Vec<String> = schemas
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        let qualified = schemas.iter().filter_map(|schema| {
            let table = name.get(schema.len()..)?.strip_prefix('.')?;
            name[..schema.len()]
                .eq_ignore_ascii_case(schema)
                .then_some((Some(&**schema), table))
        });
        for (schema, table) in [(None, name)]
            .into_iter()
            .chain(qualified)
            .filter(|_| !name.contains('\0'))
        {
            let arguments: Vec<_> = [table].into_iter().chain(schema).collect();
            let placeholders = if schema.is_some() { "?1, ?2" } else { "?1" };
            let mut columns = host.prepare(&format!(
                "SELECT name, pk > 0 FROM pragma_table_xinfo({placeholders})"
            ))?;
            let columns =
                columns.query_map(rusqlite::params_from_iter(arguments), |row| row.try_into())?;
            let columns: Vec<_> = columns.collect::<rusqlite::Result<_>>()?;
            if !columns.is_empty() {
                let sql =
                    schema.map_or(String::new(), |schema| quote(schema) + ".") + &quote(table);
                return Ok(Self {
                    name: name.into(),
                    sql,
                    schema: schema.map(String::from),
                    table: table.into(),
                    is_table: host.table_exists(schema, table)?,
                    columns,
                });
            }
        }
        Err(invalid!("no such table or view: {}", excerpt(name)))
    }

    /// The column `name`. Failing that, the only one that differs by what a CSV header leaves
    /// around a name: spaces, quotes after a space, or a byte order mark.
    fn find_column(&self, name: &str) -> Option<&(String, bool)> {
        let mut exact = self
            .columns
            .iter()
            .filter(|it| it.0.eq_ignore_ascii_case(name));
        let mut loose =
            (self.columns.iter()).filter(|it| bare(&it.0).eq_ignore_ascii_case(bare(name)));
        exact
            .next()
            .or(loose.next().filter(|_| loose.next().is_none()))
    }

    /// The quoted name of one of its columns.
    pub fn column(&self, name: &str) -> Result<String> {
        if let Some(column) = self.find_column(name) {
            return Ok(quote(&column.0));
        }
        let names = self.columns.iter().map(|column| &column.0);
        let mut error = unknown("column", name, names.clone());
        // The shell calls a column `?` if its cell in the first row is empty.
        if names.clone().any(|name| name.starts_with(['?', '#'])) {
            error =
                invalid!("{error}; if the file has a title, `.import` it with --skip 1 or more");
        }
        for (separator, spelling) in [(';', ";"), ('\t', "\\t"), ('|', "|"), (',', ",")] {
            let has_name = |all: &&String| {
                let mut parts = all.split(separator);
                parts.any(|part| bare(part).eq_ignore_ascii_case(name))
            };
            if let Some(joined) = names.clone().find(has_name) {
                error = invalid!(
                    "unknown column {}, but one is named {}: the file's separator is '{spelling}'. \
                     Drop the table, run `.mode csv` and `.separator \"{spelling}\"`, and \
                     `.import` the file without --csv",
                    excerpt(name),
                    excerpt(joined)
                );
            }
        }
        Err(error.at(format_args!("table {}", excerpt(&self.name))))
    }

    /// The quoted names of the column `names`, or else of those in the JSON array `names`.
    pub fn columns(&self, names: &str) -> Result<Vec<String>> {
        let error = match self.column(names) {
            Ok(column) => return Ok(vec![column]),
            Err(error) => error,
        };
        match serde_json::from_str::<Vec<String>>(names) {
            Ok(list) if (1..=MAX_COLUMNS).contains(&list.len()) => {
                list.iter().map(|name| self.column(name)).collect()
            }
            _ if names.trim_start().starts_with('[') => Err(invalid!(
                r#"{} is neither a column nor a JSON array of 1 to {MAX_COLUMNS} names, such as '["title","body"]'"#,
                excerpt(names)
            )),
            _ => Err(error),
        }
    }

    /// A name by which its rowid can be selected, if it has one.
    fn rowid(&self, host: &Host) -> Result<Option<&'static str>> {
        let mut names = ROWID_NAMES.into_iter();
        let free = names.find(|name| self.find_column(name).is_none());
        // Some builds of SQLite give a view a rowid that is always NULL.
        let Some(name) = free.filter(|_| self.is_table) else {
            return Ok(None);
        };
        let query = host.prepare(&format!("SELECT {name} FROM {}", self.sql));
        match query.map_err(Error::from) {
            Ok(_) => Ok(Some(name)),
            Err(Error::Invalid(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }

    /// As [`Self::rowid`], for a statement that reads the result's rowid by `name`.
    fn check_rowid(&self, host: &Host, name: &str) -> Result<&'static str> {
        let cause = match (self.find_column(name), self.rowid(host)?) {
            (None, Some(rowid)) => return Ok(rowid),
            (Some(_), _) => "has a column of that name",
            (None, None) => "has no rowid",
        };
        Err(invalid!(
            "the result has no {name}, since {} {cause}; the key is returned as `id`",
            excerpt(&self.name)
        ))
    }

    /// The primary key, if it is one column.
    fn primary_key(&self) -> Option<&str> {
        let mut primary = self.columns.iter().filter(|column| column.1);
        primary
            .next()
            .filter(|_| primary.next().is_none())
            .map(|only| &*only.0)
    }

    /// What a user could take the default key for, though it is not: a column named `id`, or a
    /// primary key that is not the rowid.
    fn rival_key(&self, host: &Host) -> Result<Option<&str>> {
        // A primary key has an index of its own, unless it is another name for the rowid.
        let primary_is_default = (self.primary_key().is_some() && self.rowid(host)?.is_none())
            || !host
                .prepare("SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk'")?
                .exists((&self.table, &self.schema))?;
        let mut columns = self.columns.iter();
        Ok(
            match columns.find(|it| bare(&it.0).eq_ignore_ascii_case("id")) {
                Some((id, is_primary)) if !(*is_primary && primary_is_default) => Some(bare(id)),
                _ if primary_is_default => None,
                _ => self.primary_key().or(Some("a unique column")),
            },
        )
    }
}

/// A column's name without what a CSV header may leave around it.
fn bare(name: &str) -> &str {
    name.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\u{FEFF}')
}
