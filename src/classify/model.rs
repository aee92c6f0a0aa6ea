//! Ranks the labels for a text by their similarity to it.

use super::centroids::Centroids;
use super::features::{Features, SPARSE};
use super::neighbours::{Closest, ExampleIndex};
use crate::Result;
use crate::documents::VectorMatrix;
use crate::runtime::memory;
use smallvec::SmallVec;
use std::ops::Range;

/// How many labels, those with the closest centroids, are looked at closely.
const SHORTLIST: usize = 8;
/// How many of a label's examples count, and how far the nearest outweighs the others.
const NEAREST: usize = 4;
const SHARPNESS: f32 = 10.0;
/// How many of its nearest rows tell how crowded a text's surroundings are.
const CROWD: usize = 5;
/// A label's name joins its centroid if, on average, names are this similar to their examples.
const TELLING_NAMES: f32 = 0.15;
/// The examples that it is then worth.
const NAME: f32 = 1.5;

/// A label that a text may have.
#[derive(Clone, Copy)]
pub(super) struct LabelCandidate {
    pub label: u32,
    /// The mean of the similarities of its centroid and of its nearest examples.
    pub similarity: f32,
    /// The second of those alone, and the very nearest example.
    pub support: f32,
    pub example: u32,
}

/// The most similar first.
pub(super) type Candidates = SmallVec<[LabelCandidate; SHORTLIST]>;

/// Buffers for one thread.
#[derive(Default)]
pub(super) struct RankScratch {
    products: Vec<[f32; 2]>,
    /// The value of each feature in the text at hand.
    values: Vec<f32>,
}

pub(super) struct SimilarityModel {
    pub examples: Vec<Features>,
    /// The stretch of `examples` that each label has.
    pub of_label: Vec<Range<usize>>,
    pub features: usize,
    centroids: Centroids,
    index: ExampleIndex,
    /// The vectors of a sample of the table, and their number.
    rows: (VectorMatrix, usize),
}

impl SimilarityModel {
    /// `names` are those of the labels, and `rows` a sample of the table.
    pub fn new(
        (examples, of_label): (Vec<Features>, Vec<Range<usize>>),
        names: &[Features],
        rows: &[Features],
        features: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let (mut members, mut agreement) = (Vec::new(), 0.0);
        for ((label, own), name) in (0..).zip(&of_label).zip(names) {
            for example in &examples[own.clone()] {
                memory::push(&mut members, (label, example, 1.0))?;
                agreement += name.vector.cosine(&example.vector) / own.len() as f32;
            }
        }
        if agreement > TELLING_NAMES * names.len() as f32 {
            memory::reserve(&mut members, names.len())?;
            members.extend((0..).zip(names).map(|(label, name)| (label, name, NAME)));
        }
        Ok(Self {
            centroids: Centroids::self_trained(members, rows, [of_label.len(), features], tick)?,
            index: ExampleIndex::new(&examples, &of_label, tick)?,
            rows: (
                VectorMatrix::new(rows.iter().map(|row| &row.vector))?,
                rows.len(),
            ),
            examples,
            of_label,
            features,
        })
    }

    pub fn label_of(&self, example: u32) -> u32 {
        self.of_label
            .partition_point(|own| own.end <= example as usize) as u32
    }

    /// How many examples a label has.
    pub fn size(&self, label: u32) -> usize {
        self.of_label[label as usize].len()
    }

    /// The likeliest labels of a text. If it is an `example`, and not its label's only one, they
    /// are found as if it were not.
    pub fn rank(
        &self,
        text: &Features,
        example: Option<u32>,
        scratch: &mut RankScratch,
    ) -> Result<Candidates> {
        let left_out = example.filter(|&example| self.size(self.label_of(example)) > 1);
        let own = left_out.map(|example| self.label_of(example));
        let mut shortlist = Closest::<SHORTLIST>::new();
        for (label, similarity) in (0..).zip(self.centroids.similarities(
            text,
            own,
            &mut scratch.products,
        )) {
            shortlist.offer(label, similarity);
        }
        if scratch.values.is_empty() {
            scratch.values = memory::filled(0.0, self.features)?;
        }
        let values = &mut scratch.values;
        text.terms()
            .iter()
            .for_each(|&(at, value)| values[at as usize] = value);
        let candidate = |(centroid, label): (f32, u32)| {
            let (mut sum, mut nearest) = (f32::MIN_POSITIVE, (f32::MIN, 0));
            for (dense, example) in self
                .index
                .nearest::<NEAREST>(&text.vector, label, left_out)
                .found()
            {
                let terms = self.examples[example as usize].terms().iter();
                let sparse: f32 = terms.map(|&(at, value)| value * values[at as usize]).sum();
                let similarity = dense + SPARSE * sparse;
                sum += (SHARPNESS * similarity).exp();
                if similarity > nearest.0 {
                    nearest = (similarity, example);
                }
            }
            let support = sum.ln() / SHARPNESS;
            LabelCandidate {
                label,
                similarity: (centroid + support) / 2.0,
                support,
                example: nearest.1,
            }
        };
        let mut candidates: Candidates = shortlist.found().map(candidate).collect();
        text.terms()
            .iter()
            .for_each(|&(at, _)| values[at as usize] = 0.0);
        candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        Ok(candidates)
    }

    /// How much closer a text is to the examples than to the table's other rows. It is low for the
    /// rows of a theme that no example has, which are close to each other.
    pub fn familiarity(&self, text: &Features, candidates: &Candidates) -> f32 {
        /// A row with a higher cosine is the text itself.
        const ITSELF: f32 = 0.999;
        /// Among fewer rows, it is chance whether a text has close ones.
        const ENOUGH: f32 = 200.0;
        let ((rows, count), mut crowd) = (&self.rows, Closest::<CROWD>::new());
        rows.scan(&text.vector, 0..*count, 0.0, |row, cosine| {
            if cosine < ITSELF {
                crowd.offer(row, cosine)
            } else {
                crowd.floor()
            }
            .max(0.0)
        });
        let crowding = crowd.found().map(|it| it.0).sum::<f32>() / CROWD as f32;
        let support = candidates.iter().map(|it| it.support).fold(0.0, f32::max);
        support - crowding * (*count as f32 / ENOUGH).min(1.0)
    }
}
