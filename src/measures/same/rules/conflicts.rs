//! Differences that settle the matter: two things that exclude each other in the same slot.

use super::findings::{ContentOverlap, Findings};
use super::parses::ParseRole;
use super::{negation, roles, slots};
use crate::analysis::mark;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::links::{Kind, Links, Node, Relation, slot};
use std::ops::Range;

/// Finds the conflicts. Opposites that cancel out, as in `not open` and `closed`, become synonyms.
pub(crate) fn find(
    links: &mut Links<'_>,
    parses: Option<[&[ParseRole]; 2]>,
    findings: &mut Findings,
) {
    let overlap = ContentOverlap::of(links);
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
    slots::find(links, overlap, findings);
}

/// The kind of conflict between two opposed words, if they stand firmly enough in one slot.
fn confirm(
    kind: Kind,
    a: &[Node<'_>],
    b: &[Node<'_>],
    (i, j): (usize, usize),
    overlap: ContentOverlap,
) -> Option<Kind> {
    let (x, y) = (&a[i], &b[j]);
    let [left, right] = slot(a, b, i, j);
    let is_tight = left + right == 4;
    let is_placed = left + right >= 2 || overlap.is_complete();
    let class_at = |at: usize| a.get(at).map(|node| node.class);
    let is_about_time = matches!(class_at(i + 1), Some(WordClass::Time | WordClass::Unit));
    let has = |key| x.word.key == key || y.word.key == key;
    let holds = match (kind, x.class.min(y.class)) {
        (Kind::Antonym | Kind::Time, _) if has(key::NEXT) || has(key::LAST) => {
            return match is_about_time {
                true => (right == 2).then_some(Kind::Time),
                false => (is_placed && !has(key::THIS)).then_some(kind),
            };
        }
        (Kind::Antonym, WordClass::Preposition) if has(key::FROM) => {
            return (right > 0 && overlap.is_nearly_complete()).then_some(Kind::Roles);
        }
        (Kind::Number, WordClass::Article) => {
            let is_plural =
                |side: &[Node], at: usize| side.get(at + 1).map(|n| n.word.form != n.word.lemma);
            right == 2 && overlap.is_complete() && is_plural(a, i) != is_plural(b, j)
        }
        (Kind::Name, _) if !x.has(mark::NAME) && !y.has(mark::NAME) => is_tight,
        (Kind::Antonym, WordClass::Modal) => is_tight && !overlap.is_question,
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
            .is_some_and(|n| matches!(n.class, WordClass::Unit | WordClass::Currency))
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
    } else if is_unit(at) && at > 0 && side[at - 1].class == WordClass::Number {
        at - 1..at + 1
    } else {
        at..at + 1 + usize::from(is_unit(at + 1))
    }
}

#[cfg(test)]
mod tests {
    use crate::measures::same::cases::check_conflicts;
    use crate::measures::same::linker::links::Kind;

    #[test]
    fn opposites_conflict_in_one_slot() {
        check_conflicts(
            Kind::Antonym,
            &[
                "Paint it red | Paint it blue",
                "The tank is full | The tank is empty",
            ],
            &["The tank is full | Buy an empty notebook"],
        );
    }

    #[test]
    fn numbers_and_units_conflict() {
        check_conflicts(
            Kind::Number,
            &["Add 2 eggs | Add 3 eggs", "It weighs 4 kg | It weighs 4 lb"],
            &["Add two large eggs | Add 2 eggs"],
        );
    }

    #[test]
    fn days_conflict() {
        check_conflicts(
            Kind::Time,
            &[
                "Come on Monday | Come on Friday",
                "Come next week | Come last week",
            ],
            &[],
        );
    }

    #[test]
    fn names_conflict() {
        check_conflicts(
            Kind::Name,
            &["Fly to Oslo | Fly to Lima"],
            &["Food from India | Indian food"],
        );
    }
}
