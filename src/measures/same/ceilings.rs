//! What a score stays under, whatever the head thinks.
//!
//! Besides conflicts, these are differences that nothing in the other text stands against, and so
//! have no pair of words to show: one text narrows, bounds or asks what the other does not.

use super::links::{Links, Node, Relation, rival, slot};
use super::rules::findings::Findings;
use super::rules::slots::bound;
use super::rules::{qualifiers, questions};
use crate::analysis::mark;
use crate::lexicon::word_lists::{WordClass, key};

/// The score from which two texts are merged, unless the user chooses another.
pub const DEFAULT_THRESHOLD: f64 = 0.8;
/// The texts surely differ.
const APART: f64 = 0.5;
/// Below this cosine the head has seen few pairs, so only texts that match word for word merge.
const FAR: f32 = 0.65;

/// `cosine` is that of the pooled vectors.
pub(crate) fn of(links: &Links<'_>, findings: &Findings, cosine: f32) -> Option<f64> {
    if !findings.clashes.is_empty() {
        return Some(APART);
    }
    let sides =
        |test: fn(&Links<'_>, usize) -> bool| (0..2).filter(|&side| test(links, side)).count();
    let (unread, asking) = (sides(has_unread_word), sides(questions::asks_for_more));
    if unread == 2
        || asking == 2
        || sides(has_own_figure) == 2
        || sides(has_longer_literal) > 0
        || qualifiers::is_only_difference(links)
    {
        return Some(APART);
    }
    let doubts = [
        has_own_bound,
        has_own_label,
        |links: &Links<'_>, side| links.excludes_more(side),
        qualifiers::claims_less,
        questions::asks_otherwise,
        has_other_person,
        has_other_thing,
    ];
    let differs = |node: &Node| node.class.is_content() && !node.is_matched();
    let is_far = cosine < FAR && links.sides.iter().flatten().any(differs);
    let is_doubted = is_far
        || findings.order.turns_a_compound
        || unread + asking > 0
        || doubts.into_iter().any(|test| sides(test) > 0);
    is_doubted.then_some(DEFAULT_THRESHOLD)
}

/// Whether a word that the model cannot read has no equal.
fn has_unread_word(links: &Links<'_>, side: usize) -> bool {
    links.sides[side]
        .iter()
        .any(|node| node.class == WordClass::Opaque && node.link.is_none())
}

fn has_own_figure(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let is_missing = |node: &Node| b.iter().all(|other| other.word.figure != node.word.figure);
    a.iter()
        .any(|node| node.class == WordClass::Number && !node.is_matched() && is_missing(node))
}

/// `over 5 kg` against `5 kg`.
fn has_own_bound(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    (0..a.len()).any(|at| {
        bound(a, at).is_some()
            && a[at]
                .partner()
                .is_some_and(|other| bound(b, other).is_none())
    })
}

/// Whether a quoted word, part of an identifier or a single letter is missing from the other text.
fn has_own_label(links: &Links<'_>, side: usize) -> bool {
    links.sides[side].iter().any(|node| {
        let is_letter = node.class == WordClass::Word && node.word.spelling.len() == 1;
        (is_letter || node.has(mark::LITERAL) && node.class.is_content())
            && !node.is_matched()
            && !node.is_echo()
    })
}

/// `getUserName` against `getUser`.
fn has_longer_literal(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let is_literal = |node: &Node| {
        node.partner()
            .is_some_and(|other| b[other].has(mark::LITERAL))
    };
    a.windows(2).any(|pair| {
        pair[0].item.start == pair[1].item.start
            && pair[0].has(mark::LITERAL)
            && pair[0].link.is_none() != pair[1].link.is_none()
            && pair.iter().any(is_literal)
    })
}

/// `I paid` against `You paid`. In `Where can you pay?` or `How do I pay?` either may mean anyone.
fn has_other_person(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let person = |node: &Node| {
        let is_person = node.class == WordClass::Pronoun
            && node.link.is_none()
            && ![key::IT, key::SOMETHING, key::SOMEONE].contains(&node.word.key);
        is_person.then_some(if node.word.key == key::WE {
            key::I
        } else {
            node.word.key
        })
    };
    let differs = |at: usize| {
        person(&a[at])
            .zip(rival(a, b, at).and_then(|other| person(&b[other])))
            .is_some_and(|(x, y)| x != y)
    };
    let is_general = |node: &Node| {
        node.word.class == WordClass::Modal || [key::DO, key::HOW, key::IF].contains(&node.word.key)
    };
    let is_personal = || !links.sides.iter().flatten().any(is_general);
    (links.are_statements() || is_personal())
        && (0..a.len()).any(|at| person(&a[at]).is_some() && differs(at))
}

/// `pears` in the place of `plums`. The vectors of two kinds of thing can be as close as synonyms'.
fn has_other_thing(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    a.iter().enumerate().any(|(at, node)| {
        let Some((other, Relation::Similar)) = node.link else {
            return false;
        };
        node.word.is_natural_kind()
            && b[usize::from(other)].word.is_natural_kind()
            && slot(a, b, at, other.into()).iter().sum::<u8>() >= 2
    })
}
