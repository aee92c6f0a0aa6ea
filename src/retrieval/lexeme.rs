//! What the built-in lexicon knows of an indexed word. Retrieval asks it nowhere else.

use super::words::WordSplitter;
use crate::lexicon::Glossary;
use crate::lexicon::model::{Meaning, word_vector};
use crate::lexicon::thesaurus::{ThesaurusEntry, short};
use crate::lexicon::word::Word;
use crate::text::{Key, lemma, wordnet};
use smallvec::SmallVec;
use std::sync::LazyLock;
use xxhash_rust::xxh3::Xxh3Default;

/// The least cosine of a word and its synonym in the thesaurus, and of a looser relative in
/// WordNet. Those of a rare sense fall short.
const CLOSE_SYNONYM: f32 = 0.3;
const LOOSE_SYNONYM: f32 = 0.6;
/// A word with more relatives in WordNet has so many senses that few of them fit.
const MOST_LOOSE: usize = 12;

/// A key as the lexicon stores it. An index lists each word under a few of these.
pub(crate) type LexemeLink = u32;

pub(crate) fn link(key: Key) -> LexemeLink {
    short(key)
}

pub(crate) struct Lexeme {
    pub form: LexemeLink,
    pub lemma: LexemeLink,
    /// Shared by inflections, spelling variants and slips.
    pub key: LexemeLink,
    pub stem: LexemeLink,
    pub is_known: bool,
    /// Whether it is taken for a slip.
    pub is_mended: bool,
    pub direction: Meaning,
    pub importance: f32,
    entries: [ThesaurusEntry; 2],
}

impl Lexeme {
    pub fn of(form: &str) -> Self {
        let word = Word::new(form, &Glossary::default());
        let is_letters = form.bytes().all(|byte| byte.is_ascii_lowercase());
        Self {
            form: link(Key::of(form)),
            lemma: link(word.lemma),
            key: link(word.key),
            stem: link(if is_letters {
                wordnet::stem(form)
            } else {
                Key::of(form)
            }),
            is_known: word.is_known,
            is_mended: word.is_mended,
            importance: word.importance,
            entries: word.entries,
            direction: word.direction,
        }
    }

    pub fn links(&self) -> [LexemeLink; 4] {
        [self.form, self.lemma, self.key, self.stem]
    }

    /// Each synonym of `form`, which is this word, and the least cosine at which it counts.
    pub fn synonyms(&self, form: &str) -> Vec<(LexemeLink, f32)> {
        let related = self.entries.into_iter().flat_map(ThesaurusEntry::related);
        let (antonyms, close): (Vec<_>, Vec<_>) = related.partition(|related| related.1);
        let mut loose: Vec<_> = wordnet::WordNetEntry::of(&lemma(form))
            .paraphrases()
            .map(link)
            .collect();
        let is_telling = loose.len() <= MOST_LOOSE;
        loose.retain(|&link| is_telling && !antonyms.contains(&(link, true)));
        let close = close.into_iter().map(|(link, _)| (link, CLOSE_SYNONYM));
        close
            .chain(loose.into_iter().map(|link| (link, LOOSE_SYNONYM)))
            .collect()
    }
}

/// The links under which an index lists a word. A long code has no relatives, and so needs none.
pub(crate) fn links_of(form: &str) -> SmallVec<[LexemeLink; 4]> {
    let longest = if form.contains(|c: char| c.is_ascii_digit()) {
        8
    } else {
        24
    };
    if form.len() > longest {
        return SmallVec::new();
    }
    let mut links = SmallVec::from(Lexeme::of(form).links());
    links.sort_unstable();
    links.dedup();
    links
}

/// A word's direction and importance, found faster than by [`Lexeme::of`].
pub(crate) fn vector(form: &str) -> (Meaning, f32) {
    let vector = word_vector(&lemma(form));
    (vector.direction, vector.importance)
}

/// Names the analysis that makes postings, so that those of another are never used. It follows the
/// word lists, and what becomes of a sample text. Raise `REVISION` for a change that neither shows.
pub(crate) fn analysis_version() -> i64 {
    const REVISION: u64 = 1;
    const SAMPLE: &str =
        "Mice can't recieve U.S. café's getHTTPServer XK-20 1,000.5 1e-3 -5 €10 9:30 5kg C++ 🌧";
    static VERSION: LazyLock<i64> = LazyLock::new(|| {
        let mut hash = Xxh3Default::new();
        hash.update(include_bytes!("../../resources/reading/words.txt"));
        let split = WordSplitter::default().split(SAMPLE, |word, role, _| {
            hash.update(word.as_bytes());
            hash.update(&[role as u8]);
            links_of(word)
                .iter()
                .for_each(|link| hash.update(&link.to_le_bytes()));
            Ok(())
        });
        split.map_or(0, |()| hash.digest().wrapping_add(REVISION) as i64)
    });
    *VERSION
}
