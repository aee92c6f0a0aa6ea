//! The model of Fellegi and Sunter, "A Theory for Record Linkage" (1969), fitted without labels.
//!
//! Each level of each aspect has two probabilities: `m` in a match and `u` in a random pair. `u` is
//! counted on random pairs, and adjusted by term frequency for the value that two rows share. `m`
//! is estimated by expectation maximisation (Winkler, 1988), starting from the built-in belief.
//!
//! Two classes would take a household for one person, since a surname, an address and a phone are
//! all rare and yet go together. So there is a third class, relatives, and a match must be likelier
//! than both others.

use crate::error::Result;
use crate::records::cells::Cells;
use crate::records::fields::{Aspect, ComparisonVector, FieldRole, Outcome, Sense, Subject};

const ITERATIONS: usize = 30;
/// The built-in `m` counts as this many matches, and keeps at least this share of its value.
const PRIOR_MATCHES: f64 = 20.0;
const LEAST_M: f64 = 0.1;
/// Rows that are imagined beside the real ones, so that being in a small table is no evidence.
const UNSEEN_ROWS: f64 = 100.0;
/// So many of the rows that hold a value may be copies of one.
const COPIES: f64 = 3.0;
/// How often relatives have one identifier, unlike other codes, which a household may share.
const BORROWED: f64 = 1e-3;
/// How many times as common as matches relatives are taken to be, at least and at most.
const RELATIVES: [f64; 2] = [0.1, 60.0];

/// The sizes that turn counts into probabilities.
#[derive(Clone, Copy)]
pub(super) struct Population {
    rows: f64,
    pairs: f64,
    /// The matches that EM starts from, and those that it adds to the ones it sees.
    likely: f64,
    expected: f64,
    has_relatives: bool,
}

impl Population {
    pub fn of(cells: &Cells, subject: Subject) -> Self {
        let [a, b] = cells.sides().map(|rows| rows.len() as f64);
        let pairs = (a + 2.0) * (b + UNSEEN_ROWS);
        Self {
            rows: cells.rows() as f64,
            pairs: if cells.has_two_tables() {
                pairs
            } else {
                pairs / 2.0
            },
            likely: 1.0 + a / 5.0,
            expected: 1.0 + a / 200.0,
            has_relatives: subject != Subject::Addresses,
        }
    }
}

#[derive(Clone, Copy)]
struct Probabilities {
    m: f64,
    u: f64,
}

pub(super) struct Parameters {
    /// For each level of each aspect.
    levels: Vec<Vec<Probabilities>>,
    population: Population,
    /// The shares of all pairs that are matches, and that are relatives.
    matches: f64,
    relatives: f64,
}

/// The aspects of a vector in which both rows have a value, with their places.
fn compared(vector: &[Outcome]) -> impl Iterator<Item = (usize, Outcome)> {
    let outcomes = vector.iter().copied().enumerate();
    outcomes.filter(|it| it.1.sense != Sense::Missing)
}

impl Parameters {
    pub fn prior(aspects: &[Aspect], population: Population) -> Self {
        let levels = |aspect: &Aspect| {
            let levels = aspect.levels.iter();
            levels
                .map(|it| Probabilities { m: it.m, u: it.u })
                .collect()
        };
        let share = population.likely / population.pairs;
        Self {
            levels: aspects.iter().map(levels).collect(),
            population,
            matches: share,
            relatives: share,
        }
    }

    /// By how much an outcome is likelier in a match than in a random pair, and between relatives.
    pub fn ratios(&self, at: usize, aspect: &Aspect, outcome: Outcome) -> [f64; 2] {
        let (levels, level) = (&self.levels[at], &aspect.levels[usize::from(outcome.level)]);
        let Probabilities { m, mut u } = levels[usize::from(outcome.level)];
        if outcome.holders > 0 {
            // A count bounds a value's frequency. Within the bounds, the usual one is the best guess.
            let (holders, rows) = (f64::from(outcome.holders), self.population.rows);
            let bounded = |u: f64| {
                u.min(holders / rows)
                    .max((holders - COPIES) / (rows + 20.0))
            };
            u = match outcome.is_approximate {
                true => u.max(bounded(levels[0].u) * m / levels[0].m),
                false => bounded(u),
            };
        }
        // Relatives agree by chance as others do, except that they avoid each other's given names.
        let is_avoided = aspect.role == FieldRole::GivenName && outcome.level == 0;
        let by_chance = outcome.sense <= Sense::Near && !is_avoided;
        let is_personal = aspect.role == FieldRole::Identifier && outcome.level == 0;
        let relatives = if is_personal {
            BORROWED
        } else {
            level.relatives
        };
        let relatives = relatives.max(if by_chance { u } else { 0.0 });
        let [u, relatives] = [u, relatives].map(|it| it.max(m / level.limit));
        [m / u, relatives / u]
    }

    /// The product of the [`ratios`](Self::ratios) of a pair.
    pub fn likelihood_ratios(&self, aspects: &[Aspect], vector: &[Outcome]) -> [f64; 2] {
        compared(vector).fold([1.0; 2], |[matched, related], (at, outcome)| {
            let ratios = self.ratios(at, &aspects[at], outcome);
            [matched * ratios[0], related * ratios[1]]
        })
    }

    /// The odds of a match, and those of relatives, against a random pair.
    fn class_odds(&self, aspects: &[Aspect], vector: &[Outcome]) -> [f64; 2] {
        let [matched, related] = self.likelihood_ratios(aspects, vector);
        let has_relatives = f64::from(self.population.has_relatives);
        [
            self.matches * matched,
            has_relatives * self.relatives * related,
        ]
    }

    /// The odds that a pair is a match.
    pub fn odds(&self, aspects: &[Aspect], vector: &[Outcome]) -> f64 {
        let [matched, related] = self.class_odds(aspects, vector);
        matched / (1.0 + related)
    }

    pub fn may_be_relatives(&self, aspects: &[Aspect], vector: &[Outcome]) -> bool {
        self.class_odds(aspects, vector)[1] > 1.0
    }

    fn tally(&self) -> Vec<Vec<f64>> {
        (self.levels.iter().map(|levels| vec![0.0; levels.len()])).collect()
    }

    /// Counts the levels of random pairs, but for those that are matches.
    pub fn estimate_u(&mut self, aspects: &[Aspect], random: &[ComparisonVector]) {
        let mut counts = self.tally();
        for vector in random.iter().filter(|it| self.odds(aspects, it) < 1.0) {
            compared(vector).for_each(|(at, it)| counts[at][usize::from(it.level)] += 1.0);
        }
        for (levels, counts) in self.levels.iter_mut().zip(counts) {
            let all: f64 = counts.iter().sum();
            for (level, count) in levels.iter_mut().zip(counts) {
                // A rare level is seen too seldom to overrule the prior, unless it is seen thrice.
                let smoothed = (count + 0.5) / (all + 0.5 / level.u);
                level.u = smoothed.max((count - 2.0) / (all + 20.0));
            }
        }
    }

    /// Runs EM on a sample of the candidates, each of which stands for `scale`. All other pairs are
    /// taken to be random ones. A pair that is not `is_open` is no match, and of neighbouring pairs
    /// with one `seeker` at most one is.
    pub fn estimate_m(
        &mut self,
        aspects: &[Aspect],
        (sample, scale): (&[ComparisonVector], f64),
        is_open: impl Fn(&ComparisonVector) -> bool,
        seeker: impl Fn(usize) -> usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        // Most candidates are plainly neither class, and need no second look.
        let is_live = |vector| self.class_odds(aspects, vector).iter().sum::<f64>() > 1e-5;
        let live = sample.iter().enumerate().filter(|it| is_live(it.1));
        let live: Vec<_> = live.map(|(at, it)| (it, is_open(it), seeker(at))).collect();
        let mut odds = Vec::new();
        for _ in 0..ITERATIONS {
            tick()?;
            let (mut counts, mut matches, mut relatives) = (self.tally(), 0.0, 0.0);
            for rivals in live.chunk_by(|a, b| a.2 == b.2) {
                odds.clear();
                odds.extend(rivals.iter().map(|&(vector, is_open, _)| {
                    let [matched, related] = self.class_odds(aspects, vector);
                    [f64::from(is_open) * matched, related].map(|it| it / (1.0 + related))
                }));
                let all = 1.0 + odds.iter().map(|it| it[0]).sum::<f64>();
                for ((vector, ..), [matched, related]) in rivals.iter().zip(&odds) {
                    let matched = matched / all;
                    matches += matched;
                    relatives += (1.0 - matched) * related;
                    compared(vector)
                        .for_each(|(at, it)| counts[at][usize::from(it.level)] += matched);
                }
            }
            let Population {
                pairs, expected, ..
            } = self.population;
            let [matches, relatives] =
                [matches, relatives].map(|it| (it * scale + expected) / pairs);
            let believed = PRIOR_MATCHES + expected / scale;
            let mut change = (matches / self.matches - 1.0).abs();
            (self.matches, self.relatives) = (matches, relatives);
            for ((levels, counts), aspect) in self.levels.iter_mut().zip(counts).zip(aspects) {
                let all = counts.iter().sum::<f64>() + believed;
                for ((level, count), prior) in levels.iter_mut().zip(counts).zip(aspect.levels) {
                    let m = ((count + believed * prior.m) / all).max(LEAST_M * prior.m);
                    change = change.max((m - level.m).abs());
                    level.m = m;
                }
            }
            if change < 1e-3 {
                break;
            }
        }
        self.relatives =
            (self.relatives).clamp(self.matches * RELATIVES[0], self.matches * RELATIVES[1]);
        Ok(())
    }
}
