//! What `sts_fit` learns, and its stored form: names, each with a number.
//!
//! `docs/contributing/methods.md` lists the names. A later release passes over the terms that it no longer has.

use super::fields::{ColumnKind, Schema, Subject};
use crate::error::{Result, excerpt, invalid, listing};
use crate::measures::same::Adjustment;
use std::sync::Arc;

pub(crate) const METHOD: &str = "record";
const METHODS: [&str; 2] = [METHOD, "same"];
/// Format 2 adds the kinds of the columns, which a model for `same` has no use for.
const FORMATS: [f64; 2] = [1.0, 2.0];
/// No fit comes near this, and sums of such weights stay finite.
const MAX_WEIGHT: f64 = 1e6;

#[derive(Debug)]
pub(crate) struct Model {
    name: String,
    method: &'static str,
    /// The columns of each table that it was fitted on.
    columns: Vec<Vec<String>>,
    /// None for a model of `same`, or of format 1, which took every column for free text.
    schema: Option<Schema>,
    pub adjustment: Arc<Adjustment>,
}

fn parse_schema(words: &str) -> Option<Schema> {
    let (subject, kinds) = words.split_once(' ')?;
    Some(Schema {
        subject: Subject::NAMES.iter().find(|it| it.0 == subject)?.1,
        kinds: kinds
            .split(' ')
            .map(ColumnKind::named)
            .collect::<Option<_>>()?,
    })
}

impl Model {
    /// The rows that open a stored model.
    pub fn heading(method: &str, tables: &[Vec<String>]) -> Vec<(String, f64)> {
        let columns = tables.iter().map(|names| {
            let list = serde_json::Value::from(&names[..]);
            (format!("columns {list}"), names.len() as f64)
        });
        let mut rows: Vec<_> = columns.collect();
        rows.dedup();
        rows.push((
            format!("method {method}"),
            FORMATS[usize::from(method == METHOD)],
        ));
        rows
    }

    /// As in `kinds people person town`.
    pub(super) fn schema_row(schema: &Schema) -> (String, f64) {
        let kinds: Vec<_> = schema.kinds.iter().map(|kind| kind.name()).collect();
        (
            format!("kinds {} {}", schema.subject.name(), kinds.join(" ")),
            kinds.len() as f64,
        )
    }

    pub fn from_rows(name: &str, rows: Vec<(String, f64)>) -> Result<Self> {
        let shown = excerpt(name);
        let damaged = || invalid!("the model {shown} is damaged; run sts_fit again");
        let after = |prefix: &'static str| {
            (rows.iter()).filter_map(move |row| Some((row.0.strip_prefix(prefix)?, row.1)))
        };
        let [(method, format)] = after("method ").collect::<Vec<_>>()[..] else {
            return Err(damaged());
        };
        let method = METHODS.into_iter().find(|&known| known == method);
        let method = method
            .filter(|_| FORMATS.contains(&format))
            .ok_or_else(|| {
                invalid!("the model {shown} is of a newer release; upgrade, or run sts_fit again")
            })?;
        let columns = after("columns ").map(|(list, _)| serde_json::from_str(list).ok());
        let columns: Vec<Vec<_>> = columns.collect::<Option<_>>().ok_or_else(damaged)?;
        if columns.is_empty() || rows.iter().any(|row| row.1.abs() > MAX_WEIGHT) {
            return Err(damaged());
        }
        let schema = after("kinds ")
            .next()
            .and_then(|(words, _)| parse_schema(words));
        let fits = |schema: &Schema| {
            columns
                .iter()
                .all(|names| names.len() == schema.kinds.len())
        };
        let schema = schema.filter(fits);
        if schema.is_some() != (format == FORMATS[1]) {
            return Err(damaged());
        }
        Ok(Self {
            schema,
            name: shown,
            method,
            columns,
            adjustment: Arc::new(Adjustment(rows.into_iter().collect())),
        })
    }

    pub fn method(&self) -> &'static str {
        self.method
    }

    pub(super) fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref()
    }

    pub fn check_method(&self, asked: &str) -> Result<()> {
        let (name, method) = (&self.name, self.method);
        match asked == method {
            true => Ok(()),
            false => Err(invalid!(
                "the model {name} was fitted for the method '{method}', not {}",
                excerpt(asked)
            )),
        }
    }

    /// Fails unless these are the columns of a table that it was fitted on.
    pub fn check_columns(&self, names: &[String]) -> Result<()> {
        if self.columns.iter().any(|fitted| fitted == names) {
            return Ok(());
        }
        let fitted: Vec<_> = self.columns.iter().map(listing).collect();
        Err(invalid!(
            "the model {} was fitted on the columns {}, not {}; give those, or run sts_fit again",
            self.name,
            fitted.join(" or "),
            listing(names)
        ))
    }

    /// For a caller whose columns have no names.
    pub fn check_width(&self, width: usize) -> Result<()> {
        match self.columns[0].len() == width {
            true => Ok(()),
            false => Err(invalid!(
                "the model {} was fitted on the columns {}, so it cannot judge a single text",
                self.name,
                listing(&self.columns[0])
            )),
        }
    }
}
