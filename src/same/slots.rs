//! Conflicts in the small words of texts that otherwise say the same: tense, direction, restriction.

use super::cues::Cue;
use super::findings::{Findings, Overlap};
use super::links::{Kind, Links, Node, rival};
use crate::reading::{Class, Part, key, mark};

pub(super) fn find(links: &Links<'_>, overlap: Overlap, findings: &mut Findings) {
    let are_statements = links.framings.iter().all(|it| it.is_statement());
    for side in 0..2 {
        let (a, b) = links.from(side);
        let mut add = |found: Option<(Kind, [std::ops::Range<usize>; 2])>| {
            if let Some((kind, [here, there])) = found {
                findings.add(kind, side, here, there);
            }
        };
        for (at, node) in a.iter().enumerate().filter(|(_, node)| !node.is_frame) {
            if node.link.is_some() {
                add((are_statements && overlap.is_complete())
                    .then(|| past_state(a, b, at))
                    .flatten());
                continue;
            }
            add(match node.class {
                Class::Modal if are_statements && overlap.is_complete() => {
                    future_or_former(a, b, at)
                }
                Class::Preposition if side == 0 => other_amount(a, b, at),
                Class::Sign if overlap.is_complete() => lone_operator(a, b, at),
                _ if node.word.key == key::AGO => ago(a, b, at),
                _ => None,
            });
        }
    }
}

type Found = Option<(Kind, [std::ops::Range<usize>; 2])>;

/// `will ship` against `shipped`, or `used to ship` against `ships`.
fn future_or_former(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> Found {
    let is_future = a[at].word.key == key::WILL;
    let is_verb = |node: &Node| {
        node.class.is_content() || !is_future && matches!(node.class, Class::Be | Class::Auxiliary)
    };
    let verb = (at..a.len()).find(|&at| is_verb(&a[at]))?;
    let other = a[verb].partner()?;
    let helpers = b[..other].iter().rev().take_while(|node| {
        (Class::Be..=Class::Modal).contains(&node.class) || node.class == Class::Negator
    });
    let start = other - helpers.count();
    let helper = b[start..=other]
        .iter()
        .find(|node| matches!(node.class, Class::Be | Class::Auxiliary | Class::Modal));
    let is_past = match helper {
        Some(helper) => helper.is_past() || is_future && helper.word.key == key::HAVE,
        None => b[other].is_past() && b[other].word.part == Part::Verb,
    };
    let differs = if is_future {
        is_past
    } else {
        a[at].word.key == key::USED_TO && !is_past
    };
    differs.then_some((Kind::Time, [at..verb + 1, start..other + 1]))
}

/// `was a nurse` against `is a nurse`. `was declined` and `is declined` tell of one event.
fn past_state(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> Found {
    let other = a[at]
        .partner()
        .filter(|_| a[at].class == Class::Be && a[at].is_past())?;
    let is_present = matches!(
        b[other].word.spelling.as_str(),
        "is" | "are" | "am" | "'re" | "'m"
    );
    let said = (at + 1..a.len()).find(|&at| a[at].class.is_content())?;
    let is_event =
        said == at + 1 && (a[said].is_past() || a[said].word.spelling.bytes().ends_with(b"ing"));
    (is_present && !is_event && a[said].is_matched())
        .then_some((Kind::Time, [at..at + 1, other..other + 1]))
}

/// `to 10` against `by 10`: a level, or a step.
fn other_amount(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> Found {
    let other = rival(a, b, at)?;
    let pair = [a[at].word.key, b[other].word.key];
    let is_amount = a
        .get(at + 1)
        .is_some_and(|next| next.class == Class::Number && next.is_matched());
    (is_amount && pair.contains(&key::BY) && pair.contains(&key::TO))
        .then_some((Kind::Roles, [at..at + 2, other..other + 2]))
}

/// `6 + 3` against `6 - 3`, whose dash is read as punctuation.
fn lone_operator(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> Found {
    let operand = |at: usize| {
        a.get(at)
            .filter(|node| node.class == Class::Number)?
            .partner()
    };
    let (first, second) = (operand(at.checked_sub(1)?)?, operand(at + 1)?);
    (second == first + 1 && b[second].has(mark::PAUSE | mark::GLUED))
        .then_some((Kind::Antonym, [at - 1..at + 2, first..second + 1]))
}

/// `two days ago` against `in two days`.
fn ago(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> Found {
    let start = at.checked_sub(2)?;
    let other = a[start]
        .partner()
        .filter(|&other| other > 0 && b[other - 1].word.key == key::IN)?;
    Some((
        Kind::Time,
        [start..at + 1, other - 1..b.len().min(other + 2)],
    ))
}

/// Whether a word on one side alone narrows or weakens a text that is otherwise the other: `the odd
/// rows` against `the rows`, or `hopes to sell` against `sells`. It is no conflict, since nothing
/// in the other text stands against it.
pub(super) fn is_qualified(links: &Links<'_>) -> bool {
    let is_loose = |node: &&Node| {
        node.is_left_over() && !node.is(Cue::Light)
            || node.link.is_none() && !node.is_frame && node.is(Cue::Intention)
    };
    let mut loose = links.sides.iter().flatten().filter(is_loose);
    if loose.next().is_none() || loose.next().is_some() {
        return false;
    }
    (0..2).any(|side| {
        let (a, b) = links.from(side);
        let Some(at) = a.iter().position(|node| is_loose(&node)) else {
            return false;
        };
        let next = a[at + 1..]
            .iter()
            .take(4)
            .find(|node| node.class.is_content() || node.class == Class::Be);
        let governs = next.is_some_and(Node::is_matched);
        let are_statements = links.framings.iter().all(|it| it.is_statement());
        if a[at].is(Cue::Intention) {
            return governs
                && are_statements
                && a.get(at + 1).is_some_and(|next| next.word.key == key::TO);
        }
        // `List all the rows` asks for no more than `List the rows`, but `all rows fail` says more.
        let is_commanded = a[..at]
            .iter()
            .any(|node| node.class.is_content() || node.is_frame)
            || !are_statements;
        let is_idle = a[at].word.key == key::ALL && is_commanded
            || b.iter()
                .any(|node| node.class == Class::Quantifier && node.link.is_none());
        a[at].class == Class::Quantifier && a[at].is(Cue::Narrowing) && !is_idle
    })
}
