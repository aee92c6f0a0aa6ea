//! `sts_match`.

use super::duplicates::{JOIN, explanation};
use crate::records::Matcher;
use crate::search::Job;
use crate::sqlite::engine::table_search::{EXPLANATION, Request, SearchResult};
use crate::sqlite::source::reader::TableReader;
use crate::sqlite::source::row_list::RowList;
use crate::sqlite::value::Value;
use crate::sqlite::vtab::table_function::{Call, ResultRow, ResultRows, TableFunction};
use crate::{Result, records};
use std::rc::Rc;

/// For `one_to_one`, the partners that a row can fall back on when its best are taken.
const SPARE: usize = 30;

pub static MATCH: TableFunction = TableFunction {
    name: "sts_match",
    columns: &[
        "a_id",
        "b_id",
        "score REAL",
        "a_text",
        "b_text",
        EXPLANATION,
    ],
    run,
    ..JOIN
};

/// From the number of a row of A to its partners, best first.
type Partners = dyn Fn(u32) -> Result<Vec<(u32, f64)>>;

fn run(call: &Call<'_>) -> Result<ResultRows> {
    let (threshold, options) = (call.threshold(4)?, &call.options(5)?);
    let k = options
        .count("k")?
        .map_or(1, |k| k.min(u32::MAX.into()) as usize);
    let is_one_to_one = options.boolean("one_to_one")?.unwrap_or(false);
    let request = Request {
        call,
        function: MATCH.name,
        options,
        own_options: &["a_id", "b_id", "k", "one_to_one"],
        threshold,
        readers: &TableReader::pair(call, 0, options)?.map(TableReader::with_texts),
    };
    let job = Job::Best(k.saturating_add(if is_one_to_one { SPARE } else { 0 }));
    let SearchResult {
        found,
        listings,
        matcher,
    } = request.run(records::METHOD, job)?;
    let partners: Rc<Partners> = if is_one_to_one {
        let links = records::one_to_one(&found, k)?;
        Rc::new(move |a| {
            let own = links[links.partition_point(|link| link.0 < a)..].iter();
            let own = own.take_while(|link| link.0 == a);
            Ok(own.map(|link| (link.1, link.2)).collect())
        })
    } else {
        Rc::new(move |a| found.partners(a))
    };
    let tables = Rc::new((listings, matcher));
    Ok(ResultRows::lazy(move || {
        let (partners, tables) = (partners.clone(), tables.clone());
        (0..tables.0[0].len()).flat_map(move |a| {
            let found = tables.0[0].number(a).map_or(Ok(Vec::new()), &*partners);
            let tables = tables.clone();
            (0..found.as_ref().map_or(1, |found| found.len().max(1))).map(move |rank| {
                let found = found.as_ref().map_err(Clone::clone)?;
                Ok(row(
                    &tables.0,
                    tables.1.as_ref(),
                    a,
                    found.get(rank).copied(),
                ))
            })
        })
    }))
}

fn row(
    listings: &[RowList],
    matcher: Option<&Matcher>,
    row: usize,
    partner: Option<(u32, f64)>,
) -> ResultRow {
    let (a, b) = (&listings[0], &listings[1]);
    let [key, score, text] = partner.map_or([const { Value::Null }; 3], |(number, score)| {
        let row = b.row(number - a.taken() as u32);
        [b.key(row), Value::Real(score), b.text(row)]
    });
    let reasons = matcher.and_then(|it| Some(it.explain([a.number(row)?, partner?.0])));
    ResultRow::from_iter([
        a.key(row),
        key,
        score,
        a.text(row),
        text,
        explanation(reasons),
    ])
}
