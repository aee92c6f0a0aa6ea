//! `sts_fit`.

use crate::Measure;
use crate::error::{Result, invalid};
use crate::formats::annotation;
use crate::measures::same::{self, Judge};
use crate::measures::sentence_for;
use crate::records::{self, BaseScore, MatchSettings, Matcher, Model, TrainingSet};
use crate::runtime::memory;
use crate::search::{Job, Plan};
use crate::sqlite::engine::settings::Method;
use crate::sqlite::engine::table_search::{column_kinds, read, read_records, searched};
use crate::sqlite::options::{Options, unknown};
use crate::sqlite::progress::Progress;
use crate::sqlite::resources::{self, Settings};
use crate::sqlite::source::labels::Labels;
use crate::sqlite::source::reader::TableReader;
use crate::sqlite::source::value_list::ValueList;
use crate::sqlite::value::{Value, in_argument};
use crate::sqlite::vtab::table_function::{Call, ResultRows, TableFunction};
use rusqlite::types::ValueRef;

pub static FIT: TableFunction = TableFunction {
    name: "sts_fit",
    columns: &[
        "pairs INTEGER",
        "precision REAL",
        "recall REAL",
        "precision_before REAL",
        "recall_before REAL",
    ],
    arguments: &[
        "resource", "labels", "a_table", "a_column", "b_table", "b_column", "options",
    ],
    required: 6,
    direct_only: true,
    run,
};

const OPTIONS: [&str; 8] = [
    "method", "id", "a_id", "b_id", "group_by", "bad_rows", "threads", "progress",
];

struct FitJob<'a> {
    call: &'a Call<'a>,
    options: &'a Options,
    /// One table, or two.
    readers: &'a [TableReader<'a>],
    labels: Labels,
    progress: Progress<'a>,
}

fn run(call: &Call<'_>) -> Result<ResultRows> {
    let (name, options) = (call.string(0)?, &call.options(6)?);
    resources::check_name(&name).map_err(in_argument(0))?;
    let both = TableReader::pair(call, 2, options)?;
    let readers = &both[usize::from(both[0].reads_as(&both[1]))..];
    let tables = [call.string(2)?, call.string(4)?].map(|table| table.to_string());
    let mut fitting = FitJob {
        call,
        options,
        readers,
        labels: Labels::read(call.host, &call.string(1)?, tables).map_err(in_argument(1))?,
        progress: Progress::asked(call.host, FIT.name, options)?,
    };
    let default = if both[0].width() == 1 {
        Judge::NAME
    } else {
        records::METHOD
    };
    let method = options.string("method")?.unwrap_or(default);
    let columns: Vec<_> = readers.iter().map(TableReader::columns).collect();
    let mut heading = Model::heading(method, &columns);
    let (lesson, threshold) = match method {
        records::METHOD => (fitting.things(&mut heading)?, records::DEFAULT_THRESHOLD),
        Judge::NAME => (fitting.statements()?, same::DEFAULT_THRESHOLD),
        other => return Err(unknown("method", other, [Judge::NAME, records::METHOD])),
    };
    let fit = lesson.fit(threshold, &mut || fitting.progress.tick("fitting"))?;

    let rows = [heading, fit.weights].concat();
    resources::write_model(call.host, &name, &rows)?;
    let shares = [fit.after, fit.before].map(|it| [it.precision, it.recall]);
    let shares = shares.as_flattened().iter();
    let shares = shares.map(|share| share.map_or(Value::Null, Value::Real));
    Ok(ResultRows::one(
        [Value::Integer(fit.pairs as i64)].into_iter().chain(shares),
    ))
}

impl FitJob<'_> {
    /// For `record`, which must search the whole tables to know each pair's rivals. It adds the kinds
    /// of the columns to the model's `heading`.
    fn things(&mut self, heading: &mut Vec<(String, f64)>) -> Result<TrainingSet> {
        self.options.allow(&[&OPTIONS[..], &["kinds"]].concat())?;
        let settings = MatchSettings {
            kinds: &column_kinds(self.options)?,
            model: None,
            job: Job::Pairs,
            plan: Plan {
                threshold: 0.0,
                exact: false,
                threads: self.options.threads()?,
            },
        };
        let (records, listings) = read_records(self.readers, &mut self.progress)?;
        let labels = self.labels.find(&listings).map_err(in_argument(1))?;
        let count = listings.iter().map(|listing| listing.taken()).sum();
        let tick = &mut |done| self.progress.tick(searched(done, count));
        let matcher = Matcher::new(records, &settings, tick)?;
        heading.push(matcher.schema_row());
        matcher.teach(&labels, &mut || tick(0.9))
    }

    /// For `same`, which looks at the labelled rows alone.
    fn statements(&mut self) -> Result<TrainingSet> {
        let (call, readers, width) = (self.call, self.readers, self.readers[0].width());
        let settings = Settings::parse::<Judge>(self.options, None, &OPTIONS)?;
        let named = [("model", &settings.model), ("encoder", &settings.encoder)];
        if let Some((option, _)) = named.iter().find(|it| it.1.is_some()) {
            return Err(invalid!(
                "a fit starts from the built-in model; leave out the option '{option}'"
            ));
        }
        let input = settings.input;
        let (mut judge, _) =
            resources::load(call.host, &call.session.cache, settings, Judge::build)?;

        let (mut cells, mut groups) = (ValueList::default(), Vec::new());
        let mut sentences = [sentence_for::<Judge>(), sentence_for::<Judge>()];
        let listings = read(readers, &mut self.progress, |texts, group, _| {
            for text in texts {
                annotation::read_bytes(text, input, Judge::HYPHENS, &mut sentences[0])?;
            }
            texts
                .iter()
                .try_for_each(|text| cells.push(ValueRef::Blob(text)))?;
            memory::push(&mut groups, group).map(|()| true)
        })?;

        let mut lesson = TrainingSet::default();
        for (rows, is_same) in self.labels.find(&listings).map_err(in_argument(1))? {
            self.progress.tick("comparing")?;
            let taken = rows[0].zip(rows[1]).map(|(a, b)| [a as usize, b as usize]);
            let taken = taken.filter(|&[a, b]| groups[a] == groups[b]);
            let mut opinion = BaseScore::fixed(taken.is_some().into());
            for (rows, column) in taken
                .into_iter()
                .flat_map(|rows| (0..width).map(move |at| (rows, at)))
            {
                for (row, sentence) in rows.into_iter().zip(&mut sentences) {
                    let text = cells
                        .get(row * width + column)
                        .as_bytes()
                        .unwrap_or_default();
                    annotation::read_bytes(text, input, Judge::HYPHENS, sentence)?;
                }
                opinion.add_column(&mut judge, &sentences)?;
            }
            lesson.add(rows[0].unwrap_or(0), &opinion, is_same)?;
        }
        Ok(lesson)
    }
}
