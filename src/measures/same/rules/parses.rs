//! The roles that a parse gives, for pairs in which both texts bring one.

use super::blocks::Block;
use crate::analysis::Item;
use crate::analysis::passages::WHOLE;
use crate::formats::annotation::arcs::{self, ArcLabel};
use crate::lexicon::word_lists::WordClass;
use crate::measures::same::linker::links::Node;
use crate::text::Sentence;

/// What a parse says an item does: the item that governs it, and the label with voice undone.
pub(crate) type ParseRole = Option<(u16, ArcLabel)>;

/// The role of each item, if the sentence has a parse.
pub(crate) fn roles(sentence: &Sentence, items: &[Item]) -> Option<Box<[ParseRole]>> {
    sentence.scheme().filter(|_| items.len() <= WHOLE)?;
    let arcs = arcs::collapse(sentence);
    let mut item_of = vec![None; arcs.len()];
    for (at, item) in items.iter().enumerate() {
        item_of[item.tokens()].fill(Some(at as u16));
    }
    let role = |token: usize| {
        let arc = arcs[token]?;
        let label = match arc.label {
            ArcLabel::Nsubj | ArcLabel::Xsubj | ArcLabel::Agent => ArcLabel::Nsubj,
            ArcLabel::Dobj | ArcLabel::Nsubjpass => ArcLabel::Dobj,
            ArcLabel::Iobj | ArcLabel::PrepTo => ArcLabel::PrepTo,
            ArcLabel::Poss | ArcLabel::PrepOf => ArcLabel::PrepOf,
            label @ (ArcLabel::PrepIn
            | ArcLabel::PrepAt
            | ArcLabel::PrepOn
            | ArcLabel::PrepFor
            | ArcLabel::Prep(_)) => label,
            _ => return None,
        };
        Some((item_of[arc.governor as usize]?, label))
    };
    Some(
        items
            .iter()
            .map(|item| item.tokens().find_map(role))
            .collect(),
    )
}

/// The role of `a[at]` and of its partner, if their governors are partners too.
fn labels(a: &[Node<'_>], parses: [&[ParseRole]; 2], at: usize) -> Option<(u16, [ArcLabel; 2])> {
    let ((governor, label), (other, relabel)) = (parses[0][at]?, parses[1][a[at].partner()?]?);
    (a[usize::from(governor)].partner() == Some(other.into()))
        .then_some((governor, [label, relabel]))
}

/// Whether the parses give each of two blocks the same role in both texts.
pub(crate) fn keeps_roles(a: &[Node<'_>], parses: [&[ParseRole]; 2], blocks: [&Block; 2]) -> bool {
    blocks.iter().all(|block| {
        let mut roles = block.items[0]
            .clone()
            .filter_map(|at| labels(a, parses, at));
        let is_outside = |governor: u16| !block.items[0].contains(&governor.into());
        roles.any(|(governor, [x, y])| x == y && is_outside(governor))
    })
}

/// Two dependents of one word that have each other's labels.
pub(crate) fn swapped_in_parse(a: &[Node<'_>], parses: [&[ParseRole]; 2]) -> Option<[usize; 2]> {
    (0..a.len()).find_map(|first| {
        let (governor, [x, y]) = labels(a, parses, first).filter(|(_, [x, y])| x != y)?;
        let head = &a[usize::from(governor)];
        let second =
            (first + 1..a.len()).find(|&at| labels(a, parses, at) == Some((governor, [y, x])))?;
        (head.class != WordClass::Mutual && head.is_matched()).then_some([first, second])
    })
}
