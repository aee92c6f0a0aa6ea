//! What is true of two texts together. The same difference costs more between two program messages
//! than between two pleas for help.

use super::mood::Act;
use super::reasons::Register;
use crate::analysis::{cosine, mark};
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::inputs::{Inputs, input};
use crate::measures::same::linker::cues::Cue;
use crate::measures::same::linker::links::{Links, Node};
use crate::measures::same::rules::findings::Findings;
use smallvec::SmallVec;

/// What the differences of a pair are seen against.
pub(crate) struct Context<'a> {
    /// The direction of each text, and of its content words that have no equal.
    pub pooled: [&'a Direction; 2],
    pub rest: [Option<Direction>; 2],
    /// The weight of each text's content words that have no partner.
    pub unlinked: [f32; 2],
    pub register: Register,
    pub acts: [Act; 2],
    /// How many content words, and how many function words, have no sure partner.
    differing: [u64; 2],
}

pub(super) fn cosine_of(a: &Direction, b: &Direction) -> f32 {
    cosine(kernel::dot(a, b))
}

fn weight(nodes: &[Node<'_>], counts: impl Fn(&Node<'_>) -> bool) -> f32 {
    let counted = nodes.iter().filter(|node| counts(node));
    counted.map(|node| node.weight).sum()
}

fn is_speaker(node: &Node<'_>) -> bool {
    [key::I, key::WE, key::YOU].contains(&node.word.key)
}

impl<'a> Context<'a> {
    pub fn of(links: &Links<'_>, pooled: [&'a Direction; 2]) -> Self {
        let sides = links.sides.each_ref();
        let rest = sides.map(|nodes| {
            let differs = |node: &&Node| node.class.is_content() && node.gap() > 0.0;
            let mut parts = SmallVec::<[_; 32]>::new();
            parts.extend((nodes.iter().filter(differs)).map(|it| (&*it.word.direction, it.weight)));
            match parts[..] {
                [] => None,
                [(only, _)] => Some(*only),
                _ => Some(kernel::blend(&parts).0),
            }
        });
        let acts = [0, 1].map(|side| Act::of(links, side));
        let nodes = || sides.iter().copied().flatten();
        let differing = [true, false].map(|is_content| {
            let own = nodes().filter(|node| !node.is_frame && !node.is_matched());
            own.filter(|it| it.class.is_content() == is_content).count() as u64
        });
        let only_tell = acts
            .iter()
            .all(|act| matches!(act, Act::Phrase | Act::Statement));
        let speaks =
            |it: &Node| it.is_frame || it.word.key == key::I || !only_tell && is_speaker(it);
        let register = Register {
            is_conversation: nodes().any(speaks),
            is_minimal_pair: differing[0] <= 2 && differing[1] <= 2,
        };
        Self {
            register,
            acts,
            differing,
            pooled,
            rest,
            unlinked: sides.map(|nodes| weight(nodes, |node| node.is_left_over())),
        }
    }

    /// The inputs that every difference of the pair shares.
    pub fn describe(&self, links: &Links<'_>, findings: &Findings, inputs: &mut Inputs) {
        let (a, b) = links.from(0);
        let shared = weight(a, |node| node.gap() == 0.0);
        let whole = (weight(a, |_| true) + weight(b, |_| true)) / 2.0;
        let count = |test: fn(&Node<'_>) -> bool| {
            let found = a.iter().filter(|node| node.is_matched() && test(node));
            found.count() as f32
        };
        let texts_with = |test: fn(&Node<'_>) -> bool| {
            let found = links.sides.iter().filter(|nodes| nodes.iter().any(test));
            found.count() as u64
        };
        let is_code = |node: &Node| node.has(mark::LITERAL) || node.class == WordClass::Sign;
        let is_due = |node: &Node| [key::SHOULD, key::MUST].contains(&node.word.key);
        let [x, y] = self.acts.map(|act| act as u64);
        let starts = |nodes: &[Node]| nodes.iter().filter(|it| it.has(mark::START)).count();
        inputs
            .start(input!("context"))
            .either_way(input!("acts"), x, y)
            .root(input!("shared"), shared / 4.0)
            .value(input!("shared share"), shared / whole.max(1e-3))
            .root(input!("length"), (a.len() + b.len()) as f32 / 24.0)
            .root(input!("sentences"), (starts(a) + starts(b)) as f32 - 2.0)
            .root(input!("names"), count(|node| node.has(mark::NAME)))
            .root(input!("figures"), count(|it| it.class == WordClass::Number))
            .root(input!("past forms"), count(|node| node.is_past()))
            .root(input!("jargon"), count(|node| !node.word.is_known))
            .category(input!("speakers"), texts_with(is_speaker))
            .category(input!("code"), texts_with(is_code))
            .category(input!("duties"), texts_with(is_due))
            .category(input!("denials"), texts_with(|node| node.denies()))
            .category(
                input!("exclusions"),
                texts_with(|node| node.is(Cue::Exclusion)),
            )
            .category(input!("differing words"), self.differing[0].min(7))
            .category(input!("differing function words"), self.differing[1].min(7))
            .category(input!("framed"), texts_with(|node| node.is_frame))
            .in_order(
                input!("register"),
                self.register.is_conversation.into(),
                self.register.is_minimal_pair.into(),
            )
            .flag(input!("recast"), findings.order.is_explained)
            .flag(input!("one-sided"), a.is_empty() || b.is_empty())
            .root(
                input!("apart"),
                4.0 * (1.0 - cosine_of(self.pooled[0], self.pooled[1])),
            );
        for clash in findings.clashes.iter().take(3) {
            inputs.category(input!("conflict"), clash.kind as u64);
        }
        // The function words that both have show what kind of text it is.
        let is_shared = |node: &&Node| node.gap() == 0.0 && !node.class.is_content();
        for node in a.iter().filter(is_shared).take(8) {
            inputs.word(input!("shared word"), node.word.identity);
        }
        if let [Some(x), Some(y)] = &self.rest {
            inputs
                .flag(input!("both have a rest"), true)
                .value(input!("rests alike"), 2.0 * cosine_of(x, y));
        }
    }
}
