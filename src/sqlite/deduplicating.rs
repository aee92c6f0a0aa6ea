//! `sts_groups`, `sts_duplicates`, `sts_pairs` and `sts_join`.

use super::listing::Listing;
use super::memory::collect;
use super::options::Options;
use super::progress::Progress;
use super::reader::{Groups, Reader, UnclearKey};
use super::resources;
use super::settings::{Method, MethodUser, Settings, with_method};
use super::table_function::{Call, Row, Rows, TableFunction};
use super::value::Value;
use crate::error::{Result, invalid};
use crate::search::{self, Caller, Corpus, Duplicate, Matches, Plan, Side};
use std::rc::Rc;

pub static DUPLICATES: TableFunction = TableFunction {
    name: "sts_duplicates",
    columns: &["id", "kept_id", "score REAL"],
    arguments: &["table", "column", "threshold", "options"],
    required: 2,
    direct_only: true,
    run: |call| start(call, Job::Duplicates),
};

pub static GROUPS: TableFunction = TableFunction {
    name: "sts_groups",
    columns: &[
        "id",
        "text",
        "kept_id",
        "kept_text",
        "size INTEGER",
        "score REAL",
        "note TEXT",
    ],
    run: |call| start(call, Job::Groups),
    ..DUPLICATES
};

pub static PAIRS: TableFunction = TableFunction {
    name: "sts_pairs",
    columns: &["a_id", "b_id", "score REAL"],
    run: |call| start(call, Job::Pairs),
    ..DUPLICATES
};

pub static JOIN: TableFunction = TableFunction {
    name: "sts_join",
    arguments: &[
        "a_table",
        "a_column",
        "b_table",
        "b_column",
        "threshold",
        "options",
    ],
    required: 4,
    run: |call| start(call, Job::Join),
    ..PAIRS
};

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Groups,
    Duplicates,
    Pairs,
    Join,
}

impl Job {
    fn function(self) -> &'static TableFunction {
        [&GROUPS, &DUPLICATES, &PAIRS, &JOIN][self as usize]
    }

    /// The options that it takes besides those of its method.
    fn options(self) -> Vec<&'static str> {
        let shared = [
            "method", "id", "group_by", "bad_rows", "exact", "threads", "progress",
        ];
        let own: &[_] = match self {
            Self::Groups | Self::Duplicates => &["keep", "keep_by"],
            Self::Pairs => &[],
            Self::Join => &["a_id", "b_id"],
        };
        [&shared, own].concat()
    }
}

struct Search<'a> {
    call: &'a Call<'a>,
    job: Job,
    threshold: Option<f64>,
    options: &'a Options,
}

fn start(call: &Call<'_>, job: Job) -> Result<Rows> {
    let at = job.function().required;
    let (threshold, options) = (call.threshold(at)?, &call.options(at + 1)?);
    let search = Search {
        call,
        job,
        threshold,
        options,
    };
    with_method(options.string("method")?.unwrap_or("same"), search)
}

impl MethodUser for Search<'_> {
    type Output = Rows;

    fn run<M: Method>(self) -> Result<Rows> {
        let Self {
            call, job, options, ..
        } = self;
        let mut own_options = job.options();
        own_options.extend(M::HAS_BACKEND.then_some("backend"));
        let settings = Settings::parse::<M>(options, options.string("backend")?, &own_options)?;
        let plan = Plan {
            threshold: self.threshold.unwrap_or(M::THRESHOLD),
            exact: options.boolean("exact")?.unwrap_or(false),
            threads: options.threads()?,
        };
        let wants_progress = options.boolean("progress")?.unwrap_or(false);
        let mut progress = Progress::new(call.host, job.function().name, wants_progress);
        let readers = self.readers()?;

        let _snapshot = settings
            .backend
            .as_ref()
            .map(|_| resources::Snapshot::take(call.host))
            .transpose()?;
        let (measure, loaded) = resources::load::<M>(call.host, &call.session.lists, settings)?;
        if readers[0].0.width() > 1 {
            return Err(invalid!("this method takes one column"));
        }
        loaded.with_store(call.host, |store| {
            let mut corpus = Corpus::new(measure, loaded.settings.input);
            let (mut listings, mut groups) = (Vec::new(), Groups::default());
            for (reader, side) in &readers {
                listings.push(reader.read(&mut groups, &mut progress, |texts, group| {
                    corpus.add(texts[0], group, *side, store)
                })?);
            }
            let count = corpus.len();
            let tick = &mut |done: f64| {
                let percent = 100.0 * done;
                progress.tick(format_args!("{percent:.0}% of {count} rows searched"))
            };
            let caller = &mut Caller { store, tick };
            let rows = match job {
                Job::Pairs => pair_rows(search::pairs(corpus, plan, caller)?, listings),
                Job::Join => pair_rows(search::join(corpus, plan, caller)?, listings),
                Job::Groups | Job::Duplicates => {
                    let listing = listings.remove(0);
                    let preference = listing.preference(readers[0].0.keep)?;
                    let found = search::duplicates(corpus, preference, plan, caller)?;
                    match job {
                        Job::Groups => group_rows(found, listing)?,
                        _ => duplicate_rows(found, listing),
                    }
                }
            };
            progress.report(format_args!("100% of {count} rows searched"));
            Ok(rows)
        })
    }
}

impl Search<'_> {
    fn readers(&self) -> Result<Vec<(Reader<'_>, Side)>> {
        let (call, options) = (self.call, self.options);
        let only = match self.job {
            Job::Join => {
                let [a, b] = Reader::pair(call, 0, options, UnclearKey::TakeRowid)?;
                return Ok(vec![(a, Side::Query), (b, Side::Target)]);
            }
            Job::Groups => Reader::new(call, 0, options, UnclearKey::Refuse)?.with_texts(),
            _ => Reader::new(call, 0, options, UnclearKey::TakeRowid)?,
        };
        Ok(vec![(only, Side::Target)])
    }
}

fn duplicate_rows(found: Vec<Duplicate>, listing: Listing) -> Rows {
    Rows::indexed(found.len(), move |i| {
        let [key, kept] = [found[i].row, found[i].kept].map(|row| listing.key(listing.row(row)));
        [key, kept, Value::Real(found[i].score)].into()
    })
}

/// `found` is in the order of the rows.
fn group_rows(found: Vec<Duplicate>, listing: Listing) -> Result<Rows> {
    let mut sizes = collect((0..listing.len()).map(|_| 1_u32))?;
    for duplicate in &found {
        sizes[listing.row(duplicate.kept)] += 1;
    }
    Ok(Rows::indexed(listing.len(), move |row| {
        let place = found.binary_search_by_key(&row, |duplicate| listing.row(duplicate.row));
        let duplicate = place.ok().map(|place| found[place]);
        let kept = duplicate.map_or(row, |duplicate| listing.row(duplicate.kept));
        Row::from_iter([
            listing.key(row),
            listing.text(row),
            listing.key(kept),
            listing.text(kept),
            Value::Integer(sizes[kept].into()),
            duplicate.map_or(Value::Null, |duplicate| Value::Real(duplicate.score)),
            listing.note(row),
        ])
    }))
}

/// The search has numbered the rows of a second table on from those of the first.
fn pair_rows(matches: Matches, listings: Vec<Listing>) -> Rows {
    let in_first = listings[0].taken() as u32;
    let key = move |number: u32| match number.checked_sub(in_first) {
        Some(number) => listings[1].key(listings[1].row(number)),
        None => listings[0].key(listings[0].row(number)),
    };
    let (matches, key) = (Rc::new(matches), Rc::new(key));
    Rows::lazy(move || {
        let (matches, key) = (matches.clone(), key.clone());
        (0..in_first).flat_map(move |a| {
            let key = key.clone();
            let partners = matches.of(a).into_iter();
            partners.map(move |(b, score)| Ok([key(a), key(b), Value::Real(score)].into()))
        })
    })
}
