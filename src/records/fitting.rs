//! Learns from the user's verdicts how to adjust the built-in one, and measures the gain.

use super::logistic::{self, Case, probability};
use super::model::Term;
use crate::error::{Result, invalid};
use crate::search::memory;
use foldhash::HashMap;

const MIN_LABELS: usize = 20;
const MIN_OF_A_CLASS: usize = 2;
pub(crate) const MAX_LABELS: usize = 200_000;
const FOLDS: usize = 5;
/// The most terms of a model. Those that the most pairs have are kept.
const MAX_TERMS: usize = 2000;

/// How large a weight is expected to be. It takes evidence to exceed that, so few labels do no harm.
fn spread(term: Term<'_>) -> f64 {
    match term {
        Term::Bias => 1.0,
        Term::Verdict => 0.1,
        Term::Feature(_) | Term::Column(..) => 0.4,
        Term::Word(_) => 0.7,
    }
}

/// Fails unless there is enough to learn from, and to measure by.
pub(crate) fn check_labels(same: usize, different: usize) -> Result<()> {
    let count = same + different;
    if count < MIN_LABELS {
        Err(invalid!(
            "too few labels: {count} pairs are marked, and it takes {MIN_LABELS} or more"
        ))
    } else if same.min(different) < MIN_OF_A_CLASS {
        Err(invalid!(
            "the labels need both classes, {MIN_OF_A_CLASS} or more of each: {same} pairs have same = 1 and {different} have same = 0"
        ))
    } else if count > MAX_LABELS {
        Err(invalid!(
            "over the limit of 200,000 labels; fit on a sample"
        ))
    } else {
        Ok(())
    }
}

/// What the built-in model says of two texts or rows.
pub(crate) struct Verdict {
    case: Case,
    /// The least and the most that any model can make of it.
    bounds: [f64; 2],
}

impl Verdict {
    /// A score that no model moves.
    pub fn fixed(score: f64) -> Self {
        Self {
            bounds: [score; 2],
            ..Self::open(0.0, 0.0)
        }
    }

    pub fn open(logit: f64, ceiling: f64) -> Self {
        Self {
            case: Case {
                offset: logit,
                features: Vec::new(),
                is_true: false,
            },
            bounds: [0.0, ceiling],
        }
    }

    fn score(&self, weights: &[f64]) -> f64 {
        probability(self.case.logit(weights)).clamp(self.bounds[0], self.bounds[1])
    }
}

struct Example {
    /// Pairs of one row are held out together.
    row: u32,
    /// The pair scores as the least of these.
    verdicts: Vec<Verdict>,
    is_same: bool,
}

impl Example {
    fn score(&self, weights: &[f64]) -> f64 {
        let scores = self.verdicts.iter().map(|verdict| verdict.score(weights));
        scores.fold(1.0, f64::min)
    }
}

/// Labelled pairs, with the terms of each.
#[derive(Default)]
pub(crate) struct Lesson {
    examples: Vec<Example>,
    /// Each term's name, its spread, and the number of pairs that have it.
    terms: Vec<(String, f64, usize)>,
    places: HashMap<String, u32>,
}

/// Each is none where it would be 0 of 0.
pub(crate) struct Accuracy {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

pub(crate) struct Fit {
    pub weights: Vec<(String, f64)>,
    /// Of models that did not see the pairs which they were measured on.
    pub after: Accuracy,
    pub before: Accuracy,
}

impl Lesson {
    pub fn pairs(&self) -> usize {
        self.examples.len()
    }

    /// Gives a verdict one more term.
    pub fn note(&mut self, verdict: &mut Verdict, term: Term<'_>, value: f64) {
        if value == 0.0 {
            return;
        }
        let place = *self
            .places
            .entry(term.to_string())
            .or_insert_with_key(|name| {
                self.terms.push((name.clone(), spread(term), 0));
                self.terms.len() as u32 - 1
            });
        let (_, spread, count) = &mut self.terms[place as usize];
        *count += 1;
        verdict.case.features.push((place, value * *spread));
    }

    /// Adds a pair of `row` and another, which scores as the least of `verdicts`.
    pub fn add(&mut self, row: u32, mut verdicts: Vec<Verdict>, is_same: bool) -> Result<()> {
        for verdict in &mut verdicts {
            verdict.case.is_true = is_same;
            self.note(verdict, Term::Bias, 1.0);
            self.note(verdict, Term::Verdict, verdict.case.offset);
        }
        if self.examples.len() % 256 == 255 {
            memory::headroom(256 * self.terms.len())?;
        }
        let example = Example {
            row,
            verdicts,
            is_same,
        };
        memory::push(&mut self.examples, example)
    }

    /// Fits a model, and measures it at `threshold` by cross-validation.
    pub fn fit(mut self, threshold: f64, tick: &mut dyn FnMut() -> Result<()>) -> Result<Fit> {
        self.drop_rare_terms();
        self.examples.sort_by_key(|example| example.row);
        let rows = self.examples.chunk_by(|a, b| a.row == b.row);
        let folds = rows
            .enumerate()
            .flat_map(|(at, row)| row.iter().map(move |_| at % FOLDS));
        let examples = memory::collect(self.examples.iter().zip(folds))?;

        let built_in = vec![0.0; self.terms.len()];
        let mut fit_without = |held_out: usize| {
            let seen = examples.iter().filter(|example| example.1 != held_out);
            let deciding = seen.filter_map(|(example, _)| {
                let verdicts = example.verdicts.iter();
                verdicts.min_by(|a, b| a.score(&built_in).total_cmp(&b.score(&built_in)))
            });
            let movable = deciding.filter(|verdict| verdict.bounds[0] < verdict.bounds[1]);
            let cases = memory::collect(movable.map(|verdict| &verdict.case))?;
            logistic::fit(&cases, built_in.len(), tick)
        };
        let models = (0..FOLDS)
            .map(&mut fit_without)
            .collect::<Result<Vec<_>>>()?;
        let weights = fit_without(FOLDS)?;

        let accuracy = |models: [&[f64]; FOLDS]| {
            let (mut taken, mut wanted, mut right) = (0, 0, 0);
            for &(example, fold) in &examples {
                let is_taken = example.score(models[fold]) >= threshold;
                taken += u32::from(is_taken);
                wanted += u32::from(example.is_same);
                right += u32::from(is_taken && example.is_same);
            }
            let of = |all: u32| (all > 0).then(|| f64::from(right) / f64::from(all));
            Accuracy {
                precision: of(taken),
                recall: of(wanted),
            }
        };
        let named = self.terms.iter().zip(weights).filter(|term| term.1 != 0.0);
        Ok(Fit {
            weights: (named.map(|(term, weight)| (term.0.clone(), weight * term.1))).collect(),
            after: accuracy(std::array::from_fn(|fold| &models[fold][..])),
            before: accuracy([&built_in; FOLDS]),
        })
    }

    /// A word of one pair alone says nothing of others.
    fn drop_rare_terms(&mut self) {
        let mut counts: Vec<_> = self.terms.iter().map(|term| term.2).collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        let too_few = counts.get(MAX_TERMS).copied().unwrap_or(1);
        for verdict in self
            .examples
            .iter_mut()
            .flat_map(|example| &mut example.verdicts)
        {
            let features = &mut verdict.case.features;
            features.retain(|feature| self.terms[feature.0 as usize].2 > too_few);
        }
    }
}
