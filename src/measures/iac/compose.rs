//! From a matrix of word similarities to the total that they add to the equal words.

use smallvec::SmallVec;

/// In a row of two, the threshold equals the larger entry, and rounding must not drop that entry.
const TOLERANCE: f64 = 1e-9;

/// A word's importance is `alpha` times the mean of its similarities plus `beta` times their
/// deviation. Mei et al. (2016) use 1 for both.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Importance {
    /// The weight of the mean.
    pub alpha: f64,
    /// The weight of the population standard deviation.
    pub beta: f64,
}

impl Default for Importance {
    fn default() -> Self {
        Self {
            alpha: 1.0,
            beta: 1.0,
        }
    }
}

impl Importance {
    #[inline]
    fn of(self, values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
        let count = values.len() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        self.alpha * mean + self.beta * variance.sqrt()
    }
}

/// Sums the values of the rows, which must not outnumber the columns. A square matrix is summed
/// both ways round and averaged, so that the score is symmetric.
pub fn total(matrix: &mut [f64], width: usize, importance: Option<Importance>) -> f64 {
    if let Some(importance) = importance {
        let of_columns: SmallVec<[f64; 24]> = (0..width)
            .map(|j| importance.of(column(matrix, width, j)))
            .collect();
        for row in matrix.chunks_exact_mut(width) {
            let of_row = importance.of(row.iter().copied());
            for (cell, of_column) in row.iter_mut().zip(&of_columns) {
                *cell *= of_row.min(*of_column);
            }
        }
    }
    let by_rows: f64 = matrix
        .chunks_exact(width)
        .map(|row| value(row.iter().copied()))
        .sum();
    if matrix.len() < width * width {
        return by_rows;
    }
    let by_columns: f64 = (0..width).map(|j| value(column(matrix, width, j))).sum();
    (by_rows + by_columns) / 2.0
}

#[inline]
fn column(matrix: &[f64], width: usize, j: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
    matrix.chunks_exact(width).map(move |row| row[j])
}

/// The mean of the entries that are a deviation or more above the mean of all; 0 if none is.
#[inline]
fn value(entries: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let threshold = Importance::default().of(entries.clone()) - TOLERANCE;
    let (mut sum, mut count) = (0.0, 0_u32);
    for entry in entries {
        let kept = entry >= threshold;
        sum += if kept { entry } else { 0.0 };
        count += u32::from(kept);
    }
    sum / f64::from(count.max(1))
}
