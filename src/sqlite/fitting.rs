//! `sts_fit`.

use super::labels::Labels;
use super::options::Options;
use super::progress::Progress;
use super::reader::{Reader, UnclearKey};
use super::resources;
use super::searching::read_records;
use super::table_function::{Call, Rows, TableFunction};
use super::value::{Value, in_argument};
use crate::Result;
use crate::records::{self, Lesson, Model};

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

struct Fitting<'a> {
    options: &'a Options,
    readers: &'a [Reader<'a>],
    labels: Labels,
    tables: [&'a str; 2],
    progress: Progress<'a>,
    lesson: Lesson,
}

fn run(call: &Call<'_>) -> Result<Rows> {
    let (name, options) = (call.string(0)?, &call.options(6)?);
    let both = Reader::pair(call, 2, options, UnclearKey::Refuse)?;
    let readers = &both[usize::from(both[0].reads_as(&both[1]))..];
    let mut fitting = Fitting {
        options,
        readers,
        labels: Labels::read(call.host, &call.string(1)?).map_err(in_argument(1))?,
        tables: [&call.string(2)?, &call.string(4)?],
        progress: Progress::asked(call.host, FIT.name, options)?,
        lesson: Lesson::default(),
    };
    let (method, threshold) = (records::METHOD, records::DEFAULT_THRESHOLD);
    fitting.learn_records()?;
    let (pairs, progress) = (fitting.lesson.pairs(), &mut fitting.progress);
    let fit = (fitting.lesson).fit(threshold, &mut || progress.tick("fitting"))?;

    let columns: Vec<_> = readers.iter().map(Reader::columns).collect();
    let rows = [Model::heading(method, &columns), fit.weights].concat();
    resources::write_model(call.host, &name, &rows)?;
    let shares = [fit.after, fit.before].map(|it| [it.precision, it.recall]);
    let shares = shares.as_flattened().iter();
    let shares = shares.map(|share| share.map_or(Value::Null, Value::Real));
    Ok(Rows::one(
        [Value::Integer(pairs as i64)].into_iter().chain(shares),
    ))
}

impl Fitting<'_> {
    fn learn_records(&mut self) -> Result<()> {
        self.options.allow(&OPTIONS)?;
        let threads = self.options.threads()?;
        let (records, listings) = read_records(self.readers, &mut self.progress)?;
        let labels = self.labels.find(&listings, self.tables);
        let labels = labels.map_err(in_argument(1))?;
        let tick = &mut |done| (self.progress).tick(format_args!("{:.0}% compared", 100.0 * done));
        records::teach(records, &labels, &mut self.lesson, threads, tick)
    }
}
