//! Joins what a built-in measure and an imported encoder say of a pair into one score.

use super::Measure;
use crate::Result;
use crate::analysis::CleanText;
use crate::encoder::{Effort, Embedding, Encoder};
use crate::formats::annotation::{self, Input};
use crate::runtime::allowance::Allowance;
use std::sync::Arc;

/// How a measure takes in an encoder's similarity.
pub(crate) struct FusionRule<M: Measure> {
    /// As [`Measure::compare_from`], given that similarity.
    pub compare: fn(&M, [&M::Text; 2], Similarity, f64) -> f64,
    /// What a pair needs to reach a threshold.
    pub requirement: fn(f64) -> Requirement,
}

/// An encoder's verdict on a pair, from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Similarity(pub f64);

/// What a search can look for in place of the fused score.
pub(crate) enum Requirement {
    /// The built-in measure's candidates at this threshold.
    Score(f64),
    /// At least this similarity by the encoder.
    Similarity(Similarity),
}

/// An encoder, and how the measure `M` uses it.
pub(crate) struct Fusion<M: Measure> {
    pub encoder: Arc<Encoder>,
    pub rule: FusionRule<M>,
}

impl<M: Measure> Fusion<M> {
    /// The score of two texts that are neither blank nor equal, or any under `enough` if it is.
    pub fn compare(
        &self,
        measure: &M,
        texts: [&M::Text; 2],
        [a, b]: [&Embedding; 2],
        enough: f64,
    ) -> f64 {
        let similarity = Similarity(self.encoder.similarity(a, b));
        (self.rule.compare)(measure, texts, similarity, enough)
    }
}

/// What an encoder is given of a text: no annotations, and no markup.
pub(crate) fn encoder_text(source: &str, input: Input) -> Result<String> {
    Allowance::default().spend_on_text(source.len(), 0)?;
    let plain = match input {
        Input::Auto => annotation::text_of(source)?,
        Input::Text => source.into(),
    };
    Ok(CleanText::of(&plain).text().into())
}

/// The vectors of a call's few texts, on the calling thread. `poll` may end the work by failing.
pub(crate) fn embed<const N: usize>(
    encoder: &Encoder,
    sources: [&str; N],
    input: Input,
    poll: &dyn Fn() -> Result<()>,
) -> Result<Vec<Embedding>> {
    let texts = sources.iter().map(|source| encoder_text(source, input));
    let effort = &mut Effort {
        threads: 1,
        tick: &mut |_| poll(),
    };
    encoder.embed(&texts.collect::<Result<Vec<_>>>()?, effort)
}
