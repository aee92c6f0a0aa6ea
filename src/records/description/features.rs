//! What two rows show by themselves, without regard to their rivals.

use super::cell_words::RecordWordClass;
use super::coverage::{Coverage, WordMatch, cover, replaced};
use super::row::{CellWord, Record, WordShape};
use super::table::{ColumnContent, RecordTable, share};
use crate::records::intake::MAX_COLUMNS;

/// The most words of one name that are looked at singly for being left over.
const MAX_LEFT: usize = 20;

/// Declares a struct of features, with their names and which way each may move the score: 1 for up,
/// -1 for down and 0 for either. Stored models refer to the names, so a name keeps its meaning.
macro_rules! features {
    ($(#[$about:meta])* $set:ident { $($(#[$doc:meta])* $name:ident: $sign:literal,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, Default)]
        pub(crate) struct $set { $($(#[$doc])* pub $name: f32,)* }

        impl $set {
            pub const SIGNS: &[(&str, i8)] = &[$((stringify!($name), $sign)),*];

            pub fn values(&self) -> [f32; Self::SIGNS.len()] {
                [$(self.$name),*]
            }
        }
    };
}
pub(super) use features;

features! {
    /// `both` is the lesser of the two rows' values, and `either` the greater. What is `left` is
    /// in one row and not in the other.
    Pair {
        /// The cosine of the letter groups.
        letters: 1,
        /// The share of a row's words, by rarity, that the other has.
        covered_both: 1,
        covered_either: 1,
        shared: 1,
        rarest_shared: 1,
        left_both: -1,
        left_either: -1,
        name_letters: 1,
        name_covered_both: 1,
        name_covered_either: 1,
        name_shared: 1,
        name_left_both: -1,
        name_left_either: -1,
        name_rarest_left_both: -1,
        name_rarest_left_either: -1,
        /// The rarity of a word that stands where the other name has another.
        name_replaced: -1,
        name_start_found: 1,
        /// The share that was found only as shortened, misspelt or in part.
        name_guessed: -1,
        name_blank: 0,
        name_length: 0,
        /// A code counts by its rarity and its length.
        code_shared: 1,
        code_in_part: 1,
        code_altered: -1,
        codes_left_both: -1,
        codes_left_either: -1,
        /// Codes that name one thing, unlike a postcode or a telephone number.
        part_number_shared: 1,
        part_numbers_left_both: -1,
        name_numbers_left_both: -1,
        name_numbers_left_either: -1,
        numbers_left_both: -1,
        name_initials_left_both: -1,
        name_initials_left_either: -1,
        /// Words of these classes of `words.txt`.
        variants_left_both: -1,
        variants_left_either: -1,
        streets_left_both: -1,
        /// The other columns that both rows fill, each weighed by how well it tells rows apart.
        columns_agree: 1,
        columns_differ: -1,
        best_column: 1,
        worst_column: -1,
        column_replaced: -1,
        code_column_agrees: 1,
        code_column_differs: -1,
        amount_near: 1,
        amount_far: -1,
        table_size: 0,
    }
}

pub(super) struct Comparison {
    pub features: Pair,
    /// From 0 to 1 for each column; none where a row is blank.
    pub columns: [Option<f32>; MAX_COLUMNS],
    pub coverage: [Coverage; 2],
}

impl Comparison {
    /// The words of either name that the other row lacks. `rows` are those that were compared.
    pub fn left_words<'a>(
        &self,
        table: &'a RecordTable,
        rows: [u32; 2],
    ) -> impl Iterator<Item = (&'a Record, &'a CellWord)> {
        rows.into_iter()
            .zip(&self.coverage)
            .flat_map(|(row, coverage)| {
                let row = &table.rows[row as usize];
                let left = row.cells[table.name]
                    .words()
                    .filter(|&at| coverage[at].is_missing());
                left.take(MAX_LEFT).map(move |at| (row, &row.words[at]))
            })
    }
}

/// Sums over some of a row's words, each weighed by its rarity.
#[derive(Debug, Clone, Copy, Default)]
struct RaritySums {
    all: f32,
    found: f32,
    left: f32,
    guessed: f32,
    rarest_left: f32,
}

impl RaritySums {
    fn add(&mut self, weight: f32, found: WordMatch) {
        self.all += weight;
        self.found += weight * found.credit();
        if found.is_missing() {
            self.left += weight;
            self.rarest_left = self.rarest_left.max(weight);
        } else if found != WordMatch::Whole {
            self.guessed += weight;
        }
    }

    fn covered(&self) -> f32 {
        share(self.found, self.all)
    }
}

/// What one row finds of itself in the other.
#[derive(Debug, Default)]
struct RowSide {
    row: RaritySums,
    cells: [RaritySums; MAX_COLUMNS],
    rarest_shared: f32,
    name_start_found: f32,
    code_shared: f32,
    code_in_part: f32,
    code_altered: f32,
    codes_left: f32,
    part_number_shared: f32,
    part_numbers_left: f32,
    name_numbers_left: f32,
    numbers_left: f32,
    name_initials_left: f32,
    variants_left: f32,
    streets_left: f32,
}

impl RowSide {
    fn of(table: &RecordTable, row: &Record, other: &Record, coverage: &[WordMatch]) -> Self {
        let (mut side, emphasis) = (Self::default(), table.emphasis(row));
        let raise = |most: &mut f32, value: f32| *most = most.max(value);
        for (word, &found) in row.words.iter().zip(coverage) {
            let (column, rarity) = (usize::from(word.column), table.rarity(word));
            let (is_name, length) = (column == table.name, word.span().len());
            side.cells[column].add(rarity, found);
            // A blank is no disagreement.
            if found.is_missing() && other.cells[column].is_blank() && !is_name {
                continue;
            }
            side.row.add(rarity * emphasis[column], found);
            let strength = rarity * (length as f32 / 8.0).min(1.0);
            let is_code = word.shape == WordShape::Code;
            if !table.is_telling(row, column) {
                continue;
            }
            let has_letter = || row.spelling(word).iter().any(u8::is_ascii_alphabetic);
            if is_code && (length >= 5 && has_letter() || length >= 6 && is_name) {
                raise(&mut side.part_number_shared, rarity * found.credit());
                raise(
                    &mut side.part_numbers_left,
                    rarity * f32::from(found.is_missing()),
                );
            }
            match found {
                WordMatch::Whole if is_code => raise(&mut side.code_shared, strength),
                WordMatch::InPart if is_code => raise(&mut side.code_in_part, strength),
                WordMatch::Altered => raise(&mut side.code_altered, strength),
                _ => {}
            }
            if !found.is_missing() {
                raise(&mut side.rarest_shared, rarity * found.credit());
                continue;
            }
            if is_code {
                raise(&mut side.codes_left, strength);
            }
            let is_numeric = word.shape == WordShape::Number || is_code && length <= 5;
            side.numbers_left += f32::from(is_numeric && !is_name);
            side.name_numbers_left += f32::from(is_numeric && is_name);
            side.name_initials_left += f32::from(is_name && !is_numeric && length == 1);
            side.variants_left += f32::from(word.class.is_variant() && length > 1);
            side.streets_left += f32::from(word.class == RecordWordClass::Street);
        }
        let mut name = row.cells[table.name].words();
        let start = name.find(|&at| !row.words[at].class.is_light());
        side.name_start_found = start.map_or(0.0, |at| coverage[at].credit());
        side
    }
}

pub(super) fn compare(table: &RecordTable, a: u32, b: u32) -> Comparison {
    let (letters, cosines) = table.cosines(a, b);
    let [a, b] = [a, b].map(|row| &table.rows[row as usize]);
    let coverage = cover(a, b);
    let (x, y) = (
        RowSide::of(table, a, b, &coverage[0]),
        RowSide::of(table, b, a, &coverage[1]),
    );
    let both = |value: &dyn Fn(&RowSide) -> f32| value(&x).min(value(&y));
    let either = |value: &dyn Fn(&RowSide) -> f32| value(&x).max(value(&y));
    let (name, replaced) = (
        table.name,
        replaced([a, b], &coverage, |word| table.rarity(word)),
    );
    let mut features = Pair {
        letters,
        covered_both: both(&|side| side.row.covered()),
        covered_either: either(&|side| side.row.covered()),
        shared: both(&|side| side.row.found).min(12.0).ln_1p(),
        rarest_shared: both(&|side| side.rarest_shared),
        left_both: both(&|side| side.row.left).ln_1p(),
        left_either: either(&|side| side.row.left).ln_1p(),
        name_letters: cosines[name],
        name_covered_both: both(&|side| side.cells[name].covered()),
        name_covered_either: either(&|side| side.cells[name].covered()),
        name_shared: both(&|side| side.cells[name].found).min(8.0).ln_1p(),
        name_left_both: both(&|side| side.cells[name].left).ln_1p(),
        name_left_either: either(&|side| side.cells[name].left).ln_1p(),
        name_rarest_left_both: both(&|side| side.cells[name].rarest_left),
        name_rarest_left_either: either(&|side| side.cells[name].rarest_left),
        name_replaced: replaced[name],
        name_start_found: (x.name_start_found + y.name_start_found) / 2.0,
        name_guessed: either(&|side| share(side.cells[name].guessed, side.cells[name].all)),
        name_blank: f32::from(a.cells[name].is_blank() || b.cells[name].is_blank()),
        name_length: either(&|side| side.cells[name].all).min(12.0).ln_1p(),
        code_shared: either(&|side| side.code_shared),
        code_in_part: either(&|side| side.code_in_part),
        code_altered: both(&|side| side.code_altered),
        codes_left_both: both(&|side| side.codes_left),
        codes_left_either: either(&|side| side.codes_left),
        part_number_shared: either(&|side| side.part_number_shared),
        part_numbers_left_both: both(&|side| side.part_numbers_left),
        name_numbers_left_both: both(&|side| side.name_numbers_left).min(1.0),
        name_numbers_left_either: either(&|side| side.name_numbers_left).min(2.0) / 2.0,
        numbers_left_both: both(&|side| side.numbers_left).min(2.0) / 2.0,
        name_initials_left_both: both(&|side| side.name_initials_left).min(1.0),
        name_initials_left_either: either(&|side| side.name_initials_left).min(1.0),
        variants_left_both: both(&|side| side.variants_left).min(1.0),
        variants_left_either: either(&|side| side.variants_left).min(1.0),
        streets_left_both: both(&|side| side.streets_left).min(1.0),
        table_size: (table.rows.len().min(5000) as f32).ln() / 8.0,
        ..Pair::default()
    };
    let mut columns = [None; MAX_COLUMNS];
    for (at, column) in table.columns.iter().enumerate() {
        let (p, q) = (&a.cells[at], &b.cells[at]);
        if p.is_blank() || q.is_blank() {
            continue;
        }
        if let (ColumnContent::Amounts, Some(p), Some(q)) = (column.content, p.number, q.number) {
            let gap = column.gap(p.value as f32, q.value as f32);
            features.amount_near = features.amount_near.max(column.rarity * (1.0 - 4.0 * gap));
            features.amount_far = features.amount_far.max(column.rarity * gap);
            columns[at] = Some(1.0 - gap.sqrt());
            continue;
        }
        let covered = either(&|side| side.cells[at].covered());
        let least = both(&|side| side.cells[at].covered());
        let alike = (2.0 * covered + least + cosines[at]) / 4.0;
        columns[at] = Some(alike);
        if at != name && table.is_telling(a, at) && table.is_telling(b, at) {
            features.add_column(column.content, column.rarity, alike);
            features.column_replaced = features.column_replaced.max(column.rarity * replaced[at]);
        }
    }
    features.columns_agree = features.columns_agree.ln_1p();
    features.columns_differ = features.columns_differ.ln_1p();
    Comparison {
        features,
        columns,
        coverage,
    }
}

impl Pair {
    fn add_column(&mut self, content: ColumnContent, rarity: f32, alike: f32) {
        let agrees = rarity * (2.0 * alike - 1.0).max(0.0);
        let differs = rarity * (1.0 - alike / 0.7).max(0.0);
        self.columns_agree += agrees;
        self.columns_differ += differs;
        let (best, worst) = match content {
            ColumnContent::Codes => (&mut self.code_column_agrees, &mut self.code_column_differs),
            _ => (&mut self.best_column, &mut self.worst_column),
        };
        *best = best.max(agrees);
        *worst = worst.max(differs);
    }
}
