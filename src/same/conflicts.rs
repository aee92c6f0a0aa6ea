//! Differences that settle the matter: two things that exclude each other in the same slot.

use super::findings::{Findings, Overlap};
use super::links::{Kind, Links, Node, Relation, slot};
use super::parses::Role;
use super::{negation, roles};
use crate::reading::{Class, Part, key, mark};
use std::ops::Range;

/// Finds the conflicts. Opposites that cancel out, as in `not open` and `closed`, become synonyms.
pub(super) fn find(links: &mut Links<'_>, parses: Option<[&[Role]; 2]>, findings: &mut Findings) {
    let overlap = Overlap::of(links);
    roles::find(links, parses, overlap, findings);
    if !overlap.is_related() {
        return;
    }
    negation::find(links, overlap, findings);
    let (a, b) = links.from(0);
    for (i, node) in a.iter().enumerate() {
        if let Some((j, Relation::Opposed(kind))) = node.link
            && let Some(kind) = confirm(kind, a, b, (i, j.into()), overlap)
        {
            findings.add(kind, 0, extent(a, i), extent(b, j.into()));
        }
    }
    if !overlap.is_question && overlap.is_complete() {
        for side in 0..2 {
            tense(links, side, findings);
        }
    }
    (0..2).for_each(|side| ago(links, side, findings));
}

/// The kind of conflict between two opposed words, if they stand firmly enough in one slot.
fn confirm(
    kind: Kind,
    a: &[Node<'_>],
    b: &[Node<'_>],
    (i, j): (usize, usize),
    overlap: Overlap,
) -> Option<Kind> {
    let (x, y) = (&a[i], &b[j]);
    let [left, right] = slot(a, b, i, j);
    let is_tight = left + right == 4;
    let is_placed = left + right >= 2 || overlap.is_complete();
    let class_at = |at: usize| a.get(at).map(|node| node.class);
    let is_about_time = matches!(class_at(i + 1), Some(Class::Time | Class::Unit));
    let has = |key| x.word.key == key || y.word.key == key;
    let holds = match (kind, x.class.min(y.class)) {
        (Kind::Antonym | Kind::Time, _) if has(key::NEXT) || has(key::LAST) => {
            return match is_about_time {
                true => (right == 2).then_some(Kind::Time),
                false => (is_placed && !has(key::THIS)).then_some(kind),
            };
        }
        (Kind::Antonym, Class::Preposition) if has(key::FROM) => {
            return (right > 0 && overlap.is_complete()).then_some(Kind::Roles);
        }
        (Kind::Number, Class::Article) => {
            let is_plural =
                |side: &[Node], at: usize| side.get(at + 1).map(|n| n.word.form != n.word.lemma);
            right == 2 && overlap.is_complete() && is_plural(a, i) != is_plural(b, j)
        }
        (Kind::Name, _) if !x.has(mark::NAME) && !y.has(mark::NAME) => is_tight,
        (Kind::Antonym, Class::Modal) => is_tight && !overlap.is_question,
        (_, class) if !class.is_content() => is_tight || left + right >= 2 && overlap.is_complete(),
        (Kind::Name, _) => is_placed && (left.min(right) > 0 || overlap.is_complete()),
        _ => is_placed,
    };
    holds.then_some(kind)
}

/// The item at `at` with the rest of its name, or with its number or unit.
fn extent(side: &[Node<'_>], at: usize) -> Range<usize> {
    let is_unit = |at: usize| {
        side.get(at)
            .is_some_and(|n| matches!(n.class, Class::Unit | Class::Currency))
    };
    let is_loose_name = |node: &&Node| node.has(mark::NAME) && node.link.is_none();
    if side[at].has(mark::NAME) {
        let before = side[..at]
            .iter()
            .rev()
            .take(4)
            .take_while(is_loose_name)
            .count();
        at - before
            ..at + 1
                + side[at + 1..]
                    .iter()
                    .take(4)
                    .take_while(is_loose_name)
                    .count()
    } else if is_unit(at) && at > 0 && side[at - 1].class == Class::Number {
        at - 1..at + 1
    } else {
        at..at + 1 + usize::from(is_unit(at + 1))
    }
}

/// `will ship` against `shipped`, or `will be shipped` against `was shipped`.
fn tense(links: &Links<'_>, side: usize, findings: &mut Findings) {
    let (a, b) = links.from(side);
    let Some(will) = a
        .iter()
        .position(|n| n.word.key == key::WILL && n.link.is_none())
    else {
        return;
    };
    let Some(verb) = (will..a.len()).find(|&at| a[at].class.is_content()) else {
        return;
    };
    let Some(other) = a[verb].partner() else {
        return;
    };
    let helpers = b[..other]
        .iter()
        .rev()
        .take_while(|node| node.class <= Class::Modal || node.class == Class::Negator);
    let start = other - helpers.count();
    let phrase = &b[start..=other];
    let is_past = match phrase
        .iter()
        .find(|node| matches!(node.class, Class::Be | Class::Auxiliary | Class::Modal))
    {
        Some(helper) => helper.word.is_past || helper.word.key == key::HAVE,
        None => b[other].word.is_past && b[other].word.part == Part::Verb,
    };
    if is_past {
        findings.add(Kind::Time, side, will..verb + 1, start..other + 1);
    }
}

/// `two days ago` against `in two days`.
fn ago(links: &Links<'_>, side: usize, findings: &mut Findings) {
    let (a, b) = links.from(side);
    if let Some(end) = a
        .iter()
        .position(|node| node.word.key == key::AGO && node.link.is_none())
        && let Some(start) = end.checked_sub(2)
        && let Some(other @ 1..) = a[start].partner()
        && b[other - 1].word.key == key::IN
    {
        findings.add(
            Kind::Time,
            side,
            start..end + 1,
            other - 1..b.len().min(other + 2),
        );
    }
}
