//! What the training and evaluation scripts see through the programs in `examples/`, so that they
//! work with the very code that ships.

use super::description;
use super::fields::Schema;
use super::fit::{BaseScore, TrainingSet};
use super::intake::Records;
use crate::measures::same::{self, Adjustment, Judge};
use crate::search::Side;
use crate::text::Sentence;
use crate::{Measure, Result};

pub use description::SIGNS;

/// For each candidate pair: the numbers of its rows, counted through both tables, its logit, and the
/// features of both networks. Of equal rows in one table, the first stands for all.
pub fn candidates(weights: &str, a: &[Vec<String>], b: &[Vec<String>]) -> Result<Vec<Vec<f32>>> {
    let names = vec![String::new(); a.first().map_or(0, Vec::len)];
    let mut records = Records::new(&vec![names; if b.is_empty() { 1 } else { 2 }])?;
    let first_side = if b.is_empty() {
        Side::Target
    } else {
        Side::Query
    };
    let sides =
        (a.iter().map(|row| (row, first_side))).chain(b.iter().map(|row| (row, Side::Target)));
    let mut taken = Vec::new();
    for (number, (row, side)) in sides.enumerate() {
        let texts: Vec<_> = row.iter().map(String::as_bytes).collect();
        taken.extend(records.add(&texts, 0, side)?.then_some(number as f32));
    }
    let (cells, entry_of_row) = records.finish();
    let mut numbers = vec![0.0; cells.rows()];
    for (&entry, number) in entry_of_row.iter().zip(taken).rev() {
        numbers[entry as usize] = number;
    }
    let kinds = Schema::infer(&cells, &vec![None; cells.width()]).kinds;
    let candidates = description::features(weights, &cells, &kinds)?.into_iter();
    let numbered = |rows: [u32; 2]| rows.map(|row| numbers[row as usize]);
    Ok(candidates
        .map(|(rows, values)| [&numbered(rows)[..], &values].concat())
        .collect())
}

/// Two texts, the log-odds that some head of `same` gives them, and whether they are the same.
pub type Judged = (String, String, f64, bool);

/// For each draw of `pairs`, the scores of them all after a fit on that draw.
pub fn refit(pairs: &[Judged], draws: &[Vec<u32>]) -> Result<Vec<Vec<f64>>> {
    let (mut judge, mut opinions) = (Judge::default(), Vec::new());
    for (a, b, logit, _) in pairs {
        let mut opinion = BaseScore::fixed(1.0);
        let texts = [
            Sentence::plain(a, Judge::HYPHENS)?,
            Sentence::plain(b, Judge::HYPHENS)?,
        ];
        opinion.add_column(&mut judge, &texts)?;
        opinion
            .evidence
            .iter_mut()
            .for_each(|evidence| evidence.logit = *logit);
        opinions.push(opinion);
    }
    let scores = |draw: &Vec<u32>| {
        let mut lesson = TrainingSet::default();
        for &at in draw {
            lesson.add(at, &opinions[at as usize], pairs[at as usize].3)?;
        }
        let fit = lesson.fit(same::DEFAULT_THRESHOLD, &mut || Ok(()))?;
        let adjustment = Adjustment(fit.weights.into_iter().collect());
        let score = |opinion: &BaseScore| {
            let scores = opinion
                .evidence
                .iter()
                .map(|it| same::score(adjustment.logit(it), it.ceiling));
            scores.fold(opinion.bound, f64::min)
        };
        Ok(opinions.iter().map(score).collect())
    };
    draws.iter().map(scores).collect()
}
