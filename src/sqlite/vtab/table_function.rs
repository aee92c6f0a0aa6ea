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

pub struct TableFunction {
    pub name: &'static str,
    /// Column definitions, such as `score REAL`.
    pub columns: &'static [&'static str],
    /// Each becomes a hidden column with `arg_` before its name.
    pub arguments: &'static [&'static str],
    /// How many of the arguments must be given.
    pub required: usize,
    /// True for those that write, or read files or the user's tables: a schema cannot call them.
    pub direct_only: bool,
    /// Not called if an argument other than `threshold` is NULL: there are no rows then.
    pub run: fn(&Call<'_>) -> Result<ResultRows>,
}

/// One call of a table function.
pub struct Call<'a> {
    pub host: &'a Arc<Host>,
    pub session: &'a Session,
    arguments: &'a [Option<Value>],
}

impl Call<'_> {
    /// An argument as text that may hold invalid UTF-8, if it was given.
    pub fn bytes(&self, i: usize) -> Result<Option<Cow<'_, [u8]>>> {
        value::text_bytes(self.host, self.value(i)).map_err(in_argument(i))
    }

    /// A required argument that is a name or a path.
    pub fn string(&self, i: usize) -> Result<String> {
        Ok(value::string(self.host, self.value(i))
            .map_err(in_argument(i))?
            .unwrap_or_default())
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

    /// An argument that is options; none if it was not given.
    pub fn options(&self, i: usize) -> Result<Options> {
        Options::parse(self.bytes(i)?.as_deref()).map_err(in_argument(i))
    }

    /// An argument as it is; NULL if it was not given.
    pub fn value(&self, i: usize) -> ValueRef<'_> {
        self.arguments[i].as_ref().unwrap_or(&Value::Null).as_ref()
    }
}

impl TableFunction {
    /// Whether the column is `id`, or ends in `_id`. A statement can look rows up by those.
    pub fn is_key(&self, column: usize) -> bool {
        let name = self.columns.get(column).and_then(|c| c.split(' ').next());
        name.is_some_and(|name| name == "id" || name.ends_with("_id"))
    }

    pub fn call(
        &self,
        host: &Arc<Host>,
        session: &Session,
        arguments: &[Option<Value>],
    ) -> Result<ResultRows> {
        if let Some(missing) = arguments[..self.required].iter().position(Option::is_none) {
            let (name, usage) = (self.arguments[missing], self.arguments.join(", "));
            return Err(invalid!(
                "argument {} ({name}) is missing; the arguments are ({usage})",
                missing + 1
            ));
        }
        let mut named = arguments.iter().zip(self.arguments);
        if named.any(|(value, &name)| *value == Some(Value::Null) && name != "threshold") {
            return Ok(ResultRows::none());
        }
        (self.run)(&Call {
            host,
            session,
            arguments,
        })
    }
}
