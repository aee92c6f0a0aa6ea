//! Multi-head self-attention within one passage (Vaswani et al., 2017).

use super::matrix::{LANES, at_least, largest, reduce};
use rten_simd::SimdUnaryOp;

#[derive(Default)]
pub(super) struct AttentionScratch {
    /// One head's keys, with a row for each component.
    keys: Vec<f32>,
    /// One head's weights, with a row for each token.
    weights: Vec<f32>,
}

/// `projections` holds the query, key and value of each token in turn, each `width` long.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn attend(
    projections: &[f32],
    width: usize,
    heads: usize,
    scratch: &mut AttentionScratch,
    out: &mut [f32],
) {
    let (tokens, size) = (out.len() / width, width / heads);
    let (stride, scale) = (tokens.next_multiple_of(LANES), (size as f32).sqrt().recip());
    let keys = at_least(&mut scratch.keys, size * stride);
    let weights = at_least(&mut scratch.weights, tokens * stride);
    for head in (0..width).step_by(size) {
        for (token, own) in projections.chunks_exact(3 * width).enumerate() {
            for (at, key) in own[width + head..][..size].iter().enumerate() {
                keys[at * stride + token] = key * scale;
            }
        }
        let queries = projections.chunks_exact(3 * width);
        for (own, weights) in queries.zip(weights.chunks_exact_mut(stride)) {
            combine(&own[head..][..size], keys, stride, weights);
            let most = largest(&weights[..tokens]);
            // The bound also keeps the padding's exponentials finite.
            (weights.iter_mut()).for_each(|x| *x = if *x < most { *x - most } else { 0.0 });
        }
        rten_vecmath::Exp {}.map_mut(weights);
        for (weights, out) in weights
            .chunks_exact(stride)
            .zip(out.chunks_exact_mut(width))
        {
            let (weights, out) = (&weights[..tokens], &mut out[head..][..size]);
            combine(weights, &projections[2 * width + head..], 3 * width, out);
            let share = reduce(weights, 0.0, |x| x, |a, b| a + b).recip();
            out.iter_mut().for_each(|x| *x *= share);
        }
    }
}

/// Sets `out` to the weighted sum of rows that start `stride` apart.
#[inline(always)]
fn combine(weights: &[f32], rows: &[f32], stride: usize, out: &mut [f32]) {
    let done = combine_blocks::<{ 2 * LANES }>(weights, rows, stride, out);
    let done = done + combine_blocks::<LANES>(weights, &rows[done..], stride, &mut out[done..]);
    combine_blocks::<1>(weights, &rows[done..], stride, &mut out[done..]);
}

/// As [`combine`], for as many whole blocks as `out` has. A block of sums stays in registers.
#[inline(always)]
fn combine_blocks<const N: usize>(
    weights: &[f32],
    rows: &[f32],
    stride: usize,
    out: &mut [f32],
) -> usize {
    let blocks = out.as_chunks_mut::<N>().0;
    for (block, out) in blocks.iter_mut().enumerate() {
        let mut sums = [0.0; N];
        for (row, weight) in weights.iter().enumerate() {
            for (sum, x) in sums.iter_mut().zip(&rows[row * stride + block * N..][..N]) {
                *sum += weight * x;
            }
        }
        *out = sums;
    }
    N * blocks.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_formula_at_any_size() {
        let (mut rng, mut scratch) = (fastrand::Rng::with_seed(1), AttentionScratch::default());
        for (tokens, size, heads) in [(35, 50, 2), (2, 3, 4), (16, 32, 1)] {
            let width = size * heads;
            let all = Vec::from_iter((0..3 * width * tokens).map(|_| 2.0 * rng.f32() - 1.0));
            let mut out = vec![0.0; width * tokens];
            attend(&all, width, heads, &mut scratch, &mut out);
            let value = |token: usize, kind: usize, at: usize| all[(3 * token + kind) * width + at];
            for (place, found) in out.into_iter().enumerate() {
                let (own, at) = (place / width, place % width);
                let weight = |other: usize| {
                    let head = at / size * size..(at / size + 1) * size;
                    let product: f32 = head.map(|k| value(own, 0, k) * value(other, 1, k)).sum();
                    (product / (size as f32).sqrt()).exp()
                };
                let sum: f32 = (0..tokens).map(|it| weight(it) * value(it, 2, at)).sum();
                assert!((found - sum / (0..tokens).map(weight).sum::<f32>()).abs() < 1e-4);
            }
        }
    }
}
