//! The best match of each word of one text among the words of another.

use crate::analysis::Item;
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word_cache::WordCache;
use smallvec::{SmallVec, smallvec};
use std::array::from_fn;

/// How many cells are handled at once.
const LANES: usize = 16;
type Lanes = [i16; LANES];

/// A cosine times [`kernel::ONE`] for each word.
pub(super) type BestMatches = SmallVec<[i16; 32]>;

/// The best match of each item of `a`, and of each item of `b`, or 0.
#[inline]
pub(super) fn best_matches(words: &WordCache, a: &[Item], b: &[Item]) -> [BestMatches; 2] {
    let mut directions: SmallVec<[_; 48]> = smallvec![&Direction::ZERO; a.len() + b.len()];
    let (rows, columns) = directions.split_at_mut(a.len());
    for (directions, items) in [(&mut *rows, a), (&mut *columns, b)] {
        for (direction, item) in directions.iter_mut().zip(items) {
            *direction = &words[item.word].direction;
        }
    }
    // Spare cells let the last row be read in whole lanes.
    let size = a.len() * b.len();
    let (mut few, mut many) = ([0; 512], Vec::new());
    let cells = few.get_mut(..size + LANES).unwrap_or_else(|| {
        many.resize(size + LANES, 0);
        &mut many
    });
    kernel::matrix(rows, columns, &mut cells[..size]);
    let mut best = [
        smallvec![0; a.len()],
        smallvec![0; b.len().next_multiple_of(LANES)],
    ];
    let [of_rows, of_columns]: &mut [BestMatches; 2] = &mut best;
    maxima(cells, b.len(), of_rows, of_columns.as_chunks_mut().0);
    of_columns.truncate(b.len());
    best
}

/// Raises each of `of_rows` and `of_columns` to the best match along its row or column.
///
/// A match loses a quarter of what it falls short of its partner's own best, so that one word
/// cannot fully stand for several different ones.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn maxima(cells: &[i16], columns: usize, of_rows: &mut [i16], of_columns: &mut [Lanes]) {
    #[inline(always)]
    fn raise(best: &mut Lanes, cells: Lanes, rivals: Lanes) {
        for k in 0..LANES {
            best[k] = best[k].max(cells[k] - ((rivals[k] - cells[k]) >> 2));
        }
    }
    #[inline(always)]
    fn highest(least: i16, lanes: Lanes) -> i16 {
        lanes.iter().fold(least, |best, &cell| best.max(cell))
    }
    /// The cells from `at`: 0 where negative, or where the mask is.
    #[inline(always)]
    fn lanes(cells: &[i16], at: usize, mask: &Lanes) -> Lanes {
        // Without this the compiler vectorises across the rows, at eight times the cost.
        std::hint::black_box(());
        let cells = &cells[at..][..LANES];
        from_fn(|k| cells[k].max(0) & mask[k])
    }
    let mask = |block: usize| -> Lanes {
        let left = (columns - block * LANES).min(LANES) as i16;
        from_fn(|k| -i16::from((k as i16) < left))
    };

    let mut row_bests: BestMatches = smallvec![0; of_rows.len()];
    let row_bests = &mut row_bests[..];
    for (block, column_bests) in of_columns.iter_mut().enumerate() {
        let mask = mask(block);
        for (row, best) in row_bests.iter_mut().enumerate() {
            let cells = lanes(cells, row * columns + block * LANES, &mask);
            raise(column_bests, cells, cells);
            *best = highest(*best, cells);
        }
    }
    for (block, down) in of_columns.iter_mut().enumerate() {
        let (mask, column_bests) = (mask(block), std::mem::take(down));
        for (row, (best, &plain)) in of_rows.iter_mut().zip(&*row_bests).enumerate() {
            let (cells, mut along) = (
                lanes(cells, row * columns + block * LANES, &mask),
                [0; LANES],
            );
            raise(&mut along, cells, column_bests);
            *best = highest(*best, along);
            raise(down, cells, [plain; LANES]);
        }
    }
}
