//! `sts_import` and `sts_count_ngrams`.

use crate::encoder::{Effort, Prefixes};
use crate::error::{Result, invalid};
use crate::formats::annotation;
use crate::formats::import::{self, Format, ListItem, Place};
use crate::sqlite::options::{Options, choose};
use crate::sqlite::progress::Progress;
use crate::sqlite::resources::ResourceKind::*;
use crate::sqlite::resources::{self, ResourceKind, Writer, check_name};
use crate::sqlite::source::SourceTable;
use crate::sqlite::source::reader::{self, BadRows};
use crate::sqlite::value::{check_room, in_argument};
use crate::sqlite::vtab::table_function::{Call, ResultRows, TableFunction};
use crate::text::check_size;
use rusqlite::{Connection, Row};
use std::fmt;

const COLUMNS: &[&str] = &["added INTEGER", "skipped INTEGER", "note TEXT"];
/// Entries between checks for an interrupt.
const TICK: usize = 256;

pub static IMPORT: TableFunction = TableFunction {
    name: "sts_import",
    columns: COLUMNS,
    arguments: &["kind", "resource", "path", "options"],
    required: 3,
    direct_only: true,
    run: import_file,
};

pub static COUNT_NGRAMS: TableFunction = TableFunction {
    name: "sts_count_ngrams",
    columns: COLUMNS,
    arguments: &["resource", "table", "column", "options"],
    required: 3,
    direct_only: true,
    run: count_ngrams,
};

/// The one row of a result.
#[derive(Default)]
struct ImportReport {
    added: usize,
    skipped: usize,
    note: Option<String>,
}

impl ImportReport {
    fn record(&mut self, place: impl fmt::Display, reason_skipped: Option<&str>) {
        match reason_skipped {
            None => self.added += 1,
            Some(reason) => {
                self.skipped += 1;
                self.note
                    .get_or_insert_with(|| format!("{place}: {reason}"));
            }
        }
    }

    fn into_rows(self) -> ResultRows {
        ResultRows::one([
            self.added.into(),
            self.skipped.into(),
            self.note.as_deref().into(),
        ])
    }
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} added, {} skipped", self.added, self.skipped)
    }
}

struct ImportOptions {
    limit: u64,
    progress: bool,
    layout: import::ListLayout,
    format: Option<Format>,
    bad_rows: BadRows,
}

fn read_options(
    call: &Call<'_>,
    allowed: &[&str],
    formats: &[(&str, Format)],
) -> Result<ImportOptions> {
    let options = Options::parse(call.text(3)?.as_deref().map(str::as_bytes))?;
    options.allow(allowed)?;
    Ok(ImportOptions {
        limit: options.count("limit")?.unwrap_or(u64::MAX),
        progress: options.boolean("progress")?.unwrap_or(false),
        layout: import::ListLayout {
            header: options.boolean("header")?,
            columns: options.positions("columns")?,
        },
        format: options.choice("format", formats)?,
        bad_rows: BadRows::of(&options)?,
    })
}

fn import_file(call: &Call<'_>) -> Result<ResultRows> {
    let kinds = ResourceKind::ALL.into_iter().filter(|&kind| kind != Models);
    let named = |kind: ResourceKind| match kind {
        Encoders => ("encoder", kind),
        _ => (kind.name(), kind),
    };
    let kinds: Vec<_> = kinds.map(named).collect();
    let kind = choose("kind", &call.string(0)?, &kinds).map_err(in_argument(0))?;
    let (name, path) = (call.string(1)?, call.string(2)?);
    check_name(&name).map_err(in_argument(1))?;
    if kind == Encoders {
        return import_encoder(call, &name, &path);
    }
    let columns = ("columns", Format::Columns);
    let formats: &[_] = match kind {
        Paraphrases | Distinctions => &[columns, ("solr", Format::Solr)],
        Stopwords => &[columns, ("snowball", Format::Snowball)],
        _ => &[],
    };
    let allowed: &[&str] = match formats {
        [] => &["limit", "progress"],
        _ => &["limit", "progress", "header", "columns", "format"],
    };
    let options = read_options(call, allowed, formats).map_err(in_argument(3))?;
    let in_file = |error: crate::Error| error.at(format_args!("'{path:.500}'"));
    let source = import::ResourceFile::open(path.as_ref()).map_err(in_file)?;

    let (transaction, tables, _) = resources::begin(call.host)?;
    let mut writer = Writer::new(call.host, &tables, &[kind], &name)?;
    let mut progress = Progress::new(call.host, IMPORT.name, options.progress);
    let (mut report, mut seen, mut entries) = (ImportReport::default(), 0, 0);
    let sink = &mut |place: Place, entry: ListItem<'_>| {
        seen += 1;
        if seen % TICK == 0 {
            progress.tick(&report)?;
        }
        if entry != ListItem::Blank {
            entries += u64::from(!matches!(entry, ListItem::Skipped(_)));
            report.record(place, writer.write(entry).map_err(|error| error.at(place))?);
        }
        Ok((report.added as u64) < options.limit)
    };
    let (layout, format) = (&options.layout, options.format);
    let read = match kind {
        Paraphrases | Distinctions => import::read_pairs(source, layout, format, sink),
        Stopwords => import::read_words(source, layout, format, sink),
        Models | Encoders => Ok(()),
        Vectors => import::read_vectors(source, sink),
        Unigrams => import::read_ngrams(source, 1, sink),
        Trigrams => import::read_ngrams(source, 3, sink),
    };
    read.map_err(in_file)?;
    if entries == 0 {
        let cause = report
            .note
            .as_deref()
            .unwrap_or("line 1: the file is empty");
        return Err(in_file(invalid!("no {} found ({cause})", kind.name())));
    }
    writer.flush()?;
    transaction.commit()?;
    progress.report(&report);
    Ok(report.into_rows())
}

/// `added` counts the encoder's parts, and `note` says how it reads a text.
fn import_encoder(call: &Call<'_>, name: &str, folder: &str) -> Result<ResultRows> {
    let options = call.options(3)?;
    let allowed = options.allow(&["query_prefix", "passage_prefix", "threads", "progress"]);
    allowed.map_err(in_argument(3))?;
    let prefixes = Prefixes {
        query: options.string("query_prefix")?,
        passage: options.string("passage_prefix")?,
    };
    let mut progress = Progress::asked(call.host, IMPORT.name, &options)?;
    let effort = &mut Effort {
        threads: options.threads()?,
        tick: &mut |_| progress.tick("converting and calibrating"),
    };
    let (added, note) = resources::import_encoder(call.host, name, folder, prefixes, effort)?;
    let report = ImportReport {
        added,
        skipped: 0,
        note: Some(note),
    };
    progress.report(&report);
    Ok(report.into_rows())
}

fn count_ngrams(call: &Call<'_>) -> Result<ResultRows> {
    let (host, name) = (call.host, call.string(0)?);
    check_name(&name).map_err(in_argument(0))?;
    let source = SourceTable::find(host, &call.string(1)?).map_err(in_argument(1))?;
    let columns = source.columns(&call.string(2)?).map_err(in_argument(2))?;
    let options =
        read_options(call, &["limit", "progress", "bad_rows"], &[]).map_err(in_argument(3))?;

    let (transaction, tables, _) = resources::begin(host)?;
    let mut writer = Writer::new(host, &tables, &[Unigrams, Trigrams], &name)?;
    let mut progress = Progress::new(host, COUNT_NGRAMS.name, options.progress);
    let mut report = ImportReport::default();
    let mut query = host.prepare(&format!(
        "SELECT {} FROM {}",
        columns.join(", "),
        source.sql
    ))?;
    let mut rows = query.raw_query();
    while (report.added as u64) < options.limit
        && let Some(row) = rows.next()?
    {
        let number = report.added + report.skipped + 1;
        let place = format_args!("row {number}");
        match plain_texts(host, row, columns.len()) {
            Ok(texts) => {
                texts.iter().try_for_each(|text| writer.count(text))?;
                let is_blank = texts.iter().all(|text| text.trim().is_empty());
                report.record(place, is_blank.then_some("NULL or blank"));
            }
            Err(error) => report.record(place, Some(&options.bad_rows.excuse(error, place)?)),
        }
        progress.tick(&report)?;
    }
    drop(rows);
    writer.flush()?;
    transaction.commit()?;
    progress.report(&report);
    Ok(report.into_rows())
}

/// The texts of a row, without their annotations.
fn plain_texts(db: &Connection, row: &Row<'_>, columns: usize) -> Result<Vec<String>> {
    let plain = |text: &str| {
        check_size(text.len())?;
        check_room(text.len())?;
        Ok(annotation::text_of(text)?.into_owned())
    };
    let texts = reader::texts(db, reader::cells(row, 0, columns))?;
    texts.iter().map(|text| plain(text)).collect()
}
