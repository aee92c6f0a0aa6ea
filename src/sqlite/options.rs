//! The `options` argument: a JSON object whose keys and types are checked.

use super::value::whole_number;
use crate::error::{Error, Result, excerpt, invalid, listing};
use crate::runtime::threads;
use rusqlite::types::ValueRef;
use serde_json::{Map, Value};

/// The most bytes of options, which bounds the number of resources in one call.
const MAX_BYTES: usize = 16 << 10;
const MAX_THREADS: usize = 256;

#[derive(Debug, Default)]
pub struct Options(Map<String, Value>);

impl Options {
    /// Parses the argument; none is no options.
    pub fn parse(json: Option<&[u8]>) -> Result<Self> {
        let Some(json) = json else {
            return Ok(Self::default());
        };
        if json.len() > MAX_BYTES {
            return Err(invalid!("options are over the limit of 16 KB"));
        }
        match serde_json::from_slice(json) {
            Ok(Value::Object(map)) => Ok(Self(map)),
            Ok(_) => Err(invalid!("options must be a JSON object, such as {{}}")),
            Err(error) => Err(invalid!("options must be a JSON object: {error}")),
        }
    }

    /// Fails if there is a key outside `allowed`.
    pub fn allow(&self, allowed: &[&str]) -> Result<()> {
        match self.0.keys().find(|key| !allowed.contains(&key.as_str())) {
            Some(key) => Err(unknown("option", key, allowed)),
            None => Ok(()),
        }
    }

    fn get<'a, T>(
        &'a self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.get(key) else {
            return Ok(None);
        };
        let wrong = || {
            invalid!(
                "option '{key}' must be {expected}, not {}",
                excerpt(&value.to_string())
            )
        };
        read(value).map(Some).ok_or_else(wrong)
    }

    /// The options as JSON, less some keys.
    pub fn to_json_without(&self, keys: &[&str]) -> String {
        let mut rest = self.0.clone();
        rest.retain(|key, _| !keys.contains(&key.as_str()));
        Value::Object(rest).to_string()
    }

    pub fn string(&self, key: &str) -> Result<Option<&str>> {
        self.get(key, "a string", Value::as_str)
    }

    /// Also 1 and 0, which is what `json_object('exact', true)` writes.
    pub fn boolean(&self, key: &str) -> Result<Option<bool>> {
        let from_number = |value: &Value| whole(value).filter(|&n| n <= 1).map(|n| n == 1);
        self.get(key, "true or false", |value| {
            value.as_bool().or(from_number(value))
        })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.get(key, "a number", Value::as_f64)
    }

    pub fn count(&self, key: &str) -> Result<Option<u64>> {
        self.get(key, "a whole number from 1", |value| {
            whole(value).filter(|&n| n > 0)
        })
    }

    /// The option `threads`, which is by default the number of cores.
    pub fn threads(&self) -> Result<usize> {
        let asked = self.count("threads")?.map(|count| count as usize);
        Ok(asked.unwrap_or_else(threads::cores).min(MAX_THREADS))
    }

    pub fn positions(&self, key: &str) -> Result<Option<Vec<usize>>> {
        let position = |value: &Value| usize::try_from(whole(value)?).ok().filter(|&n| n > 0);
        self.get(key, "an array of whole numbers from 1", |value| {
            value.as_array()?.iter().map(position).collect()
        })
    }

    pub fn names(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.strings(key, "a resource name or an array of them")
    }

    pub fn columns(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.strings(key, "a string, or an array of strings, naming columns")
    }

    /// An object whose values are strings.
    pub fn named_strings(&self, key: &str) -> Result<Option<Vec<(&str, &str)>>> {
        self.get(key, "an object whose values are strings", |value| {
            let members = value.as_object()?.iter();
            members
                .map(|(name, value)| Some((name.as_str(), value.as_str()?)))
                .collect()
        })
    }

    fn strings(&self, key: &str, expected: &str) -> Result<Option<Vec<String>>> {
        self.get(key, expected, |value| {
            let names = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            names
                .iter()
                .map(|name| name.as_str().map(String::from))
                .collect()
        })
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.string(key)?
            .map(|given| choose(key, given, choices))
            .transpose()
    }
}

/// A whole number from 0, which `json_object` may have been given as a REAL or as TEXT.
fn whole(value: &Value) -> Option<u64> {
    let bound = match value {
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        other => ValueRef::Real(other.as_f64()?),
    };
    value
        .as_u64()
        .or_else(|| whole_number(bound)?.try_into().ok())
}

/// The value that `given` names.
pub fn choose<T: Copy>(what: &str, given: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|choice| choice.0 == given);
    chosen
        .map(|choice| choice.1)
        .ok_or_else(|| unknown(what, given, choices.iter().map(|choice| choice.0)))
}

/// The error for a name that is none of `available`.
pub fn unknown<S: AsRef<str>>(
    what: &str,
    given: &str,
    available: impl IntoIterator<Item = S>,
) -> Error {
    invalid!(
        "unknown {what} {} (available: {})",
        excerpt(given),
        listing(available)
    )
}

/// As [`unknown`], with a hint in place of an empty list.
pub fn unknown_or_hint(what: &str, given: &str, available: &[String], hint: &str) -> Error {
    match available {
        [] => invalid!("unknown {what} {}; {hint}", excerpt(given)),
        _ => unknown(what, given, available),
    }
}
