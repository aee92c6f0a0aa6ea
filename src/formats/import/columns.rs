//! Word lists in columns, as people type them and spreadsheets save them.

use super::entries::{ListItem, Place, Sink};
use super::source::Lines;
use crate::Result;
use crate::text::fold;
use std::io::{Cursor, SeekFrom};

/// In order of preference: a list with tabs may well have commas in its words.
const SEPARATORS: [u8; 6] = *b"\t;,|= ";
/// A first row that is made of these, with any digits, is a header.
const COLUMN_NAMES: [&str; 26] = [
    "a",
    "b",
    "word",
    "term",
    "phrase",
    "paraphrase",
    "synonym",
    "source",
    "target",
    "from",
    "to",
    "left",
    "right",
    "first",
    "second",
    "original",
    "replacement",
    "alias",
    "variant",
    "canonical",
    "column",
    "col",
    "stop",
    "stopword",
    "token",
    "text",
];

/// What the user says about a list's rows.
#[derive(Debug, Clone, Default)]
pub struct ListLayout {
    /// Whether the first row names the columns. Left out, its words decide.
    pub header: Option<bool>,
    /// The columns that hold the words, from 1. Left out, there must be no others.
    pub columns: Option<Vec<usize>>,
}

/// A further column could be an id, a note or one more word, so the user must say.
pub fn wrong_width(expected: usize, found: usize) -> String {
    let (columns, example, format) = match expected {
        1 => ("1 column", "[1]", "snowball"),
        _ => ("2 columns", "[1,2]", "solr"),
    };
    let cure = match found > expected {
        true => format!(
            r#"; choose with an option such as {{"columns":{example}}}, or give {{"format":"{format}"}}"#
        ),
        false => String::new(),
    };
    format!("expected {columns}, found {found}{cure}")
}

/// Hands `row` each line that is not blank, a comment or the header, with its folded cells.
pub fn read(
    lines: Lines,
    mut splitter: Splitter,
    layout: &ListLayout,
    sink: &mut Sink<'_>,
    mut row: impl FnMut(&str, &[String], Place, &mut Sink<'_>) -> Result<bool>,
) -> Result<()> {
    let mut header = layout.header;
    lines.each_text(|line, place| {
        let cells = splitter.cells(line, layout.columns.as_deref());
        let is_row = cells.len() == splitter.columns;
        let mut is_header = || {
            header
                .replace(false)
                .unwrap_or_else(|| names_columns(&cells))
        };
        if cells.is_empty() {
            sink(place, ListItem::Blank)
        } else if is_comment(line) {
            sink(place, ListItem::Skipped("a comment"))
        } else if is_row && is_header() {
            let reason = r#"taken for a header; the option {"header":false} keeps it"#;
            sink(place, ListItem::Skipped(reason))
        } else {
            row(line, &cells, place, sink)
        }
    })
}

/// A comment, or the line in which a spreadsheet names its separator. `#tag` is a word, and so is
/// the `#` of `#,number`.
pub fn is_comment(line: &str) -> bool {
    match line.trim_start_matches([' ', '"']).strip_prefix('#') {
        Some(rest) => {
            let is_cell = rest.starts_with(|c: char| c.is_alphanumeric() || "\t;,|\"".contains(c));
            !is_cell || !rest.contains(char::is_alphanumeric)
        }
        None => line.starts_with("sep=") && line.len() == 5,
    }
}

/// Whether folded cells read as a header.
pub fn names_columns(cells: &[String]) -> bool {
    let is_name = |cell: &String| {
        let mut words = cell
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .peekable();
        words.peek().is_some()
            && words.all(|word| COLUMN_NAMES.contains(&word.trim_end_matches('s')))
    };
    // Some names are also common entries, such as the stop word `a` or the pair `first`, `original`.
    let is_sure = |cell: &String| {
        ["word", "term", "synonym", "phrase", "col"]
            .iter()
            .any(|name| cell.contains(name))
    };
    let usual = [
        ["a", "b"],
        ["source", "target"],
        ["from", "to"],
        ["left", "right"],
        ["first", "second"],
        ["original", "replacement"],
    ];
    cells.iter().all(is_name) && cells.iter().any(is_sure) || usual.iter().any(|pair| pair == cells)
}

/// Splits one line at a time, so that a stray quote spoils only its own line.
pub struct Splitter {
    reader: csv::Reader<Cursor<Vec<u8>>>,
    record: csv::StringRecord,
    columns: usize,
}

impl Splitter {
    fn new(separator: u8, columns: usize) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(separator)
            .has_headers(false)
            .flexible(true);
        Self {
            reader: builder.from_reader(Cursor::default()),
            record: csv::StringRecord::new(),
            columns,
        }
    }

    /// With the first separator that most lines of `sample` hold, or else that any does.
    pub fn fitting(sample: &[String], columns: usize) -> Self {
        let rows: Vec<_> = sample.iter().filter(|line| !is_comment(line)).collect();
        let lines_with = |separator: u8| {
            rows.iter()
                .filter(|line| line.trim_matches(' ').contains(char::from(separator)))
                .count()
        };
        let common = SEPARATORS
            .into_iter()
            .find(|&separator| 2 * lines_with(separator) > rows.len());
        let any = || {
            SEPARATORS
                .into_iter()
                .find(|&separator| lines_with(separator) > 0)
        };
        Self::new(common.or_else(any).unwrap_or(b'\t'), columns)
    }

    /// Those of the `chosen` cells, or of all, that are not blank, folded.
    fn cells(&mut self, line: &str, chosen: Option<&[usize]>) -> Vec<String> {
        *self.reader.get_mut() = Cursor::new(line.trim_start_matches(' ').into());
        let read = self
            .reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new());
        if !read
            .and_then(|()| self.reader.read_record(&mut self.record))
            .unwrap_or(false)
        {
            return Vec::new();
        }
        (1..)
            .zip(&self.record)
            .filter(|(column, _)| chosen.is_none_or(|chosen| chosen.contains(column)))
            .map(|(_, cell)| unquote(cell))
            .map(fold)
            .filter(|cell| !cell.is_empty())
            .collect()
    }
}

/// After `, ` a quote is part of the cell by the rules of CSV, but not by its writer's intent.
fn unquote(cell: &str) -> &str {
    let quoted = cell
        .strip_prefix(' ')
        .map(str::trim)
        .and_then(|cell| cell.strip_prefix('"')?.strip_suffix('"'));
    quoted.unwrap_or(cell)
}
