//! What the rules find in a pair of linked texts.

use super::blocks::Block;
use crate::measures::same::linker::links::{Kind, Links, Node};
use smallvec::SmallVec;
use std::ops::Range;

/// A conflict between a run of items of each text.
#[derive(Debug, Clone)]
pub(crate) struct Clash {
    pub kind: Kind,
    pub items: [Range<usize>; 2],
}

/// What the rules found in a pair.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub clashes: SmallVec<[Clash; 4]>,
    pub order: Order,
    /// In the order of the first text.
    pub blocks: SmallVec<[Block; 12]>,
}

impl Findings {
    /// Records a conflict between `here` on side `side` and `there` on the other.
    pub fn add(&mut self, kind: Kind, side: usize, here: Range<usize>, there: Range<usize>) {
        let mut items = [here, there];
        items.rotate_left(side);
        self.clashes.push(Clash { kind, items });
    }
}

/// How much of two texts lines up, in content words.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ContentOverlap {
    pub matched: usize,
    pub left_over: [usize; 2],
    pub is_question: bool,
}

impl ContentOverlap {
    pub fn of(links: &Links<'_>) -> Self {
        let count = |side: &[Node], test: fn(&Node) -> bool| {
            side.iter().map(|it| usize::from(test(it))).sum()
        };
        let (a, b) = links.from(0);
        Self {
            matched: count(a, |node| node.is_matched() & node.class.is_content()),
            left_over: [
                count(a, |it| it.is_left_over()),
                count(b, |it| it.is_left_over()),
            ],
            is_question: !links.are_statements(),
        }
    }

    /// Whether the texts are about the same thing at all. If not, nothing in them conflicts.
    pub fn is_related(&self) -> bool {
        self.left_over[0].min(self.left_over[1]) <= self.matched
    }

    /// Whether at most one content word has no partner.
    pub fn is_nearly_complete(&self) -> bool {
        self.left_over[0] + self.left_over[1] <= 1
    }

    /// Whether every content word has a partner.
    pub fn is_complete(&self) -> bool {
        self.left_over == [0, 0]
    }
}

/// How the order of the linked words differs. The network prices what the rules leave open.
#[derive(Debug, Default)]
pub(crate) struct Order {
    pub blocks: f32,
    /// Pairs of blocks that cross.
    pub crossings: f32,
    /// The crossing pairs that have exchanged neighbours, by [`Swap`].
    pub swaps: [f32; Swap::Roles as usize + 1],
    /// The most neighbours, of four, that two blocks outside a list have exchanged.
    pub exchanged: f32,
    /// Of such blocks: both are names or both numbers; the cosine of their first words.
    pub alike: f32,
    pub cosine: f32,
    /// Blocks that moved with a marker, and blocks whose marker changed.
    pub carried: f32,
    pub remarked: f32,
    /// The number of words in the smallest and largest block that is the lesser of a crossing.
    pub least_moved: f32,
    pub most_moved: f32,
    /// Whether two nouns have changed places, as in `race horse` and `horse race`.
    pub turns_a_compound: bool,
    /// Whether a passive, a converse or the like accounts for all that has moved.
    pub is_explained: bool,
}

impl Order {
    pub fn explained() -> Self {
        Self {
            blocks: 1.0,
            is_explained: true,
            ..Self::default()
        }
    }
}

/// What it means that two blocks have exchanged places.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Swap {
    List,
    Carried,
    Mutual,
    /// Side by side, with nothing between them.
    Compound,
    /// Side by side, across a comma.
    Apposition,
    /// A verb and a thing, side by side: `the door opened` and `I opened the door`.
    Voice,
    /// The marker between them changed, as in a passive.
    Reworded,
    /// Around words that give no roles, or with only some neighbours exchanged.
    Loose,
    Roles,
}
