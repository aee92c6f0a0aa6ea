//! Differences between two names that make another thing, however much else agrees.

use super::cell_words::RecordWordClass;
use super::coverage::{Coverage, WordMatch, denies, digits};
use super::features::Comparison;
use super::row::{CellWord, Record, WordShape};
use super::table::{ColumnContent, RecordTable};
use crate::records::fields::are_two_people;
use smallvec::SmallVec;

/// The most words of one name that are set against those of the other.
const MAX_LEFT: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ProductConflict {
    /// Two words of which a thing has one: `XL` and `XXL`, `salted` and `unsalted`.
    Variant,
    /// `250 g` and `500 g`.
    Quantity,
    /// `Part I` and `Part II`.
    Number,
    /// `LP-2140` and `LP-2160`.
    Code,
    GivenName,
}

impl ProductConflict {
    /// Explanations show it and stored models refer to it.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Variant => "another variant",
            Self::Quantity => "another size",
            Self::Number => "another number",
            Self::Code => "another part number",
            Self::GivenName => "another given name",
        }
    }
}

/// A word of a name that the other row lacks.
struct LeftWord<'a> {
    word: &'a CellWord,
    spelling: &'a [u8],
    found: WordMatch,
    /// The ids of the words on either side of it.
    neighbours: [Option<u32>; 2],
}

fn left_words<'a>(
    row: &'a Record,
    coverage: &Coverage,
    column: usize,
) -> SmallVec<[LeftWord<'a>; 4]> {
    let words = row.cells[column].words();
    let id = |at: usize| words.contains(&at).then(|| row.words[at].id);
    let left = words.clone().filter(|&at| coverage[at].is_missing());
    let left = left.take(MAX_LEFT).map(|at| LeftWord {
        word: &row.words[at],
        spelling: row.spelling(&row.words[at]),
        found: coverage[at],
        neighbours: [id(at.wrapping_sub(1)), id(at + 1)],
    });
    left.collect()
}

/// `are_alone` tells that neither name has another word of its own.
fn between(a: &LeftWord<'_>, b: &LeftWord<'_>, are_alone: bool) -> Option<ProductConflict> {
    let is_in_place = (a.neighbours.iter().zip(b.neighbours)).any(|(&x, y)| x == y && x.is_some());
    let text = |spelling| str::from_utf8(spelling).unwrap_or_default();
    match (a.word.class, b.word.class, a.word.shape, b.word.shape) {
        (RecordWordClass::Edition, RecordWordClass::Edition, ..) => Some(ProductConflict::Variant),
        (RecordWordClass::Choice(x), RecordWordClass::Choice(y), ..) if x == y => {
            Some(ProductConflict::Variant)
        }
        (RecordWordClass::Quantity(x), RecordWordClass::Quantity(y), ..) if x == y => {
            Some(ProductConflict::Quantity)
        }
        (.., WordShape::Number, WordShape::Number) if is_in_place => Some(ProductConflict::Number),
        (.., WordShape::Code, WordShape::Code) => {
            let are_altered = a.found == WordMatch::Altered && b.found == WordMatch::Altered;
            (are_altered && (are_alone || digits(a.spelling).ne(digits(b.spelling))))
                .then_some(ProductConflict::Code)
        }
        _ if are_alone && is_in_place && a.spelling.len() + b.spelling.len() == 2 => {
            Some(ProductConflict::Variant)
        }
        _ if denies(a.spelling, b.spelling) || denies(b.spelling, a.spelling) => {
            Some(ProductConflict::Variant)
        }
        _ if is_in_place && are_two_people(text(a.spelling), text(b.spelling)) => {
            Some(ProductConflict::GivenName)
        }
        _ => None,
    }
}

/// Two names that are equal but for one word, which makes another model: `Phone 15` and `Phone 15
/// Pro`, or in one table `DX200` and `DX200S`. Two shops often end one code differently.
fn extension(
    table: &RecordTable,
    rows: [&Record; 2],
    coverage: &[Coverage; 2],
) -> Option<ProductConflict> {
    let [x, y] = [0, 1].map(|side| {
        let words = rows[side].cells[table.name].words();
        let unequal = words.filter(|&at| coverage[side][at] != WordMatch::Whole);
        let unequal = unequal.map(|at| (&rows[side].words[at], coverage[side][at]));
        unequal.take(2).collect::<SmallVec<[_; 2]>>()
    });
    match (&x[..], &y[..]) {
        ([], [(word, found)]) | ([(word, found)], []) => match word.class {
            RecordWordClass::Edition if found.is_missing() => Some(ProductConflict::Variant),
            _ => (word.shape == WordShape::Code
                && *found == WordMatch::InPart
                && table.second.is_none())
            .then_some(ProductConflict::Code),
        },
        ([a], [b]) if table.second.is_none() => {
            let are_codes = a.0.shape == WordShape::Code && b.0.shape == WordShape::Code;
            (are_codes && a.1 != WordMatch::Not).then_some(ProductConflict::Code)
        }
        _ => None,
    }
}

pub(super) fn find(
    table: &RecordTable,
    rows: [&Record; 2],
    comparison: &Comparison,
) -> Option<ProductConflict> {
    let coverage = &comparison.coverage;
    let replaced = (0..table.columns.len()).find_map(|column| {
        // Beside the name, a column counts if it holds nothing but a size, a colour or a code.
        let is_single = rows.iter().all(|row| row.cells[column].words().len() <= 2);
        if column != table.name
            && (!is_single || table.columns[column].content == ColumnContent::Amounts)
        {
            return None;
        }
        let [x, y] = [0, 1].map(|side| left_words(rows[side], &coverage[side], column));
        let mut pairs = x.iter().flat_map(|a| y.iter().map(move |b| (a, b)));
        pairs.find_map(|(a, b)| {
            let are_alone = x.len() == 1 && y.len() == 1;
            between(a, b, are_alone).filter(|conflict| match conflict {
                ProductConflict::GivenName => column == table.name,
                // Two sellers of one part number describe it with other figures.
                ProductConflict::Number => {
                    are_alone || comparison.features.part_number_shared < 0.7
                }
                _ => true,
            })
        })
    });
    replaced.or_else(|| extension(table, rows, coverage))
}
