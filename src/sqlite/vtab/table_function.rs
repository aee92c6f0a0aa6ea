//! What a table-valued function is, and the arguments of one call.

pub use super::rows::{ResultRow, ResultRows};
use crate::error::{Result, invalid};
use crate::sqlite::engine::session::Session;
use crate::sqlite::host::Host;
use crate::sqlite::options::Options;
use crate::sqlite::value::{self, Value, in_argument};
use rusqlite::types::ValueRef;
use std::borrow::Cow;
use std::sync::Arc;

/// The column for [`RowList::rowid`](crate::sqlite::source::row_list::RowList::rowid).
pub const ROWID: &str = "rowid HIDDEN";

pub struct TableFunction {
    pub name: &'static str,
    /// Column definitions, such as `score REAL`, in the order of a result row's values.
    ///
    /// One that ends in `HIDDEN` is left out of `SELECT *`, and may be NULL unless [`Call::reads`]
    /// says that it is wanted. A function with one row for each row of a table has [`ROWID`].
    pub columns: &'static [&'static str],
    /// Each becomes a hidden column with `arg_` before its name.
    pub arguments: &'static [&'static str],
    /// How many of the arguments must be given.
    pub required: usize,
    /// True for those that write, or read files or the user's tables: a schema cannot call them.
    pub direct_only: bool,
    pub run: fn(&Call<'_>) -> Result<ResultRows>,
}

/// One call of a table function.
pub struct Call<'a> {
    pub host: &'a Arc<Host>,
    pub session: &'a Session,
    pub(super) arguments: &'a [Option<Value>],
    pub(super) hidden_read: &'a [&'a str],
}

impl Call<'_> {
    /// Whether the statement reads the hidden column `name`.
    pub fn reads(&self, name: &str) -> bool {
        self.hidden_read.contains(&name)
    }

    /// An argument as text; none if it is NULL or was not given.
    pub fn text(&self, i: usize) -> Result<Option<Cow<'_, str>>> {
        value::text(self.host, self.value(i)).map_err(in_argument(i))
    }

    /// An argument that is a name or a path. NULL is an error, never an empty result, since
    /// people delete by `NOT IN`.
    pub fn string(&self, i: usize) -> Result<String> {
        value::name(self.host, self.value(i)).map_err(in_argument(i))
    }

    /// An argument that is a threshold, if it was given.
    pub fn threshold(&self, i: usize) -> Result<Option<f64>> {
        match (value::number(self.value(i)), self.value(i)) {
            (Ok(Some(threshold)), _) if !(0.0..=1.0).contains(&threshold) => Err(invalid!(
                "the threshold must be from 0 to 1, not {threshold}"
            )),
            (_, ValueRef::Text([b'{', ..])) => Err(invalid!(
                "the threshold comes before the options; give NULL for its default"
            )),
            (other, _) => other.map_err(|error| error.at("threshold")),
        }
        .map_err(in_argument(i))
    }

    /// An argument that is options; none if it is NULL or was not given.
    pub fn options(&self, i: usize) -> Result<Options> {
        Options::parse(self.text(i)?.as_deref().map(str::as_bytes)).map_err(in_argument(i))
    }

    /// An argument as it is; NULL if it was not given.
    pub fn value(&self, i: usize) -> ValueRef<'_> {
        self.arguments[i].as_ref().unwrap_or(&Value::Null).as_ref()
    }
}

impl TableFunction {
    pub fn call(&self, call: &Call<'_>) -> Result<ResultRows> {
        let required = &call.arguments[..self.required];
        if let Some(missing) = required.iter().position(Option::is_none) {
            let (name, usage) = (self.arguments[missing], self.arguments.join(", "));
            return Err(invalid!(
                "argument {} ({name}) is missing; the arguments are ({usage})",
                missing + 1
            ));
        }
        (self.run)(call)
    }
}
