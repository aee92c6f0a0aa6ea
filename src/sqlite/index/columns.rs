//! The columns of an index: its text, those that are only stored, and three hidden ones.

use crate::error::{Result, excerpt, invalid};
use crate::sqlite::host::quote;
use crate::sqlite::options::choose;
use std::ffi::c_int;

const MAX_STORED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    Rowid,
    Text,
    /// Counted from 0.
    Stored(usize),
    Score,
    K,
    /// Has the table's own name, and takes commands.
    Command,
}

/// How SQLite converts the values that are stored in a column, or compared with it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Affinity {
    None,
    Text,
    Numeric,
}

pub struct StoredColumn {
    name: String,
    /// One of a few type names, or empty.
    pub declared: String,
    pub affinity: Affinity,
}

pub struct Columns {
    pub text: String,
    pub stored: Vec<StoredColumn>,
}

impl Columns {
    /// Each definition is a name and perhaps a type. After the text's name, anything is ignored.
    pub fn parse(definitions: &[&str]) -> Result<Self> {
        let Some((text, stored)) = definitions.split_first() else {
            return Err(invalid!(
                "expected one text column, as in sts_index(question), but found 0"
            ));
        };
        if stored.len() > MAX_STORED {
            return Err(invalid!(
                "at most {MAX_STORED} columns can be stored beside the text"
            ));
        }
        let columns = Self {
            // With anything after it, a quoted name has always been taken whole.
            text: match split_name(text) {
                (_, rest) if text.starts_with(QUOTES) && !rest.is_empty() && stored.is_empty() => {
                    rusqlite::vtab::dequote(text).into()
                }
                (name, _) => name,
            },
            stored: stored
                .iter()
                .map(|definition| StoredColumn::parse(definition))
                .collect::<Result<_>>()?,
        };
        let names: Vec<_> = columns.names().collect();
        match (1..names.len()).find(|&i| {
            names[..i]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(names[i]))
        }) {
            Some(twice) => Err(taken(names[twice])),
            None => Ok(columns),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let stored = self.stored.iter().map(|column| &*column.name);
        ["score", "k", "rowid", &self.text]
            .into_iter()
            .chain(stored)
    }

    /// Fails if the column that takes commands could not have this name.
    pub fn check_table_name(&self, table: &str) -> Result<()> {
        match self.names().any(|name| name.eq_ignore_ascii_case(table)) {
            true => Err(taken(table)),
            false => Ok(()),
        }
    }

    /// The statement that tells SQLite of them.
    pub fn declaration(&self, table: &str) -> String {
        // An older release let a table be renamed to a column's name. It must still open.
        let mut command = table.to_owned();
        while self.check_table_name(&command).is_err() {
            command.push('_');
        }
        let stored: String = (self.stored.iter())
            .map(|column| format!("{} {}, ", quote(&column.name), column.declared))
            .collect();
        let (text, command) = (quote(&self.text), quote(&command));
        format!(
            "CREATE TABLE x({text}, {stored}score REAL HIDDEN, k INTEGER HIDDEN, {command} HIDDEN)"
        )
    }

    /// The column that SQLite knows by this number.
    pub fn at(&self, number: c_int) -> Column {
        let Ok(number) = usize::try_from(number) else {
            return Column::Rowid;
        };
        match number.checked_sub(self.stored.len() + 1) {
            None if number == 0 => Column::Text,
            None => Column::Stored(number - 1),
            Some(0) => Column::Score,
            Some(1) => Column::K,
            Some(_) => Column::Command,
        }
    }
}

impl StoredColumn {
    fn parse(definition: &str) -> Result<Self> {
        let (name, declared) = split_name(definition);
        let declared = declared.to_ascii_uppercase();
        let types = [
            ("INTEGER", Affinity::Numeric),
            ("INT", Affinity::Numeric),
            ("REAL", Affinity::Numeric),
            ("NUMERIC", Affinity::Numeric),
            ("TEXT", Affinity::Text),
            ("BLOB", Affinity::None),
        ];
        let affinity = match &*declared {
            "" => Affinity::None,
            declared => choose("type", declared, &types).map_err(|error| {
                error.at(format_args!(
                    "column {} takes a type at most",
                    excerpt(&name)
                ))
            })?,
        };
        Ok(Self {
            name,
            declared,
            affinity,
        })
    }
}

pub const QUOTES: [char; 4] = ['"', '\'', '`', '['];

/// The name that a definition starts with, and what follows it.
fn split_name(definition: &str) -> (String, &str) {
    let end = match definition.chars().next() {
        Some('[') => definition.find(']').map(|at| at + 1),
        Some(quote) if QUOTES.contains(&quote) => definition.rfind(quote).map(|at| at + 1),
        _ => definition.find(char::is_whitespace),
    };
    let (name, rest) = definition.split_at(end.unwrap_or(definition.len()));
    (rusqlite::vtab::dequote(name).into(), rest.trim())
}

fn taken(name: &str) -> crate::Error {
    let name = excerpt(name);
    invalid!(
        "the name {name} is taken: the table, its columns, 'score', 'k' and 'rowid' must all differ"
    )
}
