//! The parts of a sentence encoder, as rows of `sts_encoders`.

use super::catalogue::altered;
use super::kind::ResourceKind;
use super::schema;
use super::tables::Tables;
use crate::encoder::{Effort, Encoder, Prefixes};
use crate::error::{Error, Result, excerpt, invalid};
use crate::runtime::memory;
use crate::sqlite::host::Host;
use crate::sqlite::options::unknown_or_hint;
use rusqlite::types::ValueRef;

/// A part is stored in rows of at most so many bytes, which SQLite reads and writes whole.
const PIECE_BYTES: usize = 4 << 20;
/// No part of an encoder within the limits has more rows.
const MOST_PIECES: usize = 128;

/// The name of a part's row. The last is the first that is not full.
fn piece_name(part: &str, at: usize) -> String {
    match at {
        0 => part.into(),
        _ => format!("{part} {at}"),
    }
}

/// Stores the model in a folder in place of any encoder of that name, all or nothing. Returns the
/// number of its rows, and its description.
pub fn import_encoder(
    host: &Host,
    name: &str,
    folder: &str,
    prefixes: Prefixes<Option<&str>>,
    effort: &mut Effort<'_>,
) -> Result<(usize, String)> {
    let (transaction, tables) = schema::begin_replacing(host, ResourceKind::Encoders, name)?;
    let table = format!("{}.sts_encoders", tables.schema);
    let insert = format!("INSERT INTO {table} (resource, part, data) VALUES (?1, ?2, ?3)");
    let mut rows = 0;
    let write = &mut |part: &str, bytes: &[u8]| {
        for at in 0..=bytes.len() / PIECE_BYTES {
            let piece = &bytes[at * PIECE_BYTES..bytes.len().min((at + 1) * PIECE_BYTES)];
            let row = (name, piece_name(part, at), piece);
            rows += host.execute(&insert, row).map_err(altered(host, &insert))?;
        }
        Ok(())
    };
    let read = &mut |part: &str| read_part(host, &tables, name, part);
    let description = Encoder::import(folder.as_ref(), prefixes, (write, read), effort)
        .map_err(|error| error.at(format_args!("'{folder:.500}'")))?;
    transaction.commit()?;
    Ok((rows, description))
}

pub(super) fn read(host: &Host, tables: &Tables, name: &str) -> Result<Encoder> {
    let loaded = Encoder::load(&mut |part| read_part(host, tables, name, part));
    loaded.map_err(|error| match error {
        Error::Invalid(cause) => invalid!(
            "cannot load the encoder {} ({cause}); import it again",
            excerpt(name)
        ),
        other => other,
    })
}

fn read_part(host: &Host, tables: &Tables, name: &str, part: &str) -> Result<Vec<u8>> {
    // SQLite finds the length of a BLOB without reading it.
    let sql = format!(
        "SELECT iif(length(data) <= {PIECE_BYTES}, data, NULL) FROM {}.sts_encoders
         WHERE resource = ?1 AND part = ?2",
        tables.schema
    );
    let mut query = host.prepare_cached(&sql).map_err(altered(host, &sql))?;
    let mut bytes = Vec::new();
    for at in 0..MOST_PIECES {
        let mut rows = query.query((name, piece_name(part, at)))?;
        let row = rows.next().map_err(altered(host, &sql))?;
        let Some(ValueRef::Blob(piece)) = row.map(|row| row.get_ref(0)).transpose()? else {
            break;
        };
        memory::extend(&mut bytes, piece)?;
        if piece.len() < PIECE_BYTES {
            bytes.shrink_to_fit();
            return Ok(bytes);
        }
    }
    Err(invalid!("its part '{part}' is missing or damaged"))
}

pub(super) fn unimported(name: &str, available: Vec<String>) -> Error {
    let hint = "add one with sts_import('encoder', name, folder)";
    unknown_or_hint("encoder", name, &available, hint)
}
