//! Joins topics that are alike. The graph divides a large theme by its wordings, which this undoes.

use super::division::{NONE, Tick, members};
use super::louvain::Graph;
use super::texts::{cosine, sum};
use crate::Result;
use crate::lexicon::kernel::{Direction, blend};
use crate::runtime::memory;

/// The share of a text's vector that is taken to be its own, and not its topic's.
const NOISE: f32 = 0.9;
/// The weight of the logarithm of how closely two topics are linked, beside 1 for their cosine.
const LINKED: f32 = 0.1;
/// The share of a topic's links that usually lead to its nearest.
const USUAL_SHARE: f32 = 0.08;

/// The likeness at which two of 30 topics are one, and how it grows with the logarithm of their
/// number, up to many.
const ALIKE: f32 = 0.76;
const STRICTER: f32 = 0.1;
const MANY: usize = 150;

struct Cluster {
    /// The direction and length of the sum of its texts.
    sum: (Direction, f32),
    texts: f32,
    /// The weight of its links to each topic, and of them all.
    links: Vec<f32>,
    degree: f32,
    /// Itself, until it is merged.
    merged_into: usize,
    /// The best partner when that was last looked for, and their merit.
    partner: (usize, f32),
}

impl Cluster {
    /// The cosine that its average would have with that of endless such texts.
    fn clarity(&self) -> f32 {
        let noise = NOISE * self.texts / self.sum.1.powi(2).max(f32::MIN_POSITIVE);
        ((1.0 - noise) / (1.0 - NOISE / self.texts))
            .clamp(0.25, 1.0)
            .sqrt()
    }

    /// About 1 for two samples of one theme.
    fn likeness(&self, other: &Self) -> f32 {
        let link = self.links[other.merged_into];
        if link == 0.0 {
            return f32::MIN;
        }
        let share = link / self.degree.min(other.degree);
        cosine(&self.sum.0, &other.sum.0) / (self.clarity() * other.clarity())
            + LINKED * (share / USUAL_SHARE).ln()
    }

    /// As in Ward's method, small topics go first, so that no large one swallows the rest.
    fn loss(&self, other: &Self) -> f32 {
        let size = self.texts * other.texts / (self.texts + other.texts);
        (1.0 - cosine(&self.sum.0, &other.sum.0)) * size.sqrt()
    }
}

/// The more themes a table has, the more two related ones differ from its average in the same way.
fn alike(count: usize) -> f32 {
    ALIKE + STRICTER * (count.min(MANY) as f32 / 30.0).ln()
}

/// Merges topics until `wanted` are left, or if none is given, until no two are alike.
/// Time and memory grow as the square of their number.
pub(super) fn merge(
    vectors: &[Direction],
    graph: &Graph,
    topic_of: &mut [u32],
    wanted: Option<usize>,
    tick: Tick<'_>,
) -> Result<()> {
    let mut topics = describe(vectors, graph, topic_of, tick)?;
    let merit = |a: &Cluster, b: &Cluster| wanted.map_or_else(|| a.likeness(b), |_| -a.loss(b));
    let mut left: Vec<_> = (0..topics.len()).collect();
    while left.len() > wanted.unwrap_or(1) {
        tick()?;
        let a = best(left.iter().map(|&a| (a, topics[a].partner.1))).0;
        let others = left.iter().filter(|&&b| b != a);
        let (b, merit) = best(others.map(|&b| (b, merit(&topics[a], &topics[b]))));
        if std::mem::replace(&mut topics[a].partner, (b, merit)) != (b, merit) {
            continue;
        }
        if wanted.is_none() && merit < alike(left.len()) {
            break;
        }
        left.retain(|&topic| topic != b);
        for &topic in &left {
            topics[a].links[topic] += topics[b].links[topic];
            topics[topic].links[a] = topics[a].links[topic];
        }
        topics[b].merged_into = a;
        let (sum, texts, degree) = (topics[b].sum, topics[b].texts, topics[b].degree);
        let kept = &mut topics[a];
        kept.sum = blend(&[(&kept.sum.0, kept.sum.1), (&sum.0, sum.1)]);
        kept.texts += texts;
        kept.degree += degree;
        kept.partner.1 = f32::INFINITY;
    }
    for topic in topic_of.iter_mut().filter(|topic| **topic != NONE) {
        while topics[*topic as usize].merged_into != *topic as usize {
            *topic = topics[*topic as usize].merged_into as u32;
        }
    }
    Ok(())
}

fn best(merits: impl Iterator<Item = (usize, f32)>) -> (usize, f32) {
    merits
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or_default()
}

fn describe(
    vectors: &[Direction],
    graph: &Graph,
    topic_of: &[u32],
    tick: Tick<'_>,
) -> Result<Vec<Cluster>> {
    let (members, mut topics) = (members(topic_of)?, Vec::new());
    for number in 0..members.len() {
        tick()?;
        let texts = members.of(number as u32);
        let mut topic = Cluster {
            sum: sum(vectors, texts.iter().copied(), |_| 1.0)?,
            texts: texts.len() as f32,
            links: memory::filled(0.0, members.len())?,
            degree: 0.0,
            merged_into: number,
            partner: (number, f32::INFINITY),
        };
        for &(other, weight) in texts.iter().flat_map(|&text| graph.of(text)) {
            topic.degree += weight;
            if let Some(link) = topic.links.get_mut(topic_of[other as usize] as usize) {
                *link += weight;
            }
        }
        memory::headroom(0)?;
        memory::push(&mut topics, topic)?;
    }
    Ok(topics)
}
