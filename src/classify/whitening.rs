//! Shrinks the directions in which the texts of one label vary most, as linear discriminant
//! analysis does. Those tell of wording, and say little of the label.

use super::centroids::Member;
use crate::Result;
use crate::documents::{Vector, VectorMatrix};
use crate::runtime::memory::{self, FlatLists};
use smallvec::SmallVec;

/// The most directions, the texts that are needed for each, and the most texts that are used.
const DIRECTIONS: usize = 32;
const TEXTS_EACH: usize = 8;
const MOST_TEXTS: usize = 4000;
/// The rounds of subspace iteration that find them.
const ROUNDS: usize = 3;
/// Added to the scatter in every direction: a share of the whole, and an amount that keeps the
/// directions of a few texts from being shrunk.
const RIDGE: [f32; 2] = [0.004, 2.0];

pub(super) struct Whitening {
    /// Each with the share of a vector's component along it that is taken away.
    directions: Vec<(Vector, f32)>,
    matrix: VectorMatrix,
}

impl Whitening {
    pub fn fit(
        members: &[Member<'_>],
        labels: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let residuals = residuals(members, labels, tick)?;
        let matrix = VectorMatrix::new(residuals.iter().map(|it| &it.0))?;
        let count = (residuals.len() / TEXTS_EACH).min(DIRECTIONS);
        let seeds = residuals
            .iter()
            .step_by((residuals.len() / DIRECTIONS).max(TEXTS_EACH));
        let mut directions = Vec::from_iter(seeds.take(count).map(|it| (it.0.clone(), 0.0)));
        let mut products = memory::filled(0.0, residuals.len())?;
        for at in (0..ROUNDS).flat_map(|_| 0..count) {
            tick()?;
            matrix.cosines(&directions[at].0, &mut products);
            let parts = residuals.iter().zip(&products);
            let (image, length) = Vector::sum(parts.map(|(it, product)| (&it.0, it.1 * product)))?;
            let overlaps = Vec::from_iter(
                directions[..at]
                    .iter()
                    .map(|it| (&it.0, -it.0.cosine(&image))),
            );
            let (direction, rest) = Vector::sum(overlaps.iter().copied().chain([(&image, 1.0)]))?;
            directions[at] = (direction, length * rest);
        }
        let ridge = RIDGE[0] * residuals.iter().map(|it| it.1).sum::<f32>() + RIDGE[1];
        let least = directions.iter().map(|it| it.1).fold(f32::MAX, f32::min);
        for (_, scatter) in &mut directions {
            *scatter = 1.0 - ((least + ridge) / (*scatter + ridge)).sqrt();
        }
        Ok(Self {
            matrix: VectorMatrix::new(directions.iter().map(|it| &it.0))?,
            directions,
        })
    }

    pub fn apply(&self, vector: &mut Vector) -> Result<()> {
        let mut cosines = SmallVec::<[f32; DIRECTIONS]>::from_elem(0.0, self.directions.len());
        self.matrix.cosines(vector, &mut cosines);
        let parts = self.directions.iter().zip(&cosines);
        let parts = parts.map(|((direction, share), cosine)| (direction, -share * cosine));
        *vector = Vector::sum(parts.chain([(&*vector, 1.0)]))?.0;
        Ok(())
    }
}

/// The directions from their labels' means to some of the texts, each with its weighted square.
fn residuals(
    members: &[Member<'_>],
    labels: usize,
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<(Vector, f32)>> {
    let by_label = FlatLists::gather(
        labels,
        members.iter().map(|it| (it.0, (&it.1.vector, it.2))),
    )?;
    let (stride, mut residuals) = (members.len().div_ceil(MOST_TEXTS), Vec::new());
    for own in (0..labels as u32)
        .map(|label| by_label.of(label))
        .filter(|own| own.len() > 1)
    {
        tick()?;
        let (mean, length) = Vector::sum(own.iter().copied())?;
        let length = length / own.iter().map(|it| it.1).sum::<f32>();
        for &(vector, weight) in own.iter().step_by(stride) {
            let (direction, distance) = Vector::sum([(vector, 1.0), (&mean, -length)].into_iter())?;
            memory::push(&mut residuals, (direction, weight * distance * distance))?;
        }
    }
    Ok(residuals)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classify::features::Features;
    use crate::lexicon::kernel::Direction;

    #[test]
    fn what_varies_within_labels_counts_for_less() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut random =
            || Vector::of_blocks([(Direction::of_signs([(); 4].map(|()| rng.u64(..))), 1.0)]).0;
        let (themes, style) = ([random(), random()], random());
        let mut texts = Vec::from_iter((0..200).map(|at| {
            let (noise, mut text) = (random(), Features::default());
            let parts = [
                (&themes[at % 2], 1.0),
                (&style, [1.2, -1.2][at / 2 % 2]),
                (&noise, 0.5),
            ];
            text.vector = Vector::sum(parts.into_iter()).unwrap().0;
            text
        }));
        let lead = |texts: &[Features]| {
            texts[0].vector.cosine(&texts[2].vector) - texts[0].vector.cosine(&texts[1].vector)
        };
        assert!(lead(&texts) < 0.0);
        let members = Vec::from_iter((0..).zip(&texts).map(|(at, text)| (at % 2, text, 1.0)));
        let whitening = Whitening::fit(&members, 2, &mut || Ok(())).unwrap();
        texts
            .iter_mut()
            .for_each(|text| whitening.apply(&mut text.vector).unwrap());
        assert!(lead(&texts) > 0.4);
    }
}
