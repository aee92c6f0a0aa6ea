//! The words of a cell's reading, each with the letters that it was written in.

use crate::analysis::{self, Analysis, CleanText, Item, mark};
use crate::error::Result;
use crate::lexicon::word_cache::WordCache;
use crate::runtime::memory;
use crate::text::{Hyphens, Key, MAX_DOCUMENT_TOKENS, Sentence};
use foldhash::HashMap;
use once_cell::sync::Lazy;
use unicode_normalization::UnicodeNormalization;

/// The table of words is emptied at this size, since every part number adds to it.
const MAX_CACHE: usize = 32 << 20;
/// Below this, `v2` is the number of a version. From here on it is a code.
const MAX_VERSION: f64 = 30.0;
/// What exports write for a missing value.
const PLACEHOLDERS: [&str; 6] = ["n/a", "#n/a", "null", "nan", "none", "unknown"];

/// What `resources/records/words.txt` says of a word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum RecordWordClass {
    #[default]
    Plain,
    Light,
    Variant,
    Street,
}

impl RecordWordClass {
    pub fn is_light(self) -> bool {
        matches!(self, Self::Light | Self::Street)
    }
}

fn listed(class: &'static str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../resources/records/words.txt").lines();
    let lists = lines.filter_map(move |line| line.strip_prefix(class)?.strip_prefix(' '));
    lists.flat_map(|words| words.split(' '))
}

static CLASSES: Lazy<HashMap<Key, RecordWordClass>> = Lazy::new(|| {
    let classes = [
        ("light", RecordWordClass::Light),
        ("variant", RecordWordClass::Variant),
        ("street", RecordWordClass::Street),
    ];
    let words = |(name, class)| listed(name).map(move |word| (Key::of(word), class));
    classes.into_iter().flat_map(words).collect()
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
        let mut at = 0;
        while at < items.len() {
            at += self.spell(&items, at);
            self.spelt.read_version();
            if !self.spelt.letters.is_empty() {
                let class = CLASSES.get(&Key::of(&self.spelt.letters));
                self.spelt.class = class.copied().unwrap_or_default();
                visit(&self.spelt)?;
            }
        }
        Ok(())
    }

    /// Spells the word that starts at an item, and tells how many items it takes.
    fn spell(&mut self, items: &[Item], at: usize) -> usize {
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
        if shares_token {
            spelt.push(word.spelling.as_str());
        }
        if spelt.letters.is_empty() {
            written.for_each(|form| spelt.push(form));
        }
        let roman = || {
            let is_numeral = spelt.letters.len() > 1 && spelt.letters.starts_with(['i', 'v']);
            analysis::roman(&spelt.letters).filter(|_| is_numeral)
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

/// Whether a text only says that the value is missing.
pub(super) fn is_placeholder(text: &str) -> bool {
    (PLACEHOLDERS.iter()).any(|word| word.eq_ignore_ascii_case(text.trim()))
}

/// Whether the name of a column, in lower case, says that it holds quantities.
pub(super) fn names_amounts(column: &str) -> bool {
    let mut words = column.split(|c: char| !c.is_alphabetic());
    words.any(|word| listed("amount").any(|amount| word.ends_with(amount)))
}

/// A text that is one number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Number {
    pub value: f32,
    /// Whether it is written as no year or code is.
    pub is_amount: bool,
}

impl Number {
    /// Reads `1999`, `$1,299.00`, `12,50 EUR`, or the seconds of `3:45`.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let bare = ["USD", "EUR", "GBP"].iter().fold(text, |text, currency| {
            text.trim_start_matches(currency).trim_end_matches(currency)
        });
        let bare = bare.trim_matches([' ', '$', '€', '£', '¥', '%']);
        if bare.len() > 20 || !bare.bytes().all(|byte| b"0123456789.,:-".contains(&byte)) {
            return None;
        }
        let digits = match bare.rsplit_once(',') {
            Some((whole, cents)) if cents.len() < 3 => whole.replace('.', "") + "." + cents,
            _ => bare.replace(',', ""),
        };
        let mut parts = digits.split(':').map(|part| part.parse::<f32>().ok());
        Some(Self {
            value: parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part?))?,
            // A data frame writes the year 1999 as `1999.0`.
            is_amount: bare != text || bare.trim_end_matches(".0").contains(['.', ',', ':']),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_exports_write_them() {
        for (text, value, is_amount) in [
            ("1999.0", 1999.0, false),
            ("$ 1,299", 1299.0, true),
            ("1.299,50 EUR", 1299.5, true),
            ("-4.25", -4.25, true),
            ("1:03:45", 3825.0, true),
        ] {
            assert_eq!(
                Number::read(text),
                Some(Number { value, is_amount }),
                "{text}"
            );
        }
        for text in ["", "$", "555-0141", "1.2.3", "3:", "1e9", "12 kg"] {
            assert_eq!(Number::read(text), None, "{text}");
        }
    }
}
