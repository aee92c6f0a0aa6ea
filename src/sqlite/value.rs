//! SQL values as arguments and as results.

use crate::error::{Result, excerpt, invalid};
use crate::runtime::memory;
use rusqlite::Connection;
use rusqlite::types::{ToSql, ToSqlOutput, ValueRef};
use std::borrow::Cow;
use std::cmp::Ordering;

/// An owned SQL value. Unlike rusqlite's, its text may be any bytes, as a user's key may.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(Box<[u8]>),
    Blob(Box<[u8]>),
}

impl Value {
    /// A copy of a value that may be huge, or an error if memory does not allow one.
    pub fn copy(value: ValueRef<'_>) -> Result<Self> {
        if let ValueRef::Text(bytes) | ValueRef::Blob(bytes) = value {
            check_room(bytes.len())?;
        }
        Ok(value.into())
    }

    pub fn as_ref(&self) -> ValueRef<'_> {
        match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Real(number) => ValueRef::Real(*number),
            Self::Text(bytes) => ValueRef::Text(bytes),
            Self::Blob(bytes) => ValueRef::Blob(bytes),
        }
    }

    /// The value as an error message shows it.
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "NULL".into(),
            Self::Integer(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Text(bytes) | Self::Blob(bytes) => {
                excerpt(&String::from_utf8_lossy(&bytes[..bytes.len().min(200)]))
            }
        }
    }
}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
        match self {
            Self::Null => {}
            Self::Integer(number) => number.hash(hasher),
            // Adding zero makes -0.0, which equals 0.0, hash like it.
            Self::Real(number) => (number + 0.0).to_bits().hash(hasher),
            Self::Text(bytes) | Self::Blob(bytes) => bytes.hash(hasher),
        }
    }
}

impl From<ValueRef<'_>> for Value {
    fn from(value: ValueRef<'_>) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(number) => Self::Integer(number),
            ValueRef::Real(number) => Self::Real(number),
            ValueRef::Text(bytes) => Self::Text(bytes.into()),
            ValueRef::Blob(bytes) => Self::Blob(bytes.into()),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.as_bytes().into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl ToSql for Value {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(ToSqlOutput::Borrowed(self.as_ref()))
    }
}

/// Fails unless `bytes` can be allocated now. A small amount is taken on trust, which is faster.
#[inline]
pub fn check_room(bytes: usize) -> Result<()> {
    match bytes {
        ..0x4_0000 => Ok(()),
        _ => memory::headroom(bytes),
    }
}

/// A value read as text; none for NULL. Bytes that are not UTF-8 are an error, since texts that
/// differ only in those would read as equal.
#[inline]
pub fn text<'a>(db: &Connection, value: ValueRef<'a>) -> Result<Option<Cow<'a, str>>> {
    Ok(Some(match value {
        ValueRef::Null => return Ok(None),
        ValueRef::Integer(number) => number.to_string().into(),
        ValueRef::Real(number) => spell_real(db, number)?.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) if matches!(value, ValueRef::Blob(_)) => {
                return Err(invalid!("expected text, found a BLOB that is not UTF-8"));
            }
            Err(error) => {
                return Err(invalid!(
                    "the text is not UTF-8 at byte {}; if it came from a file, save that as UTF-8 \
                     (in Excel, \"CSV UTF-8\") or convert it with iconv, and import it again",
                    error.valid_up_to() + 1
                ));
            }
        },
    }))
}

/// As [`text`], as bytes.
#[inline]
pub fn text_bytes<'a>(db: &Connection, value: ValueRef<'a>) -> Result<Option<Cow<'a, [u8]>>> {
    Ok(text(db, value)?.map(|text| match text {
        Cow::Borrowed(text) => text.as_bytes().into(),
        Cow::Owned(text) => text.into_bytes().into(),
    }))
}

/// By SQLite, whose spelling of a REAL differs from Rust's and between its own releases.
fn spell_real(db: &Connection, number: f64) -> Result<String> {
    Ok(db
        .prepare_cached("SELECT CAST(?1 AS TEXT)")?
        .query_row([number], |row| row.get(0))?)
}

/// A value read as a name or a path, which cannot be NULL.
pub fn name(db: &Connection, value: ValueRef<'_>) -> Result<String> {
    let name = text(db, value)?.ok_or_else(|| invalid!("expected a name, found NULL"))?;
    check_room(name.len()).map(|()| name.into())
}

/// A value read as a number, as text from a CSV file may be; none for NULL.
pub fn number(value: ValueRef<'_>) -> Result<Option<f64>> {
    match value {
        ValueRef::Null => Ok(None),
        ValueRef::Integer(number) => Ok(Some(number as f64)),
        ValueRef::Real(number) => Ok(Some(number)),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            match fast_float2::parse::<f64, _>(bytes.trim_ascii()) {
                Ok(number) if number.is_finite() => Ok(Some(number)),
                _ => Err(invalid!(
                    "expected a number, found {}",
                    Value::from(value).describe()
                )),
            }
        }
    }
}

/// A whole number, however it was bound: Node binds 5 as a REAL, and Datasette as TEXT.
pub fn whole_number(value: ValueRef<'_>) -> Option<i64> {
    match value {
        ValueRef::Integer(number) => Some(number),
        ValueRef::Real(number) => {
            let range = i64::MIN as f64..i64::MAX as f64;
            (range.contains(&number) && number.fract() == 0.0).then_some(number as i64)
        }
        ValueRef::Text(bytes) => {
            let exact = str::from_utf8(bytes.trim_ascii()).ok()?.parse().ok();
            let real = || fast_float2::parse(bytes.trim_ascii()).ok();
            exact.or_else(|| whole_number(ValueRef::Real(real()?)))
        }
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}

/// A REAL that SQL takes to equal an INTEGER, as that INTEGER; any other value as it is.
pub fn canonical(value: ValueRef<'_>) -> ValueRef<'_> {
    match value {
        ValueRef::Real(_) => whole_number(value).map_or(value, ValueRef::Integer),
        other => other,
    }
}

/// As [`canonical`], and text that spells a number, as a CSV file's does, as that number.
pub fn numeric(value: ValueRef<'_>) -> ValueRef<'_> {
    match (whole_number(value), value) {
        (Some(whole), _) => ValueRef::Integer(whole),
        (None, ValueRef::Text(bytes)) => match fast_float2::parse::<f64, _>(bytes.trim_ascii()) {
            Ok(number) if number.is_finite() => ValueRef::Real(number),
            _ => value,
        },
        (None, other) => other,
    }
}

/// As `ORDER BY` without a collation: NULL, numbers, then texts, then BLOBs.
pub fn compare(a: ValueRef<'_>, b: ValueRef<'_>) -> Ordering {
    fn parts(value: ValueRef<'_>) -> (u8, f64, i64, &[u8]) {
        match value {
            ValueRef::Null => (0, 0.0, 0, b""),
            ValueRef::Integer(number) => (1, number as f64, number, b""),
            ValueRef::Real(number) => (1, number, number as i64, b""),
            ValueRef::Text(bytes) => (2, 0.0, 0, bytes),
            ValueRef::Blob(bytes) => (3, 0.0, 0, bytes),
        }
    }
    parts(a).partial_cmp(&parts(b)).unwrap_or(Ordering::Equal)
}

/// Names the argument at `index`, from 0, in an error.
pub fn in_argument(index: usize) -> impl Fn(crate::Error) -> crate::Error {
    move |error| error.at(format_args!("argument {}", index + 1))
}
