//! Finds what one text denies and the other does not.

use super::findings::{ContentOverlap, Findings};
use crate::analysis::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::cues::{Cue, Cues};
use crate::measures::same::linker::links::{Kind, Links, Node, Relation, attach, reconcile};
use crate::text::Key;
use std::ops::Range;

/// How far a clause is followed in each direction, which keeps long texts linear.
const REACH: usize = 12;

/// Verbs whose `not` belongs to the clause after them.
const RAISING: [Key; 5] = [key::THINK, key::BELIEVE, key::SEEM, key::APPEAR, key::WANT];

/// The items of the clause around `at`.
fn clause(side: &[Node<'_>], at: usize) -> Range<usize> {
    let opens = |&i: &usize| side[i].has(mark::PAUSE) || side[i].class == WordClass::And;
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

pub(crate) fn find(links: &mut Links<'_>, overlap: ContentOverlap, findings: &mut Findings) {
    for side in 0..2 {
        for at in 0..links.sides[side].len() {
            let node = &links.sides[side][at];
            if !(node.denies() | node.word.is_negation) {
                continue;
            }
            match (node.class, node.partner()) {
                (WordClass::Negator, None) => lone(links, side, at, overlap, findings),
                (WordClass::Negator, Some(other)) if side == 0 => {
                    moved(links, [at, other], overlap, findings)
                }
                (WordClass::Filler, None) if node.word.is_negation => {
                    doubted(links, side, at, findings)
                }
                (WordClass::Privative, None) => implied(links, side, at, overlap, findings),
                _ => {}
            }
        }
    }
}

/// Whether to deny one of two opposites is to say the other. Between most there is a middle: what
/// is not hot may be warm, and what one does not lock one need not unlock.
fn are_complementary(x: &Node<'_>, y: &Node<'_>, is_verb: bool) -> bool {
    let (p, q) = (&x.word.spelling, &y.word.spelling);
    let is_listed = |node: &Node| node.is(Cue::Stance) || node.is(Cue::Twofold) && !is_verb;
    is_listed(x) && is_listed(y) || !is_verb && (p.negates(q) || q.negates(p))
}

/// A negator with no partner conflicts, unless the other text says `no` in another way.
fn lone(
    links: &mut Links<'_>,
    side: usize,
    at: usize,
    overlap: ContentOverlap,
    findings: &mut Findings,
) {
    let (a, b) = links.from(side);
    let denied = target(a, at);
    let clause = clause(a, at);
    let is_opposite = |&i: &usize| match a[i].link {
        Some((j, Relation::Opposed(Kind::Antonym))) => {
            let follows_helper =
                at > 0 && (a[at - 1].word.key == key::DO || a[at - 1].class == WordClass::Modal);
            are_complementary(&a[i], &b[usize::from(j)], follows_helper && i == at + 1)
        }
        _ => false,
    };
    // In `does not look right`, the verb passes its `not` on.
    let is_light = |&i: &usize| {
        a[i].is_matched() && Cues::of(a[i].word.key).is_some_and(|it| it.has(Cue::Light))
    };
    let passed_to = denied
        .filter(is_light)
        .and_then(|verb| (verb + 1..clause.end).find(|&i| a[i].class.is_content()));
    // `without the last page` is not `the first page`.
    let cancels = a[at].word.spelling.as_str() != "without";
    if cancels && let Some(opposite) = denied.filter(is_opposite).or(passed_to.filter(is_opposite))
    {
        let partner = a[opposite].partner().unwrap_or_default();
        reconcile(links, side, opposite);
        return attach(&mut links.sides[side][at], partner, Relation::Synonym, 0.8);
    }
    // Where both texts have the denied word, only a word beside it can deny it too.
    let counterpart = denied
        .filter(|&i| a[i].is_matched())
        .and_then(|i| a[i].partner());
    let stands_in = |&j: &usize| {
        let is_near = |word: usize| word.abs_diff(j) == 1 || target(b, j) == Some(word);
        b[j].class == WordClass::Privative && b[j].link.is_none() && counterpart.is_none_or(is_near)
    };
    if let Some(other) = (0..b.len()).find(stands_in) {
        attach(
            &mut links.sides[1 - side][other],
            at,
            Relation::Similar,
            0.7,
        );
        return attach(&mut links.sides[side][at], other, Relation::Similar, 0.7);
    }
    let framings = [side, 1 - side].map(|side| &links.framings[side]);
    let is_complaint = framings[0].is_statement()
        && (framings[1].cues.has(Cue::Method) || framings[1].question == Some(key::WHERE));
    let is_echo = at > 0 && a[at - 1].word.key == key::WHY && clause.end == at + 1;
    // `I cannot find it` asks `Where can I find it?`, and `Why not?` denies nothing new.
    if is_complaint || is_echo {
        return;
    }
    let is_firm = |&i: &usize| {
        a[i].is_matched()
            || a[i].cosine > 0.7 && b[a[i].partner().unwrap_or(0)].class != WordClass::Privative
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
    // `No, I want the red one` wants what `I want the red one` does.
    let is_correction = at == 0 && overlap.matched >= 2;
    if let Some(anchor) = anchor
        && let Some(other) = a[anchor].partner()
    {
        findings.add(Kind::Negation, side, span(at, anchor), other..other + 1);
    } else if overlap.is_complete() && clause.len() == 1 && !b.is_empty() && !is_correction {
        // A bare `No`, as in `It works? No.`
        let other = at.min(b.len() - 1);
        findings.add(Kind::Negation, side, at..at + 1, other..other + 1);
    }
}

/// `I do not know why` is a frame, but not against `I know why`.
fn doubted(links: &Links<'_>, side: usize, at: usize, findings: &mut Findings) {
    let (a, b) = links.from(side);
    if let Some(other) = a.get(at + 1).and_then(Node::partner)
        && !b[other].is_frame
        && b[other.saturating_sub(2)..other]
            .iter()
            .all(|node| !node.word.is_negation)
    {
        findings.add(Kind::Negation, side, at..at + 2, other..other + 1);
    }
}

/// Each text has a negator, but they deny different things.
fn moved(
    links: &Links<'_>,
    [here, there]: [usize; 2],
    overlap: ContentOverlap,
    findings: &mut Findings,
) {
    let (a, b) = links.from(0);
    // What one negator denies, and where that stands in the other text.
    let denied = |side: &[Node], at: usize| {
        let is_there = side
            .get(at + 1)
            .is_some_and(|next| next.word.key == key::THERE);
        let denied = if is_there { at + 1 } else { target(side, at)? };
        Some((
            denied,
            side[denied]
                .partner()
                .filter(|_| side[denied].is_matched())?,
        ))
    };
    let (Some((x, x_in_b)), Some((y, y_in_a))) = (denied(a, here), denied(b, there)) else {
        return;
    };
    let strays = |side: &[Node], negator: usize, at: usize| {
        !(negator..clause(side, negator).end).contains(&at)
    };
    // `I do not think it fits` is `I think it does not fit`, but with other verbs that fails.
    let is_predicate = |side: &[Node], negator: usize, at: usize| {
        // After `I did not`, a word that is more often a noun is a verb too.
        let follows_subject = at == negator + 1
            && side[negator].word.key == key::NOT
            && side[negator.saturating_sub(2)..negator]
                .iter()
                .any(|node| node.class == WordClass::Pronoun);
        (side[at].word.part == PartOfSpeech::Verb || follows_subject)
            && side[at].class == WordClass::Word
            && !RAISING.contains(&side[at].word.key)
            || at == negator + 1 && side[at].word.key == key::ALL
    };
    let are_verbs = overlap.is_complete()
        && is_predicate(a, here, x)
        && is_predicate(b, there, y)
        && (x < y_in_a) == (x_in_b < y);
    let strayed = usize::from(strays(b, there, x_in_b)) + usize::from(strays(a, here, y_in_a));
    if x != y_in_a && strayed + usize::from(are_verbs) >= 2 {
        findings.add(Kind::Negation, 0, span(here, x), span(there, y));
    }
}

/// `refused to sign` against `signed`, or `sugar free` against `sugar`.
fn implied(
    links: &Links<'_>,
    side: usize,
    at: usize,
    overlap: ContentOverlap,
    findings: &mut Findings,
) {
    let (a, b) = links.from(side);
    let is_answered = || {
        b.iter()
            .any(|n| n.class == WordClass::Negator && n.link.is_none())
    };
    if overlap.left_over[side] == 1
        && overlap.left_over[1 - side] == 0
        && !is_answered()
        && let Some(denied) = target(a, at).filter(|&i| a[i].is_matched())
        && a[denied].class != WordClass::Privative
        && let Some(other) = a[denied].partner()
    {
        findings.add(Kind::Negation, side, span(at, denied), other..other + 1);
    }
}

#[cfg(test)]
mod tests {
    use crate::measures::same::cases::check_conflicts;
    use crate::measures::same::linker::links::Kind;

    #[test]
    fn a_lone_negator_conflicts_unless_the_other_text_denies_it_too() {
        check_conflicts(
            Kind::Negation,
            &[
                "The kettle boils | The kettle never boils",
                "Tea with milk | Tea without milk",
            ],
            &[
                "The gate is not open | The gate is closed",
                "I cannot find the manual | Where can I find the manual?",
            ],
        );
    }

    #[test]
    fn a_denied_word_is_its_opposite_only_if_nothing_lies_between() {
        check_conflicts(
            Kind::Antonym,
            &[
                "The rope is not long | The rope is short",
                "The van is not white | The van is black",
                "Rents did not rise | Rents fell",
                "Do not lock the shed | Unlock the shed",
                "Do not enable the alarm | Disable the alarm",
            ],
            &[
                "The alarm is not enabled | The alarm is disabled",
                "The seat is not comfortable | The seat is uncomfortable",
                "We do not allow pets | We forbid pets",
                "The lift does not work | The lift is broken",
            ],
        );
    }

    #[test]
    fn a_doubt_conflicts_with_knowledge() {
        check_conflicts(
            Kind::Negation,
            &["I do not know why it leaks | I know why it leaks"],
            &["I do not know why it leaks | Why does it leak?"],
        );
    }

    #[test]
    fn a_negator_must_deny_the_same_thing() {
        check_conflicts(
            Kind::Negation,
            &["It is warm but not dry | It is not warm but dry"],
            &["I do not think it fits | I think it does not fit"],
        );
    }

    #[test]
    fn a_privative_word_denies() {
        check_conflicts(
            Kind::Negation,
            &["She refused to pay | She paid"],
            &["She refused to pay | She did not pay"],
        );
    }
}
