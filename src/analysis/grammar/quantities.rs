//! A number with its unit: the letter case of the symbol, and one spelling for equal amounts.

use super::cursor::Parser;
use crate::analysis::details::Detail;
use crate::analysis::item::{Item, mark};
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{LISTS, WordClass, key};
use crate::text::Key;

/// Units of one kind, the largest first, each as a multiple of the last. A kilobyte, a pint, a ton
/// and a month have more than one size, so they stand in none.
#[rustfmt::skip]
const MEASURES: [&[(&str, f64)]; 10] = [
    &[("week", 6048e5), ("day", 864e5), ("hour", 36e5), ("minute", 6e4), ("sec", 1e3), ("millisecond", 1.0)],
    &[("year", 12.0), ("month", 1.0)],
    &[("kilometre", 1e6), ("metre", 1e3), ("centimetre", 10.0), ("millimetre", 1.0)],
    &[("foot", 12.0), ("inch", 1.0)],
    &[("kilogram", 1e9), ("gram", 1e6), ("milligram", 1e3), ("microgram", 1.0)],
    &[("litre", 1e3), ("centilitre", 10.0), ("millilitre", 1.0)],
    &[("megawatt", 1e9), ("kilowatt", 1e6), ("watt", 1e3), ("milliwatt", 1.0)],
    &[("ghz", 1e9), ("mhz", 1e6), ("khz", 1e3), ("hertz", 1.0)],
    &[("gbps", 1e6), ("mbps", 1e3), ("kbps", 1.0)],
    &[("kilovolt", 1e3), ("volt", 1.0)],
];

/// An amount, counted in the smallest unit of its kind.
struct Amount {
    units: &'static [(&'static str, f64)],
    /// The size of the unit that it was given in.
    size: f64,
    total: f64,
}

impl Parser<'_> {
    /// Reads `Mb` as megabits, and `1000 ml`, `1.5 hours` and `1 hour 30 minutes` as a whole number
    /// of the largest unit that gives one.
    pub(super) fn read_quantities(&mut self) {
        let mut has_units = false;
        for at in 0..self.items.len() {
            if self.words[self.items[at].word].class == WordClass::Number {
                self.read_symbol(at);
                let next = self.items.get(at + 1);
                has_units |= next.is_some_and(|it| self.words[it.word].class == WordClass::Unit);
            }
        }
        if !has_units {
            return;
        }
        let (mut at, mut kept) = (0, 0);
        while at < self.items.len() {
            let last = self.items[..kept].last().copied();
            if let Some((pair, width)) = self.converted(at, last) {
                self.items[kept..kept + 2].copy_from_slice(&pair);
                (at, kept) = (at + width, kept + 2);
            } else {
                self.items[kept] = self.items[at];
                (at, kept) = (at + 1, kept + 1);
            }
        }
        self.items.truncate(kept);
    }

    /// Heeds the case of the symbol after the number that is item `at`.
    fn read_symbol(&mut self, at: usize) {
        let mut token = usize::from(self.items[at].end) - 1;
        let is_figure = |c: char| c.is_ascii_digit() || ".,".contains(c);
        let mut symbol = self.sentence.word(token).trim_start_matches(is_figure);
        if symbol.is_empty() || self.word(token).is_some_and(|it| it.is_number_word()) {
            token += 1 + usize::from(self.form(token + 1) == "-");
            symbol = self.written(token);
        }
        let (symbol, next) = (Key::of(symbol), self.items.get(at + 1));
        let is_money = next.is_some_and(|it| self.words[it.word].class == WordClass::Currency);
        let Some(&rivals) = LISTS.cased.get(&symbol).filter(|_| !is_money) else {
            return;
        };
        let is_unit = next.is_some_and(|it| it.tokens().contains(&token));
        if let Some(unit) = LISTS.after_number.get(&symbol).filter(|_| is_unit) {
            self.items[at + 1].word = self.words.spelt(unit.spelling);
        }
        self.details.push(Detail {
            is_case: true,
            ..Detail::new(rivals, symbol, self.bytes(token..token + 1))
        });
    }

    /// The amount that items `at` and `at + 1` give.
    fn amount(&self, at: usize) -> Option<Amount> {
        let &[number, unit] = self.items.get(at..)?.first_chunk()?;
        let (count, name) = (&self.words[number.word], &self.words[unit.word]);
        let is_amount = name.class == WordClass::Unit
            && count.class == WordClass::Number
            && !count.is_ordinal()
            && !unit.has(mark::PAUSE);
        let value = count.value.filter(|_| is_amount)?;
        MEASURES.into_iter().find_map(|units| {
            let &(_, size) = units.iter().find(|it| Key::of(it.0) == name.key)?;
            let total = (value * size).round();
            let is_exact = (value * size - total).abs() <= total * 1e-15;
            (is_exact && (1.0..1e13).contains(&total)).then_some(Amount { units, size, total })
        })
    }

    /// The number and unit that replace the items from `at`, and how many they replace.
    fn converted(&mut self, at: usize, last: Option<Item>) -> Option<([Item; 2], usize)> {
        let (mut amount, first) = (self.amount(at)?, self.items[at]);
        // The unit of `1-2 kg` serves both numbers.
        let follows_number = last.is_some_and(|it| self.words[it.word].class == WordClass::Number);
        if follows_number && first.has(mark::GLUED) {
            return None;
        }
        let mut end = at + 2;
        while let Some(&next) = self.items.get(end).filter(|it| !it.has(mark::PAUSE)) {
            let start = end + usize::from(self.words[next.word].key == key::AND);
            let is_rest = |it: &Amount| it.units == amount.units && it.total < amount.size;
            // `2 m and 50 cm` may be two lengths.
            let is_one = start == end || amount.units[0].0 == "week";
            let Some(rest) = self.amount(start).filter(|it| is_one && is_rest(it)) else {
                break;
            };
            (amount.total, amount.size, end) = (amount.total + rest.total, rest.size, start + 2);
        }
        let unit = self.items[end - 1];
        let is_power = matches!(
            self.form(unit.end.into()),
            "^" | "squared" | "cubed" | "square" | "sq"
        );
        let &(name, size) = amount.units.iter().find(|it| amount.total % it.1 == 0.0)?;
        if is_power || size == amount.size && end == at + 2 {
            return None;
        }
        let count = (amount.total / size).to_string();
        let [count, name] = [&count, name].map(|spelling| self.words.spelt(spelling));
        let pair = [(count, first), (name, unit)].map(|(word, item)| Item {
            word,
            start: first.start,
            end: unit.end,
            marks: item.marks,
        });
        Some((pair, end - at))
    }

    /// Reads the `hour` of `half an hour` and of `wait an hour`, but not of `twice an hour`.
    pub(super) fn hour(&mut self, at: usize) -> Option<usize> {
        let (&article, earlier) = self.items.split_last()?;
        let before = &self.words[earlier.last()?.word];
        let is_half = before.form == key::HALF;
        let is_span = before.class == WordClass::Preposition && before.key != key::OF
            || before.class == WordClass::Word
                && before.part == PartOfSpeech::Verb
                && !(earlier.iter().rev().take(3)).any(|it| self.words[it.word].is_number);
        let is_plain = self.last()?.key == key::A && !self.says(at + 1, &["and", "a"]);
        if !(is_plain && (is_half || is_span)) {
            return None;
        }
        let start = usize::from(earlier.last().filter(|_| is_half).unwrap_or(&article).start);
        (0..=usize::from(is_half)).for_each(|_| self.take_back());
        let [count, unit] = if is_half {
            ["30", "minute"]
        } else {
            ["1", "hour"]
        };
        self.push_spelt(count, start, at + 1 - start);
        self.push_spelt(unit, start, at + 1 - start);
        Some(1)
    }
}
