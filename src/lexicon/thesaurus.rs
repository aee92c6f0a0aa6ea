//! Close synonyms and antonyms, read in place from the tables that the build script compiles.
//!
//! `WORDS` maps a spelling to `start << 12 | count << 4 | irregular << 3 | part of speech`.
//! `start` and `count` locate its links: the low half of a related word's key, with the lowest bit
//! set for an antonym. `COLLOCATIONS` does the same for phrases, whose keys chain those of their two words.

use crate::runtime::prefetch::prefetch;
use crate::text::{Key, StaticTable, compiled};

static WORDS: StaticTable<8> = StaticTable(compiled!("thesaurus-words.bin"));
static COLLOCATIONS: StaticTable<8> = StaticTable(compiled!("thesaurus-collocations.bin"));
static LINKS: &[u8] = compiled!("thesaurus-links.bin");

/// What a word most often is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartOfSpeech {
    Noun,
    Verb,
    Adjective,
    Adverb,
    Name,
}

/// What the thesaurus holds for one spelling. The default is a noun with no relations.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ThesaurusEntry(u32);

impl ThesaurusEntry {
    /// Looks up a word. Every word of WordNet has an entry.
    pub fn of(word: Key) -> Option<Self> {
        WORDS.get(word).map(|entry| Self(entry as u32))
    }

    /// Starts to load the entry of a word.
    #[inline]
    pub fn prefetch(word: Key) {
        WORDS.prefetch(word);
    }

    /// Starts to load its [`related`](Self::related) words.
    #[inline]
    pub fn prefetch_related(self) {
        (LINKS.get(4 * (self.0 >> 12) as usize).into_iter()).for_each(prefetch);
    }

    /// Whether WordNet lists the word as an irregular form.
    pub fn is_irregular(self) -> bool {
        self.0 & 8 != 0
    }

    pub fn part(self) -> PartOfSpeech {
        match self.0 & 7 {
            1 => PartOfSpeech::Verb,
            2 => PartOfSpeech::Adjective,
            3 => PartOfSpeech::Adverb,
            4 => PartOfSpeech::Name,
            _ => PartOfSpeech::Noun,
        }
    }

    /// Whether it is a noun for a kind of animal, plant, food, substance or the like.
    pub fn is_natural_kind(self) -> bool {
        self.0 & 7 == 5
    }

    /// For each related word, its [`short`] key and whether it is an antonym.
    #[inline]
    pub fn related(self) -> impl Iterator<Item = (u32, bool)> {
        let (start, count) = ((self.0 >> 12) as usize, (self.0 >> 4 & 0xFF) as usize);
        let links = LINKS.as_chunks().0[start..start + count].iter();
        links
            .map(|&bytes| u32::from_le_bytes(bytes))
            .map(|link| (link & !1, link & 1 == 1))
    }
}

/// Two words that mean something of their own, such as `turn down` or `cash machine`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Collocation {
    pub key: Key,
    entry: ThesaurusEntry,
}

impl Collocation {
    #[inline]
    pub fn of(key: Key) -> Option<Self> {
        let entry = ThesaurusEntry(COLLOCATIONS.get(key)? as u32);
        Some(Self { key, entry })
    }

    pub fn part(self) -> PartOfSpeech {
        self.entry.part()
    }

    /// Whether the word or phrase with this key is a synonym of it.
    pub fn means(self, other: Key) -> bool {
        self.entry
            .related()
            .any(|link| link == (short(other), false))
    }
}

/// A key as the thesaurus stores it.
#[inline]
pub(crate) fn short(key: Key) -> u32 {
    key.0 as u32 & !1
}
