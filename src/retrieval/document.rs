//! A row as it waits to be indexed: the texts that are searched, and the values that filters look up.
//!
//! Each field is a byte for its column, then `length << 1 | is_value` as a varint, then its bytes.

use super::postings::{damaged, push_varint, take_varint};
use crate::Result;
use crate::runtime::memory;

pub(crate) enum DocumentField<'a> {
    Text(&'a str),
    /// A hash of the column's value.
    Value(u64),
}

#[derive(Default)]
pub(crate) struct DocumentWriter(pub Vec<u8>);

impl DocumentWriter {
    pub fn push(&mut self, column: u8, field: DocumentField<'_>) -> Result<()> {
        let (bytes, is_value) = match field {
            DocumentField::Text(text) => (text.as_bytes(), 0),
            DocumentField::Value(hash) => (&hash.to_le_bytes()[..], 1),
        };
        memory::reserve(&mut self.0, bytes.len() + 64)?;
        self.0.push(column);
        push_varint(&mut self.0, (bytes.len() as u64) << 1 | is_value);
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

/// Each column and field of a document.
pub(crate) fn fields(mut bytes: &[u8]) -> impl Iterator<Item = Result<(u8, DocumentField<'_>)>> {
    std::iter::from_fn(move || {
        let column = *bytes.split_off_first()?;
        let field = take_varint(&mut bytes).and_then(|code| {
            let body = bytes.split_off(..usize::try_from(code >> 1).ok()?)?;
            Some(match code & 1 {
                0 => DocumentField::Text(str::from_utf8(body).ok()?),
                _ => DocumentField::Value(u64::from_le_bytes(body.try_into().ok()?)),
            })
        });
        Some(field.map(|field| (column, field)).ok_or_else(damaged))
    })
}
