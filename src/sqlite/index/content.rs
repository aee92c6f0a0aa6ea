//! Reads the texts that an index has stored.

use crate::error::Result;
use crate::sqlite::host::Host;
use crate::sqlite::value::{check_room, text};
use rusqlite::types::ValueRef;
use std::borrow::Cow;

/// A stored value as text; none for NULL. Earlier releases stored TEXT that is not UTF-8, and
/// one such row must not fail every query. Its bad bytes read as U+FFFD.
pub fn stored_text<'a>(host: &Host, value: ValueRef<'a>) -> Result<Option<Cow<'a, str>>> {
    match (text(host, value), value) {
        (Err(_), ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => {
            check_room(6 * bytes.len()).map(|()| Some(String::from_utf8_lossy(bytes)))
        }
        (read, _) => read,
    }
}
