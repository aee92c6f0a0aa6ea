//! Differences in what two texts do: state, command, or ask for one kind of answer or another.

use super::{Change, Difference, Reason, Register, Visitor};
use crate::analysis::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::inputs::{Inputs, input};
use crate::measures::same::linker::cues::{Cue, Cues};
use crate::measures::same::linker::frames::FIGURE;
use crate::measures::same::linker::links::{Inflection, Links, Node, Relation};
use crate::measures::same::rules::questions;

/// A speech act (Searle, 1969), as far as a text's first words show it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Act {
    /// No finite verb, as in a title.
    Phrase,
    Statement,
    /// A statement that something is not so.
    Complaint,
    Command,
    Request,
    /// `How do I`, `May I` and `Must I`.
    Method,
    Leave,
    Necessity,
    /// A question that yes or no answers, one for a reason, and one for any other fact.
    Whether,
    Why,
    Fact,
}

impl Act {
    /// Whether it asks for a deed or an answer.
    pub fn asks(self) -> bool {
        !matches!(self, Self::Phrase | Self::Statement | Self::Complaint)
    }

    pub fn of(links: &Links<'_>, side: usize) -> Self {
        let (frame, nodes) = (&links.framings[side], &links.sides[side]);
        let is_finite = |node: &Node| {
            matches!(
                node.class,
                WordClass::Be | WordClass::Auxiliary | WordClass::Modal
            ) || node.is_past()
        };
        match frame.question {
            Some(key::WHY) => Self::Why,
            _ if frame.cues.has(Cue::Method) => Self::Method,
            Some(_) => Self::Fact,
            None if frame.cues.has(Cue::Necessity) => Self::Necessity,
            None if frame.cues.has(Cue::Leave) => Self::Leave,
            None if frame.asks_whether => Self::Whether,
            None if !frame.is_statement() => Self::Request,
            None if opens_with_bare_verb(nodes) => Self::Command,
            None if nodes.iter().any(Node::denies) => Self::Complaint,
            None if nodes.iter().any(is_finite) => Self::Statement,
            None => Self::Phrase,
        }
    }
}

fn opens_with_bare_verb(nodes: &[Node<'_>]) -> bool {
    let mut words = nodes.iter().filter(|node| node.class != WordClass::Filler);
    let is_object = |it: &Node| matches!(it.class, WordClass::Article | WordClass::Pronoun);
    words.next().is_some_and(|first| {
        (WordClass::Word..=WordClass::Mutual).contains(&first.class)
            && first.word.part != PartOfSpeech::Adverb
            && first.ending() == Inflection::Bare
            && (first.word.part == PartOfSpeech::Verb || words.next().is_some_and(is_object))
    })
}

/// Whether the other text lacks a verb in the place of the one that opens this command.
fn lacks_its_verb(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = links.from(side);
    let first = |nodes: &[Node]| nodes.iter().position(|it| it.class != WordClass::Filler);
    let link = first(own).and_then(|at| own[at].link);
    link.is_some_and(|(at, relation)| {
        let is_noun =
            relation != Relation::Equal && other[usize::from(at)].word.part == PartOfSpeech::Noun;
        is_noun || first(other) != Some(at.into())
    })
}

pub(super) fn visit(
    links: &Links<'_>,
    (acts, register): ([Act; 2], Register),
    is_reordered: bool,
    visitor: &mut impl Visitor,
) -> Option<()> {
    let [x, y] = &links.framings;
    let nodes = || links.sides.iter().flatten();
    let own_frames = || nodes().filter(|node| node.is_frame && node.link.is_none());
    if x == y && acts[0] == acts[1] && own_frames().next().is_none() {
        return Some(());
    }
    let questions = [x, y].map(|frame| frame.question.map_or(0, |word| word.0));
    let marked = (links.sides.each_ref()).map(|it| it.iter().any(|node| node.has(mark::ASKS)));
    let either = |test: fn(&Links<'_>, usize) -> bool| test(links, 0) || test(links, 1);
    let (asks_more, asks_otherwise) = (
        either(questions::asks_for_more),
        either(questions::asks_otherwise),
    );
    let is_pair = |one: &[Act], other: &[Act], side: usize| {
        one.contains(&acts[side]) && other.contains(&acts[1 - side])
    };
    // `Play my list` against `What is on my list?`, though `Show my list` asks the same.
    let orders_a_deed = |side: usize| {
        let verb = links.sides[side]
            .iter()
            .find(|it| it.class != WordClass::Filler);
        is_pair(
            &[Act::Command, Act::Request],
            &[Act::Fact, Act::Whether],
            side,
        ) && !links.framings[side].cues.has(Cue::Inquiry)
            && opens_with_bare_verb(&links.sides[side])
            && verb
                .is_some_and(|verb| !Cues::of(verb.word.key).is_some_and(|it| it.has(Cue::Light)))
    };
    // `It is a local file` against `Local file`, which only names what the other claims.
    let is_label = |side: usize| is_reordered && is_pair(&[Act::Phrase], &[Act::Statement], side);
    // `Approve a loan` against `Approval of the loan`. Only someone who speaks may mean one by the other.
    let names_a_deed = |side: usize| {
        !register.is_conversation
            && is_pair(&[Act::Command], &[Act::Phrase], side)
            && lacks_its_verb(links, side)
    };
    let asks_again = x.asks.max(y.asks) > x.asks.min(y.asks).max(1) && x.wanted != y.wanted;
    // `How many` against `which`, or `do I` against `what do I`.
    let asks_a_figure = (x.wanted ^ y.wanted) & FIGURE != 0 && acts == [Act::Fact; 2];
    let is_closed = |side: usize| {
        is_pair(
            &[Act::Whether, Act::Leave, Act::Necessity],
            &[Act::Fact],
            side,
        )
    };
    let reason = if asks_more
        || asks_otherwise
        || (0..2).any(orders_a_deed)
        || (0..2).any(names_a_deed)
    {
        Reason::Contrary
    } else if asks_again || asks_a_figure || (0..2).any(|side| is_label(side) || is_closed(side)) {
        Reason::Lacking
    } else {
        Reason::Good
    };
    let mut inputs = Inputs::default();
    inputs
        .start(input!("mood"))
        .either_way(input!("moods"), acts[0] as u64, acts[1] as u64)
        .either_way(input!("questions"), questions[0], questions[1])
        .flag(input!("one act"), acts[0] == acts[1])
        .flag(input!("one question mark"), marked[0] != marked[1])
        .flag(input!("one states"), x.is_statement() != y.is_statement())
        .root(
            input!("more asks"),
            x.asks.max(1).abs_diff(y.asks.max(1)).into(),
        )
        .root(
            input!("more wanted"),
            (x.wanted ^ y.wanted).count_ones() as f32,
        )
        .flag(input!("asks for more"), asks_more)
        .flag(input!("asks otherwise"), asks_otherwise);
    for cue in x.cues.in_either_alone(y.cues).iter() {
        inputs.category(input!("own cue"), cue as u64);
    }
    for node in own_frames().take(8) {
        inputs.word(input!("own frame word"), node.word.key);
    }
    visitor(Difference::overall(Change::Mood).because(reason), &inputs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measures::same::cases::check;

    #[test]
    fn a_command_is_not_the_name_of_what_it_orders() {
        let cases = [
            ("Approve a loan | Approval of the loan", true),
            ("Delete the folder | The folder to delete", true),
            ("Approve a loan | Approves a loan", false),
            ("Delete the folder | Removes the folder", false),
        ];
        check(&cases, |it| lacks_its_verb(it.links, 0));
    }
}
