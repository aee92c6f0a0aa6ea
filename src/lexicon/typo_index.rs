//! The common words for which a strange one may be a slip of the keyboard.
//!
//! `PLACES` maps each common word, and each way to leave a letter out of a long one, to
//! `start << 5 | length` in `LETTERS`, where the commonest words come first.

use crate::text::{Key, StaticTable, compiled};
use smallvec::SmallVec;

static PLACES: StaticTable<8> = StaticTable(compiled!("slips.bin"));
static LETTERS: &str = include_str!(concat!(env!("OUT_DIR"), "/slips.txt"));

/// A word of three or four letters is mended only to one that starts before this in `LETTERS`.
const COMMONEST: usize = 4000;

/// The words that are one likely slip away, the commonest first.
///
/// The first letter must be right, and a short word may only have two letters swapped: jargon such
/// as `bzip` or `grep` is one letter from some word too.
pub(crate) fn candidates(form: &str) -> impl Iterator<Item = &'static str> {
    let typed = form.as_bytes();
    let mut keys = SmallVec::<[Key; 48]>::new();
    if (3..24).contains(&typed.len()) && typed.iter().all(u8::is_ascii_lowercase) {
        keys.push(Key::of_bytes(typed));
        for at in 1..typed.len() {
            let mut letters = SmallVec::<[u8; 24]>::from_slice(typed);
            if at > 1 {
                letters.swap(at - 1, at);
                keys.push(Key::of_bytes(&letters));
                letters.swap(at - 1, at);
            }
            letters.remove(at);
            keys.push(Key::of_bytes(&letters));
        }
    }
    keys.iter().for_each(|&key| PLACES.prefetch(key));
    let mut places: SmallVec<[u64; 8]> = keys.iter().filter_map(|&key| PLACES.get(key)).collect();
    places.sort_unstable();
    places.dedup();
    places.into_iter().filter_map(move |place| {
        let (start, length) = (place as usize >> 5, place as usize & 31);
        let meant = LETTERS.get(start..start + length)?;
        (is_slip(typed, meant.as_bytes()) && (typed.len() > 4 || start < COMMONEST))
            .then_some(meant)
    })
}

fn is_slip(typed: &[u8], meant: &[u8]) -> bool {
    let at = typed.iter().zip(meant).take_while(|(x, y)| x == y).count();
    let (x, y) = (&typed[at..], &meant[at..]);
    let is_vowel = |letter: u8| b"aeiou".contains(&letter);
    match (x, y) {
        _ if at == 0 => false,
        ([p, q, x @ ..], [r, s, y @ ..]) if (p, q) == (s, r) && x == y => true,
        ([extra, x @ ..], y) if x == y => {
            *extra == typed[at - 1] && typed.len() > 4 || typed.len() > 7 && !y.is_empty()
        }
        (x, [_, y @ ..]) if x == y => meant.len() > 5,
        ([p, x @ ..], [q, y @ ..]) if x == y => {
            typed.len() > 7 || typed.len() > 5 && is_vowel(*p) && is_vowel(*q)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn likely_slips_are_mended_and_short_jargon_is_not() {
        let meant = |form| super::candidates(form).next();
        for (typed, word) in [
            ("windwo", "window"),
            ("adress", "address"),
            ("seperate", "separate"),
            ("untill", "until"),
            ("teh", "the"),
        ] {
            assert_eq!(meant(typed), Some(word));
        }
        assert_eq!([meant("bzip"), meant("grep"), meant("xargs")], [None; 3]);
    }
}
