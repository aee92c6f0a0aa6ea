//! The steps from the texts of one group to named topics.

use super::agglomeration::merge;
use super::consensus::consensus;
use super::knn_graph::{self, KnnGraph};
use super::louvain::Graph;
use super::names::names;
use super::partition::{NONE, Tick, members};
use super::reassignment::reassign;
use super::table_vectors::adapt;
use super::templates::Templates;
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::{DocumentReader, Vector, every_so_often};
use crate::runtime::memory;
use std::cmp::Reverse;

/// Louvain's resolution for each square root of the texts, and at most.
const FINENESS: f32 = 0.07;
const FINEST: f32 = 8.0;
/// A topic's rows must be this many times as near to other rows as chance would put them.
const LOOSEST: f32 = 1.3;
/// The default for the fewest rows of a topic in a large table. A topic of this size is kept until
/// the merging is over, whatever the user asks for.
const LARGEST_DEFAULT: usize = 20;
/// Beyond the largest this many, topics are given up. It bounds the time of merging and naming.
const MAX_TOPICS: usize = 3000;
/// The share of the time that has passed before the graph is built, and after.
const GRAPH_TIME: [f64; 2] = [0.2, 0.7];

/// What the user has asked for, of each group.
pub(crate) struct TopicOptions {
    /// About how many.
    pub topics: Option<usize>,
    /// The fewest rows of one.
    pub min_size: Option<usize>,
    pub threads: usize,
}

/// The topics of some texts, numbered from 0, the largest first.
#[derive(Default)]
pub(super) struct TextTopics {
    pub names: Vec<String>,
    pub sizes: Vec<usize>,
    /// For each text, its topic and its cosine with that topic's centroid.
    pub topic_of: Vec<u32>,
    pub typicality: Vec<f32>,
}

pub(super) fn find(
    reader: &mut DocumentReader,
    texts: &TopicTexts,
    options: &TopicOptions,
    report: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<TextTopics> {
    // Two rows make a theme in a small table, and a coincidence in a large one.
    let min_size = options
        .min_size
        .unwrap_or((texts.rows().isqrt() / 8).clamp(2, LARGEST_DEFAULT));
    if texts.rows() < min_size.max(1) {
        return Ok(TextTopics::default());
    }
    let [before, after] = GRAPH_TIME;
    let vectors = adapt(texts, &mut every_so_often(|| report(before)))?;
    let searching = &mut |done| report(before + done * (after - before));
    let KnnGraph {
        all,
        strong,
        nearest,
    } = knn_graph::build(texts, &vectors, options.threads, searching)?;

    let tick = &mut every_so_often(|| report(after));
    let templates = Templates::new(texts, min_size, tick)?;
    let is_template = &templates.is_template;
    let mut topic_of = first_topics(texts, strong, is_template, options.topics, min_size, tick)?;
    reassign(texts, &vectors, &all, is_template, &mut topic_of, tick)?;
    dissolve_loose(texts, &nearest, &mut topic_of)?;
    rank(texts, &mut topic_of, min_size.min(LARGEST_DEFAULT))?;
    let may_merge = &mut |pair| templates.may_merge(reader, texts, pair);
    merge(
        &vectors,
        &all,
        (is_template, may_merge),
        &mut topic_of,
        options.topics,
        tick,
    )?;
    rank(texts, &mut topic_of, min_size)?;
    reassign(texts, &vectors, &all, is_template, &mut topic_of, tick)?;
    drop((vectors, all));
    let sizes = rank(texts, &mut topic_of, min_size)?;

    let (centroids, typicality) = centroids(texts, &topic_of, tick)?;
    let names = names(reader, texts, &topic_of, &centroids, tick)?;
    Ok(TextTopics {
        names,
        sizes,
        topic_of,
        typicality,
    })
}

/// The direction of each topic's mean row, and the cosine of each text with that of its topic.
fn centroids(
    texts: &TopicTexts,
    topic_of: &[u32],
    tick: Tick<'_>,
) -> Result<(Vec<Vector>, Vec<f32>)> {
    /// Rounds away the error of the arithmetic, so that a topic's only text scores 1.
    const STEPS: f32 = 4096.0;
    let members = members(topic_of)?;
    let (mut centroids, mut typicality) = (Vec::new(), memory::filled(0.0, texts.len())?);
    for topic in 0..members.len() as u32 {
        tick()?;
        let members = members.of(topic).iter().map(|&text| text as usize);
        let parts = members
            .clone()
            .map(|text| (&texts.vectors[text], texts.copies[text] as f32));
        let (centroid, _) = Vector::sum(parts)?;
        for text in members {
            let cosine = texts.vectors[text].cosine(&centroid).clamp(0.0, 1.0);
            typicality[text] = (cosine * STEPS).round() / STEPS;
        }
        memory::push(&mut centroids, centroid)?;
    }
    Ok((centroids, typicality))
}

/// Each template, and the communities of the other texts. If a number is `wanted`, there are a few
/// more than that, as far as the texts allow.
fn first_topics(
    texts: &TopicTexts,
    strong: Graph,
    is_template: &[bool],
    wanted: Option<usize>,
    min_size: usize,
    tick: Tick<'_>,
) -> Result<Vec<u32>> {
    const TRIES: usize = 6;
    let (mut graph, mut edges) = (Graph::default(), Vec::new());
    for text in 0..strong.len() {
        let is_kept = |edge: &&(u32, f32)| !is_template[text] && !is_template[edge.0 as usize];
        edges.clear();
        edges.extend(strong.of(text as u32).iter().filter(is_kept));
        graph.push(&edges)?;
    }
    // Texts outside the core join later, and small topics may yet merge.
    let min_size = (min_size.min(LARGEST_DEFAULT) * graph.len())
        .div_ceil(texts.len())
        .max(min_size.min(2));
    // On the fine side, since merging can undo a split and nothing later makes one.
    let mut resolution = (FINENESS * (graph.len() as f32).sqrt()).clamp(1.0, FINEST);
    let mut best = (0, Vec::new());
    for attempt in 0..TRIES {
        let mut topic_of = consensus(&graph, &texts.hashes, resolution, tick)?;
        memory::reserve(&mut topic_of, texts.len() - graph.len())?;
        topic_of.resize(texts.len(), NONE);
        let count = rank(texts, &mut topic_of, min_size)?.len();
        if attempt == 0 || count > best.0 {
            best = (count, topic_of);
        }
        let wanted = wanted.map(|wanted| wanted.min(MAX_TOPICS));
        let Some(wanted) = wanted.filter(|&wanted| count < wanted && count > 0) else {
            break;
        };
        // The count grows about as the square root of the resolution.
        resolution *= (1.1 * wanted as f32 / count as f32).powi(2).min(4.0);
    }
    Ok(best.1)
}

/// Unrelated texts have nearest neighbours too, and so fall into communities. This dissolves those.
fn dissolve_loose(texts: &TopicTexts, nearest: &[f32], topic_of: &mut [u32]) -> Result<()> {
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
