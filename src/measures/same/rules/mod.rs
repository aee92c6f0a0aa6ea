//! Rules that find conflicts between two linked texts.

pub(crate) mod blocks;
pub(crate) mod conflicts;
pub(crate) mod findings;
pub(crate) mod markers;
pub(crate) mod moves;
pub(crate) mod negation;
pub(crate) mod parses;
pub(crate) mod questions;
pub(crate) mod roles;
pub(crate) mod slots;
pub(crate) mod vetoes;
