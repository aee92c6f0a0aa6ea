//! Learns from the user's verdicts how to adjust the built-in one, and measures the gain.

use crate::Measure;
use crate::error::{Result, invalid};
use crate::learn::logistic::{self, Case, Prior};
use crate::learn::sigmoid;
use crate::measures::same::{self, Evidence, Judge, Term};
use crate::runtime::memory;
use crate::text::Sentence;
use foldhash::HashMap;

const MIN_LABELS: usize = 20;
const MIN_OF_A_CLASS: usize = 2;
pub(crate) const MAX_LABELS: usize = 200_000;
const FOLDS: usize = 5;
/// The most terms of a model. Those that the most pairs have are kept.
const MAX_TERMS: usize = 2000;
/// A smaller weight is not stored.
const NEGLIGIBLE: f64 = 1e-6;

/// How large a weight is expected to be. It takes evidence to exceed that, so few labels do no harm.
fn spread(term: &Term) -> f64 {
    match term {
        Term::Bias => 0.5,
        Term::Verdict => 0.2,
        Term::Feature(_) | Term::Column(..) => 0.5,
        Term::Word(_) => 0.7,
    }
}

/// Most words matter little, and a few decide.
fn prior(term: &Term) -> Prior {
    match term {
        Term::Word(_) => Prior::HeavyTailed,
        _ => Prior::Normal,
    }
}

/// Fails unless there is enough to learn from, and to measure by.
pub(crate) fn check_labels(same: usize, different: usize) -> Result<()> {
    let count = same + different;
    if count < MIN_LABELS {
        Err(invalid!(
            "too few labels: {count} pairs are marked, and it takes {MIN_LABELS} or more"
        ))
    } else if count > MAX_LABELS {
        Err(invalid!(
            "over the limit of 200,000 labels; fit on a sample"
        ))
    } else if same.min(different) < MIN_OF_A_CLASS {
        Err(invalid!(
            "the labels need both classes, {MIN_OF_A_CLASS} or more of each: {same} pairs have same = 1 and {different} have same = 0"
        ))
    } else {
        Ok(())
    }
}

/// What the built-in model says of two rows. They score as the least of its parts.
pub(crate) struct BaseScore {
    /// The part that no model moves.
    pub(super) bound: f64,
    pub(super) evidence: Vec<Evidence>,
}

impl BaseScore {
    pub fn fixed(score: f64) -> Self {
        Self {
            bound: score,
            evidence: Vec::new(),
        }
    }

    /// Adds what `same` says of one column of the rows.
    pub fn add_column(&mut self, judge: &mut Judge, texts: &[Sentence; 2]) -> Result<()> {
        judge.words.growth().map_or(Ok(()), memory::headroom)?;
        let [a, b] = texts.each_ref().map(|text| judge.prepare(text));
        let evidence = judge.evidence(&a, &b);
        if evidence.is_empty() && !(a.fingerprint.is_blank() && b.fingerprint.is_blank()) {
            self.bound = self.bound.min(judge.score(&a, &b));
        }
        self.evidence.extend(evidence);
        Ok(())
    }
}

/// A labelled [`BaseScore`], with its terms numbered.
struct LabelledPair {
    /// Pairs of one row are held out together.
    row: u32,
    bound: f64,
    /// Each with its ceiling.
    cases: Vec<(Case, Option<f64>)>,
    is_same: bool,
}

impl LabelledPair {
    /// The score, and the case that decides it unless the bound does.
    fn judge(&self, weights: &[f64]) -> (f64, Option<&Case>) {
        let scored = self
            .cases
            .iter()
            .map(|(case, ceiling)| (same::score(case.logit(weights), *ceiling), Some(case)));
        scored.fold((self.bound, None), |least, next| {
            if next.0 <= least.0 { next } else { least }
        })
    }
}

struct Known {
    term: Term,
    /// The number of cases that have it.
    count: usize,
}

/// Labelled pairs, with the terms of each.
#[derive(Default)]
pub(crate) struct TrainingSet {
    examples: Vec<LabelledPair>,
    terms: Vec<Known>,
    places: HashMap<Term, u32>,
}

/// Each is none where it would be 0 of 0.
pub(crate) struct Accuracy {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

pub(crate) struct Fit {
    pub pairs: usize,
    pub weights: Vec<(String, f64)>,
    /// Of models that did not see the pairs which they were measured on.
    pub after: Accuracy,
    pub before: Accuracy,
}

impl TrainingSet {
    /// Adds a pair of `row` and another.
    pub fn add(&mut self, row: u32, opinion: &BaseScore, is_same: bool) -> Result<()> {
        if self.examples.len().is_multiple_of(256) {
            memory::headroom(1 << 20)?;
        }
        let mut cases = Vec::new();
        for evidence in &opinion.evidence {
            let features = evidence
                .terms()
                .map(|(term, value)| self.count(term, value));
            let case = Case {
                offset: evidence.logit,
                features: features.collect::<Result<_>>()?,
                is_true: is_same,
            };
            cases.push((case, evidence.ceiling));
        }
        memory::push(
            &mut self.examples,
            LabelledPair {
                row,
                bound: opinion.bound,
                cases,
                is_same,
            },
        )
    }

    /// The term's number, and its value in units of its spread.
    fn count(&mut self, term: &Term, value: f64) -> Result<(u32, f32)> {
        if !self.places.contains_key(term) {
            memory::reserve_key(&mut self.places)?;
            self.places.insert(term.clone(), self.terms.len() as u32);
            memory::push(
                &mut self.terms,
                Known {
                    term: term.clone(),
                    count: 0,
                },
            )?;
        }
        let place = self.places[term];
        self.terms[place as usize].count += 1;
        Ok((place, (value * spread(term)) as f32))
    }

    /// Fits a model, and measures it at `threshold` by cross-validation.
    pub fn fit(mut self, threshold: f64, tick: &mut dyn FnMut() -> Result<()>) -> Result<Fit> {
        self.drop_rare_terms()?;
        let means = self.centre()?;
        self.examples.sort_by_key(|example| example.row);
        let rows = self.examples.chunk_by(|a, b| a.row == b.row);
        let folds = rows
            .enumerate()
            .flat_map(|(at, row)| row.iter().map(move |_| at % FOLDS));
        let examples = memory::collect(self.examples.iter().zip(folds))?;

        let built_in = vec![0.0; self.terms.len()];
        let priors: Vec<_> = self.terms.iter().map(|known| prior(&known.term)).collect();
        let mut fit_without = |fold: Option<usize>| {
            let seen = examples.iter().filter(|example| Some(example.1) != fold);
            let cases = memory::collect(seen.filter_map(|seen| seen.0.judge(&built_in).1))?;
            logistic::fit(&cases, &priors, tick)
        };
        let models = (0..FOLDS)
            .map(Some)
            .map(&mut fit_without)
            .collect::<Result<Vec<_>>>()?;
        let weights = fit_without(None)?;

        let accuracy = |models: [&[f64]; FOLDS]| {
            let (mut taken, mut wanted, mut right) = (0, 0, 0);
            for &(example, fold) in &examples {
                let is_taken = example.judge(models[fold]).0 >= threshold;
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
        let shift: f64 = weights
            .iter()
            .zip(means)
            .map(|(weight, mean)| weight * mean)
            .sum();
        let named = self
            .terms
            .iter()
            .zip(weights)
            .map(|(Known { term, .. }, weight)| {
                let shift = if *term == Term::Bias { shift } else { 0.0 };
                (term.to_string(), weight * spread(term) - shift)
            });
        Ok(Fit {
            pairs: examples.len(),
            weights: named.filter(|term| term.1.abs() > NEGLIGIBLE).collect(),
            after: accuracy(std::array::from_fn(|fold| &models[fold][..])),
            before: accuracy([&built_in; FOLDS]),
        })
    }

    /// Takes from each feature its mean among the doubtful pairs, and returns the means. Otherwise the
    /// features together would be a second bias, which a few odd labels could move far.
    fn centre(&mut self) -> Result<Vec<f64>> {
        let is_feature = |at: u32| {
            matches!(
                self.terms[at as usize].term,
                Term::Feature(_) | Term::Column(..)
            )
        };
        let (mut means, mut total) = (vec![0.0; self.terms.len()], f64::MIN_POSITIVE);
        for (case, _) in self.examples.iter().flat_map(|example| &example.cases) {
            let doubt = sigmoid(case.offset) * sigmoid(-case.offset);
            total += doubt;
            for &(at, value) in case.features.iter().filter(|it| is_feature(it.0)) {
                means[at as usize] += doubt * f64::from(value);
            }
        }
        means.iter_mut().for_each(|mean| *mean /= total);
        let features: Vec<_> = (0..means.len() as u32)
            .filter(|&at| is_feature(at))
            .collect();
        let mut values = vec![0.0; means.len()];
        for (case, _) in self
            .examples
            .iter_mut()
            .flat_map(|example| &mut example.cases)
        {
            for (at, value) in case.features.extract_if(.., |it| is_feature(it.0)) {
                values[at as usize] = value;
            }
            memory::reserve(&mut case.features, features.len())?;
            case.features.extend(features.iter().map(|&at| {
                (
                    at,
                    std::mem::take(&mut values[at as usize]) - means[at as usize] as f32,
                )
            }));
        }
        Ok(means)
    }

    /// A word of one pair alone says nothing of others.
    fn drop_rare_terms(&mut self) -> Result<()> {
        let mut counts = memory::collect(self.terms.iter().map(|known| known.count))?;
        counts.sort_unstable_by(|a, b| b.cmp(a));
        let too_few = counts.get(MAX_TERMS).copied().unwrap_or(1);
        let (mut places, mut next) = (Vec::new(), 0..);
        for known in &self.terms {
            memory::push(
                &mut places,
                (known.count > too_few).then(|| next.next()).flatten(),
            )?;
        }
        for (case, _) in self
            .examples
            .iter_mut()
            .flat_map(|example| &mut example.cases)
        {
            let features = &mut case.features;
            features.retain_mut(|(at, _)| places[*at as usize].map(|place| *at = place).is_some());
        }
        self.terms.retain(|known| known.count > too_few);
        Ok(())
    }
}
