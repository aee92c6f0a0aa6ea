//! Pairs of words that may stand for each other.

use crate::text::stopwords::Stopwords;
use crate::text::{Hyphens, Key, fold, for_each_form, lemma, wordnet::WordNetEntry};
use smallvec::SmallVec;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The most tokens in a phrase: six words, and room for their clitics and signs.
pub(crate) const LONGEST_PHRASE: usize = 12;
/// The most inflections and spellings of one phrase that are told apart.
const SPELLINGS: usize = 16;

/// A user's list of pairs of words or phrases. Letter case, stray spaces and the order of a pair do
/// not matter.
#[derive(Debug, Default)]
pub struct PairList {
    /// Each pair both ways round, sorted.
    pairs: Vec<(Key, Key)>,
    /// The entries of several tokens, by the chained keys of their lemmas. What only opens a phrase
    /// has no entries.
    phrases: foldhash::HashMap<Key, SmallVec<[Key; 1]>>,
    /// The keys of the lemmas in each of those entries.
    lemmas: foldhash::HashMap<Key, SmallVec<[Key; 3]>>,
}

impl<S: AsRef<str>> FromIterator<(S, S)> for PairList {
    fn from_iter<I: IntoIterator<Item = (S, S)>>(source: I) -> Self {
        let mut list = Self::default();
        for (a, b) in source {
            list.push(a.as_ref(), b.as_ref());
        }
        list.sorted()
    }
}

impl PairList {
    /// Adds a pair. The list is of no use until it is [`sorted`](Self::sorted).
    pub(crate) fn push(&mut self, a: &str, b: &str) {
        let keys = Self::keys(a, b);
        self.pairs.push(keys);
        for (entry, key) in [(a, keys.0), (b, keys.1)] {
            if !entry.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                self.push_phrase(entry, key);
            }
        }
    }

    fn push_phrase(&mut self, entry: &str, key: Key) {
        let (mut chains, mut lemmas) = (SmallVec::<[Key; 8]>::new(), SmallVec::new());
        let is_whole = for_each_form(entry, Hyphens::Split, |form| {
            if form != "-" {
                let next = Key::of(&lemma(form));
                lemmas.push(next);
                chains.push(chains.last().map_or(next, |chain| chain.and(next)));
            }
            match chains.len() > LONGEST_PHRASE {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        if let [starts @ .., whole] = &chains[..]
            && is_whole.is_continue()
            && !starts.is_empty()
        {
            for &start in starts {
                self.phrases.entry(start).or_default();
            }
            let entries = self.phrases.entry(*whole).or_default();
            if !entries.contains(&key) && entries.len() < SPELLINGS {
                entries.push(key);
                self.lemmas.insert(key, lemmas);
            }
        }
    }

    /// The list, ready for use.
    pub(crate) fn sorted(self) -> Self {
        Self {
            phrases: self.phrases,
            lemmas: self.lemmas,
            ..Self::from_keys(self.pairs)
        }
    }

    /// A pair as [`from_keys`](Self::from_keys) takes it.
    pub fn keys(a: &str, b: &str) -> (Key, Key) {
        (Key::of(&fold(a)), Key::of(&fold(b)))
    }

    /// The list of these pairs.
    pub fn from_keys(mut pairs: Vec<(Key, Key)>) -> Self {
        let count = pairs.len();
        pairs.extend_from_within(..);
        pairs[count..]
            .iter_mut()
            .for_each(|(a, b)| std::mem::swap(a, b));
        pairs.sort_unstable();
        pairs.dedup();
        pairs.shrink_to_fit();
        Self {
            pairs,
            ..Self::default()
        }
    }

    fn of(&self, word: Key) -> impl Iterator<Item = Key> {
        let start = self.pairs.partition_point(|pair| pair.0 < word);
        let pairs = self.pairs[start..].iter();
        pairs
            .take_while(move |pair| pair.0 == word)
            .map(|pair| pair.1)
    }
}

/// The paraphrase resources in use. The default is none.
#[derive(Debug, Clone, Default)]
pub struct Paraphrases {
    /// Whether to use WordNet's synonyms, derivations and pertainyms.
    pub wordnet: bool,
    /// The user's lists.
    pub lists: Vec<Arc<PairList>>,
}

impl Paraphrases {
    /// The keys of the words paired with a folded word, perhaps with repeats.
    /// The relation is symmetric.
    pub fn of(&self, word: &str) -> impl Iterator<Item = Key> {
        (self.built_in(word).paraphrases()).chain(self.listed(Key::of(word)))
    }

    /// What WordNet has for a word, if it is in use.
    #[inline]
    pub(crate) fn built_in(&self, word: &str) -> WordNetEntry {
        match self.wordnet {
            true => WordNetEntry::of(word),
            false => WordNetEntry::default(),
        }
    }

    /// The keys that the user's lists pair with this one.
    pub(crate) fn listed(&self, word: Key) -> impl Iterator<Item = Key> {
        self.lists.iter().flat_map(move |list| list.of(word))
    }
}

/// The user's vocabulary, for the measures of the built-in model. The default is none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Glossary {
    pub paraphrases: Paraphrases,
    /// Pairs that are never the same.
    pub distinctions: Vec<Arc<PairList>>,
    /// Words to ignore.
    pub stopwords: Arc<Stopwords>,
}

impl From<Paraphrases> for Glossary {
    fn from(paraphrases: Paraphrases) -> Self {
        Self {
            paraphrases,
            ..Self::default()
        }
    }
}

impl Glossary {
    fn lists(&self) -> impl Iterator<Item = &Arc<PairList>> {
        self.paraphrases.lists.iter().chain(&self.distinctions)
    }

    /// Whether it pairs any words at all.
    pub fn has_pairs(&self) -> bool {
        self.paraphrases.wordnet || self.lists().any(|list| !list.pairs.is_empty())
    }

    /// The entries whose lemmas chain to this key. Nothing if no phrase starts so.
    pub fn phrases(&self, chain: Key) -> Option<SmallVec<[Key; 2]>> {
        let mut found = self
            .lists()
            .filter_map(|list| list.phrases.get(&chain))
            .peekable();
        found.peek()?;
        Some(found.flatten().copied().collect())
    }

    /// The keys of the lemmas in an entry that is a phrase.
    pub fn lemmas_of(&self, entry: Key) -> &[Key] {
        let found = self.lists().find_map(|list| list.lemmas.get(&entry));
        found.map_or(&[], |lemmas| lemmas)
    }

    /// The entries that may stand for this one, and those that never do.
    pub fn partners(&self, entry: Key) -> [impl Iterator<Item = Key>; 2] {
        [&self.paraphrases.lists, &self.distinctions]
            .map(|lists| lists.iter().flat_map(move |list| list.of(entry)))
    }
}
