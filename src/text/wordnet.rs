//! WordNet 3.0's single words, read in place from the tables that the build script compiles.
//!
//! `WORDS` maps a spelling to an [`WordNetEntry`], whose bits are, from the lowest: 4 for its classes, 3
//! for those in which it is irregular, 7 and 18 for the count and start of its paraphrases' keys in
//! `LINKS`, 8 for how many bytes its stem keeps and 8 for one that the stem adds. `IRREGULAR` maps
//! a class bit and a form to `start << 8 | length` in `BASES`.

use super::{Key, StaticTable, compiled};
use crate::runtime::prefetch::prefetch;
use rust_stemmers::{Algorithm, Stemmer};
use smallvec::SmallVec;

static WORDS: StaticTable<12> = StaticTable(compiled!("wordnet-words.bin"));
static IRREGULAR: StaticTable<8> = StaticTable(compiled!("wordnet-irregular.bin"));
static LINKS: &[u8] = compiled!("wordnet-links.bin");
static BASES: &str = include_str!(concat!(env!("OUT_DIR"), "/wordnet-bases.txt"));

/// One of WordNet's indexes of words that inflect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordNetIndex {
    Noun = 1,
    Verb = 2,
    Adjective = 4,
}

/// What WordNet holds for one spelling, which may be nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct WordNetEntry(u32);

impl WordNetEntry {
    /// Looks up a lower-case word.
    pub fn of(word: &str) -> Self {
        Self(WORDS.get(Key::of(word)).unwrap_or(0) as u32)
    }

    /// Starts to load the entry of the word with this key.
    #[inline(never)]
    pub(crate) fn prefetch(key: Key) {
        WORDS.prefetch(key);
    }

    /// Whether the index of this class lists the word.
    pub fn is(self, class: WordNetIndex) -> bool {
        self.0 & class as u32 != 0
    }

    /// Whether any index lists the word.
    pub fn is_listed(self) -> bool {
        self.0 & 0xF != 0
    }

    /// Whether the exception file of this class lists the word.
    pub fn is_irregular(self, class: WordNetIndex) -> bool {
        self.0 >> 4 & 7 & class as u32 != 0
    }

    /// The keys of its synonyms, derivations and pertainyms.
    #[inline]
    pub fn paraphrases(self) -> impl Iterator<Item = Key> {
        (self.links().iter()).map(|&bytes| Key(u64::from_le_bytes(bytes)))
    }

    /// Whether this is one of its [`paraphrases`](Self::paraphrases).
    #[inline]
    pub fn is_paired_with(self, other: Key) -> bool {
        self.links().contains(&other.0.to_le_bytes())
    }

    /// Starts to load its paraphrases.
    #[inline]
    pub(crate) fn prefetch_paraphrases(self) {
        self.links().first().into_iter().for_each(prefetch);
    }

    #[inline]
    fn links(self) -> &'static [[u8; 8]] {
        let (start, count) = ((self.0 >> 14) as usize, (self.0 >> 7 & 0x7F) as usize);
        &LINKS.as_chunks().0[start..start + count]
    }
}

/// The base of an irregular form, if the index of its class lists one.
pub fn irregular_base(form: &str, class: WordNetIndex) -> Option<&'static str> {
    let place = IRREGULAR.get(Key::of_bytes(&[&[class as u8], form.as_bytes()].concat()))? as usize;
    Some(&BASES[place >> 8..][..place & 0xFF])
}

/// The key of a lower-case word's Snowball English stem, which for common words is looked up.
pub fn stem(word: &str) -> Key {
    // Every suffix that the stemmer knows ends in one of these.
    let may_change = matches!(
        word.as_bytes(),
        [.., b'e' | b's' | b'y']
            | [.., b'i', b'c']
            | [.., b'e', b'd']
            | [.., b'i', b'n', b'g']
            | [.., b'c' | b'g' | b'l' | b't', b'i']
            | [.., b'a' | b'l' | b'u', b'l']
            | [.., b'i', b's', b'm']
            | [.., b'i', b'o', b'n']
            | [.., b'e' | b'o', b'r']
            | [.., b'n', b't']
    );
    if !may_change
        && word
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    {
        return Key::of(word);
    }
    let [kept, added] = ((WORDS.get(Key::of(word)).unwrap_or(0) >> 32) as u16).to_le_bytes();
    match word.as_bytes().get(..kept.into()) {
        None | Some([]) => Key::of(&Stemmer::create(Algorithm::English).stem(word)),
        Some(start) if added == 0 => Key::of_bytes(start),
        Some(start) => Key::of_bytes(
            &start
                .iter()
                .copied()
                .chain([added])
                .collect::<SmallVec<[u8; 32]>>(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ending_that_the_stemmer_changes_is_passed_over() {
        let stemmer = Stemmer::create(Algorithm::English);
        let words = include_str!("../../resources/wordnet/words.tsv").lines();
        let words = words.filter_map(|line| line.split('\t').next());
        let endings: foldhash::HashSet<_> = (words.step_by(5))
            .filter_map(|word| word.get(word.len().saturating_sub(5)..))
            .collect();
        for ending in endings {
            let word = ["zabarat", ending].concat();
            assert_eq!(stem(&word), Key::of(&stemmer.stem(&word)), "{word}");
        }
    }

    #[test]
    fn stored_stems_are_the_stemmers() {
        let stemmer = Stemmer::create(Algorithm::English);
        for line in include_str!("../../resources/wordnet/words.tsv")
            .lines()
            .step_by(7)
        {
            let word = line.split('\t').next().unwrap();
            assert!(WordNetEntry::of(word).is_listed());
            assert_eq!(stem(word), Key::of(&stemmer.stem(word)), "{word}");
        }
    }
}
