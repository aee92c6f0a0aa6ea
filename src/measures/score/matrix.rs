//! The similarity of each term of one text to each term of another.

use crate::analysis::Item;
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word_cache::WordCache;
use smallvec::SmallVec;
use std::array::from_fn;

/// How many cells are handled at once. The last row is followed by as many spare ones.
pub(super) const LANES: usize = 8;
type Lanes = [i16; LANES];
/// A value for each term, padded to whole [`Lanes`].
pub(super) type BestMatches = SmallVec<[Lanes; 8]>;

/// Cosines times [`kernel::ONE`], with a row for each term of the first text.
///
/// Pairs of ordinary sentences need no heap.
#[derive(Debug, Default)]
pub(super) struct Matrix {
    cells: SmallVec<[i16; 1024]>,
    rows: usize,
    columns: usize,
}

impl Matrix {
    /// Replaces the contents by the similarities of these terms.
    pub fn fill(&mut self, words: &WordCache, a: &[Item], b: &[Item]) {
        let direction = |item: &Item| &*words[item.word].direction;
        let mut directions = SmallVec::<[&Direction; 96]>::new();
        directions.extend(a.iter().map(direction));
        directions.extend(b.iter().map(direction));
        let (rows, columns) = directions.split_at(a.len());
        (self.rows, self.columns) = (a.len(), b.len());
        let size = a.len() * b.len();
        self.cells.clear();
        self.cells.extend(std::iter::repeat_n(0, size + LANES));
        kernel::matrix(rows, columns, &mut self.cells[..size]);
    }

    /// The best match of each row and of each column, or 0.
    ///
    /// A match loses a quarter of what it falls short of its partner's own best, so that one word
    /// cannot fully stand for several different ones.
    pub(super) fn best_matches(&self) -> [BestMatches; 2] {
        let plain = self.maxima(|cells, _, _| [cells; 2]);
        let discounted = |cell: i16, rival: i16| cell - ((rival - cell) >> 2);
        let of_rows = plain[0].as_flattened();
        self.maxima(|cells, row, block| {
            let (of_row, of_columns) = (of_rows[row], plain[1][block]);
            [
                from_fn(|k| discounted(cells[k], of_columns[k])),
                from_fn(|k| discounted(cells[k], of_row)),
            ]
        })
    }

    /// The maximum along each row of the first of `values`, and along each column of the second.
    /// It is given cells that are 0 where negative or past the row's end, their row and their block.
    #[inline]
    fn maxima(&self, values: impl Fn(Lanes, usize, usize) -> [Lanes; 2]) -> [BestMatches; 2] {
        let zeros = |count: usize| BestMatches::from_elem([0; LANES], count.div_ceil(LANES));
        let (mut of_rows, mut of_columns) = (zeros(self.rows), zeros(self.columns));
        let (all, blocks) = (&self.cells[..], &mut of_columns[..]);
        for (row, best) in of_rows.as_flattened_mut()[..self.rows]
            .iter_mut()
            .enumerate()
        {
            let mut along = [0; LANES];
            for (block, down) in blocks.iter_mut().enumerate() {
                let cells = &all[row * self.columns + block * LANES..][..LANES];
                let left = (self.columns - block * LANES).min(LANES) as i16;
                let cells = from_fn(|k| cells[k].max(0) & -i16::from((k as i16) < left));
                let [first, second] = values(cells, row, block);
                along = from_fn(|k| along[k].max(first[k]));
                *down = from_fn(|k| down[k].max(second[k]));
            }
            *best = along.into_iter().fold(0, i16::max);
        }
        [of_rows, of_columns]
    }
}
