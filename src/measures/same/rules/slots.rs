//! Conflicts in the small words of texts that otherwise say the same: tense, direction, bounds.

use super::findings::{ContentOverlap, Findings};
use crate::analysis::mark;
use crate::lexicon::numerals::clock;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::cues::{self, Cue, Cues};
use crate::measures::same::linker::links::{Kind, Links, Node, Relation, places, rival};

pub(crate) fn find(links: &Links<'_>, overlap: ContentOverlap, findings: &mut Findings) {
    let are_statements = links.are_statements();
    for side in 0..2 {
        let (a, b) = links.from(side);
        let mut add = |found: Option<(Kind, [std::ops::Range<usize>; 2])>| {
            if let Some((kind, [here, there])) = found {
                findings.add(kind, side, here, there);
            }
        };
        for at in places(a, may_conflict).iter().map(|&at| usize::from(at)) {
            let node = &a[at];
            if node.link.is_some() {
                if side == 0 {
                    add(other_bound(a, b, at).or_else(|| other_name(a, b, at)));
                }
                add((are_statements && overlap.is_complete())
                    .then(|| past_state(a, b, at).or_else(|| past_habit(a, b, at)))
                    .flatten());
                continue;
            }
            add(match node.class {
                WordClass::Modal if are_statements && overlap.is_complete() => {
                    future_or_former(a, b, at)
                }
                WordClass::Preposition if node.word.key == key::BY => {
                    other_than_by(a, b, at, overlap)
                }
                WordClass::Sign if overlap.is_complete() => lone_operator(a, b, at),
                _ if node.word.key == key::AGO => ago(a, b, at),
                _ => None,
            });
        }
    }
}

/// No rule here is about a word that is linked to its equal, unless it is a number or a past form.
fn may_conflict(node: &Node<'_>) -> bool {
    let is_equal = matches!(node.link, Some((_, Relation::Equal)));
    !node.is_frame & (!is_equal | node.is_past() | (node.class == WordClass::Number))
}

type SlotConflict = Option<(Kind, [std::ops::Range<usize>; 2])>;

/// `will ship` against `shipped`, or `used to ship` against `ships`.
fn future_or_former(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let is_future = a[at].word.key == key::WILL;
    let is_verb = |node: &Node| {
        node.class.is_content()
            || !is_future && matches!(node.class, WordClass::Be | WordClass::Auxiliary)
    };
    // `will not open` tells of a refusal, as `did not open` does.
    if is_future
        && a.get(at + 1)
            .is_some_and(|next| next.class == WordClass::Negator)
    {
        return None;
    }
    let verb = (at..a.len()).find(|&at| is_verb(&a[at]))?;
    let other = a[verb].partner()?;
    let helpers = b[..other].iter().rev().take_while(|node| {
        (WordClass::Be..=WordClass::Modal).contains(&node.class) || node.class == WordClass::Negator
    });
    let start = other - helpers.count();
    let helper = b[start..=other].iter().find(|node| {
        matches!(
            node.class,
            WordClass::Be | WordClass::Auxiliary | WordClass::Modal
        )
    });
    let is_past = match helper {
        Some(helper) => helper.is_past() || is_future && helper.word.key == key::HAVE,
        None => b[other].is_past() && b[other].word.part == PartOfSpeech::Verb,
    };
    let differs = if is_future {
        is_past
    } else {
        a[at].word.key == key::USED_TO && !is_past
    };
    differs.then_some((Kind::Time, [at..verb + 1, start..other + 1]))
}

fn is_state(node: &Node<'_>) -> bool {
    Cues::of(node.word.key).is_some_and(|it| it.has(Cue::State))
}

/// `was a nurse` against `is a nurse`. `was declined` and `is declined` tell of one event.
fn past_state(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let other = a[at]
        .partner()
        .filter(|_| a[at].class == WordClass::Be && a[at].is_past())?;
    let is_present = matches!(
        b[other].word.spelling.as_str(),
        "is" | "are" | "am" | "'re" | "'m"
    );
    let said = (at + 1..a.len()).find(|&at| a[at].class.is_content())?;
    let is_event = said == at + 1
        && (a[said].is_past() && !is_state(&a[said])
            || a[said].word.spelling.bytes().ends_with(b"ing"));
    (is_present && !is_event && a[said].is_matched())
        .then_some((Kind::Time, [at..at + 1, other..other + 1]))
}

/// `owned a boat` against `owns a boat`. `crashed` and `crashes` tell of one event.
fn past_habit(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let (other, Relation::Equal) = a[at].link.filter(|_| a[at].is_past())? else {
        return None;
    };
    let other = usize::from(other);
    // The tense of `has lived` or `had left` is not that of one word.
    let stands_alone = |side: &[Node], verb: usize| {
        let is_helper = |node: &Node| (WordClass::Be..=WordClass::Modal).contains(&node.class);
        let is_full = |node: &&Node| !matches!(node.class, WordClass::Filler | WordClass::Negator);
        let before = side[..verb].iter().rfind(is_full);
        let after = side[verb + 1..].iter().find(is_full);
        before.is_some_and(|it| {
            !is_helper(it) && !matches!(it.class, WordClass::Article | WordClass::Preposition)
        }) && after.is_some_and(|it| {
            side[verb].word.key != key::HAVE || !it.word.is_past && !is_helper(it)
        })
    };
    let is_present = !b[other].is_past() && !b[other].word.spelling.bytes().ends_with(b"ing");
    (is_present && is_state(&a[at]) && stands_alone(a, at) && stands_alone(b, other))
        .then_some((Kind::Time, [at..at + 1, other..other + 1]))
}

/// The `by` at `at` gives a step where `to` gives a level, a doer where `to` gives a receiver, and
/// a deadline where `on` gives a date.
fn other_than_by(
    a: &[Node<'_>],
    b: &[Node<'_>],
    at: usize,
    overlap: ContentOverlap,
) -> SlotConflict {
    let other = rival(a, b, at)?;
    let next = a.get(at + 1).filter(|next| next.is_matched())?;
    let is_time = next.class == WordClass::Time || clock(next.word.spelling.as_str()).is_some();
    let kind = match b[other].word.key {
        key::TO if next.class == WordClass::Number || overlap.is_complete() => Kind::Roles,
        key::ON | key::AT if is_time && overlap.is_complete() => Kind::Time,
        _ => return None,
    };
    Some((kind, [at..at + 2, other..b.len().min(other + 2)]))
}

/// `6 + 3` against `6 - 3`, whose dash is read as punctuation.
fn lone_operator(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let operand = |at: usize| {
        a.get(at)
            .filter(|node| node.class == WordClass::Number)?
            .partner()
    };
    let (first, second) = (operand(at.checked_sub(1)?)?, operand(at + 1)?);
    (second == first + 1 && b[second].has(mark::PAUSE | mark::GLUED))
        .then_some((Kind::Antonym, [at - 1..at + 2, first..second + 1]))
}

/// `two days ago` against `in two days`.
fn ago(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let start = at.checked_sub(2)?;
    let other = a[start]
        .partner()
        .filter(|&other| other > 0 && b[other - 1].word.key == key::IN)?;
    Some((
        Kind::Time,
        [start..at + 1, other - 1..b.len().min(other + 2)],
    ))
}

/// Whether the number at `at` is a lower or an upper bound, and the word that makes it one.
#[inline]
pub(crate) fn bound(side: &[Node<'_>], at: usize) -> Option<(Cue, usize)> {
    let node = &side[at];
    (node.class == WordClass::Number && node.word.is_number).then_some(node.word.value)??;
    let is_link = |node: &Node| {
        matches!(
            node.class,
            WordClass::Article | WordClass::Filler | WordClass::Currency
        ) || node.word.key == key::THAN
            || node.word.key == key::OF
    };
    let before = (at.saturating_sub(4)..at)
        .rev()
        .find(|&at| !is_link(&side[at]));
    if let Some(to @ 1..) = before
        && side[to].word.key == key::TO
        && side[to - 1].word.key == key::UP
    {
        return Some((Cue::Below, to - 1));
    }
    let or = (at + 1..side.len())
        .take(2)
        .find(|&at| side[at].class == WordClass::And);
    let after = or.map(|or| or + 1).filter(|&at| {
        side.get(at + 1)
            .is_none_or(|next| next.word.key != key::THAN && next.class != WordClass::Number)
    });
    [before, after].into_iter().flatten().find_map(|at| {
        let cues = Cues::of(cues::name(side.get(at)?.word))?;
        Some((cues.first(Cue::Above..=Cue::Below)?, at))
    })
}

/// `over 5 kg` against `less than 5 kg`.
fn other_bound(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let (own, here) = bound(a, at)?;
    let other = a[at].partner()?;
    let (theirs, there) = bound(b, other)?;
    let is_new = a[here].link.is_none() && b[there].link.is_none();
    let is_denied = |side: &[Node], at: usize| {
        side[at.saturating_sub(4)..at]
            .iter()
            .any(|node| node.class == WordClass::Negator)
    };
    let span = |x: usize, y: usize| x.min(y)..x.max(y) + 1;
    (is_new && own != theirs && is_denied(a, here) == is_denied(b, there))
        .then(|| (Kind::Antonym, [span(here, at), span(there, other)]))
}

/// `Mill Street` against `Mill Road`: in a name, a similar word or a synonym makes another name.
fn other_name(a: &[Node<'_>], b: &[Node<'_>], at: usize) -> SlotConflict {
    let (other, relation @ (Relation::Similar | Relation::Synonym)) = a[at].link? else {
        return None;
    };
    let (before, other) = (at.checked_sub(1)?, usize::from(other));
    let follows = a[before].is_matched() && a[before].partner() == other.checked_sub(1);
    let is_name = |node: &Node| {
        // `Holland` is `Netherlands`.
        let is_alias = relation == Relation::Synonym && node.word.is_name();
        node.has(mark::NAME) && node.has(mark::CAPITAL) && !node.has(mark::PAUSE) && !is_alias
    };
    let is_cut_short = a[at].word.spelling.initial() == b[other].word.spelling.initial();
    (follows
        && !is_cut_short
        && (a[before].has(mark::CAPITAL) || a[before].class == WordClass::Number)
        && is_name(&a[at])
        && is_name(&b[other]))
    .then(|| (Kind::Name, [before..at + 1, other - 1..other + 1]))
}

#[cfg(test)]
mod tests {
    use crate::measures::same::cases::check_conflicts;
    use crate::measures::same::linker::links::Kind;

    #[test]
    fn the_future_is_not_the_past() {
        check_conflicts(
            Kind::Time,
            &[
                "The ferry will sail | The ferry sailed",
                "We used to brew beer | We brew beer",
            ],
            &["The lid will not open | The lid did not open"],
        );
    }

    #[test]
    fn a_past_state_no_longer_holds() {
        check_conflicts(
            Kind::Time,
            &[
                "She was a pilot | She is a pilot",
                "He owned a mill | He owns a mill",
            ],
            &["The card was declined | The card is declined"],
        );
    }

    #[test]
    fn no_synonym_stands_in_a_name() {
        check_conflicts(
            Kind::Name,
            &[
                "Rooms at the Harbour Film club | Rooms at the Harbour Movie club",
                "Update the Nova 2 Picture plugin | Update the Nova 2 Image plugin",
            ],
            &["Join the film club | Join the movie club"],
        );
    }

    #[test]
    fn by_gives_a_step() {
        check_conflicts(
            Kind::Roles,
            &["Raise the limit by 10 | Raise the limit to 10"],
            &["We paid by card | We paid with card"],
        );
    }

    #[test]
    fn a_deadline_or_a_time_ago_is_no_date() {
        check_conflicts(
            Kind::Time,
            &[
                "Pay by Monday | Pay on Monday",
                "It ships in two days | It ships two days ago",
            ],
            &[],
        );
    }

    #[test]
    fn bounds_and_operators_must_agree() {
        check_conflicts(
            Kind::Antonym,
            &[
                "Parcels over 5 kg | Parcels less than 5 kg",
                "What is 6 + 3? | What is 6 - 3?",
            ],
            &["Parcels over 5 kg | Parcels more than 5 kg"],
        );
    }
}
