//! Moves each text to the topic that its links, its words and its vector together speak for.
//!
//! The words count as in naive Bayes, so a topic's own key words decide a text between two topics.

use super::division::{NONE, Tick, members};
use super::louvain::{Graph, LinkWeights};
use super::texts::{TopicTexts, cosine, sum};
use crate::Result;
use crate::lexicon::kernel::Direction;
use crate::runtime::memory;

const ROUNDS: usize = 2;
/// The weight of a word's evidence, beside 1 for the links. Words are far from independent.
const WORDS: f32 = 0.3;
/// The weight of the cosine with the topic's other texts.
const CENTRE: f32 = 5.0;
/// A longer text's words count for no more than this many.
const LENGTH: f32 = 15.0;
/// How many words of the whole table's kind each topic is taken to have besides its own.
const PRIOR: f32 = 100.0;
/// The share of a text's links that must lead to a topic before it leaves no topic for that one.
const TO_JOIN: f32 = 0.25;
/// Those links must also weigh this much, beside 1 for a best one that is as good as chance.
const LEAST_TO_JOIN: f32 = 1.0;

/// How many texts of each topic have each word.
pub(super) struct WordCounts {
    pairs: foldhash::HashMap<(u32, u32), u32>,
    totals: Vec<u32>,
}

impl WordCounts {
    pub fn new(texts: &TopicTexts, topic_of: &[u32], tick: Tick<'_>) -> Result<Self> {
        let mut counts = Self {
            pairs: Default::default(),
            totals: memory::filled(0, topic_of.len())?,
        };
        for (text, &topic) in (0..).zip(topic_of) {
            tick()?;
            counts.change(topic, texts.words.of(text), 1)?;
        }
        Ok(counts)
    }

    pub fn of(&self, topic: u32, word: u32) -> u32 {
        self.pairs.get(&(topic, word)).copied().unwrap_or(0)
    }

    fn change(&mut self, topic: u32, words: &[u32], by: i32) -> Result<()> {
        for &word in words.iter().filter(|_| topic != NONE) {
            memory::reserve_key(&mut self.pairs)?;
            let counts = [
                self.pairs.entry((topic, word)).or_default(),
                &mut self.totals[topic as usize],
            ];
            counts
                .into_iter()
                .for_each(|count| *count = count.saturating_add_signed(by));
        }
        Ok(())
    }
}

/// The direction and length of the sum of each topic's vectors.
fn sums(vectors: &[Direction], topic_of: &[u32], tick: Tick<'_>) -> Result<Vec<(Direction, f32)>> {
    let (members, mut sums) = (members(topic_of)?, Vec::new());
    for topic in 0..members.len() as u32 {
        tick()?;
        let own = members.of(topic).iter().copied();
        memory::push(&mut sums, sum(vectors, own, |_| 1.0)?)?;
    }
    Ok(sums)
}

/// The cosine of a vector with a sum, leaving it out of that if it `is_member`.
fn closeness(vector: &Direction, (direction, length): &(Direction, f32), is_member: bool) -> f32 {
    let whole = cosine(vector, direction);
    if !is_member {
        return whole;
    }
    let product = whole * length;
    (product - 1.0) / (length * length - 2.0 * product + 1.0).max(1e-3).sqrt()
}

pub(super) fn settle(
    texts: &TopicTexts,
    vectors: &[Direction],
    graph: &Graph,
    topic_of: &mut [u32],
    tick: Tick<'_>,
) -> Result<()> {
    let mut counts = WordCounts::new(texts, topic_of, tick)?;
    let prior = PRIOR / texts.words.values().len() as f32;
    let (mut tally, mut choices) = (LinkWeights::new(topic_of.len())?, Vec::new());
    let mut centres = Vec::new();
    for text in (0..ROUNDS).flat_map(|_| 0..texts.len() as u32) {
        tick()?;
        if text == 0 {
            centres = sums(vectors, topic_of, tick)?;
        }
        let (links, old) = (graph.of(text), topic_of[text as usize]);
        let placed = links
            .iter()
            .map(|&(other, weight)| (topic_of[other as usize], weight));
        placed
            .filter(|link| link.0 != NONE)
            .for_each(|(topic, weight)| tally.add(topic, weight));
        let to_join =
            || (TO_JOIN * links.iter().map(|link| link.1).sum::<f32>()).max(LEAST_TO_JOIN);
        let least = if old == NONE { to_join() } else { 0.0 };
        choices.clear();
        choices.extend(tally.drain().filter(|choice| choice.1 >= least));
        if choices.iter().all(|choice| choice.0 == old) {
            continue;
        }
        let words = texts.words.of(text);
        let merit = |&(topic, weight): &(u32, f32)| {
            let own = u32::from(topic == old);
            let total = counts.totals[topic as usize].saturating_sub(own * words.len() as u32)
                as f32
                + PRIOR;
            let likelihood = |&word: &u32| {
                let count = counts.of(topic, word).saturating_sub(own) as f32;
                ((count + prior * texts.frequencies[word as usize] as f32) / total).ln()
            };
            let evidence =
                words.iter().map(likelihood).sum::<f32>() * (LENGTH / words.len() as f32).min(1.0);
            let near = closeness(
                &vectors[text as usize],
                &centres[topic as usize],
                topic == old,
            );
            (topic, weight.ln() + WORDS * evidence + CENTRE * near)
        };
        let best = choices.iter().map(merit).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((new, _)) = best.filter(|best| best.0 != old) {
            counts.change(old, words, -1)?;
            counts.change(new, words, 1)?;
            topic_of[text as usize] = new;
        }
    }
    Ok(())
}
