//! What `resources/build/records/` sees through `examples/record_features.rs`, so that the networks
//! are fitted on the very features that they will be given.

use super::context::{Context, Field};
use super::features::{Pair, compare};
use super::intake::Records;
use super::network::Networks;
use crate::Result;
use crate::search::Side;

/// The names of the features of each network, and which way each may move its result.
pub const SIGNS: [&[(&str, i8)]; 2] = [Pair::SIGNS, Context::SIGNS];

/// For each candidate pair: the numbers of its rows, counted through both tables, its logit, and the
/// features of both networks. Of equal rows in one table, the first stands for all.
pub fn candidates(weights: &str, a: &[Vec<String>], b: &[Vec<String>]) -> Result<Vec<Vec<f32>>> {
    let networks = Networks::parse(weights)?;
    let mut records = Records::new(a.first().map_or(0, Vec::len), !b.is_empty())?;
    let first_side = if b.is_empty() {
        Side::Target
    } else {
        Side::Query
    };
    let sides =
        (a.iter().map(|row| (row, first_side))).chain(b.iter().map(|row| (row, Side::Target)));
    let mut numbers = Vec::new();
    for (number, (row, side)) in sides.enumerate() {
        let texts: Vec<_> = row.iter().map(String::as_bytes).collect();
        records.add(&texts, 0, side)?;
        numbers.resize(records.entries(), number as f32);
    }
    let (table, _) = records.finish()?;
    let (field, _) = Field::new(&table, &networks.pair, 1, 1, &mut |_| Ok(()))?;
    let candidates = field.candidates.iter().map(|candidate| {
        let [a, b] = candidate.rows;
        let context = field.context(candidate).values();
        let head = [
            numbers[a as usize],
            numbers[b as usize],
            networks.context.logit(&context),
        ];
        [
            &head[..],
            &compare(&table, a, b).features.values(),
            &context,
        ]
        .concat()
    });
    Ok(candidates.collect())
}
