//! Changes of word order that grammar accounts for in full.

use super::blocks::Block;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::links::{Links, Node};

/// `blocks` are in the order of the first text.
pub(crate) fn is_harmless(links: &Links<'_>, blocks: &[Block]) -> bool {
    let nodes = |block: &Block, side: usize| &links.sides[side][block.items[side].clone()];
    // Whether the block has this marker in one text, and none in the other.
    let gains = |block: &Block, side: usize, marker| {
        block.marker[side] == Some(marker) && block.marker[1 - side].is_none()
    };
    let has_ranks = |ranks: &[usize]| {
        blocks
            .iter()
            .map(|block| block.rank)
            .eq(ranks.iter().copied())
    };
    let is_time = |block: &Block| {
        block.marker[0] == block.marker[1]
            && nodes(block, 0)
                .iter()
                .any(|node| node.class == WordClass::Time)
            && block.words <= 2
    };
    match blocks {
        // `Today it rains` and `It rains today`.
        [x, y] => has_ranks(&[1, 0]) && is_time(x) != is_time(y),
        // `A hit B` and `B was hit by A`.
        [x, verb, y] if has_ranks(&[2, 1, 0]) => {
            (0..2).any(|side| nodes(verb, side).iter().any(Node::is_past))
                && gains(x, 1, key::BY) != gains(y, 0, key::BY)
        }
        // `gave A the key` and `gave the key to A`.
        [verb, x, y, ..] => {
            let is_verb = nodes(verb, 0)
                .last()
                .is_some_and(|node| node.word.part == PartOfSpeech::Verb);
            let is_bare = |block: &Block| block.marker == [None; 2];
            (has_ranks(&[0, 2, 1]) || has_ranks(&[0, 2, 1, 3]))
                && is_verb
                && (gains(x, 1, key::TO) && is_bare(y) || gains(y, 0, key::TO) && is_bare(x))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {

    use crate::measures::same::cases::check;

    #[test]
    fn grammar_accounts_for_a_passive_a_dative_and_a_moved_time() {
        let cases = [
            (
                "The fox chased the hen | The hen was chased by the fox",
                true,
            ),
            ("Ana gave Ben the key | Ana gave the key to Ben", true),
            ("Today the pool closes | The pool closes today", true),
            ("A race horse | A horse race", false),
        ];
        check(&cases, |it| it.findings.order.is_explained);
    }
}
