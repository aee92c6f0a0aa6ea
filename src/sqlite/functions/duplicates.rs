//! `sts_groups`, `sts_duplicates`, `sts_pairs` and `sts_join`.

use crate::Result;
use crate::runtime::memory;
use crate::search::{Duplicate, Job, Matches};
use crate::sqlite::engine::table_search::{Duplicates, Goal, Request, SearchResult};
use crate::sqlite::source::reader::TableReader;
use crate::sqlite::value::Value;
use crate::sqlite::vtab::table_function::{Call, ROWID, ResultRow, ResultRows, TableFunction};
use std::rc::Rc;

const KEEPING: &[&str] = &["keep", "keep_by"];

pub static DUPLICATES: TableFunction = TableFunction {
    name: "sts_duplicates",
    columns: &["id", "kept_id", "score REAL", ROWID],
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
    ],
    run: |call| group_rows(search(call, &GROUPS, KEEPING, Duplicates)?),
    ..DUPLICATES
};

pub static PAIRS: TableFunction = TableFunction {
    name: "sts_pairs",
    columns: &["a_id", "b_id", "score REAL"],
    run: |call| search(call, &PAIRS, &[], Job::Pairs).map(pair_rows),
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
    run: |call| search(call, &JOIN, &["a_id", "b_id"], Job::Join).map(pair_rows),
    ..PAIRS
};

fn search<G: Goal>(
    call: &Call<'_>,
    function: &TableFunction,
    own_options: &[&str],
    goal: G,
) -> Result<SearchResult<G::Output>> {
    let at = function.required;
    let (threshold, options) = (call.threshold(at)?, &call.options(at + 1)?);
    let readers = if function.name == JOIN.name {
        TableReader::pair(call, 0, options)?.into()
    } else if function.name == GROUPS.name {
        vec![TableReader::new(call, 0, options)?.with_texts()]
    } else {
        vec![TableReader::new(call, 0, options)?]
    };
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

fn duplicate_rows(
    SearchResult {
        found,
        mut listings,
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
        ])
    })
}

fn group_rows(
    SearchResult {
        found,
        mut listings,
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
        ])
    }))
}

fn pair_rows(SearchResult { found, listings }: SearchResult<Matches>) -> ResultRows {
    let in_first = listings[0].taken() as u32;
    let key = move |number: u32| match number.checked_sub(in_first) {
        Some(number) => listings[1].key(listings[1].row(number)),
        None => listings[0].key(listings[0].row(number)),
    };
    let (matches, key) = (Rc::new(found), Rc::new(key));
    ResultRows::lazy(move || {
        let (matches, key) = (matches.clone(), key.clone());
        (0..in_first).flat_map(move |a| {
            let key = key.clone();
            let (partners, error) = match matches.partners(a) {
                Ok(partners) => (partners, None),
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            let row =
                move |(b, score)| Ok(ResultRow::from_iter([key(a), key(b), Value::Real(score)]));
            partners.into_iter().map(row).chain(error)
        })
    })
}
