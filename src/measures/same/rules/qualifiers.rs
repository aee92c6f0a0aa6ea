//! Words of one text alone that narrow or weaken what it says.

use super::findings::ContentOverlap;
use crate::analysis::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::cues::Cue;
use crate::measures::same::links::{Links, Node};

/// Whether the texts differ by one such word and nothing else: `the odd rows` against `the rows`,
/// or `hopes to sell` against `sells`.
pub(crate) fn is_only_difference(links: &Links<'_>) -> bool {
    let is_loose = |node: &Node| {
        node.is_left_over() && !node.is(Cue::Light)
            || node.link.is_none() && !node.is_frame && node.is(Cue::Intention)
    };
    let mut loose = (0..2).flat_map(|side| {
        let nodes = links.sides[side].iter().enumerate();
        nodes.filter_map(move |(at, node)| is_loose(node).then_some((side, at)))
    });
    let (Some((side, at)), None) = (loose.next(), loose.next()) else {
        return false;
    };
    let (a, b) = links.from(side);
    let are_statements = links.are_statements();
    if a[at].is(Cue::Intention) {
        return are_statements && governs_a_match(a, at);
    }
    quantifies(a, b, at, are_statements)
        || are_statements && weakens(a, b, at)
        || narrows(a, at, are_statements)
        || picks_out(a, b, at)
        || changes_owner(a, b, at)
        || lengthens_a_list(a, at)
}

/// Whether `to` follows, and then a verb that both texts have.
fn governs_a_match(side: &[Node<'_>], at: usize) -> bool {
    let mut rest = side[at + 1..].iter().take(4);
    side.get(at + 1)
        .is_some_and(|next| next.word.key == key::TO)
        && rest
            .find(|node| node.class.is_content() || node.class == WordClass::Be)
            .is_some_and(Node::is_matched)
}

fn quantifies(a: &[Node<'_>], b: &[Node<'_>], at: usize, are_statements: bool) -> bool {
    // `List all the rows` asks for no more than `List the rows`, but `all rows fail` says more.
    let is_commanded = a[..at]
        .iter()
        .any(|node| node.class.is_content() || node.is_frame)
        || !are_statements;
    let is_idle = a[at].word.key == key::ALL && is_commanded
        || b.iter()
            .any(|node| node.class == WordClass::Quantifier && node.link.is_none());
    a[at].class == WordClass::Quantifier && a[at].is(Cue::Narrowing) && !is_idle
}

/// `almost won` against `won`. Before a number such a word only rounds it.
fn weakens(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> bool {
    let is_weak = |node: &Node| node.is(Cue::Weakening) && !node.is_matched() && !node.is_frame;
    let is_hedge =
        |node: &Node| is_weak(node) || node.class == WordClass::Modal && node.link.is_none();
    is_weak(&a[at])
        && a.get(at + 1)
            .is_none_or(|next| next.class != WordClass::Number)
        && !b.iter().any(is_hedge)
}

/// `the last page` against `the page`. `Why is it always slow?` asks no more than `Why is it slow?`
fn narrows(side: &[Node<'_>], at: usize, are_statements: bool) -> bool {
    side[at].is(Cue::Narrowing)
        && side[at].class == WordClass::Word
        && (are_statements || side[at].word.part != PartOfSpeech::Adverb)
        && side
            .get(at + 1)
            .is_some_and(|next| next.is_matched() && next.class == WordClass::Word)
}

/// `the empty folders` against `the folders`. Whoever asks for `the ways` wants `the best ways`.
fn picks_out(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> bool {
    let word = a[at].word;
    let is_kind = word.class == WordClass::Word
        && word.part != PartOfSpeech::Noun
        && !word.spelling.bytes().ends_with(b"est");
    let are_many = |node: &Node| {
        node.word.form != node.word.lemma && node.word.spelling.bytes().ends_with(b"s")
    };
    is_kind
        && at > 0
        && [key::THE, key::ALL].contains(&a[at - 1].word.key)
        && a.get(at + 1).is_some_and(|noun| {
            are_many(noun) && noun.is_matched() && noun.partner().is_some_and(|it| are_many(&b[it]))
        })
}

/// `my aunt's car` against `my car`, or `Kim's son` against `Kim`.
fn changes_owner(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> bool {
    let Some(before) = at.checked_sub(1).map(|at| &a[at]) else {
        return false;
    };
    let Some(other) = before.partner().filter(|_| before.is_matched()) else {
        return false;
    };
    let is_owner = before.has(mark::OWNER) || before.class == WordClass::Pronoun;
    let owns = a[at].has(mark::OWNER) && a.get(at + 1).and_then(Node::partner) == Some(other + 1);
    is_owner && owns || before.has(mark::OWNER) && !b[other].has(mark::OWNER)
}

/// `a title, a date and a price` against `a title and a date`.
fn lengthens_a_list(side: &[Node<'_>], at: usize) -> bool {
    let mut before = side[..at].iter().rev();
    let joiner = before.find(|node| node.class != WordClass::Article);
    side[at].word.part == PartOfSpeech::Noun
        && joiner.is_some_and(|node| node.word.key == key::AND)
        && side.get(at + 1).is_none_or(|next| !next.class.is_content())
}

/// Whether it puts as possible, due, partial or conditional what the other text states.
pub(crate) fn claims_less(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    links.are_statements()
        && (is_only_possible(a, b)
            || (0..a.len()).any(|at| weakens(a, b, at))
            || (has_own_condition(a, b) || is_only_due(a, b))
                && ContentOverlap::of(links).is_complete())
}

/// `Prices may rise` against `Prices rise`.
fn is_only_possible(a: &[Node<'_>], b: &[Node<'_>]) -> bool {
    let is_possible = |pair: &[Node]| {
        let (modal, next) = (&pair[0], &pair[1]);
        (modal.word.key == key::MAY || modal.word.form == key::COULD)
            && modal.class == WordClass::Modal
            && modal.link.is_none()
            && next.class != WordClass::Negator
    };
    let is_modal = |node: &Node| {
        node.word.class == WordClass::Modal && node.link.is_none() && node.word.key != key::WILL
    };
    a.windows(2).any(is_possible) && !b.iter().any(is_modal)
}

/// `If it snows, we stay` against `It snows, so we stay`.
fn has_own_condition(a: &[Node<'_>], b: &[Node<'_>]) -> bool {
    let is_own = |node: &&Node| node.link.is_none() && !node.is_frame;
    let joins = |node: &Node| matches!(node.class, WordClass::Preposition | WordClass::Question);
    a.iter().filter(is_own).any(|node| node.word.key == key::IF)
        && !b.iter().filter(is_own).any(joins)
}

/// `Staff should sign` or the headline `Staff to sign`, against `Staff sign`.
fn is_only_due(a: &[Node<'_>], b: &[Node<'_>]) -> bool {
    a.windows(3).any(|run| {
        let [subject, helper, verb] = run else {
            return false;
        };
        let is_due = match helper.word.key {
            key::SHOULD | key::MUST => verb.class != WordClass::Negator,
            key::TO => {
                subject.word.part != PartOfSpeech::Verb && verb.word.part == PartOfSpeech::Verb
            }
            _ => false,
        };
        let is_adjacent = subject.partner().zip(verb.partner()).is_some_and(|(x, y)| {
            y == x + 1 || y == x + 2 && b[x + 1].word.key == key::MUST && b[x + 1].link.is_none()
        });
        is_due && helper.link.is_none() && subject.class.is_content() && is_adjacent
    })
}
