//! Finds the resource tables, checks that they are whole, and reads their stamps.

use super::kind::{RESERVED, ResourceKind};
use super::tables::{Inspection, Tables};
use crate::error::{Error, Result, excerpt, invalid};
use crate::sqlite::host::{Host, IS_ORDINARY_TABLE, quote};
use rusqlite::{OptionalExtension, StatementStatus};
use std::sync::Arc;

const FORMAT_VERSION: i64 = 1;
const REPAIR: &str = "run SELECT * FROM sts_init() to repair it";

impl Tables {
    /// Calls `work` while the version row is being read, so that it sees one state of the database.
    pub fn read<T>(&self, host: &Host, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut query = host
            .prepare_cached(&self.version_query)
            .map_err(altered(host, &self.version_query))?;
        let mut rows = query.raw_query();
        match rows
            .next()
            .map_err(altered(host, &self.version_query))?
            .map(|row| row.get(0))
        {
            Some(Ok(FORMAT_VERSION)) => work(),
            Some(Ok(newer)) if newer > FORMAT_VERSION => Err(invalid!(
                "the resource tables have format version {newer}, and this release reads {FORMAT_VERSION}; upgrade sqlite-sts"
            )),
            _ => Err(invalid!(
                "sts_resources has lost its format version; {REPAIR}"
            )),
        }
    }

    /// A value that changes with every change to a resource; none if there is no such resource.
    pub(crate) fn stamp(&self, host: &Host, kind: ResourceKind, name: &str) -> Result<Option<i64>> {
        let mut query = host
            .prepare_cached(&self.stamp_query)
            .map_err(altered(host, &self.stamp_query))?;
        match query
            .query_row((kind.name(), name), |row| Ok(row.get(0).ok()))
            .optional()
            .map_err(altered(host, &self.stamp_query))?
        {
            Some(None) => Err(invalid!(
                "the row of {} in sts_resources is damaged; {REPAIR}",
                excerpt(name)
            )),
            stamp => Ok(stamp.flatten()),
        }
    }

    /// As [`stamp`](Self::stamp), but fails if the catalogue and the resource's table disagree,
    /// since rows would then be ignored unseen.
    pub(crate) fn find(&self, host: &Host, kind: ResourceKind, name: &str) -> Result<Option<i64>> {
        let (stamp, table) = (self.stamp(host, kind, name)?, kind.table());
        if self.absent.contains(&kind) {
            return stamp.map_or(Ok(None), |_| Err(missing(&format!("table {table}"))));
        } else if stamp.is_some() || RESERVED.contains(&name) {
            return Ok(stamp);
        }
        let sql = format!("SELECT 1 FROM {}.{table} WHERE resource = ?1", self.schema);
        let has_rows = host.prepare_cached(&sql).and_then(|mut q| q.exists([name]));
        match has_rows.map_err(altered(host, &sql))? {
            true => Err(invalid!(
                "sts_resources has lost the row of {}; {REPAIR}",
                excerpt(name)
            )),
            false => Ok(None),
        }
    }

    /// Whether the table of `kind` was there when these were found.
    pub(crate) fn has(&self, kind: ResourceKind) -> bool {
        !self.absent.contains(&kind)
    }

    /// Some of the resources of a kind, for an error to list.
    pub(crate) fn names(&self, host: &Host, kind: ResourceKind) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT name FROM {}.sts_resources WHERE kind = ?1 LIMIT 30",
            self.schema
        );
        Ok(host
            .prepare(&sql)
            .map_err(altered(host, &sql))?
            .query_map([kind.name()], |row| row.get(0))?
            .flatten()
            .collect())
    }
}

/// Names the cure for an error from `sql`, one of our own queries, if it no longer fits its table.
pub fn altered(host: &Host, sql: &str) -> impl Fn(rusqlite::Error) -> Error + Copy {
    // An authorizer that denies one of the functions that we call gives the same result code.
    let is_allowed = || host.prepare("SELECT min(typeof(random()))").is_ok();
    move |error| match host.prepare(sql).map_err(Error::from) {
        Err(Error::Invalid(cause)) if is_allowed() => invalid!(
            "a resource table was altered ({cause:.200}); save its rows, drop it, run SELECT * FROM sts_init() and copy them back"
        ),
        _ => error.into(),
    }
}

fn missing(object: &str) -> Error {
    invalid!("the {object} is missing; {REPAIR}")
}

/// Calls `work` with the resource tables, if there are any, in one state of the database.
pub fn read<T>(host: &Host, work: impl FnOnce(Option<&Arc<Tables>>) -> Result<T>) -> Result<T> {
    // SQLite prepares a statement again after any change of schema, rolled-back ones included. So
    // the number of times that it did so for this query tells whether to look for the tables again.
    let mut probe =
        host.prepare_cached("SELECT count(*) FROM main.sqlite_master WHERE rowid = 0")?;
    let mut open = probe.raw_query();
    open.next()?;
    let status = |status| open.as_ref().map_or(0, |probe| probe.get_status(status));
    let (generation, is_new) = (
        status(StatementStatus::RePrepare),
        status(StatementStatus::Run) <= 1,
    );

    let known = host
        .inspection
        .borrow()
        .clone()
        .filter(|inspection| inspection.generation == generation && !is_new);
    let tables = match known {
        Some(Inspection {
            tables: Some(tables),
            ..
        }) if tables.schema == "`main`" => Some(tables),
        // The probe sees neither ATTACH nor the schemas of attached databases.
        Some(Inspection { tables: None, .. }) if !host.table_exists(None, c"sts_resources")? => {
            None
        }
        _ => {
            host.inspection.replace(None);
            let tables = locate(host)?
                .map(|found| found.check(host))
                .transpose()?
                .map(Arc::new);
            host.inspection.replace(Some(Inspection {
                tables: tables.clone(),
                generation,
            }));
            tables
        }
    };
    match &tables {
        Some(found) => found.read(host, || work(tables.as_ref())),
        None => work(None),
    }
}

/// What a database holds under our names, whole or not.
pub struct Inventory {
    pub tables: Tables,
    /// The type, name and table of each.
    objects: Vec<(String, String, String)>,
}

fn table_names() -> impl Iterator<Item = String> {
    let catalogue = std::iter::once("sts_resources".to_owned());
    catalogue.chain(ResourceKind::ALL.map(ResourceKind::table))
}

/// The first database, `main` before those attached, that has any of the resource tables.
pub fn locate(host: &Host) -> Result<Option<Inventory>> {
    let mut schemas = host.prepare_cached("PRAGMA database_list")?;
    let schemas: Vec<String> = schemas
        .query_map([], |row| row.get(1))?
        .collect::<rusqlite::Result<_>>()?;
    // Reading an attached database locks it, so that is left to when one has our tables.
    let elsewhere = host.table_exists(None, c"sts_resources")?;
    for schema in schemas
        .iter()
        .filter(|&schema| schema == "main" || elsewhere && schema != "temp")
    {
        let tables = Tables::new(quote(schema));
        let mut query = host.prepare_cached(&format!(
            "SELECT CASE WHEN type = 'table' AND NOT {IS_ORDINARY_TABLE} THEN 'virtual table' ELSE type END,
                    lower(name), lower(tbl_name)
             FROM {}.sqlite_master WHERE lower(substr(name, 1, 4)) = 'sts_'",
            tables.schema
        ))?;
        let objects = query
            .query_map([], |row| row.try_into())?
            .collect::<rusqlite::Result<_>>()?;
        let mut found = Inventory { tables, objects };
        let is_absent =
            |kind: &ResourceKind| kind.is_optional() && found.type_of(&kind.table()).is_none();
        found.tables.absent = ResourceKind::ALL.into_iter().filter(is_absent).collect();
        if table_names().any(|name| found.type_of(&name).is_some()) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

impl Inventory {
    fn type_of(&self, table: &str) -> Option<&str> {
        let found = self
            .objects
            .iter()
            .find(|(kind, name, _)| name == table && kind != "trigger");
        found.map(|object| &*object.0)
    }

    pub fn has_catalogue(&self) -> bool {
        self.type_of("sts_resources").is_some()
    }

    /// Refuses a view or virtual table under one of our names: reading it could run anything.
    pub fn check_types(&self) -> Result<()> {
        table_names().try_for_each(|name| match self.type_of(&name) {
            Some(other) if other != "table" => Err(invalid!(
                "{name} is a {other}, not a table; drop it and run SELECT * FROM sts_init()"
            )),
            _ => Ok(()),
        })
    }

    /// The first table or trigger that is missing, and is not optional.
    pub fn missing(&self) -> Option<String> {
        let absent: Vec<_> = self.tables.absent.iter().map(|kind| kind.table()).collect();
        let needed = || table_names().filter(|name| !absent.contains(name));
        if let Some(table) = needed().find(|name| self.type_of(name).is_none()) {
            return Some(format!("table {table}"));
        }
        needed().skip(1).find_map(|table| {
            let names = ["insert", "update", "delete"].map(|event| format!("{table}_{event}"));
            let exists = |name: &String| {
                let trigger = ("trigger".to_owned(), name.clone(), table.clone());
                self.objects.contains(&trigger)
            };
            let name = names.into_iter().find(|name| !exists(name))?;
            Some(format!("trigger {name}"))
        })
    }

    /// Whether the indexes are there. Without them reading is slow, but right.
    pub fn has_indexes(&self) -> bool {
        let indexes = ["sts_vectors_by_age", "sts_unigrams_by_count"];
        indexes.iter().all(|index| self.type_of(index).is_some())
    }

    fn check(self, host: &Host) -> Result<Tables> {
        self.check_types()?;
        if self.has_catalogue() {
            // A newer format may have other tables, so its version is the better error.
            self.tables.read(host, || Ok(()))?;
        }
        match self.missing() {
            Some(object) => Err(missing(&object)),
            None => Ok(self.tables),
        }
    }
}
