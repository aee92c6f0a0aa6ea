//! The best match of each word in the other text.

use super::matrix::{BestMatches, best_matches};
use crate::analysis::passages::{self, WHOLE};
use crate::analysis::{Item, Items};
use crate::lexicon::kernel::ONE;
use crate::lexicon::word_cache::WordCache;
use foldhash::HashSet;
use smallvec::smallvec;

/// For each item of each text, the cosine with its best match, times [`ONE`].
#[inline]
pub(super) fn best(words: &WordCache, texts: [&[Item]; 2]) -> [BestMatches; 2] {
    if texts[0].len().min(texts[1].len()) > WHOLE {
        return best_in_documents(words, texts);
    }
    best_matches(words, texts[0], texts[1])
}

/// A word matches an equal one anywhere, and a similar one in the sentence that stands for its own.
#[inline(never)]
fn best_in_documents(words: &WordCache, texts: [&[Item]; 2]) -> [BestMatches; 2] {
    let key = |item: &Item| words[item.word].key;
    let mut best = [0, 1].map(|side| {
        let others: HashSet<_> = texts[1 - side].iter().map(key).collect();
        let has_equal = texts[side].iter().map(|item| others.contains(&key(item)));
        has_equal
            .map(|it| ONE * i16::from(it))
            .collect::<BestMatches>()
    });
    let mut lined_up = Default::default();
    passages::line_up(
        words,
        texts,
        &texts.map(|text| smallvec![0..text.len()]),
        &mut lined_up,
    );
    for passage in lined_up
        .iter()
        .filter(|passage| passage.iter().all(|runs| !runs.is_empty()))
    {
        let places = |side: usize| passage[side].iter().flat_map(Clone::clone);
        let [a, b] = [0, 1].map(|side| places(side).map(|at| texts[side][at]).collect::<Items>());
        for (side, found) in best_matches(words, &a, &b).iter().enumerate() {
            for (at, &found) in places(side).zip(found) {
                let best = &mut best[side][at];
                *best = found.max(*best);
            }
        }
    }
    best
}
