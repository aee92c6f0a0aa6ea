//! Matches in which no target is used twice.

use crate::error::Result;
use crate::runtime::memory;
use crate::search::Matches;
use std::cmp::Ordering;

/// A query's row, a target's row, and their score.
pub(crate) type ScoredPair = (u32, u32, f64);

pub(super) fn best_first(a: &ScoredPair, b: &ScoredPair) -> Ordering {
    b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1)))
}

/// Takes the best pair that is left until none is, with at most `k` for a query. Equal queries take
/// turns. The result is in the order of the queries, each one's best first.
pub(crate) fn one_to_one(matches: &Matches, k: usize) -> Result<Vec<ScoredPair>> {
    let entries = memory::collect(matches.entries())?;
    let edges = (0..).zip(&entries).flat_map(|(query, entry)| {
        (entry.1.iter()).map(move |&(target, score)| (query, target, score))
    });
    let mut edges = memory::collect(edges)?;
    edges.sort_unstable_by(best_first);
    let (mut used, mut links) = (memory::filled(0, entries.len())?, Vec::new());
    for (query, target, score) in edges {
        let [query, target] = [query, target].map(|entry| entry as usize);
        let (queries, targets) = (entries[query].0, entries[target].0);
        while used[query] < k.saturating_mul(queries.len()) && used[target] < targets.len() {
            let (a, b) = (queries[used[query] % queries.len()], targets[used[target]]);
            memory::push(&mut links, (a, b, score))?;
            used[query] += 1;
            used[target] += 1;
        }
    }
    links.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(best_first(a, b)));
    Ok(links)
}
