//! What the rows of a table are about.
//!
//! Each distinct text is linked to its nearest. The communities of that graph are the first topics.
//! Rows then move to the topic whose words and centre suit them best, topics that are alike merge,
//! and each is named by the phrase that sets it apart. No step is random, or depends on the number
//! of threads.

mod adapting;
mod communities;
mod division;
mod finding;
mod links;
mod merging;
mod naming;
mod phrases;
mod settling;
mod texts;

pub(crate) use finding::{Topics, Wishes, find};
pub(crate) use texts::Texts;
