//! Reads one table or two, and searches them by the method that the options name.

use super::settings::{METHODS, Method, MethodUser, Settings, with_method};
use crate::error::{Result, invalid};
use crate::records::{self, ColumnKind, MatchSettings, Matcher, Model, Records};
use crate::search::{Caller, Duplicate, Job, Matches, Plan, Search, SearchRows, Side};
use crate::sqlite::options::{Options, choose, unknown};
use crate::sqlite::progress::Progress;
use crate::sqlite::resources::{self, Snapshot};
use crate::sqlite::source::reader::{Groups, TableReader};
use crate::sqlite::source::row_list::RowList;
use crate::sqlite::vtab::table_function::Call;
use std::cell::Cell;

/// The options of every search, besides those of its method.
const OPTIONS: [&str; 7] = [
    "method", "id", "group_by", "bad_rows", "exact", "threads", "progress",
];

/// The hidden column with the evidence for a match of records.
pub const EXPLANATION: &str = "explanation TEXT HIDDEN";

/// What a function asks of a search.
pub struct Request<'a> {
    pub call: &'a Call<'a>,
    pub function: &'static str,
    pub options: &'a Options,
    /// The options that only this function takes.
    pub own_options: &'a [&'a str],
    pub threshold: Option<f64>,
    /// One table, or the table of queries and that of targets.
    pub readers: &'a [TableReader<'a>],
}

/// What a search found. It numbers the taken rows of a second table on from those of the first.
pub struct SearchResult<T> {
    pub found: T,
    pub listings: Vec<RowList>,
    /// For the method `record`, if the statement reads the column [`EXPLANATION`].
    pub matcher: Option<Matcher>,
}

/// A kind of result, and how to get it from rows that have been read.
pub trait Goal {
    type Output;

    fn reach<M: Method>(
        self,
        search: Search<M>,
        first: (&TableReader<'_>, &RowList),
        caller: &mut Caller<'_>,
    ) -> Result<Self::Output>;

    /// The matches that the result can be made from.
    fn job(&self) -> Job;

    /// As [`reach`](Self::reach), for the method `record`.
    fn finish(
        self,
        matcher: &mut Matcher,
        first: (&TableReader<'_>, &RowList),
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self::Output>;
}

/// The rows that can go, in order.
pub struct Duplicates;

impl Goal for Duplicates {
    type Output = Vec<Duplicate>;

    fn reach<M: Method>(
        self,
        search: Search<M>,
        (reader, listing): (&TableReader<'_>, &RowList),
        caller: &mut Caller<'_>,
    ) -> Result<Self::Output> {
        search.duplicates(listing.preference(reader.keep)?, caller)
    }

    fn job(&self) -> Job {
        Job::Pairs
    }

    fn finish(
        self,
        matcher: &mut Matcher,
        (reader, listing): (&TableReader<'_>, &RowList),
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self::Output> {
        matcher.duplicates(&listing.preference(reader.keep)?, tick)
    }
}

impl Goal for Job {
    type Output = Matches;

    fn reach<M: Method>(
        self,
        search: Search<M>,
        _: (&TableReader<'_>, &RowList),
        caller: &mut Caller<'_>,
    ) -> Result<Matches> {
        search.matches(self, caller)
    }

    fn job(&self) -> Job {
        *self
    }

    fn finish(
        self,
        matcher: &mut Matcher,
        _: (&TableReader<'_>, &RowList),
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Matches> {
        matcher.matches(tick)
    }
}

impl Request<'_> {
    /// Searches by the method of the option `model`, or by the option `method`, or by `default`.
    pub fn run<G: Goal>(&self, default: &str, goal: G) -> Result<SearchResult<G::Output>> {
        let (asked, model) = (self.options.string("method")?, self.model()?);
        match model
            .as_ref()
            .map(Model::method)
            .or(asked)
            .unwrap_or(default)
        {
            records::METHOD => self.match_records(model.as_ref(), goal),
            method if METHODS.contains(&method) => with_method(method, (self, goal)),
            other => Err(unknown(
                "method",
                other,
                [&METHODS[..], &[records::METHOD]].concat(),
            )),
        }
    }

    /// The model that the options name, if it suits their method and the columns.
    fn model(&self) -> Result<Option<Model>> {
        let Some(name) = self.options.string("model")? else {
            return Ok(None);
        };
        let model = Model::from_rows(name, resources::read_model(self.call.host, name)?)?;
        model.check_method(self.options.string("method")?.unwrap_or(model.method()))?;
        for reader in self.readers {
            model.check_columns(&reader.columns())?;
        }
        Ok(Some(model))
    }

    fn match_records<G: Goal>(
        &self,
        model: Option<&Model>,
        goal: G,
    ) -> Result<SearchResult<G::Output>> {
        let (options, readers) = (self.options, self.readers);
        options.allow(&[&OPTIONS, self.own_options, &["model", "kinds"]].concat())?;
        if options.boolean("exact")? == Some(true) {
            return Err(invalid!(
                "the method 'record' weighs a pair against its rivals, so it has no exact search"
            ));
        }
        let plan = Plan {
            threshold: self.threshold.unwrap_or(records::DEFAULT_THRESHOLD),
            exact: false,
            threads: options.threads()?,
        };
        let (kinds, job) = (&column_kinds(options)?, goal.job());
        let mut progress = Progress::asked(self.call.host, self.function, options)?;
        let (records, listings) = read_records(readers, &mut progress)?;
        let count = listings.iter().map(RowList::taken).sum();
        let tick = &mut |done| progress.tick(searched(done, count));
        let mut matcher = Matcher::new(
            records,
            &MatchSettings {
                kinds,
                model,
                job,
                plan,
            },
            tick,
        )?;
        let found = goal.finish(&mut matcher, (&readers[0], &listings[0]), &mut || tick(0.9))?;
        progress.report(format_args!(
            "{} (candidates: {})",
            searched(1.0, count),
            matcher.engine()
        ));
        let matcher = self.call.reads("explanation").then_some(matcher);
        Ok(SearchResult {
            found,
            listings,
            matcher,
        })
    }
}

impl<G: Goal> MethodUser for (&Request<'_>, G) {
    type Output = SearchResult<G::Output>;

    fn run<M: Method>(self) -> Result<Self::Output> {
        let (request, goal) = self;
        let (host, options, readers) = (request.call.host, request.options, request.readers);
        let backend: &[_] = if M::HAS_BACKEND { &["backend"] } else { &[] };
        let others = [&OPTIONS, request.own_options, backend].concat();
        let settings = Settings {
            columns: readers[0].width(),
            ..Settings::parse::<M>(options, options.string("backend")?, &others)?
        };
        let plan = Plan {
            threshold: request.threshold.unwrap_or(M::DEFAULT_THRESHOLD),
            exact: options.boolean("exact")?.unwrap_or(false),
            threads: options.threads()?,
        };
        let mut progress = Progress::asked(host, request.function, options)?;

        let snapshot = settings.backend.as_ref().map(|_| Snapshot::take(host));
        let _snapshot = snapshot.transpose()?;
        let (measure, loaded) =
            resources::load(host, &request.call.session.cache, settings, M::build)?;
        let mut rows = SearchRows::new(readers[0].width());
        let mut listings = read(readers, &mut progress, |texts, group, side| {
            rows.push(texts, group, side).map(|()| true)
        })?;
        let count = rows.len();
        let measure = (measure, M::fusion(&loaded));
        let is_encoding = Cell::new(measure.1.is_some());
        let (found, engine) = loaded.with_store(host, |store| {
            let tick = &mut |done| match is_encoding.get() {
                true => progress.tick(format_args!("{:.0}% of {count} rows encoded", 100.0 * done)),
                false => progress.tick(searched(done, count)),
            };
            let caller = &mut Caller { store, tick };
            let in_first = listings[0].taken() as u32;
            let fault = &mut |number: u32, error| match number.checked_sub(in_first) {
                Some(number) => readers[1].reject(&mut listings[1], number, error),
                None => readers[0].reject(&mut listings[0], number, error),
            };
            let search = Search::new(measure, loaded.settings.input, rows, plan, caller, fault)?;
            is_encoding.set(false);
            let engine = search.engine(goal.job());
            Ok((
                goal.reach(search, (&readers[0], &listings[0]), caller)?,
                engine,
            ))
        })?;
        progress.report(format_args!(
            "{} (candidates: {engine})",
            searched(1.0, count)
        ));
        Ok(SearchResult {
            found,
            listings,
            matcher: None,
        })
    }
}

/// A line of progress.
pub fn searched(done: f64, count: usize) -> String {
    format!("{:.0}% of {count} rows searched", 100.0 * done)
}

/// Reads one table, or the table of queries and that of targets, as [`TableReader::read`] does.
pub fn read(
    readers: &[TableReader<'_>],
    progress: &mut Progress<'_>,
    mut take: impl FnMut(&[&[u8]], u32, Side) -> Result<bool>,
) -> Result<Vec<RowList>> {
    let (mut groups, mut listings) = (Groups::default(), Vec::new());
    for (i, reader) in readers.iter().enumerate() {
        let is_last = i + 1 == readers.len();
        let side = if is_last { Side::Target } else { Side::Query };
        let take = |texts: &[&[u8]], group| take(texts, group, side);
        listings.push(reader.read(&mut groups, progress, take)?);
    }
    Ok(listings)
}

/// The option `kinds`.
pub fn column_kinds(options: &Options) -> Result<Vec<(String, ColumnKind)>> {
    let kinds = options.named_strings("kinds")?.into_iter().flatten();
    let chosen =
        |(column, kind): (&str, _)| Ok((column.into(), choose("kind", kind, &ColumnKind::NAMES)?));
    kinds.map(chosen).collect()
}

/// Reads the tables for the method `record`.
pub fn read_records(
    readers: &[TableReader<'_>],
    progress: &mut Progress<'_>,
) -> Result<(Records, Vec<RowList>)> {
    let mut records = Records::new(&Vec::from_iter(readers.iter().map(TableReader::columns)))?;
    let take = |texts: &[&[u8]], group, side| records.add(texts, group, side);
    let listings = read(readers, progress, take)?;
    Ok((records, listings))
}
