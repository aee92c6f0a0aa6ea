//! Ranks the labels for a text by their similarity to it.

use super::centroids::{Centroids, Member};
use super::features::{Features, SPARSE};
use super::neighbours::{Closest, ExampleIndex};
use super::whitening::Whitening;
use crate::Result;
use crate::runtime::memory;
use smallvec::SmallVec;
use std::ops::Range;

/// How many labels, those with the closest centroids, are looked at closely.
const SHORTLIST: usize = 8;
/// How many of a label's examples count, and how far the nearest outweighs the others.
const NEAREST: usize = 4;
const SHARPNESS: f32 = 10.0;
/// How many of its nearest rows tell how crowded a text's surroundings are.
pub(super) const CROWD: usize = 5;
/// A label's name joins its centroid if, on average, names are this similar to their examples.
const TELLING_NAMES: f32 = 0.15;
/// The examples that it is then worth.
const NAME: f32 = 1.5;

/// Added to the margin of [`Pruning`], since a correction may overturn a small lead.
const SLACK: f32 = 0.05;
/// The highest floor of [`Pruning`]: most unrelated texts are under it, and few that fit.
const UNRELATED: f32 = 0.25;

/// A label that a text may have.
#[derive(Clone, Copy)]
pub(super) struct LabelCandidate {
    pub label: u32,
    /// The mean of the similarities of its centroid and of its nearest examples.
    pub similarity: f32,
    /// Each of those alone, and the very nearest example.
    pub centroid: f32,
    pub support: f32,
    pub example: u32,
}

/// The most similar first.
pub(super) type Candidates = SmallVec<[LabelCandidate; SHORTLIST]>;

/// The labels that are not worth a close look, by the similarity of their centroids.
#[derive(Clone, Copy)]
pub(super) struct Pruning {
    /// Those that are this far behind the best, and all if the best is under `floor`.
    pub margin: f32,
    pub floor: f32,
}

impl Pruning {
    pub const NONE: Self = Self {
        margin: f32::INFINITY,
        floor: f32::MIN,
    };

    /// What would change the best label of hardly any example, given the candidates of some.
    pub fn learn<'a>(ranked: impl Iterator<Item = &'a Candidates> + Clone) -> Result<Self> {
        /// One example in so many may be lost, and it takes as many to tell.
        const LOST: usize = 400;
        let lowest = |measure: fn(&Candidates) -> f32| -> Result<Option<f32>> {
            let mut values = memory::collect(ranked.clone().map(measure))?;
            values.sort_unstable_by(f32::total_cmp);
            Ok((values.len() >= LOST).then(|| values[values.len() / LOST]))
        };
        let lead = lowest(|own| own[0].centroid - closest(own))?;
        Ok(Self {
            margin: lead.map_or(Self::NONE.margin, |lead| SLACK - lead),
            floor: lowest(closest)?.map_or(Self::NONE.floor, |floor| floor.min(UNRELATED)),
        })
    }

    /// For a text that must get a label.
    pub fn without_floor(self) -> Self {
        Self {
            floor: Self::NONE.floor,
            ..self
        }
    }

    /// Those of the candidates that are within the margin.
    pub fn narrow(self, candidates: &Candidates) -> Candidates {
        let least = closest(candidates) - self.margin;
        candidates
            .iter()
            .copied()
            .filter(|it| it.centroid >= least)
            .collect()
    }
}

/// The similarity of the closest centroid.
fn closest(candidates: &Candidates) -> f32 {
    candidates
        .iter()
        .map(|it| it.centroid)
        .fold(f32::MIN, f32::max)
}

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
    whitening: Whitening,
    /// A sample of the table, and its index as if it were one label.
    pub rows: Vec<Features>,
    row_index: ExampleIndex,
}

/// The examples of each label, and its name if names tell anything.
fn labelled<'a>(
    examples: &'a [Features],
    of_label: &[Range<usize>],
    names: &'a [Features],
) -> Result<Vec<Member<'a>>> {
    let (mut members, mut agreement) = (Vec::new(), 0.0);
    for ((label, own), name) in (0..).zip(of_label).zip(names) {
        for example in &examples[own.clone()] {
            memory::push(&mut members, (label, example, 1.0))?;
            agreement += name.vector.cosine(&example.vector) / own.len() as f32;
        }
    }
    if agreement > TELLING_NAMES * names.len() as f32 {
        memory::reserve(&mut members, names.len())?;
        members.extend((0..).zip(names).map(|(label, name)| (label, name, NAME)));
    }
    Ok(members)
}

impl SimilarityModel {
    /// `names` are those of the labels, and `rows` a sample of the table.
    pub fn new(
        (mut examples, of_label): (Vec<Features>, Vec<Range<usize>>),
        mut names: Vec<Features>,
        mut rows: Vec<Features>,
        features: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let sizes = [of_label.len(), features];
        let members =
            Centroids::self_train(labelled(&examples, &of_label, &names)?, &rows, sizes, tick)?;
        let whitening = Whitening::fit(&members, of_label.len(), tick)?;
        for text in examples.iter_mut().chain(&mut names).chain(&mut rows) {
            tick()?;
            whitening.apply(&mut text.vector)?;
        }
        let members =
            Centroids::self_train(labelled(&examples, &of_label, &names)?, &rows, sizes, tick)?;
        Ok(Self {
            centroids: Centroids::new(&members, sizes, tick)?,
            index: ExampleIndex::new(&examples, &of_label, tick)?,
            row_index: ExampleIndex::new(&rows, std::slice::from_ref(&(0..rows.len())), tick)?,
            whitening,
            rows,
            examples,
            of_label,
            features,
        })
    }

    /// Makes a text comparable with the model's own.
    pub fn adapt(&self, text: &mut Features) -> Result<()> {
        self.whitening.apply(&mut text.vector)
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
        pruning: Pruning,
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
        let closest = shortlist.found().next().map_or(0.0, |it| it.0);
        if closest < pruning.floor {
            return Ok(Candidates::new());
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
                .nearest::<NEAREST>(&text.vector, label, |it, _| Some(it) == left_out)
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
                centroid,
                support,
                example: nearest.1,
            }
        };
        let likely = shortlist
            .found()
            .filter(|it| closest - it.0 <= pruning.margin);
        let mut candidates: Candidates = likely.map(candidate).collect();
        text.terms()
            .iter()
            .for_each(|&(at, _)| values[at as usize] = 0.0);
        candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        Ok(candidates)
    }

    /// The nearest other rows of a text.
    pub fn crowd(&self, text: &Features) -> Closest<CROWD> {
        /// A row with a higher cosine is the text itself.
        const ITSELF: f32 = 0.999;
        (self.row_index).nearest(&text.vector, 0, |_, cosine| {
            !(0.0..ITSELF).contains(&cosine)
        })
    }

    /// How much closer a text is to the examples than to its `crowd`. It is low for the rows of a
    /// theme that no example has, which are close to each other.
    pub fn familiarity(&self, candidates: &Candidates, crowd: Closest<CROWD>) -> f32 {
        /// Among fewer rows, it is chance whether a text has close ones.
        const ENOUGH: f32 = 500.0;
        let crowding = crowd.found().map(|it| it.0).sum::<f32>() / CROWD as f32;
        let support = candidates.iter().map(|it| it.support).fold(0.0, f32::max);
        support - crowding * (self.rows.len() as f32 / ENOUGH).min(1.0)
    }
}
