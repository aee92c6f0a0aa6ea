//! Rows that free text describes: products, songs, papers.
//!
//! One network weighs what two rows show by themselves (`features`). A second sets that against the
//! rows' other candidates and the habits of the tables (`context`). `conflicts` finds the differences
//! that make another variant of a thing, whatever else agrees.

mod blocking;
mod cell_words;
mod conflicts;
mod context;
mod coverage;
mod features;
mod habits;
mod row;
mod table;
mod weights;

use super::cells::Cells;
use super::fields::ColumnKind;
use super::scorer::{Objection, PairScorer, Stance};
use crate::error::Result;
use crate::measures::same::{Evidence, Term};
use context::{Candidate, CandidateGraph, Context};
use features::{Pair, compare};
use table::RecordTable;
use weights::Networks;

/// The names of the features of each network, and which way each may move its result.
pub const SIGNS: [&[(&str, i8)]; 2] = [Pair::SIGNS, Context::SIGNS];
/// Features that a model does not weigh. One comes from the built-in network. The others are the
/// same for all pairs of a table, so they would teach nothing and mislead on the next.
const UNFITTED: [&str; 5] = ["evidence", "table_size", "partnered", "copied", "one_table"];
/// The most words of one row alone that an explanation shows for a column.
const SHOWN: usize = 6;

pub(super) struct Descriptions {
    networks: &'static Networks,
    graph: CandidateGraph<'static>,
    /// The candidates that were sought only to give each row enough partners, in order.
    spare: Vec<Candidate>,
}

impl Descriptions {
    /// Each row of the first table gets at least `wanted` candidates, if there are so many.
    pub fn new(
        cells: &Cells,
        kinds: &[ColumnKind],
        wanted: usize,
        threads: usize,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let networks = Networks::built_in()?;
        let table = RecordTable::new(cells, kinds, &mut || tick(0.0))?;
        let (graph, spare) =
            CandidateGraph::new(table, cells, &networks.pair, wanted, threads, tick)?;
        Ok(Self {
            networks,
            graph,
            spare,
        })
    }

    fn candidate(&self, at: usize) -> &Candidate {
        let usual = &self.graph.candidates;
        usual
            .get(at)
            .unwrap_or_else(|| &self.spare[at - usual.len()])
    }

    /// All that a model can weigh in a pair.
    fn add_details(&self, pair: &Candidate, context: &Context, evidence: &mut Evidence) {
        let table = &self.graph.table;
        let comparison = compare(table, pair.rows[0], pair.rows[1]);
        let names = Pair::SIGNS.iter().chain(Context::SIGNS).map(|sign| sign.0);
        let values = comparison
            .features
            .values()
            .into_iter()
            .chain(context.values());
        let features = names.zip(values).filter(|it| !UNFITTED.contains(&it.0));
        let details = &mut evidence.details;
        details.extend(features.map(|(name, value)| (Term::Feature(name), value.into())));
        details.extend(
            pair.conflict
                .map(|conflict| (Term::Feature(conflict.reason()), 1.0)),
        );
        for (at, alike) in comparison.columns[..table.columns.len()].iter().enumerate() {
            match *alike {
                Some(alike) => details.extend([
                    (Term::Column(at, "alike"), f64::from(alike) * 2.0 - 1.0),
                    (Term::Column(at, "equal"), f64::from(alike > 0.97)),
                ]),
                None => details.push((Term::Column(at, "blank"), 1.0)),
            }
        }
        let left = comparison.left_words(table, pair.rows);
        evidence.add_words(left.filter_map(|(row, word)| str::from_utf8(row.spelling(word)).ok()));
    }
}

/// For training: each candidate pair under these weights, with its logit and the features of both networks.
pub(super) fn features(
    weights: &str,
    cells: &Cells,
    kinds: &[ColumnKind],
) -> Result<Vec<([u32; 2], Vec<f32>)>> {
    let (networks, table) = (
        Networks::parse(weights)?,
        RecordTable::new(cells, kinds, &mut || Ok(()))?,
    );
    let (graph, _) = CandidateGraph::new(table, cells, &networks.pair, 1, 1, &mut |_| Ok(()))?;
    let candidates = graph.candidates.iter().map(|candidate| {
        let context = graph.context(candidate).values();
        let pair = compare(&graph.table, candidate.rows[0], candidate.rows[1])
            .features
            .values();
        (
            candidate.rows,
            [&[networks.context.logit(&context)], &pair[..], &context].concat(),
        )
    });
    Ok(candidates.collect())
}

impl PairScorer for Descriptions {
    fn candidates(&self) -> usize {
        self.graph.candidates.len() + self.spare.len()
    }

    fn rows(&self, candidate: usize) -> [u32; 2] {
        self.candidate(candidate).rows
    }

    fn find(&self, rows: [u32; 2]) -> Option<usize> {
        let find = |list: &[Candidate]| list.binary_search_by_key(&rows, |it| it.rows).ok();
        let usual = &self.graph.candidates;
        find(usual).or_else(|| Some(usual.len() + find(&self.spare)?))
    }

    fn evidence(&self, candidate: usize, has_details: bool) -> Evidence {
        let pair = self.candidate(candidate);
        let context = self.graph.context(pair);
        let mut logit = f64::from(self.networks.context.logit(&context.values()));
        if let Some(conflict) = pair.conflict {
            let (stance, reason) = (Stance::Conflict, conflict.reason());
            logit = Objection { stance, reason }.lower(logit);
        }
        let mut evidence = Evidence {
            logit,
            ceiling: None,
            details: Vec::new(),
        };
        if has_details {
            self.add_details(pair, &context, &mut evidence);
        }
        evidence
    }

    fn stance(&self, rows: [u32; 2]) -> Stance {
        match self.graph.pair(rows) {
            pair if pair.conflict.is_some() => Stance::Conflict,
            pair if pair.evidence < 0.0 => Stance::Opposed,
            _ => Stance::Open,
        }
    }

    fn explain(&self, cells: &Cells, rows: [u32; 2]) -> Vec<String> {
        let table = &self.graph.table;
        let (comparison, pair) = (compare(table, rows[0], rows[1]), self.graph.pair(rows));
        let column = |(at, name): (usize, &String)| {
            let Some(alike) = comparison.columns[at] else {
                return format!("[{name}] missing");
            };
            let mut line = format!("[{name}] {:.0}% alike", 100.0 * alike);
            let left = (0..2).flat_map(|side| {
                let row = &table.rows[rows[side] as usize];
                let words = row.cells[at].words();
                let left = words.filter(|&word| comparison.coverage[side][word].is_missing());
                let left = left.map(|word| String::from_utf8_lossy(row.spelling(&row.words[word])));
                Vec::from_iter(left.take(SHOWN))
            });
            let left = Vec::from_iter(left).join(" ");
            if !left.is_empty() && table.rows[rows[0] as usize].cells[at].number.is_none() {
                line += &format!(", not shared: {left}");
            }
            line
        };
        let mut lines: Vec<_> = cells.names[0].iter().enumerate().map(column).collect();
        lines.extend(pair.conflict.map(|it| format!("apart: {}", it.reason())));
        if self.graph.context(&pair).distinct_lead_both < 0.0 {
            lines.push("another row fits better".into());
        }
        lines
    }
}
