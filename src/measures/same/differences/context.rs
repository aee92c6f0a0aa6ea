//! What is true of two texts together. The same difference costs more between two program messages
//! than between two pleas for help.

use super::mood::Act;
use super::reasons::Register;
use super::substance;
use crate::analysis::mark;
use crate::lexicon::kernel::{self, Direction, cosine_of};
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::inputs::{Inputs, input};
use crate::measures::same::linker::cues::Cue;
use crate::measures::same::linker::links::{Links, Node, places};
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
    /// The sums of the tallies' `differing`.
    differing: [u16; 2],
    tallies: [Tally; 2],
}

/// What one pass over the words of a text finds. Few of its tests can be predicted, so none branches.
#[derive(Default)]
struct Tally {
    /// The weight of all its words, of those with an equal, and of the content words with no partner.
    whole: f32,
    shared: f32,
    unlinked: f32,
    /// How many content words, and how many function words, have no sure partner.
    differing: [u16; 2],
    sentences: u16,
    /// Of the words that have a sure partner.
    names: u16,
    figures: u16,
    past_forms: u16,
    jargon: u16,
    has_i: bool,
    has_speaker: bool,
    has_code: bool,
    has_duty: bool,
    has_denial: bool,
    has_exclusion: bool,
    has_frame: bool,
}

impl Tally {
    fn of(nodes: &[Node<'_>]) -> Self {
        let mut it = Self::default();
        for node in nodes {
            let (word, is_matched) = (node.word.key, node.is_matched());
            it.whole += node.weight;
            it.shared += node.weight * f32::from(node.gap() == 0.0);
            it.unlinked += node.weight * f32::from(node.is_left_over());
            let (differs, is_content) = (!node.is_frame & !is_matched, node.class.is_content());
            it.differing[0] += u16::from(differs & is_content);
            it.differing[1] += u16::from(differs & !is_content);
            it.sentences += u16::from(node.has(mark::START));
            it.names += u16::from(is_matched & node.has(mark::NAME));
            it.figures += u16::from(is_matched & (node.class == WordClass::Number));
            it.past_forms += u16::from(is_matched & node.is_past());
            it.jargon += u16::from(is_matched & !node.word.is_known);
            it.has_i |= word == key::I;
            it.has_speaker |= (word == key::I) | (word == key::WE) | (word == key::YOU);
            it.has_code |= node.has(mark::LITERAL) | (node.class == WordClass::Sign);
            it.has_duty |= (word == key::SHOULD) | (word == key::MUST);
            it.has_denial |= node.denies();
            it.has_exclusion |= node.is(Cue::Exclusion);
            it.has_frame |= node.is_frame;
        }
        it
    }
}

/// The direction of the content words that have no equal.
fn rest(nodes: &[Node<'_>]) -> Option<Direction> {
    let places = places(nodes, |it| it.class.is_content() & (it.gap() > 0.0));
    let part = |&at: &u16| &nodes[usize::from(at)];
    match &places[..] {
        [] => None,
        [only] => Some(*part(only).word.direction),
        places => {
            let mut parts = SmallVec::<[_; 32]>::new();
            parts.extend((places.iter().map(part)).map(|it| (&*it.word.direction, it.weight)));
            Some(kernel::blend(&parts).0)
        }
    }
}

impl<'a> Context<'a> {
    #[inline]
    pub fn of(links: &Links<'_>, pooled: [&'a Direction; 2]) -> Self {
        let (a, b) = links.from(0);
        let tallies = [Tally::of(a), Tally::of(b)];
        let acts = [Act::of(links, 0), Act::of(links, 1)];
        let only_tell = acts
            .iter()
            .all(|act| matches!(act, Act::Phrase | Act::Statement));
        let speaks = |it: &Tally| it.has_frame | it.has_i | !only_tell & it.has_speaker;
        let differing = [0, 1].map(|kind| tallies[0].differing[kind] + tallies[1].differing[kind]);
        Self {
            register: Register {
                is_conversation: speaks(&tallies[0]) | speaks(&tallies[1]),
                is_minimal_pair: differing[0].max(differing[1]) <= 2,
                slightness: substance::slightness(links, acts),
            },
            acts,
            pooled,
            rest: [rest(a), rest(b)],
            unlinked: [tallies[0].unlinked, tallies[1].unlinked],
            differing,
            tallies,
        }
    }

    /// The inputs that every difference of the pair shares.
    pub fn describe(&self, links: &Links<'_>, findings: &Findings, inputs: &mut Inputs) {
        let (a, b) = links.from(0);
        let [own, other] = &self.tallies;
        let whole = (own.whole + other.whole) / 2.0;
        let texts_with = |has: fn(&Tally) -> bool| u64::from(has(own)) + u64::from(has(other));
        let [x, y] = self.acts.map(|act| act as u64);
        let [words, function_words] = self.differing.map(|count| count.min(7).into());
        let sentences = f32::from(own.sentences + other.sentences);
        inputs
            .start(input!("context"))
            .either_way(input!("acts"), x, y)
            .root(input!("shared"), own.shared / 4.0)
            .value(input!("shared share"), own.shared / whole.max(1e-3))
            .root(input!("length"), (a.len() + b.len()) as f32 / 24.0)
            .root(input!("sentences"), sentences - 2.0)
            .root(input!("names"), own.names.into())
            .root(input!("figures"), own.figures.into())
            .root(input!("past forms"), own.past_forms.into())
            .root(input!("jargon"), own.jargon.into())
            .category(input!("speakers"), texts_with(|it| it.has_speaker))
            .category(input!("code"), texts_with(|it| it.has_code))
            .category(input!("duties"), texts_with(|it| it.has_duty))
            .category(input!("denials"), texts_with(|it| it.has_denial))
            .category(input!("exclusions"), texts_with(|it| it.has_exclusion))
            .category(input!("differing words"), words)
            .category(input!("differing function words"), function_words)
            .category(input!("framed"), texts_with(|it| it.has_frame))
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
        let shared = places(a, |node| (node.gap() == 0.0) & !node.class.is_content());
        for &at in shared.iter().take(8) {
            inputs.word(input!("shared word"), a[usize::from(at)].word.identity);
        }
        if let [Some(x), Some(y)] = &self.rest {
            inputs
                .flag(input!("both have a rest"), true)
                .value(input!("rests alike"), 2.0 * cosine_of(x, y));
        }
    }
}
