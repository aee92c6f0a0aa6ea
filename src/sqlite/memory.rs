//! Turns a lack of memory into an SQL error. Left to itself, Rust would abort the host.

use crate::error::{Error, Result};
use rusqlite::ffi;
use std::collections::TryReserveError;

pub fn exhausted(_: TryReserveError) -> Error {
    Error::Host {
        code: ffi::SQLITE_NOMEM,
        message: "out of memory".into(),
    }
}

/// Appends to a list whose length the user's data decides.
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    list.try_reserve(1).map_err(exhausted)?;
    list.push(item);
    Ok(())
}

/// Collects a list whose length the user's data decides.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len()).map_err(exhausted)?;
    list.extend(items);
    Ok(list)
}
