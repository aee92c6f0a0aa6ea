//! The k-nearest-neighbour graph of the texts.
//!
//! The search is exact, since an approximate one finds other neighbours after any change to the
//! table. To keep its time linear, neighbours are drawn only from the first [`CORE`] texts.

use super::louvain::Graph;
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::{Vector, VectorMatrix};
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::threads;

/// A text's neighbours are the best of some candidates, which are closest by the adapted vectors.
const NEIGHBOURS: usize = 18;
const CANDIDATES: usize = 40;
/// In that ranking, the weights of the plain vectors' cosine and of the TF-IDF cosine, beside 1
/// for the adapted vectors'.
const RANK_OF_PLAIN: f32 = 1.5;
const RANK_OF_TERMS: f32 = 0.1;
/// In an edge's strength, the weight of the TF-IDF cosine beside 1 for the plain vectors'.
const STRENGTH_OF_TERMS: f32 = 0.3;
/// An edge under this share of chance is dropped.
const WEAK: f32 = 0.6;
/// The most texts that are clustered. The others join the topics of their neighbours among these.
pub(super) const CORE: usize = 20_000;
/// So many texts are compared with so many at a time, which then stay in the processor's cache.
const QUERIES: usize = 64;
const COLUMNS: usize = 512;
/// The batches of queries between two reports of progress.
const WAVE: usize = 64;

/// Edges between two texts of the core are listed at both ends.
pub(super) struct KnnGraph {
    pub all: Graph,
    /// The edges of the core that are better than chance. Only these can found a topic.
    pub strong: Graph,
    /// For each text, its similarity to the nearest other row, as a multiple of chance.
    pub nearest: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    weight: f32,
    /// The similarity, as a multiple of chance.
    strength: f32,
}

/// The similarity that a text has by chance with the nearest of `count` others.
fn chance(count: usize) -> f32 {
    0.26 + 0.08 * (count.clamp(200, 10_000) as f32).log10()
}

/// Two long texts on one theme each say more besides, and so are a little less alike than short ones.
fn length_factor(texts: &TopicTexts, text: u32) -> f32 {
    1.0 + 0.008 * texts.terms.of(text).len().saturating_sub(16) as f32
}

/// `vectors` are the adapted ones. `tick` is given the share of the work that is done.
pub(super) fn build(
    texts: &TopicTexts,
    vectors: &[Vector],
    threads: usize,
    tick: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<KnnGraph> {
    let core = texts.len().min(CORE);
    let (matrix, tf_idf) = (
        VectorMatrix::new(vectors[..core].iter())?,
        TfIdf::new(texts)?,
    );
    let (chance, mut edges) = (chance(core), Vec::new());
    let copy = |&copies: &u32| f32::from(copies > 1) / chance;
    let mut nearest = memory::collect(texts.copies.iter().map(copy))?;
    for start in (0..texts.len()).step_by(WAVE * QUERIES) {
        let batches = (texts.len() - start).div_ceil(QUERIES).min(WAVE);
        let mut found = vec![Vec::new(); batches];
        let tick = &mut || tick(start as f64 / texts.len() as f64);
        threads::for_each(
            &mut vec![(); threads.clamp(1, batches)],
            &mut found,
            tick,
            |(), batch, found, _| {
                let first = start + batch * QUERIES;
                let queries = &vectors[first..texts.len().min(first + QUERIES)];
                for (from, near) in
                    (first as u32..).zip(closest(&matrix, core, queries, CANDIDATES))
                {
                    let others = near.into_iter().filter(|other| other.1 != from);
                    let mut ranked = Vec::from_iter(others.map(|(adapted, to)| {
                        let plain =
                            texts.vectors[from as usize].cosine(&texts.vectors[to as usize]);
                        let shared = tf_idf.cosine(from, to);
                        let strength = (plain + STRENGTH_OF_TERMS * shared)
                            * length_factor(texts, from)
                            / chance;
                        Edge {
                            from,
                            to,
                            weight: adapted + RANK_OF_PLAIN * plain + RANK_OF_TERMS * shared,
                            strength,
                        }
                    }));
                    ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
                    // As in UMAP, a weight falls smoothly from 1 for the nearest, so that a loosely
                    // worded theme holds together as well as a formula does.
                    let best = ranked.first().map_or(0.0, |edge| edge.weight);
                    let floor = ranked.get(NEIGHBOURS).map_or(-2.0, |edge| edge.weight);
                    for edge in ranked
                        .into_iter()
                        .take(NEIGHBOURS)
                        .filter(|edge| edge.strength >= WEAK)
                    {
                        let closeness = (edge.weight - floor + 1e-3) / (best - floor + 1e-3);
                        let weight = closeness.max(1e-3) * edge.strength.min(1.0).powi(2);
                        found.push(Edge { weight, ..edge });
                    }
                }
                Ok(())
            },
        )?;
        found
            .iter()
            .try_for_each(|found| memory::extend(&mut edges, found))?;
    }
    for edge in &edges {
        nearest[edge.from as usize] = nearest[edge.from as usize].max(edge.strength);
    }
    let in_core = |edge: &Edge| (edge.from as usize) < core;
    let ends = |edge: &Edge| {
        let ends = [
            (edge.from, (edge.to, edge.weight)),
            (edge.to, (edge.from, edge.weight)),
        ];
        ends.into_iter().take(1 + usize::from(in_core(edge)))
    };
    let strong = edges
        .iter()
        .filter(|edge| in_core(edge) && edge.strength >= 1.0);
    Ok(KnnGraph {
        all: FlatLists::gather(texts.len(), edges.iter().flat_map(ends))?,
        strong: FlatLists::gather(core, strong.flat_map(ends))?,
        nearest,
    })
}

/// For each query, the `k` closest of the first `count` vectors and their cosines, closest first.
fn closest(
    matrix: &VectorMatrix,
    count: usize,
    queries: &[Vector],
    k: usize,
) -> Vec<Vec<(f32, u32)>> {
    let mut lists = vec![Vec::<(f32, u32)>::new(); queries.len()];
    let floor = |list: &[(f32, u32)]| list.get(k - 1).map_or(f32::MIN, |last| last.0);
    for start in (0..count).step_by(COLUMNS) {
        for (query, list) in queries.iter().zip(&mut lists) {
            matrix.scan(
                query,
                start..count.min(start + COLUMNS),
                floor(list),
                |number, cosine| {
                    list.truncate(k - 1);
                    list.insert(list.partition_point(|it| it.0 >= cosine), (cosine, number));
                    floor(list)
                },
            );
        }
    }
    lists
}

/// The texts as sparse vectors of terms.
struct TfIdf<'a> {
    texts: &'a TopicTexts,
    /// The square of each term's weight, and the length of each text.
    squares: Vec<f32>,
    lengths: Vec<f32>,
}

impl<'a> TfIdf<'a> {
    fn new(texts: &'a TopicTexts) -> Result<Self> {
        let square = |term| (texts.idf(term) * texts.weight(term)).powi(2);
        let squares = memory::collect((0..texts.frequencies.len() as u32).map(square))?;
        let length = |text| {
            let terms = texts.terms.of(text).iter();
            terms
                .map(|&term| squares[term as usize])
                .sum::<f32>()
                .sqrt()
        };
        let lengths = memory::collect((0..texts.len() as u32).map(length))?;
        Ok(Self {
            texts,
            squares,
            lengths,
        })
    }

    fn cosine(&self, a: u32, b: u32) -> f32 {
        let others = self.texts.terms.of(b);
        let shared = self
            .texts
            .terms
            .of(a)
            .iter()
            .filter(|term| others.contains(term));
        let product: f32 = shared.map(|&term| self.squares[term as usize]).sum();
        product / (self.lengths[a as usize] * self.lengths[b as usize]).max(f32::MIN_POSITIVE)
    }
}
