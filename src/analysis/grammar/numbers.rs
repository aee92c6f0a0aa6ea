//! The grammar of numbers that take several tokens: `two hundred and fifth`, `-$1.5 million`.

use super::cursor::Parser;
use crate::analysis::item::mark;
use crate::lexicon::numerals::{self, ORDINAL, figures_and_suffix};
use crate::lexicon::word_lists::{LISTS, WordClass, key};

/// A number that is being read word by word.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PartialNumber {
    thousands: f64,
    rest: f64,
    /// What follows must be less than this to be part of the number.
    room: f64,
    pub is_ordinal: bool,
}

impl PartialNumber {
    fn new(value: f64, is_word: bool) -> Self {
        let is_tens = is_word && value >= 20.0 && value % 10.0 == 0.0;
        Self {
            thousands: 0.0,
            rest: value,
            room: if is_tens { 10.0 } else { 0.0 },
            is_ordinal: false,
        }
    }

    /// Takes in a scale word, if it can come next.
    fn scale(&mut self, scale: f64) -> bool {
        if self.rest == 0.0 || self.rest >= 1e4 {
            return false;
        }
        self.rest *= scale;
        if scale >= 1e3 {
            self.thousands += std::mem::take(&mut self.rest);
        }
        self.room = scale;
        true
    }

    /// Takes in a number word, if it can come next.
    fn add(&mut self, value: f64) -> bool {
        let fits = value < self.room && value > 0.0;
        if fits {
            self.rest += value;
            self.room = Self::new(value, true).room;
        }
        fits
    }

    pub fn value(&self) -> f64 {
        ((self.thousands + self.rest) * 1e6).round() / 1e6
    }

    fn spelling(&self) -> String {
        self.value().to_string() + if self.is_ordinal { ORDINAL } else { "" }
    }
}

impl Parser<'_> {
    /// Reads a number with its sign and its scale words, and puts a currency after it.
    pub(crate) fn number(&mut self, at: usize) -> usize {
        let last = self.last();
        let sign = self.sign(at);
        let is_minus = sign.is_empty() && last.is_some_and(|last| last.form == key::MINUS);
        let is_scale = self.class(at) == Some(WordClass::Scale);
        // `thousands` is no thousand.
        if is_scale && self.form(at).ends_with('s') {
            return self.push_as(WordClass::Quantifier, self.form(at), at, 1);
        }
        if is_minus || is_scale && last.is_some_and(|last| last.key == key::A) {
            self.take_back();
        }
        let sign = if is_minus { "-" } else { sign };
        let is_measure = |class| matches!(class, Some(WordClass::Unit | WordClass::Currency));
        let (form, halves) = (self.form(at), self.words[self.ids[at]].halves);
        let is_amount = form.contains('.')
            && (halves.is_some()
                || is_measure(self.class(at + 1))
                || is_measure(self.class(at.wrapping_sub(1))));

        let first = self.items.len();
        // After a currency, `5m` is no length.
        let is_money = self.class(at.wrapping_sub(1)) == Some(WordClass::Currency);
        let money = figures_and_suffix(form)
            .filter(|_| is_money)
            .and_then(|(figures, suffix)| {
                let scale = [("m", 1e6), ("b", 1e9)].iter().find(|it| it.0 == suffix)?.1;
                Some((
                    PartialNumber::new(
                        numerals::value(&numerals::canonical(figures)?)? * scale,
                        false,
                    ),
                    1,
                ))
            });
        let sum = self
            .sum(at)
            .filter(|&(_, width)| width > 1 || is_scale || self.is_scaled(at));
        let is_fraction = sign.ends_with('.');
        let width = match money.or(sum).filter(|_| !is_fraction) {
            Some((sum, width)) => self.push_spelt(&[sign, &sum.spelling()].concat(), at, width),
            None if sign.is_empty() && !is_amount => self.push(self.ids[at], at, 1),
            None => {
                let figures = figures_and_suffix(form).filter(|_| halves.is_some());
                let figures = figures.map_or(form, |parts| parts.0);
                let mut figures = [
                    sign,
                    &numerals::canonical(figures).unwrap_or(figures.into()),
                ]
                .concat();
                let is_decimal = figures.matches('.').count() == 1
                    && !numerals::may_be_thousands(figures.trim_start_matches('-'));
                if is_amount && is_decimal {
                    // `2.50` is a price here, and no version.
                    figures.truncate(figures.trim_end_matches('0').trim_end_matches('.').len());
                }
                self.marks &= !(u16::from(!sign.is_empty()) * mark::PAUSE);
                self.push_spelt(&figures, at, 1);
                halves.map_or(1, |[_, unit]| self.push(unit, at, 1))
            }
        };
        if sign == "(" {
            // The brackets are part of it, where it is shown.
            self.items[first].start -= u16::from(self.form(at - 1) == "(");
            self.items[first].end += u16::from(width == 1);
        }
        let class = |back: usize| Some(self.words[self.items[first.checked_sub(back)?].word].class);
        if class(1) == Some(WordClass::Currency) && class(2) != Some(WordClass::Number) {
            self.items[first].marks = std::mem::take(&mut self.items[first - 1].marks);
            self.items.swap(first - 1, first);
        }
        width
    }

    /// Whether the token is figures with a scale, as `10k` is.
    fn is_scaled(&self, at: usize) -> bool {
        let halves = self.words[self.ids[at]].halves;
        halves.is_some_and(|[_, suffix]| self.words[suffix].class == WordClass::Scale)
    }

    /// What `-5`, `-$5`, `.5`, `UTC-5` or `($5)` puts before the figures at `at`. `3-5` and `Rs.5` put nothing.
    pub(super) fn sign(&self, at: usize) -> &'static str {
        let before = |at: usize| self.is_glued(at).then(|| at - 1);
        let is_symbol = |&at: &usize| !self.form(at).ends_with(char::is_alphanumeric);
        let is_dash = |at: usize| matches!(self.form(at), "-" | "−" | "–" | "—" | "‒");
        let is_zone = |at: usize| {
            let line = LISTS.words[&key::UTC].line;
            self.word(at).is_some_and(|word| word.line == line)
        };
        let opens = |at: usize| {
            is_symbol(&at) && !is_dash(at) && !matches!(self.form(at), "." | ")" | "%")
                || is_zone(at)
        };
        let is_minus = |at: usize| is_dash(at) && before(at).is_none_or(opens);
        let is_currency = |&at: &usize| self.class(at) == Some(WordClass::Currency);
        let has_minus = |at: usize| {
            let start = before(at).filter(is_currency).filter(is_symbol);
            let start = start.unwrap_or(at);
            // No dash of prose follows `is` or `to`.
            let is_spaced = start >= 2
                && is_dash(start - 1)
                && !self.is_glued(start - 1)
                && !self.starts_line(start - 1)
                && matches!(
                    self.form(start - 2),
                    "is" | "was" | "be" | "to" | "of" | "by" | "at" | "="
                );
            is_spaced || before(start).is_some_and(is_minus)
        };
        let point = before(at).filter(|&point| {
            self.form(point) == "."
                && self.form(at).starts_with(|c: char| c.is_ascii_digit())
                && before(point).is_none_or(|at| opens(at) || is_dash(at))
        });
        match (has_minus(point.unwrap_or(at)), point.is_some()) {
            (true, true) => "-0.",
            (true, false) => "-",
            (false, true) => "0.",
            (false, false) if self.is_debit(at) => "(",
            (false, false) => "",
        }
    }

    /// Whether the figures at `at` stand in brackets as accounts write a loss, and are no aside
    /// such as `two (2)` or `Jaws (1975)`. They may still be one, so they are not read as negative.
    fn is_debit(&self, at: usize) -> bool {
        let is_currency = |at: usize| self.class(at) == Some(WordClass::Currency);
        let open = at.wrapping_sub(1 + usize::from(is_currency(at.wrapping_sub(1))));
        if self.form(open) != "(" || self.form(at + 1) != ")" {
            return false;
        }
        let before = open.wrapping_sub(1);
        let is_value = self.form(before) == ":"
            || matches!(
                self.class(before),
                Some(WordClass::Be | WordClass::Preposition)
            )
            || open == 0 && (is_currency(at + 2) || !self.is_alphanumeric(at + 2));
        let is_money = open + 1 < at || is_currency(before) || self.form(at).contains(',');
        let opens_code = self.class(at + 2) == Some(WordClass::Number);
        self.form(at).starts_with(|c: char| c.is_ascii_digit())
            && (is_money || is_value && !opens_code)
    }

    /// The number that starts at `at`, and its width.
    pub(crate) fn sum(&self, at: usize) -> Option<(PartialNumber, usize)> {
        let word = self.word(at)?;
        let mut sum = PartialNumber::new(word.value?, word.is_number_word());
        if word.class == WordClass::Scale {
            sum = PartialNumber::new(1.0, false);
            sum.scale(word.value?);
        } else if let Some([_, suffix]) = word.halves {
            return sum.scale(self.words[suffix].value?).then_some((sum, 1));
        }
        sum.is_ordinal = word.is_ordinal();
        let (mut end, mut next) = (at + 1, at + 1);
        while let Some(word) = self
            .word(next)
            .filter(|_| next < at + 32 && !sum.is_ordinal)
        {
            let is_joint = self.form(next) == "-" && self.is_glued(next)
                || word.key == key::AND && sum.room >= 100.0;
            let fraction = (next == end).then(|| self.fraction(next)).flatten();
            let width = match word.value {
                _ if self.starts_line(next) => 0,
                _ if fraction.is_some() => {
                    let (fraction, width) = fraction?;
                    (sum.rest, sum.room) = (sum.rest + fraction, 0.0);
                    width
                }
                Some(scale) if word.class == WordClass::Scale => sum.scale(scale).into(),
                // `thirty second` is half a minute, and `twenty-second` an ordinal.
                Some(_) if self.form(next) == "second" && next == end => 0,
                Some(value) if word.is_number_word() && word.halves.is_none() => {
                    let is_scale = value >= 100.0 && word.is_ordinal();
                    let fits = if is_scale {
                        sum.scale(value)
                    } else {
                        sum.add(value)
                    };
                    sum.is_ordinal = fits && word.is_ordinal();
                    fits.into()
                }
                None if is_joint && next == end => {
                    next += 1;
                    continue;
                }
                _ => 0,
            };
            if width == 0 {
                break;
            }
            next += width;
            end = next;
        }
        Some((sum, end - at))
    }

    /// The value and width of `and a half`, `½` or `point two five`.
    fn fraction(&self, at: usize) -> Option<(f64, usize)> {
        match self.form(at) {
            "and" if self.says(at + 1, &["a", "half"]) => Some((0.5, 3)),
            "and" if self.says(at + 1, &["a", "quarter"]) => Some((0.25, 3)),
            "½" | "¼" | "¾" => Some((self.word(at)?.value?, 1)),
            "point" => {
                let digit = |at| {
                    let word = self
                        .word(at)
                        .filter(|word| word.is_number_word() && !word.is_ordinal())?;
                    word.value.filter(|&value| value < 10.0)
                };
                let digits = (at + 1..at + 6).map_while(digit);
                let (whole, unit, count) = digits
                    .fold((0.0, 1.0, 0), |(whole, unit, count), digit| {
                        (whole * 10.0 + digit, unit * 10.0, count + 1)
                    });
                (count > 0).then_some((whole / unit, count + 1))
            }
            _ => None,
        }
    }
}
