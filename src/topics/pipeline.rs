//! The steps from texts to named topics.

use super::agglomeration::merge;
use super::division::{NONE, Tick, members};
use super::knn_graph::{KnnGraph, link, neighbours};
use super::louvain::{Graph, communities};
use super::names::names;
use super::reassignment::settle;
use super::table_vectors::adapt;
use super::texts::{TopicTexts, cosine, sum};
use crate::Result;
use crate::lexicon::kernel::Direction;
use crate::runtime::memory;
use crate::search::Caller;
use std::cmp::Reverse;

/// Beyond the largest this many, topics are given up. It bounds the time of merging and naming.
const MAX_TOPICS: usize = 3000;
/// The resolution of the first topics for each square root of the texts, and at most.
const FINENESS: f32 = 0.09;
const FINEST: f32 = 8.0;
/// A topic's rows must be this many times as near to other rows as chance would put them.
const LOOSEST: f32 = 1.3;
/// The share of the time that the search for neighbours takes.
const SEARCH_SHARE: f64 = 0.7;

/// What the user has asked for.
pub(crate) struct TopicOptions {
    /// About how many.
    pub topics: Option<usize>,
    /// The fewest rows of one.
    pub min_size: Option<usize>,
    pub threads: usize,
}

pub(crate) struct Topic {
    /// From 1, the largest first.
    pub number: usize,
    pub name: String,
    /// Its rows.
    pub size: usize,
}

pub(crate) struct Topics {
    topics: Vec<Topic>,
    text_of_row: Vec<u32>,
    topic_of: Vec<u32>,
    typicality: Vec<f32>,
}

impl Topics {
    /// The topic of a row that [`TopicTexts::add`] took, and how typical the row is of it, from 0 to 1.
    pub fn of(&self, row: u32) -> Option<(&Topic, f64)> {
        let text = self.text_of_row[row as usize] as usize;
        let topic = self.topics.get(self.topic_of[text] as usize)?;
        Some((topic, self.typicality[text].into()))
    }
}

pub(crate) fn find(
    mut texts: TopicTexts,
    wishes: &TopicOptions,
    caller: &mut Caller<'_>,
) -> Result<Topics> {
    let searching = &mut Caller {
        store: caller.store,
        tick: &mut |done| (caller.tick)(done * SEARCH_SHARE),
    };
    let neighbours = neighbours(&mut texts, wishes.threads, searching)?;

    let mut steps = 0_usize;
    let tick = &mut || {
        steps += 1;
        if steps.is_multiple_of(64) {
            (caller.tick)(SEARCH_SHARE)
        } else {
            Ok(())
        }
    };
    let vectors = adapt(&mut texts, tick)?;
    let KnnGraph {
        all,
        strong,
        nearest,
    } = link(&texts, &vectors, &neighbours, tick)?;
    drop(neighbours);
    let min_size = wishes
        .min_size
        .unwrap_or_else(|| default_min_size(texts.of_row.len()));
    let mut topic_of = divide(&texts, &strong, wishes.topics, min_size, tick)?;
    settle(&texts, &vectors, &all, &mut topic_of, tick)?;
    give_up_loose(&texts, &nearest, &mut topic_of)?;
    rank(&texts, &mut topic_of, min_size)?;
    merge(&vectors, &all, &mut topic_of, wishes.topics, tick)?;
    settle(&texts, &vectors, &all, &mut topic_of, tick)?;
    drop((vectors, all, strong));
    let sizes = rank(&texts, &mut topic_of, min_size)?;

    let (centres, typicality) = centres(&texts, &topic_of, tick)?;
    let names = names(&mut texts, &topic_of, &centres, tick)?;
    let topics = (1..)
        .zip(names)
        .zip(sizes)
        .map(|((number, name), size)| Topic { number, name, size });
    Ok(Topics {
        topics: topics.collect(),
        text_of_row: texts.of_row,
        topic_of,
        typicality,
    })
}

/// The direction of each topic's average row, and the cosine of each text with that of its topic.
fn centres(
    texts: &TopicTexts,
    topic_of: &[u32],
    tick: Tick<'_>,
) -> Result<(Vec<Direction>, Vec<f32>)> {
    let members = members(topic_of)?;
    let (mut centres, mut typicality) = (Vec::new(), memory::filled(0.0, texts.len())?);
    for topic in 0..members.len() as u32 {
        tick()?;
        let members = members.of(topic).iter().copied();
        let (centre, _) = sum(&texts.directions, members.clone(), |text| {
            texts.copies[text as usize] as f32
        })?;
        for text in members {
            let own = &texts.directions[text as usize];
            // Rounding leaves the length of a direction a little off 1.
            let lengths = (cosine(own, own) * cosine(&centre, &centre))
                .sqrt()
                .max(f32::MIN_POSITIVE);
            typicality[text as usize] = (cosine(own, &centre) / lengths).clamp(0.0, 1.0);
        }
        memory::push(&mut centres, centre)?;
    }
    Ok((centres, typicality))
}

/// Two rows make a theme in a small table, and a coincidence in a large one.
fn default_min_size(rows: usize) -> usize {
    (rows.isqrt() / 8).clamp(2, 20)
}

/// The first topics: if a number is `wanted`, a few more than that, as far as the texts allow.
fn divide(
    texts: &TopicTexts,
    graph: &Graph,
    wanted: Option<usize>,
    min_size: usize,
    tick: Tick<'_>,
) -> Result<Vec<u32>> {
    const TRIES: usize = 6;
    // On the fine side, since merging can undo a division and nothing later makes one.
    let mut resolution = (FINENESS * (texts.len() as f32).sqrt()).clamp(1.0, FINEST);
    let mut best = (0, Vec::new());
    for attempt in 0..TRIES {
        let mut topic_of = communities(graph, resolution, tick)?;
        let count = rank(texts, &mut topic_of, min_size)?.len();
        if attempt == 0 || count > best.0 {
            best = (count, topic_of);
        }
        let Some(wanted) = wanted
            .map(|wanted| wanted.min(MAX_TOPICS))
            .filter(|&wanted| count < wanted && count > 0)
        else {
            break;
        };
        // The count grows about as the square root of the resolution.
        resolution *= (1.1 * wanted as f32 / count as f32).powi(2).min(4.0);
    }
    Ok(best.1)
}

/// Unrelated texts have nearest neighbours too, and so fall into communities. This dissolves those.
fn give_up_loose(texts: &TopicTexts, nearest: &[f32], topic_of: &mut [u32]) -> Result<()> {
    let members = members(topic_of)?;
    for own in (0..members.len() as u32).map(|topic| members.of(topic)) {
        let own = own.iter().map(|&text| text as usize);
        let margin = |text: usize| texts.copies[text] as f32 * (nearest[text] - LOOSEST);
        if own.clone().map(margin).sum::<f32>() < 0.0 {
            own.for_each(|text| topic_of[text] = NONE);
        }
    }
    Ok(())
}

/// Numbers the topics from the largest, gives up those that are too small, and returns the sizes.
fn rank(texts: &TopicTexts, topic_of: &mut [u32], min_size: usize) -> Result<Vec<usize>> {
    let members = members(topic_of)?;
    let size = |topic| {
        members
            .of(topic)
            .iter()
            .map(|&text| texts.copies[text as usize] as usize)
            .sum()
    };
    let sized = (0..members.len() as u32).map(|topic| (size(topic), topic));
    let mut ranked: Vec<(usize, u32)> =
        memory::collect(sized.filter(|topic| topic.0 >= min_size.max(1)))?;
    ranked.sort_unstable_by_key(|&(size, topic)| (Reverse(size), members.of(topic)[0]));
    ranked.truncate(MAX_TOPICS);
    topic_of.fill(NONE);
    for (number, &(_, topic)) in (0..).zip(&ranked) {
        members
            .of(topic)
            .iter()
            .for_each(|&text| topic_of[text as usize] = number);
    }
    Ok(ranked.into_iter().map(|topic| topic.0).collect())
}
