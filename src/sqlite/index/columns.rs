//! The columns of an index: those that it declares, and a few hidden ones.

use crate::error::{Result, excerpt, invalid};
use crate::sqlite::host::quote;
use std::ffi::c_int;

const MAX_STORED: usize = 100;
/// Words that would make a declared type a constraint.
const CONSTRAINTS: &str =
    "AS CHECK COLLATE CONSTRAINT DEFAULT GENERATED HIDDEN NOT NULL PRIMARY REFERENCES UNIQUE";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    Rowid,
    /// Counted from 0.
    Declared(usize),
    Score,
    K,
    /// Has the table's own name, and takes commands.
    Command,
    Rank,
    Snippet,
}

/// How SQLite converts the values that are stored in a column, or compared with it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Affinity {
    None,
    Text,
    Numeric,
}

pub struct DeclaredColumn {
    pub name: String,
    /// In capitals, or empty. The first column's is ignored.
    pub declared: String,
    pub affinity: Affinity,
}

pub struct Columns {
    pub all: Vec<DeclaredColumn>,
    /// The numbers of one or more.
    pub searched: Vec<usize>,
    is_search: bool,
}

impl Columns {
    /// Each definition is a name, perhaps a type, and perhaps `UNINDEXED`.
    ///
    /// Only the method `search` searches further columns. Those of FTS5 have no type, and a table's
    /// all have one. So a type marks a column as only stored where the first has none.
    pub fn parse(definitions: &[&str], is_search: bool) -> Result<Self> {
        if definitions.is_empty() {
            return Err(invalid!(
                "expected one text column, as in sts_index(question), but found 0"
            ));
        }
        if definitions.len() > 1 + MAX_STORED {
            return Err(invalid!(
                "at most {MAX_STORED} columns can be stored beside the text"
            ));
        }
        let (mut all, mut searched, mut has_types) = (Vec::new(), Vec::new(), false);
        for (number, definition) in definitions.iter().enumerate() {
            let (mut name, rest) = split_name(definition);
            let rest = rest.to_ascii_uppercase();
            let unindexed = rest.strip_suffix("UNINDEXED");
            let mut declared = unindexed.unwrap_or(&rest).trim_end();
            if number == 0 {
                // With anything after it, a lone quoted name has always been taken whole.
                if definition.starts_with(QUOTES)
                    && !rest.is_empty()
                    && definitions.len() == 1
                    && !is_search
                {
                    name = rusqlite::vtab::dequote(definition).into();
                }
                has_types = !std::mem::take(&mut declared).is_empty();
            }
            let column = DeclaredColumn::new(name, declared)?;
            let holds_text = declared.is_empty() || has_types && column.affinity == Affinity::Text;
            if if is_search {
                holds_text && unindexed.is_none()
            } else {
                number == 0
            } {
                searched.push(number);
            }
            all.push(column);
        }
        if searched.is_empty() {
            return Err(invalid!(
                "no column is searched: one needs neither a type nor UNINDEXED"
            ));
        }
        let columns = Self {
            all,
            searched,
            is_search,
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
        let declared = self.all.iter().map(|column| &*column.name);
        ["score", "k", "rowid"].into_iter().chain(declared)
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
        let mut names: Vec<_> = self.names().map(String::from).collect();
        let mut sql = String::from("CREATE TABLE x(");
        for column in &self.all {
            sql += &format!("{} {}, ", quote(&column.name), column.declared);
        }
        sql += "score REAL HIDDEN, k INTEGER HIDDEN";
        let hidden = [(table, ""), ("rank", "REAL"), ("snippet", "TEXT")];
        // These give way to a column of the user's. An older release let the table take one's name.
        for (name, declared) in &hidden[..if self.is_search { 3 } else { 1 }] {
            let mut name = name.to_string();
            while names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                name.push('_');
            }
            sql += &format!(", {} {declared} HIDDEN", quote(&name));
            names.push(name);
        }
        sql + ")"
    }

    /// The column that SQLite knows by this number.
    pub fn at(&self, number: c_int) -> Column {
        let Ok(number) = usize::try_from(number) else {
            return Column::Rowid;
        };
        match number.checked_sub(self.all.len()) {
            None => Column::Declared(number),
            Some(0) => Column::Score,
            Some(1) => Column::K,
            Some(2) => Column::Command,
            Some(3) => Column::Rank,
            Some(_) => Column::Snippet,
        }
    }
}

impl DeclaredColumn {
    /// Takes any type, such as `BOOLEAN` or `VARCHAR(20)`, by SQLite's rules of affinity.
    fn new(name: String, declared: &str) -> Result<Self> {
        let (words, size) = declared.split_once('(').unwrap_or((declared, "1)"));
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !CONSTRAINTS.split(' ').any(|constraint| constraint == word)
        };
        let is_size = |size: &str| {
            size.splitn(2, ',')
                .all(|number| number.trim().parse::<u32>().is_ok())
        };
        if !words.split_whitespace().all(is_word) || !size.strip_suffix(')').is_some_and(is_size) {
            return Err(invalid!(
                "column {} takes a type at most, such as 'INTEGER' or 'VARCHAR(20)', and then UNINDEXED; not {}",
                excerpt(&name),
                excerpt(declared)
            ));
        }
        let has = |parts: &[&str]| parts.iter().any(|part| declared.contains(part));
        let affinity = match declared {
            _ if has(&["INT"]) => Affinity::Numeric,
            _ if has(&["CHAR", "CLOB", "TEXT"]) => Affinity::Text,
            _ if has(&["BLOB"]) || declared.is_empty() => Affinity::None,
            _ => Affinity::Numeric,
        };
        Ok(Self {
            name,
            declared: declared.into(),
            affinity,
        })
    }

    pub fn is_real(&self) -> bool {
        ["REAL", "FLOA", "DOUB"]
            .iter()
            .any(|part| self.declared.contains(part))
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
