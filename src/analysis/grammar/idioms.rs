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
    let (mut sequels, mut done) = (0_u64, 0);
    for at in 0..items.len() {
        let word = &words[items[at].word];
        let may_go_on = std::mem::replace(&mut sequels, word.sequels) >> word.sequel & 1 != 0;
        if may_go_on && at > done {
            done = at - 1 + apply_at(words, &mut items[at - 1..]);
        }
    }
}

/// Returns how many items it took.
#[inline(never)]
fn apply_at(words: &mut WordCache, items: &mut [Item]) -> usize {
    let mut spelt = SmallVec::<[u8; 80]>::from_slice(words[items[0].word].said.bytes());
    let mut found = None;
    let later = items.iter().enumerate().take(LONGEST).skip(1);
    for (at, item) in later.take_while(|(_, item)| !item.has(mark::PAUSE)) {
        spelt.push(b' ');
        spelt.extend_from_slice(words[item.word].said.bytes());
        let vector = phrase_vector(&spelt);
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
