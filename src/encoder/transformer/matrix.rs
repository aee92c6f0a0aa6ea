//! Quantised matrices, and their products with activations.
//!
//! Each row of weights and each token's activations has a scale of its own, and the products are whole
//! numbers. So no token's result depends on the others in its batch, or on the processor.

use crate::error::{Result, invalid};
use crate::lexicon::kernel::round_to_byte;
use crate::runtime::memory;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

/// The largest weight that is multiplied. Without VNNI, x86 adds two products in 16 bits, and more would saturate.
pub(super) const LARGEST_FACTOR: i8 = 63;
/// Floats are summed in so many lanes, in a fixed order, whatever the width of the processor's vectors.
pub(super) const LANES: usize = 16;

pub(super) type Gemm = GemmExecutor<u8, i8, i32>;

/// Appends a row as it is stored: a little-endian float, and the multiples of it in a byte each.
pub(super) fn push_row(row: &[f32], largest: i8, out: &mut Vec<u8>) {
    let most = row
        .iter()
        .fold(f32::MIN_POSITIVE, |most, x| most.max(x.abs()));
    let scale = most / f32::from(largest);
    out.extend(scale.to_le_bytes());
    out.extend(
        row.iter()
            .map(|x| (x / scale).round_ties_even() as i8 as u8),
    );
}

/// Rows as [`push_row`] stores them.
pub(super) struct Rows {
    bytes: Vec<u8>,
    width: usize,
}

impl Rows {
    pub fn new(bytes: Vec<u8>, [count, width]: [usize; 2]) -> Option<Self> {
        (bytes.len() == count * (4 + width)).then_some(Self { bytes, width })
    }

    fn get(&self, at: usize) -> (f32, &[i8]) {
        let (scale, steps) = self.bytes[at * (4 + self.width)..][..4 + self.width].split_at(4);
        let scale = f32::from_le_bytes(scale.as_chunks().0[0]);
        (scale, bytemuck::cast_slice(steps))
    }

    pub fn values(&self, at: usize) -> impl Iterator<Item = f32> {
        let (scale, steps) = self.get(at);
        steps.iter().map(move |&step| scale * f32::from(step))
    }
}

/// A dense layer: `x W^T + b`.
pub(super) struct Linear {
    weights: PackedBMatrix<i8>,
    /// For each output: the size of a step of its weights, their sum, and its bias.
    scales: Vec<f32>,
    sums: Vec<f32>,
    bias: Vec<f32>,
}

/// The buffers of a product.
#[derive(Default)]
pub(super) struct ProductScratch {
    levels: Vec<u8>,
    /// For each token, the size of a level and the value of level 0.
    ranges: Vec<[f32; 2]>,
    products: Vec<i32>,
}

impl Linear {
    /// `rows` has one for each value of `bias`.
    pub fn new(rows: &Rows, bias: Vec<f32>) -> Result<Self> {
        memory::headroom(3 * rows.bytes.len())?;
        let (mut steps, mut scales, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        for (scale, row) in (0..bias.len()).map(|at| rows.get(at)) {
            steps.extend_from_slice(row);
            scales.push(scale);
            sums.push(scale * row.iter().map(|&step| i32::from(step)).sum::<i32>() as f32);
        }
        let matrix = NdTensorView::from_data([bias.len(), rows.width], &steps[..]);
        Ok(Self {
            weights: Gemm::new().prepack_b(matrix.transposed()),
            scales,
            sums,
            bias,
        })
    }

    /// Replaces `out` by the outputs of each token of `inputs`.
    pub fn apply(
        &self,
        gemm: &Gemm,
        inputs: &[f32],
        scratch: &mut ProductScratch,
        out: &mut Vec<f32>,
    ) -> Result<()> {
        let (width, outputs) = (self.weights.rows(), self.bias.len());
        let tokens = inputs.len() / width;
        let levels = at_least(&mut scratch.levels, inputs.len());
        let ranges = at_least(&mut scratch.ranges, tokens);
        quantise(inputs, width, levels, ranges);
        let products = at_least(&mut scratch.products, tokens * outputs);
        let levels = GemmInputA::Unpacked(NdTensorView::from_data([tokens, width], &*levels));
        let weights = GemmInputB::Packed(&self.weights);
        gemm.gemm(products, levels, weights, GemmOptions::default())
            .map_err(|error| invalid!("a matrix product failed: {error}"))?;
        out.resize(products.len(), 0.0);
        rescale(self, products, ranges, out);
        Ok(())
    }
}

/// The start of a buffer that only ever grows, and so is seldom cleared.
pub(super) fn at_least<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    buffer.resize(buffer.len().max(length), T::default());
    &mut buffer[..length]
}

/// Folds values in [`LANES`] lanes, and then the lanes.
#[inline(always)]
pub(super) fn reduce(
    values: &[f32],
    start: f32,
    term: impl Fn(f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for block in blocks {
        for (lane, &x) in lanes.iter_mut().zip(block) {
            *lane = join(*lane, term(x));
        }
    }
    for (lane, &x) in lanes.iter_mut().zip(rest) {
        *lane = join(*lane, term(x));
    }
    for half in [8, 4, 2, 1] {
        for at in 0..half {
            lanes[at] = join(lanes[at], lanes[at + half]);
        }
    }
    lanes[0]
}

#[inline(always)]
pub(super) fn largest(values: &[f32]) -> f32 {
    reduce(values, f32::MIN, |x| x, |a, b| if a > b { a } else { b })
}

/// Rounds each token's values to 256 levels, from its least to its largest.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn quantise(values: &[f32], width: usize, levels: &mut [u8], ranges: &mut [[f32; 2]]) {
    let tokens = values
        .chunks_exact(width)
        .zip(levels.chunks_exact_mut(width));
    for ((values, levels), range) in tokens.zip(ranges) {
        let least = reduce(values, f32::MAX, |x| x, |a, b| if a < b { a } else { b });
        let size = ((largest(values) - least) / 254.0).max(1e-20);
        let per_unit = size.recip();
        // Many values are near 0, and their errors would add up unless that is a level.
        let least = (least * per_unit).floor() * size;
        for (level, x) in levels.iter_mut().zip(values) {
            *level = round_to_byte((x - least) * per_unit);
        }
        *range = [size, least];
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn rescale(layer: &Linear, products: &[i32], ranges: &[[f32; 2]], out: &mut [f32]) {
    let width = layer.bias.len();
    let (scales, sums, bias) = (
        &layer.scales[..width],
        &layer.sums[..width],
        &layer.bias[..],
    );
    let tokens = products
        .chunks_exact(width)
        .zip(out.chunks_exact_mut(width));
    for ((products, out), &[size, least]) in tokens.zip(ranges) {
        for at in 0..width {
            out[at] = products[at] as f32 * (size * scales[at]) + (least * sums[at] + bias[at]);
        }
    }
}
