//! Moves each text to the topic that its neighbours, its terms and its vector together speak for.
//!
//! The terms count as in naive Bayes, so a topic's key words decide a text between two topics.

use super::louvain::{EdgeWeights, Graph};
use super::partition::{NONE, Tick, members};
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::Vector;
use crate::runtime::memory;

const ROUNDS: usize = 2;
/// The weights of the terms' log-likelihood and of the cosine with a topic's centroid, beside 1 for
/// the logarithm of the edges' weight.
const TERMS: f32 = 0.3;
const CENTROID: f32 = 5.0;
/// A longer text's terms count for no more than this many.
const LENGTH: f32 = 15.0;
/// Dirichlet smoothing: each topic is taken to have this many terms of the whole table too.
const PRIOR: f32 = 100.0;
/// A text without a topic joins one that has this share of its edges' weight, and at least so much.
const SHARE_TO_JOIN: f32 = 0.25;
const WEIGHT_TO_JOIN: f32 = 1.0;

/// How many texts of each topic have each term.
pub(super) struct TermCounts {
    pairs: foldhash::HashMap<(u32, u32), u32>,
    totals: Vec<u32>,
}

impl TermCounts {
    pub fn new(texts: &TopicTexts, topic_of: &[u32], tick: Tick<'_>) -> Result<Self> {
        let mut counts = Self {
            pairs: Default::default(),
            totals: memory::filled(0, topic_of.len())?,
        };
        for (text, &topic) in (0..).zip(topic_of) {
            tick()?;
            counts.change(topic, texts.terms.of(text), 1)?;
        }
        Ok(counts)
    }

    pub fn of(&self, topic: u32, term: u32) -> u32 {
        self.pairs.get(&(topic, term)).copied().unwrap_or(0)
    }

    fn change(&mut self, topic: u32, terms: &[u32], by: i32) -> Result<()> {
        for &term in terms.iter().filter(|_| topic != NONE) {
            memory::reserve_key(&mut self.pairs)?;
            let pair = self.pairs.entry((topic, term)).or_default();
            for count in [pair, &mut self.totals[topic as usize]] {
                *count = count.saturating_add_signed(by);
            }
        }
        Ok(())
    }

    /// The log-likelihood of a text's terms in a topic, leaving the text out if it `is_member`.
    fn log_likelihood(&self, texts: &TopicTexts, text: u32, topic: u32, is_member: bool) -> f32 {
        let (terms, own) = (texts.terms.of(text), u32::from(is_member));
        let total = self.totals[topic as usize].saturating_sub(own * terms.len() as u32);
        let prior = PRIOR / texts.terms.values().len() as f32;
        let of_term = |&term: &u32| {
            let count = self.of(topic, term).saturating_sub(own) as f32;
            ((count + prior * texts.frequencies[term as usize] as f32) / (total as f32 + PRIOR))
                .ln()
        };
        terms.iter().map(of_term).sum::<f32>() * (LENGTH / terms.len() as f32).min(1.0)
    }
}

/// The direction and length of the sum of each topic's vectors.
fn sums(vectors: &[Vector], topic_of: &[u32], tick: Tick<'_>) -> Result<Vec<(Vector, f32)>> {
    let (members, mut sums) = (members(topic_of)?, Vec::new());
    for topic in 0..members.len() as u32 {
        tick()?;
        let own = members
            .of(topic)
            .iter()
            .map(|&text| (&vectors[text as usize], 1.0));
        memory::push(&mut sums, Vector::sum(own)?)?;
    }
    Ok(sums)
}

/// The cosine of a vector with a sum, leaving it out of that if it `is_member`.
fn closeness(vector: &Vector, (direction, length): &(Vector, f32), is_member: bool) -> f32 {
    let whole = vector.cosine(direction);
    if !is_member {
        return whole;
    }
    let product = whole * length;
    (product - 1.0) / (length * length - 2.0 * product + 1.0).max(1e-3).sqrt()
}

/// A text that `is_fixed` stays where it is.
pub(super) fn reassign(
    texts: &TopicTexts,
    vectors: &[Vector],
    graph: &Graph,
    is_fixed: &[bool],
    topic_of: &mut [u32],
    tick: Tick<'_>,
) -> Result<()> {
    let mut counts = TermCounts::new(texts, topic_of, tick)?;
    let (mut weights, mut choices) = (EdgeWeights::new(topic_of.len())?, Vec::new());
    for _ in 0..ROUNDS {
        let centroids = sums(vectors, topic_of, tick)?;
        for text in (0..texts.len() as u32).filter(|&text| !is_fixed[text as usize]) {
            tick()?;
            let (edges, old) = (graph.of(text), topic_of[text as usize]);
            for &(other, weight) in edges.iter().filter(|it| topic_of[it.0 as usize] != NONE) {
                weights.add(topic_of[other as usize], weight);
            }
            let degree: f32 = edges.iter().map(|edge| edge.1).sum();
            let least = f32::from(old == NONE) * (SHARE_TO_JOIN * degree).max(WEIGHT_TO_JOIN);
            choices.clear();
            choices.extend(weights.drain().filter(|choice| choice.1 >= least));
            if choices.iter().all(|choice| choice.0 == old) {
                continue;
            }
            let merit = |&(topic, weight): &(u32, f32)| {
                let terms = counts.log_likelihood(texts, text, topic, topic == old);
                let near = closeness(
                    &vectors[text as usize],
                    &centroids[topic as usize],
                    topic == old,
                );
                (topic, weight.ln() + TERMS * terms + CENTROID * near)
            };
            let best = choices.iter().map(merit).max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((new, _)) = best.filter(|best| best.0 != old) {
                counts.change(old, texts.terms.of(text), -1)?;
                counts.change(new, texts.terms.of(text), 1)?;
                topic_of[text as usize] = new;
            }
        }
    }
    Ok(())
}
