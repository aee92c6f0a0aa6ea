//! The grammar of dates and times of day.
//!
//! A date is read as its month, day and year, and a time as one item on the 24-hour clock.
//! `03/04/2027` may be in March or in April, so it stays a code.

use super::cursor::Parser;
use crate::analysis::item::mark;
use crate::lexicon::numerals::{clock, figures_and_suffix};
use crate::lexicon::word_lists::{WordClass, key};

/// As the word lists spell them.
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "maytime", "june", "july", "august", "september",
    "october", "november", "december",
];

const HALF_DAY: i32 = 12 * 60;

impl Parser<'_> {
    /// The month that a token names, from 1.
    fn month(&self, at: usize) -> Option<usize> {
        let form = self.form(at);
        let is_named = |month: &&str| {
            month.starts_with(form)
                && (form.len() == 3 || form.len() == month.len() || form == "sept")
        };
        Some(MONTHS.iter().position(is_named)? + 1)
    }

    /// The place after `at` if the token there is one of these, and otherwise `at`.
    fn past(&self, at: usize, forms: &[&str]) -> usize {
        at + usize::from(forms.contains(&self.form(at)))
    }

    /// A whole number in a range, in figures or words, and the place after it.
    fn whole(&self, at: usize, range: std::ops::RangeInclusive<u32>) -> Option<(u32, usize)> {
        let (sum, width) = self
            .sum(at)
            .filter(|_| !self.starts_line(at) || self.marks & mark::START != 0)?;
        let value = sum.value() as u32;
        (f64::from(value) == sum.value() && range.contains(&value)).then_some((value, at + width))
    }

    fn year(&self, at: usize) -> Option<(u32, usize)> {
        self.whole(self.past(at, &[",", "-", "/"]), 1000..=2999)
    }

    fn push_date(
        &mut self,
        month: usize,
        day: u32,
        year: Option<u32>,
        at: usize,
        end: usize,
    ) -> usize {
        if self.last().is_some_and(|last| last.key == key::THE) {
            self.take_back();
        }
        self.push_spelt(MONTHS[month - 1], at, end - at);
        for number in [day].into_iter().chain(year) {
            self.push_spelt(&number.to_string(), at, end - at);
        }
        end - at
    }

    /// Reads `March 14, 2027` or `Mar. the 14th`.
    pub(crate) fn month_first(&mut self, at: usize) -> Option<usize> {
        let month = self.month(at)?;
        let next = self.past(self.past(at + 1, &[".", "-"]), &["the"]);
        let (day, end) = self.whole(next, 1..=31)?;
        // `May one ask` and `march ten miles` are no dates.
        let is_count = self.word(next)?.is_number_word() && !self.word(end - 1)?.is_ordinal();
        if is_count && month == 5 || self.class(end) == Some(WordClass::Unit) {
            return None;
        }
        let year = self.year(end);
        Some(self.push_date(
            month,
            day,
            year.map(|it| it.0),
            at,
            year.map_or(end, |it| it.1),
        ))
    }

    /// Reads `14 March 2027`, `14th of March` or `14-Mar-2027`.
    pub(crate) fn day_first(&mut self, at: usize) -> Option<usize> {
        let (day, next) = self.whole(at, 1..=31)?;
        let named = self.past(next, &["of", "-", "/"]);
        let month = self.month(named)?;
        let year = self.year(self.past(named + 1, &["."]));
        // In `these 3 may fail` it is a verb.
        let is_verb = month == 5
            && named == next
            && year.is_none()
            && self.word(named + 1).is_some_and(|word| {
                word.class > WordClass::Punctuation
                    && !matches!(word.class, WordClass::Preposition | WordClass::And)
            })
            && self.sentence.word(named) == "may";
        (!is_verb).then(|| {
            self.push_date(
                month,
                day,
                year.map(|it| it.0),
                at,
                year.map_or(named + 1, |it| it.1),
            )
        })
    }

    /// Reads `2027-03-14`, `14/03/2027` or `14.03.2027`, and the time in `2027-03-14T15:00:00Z`.
    pub(crate) fn numeric_date(&mut self, at: usize) -> Option<usize> {
        let separator = self.form(at + 1);
        let is_spread = matches!(separator, "-" | "/")
            && self.form(at + 3) == separator
            && (at + 1..at + 5).all(|at| self.is_glued(at));
        let (mut parts, width) = match is_spread {
            true => ([at, at + 2, at + 4].map(|at| self.form(at)), 5),
            false => {
                let (first, rest) = self.form(at).split_once('.')?;
                let (second, third) = rest
                    .split_once('.')
                    .filter(|it| it.1.len() == 4 || first.len() == 4)?;
                ([first, second, third], 1)
            }
        };
        if self.form(at + width) == separator
            && is_spread
            && self.is_glued(at + width + 1)
            && !parts[2].contains('t')
        {
            return None;
        }
        let time = parts[2].split_once('t').map(|(day, time)| {
            parts[2] = day;
            time
        });
        let [x, y, z] = parts.map(|part| part.parse::<u32>().ok().filter(|_| part.len() <= 4));
        let (x, y, z) = (x?, y?, z?);
        let is_day = |month, day| (1..=12).contains(&month) && (1..=31).contains(&day);
        let (year, month, day) = match parts.map(str::len) {
            [4, ..=2, ..=2] if is_day(y, z) => (x, y, z),
            [..=2, ..=2, 4] if is_day(x, y) && (y > 12 || x == y) => (z, x, y),
            [..=2, ..=2, 4] if is_day(y, x) && x > 12 => (z, y, x),
            [..=2, ..=2, 2 | 4] if is_day(x, y) || is_day(y, x) => {
                return Some(self.push_spelt(&format!("{x}/{y}/{z}"), at, width));
            }
            _ => return None,
        };
        self.push_date(month as usize, day, Some(year), at, at + width);
        if let Some(time) = time.filter(|time| time.len() > 1) {
            self.push_spelt(time.trim_end_matches('z'), at, width);
            if time.ends_with('z') {
                self.push_spelt("utc", at, width);
            }
        }
        Some(width)
    }

    /// Whether the words at `at` put a time after noon or before it, and the place after them.
    fn half_of_day(&self, at: usize) -> Option<(bool, usize)> {
        match self.form(at) {
            "am" | "a.m." | "a.m" => Some((false, at + 1)),
            "pm" | "p.m." | "p.m" => Some((true, at + 1)),
            "at" if self.form(at + 1) == "night" => Some((true, at + 2)),
            "in" if self.form(at + 1) == "the" => Some((is_late(self.form(at + 2))?, at + 3)),
            _ => None,
        }
    }

    /// The minutes of `half past`, `quarter to` or `ten past`, and the place after them.
    fn offset(&self, at: usize) -> Option<(i32, usize)> {
        let (minutes, next) = match self.form(at) {
            "half" => (30, at + 1),
            "quarter" => (15, at + 1),
            _ => self.whole(at, 1..=29)?,
        };
        match self.form(next) {
            "past" => Some((minutes as i32, next + 1)),
            "to" if self.form(at) == "quarter" => Some((-15, next + 1)),
            _ => None,
        }
    }

    /// Reads `3pm`, `three thirty p.m.`, `15h30`, `noon` or `half past three in the afternoon`.
    pub(crate) fn time(&mut self, at: usize) -> Option<usize> {
        let offset = self.offset(at);
        let first = offset.map_or(at, |it| it.1);
        let form = self.form(first);
        let (figures, suffix) = figures_and_suffix(form).unwrap_or((form, ""));
        let mut half = matches!(suffix, "am" | "pm").then(|| (suffix == "pm", first + 1));
        let mut is_clock = offset.is_some();
        let may_be_clock = figures.len() <= 5 && figures.contains([':', '.', 'h']);
        let written = may_be_clock.then(|| clock(&figures.replace(['.', 'h'], ":")));
        let written = written.flatten();
        let (hour, mut minute, mut end) = match form {
            "noon" | "midday" | "midnight" => {
                half = Some((form != "midnight", first + 1));
                (12, 0, first + 1)
            }
            _ if !suffix.is_empty() && half.is_none() => return None,
            _ if written.is_some() => {
                let (hour, minute) = written?;
                is_clock |= !figures.contains('.');
                (hour, minute, first + 1)
            }
            _ if half.is_some() => (figures.parse().ok()?, 0, first + 1),
            _ => {
                let (hour, end) = self
                    .whole(first, 1..=12)
                    .filter(|_| self.word(first).is_some_and(|w| !w.is_ordinal()))?;
                (hour, 0, end)
            }
        };
        let is_spoken = self.word(end).is_some_and(|word| word.is_number_word());
        if let Some((minutes, next)) = self
            .whole(end, 10..=59)
            .filter(|_| is_spoken && half.is_none())
        {
            (minute, end) = (minutes, next);
        }
        if matches!(self.form(end), "o'clock" | "oclock") {
            (is_clock, end) = (true, end + 1);
        }
        // `Take 2 at night` gives a dose.
        let is_hour = is_clock
            || written.is_some()
            || self.form(end).contains('m')
            || self
                .last()
                .is_none_or(|last| last.class == WordClass::Preposition);
        let half = half.or_else(|| self.half_of_day(end).filter(|_| is_hour));
        let said_before = self.last().and_then(|last| is_late(last.spelling.as_str()));
        let said_before = said_before.filter(|_| half.is_none() && is_clock);
        if hour > 23 || half.is_none() && !is_clock {
            return None;
        }
        let offset_minutes = offset.map_or(0, |it| it.0);
        let minutes = (hour * 60 + minute) as i32 + offset_minutes;
        // What the hands of a clock show.
        let (dial, part_of_day) = (minutes.rem_euclid(HALF_DAY), self.form(end));
        let minutes = match half.map(|it| it.0).or(said_before) {
            Some(false) if hour > 12 => return None,
            _ if hour > 12 => minutes,
            _ if matches!(form, "noon" | "midday") => minutes,
            _ if form == "midnight" => minutes + HALF_DAY,
            Some(_) if part_of_day == "at" => dial + HALF_DAY * i32::from(dial >= 6 * 60),
            // `12 in the evening` and `quarter to 12 pm` are said of both noon and midnight.
            Some(true) if dial < 60 && self.form(end + 2) == "evening" => return None,
            Some(_)
                if hour == 12 && offset_minutes < 0 && part_of_day != "in" && half.is_some() =>
            {
                return None;
            }
            Some(is_late) => dial + HALF_DAY * i32::from(is_late),
            None if minutes < 60 && offset_minutes < 0 => minutes + HALF_DAY,
            None => minutes,
        };
        let minutes = minutes.rem_euclid(2 * HALF_DAY);
        if said_before.is_some()
            || offset.is_some() && self.last().is_some_and(|last| last.key == key::A)
        {
            self.take_back();
        }
        let end = half.map_or(end, |it| it.1.max(end));
        Some(self.push_spelt(
            &format!("{}:{:02}", minutes / 60, minutes % 60),
            at,
            end - at,
        ))
    }
}

/// Whether a part of the day is after noon.
fn is_late(form: &str) -> Option<bool> {
    match form {
        "morning" => Some(false),
        "afternoon" | "evening" => Some(true),
        _ => None,
    }
}
