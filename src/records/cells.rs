//! The texts of the distinct rows of one table, or of two.

use crate::error::Result;
use crate::runtime::memory;
use std::ops::Range;

/// The most bytes of a cell that are kept, and that a column with a kind reads.
const MAX_CELL: usize = 24_000;
const MAX_FIELD: usize = 200;

#[derive(Default)]
pub(super) struct Cells {
    /// For each table, the names of its columns in lower case.
    pub names: Vec<Vec<String>>,
    text: String,
    ends: Vec<usize>,
    /// For each row. Only rows of one group are compared.
    pub groups: Vec<u32>,
    /// For each row of the first of two tables, the equal row of the second.
    pub twins: Vec<Option<u32>>,
}

fn cut(text: &str, bytes: usize) -> &str {
    let mut ends = (0..=bytes.min(text.len())).rev();
    &text[..ends.find(|&end| text.is_char_boundary(end)).unwrap_or(0)]
}

impl Cells {
    pub fn new(names: &[Vec<String>]) -> Self {
        Self {
            names: names.to_vec(),
            ..Self::default()
        }
    }

    pub fn push(&mut self, texts: &[&str], group: u32) -> Result<()> {
        for text in texts.iter().map(|text| cut(text.trim(), MAX_CELL)) {
            if self.text.capacity() - self.text.len() < text.len() {
                (self.text.try_reserve(text.len())).map_err(memory::exhausted)?;
                memory::headroom(0)?;
            }
            self.text.push_str(text);
            memory::push(&mut self.ends, self.text.len())?;
        }
        memory::push(&mut self.groups, group)
    }

    pub fn rows(&self) -> usize {
        self.groups.len()
    }

    pub fn width(&self) -> usize {
        self.names[0].len()
    }

    pub fn has_two_tables(&self) -> bool {
        self.names.len() == 2
    }

    /// The rows of the first table and of the second, which for one table are the same.
    pub fn sides(&self) -> [Range<usize>; 2] {
        match self.has_two_tables() {
            true => [0..self.twins.len(), self.twins.len()..self.rows()],
            false => [0..self.rows(), 0..self.rows()],
        }
    }

    /// 0 for a row of the first of two tables, and otherwise 1.
    pub fn side_of(&self, row: usize) -> usize {
        usize::from(row >= self.twins.len())
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        let at = row * self.width() + column;
        &self.text[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    /// As much of a cell as a name or an address can take.
    pub fn start_of(&self, row: usize, column: usize) -> &str {
        cut(self.text(row, column), MAX_FIELD)
    }

    /// Whether two rows are equal but for case and spacing. The lower comes first.
    pub fn are_equal(&self, [a, b]: [u32; 2]) -> bool {
        a == b || self.twins.get(a as usize) == Some(&Some(b))
    }

    /// The equal rows of two tables.
    pub fn equal_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(&self.twins).filter_map(|(a, b)| Some([a, (*b)?]))
    }
}
