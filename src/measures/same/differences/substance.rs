//! How much two texts have in common to be judged by.
//!
//! The network learns from rows that have a subject, beside which a pronoun, a preposition or a light
//! verb is idle. Where two texts share next to nothing else, those words and the mood are what they say.

use super::mood::Act;
use crate::lexicon::word_lists::WordClass;
use crate::measures::same::linker::cues::{self, Cue, Cues};
use crate::measures::same::linker::links::{Links, Node};

/// For texts that share no telling word, one and two: the factor if neither asks, one does, and both do.
/// They were chosen on the merges of a table of unrelated short sentences.
const FACTORS: [[f32; 3]; 3] = [[30.0, 30.0, 30.0], [5.0, 30.0, 2.0], [1.0, 3.0, 1.0]];

/// What every cost is multiplied by: 1 unless the texts share little.
pub(super) fn slightness(links: &Links<'_>, acts: [Act; 2]) -> f32 {
    let [a, b] = &links.sides;
    // Of two synonyms, only one may be light.
    let own = Some(telling_words(a)).filter(|&count| count < FACTORS.len());
    let Some(factors) = own.and_then(|own| FACTORS.get(own.max(telling_words(b)))) else {
        return 1.0;
    };
    // A greeting that is left when the rest has been set aside.
    if a.iter()
        .chain(b)
        .all(|node| node.class == WordClass::Filler)
    {
        return 1.0;
    }
    factors[usize::from(acts[0].asks()) + usize::from(acts[1].asks())]
}

/// The content words that have a sure partner and are not light, as far as they are counted.
fn telling_words(nodes: &[Node<'_>]) -> usize {
    let is_light =
        |node: &Node| Cues::of(cues::name(node.word)).is_some_and(|it| it.has(Cue::Light));
    let shared = nodes
        .iter()
        .filter(|it| it.is_matched() & it.class.is_content());
    shared
        .filter(|it| !is_light(it))
        .take(FACTORS.len())
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measures::same::cases::check;

    #[test]
    fn the_less_two_texts_share_the_more_a_difference_counts() {
        let cases = [
            ("We had it | We took it", 30.0),
            ("The kettle | It is about the kettle", 5.0),
            ("The kettle | Is it the kettle?", 30.0),
            ("Where is the kettle? | Where is my kettle?", 2.0),
            ("The kettle leaks | Why does the kettle leak?", 3.0),
            ("The kettle leaks | My kettle leaks", 1.0),
            (
                "The steel kettle leaks | Why does the steel kettle leak?",
                1.0,
            ),
            ("The kettle leaks. Thanks! | The kettle leaks.", 1.0),
        ];
        check(&cases, |it| {
            slightness(it.links, [0, 1].map(|side| Act::of(it.links, side)))
        });
    }
}
