//! What the steps share: a partition of the texts, given as the topic of each, and a way to stop.

use crate::Result;
use crate::runtime::memory::FlatLists;

/// Stands for no topic.
pub(super) const NONE: u32 = u32::MAX;

/// Called many times a second. An error ends the work.
pub(super) type Tick<'a> = &'a mut dyn FnMut() -> Result<()>;

/// The texts of each topic, given the topic of each text. Those of none are left out.
pub(super) fn members(topic_of: &[u32]) -> Result<FlatLists<u32>> {
    let pairs = (0..topic_of.len() as u32).map(|text| (topic_of[text as usize], text));
    let pairs = pairs.filter(|pair| pair.0 != NONE);
    FlatLists::gather(
        pairs
            .clone()
            .map(|pair| pair.0 as usize + 1)
            .max()
            .unwrap_or(0),
        pairs,
    )
}
