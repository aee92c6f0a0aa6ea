//! Details: what a text may leave out, but two texts may not give differently.
//!
//! `010-10823-03` is `0101082303`, and so is `0101-0823-03`, yet those two are not each other. A
//! link reads as its words alone, yet two links to different pages differ. No one spelling can
//! express that, so such things are kept beside the items, and compared only when both texts have them.

use super::item::{Item, Items, mark};
use crate::lexicon::word_cache::WordCache;
use crate::text::Key;
use std::ops::Range;

/// How a text gives one thing: the marks in a piece of code, the case of a unit, a link's target.
#[derive(Debug, Clone)]
pub(super) struct Detail {
    /// What it is a detail of. Only details of one subject are compared.
    pub subject: Key,
    pub value: Key,
    /// Whether the value is the letter case, which means nothing in a text that is all capitals.
    pub is_case: bool,
    /// Where it stands: in bytes while a text is being read, and afterwards in tokens.
    pub place: Range<usize>,
}

impl Detail {
    pub fn new(subject: Key, value: Key, place: Range<usize>) -> Self {
        Self {
            subject,
            value,
            is_case: false,
            place,
        }
    }

    /// Code with the same letters and digits is the same only if all else is, but for line endings.
    pub fn code(code: &str, place: Range<usize>) -> Self {
        let letters = code
            .bytes()
            .filter(|it| it.is_ascii_alphanumeric() || !it.is_ascii());
        let letters: Vec<_> = letters.map(|byte| byte.to_ascii_lowercase()).collect();
        let lines = code.trim().lines().map(|line| Key::of(line.trim_end()));
        let value = lines.fold(Key::default(), Key::and);
        Self::new(Key::of_bytes(&letters), value, place)
    }

    /// The letter case of `written`.
    pub fn case(written: &str, place: Range<usize>) -> Self {
        let subject = Key::of(&written.to_lowercase()).and(Key::of("case"));
        Self {
            is_case: true,
            ..Self::new(subject, Key::of(written), place)
        }
    }
}

/// The keys of the two words that stand where details differ, one in each text.
pub(super) const STAND_INS: [Key; 2] = [Key(1), Key(2)];

/// The first two details that contradict each other. Each list is sorted by subject, then by place.
///
/// A text may leave out any details of a subject, but must give the rest in the other's order.
pub(super) fn clash([a, b]: [&[Detail]; 2]) -> Option<[&Detail; 2]> {
    let given = |it: &Detail| (it.subject, it.value);
    if a.iter().map(given).eq(b.iter().map(given)) {
        return None;
    }
    a.chunk_by(|x, y| x.subject == y.subject).find_map(|own| {
        let start = b.partition_point(|it| it.subject < own[0].subject);
        let end = b.partition_point(|it| it.subject <= own[0].subject);
        let other = &b[start..end];
        let is_within = |few: &[Detail], many: &[Detail]| {
            let mut many = many.iter();
            few.iter().all(|x| many.any(|y| x.value == y.value))
        };
        if is_within(own, other) || is_within(other, own) {
            return None;
        }
        let pair = own.iter().zip(other).find(|(x, y)| x.value != y.value);
        pair.map(Into::into)
    })
}

/// Adds to each text, at its detail, an item that excludes the other's.
pub(super) fn mark_clash(words: &WordCache, texts: &mut [Items; 2], details: [&Detail; 2]) {
    for ((items, detail), key) in texts.iter_mut().zip(details).zip(STAND_INS) {
        let Some(word) = words.known_stand_in(key) else {
            continue;
        };
        let (start, end) = (detail.place.start as u16, detail.place.end as u16);
        let at = items.iter().take_while(|item| item.start <= start).count();
        let opens = u16::from(at == 0) * mark::START;
        let item = Item {
            word,
            start,
            end,
            marks: mark::NAME | mark::DISTINCT | opens,
        };
        items.insert(at, item);
    }
}
