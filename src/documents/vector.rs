//! Dense unit vectors of any dimension, on the integer kernel.

use crate::Result;
use crate::lexicon::kernel::{self, Direction, ONE};
use crate::runtime::memory;
use smallvec::SmallVec;
use std::ops::Range;

/// A unit vector, or zero. Each block of [`kernel::DIMENSION`] components is a direction and a length, so
/// the built-in model's vectors have one block, and one of 384 components has two.
#[derive(Debug, Clone, Default)]
pub(crate) struct Vector(SmallVec<[(Direction, f32); 1]>);

impl Vector {
    /// The direction of the vector that has these blocks, and its length.
    pub fn of_blocks(blocks: impl IntoIterator<Item = (Direction, f32)>) -> (Self, f32) {
        let mut blocks: SmallVec<[_; 1]> = blocks.into_iter().collect();
        let length = blocks
            .iter()
            .map(|block| block.1 * block.1)
            .sum::<f32>()
            .sqrt();
        for (direction, share) in &mut blocks {
            // Rounding leaves a direction a little off its nominal length.
            let actual = (f32::from(kernel::dot(direction, direction)) / f32::from(ONE)).sqrt();
            *share /= (length * actual).max(f32::MIN_POSITIVE);
        }
        (Self(blocks), length)
    }

    /// The direction of a weighted sum, and its length.
    pub fn sum<'a>(parts: impl Iterator<Item = (&'a Self, f32)> + Clone) -> Result<(Self, f32)> {
        let count = parts.clone().map(|part| part.0.0.len()).max().unwrap_or(0);
        let mut blocks = SmallVec::<[_; 2]>::new();
        for at in 0..count {
            let parts = parts.clone().filter_map(|(vector, weight)| {
                vector.0.get(at).map(|block| (&block.0, block.1 * weight))
            });
            blocks.push(blend(parts)?);
        }
        Ok(Self::of_blocks(blocks))
    }

    #[inline]
    pub fn cosine(&self, other: &Self) -> f32 {
        let blocks = self.0.iter().zip(&other.0);
        let products = blocks.map(|(a, b)| f32::from(kernel::dot(&a.0, &b.0)) * a.1 * b.1);
        products.sum::<f32>() / f32::from(ONE)
    }
}

/// Blends few directions without an allocation.
fn blend<'a>(parts: impl Iterator<Item = (&'a Direction, f32)>) -> Result<(Direction, f32)> {
    const FEW: usize = 64;
    Ok(match parts.size_hint().1 {
        Some(..=FEW) => kernel::blend(&SmallVec::<[_; FEW]>::from_iter(parts)),
        _ => kernel::blend(&memory::collect(parts)?),
    })
}

/// Vectors laid out so that many are compared at once.
#[derive(Default)]
pub(crate) struct VectorMatrix {
    /// For each block, the direction and the length that each vector has there.
    planes: Vec<(Vec<Direction>, Vec<f32>)>,
}

impl VectorMatrix {
    pub fn new<'a>(vectors: impl Iterator<Item = &'a Vector> + Clone) -> Result<Self> {
        let count = vectors
            .clone()
            .map(|vector| vector.0.len())
            .max()
            .unwrap_or(0);
        let plane = |at: usize| {
            let blocks = vectors.clone().map(|vector| vector.0.get(at));
            let directions = blocks
                .clone()
                .map(|it| it.map_or(Direction::ZERO, |it| it.0));
            let lengths = blocks.map(|it| it.map_or(0.0, |it| it.1 / f32::from(ONE)));
            Ok((memory::collect(directions)?, memory::collect(lengths)?))
        };
        let planes = (0..count).map(plane).collect::<Result<_>>()?;
        Ok(Self { planes })
    }

    /// Fills `out` with the cosines of `one` and the first vectors.
    pub fn cosines(&self, one: &Vector, out: &mut [f32]) {
        self.scan(one, 0..out.len(), f32::MIN, |number, cosine| {
            out[number as usize] = cosine;
            f32::MIN
        });
    }

    /// Calls `visit` with the number and the cosine of each vector in `range` whose cosine with
    /// `one` is above `floor`. It returns the floor for the rest.
    #[inline]
    pub fn scan(
        &self,
        one: &Vector,
        range: Range<usize>,
        mut floor: f32,
        mut visit: impl FnMut(u32, f32) -> f32,
    ) {
        const TILE: usize = 128;
        const LANES: usize = 16;
        let mut products = [0; TILE];
        for start in range.clone().step_by(TILE) {
            let (tile, mut cosines) = (start..range.end.min(start + TILE), [0.0; TILE]);
            for ((directions, lengths), (direction, length)) in self.planes.iter().zip(&one.0) {
                kernel::scan(
                    direction,
                    &directions[tile.clone()],
                    &mut products[..tile.len()],
                );
                let terms = products.iter().zip(&lengths[tile.clone()]);
                for (cosine, (&product, other)) in cosines.iter_mut().zip(terms) {
                    *cosine += f32::from(product) * other * length;
                }
            }
            for (first, lanes) in tile
                .clone()
                .step_by(LANES)
                .zip(cosines.as_chunks::<LANES>().0)
            {
                if lanes
                    .iter()
                    .fold(false, |any, &cosine| any | (cosine > floor))
                {
                    for (number, &cosine) in (first..tile.end).zip(lanes) {
                        if cosine > floor {
                            floor = visit(number as u32, cosine);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn components(vector: &Vector) -> Vec<f32> {
        let blocks = vector.0.iter().flat_map(|(direction, length)| {
            (direction.components()).map(|x| f32::from(x) * length / f32::from(kernel::UNIT))
        });
        blocks.collect()
    }

    #[test]
    fn vectors_of_two_blocks_agree_with_their_components() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut block = || {
            (
                Direction::of_signs([(); 4].map(|()| rng.u64(..))),
                rng.f32(),
            )
        };
        let mut vectors = Vec::from_iter((0..200).map(|_| Vector::of_blocks([block(), block()]).0));
        let sum = Vector::sum(vectors[..3].iter().zip([1.0, 2.0, -1.0]))
            .unwrap()
            .0;
        vectors.push(sum.clone());
        let (a, mut seen) = (components(&sum), 0);
        assert_eq!(a.len(), 2 * kernel::DIMENSION);
        let matrix = VectorMatrix::new(vectors.iter()).unwrap();
        matrix.scan(&sum, 0..201, -2.0, |number, cosine| {
            let b = components(&vectors[number as usize]);
            let exact: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
            assert!((cosine - exact).abs() < 1e-4);
            assert!((sum.cosine(&vectors[number as usize]) - exact).abs() < 1e-4);
            seen += 1;
            -2.0
        });
        assert_eq!(seen, 201);
        assert!((sum.cosine(&sum) - 1.0).abs() < 1e-5);
        assert!((sum.cosine(&vectors[1]) - 2.0 / 6_f32.sqrt()).abs() < 0.1);
    }
}
