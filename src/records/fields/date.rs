//! Dates: of birth, which identify, and of payments, which may lag.

use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use crate::error::Result;
use crate::runtime::memory;
use foldhash::HashMap;
use smallvec::SmallVec;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// What programs write for no date: their least, their greatest and their zero.
const PLACEHOLDERS: [(u16, u8, u8); 7] = [
    (1753, 1, 1),
    (1800, 1, 1),
    (1899, 12, 30),
    (1899, 12, 31),
    (1900, 1, 1),
    (1901, 1, 1),
    (1970, 1, 1),
];
/// A parent is at least this much older.
const GENERATION: u16 = 14;

levels! {
    Birth "birth date" {
        Equal("equal", Same, 0.86, 5e-5, 0.02),
        Swapped("day and month swapped", Same, 0.02, 2e-5, 2e-5),
        Slip("a digit differs", Near, 0.05, 1e-3, 1e-3),
        /// One has only the year, or the first of January that stands for it.
        Year("same year", Unclear, 0.02, 2e-3, 2e-3, 30.0),
        Close("close", Unclear, 0.02, 0.08, 0.1),
        Other("different", Differs, 0.02, 0.25, 0.3),
        Generation("a generation apart", Excludes, 0.01, 0.65, 0.55),
    }
}
levels! {
    /// From the first table's date to the second's.
    Lag "date" {
        Equal("same day", Same, 0.46, 5e-3, 5e-3),
        Later1("1 day later", Near, 0.1, 5e-3, 0.01),
        Later2("2 days later", Near, 0.06, 5e-3, 0.01),
        Later4("3 or 4 days later", Near, 0.06, 0.01, 0.02),
        Later6("5 or 6 days later", Near, 0.02, 0.01, 0.02),
        Later13("7 to 13 days later", Unclear, 0.01, 0.03, 0.08),
        Later25("14 to 25 days later", Unclear, 0.005, 0.05, 0.08),
        Earlier1("1 day earlier", Near, 0.1, 5e-3, 0.01),
        Earlier2("2 days earlier", Near, 0.06, 5e-3, 0.01),
        Earlier4("3 or 4 days earlier", Near, 0.06, 0.01, 0.02),
        Earlier6("5 or 6 days earlier", Near, 0.02, 0.01, 0.02),
        Earlier13("7 to 13 days earlier", Unclear, 0.01, 0.03, 0.08),
        Earlier25("14 to 25 days earlier", Unclear, 0.005, 0.05, 0.08),
        OtherTime("same day, another time", Near, 0.02, 5e-3, 5e-3),
        Other("different", Differs, 0.01, 0.75, 0.55),
    }
}

/// A year of 0 is no date, and a month of 0 is a year alone. A day or month may be impossible,
/// after a slip.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CalendarDate {
    pub year: u16,
    month: u8,
    day: u8,
    /// The minute of the day, if a time other than midnight is given.
    minute: Option<u16>,
}

/// A date as it is written, and whether its day could be taken for its month.
struct WrittenDate {
    date: CalendarDate,
    is_ambiguous: bool,
}

impl WrittenDate {
    /// Reads `2014-03-02T10:15`, `20140302`, `2/3/14` and `March 2nd, 2014`, with the day first
    /// where the text leaves it open.
    fn parse(text: &str) -> Option<Self> {
        let (mut numbers, mut month, mut minute) = (SmallVec::<[&str; 4]>::new(), None, None);
        let mut text = text.strip_suffix(".0").unwrap_or(text);
        if let Some((before, after)) = text.split_once(':') {
            text = before.trim_end_matches(|c: char| c.is_ascii_digit());
            let hour: u16 = before[text.len()..]
                .parse()
                .ok()
                .filter(|&hour| hour <= 24)?;
            let is_late = hour < 12 && after.contains(['p', 'P']);
            let minutes: u16 = after.get(..2)?.parse().ok()?;
            minute = Some((hour + 12 * u16::from(is_late)) * 60 + minutes).filter(|&it| it > 0);
        }
        let mut letters = 0;
        for word in text.split(|c: char| !c.is_ascii_alphabetic()) {
            let is_named = |name: &&str| {
                word.len() >= 3
                    && (name.get(..word.len())).is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            match MONTHS.iter().position(is_named) {
                Some(at) => month = Some(at as u32 + 1),
                None => letters += word.len(),
            }
        }
        numbers.extend(
            text.split(|c: char| !c.is_ascii_digit())
                .filter(|it| !it.is_empty()),
        );
        let number = |digits: &str| digits.parse::<u32>().ok();
        let (year, month, day, is_open) = match (&numbers[..], month) {
            _ if letters > 2 + 9 * usize::from(month.is_some()) => return None,
            (&[all], None) if all.len() == 8 => (&all[..4], number(&all[4..6])?, &all[6..], false),
            (&[year, month, day], None) if year.len() == 4 => (year, number(month)?, day, false),
            (&[day, month, year], None) => (year, number(month)?, day, true),
            (&[year, day], Some(month)) if year.len() == 4 => (year, month, day, false),
            (&[day, year], Some(month)) => (year, month, day, false),
            _ => return None,
        };
        let year = match (year.len(), number(year)?) {
            (2, year) => year + if year < 40 { 2000 } else { 1900 },
            (4, year) => year,
            _ => return None,
        };
        let date = CalendarDate {
            year: year as u16,
            month: u8::try_from(month).ok().filter(|&month| month < 100)?,
            day: day.parse().ok().filter(|&day| day < 100)?,
            minute,
        };
        let is_month_first = is_open && date.month > 12;
        Some(Self {
            date: if is_month_first { date.swapped() } else { date },
            is_ambiguous: is_open && date.month <= 12 && date.day <= 12,
        })
    }
}

impl CalendarDate {
    /// The date of a text, if it is a possible one.
    pub fn parse(text: &str) -> Option<Self> {
        let date = WrittenDate::parse(text)?.date;
        let is_possible = (1..=12).contains(&date.month) && (1..=31).contains(&date.day);
        (is_possible && (1000..2200).contains(&date.year)).then_some(date)
    }

    fn swapped(self) -> Self {
        Self {
            month: self.day,
            day: self.month,
            ..self
        }
    }

    /// As in `20140302`.
    pub fn digits(self) -> u32 {
        u32::from(self.year) * 10_000 + u32::from(self.month) * 100 + u32::from(self.day)
    }

    /// The days since a fixed one. Years start in March here, so that the leap day comes last.
    fn days(self) -> i32 {
        let year = i32::from(self.year) - i32::from(self.month < 3);
        let month = (i32::from(self.month) + 9) % 12;
        365 * year + year / 4 - year / 100
            + year / 400
            + (153 * month + 2) / 5
            + i32::from(self.day)
    }

    fn is_year_alone(self) -> bool {
        self.month == 0 || (self.month, self.day) == (1, 1)
    }
}

struct Dates {
    aspect: Aspect,
    dates: Vec<CalendarDate>,
    holders: Vec<u32>,
}

fn read(source: &mut Source<'_, '_>, aspect: Aspect) -> Result<Box<dyn Field>> {
    let is_birth = aspect.role == FieldRole::BirthDate;
    // For each table, by how many dates the month is seen to come first rather than the day.
    let (cells, mut votes) = (source.cells, [0_i64; 2]);
    let written = source.map(|row, texts| {
        let text = texts.first().map_or("", |text| text.1);
        let written = WrittenDate::parse(text);
        if let Some(WrittenDate {
            date,
            is_ambiguous: false,
        }) = written.as_ref().filter(|it| it.date.day > 12)
        {
            let first = text.split(|c: char| !c.is_ascii_digit()).next();
            let is_first = |part: u8| i64::from(first.and_then(|it| it.parse().ok()) == Some(part));
            votes[cells.side_of(row)] += is_first(date.month) - is_first(date.day);
        }
        Ok(written.or_else(|| {
            // An age serves as a year of birth, from any fixed year.
            let number: u16 = text
                .trim_end_matches(".0")
                .parse()
                .ok()
                .filter(|_| is_birth)?;
            let year = if (1..120).contains(&number) {
                2100 - number
            } else {
                number
            };
            let date = CalendarDate {
                year,
                ..CalendarDate::default()
            };
            Some(WrittenDate {
                date,
                is_ambiguous: false,
            })
        }))
    })?;
    let dates = memory::collect(written.iter().enumerate().map(|(row, written)| {
        let Some(WrittenDate { date, is_ambiguous }) = *written else {
            return CalendarDate::default();
        };
        let own = votes[cells.side_of(row)];
        let is_month_first = (if own == 0 { votes[0] + votes[1] } else { own }) > 0;
        match date {
            CalendarDate {
                year: ..1000 | 9000..,
                ..
            } => CalendarDate::default(),
            _ if PLACEHOLDERS.contains(&(date.year, date.month, date.day)) => {
                CalendarDate::default()
            }
            _ if is_ambiguous && is_month_first => date.swapped(),
            _ => date,
        }
    }))?;
    let mut counts = HashMap::<u32, u32>::default();
    for date in &dates {
        memory::reserve_key(&mut counts)?;
        *counts.entry(date.digits()).or_default() += 1;
    }
    let holders = memory::collect(dates.iter().map(|date| counts[&date.digits()]))?;
    Ok(Box::new(Dates {
        aspect,
        dates,
        holders,
    }))
}

pub(super) fn read_births(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    read(source, source.aspect(FieldRole::BirthDate, Birth::LEVELS))
}

pub(super) fn read_days(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    read(source, source.aspect(FieldRole::Day, Lag::LEVELS))
}

/// Whether one digit differs, or two neighbours have changed places.
pub(super) fn is_digit_slip(mut a: u64, mut b: u64) -> bool {
    while a != b && a % 10 == b % 10 {
        (a, b) = (a / 10, b / 10);
    }
    a / 10 == b / 10 || a / 100 == b / 100 && a % 10 == b / 10 % 10 && b % 10 == a / 10 % 10
}

fn birth(a: CalendarDate, b: CalendarDate) -> Birth {
    let years = a.year.abs_diff(b.year);
    let season = (CalendarDate { year: a.year, ..b }.days() - a.days()).abs();
    if years == 0 && (a.is_year_alone() || b.is_year_alone()) {
        Birth::Year
    } else if a.digits() == b.digits() {
        Birth::Equal
    } else if a.digits() == b.swapped().digits() {
        Birth::Swapped
    } else if a.month != 0 && is_digit_slip(a.digits().into(), b.digits().into()) {
        // A child can be born on a parent's birthday.
        if years >= GENERATION {
            Birth::Other
        } else {
            Birth::Slip
        }
    } else if years >= GENERATION {
        Birth::Generation
    } else if a.month == 0 || b.month == 0 {
        if years == 1 {
            Birth::Close
        } else {
            Birth::Other
        }
    } else if season.min(365 - season) <= 62 && [0, 1, 2, 9, 10, 11].contains(&years) {
        // A slip in the year's last digit or the one before, with another in the day or month.
        Birth::Close
    } else {
        Birth::Other
    }
}

fn lag(a: CalendarDate, b: CalendarDate) -> Lag {
    let days = b.days() - a.days();
    let [later, earlier] = match days.abs() {
        0 if a
            .minute
            .zip(b.minute)
            .is_some_and(|(x, y)| x.abs_diff(y) > 1) =>
        {
            [Lag::OtherTime; 2]
        }
        0 => [Lag::Equal; 2],
        1 => [Lag::Later1, Lag::Earlier1],
        2 => [Lag::Later2, Lag::Earlier2],
        3..=4 => [Lag::Later4, Lag::Earlier4],
        5..=6 => [Lag::Later6, Lag::Earlier6],
        7..=13 => [Lag::Later13, Lag::Earlier13],
        14..=25 => [Lag::Later25, Lag::Earlier25],
        _ => [Lag::Other; 2],
    };
    if days > 0 { later } else { earlier }
}

impl Field for Dates {
    fn aspects(&self) -> Vec<Aspect> {
        vec![self.aspect.clone()]
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let [a, b] = rows.map(|row| self.dates[row]);
        let holders = || self.holders[rows[0]].max(self.holders[rows[1]]);
        vector.push(match self.aspect.role {
            _ if a.year == 0 || b.year == 0 => Outcome::default(),
            FieldRole::Day => match lag(a, b) {
                Lag::Equal => Lag::Equal.outcome().held_by(holders()),
                level => level.outcome(),
            },
            _ => match birth(a, b) {
                Birth::Equal => Birth::Equal.outcome().held_by(holders()),
                level if level <= Birth::Year => level.outcome().near(holders()),
                level => level.outcome(),
            },
        });
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        let date = self.dates[row];
        if date.year == 0 {
            return;
        }
        if self.aspect.role == FieldRole::BirthDate {
            return keys.add(0, date.digits().min(date.swapped().digits()));
        }
        // Two grids of twelve days, so that dates under a week apart share a cell of one.
        keys.add(0, date.digits());
        keys.add(1, date.days() as u32 / 12);
        keys.add(2, (date.days() as u32 + 6) / 12);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_exports_write_them() {
        for text in [
            "1975-06-30",
            "19750630",
            "30/06/1975",
            "6/30/75",
            "30-Jun-75",
            "Monday, June 30th, 1975",
            "1975-06-30T14:05:00Z",
            "30.06.1975 2:05 PM",
        ] {
            assert_eq!(
                CalendarDate::parse(text).map(CalendarDate::digits),
                Some(19_750_630),
                "{text}"
            );
        }
        for text in [
            "",
            "1975",
            "12.5",
            "020 7946 0103",
            "1.2.3",
            "3:45",
            "Mark 2 of 1975 and more",
        ] {
            assert_eq!(CalendarDate::parse(text), None, "{text}");
        }
    }

    #[test]
    fn days_are_counted_across_months_and_leap_years() {
        let days = |text| CalendarDate::parse(text).unwrap().days();
        assert_eq!(days("2024-03-01") - days("2024-02-28"), 2);
        assert_eq!(days("2100-03-01") - days("2100-02-28"), 1);
        assert_eq!(days("2026-01-01") - days("2025-12-31"), 1);
    }
}
