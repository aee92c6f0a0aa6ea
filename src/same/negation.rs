//! Finds what one text denies and the other does not.

use super::findings::{Findings, Overlap};
use super::links::{Kind, Links, Node, Relation, attach, reconcile};
use crate::reading::Class;
use crate::reading::mark;
use std::ops::Range;

/// How far a clause is followed in each direction, which keeps long texts linear.
const REACH: usize = 12;

/// The items of the clause around `at`.
fn clause(side: &[Node<'_>], at: usize) -> Range<usize> {
    let opens = |&i: &usize| side[i].has(mark::PAUSE) || side[i].class == Class::And;
    let (floor, ceiling) = (at.saturating_sub(REACH), side.len().min(at + REACH));
    let start = (floor..=at).rev().find(opens).unwrap_or(floor);
    start..(at + 1..ceiling).find(opens).unwrap_or(ceiling)
}

/// What the negator at `at` denies: the next content word of its clause, or else the last.
fn target(side: &[Node<'_>], at: usize) -> Option<usize> {
    let clause = clause(side, at);
    let is_denied = |&i: &usize| {
        side[i].class.is_content() || matches!(side[i].link, Some((_, Relation::Opposed(_))))
    };
    let before = (clause.start..at).rev();
    (at + 1..clause.end).chain(before).find(is_denied)
}

fn span(a: usize, b: usize) -> Range<usize> {
    a.min(b)..a.max(b) + 1
}

pub(super) fn find(links: &mut Links<'_>, overlap: Overlap, findings: &mut Findings) {
    for side in 0..2 {
        for at in 0..links.sides[side].len() {
            let node = &links.sides[side][at];
            match (node.class, node.partner()) {
                (Class::Negator, None) => lone(links, side, at, overlap, findings),
                (Class::Negator, Some(other)) if side == 0 => moved(links, at, other, findings),
                (Class::Privative, None) => implied(links, side, at, overlap, findings),
                _ => {}
            }
        }
    }
}

/// A negator with no partner conflicts, unless the other text says `no` in another way.
fn lone(links: &mut Links<'_>, side: usize, at: usize, overlap: Overlap, findings: &mut Findings) {
    let (a, b) = links.from(side);
    let denied = target(a, at);
    let clause = clause(a, at);
    let is_opposite = |&i: &usize| matches!(a[i].link, Some((_, Relation::Opposed(Kind::Antonym))));
    if let Some(opposite) = denied.filter(is_opposite) {
        let partner = a[opposite].partner().unwrap_or_default();
        reconcile(links, side, opposite);
        return attach(&mut links.sides[side][at], partner, Relation::Synonym, 0.8);
    }
    if let Some(other) = b
        .iter()
        .position(|n| n.class == Class::Privative && n.link.is_none())
    {
        attach(
            &mut links.sides[1 - side][other],
            at,
            Relation::Similar,
            0.7,
        );
        return attach(&mut links.sides[side][at], other, Relation::Similar, 0.7);
    }
    let is_firm = |&i: &usize| {
        a[i].is_matched()
            || a[i].cosine > 0.7 && b[a[i].partner().unwrap_or(0)].class != Class::Privative
    };
    let says_no_more = overlap.left_over[1 - side] == 0 && overlap.left_over[side] <= 2;
    let anchor = denied.filter(is_firm).or_else(|| {
        // What follows `without` qualifies the words before it, and does not deny them.
        let start = if denied.is_some_and(|i| i > at) {
            at
        } else {
            clause.start
        };
        let mut around = (at + 1..clause.end).chain((start..at).rev());
        let is_replaced = denied.is_some_and(|i| a[i].link.is_some());
        around.find(|&i| {
            says_no_more
                && !is_replaced
                && a[i].is_matched()
                && (a[i].class.is_content() || denied.is_none())
        })
    });
    if let Some(anchor) = anchor
        && let Some(other) = a[anchor].partner()
    {
        findings.add(Kind::Negation, side, span(at, anchor), other..other + 1);
    } else if overlap.is_complete() && clause.len() == 1 && !b.is_empty() {
        // A bare `No`, as in `No, it works`.
        let other = at.min(b.len() - 1);
        findings.add(Kind::Negation, side, at..at + 1, other..other + 1);
    }
}

/// Each text has a negator, but in a different clause.
fn moved(links: &Links<'_>, here: usize, there: usize, findings: &mut Findings) {
    let (a, b) = links.from(0);
    let strays = |a: &[Node], b: &[Node], here, there| {
        let denied = target(a, here).filter(|&i| a[i].is_matched())?;
        let other = a[denied].partner()?;
        (!clause(b, there).contains(&other)).then_some(denied)
    };
    if let (Some(x), Some(y)) = (strays(a, b, here, there), strays(b, a, there, here)) {
        findings.add(Kind::Negation, 0, span(here, x), span(there, y));
    }
}

/// `refused to sign` against `signed`, or `sugar free` against `sugar`.
fn implied(links: &Links<'_>, side: usize, at: usize, overlap: Overlap, findings: &mut Findings) {
    let (a, b) = links.from(side);
    let is_answered = || {
        b.iter()
            .any(|n| n.class == Class::Negator && n.link.is_none())
    };
    if overlap.left_over[side] == 1
        && overlap.left_over[1 - side] == 0
        && !is_answered()
        && let Some(denied) = target(a, at).filter(|&i| a[i].is_matched())
        && a[denied].class != Class::Privative
        && let Some(other) = a[denied].partner()
    {
        findings.add(Kind::Negation, side, span(at, denied), other..other + 1);
    }
}
