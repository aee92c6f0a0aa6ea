//! The tables in which an index is stored. `sql/index.sql` describes them.

use super::columns::Columns;
use crate::error::{Error, Result, excerpt, invalid};
use crate::search::Sketch;
use crate::sqlite::host::{Host, IS_ORDINARY_TABLE, quote};
use rusqlite::{CachedStatement, OptionalExtension};
use std::cell::Cell;

/// The journal's is one that no table of a user's is likely to have beside an older index.
pub const SUFFIXES: [&str; 3] = ["content", "config", "stslog"];

/// What the config table says.
#[derive(Clone, Copy)]
pub struct State {
    /// Whether the sketches were made as this release makes them.
    pub has_sketches: bool,
    pub stamp: i64,
}

pub struct Shadow {
    schema: String,
    name: String,
    pub label: String,
    /// Quoted and qualified.
    pub content: String,
    config: String,
    pub journal: String,
    format_version: i64,
    /// The definitions of the stored columns, each with a comma after it.
    stored: String,
    /// Whether the tables have been seen to be ordinary ones.
    vetted: Cell<bool>,
    has_triggers: Cell<bool>,
}

fn names(index: &str) -> [String; 3] {
    SUFFIXES.map(|suffix| format!("{index}_{suffix}"))
}

/// What the errors of an index start with.
pub fn label(name: &str) -> String {
    format!("sts_index {}", excerpt(name))
}

impl Shadow {
    pub fn new(schema: &str, name: &str, columns: &Columns) -> Self {
        let [content, config, journal] =
            names(name).map(|table| format!("{}.{}", quote(schema), quote(&table)));
        Self {
            schema: schema.into(),
            name: name.into(),
            label: label(name),
            content,
            config,
            journal,
            format_version: if columns.stored.is_empty() { 1 } else { 2 },
            stored: (1..)
                .zip(&columns.stored)
                .map(|(i, column)| format!("c{i} {}, ", column.declared))
                .collect(),
            vetted: Cell::new(false),
            has_triggers: Cell::new(false),
        }
    }

    /// The error for a fault that `rebuild` cures.
    pub fn damaged(&self, fault: impl std::fmt::Display) -> Error {
        let name = &self.name;
        invalid!("{fault}; run INSERT INTO {name}({name}) VALUES ('rebuild')")
    }

    /// Prepares a query of ours, which fails only if a table was tampered with.
    pub fn prepare<'a>(&self, host: &'a Host, sql: &str) -> Result<CachedStatement<'a>> {
        host.prepare_cached(sql)
            .map_err(|error| match Error::from(error) {
                Error::Invalid(message) => invalid!(
                    "a shadow table was altered ({message}); copy the texts to a new index"
                ),
                other => other,
            })
    }

    /// Refuses a view or virtual table under one of our names: reading it could run anything.
    fn vet(&self, host: &Host) -> Result<()> {
        let sql = format!(
            "SELECT 1 FROM {}.sqlite_master WHERE name = ?1 COLLATE NOCASE
             AND type IN ('table', 'view') AND NOT {IS_ORDINARY_TABLE}",
            quote(&self.schema)
        );
        let triggers = format!(
            "SELECT 1 FROM {}.sqlite_master WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE",
            quote(&self.schema)
        );
        for table in names(&self.name) {
            if host.prepare_cached(&triggers)?.exists([&table])? {
                self.has_triggers.set(true);
            }
            if host.prepare_cached(&sql)?.exists([&table])? {
                let table = excerpt(&table);
                return Err(self.damaged(format_args!("{table} is not an ordinary table: drop it")));
            }
        }
        self.vetted.set(true);
        Ok(())
    }

    /// Ends a call. Through a stored trigger, a statement that we keep could hold one of our tables,
    /// which holds the statement in turn. SQLite would then refuse to close the connection.
    pub fn release(&self, host: &Host) {
        if self.has_triggers.get() {
            host.flush_prepared_statement_cache();
        }
    }

    fn tables(&self) -> [&String; 3] {
        [&self.content, &self.config, &self.journal]
    }

    /// False for a view.
    fn has_table(&self, host: &Host, table: &str) -> Result<bool> {
        Ok(host.table_exists(Some(&*self.schema), table)?)
    }

    /// False for an index that an older release made, until it is rebuilt.
    pub fn has_journal(&self, host: &Host) -> Result<bool> {
        self.has_table(host, &format!("{}_{}", self.name, SUFFIXES[2]))
    }

    /// Creates the tables of a new index.
    pub fn create(&self, host: &Host) -> Result<()> {
        // A release that knows no journal leaves it behind when it drops an index.
        let [content, config, _] = names(&self.name);
        for table in [content, config] {
            if self.has_table(host, &table)? {
                return Err(invalid!(
                    "the index needs the name {}, which a table already has",
                    excerpt(&table)
                ));
            }
        }
        self.reset(host)?;
        self.approve_sketches(host)
    }

    /// Puts back any missing table, and marks the sketches as not to be used.
    pub fn reset(&self, host: &Host) -> Result<()> {
        let code = include_str!("../../../sql/index.sql")
            .lines()
            .filter(|line| line.starts_with("CREATE"));
        for (sql, table) in code.zip(self.tables()) {
            let sql = sql.replace("{stored}", &self.stored);
            host.execute(&sql.replace("{table}", table), [])?;
        }
        self.vet(host)?;
        self.read_state(host)?;
        // In this order, so that a failure between the two never leaves the table empty.
        let config = &self.config;
        let columns = "rowid, format_version, sketch_version, stamp";
        host.execute(
            &format!("REPLACE INTO {config} ({columns}) VALUES (1, ?1, 0, random())"),
            [self.format_version],
        )?;
        host.execute(&format!("DELETE FROM {config} WHERE rowid <> 1"), [])?;
        Ok(())
    }

    /// Marks the sketches as made by this release.
    pub fn approve_sketches(&self, host: &Host) -> Result<()> {
        host.execute(
            &format!(
                "UPDATE {} SET sketch_version = ?1, stamp = random()",
                self.config
            ),
            [Sketch::VERSION],
        )?;
        Ok(())
    }

    /// Checks that the tables are there and of our format.
    pub fn state(&self, host: &Host) -> Result<State> {
        if !self.vetted.get() {
            self.vet(host)?;
        }
        let [content, config, _] = names(&self.name);
        for table in [content, config] {
            if !self.has_table(host, &table)? {
                return Err(self.damaged(format_args!("the table {} is missing", excerpt(&table))));
            }
        }
        self.read_state(host)?
            .ok_or_else(|| self.damaged("its config table is damaged"))
    }

    fn read_state(&self, host: &Host) -> Result<Option<State>> {
        let mut query = self.prepare(
            host,
            &format!(
                "SELECT format_version, sketch_version, stamp FROM {}",
                self.config
            ),
        )?;
        let row = query
            .query_row([], |row| Ok([0, 1, 2].map(|i| row.get::<_, i64>(i).ok())))
            .optional()?;
        let ours = self.format_version;
        match row.unwrap_or_default() {
            [Some(format), Some(sketches), Some(stamp)] if format == ours => Ok(Some(State {
                has_sketches: sketches == Sketch::VERSION,
                stamp,
            })),
            [Some(newer), ..] if newer > ours => Err(invalid!(
                "it has format version {newer}, and this release reads {ours} for such an index; upgrade sqlite-sts"
            )),
            _ => Ok(None),
        }
    }

    /// Sets and returns a new stamp, before a write. Sketches of another release are about to be
    /// mixed with ours, so they become nobody's.
    pub fn restamp(&self, host: &Host) -> Result<i64> {
        let stamp = host
            .prepare_cached("SELECT random()")?
            .query_row([], |row| row.get(0))?;
        let sql = format!(
            "UPDATE {} SET stamp = ?1, sketch_version = CASE sketch_version WHEN ?2 THEN ?2 ELSE 0 END",
            self.config
        );
        self.prepare(host, &sql)?
            .execute([stamp, Sketch::VERSION])?;
        Ok(stamp)
    }

    pub fn rename(&self, host: &Host, new_name: &str) -> Result<()> {
        let ([.., journal], new_names) = (names(&self.name), names(new_name));
        let moves_journal =
            self.has_table(host, &journal)? && !self.has_table(host, &new_names[2])?;
        let tables = self.tables().into_iter().zip(new_names);
        for (table, name) in tables.take(2 + usize::from(moves_journal)) {
            host.execute(
                &format!("ALTER TABLE {table} RENAME TO {}", quote(&name)),
                [],
            )?;
        }
        Ok(())
    }

    pub fn destroy(&self, host: &Host) -> Result<()> {
        for table in self.tables() {
            host.execute(&format!("DROP TABLE IF EXISTS {table}"), [])?;
        }
        Ok(())
    }
}
