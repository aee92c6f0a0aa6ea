//! The grammar of code in prose: flags, format codes, and the marks inside a run of tokens.

use super::cursor::Parser;
use crate::analysis::details::Detail;
use crate::analysis::item::mark;
use crate::lexicon::word_lists::WordClass;
use crate::text::Key;

/// A run with one of these is code, in which letter case counts.
const CODE_MARKS: [char; 7] = ['%', '\\', '{', '[', '^', '=', '$'];
/// Emphasis closes within so many tokens.
const LONGEST_EMPHASIS: usize = 40;

impl Parser<'_> {
    /// Reads a mark that means something where it stands, though prose ignores it elsewhere.
    pub(super) fn symbol(&mut self, at: usize) -> Option<usize> {
        if let Some(width) = self.pattern(at) {
            return Some(width);
        }
        let (form, after) = (self.form(at), self.is_glued(at + 1));
        let opens = !self.is_glued(at)
            || matches!(self.form(at - 1), "(" | "[" | "`" | "\"" | "'" | "*" | "=")
                && (self.form(at - 1) == "=" || !self.is_glued(at - 1));
        let is_inner = self.is_glued(at) && after && self.is_alphanumeric(at - 1);
        let leads_word = opens && after && self.form(at + 1).starts_with(char::is_alphabetic);
        let is_alone = opens && !after && !self.starts_line(at);
        let is_figure = |at: usize| self.form(at).starts_with(|c: char| c.is_ascii_digit());
        let is_sign = match form {
            "%" if after && !(is_inner && is_figure(at - 1)) => return self.format_code(at),
            "-" if opens && after => return self.flag(at),
            "^" | "~" if opens && after && is_figure(at + 1) => {
                let bound = [form, self.form(at + 1)].concat();
                return Some(self.push_as(WordClass::Number, &bound, at, 2));
            }
            "(" | "[" | "{" if opens && after && matches!(self.form(at + 1), ")" | "]" | "}") => {
                let empty = [form, self.form(at + 1)].concat();
                return Some(self.push_as(WordClass::Opaque, &empty, at, 2));
            }
            "." if opens && after && self.form(at + 1) == "." && !self.is_glued(at + 2) => {
                return Some(self.push_as(WordClass::Sign, "..", at, 2));
            }
            "." if self.is_glued(at) && after && self.is_wildcard(at + 1) => true,
            "*" if self.is_wildcard(at) => true,
            "." => leads_word && !self.sentence.tokens()[at + 1].capitalised,
            "*" if is_inner && self.is_alphanumeric(at + 1) || is_alone => {
                return Some(self.push_spelt("×", at, 1));
            }
            "*" | "_" => is_alone || leads_word && !self.starts_line(at) && !self.is_emphasis(at),
            "~" => opens || is_inner,
            "\\" => is_alone || leads_word,
            "/" => is_alone && (self.follows_flag() || !self.is_alphanumeric(at + 1)),
            "-" | "–" | "—" | "−" | "'" | "\"" | "`" | ":" | "," => false,
            // The dot in `3·5`.
            _ => {
                is_inner
                    && is_figure(at - 1)
                    && is_figure(at + 1)
                    && self.class(at) == Some(WordClass::Punctuation)
            }
        };
        is_sign.then(|| {
            self.note_marks(at);
            self.push_as(WordClass::Sign, form, at, 1)
        })
    }

    /// Reads a pattern of marks alone, such as `*.*` or `\\`, as a word.
    fn pattern(&mut self, at: usize) -> Option<usize> {
        if self.is_glued(at) || matches!(self.form(at), "'" | "\"" | "`") {
            return None;
        }
        let width = 1 + (at + 1..at + 8).take_while(|&at| self.is_glued(at)).count();
        let forms = (at..at + width).map(|at| self.form(at));
        let is_pattern = forms.clone().any(|it| matches!(it, "*" | "\\"))
            && forms.clone().any(|it| !matches!(it, "*" | "_"))
            && !(at..at + width).any(|at| self.is_alphanumeric(at));
        let pattern: String = (is_pattern && (2..8).contains(&width)).then(|| forms.collect())?;
        Some(self.push_as(WordClass::Opaque, &pattern, at, width))
    }

    /// Whether the token is a star that ends a run, and closes no emphasis: `report*`.
    fn is_wildcard(&self, at: usize) -> bool {
        let is_star = |at: usize| self.form(at) == "*";
        is_star(at)
            && self.is_glued(at)
            && !(self.is_glued(at + 1) && (is_star(at + 1) || self.is_alphanumeric(at + 1)))
            && !(at.saturating_sub(LONGEST_EMPHASIS)..at).any(is_star)
    }

    fn follows_flag(&self) -> bool {
        self.last().is_some_and(|it| it.spelling.initial() == b'-')
    }

    fn is_emphasis(&self, at: usize) -> bool {
        let closes = |end: usize| {
            self.form(end) == self.form(at)
                && self.is_glued(end)
                && !(self.is_glued(end + 1) && self.is_alphanumeric(end + 1))
        };
        (at + 2..).take(LONGEST_EMPHASIS).any(closes)
    }

    /// Reads `%s` or `%-5.2f` as one code.
    fn format_code(&mut self, at: usize) -> Option<usize> {
        let is_flag = |&at: &usize| matches!(self.form(at), "-" | "+" | "#" | ".");
        let last = at + 1 + (at + 1..at + 4).take_while(is_flag).count();
        if !self.is_alphanumeric(last) || !(at + 1..=last).all(|at| self.is_glued(at)) {
            return None;
        }
        self.note_marks(at);
        self.push_code(at, last + 1 - at);
        let item = self.items.last_mut()?;
        item.word = self.words.placeholder(item.word);
        Some(last + 1 - at)
    }

    /// Reads `-rf` as one code, and `--force` as a sign and a word that no synonym can replace.
    fn flag(&mut self, at: usize) -> Option<usize> {
        let name = at + 1 + usize::from(self.form(at + 1) == "-");
        let is_short = name == at + 1 && self.form(name).len() <= 3;
        let is_bullet = name == at + 1 && self.starts_line(at) && self.form(name).len() > 1;
        let is_word = self.form(name).starts_with(char::is_alphabetic)
            && self.class(name) != Some(WordClass::Currency);
        if is_bullet || !is_word || !self.is_glued(name) {
            return None;
        }
        if is_short {
            return Some(self.push_code(at, 2));
        }
        self.note_case(name..name + 1);
        self.push_as(WordClass::Sign, &"--"[..name - at], at, name - at);
        self.marks |= mark::GLUED | mark::LITERAL;
        Some(name - at)
    }

    /// Adds touching tokens as one code, in which letter case counts.
    fn push_code(&mut self, at: usize, width: usize) -> usize {
        let code: String = (at..at + width).map(|at| self.form(at)).collect();
        self.note_case(at..at + width);
        self.push_as(WordClass::Number, &code, at, width)
    }

    pub(super) fn note_case(&mut self, tokens: std::ops::Range<usize>) {
        let bytes = self.bytes(tokens);
        let written = self.sentence.text().get(bytes.clone());
        self.details
            .extend(written.map(|written| Detail::case(written, bytes)));
    }

    /// Notes the marks in the run of touching tokens around `at`, so that `f(x)` is not `f[x]`.
    pub(super) fn note_marks(&mut self, at: usize) {
        if at < self.noted_end {
            return;
        }
        let earlier = (self.noted_end + 1..=at).rev();
        let mut start = at - earlier.take_while(|&at| self.is_glued(at)).count();
        let mut end = at + 1 + (at + 1..).take_while(|&at| self.is_glued(at)).count();
        self.noted_end = end;
        let is_quote = |at: usize| matches!(self.form(at), "\"" | "'" | "`" | "*" | "_");
        let is_stop = |at: usize| matches!(self.form(at), "." | "," | ";" | ":" | "!" | "?" | "'s");
        // Round brackets at its ends are prose, except in an interval such as `(0, 1]`.
        let is_bound =
            end - start <= 3 && (start..end).any(|at| self.form(at).starts_with(char::is_numeric));
        let is_quote = |at: usize| is_quote(at) || !is_bound && matches!(self.form(at), "(" | ")");
        while start < end && is_quote(start) {
            start += 1;
        }
        while start < end && (is_quote(end - 1) || is_stop(end - 1)) {
            end -= 1;
        }
        let (mut subject, mut value) = (Key::default(), Key::default());
        for (at, token) in (start..end).zip(&self.sentence.tokens()[start..]) {
            value = value.and(token.key);
            if self.is_alphanumeric(at) {
                subject = subject.and(token.key);
            }
        }
        if subject == value || subject == Key::default() {
            return;
        }
        let bytes = self.bytes(start..end);
        let written = self.sentence.text().get(bytes.clone()).unwrap_or_default();
        self.details.push(Detail::new(subject, value, bytes));
        if written.contains(CODE_MARKS) || written.contains('/') && written.contains('.') {
            self.note_case(start..end);
        }
    }

    /// Notes just how a short quotation is written, since `"Y"` is not `"y"`.
    pub(super) fn note_quotation(&mut self, tokens: std::ops::Range<usize>) {
        let bytes = self.bytes(tokens);
        let written = self.sentence.text().get(bytes.clone()).unwrap_or_default();
        let detail = Detail::code(written.trim_end_matches(['.', ',']), bytes);
        self.details.push(Detail {
            is_case: true,
            ..detail
        });
    }

    /// Notes which of `/` and `-` stands between two words, since either may be an operator.
    pub(super) fn note_operator(&mut self, at: usize) {
        if let Some([left, own, right]) = self.sentence.tokens().get(at.wrapping_sub(1)..at + 2) {
            let subject = left.key.and(right.key);
            let detail = Detail::new(subject, own.key, self.bytes(at..at + 1));
            self.details.push(detail);
        }
    }

    /// Whether the token is a field of a date's format, such as `MM` or `hh`.
    pub(super) fn is_date_field(&self, at: usize) -> bool {
        matches!(
            self.form(at),
            "yy" | "yyyy" | "mm" | "mmm" | "dd" | "hh" | "ss"
        )
    }
}
