//! The words of a cell's reading, each with the letters that it was written in.

use crate::error::Result;
use crate::reading::{self, Cleaning, Item, Reading, Words, mark};
use crate::text::{Hyphens, Key, Sentence};
use foldhash::HashMap;
use once_cell::sync::Lazy;
use unicode_normalization::UnicodeNormalization;

/// The table of words is emptied at this size, since every part number adds to it.
const MAX_CACHE: usize = 32 << 20;
/// What exports write for a missing value.
const PLACEHOLDERS: [&str; 6] = ["n/a", "#n/a", "null", "nan", "none", "unknown"];

/// What `resources/records/words.txt` says of a word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Class {
    #[default]
    Plain,
    Light,
    Variant,
}

static CLASSES: Lazy<HashMap<Key, Class>> = Lazy::new(|| {
    let lines = include_str!("../../resources/records/words.txt").lines();
    let classes = [("light ", Class::Light), ("variant ", Class::Variant)];
    let lists = lines.flat_map(|line| {
        (classes.iter()).find_map(|&(name, class)| Some((line.strip_prefix(name)?, class)))
    });
    lists
        .flat_map(|(words, class)| words.split(' ').map(move |word| (Key::of(word), class)))
        .collect()
});

#[derive(Debug, Default)]
pub(super) struct Spelt {
    /// In lower case, without accents or punctuation, but for a decimal point.
    pub letters: String,
    /// Where its parts meet: `ab-12c` has three.
    pub edges: Vec<usize>,
    /// Equal for words that read as equal, such as `Ltd` and `Limited`.
    pub key: Key,
    pub class: Class,
}

#[derive(Default)]
pub(super) struct Speller {
    words: Words,
    sentence: Sentence,
    spelt: Spelt,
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
        (self.sentence).read_plain(Cleaning::of(text).text(), Hyphens::Split)?;
        let items = Reading::of(&mut self.words, &self.sentence).items;
        let mut at = 0;
        while at < items.len() {
            at += self.spell(&items, at);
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
            reading::roman(&spelt.letters).filter(|_| is_numeral)
        };
        let is_figures = spelt.letters.bytes().all(|byte| byte.is_ascii_digit());
        match word.value.or_else(|| roman().map(f64::from)) {
            // The zeros of a postcode or a part number stay.
            Some(_) if is_figures && spelt.letters.len() > 2 => {}
            Some(value) if value.abs() < 1e9 => {
                (spelt.letters, spelt.edges) = (value.to_string(), Vec::new());
                spelt.key = Key::of(&spelt.letters);
            }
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

/// The value of a text that is one number, such as `$1,299.00` or `12,50 EUR`.
pub(super) fn amount(text: &str) -> Option<f32> {
    let text = text.trim();
    let bare = ["USD", "EUR", "GBP"].iter().fold(text, |text, currency| {
        text.trim_start_matches(currency).trim_end_matches(currency)
    });
    let bare = bare.trim_matches([' ', '$', '€', '£', '¥', '%']);
    if bare.len() > 20 || !bare.bytes().all(|byte| b"0123456789.,-".contains(&byte)) {
        return None;
    }
    let digits = match bare.rsplit_once(',') {
        Some((whole, cents)) if cents.len() < 3 => whole.replace('.', "") + "." + cents,
        _ => bare.replace(',', ""),
    };
    digits.parse().ok()
}
