//! `sts_annotate(text [, format])`.

use crate::Result;
use crate::formats::annotation::{self, Input};
use crate::sqlite::host::{PURE, in_function};
use crate::sqlite::options::choose;
use crate::sqlite::value::{check_room, in_argument, text};
use crate::text::{Hyphens, MAX_DOCUMENT_TOKENS, Sentence};
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};

/// Tells SQLite's JSON functions that a text is JSON, not a string.
const JSON_SUBTYPE: u32 = b'J' as u32;

pub fn register(db: &Connection, name: &'static str) -> rusqlite::Result<()> {
    let flags = PURE | FunctionFlags::SQLITE_RESULT_SUBTYPE;
    (1..=2).try_for_each(|arity| {
        db.create_scalar_function(name, arity, flags, move |context| {
            Ok((in_function(name, || annotate(context))?, Some(JSON_SUBTYPE)))
        })
    })
}

fn annotate(context: &Context<'_>) -> Result<Option<String>> {
    // SAFETY: the connection is used only within this call.
    let db = unsafe { context.get_connection() }?;
    let argument = |i| text(&db, context.get_raw(i)).map_err(in_argument(i));
    let format = (context.len() > 1).then(|| argument(1)).transpose()?;
    let Some(source) = argument(0)? else {
        return Ok(None);
    };
    let formats = [
        ("auto", Some(Input::Auto)),
        ("text", Some(Input::Text)),
        ("conllu", None),
    ];
    let format = format.flatten().unwrap_or("auto".into());
    let input = choose("format", &format, &formats).map_err(in_argument(1))?;
    let mut sentence = Sentence::with_limit(MAX_DOCUMENT_TOKENS);
    let read = match input {
        Some(input) => annotation::read(&source, input, Hyphens::Keep, &mut sentence),
        None => annotation::read_conllu(&source).map(|read| sentence = read),
    };
    read.map_err(in_argument(0))?;
    // For the offsets, the JSON as it grows, and SQLite's copy of it.
    check_room(24 * source.len() + 400 * sentence.len())?;
    Ok(Some(annotation::to_json(&sentence)))
}
