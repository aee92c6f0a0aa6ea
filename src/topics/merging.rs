//! Joins topics that are alike. The graph divides a large theme by its wordings, which this undoes.

use super::texts::{Texts, cosine, members};
use super::{NONE, Tick};
use crate::Result;
use crate::lexicon::kernel::{Direction, blend};
use crate::search::memory;

/// Two topics are one if they differ from the whole table in directions with this cosine.
const ALIKE: f32 = 0.75;

struct Topic {
    /// The sum of its texts, less as many average ones.
    sum: (Direction, f32),
    texts: f32,
    /// Itself, until it is merged.
    merged_into: usize,
    /// The best partner when that was last looked for, and their merit.
    partner: (usize, f32),
}

/// Merges topics until `wanted` are left, or if none is given, until no two are alike.
/// The time grows as the square of their number.
pub(super) fn merge(
    texts: &Texts,
    topic_of: &mut [u32],
    wanted: Option<usize>,
    tick: Tick<'_>,
) -> Result<()> {
    let members = members(topic_of)?;
    let (mean, length) = texts.sum(0..texts.len() as u32, |_| 1.0 / texts.len() as f32)?;
    let mut topics = Vec::new();
    for topic in 0..members.len() {
        let members = members.of(topic as u32);
        let (sum, count) = (
            texts.sum(members.iter().copied(), |_| 1.0)?,
            members.len() as f32,
        );
        let topic = Topic {
            sum: blend(&[(&sum.0, sum.1), (&mean, -count * length)]),
            texts: count,
            merged_into: topic,
            partner: (topic, f32::INFINITY),
        };
        memory::push(&mut topics, topic)?;
    }
    let merit = |a: &Topic, b: &Topic| match (cosine(&a.sum.0, &b.sum.0), wanted) {
        (cosine, None) => cosine,
        // As in Ward's method, small topics go first, so that no large one swallows the rest.
        (cosine, Some(_)) => (cosine - 1.0) * (a.texts * b.texts / (a.texts + b.texts)).sqrt(),
    };
    let mut left: Vec<_> = (0..topics.len()).collect();
    while left.len() > wanted.unwrap_or(1) {
        tick()?;
        let merit_of = |topic: &&usize| topics[**topic].partner.1;
        let Some(&a) = left
            .iter()
            .max_by(|a, b| merit_of(a).total_cmp(&merit_of(b)))
        else {
            break;
        };
        let others = left
            .iter()
            .filter(|&&b| b != a)
            .map(|&b| (b, merit(&topics[a], &topics[b])));
        let Some((b, merit)) = others.max_by(|x, y| x.1.total_cmp(&y.1)) else {
            break;
        };
        if std::mem::replace(&mut topics[a].partner, (b, merit)) != (b, merit) {
            continue;
        }
        if wanted.is_none() && merit < ALIKE {
            break;
        }
        let (sum, count) = (topics[b].sum, topics[b].texts);
        topics[b].merged_into = a;
        let kept = &mut topics[a];
        kept.sum = blend(&[(&kept.sum.0, kept.sum.1), (&sum.0, sum.1)]);
        kept.texts += count;
        kept.partner.1 = f32::INFINITY;
        left.retain(|&topic| topic != b);
    }
    for topic in topic_of.iter_mut().filter(|topic| **topic != NONE) {
        while topics[*topic as usize].merged_into != *topic as usize {
            *topic = topics[*topic as usize].merged_into as u32;
        }
    }
    Ok(())
}
