//! Differences for which there can be no reason, though no two words conflict.

use crate::analysis::mark;
use crate::lexicon::word_lists::WordClass;
use crate::measures::same::differences::{Change, Difference};
use crate::measures::same::linker::cues::Cue;
use crate::measures::same::linker::links::{Links, Node};

/// A sentence with so many content words says something of its own.
const FULL_SENTENCE: usize = 4;

/// The first such difference. It keeps the score under one half.
pub(crate) fn find(links: &Links<'_>) -> Option<Difference> {
    let first = |change, rule: fn(&Links<'_>, usize) -> Option<usize>| {
        (0..2).find_map(|side| Some(Difference::at(change, side, rule(links, side)?, None)))
    };
    let figures = own_figure(links, 0).and_then(|own| Some((own, own_figure(links, 1)?)));
    (figures.map(|(own, other)| Difference::at(Change::Replaced, 0, own, Some(other))))
        .or_else(|| first(Change::Unread, unread_word))
        .or_else(|| first(Change::Added, longer_identifier))
        .or_else(|| first(Change::Sentence, lone_sentence))
}

/// A number or code that the other text has in no spelling.
fn own_figure(links: &Links<'_>, side: usize) -> Option<usize> {
    let (a, b) = links.from(side);
    let is_missing = |node: &Node| b.iter().all(|other| other.word.figure != node.word.figure);
    a.iter()
        .position(|node| node.class == WordClass::Number && !node.is_matched() && is_missing(node))
}

/// An emoji or a word of another script that has no equal. In another language, any word that has
/// none or stands elsewhere.
fn unread_word(links: &Links<'_>, side: usize) -> Option<usize> {
    let nodes = &links.sides[side];
    nodes
        .iter()
        .enumerate()
        .position(|(at, node)| match links.is_foreign {
            true => node.partner() != Some(at),
            false => node.class == WordClass::Opaque && node.link.is_none(),
        })
}

/// The `Name` of `getUserName`, against `getUser`.
fn longer_identifier(links: &Links<'_>, side: usize) -> Option<usize> {
    let (a, b) = links.from(side);
    let is_literal = |node: &Node| node.partner().is_some_and(|at| b[at].has(mark::LITERAL));
    let at = a.windows(2).position(|pair| {
        pair[0].item.start == pair[1].item.start
            && pair[0].has(mark::LITERAL)
            && pair[0].link.is_none() != pair[1].link.is_none()
            && pair.iter().any(is_literal)
    })?;
    Some(at + usize::from(a[at].link.is_some()))
}

/// The first word of a sentence, among several, of which the other text has little.
fn lone_sentence(links: &Links<'_>, side: usize) -> Option<usize> {
    let nodes = &links.sides[side];
    let mut start = 0;
    let mut sentences = nodes.chunk_by(|_, next| !next.has(mark::START));
    sentences.find_map(|sentence| {
        let content = || {
            let says_much = |node: &&Node| node.class.is_content() && !node.is(Cue::Light);
            sentence.iter().filter(says_much)
        };
        let said = content().filter(|node| node.is_matched() || node.is_echo());
        let count = content().count();
        start += sentence.len();
        (sentence.len() < nodes.len() && count >= FULL_SENTENCE && 3 * said.count() < count)
            .then_some(start - sentence.len())
    })
}

#[cfg(test)]
mod tests {
    use super::Change::{Added, Replaced, Sentence, Unread};
    use crate::measures::same::cases::check;

    #[test]
    fn some_differences_can_have_no_reason() {
        let cases = [
            (
                "Room 12 is cold | The room is cold on floor 3",
                Some(Replaced),
            ),
            ("Thanks for the tip 👍 | Thanks for the tip", Some(Unread)),
            (
                "Bitte das Fenster aufmachen | Bitte das Fenster zumachen",
                Some(Unread),
            ),
            ("Call readFileName here | Call readFile here", Some(Added)),
            (
                "The soup tasted fine | The soup was fine. Our waiter dropped three plates",
                Some(Sentence),
            ),
            ("The soup tasted fine | The soup was fine. Thanks!", None),
        ];
        check(&cases, |it| it.veto.map(|veto| veto.change));
    }
}
