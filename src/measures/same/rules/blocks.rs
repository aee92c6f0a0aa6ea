//! The runs of linked words that move as one when a sentence is reordered.

use crate::analysis::mark;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::links::Node;
use crate::text::Key;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// A run of linked arguments that is unbroken in both texts. Each field has a value for each.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub items: [Range<usize>; 2],
    pub marker: [Option<Key>; 2],
    /// Its place among the blocks of the second text.
    pub rank: usize,
    pub words: usize,
}

/// The preposition that introduces the phrase at `items`. An owner counts as following `of`.
pub(crate) fn marker(side: &[Node<'_>], items: &Range<usize>) -> Option<Key> {
    if side[items.end - 1].has(mark::OWNER) {
        return Some(key::OF);
    }
    for at in (items.start.saturating_sub(4)..items.start).rev() {
        let node = &side[at];
        match node.class {
            _ if side[at + 1].has(mark::PAUSE) => break,
            WordClass::Preposition if node.word.key == key::INTO => return Some(key::TO),
            WordClass::Preposition | WordClass::Sign => return Some(node.word.key),
            WordClass::Article | WordClass::Filler => {}
            class if class.is_argument() && node.link.is_none() => {}
            _ => break,
        }
    }
    None
}

/// Fills `blocks` in the order of `a`, and returns their places in the order of `b`.
pub(crate) fn blocks(
    a: &[Node<'_>],
    b: &[Node<'_>],
    blocks: &mut SmallVec<[Block; 12]>,
) -> SmallVec<[usize; 16]> {
    let counts = |side: &[Node], other: &[Node], at: usize| {
        let partner = side[at]
            .partner()
            .filter(|_| side[at].class.is_argument())?;
        (other[partner].class.is_argument() && other[partner].partner() == Some(at))
            .then_some(partner)
    };
    for (i, j) in (0..a.len()).filter_map(|i| Some((i, counts(a, b, i)?))) {
        match blocks.last_mut() {
            Some(last)
                if last.items[1].end <= j
                    && (last.items[1].end..j).all(|k| counts(b, a, k).is_none()) =>
            {
                (last.items[0].end, last.items[1].end) = (i + 1, j + 1);
                last.words += 1;
            }
            _ => blocks.push(Block {
                items: [i..i + 1, j..j + 1],
                marker: [None; 2],
                rank: 0,
                words: 1,
            }),
        }
    }
    let mut by_rank: SmallVec<[usize; 16]> = smallvec![];
    by_rank.extend(0..blocks.len());
    by_rank.sort_unstable_by_key(|&at| blocks[at].items[1].start);
    for (rank, &at) in by_rank.iter().enumerate() {
        let block = &mut blocks[at];
        block.rank = rank;
        block.marker = [marker(a, &block.items[0]), marker(b, &block.items[1])];
    }
    by_rank
}

#[cfg(test)]
mod tests {

    use crate::measures::same::cases::check;

    #[test]
    fn a_block_is_unbroken_in_both_texts() {
        let cases = [
            ("Wash the red car | Wash a red car", 1),
            ("Wash the car on Monday | On Monday wash the car", 2),
            ("The fox chased the hen | The hen chased the fox", 3),
        ];
        check(&cases, |it| it.findings.blocks.len());
    }
}
