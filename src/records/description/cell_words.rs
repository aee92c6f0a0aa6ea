//! The words of a cell's reading, each with the letters that it was written in.

use crate::analysis::{Analysis, CleanText, Item, mark};
use crate::error::Result;
use crate::lexicon::numerals;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
use crate::runtime::memory;
use crate::text::{Hyphens, Key, MAX_DOCUMENT_TOKENS, Sentence};
use foldhash::HashMap;
use once_cell::sync::Lazy;
use unicode_normalization::UnicodeNormalization;

/// The table of words is emptied at this size, since every part number adds to it.
const MAX_CACHE: usize = 32 << 20;
/// Below this, `v2` is the number of a version. From here on it is a code.
const MAX_VERSION: f64 = 30.0;
/// After these, `I`, `V` and `X` are numbers.
const NUMBERED: [&str; 12] = [
    "part", "pt", "volume", "vol", "book", "chapter", "episode", "phase", "type", "mark", "mk",
    "war",
];

/// What `resources/records/words.txt` says of a word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum RecordWordClass {
    #[default]
    Plain,
    Light,
    Variant,
    Street,
    /// A variant that excludes the others of its family, as a colour does.
    Choice(u8),
    /// A variant that the plain name does not cover: `Pro`, `Diet`.
    Edition,
    /// A number before a unit, which has this hash.
    Quantity(u8),
}

impl RecordWordClass {
    pub fn is_light(self) -> bool {
        matches!(self, Self::Light | Self::Street)
    }

    pub fn is_variant(self) -> bool {
        matches!(self, Self::Variant | Self::Choice(_) | Self::Edition)
    }
}

fn lines(class: &'static str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../../resources/records/words.txt").lines();
    lines.filter_map(move |line| line.strip_prefix(class)?.strip_prefix(' '))
}

fn listed(class: &'static str) -> impl Iterator<Item = &'static str> {
    lines(class).flat_map(|words| words.split(' '))
}

/// Each listed word's class, and for a choice the key that all its spellings share.
static CLASSES: Lazy<HashMap<Key, (RecordWordClass, Option<Key>)>> = Lazy::new(|| {
    let classes = [
        ("light", RecordWordClass::Light),
        ("variant", RecordWordClass::Variant),
        ("street", RecordWordClass::Street),
    ];
    let words = |(name, class)| listed(name).map(move |word| (Key::of(word), (class, None)));
    let mut classes: HashMap<_, _> = classes.into_iter().flat_map(words).collect();
    for (family, choices) in (0..).zip(lines("choice")) {
        for choice in choices.split(' ') {
            let entry = (RecordWordClass::Choice(family), Some(Key::of(choice)));
            classes.extend(choice.split('=').map(|word| (Key::of(word), entry)));
        }
    }
    for edition in listed("edition") {
        let entry = (RecordWordClass::Edition, Some(Key::of(edition)));
        classes.extend(edition.split('=').map(|word| (Key::of(word), entry)));
    }
    classes
});

#[derive(Debug, Default)]
pub(super) struct Spelt {
    /// In lower case, without accents or punctuation, but for a decimal point.
    pub letters: String,
    /// Where its parts meet: `ab-12c` has three.
    pub edges: Vec<usize>,
    /// Equal for words that read as equal, such as `Ltd` and `Limited`.
    pub key: Key,
    pub class: RecordWordClass,
}

pub(super) struct Speller {
    words: WordCache,
    sentence: Sentence,
    spelt: Spelt,
}

impl Default for Speller {
    fn default() -> Self {
        Self {
            words: WordCache::default(),
            sentence: Sentence::with_limit(MAX_DOCUMENT_TOKENS),
            spelt: Spelt::default(),
        }
    }
}

impl Speller {
    /// Calls `visit` with each word of a text.
    pub fn for_each_word(
        &mut self,
        text: &str,
        mut visit: impl FnMut(&Spelt) -> Result<()>,
    ) -> Result<()> {
        if self.words.bytes() > MAX_CACHE {
            self.words.clear();
        }
        self.words.growth().map_or(Ok(()), memory::headroom)?;
        (self.sentence).read_plain(CleanText::of(text).text(), Hyphens::Split)?;
        let items = Analysis::of(&mut self.words, &self.sentence).items;
        let (mut at, mut is_numbered, mut is_unit) = (0, false, false);
        while at < items.len() {
            let is_number = self.words[items[at].word].is_number;
            at += self.spell(&items, at, is_numbered);
            let spelt = &mut self.spelt;
            spelt.read_version();
            if spelt.letters.is_empty() {
                continue;
            }
            let listed = CLASSES.get(&Key::of(&spelt.letters)).filter(|_| !is_unit);
            let (class, key) = listed.copied().unwrap_or_default();
            let unit = items.get(at).map(|next| &self.words[next.word]);
            let unit = unit.filter(|it| is_number && it.class == WordClass::Unit);
            spelt.class = unit.map_or(class, |it| RecordWordClass::Quantity(it.identity.0 as u8));
            spelt.key = key.unwrap_or(spelt.key);
            (is_numbered, is_unit) = (NUMBERED.contains(&&*spelt.letters), unit.is_some());
            visit(spelt)?;
        }
        Ok(())
    }

    /// Spells the word that starts at an item, and tells how many items it takes.
    fn spell(&mut self, items: &[Item], at: usize, is_numbered: bool) -> usize {
        let (item, spelt) = (items[at], &mut self.spelt);
        let (word, next) = (&self.words[item.word], items.get(at + 1));
        let shares_token = next.is_some_and(|next| next.start < item.end)
            || at > 0 && items[at - 1].end > item.start;
        let written = item.tokens().map(|token| self.sentence.form(token));
        spelt.letters.clear();
        spelt.edges.clear();
        spelt.key = word.identity;

        // The reading parts `XK2041`, but as one word it is rarer than either half.
        let figures = next.filter(|next| next.has(mark::GLUED) && next.start < item.end);
        let figures = figures.map(|next| &self.words[next.word]);
        if let Some(figures) = figures.filter(|it| it.is_number && !word.is_number) {
            spelt.push(word.spelling.as_str());
            spelt.push(figures.spelling.as_str());
            spelt.key = Key::of(&spelt.letters);
            return 2;
        }
        // The reading gives equal amounts one number and one unit, however they were written.
        if shares_token
            || word.class == WordClass::Unit && at > 0 && self.words[items[at - 1].word].is_number
        {
            spelt.push(word.spelling.as_str());
        }
        if spelt.letters.is_empty() {
            written.for_each(|form| spelt.push(form));
        }
        let roman = || {
            let is_numeral =
                is_numbered || spelt.letters.len() > 1 && spelt.letters.starts_with(['i', 'v']);
            numerals::roman(&spelt.letters).filter(|_| is_numeral)
        };
        let is_figures = spelt.letters.bytes().all(|byte| byte.is_ascii_digit());
        match word.value.or_else(|| roman().map(f64::from)) {
            // The zeros of a postcode or a part number stay.
            Some(_) if is_figures && spelt.letters.len() > 2 => {}
            Some(value) if value.abs() < 1e9 => spelt.set_value(value),
            _ => {}
        }
        if item.has(mark::OWNER) {
            spelt.push("s");
            spelt.key = Key::of(&spelt.letters);
        }
        1
    }
}

impl Spelt {
    /// Makes `v4.0` the number 4.
    fn read_version(&mut self) {
        let figures = self
            .letters
            .strip_prefix('v')
            .filter(|it| it.starts_with(char::is_numeric));
        let version = figures.and_then(|figures| figures.parse().ok());
        if let Some(version) = version.filter(|&version| version < MAX_VERSION) {
            self.set_value(version);
        }
    }

    fn set_value(&mut self, value: f64) {
        (self.letters, self.edges) = (value.to_string(), Vec::new());
        self.key = Key::of(&self.letters);
    }

    fn push(&mut self, form: &str) {
        let form = match form {
            "&" => "and",
            "+" => "plus",
            "#" if !self.letters.is_empty() => "sharp",
            _ => form,
        };
        let is_decimal = form.bytes().filter(|&byte| byte == b'.').count() == 1;
        let mut last = None;
        let push = |letter: char| match letter {
            '\u{300}'..='\u{36F}' => {}
            '.' if is_decimal && last == Some(true) => self.letters.push(letter),
            '.' | ':' | '/' => last = None,
            _ if letter.is_alphanumeric() => {
                if last.replace(letter.is_ascii_digit()) != last {
                    self.edges.push(self.letters.len());
                }
                self.letters.push(letter);
            }
            _ => {}
        };
        match form.is_ascii() {
            true => form.chars().for_each(push),
            false => form.nfd().for_each(push),
        }
    }
}

/// Whether the name of a column, in lower case, says that it holds quantities.
pub(super) fn names_amounts(column: &str) -> bool {
    let mut words = column.split(|c: char| !c.is_alphabetic());
    words.any(|word| listed("amount").any(|amount| word.ends_with(amount)))
}
