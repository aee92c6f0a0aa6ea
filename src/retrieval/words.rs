//! The words under which a text is indexed: its tokens, the parts of identifiers, and compounds.

use crate::Result;
use crate::text::{Hyphens, Sentence};
use smallvec::SmallVec;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// A longer word is known by its start.
const LONGEST_WORD: usize = 64;
/// A text is tokenised so much at a time, so that one of any length takes little memory.
const PIECE_BYTES: usize = 16 << 10;
const MOST_PARTS: usize = 10;
const MOST_JOINED: usize = 4;

/// How a word stands in its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WordRole {
    Whole,
    /// `shipping` in `calculateShippingCost`. It follows its whole.
    Part,
    /// `xk2041` for `XK-2041`. It follows the words that it joins.
    Joined,
}

/// Splits texts into words, reusing its buffers.
pub(crate) struct WordSplitter {
    tokens: Sentence,
    spelling: String,
    joined: String,
}

impl Default for WordSplitter {
    fn default() -> Self {
        Self {
            tokens: Sentence::with_limit(PIECE_BYTES),
            spelling: String::new(),
            joined: String::new(),
        }
    }
}

impl WordSplitter {
    /// Calls `visit` with each word, in lower case and without accents, and with its bytes in `text`.
    pub fn split(
        &mut self,
        text: &str,
        mut visit: impl FnMut(&str, WordRole, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let mut start = 0;
        while start < text.len() {
            let mut piece = start_of(&text[start..], PIECE_BYTES);
            if start + piece.len() < text.len() {
                let gap = piece
                    .rfind(char::is_whitespace)
                    .or(piece.rfind(|c: char| !c.is_alphanumeric()));
                piece = &piece[..gap.filter(|&gap| gap > 0).unwrap_or(piece.len())];
            }
            self.split_piece(piece, &mut |word, role, at| {
                visit(word, role, start + at.start..start + at.end)
            })?;
            start += piece.len();
        }
        Ok(())
    }

    fn split_piece(
        &mut self,
        text: &str,
        visit: &mut impl FnMut(&str, WordRole, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let Self {
            tokens,
            spelling,
            joined,
        } = self;
        tokens.read_plain(text, Hyphens::Split)?;
        // The words so far that signs such as `-` link, and where they start.
        let (mut linked, mut start) = (0, 0);
        for (at, token) in tokens.tokens().iter().enumerate() {
            let (form, source) = (tokens.form(at), token.source());
            let is_emoji = |c: char| c.general_category() == GeneralCategory::OtherSymbol;
            if !form.starts_with(|c: char| c.is_alphanumeric() || !c.is_ascii() && is_emoji(c)) {
                continue;
            }
            let word = spell(form, spelling);
            visit(word, WordRole::Whole, source.clone())?;
            let mut rest = text[source.end..].chars();
            let goes_on = matches!(rest.next(), Some('-' | '_' | '.' | '/' | ':' | '‐' | '‑'))
                && rest.next().is_some_and(char::is_alphanumeric);
            if linked == 0 {
                start = source.start;
                joined.clear();
            }
            if goes_on || linked > 0 {
                linked += 1;
                joined.push_str(word);
            }
            let written = &text[source.clone()];
            if !written
                .bytes()
                .skip(usize::from(token.capitalised))
                .all(|byte| byte.is_ascii_lowercase())
            {
                for part in parts(written) {
                    let form = written[part.clone()].to_lowercase();
                    visit(
                        spell(&form, spelling),
                        WordRole::Part,
                        source.start + part.start..source.start + part.end,
                    )?;
                }
            }
            if !goes_on && (2..=MOST_JOINED).contains(&std::mem::take(&mut linked)) {
                visit(
                    start_of(joined, LONGEST_WORD),
                    WordRole::Joined,
                    start..source.end,
                )?;
            }
        }
        Ok(())
    }
}

/// As much of a text as fits in `bytes`.
pub(crate) fn start_of(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// A lower-case token without accents, apostrophes, the dots of initials and the commas of numbers.
fn spell<'a>(form: &'a str, buffer: &'a mut String) -> &'a str {
    if form.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return start_of(form, LONGEST_WORD);
    }
    let has_digits = form.contains(|c: char| c.is_ascii_digit());
    let is_kept = |&c: &char| {
        !matches!(c, '\u{300}'..='\u{36F}' | '\u{FE0F}' | '\'' | ',') && (c != '.' || has_digits)
    };
    buffer.clear();
    buffer.extend(
        form.nfkd()
            .filter(is_kept)
            .flat_map(char::to_lowercase)
            .take(LONGEST_WORD),
    );
    start_of(buffer, LONGEST_WORD)
}

/// The parts of two or more characters in a token: what signs set apart, and the parts of that.
fn parts(written: &str) -> SmallVec<[Range<usize>; MOST_PARTS]> {
    let mut parts = SmallVec::<[Range<usize>; MOST_PARTS]>::new();
    for piece in written.split(|c: char| c.is_ascii_punctuation() || c == '’') {
        let start = piece.as_ptr().addr() - written.as_ptr().addr();
        let cuts = cuts(piece);
        let inner = cuts.windows(2).map(|ends| start + ends[0]..start + ends[1]);
        parts.extend((piece.len() < written.len()).then(|| start..start + piece.len()));
        parts.extend(inner.filter(|_| (3..=MOST_PARTS + 1).contains(&cuts.len())));
    }
    parts.retain(|part| written[part.clone()].chars().nth(1).is_some());
    parts
}

/// The ends of an identifier, and where a capital or a digit opens a new part. A hash has none.
fn cuts(piece: &str) -> SmallVec<[usize; 2 * MOST_PARTS]> {
    let is_hash = piece.len() >= 8 && piece.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (mut cuts, mut last) = (SmallVec::new(), ' ');
    if is_hash || piece.len() > 2 * LONGEST_WORD {
        return cuts;
    }
    for (at, c) in piece.char_indices() {
        let opens_word = || {
            piece[at..]
                .chars()
                .skip(1)
                .take_while(|c| c.is_lowercase())
                .nth(1)
                .is_some()
        };
        if at == 0
            || c.is_ascii_digit() != last.is_ascii_digit()
            || c.is_uppercase() && (last.is_lowercase() || opens_word())
        {
            cuts.push(at);
        }
        last = c;
    }
    cuts.push(piece.len());
    cuts
}

#[cfg(test)]
mod tests {
    use super::{WordRole, WordSplitter};

    fn words(text: &str) -> String {
        let mut all = Vec::new();
        let split = WordSplitter::default().split(text, |word, role, _| {
            all.push(match role {
                WordRole::Whole => word.to_owned(),
                WordRole::Part => format!("({word})"),
                WordRole::Joined => format!("[{word}]"),
            });
            Ok(())
        });
        split.map(|()| all.join(" ")).unwrap()
    }

    #[test]
    fn identifiers_are_indexed_whole_and_in_parts() {
        for (text, expected) in [
            ("The café's U.S. menu!", "the cafe us menu"),
            (
                "getHTTPServer URLs",
                "gethttpserver (get) (http) (server) urls",
            ),
            ("XK-2041, XK2041", "xk 2041 [xk2041] xk2041 (xk) (2041)"),
            ("a.b.c/d/e_f/g max_size", "abc d e f g max size [maxsize]"),
            (
                "md5:42deadbeef 🌧",
                "md5:42deadbeef (md5) (md) (42deadbeef) 🌧",
            ),
        ] {
            assert_eq!(words(text), expected);
        }
    }

    #[test]
    fn a_long_text_is_cut_between_its_words() {
        let text = "é1 kettle\n".repeat(5000);
        assert_eq!(words(&text), "e1 kettle ".repeat(5000).trim_end());
    }
}
