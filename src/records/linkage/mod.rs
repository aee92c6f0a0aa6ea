//! Probabilistic record linkage of rows whose columns have kinds.
//!
//! `blocking` finds the candidate pairs, and each gets a comparison vector. `estimation` learns from
//! the vectors what each level of agreement is worth, and `rules` says where no weight of evidence
//! will do. Last, a pair shares its probability with the rival pairs that it excludes.

mod blocking;
mod estimation;
mod rules;

use super::cells::Cells;
use super::fields::{self, Aspect, ComparisonVector, Field, Outcome, Schema, Sense};
use super::scorer::{Objection, PairScorer, Stance};
use crate::error::Result;
use crate::measures::same::{Evidence, Term};
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::threads;
use crate::text::Key;
use estimation::{Parameters, Population};
use rules::Rules;
use std::f64::consts::LN_2;

/// The most pairs of each sort that the parameters are estimated from.
const SAMPLE: usize = 60_000;
/// A wrong match is taken to cost this many times as much as a miss.
const WRONG_MATCH: f64 = 3.0;
/// A pair with lower log-odds is nobody's rival. Those of a conflict are lower.
const WEAKEST_RIVAL: f32 = -2.0;
/// A rival counts unless it is this far behind, and so many of a row are looked at.
const LEAD: f32 = 4.0;
const RIVALS: usize = 6;
/// No fitted model lifts a conflict above this.
const CONFLICT_CEILING: f64 = 0.25;

/// The fields of all rows, and the model that weighs them.
struct FieldComparer {
    fields: Vec<Box<dyn Field>>,
    aspects: Vec<Aspect>,
    /// The fields that alone can show a conflict, each with the place of its first aspect.
    deciding: Vec<(usize, usize)>,
    /// Where the rows of the second table start; 0 if there is one table.
    second: u32,
    rules: Rules,
    parameters: Parameters,
}

fn compare(fields: &[Box<dyn Field>], rows: [u32; 2]) -> ComparisonVector {
    let mut vector = ComparisonVector::new();
    for field in fields {
        field.compare(rows.map(|row| row as usize), &mut vector);
    }
    vector
}

/// A pair by itself, without regard to its rivals.
struct Assessment {
    vector: ComparisonVector,
    objection: Option<Objection>,
    logit: f64,
}

impl FieldComparer {
    fn new(
        cells: &Cells,
        schema: &Schema,
        fields: Vec<Box<dyn Field>>,
        candidates: &[[u32; 2]],
        threads: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let aspects: Vec<_> = fields.iter().flat_map(|field| field.aspects()).collect();
        let mut vectors = |count: usize, pair: &(dyn Fn(usize) -> [u32; 2] + Sync)| {
            let mut vectors = memory::filled(ComparisonVector::new(), count)?;
            memory::headroom(count * 8 * aspects.len())?;
            threads::for_each(
                &mut vec![(); threads],
                &mut vectors,
                tick,
                |(), at, vector, _| {
                    *vector = compare(&fields, pair(at));
                    Ok(())
                },
            )
            .map(|()| vectors)
        };
        let population = Population::of(cells, schema.subject);
        let (a, b) = (cells.sides()[0].len(), cells.sides()[1].clone());
        let others = b.len().saturating_sub(usize::from(!cells.has_two_tables()));
        let all = a.saturating_mul(others);
        let count = SAMPLE.min(2000 + 20 * cells.rows());
        let random_pair = |at: usize| {
            let at = if all > count {
                Key(at as u64).and(Key(0)).slot(all)
            } else {
                at
            };
            let (x, y) = (at / others, b.start + at % others);
            let y = y + usize::from(!cells.has_two_tables() && y >= x);
            [x.min(y) as u32, x.max(y) as u32]
        };
        let mut parameters = Parameters::prior(&aspects, population);
        parameters.estimate_u(&aspects, &vectors(all.min(count), &random_pair)?);

        // Of two tables, it takes all the candidates of some rows, since those are rivals.
        let step = candidates.len().div_ceil(SAMPLE).max(1);
        let runs = candidates.chunk_by(|a, b| cells.has_two_tables() && a[0] == b[0]);
        let chosen = memory::collect(runs.step_by(step).flatten().take(2 * SAMPLE).copied())?;
        let scale = (candidates.len() as f64 / chosen.len().max(1) as f64).max(1.0);
        let sample = vectors(chosen.len(), &|at| chosen[at])?;
        let seeker = |at: usize| {
            if cells.has_two_tables() {
                chosen[at][0] as usize
            } else {
                at
            }
        };
        let rules = Rules::new(schema.subject, &aspects, &sample, scale, cells);
        let is_within = !cells.has_two_tables();
        let is_open = |vector: &ComparisonVector| rules.objection(vector, is_within).is_none();
        parameters.estimate_m(&aspects, (&sample, scale), is_open, seeker, tick)?;
        let (mut deciding, mut start) = (Vec::new(), 0);
        for (at, own) in fields.iter().map(|field| field.aspects()).enumerate() {
            deciding.extend(rules.is_decisive(own[0].role).then_some((at, start)));
            start += own.len();
        }
        Ok(Self {
            deciding,
            fields,
            aspects,
            second: b.start as u32,
            rules,
            parameters,
        })
    }

    /// Whether two rows conflict, however well the fields agree that were not looked at. It is so
    /// for most candidates, and spares comparing their addresses and the like.
    fn conflict_at_sight(&self, rows: [u32; 2]) -> bool {
        let best = Outcome {
            sense: Sense::Same,
            ..Outcome::default()
        };
        let mut vector = ComparisonVector::from_elem(best, self.aspects.len());
        self.deciding.iter().any(|&(field, start)| {
            let own = compare(&self.fields[field..=field], rows);
            vector[start..start + own.len()].copy_from_slice(&own);
            let objection = self.rules.objection(&vector, self.second == 0);
            objection.is_some_and(|it| it.stance == Stance::Conflict)
        })
    }

    fn assess(&self, rows: [u32; 2]) -> Assessment {
        let vector = compare(&self.fields, rows);
        let is_within = (rows[0] < self.second) == (rows[1] < self.second);
        let objection = self.rules.objection(&vector, is_within);
        let logit = (self.parameters.odds(&self.aspects, &vector) / WRONG_MATCH).ln();
        Assessment {
            logit: objection.map_or(logit, |objection| objection.lower(logit)),
            vector,
            objection,
        }
    }
}

impl Assessment {
    fn ceiling(&self) -> Option<f64> {
        let is_conflict = self.objection?.stance == Stance::Conflict;
        is_conflict.then_some(CONFLICT_CEILING)
    }
}

pub(super) struct Linkage {
    comparer: FieldComparer,
    /// In order, each with its own log-odds.
    candidates: Vec<([u32; 2], f32)>,
    /// For each row, the other rows that it may well match and the log-odds, the best first.
    partners: FlatLists<(u32, f32)>,
}

impl Linkage {
    /// Candidates that cannot reach the score `least` may be left out.
    pub fn new(
        cells: &Cells,
        schema: &Schema,
        least: f64,
        threads: usize,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let fields = fields::read(cells, schema, threads, &mut || tick(0.0))?;
        let pairs = blocking::candidates(cells, &fields, threads, &mut || tick(0.2))?;
        let comparer =
            FieldComparer::new(cells, schema, fields, &pairs, threads, &mut || tick(0.4))?;

        let floor = ((least / (1.0 - least)).ln() as f32 - 0.1).min(WEAKEST_RIVAL);
        let (mut candidates, states) = (Vec::new(), &mut vec![(); threads]);
        const PART: usize = 256;
        for (wave, rows) in pairs.chunks(PART * 1024).enumerate() {
            let mut parts = vec![[0.0; PART]; rows.len().div_ceil(PART)];
            let tick = &mut || tick(0.5 + 0.4 * (wave * PART * 1024) as f64 / pairs.len() as f64);
            threads::for_each(states, &mut parts, tick, |(), at, logits, _| {
                for (logit, &rows) in logits.iter_mut().zip(&rows[at * PART..]) {
                    *logit = match cells.are_equal(rows) {
                        true => (comparer.assess(rows).logit as f32).max(LEAD),
                        false if floor == WEAKEST_RIVAL && comparer.conflict_at_sight(rows) => {
                            f32::MIN
                        }
                        false => comparer.assess(rows).logit as f32,
                    };
                }
                Ok(())
            })?;
            for (&rows, &logit) in rows.iter().zip(parts.as_flattened()) {
                if logit >= floor {
                    memory::push(&mut candidates, (rows, logit))?;
                }
            }
        }
        drop(pairs);

        let strong = candidates.iter().filter(|it| it.1 > WEAKEST_RIVAL);
        let mut strong = memory::collect(strong.copied())?;
        strong.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let ends = (strong.iter()).flat_map(|&([a, b], logit)| [(a, (b, logit)), (b, (a, logit))]);
        Ok(Self {
            partners: FlatLists::gather(cells.rows(), ends)?,
            comparer,
            candidates,
        })
    }

    /// The log-odds of a pair, given that a row cannot be two that differ. Of two tables only the
    /// second supplies rivals, so that a row's result does not depend on the rows beside it.
    fn logit(&self, candidate: usize) -> f64 {
        let ([a, b], own) = self.candidates[candidate];
        let rivalry = |row: u32, partner: u32| {
            let rivals = self.partners.of(row).iter().filter(|it| it.0 != partner);
            let rivals = rivals.take(RIVALS).take_while(|it| it.1 > own - LEAD);
            let is_distinct = |&&(rival, logit): &&(u32, f32)| {
                match self.stance([rival.min(partner), rival.max(partner)]) {
                    Stance::Open => false,
                    // Two poor copies of one row can seem to be two. Short of a tie, grouping decides.
                    Stance::Opposed => self.comparer.second > 0 || logit < own + 2.0,
                    Stance::Conflict => true,
                }
            };
            let odds = rivals.filter(is_distinct).map(|it| f64::from(it.1).exp());
            odds.sum::<f64>() * WRONG_MATCH
        };
        let most = match self.comparer.second {
            _ if own <= WEAKEST_RIVAL => 0.0,
            0 => rivalry(a, b).max(rivalry(b, a)),
            _ => rivalry(a, b),
        };
        f64::from(own) - most.ln_1p()
    }

    /// What a conflict keeps the score of two rows under.
    pub fn ceiling(&self, rows: [u32; 2]) -> Option<f64> {
        self.comparer.assess(rows).ceiling()
    }
}

impl PairScorer for Linkage {
    fn candidates(&self) -> usize {
        self.candidates.len()
    }

    fn rows(&self, candidate: usize) -> [u32; 2] {
        self.candidates[candidate].0
    }

    fn find(&self, rows: [u32; 2]) -> Option<usize> {
        (self.candidates.binary_search_by_key(&rows, |it| it.0)).ok()
    }

    fn evidence(&self, candidate: usize, has_details: bool) -> Evidence {
        let mut evidence = Evidence {
            logit: self.logit(candidate),
            ceiling: None,
            details: Vec::new(),
        };
        if has_details {
            let assessment = self.comparer.assess(self.rows(candidate));
            // Extreme log-odds would leave a fit nothing to hold on to.
            evidence.logit = evidence.logit.clamp(-12.0, 12.0);
            evidence.ceiling = assessment.ceiling();
            let outcomes = self.comparer.aspects.iter().zip(&assessment.vector);
            for (aspect, outcome) in outcomes.filter(|it| it.1.sense != Sense::Missing) {
                let level = &aspect.levels[usize::from(outcome.level)];
                (evidence.details).push((Term::Column(aspect.columns[0], level.term), 1.0));
            }
            let reason = assessment.objection.map(|it| it.reason);
            (evidence.details).extend(reason.map(|reason| (Term::Feature(reason), 1.0)));
        }
        evidence
    }

    fn stance(&self, rows: [u32; 2]) -> Stance {
        let Assessment {
            vector, objection, ..
        } = self.comparer.assess(rows);
        let FieldComparer {
            parameters,
            aspects,
            ..
        } = &self.comparer;
        let is_unlike = parameters.likelihood_ratios(aspects, &vector)[0] < 1.0;
        let own = if is_unlike {
            Stance::Opposed
        } else {
            Stance::Open
        };
        objection.map_or(own, |objection| objection.stance.max(own))
    }

    fn explain(&self, cells: &Cells, rows: [u32; 2]) -> Vec<String> {
        let FieldComparer {
            parameters,
            aspects,
            ..
        } = &self.comparer;
        let (assessment, mut lines) = (self.comparer.assess(rows), Vec::new());
        let compared = |at: &usize| assessment.vector[*at].sense != Sense::Missing;
        for (at, aspect) in aspects.iter().enumerate() {
            let names = aspect
                .columns
                .iter()
                .map(|&column| &*cells.names[0][column]);
            let names = Vec::from_iter(names).join(", ");
            let mut fellows =
                (0..aspects.len()).filter(|&it| aspects[it].columns == aspect.columns);
            if compared(&at) {
                let outcome = assessment.vector[at];
                let bits = parameters.ratios(at, aspect, outcome)[0].log2();
                let term = aspect.levels[usize::from(outcome.level)].term;
                lines.push(format!("[{names}] {term} ({bits:+.1})"));
            } else if fellows.clone().next() == Some(at) && !fellows.any(|it| compared(&it)) {
                lines.push(format!("[{names}] missing"));
            }
        }
        if let Some(objection) = assessment.objection {
            lines.push(format!("apart: {}", objection.reason));
        } else if parameters.may_be_relatives(aspects, &assessment.vector) && assessment.logit < 0.0
        {
            lines.push("apart: what they share, two related ones would share too".into());
        }
        let rivals = self
            .find(rows)
            .map(|at| (self.logit(at) - f64::from(self.candidates[at].1)) / LN_2);
        lines.extend(
            (rivals.filter(|&bits| bits < -0.5))
                .map(|bits| format!("another row fits too ({bits:+.1})")),
        );
        lines
    }
}
