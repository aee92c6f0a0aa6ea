//! What the head is told about a pair. Only `+ - * /` and roots, so every CPU gets the same bits.

use super::findings::{Findings, is_question};
use super::links::{Kind, Links, Node, Relation, slot};
use crate::reading::Part;
use crate::reading::mark;
use crate::reading::{Class, key};

/// How many features a pair has.
pub const FEATURES: usize = 2 * SIDE + PAIR;
const SIDE: usize = 40;
const PAIR: usize = 52;

/// The sums that describe one text's share of the links.
#[derive(Default)]
struct Side {
    weight: f32,
    /// Weight that is missing: by best cosine, by link, and by sure link.
    uncovered: f32,
    unlinked: f32,
    unmatched: f32,
    /// The greatest that one word adds to each of those.
    worst: [f32; 3],
    /// Words with no partner, by class, and plain words by part of speech.
    classes: [f32; Class::COUNT],
    parts: [f32; 5],
    names: f32,
    unknown: f32,
    /// Content words with no partner: in the longest run, before all links, after all links,
    /// and next to a linked content word that they may qualify.
    run: f32,
    head: f32,
    tail: f32,
    qualifiers: f32,
    content: f32,
    sentences: f32,
}

/// How far a link is from saying the same, from 0 to 1.
#[inline]
fn gap(node: &Node<'_>) -> f32 {
    match node.link {
        Some((_, Relation::Equal | Relation::Typo)) => 0.0,
        Some((_, Relation::Synonym)) => 0.25 * (1.0 - node.cosine),
        Some((_, Relation::Similar)) => (1.4 * (1.0 - node.cosine)).min(1.0),
        Some((_, Relation::Opposed(_))) | None => 1.0,
    }
}

impl Side {
    fn of(nodes: &[Node<'_>]) -> Self {
        let mut side = Self::default();
        let mut has_link = false;
        for (at, node) in nodes.iter().enumerate() {
            let weight = node.word.importance;
            side.weight += weight;
            side.content += f32::from(node.class.is_content());
            side.sentences += f32::from(node.has(mark::START));
            if node.link.is_some() && node.class.is_content() {
                (side.tail, has_link) = (0.0, true);
            }
            if matches!(node.link, Some((_, Relation::Equal | Relation::Typo))) {
                continue;
            }
            let missing =
                [1.0 - node.best, gap(node), f32::from(!node.is_matched())].map(|x| x * weight);
            side.uncovered += missing[0];
            side.unlinked += missing[1];
            side.unmatched += missing[2];
            side.worst = std::array::from_fn(|k| side.worst[k].max(missing[k]));
            if node.is_matched() {
                continue;
            }
            side.names += f32::from(node.has(mark::NAME)) * gap(node);
            side.unknown += f32::from(!node.word.is_known) * gap(node);
            side.classes[node.class as usize] += gap(node);
            if node.class == Class::Word {
                side.parts[node.word.part as usize] += gap(node);
            }
            if node.is_left_over() {
                side.tail += 1.0;
                side.run = side.run.max(side.tail);
                side.head += f32::from(!has_link);
                let qualifies = |next: &Node| next.class.is_content() && next.is_matched();
                side.qualifiers += weight * f32::from(nodes.get(at + 1).is_some_and(qualifies));
            }
        }
        side.weight = side.weight.max(1e-3);
        side
    }

    fn features(&self, nodes: &[Node<'_>]) -> [f32; SIDE] {
        let class = |class: Class| self.classes[class as usize];
        let shares = [self.uncovered, self.unlinked, self.unmatched].map(|x| x / self.weight);
        let squares = [
            shares[0],
            shares[1],
            shares[2],
            self.uncovered,
            self.unlinked,
            self.unmatched,
            self.worst[0],
            self.worst[1],
            self.worst[2],
            self.weight,
            self.content,
            nodes.len() as f32,
            self.sentences,
            self.run,
            self.head,
            self.tail,
            self.qualifiers,
            self.names,
            self.unknown,
            self.parts[Part::Noun as usize],
            self.parts[Part::Verb as usize],
            self.parts[Part::Adjective as usize],
            self.parts[Part::Adverb as usize],
            class(Class::Article),
            class(Class::Be) + class(Class::Auxiliary),
            class(Class::Filler),
            class(Class::Modal),
            class(Class::Question),
            class(Class::Preposition),
            class(Class::And),
            class(Class::Negator),
            class(Class::Pronoun),
            class(Class::Quantifier),
            class(Class::Privative) + class(Class::Mutual),
            class(Class::Time) + class(Class::Unit) + class(Class::Currency),
            class(Class::Number),
            class(Class::Sign) + class(Class::Opaque),
            shares[0] * shares[0],
            shares[1] * shares[1],
            is_question(nodes).into(),
        ];
        squares.map(f32::sqrt)
    }
}

/// The features of a pair. Those of the text with more left unlinked come first.
pub(super) fn measure(links: &Links<'_>, findings: &Findings, pooled: f32) -> [f32; FEATURES] {
    let mut out = [0.0; FEATURES];
    let (a, b) = links.from(0);
    let mut sides = [(Side::of(a), a), (Side::of(b), b)];
    if sides[0].0.unlinked < sides[1].0.unlinked {
        sides.swap(0, 1);
    }
    for ((side, nodes), out) in sides.iter().zip(out.as_chunks_mut().0) {
        *out = side.features(nodes);
    }

    let (mut typos, mut synonyms, mut similar, mut opposed, mut inflected) =
        (0.0, 0.0, 0.0, 0.0, 0.0);
    let (mut shared, mut heaviest, mut names, mut numbers, mut bigrams) =
        (0.0, 0_f32, 0.0, 0.0, 0.0);
    let (mut replaced, mut weakest, mut stray, mut retensed) = (0_f32, 0_f32, 0.0, 0.0);
    for (i, node) in a.iter().enumerate() {
        let Some((j, relation)) = node.link else {
            continue;
        };
        let (j, weight) = (usize::from(j), node.word.importance);
        let follows = i > 0 && j > 0 && a[i - 1].partner() == Some(j - 1);
        let precedes = a
            .get(i + 1)
            .is_some_and(|next| next.partner() == Some(j + 1));
        bigrams += f32::from(follows);
        stray += f32::from(!follows && !precedes && node.class.is_content());
        match relation {
            Relation::Equal => {
                shared += weight;
                heaviest = heaviest.max(weight);
                names += f32::from(node.has(mark::NAME) || b[j].has(mark::NAME));
                numbers += f32::from(node.class == Class::Number);
                inflected +=
                    f32::from(node.word.form != b[j].word.form && node.class == Class::Word);
                retensed += f32::from(node.word.is_past != b[j].word.is_past);
            }
            Relation::Typo => typos += 1.0,
            Relation::Synonym => synonyms += 1.0,
            Relation::Opposed(_) => opposed += 1.0,
            Relation::Similar => {
                similar += 1.0;
                weakest = weakest.max(gap(node));
                if slot(a, b, i, j) == [2, 2] {
                    replaced = replaced.max(weight.min(b[j].word.importance) * gap(node));
                }
            }
        }
    }

    let mut kinds = [0.0; Kind::COUNT];
    findings
        .clashes
        .iter()
        .for_each(|clash| kinds[clash.kind as usize] = 1.0);
    let asks = [a, b].map(|side| {
        side.iter()
            .find(|node| node.class == Class::Question)
            .map(|node| node.word.key)
    });
    let one_asks = |key| f32::from((asks[0] == Some(key)) != (asks[1] == Some(key)));
    let last_content = |side: &[Node]| side.iter().rposition(|node| node.class.is_content());
    let first_content = |side: &[Node]| side.iter().position(|node| node.class.is_content());
    let are_linked = |i: Option<usize>, j| {
        f32::from(
            i.and_then(|i| a.get(i))
                .is_some_and(|node: &Node| node.partner() == j),
        )
    };
    let order = &findings.order;
    let [s0, s1, s2, s3, s4, s5, s6, s7] = order.swaps;
    let [k0, k1, k2, k3, k4, k5] = kinds;
    let squares: [f32; PAIR - 4] = [
        (1.0 - pooled).max(0.0),
        typos,
        synonyms,
        similar,
        opposed,
        inflected,
        retensed,
        shared,
        heaviest,
        names,
        numbers,
        replaced,
        weakest,
        stray,
        order.blocks,
        order.crossings.min(16.0),
        order.exchanged * order.exchanged,
        order.alike,
        order.cosine,
        order.carried,
        order.remarked,
        order.least_moved,
        order.most_moved,
        order.crossings.min(1.0),
        s0,
        s1,
        s2,
        s3,
        s4,
        s5,
        s6,
        s7,
        k0,
        k1,
        k2,
        k3,
        k4,
        k5,
        f32::from(asks[0] == asks[1]),
        f32::from(asks[0].is_some() != asks[1].is_some()),
        one_asks(key::WHY),
        one_asks(key::HOW),
        one_asks(key::WHAT),
        f32::from(asks == [Some(key::HOW); 2]),
        are_linked(Some(0), Some(0)),
        are_linked(first_content(a), first_content(b)),
        are_linked(last_content(a), last_content(b)),
        f32::from(sides[1].0.unmatched == 0.0),
    ];
    let lengths = [a.len().min(b.len()), a.len().max(b.len())].map(|n| n as f32);
    let (roots, plain) = out[2 * SIDE..].split_at_mut(PAIR - 4);
    roots.copy_from_slice(&squares.map(f32::sqrt));
    plain.copy_from_slice(&[
        pooled,
        links.rest,
        bigrams / lengths[0].max(1.0),
        bigrams / lengths[1].max(1.0),
    ]);
    out
}
