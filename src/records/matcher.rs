//! The method `record`: from rows to scored pairs, groups and reasons.

use super::assignment::ScoredPair;
use super::cells::Cells;
use super::description::Descriptions;
use super::fields::{ColumnKind, Schema, Subject};
use super::fit::{BaseScore, TrainingSet};
use super::groups::Grouping;
use super::intake::Records;
use super::linkage::Linkage;
use super::model::Model;
use super::scorer::{PairScorer, Stance};
use crate::error::{Result, excerpt, invalid, listing};
use crate::measures::same::{self, Adjustment};
use crate::runtime::{memory, threads};
use crate::search::{Duplicate, Job, Matches, Plan};
use std::sync::Arc;

pub(crate) const DEFAULT_THRESHOLD: f64 = 0.5;
/// Only equal rows score 1.
const CEILING: f64 = 0.999_999;

/// The numbers of two rows, or none for one that was passed over, and whether they are the same.
pub(crate) type Labelled = ([Option<u32>; 2], bool);

/// What a search is asked for, beside its rows.
pub(crate) struct MatchSettings<'a> {
    /// The names of columns, with the kinds that the user gave them.
    pub kinds: &'a [(String, ColumnKind)],
    pub model: Option<&'a Model>,
    pub job: Job,
    pub plan: Plan,
}

/// The rows of a search, with their candidate pairs found and weighed.
pub(crate) struct Matcher {
    cells: Cells,
    entry_of_row: Vec<u32>,
    schema: Schema,
    scorer: Box<dyn PairScorer>,
    /// What finds the conflicts where a model was fitted on people or the like as free text.
    guard: Option<Linkage>,
    adjustment: Option<Arc<Adjustment>>,
    job: Job,
    plan: Plan,
    /// For each row that can go, the entry that it has its score with.
    closest: Vec<u32>,
}

/// For each column, the kind that the user gave it.
fn chosen_kinds(cells: &Cells, kinds: &[(String, ColumnKind)]) -> Result<Vec<Option<ColumnKind>>> {
    let mut chosen = vec![None; cells.width()];
    for (name, kind) in kinds {
        let is_named = |column: &String| column.eq_ignore_ascii_case(name);
        let place = (cells.names.iter()).find_map(|names| names.iter().position(is_named));
        let Some(place) = place else {
            return Err(invalid!(
                "the option 'kinds' names {}, which is not among the columns {}",
                excerpt(name),
                listing(cells.names.concat())
            ));
        };
        chosen[place] = Some(*kind);
    }
    Ok(chosen)
}

impl Matcher {
    pub fn new(
        records: Records,
        settings: &MatchSettings<'_>,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let &MatchSettings {
            kinds,
            model,
            job,
            plan,
        } = settings;
        let (cells, entry_of_row) = records.finish();
        let schema = match model.and_then(Model::schema) {
            Some(_) if !kinds.is_empty() => {
                return Err(invalid!(
                    "a model keeps the kinds that it was fitted with; give 'kinds' to sts_fit"
                ));
            }
            Some(schema) => schema.clone(),
            None => Schema::infer(&cells, &chosen_kinds(&cells, kinds)?),
        };
        // A model can lift any pair.
        let least = if model.is_some() { 0.0 } else { plan.threshold };
        let linkage = (schema.subject != Subject::Things)
            .then(|| Linkage::new(&cells, &schema, least, plan.threads, tick));
        let (scorer, guard): (Box<dyn PairScorer>, _) = match linkage.transpose()? {
            Some(linkage) if model.is_none_or(|it| it.schema().is_some()) => {
                (Box::new(linkage), None)
            }
            guard => {
                // A pair that is not among the usual candidates is hardly ever likely.
                let wanted = match job {
                    Job::Best(k) if plan.threshold < DEFAULT_THRESHOLD => k,
                    _ => 1,
                };
                let scorer = Descriptions::new(&cells, &schema.kinds, wanted, plan.threads, tick)?;
                (Box::new(scorer), guard)
            }
        };
        Ok(Self {
            cells,
            entry_of_row,
            schema,
            scorer,
            guard,
            adjustment: model.map(|model| model.adjustment.clone()),
            job,
            plan,
            closest: Vec::new(),
        })
    }

    fn score(&self, candidate: usize) -> f64 {
        let rows = self.scorer.rows(candidate);
        if self.cells.are_equal(rows) {
            return 1.0;
        }
        let evidence = self.scorer.evidence(candidate, self.adjustment.is_some());
        let logit = (self.adjustment.as_ref()).map_or(evidence.logit, |it| it.logit(&evidence));
        let guarded = self.guard.as_ref().and_then(|guard| guard.ceiling(rows));
        same::score(logit, evidence.ceiling.or(guarded)).min(CEILING)
    }

    /// The pairs of entries that reach the threshold, in order.
    fn scored_pairs(&self, tick: &mut dyn FnMut() -> Result<()>) -> Result<Vec<ScoredPair>> {
        let mut pairs = memory::filled((0, 0, 0.0), self.scorer.candidates())?;
        let states = &mut vec![(); self.plan.threads];
        threads::for_each(states, &mut pairs, tick, |(), at, pair, _| {
            let [a, b] = self.scorer.rows(at);
            *pair = (a, b, self.score(at));
            Ok(())
        })?;
        pairs.retain(|pair| pair.2 >= self.plan.threshold);
        pairs.sort_unstable_by_key(|pair| (pair.0, pair.1));
        Ok(pairs)
    }

    pub fn matches(&self, tick: &mut dyn FnMut() -> Result<()>) -> Result<Matches> {
        let entry_of_row = memory::collect(self.entry_of_row.iter().copied())?;
        Matches::new(entry_of_row, self.scored_pairs(tick)?, self.job)
    }

    /// The rows that can go, in order. `preference` lists every row, those that should rather be
    /// kept first.
    pub fn duplicates(
        &mut self,
        preference: &[u32],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<Duplicate>> {
        let stance = |rows| {
            let guarded = self.guard.as_ref().map(|guard| guard.stance(rows));
            (self.scorer.stance(rows)).max(guarded.unwrap_or(Stance::Open))
        };
        let grouping = Grouping::new(self.cells.rows(), &self.scored_pairs(tick)?, stance, tick)?;
        let duplicates = grouping.duplicates(&self.entry_of_row, preference)?;
        self.closest = memory::collect(duplicates.iter().map(|it| it.1))?;
        memory::collect(duplicates.iter().map(|it| it.0))
    }

    fn entries(&self, rows: [u32; 2]) -> [u32; 2] {
        let [a, b] = rows.map(|row| self.entry_of_row[row as usize]);
        [a.min(b), a.max(b)]
    }

    /// The name of what found the candidates, for a line of progress.
    pub fn engine(&self) -> &'static str {
        match self.schema.subject == Subject::Things || self.guard.is_some() {
            true => "sparse top-k",
            false => "dynamic blocking",
        }
    }

    /// What the rows and each column were taken for, then the evidence for two rows, a line for each piece.
    pub fn explain(&self, rows: [u32; 2]) -> String {
        self.explain_entries(self.entries(rows))
    }

    /// Likewise for the `row` that is at this place among the [`duplicates`](Self::duplicates), and
    /// the row that it has its score with.
    pub fn explain_duplicate(&self, at: usize, row: u32) -> String {
        let (own, other) = (self.entry_of_row[row as usize], self.closest[at]);
        let texts =
            (0..self.cells.width()).map(|column| self.cells.start_of(other as usize, column));
        let reasons = self.explain_entries([own.min(other), own.max(other)]);
        format!("closest: {}\n{reasons}", Vec::from_iter(texts).join(" | "))
    }

    fn explain_entries(&self, entries: [u32; 2]) -> String {
        if self.cells.are_equal(entries) {
            return "the rows are equal".into();
        }
        let kinds = Vec::from_iter(self.schema.kinds.iter().map(|kind| kind.name()));
        let mut lines = vec![format!(
            "{}: {}",
            self.schema.subject.name(),
            kinds.join(", ")
        )];
        lines.extend(self.scorer.explain(&self.cells, entries));
        if let Some((adjustment, at)) = self.adjustment.as_ref().zip(self.scorer.find(entries)) {
            let evidence = self.scorer.evidence(at, true);
            let bits = (adjustment.logit(&evidence) - evidence.logit) / std::f64::consts::LN_2;
            lines.push(format!("your model: {bits:+.1}"));
        }
        lines.join("\n")
    }

    /// What there is to learn from these pairs. One that the search would not find scores 0.
    pub fn teach(
        &self,
        labels: &[Labelled],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<TrainingSet> {
        let mut lesson = TrainingSet::default();
        for &(rows, is_same) in labels {
            tick()?;
            let entries = rows[0].zip(rows[1]).map(|(a, b)| self.entries([a, b]));
            let is_equal = entries.is_some_and(|entries| self.cells.are_equal(entries));
            let candidate = entries.and_then(|entries| self.scorer.find(entries));
            let mut opinion = BaseScore::fixed((is_equal || candidate.is_some()).into());
            let evidence = candidate.filter(|_| !is_equal);
            (opinion.evidence).extend(evidence.map(|at| self.scorer.evidence(at, true)));
            lesson.add(rows[0].unwrap_or(0), &opinion, is_same)?;
        }
        Ok(lesson)
    }

    /// The row of a stored model that keeps the kinds of the columns.
    pub fn schema_row(&self) -> (String, f64) {
        Model::schema_row(&self.schema)
    }
}
