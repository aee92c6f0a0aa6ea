//! `sts_topics`.

use crate::Result;
use crate::documents::DocumentReader;
use crate::measures::score::Scorer;
use crate::sqlite::engine::settings::Method;
use crate::sqlite::engine::settings::Settings;
use crate::sqlite::progress::Progress;
use crate::sqlite::resources;
use crate::sqlite::source::reader::{Groups, TableReader};
use crate::sqlite::source::row_list::RowList;
use crate::sqlite::value::Value;
use crate::sqlite::vtab::table_function::{Call, ROWID, ResultRow, ResultRows, TableFunction};
use crate::topics::{TopicOptions, TopicRows, Topics};

const OPTIONS: [&str; 7] = [
    "topics", "min_size", "id", "group_by", "bad_rows", "threads", "progress",
];

pub static TOPICS: TableFunction = TableFunction {
    name: "sts_topics",
    columns: &[
        "id",
        "text",
        "topic INTEGER",
        "name TEXT",
        "size INTEGER",
        "score REAL",
        ROWID,
    ],
    arguments: &["table", "column", "options"],
    required: 2,
    direct_only: true,
    run,
};

fn run(call: &Call<'_>) -> Result<ResultRows> {
    let options = &call.options(2)?;
    let settings = Settings::parse::<Scorer>(options, None, &OPTIONS)?;
    let count = |name| Ok::<_, crate::Error>(options.count(name)?.map(|count| count as usize));
    let wishes = TopicOptions {
        topics: count("topics")?,
        min_size: count("min_size")?,
        threads: options.threads()?,
    };
    let mut progress = Progress::asked(call.host, TOPICS.name, options)?;
    let reader = TableReader::new(call, 0, options)?.with_texts();

    let documents = document_reader(call, settings, wishes.threads)?;
    let mut rows = TopicRows::new(documents);
    let listing = reader.read(&mut Groups::default(), &mut progress, |cells, group| {
        rows.add(&cells.join(&b" | "[..]), group).map(|()| true)
    })?;
    let count = listing.taken();
    let topics = rows.topics(&wishes, &mut |done| {
        progress.tick(format_args!("{:.0}% of {count} rows sorted", 100.0 * done))
    })?;
    progress.report(format_args!("100% of {count} rows sorted"));
    Ok(ResultRows::indexed(listing.len(), move |row| {
        result(&listing, &topics, row)
    }))
}

/// A reader with the word lists and the encoder that the settings name.
pub fn document_reader(
    call: &Call<'_>,
    settings: Settings,
    threads: usize,
) -> Result<DocumentReader> {
    let (scorer, loaded) =
        resources::load(call.host, &call.session.cache, settings, Scorer::build)?;
    Ok(DocumentReader::new(scorer, loaded.settings.input).with_encoder(loaded.encoder, threads))
}

fn result(listing: &RowList, topics: &Topics, row: usize) -> ResultRow {
    let found = listing.number(row).and_then(|number| topics.of(number));
    let about = found.map_or([const { Value::Null }; 4], |(topic, score)| {
        [
            topic.number.into(),
            (&*topic.name).into(),
            topic.size.into(),
            Value::Real(score),
        ]
    });
    [listing.key(row), listing.text(row)]
        .into_iter()
        .chain(about)
        .chain([listing.rowid(row)])
        .collect()
}
