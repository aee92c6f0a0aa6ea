//! The method `record`: from rows to scored pairs.

use super::context::{Candidate, Context, Field};
use super::features::{Pair, compare};
use super::fitting::{Lesson, Verdict};
use super::intake::Records;
use super::logistic::probability;
use super::model::{Model, Term};
use super::network::Networks;
use crate::error::Result;
use crate::search::{Job, Matches, Plan, memory, workers};

pub(crate) const DEFAULT_THRESHOLD: f64 = 0.5;
/// Only equal rows score 1.
const CEILING: f64 = 0.999_999;

/// The pairs that `job` asks for, by the built-in networks and then by `model`.
pub(crate) fn search(
    records: Records,
    model: Option<&Model>,
    job: Job,
    plan: Plan,
    tick: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Matches> {
    let (networks, (table, entry_of_row)) = (Networks::built_in()?, records.finish()?);
    // A pair that is not among the usual candidates is hardly ever likely.
    let wanted = match job {
        Job::Best(k) | Job::Neighbours(k) if plan.threshold < DEFAULT_THRESHOLD => k,
        _ => 1,
    };
    let (field, more) = Field::new(&table, &networks.pair, wanted, plan.threads, tick)?;
    let pair = |at: usize| {
        (field.candidates.get(at)).unwrap_or_else(|| &more[at - field.candidates.len()])
    };
    let mut edges = memory::filled((0, 0, 0.0), field.candidates.len() + more.len())?;
    let (states, tick) = (&mut vec![String::new(); plan.threads], &mut || tick(0.9));
    workers::for_each(states, &mut edges, tick, |name, at, edge, pulse| {
        let (pair, context) = (pair(at), field.context(pair(at)));
        let mut logit = f64::from(networks.context.logit(&context.values()));
        if let Some(model) = model {
            let mut sum = 0.0;
            for_each_term(&field, pair, &context, &mut |term, value| {
                sum += value * model.weight(term, name);
            });
            logit = model.adjust(logit) + sum;
        }
        let score = match table.are_equal(pair.rows) {
            true => 1.0,
            false => probability(logit).min(CEILING),
        };
        *edge = (pair.rows[0], pair.rows[1], score);
        pulse.check()
    })?;
    edges.retain(|edge| edge.2 >= plan.threshold);
    Matches::new(entry_of_row, edges, job)
}

/// Adds to `lesson` each pair of rows, with whether they are the same. `None` is a blank row.
pub(crate) fn teach(
    records: Records,
    labels: &[([Option<u32>; 2], bool)],
    lesson: &mut Lesson,
    threads: usize,
    tick: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<()> {
    let (networks, (table, entry_of_row)) = (Networks::built_in()?, records.finish()?);
    let (field, _) = Field::new(&table, &networks.pair, 1, threads, tick)?;
    for (at, &(rows, is_same)) in labels.iter().enumerate() {
        if at % 256 == 0 {
            tick(0.9)?;
        }
        let entries = rows.map(|row| Some(entry_of_row[row? as usize]));
        let entries = entries[0]
            .zip(entries[1])
            .map(|(a, b)| [a.min(b), a.max(b)]);
        let is_equal = entries.is_some_and(|entries| table.are_equal(entries));
        let mut verdict = Verdict::fixed(is_equal.into());
        if let Some(pair) = entries.and_then(|it| field.find(it)).filter(|_| !is_equal) {
            let context = field.context(pair);
            verdict = Verdict::open(networks.context.logit(&context.values()).into(), CEILING);
            for_each_term(&field, pair, &context, &mut |term, value| {
                lesson.note(&mut verdict, term, value);
            });
        }
        lesson.add(rows[0].unwrap_or(0), vec![verdict], is_same)?;
    }
    Ok(())
}

/// Calls `visit` with all that a model can weigh in a pair.
fn for_each_term(
    field: &Field<'_>,
    pair: &Candidate,
    context: &Context,
    visit: &mut dyn FnMut(Term<'_>, f64),
) {
    let (table, [a, b]) = (field.table, pair.rows);
    let comparison = compare(table, a, b);
    let names = Pair::SIGNS.iter().chain(Context::SIGNS).map(|sign| sign.0);
    let values = comparison
        .features
        .values()
        .into_iter()
        .chain(context.values());
    for (name, value) in names.zip(values) {
        // What is the same for all pairs of a table teaches nothing, and would mislead on the next.
        if !["table_size", "partnered", "copied", "one_table", "evidence"].contains(&name) {
            visit(Term::Feature(name), value.into());
        }
    }
    for (at, alike) in comparison.columns[..table.columns.len()].iter().enumerate() {
        match *alike {
            Some(alike) => {
                visit(Term::Column(at, "alike"), f64::from(alike) * 2.0 - 1.0);
                visit(Term::Column(at, "equal"), f64::from(alike > 0.97));
            }
            None => visit(Term::Column(at, "blank"), 1.0),
        }
    }
    for (row, coverage) in [a, b].into_iter().zip(&comparison.coverage) {
        let row = &table.rows[row as usize];
        let name = row.cells[table.name].words().take(40);
        for word in name.filter(|&at| coverage[at].is_missing()) {
            let spelling = String::from_utf8_lossy(row.spelling(&row.words[word]));
            visit(Term::Word(&spelling), 1.0);
        }
    }
}
