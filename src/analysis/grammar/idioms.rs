//! Gives the words of an idiom the vector of the whole: `gave up` has little of `gave` or of `up`.

use crate::analysis::item::{Item, mark};
use crate::lexicon::model::phrase_vector;
use crate::lexicon::word_cache::WordCache;
use crate::text::Key;
use smallvec::SmallVec;

const LONGEST: usize = 3;

/// Takes the longest idiom first, from the left.
#[inline]
pub(crate) fn apply(words: &mut WordCache, items: &mut [Item]) {
    let mut at = 0;
    while at + 1 < items.len() {
        let sequels = words[items[at].word].sequels;
        at += match sequels >> words[items[at + 1].word].sequel & 1 != 0 {
            true => apply_at(words, &mut items[at..]),
            false => 1,
        };
    }
}

/// Returns how many items it took.
fn apply_at(words: &mut WordCache, items: &mut [Item]) -> usize {
    let mut spelt = SmallVec::<[u8; 80]>::from_slice(words[items[0].word].said.bytes());
    let mut found = None;
    let later = items.iter().enumerate().take(LONGEST).skip(1);
    for (at, item) in later.take_while(|(_, item)| !item.has(mark::PAUSE)) {
        spelt.push(b' ');
        spelt.extend_from_slice(words[item.word].said.bytes());
        let vector = str::from_utf8(&spelt).ok().and_then(phrase_vector);
        found = vector
            .map(|vector| (at + 1, Key::of_bytes(&spelt), vector))
            .or(found);
    }
    let Some((length, idiom, vector)) = found else {
        return 1;
    };
    for item in &mut items[..length] {
        item.word = words.in_idiom(item.word, idiom, &vector, length);
    }
    length
}
