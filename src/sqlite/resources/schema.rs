//! Creates and repairs the resource tables, and removes a resource from them.

use super::catalogue::{self, altered};
use super::kind::ResourceKind;
use super::tables::Tables;
use crate::Result;
use crate::sqlite::host::{Host, quote};
use crate::sqlite::options::unknown;
use crate::sqlite::transaction::Transaction;
use crate::sqlite::value::in_argument;

/// Opens a transaction in which the tables are whole. Also tells what that took.
pub fn begin(host: &Host) -> Result<(Transaction<'_>, Tables, &'static str)> {
    let mut transaction = Transaction::begin(host)?;
    let Some(found) = catalogue::locate(host)? else {
        let tables = Tables::new(quote("main"));
        install(&mut transaction, &tables, &ResourceKind::ALL)?;
        return Ok((transaction, tables, "created"));
    };
    found.check_types()?;
    let mut whole = found.missing().is_none() && found.has_indexes();
    if found.has_catalogue() {
        whole &= mend_catalogue(host, &found.tables, whole)? == 0;
    }
    let mut kinds = ResourceKind::ALL.to_vec();
    kinds.retain(|&kind| !whole || !found.tables.has(kind));
    if !kinds.is_empty() {
        install(&mut transaction, &found.tables, &kinds)?;
    }
    Ok((
        transaction,
        found.tables,
        if whole { "present" } else { "repaired" },
    ))
}

/// As [`begin`], and removes the rows of a resource that is about to be written anew.
pub(super) fn begin_replacing<'a>(
    host: &'a Host,
    kind: ResourceKind,
    name: &str,
) -> Result<(Transaction<'a>, Tables)> {
    let (transaction, tables, _) = begin(host)?;
    let (schema, kind) = (&tables.schema, kind.name());
    let remove = format!("DELETE FROM {schema}.sts_{kind} WHERE resource = ?1");
    host.execute(&remove, [name])
        .map_err(altered(host, &remove))?;
    Ok((transaction, tables))
}

/// Removes damaged rows and, if `has_tables`, enters lost resources. Returns how many rows changed.
fn mend_catalogue(host: &Host, tables: &Tables, has_tables: bool) -> Result<usize> {
    let schema = &tables.schema;
    let remove = format!(
        "DELETE FROM {schema}.sts_resources WHERE typeof(stamp) <> 'integer'
         OR kind = 'catalogue' AND (typeof(format_version) <> 'integer' OR format_version < 1)"
    );
    let enter = format!("INSERT OR IGNORE INTO {schema}.sts_resources");
    let execute = |sql: &str| host.execute(sql, []).map_err(altered(host, sql));
    let mut changed = execute(&remove)?;
    changed += execute(&format!("{enter} VALUES ('catalogue', 'sts', 0, 1)"))?;
    // Tables of a newer format must not be touched.
    tables.read(host, || Ok(()))?;
    for kind in ResourceKind::ALL.into_iter().filter(|_| has_tables) {
        let (is_there, kind) = (tables.has(kind), kind.name());
        if !is_there {
            // Its table was dropped, if it has resources.
            changed += execute(&format!(
                "UPDATE {schema}.sts_resources SET stamp = random() WHERE kind = '{kind}'"
            ))?;
            continue;
        }
        // From each name straight to the next, since a table may have billions of rows.
        let first = format!("SELECT min(resource) FROM {schema}.sts_{kind}");
        let sql = format!(
            "WITH RECURSIVE held(name) AS (
               {first} UNION ALL SELECT ({first} WHERE resource > held.name) FROM held WHERE name NOT NULL
             ) {enter} (kind, name, stamp) SELECT '{kind}', name, random() FROM held WHERE name NOT NULL"
        );
        changed += execute(&sql)?;
    }
    Ok(changed)
}

/// Creates the tables that are missing, and the triggers of `kinds` afresh.
fn install(
    transaction: &mut Transaction<'_>,
    tables: &Tables,
    kinds: &[ResourceKind],
) -> Result<()> {
    let triggers = |kind: &ResourceKind| {
        include_str!("../../../sql/triggers.sql").replace("{kind}", kind.name())
    };
    let triggers: Vec<_> = kinds.iter().map(triggers).collect();
    let definitions = include_str!("../../../sql/resources.sql").split("\n\n");
    for sql in definitions.chain(triggers.iter().map(String::as_str)) {
        // Comments go first: a database's name could hold a line break, and so end one.
        let code: Vec<_> = sql.lines().filter(|line| !line.starts_with("--")).collect();
        transaction.define(&code.join("\n").replace("{schema}", &tables.schema))?;
    }
    Ok(())
}

/// Removes a resource of any kind, all or nothing. Returns how many rows it had.
pub fn remove(host: &Host, name: &str) -> Result<usize> {
    let (transaction, tables, _) = begin(host)?;
    let schema = &tables.schema;
    let mut removed = 0;
    for table in ResourceKind::ALL.map(ResourceKind::name) {
        removed += host.execute(
            &format!("DELETE FROM {schema}.sts_{table} WHERE resource = ?1"),
            [name],
        )?;
    }
    let sql = format!("DELETE FROM {schema}.sts_resources WHERE name = ?1 AND kind <> 'catalogue'");
    if host.execute(&sql, [name])? + removed == 0 && name != "default" {
        let mut names = vec!["default".to_owned()];
        for kind in ResourceKind::ALL {
            names.extend(tables.names(host, kind)?);
        }
        names.sort_unstable();
        names.dedup();
        return Err(in_argument(0)(unknown("resource", name, names)));
    }
    transaction.commit()?;
    Ok(removed)
}
