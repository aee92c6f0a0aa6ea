//! What a score stays under, whatever the head thinks.
//!
//! Besides conflicts, these are differences that nothing in the other text stands against, and so
//! have no pair of words to show: one text narrows, bounds or asks what the other does not.

use super::cues::Cue;
use super::findings::{Findings, Overlap};
use super::links::{Links, Node, rival};
use super::slots::bound;
use crate::reading::{Class, Part, key, mark};

/// The score from which two texts are merged, unless the user chooses another.
pub const DEFAULT_THRESHOLD: f64 = 0.8;
/// The texts surely differ.
const APART: f64 = 0.5;
/// Below this cosine the head has seen few pairs, so only texts that match word for word merge.
const FAR: f32 = 0.65;

/// `cosine` is that of the pooled vectors.
pub(super) fn of(links: &Links<'_>, findings: &Findings, cosine: f32) -> Option<f64> {
    if !findings.clashes.is_empty() {
        return Some(APART);
    }
    let sides =
        |test: fn(&Links<'_>, usize) -> bool| (0..2).filter(|&side| test(links, side)).count();
    let (unread, asking) = (sides(has_unread_word), sides(asks_for_more));
    if unread == 2
        || asking == 2
        || sides(has_own_figure) == 2
        || sides(has_longer_literal) > 0
        || is_qualified(links)
    {
        return Some(APART);
    }
    let doubts = [
        has_own_bound,
        has_own_label,
        |links: &Links<'_>, side| links.excludes_more(side),
        is_only_possible,
        asks_whether_needed,
        asks_whether_done,
        asks_what_is_told,
        asks_how_against_what,
        has_other_person,
    ];
    let differs = |node: &Node| node.class.is_content() && !node.is_matched();
    let is_far = cosine < FAR && links.sides.iter().flatten().any(differs);
    let is_doubted =
        is_far || unread + asking > 0 || doubts.into_iter().any(|test| sides(test) > 0);
    is_doubted.then_some(DEFAULT_THRESHOLD)
}

/// Whether a word that the model cannot read has no equal.
fn has_unread_word(links: &Links<'_>, side: usize) -> bool {
    links.sides[side]
        .iter()
        .any(|node| node.class == Class::Opaque && node.link.is_none())
}

fn has_own_figure(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let is_missing = |node: &Node| b.iter().all(|other| other.word.figure != node.word.figure);
    a.iter()
        .any(|node| node.class == Class::Number && !node.is_matched() && is_missing(node))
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
        let is_letter = node.class == Class::Word && node.word.spelling.len() == 1;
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

/// Whether it asks `when`, `where` or the like, and the other asks something that cannot be that.
fn asks_for_more(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], &links.framings[1 - side]);
    let is_asking =
        other.wanted != 0 || other.asks_whether && Overlap::of(links).left_over[1 - side] == 0;
    own.wanted & !other.wanted != 0 && is_asking && !other.asks_openly
}

/// `Prices may rise` against `Prices rise`.
fn is_only_possible(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let is_possible = |pair: &[Node]| {
        let (modal, next) = (&pair[0], &pair[1]);
        (modal.word.key == key::MAY || modal.word.form == key::COULD)
            && modal.class == Class::Modal
            && modal.link.is_none()
            && next.class != Class::Negator
    };
    let is_modal = |node: &Node| {
        node.word.class == Class::Modal && node.link.is_none() && node.word.key != key::WILL
    };
    links.framings.iter().all(|it| it.is_statement())
        && a.windows(2).any(is_possible)
        && !b.iter().any(is_modal)
}

/// `Did you send it?` against `Send it`.
fn asks_whether_done(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let other = &links.framings[1 - side];
    let opener = a.iter().find(|node| node.class != Class::Filler);
    opener.is_some_and(|node| node.word.form == key::DID && node.link.is_none())
        && links.framings[side].asks_whether
        && !other.asks_whether
        && !other.cues.has(Cue::Inquiry)
        && !b.iter().any(Node::is_past)
}

/// `Is it open?` against `It is open`. A complaint, though, is a question.
fn asks_what_is_told(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], &links.framings[1 - side]);
    let told = &links.sides[1 - side];
    let is_finite = |node: &Node| matches!(node.class, Class::Be | Class::Auxiliary | Class::Modal);
    let opener = told
        .iter()
        .position(|node| node.class != Class::Filler && node.class != Class::And);
    let has_subject = opener.is_some_and(|at| {
        let (node, next) = (&told[at], told.get(at + 1));
        let is_determined =
            node.class == Class::Article || node.has(mark::NAME) || node.word.part != Part::Verb;
        node.class == Class::Pronoun && node.word.form == node.word.key && next.is_some()
            || is_determined && told[at + 1..].iter().take(3).any(is_finite)
    });
    let is_question = own.asks_whether || own.question.is_some_and(|word| word != key::WHY);
    is_question && other.is_statement() && has_subject && !told.iter().any(Node::denies)
}

/// `How do I get a visa?` against `What is a visa?`
fn asks_how_against_what(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], &links.framings[1 - side]);
    let is_spare = |node: &Node| node.class.is_content() && !node.is_matched();
    own.cues.has(Cue::Method)
        && !other.cues.has(Cue::Method)
        && other.question == Some(key::WHAT)
        && links.sides[side].iter().any(is_spare)
        && !links.sides[1 - side].iter().any(is_spare)
}

/// `I paid` against `You paid`. In a question either may mean anyone.
fn has_other_person(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let person = |node: &Node| {
        let is_person = node.class == Class::Pronoun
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
    links.framings.iter().all(|it| it.is_statement())
        && (0..a.len()).any(|at| person(&a[at]).is_some() && differs(at))
}

/// `Must I` against `May I` or `How do I`.
fn asks_whether_needed(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (links.framings[side].cues, links.framings[1 - side].cues);
    own.has(Cue::Necessity)
        && !other.has(Cue::Necessity)
        && (other.has(Cue::Method) || other.has(Cue::Leave))
}

/// Whether a word on one side alone narrows or weakens a text that is otherwise the other: `the odd
/// rows` against `the rows`, or `hopes to sell` against `sells`.
fn is_qualified(links: &Links<'_>) -> bool {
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
