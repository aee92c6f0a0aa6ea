//! Spells out entities, and takes invisible and full-width characters for what they show.

use super::edits::EditedText;
use unicode_normalization::char::decompose_compatible;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The longest entity is `&CounterClockwiseContourIntegral;`.
const LONGEST_ENTITY: usize = 33;

/// Decodes entities, also those that were escaped twice.
pub(crate) fn entities(text: &str) -> Option<EditedText> {
    let (mut out, mut next) = (EditedText::default(), 0);
    for start in memchr::memchr_iter(b'&', text.as_bytes()) {
        let escapes = if text[start..].starts_with("&amp;") {
            4
        } else {
            0
        };
        let decoded = |name: usize| {
            let rest = &text.as_bytes()[name..];
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'#';
            let length = rest.iter().take(LONGEST_ENTITY).take_while(is_name).count();
            (rest.get(length) == Some(&b';')).then_some(())?;
            let entity = ["&", &text[name..=name + length]].concat();
            let decoded = html_escape::decode_html_entities(&entity);
            (decoded != entity).then(|| (decoded.into_owned(), name + length + 1))
        };
        if start >= next
            && let Some((decoded, end)) =
                decoded(start + 1 + escapes).or_else(|| decoded(start + 1))
        {
            out.replace(text, start..end, &decoded);
            next = end;
        }
    }
    out.finish(text)
}

/// Drops what is invisible, and replaces wide, joined and styled characters by plain ones.
pub(crate) fn plain(text: &str) -> Option<EditedText> {
    let (mut out, mut plain, mut last) = (EditedText::default(), String::new(), ' ');
    for (at, c) in text.char_indices() {
        let before = std::mem::replace(&mut last, c);
        plain.clear();
        match c {
            '\0'..='\x7F' | 'À'..='į' => continue,
            // Between letters of a script that has spaces, these part nothing.
            '\u{200B}' | '\u{FEFF}' if !before.is_alphanumeric() => continue,
            '\u{200D}' if !before.is_alphabetic() => continue,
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
