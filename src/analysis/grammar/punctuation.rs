//! The grammar of punctuation: what parts sentences, and what is an operator or part of a word.

use super::cursor::Parser;
use crate::analysis::item::mark;
use crate::lexicon::word_lists::WordClass;
use crate::text::ends_sentence;

/// Operators of several characters, the longest first, each with its one spelling.
#[rustfmt::skip]
const OPERATORS: [(&[&str], &str); 19] = [
    (&["!", "=", "="], "!=="), (&["=", "=", "="], "==="), (&["!", "="], "!="), (&["<", ">"], "!="),
    (&["=", "="], "=="), (&[">", "="], ">="), (&["<", "="], "<="), (&["&", "&"], "&&"),
    (&["|", "|"], "||"), (&["-", ">"], "->"), (&["<", "-"], "<-"), (&["=", ">"], "=>"),
    (&["<", "<"], "<<"), (&[">", ">"], ">>"), (&["+", "="], "+="), (&["-", "="], "-="),
    (&["≠"], "!="), (&["≥"], ">="), (&["≤"], "<="),
];
/// A quotation of more tokens than this is prose.
const LONGEST_LITERAL: usize = 6;

impl Parser<'_> {
    /// Reads an operator, or an HTML tag that is spoken of.
    pub(crate) fn operator(&mut self, at: usize) -> Option<usize> {
        let touches = |width: usize| (at + 1..at + width).all(|at| self.is_glued(at));
        let name = at + 1 + usize::from(self.form(at + 1) == "/");
        if self.form(at) == "<"
            && self.is_alphanumeric(name)
            && self.form(name + 1) == ">"
            && touches(name + 2 - at)
        {
            let tag = [
                "<",
                if name > at + 1 { "/" } else { "" },
                self.form(name),
                ">",
            ]
            .concat();
            return Some(self.push_as(WordClass::Name, &tag, at, name + 2 - at));
        }
        // These open a quotation, or are a rule across the page.
        let run = (at..at + 200)
            .take_while(|&next| self.form(next) == self.form(at))
            .count();
        if self.form(at) == ">"
            && self.starts_line(at)
            && !self.is_glued(at + run)
            && self.class(at + run) != Some(WordClass::Number)
            || run > 3
        {
            self.marks |= mark::PAUSE;
            return Some(run);
        }
        let form = self.form(at);
        let is_written =
            |it: &&(&[&str], &str)| it.0[0] == form && self.says(at, it.0) && touches(it.0.len());
        let &(forms, spelling) = OPERATORS.iter().find(is_written)?;
        Some(self.push_as(WordClass::Sign, spelling, at, forms.len()))
    }

    /// Reads a word with the signs that end it: `C++`, `O-`, `18+`.
    pub(crate) fn signed(&mut self, at: usize) -> Option<usize> {
        let (form, sign) = (self.form(at), self.form(at + 1));
        let is_short = form.len() <= 2 && (form.len() == 1 || self.class(at)?.is_content())
            || form.len() <= 5
                && self
                    .sentence
                    .word(at)
                    .bytes()
                    .all(|b| !b.is_ascii_lowercase())
                && self
                    .word(at)
                    .is_some_and(|it| !it.is_known || it.class > WordClass::Name);
        let is_sign = sign == "+"
            || matches!(sign, "#" | "-" | "−" | "–" | "*")
                && is_short
                && self.form(at.wrapping_sub(1)) != sign;
        let count = (at + 1..at + 4)
            .take_while(|&next| self.is_glued(next) && self.form(next) == sign)
            .count();
        let end = at + 1 + count;
        let goes_on = self.is_glued(end)
            && (self.is_alphanumeric(end)
                || matches!(self.form(end), "=" | ">" | "(" | "$" | "."  if self.is_glued(end + 1) || self.form(end) != "."));
        let is_range = sign == "-"
            && self.class(at)? == WordClass::Number
            && self
                .class(end)
                .is_some_and(|class| class >= WordClass::Preposition)
            && form.starts_with(|c: char| c.is_ascii_digit());
        (is_sign && count > 0 && !goes_on && !is_range).then(|| {
            let spelling = form.to_owned() + &sign.replace(['−', '–'], "-").repeat(count);
            self.push_spelt(&spelling, at, end - at)
        })
    }

    pub(crate) fn punctuation(&mut self, at: usize) -> usize {
        let form = self.form(at);
        let (before, after) = (self.is_glued(at), self.is_glued(at + 1));
        let is_prose = matches!(form, "-" | "'" | "'s" | "\"" | "`" | "*");
        if after && !is_prose || matches!(form, ")" | "]" | "}") {
            self.note_marks(at);
        }
        if !before && !after && matches!(form, "-" | "/") && !self.starts_line(at) {
            self.note_operator(at);
        }
        if before && after && self.is_date_field(at - 1) && self.is_date_field(at + 1) {
            self.note_case(at - 1..at + 2);
        }
        let is_operand = |at: usize| {
            self.class(at) == Some(WordClass::Number)
                || self.is_alphanumeric(at) && self.form(at).len() == 1
        };
        let is_sum = at > 0
            && is_operand(at - 1)
            && is_operand(at + 1)
            && before == after
            && !self.starts_line(at);
        let is_operator = |at: usize| {
            self.class(at) == Some(WordClass::Sign) && self.form(at) != "@"
                || self.form(at) == "*" && self.is_glued(at) == self.is_glued(at + 1)
        };
        let mouth = at + 1 + usize::from(matches!(self.form(at + 1), "-" | "'"));
        match form {
            "/" if is_sum => return self.push_spelt("÷", at, 1),
            "-" | "–"
                if is_sum
                    && [at - 1, at + 1].map(|at| self.class(at))
                        == [Some(WordClass::Number); 2] =>
            {
                self.marks |= mark::GLUED
            }
            "-" if is_sum && !before && self.class(at - 1) == Some(WordClass::Word) => {
                return self.push_spelt("−", at, 1);
            }
            // Brackets group a sum, but only part prose.
            "(" if at > 0 && is_operator(at - 1) && is_operand(at + 1) => {
                return self.push_as(WordClass::Sign, form, at, 1);
            }
            ")" if at > 0 && is_operator(at + 1) && is_operand(at - 1) => {
                return self.push_as(WordClass::Sign, form, at, 1);
            }
            "!" if after
                && self.is_alphanumeric(at + 1)
                && (!before || matches!(self.form(at - 1), "(" | "&" | "|" | "=" | "`")) =>
            {
                return self.push_spelt("not", at, 1);
            }
            ":" | ";" if after && matches!(self.form(mouth), "(" | ")") && self.is_glued(mouth) => {
                let face = [":", self.form(mouth)].concat();
                return self.push_as(WordClass::Opaque, &face, at, mouth + 1 - at);
            }
            "'s" => match self.last().is_some_and(|word| word.class.is_content()) {
                true => self.mark_last(mark::OWNER),
                false => return self.push_spelt("is", at, 1),
            },
            "_" if before
                && after
                && self.is_alphanumeric(at - 1)
                && self.is_alphanumeric(at + 1) =>
            {
                self.mark_last(mark::LITERAL);
                self.marks |= mark::GLUED | mark::LITERAL;
            }
            "-" | "/" | "." | ":" | "\\" if before && after && self.is_alphanumeric(at + 1) => {
                self.marks |= mark::GLUED
            }
            "." if !before && after => {}
            "." if !ends_sentence(
                self.sentence.text(),
                self.sentence.tokens()[at].source().start,
            ) => {}
            "." | "!" | "。" | "।" | "۔" => self.marks |= mark::START | mark::PAUSE,
            ":" | "?" | "؟" => {
                self.marks |= mark::START | mark::PAUSE;
                self.mark_last(if form == ":" { mark::LABEL } else { mark::ASKS });
            }
            "\"" | "'" | "`" => return self.quotation(at),
            "#" | "*" | "_" => {}
            _ => self.marks |= mark::PAUSE,
        }
        match form {
            "/" => self.marks |= mark::SLASH,
            "-" if before && after => {}
            "-" | "–" | "—" if !self.starts_line(at) => self.marks |= mark::DASH,
            _ => {}
        }
        1
    }

    /// Notes where a short quotation that opens at `at` ends, unless it is the whole sentence.
    /// One of punctuation alone, as in `split at ';'`, is read as a word.
    fn quotation(&mut self, at: usize) -> usize {
        if let Some(kind) = ["'", "\""].iter().position(|it| *it == self.form(at)) {
            let closes =
                self.is_glued(at) && self.is_alphanumeric(at - 1) || !self.is_glued(at + 1);
            let was_open = std::mem::replace(&mut self.is_quoting[kind], !closes);
            // `5'` is not `5"`.
            if !was_open && self.is_glued(at) && self.form(at - 1).ends_with(char::is_numeric) {
                return self.push_spelt(["foot", "inch"][kind], at, 1);
            }
        }
        let opens = at > self.quote_end && self.is_glued(at + 1) && self.marks & mark::START == 0;
        // Manuals and messages of old quote as in `this'.
        let is_backtick = |at: usize| self.form(at) == "`";
        let is_old = is_backtick(at) && !is_backtick(at + 1) && !is_backtick(at.wrapping_sub(1));
        let closes =
            |&end: &usize| self.form(end) == self.form(at) || is_old && self.form(end) == "'";
        let Some(end) = (at + 2..)
            .take(LONGEST_LITERAL * usize::from(opens))
            .find(closes)
        else {
            return 1;
        };
        self.quote_end = end;
        if self.form(at) != "`" && !self.is_glued(at) {
            self.note_quotation(at + 1..end);
        }
        let is_mark = |at| self.class(at) == Some(WordClass::Punctuation) && self.is_glued(at + 1);
        if self.is_glued(at) || !(at + 1..end).all(is_mark) {
            return 1;
        }
        let spelling: String = (at + 1..end).map(|at| self.form(at)).collect();
        self.push_as(WordClass::Opaque, &spelling, at, end + 1 - at)
    }
}
