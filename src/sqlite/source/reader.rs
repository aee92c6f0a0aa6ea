//! Reads a user's table in the order of its keys, for every function that searches one.

use super::key::{KeyChecker, KeyColumn, is_blank};
use super::row_list::{Keep, RowList};
use super::{ROWID_NAMES, SourceTable};
use crate::error::{Error, Result, excerpt, invalid};
use crate::runtime::allowance::{Allowance, check_room_to_compare};
use crate::runtime::memory::{push, reserve_key};
use crate::sqlite::options::Options;
use crate::sqlite::progress::Progress;
use crate::sqlite::value::{canonical, check_room, in_argument, numeric, text};
use crate::sqlite::vtab::table_function::Call;
use rusqlite::{Connection, Row, types::ValueRef};
use smallvec::SmallVec;
use std::borrow::Cow;
use xxhash_rust::xxh3::Xxh3Default;

/// Keeps every count of rows within 32 bits.
const MAX_ROWS: usize = 50_000_000;
/// Taking a longer row may need more memory than the slack that every check leaves.
const LONG_ROW_BYTES: usize = 8 << 10;
/// Where the texts start in a row of [`TableReader::query`].
const FIRST_TEXT: usize = 3;
const SEPARATOR: &str = " | ";

/// The option `bad_rows`.
#[derive(Clone, Copy, PartialEq)]
pub enum BadRows {
    Error,
    Skip,
}

impl BadRows {
    pub fn of(options: &Options) -> Result<Self> {
        let choices = [("error", Self::Error), ("skip", Self::Skip)];
        Ok(options.choice("bad_rows", &choices)?.unwrap_or(Self::Error))
    }

    /// The reason to skip a row that gave `error`, or the error to stop with.
    pub fn excuse(self, error: Error, row: impl std::fmt::Display) -> Result<String> {
        match (error, self) {
            (Error::Invalid(reason), Self::Skip) => Ok(reason),
            (Error::Invalid(reason), Self::Error) => Err(invalid!(
                r#"{row}: {reason}; to pass over such rows, give the option {{"bad_rows":"skip"}}"#
            )),
            (other, _) => Err(other),
        }
    }
}

/// Numbers the values of the `group_by` columns. Two tables that are compared share one.
#[derive(Default)]
pub struct Groups(foldhash::HashMap<[u64; 2], u32>);

impl Groups {
    /// As in `GROUP BY` without a collation: NULLs are one group, and 1 is 1.0.
    fn number<'a>(&mut self, values: impl ExactSizeIterator<Item = ValueRef<'a>>) -> Result<u32> {
        if values.len() == 0 {
            return Ok(0);
        }
        let mut hasher = Xxh3Default::new();
        for value in values.map(canonical) {
            let (number, bytes): (u64, &[u8]) = match value {
                ValueRef::Null => (0, b""),
                ValueRef::Integer(number) => (number as u64, b""),
                ValueRef::Real(number) => (number.to_bits(), b""),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => (bytes.len() as u64, bytes),
            };
            hasher.update(&[value.data_type() as u8]);
            hasher.update(&number.to_le_bytes());
            hasher.update(bytes);
        }
        let (identity, next) = (bytemuck::cast(hasher.digest128()), self.0.len() as u32);
        reserve_key(&mut self.0)?;
        Ok(*self.0.entry(identity).or_insert(next))
    }
}

/// The text columns of a table, with its key and the columns that the options name.
///
/// It reads the options `id`, `group_by`, `keep`, `keep_by` and `bad_rows`. Which of them a
/// function allows is for that function to check.
pub struct TableReader<'a> {
    db: &'a Connection,
    table: String,
    key: KeyColumn,
    /// Selects the key, `keep_by`, the rowid, the texts and the groups.
    query: String,
    columns: Vec<String>,
    group_columns: usize,
    pub keep: Keep,
    has_keep_by: bool,
    with_rowids: bool,
    bad_rows: BadRows,
    with_texts: bool,
}

impl<'a> TableReader<'a> {
    /// For the table and column that the arguments `at` and `at + 1` name.
    pub fn new(call: &Call<'a>, at: usize, options: &Options) -> Result<Self> {
        Self::keyed_by(call, at, options, "id")
    }

    /// For the two tables that four arguments from `at` name. It also reads `a_id` and `b_id`.
    pub fn pair(call: &Call<'a>, at: usize, options: &Options) -> Result<[Self; 2]> {
        let unclear = |at| {
            let source = SourceTable::find(call.host, &call.string(at).ok()?).ok()?;
            source
                .rival_key(call.host)
                .ok()?
                .map(str::to_ascii_lowercase)
        };
        // If one option can settle the keys of both tables, an error should ask for that one.
        let is_unset = |name| matches!(options.string(name), Ok(None));
        let is_shared = is_unset("a_id") && is_unset("b_id") && unclear(at) == unclear(at + 2);
        let [a_id, b_id] = if is_shared {
            ["id"; 2]
        } else {
            ["a_id", "b_id"]
        };
        let a = Self::keyed_by(call, at, options, a_id)?;
        let b = Self::keyed_by(call, at + 2, options, b_id)?;
        if a.width() != b.width() {
            return Err(in_argument(at + 3)(invalid!(
                "the columns pair up by position, so there must be {}, not {}",
                a.width(),
                b.width()
            )));
        }
        Ok([a, b])
    }

    fn keyed_by(call: &Call<'a>, at: usize, options: &Options, own_id: &str) -> Result<Self> {
        let source = SourceTable::find(call.host, &call.string(at)?).map_err(in_argument(at))?;
        let columns = source.columns(&call.string(at + 1)?);
        let columns = columns.map_err(in_argument(at + 1))?;
        let in_option = |name| move |error: Error| error.at(format_args!("option '{name}'"));

        let id = options.string(own_id)?.or(options.string("id")?);
        let key = KeyColumn::choose(call.host, &source, id, own_id)?;
        let mut rowid = None;
        for name in ROWID_NAMES.into_iter().filter(|name| call.reads(name)) {
            rowid = Some(source.check_rowid(call.host, name)?);
        }
        let mut groups = Vec::new();
        for names in options.columns("group_by")?.unwrap_or_default() {
            groups.extend(source.columns(&names).map_err(in_option("group_by"))?);
        }
        let keeps = [
            ("first", Keep::First),
            ("last", Keep::Last),
            ("longest", Keep::Longest),
            ("shortest", Keep::Shortest),
        ];
        let keep = options.choice("keep", &keeps)?.unwrap_or(Keep::First);
        let keep_by = options.string("keep_by")?.map(|name| match keep {
            Keep::First | Keep::Last => source.column(name),
            _ => Err(invalid!("it needs 'keep' to be 'first' or 'last'")),
        });
        let keep_by = keep_by.transpose().map_err(in_option("keep_by"))?;

        Ok(Self {
            db: call.host,
            table: excerpt(&source.name),
            query: format!(
                "SELECT {}, {}, {}, {} FROM {} ORDER BY 1",
                key.sql,
                keep_by.as_deref().unwrap_or("NULL"),
                rowid.unwrap_or("NULL"),
                [&columns[..], &groups].concat().join(", "),
                source.sql
            ),
            key,
            columns,
            group_columns: groups.len(),
            keep,
            has_keep_by: keep_by.is_some(),
            with_rowids: rowid.is_some(),
            bad_rows: BadRows::of(options)?,
            with_texts: false,
        })
    }

    /// Has the listing keep each row's text, for a result that shows it.
    pub fn with_texts(mut self) -> Self {
        self.with_texts = true;
        self
    }

    /// The number of text columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The names of the text columns, in lower case.
    pub fn columns(&self) -> Vec<String> {
        let unquoted = |name: &String| name[1..name.len() - 1].replace("``", "`");
        let names = self.columns.iter().map(unquoted);
        names.map(|name| name.to_ascii_lowercase()).collect()
    }

    /// Whether both read the same columns of one table.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.query.eq_ignore_ascii_case(&other.query)
    }

    /// Calls `take` with the texts and the group of each row that is not plainly blank.
    ///
    /// A NULL comes as an empty text. `take` tells whether it took the row: false if it finds it
    /// blank. An [`Error::Invalid`] from it marks a bad row, of which it must have kept nothing.
    pub fn read(
        &self,
        groups: &mut Groups,
        progress: &mut Progress<'_>,
        mut take: impl FnMut(&[&[u8]], u32) -> Result<bool>,
    ) -> Result<RowList> {
        let mut query = self.db.prepare(&self.query)?;
        let (mut rows, mut listing) = (query.raw_query(), RowList::default());
        let mut keys = KeyChecker::new(self.db, &self.key, &self.table);
        let mut longest = 0;
        while let Some(row) = rows.next()? {
            let (number, key) = (listing.len(), row.get_ref(0)?);
            // An empty line of a CSV file has neither key nor text, and is no obstacle.
            let is_empty = is_blank(key) && self.cells(row).all(is_blank);
            if is_empty && key == ValueRef::Null {
                // It is left out, since one NULL in a list makes `NOT IN` fail for every row.
                continue;
            } else if number == MAX_ROWS {
                return Err(invalid!(
                    "over the limit of 50,000,000 rows; search in parts"
                ));
            }
            // A result row copies its key and texts, and those of the row that it matches.
            let length = |value: ValueRef<'_>| value.as_bytes().map_or(0, <[u8]>::len);
            let bytes = self.cells(row).map(length).sum::<usize>();
            check_room(8 * (length(key) + bytes))?;
            if bytes > LONG_ROW_BYTES {
                Allowance::default().spend_on_text(bytes, 0)?;
            }
            longest = longest.max(bytes);
            keys.check(key, listing.keys.get(number.wrapping_sub(1)), is_empty)?;
            listing.keys.push(key)?;
            if self.with_rowids {
                listing.rowids.push(row.get_ref(2)?)?;
            }
            if self.with_texts {
                self.show(row, &mut listing)?;
            }
            let mut read = || {
                let texts = texts(self.db, self.cells(row))?;
                let bytes: SmallVec<[&[u8]; 4]> = texts.iter().map(|it| it.as_bytes()).collect();
                let group = cells(row, FIRST_TEXT + self.width(), self.group_columns);
                if self.cells(row).all(is_blank) || !take(&bytes, groups.number(group)?)? {
                    return Ok(());
                }
                self.rank(row, &texts, &mut listing)?;
                push(&mut listing.taken, number as u32)
            };
            if let Err(error) = read() {
                self.skip(&mut listing, number, error)?;
            }
            // Reading a row already notices an interrupt.
            if number % 1024 == 0 {
                progress.tick(format_args!("{number} rows read"))?;
            }
        }
        check_room_to_compare([longest; 2]).map(|()| listing)
    }

    /// Treats a taken row as a bad one, for a search that finds out only later.
    pub fn reject(&self, listing: &mut RowList, number: u32, error: Error) -> Result<()> {
        self.skip(listing, listing.row(number), error)
    }

    fn skip(&self, listing: &mut RowList, row: usize, error: Error) -> Result<()> {
        let place = format!("row {} of {}", listing.key(row).describe(), self.table);
        listing.skip(row, &self.bad_rows.excuse(error, place)?)
    }

    fn cells<'r>(&self, row: &'r Row<'_>) -> impl Iterator<Item = ValueRef<'r>> {
        cells(row, FIRST_TEXT, self.width())
    }

    /// Keeps the row's text for the result. Bytes that are not UTF-8 show as U+FFFD.
    fn show(&self, row: &Row<'_>, listing: &mut RowList) -> Result<()> {
        let first = row.get_ref(FIRST_TEXT)?;
        if self.width() == 1 && !matches!(first, ValueRef::Text(_)) {
            return listing.texts.push(first);
        }
        listing.texts.push("".into())?;
        for (i, cell) in self.cells(row).enumerate() {
            listing.texts.append(if i > 0 { SEPARATOR } else { "" })?;
            let (ValueRef::Text(bytes) | ValueRef::Blob(bytes)) = cell else {
                listing
                    .texts
                    .append(&text(self.db, cell)?.unwrap_or_default())?;
                continue;
            };
            if let Ok(text) = str::from_utf8(bytes) {
                listing.texts.append(text)?;
                continue;
            }
            for chunk in bytes.utf8_chunks() {
                listing.texts.append(chunk.valid())?;
                if !chunk.invalid().is_empty() {
                    listing.texts.append("\u{FFFD}")?;
                }
            }
        }
        Ok(())
    }

    /// Keeps what the option `keep` judges the row by.
    fn rank(&self, row: &Row<'_>, texts: &[Cow<'_, str>], listing: &mut RowList) -> Result<()> {
        if matches!(self.keep, Keep::Longest | Keep::Shortest) {
            let characters = |text: &Cow<'_, str>| text.chars().count() as i64;
            let length = texts.iter().map(characters).sum();
            listing.ranks.push(ValueRef::Integer(length))
        } else if self.has_keep_by {
            // A CSV file's numbers arrive as text, and its missing values as empty text.
            listing.ranks.push(match row.get_ref(1)? {
                ValueRef::Text(b"") => ValueRef::Null,
                other => numeric(other),
            })
        } else {
            Ok(())
        }
    }
}

/// `count` values of a row, from the column `first`.
pub fn cells<'r>(
    row: &'r Row<'_>,
    first: usize,
    count: usize,
) -> impl ExactSizeIterator<Item = ValueRef<'r>> {
    (first..first + count).map(|i| row.get_ref(i).unwrap_or(ValueRef::Null))
}

/// Values as texts; NULL as an empty one.
pub fn texts<'r>(
    db: &Connection,
    cells: impl Iterator<Item = ValueRef<'r>>,
) -> Result<SmallVec<[Cow<'r, str>; 4]>> {
    cells
        .map(|cell| Ok(text(db, cell)?.unwrap_or_default()))
        .collect()
}
