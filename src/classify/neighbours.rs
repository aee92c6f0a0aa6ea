//! Finds the examples of one label that are nearest to a text.
//!
//! A label with many examples is an inverted file (IVF): its examples lie in cells of like vectors,
//! and only the closest few cells are scanned.

use super::features::Features;
use crate::Result;
use crate::documents::{Vector, VectorMatrix};
use crate::runtime::memory;
use std::ops::Range;

/// A cell holds up to twice the square root of its label's examples, or this many.
const SMALL_CELL: usize = 32;
/// The cells that are scanned.
const PROBES: usize = 3;

/// The `K` highest cosines that were offered, highest first, each with a number.
#[derive(Clone, Copy)]
pub(super) struct Closest<const K: usize>([(f32, u32); K]);

impl<const K: usize> Closest<K> {
    pub fn new() -> Self {
        Self([(f32::MIN, 0); K])
    }

    /// What a cosine must exceed to be kept.
    pub fn floor(&self) -> f32 {
        self.0[K - 1].0
    }

    /// Returns the new floor.
    #[inline]
    pub fn offer(&mut self, number: u32, cosine: f32) -> f32 {
        if cosine > self.floor() {
            let at = self.0.partition_point(|it| it.0 >= cosine);
            self.0.copy_within(at..K - 1, at + 1);
            self.0[at] = (cosine, number);
        }
        self.floor()
    }

    pub fn found(self) -> impl Iterator<Item = (f32, u32)> {
        self.0.into_iter().filter(|it| it.0 > f32::MIN)
    }
}

pub(super) struct ExampleIndex {
    /// The examples cell by cell, and their vectors.
    order: Vec<u32>,
    vectors: VectorMatrix,
    /// The stretch of `order` that each cell has, and its centroid.
    cells: Vec<Range<usize>>,
    centroids: VectorMatrix,
    cells_of_label: Vec<Range<usize>>,
}

impl ExampleIndex {
    /// `of_label` gives the stretch of `examples` that each label has.
    pub fn new(
        examples: &[Features],
        of_label: &[Range<usize>],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let vector = |example: &u32| &examples[*example as usize].vector;
        let mut order = memory::collect(0..examples.len() as u32)?;
        let (mut cells, mut centroids, mut cells_of_label) = (Vec::new(), Vec::new(), Vec::new());
        for own in of_label {
            let (first, mut pending) = (cells.len(), vec![own.clone()]);
            while let Some(cell) = pending.pop() {
                tick()?;
                if cell.len() > SMALL_CELL.max(2 * own.len().isqrt()) {
                    bisect(&mut order[cell.clone()], vector)?;
                    let middle = cell.start + cell.len() / 2;
                    pending.extend([cell.start..middle, middle..cell.end]);
                } else {
                    let members = order[cell.clone()].iter().map(|it| (vector(it), 1.0));
                    memory::push(&mut centroids, Vector::sum(members)?.0)?;
                    memory::push(&mut cells, cell)?;
                }
            }
            memory::push(&mut cells_of_label, first..cells.len())?;
        }
        Ok(Self {
            vectors: VectorMatrix::new(order.iter().map(vector))?,
            centroids: VectorMatrix::new(centroids.iter())?,
            order,
            cells,
            cells_of_label,
        })
    }

    /// The nearest examples of a label, but for those that are `left_out`, by number or cosine.
    pub fn nearest<const K: usize>(
        &self,
        vector: &Vector,
        label: u32,
        left_out: impl Fn(u32, f32) -> bool,
    ) -> Closest<K> {
        let (mut cells, mut nearest) = (Closest::<PROBES>::new(), Closest::new());
        let own = self.cells_of_label[label as usize].clone();
        if own.len() == 1 {
            cells.offer(own.start as u32, 1.0);
        } else {
            self.centroids.scan(vector, own, f32::MIN, |cell, cosine| {
                cells.offer(cell, cosine)
            });
        }
        for (_, cell) in cells.found() {
            let places = self.cells[cell as usize].clone();
            self.vectors.scan(
                vector,
                places,
                nearest.floor(),
                |place, cosine| match self.order[place as usize] {
                    example if left_out(example, cosine) => nearest.floor(),
                    example => nearest.offer(example, cosine),
                },
            );
        }
        nearest
    }
}

/// Orders some examples so that each half holds like ones, by balanced 2-means.
fn bisect<'a>(examples: &mut [u32], vector: impl Fn(&u32) -> &'a Vector + Copy) -> Result<()> {
    const ROUNDS: usize = 3;
    for _ in 0..ROUNDS {
        let middle = examples.len() / 2;
        let sides = examples.iter().enumerate();
        let (axis, _) =
            Vector::sum(sides.map(|(at, it)| (vector(it), if at < middle { -1.0 } else { 1.0 })))?;
        let mut placed =
            memory::collect(examples.iter().map(|it| (vector(it).cosine(&axis), *it)))?;
        placed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        examples
            .iter_mut()
            .zip(placed)
            .for_each(|(example, placed)| *example = placed.1);
    }
    Ok(())
}
