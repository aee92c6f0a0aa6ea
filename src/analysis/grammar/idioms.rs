//! Gives the words of an idiom the vector of the whole: `gave up` has little of `gave` or of `up`.

use crate::analysis::item::{Item, mark};
use crate::lexicon::model::{may_open_phrase, phrase_vector};
use crate::lexicon::word_cache::WordCache;

const LONGEST: usize = 3;

/// Takes the longest idiom first, from the left.
#[inline]
pub(crate) fn apply(words: &mut WordCache, items: &mut [Item]) {
    let mut at = 0;
    while let [first, second, ..] = items[at..] {
        let (first, second) = (&words[first.word], &words[second.word]);
        at += match may_open_phrase(first.said_key, second.said_key) && first.may_open_idiom {
            true => apply_at(words, &mut items[at..]),
            false => 1,
        };
    }
}

/// Returns how many items it took.
#[inline(never)]
fn apply_at(words: &mut WordCache, items: &mut [Item]) -> usize {
    let said = |item: &Item| words[item.word].said_key;
    let (mut chain, mut found) = (said(&items[0]), None);
    let later = items.iter().enumerate().take(LONGEST).skip(1);
    for (at, item) in later.take_while(|(_, item)| !item.has(mark::PAUSE)) {
        chain = chain.and(said(item));
        found = (phrase_vector(chain).map(|vector| (at + 1, chain, vector))).or(found);
    }
    let Some((length, idiom, vector)) = found else {
        return 1;
    };
    for item in &mut items[..length] {
        item.word = words.in_idiom(item.word, idiom, &vector, length);
    }
    length
}
