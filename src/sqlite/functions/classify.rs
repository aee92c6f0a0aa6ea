//! `sts_classify`.

use super::topics::document_reader;
use crate::classify::{Assignment, Classification, ClassifyOptions};
use crate::error::{Result, excerpt, invalid};
use crate::measures::score::Scorer;
use crate::sqlite::engine::settings::Settings;
use crate::sqlite::progress::Progress;
use crate::sqlite::source::SourceTable;
use crate::sqlite::source::reader::{BadRows, Groups, TableReader, cells, texts};
use crate::sqlite::source::value_list::ValueList;
use crate::sqlite::value::{Value, canonical, in_argument, text_bytes};
use crate::sqlite::vtab::table_function::{Call, ROWID, ResultRows, TableFunction};
use rusqlite::types::ValueRef;

const OPTIONS: [&str; 5] = ["force", "id", "bad_rows", "threads", "progress"];
const SEPARATOR: &str = " | ";

pub static CLASSIFY: TableFunction = TableFunction {
    name: "sts_classify",
    columns: &["id", "text", "label", "score REAL", "example TEXT", ROWID],
    arguments: &[
        "table",
        "column",
        "examples",
        "text_column",
        "label_column",
        "options",
    ],
    required: 5,
    direct_only: true,
    run,
};

fn run(call: &Call<'_>) -> Result<ResultRows> {
    let options = &call.options(5)?;
    let settings = Settings::parse::<Scorer>(options, None, &OPTIONS)?;
    let wishes = ClassifyOptions {
        force: options.boolean("force")?.unwrap_or(false),
        threads: options.threads()?,
    };
    let mut progress = Progress::asked(call.host, CLASSIFY.name, options)?;
    let reader = TableReader::new(call, 0, options)?.with_texts();

    let documents = document_reader(call, settings, wishes.threads)?;
    let mut job = Classification::new(documents);
    let [labels, examples] = read_examples(call, BadRows::of(options)?, &mut job)?;
    let listing = reader.read(&mut Groups::default(), &mut progress, |cells, _| {
        job.add_row(&cells.join(SEPARATOR.as_bytes()))
            .map(|()| true)
    })?;
    let count = listing.taken();
    let verdict_of = job.run(&wishes, &mut |done| {
        progress.tick(format_args!("{:.0}% of {count} rows sorted", 100.0 * done))
    })?;
    progress.report(format_args!("100% of {count} rows sorted"));
    Ok(ResultRows::indexed(listing.len(), move |row| {
        let about = |verdict: Assignment| {
            [
                labels.get(verdict.label as usize).into(),
                Value::Real(verdict.probability.into()),
                examples.get(verdict.example as usize).into(),
            ]
        };
        let verdict = listing.number(row).and_then(&verdict_of);
        [listing.key(row), listing.text(row)]
            .into_iter()
            .chain(verdict.map_or([const { Value::Null }; 3], about))
            .chain([listing.rowid(row)])
            .collect()
    }))
}

/// Hands the examples to `job`, and returns the labels and the texts as it numbers them. They need
/// no key, and are read in the order of their values, so that the order of their rows is of no effect.
fn read_examples(
    call: &Call<'_>,
    bad_rows: BadRows,
    job: &mut Classification,
) -> Result<[ValueList; 2]> {
    let source = SourceTable::find(call.host, &call.string(2)?).map_err(in_argument(2))?;
    let columns = source.columns(&call.string(3)?).map_err(in_argument(3))?;
    let label = source.column(&call.string(4)?).map_err(in_argument(4))?;
    let (table, width) = (excerpt(&source.name), columns.len());
    let order = Vec::from_iter((1..=width + 1).map(|at| format!("{at} COLLATE BINARY")));
    let (columns, order) = (columns.join(", "), order.join(", "));
    let sql = format!(
        "SELECT {label}, {columns} FROM {} WHERE {label} NOT NULL ORDER BY {order}",
        source.sql
    );
    let mut query = call.host.prepare(&sql)?;

    let (mut rows, mut labels, mut examples) = (
        query.raw_query(),
        ValueList::default(),
        ValueList::default(),
    );
    while let Some(row) = rows.next()? {
        let label = row.get_ref(0)?;
        if matches!(label, ValueRef::Text(name) if name.trim_ascii().is_empty()) {
            continue;
        }
        let name = text_bytes(call.host, label)
            .ok()
            .flatten()
            .unwrap_or_default();
        let read = texts(call.host, cells(row, 1, width)).and_then(|cells| {
            let is_bare = cells.iter().all(|cell| cell.trim().is_empty());
            let text = if is_bare {
                name.to_vec()
            } else {
                cells.join(SEPARATOR).into_bytes()
            };
            Ok((job.read_example(&text)?, text))
        });
        let (example, text) = match read {
            Ok(read) => read,
            Err(error) => {
                let label = Value::from(label).describe();
                bad_rows.excuse(error, format_args!("an example of {label} in {table}"))?;
                continue;
            }
        };
        if canonical(label) != canonical(labels.get(labels.len().wrapping_sub(1))) {
            job.add_label(&name).map_err(in_argument(4))?;
            labels.push(label)?;
        }
        job.add_example(&example).map_err(in_argument(2))?;
        examples.push(ValueRef::Text(&text))?;
    }
    if labels.len() == 0 {
        return Err(in_argument(2)(invalid!(
            "{table} has no example with a label"
        )));
    }
    Ok([labels, examples])
}
