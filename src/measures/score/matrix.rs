//! The best match of each word of one text among the words of another.

use crate::analysis::Item;
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word_cache::WordCache;
use smallvec::{SmallVec, smallvec};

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
    /// The cells from `at`: 0 where negative, or past the end of the row.
    #[inline(always)]
    fn lanes(cells: &[i16], at: usize, left: usize) -> Lanes {
        // Without this the compiler vectorises across the blocks, at eight times the cost.
        std::hint::black_box(());
        const MASKS: [Lanes; 2] = [[-1; LANES], [0; LANES]];
        let mask = &MASKS.as_flattened()[LANES - left.min(LANES)..][..LANES];
        let mut lanes = [0; LANES];
        for ((lane, &cell), mask) in lanes.iter_mut().zip(&cells[at..][..LANES]).zip(mask) {
            *lane = cell.max(0) & mask;
        }
        lanes
    }
    #[inline(always)]
    fn raise(best: &mut Lanes, cells: Lanes, rivals: Lanes) {
        for k in 0..LANES {
            best[k] = best[k].max(cells[k] - ((rivals[k] - cells[k]) >> 2));
        }
    }
    #[inline(always)]
    fn highest(lanes: &Lanes) -> i16 {
        // Without this the compiler takes the lanes apart, and compares them by branches.
        let lanes = std::hint::black_box(lanes).iter();
        lanes.fold(i16::MIN, |best, &cell| best.max(cell))
    }

    let mut plain: SmallVec<[Lanes; 2]> = smallvec![[0; LANES]; of_columns.len()];
    let plain = &mut plain[..];
    for (row, best) in of_rows.iter_mut().enumerate() {
        let mut along = [0; LANES];
        for (down, start) in plain.iter_mut().zip((0..).step_by(LANES)) {
            let cells = lanes(cells, row * columns + start, columns - start);
            raise(down, cells, cells);
            raise(&mut along, cells, cells);
        }
        *best = highest(&along);
    }
    for (row, best) in of_rows.iter_mut().enumerate() {
        let mut along = [0; LANES];
        for (block, (down, &plain)) in of_columns.iter_mut().zip(&*plain).enumerate() {
            let start = block * LANES;
            let cells = lanes(cells, row * columns + start, columns - start);
            raise(down, cells, [*best; LANES]);
            raise(&mut along, cells, plain);
        }
        *best = highest(&along);
    }
}
