//! Agglomerative merging of topics. The graph divides a large theme by its wordings, which this undoes.

use super::louvain::Graph;
use super::partition::{NONE, Tick, members};
use crate::Result;
use crate::documents::Vector;
use crate::runtime::memory;

/// The share of a text's vector that is taken to be its own, and not its topic's.
const NOISE: f32 = 0.95;
/// The weight of the logarithm of how closely two topics are linked, beside 1 for their cosine.
const LINKED: f32 = 0.06;
/// The share of a topic's edges that usually lead to its nearest.
const USUAL_SHARE: f32 = 0.08;

/// The similarity at which two of 30 topics are one, and how it grows with the logarithm of their
/// number, from few to many.
const ALIKE: f32 = 0.71;
const STRICTER: f32 = 0.14;
const FEW: usize = 4;
const MANY: usize = 150;

/// Tells whether two templates may share a topic.
pub(super) type MayMerge<'a> = &'a mut dyn FnMut([u32; 2]) -> Result<bool>;

struct Cluster {
    /// The direction and length of the sum of its texts.
    sum: (Vector, f32),
    texts: f32,
    templates: Vec<u32>,
    /// The weight of its edges to each topic, which is minus infinity if they must stay apart.
    edges: Vec<f32>,
    degree: f32,
    /// Itself, until it is merged.
    merged_into: usize,
    /// The best partner when that was last looked for, and their merit.
    partner: (usize, f32),
}

impl Cluster {
    /// The cosine that its centroid would have with that of endless such texts.
    fn reliability(&self) -> f32 {
        let noise = NOISE * self.texts / self.sum.1.powi(2).max(f32::MIN_POSITIVE);
        ((1.0 - noise) / (1.0 - NOISE / self.texts))
            .clamp(0.25, 1.0)
            .sqrt()
    }

    /// The cosine of the centroids corrected for attenuation, so about 1 for two samples of one
    /// theme, and higher the more edges join them.
    fn similarity(&self, other: &Self) -> f32 {
        let weight = self.edges[other.merged_into];
        if weight <= 0.0 {
            return f32::MIN;
        }
        let share = weight / self.degree.min(other.degree);
        self.sum.0.cosine(&other.sum.0) / (self.reliability() * other.reliability())
            + LINKED * (share / USUAL_SHARE).ln()
    }

    /// As in Ward's method, small topics go first, so that no large one swallows the rest.
    fn loss(&self, other: &Self) -> f32 {
        let size = self.texts * other.texts / (self.texts + other.texts);
        (1.0 - self.sum.0.cosine(&other.sum.0)) * size.sqrt()
    }
}

/// The similarity at which two of `count` topics are one. The more themes a table has, the more
/// two related ones differ from its mean in the same way.
fn threshold(count: usize) -> f32 {
    ALIKE + STRICTER * (count.clamp(FEW, MANY) as f32 / 30.0).ln()
}

/// Merges topics until `wanted` are left, or if none is given, until no two are alike.
/// Time and memory grow as the square of their number.
pub(super) fn merge(
    vectors: &[Vector],
    graph: &Graph,
    (is_template, may_merge): (&[bool], MayMerge<'_>),
    topic_of: &mut [u32],
    wanted: Option<usize>,
    tick: Tick<'_>,
) -> Result<()> {
    let mut topics = clusters(vectors, graph, is_template, topic_of, tick)?;
    let merit = |a: &Cluster, b: &Cluster| wanted.map_or_else(|| a.similarity(b), |_| -a.loss(b));
    let mut left: Vec<_> = (0..topics.len()).collect();
    while left.len() > wanted.unwrap_or(1) {
        tick()?;
        let a = best(left.iter().map(|&a| (a, topics[a].partner.1))).0;
        let others = left.iter().filter(|&&b| b != a);
        let (b, merit) = best(others.map(|&b| (b, merit(&topics[a], &topics[b]))));
        if std::mem::replace(&mut topics[a].partner, (b, merit)) != (b, merit) {
            continue;
        }
        if wanted.is_none() {
            if merit < threshold(left.len()) {
                break;
            }
            if !all_may_merge(&topics[a].templates, &topics[b].templates, may_merge)? {
                (topics[a].edges[b], topics[b].edges[a]) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
                continue;
            }
        }
        left.retain(|&topic| topic != b);
        for &topic in &left {
            topics[a].edges[topic] += topics[b].edges[topic];
            topics[topic].edges[a] = topics[a].edges[topic];
        }
        let [kept, gone] = topics.get_disjoint_mut([a, b]).expect("two topics");
        gone.merged_into = a;
        kept.sum = Vector::sum(
            [&kept.sum, &gone.sum]
                .into_iter()
                .map(|sum| (&sum.0, sum.1)),
        )?;
        kept.texts += gone.texts;
        kept.degree += gone.degree;
        kept.templates.append(&mut gone.templates);
        kept.partner.1 = f32::INFINITY;
    }
    for topic in topic_of.iter_mut().filter(|topic| **topic != NONE) {
        while topics[*topic as usize].merged_into != *topic as usize {
            *topic = topics[*topic as usize].merged_into as u32;
        }
    }
    Ok(())
}

/// The first few templates of each topic speak for it.
fn all_may_merge(a: &[u32], b: &[u32], may_merge: MayMerge<'_>) -> Result<bool> {
    const FIRST: usize = 4;
    for &x in a.iter().take(FIRST) {
        for &y in b.iter().take(FIRST) {
            if !may_merge([x, y])? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn best(merits: impl Iterator<Item = (usize, f32)>) -> (usize, f32) {
    merits
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or_default()
}

fn clusters(
    vectors: &[Vector],
    graph: &Graph,
    is_template: &[bool],
    topic_of: &[u32],
    tick: Tick<'_>,
) -> Result<Vec<Cluster>> {
    let (members, mut topics) = (members(topic_of)?, Vec::new());
    for number in 0..members.len() {
        tick()?;
        let texts = members.of(number as u32);
        let mut topic = Cluster {
            sum: Vector::sum(texts.iter().map(|&text| (&vectors[text as usize], 1.0)))?,
            texts: texts.len() as f32,
            templates: memory::collect(
                texts
                    .iter()
                    .copied()
                    .filter(|&text| is_template[text as usize]),
            )?,
            edges: memory::filled(0.0, members.len())?,
            degree: 0.0,
            merged_into: number,
            partner: (number, f32::INFINITY),
        };
        for &(other, weight) in texts.iter().flat_map(|&text| graph.of(text)) {
            topic.degree += weight;
            if let Some(total) = topic.edges.get_mut(topic_of[other as usize] as usize) {
                *total += weight;
            }
        }
        memory::headroom(0)?;
        memory::push(&mut topics, topic)?;
    }
    Ok(topics)
}
