//! The method `record`: from rows to scored pairs.

use super::context::{Candidate, CandidateGraph, Context};
use super::features::{Pair, compare};
use super::fit::{BaseScore, TrainingSet};
use super::intake::Records;
use super::table::RecordTable;
use super::weights::Networks;
use crate::error::Result;
use crate::learn::sigmoid;
use crate::measures::same::{Adjustment, Evidence, Term};
use crate::runtime::{memory, threads};
use crate::search::{Job, Matches, Plan};

pub(crate) const DEFAULT_THRESHOLD: f64 = 0.5;
/// Only equal rows score 1.
const CEILING: f64 = 0.999_999;
/// Features that a model does not weigh. One comes from the built-in network. The others are the
/// same for all pairs of a table, so they would teach nothing and mislead on the next.
const UNFITTED: [&str; 5] = ["evidence", "table_size", "partnered", "copied", "one_table"];

/// The pairs that `job` asks for, by the built-in networks and then by `adjustment`.
pub(crate) fn search(
    records: Records,
    adjustment: Option<&Adjustment>,
    job: Job,
    plan: Plan,
    tick: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Matches> {
    let (networks, (table, entry_of_row)) = (Networks::built_in()?, records.finish()?);
    // A pair that is not among the usual candidates is hardly ever likely.
    let wanted = match job {
        Job::Best(k) if plan.threshold < DEFAULT_THRESHOLD => k,
        _ => 1,
    };
    let (field, more) = CandidateGraph::new(&table, &networks.pair, wanted, plan.threads, tick)?;
    let pair = |at: usize| {
        (field.candidates.get(at)).unwrap_or_else(|| &more[at - field.candidates.len()])
    };
    let mut edges = memory::filled((0, 0, 0.0), field.candidates.len() + more.len())?;
    let (states, tick) = (&mut vec![(); plan.threads], &mut || tick(0.9));
    threads::for_each(states, &mut edges, tick, |(), at, edge, pulse| {
        let (pair, context) = (pair(at), field.context(pair(at)));
        let mut logit = f64::from(networks.context.logit(&context.values()));
        if let Some(adjustment) = adjustment {
            logit = adjustment.logit(&evidence(&table, pair, &context, logit));
        }
        let score = match table.are_equal(pair.rows) {
            true => 1.0,
            false => sigmoid(logit).min(CEILING),
        };
        *edge = (pair.rows[0], pair.rows[1], score);
        pulse.check()
    })?;
    edges.retain(|edge| edge.2 >= plan.threshold);
    Matches::new(entry_of_row, edges, job)
}

/// The numbers of two rows, or none for one that was passed over, and whether they are the same.
pub(crate) type Labelled = ([Option<u32>; 2], bool);

/// What there is to learn from these pairs. One that the search would not find scores 0.
pub(crate) fn teach(
    records: Records,
    labels: &[Labelled],
    threads: usize,
    tick: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<TrainingSet> {
    let (networks, (table, entry_of_row)) = (Networks::built_in()?, records.finish()?);
    let (field, _) = CandidateGraph::new(&table, &networks.pair, 1, threads, tick)?;
    let mut lesson = TrainingSet::default();
    for &(rows, is_same) in labels {
        tick(0.9)?;
        let entries = rows[0]
            .zip(rows[1])
            .map(|(a, b)| [a, b].map(|row| entry_of_row[row as usize]));
        let is_equal = entries.is_some_and(|[a, b]| table.are_equal([a.min(b), a.max(b)]));
        let pair = entries.and_then(|entries| field.find(entries));
        let mut opinion = BaseScore::fixed((is_equal || pair.is_some()).into());
        if let Some(pair) = pair.filter(|_| !is_equal) {
            let context = field.context(pair);
            let logit = networks.context.logit(&context.values()).into();
            opinion
                .evidence
                .push(evidence(&table, pair, &context, logit));
        }
        lesson.add(rows[0].unwrap_or(0), &opinion, is_same)?;
    }
    Ok(lesson)
}

/// All that a model can weigh in a pair.
fn evidence(table: &RecordTable, pair: &Candidate, context: &Context, logit: f64) -> Evidence {
    let comparison = compare(table, pair.rows[0], pair.rows[1]);
    let names = Pair::SIGNS.iter().chain(Context::SIGNS).map(|sign| sign.0);
    let features = names.zip(
        comparison
            .features
            .values()
            .into_iter()
            .chain(context.values()),
    );
    let features = features.filter(|feature| !UNFITTED.contains(&feature.0));
    let mut details: Vec<_> = features
        .map(|(name, value)| (Term::Feature(name), value.into()))
        .collect();
    for (at, alike) in comparison.columns[..table.columns.len()].iter().enumerate() {
        match *alike {
            Some(alike) => details.extend([
                (Term::Column(at, "alike"), f64::from(alike) * 2.0 - 1.0),
                (Term::Column(at, "equal"), f64::from(alike > 0.97)),
            ]),
            None => details.push((Term::Column(at, "blank"), 1.0)),
        }
    }
    let mut evidence = Evidence {
        logit,
        ceiling: None,
        details,
    };
    let left = comparison.left_words(table, pair.rows);
    evidence.add_words(left.filter_map(|(row, word)| str::from_utf8(row.spelling(word)).ok()));
    evidence
}
