//! Roles that are exchanged though no blocks cross, because the words that mark them have moved.

use super::blocks::marker;
use super::findings::ContentOverlap;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::links::Node;

/// The places in `a` of the two things that have exchanged roles.
pub(crate) fn swapped(
    a: &[Node<'_>],
    b: &[Node<'_>],
    overlap: ContentOverlap,
) -> Option<[usize; 2]> {
    swapped_markers(a, b)
        .or_else(|| swapped_voice(a, b))
        .or_else(|| overlap.is_complete().then(|| swapped_speaker(a, b))?)
}

/// `from A to B` against `to A from B`.
fn swapped_markers(a: &[Node<'_>], b: &[Node<'_>]) -> Option<[usize; 2]> {
    let marked = |at: usize| {
        let other = a[at].partner().filter(|_| a[at].class.is_argument())?;
        Some([marker(a, &(at..at + 1))?, marker(b, &(other..other + 1))?])
    };
    let is_direction =
        |node: &Node| [key::FROM, key::TO, key::INTO, key::BY].contains(&node.word.key);
    (0..a.len())
        .filter(|&at| a[at].class == WordClass::Preposition && is_direction(&a[at]))
        .find_map(|marker| {
            let (at, [x, y]) = (marker + 1..a.len())
                .take(3)
                .find_map(|at| Some((at, marked(at)?)))?;
            let mut near = at.saturating_sub(8)..a.len().min(at + 8);
            let other = near.find(|&other| x != y && marked(other) == Some([y, x]))?;
            Some([at.min(other), at.max(other)])
        })
}

/// `A hit B` against `A was hit by B`, or the headline `A hit by B`.
fn swapped_voice(a: &[Node<'_>], b: &[Node<'_>]) -> Option<[usize; 2]> {
    let is_passive = |side: &[Node], verb: usize| {
        side.get(verb + 1)
            .is_some_and(|node| node.word.key == key::BY && node.link.is_none())
            && (side[verb.saturating_sub(3)..verb]
                .iter()
                .any(|node| node.class == WordClass::Be)
                || side[verb].is_past() && verb > 0 && side[verb - 1].class.is_content())
    };
    let is_active = |side: &[Node], verb: usize| {
        side.get(verb + 1)
            .is_some_and(|node| node.class != WordClass::Preposition)
            && (verb == 0 || side[verb - 1].class != WordClass::Be || !side[verb].word.is_past)
    };
    (0..a.len()).find_map(|verb| {
        let other = a[verb]
            .partner()
            .filter(|_| a[verb].class == WordClass::Word)?;
        if !(is_passive(a, verb) && is_active(b, other)
            || is_passive(b, other) && is_active(a, verb))
        {
            return None;
        }
        let is_linked = |&at: &usize| a[at].class.is_argument() && a[at].link.is_some();
        let (first, second) = (
            (0..verb).rev().find(is_linked)?,
            (verb + 1..a.len()).find(is_linked)?,
        );
        (a[first].partner()? < other && a[second].partner()? > other).then_some([first, second])
    })
}

/// `I got it from my son` against `My son got it from me`, where no two blocks cross, since `I`,
/// `my` and `me` are one word.
fn swapped_speaker(a: &[Node<'_>], b: &[Node<'_>]) -> Option<[usize; 2]> {
    let is_person = |side: &[Node], at: usize| {
        side.get(at)
            .is_some_and(|it| it.class == WordClass::Pronoun && it.word.key != key::IT)
            && side
                .get(at + 1)
                .is_none_or(|next| !next.class.is_argument())
    };
    // The thing that follows the marker in `own`, if in `other` it comes first and a person follows.
    let displaced = |own: &[Node], other: &[Node], marker: usize| {
        let there = own[marker]
            .partner()
            .filter(|&it| is_person(other, it + 1))?;
        let thing = (marker + 1..own.len())
            .take(2)
            .find(|&at| own[at].class.is_content())?;
        let subject = other.iter().position(|node| node.class.is_content())?;
        (own[thing].partner() == Some(subject) && subject + 1 < there).then_some((thing, subject))
    };
    (0..a.len())
        .filter(|&at| [key::FROM, key::TO].contains(&a[at].word.key) && a[at].is_matched())
        .find_map(|at| match displaced(a, b, at) {
            Some((thing, _)) => Some([at, thing]),
            None => displaced(b, a, a[at].partner()?).map(|(_, subject)| [subject, at]),
        })
}

#[cfg(test)]
mod tests {
    use crate::measures::same::cases::check_conflicts;
    use crate::measures::same::linker::links::Kind;

    #[test]
    fn markers_may_not_change_places() {
        check_conflicts(
            Kind::Roles,
            &[
                "Trains from Hull to Bath | Trains to Hull from Bath",
                "The fox chased the hen | The fox was chased by the hen",
                "I got a letter from my son | My son got a letter from me",
            ],
            &["The fox chased the hen | The hen was chased by the fox"],
        );
    }
}
