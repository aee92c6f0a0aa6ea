//! What the training and evaluation scripts see through `resources/build/programs/same_features.rs`, so that
//! the network is fitted on the very inputs that it will be given.

use super::costs::CostModel;
use super::differences::{Difference, Register};
use super::inputs::Inputs;
use super::judge::Judge;
use crate::text::Sentence;
use crate::{Measure, Result};

/// Keys with their values.
pub type Sparse = Vec<(u64, f32)>;

fn sparse(inputs: &Inputs) -> Sparse {
    let flags = inputs.flags().iter().map(|&key| (key, 1.0));
    flags.chain(inputs.amounts().iter().copied()).collect()
}

/// One passage in which two texts differ.
pub struct DescribedPassage {
    /// Whether a conflict or a veto keeps it apart.
    pub is_capped: bool,
    /// The inputs that all its differences share, then those of each difference, each with the factor
    /// on its cost.
    pub inputs: Vec<(f32, Sparse)>,
}

/// A judge with other weights than the built-in ones. They are kept until the program ends.
pub fn judge_with(network: &[u8]) -> Judge {
    Judge {
        costs: Box::leak(Box::new(CostModel::read(network))),
        ..Judge::default()
    }
}

/// The score of a pair, and its passages. There are none if the score needs no network.
pub fn describe(judge: &mut Judge, a: &str, b: &str) -> Result<(f64, Vec<DescribedPassage>)> {
    let a = judge.prepare(&Sentence::plain(a, Judge::HYPHENS)?);
    let b = judge.prepare(&Sentence::plain(b, Judge::HYPHENS)?);
    let passages = judge.of_passages(&a, &b, |verdict| {
        let mut inputs = Vec::new();
        let all = &mut inputs;
        let start = move |shared: &Inputs, register: Register| {
            all.push((1.0, sparse(shared)));
            move |difference: Difference, own: &Inputs| {
                all.push((register.factor(difference.reason), sparse(own)));
                Some(())
            }
        };
        verdict.describe(start, || true);
        DescribedPassage {
            is_capped: verdict.ceiling().is_some(),
            inputs,
        }
    });
    Ok((judge.score(&a, &b), passages))
}

/// The direction of the sum of a text's word vectors.
pub fn pooled(judge: &mut Judge, text: &str) -> Result<Vec<i8>> {
    let text = judge.analyse(&Sentence::plain(text, Judge::HYPHENS)?);
    Ok(text.reading.pooled.direction.components().into())
}

/// What an encoder's similarity would be joined with: the built-in score and, if an encoder may account
/// for the differences, whether the pair is minimal.
pub fn rewording(judge: &mut Judge, a: &str, b: &str) -> Result<(f64, Option<bool>)> {
    let a = judge.prepare(&Sentence::plain(a, Judge::HYPHENS)?);
    let b = judge.prepare(&Sentence::plain(b, Judge::HYPHENS)?);
    let mut register = None;
    let score = crate::measures::in_order(&a, &b, |a, b| {
        register = judge.rewording([a, b]);
        judge.compare(a, b)
    });
    Ok((score, register.map(|it| it.is_minimal_pair)))
}
