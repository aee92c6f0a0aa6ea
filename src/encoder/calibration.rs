//! Puts the cosines of any model on one scale, so that thresholds keep their meaning.
//!
//! One model gives unrelated texts a cosine of 0, and another 0.7. So an import encodes the built-in
//! graded pairs, and notes the mean cosine of each grade. Other cosines are interpolated.

use super::Embedding;
use crate::error::{Result, invalid};
use serde::{Deserialize, Serialize};

pub(super) const PART: &str = "calibration";
/// Lines of a grade from 0 to 5, and two texts.
const PAIRS: &str = include_str!("../../resources/model/graded.tsv");
/// The similarity of each grade. Equal texts have 1.
const LEVELS: [f32; 6] = [0.05, 0.25, 0.45, 0.68, 0.77, 0.86];
/// The least rise of the cosine from one grade to the next, as a share of that from grade 0 to equal texts.
const LEAST_RISE: f32 = 0.06;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Calibration {
    /// Cosines with their similarities, in rising order.
    knots: Vec<[f32; 2]>,
    /// The mean vector of the pairs' texts.
    pub mean: Vec<f32>,
}

impl Calibration {
    pub fn fit(embed: impl FnOnce(&[&str]) -> Result<Vec<Embedding>>) -> Result<Self> {
        let lines = Vec::from_iter(PAIRS.lines().filter_map(|line| line.split_once('\t')));
        let vectors = embed(&Vec::from_iter(
            lines.iter().flat_map(|line| line.1.split('\t')),
        ))?;
        let mut cosines = [const { Vec::new() }; LEVELS.len()];
        for ((grade, _), [a, b]) in lines.iter().zip(vectors.as_chunks().0) {
            cosines[grade.parse().unwrap_or(0_usize)].push(a.cosine(b));
        }
        let means = cosines.map(|all| all.iter().sum::<f32>() / all.len() as f32);
        if means[5] - means[0] < 1e-3 {
            return Err(invalid!(
                "its vectors do not tell paraphrases from unrelated texts"
            ));
        }
        let mut mean = vec![0.0; vectors[0].bytes().len()];
        for vector in &vectors {
            let terms = mean.iter_mut().zip(vector.components());
            terms.for_each(|(mean, x)| *mean += x / vectors.len() as f32);
        }
        Ok(Self {
            knots: knots(means),
            mean,
        })
    }

    pub fn parse(json: &[u8], dimension: usize) -> Result<Self> {
        let is_whole = |it: &Self| {
            let is_small = |x: &f32| x.abs() <= 2.0;
            (2..=64).contains(&it.knots.len())
                && it.knots.is_sorted_by(|a, b| a[0] < b[0] && a[1] < b[1])
                && it.knots.as_flattened().iter().chain(&it.mean).all(is_small)
                && it.mean.len() == dimension
        };
        let parsed = serde_json::from_slice(json).ok().filter(is_whole);
        parsed.ok_or_else(|| invalid!("its calibration is damaged"))
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }

    /// From 0 to 1.
    pub fn grade(&self, cosine: f32) -> f32 {
        let grade = self.interpolate(0, cosine);
        if grade > 0.0 { grade.min(1.0) } else { 0.0 }
    }

    /// The cosine that has a grade.
    pub fn cosine(&self, grade: f32) -> f32 {
        self.interpolate(1, grade)
    }

    /// The other coordinate of the point on the curve whose coordinate `known` is `value`.
    fn interpolate(&self, known: usize, value: f32) -> f32 {
        let above = self.knots.partition_point(|knot| knot[known] < value);
        let above = above.clamp(1, self.knots.len() - 1);
        let (low, high, other) = (self.knots[above - 1], self.knots[above], 1 - known);
        low[other] + (high[other] - low[other]) * (value - low[known]) / (high[known] - low[known])
    }
}

/// The knots for these mean cosines of the grades, moved as little as it takes to rise.
fn knots(mut means: [f32; LEVELS.len()]) -> Vec<[f32; 2]> {
    let rise = LEAST_RISE * (1.0 - means[0]);
    for at in 1..means.len() {
        let most = 1.0 - rise * (means.len() - at) as f32;
        means[at] = means[at].max(means[at - 1] + rise).min(most);
    }
    let knots = means.into_iter().zip(LEVELS).map(Into::into);
    knots.chain([[1.0, 1.0]]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn models_with_unlike_ranges_get_like_grades() {
        let wide = [0.0, 0.3, 0.5, 0.45, 0.8, 0.99];
        let [wide, narrow] = [wide, wide.map(|x| 0.75 + x / 4.0)].map(|means| Calibration {
            knots: knots(means),
            mean: Vec::new(),
        });
        assert!(Calibration::parse(&narrow.to_json(), 0).is_ok());
        let grades = (-20..=20).map(|step| {
            let cosine = step as f32 / 20.0;
            assert!((wide.grade(cosine) - narrow.grade(0.75 + cosine / 4.0)).abs() < 1e-4);
            wide.grade(cosine)
        });
        assert!(grades.is_sorted());
        assert_eq!([wide.grade(-1.0), wide.grade(1.0)], [0.0, 1.0]);
    }
}
