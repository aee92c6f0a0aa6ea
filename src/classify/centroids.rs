//! Each label's centroid, dense and sparse: a Rocchio classifier, refined by self-training.

use super::features::{Features, SPARSE};
use crate::Result;
use crate::documents::{Vector, VectorMatrix};
use crate::runtime::memory::{self, FlatLists};

const ROUNDS: usize = 2;
/// Turns similarities into the log-odds by which an unlabelled row is trusted.
const SHARPNESS: f32 = 20.0;
/// The similarity at which a row is half trusted, if no other label wants it.
const LEAST: f32 = 0.25;
/// The most examples that a label's unlabelled rows are worth together.
const WORTH: f32 = 8.0;

/// A text in the centroid of a label, with its weight.
pub(super) type Member<'a> = (u32, &'a Features, f32);

pub(super) struct Centroids {
    dense: VectorMatrix,
    /// For each feature, the labels whose sums have it, with its value there.
    postings: FlatLists<(u32, f32)>,
    /// The lengths of each label's dense and sparse sums.
    lengths: Vec<[f32; 2]>,
}

impl Centroids {
    /// The `members`, joined by the `rows` that their centroids claim.
    pub fn self_train<'a>(
        mut members: Vec<Member<'a>>,
        rows: &'a [Features],
        sizes: [usize; 2],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<Member<'a>>> {
        let (labelled, mut products) = (members.len(), Vec::new());
        for _ in 0..ROUNDS {
            let centroids = Self::new(&members, sizes, tick)?;
            members.truncate(labelled);
            let mut totals = memory::filled(0.0, sizes[0])?;
            for row in rows.iter().filter(|row| row.has_words) {
                tick()?;
                let similarities = centroids.similarities(row, None, &mut products);
                let best = (0..)
                    .zip(similarities.clone())
                    .max_by(|a, b| a.1.total_cmp(&b.1));
                let Some((label, best)) = best else { continue };
                let rivals = similarities.chain([LEAST]);
                let trust = rivals
                    .map(|it| (SHARPNESS * (it - best)).exp())
                    .sum::<f32>()
                    .recip();
                totals[label as usize] += trust;
                memory::push(&mut members, (label, row, trust))?;
            }
            for (label, _, weight) in &mut members[labelled..] {
                *weight *= WORTH / (totals[*label as usize] + WORTH);
            }
        }
        Ok(members)
    }

    pub fn new(
        members: &[Member<'_>],
        [labels, features]: [usize; 2],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let by_label = FlatLists::gather(labels, members.iter().map(|it| (it.0, (it.1, it.2))))?;
        let (mut dense, mut postings, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        let mut sums = memory::filled(0.0_f32, features)?;
        for label in 0..labels as u32 {
            let (members, mut square) = (by_label.of(label), 0.0);
            for (member, weight) in members {
                tick()?;
                member
                    .terms()
                    .iter()
                    .for_each(|&(at, value)| sums[at as usize] += weight * value);
            }
            for &(at, _) in members.iter().flat_map(|member| member.0.terms()) {
                let sum = std::mem::take(&mut sums[at as usize]);
                if sum > 0.0 {
                    square += sum * sum;
                    memory::push(&mut postings, (at, (label, sum)))?;
                }
            }
            let (direction, length) = Vector::sum(members.iter().map(|it| (&it.0.vector, it.1)))?;
            memory::push(&mut dense, direction)?;
            memory::push(&mut lengths, [length, f32::sqrt(square)])?;
        }
        Ok(Self {
            dense: VectorMatrix::new(dense.iter())?,
            postings: FlatLists::gather(features, postings.iter().copied())?,
            lengths,
        })
    }

    /// The similarity of a text to each centroid. An example is left out of that of its `own` label.
    pub fn similarities<'a>(
        &'a self,
        text: &Features,
        own: Option<u32>,
        products: &'a mut Vec<[f32; 2]>,
    ) -> impl Iterator<Item = f32> + Clone + use<'a> {
        products.clear();
        products.resize(self.lengths.len(), [0.0; 2]);
        self.dense.scan(
            &text.vector,
            0..self.lengths.len(),
            f32::MIN,
            |label, cosine| {
                products[label as usize][0] = cosine * self.lengths[label as usize][0];
                f32::MIN
            },
        );
        for &(feature, value) in text.terms() {
            for &(label, sum) in self.postings.of(feature) {
                products[label as usize][1] += value * sum;
            }
        }
        (0..)
            .zip(products.iter().zip(&self.lengths))
            .map(move |(label, (products, lengths))| {
                let [dense, sparse] = [0, 1].map(|at| match (products[at], lengths[at]) {
                    (product, length) if own == Some(label) => {
                        (product - 1.0) / (length * length - 2.0 * product + 1.0).max(0.1).sqrt()
                    }
                    (product, length) => product / length.max(0.1),
                });
                dense + SPARSE * sparse
            })
    }
}
