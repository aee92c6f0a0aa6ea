//! `sts_sentences(text)`.

use crate::Result;
use crate::runtime::memory;
use crate::sqlite::value::{check_room, in_argument};
use crate::sqlite::vtab::table_function::{Call, ResultRow, ResultRows, TableFunction};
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
    let text = call.text(0)?.unwrap_or_default();
    check_size(text.len()).map_err(in_argument(0))?;
    check_room(text.len())?;
    let text = text.into_owned();
    let (mut counted, mut start) = (0, 1);
    let found = memory::collect(sentences(&text).map(|bytes| {
        start += text[counted..bytes.start].chars().count();
        counted = bytes.start;
        (start, bytes)
    }))?;
    Ok(ResultRows::indexed(found.len(), move |i| {
        let (start, bytes) = found[i].clone();
        ResultRow::from_iter([(i + 1).into(), start.into(), text[bytes].into()])
    }))
}
