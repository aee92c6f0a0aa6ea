//! The word lists of `resources/records/fields.txt`, and the plain spelling in which they are kept.

use crate::text::wordnet::WordNetEntry;
use foldhash::HashMap;
use once_cell::sync::Lazy;
use unicode_normalization::UnicodeNormalization;

/// The lines of a class, each as its words.
pub(super) fn lines(class: &'static str) -> impl Iterator<Item = std::str::Split<'static, char>> {
    let lines = include_str!("../../../resources/records/fields.txt").lines();
    lines.filter_map(move |line| Some(line.strip_prefix(class)?.strip_prefix(' ')?.split(' ')))
}

/// The words of a class, each with the first word of its line.
pub(super) struct WordList(HashMap<&'static str, &'static str>);

impl WordList {
    fn new(class: &'static str) -> Self {
        let entries = lines(class).flat_map(|words| {
            let first = words.clone().next().unwrap_or_default();
            words.map(move |word| (word, first))
        });
        Self(entries.collect())
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains_key(word)
    }

    /// The word that a listed one stands for.
    pub fn full(&self, word: &str) -> Option<&'static str> {
        self.0.get(word).copied()
    }
}

macro_rules! lists {
    ($($name:ident $class:literal,)*) => {
        $(pub(super) static $name: Lazy<WordList> = Lazy::new(|| WordList::new($class));)*
    };
}
lists! {
    MISSING "missing", NOBODY "nobody", MALE "male", FEMALE "female", TITLES "title",
    DEGREES "degree", PARTICLES "particle", LEGAL_FORMS "form", GENERIC "generic", BRANCHES "branch",
    FILLERS "filler", SHORT_FORMS "short", WAYS "way", COMPASS "compass", FLATS "flat",
}

/// Whether a word is in the dictionary.
pub(super) fn is_english(word: &str) -> bool {
    WordNetEntry::of(word).is_listed()
}

/// Writes a text in lower case, without accents or apostrophes. Any other sign becomes a space,
/// unless it is one of `kept`. A placeholder such as `N/A` leaves nothing.
pub(super) fn plain<'a>(text: &str, kept: &[char], out: &'a mut String) -> &'a str {
    out.clear();
    let mut push = |letter: char| match letter {
        'a'..='z' | '0'..='9' => out.push(letter),
        'A'..='Z' => out.push(letter.to_ascii_lowercase()),
        '\'' | '`' | '\u{2019}' | '\u{300}'..='\u{36F}' => {}
        'ß' => out.push_str("ss"),
        'æ' | 'Æ' => out.push_str("ae"),
        'ø' | 'Ø' => out.push('o'),
        'ł' | 'Ł' => out.push('l'),
        'đ' | 'Đ' => out.push('d'),
        'ı' => out.push('i'),
        _ if kept.contains(&letter) => out.push(letter),
        _ if letter.is_alphanumeric() => out.extend(letter.to_lowercase()),
        _ if out.is_empty() || out.ends_with(' ') => {}
        _ => out.push(' '),
    };
    match text.is_ascii() {
        true => text.chars().for_each(&mut push),
        false => text.nfkd().for_each(&mut push),
    }
    if is_listed(out, &MISSING) || !out.contains(char::is_alphanumeric) {
        out.clear();
    }
    out.trim_end()
}

/// Whether the letters and digits of a whole plain text are a word of the list.
pub(super) fn is_listed(text: &str, list: &WordList) -> bool {
    let (mut letters, mut count) = ([0; 16], 0);
    for byte in text.bytes() {
        if !byte.is_ascii() || count == letters.len() {
            return false;
        }
        letters[count] = byte;
        count += usize::from(byte.is_ascii_alphanumeric());
    }
    str::from_utf8(&letters[..count]).is_ok_and(|letters| list.has(letters))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_spelling_drops_accents_signs_and_placeholders() {
        for (text, expected) in [
            ("  Zoë O'Neil-Groß. ", "zoe oneil-gross"),
            ("Łódź", "lodz"),
            ("N/A", ""),
            ("Not known", ""),
            ("--", ""),
            ("王伟", "王伟"),
        ] {
            assert_eq!(plain(text, &['-'], &mut String::new()), expected);
        }
    }
}
