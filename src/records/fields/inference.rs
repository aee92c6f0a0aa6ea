//! Guesses the kind of each column from its names and a sample of its values, and from the kinds
//! what the rows are.

use super::address::{is_postcode, looks_like_address};
use super::amount::Number;
use super::contact::phone_number;
use super::date::CalendarDate;
use super::given_names::known;
use super::kind::ColumnKind::{self, *};
use super::kind::{Schema, Subject};
use super::organisation::has_legal_form;
use super::person::{looks_like_name, sex_of};
use super::words::{TITLES, is_english, lines, plain};
use crate::records::cells::Cells;
use crate::text::has_digit;
use foldhash::HashSet;

const SAMPLE: usize = 400;

/// A column's names and some of its values.
struct ColumnSample<'a> {
    names: Vec<&'a str>,
    /// Each as it is written and in plain spelling.
    values: Vec<(&'a str, String)>,
}

impl<'a> ColumnSample<'a> {
    fn new(cells: &'a Cells, column: usize) -> Self {
        let texts = (0..cells.rows()).map(|row| cells.start_of(row, column));
        let texts = texts.step_by((cells.rows() / (2 * SAMPLE)) | 1);
        let values = texts.map(|text| (text, plain(text, &[','], &mut String::new()).to_owned()));
        Self {
            names: cells.names.iter().map(|names| &*names[column]).collect(),
            values: values.filter(|value| !value.1.is_empty()).collect(),
        }
    }

    /// Whether one of its names has one of these words.
    fn is_named(&self, mut words: impl Iterator<Item = &'a str>) -> bool {
        words.any(|word| {
            self.names.iter().any(|name| match word.len() {
                5.. => name
                    .replace(|c: char| !c.is_alphanumeric(), "")
                    .contains(word),
                _ => name
                    .split(|c: char| !c.is_alphabetic())
                    .any(|it| it == word),
            })
        })
    }

    fn says(&self, class: &'static str) -> bool {
        self.is_named(lines(class).flatten().map(|word| word as &str))
    }

    /// The share of values that pass a test of their written and their plain text.
    fn share(&self, test: impl Fn(&str, &str) -> bool) -> f32 {
        let passed = self.values.iter().filter(|it| test(it.0, &it.1)).count();
        passed as f32 / self.values.len().max(1) as f32
    }

    /// Whether its values come from a short list. A few rows cannot show that.
    fn is_repetitive(&self) -> bool {
        let distinct: HashSet<_> = self.values.iter().map(|value| &value.1).collect();
        self.values.len() >= 20 && distinct.len() * 3 < self.values.len()
    }

    /// Whether its values are as a rule this many words or fewer, without digits.
    fn has_words(&self, most: usize) -> bool {
        self.share(|_, text| !has_digit(text) && text.split(' ').count() <= most) > 0.7
    }

    /// The first kind that its names suggest and its values allow.
    fn kind_by_name(&self) -> Option<ColumnKind> {
        let kinds = lines("header").filter_map(|mut words| {
            let kind = ColumnKind::named(words.next()?)?;
            self.is_named(words.map(|word| word as &str))
                .then_some(kind)
        });
        let digits = self.share(|_, text| has_digit(text));
        { kinds }.find(|kind| match kind {
            _ if self.values.is_empty() => false,
            Email => self.share(|text, _| text.contains('@')) > 0.3,
            BirthDate | Phone | Postcode | Identifier => digits > 0.5,
            Amount => self.share(|text, _| Number::read(text).is_some()) > 0.5,
            Code => {
                self.share(|text, _| {
                    text.split(' ').count() <= 2 && (has_digit(text) || text.contains('.'))
                }) > 0.5
            }
            GivenName | Surname
                if self.is_named(["first"].into_iter())
                    && self.is_named(["surname", "last"].into_iter()) =>
            {
                false
            }
            GivenName | MiddleName | Surname | Town => digits < 0.3,
            Sex => self.is_sex(),
            Organisation | Person => digits < 0.7,
            _ => true,
        })
    }

    fn is_sex(&self) -> bool {
        self.share(|_, text| sex_of(text).is_some() || TITLES.has(text)) > 0.7
    }

    fn kind(&self) -> (ColumnKind, bool) {
        let is_date = self.share(|text, _| CalendarDate::parse(text).is_some()) > 0.6;
        let legal = self.share(|_, text| has_legal_form(&text.replace(',', " ")));
        let people = self.share(|_, text| !has_digit(text) && looks_like_name(text));
        let is_code = |text: &str| has_digit(text) && text.split(' ').count() <= 2;
        let is_phone = |text: &str, plain: &str| {
            let digits = text.bytes().filter(u8::is_ascii_digit).count();
            let is_spaced =
                plain.contains(' ') && Number::read(text).is_none() || text.starts_with(['+', '0']);
            (10..=15).contains(&digits)
                && is_spaced
                && digits + 7 >= text.len()
                && phone_number(text).is_some()
        };
        let by_name = self.kind_by_name();
        let kind = match by_name {
            Some(BirthDate) => BirthDate,
            _ if is_date && !matches!(by_name, Some(Phone | Identifier | Code)) => Date,
            _ if self.is_sex() && self.values.len() > 1 => Sex,
            Some(Person) if legal > people.max(0.2) => Organisation,
            Some(kind) => kind,
            None if self.values.is_empty() => Category,
            None if self.share(|text, _| text.contains('@') && !text.contains(' ')) > 0.5 => Email,
            None if self.share(is_phone) > 0.5 => Phone,
            None if self
                .share(|_, text| text.split_once(' ').is_some_and(|(a, b)| is_postcode(a, b)))
                > 0.5 =>
            {
                Postcode
            }
            None if self.share(|_, text| looks_like_address(text)) > 0.5 => Address,
            None if legal > people.max(0.2) => Organisation,
            None if people > 0.4 => Person,
            None if self.share(|_, text| known(text).is_mostly_given()) > 0.5 => GivenName,
            None if self.share(|text, _| Number::read(text).is_some_and(|it| it.is_amount))
                > 0.3 =>
            {
                Amount
            }
            None if self.share(|text, _| is_code(text)) > 0.7 => Code,
            None => Text,
        };
        (kind, by_name.is_some())
    }

    /// Whether its dates lie as far apart as births do.
    fn may_be_births(&self) -> bool {
        let years = self
            .values
            .iter()
            .filter_map(|it| CalendarDate::parse(it.0));
        let years = years.map(|date| date.year);
        let span = years.clone().max().unwrap_or(0) - years.min().unwrap_or(0);
        !self.says("event") && (span >= 8 || self.values.len() < 20)
    }
}

/// Whether a plain text is a house number and a few words, as a street of any type is.
fn is_numbered_name(text: &str) -> bool {
    let (first, last) = (text.split(' ').next(), text.rsplit(' ').next());
    let [first, last] =
        [first, last].map(|word| word.is_some_and(|it| it.len() <= 5 && has_digit(it)));
    first != last && (2..=6).contains(&text.split(' ').count())
}

/// The columns of a table while their kinds are settled.
struct KindGuess<'a> {
    samples: Vec<ColumnSample<'a>>,
    kinds: Vec<ColumnKind>,
    /// Whether its name or an option gave a column its kind.
    is_settled: Vec<bool>,
}

impl KindGuess<'_> {
    fn has(&self, kinds: &[ColumnKind]) -> bool {
        self.kinds.iter().any(|kind| kinds.contains(kind))
    }

    fn has_contact(&self) -> bool {
        self.has(&[Address, Postcode, Phone, Email, BirthDate])
    }

    /// Gives kinds to the columns whose values say little, by their neighbours.
    fn settle_by_neighbours(&mut self) {
        for at in 0..self.kinds.len() {
            let (sample, kinds) = (&self.samples[at], &self.kinds);
            let before = at.checked_sub(1).map(|before| kinds[before]);
            let after = kinds.get(at + 1).copied();
            let follows_address = matches!(before, Some(Address | Town | Postcode));
            let is_number = |lengths: std::ops::RangeInclusive<usize>| {
                sample.share(|text, _| {
                    lengths.contains(&text.len()) && text.as_bytes()[0].is_ascii_digit()
                }) > 0.7
            };
            let has_name = self.has(&[Person, GivenName, Surname, Organisation]);
            let is_foreign = || {
                sample.share(|_, text| text.contains(' ') && !text.split(' ').all(is_english)) > 0.7
            };
            self.kinds[at] = match kinds[at] {
                kind if self.is_settled[at] => kind,
                Text | GivenName
                    if !self.has(&[Surname, Person])
                        && sample.has_words(2)
                        && (before == Some(GivenName)
                            || kinds[at] == Text && after == Some(GivenName)) =>
                {
                    Surname
                }
                Text | Code
                    if has_name
                        && !self.has(&[Address])
                        && sample.share(|_, text| is_numbered_name(text)) > 0.7 =>
                {
                    Address
                }
                Code if after == Some(Address) && is_number(1..=4) => Address,
                Code if follows_address && is_number(4..=5) => Postcode,
                Text | GivenName if follows_address && has_name && sample.has_words(3) => Town,
                Text if follows_address
                    && !sample.says("naming")
                    && sample.has_words(3)
                    && sample.is_repetitive() =>
                {
                    Town
                }
                Text if !has_name && sample.has_words(4) && self.has(&[BirthDate, Sex]) => Person,
                Text if !has_name && self.has_contact() && !sample.is_repetitive() => {
                    if sample.has_words(3) && is_foreign() && !self.has(&[Phone]) {
                        Person
                    } else {
                        Organisation
                    }
                }
                Text if at > 0 && sample.is_repetitive() && !sample.says("naming") => Category,
                kind => kind,
            };
        }
    }

    fn subject(&self) -> Subject {
        let columns = || self.kinds.iter().zip(&self.samples);
        let is_paid = columns().any(|(&kind, sample)| {
            kind == Amount
                && !sample.says("not_payment")
                && (sample.says("payment") || self.kinds.len() <= 5)
        });
        // The first column that can name a thing says what the rows are.
        let is_telling = |sample: &ColumnSample<'_>| {
            !(sample.says("remark") || sample.is_repetitive() && sample.has_words(3))
        };
        let mut naming = columns().filter(|&(kind, sample)| match kind {
            Text => is_telling(sample),
            _ => matches!(kind, Person | GivenName | Surname),
        });
        let is_described = naming.next().is_some_and(|it| *it.0 == Text);
        if is_paid && self.has(&[Date]) && !self.has(&[BirthDate]) {
            Subject::Payments
        } else if is_described && !self.has_contact() {
            Subject::Things
        } else if self.has(&[Person, GivenName, Surname]) {
            Subject::People
        } else if self.has(&[Organisation]) {
            Subject::Organisations
        } else if self.has(&[Address]) && !is_described {
            Subject::Addresses
        } else if self.has(&[Email, Phone, BirthDate]) && !is_described {
            Subject::People
        } else {
            Subject::Things
        }
    }
}

impl Schema {
    /// `chosen` has, for each column, the kind that the user gave it.
    pub fn infer(cells: &Cells, chosen: &[Option<ColumnKind>]) -> Self {
        let samples: Vec<_> = (0..chosen.len())
            .map(|at| ColumnSample::new(cells, at))
            .collect();
        let guesses = (samples.iter().zip(chosen))
            .map(|(sample, chosen)| chosen.map_or_else(|| sample.kind(), |kind| (kind, true)));
        let (kinds, is_settled) = guesses.unzip();
        let mut guess = KindGuess {
            samples,
            kinds,
            is_settled,
        };
        guess.settle_by_neighbours();
        let subject = guess.subject();
        if subject == Subject::People && !guess.has(&[BirthDate]) {
            let is_birth = |&at: &usize| {
                guess.kinds[at] == Date && chosen[at].is_none() && guess.samples[at].may_be_births()
            };
            if let Some(at) = (0..chosen.len()).find(is_birth) {
                guess.kinds[at] = BirthDate;
            }
        }
        Self {
            subject,
            kinds: guess.kinds,
        }
    }
}
