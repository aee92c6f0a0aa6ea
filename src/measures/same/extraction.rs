//! Measures the features of a pair of linked texts.

use super::cues::Cue;
use super::features::{Features, Pair};
use super::links::{Kind, Links, Node, Relation, rival, slot};
use super::rules::findings::{Findings, Swap};
use super::surplus;
use crate::analysis::{cosine, mark};
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use smallvec::SmallVec;

/// The direction of the chosen words, if they have any weight.
#[inline]
fn direction(nodes: &[Node<'_>], is_chosen: impl Fn(&Node<'_>) -> bool) -> Option<Direction> {
    let chosen = nodes
        .iter()
        .filter(|node| !node.is_frame && is_chosen(node));
    let mut parts = SmallVec::<[_; 32]>::new();
    parts.extend(chosen.map(|node| (&*node.word.direction, node.weight)));
    (!parts.is_empty()).then(|| kernel::blend(&parts).0)
}

#[inline]
fn apart(directions: [Option<&Direction>; 2]) -> f32 {
    match directions {
        [Some(a), Some(b)] => 1.0 - cosine(kernel::dot(a, b)),
        _ => 0.0,
    }
}

/// `pooled` are the directions of all the words of each side, frames too.
pub(crate) fn measure(links: &Links<'_>, findings: &Findings, pooled: [&Direction; 2]) -> Features {
    let (a, b) = links.from(0);
    let unframed = [a, b].map(|side| {
        side.iter()
            .any(|node| node.is_frame)
            .then(|| direction(side, |_| true))
            .flatten()
    });
    let pooled = [0, 1].map(|side| unframed[side].as_ref().unwrap_or(pooled[side]));
    let mut sides = [
        surplus::measure(a, pooled[1]),
        surplus::measure(b, pooled[0]),
    ];
    if (sides[0].missing, sides[0].weight) < (sides[1].missing, sides[1].weight) {
        sides.swap(0, 1);
    }
    let is_rest = |node: &Node| node.class.is_content() && node.gap() > 0.0;
    let first_rest = direction(a, is_rest);
    let second_rest = first_rest.as_ref().and_then(|_| direction(b, is_rest));
    let one_sided = a.is_empty() || b.is_empty();
    let mut pair = Pair {
        apart: if one_sided {
            0.0
        } else {
            apart(pooled.map(Some))
        },
        rest_apart: apart([first_rest.as_ref(), second_rest.as_ref()]),
        one_sided: one_sided.into(),
        ..Pair::default()
    };
    measure_links(a, b, &mut pair);
    measure_findings(findings, &mut pair);
    measure_framings(links, &mut pair);
    measure_tasks(links, &mut pair);
    Features { sides, pair }
}

fn measure_links(a: &[Node<'_>], b: &[Node<'_>], pair: &mut Pair) {
    let mut links = 0.0;
    for (i, node) in a.iter().enumerate().filter(|(_, node)| !node.is_frame) {
        let Some((j, relation)) = node.link else {
            if let Some(j) = rival(a, b, i) {
                measure_replacement(node, &b[j], 1.0, slot(a, b, i, j) == [2; 2], pair);
            }
            continue;
        };
        let (j, other) = (usize::from(j), &b[usize::from(j)]);
        let follows = i > 0 && j > 0 && a[i - 1].partner() == Some(j - 1);
        let precedes = a
            .get(i + 1)
            .is_some_and(|next| next.partner() == Some(j + 1));
        links += 1.0;
        pair.broken += f32::from(!follows && links > 1.0);
        pair.strays += f32::from(!follows && !precedes && node.class.is_content());
        match relation {
            Relation::Equal => {
                pair.shared += node.weight;
                let is_name = node.has(mark::NAME) && other.has(mark::NAME);
                pair.shared_names += f32::from(is_name);
                pair.moved_names += f32::from(is_name && !follows && i + j > 0);
                pair.shared_figures += f32::from(node.class == WordClass::Number);
                pair.shared_past += f32::from(node.is_past() && other.is_past());
                pair.heaviest_shared = pair.heaviest_shared.max(node.weight);
                let is_noun = node.class == WordClass::Word && node.word.part == PartOfSpeech::Noun;
                pair.renumbered += f32::from(
                    is_noun
                        && node.word.form != other.word.form
                        && node.word.lemma == other.word.lemma,
                );
                pair.retensed += f32::from(node.is_past() != other.is_past() && !other.is_frame);
            }
            Relation::Typo => pair.typos += 1.0,
            Relation::Synonym => {
                pair.synonyms += 1.0;
                pair.farthest_synonym = pair.farthest_synonym.max(1.0 - node.cosine);
            }
            Relation::Opposed(_) => pair.opposed += 1.0,
            Relation::Similar => {
                pair.similar += 1.0;
                pair.farthest_similar = pair.farthest_similar.max(node.gap());
            }
        }
        if !node.is_matched() && slot(a, b, i, j).iter().sum::<u8>() >= 3 {
            measure_replacement(node, other, node.gap(), slot(a, b, i, j) == [2; 2], pair);
        }
    }
    pair.broken /= f32::max(links, 1.0);
}

/// Counts two different words that fill one slot.
#[inline]
fn measure_replacement(x: &Node<'_>, y: &Node<'_>, gap: f32, is_exact: bool, pair: &mut Pair) {
    let lightness = if x.is(Cue::Light) || y.is(Cue::Light) {
        0.3
    } else {
        1.0
    };
    let weight = x.weight.min(y.weight) * gap * lightness;
    let kind = match (x.class, y.class) {
        (WordClass::Preposition, WordClass::Preposition) => {
            return pair.replaced_preposition += x.weight + y.weight;
        }
        (WordClass::Pronoun, WordClass::Pronoun) => return pair.replaced_pronoun += 1.0,
        (WordClass::Modal, WordClass::Modal) => return pair.replaced_modal += 1.0,
        (WordClass::And, WordClass::And) => return pair.replaced_conjunction += 1.0,
        (p, q) if !p.min(q).is_content() => return,
        _ => match (x.word.part, y.word.part) {
            (PartOfSpeech::Verb, _) | (_, PartOfSpeech::Verb) => &mut pair.replaced_verb,
            (PartOfSpeech::Noun | PartOfSpeech::Name, PartOfSpeech::Noun | PartOfSpeech::Name) => {
                &mut pair.replaced_noun
            }
            _ => &mut pair.replaced_other,
        },
    };
    *kind = kind.max(weight);
    pair.replaced = pair.replaced.max(weight);
    pair.replaced_exactly = pair.replaced_exactly.max(weight * f32::from(is_exact));
    pair.replaced_by_echo = pair
        .replaced_by_echo
        .max(weight * f32::from(x.is_echo() || y.is_echo()));
}

fn measure_findings(findings: &Findings, pair: &mut Pair) {
    let order = &findings.order;
    let swaps = |swap: Swap| order.swaps[swap as usize];
    let has = |kind| f32::from(findings.clashes.iter().any(|clash| clash.kind == kind));
    *pair = Pair {
        blocks: order.blocks,
        crossings: order.crossings.min(16.0),
        exchanged: order.exchanged * order.exchanged,
        alike: order.alike,
        crossed_cosine: order.cosine,
        carried: order.carried,
        remarked: order.remarked,
        least_moved: order.least_moved,
        most_moved: order.most_moved,
        swaps_in_list: swaps(Swap::List),
        swaps_carried: swaps(Swap::Carried),
        swaps_mutual: swaps(Swap::Mutual),
        swaps_in_compound: swaps(Swap::Compound),
        swaps_in_apposition: swaps(Swap::Apposition),
        swaps_of_voice: swaps(Swap::Voice),
        swaps_reworded: swaps(Swap::Reworded),
        swaps_loose: swaps(Swap::Loose),
        swaps_of_roles: swaps(Swap::Roles),
        negation: has(Kind::Negation),
        number: has(Kind::Number),
        time: has(Kind::Time),
        name: has(Kind::Name),
        antonym: has(Kind::Antonym),
        roles: has(Kind::Roles),
        ..*pair
    };
    if order.is_explained {
        (pair.broken, pair.strays, pair.moved_names) = (0.0, 0.0, 0.0);
    }
}

fn measure_framings(links: &Links<'_>, pair: &mut Pair) {
    let [x, y] = &links.framings;
    let differ_in = |cue| f32::from(x.cues.has(cue) != y.cues.has(cue));
    let asks_why = |side: &[Node]| {
        side.iter()
            .any(|node| node.word.key == key::WHY || node.word.key == key::REASON)
    };
    let has_both = x.question.is_some() && y.question.is_some();
    let has_one = x.question.is_some() != y.question.is_some();
    let plain = if x.question.is_some() { y } else { x };
    pair.one_asks_why = (asks_why(&links.sides[0]) != asks_why(&links.sides[1])).into();
    pair.other_question = (has_both && x.question != y.question).into();
    pair.one_has_question = has_one.into();
    pair.whether_against_what =
        (has_one && (plain.asks_whether || plain.cues.has(Cue::Leave))).into();
    pair.one_states = (x.is_statement() != y.is_statement()).into();
    pair.both_ask = (!x.is_statement() && !y.is_statement()).into();
    pair.one_asks_method = differ_in(Cue::Method);
    pair.one_asks_leave = differ_in(Cue::Leave);
    pair.one_asks_need = differ_in(Cue::Necessity);
    pair.more_wanted = (x.wanted ^ y.wanted).count_ones() as f32;
    let complains = |side: usize| {
        links.framings[side].is_statement() && links.sides[side].iter().any(Node::denies)
    };
    pair.complaint = pair.one_states * f32::from(complains(0) || complains(1));
    pair.more_asks = x.asks.max(1).abs_diff(y.asks.max(1)).into();
}

/// Small words that change what is to be done, however much else the texts share.
fn measure_tasks(links: &Links<'_>, pair: &mut Pair) {
    let mut has = [[false; 3]; 2];
    for (nodes, [who, tally, or]) in links.sides.iter().zip(&mut has) {
        let mut opens = false;
        for node in nodes {
            opens |= node.has(mark::START) || node.class == WordClass::And;
            if node.class == WordClass::Filler {
                continue;
            }
            if !node.is_matched() {
                *who |= node.word.key == key::WHO;
                *tally |= node.is(Cue::Tally);
                *or |= node.word.key == key::OR;
                let is_command =
                    opens && node.class.is_content() && node.word.part == PartOfSpeech::Verb;
                pair.commands +=
                    f32::from(is_command && !node.is(Cue::Light)) * node.weight * node.gap();
            }
            opens &= node.class == WordClass::And;
        }
    }
    [pair.one_asks_who, pair.one_tallies, pair.one_has_or] =
        std::array::from_fn(|at| f32::from(has[0][at] != has[1][at]));
    pair.one_excludes = (0..2).any(|side| links.excludes_more(side)).into();
}
