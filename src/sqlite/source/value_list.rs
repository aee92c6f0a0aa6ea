//! Many SQL values in two allocations.

use crate::Result;
use crate::runtime::memory::{extend, push};
use rusqlite::types::ValueRef;

#[derive(Clone, Copy)]
enum PackedValue {
    Null,
    Integer(i64),
    Real(f64),
    /// The length, which SQLite keeps under 2 GB, and the start in [`ValueList::bytes`].
    Text(u32, usize),
    Blob(u32, usize),
}

/// A list of values that fails, rather than aborts, when memory runs out.
#[derive(Default)]
pub struct ValueList {
    cells: Vec<PackedValue>,
    bytes: Vec<u8>,
}

impl ValueList {
    pub fn push(&mut self, value: ValueRef<'_>) -> Result<()> {
        let cell = match value {
            ValueRef::Null => PackedValue::Null,
            ValueRef::Integer(number) => PackedValue::Integer(number),
            ValueRef::Real(number) => PackedValue::Real(number),
            ValueRef::Text(bytes) => PackedValue::Text(bytes.len() as u32, self.store(bytes)?),
            ValueRef::Blob(bytes) => PackedValue::Blob(bytes.len() as u32, self.store(bytes)?),
        };
        push(&mut self.cells, cell)
    }

    /// Lengthens the last value, which must be a text.
    pub fn append(&mut self, more: &str) -> Result<()> {
        self.store(more.as_bytes())?;
        if let Some(PackedValue::Text(length, _)) = self.cells.last_mut() {
            *length = length.saturating_add(more.len() as u32);
        }
        Ok(())
    }

    fn store(&mut self, bytes: &[u8]) -> Result<usize> {
        extend(&mut self.bytes, bytes)?;
        Ok(self.bytes.len() - bytes.len())
    }

    /// The value at `index`; NULL past the end.
    pub fn get(&self, index: usize) -> ValueRef<'_> {
        let bytes = |length: u32, start: usize| &self.bytes[start..][..length as usize];
        match self.cells.get(index).copied().unwrap_or(PackedValue::Null) {
            PackedValue::Null => ValueRef::Null,
            PackedValue::Integer(number) => ValueRef::Integer(number),
            PackedValue::Real(number) => ValueRef::Real(number),
            PackedValue::Text(length, start) => ValueRef::Text(bytes(length, start)),
            PackedValue::Blob(length, start) => ValueRef::Blob(bytes(length, start)),
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }
}
