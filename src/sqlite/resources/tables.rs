//! Where the resource tables are, as a connection remembers it.

use super::kind::ResourceKind;
use std::sync::Arc;

/// The resource tables of one database.
#[derive(Debug)]
pub struct Tables {
    /// The database's name, quoted.
    pub schema: String,
    /// The optional kinds whose tables it lacks.
    pub(crate) absent: Vec<ResourceKind>,
    pub(crate) version_query: String,
    pub(crate) stamp_query: String,
}

impl Tables {
    /// `schema` is quoted.
    pub fn new(schema: String) -> Self {
        Self {
            version_query: format!(
                "SELECT format_version FROM {schema}.sts_resources WHERE kind = 'catalogue'"
            ),
            stamp_query: format!(
                "SELECT stamp FROM {schema}.sts_resources WHERE kind = ?1 AND name = ?2"
            ),
            schema,
            absent: Vec::new(),
        }
    }
}

/// What was found when the schema was last inspected.
#[derive(Debug, Clone)]
pub struct Inspection {
    pub(crate) tables: Option<Arc<Tables>>,
    /// A number that changes with the schema; see [`catalogue::read`](super::catalogue::read).
    pub(crate) generation: i32,
}
