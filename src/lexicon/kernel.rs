//! Unit vectors of bytes, and their dot products on the fastest instructions that the CPU has.
//!
//! A [`Direction`] is short enough that every dot product fits 16 bits. Sums may therefore wrap on
//! the way and still end exact, so all paths give the same integers, and AVX2 never has to widen.

use std::borrow::Borrow;

/// The number of components of a [`Direction`]; a multiple of 64.
pub const DIMENSION: usize = 256;
/// The length of a [`Direction`], up to rounding.
pub const UNIT: i16 = 176;
/// The dot product that stands for a cosine of 1. Rounding can leave equal directions 1% off it.
pub const ONE: i16 = UNIT * UNIT;
/// The largest component. Adding 64 leaves seven bits, whose products cannot saturate.
const LIMIT: i8 = 63;

/// A vector of length [`UNIT`], or zero. No component exceeds 63, nor its square `i16::MAX`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Direction([i8; DIMENSION]);

impl Default for Direction {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Direction {
    /// The direction of nothing. Its dot products are 0.
    pub const ZERO: Self = Self([0; DIMENSION]);

    /// The components.
    #[inline]
    pub fn components(&self) -> &[i8; DIMENSION] {
        &self.0
    }

    /// The direction whose components are of one size, and negative where `bits` are set.
    pub fn of_signs(bits: [u64; DIMENSION / 64]) -> Self {
        const SIZE: i8 = (ONE as usize / DIMENSION).isqrt() as i8;
        let sign = |k: usize| 1 - 2 * (bits[k / 64] >> (k % 64) & 1) as i8;
        Self(std::array::from_fn(|k| sign(k) * SIZE))
    }

    #[inline(always)]
    fn is_short(&self) -> bool {
        let squares = self.0.iter().map(|&x| i32::from(x) * i32::from(x));
        squares.sum::<i32>() <= i16::MAX.into()
    }
}

/// The dot product; divide by [`ONE`] for the cosine.
#[inline]
pub fn dot(a: &Direction, b: &Direction) -> i16 {
    let mut product = [0];
    matrix(&[a], &[b], &mut product);
    product[0]
}

/// A dot product as a cosine, which rounding may leave a little over 1.
#[inline]
pub(crate) fn cosine(product: i16) -> f32 {
    f32::from(product) * (1.0 / f32::from(ONE))
}

/// The [`cosine`] of two directions.
#[inline]
pub(crate) fn cosine_of(a: &Direction, b: &Direction) -> f32 {
    cosine(dot(a, b))
}

/// Fills `out`, which is as long as `many`, with the dot products of `one` and each of them.
#[inline]
pub fn scan<D: Borrow<Direction>>(one: &Direction, many: &[D], out: &mut [i16]) {
    matrix(&[one], many, out);
}

/// Fills `out`, row by row, with the dot product of each of `rows` and each of `columns`.
///
/// # Panics
/// If `out` has not exactly one cell for each product.
#[inline]
pub fn matrix<D: Borrow<Direction>>(rows: &[&Direction], columns: &[D], out: &mut [i16]) {
    assert_eq!(out.len(), rows.len() * columns.len());
    if out.is_empty() {
        return;
    }
    #[cfg(target_arch = "x86_64")]
    if x86::has_vnni() {
        // SAFETY: the CPU has the features that the function is compiled for.
        return unsafe { x86::vnni_matrix(rows, columns, out) };
    } else if x86::has_avx2() {
        // SAFETY: as above.
        return unsafe { x86::avx2_matrix(rows, columns, out) };
    }
    #[cfg(target_arch = "aarch64")]
    if cfg!(target_feature = "neon") {
        // SAFETY: the whole program is compiled for the feature.
        return unsafe { arm::neon_matrix(rows, columns, out) };
    }
    portable_matrix(rows, columns, out);
}

/// The direction of a weighted sum of directions, and its length in units of weight.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub fn blend(parts: &[(&Direction, f32)]) -> (Direction, f32) {
    portable_blend(parts)
}

/// The direction of a vector of up to [`DIMENSION`] components, and its length.
pub(crate) fn direction(components: &[f32]) -> (Direction, f32) {
    let mut all = [0.0; DIMENSION];
    (all.iter_mut().zip(components)).for_each(|(own, x)| *own = x * f32::from(UNIT));
    round(&all)
}

fn portable_matrix<D: Borrow<Direction>>(rows: &[&Direction], columns: &[D], out: &mut [i16]) {
    for (row, cells) in rows.iter().zip(out.chunks_exact_mut(columns.len())) {
        for (column, cell) in columns.iter().zip(cells) {
            let products = row.0.iter().zip(&column.borrow().0);
            *cell = products.fold(0, |sum: i16, (&x, &y)| {
                sum.wrapping_add(i16::from(x) * i16::from(y))
            });
        }
    }
}

/// Floats are added in a fixed order, so the result does not depend on the vector width.
#[inline(always)]
fn portable_blend(parts: &[(&Direction, f32)]) -> (Direction, f32) {
    #[repr(align(64))]
    struct Aligned([f32; DIMENSION]);

    let Aligned(sum) = &mut Aligned([0.0; DIMENSION]);
    // A block of sums stays in registers.
    for (block, sums) in sum.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut totals = [0_f32; 64];
        for (direction, weight) in parts {
            for (total, &component) in totals.iter_mut().zip(&direction.0[64 * block..]) {
                *total += f32::from(component) * weight;
            }
        }
        *sums = totals;
    }
    round(sum)
}

/// The low byte of the whole number that is nearest to a small float. A cast would not vectorise.
#[inline(always)]
pub(crate) fn round_to_byte(x: f32) -> u8 {
    /// Adding this leaves the rounded number in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    (x + ROUNDER).to_bits() as u8
}

/// The direction of a vector, and its length in multiples of [`UNIT`].
#[inline(always)]
fn round(sum: &[f32; DIMENSION]) -> (Direction, f32) {
    const LANES: usize = 32;

    let mut squares = [0_f32; LANES];
    for block in sum.as_chunks::<LANES>().0 {
        squares = std::array::from_fn(|lane| squares[lane] + block[lane] * block[lane]);
    }
    let length = squares.iter().sum::<f32>().sqrt() / f32::from(UNIT);
    let mut direction = Direction::ZERO;
    let mut scale = if length > 0.0 { length.recip() } else { 0.0 };
    loop {
        for (component, x) in direction.0.iter_mut().zip(sum) {
            let clamped = (x * scale).clamp(-f32::from(LIMIT), f32::from(LIMIT));
            *component = round_to_byte(clamped) as i8;
        }
        // Only if nearly every component was rounded up can a second turn be needed.
        if direction.is_short() {
            return (direction, length);
        }
        scale *= 0.95;
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    //! Both instruction sets multiply unsigned by signed bytes. So a column is raised by `BIAS`,
    //! and each sum starts from minus the row's product with `BIAS`.

    use super::{Borrow, DIMENSION, Direction};
    use std::arch::x86_64::*;

    const BIAS: i8 = super::LIMIT + 1;

    #[inline]
    pub fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2")
    }

    #[inline]
    pub fn has_vnni() -> bool {
        is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw")
    }

    #[target_feature(enable = "avx2")]
    pub fn avx2_matrix<D: Borrow<Direction>>(rows: &[&Direction], columns: &[D], out: &mut [i16]) {
        let (bias, zero) = (_mm256_set1_epi8(BIAS), _mm256_setzero_si256());
        for (row, cells) in rows.iter().zip(out.chunks_exact_mut(columns.len())) {
            let row: [__m256i; DIMENSION / 32] = bytemuck::cast(row.0);
            let mut start = zero;
            for part in row {
                start = _mm256_sub_epi16(start, _mm256_maddubs_epi16(bias, part));
            }
            let lanes = |column: &D| {
                let column: [__m256i; DIMENSION / 32] = bytemuck::cast(column.borrow().0);
                let mut sum = start;
                for (&x, y) in row.iter().zip(column) {
                    sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(_mm256_add_epi8(y, bias), x));
                }
                sum
            };
            fill_row(columns, cells, lanes, |four| totals(four));
        }
    }

    /// Sets each cell to the `totals` of its column's `lanes`.
    #[inline(always)]
    fn fill_row<D>(
        columns: &[D],
        cells: &mut [i16],
        lanes: impl Fn(&D) -> __m256i,
        totals: impl Fn([__m256i; 4]) -> [i16; 4],
    ) {
        let zero = bytemuck::Zeroable::zeroed();
        let (fours, last_columns) = columns.as_chunks::<4>();
        let (four_cells, last_cells) = cells.as_chunks_mut::<4>();
        for ([a, b, c, d], cells) in fours.iter().zip(four_cells) {
            *cells = totals([lanes(a), lanes(b), lanes(c), lanes(d)]);
        }
        for (column, cell) in last_columns.iter().zip(last_cells) {
            *cell = totals([lanes(column), zero, zero, zero])[0];
        }
    }

    /// Adds up the sixteen lanes of each vector. Interleaving shares the work among the four.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn totals([a, b, c, d]: [__m256i; 4]) -> [i16; 4] {
        let ab = _mm256_add_epi16(_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
        let cd = _mm256_add_epi16(_mm256_unpacklo_epi16(c, d), _mm256_unpackhi_epi16(c, d));
        let all = _mm256_add_epi16(_mm256_unpacklo_epi32(ab, cd), _mm256_unpackhi_epi32(ab, cd));
        let [low, high]: [__m128i; 2] = bytemuck::cast(all);
        let half = _mm_add_epi16(low, high);
        let sums = _mm_add_epi16(half, _mm_unpackhi_epi64(half, half));
        bytemuck::cast(_mm_cvtsi128_si64(sums))
    }

    #[target_feature(enable = "avx512bw,avx512vnni")]
    pub fn vnni_matrix<D: Borrow<Direction>>(rows: &[&Direction], columns: &[D], out: &mut [i16]) {
        let (bias, zero) = (_mm512_set1_epi8(BIAS), _mm512_setzero_si512());
        for (row, cells) in rows.iter().zip(out.chunks_exact_mut(columns.len())) {
            let row: [__m512i; DIMENSION / 64] = bytemuck::cast(row.0);
            let mut excess = zero;
            for part in row {
                excess = _mm512_dpbusd_epi32(excess, bias, part);
            }
            let start = _mm512_sub_epi32(zero, excess);
            let lanes = |column: &D| {
                let column: [__m512i; DIMENSION / 64] = bytemuck::cast(column.borrow().0);
                let mut sum = start;
                for (&x, y) in row.iter().zip(column) {
                    sum = _mm512_dpbusd_epi32(sum, _mm512_add_epi8(y, bias), x);
                }
                _mm512_cvtepi32_epi16(sum)
            };
            fill_row(columns, cells, lanes, |four| totals(four));
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use super::{Borrow, DIMENSION, Direction};
    use std::arch::aarch64::*;

    #[inline]
    fn parts(direction: &Direction) -> &[[int8x16_t; 2]; DIMENSION / 32] {
        // SAFETY: both types are plain bytes of one size, and a `Direction` is the more aligned.
        unsafe { &*std::ptr::from_ref(direction).cast() }
    }

    /// A row stays in sixteen registers. Four sums let the multiplications overlap.
    #[target_feature(enable = "neon")]
    pub fn neon_matrix<D: Borrow<Direction>>(rows: &[&Direction], columns: &[D], out: &mut [i16]) {
        for (row, cells) in rows.iter().zip(out.chunks_exact_mut(columns.len())) {
            let row = *parts(row);
            for (column, cell) in columns.iter().zip(cells) {
                let [mut a, mut b, mut c, mut d] = [vdupq_n_s16(0); 4];
                for (x, y) in row.iter().zip(parts(column.borrow())) {
                    a = vmlal_s8(a, vget_low_s8(x[0]), vget_low_s8(y[0]));
                    b = vmlal_high_s8(b, x[0], y[0]);
                    c = vmlal_s8(c, vget_low_s8(x[1]), vget_low_s8(y[1]));
                    d = vmlal_high_s8(d, x[1], y[1]);
                }
                *cell = vaddvq_s16(vaddq_s16(vaddq_s16(a, b), vaddq_s16(c, d)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Random directions, and those with the largest components and products that are allowed.
    fn samples() -> Vec<Direction> {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut random = || {
            (
                Direction::of_signs([(); 4].map(|()| rng.u64(..))),
                rng.f32(),
            )
        };
        let mut samples = vec![Direction::ZERO];
        for _ in 0..20 {
            let parts = [random(), random(), random()];
            samples.push(blend(&parts.each_ref().map(|(d, w)| (d, *w))).0);
        }
        for sign in [LIMIT, -LIMIT] {
            let spike = Direction(std::array::from_fn(|k| if k < 8 { sign } else { 0 }));
            samples.extend([
                spike,
                Direction::of_signs([u64::MAX * u64::from(sign < 0); 4]),
            ]);
        }
        samples
    }

    fn exact(a: &Direction, b: &Direction) -> i32 {
        let products = a.0.iter().zip(b.0);
        products.map(|(&x, y)| i32::from(x) * i32::from(y)).sum()
    }

    #[test]
    fn every_path_that_this_cpu_can_run_gives_the_exact_products() {
        type Path = unsafe fn(&[&Direction], &[Direction], &mut [i16]);
        let paths: &[(&str, bool, Path)] = &[
            ("chosen", true, matrix),
            ("portable", true, portable_matrix),
            #[cfg(target_arch = "x86_64")]
            ("avx2", x86::has_avx2(), x86::avx2_matrix),
            #[cfg(target_arch = "x86_64")]
            ("vnni", x86::has_vnni(), x86::vnni_matrix),
            #[cfg(target_arch = "aarch64")]
            ("neon", true, arm::neon_matrix),
        ];
        let samples = samples();
        let rows: Vec<_> = samples.iter().collect();
        for (name, _, path) in paths.iter().filter(|path| path.1) {
            for start in 0..samples.len() {
                let columns = &samples[start..];
                let mut out = vec![0; rows.len() * columns.len()];
                // SAFETY: the paths that this CPU cannot run were filtered out.
                unsafe { path(&rows, columns, &mut out) };
                let expected = rows
                    .iter()
                    .flat_map(|a| columns.iter().map(|b| exact(a, b)));
                assert!(out.into_iter().map(i32::from).eq(expected), "{name}");
            }
        }
    }

    #[test]
    fn a_blend_is_the_same_on_every_path_and_has_unit_length() {
        let samples = samples();
        let parts: Vec<_> = samples.iter().zip((1_u8..).map(f32::from)).collect();
        for end in 2..=parts.len() {
            let (direction, length) = blend(&parts[..end]);
            assert_eq!((direction, length), portable_blend(&parts[..end]));
            assert!((dot(&direction, &direction) - ONE).abs() < ONE / 20);
        }
        assert_eq!(blend(&[]), (Direction::ZERO, 0.0));
    }
}
