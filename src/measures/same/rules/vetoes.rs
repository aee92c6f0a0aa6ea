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
        .or_else(|| first(Change::Added, broken_identifier))
        .or_else(|| respelt_literal(links))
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

/// A word of an identifier that the other text lacks, as the `Name` of `getUserName` against
/// `getUser`, or has somewhere else.
fn broken_identifier(links: &Links<'_>, side: usize) -> Option<usize> {
    let (a, b) = links.from(side);
    let at = a.windows(2).position(|pair| {
        let is_one_token = pair[0].item.start == pair[1].item.start && pair[1].has(mark::GLUED);
        pair[0].has(mark::LITERAL)
            && is_one_token
            && match (pair[0].partner(), pair[1].partner()) {
                (Some(first), Some(second)) => (first.min(second) + 1..first.max(second))
                    .any(|between| b[between].class.is_content()),
                (first, second) => first != second,
            }
    })?;
    Some(at + usize::from(a[at].link.is_some()))
}

/// One word in two spellings where the spelling counts: `getUser` and `getUsers`, `"1"` and `"one"`.
fn respelt_literal(links: &Links<'_>) -> Option<Difference> {
    let (a, b) = links.from(0);
    a.iter().enumerate().find_map(|(i, x)| {
        let j = x.partner().filter(|_| x.has(mark::LITERAL))?;
        let (p, q) = (x.word, b[j].word);
        let is_respelt = match x.class {
            WordClass::Word | WordClass::Name => p.form != q.form,
            _ => p.is_number_word() != q.is_number_word(),
        };
        (b[j].has(mark::LITERAL) && p.key == q.key && is_respelt)
            .then(|| Difference::at(Change::Replaced, 0, i, Some(j)))
    })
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
            ("Install MyNotes | Install notes", Some(Added)),
            ("A PyLint guide | A py guide and lint", Some(Added)),
            ("Set maxDepth here | Set the max depth here", None),
            ("Call loadItem here | Call loadItems here", Some(Replaced)),
            (
                "Reply \"2\" to stop | Reply \"two\" to stop",
                Some(Replaced),
            ),
            (
                "The soup tasted fine | The soup was fine. Our waiter dropped three plates",
                Some(Sentence),
            ),
            ("The soup tasted fine | The soup was fine. Thanks!", None),
        ];
        check(&cases, |it| it.veto.map(|veto| veto.change));
    }
}
