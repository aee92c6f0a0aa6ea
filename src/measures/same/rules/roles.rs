//! Finds things that have taken each other's places.
//!
//! Linked words form blocks that are unbroken in both texts. Two blocks swap roles when they cross
//! while what marks their roles stays behind: a preposition before them, or a verb between them.
//! A reordered list, a passive and a moved adverbial also cross, but take their markers along.

use super::blocks::{Block, blocks};
use super::findings::{ContentOverlap, Findings, Order, Swap};
use super::parses::{ParseRole, keeps_roles, swapped_in_parse};
use super::{markers, moves};
use crate::analysis::mark;
use crate::lexicon::kernel::cosine_of;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::links::{Kind, Links, Node, Relation, reconcile};
use smallvec::SmallVec;

/// Two blocks that cross: `x` comes first in the first text, and `y` in the second.
struct Crossing<'a> {
    sides: [&'a [Node<'a>]; 2],
    x: &'a Block,
    y: &'a Block,
    is_adjacent: bool,
    /// Whether each took the other's neighbour: before the pair, after the first, before the
    /// second, after the pair.
    took: [bool; 4],
}

impl Crossing<'_> {
    /// The items between the two blocks, and the first item of the later one.
    fn between(&self, side: usize) -> (&[Node<'_>], &Node<'_>) {
        let (first, second) = if side == 0 {
            (self.x, self.y)
        } else {
            (self.y, self.x)
        };
        let (start, end) = (first.items[side].end, second.items[side].start);
        (&self.sides[side][start..end], &self.sides[side][end])
    }

    /// Whether a comma or conjunction follows the first block, and whether one precedes the second.
    fn separators(&self, side: usize) -> [bool; 2] {
        let (between, second) = self.between(side);
        let parts = |node: &Node| node.class == WordClass::And || node.has(mark::PAUSE);
        let is_gap = |node: &&Node| !(node.class.is_argument() && node.link.is_some());
        let after = between.iter().take_while(is_gap).count();
        let is_light = |node: &&Node| {
            is_gap(node) && !matches!(node.class, WordClass::Be | WordClass::Auxiliary)
        };
        [
            between[..after].iter().take_while(is_light).any(parts)
                || between.get(after).unwrap_or(second).has(mark::PAUSE),
            second.has(mark::PAUSE) || between.iter().rev().take_while(is_light).any(parts),
        ]
    }

    fn heads(&self) -> [&Node<'_>; 2] {
        [self.x, self.y].map(|block| &self.sides[0][block.items[0].end - 1])
    }

    /// Whether both have the same word before or after them, as in `old cars and new cars`.
    fn share_a_neighbour(&self) -> bool {
        let word = |at: usize| {
            self.sides[0]
                .get(at)
                .filter(|node| node.class.is_content())
                .map(|node| node.word.key)
        };
        let [x, y] = [self.x, self.y].map(|block| {
            [
                word(block.items[0].start.wrapping_sub(1)),
                word(block.items[0].end),
            ]
        });
        let is_bare = self
            .between(0)
            .0
            .iter()
            .filter(|node| node.class.is_content())
            .count()
            == 1;
        is_bare && (0..2).any(|k| x[k].is_some() && x[k] == y[k])
    }

    /// Whether a block has a verb or the speaker, as `the book I lent` has, and so is no mere thing.
    fn moves_a_clause(&self) -> bool {
        let mut nodes = [self.x, self.y]
            .into_iter()
            .flat_map(|block| &self.sides[0][block.items[0].clone()]);
        nodes.any(|node| node.word.form == key::I || node.is_past() && !node.has(mark::NAME))
    }

    /// Whether each is one common noun. In `exchange currencies` the ending shows that one is a verb.
    fn are_bare_nouns(&self) -> bool {
        [self.x, self.y].iter().all(|block| {
            let [own, other] = [0, 1].map(|side| &self.sides[side][block.items[side].start]);
            block.words == 1
                && own.class == WordClass::Word
                && own.word.part == PartOfSpeech::Noun
                && own.word.form == other.word.form
                && !own.is_name_like()
        })
    }

    /// Whether each describes the noun that the other did: `thick walls, thin doors`.
    fn swaps_attributes(&self) -> bool {
        let describes = |block: &Block| {
            let (side, end) = (self.sides[0], block.items[0].end);
            side[end - 1].word.part == PartOfSpeech::Adjective
                && side.get(end).is_some_and(|noun| {
                    noun.word.part == PartOfSpeech::Noun
                        && noun.is_matched()
                        && !noun.has(mark::PAUSE)
                })
        };
        let noun = |block: &Block| self.sides[0][block.items[0].end].word.key;
        !self.is_adjacent
            && self.took[1]
            && self.took[3]
            && describes(self.x)
            && describes(self.y)
            && noun(self.x) != noun(self.y)
    }

    /// Whether a thing has come to depend on the phrase that followed it: `attach it as a part` and
    /// `attach as a part of it`. `find it in a box` is still `look in a box for it`.
    fn changes_head(&self) -> bool {
        let depends = |thing: &Block, phrase: &Block, side: usize| {
            // `age over 18 years` is `over 18 years of age`.
            self.sides[0][phrase.items[0].end - 1].class == WordClass::Word
                && phrase.marker[0] == phrase.marker[1]
                && thing.marker[1 - side].is_none()
                && (phrase.marker[0].zip(thing.marker[side]))
                    .is_some_and(|(kept, gained)| kept == key::AS || gained == key::OF)
        };
        self.is_adjacent && (depends(self.x, self.y, 1) || depends(self.y, self.x, 0))
    }

    /// Whether each has gone into the other's sentence, and left the rest of its own behind.
    fn changes_sentence(&self) -> bool {
        let is_parted = |side: usize| {
            let (between, second) = self.between(side);
            let [first, last] = if side == 0 {
                [self.x, self.y]
            } else {
                [self.y, self.x]
            };
            let goes_on = |at: usize| {
                self.sides[side]
                    .get(at)
                    .is_some_and(|it| !it.has(mark::START | mark::PAUSE))
            };
            let start = first.items[side].start;
            between.iter().chain([second]).any(|it| it.has(mark::START))
                && goes_on(start)
                && goes_on(last.items[side].end)
                && self.sides[side][..start]
                    .iter()
                    .any(|it| it.class.is_content() && it.is_matched())
        };
        self.took == [true; 4] && is_parted(0) && is_parted(1)
    }

    fn judge(&self) -> Swap {
        let ([xa, xb], [ya, yb]) = (self.x.marker, self.y.marker);
        let (stay, travel) = (xa == yb && ya == xb, xa == xb && ya == yb);
        let separators = [self.separators(0), self.separators(1)];
        let (between, second) = self.between(0);
        let heads = self.heads();
        let is_coordinated = between.iter().any(|node| node.class == WordClass::And);
        let is_clause_swap = stay
            && xa.is_some()
            && ya.is_none()
            && !is_coordinated
            && self.x.words.min(self.y.words) > 1;
        let is_between = |word| {
            (0..2).all(|side| {
                self.between(side)
                    .0
                    .iter()
                    .any(|node| node.word.key == word)
            })
        };
        let is_exchange = !self.is_adjacent && self.took == [true; 4];
        if is_between(key::THEN) && self.took[1] && self.took[2] || self.changes_sentence() {
            return Swap::Roles;
        }
        if separators == [[true; 2]; 2] && !is_clause_swap {
            return if self.is_adjacent && !is_coordinated {
                Swap::Apposition
            } else {
                Swap::List
            };
        }
        if is_coordinated && self.share_a_neighbour() {
            return Swap::List;
        }
        let are_opposite = heads[0].word.opposes(heads[1].word) == Some(true);
        if self.swaps_attributes()
            || self.changes_head()
            || is_exchange && are_opposite && !is_coordinated
        {
            return Swap::Roles;
        }
        if travel && xa != ya {
            return Swap::Carried;
        }
        let start = self.x.items[0].start;
        let mut around = between
            .iter()
            .chain(&self.sides[0][start.saturating_sub(3)..start]);
        if around.any(|node| node.class == WordClass::Mutual)
            && between.len() <= 4
            && !is_between(key::INTO)
        {
            return Swap::Mutual;
        }
        let are_numbers = heads.iter().all(|node| node.class == WordClass::Number);
        if self.is_adjacent {
            let is_verb =
                |node: &&Node| node.word.part == PartOfSpeech::Verb && !node.has(mark::NAME);
            let is_copula = |side| {
                self.between(side)
                    .0
                    .iter()
                    .any(|node| node.class == WordClass::Be)
            };
            let is_general = start > 0 && self.sides[0][start - 1].class == WordClass::Quantifier;
            // Joined numbers or names have a direction: a result, a route, a rate of exchange.
            let is_ordered_pair = |side| {
                let second = self.between(side).1;
                second.has(mark::GLUED) && (are_numbers || second.has(mark::CAPITAL | mark::NAME))
            };
            return match stay {
                true if is_general && is_copula(0) && is_copula(1) => Swap::Roles,
                true if is_copula(0) && is_copula(1) && xa == ya => Swap::Carried,
                true if ya == Some(key::TO)
                    && xa.is_none()
                    && is_verb(&heads[0]) != is_verb(&heads[1])
                    && is_verb(&second) =>
                {
                    Swap::Reworded
                }
                true if xa != ya
                    && (ya.is_some()
                        || is_clause_swap
                        || xa == Some(key::OF) && heads[0].has(mark::OWNER)) =>
                {
                    Swap::Roles
                }
                _ if is_ordered_pair(0) && is_ordered_pair(1) => Swap::Roles,
                _ if between.is_empty() && self.between(1).0.is_empty() => Swap::Compound,
                _ if is_verb(&heads[0]) != is_verb(&heads[1])
                    && !heads.iter().any(|node| node.has(mark::NAME)) =>
                {
                    Swap::Voice
                }
                _ => Swap::Reworded,
            };
        }
        let is_agent = |node: &&Node| node.has(mark::NAME) || node.class == WordClass::Pronoun;
        let is_passive = |side| {
            self.between(side)
                .0
                .iter()
                .any(|node| node.word.key == key::BY)
        };
        let is_agentless = |side| {
            let mut pairs = self.between(side).0.windows(2);
            pairs.any(|pair| {
                pair[0].class == WordClass::Be && pair[0].link.is_none() && pair[1].word.is_past
            })
        };
        if is_passive(0) != is_passive(1) || !is_passive(0) && is_agentless(0) != is_agentless(1) {
            return Swap::Reworded;
        }
        let gives_roles = |node: &Node| {
            node.word.part == PartOfSpeech::Verb && node.class.is_content()
                || matches!(
                    node.class,
                    WordClass::Preposition
                        | WordClass::Be
                        | WordClass::And
                        | WordClass::Auxiliary
                        | WordClass::Modal
                        | WordClass::Sign
                )
        };
        let is_adverbial =
            |node: &&Node| node.class == WordClass::Time || node.word.part == PartOfSpeech::Adverb;
        let is_mixed = heads.iter().filter(|node| is_adverbial(node)).count() == 1
            || heads.iter().all(|n| n.word.part == PartOfSpeech::Adverb);
        let are_alike = are_numbers || heads.iter().all(is_agent);
        let is_framed = stay && self.took[1] && self.took[2] && separators[0] == separators[1];
        let is_sentence = self.took[0]
            && self.took[3]
            && between.len() == 1
            && !between[0].has(mark::CAPITAL)
            && between[0].word.form != between[0].word.lemma;
        let has_new_subject = self.took[0]
            && self.took[1]
            && xa.is_none()
            && yb.is_none()
            && heads.iter().all(is_agent)
            && between[0].word.part == PartOfSpeech::Verb
            && separators[0] == separators[1];
        if is_framed && !is_mixed && (are_alike || is_sentence || between.iter().any(gives_roles))
            || has_new_subject
        {
            Swap::Roles
        } else {
            Swap::Loose
        }
    }
}

pub(crate) fn find(
    links: &mut Links<'_>,
    parses: Option<[&[ParseRole]; 2]>,
    overlap: ContentOverlap,
    findings: &mut Findings,
) {
    let (a, b) = links.from(0);
    let mut all = SmallVec::new();
    let by_rank = blocks(a, b, &mut all);
    findings.order.blocks = all.len() as f32;
    let is_close = overlap.is_related()
        && overlap.left_over[0] + overlap.left_over[1] <= 1 + overlap.matched / 3;
    // How many crossings the two items of a list make by changing places.
    let (mut converse, mut list_crossings) = (None, None);
    for (i, x) in all.iter().enumerate() {
        let order = &mut findings.order;
        order.carried += f32::from(x.marker[0] == x.marker[1] && x.marker[0].is_some());
        order.remarked += f32::from(x.marker[0] != x.marker[1]);
        for (j, y) in all
            .iter()
            .enumerate()
            .skip(i + 1)
            .filter(|(_, y)| y.rank < x.rank)
        {
            let order = &mut findings.order;
            let moved = x.words.min(y.words) as f32;
            order.least_moved = if order.crossings == 0.0 {
                moved
            } else {
                moved.min(order.least_moved)
            };
            order.most_moved = moved.max(order.most_moved);
            order.crossings += 1.0;

            let at_rank = |rank: usize| by_rank.get(rank).copied();
            let is_adjacent = j == i + 1 && x.rank == y.rank + 1;
            let took = [
                i.checked_sub(1) == at_rank(y.rank.wrapping_sub(1)),
                is_adjacent || at_rank(y.rank + 1) == Some(i + 1),
                is_adjacent || at_rank(x.rank - 1) == Some(j - 1),
                Some(j + 1).filter(|&next| next < all.len()) == at_rank(x.rank + 1),
            ];
            let exchanged = took.iter().filter(|&&took| took).count();
            if exchanged < 2 || y.items[0].start - x.items[0].end > FURTHEST {
                continue;
            }
            let crossing = Crossing {
                sides: [a, b],
                x,
                y,
                is_adjacent,
                took,
            };
            let swap = crossing.judge();
            order.swaps[swap as usize] += 1.0;
            if swap == Swap::List {
                // In `old cars and new cars`, each adjective also crosses the noun between them.
                list_crossings = Some(if crossing.share_a_neighbour() {
                    3.0
                } else {
                    1.0
                });
            }
            order.turns_a_compound |= swap == Swap::Compound && crossing.are_bare_nouns();
            if !matches!(swap, Swap::List | Swap::Carried | Swap::Voice) {
                let [p, q] = crossing.heads();
                let is_alike = p.has(mark::NAME) && q.has(mark::NAME)
                    || p.class == q.class && p.class > WordClass::Name;
                let cosine = cosine_of(&p.word.direction, &q.word.direction);
                order.exchanged = order.exchanged.max(exchanged as f32);
                order.alike = order.alike.max(is_alike.into());
                order.cosine = order.cosine.max(cosine);
            }
            let is_opposite = |&at: &usize| match a[at].link {
                Some((partner, Relation::Opposed(Kind::Antonym))) => {
                    (y.items[1].end..x.items[1].start).contains(&partner.into())
                }
                _ => false,
            };
            let opposite = (x.items[0].end..y.items[0].start).find(is_opposite);
            let is_relation = y.marker[0].is_some() && x.marker[1].is_some();
            if opposite.is_some() && is_relation && took[1] && took[2] && swap != Swap::List {
                // `taller than` one way round is `shorter than` the other, but `loves` is not `hates`.
                converse = opposite;
            } else if swap == Swap::Roles
                && is_close
                && (overlap.is_complete() || !crossing.moves_a_clause())
                && [x, y]
                    .iter()
                    .all(|block| a[block.items[0].clone()].iter().any(Node::is_matched))
                && !parses.is_some_and(|parses| keeps_roles(a, parses, [x, y]))
            {
                findings.add(
                    Kind::Roles,
                    0,
                    x.items[0].start..y.items[0].end,
                    y.items[1].start..x.items[1].end,
                );
            }
        }
    }
    if is_close && findings.clashes.is_empty() && converse.is_none() {
        let by_parse = parses.and_then(|parses| swapped_in_parse(a, parses));
        let found = by_parse.or_else(|| markers::swapped(a, b, overlap));
        if let Some([first, second]) = found
            && let Some((p, q)) = a[first].partner().zip(a[second].partner())
        {
            let with_marker = |side: &[Node], at: usize| {
                at - usize::from(at > 0 && side[at - 1].class == WordClass::Preposition)
            };
            findings.add(
                Kind::Roles,
                0,
                with_marker(a, first)..second + 1,
                with_marker(b, p.min(q))..p.max(q) + 1,
            );
        }
    }
    if let Some(at) = converse {
        reconcile(links, 0, at);
    }
    let is_harmless =
        overlap.is_complete() && findings.clashes.is_empty() && moves::is_harmless(links, &all);
    let is_turned_pair = overlap.is_complete() && list_crossings == Some(findings.order.crossings);
    if converse.is_some() || is_harmless || is_turned_pair {
        findings.order = Order::explained();
    }
    findings.blocks = all;
}

/// Blocks that are more items apart than this are not compared, which bounds the cost.
const FURTHEST: usize = 40;

#[cfg(test)]
mod tests {
    use crate::measures::same::cases::check_conflicts;
    use crate::measures::same::linker::links::Kind;

    #[test]
    fn things_may_not_take_each_others_places() {
        check_conflicts(
            Kind::Roles,
            &[
                "The fox chased the hen | The hen chased the fox",
                "Trains from Hull to Bath | Trains from Bath to Hull",
                "Book the Hull-Bath train | Book the Bath-Hull train",
                "Welsh-Danish phrase book | Danish-Welsh phrase book",
                "Register the host as a mirror | Register as a mirror of the host",
                "Copy the left-hand page to the right margin | Copy the right-hand page to the left margin",
                "Use the new hose. The tap stays | Use the new tap. The hose stays",
                "Ana loves Ben | Ben hates Ana",
                "Use the blue form as a model | Use as a model for the blue form",
            ],
            &[
                "Bring cups and plates | Bring plates and cups",
                "Trains from Hull to Bath | Trains to Bath from Hull",
                "Search the attic for maps | Search for maps in the attic",
                "Ana married Ben | Ben married Ana",
                "Oak is heavier than pine | Pine is lighter than oak",
            ],
        );
    }
}
