//! The graph of texts: each is linked to those most like it.

use super::division::Tick;
use super::louvain::Graph;
use super::texts::{TopicTexts, cosine};
use crate::Result;
use crate::lexicon::kernel::Direction;
use crate::runtime::memory::{self, FlatLists};
use crate::search::{Caller, Matches, Plan, Search, SearchRows, Side};

/// How many neighbours of each text become links.
const LINKS: usize = 18;
/// The weight of shared words beside 1 for the score. The model does not know which words are
/// rare in this table.
const WORDS: f32 = 0.3;
/// A link under this share of chance is no link at all.
const WEAK: f32 = 0.6;

/// Every link is listed at both its ends. A text's best weighs 1 and the others less by their rank,
/// so that a loosely worded theme holds together as well as a formula does.
pub(super) struct KnnGraph {
    pub all: Graph,
    /// Those that are better than chance. Only these can found a topic.
    pub strong: Graph,
    /// For each text, its likeness to the nearest other row, as a multiple of chance.
    pub nearest: Vec<f32>,
}

/// Some close texts for each, with their scores.
pub(super) fn neighbours(
    texts: &mut TopicTexts,
    threads: usize,
    caller: &mut Caller<'_>,
) -> Result<Matches> {
    let mut rows = SearchRows::new(1);
    for text in 0..texts.len() as u32 {
        match texts.gist(text)? {
            Some(gist) => {
                (caller.tick)(0.0).and_then(|()| rows.push(&[gist.as_bytes()], 0, Side::Target))
            }
            None => rows.push(&[texts.sources.of(text)], 0, Side::Target),
        }?;
    }
    let plan = Plan {
        threshold: 0.0,
        exact: false,
        threads,
    };
    let (scorer, input) = texts.reader.fork();
    Search::new(scorer, input, rows, plan, caller, &mut |_, error| {
        Err(error)
    })?
    .likely_neighbours(LINKS, caller)
}

/// The likeness that a text has by chance with the nearest of `count` others.
fn chance(count: usize) -> f32 {
    0.12 + 0.08 * (count.clamp(200, 10_000) as f32).log10()
}

/// Ranks the neighbours of each text by their score, their words and the adapted `vectors`.
pub(super) fn link(
    texts: &TopicTexts,
    vectors: &[Direction],
    neighbours: &Matches,
    tick: Tick<'_>,
) -> Result<KnnGraph> {
    let (mut wording, chance) = (Wording::new(texts)?, chance(texts.len()));
    let (mut links, mut nearest) = (Vec::new(), Vec::new());
    for text in 0..texts.len() as u32 {
        tick()?;
        let near = neighbours.partners(text)?;
        let mut ranked = Vec::with_capacity(near.len());
        wording.compare(text, near.into_iter(), |other, score, words| {
            let likeness = score as f32 + WORDS * words;
            let agreement = cosine(&vectors[text as usize], &vectors[other as usize]);
            ranked.push((likeness + agreement, other, likeness / chance));
        });
        let copy = f32::from(texts.copies[text as usize] > 1) / chance;
        memory::push(
            &mut nearest,
            ranked.iter().map(|link| link.2).fold(copy, f32::max),
        )?;
        ranked.retain(|link| link.2 >= WEAK);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (rank, &(_, other, strength)) in ranked.iter().enumerate() {
            let weight = 3.0 / (3 + rank) as f32 * strength.min(1.0).powi(2);
            memory::push(&mut links, (text, other, weight, strength >= 1.0))?;
        }
    }
    let graph = |only_strong: bool| {
        let chosen = links.iter().filter(move |link| link.3 || !only_strong);
        let ends = chosen.flat_map(|&(a, b, weight, _)| [(a, (b, weight)), (b, (a, weight))]);
        FlatLists::gather(texts.len(), ends)
    };
    Ok(KnnGraph {
        all: graph(false)?,
        strong: graph(true)?,
        nearest,
    })
}

/// The texts as sets of words, each weighed by its rarity.
struct Wording<'a> {
    texts: &'a TopicTexts,
    /// The square of each word's weight, and the same again while the text in hand has the word.
    squares: Vec<f32>,
    held: Vec<f32>,
    lengths: Vec<f32>,
}

impl<'a> Wording<'a> {
    fn new(texts: &'a TopicTexts) -> Result<Self> {
        let square = |word| (texts.rarity(word) * texts.weight(word)).powi(2);
        let squares = memory::collect((0..texts.frequencies.len() as u32).map(square))?;
        let length = |text| total(texts.words.of(text), &squares).sqrt();
        Ok(Self {
            texts,
            lengths: memory::collect((0..texts.len() as u32).map(length))?,
            held: memory::filled(0.0, squares.len())?,
            squares,
        })
    }

    /// Calls `visit` with each of `others`, its score, and the cosine of its words with the text's.
    fn compare(
        &mut self,
        text: u32,
        others: impl Iterator<Item = (u32, f64)>,
        mut visit: impl FnMut(u32, f64, f32),
    ) {
        let own = self.texts.words.of(text).iter().map(|&word| word as usize);
        own.clone()
            .for_each(|word| self.held[word] = self.squares[word]);
        for (other, score) in others {
            let shared = total(self.texts.words.of(other), &self.held);
            let lengths = self.lengths[text as usize] * self.lengths[other as usize];
            visit(other, score, shared / lengths.max(f32::MIN_POSITIVE));
        }
        own.for_each(|word| self.held[word] = 0.0);
    }
}

fn total(words: &[u32], weights: &[f32]) -> f32 {
    words.iter().map(|&word| weights[word as usize]).sum()
}
