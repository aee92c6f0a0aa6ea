//! Spells out entities, and takes invisible and full-width characters for what they show.

use super::code;
use super::edits::EditedText;
use crate::analysis::details::Detail;
use html5gum::{Token, Tokenizer};
use unicode_normalization::char::decompose_compatible;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The longest entity is `&CounterClockwiseContourIntegral;`.
const LONGEST_ENTITY: usize = 33;

/// What the entity stands for whose name and semicolon open `text`, and their length.
fn entity(text: &str) -> Option<(String, usize)> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let length = text
        .bytes()
        .take(LONGEST_ENTITY)
        .take_while(is_name)
        .count();
    text[length..].strip_prefix(';')?;
    let written = ["&", &text[..=length]].concat();
    let decoded = Tokenizer::new(&written).find_map(|token| match token {
        Ok(Token::String(string)) => String::from_utf8(string.value.0).ok(),
        _ => None,
    })?;
    // HTML would read `&notit;` as `¬it;`.
    (decoded == ";" || !decoded.ends_with(';')).then_some((decoded, length + 1))
}

/// Decodes entities outside code, also those that were escaped twice.
pub(super) fn entities(text: &str, _: &mut Vec<Detail>) -> Option<EditedText> {
    let mut out = EditedText::default();
    for stretch in code::prose(text) {
        for at in memchr::memchr_iter(b'&', text[stretch.clone()].as_bytes()) {
            let name = stretch.start + at + 1;
            let inner = text[name..].strip_prefix("amp;").and_then(entity);
            // `&amp;lt;` is how a page shows the entity itself.
            let inner = inner.filter(|it| !matches!(&*it.0, "<" | ">"));
            let inner = inner.map(|(decoded, length)| (decoded, length + "amp;".len()));
            if let Some((decoded, length)) = inner.or_else(|| entity(&text[name..])) {
                out.replace(text, name - 1..name + length, &decoded);
            }
        }
    }
    out.finish(text)
}

/// Drops what is invisible, and replaces wide, joined and styled characters by plain ones.
pub(super) fn plain(text: &str, _: &mut Vec<Detail>) -> Option<EditedText> {
    let (mut out, mut plain, mut last) = (EditedText::default(), String::new(), ' ');
    for (at, c) in text.char_indices() {
        let before = std::mem::replace(&mut last, c);
        plain.clear();
        match c {
            '\0'..='\x7F' | 'À'..='į' => continue,
            // Between letters of a script that has spaces, these part nothing.
            '\u{200B}' | '\u{FEFF}' if !before.is_alphanumeric() => continue,
            '\u{200D}' if !before.is_alphabetic() => continue,
            // These tell the flags of regions apart.
            '\u{E0020}'..='\u{E007E}' => continue,
            '‐' | '‑' => plain.push('-'),
            '´' | 'ʼ' => plain.push('\''),
            '\u{FE00}'..='\u{FE0F}' | '\u{34F}' => {}
            _ => match c.general_category() {
                GeneralCategory::Format => {}
                // `x²` is not `x2`, nor `Acme™` `AcmeTM`.
                GeneralCategory::OtherNumber
                | GeneralCategory::OtherSymbol
                | GeneralCategory::ModifierLetter => continue,
                _ => {
                    decompose_compatible(c, |part| plain.push(part));
                    let is_wide = ('\u{FF00}'..='\u{FFEF}').contains(&c);
                    if !(plain.is_ascii() && plain.len() <= 4 || is_wide) {
                        continue;
                    }
                }
            },
        }
        out.replace(text, at..at + c.len_utf8(), &plain);
    }
    out.finish(text)
}
