//! The one table of the words that the built-in model has met, each analysed once.

use super::model::WordVector;
use super::numerals::figures_and_suffix;
use super::word::{GlossaryEntry, Word};
use super::word_lists::{LISTS, ListedPhrase, WordClass, rule};
use super::{Glossary, Paraphrases};
use super::{Vocabulary, WordId};
use crate::runtime::prefetch::prefetch;
use crate::text::{Key, Sentence};
use smallvec::{SmallVec, smallvec};

/// The words met so far, by [`WordId`].
#[derive(Debug, Default, Clone)]
pub(crate) struct WordCache {
    pub(crate) glossary: Glossary,
    vocabulary: Vocabulary<Word>,
    heap_bytes: usize,
}

impl WordCache {
    pub(crate) fn new(glossary: Glossary) -> Self {
        Self {
            glossary,
            ..Self::default()
        }
    }

    /// The paraphrases in use.
    pub fn paraphrases(&self) -> &Paraphrases {
        &self.glossary.paraphrases
    }

    pub(crate) fn bytes(&self) -> usize {
        self.vocabulary.bytes() + self.heap_bytes
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new(std::mem::take(&mut self.glossary));
    }

    /// Starts to load the places of a sentence's words.
    #[inline]
    pub(crate) fn prefetch(&self, sentence: &Sentence) {
        let tokens = sentence.tokens().iter();
        tokens.for_each(|token| self.vocabulary.prefetch(token.key));
    }

    /// The word of each token. Each step is taken for all of them, so that their waits overlap.
    #[inline]
    pub(crate) fn of_tokens(&mut self, sentence: &Sentence) -> SmallVec<[WordId; 32]> {
        const NEW: WordId = WordId::MAX;
        let mut ids: SmallVec<_> = smallvec![NEW; sentence.len()];
        for (id, token) in ids.iter_mut().zip(sentence.tokens()) {
            match self.vocabulary.get(token.key) {
                Some(known) => *id = known,
                None => Word::prefetch(token.key),
            }
        }
        for (at, id) in ids.iter_mut().enumerate() {
            if *id == NEW {
                *id = self.spelt(sentence.form(at));
            }
            prefetch(&*self[*id].direction);
        }
        ids
    }

    pub(crate) fn spelt(&mut self, form: &str) -> WordId {
        let key = Key::of(form);
        let known = self.vocabulary.get(key);
        known.unwrap_or_else(|| self.learn(key, form))
    }

    /// The word as it stands, though it looks like a slip, in the class given.
    pub(crate) fn as_written(&mut self, form: &str, class: WordClass) -> WordId {
        self.made(Key::of(form).and(Key(class as u64)), |glossary| Word {
            class,
            ..Word::as_written(form, glossary)
        })
    }

    /// A word of another language, which equals only itself.
    pub(crate) fn foreign(&mut self, form: &str) -> WordId {
        let key = Key::of(form);
        self.made(key.and(Key::of("foreign")), |glossary| Word {
            key,
            identity: key,
            lemma: key,
            class: WordClass::Opaque,
            is_known: true,
            may_open_idiom: false,
            ..Word::as_written(form, glossary)
        })
    }

    /// A plural unit that no number counts: `5 yards` is `5 yd`, but `the yards` is not `the yard`.
    pub(crate) fn uncounted(&mut self, id: WordId) -> WordId {
        self.variant(id, Key::of("plural"), |word| {
            word.identity = word.identity.and(Key::of("s"))
        })
    }

    /// A format code such as `%s`. It excludes other codes, but says less than a number would.
    pub(crate) fn placeholder(&mut self, id: WordId) -> WordId {
        const IMPORTANCE: f32 = 0.4;
        self.variant(id, Key::of("%"), |word| {
            (word.is_number, word.importance) = (false, IMPORTANCE)
        })
    }

    /// A copy of a word with some change, made once for each `reason`.
    fn variant(&mut self, id: WordId, reason: Key, change: impl FnOnce(&mut Word)) -> WordId {
        let key = reason.and(Key(id.into()));
        self.vocabulary.get(key).unwrap_or_else(|| {
            let mut word = self[id].clone();
            change(&mut word);
            self.made(key, |_| word)
        })
    }

    /// The word that a listed phrase stands for. It keeps what tells the phrase from the others of
    /// its member, and the inflection of its `first` word.
    pub(crate) fn phrase(&mut self, phrase: &ListedPhrase, first: WordId) -> WordId {
        let id = self.spelt(phrase.entry.spelling);
        let (entry, opening) = (phrase.entry, &self[first]);
        let is_inflected = opening.form != phrase.first;
        if !is_inflected && entry.identity == entry.spelling {
            return id;
        }
        let form = match is_inflected {
            true => phrase.form.and(opening.form),
            false => phrase.form,
        };
        let (spelling, is_past) = (opening.spelling, opening.is_past);
        self.variant(id, form, |word| {
            (word.form, word.identity) = (form, Key::of(entry.identity));
            if is_inflected {
                let ending = spelling.bytes().last().filter(|_| !is_past);
                word.identity = word.identity.and(Key(ending.map_or(0, |&it| it.into())));
                word.spelling = spelling;
            }
        })
    }

    /// The word that stands for what the user lists under these names.
    pub(crate) fn stand_in(
        &mut self,
        key: Key,
        listing: impl FnOnce(&Glossary) -> Option<Box<GlossaryEntry>>,
    ) -> WordId {
        self.made(key.and(key), |glossary| {
            Word::stand_in(key, listing(glossary))
        })
    }

    /// A word as part of a phrase of `length` words: the same word, with a share of the phrase's vector.
    pub(crate) fn in_idiom(
        &mut self,
        id: WordId,
        idiom: Key,
        vector: &WordVector,
        length: usize,
    ) -> WordId {
        self.variant(id, idiom, |word| {
            word.direction = vector.direction.clone();
            word.importance = vector.importance / length as f32;
        })
    }

    /// See [`Vocabulary::growth`].
    pub(crate) fn growth(&self) -> Option<usize> {
        self.vocabulary.growth()
    }

    pub(crate) fn known_stand_in(&self, key: Key) -> Option<WordId> {
        self.vocabulary.get(key.and(key))
    }

    fn made(&mut self, key: Key, make: impl FnOnce(&Glossary) -> Word) -> WordId {
        self.vocabulary.intern(key, || {
            let word = make(&self.glossary);
            self.heap_bytes += word.heap_bytes();
            word
        })
    }

    #[inline(never)]
    fn learn(&mut self, key: Key, form: &str) -> WordId {
        let halves = quantity(form).or_else(|| LISTS.words.get(&key)?.halves());
        let halves = halves.map(|(first, second)| [self.spelt(first), self.spelt(second)]);
        let first = halves.map(|[first, _]| self[first].clone());
        self.made(key, |glossary| match first {
            Some(first) => Word {
                halves,
                form: key,
                lemma: key,
                rules: rule::HALVES
                    | rule::OTHER
                    | LISTS.rules.get(&key).map_or(0, |it| it & rule::GOES_ON),
                ..first
            },
            None => Word::new(form, glossary),
        })
    }
}

/// The figures and the unit of a form such as `5kg` or `3pm`.
fn quantity(form: &str) -> Option<(&str, &'static str)> {
    let (figures, suffix) = figures_and_suffix(form)?;
    let is_decade = suffix == "s" && figures.len() == 4 && figures.ends_with('0');
    let suffix = Key::of(suffix);
    let unit = (LISTS.after_number.get(&suffix)).or(LISTS.words.get(&suffix))?;
    let is_unit = (WordClass::Time..=WordClass::Scale).contains(&unit.class);
    (is_unit && !is_decade).then_some((figures, unit.spelling))
}

impl std::ops::Index<WordId> for WordCache {
    type Output = Word;

    #[inline]
    fn index(&self, id: WordId) -> &Word {
        &self.vocabulary[id]
    }
}
