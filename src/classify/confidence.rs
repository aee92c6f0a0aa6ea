//! Whether a row fits its best label at all, and how likely that label is to be right.
//!
//! Both are judged against the examples, each of which is classified as if it were a row. A row's
//! familiarity becomes a conformal p-value: the share of the examples that are less familiar.

use super::correction::SHARPNESS;
use super::model::{CROWD, LabelCandidate};
use super::neighbours::Closest;
use crate::Result;
use crate::learn::logistic::{self, Case, Prior};
use crate::learn::sigmoid;

/// A label needs this many examples for them to show how its rows vary.
pub(super) const VARIED: usize = 3;
/// The p-values of rows that fit no label are taken to be exponential, with this mean.
const TAIL: f32 = 0.1;
/// At most as many rows are given up as have a p-value under this.
const MOST_GIVEN_UP: f32 = 0.105;
/// An excess of low p-values counts beyond this many standard errors, and that p-value is then this
/// many times the rest of it.
const ERRORS: f32 = 1.5;
const GIVEN_UP: f32 = 4.0;
/// What a label's log-odds, up to `DECIDED`, add to a familiarity. A stranger is torn between labels.
const DECISIVENESS: f32 = 0.04;
const DECIDED: f32 = 6.0;
/// The weight of a row's own evidence, beside 1 for that of each of its nearest rows.
const OWN: f32 = 2.0;
/// A label's usual familiarity is taken as if it had this many more examples, of the overall mean.
const SHRINKAGE: f32 = 2.0;

/// Familiarities this close are equal. Those of a template's rows hardly vary at all.
const TOLERANCE: f32 = 0.01;

/// The best label of a text, and the evidence for it.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub best: LabelCandidate,
    /// Against all the other labels.
    pub log_odds: f32,
    pub familiarity: f32,
    /// Its nearest rows in the sample.
    pub crowd: Closest<CROWD>,
    /// Whether the label has enough examples to judge by.
    pub is_varied: bool,
}

/// The similarity that an unrelated text has by chance with the closest of some labels.
fn chance(labels: usize) -> f32 {
    0.16 + 0.012 * (labels as f32).ln()
}

/// The best of some candidates, and its log-odds against the others and against chance.
pub(super) fn best<'a>(
    logits: impl Iterator<Item = (&'a LabelCandidate, f32)> + Clone,
) -> Option<(LabelCandidate, f32)> {
    let (best, top) = logits
        .clone()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    let others = logits.filter(|it| it.0.label != best.label).map(|it| it.1);
    let odds: f32 = others
        .chain([SHARPNESS * chance(1) / 1.5])
        .map(|logit| (logit - top).exp())
        .sum();
    Some((*best, -odds.max(1e-9).ln()))
}

fn quantile(sorted: &[f32], share: f32) -> Option<f32> {
    sorted.get((share * sorted.len() as f32) as usize).copied()
}

/// Some measure of the examples in order, lowered if hardly any rows reach its usual values.
/// Examples that were written for the purpose are more like each other than real rows are.
fn reference(known: impl Iterator<Item = f32>, rows: impl Iterator<Item = f32>) -> Vec<f32> {
    /// Fewer rows than this say little of their table.
    const ENOUGH: f32 = 30.0;
    let (mut known, mut seen) = (Vec::from_iter(known), Vec::from_iter(rows));
    known.sort_unstable_by(f32::total_cmp);
    seen.sort_unstable_by(f32::total_cmp);
    if let Some((usual, high)) = quantile(&known, 0.75).zip(quantile(&seen, 0.9)) {
        let shift = (usual - high).max(0.0) * seen.len() as f32 / (seen.len() as f32 + ENOUGH);
        known.iter_mut().for_each(|value| *value -= shift);
    }
    known
}

/// The mean familiarity of each label's examples. That of a label with many rows in the table is
/// lower, since its examples have closer rows.
struct UsualFamiliarity {
    /// For each label, the sum and the count.
    sums: Vec<[f32; 2]>,
}

impl UsualFamiliarity {
    fn new<'a>(examples: impl ExactSizeIterator<Item = &'a Guess> + Clone, labels: usize) -> Self {
        let mean =
            examples.clone().map(|it| it.familiarity).sum::<f32>() / examples.len().max(1) as f32;
        let mut sums = vec![[SHRINKAGE * mean, SHRINKAGE]; labels];
        for guess in examples {
            let [sum, count] = &mut sums[guess.best.label as usize];
            *sum += guess.familiarity;
            *count += 1.0;
        }
        Self { sums }
    }

    /// How far a familiarity is above its label's mean. An example is left out of that mean.
    fn excess(&self, guess: &Guess, is_example: bool) -> f32 {
        let ([sum, count], own) = (self.sums[guess.best.label as usize], f32::from(is_example));
        guess.familiarity - (sum - own * guess.familiarity) / (count - own)
    }
}

pub(super) struct Confidence {
    /// The similarity under which a row fits no label: for any label, and for a varied one.
    floors: [f32; 2],
    usual: UsualFamiliarity,
    /// Those of the examples, beside what is usual, in order.
    familiarities: Vec<f32>,
    /// The estimated share of the rows that fit no label.
    strangers: f32,
    /// The [`evidence`](Self::evidence) of each row of the sample.
    evidence: Vec<Option<f32>>,
    /// The [`standing`](Self::standing) under which a row is taken for one of them.
    bar: f32,
    /// Platt scaling of the log-odds.
    weights: Vec<f64>,
}

impl Confidence {
    /// From the guesses for some `examples`, with whether each is right, and for a sample of the `rows`.
    pub fn new(
        examples: &[(Guess, bool)],
        sample: &[Option<Guess>],
        labels: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let rows = Vec::from_iter(sample.iter().flatten().copied());
        let known = || examples.iter().map(|it| &it.0);
        let similarity = |guess: &Guess| guess.best.similarity;
        let lowest = quantile(
            &reference(known().map(similarity), rows.iter().map(similarity)),
            0.01,
        );
        let usual = UsualFamiliarity::new(known(), labels);
        let familiarities = reference(
            known().map(|guess| usual.excess(guess, true)),
            rows.iter().map(|guess| usual.excess(guess, false)),
        );
        let trust = examples.len() as f32 / (examples.len() as f32 + 100.0);
        // Rows that are all unrelated lower the reference, but must not take the floor under chance.
        let least = known().map(similarity).fold(chance(labels), f32::min);
        let learnt = least.max(0.6 * lowest.unwrap_or(0.0));
        let mut confidence = Self {
            floors: [
                chance(labels),
                trust * learnt + (1.0 - trust) * chance(labels),
            ],
            usual,
            familiarities,
            strangers: 0.0,
            evidence: Vec::new(),
            bar: f32::MIN,
            weights: Vec::new(),
        };
        // Of rows that do fit, a share of `TAIL` has p-values under it. Any excess are strangers.
        let low = rows
            .iter()
            .filter(|row| confidence.p_value(row) < TAIL)
            .count();
        let excess = (low as f32 - TAIL * rows.len() as f32 + 1.0) / (rows.len() as f32 + 20.0);
        // Both the examples and the rows are samples, so some excess is chance.
        let error =
            (TAIL / (examples.len() as f32 + 20.0) + TAIL / (rows.len() as f32 + 20.0)).sqrt();
        let sure = excess - ERRORS * error;
        if sure > 0.0 {
            confidence.strangers = (excess / (1.0 - (-1_f32).exp() - TAIL)).min(0.9);
            confidence.evidence = Vec::from_iter(
                sample
                    .iter()
                    .map(|it| Some(confidence.evidence(it.as_ref()?))),
            );
            confidence.bar = confidence.bar_for(&rows, (GIVEN_UP * sure).min(MOST_GIVEN_UP));
        }

        let cases = examples.iter().map(|(guess, is_right)| Case {
            is_true: *is_right,
            ..Self::case(guess)
        });
        let cases = Vec::from_iter(cases);
        confidence.weights = logistic::fit(&Vec::from_iter(&cases), &[Prior::Normal; 3], tick)?;
        Ok(confidence)
    }

    /// The offset is what holds on typical tables, and all there is to go by with few examples.
    fn case(guess: &Guess) -> Case {
        let (log_odds, similarity) = (guess.log_odds.min(12.0), guess.best.similarity - 0.6);
        Case {
            offset: (0.38 * log_odds + 3.0 * similarity - 0.45).into(),
            features: vec![(0, 0.7), (1, 0.2 * log_odds), (2, 2.0 * similarity)],
            is_true: false,
        }
    }

    fn p_value(&self, guess: &Guess) -> f32 {
        let own = self.usual.excess(guess, false);
        let below = self
            .familiarities
            .partition_point(|&it| it <= own + TOLERANCE);
        match guess.is_varied {
            true => (below as f32 + 0.5) / (self.familiarities.len() as f32 + 1.0),
            false => 0.5,
        }
    }

    /// What a row's own words say for its belonging to a label.
    fn evidence(&self, guess: &Guess) -> f32 {
        self.usual.excess(guess, false) + DECISIVENESS * guess.log_odds.min(DECIDED)
    }

    /// A row's evidence, smoothed by that of its nearest rows, since strangers come in themes.
    fn standing(&self, guess: &Guess) -> f32 {
        let crowd = guess
            .crowd
            .found()
            .filter_map(|(_, row)| *self.evidence.get(row as usize)?);
        let own = [OWN * self.evidence(guess), OWN];
        let [sum, count] = crowd.fold(own, |[sum, count], it| [sum + it, count + 1.0]);
        sum / count
    }

    /// The standing that gives up as many `rows` as have a p-value under `level`. The examples
    /// cannot set it themselves, since each raises the evidence of the rows around it.
    fn bar_for(&self, rows: &[Guess], level: f32) -> f32 {
        let judged = rows.iter().filter(|row| row.is_varied);
        let mut standings = Vec::from_iter(judged.map(|row| self.standing(row)));
        standings.sort_unstable_by(f32::total_cmp);
        match rows.iter().filter(|row| self.p_value(row) < level).count() {
            0 => f32::MIN,
            count => standings[count - 1].next_up(),
        }
    }

    /// Whether the table seems to have rows of other themes. If not, no verdict needs a crowd.
    pub fn expects_strangers(&self) -> bool {
        self.strangers > 0.0
    }

    /// The more strangers a table has, the more of the rows that do fit are given up with them.
    pub fn fits(&self, guess: &Guess) -> bool {
        guess.best.similarity >= self.floors[usize::from(guess.is_varied)]
            && !(guess.is_varied && self.standing(guess) < self.bar)
    }

    /// The probability that a row is no stranger, and that its label is the right one.
    pub fn probability(&self, guess: &Guess) -> f32 {
        let stranger = self.strangers * (-self.p_value(guess) / TAIL).exp() / TAIL;
        let belongs = (1.0 - self.strangers) / (1.0 - self.strangers + stranger);
        belongs * sigmoid(Self::case(guess).logit(&self.weights)) as f32
    }
}
