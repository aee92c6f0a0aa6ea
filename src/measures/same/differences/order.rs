//! Differences in where linked words stand.

use super::words::tag;
use super::{Change, Difference, Reason, Visitor, reasons};
use crate::analysis::mark;
use crate::lexicon::word_lists::WordClass;
use crate::measures::same::inputs::{Inputs, input};
use crate::measures::same::linker::links::{Links, Node, Relation};
use crate::measures::same::rules::blocks::Block;
use crate::measures::same::rules::findings::{Findings, Order};

pub(super) fn visit(
    links: &Links<'_>,
    findings: &Findings,
    visitor: &mut impl Visitor,
) -> Option<()> {
    let (order, mut inputs) = (&findings.order, Inputs::default());
    if order.is_explained {
        return Some(());
    }
    let (a, b) = links.from(0);
    if order.crossings > 0.0 {
        overall(order, inputs.start(input!("reordered")));
        let reason = match order.turns_a_compound {
            true => Reason::Contrary,
            false => Reason::Good,
        };
        visitor(
            Difference::overall(Change::Reordered).because(reason),
            &inputs,
        )?;
        for (place, block) in findings.blocks.iter().enumerate() {
            if moved([a, b], &findings.blocks, place, &mut inputs) {
                swaps(order, &mut inputs);
                let [here, there] = block.items.each_ref().map(|items| items.end - 1);
                let moved = Difference::at(Change::Moved, 0, here, Some(there));
                visitor(moved.because(reasons::of_moved(block.marker)), &inputs)?;
            }
        }
    }
    for i in 0..a.len() {
        if let Some(j) = a[i]
            .partner()
            .filter(|&j| reasons::changes_direction(a, b, i, j))
        {
            let moved = Difference::at(Change::Moved, 0, i, Some(j));
            visitor(
                moved.because(Reason::Contrary),
                inputs.start(input!("redirected")),
            )?;
        } else if let Some(j) = reattached(a, b, i, &mut inputs) {
            let moved = Difference::at(Change::Moved, 0, i, Some(j));
            visitor(moved.because(reasons::of_reattached(&a[i])), &inputs)?;
        }
    }
    Some(())
}

fn overall(order: &Order, inputs: &mut Inputs) {
    inputs
        .root(input!("blocks"), order.blocks / 3.0)
        .root(input!("crossings"), order.crossings / 2.0)
        .category(input!("exchanged"), order.exchanged as u64)
        .value(input!("alike"), order.alike)
        .value(input!("crossed cosine"), 2.0 * order.cosine)
        .root(input!("carried"), order.carried)
        .root(input!("remarked"), order.remarked)
        .root(input!("least moved"), order.least_moved)
        .root(input!("most moved"), order.most_moved)
        .flag(input!("turned compound"), order.turns_a_compound);
    swaps(order, inputs);
}

fn swaps(order: &Order, inputs: &mut Inputs) {
    for (kind, _) in (0..).zip(order.swaps).filter(|swap| swap.1 > 0.0) {
        inputs.category(input!("swap of blocks"), kind);
    }
}

/// Describes the block at `place`, and returns true, if it has left its neighbours on both sides
/// and is no longer than the blocks that it has crossed.
fn moved(sides: [&[Node<'_>]; 2], blocks: &[Block], place: usize, inputs: &mut Inputs) -> bool {
    let block = &blocks[place];
    let crosses = |&(at, other): &(usize, &Block)| (at < place) != (other.rank < block.rank);
    let crossed = || blocks.iter().enumerate().filter(crosses);
    let crossed_words: usize = crossed().map(|(_, other)| other.words).sum();
    if crossed_words < block.words {
        return false;
    }
    // What stands before and after a block tells its role: a comma, `and`, a preposition, a verb.
    let [x, y] = [0, 1].map(|side| {
        let (nodes, items) = (sides[side], &block.items[side]);
        let is_article = |node: &&Node| node.class == WordClass::Article;
        let articles = nodes[..items.start].iter().rev().take_while(is_article);
        let start = items.start - articles.count();
        let edge = |outside: usize, later: usize| match nodes.get(outside) {
            Some(_) if nodes[later].has(mark::PAUSE | mark::START) => 1,
            Some(node) => 2 + tag(node),
            None => 0,
        };
        [
            edge(start.wrapping_sub(1), start),
            edge(items.end, items.end),
        ]
    });
    let head = &sides[0][block.items[0].end - 1];
    let is_like = |(_, other): (usize, &Block)| tag(&sides[0][other.items[0].end - 1]) == tag(head);
    let markers = block.marker.map(|marker| marker.map_or(0, |word| word.0));
    inputs
        .start(input!("moved"))
        .category(input!("moved tag"), tag(head))
        .root(input!("moved words"), block.words as f32)
        .root(input!("crossed words"), crossed_words as f32 / 2.0)
        .value(input!("moved weight"), head.weight)
        .flag(input!("moved equal"), head.gap() == 0.0)
        .flag(input!("crossed its like"), crossed().any(is_like))
        .flag(input!("kept marker"), markers[0] == markers[1])
        .either_way(input!("markers"), markers[0], markers[1])
        .either_way(input!("lefts"), x[0], y[0])
        .either_way(input!("rights"), x[1], y[1]);
    for [left, right] in [x, y] {
        inputs
            .category(input!("left"), left)
            .category(input!("right"), right);
    }
    true
}

/// Describes `a[i]`, and returns its partner, if it is a function word that leads to another
/// argument in `b`: `not` before another verb, or `from` before another place.
fn reattached(a: &[Node<'_>], b: &[Node<'_>], i: usize, inputs: &mut Inputs) -> Option<usize> {
    let (j, Relation::Equal) = a[i].link? else {
        return None;
    };
    let j = usize::from(j);
    let (x, y) = (&a[i], &b[j]);
    let is_mixed = x.is_frame != y.is_frame;
    let is_idle = |class| matches!(class, WordClass::Article | WordClass::Filler);
    if !is_mixed && (x.class.is_argument() || is_idle(x.class)) {
        return None;
    }
    let next = |nodes: &[Node], at: usize| {
        (at + 1..nodes.len()).find(|&at| nodes[at].class.is_argument() && nodes[at].link.is_some())
    };
    if !is_mixed && next(a, i).and_then(|at| a[at].partner()) == next(b, j) {
        return None;
    }
    let follows = i > 0 && a[i - 1].partner().is_some_and(|at| at + 1 == j);
    inputs
        .start(match is_mixed {
            true => input!("framed once"),
            false => input!("reattached"),
        })
        .category(input!("reattached class"), x.word.class as u64)
        .word(input!("reattached word"), x.word.key)
        .flag(input!("follows the same"), follows);
    Some(j)
}
