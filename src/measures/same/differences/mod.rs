//! Everything in which two linked texts differ, described for the network that prices it.
//!
//! Only equal words in the same order make no difference. Whatever else there is becomes a
//! [`Difference`] with a cost, and the inputs that describe it are the reasons it may have: a listed
//! swap, a slip, a word that the other text implies, a reordering that keeps the roles.

mod context;
mod mood;
mod order;
mod reasons;
mod substance;
mod words;

use super::inputs::Inputs;
use super::linker::links::Links;
use super::rules::findings::Findings;
pub(crate) use context::Context;
pub(crate) use reasons::{Reason, Register};

/// A kind of difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    /// A word that the other text lacks.
    Added,
    /// Two words that stand in each other's place.
    Replaced,
    /// One word in two forms: number, tense, case or degree.
    Inflected,
    /// A word or phrase in another place.
    Moved,
    /// The order of the words as a whole.
    Reordered,
    /// What the texts do: state, ask or request, and how politely.
    Mood,
    /// A word that the model cannot read and the other text lacks.
    Unread,
    /// A sentence that the other text has no partner for.
    Sentence,
}

/// One thing in which two texts differ.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Difference {
    pub change: Change,
    /// The word that shows it in each text, if one does.
    pub words: [Option<usize>; 2],
    pub reason: Reason,
}

impl Difference {
    /// A difference in word `own` of text `side`, and in word `other` of the other text.
    pub fn at(change: Change, side: usize, own: usize, other: Option<usize>) -> Self {
        let mut words = [Some(own), other];
        words.rotate_left(side);
        Self {
            change,
            words,
            reason: Reason::Good,
        }
    }

    fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    fn overall(change: Change) -> Self {
        Self {
            change,
            words: [None; 2],
            reason: Reason::Good,
        }
    }
}

/// Takes each difference with its inputs, and returns `None` to hear of no more.
pub(crate) trait Visitor: FnMut(Difference, &Inputs) -> Option<()> {}

impl<F: FnMut(Difference, &Inputs) -> Option<()>> Visitor for F {}

/// Visits the differences in content words and then, if `wants_rest`, all the others.
pub(crate) fn visit(
    links: &Links<'_>,
    findings: &Findings,
    context: &Context<'_>,
    mut visitor: impl Visitor,
    wants_rest: impl FnOnce() -> bool,
) -> Option<()> {
    let is_recast = findings.order.is_explained;
    words::visit(links, true, is_recast, context, &mut visitor)?;
    wants_rest().then_some(())?;
    words::visit(links, false, is_recast, context, &mut visitor)?;
    mood::visit(
        links,
        (context.acts, context.register),
        findings.order.crossings > 0.0,
        &mut visitor,
    )?;
    order::visit(links, findings, &mut visitor)
}

#[cfg(test)]
mod tests {
    use super::Change::{Added, Inflected, Mood, Moved, Reordered, Replaced};
    use crate::measures::same::cases::check;
    use crate::measures::same::costs::BUILT_IN;

    #[test]
    fn whatever_is_not_equal_is_a_difference() {
        let cases = [
            ("Dry the towels | Dry the wet towels", vec![Added]),
            ("Dry the towel | Dry the towels", vec![Inflected]),
            ("Wait at the door | Wait by the door", vec![Replaced]),
            ("Please dry the towels | Dry the towels", vec![Mood]),
            ("A race horse | A horse race", vec![Reordered, Moved]),
        ];
        check(&cases, |it| {
            let mut changes = Vec::new();
            it.price(&BUILT_IN, 0.0, |it, _| changes.push(it.change));
            changes.dedup();
            changes
        });
    }
}
