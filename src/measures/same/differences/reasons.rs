//! Whether a difference has a reason that can be named, and what its lack adds to the cost.
//!
//! The network learns from tables in which an unexplained word is mostly harmless. On a table that it
//! has never seen, that is the guess that deletes data, so it must be very sure of such a word.

use crate::analysis::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::cues::Cue;
use crate::measures::same::linker::links::{Inflection, Node, Relation, slot};
use crate::measures::same::linker::swaps::{self, Swappable};
use crate::measures::same::rules::blocks::marker;
use crate::text::Key;

/// What can be said for a difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Good,
    /// One that holds in everyday writing, but not where words are terms.
    Weak,
    Lacking,
    /// A rule has found that it changes what is said or asked.
    Contrary,
}

/// How carefully the words of a pair were chosen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Register {
    /// Whether someone speaks in their own words. Messages, facts, titles and rules are formal.
    pub is_conversation: bool,
    /// Whether the texts differ in so few words that each of those may be meant.
    pub is_minimal_pair: bool,
    /// What every cost is multiplied by because the texts [share little](super::substance).
    pub slightness: f32,
}

impl Register {
    /// What the network's cost is multiplied by. The factors were chosen on tables left out of the fit.
    pub fn factor(self, reason: Reason) -> f32 {
        let [good, weak, lacking, contrary] = match (self.is_conversation, self.is_minimal_pair) {
            (true, false) => [0.3, 0.5, 1.8, 100.0],
            (true, true) => [0.3, 0.7, 3.0, 1e4],
            (false, false) => [0.45, 2.0, 7.0, 1e4],
            (false, true) => [0.5, 4.0, 60.0, 1e4],
        };
        let factor = match reason {
            Reason::Good => good,
            Reason::Weak => weak,
            Reason::Lacking => lacking,
            Reason::Contrary => contrary,
        };
        factor * self.slightness
    }
}

/// A word with no partner, and the word that stands just in its place in the other text, if any.
pub(super) fn of_added(node: &Node<'_>, rival: Option<&Node<'_>>, register: Register) -> Reason {
    use WordClass::{
        And, Article, Filler, Modal, Negator, Preposition, Privative, Pronoun, Quantifier,
        Question, Sign,
    };
    let is_plain_article = |it: &Node| [key::A, key::THE].contains(&it.word.key);
    match (node.class, rival) {
        (Quantifier, _) if node.is(Cue::Narrowing) && node.word.key != key::ALL => Reason::Contrary,
        (Privative, _) => Reason::Contrary,
        (_, None) if node.is(Cue::Light) && node.word.part == PartOfSpeech::Verb => Reason::Weak,
        (class, _) if class.is_content() || node.has(mark::KEYWORD) => Reason::Lacking,
        (Sign, _) if node.has(mark::LITERAL | mark::GLUED) => Reason::Contrary,
        (And, Some(rival)) if rival.class == And && node.is(Cue::Turning) => Reason::Contrary,
        (Negator | Sign, _) => Reason::Lacking,
        (_, Some(rival)) if swaps::of(node.word, rival.word).is_some() => Reason::Good,
        _ if node.is(Cue::Narrowing) || node.is(Cue::Turning) => Reason::Lacking,
        (Modal, Some(rival)) if rival.class == Modal => Reason::Contrary,
        (Modal | Question | Preposition | And, Some(_)) => Reason::Lacking,
        (Pronoun, Some(rival)) if rival.class == Pronoun => Reason::Lacking,
        (Article, Some(rival)) if !is_plain_article(node) && !is_plain_article(rival) => {
            Reason::Weak
        }
        (Filler, _) if node.is(Cue::Phase) && !register.is_conversation => Reason::Lacking,
        (Modal | Filler, _) => Reason::Weak,
        _ => Reason::Good,
    }
}

/// Two different words that are linked.
pub(super) fn of_replaced(
    x: &Node<'_>,
    y: &Node<'_>,
    relation: Relation,
    register: Register,
) -> Reason {
    let differ_in_degree =
        x.is(Cue::Extreme) != y.is(Cue::Extreme) && !x.word.shares_a_root_with(y.word);
    let is_exact = |node: &Node| node.has(mark::KEYWORD | mark::LITERAL);
    let is_potential = |node: &Node| {
        matches!(
            node.word.spelling.bytes(),
            [.., b'a' | b'i', b'b', b'l', b'e']
        )
    };
    let differ_in_fact = (is_potential(x) && y.is_past() || is_potential(y) && x.is_past())
        && x.word.shares_a_root_with(y.word);
    match (relation, swaps::of(x.word, y.word)) {
        (Relation::Opposed(_), _) => Reason::Contrary,
        // Outside conversation, `large` and `huge` are two sizes, and `usable` is not `used`.
        (Relation::Similar | Relation::Synonym, _)
            if (differ_in_degree || differ_in_fact) && !register.is_conversation =>
        {
            Reason::Contrary
        }
        (Relation::Similar, None) => Reason::Lacking,
        (Relation::Typo, _) if is_exact(x) && is_exact(y) => Reason::Contrary,
        (_, Some(Swappable::Often)) => Reason::Weak,
        _ if x.word.opposes(y.word) == Some(true) => Reason::Weak,
        _ => Reason::Good,
    }
}

/// One word in two forms, `a[i]` and `b[j]`. Where the words around it are the same, no recasting of
/// the sentence calls for the other form.
pub(super) fn of_inflected(a: &[Node<'_>], b: &[Node<'_>], i: usize, j: usize) -> Reason {
    let (x, y) = (&a[i], &b[j]);
    let is_present = |node: &Node| {
        node.word.part == PartOfSpeech::Verb
            && matches!(node.ending(), Inflection::Bare | Inflection::S)
    };
    // The `to` of the headline `Council to vote` makes a future.
    let is_due = |nodes: &[Node], at: usize| {
        at > 1 && nodes[at - 1].word.key == key::TO && nodes[at - 1].link.is_none()
    };
    let is_finite = |node: &Node| matches!(node.ending(), Inflection::S | Inflection::Past);
    match slot(a, b, i, j) {
        _ if [x, y].iter().any(|it| it.word.identity == key::NO_LONGER) => Reason::Lacking,
        _ if !x.class.is_content() || x.word.is_name() => Reason::Good,
        [1, 2] if is_due(a, i) && is_finite(y) || is_due(b, j) && is_finite(x) => Reason::Lacking,
        [2, 2] if x.ending() != y.ending() && !(is_present(x) && is_present(y)) => {
            // `the file` and `the files`, or `is closing` and `is closed`.
            let is_pinned = i > 0 && [key::THE, key::BE].contains(&a[i - 1].word.key);
            if is_pinned {
                Reason::Contrary
            } else {
                Reason::Lacking
            }
        }
        // `few` and `a few`, or `all` and `each`.
        [2, 2] if x.class == WordClass::Quantifier => Reason::Weak,
        _ => Reason::Good,
    }
}

/// A phrase that has moved, with the preposition before it in each text. One that gains or loses
/// `of` or `for` has only joined or left a compound.
pub(super) fn of_moved(markers: [Option<Key>; 2]) -> Reason {
    match markers {
        [Some(marker), None] | [None, Some(marker)] if ![key::OF, key::FOR].contains(&marker) => {
            Reason::Lacking
        }
        _ => Reason::Good,
    }
}

/// Whether a name or a number follows `from` in one text, and another preposition in the other.
pub(super) fn changes_direction(a: &[Node<'_>], b: &[Node<'_>], i: usize, j: usize) -> bool {
    let is_place = a[i].has(mark::NAME) || a[i].class == WordClass::Number;
    let is_goal = |marker| [key::TO, key::IN, key::AT].contains(&marker);
    is_place
        && marker(a, &(i..i + 1))
            .zip(marker(b, &(j..j + 1)))
            .is_some_and(|(x, y)| x == key::FROM && is_goal(y) || y == key::FROM && is_goal(x))
}

/// A function word that leads to another word than its partner does.
pub(super) fn of_reattached(node: &Node<'_>) -> Reason {
    match node.class {
        WordClass::Negator | WordClass::Sign => Reason::Lacking,
        WordClass::Preposition => Reason::Weak,
        _ => Reason::Good,
    }
}

#[cfg(test)]
mod tests {
    use super::Reason::{Contrary, Good, Lacking, Weak};
    use crate::measures::same::cases::check;
    use crate::measures::same::costs::BUILT_IN;

    #[test]
    fn only_what_can_be_named_is_a_reason() {
        let cases = [
            ("Sweep the yard | Sweep the back yard", Lacking),
            ("Sweep the yard | Sweep yard", Good),
            ("Buy a broom | Purchase a broom", Good),
            ("Sweep the area | Sweep the zone", Weak),
            ("Canvas tent, big | Canvas tent, huge", Contrary),
            ("The fee is refundable | The fee is refunded", Contrary),
            ("The bus is no longer free | The bus is not free", Lacking),
            ("Small hex bolts | Tiny hex bolts", Contrary),
            ("I need a big tent | I need a huge tent", Weak),
            ("Cross the sea | Cross the river", Lacking),
            ("Sweep the path | Sweep the paths", Contrary),
            ("Stand behind the gate | Stand against the gate", Lacking),
            ("It rings at arrival | It rings on arrival", Good),
        ];
        check(&cases, |verdict| {
            let mut first = None;
            verdict.price(&BUILT_IN, 0.0, |it, _| first = first.or(Some(it.reason)));
            first.unwrap()
        });
    }
}
