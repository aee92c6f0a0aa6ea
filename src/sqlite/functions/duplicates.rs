//! `sts_groups`, `sts_duplicates`, `sts_pairs` and `sts_join`.

use crate::Result;
use crate::runtime::memory;
use crate::search::{Duplicate, Job, Matches};
use crate::sqlite::engine::table_search::{Duplicates, EXPLANATION, Goal, Request, SearchResult};
use crate::sqlite::source::reader::TableReader;
use crate::sqlite::value::Value;
use crate::sqlite::vtab::table_function::{Call, ROWID, ResultRow, ResultRows, TableFunction};
use std::rc::Rc;

const KEEPING: &[&str] = &["keep", "keep_by"];

pub static DUPLICATES: TableFunction = TableFunction {
    name: "sts_duplicates",
    columns: &["id", "kept_id", "score REAL", ROWID, EXPLANATION],
    arguments: &["table", "column", "threshold", "options"],
    required: 2,
    direct_only: true,
    run: |call| search(call, &DUPLICATES, KEEPING, Duplicates).map(duplicate_rows),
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
        ROWID,
        EXPLANATION,
    ],
    run: |call| group_rows(search(call, &GROUPS, KEEPING, Duplicates)?),
    ..DUPLICATES
};

pub static PAIRS: TableFunction = TableFunction {
    name: "sts_pairs",
    columns: &[
        "a_id",
        "b_id",
        "score REAL",
        "a_text HIDDEN",
        "b_text HIDDEN",
        EXPLANATION,
    ],
    run: |call| {
        Ok(pair_rows(
            search(call, &PAIRS, &[], Job::Pairs)?,
            reads_texts(call),
        ))
    },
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
    run: |call| {
        Ok(pair_rows(
            search(call, &JOIN, &["a_id", "b_id"], Job::Join)?,
            reads_texts(call),
        ))
    },
    ..PAIRS
};

fn reads_texts(call: &Call<'_>) -> bool {
    call.reads("a_text") || call.reads("b_text")
}

fn search<G: Goal>(
    call: &Call<'_>,
    function: &TableFunction,
    own_options: &[&str],
    goal: G,
) -> Result<SearchResult<G::Output>> {
    let at = function.required;
    let (threshold, options) = (call.threshold(at)?, &call.options(at + 1)?);
    let mut readers = match function.name == JOIN.name {
        true => TableReader::pair(call, 0, options)?.into(),
        false => vec![TableReader::new(call, 0, options)?],
    };
    if function.name == GROUPS.name || reads_texts(call) {
        readers = readers.into_iter().map(TableReader::with_texts).collect();
    }
    let request = Request {
        call,
        function: function.name,
        options,
        own_options,
        threshold,
        readers: &readers,
    };
    request.run("same", goal)
}

/// The value of the column [`EXPLANATION`].
pub fn explanation(text: Option<String>) -> Value {
    text.map_or(Value::Null, |text| Value::Text(text.into_bytes().into()))
}

fn duplicate_rows(
    SearchResult {
        found,
        mut listings,
        matcher,
    }: SearchResult<Vec<Duplicate>>,
) -> ResultRows {
    let listing = listings.remove(0);
    ResultRows::indexed(found.len(), move |i| {
        let [row, kept] = [found[i].row, found[i].kept].map(|number| listing.row(number));
        let score = Value::Real(found[i].score);
        ResultRow::from_iter([
            listing.key(row),
            listing.key(kept),
            score,
            listing.rowid(row),
            explanation(
                matcher
                    .as_ref()
                    .map(|it| it.explain_duplicate(i, found[i].row)),
            ),
        ])
    })
}

fn group_rows(
    SearchResult {
        found,
        mut listings,
        matcher,
    }: SearchResult<Vec<Duplicate>>,
) -> Result<ResultRows> {
    let listing = listings.remove(0);
    let mut sizes = memory::filled(1_u32, listing.len())?;
    for duplicate in &found {
        sizes[listing.row(duplicate.kept)] += 1;
    }
    Ok(ResultRows::indexed(listing.len(), move |row| {
        let place = found.binary_search_by_key(&row, |duplicate| listing.row(duplicate.row));
        let duplicate = place.ok().map(|place| found[place]);
        let kept = duplicate.map_or(row, |duplicate| listing.row(duplicate.kept));
        ResultRow::from_iter([
            listing.key(row),
            listing.text(row),
            listing.key(kept),
            listing.text(kept),
            Value::Integer(sizes[kept].into()),
            duplicate.map_or(Value::Null, |duplicate| Value::Real(duplicate.score)),
            listing.note(row),
            listing.rowid(row),
            explanation(
                (matcher.as_ref().zip(place.ok()))
                    .map(|(it, at)| it.explain_duplicate(at, found[at].row)),
            ),
        ])
    }))
}

fn pair_rows(
    SearchResult {
        found,
        listings,
        matcher,
    }: SearchResult<Matches>,
    has_texts: bool,
) -> ResultRows {
    let in_first = listings[0].taken() as u32;
    let row = move |a: u32, (b, score): (u32, f64)| {
        let places = [a, b].map(|number| match number.checked_sub(in_first) {
            Some(number) => (&listings[1], listings[1].row(number)),
            None => (&listings[0], listings[0].row(number)),
        });
        let mut row = ResultRow::from_iter(places.map(|(listing, row)| listing.key(row)));
        row.push(Value::Real(score));
        if has_texts || matcher.is_some() {
            row.extend(places.map(|(listing, row)| {
                if has_texts {
                    listing.text(row)
                } else {
                    Value::Null
                }
            }));
            row.push(explanation(matcher.as_ref().map(|it| it.explain([a, b]))));
        }
        Ok(row)
    };
    let (matches, row) = (Rc::new(found), Rc::new(row));
    ResultRows::lazy(move || {
        let (matches, row) = (matches.clone(), row.clone());
        (0..in_first).flat_map(move |a| {
            let row = row.clone();
            let (partners, error) = match matches.partners(a) {
                Ok(partners) => (partners, None),
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            partners
                .into_iter()
                .map(move |partner| row(a, partner))
                .chain(error)
        })
    })
}
