//! The weights that `sts_fit` learns, as rows of `sts_models`.

use super::catalogue::{self, altered};
use super::kind::{ResourceKind, check_name};
use super::schema;
use super::tables::Tables;
use crate::error::{Result, excerpt, invalid};
use crate::sqlite::host::Host;
use crate::sqlite::options::unknown_or_hint;

/// Far more than any model has.
const MAX_FEATURES: usize = 10_000;

/// Each feature's name with its weight, in the order of the names.
pub type StoredWeights = Vec<(String, f64)>;

/// Stores a model in place of any other of that name, all or nothing.
pub fn write_model(host: &Host, name: &str, weights: &[(String, f64)]) -> Result<()> {
    check_name(name)?;
    let (transaction, tables) = schema::begin_replacing(host, ResourceKind::Models, name)?;
    let table = format!("{}.sts_models", tables.schema);
    let insert = format!("INSERT INTO {table} (resource, feature, weight) VALUES (?1, ?2, ?3)");
    for (feature, weight) in weights {
        host.execute(&insert, (name, feature, weight))
            .map_err(altered(host, &insert))?;
    }
    transaction.commit()
}

/// The model that an option names, as it is now.
pub fn read_model(host: &Host, name: &str) -> Result<StoredWeights> {
    catalogue::read(host, |tables| read(host, tables.map(|t| &**t), name))
}

pub(crate) fn read(host: &Host, tables: Option<&Tables>, name: &str) -> Result<StoredWeights> {
    let Some(tables) = tables else {
        return Err(unfitted(name, Vec::new()));
    };
    if tables.find(host, ResourceKind::Models, name)?.is_none() {
        return Err(unfitted(name, tables.names(host, ResourceKind::Models)?));
    }
    let sql = format!(
        "SELECT feature, weight FROM {}.sts_models WHERE resource = ?1 ORDER BY 1",
        tables.schema
    );
    let mut query = host.prepare_cached(&sql).map_err(altered(host, &sql))?;
    let (mut rows, mut weights) = (query.query([name])?, StoredWeights::new());
    while let Some(row) = rows.next().map_err(altered(host, &sql))? {
        match (row.get(0), row.get::<_, f64>(1)) {
            (Ok(feature), Ok(weight)) if weight.is_finite() && weights.len() < MAX_FEATURES => {
                weights.push((feature, weight));
            }
            _ => {
                return Err(invalid!(
                    "the rows of {} in sts_models are damaged; correct or delete them, or run sts_fit again",
                    excerpt(name)
                ));
            }
        }
    }
    Ok(weights)
}

fn unfitted(name: &str, available: Vec<String>) -> crate::Error {
    unknown_or_hint("model", name, &available, "make one with sts_fit")
}
