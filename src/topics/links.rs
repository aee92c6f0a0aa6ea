//! The graph of texts: each is linked to those most like it.

use super::Tick;
use super::communities::Graph;
use super::texts::Texts;
use crate::Result;
use crate::search::Matches;
use crate::search::memory::{self, Lists};

/// How many neighbours the search is asked for, and how many of them become links.
pub(super) const CANDIDATES: usize = 25;
const LINKS: usize = 15;
/// The weight of shared words beside 1 for the score. The model does not know which words are
/// rare in this table.
const WORDS: f32 = 0.3;

/// A link under this share of chance is no link at all.
const WEAK: f32 = 0.6;

/// The likeness that a text has by chance with the nearest of `count` others.
pub(super) fn chance(count: usize) -> f32 {
    0.12 + 0.08 * (count.min(10_000) as f32).log10()
}

/// Every link is listed at both its ends.
pub(super) fn link(texts: &Texts, neighbours: &Matches, tick: Tick<'_>) -> Result<Graph> {
    let count = texts.len() as u32;
    let rarity = |&frequency: &u32| ((count + 1) as f32 / frequency as f32).ln().powi(2);
    let squares = memory::collect(texts.frequencies.iter().map(rarity))?;
    let length = |text| {
        texts
            .words
            .of(text)
            .iter()
            .map(|&word| squares[word as usize])
            .sum::<f32>()
            .sqrt()
    };
    let lengths = memory::collect((0..count).map(length))?;
    let (mut own, mut links) = (memory::filled(0.0, squares.len())?, Vec::new());
    for text in 0..count {
        tick()?;
        let words = texts.words.of(text);
        words
            .iter()
            .for_each(|&word| own[word as usize] = squares[word as usize]);
        let likeness = |(other, score): (u32, f64)| {
            let shared: f32 = texts
                .words
                .of(other)
                .iter()
                .map(|&word| own[word as usize])
                .sum();
            let cosine =
                shared / (lengths[text as usize] * lengths[other as usize]).max(f32::MIN_POSITIVE);
            (other, score as f32 + WORDS * cosine)
        };
        let mut near: Vec<_> = neighbours
            .partners(text)?
            .into_iter()
            .map(likeness)
            .collect();
        words.iter().for_each(|&word| own[word as usize] = 0.0);
        near.retain(|link| link.1 >= WEAK * chance(texts.len()));
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        for &(other, likeness) in near.iter().take(LINKS) {
            memory::push(&mut links, (text, other, likeness * likeness))?;
        }
    }
    let ends = links
        .iter()
        .flat_map(|&(a, b, weight)| [(a, (b, weight)), (b, (a, weight))]);
    Lists::gather(texts.len(), ends)
}

/// The links that are better than chance. Only these can found a topic.
pub(super) fn strong(graph: &Graph) -> Result<Graph> {
    let (least, mut strong) = (chance(graph.len()).powi(2), Graph::default());
    for text in 0..graph.len() as u32 {
        strong.push(&memory::collect(
            graph
                .of(text)
                .iter()
                .copied()
                .filter(|link| link.1 >= least),
        )?)?;
    }
    Ok(strong)
}
