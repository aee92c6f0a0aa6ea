//! The rows of one search, and what they say of their words and columns.

use super::cell_words::{Speller, names_amounts};
use super::row::{CellWord, Record, WordShape};
use crate::error::Result;
use crate::records::cells::Cells;
use crate::records::fields::ColumnKind;
use crate::records::intake::MAX_COLUMNS;
use crate::runtime::memory;
use crate::text::Key;
use foldhash::HashMap;
use std::ops::Range;

/// Rows that are imagined beside the real ones, so that a small table is not taken at its word:
/// of four rows, the two that share a name do not make it common.
const UNSEEN_ROWS: f32 = 200.0;
/// Rows are held in many small blocks, so free memory is checked after this many letters.
const LETTERS_BETWEEN_CHECKS: usize = 100_000;
const LIGHT_WEIGHT: f32 = 0.2;
/// A cell of more words than this describes a thing rather than names it.
const SHORT_CELL: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnContent {
    Words,
    /// Numbers and codes that are equal or else differ: years, postcodes, part numbers.
    Codes,
    /// Numbers that can be near each other: prices.
    Amounts,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct RecordColumn {
    pub content: ColumnContent,
    /// From 0 to 1: how well its values tell rows apart.
    pub rarity: f32,
    /// How far the logarithms of its numbers lie from their mean, as a rule.
    spread: f32,
}

/// The lengths of a row's vectors of letter groups.
#[derive(Debug)]
pub(super) struct Norms {
    pub row: f32,
    pub cells: Box<[f32]>,
}

pub(super) struct RecordTable {
    /// No two of one side and group are equal.
    pub rows: Vec<Record>,
    /// Where the rows of the second table start, if there is one.
    pub second: Option<u32>,
    pub columns: Vec<RecordColumn>,
    /// The column that names the thing.
    pub name: usize,
    pub norms: Vec<Norms>,
    word_rarity: Vec<f32>,
    gram_rarity: Vec<f32>,
}

/// From 0, for what every row of a large table holds, to 1.
pub(super) fn rarity(holders: u32, rows: usize) -> f32 {
    let rows = rows as f32 + UNSEEN_ROWS;
    (rows / holders.max(1) as f32).ln() / rows.ln()
}

/// The rows, and the number of their different words.
fn read_rows(cells: &Cells, tick: &mut dyn FnMut() -> Result<()>) -> Result<(Vec<Record>, usize)> {
    let (mut rows, mut speller, mut unchecked) = (Vec::new(), Speller::default(), 0);
    let mut words = HashMap::<Key, u32>::default();
    for at in 0..cells.rows() {
        let texts = Vec::from_iter((0..cells.width()).map(|column| cells.text(at, column)));
        let row = Record::read(&texts, &mut speller, |key| {
            memory::reserve_key(&mut words)?;
            let next = words.len() as u32;
            Ok(*words.entry(key).or_insert(next))
        })?;
        unchecked += row.letters.len() + 20;
        if unchecked > LETTERS_BETWEEN_CHECKS {
            tick()?;
            memory::headroom(std::mem::take(&mut unchecked))?;
        }
        memory::push(&mut rows, row)?;
    }
    Ok((rows, words.len()))
}

impl RecordTable {
    pub fn new(
        cells: &Cells,
        kinds: &[ColumnKind],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let (rows, words) = read_rows(cells, tick)?;
        // What follows takes no more than this, mostly in pieces too small to fail gently.
        memory::headroom(16 * words + 160 * rows.len())?;
        let (mut word_counts, mut gram_counts) = (vec![0; words], vec![0; 1 << 16]);
        for row in &rows {
            let ids = |at: &u16| row.words[usize::from(*at)].id;
            for equal in row.by_id.chunk_by(|a, b| ids(a) == ids(b)) {
                word_counts[ids(&equal[0]) as usize] += 1;
            }
            for gram in &row.grams {
                gram_counts[usize::from(gram.id)] += 1;
            }
        }
        let rarities = |counts: Vec<u32>| counts.iter().map(|&n| rarity(n, rows.len())).collect();
        let column = |(at, &kind): (usize, &ColumnKind)| {
            let is_named = cells.names.iter().any(|names| names_amounts(&names[at]));
            RecordColumn::of(&rows, at, is_named || kind == ColumnKind::Amount)
        };
        let columns: Vec<_> = kinds.iter().enumerate().map(column).collect();
        let mut table = Self {
            word_rarity: rarities(word_counts),
            gram_rarity: rarities(gram_counts),
            name: name_column(&columns),
            norms: Vec::new(),
            columns,
            rows,
            second: cells.has_two_tables().then_some(cells.twins.len() as u32),
        };
        table.norms = table.rows.iter().map(|row| table.norms_of(row)).collect();
        Ok(table)
    }

    /// The rows of the first table and of the second, which for one table are the same.
    pub fn sides(&self) -> [Range<u32>; 2] {
        let count = self.rows.len() as u32;
        [
            0..self.second.unwrap_or(count),
            self.second.unwrap_or(0)..count,
        ]
    }

    /// The number of different words.
    pub fn words(&self) -> usize {
        self.word_rarity.len()
    }

    pub fn rarity(&self, word: &CellWord) -> f32 {
        let rarity = self.word_rarity[word.id as usize];
        rarity
            * if word.class.is_light() {
                LIGHT_WEIGHT
            } else {
                1.0
            }
    }

    /// How much each word of a cell counts, so that a long description cannot drown a name.
    pub fn emphasis(&self, row: &Record) -> [f32; MAX_COLUMNS] {
        let mut emphasis = [0.0; MAX_COLUMNS];
        for (at, cell) in row.cells.iter().enumerate() {
            emphasis[at] = match self.columns[at].content {
                _ if at == self.name => 1.0,
                ColumnContent::Amounts if cell.number.is_some() => 0.05,
                _ => (SHORT_CELL as f32 / 2.0 / cell.words().len().max(1) as f32).min(0.8),
            };
        }
        emphasis
    }

    /// Whether a word of the cell that the other row lacks is worth notice.
    pub fn is_telling(&self, row: &Record, column: usize) -> bool {
        let is_short = row.cells[column].words().len() <= SHORT_CELL;
        column == self.name || is_short && self.columns[column].content != ColumnContent::Amounts
    }

    fn norms_of(&self, row: &Record) -> Norms {
        let emphasis = self.emphasis(row);
        let (mut whole, mut cells) = (0.0, vec![0.0_f32; row.cells.len()]);
        for gram in &row.grams {
            let square = self.gram_rarity[usize::from(gram.id)].powi(2);
            whole += square * strongest(&emphasis, gram.columns).powi(2);
            members(gram.columns).for_each(|column| cells[column] += square);
        }
        Norms {
            row: f32::sqrt(whole),
            cells: cells.into_iter().map(f32::sqrt).collect(),
        }
    }

    /// The cosines of two rows' letter groups: of the whole rows, and of each column.
    pub fn cosines(&self, a: u32, b: u32) -> (f32, [f32; MAX_COLUMNS]) {
        let [x, y] = [a, b].map(|row| &self.rows[row as usize]);
        let (emphasis_x, emphasis_y) = (self.emphasis(x), self.emphasis(y));
        let (mut whole, mut cells) = (0.0, [0.0; MAX_COLUMNS]);
        let (mut i, mut j) = (0, 0);
        while let (Some(p), Some(q)) = (x.grams.get(i), y.grams.get(j)) {
            if p.id == q.id {
                let square = self.gram_rarity[usize::from(p.id)].powi(2);
                let emphasis =
                    strongest(&emphasis_x, p.columns) * strongest(&emphasis_y, q.columns);
                whole += square * emphasis;
                members(p.columns & q.columns).for_each(|column| cells[column] += square);
            }
            i += usize::from(p.id <= q.id);
            j += usize::from(p.id >= q.id);
        }
        let [x, y] = [a, b].map(|row| &self.norms[row as usize]);
        for ((cell, x), y) in cells.iter_mut().zip(&x.cells).zip(&y.cells) {
            *cell = share(*cell, x * y);
        }
        (share(whole, x.row * y.row), cells)
    }
}

/// `part / whole`, or 0 if there is nothing.
pub(super) fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn members(mut columns: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (columns != 0).then_some(columns.trailing_zeros() as usize);
        columns &= columns.wrapping_sub(1);
        lowest
    })
}

fn strongest(emphasis: &[f32; MAX_COLUMNS], columns: u16) -> f32 {
    members(columns).fold(0.0, |most, column| emphasis[column].max(most))
}

impl RecordColumn {
    fn of(rows: &[Record], at: usize, is_amount: bool) -> Self {
        let mut values = HashMap::<Key, u32>::default();
        let (mut filled, mut coded, mut amounts) = (0, 0, 0);
        for row in rows.iter().filter(|row| !row.cells[at].is_blank()) {
            *values.entry(Key::of_bytes(row.letters_in(at))).or_default() += 1;
            let (words, number) = (row.words_in(at), row.cells[at].number);
            filled += 1;
            coded += usize::from(words.iter().all(|word| word.shape != WordShape::Letters));
            amounts += usize::from(number.is_some_and(|number| is_amount || number.is_amount));
        }
        let mut counts: Vec<_> = values.into_values().collect();
        counts.sort_unstable();
        let rarities = counts.iter().map(|&n| n as f32 * rarity(n, filled));
        // A column that is mostly blank tells few rows apart.
        let rarity = share(rarities.sum(), filled.max(rows.len() / 2) as f32);
        let content = if amounts * 5 > filled {
            ColumnContent::Amounts
        } else if coded * 2 > filled {
            ColumnContent::Codes
        } else {
            ColumnContent::Words
        };
        let logarithms = rows.iter().filter_map(|row| row.cells[at].number);
        let logarithms = logarithms.map(|number| (number.value.abs() + 0.01).ln());
        let count = logarithms.clone().count() as f64;
        let mean = logarithms.clone().sum::<f64>() / count;
        let deviations = logarithms.map(|x| (x - mean).abs()).sum::<f64>();
        Self {
            content,
            rarity,
            // A few rows are not taken at their word here either.
            spread: ((deviations + 3.0) / (count + 3.0)).clamp(0.2, 1.0) as f32,
        }
    }

    /// From 0 to 1: how far apart two of its numbers are. A fifth is little for prices, and much
    /// for the lengths of songs.
    pub fn gap(&self, a: f32, b: f32) -> f32 {
        share((a - b).abs(), a.abs().max(b.abs()) * self.spread).min(1.0)
    }
}

/// The first column of words that tells rows apart nearly as well as any.
fn name_column(columns: &[RecordColumn]) -> usize {
    let merit = |column: &RecordColumn| match column.content {
        ColumnContent::Words => column.rarity,
        ColumnContent::Codes => column.rarity / 2.0,
        ColumnContent::Amounts => 0.0,
    };
    let best = columns.iter().map(merit).fold(0.0, f32::max);
    (columns.iter())
        .position(|column| merit(column) >= 0.75 * best)
        .unwrap_or(0)
}
