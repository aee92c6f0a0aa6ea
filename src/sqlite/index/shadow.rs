//! The tables in which an index is stored. `sql/index.sql` describes them.

use super::definition::Definition;
use crate::error::{Error, Result, excerpt, invalid};
use crate::retrieval::analysis_version;
use crate::search::Sketch;
use crate::sqlite::host::{Host, IS_ORDINARY_TABLE, quote};
use rusqlite::{CachedStatement, OptionalExtension};
use std::cell::Cell;

/// In the order of [`SUFFIXES`] and of `sql/index.sql`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ShadowTable {
    Content,
    Config,
    Journal,
    Queue,
    Rows,
    Segments,
    Blocks,
    Dead,
    Vectors,
}

impl ShadowTable {
    pub const POSTINGS: [Self; 5] = [
        Self::Queue,
        Self::Rows,
        Self::Segments,
        Self::Blocks,
        Self::Dead,
    ];
}

/// The later ones are such as no table of a user's is likely to have beside an older index.
pub const SUFFIXES: [&str; 9] = [
    "content",
    "config",
    "stslog",
    "stsqueue",
    "stsrows",
    "stssegments",
    "stsblocks",
    "stsdead",
    "stsvectors",
];

const POSTINGS_FORMAT: i64 = 3;

/// What the config table says.
#[derive(Clone, Copy)]
pub struct State {
    /// Whether the sketches or postings were made as this release makes them.
    pub is_current: bool,
    pub stamp: i64,
}

pub struct Shadow {
    pub schema: String,
    name: String,
    pub label: String,
    /// Those that this index has.
    tables: Vec<ShadowTable>,
    /// The name of each, bare, and quoted and qualified.
    names: [String; SUFFIXES.len()],
    quoted: [String; SUFFIXES.len()],
    format_version: i64,
    /// The definitions of the stored columns, each with a comma after it.
    stored: String,
    /// Whether the tables have been seen to be ordinary ones.
    vetted: Cell<bool>,
    has_triggers: Cell<bool>,
}

fn names(index: &str) -> [String; SUFFIXES.len()] {
    SUFFIXES.map(|suffix| format!("{index}_{suffix}"))
}

/// Whether a stored index has postings. Unless it is damaged or of 0.1.0, the names of its tables
/// tell, which needs no lock.
pub fn has_postings(host: &Host, schema: &str, name: &str) -> Result<bool> {
    let names = names(name);
    let has = |table: ShadowTable| host.table_exists(Some(schema), &*names[table as usize]);
    let has_some = has(ShadowTable::Segments)? || has(ShadowTable::Blocks)?;
    if has_some || has(ShadowTable::Journal)? {
        return Ok(has_some);
    }
    // Not by `column_exists`, in which SQLite 3.51 crashes if a stranger made the table virtual.
    let sql = format!(
        "SELECT 1 FROM {}.sqlite_master WHERE name = ? COLLATE NOCASE AND instr(sql, 'analysis_version')",
        quote(schema)
    );
    let config = &names[ShadowTable::Config as usize];
    Ok(host.prepare(&sql)?.exists([config])?)
}

/// What the errors of an index start with.
pub fn label(name: &str) -> String {
    format!("sts_index {}", excerpt(name))
}

impl Shadow {
    pub fn new(schema: &str, name: &str, definition: &Definition) -> Self {
        let columns = &definition.columns.all;
        let mut tables = vec![ShadowTable::Config];
        tables.extend(
            definition
                .external
                .is_none()
                .then_some(ShadowTable::Content),
        );
        match definition.is_search() {
            true => tables.extend(ShadowTable::POSTINGS),
            false => tables.push(ShadowTable::Journal),
        }
        tables.extend((definition.settings.encoder.as_ref()).map(|_| ShadowTable::Vectors));
        Self {
            schema: schema.into(),
            name: name.into(),
            label: label(name),
            tables,
            names: names(name),
            quoted: names(name).map(|table| format!("{}.{}", quote(schema), quote(&table))),
            format_version: match columns.len() {
                _ if definition.is_search() => POSTINGS_FORMAT,
                1 => 1,
                _ => 2,
            },
            stored: (columns.iter().enumerate().skip(1))
                .map(|(i, column)| format!("c{i} {}, ", column.declared))
                .collect(),
            vetted: Cell::new(false),
            has_triggers: Cell::new(false),
        }
    }

    /// Quoted and qualified.
    pub fn table(&self, table: ShadowTable) -> &str {
        &self.quoted[table as usize]
    }

    /// The tables without which the index cannot work.
    fn needed(&self) -> impl Iterator<Item = ShadowTable> {
        (self.tables.iter().copied()).filter(|&table| table != ShadowTable::Journal)
    }

    /// The column of the config table that names what made the derived data, and this release's value.
    fn version(&self) -> (&'static str, i64) {
        match self.format_version {
            POSTINGS_FORMAT => ("analysis_version", analysis_version()),
            _ => ("sketch_version", Sketch::VERSION),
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
        for table in self.tables.iter().map(|&table| &self.names[table as usize]) {
            if host.prepare_cached(&triggers)?.exists([table])? {
                self.has_triggers.set(true);
            }
            if host.prepare_cached(&sql)?.exists([table])? {
                let table = excerpt(table);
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

    /// False for a view, and for the journal of an index of 0.1.0 until it is rebuilt.
    pub fn has(&self, host: &Host, table: ShadowTable) -> Result<bool> {
        Ok(host.table_exists(Some(&*self.schema), &*self.names[table as usize])?)
    }

    /// Creates the tables of a new index.
    pub fn create(&self, host: &Host) -> Result<()> {
        // A release that knows no journal leaves it behind when it drops an index.
        for table in self.needed() {
            if self.has(host, table)? {
                return Err(invalid!(
                    "the index needs the name {}, which a table already has",
                    excerpt(&self.names[table as usize])
                ));
            }
        }
        self.reset(host)?;
        self.approve(host)
    }

    /// Puts back any missing table, and marks the derived data as not to be used.
    pub fn reset(&self, host: &Host) -> Result<()> {
        let code = include_str!("../../../sql/index.sql").lines();
        let code: Vec<_> = code.filter(|line| line.starts_with("CREATE")).collect();
        let analysis = match self.format_version {
            POSTINGS_FORMAT => ", analysis_version INTEGER",
            _ => "",
        };
        for &table in &self.tables {
            let sql = code[table as usize]
                .replace("{stored}", &self.stored)
                .replace("{analysis}", analysis);
            host.execute(
                &sql.replace(
                    &format!("{{{}}}", SUFFIXES[table as usize]),
                    self.table(table),
                ),
                [],
            )?;
        }
        self.vet(host)?;
        self.read_state(host)?;
        // In this order, so that a failure between the two never leaves the table empty.
        let (config, (version, _)) = (self.table(ShadowTable::Config), self.version());
        host.execute(
            &format!("REPLACE INTO {config} (rowid, format_version, {version}, stamp) VALUES (1, ?1, 0, random())"),
            [self.format_version],
        )?;
        host.execute(&format!("DELETE FROM {config} WHERE rowid <> 1"), [])?;
        Ok(())
    }

    /// Marks the derived data as made by this release, and sets a new stamp.
    pub fn approve(&self, host: &Host) -> Result<()> {
        self.set_version(host, self.version().1)
    }

    /// Runs a change of several steps. Inside a transaction, SQLite may not undo those before one
    /// that fails. So the derived data is marked as not to be used until all are done.
    pub fn in_steps<T>(&self, host: &Host, change: impl FnOnce() -> Result<T>) -> Result<T> {
        self.set_version(host, 0)?;
        let result = change()?;
        self.approve(host).map(|()| result)
    }

    fn set_version(&self, host: &Host, value: i64) -> Result<()> {
        let (config, (version, _)) = (self.table(ShadowTable::Config), self.version());
        let sql = format!("UPDATE {config} SET {version} = ?1, stamp = random()");
        Ok(self.prepare(host, &sql)?.execute([value]).map(drop)?)
    }

    /// Checks that the tables are there and of our format.
    pub fn state(&self, host: &Host) -> Result<State> {
        if !self.vetted.get() {
            self.vet(host)?;
        }
        for table in self.needed() {
            if !self.has(host, table)? {
                let table = excerpt(&self.names[table as usize]);
                return Err(self.damaged(format_args!("the table {table} is missing")));
            }
        }
        self.read_state(host)?
            .ok_or_else(|| self.damaged("its config table is damaged"))
    }

    fn read_state(&self, host: &Host) -> Result<Option<State>> {
        let (config, (version, current)) = (self.table(ShadowTable::Config), self.version());
        let mut query = self.prepare(
            host,
            &format!("SELECT format_version, {version}, stamp FROM {config}"),
        )?;
        let row = query
            .query_row([], |row| Ok([0, 1, 2].map(|i| row.get::<_, i64>(i).ok())))
            .optional()?;
        let ours = self.format_version;
        match row.unwrap_or_default() {
            [Some(format), Some(version), Some(stamp)] if format == ours => Ok(Some(State {
                is_current: version == current,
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
            self.table(ShadowTable::Config)
        );
        self.prepare(host, &sql)?
            .execute([stamp, Sketch::VERSION])?;
        Ok(stamp)
    }

    pub fn rename(&self, host: &Host, new_name: &str) -> Result<()> {
        let new_names = names(new_name);
        for &table in &self.tables {
            let name = &*new_names[table as usize];
            if table != ShadowTable::Journal
                || self.has(host, table)? && !host.table_exists(Some(&*self.schema), name)?
            {
                host.execute(
                    &format!(
                        "ALTER TABLE {} RENAME TO {}",
                        self.table(table),
                        quote(name)
                    ),
                    [],
                )?;
            }
        }
        Ok(())
    }

    pub fn destroy(&self, host: &Host) -> Result<()> {
        for &table in &self.tables {
            host.execute(&format!("DROP TABLE IF EXISTS {}", self.table(table)), [])?;
        }
        Ok(())
    }
}
