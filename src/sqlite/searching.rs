//! Reads one table or two, and searches them by the method that the options name.

use super::listing::Listing;
use super::options::Options;
use super::progress::Progress;
use super::reader::{Groups, Reader};
use super::resources::{self, Snapshot};
use super::settings::{Method, MethodUser, Settings, with_method};
use super::table_function::Call;
use crate::Result;
use crate::search::{Caller, Duplicate, Job, Matches, Plan, Rows, Search, Side};

/// The options of every search, besides those of its method.
const OPTIONS: [&str; 7] = [
    "method", "id", "group_by", "bad_rows", "exact", "threads", "progress",
];

/// What a function asks of a search.
pub struct Request<'a> {
    pub call: &'a Call<'a>,
    pub function: &'static str,
    pub options: &'a Options,
    /// The options that only this function takes.
    pub own_options: &'a [&'a str],
    pub threshold: Option<f64>,
    /// One table, or the table of queries and that of targets.
    pub readers: &'a [Reader<'a>],
}

/// What a search found. It numbers the taken rows of a second table on from those of the first.
pub struct Found<T> {
    pub found: T,
    pub listings: Vec<Listing>,
}

/// A kind of result, and how to get it from rows that have been read.
pub trait Goal {
    type Output;

    fn reach<M: Method>(
        self,
        search: Search<M>,
        first: (&Reader<'_>, &Listing),
        caller: &mut Caller<'_>,
    ) -> Result<Self::Output>;
}

/// The rows that can go, in order.
pub struct Duplicates;

impl Goal for Duplicates {
    type Output = Vec<Duplicate>;

    fn reach<M: Method>(
        self,
        search: Search<M>,
        (reader, listing): (&Reader<'_>, &Listing),
        caller: &mut Caller<'_>,
    ) -> Result<Self::Output> {
        search.duplicates(listing.preference(reader.keep)?, caller)
    }
}

impl Goal for Job {
    type Output = Matches;

    fn reach<M: Method>(
        self,
        search: Search<M>,
        _: (&Reader<'_>, &Listing),
        caller: &mut Caller<'_>,
    ) -> Result<Matches> {
        match self {
            Self::Pairs => search.pairs(caller),
            Self::Join => search.join(caller),
            Self::Neighbours(k) => search.neighbours(k, caller),
            Self::Best(k) => search.best(k, caller),
        }
    }
}

impl Request<'_> {
    /// Searches by the option `method`, or else by `default`.
    pub fn run<G: Goal>(&self, default: &str, goal: G) -> Result<Found<G::Output>> {
        let method = self.options.string("method")?.unwrap_or(default);
        with_method(method, (self, goal))
    }
}

impl<G: Goal> MethodUser for (&Request<'_>, G) {
    type Output = Found<G::Output>;

    fn run<M: Method>(self) -> Result<Self::Output> {
        let (request, goal) = self;
        let (host, options, readers) = (request.call.host, request.options, request.readers);
        let backend: &[_] = if M::HAS_BACKEND { &["backend"] } else { &[] };
        let others = [&OPTIONS, request.own_options, backend].concat();
        let settings = Settings::parse::<M>(options, options.string("backend")?, &others)?;
        let plan = Plan {
            threshold: request.threshold.unwrap_or(M::DEFAULT_THRESHOLD),
            exact: options.boolean("exact")?.unwrap_or(false),
            threads: options.threads()?,
        };
        let mut progress = Progress::asked(host, request.function, options)?;

        let snapshot = settings.backend.as_ref().map(|_| Snapshot::take(host));
        let _snapshot = snapshot.transpose()?;
        let (measure, loaded) =
            resources::load(host, &request.call.session.lists, settings, M::build)?;
        let (rows, mut listings) = read(readers, &mut progress)?;
        let count = rows.len();
        let found = loaded.with_store(host, |store| {
            let tick = &mut |done: f64| {
                let percent = 100.0 * done;
                progress.tick(format_args!("{percent:.0}% of {count} rows searched"))
            };
            let caller = &mut Caller { store, tick };
            let in_first = listings[0].taken() as u32;
            let fault = &mut |number: u32, error| match number.checked_sub(in_first) {
                Some(number) => readers[1].reject(&mut listings[1], number, error),
                None => readers[0].reject(&mut listings[0], number, error),
            };
            let search = Search::new(measure, loaded.settings.input, rows, plan, caller, fault)?;
            goal.reach(search, (&readers[0], &listings[0]), caller)
        })?;
        progress.report(format_args!("100% of {count} rows searched"));
        Ok(Found { found, listings })
    }
}

fn read(readers: &[Reader<'_>], progress: &mut Progress<'_>) -> Result<(Rows, Vec<Listing>)> {
    let (mut rows, mut groups) = (Rows::new(readers[0].width()), Groups::default());
    let mut listings = Vec::new();
    for (i, reader) in readers.iter().enumerate() {
        let is_last = i + 1 == readers.len();
        let side = if is_last { Side::Target } else { Side::Query };
        listings.push(reader.read(&mut groups, progress, |texts, group| {
            rows.push(texts, group, side).map(|()| true)
        })?);
    }
    Ok((rows, listings))
}
