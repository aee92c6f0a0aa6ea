//! Which dependency arcs say the same thing (after table 1 of Sultan et al., 2014).

use super::text::Neighbour;
use crate::formats::annotation::arcs::ArcLabel::{self, *};
use crate::formats::annotation::arcs::CoarseTag::{self, Adjective, Noun, Verb};

const OBJECTS: &[ArcLabel] = &[Dobj, Nsubjpass, Ccomp, Rel, Partmod];
const CLAUSES: &[ArcLabel] = &[Rcmod, Partmod, Infmod];
const ATTRIBUTES: &[ArcLabel] = &[Amod, Rcmod];

/// The class of the governor, that of the dependent, and labels that may stand for each other.
const SAME_DIRECTION: [(CoarseTag, CoarseTag, &[ArcLabel]); 8] = [
    (Verb, Noun, &[Nsubj, Xsubj, Agent]),
    (Verb, Noun, OBJECTS),
    (Verb, Noun, &[Tmod, PrepIn, PrepAt, PrepOn]),
    (Verb, Noun, &[Iobj, PrepTo]),
    (Verb, Verb, &[Xcomp, Purpcl]),
    (Noun, Noun, &[Poss, Nn, PrepOf, PrepIn, PrepAt, PrepFor]),
    (Noun, Verb, CLAUSES),
    (Noun, Adjective, ATTRIBUTES),
];

/// Classes X and Y, the labels where X governs Y, and those where Y governs X.
const OPPOSITE_DIRECTION: [(CoarseTag, CoarseTag, &[ArcLabel], &[ArcLabel]); 4] = [
    (Verb, Noun, OBJECTS, CLAUSES),
    (Adjective, Noun, &[Nsubj], ATTRIBUTES),
    (Adjective, Verb, &[Cop, Csubj], &[Acomp]),
    (Verb, Verb, &[Csubj], &[Csubjpass]),
];

/// Whether `k` and `l`, of class `neighbour`, relate alike to two words of class `word`.
pub fn correspond(word: CoarseTag, neighbour: CoarseTag, k: &Neighbour, l: &Neighbour) -> bool {
    match (k.governs, l.governs) {
        (true, true) => same_direction(neighbour, word, k.label, l.label),
        (false, false) => same_direction(word, neighbour, k.label, l.label),
        _ => {
            let (down, up) = if l.governs {
                (k.label, l.label)
            } else {
                (l.label, k.label)
            };
            opposite_direction(word, neighbour, down, up)
                || opposite_direction(neighbour, word, up, down)
        }
    }
}

fn same_direction(governor: CoarseTag, dependent: CoarseTag, a: ArcLabel, b: ArcLabel) -> bool {
    a == b
        || SAME_DIRECTION.iter().any(|&(x, y, group)| {
            (x, y) == (governor, dependent) && group.contains(&a) && group.contains(&b)
        })
}

fn opposite_direction(
    x: CoarseTag,
    y: CoarseTag,
    x_governs: ArcLabel,
    y_governs: ArcLabel,
) -> bool {
    let conjuncts =
        x == y && x_governs == y_governs && matches!(x_governs, ConjAnd | ConjOr | ConjNor);
    conjuncts && x != CoarseTag::Other
        || OPPOSITE_DIRECTION.iter().any(|&(row_x, row_y, down, up)| {
            (row_x, row_y) == (x, y) && down.contains(&x_governs) && up.contains(&y_governs)
        })
}
