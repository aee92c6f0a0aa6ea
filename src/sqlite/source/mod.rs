//! A user's table or view, named by strings that are only ever names.

pub(crate) mod labels;
pub(crate) mod reader;
pub(crate) mod row_list;
pub(crate) mod value_list;

use super::host::{Host, quote};
use super::options::unknown;
use crate::error::{Result, excerpt, invalid};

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

    /// The quoted name of one of its columns.
    pub fn column(&self, name: &str) -> Result<String> {
        let mut names = self.columns.iter().map(|column| &column.0);
        match names.clone().find(|known| known.eq_ignore_ascii_case(name)) {
            Some(known) => Ok(quote(known)),
            None => Err(unknown("column", name, &mut names)
                .at(format_args!("table {}", excerpt(&self.name)))),
        }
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

    /// Fails if the user could take the default key, `key`, for another: a column named `id`, or a
    /// primary key that is not the rowid. `option` is the one that would settle it.
    pub fn check_key_is_clear(&self, host: &Host, key: &str, option: &str) -> Result<()> {
        let primary: Vec<_> = self.columns.iter().filter(|column| column.1).collect();
        let is_rowid = !key.starts_with('`');
        // A primary key has an index of its own, unless it is another name for the rowid.
        let primary_is_key = match primary[..] {
            [(only, _)] if !is_rowid => quote(only) == key,
            _ => !host
                .prepare("SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk'")?
                .exists((&self.table, &self.schema))?,
        };
        let mut columns = self.columns.iter();
        let id = columns.find(|column| column.0.eq_ignore_ascii_case("id"));
        let rival = match (id, &primary[..]) {
            (Some((id, is_primary)), _) if !(*is_primary && primary_is_key) => id,
            (_, [(only, _)]) if !primary_is_key => only,
            (_, [_, _, ..]) if !primary_is_key => "a unique column",
            _ => return Ok(()),
        };
        let choice = |name: &str| serde_json::json!({ option: name });
        Err(invalid!(
            "it is unclear which key of {} to return; choose with the options {} or {}",
            excerpt(&self.name),
            choice(rival),
            choice(key.trim_matches('`'))
        ))
    }

    /// The quoted key: the column `name` if given, else the rowid, else a primary key of one column.
    pub fn key(&self, host: &Host, name: Option<&str>) -> Result<String> {
        const ROWID: [&str; 3] = ["rowid", "_rowid_", "oid"];
        // Some builds of SQLite give a view a rowid that is always NULL.
        let has_rowid = |alias: &&str| -> bool {
            self.is_table
                && self.column(alias).is_err()
                && host
                    .prepare(&format!("SELECT {alias} FROM {}", self.sql))
                    .is_ok()
        };
        let rowid = ROWID.into_iter().find(has_rowid).map(String::from);
        if let Some(name) = name {
            let means_rowid = ROWID.iter().any(|alias| alias.eq_ignore_ascii_case(name));
            return self
                .column(name)
                .or_else(|error| rowid.filter(|_| means_rowid).ok_or(error));
        }
        let primary = match self
            .columns
            .iter()
            .filter(|column| column.1)
            .collect::<Vec<_>>()[..]
        {
            [(only, _)] => Some(quote(only)),
            _ => None,
        };
        rowid
            .or(primary)
            .or(self.column("rowid").ok())
            .ok_or_else(|| {
                invalid!(
                    "{} has no rowid and no primary key of one column; name a unique column",
                    excerpt(&self.name)
                )
            })
    }
}
