//! Consensus clustering (Lancichinetti and Fortunato, 2012).
//!
//! Louvain's result depends on the order in which it visits the nodes, and a small change to the
//! graph can tip many of its choices. What most of several runs agree on is far steadier.

use super::louvain::{Graph, communities};
use super::partition::Tick;
use crate::Result;
use crate::runtime::memory;
use crate::text::Key;

/// The runs of a round, after which each edge weighs by the share of them that kept its ends
/// together, less the least share.
const RUNS: u64 = 12;
const ROUNDS: u64 = 2;
const LEAST_SHARE: f32 = 0.3;

/// The community of each node. `hashes` order the nodes, whatever other nodes there are.
pub(super) fn consensus(
    graph: &Graph,
    hashes: &[Key],
    resolution: f32,
    tick: Tick<'_>,
) -> Result<Vec<u32>> {
    let order = |seed| {
        let keyed =
            (0..graph.len() as u32).map(|node| (hashes[node as usize].and(Key(seed)), node));
        let mut keyed = memory::collect(keyed)?;
        keyed.sort_unstable();
        memory::collect(keyed.into_iter().map(|node| node.1))
    };
    let (mut agreed, mut edges) = (None, Vec::new());
    for round in 0..ROUNDS {
        let mut partitions = Vec::new();
        for run in 0..RUNS {
            partitions.push(communities(
                agreed.as_ref().unwrap_or(graph),
                &order(round * RUNS + run)?,
                resolution,
                tick,
            )?);
        }
        let mut next = Graph::default();
        for node in 0..graph.len() {
            tick()?;
            edges.clear();
            for &(other, weight) in graph.of(node as u32) {
                let together = partitions
                    .iter()
                    .filter(|it| it[node] == it[other as usize]);
                let share = together.count() as f32 / RUNS as f32;
                if share > LEAST_SHARE {
                    memory::push(&mut edges, (other, weight * (share - LEAST_SHARE)))?;
                }
            }
            next.push(&edges)?;
        }
        agreed = Some(next);
    }
    communities(
        agreed.as_ref().unwrap_or(graph),
        &order(u64::MAX)?,
        resolution,
        tick,
    )
}
