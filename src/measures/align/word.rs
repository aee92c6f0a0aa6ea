//! What the aligner knows of a word, and how similar two words are.

use crate::lexicon::Paraphrases;
use crate::lexicon::{Vocabulary, WordId};
use crate::text::stopwords::{self, Stopwords};
use crate::text::wordnet::WordNetEntry;
use crate::text::{Key, Sentence, is_clitic, lemma_of_content_word, numeral, wordnet};
use std::borrow::Cow;

/// Word similarity in tenths, so that ranks are exact.
pub type Tenths = u8;
pub const IDENTICAL: Tenths = 10;
/// `ppdbSim` of Sultan et al. (2014).
const PARAPHRASE: Tenths = 9;
/// A word with more hyphens is not split, which bounds the cost of the compound stages.
const MAX_PIECES: usize = 32;

/// A polynomial hash of a spelling. The hash of two joined spellings follows from theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpellingHash {
    pub hash: u64,
    shift: u64,
}

impl SpellingHash {
    pub const EMPTY: Self = Self { hash: 0, shift: 1 };
    pub const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

    pub fn of(chars: impl IntoIterator<Item = char>) -> Self {
        chars.into_iter().fold(Self::EMPTY, |spelling, c| {
            let hash = (u64::from(c) + 1).wrapping_mul(Self::BASE);
            spelling.then(Self {
                hash,
                shift: Self::BASE,
            })
        })
    }

    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            hash: self.hash.wrapping_mul(next.shift).wrapping_add(next.hash),
            shift: self.shift.wrapping_mul(next.shift),
        }
    }
}

/// One of 64 bits, chosen by a hash.
#[inline]
fn bit(hash: u64) -> u64 {
    1 << (hash >> 58)
}

/// Bit sets that rule out most pairs of words without a look at either.
#[derive(Debug, Clone, Copy)]
pub struct BloomFilter {
    identities: u64,
    spellings: u64,
    paraphrases: u64,
}

impl BloomFilter {
    /// False only if the similarity of the two words is 0.
    #[inline]
    pub fn may_match(&self, other: &Self) -> bool {
        let paired =
            (self.paraphrases & other.spellings != 0) & (other.paraphrases & self.spellings != 0);
        paired | (self.identities & other.identities != 0)
    }
}

/// The same by other bits of the keys, for the pairs that the first filter lets through.
#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed(2))]
struct SecondFilter {
    identities: u32,
    paraphrases: u32,
    spellings: [u8; 2],
}

impl SecondFilter {
    fn place(key: Key) -> u8 {
        (key.0 >> 48) as u8 % 32
    }

    /// False only if the similarity of the two words is 0.
    #[inline]
    fn may_match(self, other: Self) -> bool {
        let lists = |x: Self, y: Self, of: usize| x.paraphrases >> y.spellings[of] & 1 != 0;
        let is_paired = |of| lists(self, other, of) & lists(other, self, of);
        is_paired(0) | is_paired(1) | (self.identities & other.identities != 0)
    }
}

/// A stretch of [`AlignWords::keys`].
#[derive(Debug, Clone, Copy, Default)]
pub struct KeyRange(u32, u32);

impl KeyRange {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }

    #[inline]
    fn of(self, keys: &[Key]) -> &[Key] {
        &keys[self.0 as usize..self.1 as usize]
    }
}

/// What preparing a text needs of a word, in one cache line.
#[derive(Debug)]
#[repr(align(64))]
pub struct AlignWord {
    pub filter: BloomFilter,
    pub content: bool,
    second_filter: SecondFilter,
    pub has_pieces: bool,
    pub initial: char,
    pub spelling: SpellingHash,
    pub lemma_spelling: u64,
}

const _: () = assert!(size_of::<AlignWord>() == 64);

/// What only a likely match needs of a word.
#[derive(Debug)]
pub struct WordKeys {
    starts_with_digit: bool,
    number_word: bool,
    /// The forms between its hyphens; none if it has no hyphen.
    pub pieces: KeyRange,
    /// The hash of its spelling without dots, to compare with a name's initials.
    pub dotless: u64,
    /// Of the form, then the lemma.
    pub spellings: [Key; 2],
    /// The paraphrases of each: WordNet's, which are read in place, and the user's, sorted.
    built_in: [WordNetEntry; 2],
    listed: [KeyRange; 2],
    /// Canonical form and lemma, numeral, and both stems. Words that share one are identical.
    pub identities: [Key; 5],
}

impl WordKeys {
    fn paraphrases(&self, keys: &[Key]) -> impl Iterator<Item = Key> {
        let of = |at: usize| {
            let listed = self.listed[at].of(keys).iter().copied();
            self.built_in[at].paraphrases().chain(listed)
        };
        (0..1 + usize::from(self.spellings[0] != self.spellings[1])).flat_map(of)
    }
}

/// The aligner's resources, and the words analysed with them.
#[derive(Debug)]
pub struct AlignWords {
    pub paraphrases: Paraphrases,
    pub stopwords: Stopwords,
    vocabulary: Vocabulary<AlignWord>,
    word_keys: Vec<WordKeys>,
    keys: Vec<Key>,
}

impl AlignWords {
    pub fn new(paraphrases: Paraphrases, stopwords: Stopwords) -> Self {
        Self {
            paraphrases,
            stopwords,
            vocabulary: Vocabulary::default(),
            word_keys: Vec::new(),
            keys: Vec::new(),
        }
    }

    /// Starts to load the place of a word.
    #[inline]
    pub fn prefetch(&self, form: Key) {
        self.vocabulary.prefetch(form);
    }

    /// The word with this form and no given lemma, if it has been met. If not, what is needed to
    /// analyse it starts to load.
    #[inline]
    pub fn known(&self, form: Key) -> Option<WordId> {
        let id = self.vocabulary.get(form);
        if id.is_none() {
            WordNetEntry::prefetch(form);
        }
        id
    }

    /// The word of token `i`. `is_stopped` says that it is part of a longer stop word.
    #[inline(never)]
    pub fn intern(&mut self, sentence: &Sentence, i: usize, is_stopped: bool) -> WordId {
        let form = sentence.tokens()[i].key;
        // `sts_annotate` writes a stop word as its own lemma, which must score as no lemma does.
        let given = sentence
            .lemma(i)
            .filter(|&lemma| lemma != sentence.form(i) || !stopwords::is_english(form));
        let key = given.map_or(form, |lemma| form.and(Key::of(lemma)));
        let key = if is_stopped {
            key.and(Key::of(" "))
        } else {
            key
        };
        self.vocabulary.intern(key, || {
            let stop = is_stopped || self.stopwords.contains(form);
            let (word, keys) = AlignWord::new(
                sentence.form(i),
                given,
                stop,
                &self.paraphrases,
                &mut self.keys,
            );
            self.word_keys.push(keys);
            word
        })
    }

    #[inline]
    pub fn get(&self, id: WordId) -> &AlignWord {
        &self.vocabulary[id]
    }

    #[inline]
    pub fn keys_of(&self, id: WordId) -> &WordKeys {
        &self.word_keys[id as usize]
    }

    #[inline]
    pub fn keys(&self, range: KeyRange) -> &[Key] {
        range.of(&self.keys)
    }

    /// The paraphrases of a word's form and lemma.
    pub fn paraphrases(&self, word: &WordKeys) -> impl Iterator<Item = Key> {
        word.paraphrases(&self.keys)
    }

    #[inline]
    pub fn similarity(&self, x: WordId, y: WordId) -> Tenths {
        match x == y {
            true => IDENTICAL,
            false
                if !self
                    .get(x)
                    .second_filter
                    .may_match(self.get(y).second_filter) =>
            {
                0
            }
            false => self.similarity_of_unequal([x, y]),
        }
    }

    fn similarity_of_unequal(&self, ids: [WordId; 2]) -> Tenths {
        let ([a, b], [x, y]) = (ids.map(|id| self.get(id)), ids.map(|id| self.keys_of(id)));
        let shared = |any, key: &Key| {
            y.identities
                .iter()
                .fold(any, |any, other| any | (key == other))
        };
        if x.identities.iter().fold(false, shared) {
            return IDENTICAL;
        }
        let two_numbers =
            x.starts_with_digit && y.starts_with_digit || x.number_word && y.number_word;
        let paired = |of: usize| {
            let (listed, other) = (self.keys(x.listed[of]), y.spellings[of]);
            x.built_in[of].is_paired_with(other) || listed.binary_search(&other).is_ok()
        };
        if a.content == b.content && !two_numbers && (paired(0) || paired(1)) {
            PARAPHRASE
        } else {
            0
        }
    }

    pub fn bytes(&self) -> usize {
        self.vocabulary.bytes() + size_of_val(&*self.word_keys) + size_of_val(&*self.keys)
    }

    pub fn clear(&mut self) {
        self.vocabulary.clear();
        (self.word_keys, self.keys) = Default::default();
    }
}

impl AlignWord {
    #[inline(never)]
    fn new(
        form: &str,
        lemma: Option<&str>,
        stop: bool,
        lexicon: &Paraphrases,
        keys: &mut Vec<Key>,
    ) -> (Self, WordKeys) {
        if let Some(singular) = form.strip_suffix('s') {
            WordNetEntry::prefetch(Key::of(singular));
        }
        let stop = stop || is_clitic(form);
        let lemma = match lemma {
            Some(given) => Cow::Borrowed(given),
            None if stop => Cow::Borrowed(form),
            None => lemma_of_content_word(form),
        };
        let of_form = SpellingFacts::new(form, lexicon, keys);
        let of_lemma = if lemma == form {
            of_form
        } else {
            SpellingFacts::new(&lemma, lexicon, keys)
        };
        let numeral = numeral(form);
        let identities = [
            of_form.canonical,
            of_lemma.canonical,
            numeral.map_or(of_form.canonical, Key::of),
            of_form.stem,
            of_lemma.stem,
        ];
        let hyphens = form.bytes().filter(|&byte| byte == b'-').count();
        let pieces = match hyphens {
            1..MAX_PIECES => append(
                keys,
                form.split('-')
                    .filter(|piece| !piece.is_empty())
                    .map(Key::of),
            ),
            _ => KeyRange::default(),
        };
        let word_keys = WordKeys {
            starts_with_digit: form.starts_with(char::is_numeric),
            number_word: numeral.is_some(),
            pieces,
            dotless: match form.contains('.') {
                true => SpellingHash::of(form.chars().filter(|&c| c != '.')).hash,
                false => of_form.spelling.hash,
            },
            spellings: [of_form.key, of_lemma.key],
            built_in: [of_form.built_in, of_lemma.built_in],
            listed: [of_form.listed, of_lemma.listed],
            identities,
        };
        let (identities, paraphrases) = (bits(identities), bits(word_keys.paraphrases(keys)));
        let word = Self {
            filter: BloomFilter {
                identities: identities.0,
                spellings: bits(word_keys.spellings).0,
                paraphrases: paraphrases.0,
            },
            content: !stop && form.chars().any(char::is_alphanumeric),
            second_filter: SecondFilter {
                identities: identities.1,
                paraphrases: paraphrases.1,
                spellings: word_keys.spellings.map(SecondFilter::place),
            },
            initial: form.chars().next().unwrap_or_default(),
            has_pieces: !pieces.is_empty(),
            spelling: of_form.spelling,
            lemma_spelling: of_lemma.spelling.hash,
        };
        (word, word_keys)
    }
}

/// What follows from one spelling, be it a form or a lemma.
#[derive(Clone, Copy)]
struct SpellingFacts {
    key: Key,
    spelling: SpellingHash,
    canonical: Key,
    stem: Key,
    built_in: WordNetEntry,
    listed: KeyRange,
}

impl SpellingFacts {
    fn new(word: &str, lexicon: &Paraphrases, keys: &mut Vec<Key>) -> Self {
        let (key, built_in) = (Key::of(word), lexicon.built_in(word));
        built_in.prefetch_paraphrases();
        let listed = append(keys, lexicon.listed(key));
        keys[listed.0 as usize..].sort_unstable();
        let stem = wordnet::stem(word);
        Self {
            key,
            spelling: SpellingHash::of(word.chars()),
            canonical: Key::of(&canonical(word)),
            // A stem matches only a stem. The low bit marks it, and leaves its filter bit alone.
            stem: Key(stem.0 ^ 1),
            built_in,
            listed,
        }
    }
}

fn append(keys: &mut Vec<Key>, more: impl Iterator<Item = Key>) -> KeyRange {
    let start = keys.len() as u32;
    // Not `extend`, which steps through chained iterators slowly.
    more.for_each(|key| keys.push(key));
    KeyRange(start, keys.len() as u32)
}

/// The bits of some keys in the first filter, and in the second.
fn bits(keys: impl IntoIterator<Item = Key>) -> (u64, u32) {
    keys.into_iter().fold((0, 0), |(first, second), key| {
        (first | bit(key.0), second | 1 << SecondFilter::place(key))
    })
}

/// Drops commas, and dots and hyphens that are not between digits, unless nothing would remain.
fn canonical(word: &str) -> Cow<'_, str> {
    let bytes = word.as_bytes();
    if !bytes.iter().any(|byte| matches!(byte, b',' | b'.' | b'-')) {
        return word.into();
    }
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let kept = word.char_indices().filter(|&(at, c)| match c {
        ',' => false,
        '.' | '-' => is_digit(at.wrapping_sub(1)) && is_digit(at + 1),
        _ => true,
    });
    match kept.map(|(_, c)| c).collect::<String>() {
        nothing if nothing.is_empty() => word.into(),
        rest => rest.into(),
    }
}
