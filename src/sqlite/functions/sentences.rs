//! `sts_sentences(text)`.

use crate::Result;
use crate::runtime::memory;
use crate::sqlite::value::in_argument;
use crate::sqlite::vtab::table_function::{Call, ResultRows, TableFunction};
use crate::text::{check_size, sentences};

pub static SENTENCES: TableFunction = TableFunction {
    name: "sts_sentences",
    columns: &["number INTEGER", "start INTEGER", "sentence TEXT"],
    arguments: &["text"],
    required: 1,
    direct_only: false,
    run,
};

fn run(call: &Call<'_>) -> Result<ResultRows> {
    let bytes = call.bytes(0)?.unwrap_or_default();
    check_size(bytes.len()).map_err(in_argument(0))?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let (mut counted, mut start) = (0, 1);
    let found = memory::collect(sentences(&text).map(|bytes| {
        start += text[counted..bytes.start].chars().count();
        counted = bytes.start;
        (start, bytes)
    }))?;
    Ok(ResultRows::indexed(found.len(), move |i| {
        let (start, bytes) = found[i].clone();
        [(i + 1).into(), start.into(), text[bytes].into()].into()
    }))
}
