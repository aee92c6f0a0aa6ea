//! Differences in single words: added, replaced or inflected.

use super::context::Context;
use super::{Change, Difference, Reason, Visitor, reasons};
use crate::analysis::mark;
use crate::lexicon::kernel::cosine_of;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::inputs::{Inputs, input};
use crate::measures::same::linker::cues::{Cue, Cues};
use crate::measures::same::linker::links::{Links, Node, Relation, places, rival, slot};
use crate::measures::same::linker::swaps;
use crate::measures::same::rules::slots::bound;
use std::hint::select_unpredictable;

/// Under this best cosine, the other text is not searched for a listed swap.
const CLOSE: f32 = 0.35;

/// Visits the differences in content words, or else in function words.
///
/// `is_recast` if a passive or the like accounts for the order of the words.
pub(super) fn visit(
    links: &Links<'_>,
    in_content: bool,
    is_recast: bool,
    context: &Context<'_>,
    visitor: &mut impl Visitor,
) -> Option<()> {
    let mut inputs = Inputs::default();
    let is_agent = |node: &Node| node.word.key == key::BY && node.link.is_none();
    let is_passive = is_recast && links.sides.iter().flatten().any(is_agent);
    for side in 0..2 {
        let (a, b) = links.from(side);
        // Most words are the very word that they are linked to.
        let is_wanted = |node: &Node| {
            let partner = b.get(node.partner().unwrap_or(0)).unwrap_or(node);
            let is_unchanged = (node.item.word == partner.item.word)
                & ((node.item.marks ^ partner.item.marks) & (mark::OWNER | mark::PAST) == 0)
                & matches!(node.link, Some((_, Relation::Equal)));
            !node.is_frame & (node.class.is_content() == in_content) & !is_unchanged
        };
        for i in places(a, is_wanted).iter().map(|&i| usize::from(i)) {
            let node = &a[i];
            let Some((j, relation)) = node.link else {
                if is_passive && (node.class == WordClass::Be || is_agent(node)) {
                    continue;
                }
                let rival = rival(a, b, i);
                let exact = rival.filter(|&j| slot(a, b, i, j) == [2; 2]);
                let reason = match bounds_a_number(a, b, i) || lifts_a_denial(a, i) {
                    true => Reason::Contrary,
                    false => reasons::of_added(node, exact.map(|j| &b[j]), context.register),
                };
                added(a, b, i, rival, exact.is_some(), &mut inputs);
                against_other_text(node, context, side, &mut inputs);
                let change = rival.map_or(Change::Added, |_| Change::Replaced);
                visitor(
                    Difference::at(change, side, i, rival).because(reason),
                    &inputs,
                )?;
                continue;
            };
            let j = usize::from(j);
            let is_mutual = b[j].partner() == Some(i) && !b[j].is_frame;
            let change = match relation {
                _ if side == 1 && is_mutual => continue,
                // The first word of a phrase stands for the rest.
                Relation::Synonym if b[j].partner() != Some(i) => continue,
                Relation::Synonym if is_cancelled(node, &b[j]) => continue,
                Relation::Equal
                    if is_passive
                        && node.class.is_content()
                        && node.is_past() != b[j].is_past() =>
                {
                    continue;
                }
                Relation::Equal if is_mutual && is_inflected(node, &b[j]) => Change::Inflected,
                Relation::Equal => continue,
                _ => Change::Replaced,
            };
            let reason = if change == Change::Inflected {
                inflected(a, b, i, j, &mut inputs);
                reasons::of_inflected(a, b, i, j)
            } else {
                replaced(a, b, (i, j), relation, &mut inputs);
                reasons::of_replaced(node, &b[j], relation, context.register)
            };
            visitor(
                Difference::at(change, side, i, Some(j)).because(reason),
                &inputs,
            )?;
        }
    }
    Some(())
}

/// A word's class, with plain words told apart by their usual part of speech.
pub(super) fn tag(node: &Node<'_>) -> u64 {
    let of_word = select_unpredictable(
        node.has(mark::NAME),
        WordClass::Name as u64,
        64 + node.word.part as u64,
    );
    select_unpredictable(node.class == WordClass::Word, of_word, node.class as u64)
}

/// Whether the rules have found that two opposites cancel out, as in `not open` and `closed`. That
/// holds of states, and seldom of events: `not taken` is not `given`.
fn is_cancelled(x: &Node<'_>, y: &Node<'_>) -> bool {
    let (p, q) = (x.word, y.word);
    let are_opposite = p.opposes(q) == Some(true)
        || p.spelling.negates(&q.spelling)
        || q.spelling.negates(&p.spelling);
    are_opposite && !(x.is_past() && y.is_past())
}

fn is_inflected(x: &Node<'_>, y: &Node<'_>) -> bool {
    let is_one_word = x.word.key == y.word.key || x.word.lemma == y.word.lemma;
    // `passed away` and `died` are listed as one word, and are in one form.
    let is_one_form =
        x.word.identity == y.word.identity || x.is_past() && x.class == WordClass::Word;
    is_one_word && (!is_one_form || (x.item.marks ^ y.item.marks) & (mark::OWNER | mark::PAST) != 0)
}

/// Whether `a[i]` makes a bound of a number that has none in `b`: the `over` of `over 5 kg`.
fn bounds_a_number(a: &[Node<'_>], b: &[Node<'_>], i: usize) -> bool {
    let mut numbers = (i + 1..a.len().min(i + 5)).filter(|&at| a[at].class == WordClass::Number);
    numbers.any(|at| {
        bound(a, at).is_some_and(|found| found.1 == i)
            && a[at]
                .partner()
                .is_some_and(|other| bound(b, other).is_none())
    })
}

/// Whether `a[i]` is the `a` of `a little`.
fn lifts_a_denial(a: &[Node<'_>], i: usize) -> bool {
    let is_scarce = |next: &Node| Cues::of(next.word.key).is_some_and(|it| it.has(Cue::Scarcity));
    a[i].word.key == key::A && a.get(i + 1).is_some_and(is_scarce)
}

/// What stands one step from the word at `at`, and whether it has a partner.
fn neighbour(nodes: &[Node<'_>], at: usize, step: isize) -> u64 {
    let other = at.wrapping_add_signed(step);
    let is_parted = |node: &Node| node.has(mark::PAUSE | mark::START);
    match nodes.get(other) {
        Some(node) if !node.is_frame && !is_parted(&nodes[at.max(other)]) => {
            2 + 2 * tag(node) + u64::from(node.link.is_some())
        }
        Some(node) => u64::from(!node.is_frame),
        None => 0,
    }
}

/// The word at `at` and its neighbours, whatever the other text has. Returns the [`neighbour`]s.
fn describe(nodes: &[Node<'_>], at: usize, inputs: &mut Inputs) -> [u64; 2] {
    let (node, neighbours) = (
        &nodes[at],
        [neighbour(nodes, at, -1), neighbour(nodes, at, 1)],
    );
    let next_has = |marks| nodes.get(at + 1).is_some_and(|next| next.has(marks));
    inputs
        .category(input!("tag"), tag(node))
        .category(input!("before"), neighbours[0])
        .category(input!("after"), neighbours[1])
        .value(input!("weight"), node.weight)
        .flag(input!("literal"), node.has(mark::LITERAL))
        .flag(input!("keyword"), node.has(mark::KEYWORD))
        .flag(input!("unknown"), !node.word.is_known)
        .flag(input!("letter"), node.word.spelling.len() == 1)
        .flag(input!("glued"), node.has(mark::GLUED))
        .flag(
            input!("slash"),
            node.has(mark::SLASH) || next_has(mark::SLASH),
        )
        .flag(input!("dash"), node.has(mark::DASH))
        .flag(input!("opens"), at == 0 || nodes[at - 1].is_frame)
        .flag(input!("owner"), node.has(mark::OWNER));
    if node.class.is_content() {
        inputs.category(input!("ending"), node.ending() as u64);
    }
    for cue in node.cues.iter() {
        inputs.category(input!("cue"), cue as u64);
    }
    neighbours
}

/// The word `a[i]`, which has no partner. `rival` is the word that stands in its place in `b`,
/// and `is_exact` if it has the same neighbours.
fn added(
    a: &[Node<'_>],
    b: &[Node<'_>],
    i: usize,
    rival: Option<usize>,
    is_exact: bool,
    inputs: &mut Inputs,
) {
    let node = &a[i];
    let is_content = node.class.is_content();
    inputs
        .start(match is_content {
            true => input!("added"),
            false => input!("added function word"),
        })
        .word(input!("added word"), node.word.key)
        .category(input!("in its place"), in_its_place(a, b, i))
        .value(input!("best cosine"), 2.0 * node.best * node.best);
    let [left, right] = describe(a, i, inputs);
    inputs.in_order(input!("between"), left, right);
    let (before, after) = (a.get(i.wrapping_sub(1)), a.get(i + 1));
    if let Some(before) = before {
        inputs.in_order(input!("bigram"), before.word.key.0, node.word.key.0);
    }
    if let Some(after) = after {
        inputs.in_order(input!("next bigram"), node.word.key.0, after.word.key.0);
    }
    if let Some(j) = rival {
        let cosine = cosine_of(&node.word.direction, &b[j].word.direction);
        inputs
            .value(input!("rival cosine"), 2.0 * cosine)
            .flag(
                input!("rival of content"),
                is_content && b[j].class.is_content(),
            )
            .flag(input!("exact rival"), is_exact)
            .either_way(input!("rival tags"), tag(node), tag(&b[j]))
            .either_way(input!("swap"), node.word.key.0, b[j].word.key.0);
    }
    if is_content {
        implied(a, b, i, inputs);
        in_clause(a, i, inputs);
    }
}

/// What `b` has between the partners of the linked words on either side of `a[i]`: nothing,
/// function words or content. 0 if those partners are out of order or far apart.
fn in_its_place(a: &[Node<'_>], b: &[Node<'_>], i: usize) -> u64 {
    let start = a[..i].iter().rev().find_map(Node::partner);
    let end = a[i..].iter().find_map(Node::partner);
    let between = b.get(start.map_or(0, |j| j + 1)..end.unwrap_or(b.len()));
    match between.filter(|nodes| {
        nodes
            .iter()
            .all(|node| node.link.is_none() || node.is_frame)
    }) {
        None => 0,
        Some(nodes) if nodes.iter().any(Node::is_left_over) => 1,
        Some(nodes) if nodes.iter().any(|node| !node.is_frame) => 2,
        Some(_) => 3,
    }
}

/// Signs that the other text says `a[i]` without that word: it has the word elsewhere, a listed
/// swap or a word of the same root, or a neighbour that goes with it, as `rain` does with `heavy`.
fn implied(a: &[Node<'_>], b: &[Node<'_>], i: usize, inputs: &mut Inputs) {
    let word = a[i].word;
    let content = b.iter().filter(|node| node.word.class.is_content());
    let swap =
        (a[i].best >= CLOSE).then(|| content.filter_map(|it| swaps::of(word, it.word)).max());
    let has_root =
        |it: &Node| it.word.class.is_content() & word.spelling.starts_like::<5>(&it.word.spelling);
    let beside = [i.wrapping_sub(1), i + 1].into_iter().filter_map(|at| {
        let node = a.get(at).filter(|it| it.link.is_some())?;
        (node.class.is_content()).then(|| cosine_of(&word.direction, &node.word.direction))
    });
    inputs
        .flag(input!("echo"), a[i].is_echo())
        .flag(input!("root elsewhere"), b.iter().any(has_root))
        .value(input!("goes with"), 2.0 * beside.fold(0.0, f32::max));
    if let Some(swap) = swap.flatten() {
        inputs.category(input!("swap elsewhere"), swap as u64);
    }
}

/// The phrase and the clause of which `a[i]` is part.
fn in_clause(a: &[Node<'_>], i: usize, inputs: &mut Inputs) {
    let opens = |node: &Node| node.has(mark::PAUSE | mark::START) || node.class == WordClass::And;
    let start = a[..=i].iter().rposition(opens).unwrap_or(0);
    let length = a[i + 1..].iter().take_while(|node| !opens(node)).count();
    let clause = &a[start..=i + length];
    let is_linked = |node: &Node| node.class.is_content() && node.link.is_some();
    let is_new = !clause.iter().any(is_linked);
    let asks = |node: &Node| node.has(mark::ASKS) || node.class == WordClass::Question;
    let unlinked = a[..i].iter().rev().take_while(|node| node.link.is_none());
    let mut markers = unlinked.filter(|node| {
        matches!(node.class, WordClass::Preposition | WordClass::And) || node.word.key == key::THEN
    });
    let is_content = |node: &Node| node.class.is_content();
    inputs
        .flag(input!("new clause"), is_new)
        .flag(input!("new question"), is_new && clause.iter().any(asks))
        .flag(input!("first"), !a[..i].iter().any(is_content))
        .flag(input!("last"), !a[i + 1..].iter().any(is_content));
    if let Some(marker) = markers.next() {
        inputs
            .category(input!("marker tag"), tag(marker))
            .word(input!("marker"), marker.word.key);
    }
}

/// How an added word of text `side` stands to the other text as a whole.
fn against_other_text(node: &Node<'_>, context: &Context<'_>, side: usize, inputs: &mut Inputs) {
    let (own, other) = (context.unlinked[side], context.unlinked[1 - side]);
    inputs
        .root(input!("own surplus"), own / 2.0)
        .root(input!("other surplus"), other / 2.0);
    if node.class.is_content() {
        let direction = &node.word.direction;
        let fit = cosine_of(direction, context.pooled[1 - side]);
        inputs.value(input!("fits other"), 2.0 * fit);
        match &context.rest[1 - side] {
            Some(rest) => inputs.value(input!("fits rest"), 2.0 * cosine_of(direction, rest)),
            None => inputs.flag(input!("nothing in return"), true),
        };
    }
}

/// Two different words that are linked.
fn replaced(
    a: &[Node<'_>],
    b: &[Node<'_>],
    (i, j): (usize, usize),
    relation: Relation,
    inputs: &mut Inputs,
) {
    let (p, q) = (&a[i], &b[j]);
    let (x, y) = (p.word, q.word);
    let has_more = |nodes: &[Node], at: usize| {
        nodes
            .get(at + 1)
            .is_some_and(|next| next.partner() == nodes[at].partner())
    };
    let [left, right] = slot(a, b, i, j);
    inputs
        .start(match relation {
            Relation::Typo => input!("slip"),
            Relation::Synonym | Relation::Equal => input!("synonym"),
            Relation::Similar => input!("similar"),
            Relation::Opposed(_) => input!("opposed"),
        })
        .either_way(input!("swap"), x.key.0, y.key.0)
        .either_way(input!("tags"), tag(p), tag(q))
        .either_way(input!("endings"), p.ending() as u64, q.ending() as u64)
        .category(input!("slot"), (left + right).into())
        .word(input!("replaced word"), x.key)
        .word(input!("replaced word"), y.key)
        .value(input!("cosine"), 2.0 * p.cosine * p.cosine)
        .flag(input!("thesaurus"), x.opposes(y) == Some(false))
        .flag(input!("kinds"), x.is_natural_kind() && y.is_natural_kind())
        .flag(input!("replaces echo"), p.is_echo() || q.is_echo())
        .flag(input!("degrees"), x.degree() != y.degree())
        .flag(input!("in a phrase"), has_more(a, i) || has_more(b, j))
        .flag(
            input!("same start"),
            x.spelling.bytes().get(..3) == y.spelling.bytes().get(..3),
        );
    if relation == Relation::Typo {
        let shorter = x.spelling.len().min(y.spelling.len());
        inputs
            .value(input!("slip length"), shorter as f32 / 6.0)
            .flag(input!("anagram"), x.spelling.has_letters_of(&y.spelling));
    }
    if let Some(swap) = swaps::of(x, y) {
        inputs.category(input!("listed swap"), swap as u64);
    }
    describe(a, i, inputs);
    describe(b, j, inputs);
}

/// One word in two forms.
fn inflected(a: &[Node<'_>], b: &[Node<'_>], i: usize, j: usize, inputs: &mut Inputs) {
    let (p, q) = (&a[i], &b[j]);
    let [left, right] = slot(a, b, i, j);
    // A form is known by its ending and by the word before it: `is closing`, `a file`, `to close`.
    let [x, y] = [(a, i), (b, j)].map(|(nodes, at)| {
        let before = nodes.get(at.wrapping_sub(1));
        let helper = before.filter(|it| !it.class.is_content() && !nodes[at].has(mark::PAUSE));
        let ending = nodes[at].ending() as u64;
        [ending, helper.map_or(0, |it| it.word.key.0) ^ ending]
    });
    let is_noun = u64::from(p.word.part == PartOfSpeech::Noun);
    inputs
        .start(input!("inflected"))
        .category(input!("inflected tag"), tag(p).min(tag(q)))
        .category(input!("inflected slot"), (left + right).into())
        .flag(input!("owned"), p.has(mark::OWNER) != q.has(mark::OWNER));
    let identities = [p, q].map(|node| node.word.identity.0);
    inputs.either_way(input!("forms"), identities[0], identities[1]);
    if p.class.is_content() {
        inputs
            .flag(
                input!("variants"),
                x[0] == y[0] && identities[0] != identities[1],
            )
            .either_way(input!("inflections") ^ is_noun, x[0], y[0])
            .either_way(input!("helped forms"), x[1], y[1]);
    }
    describe(a, i, inputs);
    describe(b, j, inputs);
}
