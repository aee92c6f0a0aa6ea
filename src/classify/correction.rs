//! For each label, a logistic regression on sparse features that corrects its similarity.
//!
//! It is one against the rest, fitted only on the examples for which the label is a candidate. It
//! starts from the label's lead in similarity, so that with few examples it changes little.

use super::features::Features;
use super::model::{Candidates, LabelCandidate, SimilarityModel};
use crate::Result;
use crate::learn::logistic::{self, Case, Prior};
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::threads;

/// Turns a similarity into log-odds.
pub(super) const SHARPNESS: f32 = 15.0;
/// The size that a weight is expected to have.
const SCALE: f32 = 2.5;
/// A wrong label with lower log-odds than this has nothing to learn from an example.
const HOPELESS: f32 = -7.0;
/// A smaller weight is not worth its time in every row.
const NEGLIGIBLE: f32 = 0.02;

/// For each feature, the labels that have a weight for it.
pub(super) struct Correction(FlatLists<(u32, f32)>);

impl Correction {
    /// Fits the examples that are `chosen`. `ranked` has the candidates of each.
    pub fn fit(
        model: &SimilarityModel,
        ranked: &[Candidates],
        chosen: impl Fn(u32) -> bool,
        threads: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let mut leads = Vec::new();
        for (example, candidates) in (0..).zip(ranked).filter(|it| chosen(it.0)) {
            let own = model.label_of(example);
            for candidate in candidates.iter().filter(|_| candidates.len() > 1) {
                let rival = &candidates[usize::from(candidate.label == candidates[0].label)];
                let lead = SHARPNESS * (candidate.similarity - rival.similarity);
                if candidate.label == own || lead > HOPELESS {
                    memory::push(&mut leads, (candidate.label, (example, lead)))?;
                }
            }
        }
        let leads = FlatLists::gather(model.of_label.len(), leads.iter().copied())?;
        let mut weights = memory::filled(Vec::new(), leads.len())?;
        let states = &mut vec![(); threads];
        threads::for_each(states, &mut weights, tick, |(), label, weights, stop| {
            *weights = fit_label(model, label as u32, leads.of(label as u32), &mut || {
                stop.check()
            })?;
            Ok(())
        })?;
        let postings = weights.iter().flatten().copied();
        FlatLists::gather(model.features, postings).map(Self)
    }

    /// Each candidate with its log-odds, up to a constant.
    pub fn logits<'a>(
        &self,
        text: &Features,
        candidates: &'a Candidates,
        sums: &'a mut [f32],
    ) -> impl Iterator<Item = (&'a LabelCandidate, f32)> + Clone + use<'a> {
        candidates
            .iter()
            .for_each(|it| sums[it.label as usize] = SHARPNESS * it.similarity);
        for &(feature, value) in &text.values {
            (self.0.of(feature).iter())
                .for_each(|&(label, weight)| sums[label as usize] += value * weight);
        }
        let sums = &*sums;
        candidates
            .iter()
            .map(move |it| (it, sums[it.label as usize]))
    }
}

/// The label and its weight for each feature of some examples, given its lead in each.
fn fit_label(
    model: &SimilarityModel,
    label: u32,
    leads: &[(u32, f32)],
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<(u32, (u32, f32))>> {
    let (mut numbers, mut features, mut cases) =
        (foldhash::HashMap::default(), Vec::new(), Vec::new());
    let values = |example: u32| &model.examples[example as usize].values;
    memory::headroom(leads.iter().map(|it| size_of_val(&values(it.0)[..])).sum())?;
    for &(example, lead) in leads {
        tick()?;
        let mut renumbered = Vec::with_capacity(values(example).len());
        for &(feature, value) in values(example) {
            memory::reserve_key(&mut numbers)?;
            let number = *numbers.entry(feature).or_insert(features.len() as u32);
            if number as usize == features.len() {
                memory::push(&mut features, feature)?;
            }
            renumbered.push((number, SCALE * value));
        }
        let is_true = model.of_label[label as usize].contains(&(example as usize));
        memory::push(
            &mut cases,
            Case {
                offset: lead.into(),
                features: renumbered,
                is_true,
            },
        )?;
    }
    // The fit holds about ten numbers for each feature, and cannot fail gently.
    memory::headroom(96 * (features.len() + cases.len()))?;
    let weights = logistic::fit(
        &Vec::from_iter(&cases),
        &vec![Prior::Normal; features.len()],
        tick,
    )?;
    let weights = weights
        .into_iter()
        .map(|weight| (label, SCALE * weight as f32));
    memory::collect(
        features
            .into_iter()
            .zip(weights)
            .filter(|it| it.1.1.abs() > NEGLIGIBLE),
    )
}
