//! Finds the words that only frame a text, and what kind of answer the rest asks for.

use super::cues::{self, Cue, Cues};
use super::links::{Frame, Node};
use crate::analysis::mark;
use crate::analysis::passages::WHOLE;
use crate::lexicon::word_lists::{WordClass, key};
use crate::text::Key;
use std::sync::OnceLock;

/// The bit of [`Frame::wanted`] for `how much` and `how many`.
pub(crate) const FIGURE: u8 = 16;

#[inline]
fn opens_clause(nodes: &[Node<'_>], at: usize) -> bool {
    nodes
        .get(at)
        .is_none_or(|node| node.has(mark::START | mark::PAUSE | mark::OPENS))
}

/// The longest frame that starts at `at`, and where it ends. Fillers may stand inside it.
#[inline]
fn frame(nodes: &[Node<'_>], at: usize, is_first: bool) -> Option<(Cue, usize)> {
    let (mut chain, mut end, mut longest) = (cues::name(nodes[at].word), at + 1, None);
    while let Some(cues) = Cues::of(chain) {
        let skipped = nodes[end..]
            .iter()
            .take_while(|node| node.class == WordClass::Filler && !node.has(mark::START))
            .count();
        let is_whole = opens_clause(nodes, end) || opens_clause(nodes, end + skipped);
        let least = if is_first {
            Cue::Greeting
        } else {
            Cue::Politeness
        };
        let whole = cues
            .first(least.max(Cue::Assent)..=Cue::Politeness)
            .filter(|&cue| is_whole || cue == Cue::Politeness);
        let cue = whole
            .filter(|&cue| cue < Cue::Politeness)
            .or(cues.first(least..=Cue::Hedge))
            .or(whole);
        let is_asked = |node: &Node| {
            node.class == WordClass::Question || [key::IF, key::WHETHER].contains(&node.word.key)
        };
        let cue =
            cue.filter(|&cue| cue != Cue::Doubt || nodes.get(end + skipped).is_some_and(is_asked));
        longest = cue.map(|cue| (cue, end)).or(longest);
        let Some(next) = nodes
            .get(end + skipped)
            .filter(|next| !next.has(mark::START))
        else {
            break;
        };
        (chain, end) = (chain.and(cues::name(next.word)), end + skipped + 1);
    }
    longest
}

/// Whether the question word at `at` asks. In `When it rains, it leaks` it does not.
fn opens_question(nodes: &[Node<'_>], at: usize, is_first: bool) -> bool {
    let before = at.checked_sub(1).map(|at| &nodes[at]);
    if !is_first {
        return at < 4 && before.is_some_and(|node| node.class == WordClass::Preposition);
    }
    let is_subject = |node: &Node| {
        node.class.is_content() || matches!(node.class, WordClass::Pronoun | WordClass::Article)
    };
    let is_clause = [key::WHEN, key::WHERE].contains(&nodes[at].word.key)
        && nodes.get(at + 1).is_some_and(is_subject);
    let is_relative = [key::WHO, key::WHAT].contains(&nodes[at].word.key)
        && at > 0
        && !nodes[at].has(mark::START)
        && nodes[at].has(mark::PAUSE)
        && !nodes[at..].iter().any(|node| node.has(mark::ASKS));
    !(is_clause || is_relative) || before.is_some_and(|node| node.is_frame)
}

fn note_question(word: Key, framing: &mut Frame) {
    framing.question = framing.question.or(Some(word));
    framing.asks_openly |= word == key::WHAT || word == key::HOW;
    framing.wanted |= match word {
        // `How long will it take?` asks when it will be done.
        key::WHEN | key::HOW_LONG | key::HOW_OFTEN => 1,
        key::WHERE => 2,
        key::WHO => 4,
        key::WHY => 8,
        key::HOW_MUCH => FIGURE,
        _ => 0,
    };
}

/// The frames of a whole text, which are found for the first pair that needs them.
pub(crate) type KnownFrames = OnceLock<(Frame, u128)>;

/// Makes the words of each frame weightless fillers. `known` is for a passage that is a whole text.
pub(crate) fn apply(nodes: &mut [Node<'_>], known: Option<&KnownFrames>) -> Frame {
    const _: () = assert!(WHOLE <= u128::BITS as usize);
    let Some(known) = known.filter(|_| nodes.len() <= WHOLE) else {
        return find(nodes);
    };
    let &(frame, mut places) = known.get_or_init(|| {
        let frame = find(nodes);
        let framed = nodes.iter().rev().map(|node| u128::from(node.is_frame));
        (frame, framed.fold(0, |places, bit| places << 1 | bit))
    });
    while places != 0 {
        set_aside(&mut nodes[places.trailing_zeros() as usize]);
        places &= places - 1;
    }
    frame
}

fn set_aside(node: &mut Node<'_>) {
    (node.class, node.weight, node.is_frame) = (WordClass::Filler, 0.0, true);
}

fn find(nodes: &mut [Node<'_>]) -> Frame {
    let (mut framing, mut at, mut is_first, mut has_asked) = (Frame::default(), 0, true, false);
    while at < nodes.len() {
        let node = nodes[at];
        is_first |= opens_clause(nodes, at);
        has_asked &= !node.has(mark::START);
        let may_frame = is_first || node.class == WordClass::Filler || node.word.key == key::FOR;
        let found = (may_frame && !node.has(mark::LITERAL))
            .then(|| frame(nodes, at, is_first))
            .flatten();
        let asks = match found {
            Some((cue, end)) => {
                framing.cues.add(cue);
                nodes[at..end].iter_mut().for_each(set_aside);
                at = end;
                framing.asks_openly |= cue == Cue::Method;
                (Cue::Request..=Cue::Doubt).contains(&cue) || node.word.key == key::PLEASE
            }
            None => {
                let is_question =
                    node.class == WordClass::Question && opens_question(nodes, at, is_first);
                if is_question {
                    note_question(node.word.key, &mut framing);
                    has_asked &= at == 0 || nodes[at - 1].class != WordClass::And;
                }
                let is_inverted = is_first
                    && matches!(
                        node.class,
                        WordClass::Be | WordClass::Auxiliary | WordClass::Modal
                    )
                    && node.word.key != key::THERE
                    && nodes
                        .get(at + 1)
                        .is_some_and(|next| next.class != WordClass::Negator);
                framing.asks_whether |= is_inverted;
                is_first =
                    is_first && node.class == WordClass::Filler || node.class == WordClass::And;
                at += 1;
                is_question || is_inverted || node.has(mark::ASKS)
            }
        };
        framing.asks = framing.asks.saturating_add((asks && !has_asked).into());
        has_asked |= asks;
    }
    framing
}

/// Where a frame is all that a text has, it is what the text says: `Thanks` is not `Hello`.
pub(crate) fn restore_if_alone(sides: [&mut [Node<'_>]; 2], framings: &[Frame; 2]) {
    let is_bare = sides
        .each_ref()
        .map(|side| side.iter().all(|node| node.class == WordClass::Filler));
    let is_salute = |it: &Frame| it.cues.first(Cue::Request..=Cue::Plea).is_none();
    let are_alike = is_bare == [true; 2]
        && framings[0].cues == framings[1].cues
        && is_salute(&framings[0])
        && sides
            .iter()
            .all(|side| side.iter().all(|node| node.is_frame));
    if is_bare.contains(&true) && !are_alike && sides.iter().all(|side| !side.is_empty()) {
        for node in sides.into_iter().flatten() {
            let class = if node.word.class == WordClass::Filler {
                WordClass::Word
            } else {
                node.word.class
            };
            (node.class, node.weight, node.is_frame) = (class, node.word.importance, false);
        }
    }
}

#[cfg(test)]
mod tests {

    use crate::measures::same::cases::check;

    #[test]
    fn greetings_and_ways_of_asking_are_frames() {
        let cases = [
            ("Hello, could you water the plants | Water it", 3),
            ("I would like to water the plants, thanks | Water it", 4),
            ("You water the plants | Water it", 0),
            ("Thanks | Hello", 0),
        ];
        check(&cases, |it| {
            it.links.sides[0]
                .iter()
                .filter(|node| node.is_frame)
                .count()
        });
    }
}
