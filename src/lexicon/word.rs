//! What the built-in model knows of a word, whatever sentence it stands in.

use super::Glossary;
use super::WordId;
use super::model::{self, Meaning, word_vector};
use super::thesaurus::{Collocation, PartOfSpeech, ThesaurusEntry, short};
use super::typos::ShortWord;
use super::word_lists::{LISTS, ListEntry, WordClass, key, rule};
use super::{numerals, typo_index};
use crate::text::{Key, lemma, wordnet};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// Symbols that mean nothing themselves, and the punctuation that does mean something.
const SILENT: &str = "`~™®©\u{200D}\u{FE0F}";
const SIGNS: &str = "%&@§‰′″";

/// A regular word with none of these is its own lemma, which spares a look-up.
const ENDINGS: [&str; 6] = ["s", "ed", "ing", "men", "er", "est"];

const PARTICLES: [&str; 10] = [
    "up", "down", "off", "out", "away", "back", "on", "in", "over", "through",
];

/// A word, phrase or number. What reading a text needs of it comes first, to share a cache line.
#[derive(Debug, Clone)]
#[repr(C, align(64))]
pub(crate) struct Word {
    /// What it means.
    pub direction: Meaning,
    /// Equal for the inflections, variants and slips of one word.
    pub key: Key,
    /// Equal only for spellings that say just the same, such as `'ll` and `will`.
    pub identity: Key,
    /// The key of the word as written.
    pub form: Key,
    /// The key of [`said`](Self::said).
    pub said_key: Key,
    /// How much it matters: about 1 for a typical content word, and 0.2 for `the`.
    pub importance: f32,
    pub class: WordClass,
    pub part: PartOfSpeech,
    /// The line of the lists that it stands on, or 0.
    pub line: u8,
    /// Whether it has a digit, or is a number word other than `one`.
    pub is_number: bool,
    /// Whether it is `not`, `never`, `without` or the like.
    pub is_negation: bool,
    /// Whether a dictionary has it. If not, it may be a name or a slip.
    pub is_known: bool,
    /// Whether it was taken for a slip, and read as the word that was meant.
    pub is_mended: bool,
    pub is_past: bool,
    pub rules: u8,
    /// Whether it is spelt so that it may start a phrase that has a vector.
    pub may_open_idiom: bool,
    pub lemma: Key,
    pub spelling: ShortWord,
    /// The least [`short`] key among its own and its synonyms'.
    pub least_synonym: u32,
    /// A bit for each word in `entries`, to dismiss most pairs at once.
    pub filter: u64,
    pub entries: [ThesaurusEntry; 2],
    pub listing: Option<Box<GlossaryEntry>>,
    /// What a number or a scale word is worth.
    pub value: Option<f64>,
    /// Equal for all the numbers and codes that might stand for it: `3`, `3rd`, `15:00` and `A3`.
    pub figure: Key,
    /// The two words that it stands for, as `5kg` and `dont` do.
    pub halves: Option<[WordId; 2]>,
    /// The spelling that gives it its vector.
    pub said: ShortWord,
}

const _: () = assert!(size_of::<Word>() <= 192);

/// What the user's vocabulary says of a word or phrase. Each list is sorted.
#[derive(Debug, Clone, Default)]
pub(crate) struct GlossaryEntry {
    /// The keys under which it is listed.
    pub names: Vec<Key>,
    pub paraphrases: Vec<Key>,
    pub distinctions: Vec<Key>,
}

impl GlossaryEntry {
    /// What is listed under these names, besides `paraphrases`.
    pub fn of(names: &[Key], paraphrases: Vec<Key>, glossary: &Glossary) -> Option<Box<Self>> {
        let mut lists = [paraphrases, Vec::new()];
        for &name in names {
            for (list, partners) in lists.iter_mut().zip(glossary.partners(name)) {
                list.extend(partners);
            }
        }
        let [paraphrases, distinctions] = lists.map(|mut list| {
            list.sort_unstable();
            list.dedup();
            list
        });
        (paraphrases.len() + distinctions.len() > 0).then(|| {
            Box::new(Self {
                names: names.into(),
                paraphrases,
                distinctions,
            })
        })
    }
}

impl Word {
    /// Analyses a folded form, and mends it if it is a slip for a common word.
    pub(crate) fn new(form: &str, glossary: &Glossary) -> Self {
        let word = Self::as_written(form, glossary);
        let is_strange = !word.is_known && matches!(word.direction, Meaning::Made(_));
        if !is_strange || word.has(rule::FOREIGN) || word.listing.is_some() {
            return word;
        }
        let meant = typo_index::candidates(form).map(|meant| Self::as_written(meant, glossary));
        match { meant }
            .find(|meant| meant.is_known && !meant.is_name() && meant.class < WordClass::Time)
        {
            Some(meant) => Self {
                identity: word.identity,
                form: word.form,
                spelling: word.spelling,
                is_known: false,
                is_mended: true,
                rules: meant.rules & !(rule::GOES_ON | rule::FOREIGN) | rule::OTHER,
                ..meant
            },
            None => word,
        }
    }

    /// Analyses a folded form, taking it as it stands.
    pub(crate) fn as_written(form: &str, glossary: &Glossary) -> Self {
        let (lists, form_key) = (&*LISTS, Key::of(form));
        // Most of the spellings below are the form itself.
        let key_of = |spelling: &str| match std::ptr::eq(spelling, form) {
            true => form_key,
            false => Key::of(spelling),
        };
        if let Some(singular) = form.strip_suffix('s') {
            Self::prefetch(Key::of(singular));
        }
        let number = numerals::canonical(form);
        let plain = plain_letters(form);
        let is_latin = plain.bytes().all(|byte| byte.is_ascii_lowercase());
        let own = ThesaurusEntry::of(key_of(&plain));
        let has_ending = ENDINGS.iter().any(|end| plain.ends_with(end));
        let may_inflect = own.map_or(is_latin && has_ending, |entry| {
            has_ending || entry.is_irregular()
        });
        let base = if may_inflect {
            lemma(&plain)
        } else {
            Cow::Borrowed(&*plain)
        };
        // `https` and `ios` are no plurals.
        let has_vowel = base.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let is_acronym = plain.strip_suffix('s') == Some(&base) && (base.len() < 3 || !has_vowel);
        let base = if is_acronym {
            Cow::Borrowed(&*plain)
        } else {
            base
        };
        let lemma_key = key_of(&base);
        let listed = |key| lists.words.get(&key).filter(|m| m.halves().is_none());
        // `cans` is not the modal verb.
        let inflected = || listed(lemma_key).filter(|member| member.class.is_content());
        let variant = listed(form_key);
        let member: Option<&ListEntry> = variant.or_else(inflected);

        let name = (number.as_deref().or(member.map(|m| m.spelling))).unwrap_or(&base);
        let class = match member {
            _ if number.is_some() => WordClass::Number,
            Some(member) => member.class,
            None if is_latin => WordClass::Word,
            None => class_of_unlisted(form),
        };
        let general = if class == WordClass::Number {
            lemma_key
        } else {
            key_of(name)
        };
        let of_lemma = ThesaurusEntry::of(general).filter(|_| general != form_key);
        let entries = [own, of_lemma].map(Option::unwrap_or_default);
        entries
            .into_iter()
            .for_each(ThesaurusEntry::prefetch_related);
        let is_inflected = base != plain;

        let is_verb_form = is_inflected && !form.ends_with('s') && !form.ends_with("ing");
        let part = of_lemma.or(own).unwrap_or_default().part();
        let is_past = is_verb_form
            && variant.is_none()
            && (part == PartOfSpeech::Verb || form.ends_with("ed"));
        let spelt_out = spelt_out(&plain);
        let identity = match variant {
            Some(variant) if number.is_none() => variant.identity,
            // `5 hours` is `5 hr`, but `on Mondays` is not `on Monday`.
            _ if class > WordClass::Time => name,
            _ if class == WordClass::Time && !is_inflected => name,
            _ => &plain,
        };
        let said = match class {
            // More often a pronoun or an article than a count.
            WordClass::Number if form == "one" => form,
            WordClass::Number => numerals::cardinal(name),
            _ if name == base || !class.is_content() && is_latin => spelt_out,
            _ if name == "maytime" => "may",
            _ if !class.is_content() && spelt_out != plain => spelt_out,
            _ => name.split('_').next().unwrap_or(name),
        };
        let vector = word_vector(said);
        let listing = glossary.has_pairs().then(|| {
            let built_in = [form, &base].map(|name| glossary.paraphrases.of(name));
            let built_in = built_in.into_iter().flatten().collect();
            GlossaryEntry::of(&[form_key, lemma_key], built_in, glossary)
        });
        let key = if class == WordClass::Negator {
            key::NOT
        } else {
            key_of(name)
        };
        let related = of_lemma
            .or(own)
            .into_iter()
            .flat_map(ThesaurusEntry::related);
        let synonyms = related.filter(|link| !link.1).map(|link| link.0);
        let is_known =
            class != WordClass::Word || is_inflected || own.is_some() || member.is_some();
        let is_strange = !is_known && matches!(vector.direction, Meaning::Made(_));
        let has_rule = is_strange
            || matches!(class, WordClass::Unit | WordClass::Currency)
                && (is_inflected || form.ends_with('s'))
            || !form.starts_with(char::is_alphanumeric)
            || matches!(
                class,
                WordClass::Time | WordClass::Scale | WordClass::Number
            )
            || matches!(form, "half" | "quarter" | "even" | "no" | "hour");
        let opens_phrase = lists.phrases.contains_key(&lemma_key);
        let rules = lists.rules.get(&form_key).copied().unwrap_or(0)
            | (u8::from(opens_phrase) * rule::OPENS_PHRASE)
            | (u8::from(PARTICLES.contains(&form)) * rule::PARTICLE)
            | (u8::from(has_rule) * rule::OTHER)
            | (u8::from(plain.len() == 1) * rule::LETTER);
        let plain_said = plain_letters(said);
        Self {
            direction: vector.direction,
            key,
            identity: key_of(identity),
            form: form_key,
            lemma: lemma_key,
            importance: vector.importance,
            value: (number.is_some() || class == WordClass::Scale)
                .then(|| numerals::value(name))
                .flatten(),
            figure: match class {
                WordClass::Number => numerals::figure(name),
                _ => key,
            },
            class,
            part: if is_past { PartOfSpeech::Verb } else { part },
            line: member.map_or(0, |member| member.line),
            is_number: class == WordClass::Number && form != "one",
            is_negation: class == WordClass::Negator,
            is_known,
            is_mended: false,
            is_past: is_past || [key::WAS, key::WERE, key::DID, key::HAD].contains(&form_key),
            rules,
            said_key: key_of(&plain_said),
            may_open_idiom: is_latin && said == plain_said,
            spelling: ShortWord::of(&plain),
            said: ShortWord::of(&plain_said),
            halves: None,
            entries,
            least_synonym: synonyms.fold(short(key), u32::min),
            filter: (entries.into_iter().flat_map(ThesaurusEntry::related))
                .fold(0, |set, link| set | bit(link.0)),
            listing: listing.flatten(),
        }
    }

    /// A word that resembles no other, for what the user lists.
    pub(crate) fn stand_in(key: Key, listing: Option<Box<GlossaryEntry>>) -> Self {
        Self {
            class: WordClass::Name,
            is_number: false,
            spelling: ShortWord::default(),
            listing,
            ..Self::as_written(&format!("{:x}#0", key.0), &Glossary::default())
        }
    }

    /// Starts to load what the dictionaries hold of a form, which is about to be analysed.
    #[inline(never)]
    pub(crate) fn prefetch(form: Key) {
        model::prefetch_word(form);
        wordnet::WordNetEntry::prefetch(form);
        ThesaurusEntry::prefetch(form);
    }

    /// Whether any of these [`rule`]s may apply to it.
    #[inline]
    pub(crate) fn has(&self, rules: u8) -> bool {
        self.rules & rules != 0
    }

    /// Whether the lists or the dictionary have it as a name.
    #[inline]
    pub(crate) fn is_name(&self) -> bool {
        (self.class == WordClass::Name) | (self.part == PartOfSpeech::Name)
    }

    /// Whether it is `yards`, `feet` or the like.
    #[inline]
    pub(crate) fn is_plural_unit(&self) -> bool {
        matches!(self.class, WordClass::Unit | WordClass::Currency)
            && (self.form != self.lemma || self.spelling.bytes().ends_with(b"s"))
    }

    /// Whether it is a number that is written in letters.
    #[inline]
    pub(crate) fn is_number_word(&self) -> bool {
        self.class == WordClass::Number && self.value.is_some() && self.spelling.initial() >= b'a'
    }

    /// Whether it is a number such as `third` or `40th`.
    #[inline]
    pub(crate) fn is_ordinal(&self) -> bool {
        self.value.is_some() && numerals::is_ordinal(self.spelling.as_str())
    }

    #[inline]
    fn paraphrases(&self) -> &[Key] {
        self.listing.as_ref().map_or(&[], |it| &it.paraphrases)
    }

    /// Whether a paraphrase resource lists it at all.
    #[inline]
    pub fn has_paraphrases(&self) -> bool {
        !self.paraphrases().is_empty()
    }

    /// A key that most of its synonyms share, or most of the user's paraphrases of it.
    #[inline]
    pub fn family(&self) -> Key {
        let least = match self.listing.as_ref().zip(self.paraphrases().first()) {
            Some((listing, &least)) => {
                short(listing.names.last().map_or(least, |&own| own.min(least)))
            }
            None => self.least_synonym,
        };
        Key::of_bytes(&least.to_le_bytes())
    }

    /// `Some(true)` if the thesaurus has the two as antonyms, and `Some(false)` as synonyms.
    #[inline]
    pub(crate) fn opposes(&self, other: &Self) -> Option<bool> {
        let names = [other.form, other.key].map(short);
        if self.filter & (bit(names[0]) | bit(names[1])) == 0 {
            return None;
        }
        let related = self.entries.into_iter().flat_map(ThesaurusEntry::related);
        related
            .filter(|link| names.contains(&link.0))
            .map(|link| link.1)
            .max()
    }

    /// Whether it is a noun for a kind of animal, plant, food, substance or the like.
    #[inline]
    pub(crate) fn is_natural_kind(&self) -> bool {
        self.part == PartOfSpeech::Noun
            && self
                .entries
                .into_iter()
                .any(ThesaurusEntry::is_natural_kind)
    }

    /// 1 for `cheaper`, 2 for `cheapest`, and otherwise 0.
    #[inline]
    pub(crate) fn degree(&self) -> u8 {
        match self.spelling.bytes() {
            _ if self.part != PartOfSpeech::Adjective || self.form == self.lemma => 0,
            [.., b'e', b's', b't'] => 2,
            [.., b'e', b'r'] => 1,
            _ => 0,
        }
    }

    /// Whether one is made from the other, as `payment` is from `pay`.
    pub(crate) fn shares_a_root_with(&self, other: &Self) -> bool {
        let (x, y) = (self.spelling.as_str(), other.spelling.as_str());
        let is_derived = |from: &Self, word: &Self| {
            wordnet::WordNetEntry::of(&lemma(from.spelling.as_str()))
                .paraphrases()
                .any(|key| key == word.lemma || key == word.form)
        };
        x.get(..3).is_some_and(|start| y.starts_with(start))
            && (wordnet::stem(x) == wordnet::stem(y)
                || is_derived(self, other)
                || is_derived(other, self))
    }

    /// The phrase that it makes with `next`, if the thesaurus has one.
    #[inline]
    pub(crate) fn phrase_with(&self, next: &Self) -> Option<Collocation> {
        Collocation::of(self.lemma.and(next.lemma))
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let keys =
            |it: &GlossaryEntry| it.names.len() + it.paraphrases.len() + it.distinctions.len();
        let listed = self.listing.as_deref();
        listed.map_or(0, |it| {
            size_of::<GlossaryEntry>() + keys(it) * size_of::<Key>()
        }) + self.direction.heap_bytes()
    }
}

#[inline]
fn bit(short: u32) -> u64 {
    1 << (short >> 26)
}

fn spelt_out(form: &str) -> &str {
    match form {
        "'d" => "would",
        "'ll" => "will",
        "'m" => "am",
        "'re" => "are",
        "'ve" => "have",
        _ => form,
    }
}

/// The form in plain letters, if accents, dots and apostrophes are all that stands in the way.
pub(crate) fn plain_letters(form: &str) -> Cow<'_, str> {
    if form.starts_with(char::is_alphabetic)
        && !form.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        let is_address = |rest: &str| rest.split('.').any(|part| part.len() > 2);
        let bare = form
            .nfd()
            .filter(|c| !matches!(c, '\u{300}'..='\u{36F}' | '.' | '\''));
        if bare.clone().all(|c| c.is_ascii_lowercase()) && !(form.contains('.') && is_address(form))
        {
            return bare.collect();
        }
    }
    form.into()
}

fn class_of_unlisted(form: &str) -> WordClass {
    let is_silent = |c: char| {
        SILENT.contains(c)
            || c.general_category_group() == GeneralCategoryGroup::Punctuation && !SIGNS.contains(c)
    };
    let is_sign = |c: char| c.is_ascii_punctuation() || "×÷−±≈".contains(c);
    if form == "'s" || form.chars().all(is_silent) {
        WordClass::Punctuation
    } else if form.chars().all(is_sign) {
        WordClass::Sign
    } else if form.chars().any(char::is_numeric) {
        WordClass::Number
    } else if form
        .bytes()
        .all(|b| b.is_ascii_lowercase() || b"_'".contains(&b))
    {
        WordClass::Word
    } else if form.contains(|c: char| c.is_ascii_punctuation() && c != '\'') {
        // A link, a path or a word with a sign: a code like any other.
        WordClass::Number
    } else {
        WordClass::Opaque
    }
}
