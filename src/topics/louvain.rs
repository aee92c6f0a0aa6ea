//! Communities of a graph, by modularity: the Louvain method (Blondel and others, 2008), with a
//! queue of the nodes that may move, and a second round of moves at each level on the way back.
//!
//! The crates for this, such as leiden-rs and graphrs, can be neither interrupted nor refused memory.

use super::partition::{Tick, members};
use crate::Result;
use crate::runtime::memory::{self, FlatLists};
use std::collections::VecDeque;

/// For each node, the other end and the weight of each of its edges.
pub(super) type Graph = FlatLists<(u32, f32)>;

/// Bounds the work of a level at this many visits to a node, on average.
const VISITS: usize = 20;

/// The weight of some edges, by the group at their other end.
pub(super) struct EdgeWeights {
    weights: Vec<f32>,
    groups: Vec<u32>,
}

impl EdgeWeights {
    pub fn new(groups: usize) -> Result<Self> {
        Ok(Self {
            weights: memory::filled(0.0, groups)?,
            groups: Vec::new(),
        })
    }

    /// `weight` must be positive.
    pub fn add(&mut self, group: u32, weight: f32) {
        if self.weights[group as usize] == 0.0 {
            self.groups.push(group);
        }
        self.weights[group as usize] += weight;
    }

    /// Each group and its weight, in the order in which they were met. Leaves none behind.
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        let weights = &mut self.weights;
        self.groups
            .drain(..)
            .map(|group| (group, std::mem::take(&mut weights[group as usize])))
    }
}

/// The community of each node, numbered from 0. A higher `resolution` gives more of them.
/// `order` lists every node, in the order of their first visits.
pub(super) fn communities(
    graph: &Graph,
    order: &[u32],
    resolution: f32,
    tick: Tick<'_>,
) -> Result<Vec<u32>> {
    let degree = |node| {
        graph
            .of(node)
            .iter()
            .map(|edge| f64::from(edge.1))
            .sum::<f64>()
    };
    let degrees = memory::collect((0..graph.len() as u32).map(degree))?;
    let penalty = f64::from(resolution) / degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    LouvainLevel {
        graph,
        order,
        degrees,
        penalty,
    }
    .partition(0, tick)
}

struct LouvainLevel<'a> {
    /// Without edges from a node to itself, which count only in its degree.
    graph: &'a Graph,
    order: &'a [u32],
    degrees: Vec<f64>,
    /// What sharing a community costs two nodes, for each unit of the product of their degrees.
    penalty: f64,
}

impl LouvainLevel<'_> {
    fn partition(&self, depth: usize, tick: Tick<'_>) -> Result<Vec<u32>> {
        const MAX_DEPTH: usize = 16;
        let mut community = memory::collect(0..self.degrees.len() as u32)?;
        self.move_nodes(&mut community, tick)?;
        let members = members(&community)?;
        if members.len() == community.len() || depth == MAX_DEPTH {
            return Ok(community);
        }
        let (mut graph, mut degrees) = (Graph::default(), Vec::new());
        let mut weights_to = EdgeWeights::new(members.len())?;
        for group in 0..members.len() as u32 {
            tick()?;
            let nodes = members.of(group).iter();
            let edges = nodes.clone().flat_map(|&node| self.graph.of(node));
            edges.for_each(|&(other, weight)| weights_to.add(community[other as usize], weight));
            graph.push(&memory::collect(
                weights_to.drain().filter(|edge| edge.0 != group),
            )?)?;
            memory::push(
                &mut degrees,
                nodes.map(|&node| self.degrees[node as usize]).sum(),
            )?;
        }
        let above = LouvainLevel {
            graph: &graph,
            order: &memory::collect(0..members.len() as u32)?,
            degrees,
            penalty: self.penalty,
        };
        let merged = above.partition(depth + 1, tick)?;
        community
            .iter_mut()
            .for_each(|group| *group = merged[*group as usize]);
        self.move_nodes(&mut community, tick).map(|()| community)
    }

    /// Moves single nodes for as long as that pays, and numbers the communities from 0.
    fn move_nodes(&self, community: &mut [u32], tick: Tick<'_>) -> Result<()> {
        let count = community.len();
        let (mut totals, mut weights_to) = (memory::filled(0.0, count)?, EdgeWeights::new(count)?);
        community
            .iter()
            .zip(&self.degrees)
            .for_each(|(&group, degree)| totals[group as usize] += degree);
        let mut queue = VecDeque::from(memory::collect(self.order.iter().copied())?);
        let mut is_queued = memory::filled(true, count)?;
        for _ in 0..VISITS * count {
            let Some(node) = queue.pop_front() else { break };
            tick()?;
            let (edges, node) = (self.graph.of(node), node as usize);
            let (old, degree) = (community[node], self.degrees[node]);
            is_queued[node] = false;
            totals[old as usize] -= degree;
            // First, so that it wins a tie.
            weights_to.add(old, f32::MIN_POSITIVE);
            edges
                .iter()
                .for_each(|&(other, weight)| weights_to.add(community[other as usize], weight));
            let gain = |(group, weight): (u32, f32)| {
                (
                    group,
                    f64::from(weight) - self.penalty * degree * totals[group as usize],
                )
            };
            let best = weights_to
                .drain()
                .map(gain)
                .reduce(|best, next| if next.1 > best.1 { next } else { best });
            let new = best.map_or(old, |best| best.0);
            totals[new as usize] += degree;
            community[node] = new;
            for &(other, _) in edges.iter().filter(|_| new != old) {
                if community[other as usize] != new
                    && !std::mem::replace(&mut is_queued[other as usize], true)
                {
                    queue.push_back(other);
                }
            }
        }
        let (mut numbers, mut next) = (memory::filled(None, count)?, 0..);
        for &node in self.order {
            let group = &mut community[node as usize];
            *group = *numbers[*group as usize].get_or_insert_with(|| next.next().unwrap_or(0));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_of_cliques_falls_into_its_cliques() {
        let within = (0..60).flat_map(|a| (a / 6 * 6..a).map(move |b| (a, b)));
        let edges = within.chain((0..10).map(|clique| (clique * 6, (clique * 6 + 7) % 60)));
        let ends: Vec<_> = edges
            .flat_map(|(a, b)| [(a, (b, 1.0)), (b, (a, 1.0))])
            .collect();
        let graph = Graph::gather(61, ends.into_iter()).unwrap();
        let order = Vec::from_iter(0..61);
        let found = |resolution| communities(&graph, &order, resolution, &mut || Ok(())).unwrap();
        assert_eq!(found(1.0), (0..61).map(|node| node / 6).collect::<Vec<_>>());
        assert!(found(0.05)[60] < 5 && found(100.0)[60] == 60);
    }
}
