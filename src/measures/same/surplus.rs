//! Measures what one text has that the other lacks.

use super::cues::Cue;
use super::features::Surplus;
use super::links::Node;
use crate::analysis::{cosine, mark};
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};

/// `other` is the direction of the other text.
pub(crate) fn measure(nodes: &[Node<'_>], other: &Direction) -> Surplus {
    let mut side = Surplus::default();
    let (mut run, mut differed, mut follows_preposition) = (0.0, false, false);
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| !node.is_frame) {
        side.weight += node.weight;
        if node.class.is_content() {
            let differs = !node.is_matched() && !node.is(Cue::Light);
            side.places += f32::from(differs && !differed);
            let is_joiner = |node: &Node| {
                node.link.is_none() && (node.class == WordClass::And || node.word.key == key::THEN)
            };
            side.joined += f32::from(
                node.link.is_none()
                    && nodes[at.saturating_sub(2)..at].iter().any(is_joiner)
                    && !differed,
            );
            differed = differs;
            run = if node.is_left_over() { run + 1.0 } else { 0.0 };
            side.run = side.run.max(run);
            side.opener += f32::from(side.content == 0.0 && node.is_left_over());
            side.closer = node.is_left_over().into();
            side.content += 1.0;
        }
        let gap = node.gap();
        if gap > 0.0 {
            add(&mut side, node, gap, other);
        }
        if node.is_left_over() && !node.is_echo() && !node.is(Cue::Light) {
            let is_head = |next: &Node| {
                next.class.is_content()
                    && next.link.is_some()
                    && next.word.part != PartOfSpeech::Verb
                    && !next.has(mark::PAUSE)
            };
            let qualifies =
                node.word.part != PartOfSpeech::Verb && nodes.get(at + 1).is_some_and(is_head);
            side.qualifiers += node.weight * f32::from(qualifies);
            side.adjuncts += node.weight * f32::from(follows_preposition);
        }
        follows_preposition =
            node.link.is_none() && (node.class == WordClass::Preposition || follows_preposition);
    }
    for clause in nodes.chunk_by(|_, next| !next.has(mark::PAUSE) && next.class != WordClass::And) {
        let weight = |is_counted: fn(&Node) -> bool| -> f32 {
            clause
                .iter()
                .filter(|node| is_counted(node))
                .map(|node| node.weight)
                .sum()
        };
        let left_over = weight(|node| {
            node.is_left_over() || node.class == WordClass::Question && node.link.is_none()
        });
        if left_over > 2.0 * weight(|node| node.class.is_content() && node.link.is_some()) {
            side.clauses += left_over;
            let asks = |node: &Node| {
                !node.is_frame && (node.has(mark::ASKS) || node.class == WordClass::Question)
            };
            side.requests += f32::from(clause.iter().any(asks));
        }
    }
    side.missing_share = side.missing / side.weight.max(1e-3);
    side.uncovered_share = side.uncovered / side.weight.max(1e-3);
    side
}

/// Counts a word whose partner, if it has one, is `gap` away.
#[inline]
fn add(side: &mut Surplus, node: &Node<'_>, gap: f32, other: &Direction) {
    let (missing, uncovered) = (gap * node.weight, (1.0 - node.best) * node.weight);
    side.missing += missing;
    side.uncovered += uncovered;
    side.second_worst = side.second_worst.max(side.worst.min(missing));
    side.worst = side.worst.max(missing);
    side.worst_uncovered = side.worst_uncovered.max(uncovered);
    if node.is_matched() {
        return;
    }
    if node.class.is_content() && node.is_echo() {
        side.echoes += 1.0;
        return;
    }
    if node.class.is_content() {
        side.novel += missing * (1.0 - cosine(kernel::dot(&node.word.direction, other)));
    }
    side.names += f32::from(node.has(mark::NAME)) * gap;
    side.literals += f32::from(node.has(mark::LITERAL)) * gap;
    side.unknown += f32::from(!node.word.is_known) * gap;
    side.intentions += f32::from(node.is(Cue::Intention)) * gap;
    let is_speaker = [key::I, key::YOU, key::WE, key::IT].contains(&node.word.key);
    let (count, amount) = match (node.class, node.word.part) {
        _ if node.is(Cue::Narrowing) => (&mut side.narrowing, gap),
        _ if node.is(Cue::Light) => (&mut side.light, gap),
        (WordClass::Article | WordClass::Be | WordClass::Auxiliary | WordClass::Punctuation, _) => {
            (&mut side.helpers, gap)
        }
        (WordClass::Filler, _) => (&mut side.fillers, gap),
        (WordClass::Modal, _) => (&mut side.modals, gap),
        (WordClass::Question, _) => (&mut side.questions, gap),
        (WordClass::Preposition, _) => (&mut side.prepositions, missing),
        (WordClass::And, _) => (&mut side.conjunctions, gap),
        (WordClass::Negator, _) => (&mut side.negators, gap),
        (WordClass::Sign | WordClass::Opaque, _) => (&mut side.signs, gap),
        (WordClass::Pronoun, _) if is_speaker => (&mut side.pronouns, gap),
        (WordClass::Pronoun, _) => (&mut side.persons, gap),
        (WordClass::Time | WordClass::Unit | WordClass::Currency, _) => (&mut side.times, gap),
        (WordClass::Number | WordClass::Scale, _) => (&mut side.numbers, gap),
        _ if node.link.is_some() => return,
        (_, PartOfSpeech::Noun | PartOfSpeech::Name) => (&mut side.nouns, missing),
        (_, PartOfSpeech::Verb) => (&mut side.verbs, missing),
        (_, PartOfSpeech::Adjective) => (&mut side.adjectives, missing),
        (_, PartOfSpeech::Adverb) => (&mut side.adverbs, missing),
    };
    *count += amount;
}
