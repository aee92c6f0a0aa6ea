//! Values that are one token: phone numbers, e-mail addresses, codes and categories.

use super::amount::Number;
use super::date::{CalendarDate, is_digit_slip};
use super::kind::ColumnKind;
use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use super::terms::{TermId, Terms};
use super::words::{MISSING, is_listed, plain};
use crate::error::Result;
use crate::runtime::memory;
use foldhash::HashMap;

/// A phone number without its area code has this many digits.
const LOCAL: u64 = 10_000_000;
/// The phone numbers or e-mail addresses of a row that count.
const MOST: usize = 2;

levels! {
    Phone "phone" {
        Equal("equal", Same, 0.75, 1e-8, 0.4),
        Slip("a digit differs", Unclear, 0.05, 1e-5, 0.03),
        Other("different", Differs, 0.2, 0.99, 0.57),
    }
}
levels! {
    Email "e-mail" {
        Equal("equal", Same, 0.7, 1e-8, 0.05),
        Misspelt("misspelt", Near, 0.06, 1e-6, 0.01),
        /// Namesakes choose the same, so it says little beside the name.
        SameUser("same name, another domain", Unclear, 0.06, 1e-4, 0.005, 4.0),
        SameDomain("same domain", Differs, 0.04, 0.05, 0.4),
        Other("different", Differs, 0.14, 0.95, 0.53),
    }
}
levels! {
    Code "code" {
        Equal("equal", Same, 0.8, 1e-7, 0.2),
        Slip("one character differs", Near, 0.04, 1e-5, 0.005),
        /// As numbers that were given out one after another do.
        Neighbour("differs at the end", Unclear, 0.02, 1e-4, 0.1),
        Other("different", Differs, 0.14, 0.99, 0.7),
    }
}
levels! {
    Category "category" {
        Equal("equal", Same, 0.75, 0.1, 0.5, 30.0),
        Misspelt("misspelt", Near, 0.03, 2e-3, 0.02, 15.0),
        Other("different", Differs, 0.22, 0.9, 0.48),
    }
}

/// The digits of a phone number as a number, which drops a leading zero. None for a placeholder.
pub(super) fn phone_number(text: &str) -> Option<u64> {
    let text = text.strip_suffix(".0").unwrap_or(text).replace("(0)", "");
    // An extension or a second number follows a letter or a sign.
    let text = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let text = text.split(['x', 'X', 'e', 'E', ',', ';', '#']).next()?;
    let digits = text.bytes().filter(u8::is_ascii_digit).take(18);
    let number = digits.fold(0, |number, digit| number * 10 + u64::from(digit - b'0'));
    let local = number % LOCAL;
    let is_placeholder =
        local.is_multiple_of(1_111_111) || [1_234_567, 4_567_890, 3_456_789].contains(&local);
    (number >= LOCAL / 100 && !is_placeholder).then_some(number)
}

struct Phones {
    aspect: Aspect,
    /// For each row, its numbers and the rows that hold each.
    numbers: Vec<[(u64, u32); MOST]>,
}

pub(super) fn read_phones(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let mut counts = HashMap::<u64, u32>::default();
    let mut numbers = source.map(|_, texts| {
        let mut own = [(0, 0); MOST];
        let numbers = texts.iter().filter_map(|text| phone_number(text.1));
        for (place, number) in own.iter_mut().zip(numbers) {
            memory::reserve_key(&mut counts)?;
            *counts.entry(number % (100 * LOCAL)).or_default() += 1;
            place.0 = number;
        }
        Ok(own)
    })?;
    for (number, holders) in numbers.as_flattened_mut().iter_mut().filter(|it| it.0 != 0) {
        *holders = counts[&(*number % (100 * LOCAL))];
    }
    let aspect = source.aspect(FieldRole::Phone, Phone::LEVELS);
    Ok(Box::new(Phones { aspect, numbers }))
}

/// The closest outcome of any value of one row with any of the other.
fn closest<T: Copy>([a, b]: [&[T; MOST]; 2], compare: impl Fn(T, T) -> Option<Outcome>) -> Outcome {
    let pairs = a.iter().flat_map(|&x| b.iter().map(move |&y| (x, y)));
    let outcomes = pairs.filter_map(|(x, y)| compare(x, y));
    (outcomes.min_by_key(|it| (it.level, it.holders))).unwrap_or_default()
}

impl Field for Phones {
    fn aspects(&self) -> Vec<Aspect> {
        vec![self.aspect.clone()]
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        vector.push(closest(rows.map(|row| &self.numbers[row]), |a, b| {
            // The longer may have a country code or an area code that the other lacks.
            let short = a.0.min(b.0);
            let long = a.0.max(b.0) % 10_u64.pow(short.checked_ilog10()? + 1);
            Some(match short == long {
                true => Phone::Equal.outcome().held_by(a.1.max(b.1)),
                false if is_digit_slip(short, long) => Phone::Slip.outcome().near(a.1.max(b.1)),
                false => Phone::Other.outcome(),
            })
        }));
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        (self.numbers[row].iter()).for_each(|number| keys.add(0, number.0 % LOCAL));
    }
}

#[derive(Clone, Copy, Default)]
struct Mailbox {
    whole: TermId,
    domain: TermId,
}

struct Emails {
    aspect: Aspect,
    mailboxes: Vec<[Mailbox; MOST]>,
    wholes: Terms,
    domains: Terms,
}

pub(super) fn read_emails(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let (mut wholes, mut domains, mut whole) = (Terms::default(), Terms::default(), String::new());
    let mailboxes = source.map(|_, texts| {
        let mut own = [Mailbox::default(); MOST];
        for (mailbox, text) in own.iter_mut().zip(texts) {
            let text = text.1.to_lowercase();
            let text = text.trim_end_matches('>').rsplit(['<', ':']).next();
            let text = text.unwrap_or_default().trim();
            let (user, domain) = text.split_once('@').unwrap_or((text, ""));
            if is_listed(user, &MISSING) || text.len() < 6 || is_listed(text, &MISSING) {
                continue;
            }
            // A tag after a plus reaches the same mailbox, as do any dots at Gmail.
            let user = user.split('+').next().unwrap_or(user);
            whole.clear();
            whole.extend(user.chars().filter(|&c| c != '.' || domain != "gmail.com"));
            whole.extend(["@", domain]);
            (mailbox.whole, mailbox.domain) = (wholes.add(&whole)?, domains.add(domain)?);
        }
        Ok(own)
    })?;
    Ok(Box::new(Emails {
        aspect: source.aspect(FieldRole::Email, Email::LEVELS),
        mailboxes,
        wholes,
        domains,
    }))
}

impl Emails {
    fn user(&self, mailbox: Mailbox) -> &[u8] {
        let mut parts = self.wholes.bytes(mailbox.whole).split(|&byte| byte == b'@');
        parts.next().unwrap_or_default()
    }

    fn outcome(&self, a: Mailbox, b: Mailbox) -> Outcome {
        if a.whole == b.whole {
            return Email::Equal.outcome().held_by(self.wholes.count(a.whole));
        }
        let domain = self
            .domains
            .count(a.domain)
            .min(self.domains.count(b.domain));
        let digits = |it| self.user(it).iter().filter(|byte| byte.is_ascii_digit());
        // At a large provider, `ann7` and `ann8` are two people.
        let is_numbered = a.domain == b.domain && !digits(a).eq(digits(b));
        let edits = || self.wholes.edits(a.whole, b.whole, |n| (n / 5).min(5));
        let are_two_domains =
            a.domain != b.domain && self.domains.are_established(a.domain, b.domain);
        if !is_numbered && !are_two_domains && edits().is_some() {
            // The name has been counted already, so only the domain is news.
            Email::Misspelt.outcome().near(domain.max(1))
        } else if self.user(a) == self.user(b) {
            Email::SameUser.outcome()
        } else if a.domain == b.domain && a.domain != 0 {
            Email::SameDomain.outcome().held_by(domain)
        } else {
            Email::Other.outcome()
        }
    }
}

impl Field for Emails {
    fn aspects(&self) -> Vec<Aspect> {
        vec![self.aspect.clone()]
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        vector.push(closest(rows.map(|row| &self.mailboxes[row]), |a, b| {
            (a.whole != 0 && b.whole != 0).then(|| self.outcome(a, b))
        }));
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        let mailboxes = &self.mailboxes[row];
        mailboxes.iter().for_each(|it| keys.add(0, it.whole));
        keys.add(1, mailboxes[0].domain);
    }
}

/// A column of codes or of categories.
struct TokenField {
    aspect: Aspect,
    ids: Vec<TermId>,
    terms: Terms,
}

fn read_tokens(
    source: &mut Source<'_, '_>,
    aspect: Aspect,
    mut spell: impl FnMut(ColumnKind, &str, &mut String),
) -> Result<Box<dyn Field>> {
    let (mut terms, mut token) = (Terms::default(), String::new());
    let ids = source.map(|_, texts| {
        token.clear();
        (texts.iter()).for_each(|&(kind, text)| spell(kind, text, &mut token));
        terms.add(&token)
    })?;
    Ok(Box::new(TokenField { aspect, ids, terms }))
}

pub(super) fn read_codes(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let role = match source.kinds[source.columns[0]] {
        ColumnKind::Identifier => FieldRole::Identifier,
        _ => FieldRole::Code,
    };
    let mut buffer = String::new();
    read_tokens(
        source,
        source.aspect(role, Code::LEVELS),
        |_, text, token| {
            let words = plain(text.strip_suffix(".0").unwrap_or(text), &[], &mut buffer).split(' ');
            token.extend(words.skip_while(|word| ["http", "https", "www"].contains(word)));
            let is_repeated = token.len() > 3 && token.bytes().all(|it| it == token.as_bytes()[0]);
            if is_repeated || token == "123456789" {
                token.clear();
            }
            token.drain(..token.len() - token.trim_start_matches('0').len());
        },
    )
}

pub(super) fn read_categories(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let (aspect, mut buffer) = (
        source.aspect(FieldRole::Category, Category::LEVELS),
        String::new(),
    );
    read_tokens(source, aspect, |kind, text, token| {
        let value = match kind {
            ColumnKind::Date => CalendarDate::parse(text).map(|date| date.digits().into()),
            ColumnKind::Amount => Number::read(text).map(|number| number.value),
            _ => None,
        };
        match value {
            Some(value) => token.push_str(&f64::to_string(&value)),
            None => token.extend(plain(text, &[], &mut buffer).split(' ')),
        }
    })
}

impl Field for TokenField {
    fn aspects(&self) -> Vec<Aspect> {
        vec![self.aspect.clone()]
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let (terms, [a, b]) = (&self.terms, rows.map(|row| self.ids[row]));
        let (x, y, holders) = (terms.bytes(a), terms.bytes(b), terms.most(a, b));
        let stem = x.len().saturating_sub(2);
        vector.push(match self.aspect.role {
            _ if a == 0 || b == 0 => Outcome::default(),
            FieldRole::Category if a == b => Category::Equal.outcome().held_by(holders),
            FieldRole::Category if terms.is_misspelt(a, b) => {
                Category::Misspelt.outcome().near(holders)
            }
            FieldRole::Category => Category::Other.outcome(),
            _ if a == b => Code::Equal.outcome().held_by(holders),
            _ if x.len() == y.len() && x[..stem] == y[..stem] => Code::Neighbour.outcome(),
            _ if x.len().min(y.len()) >= 6 && terms.edits(a, b, |_| 1).is_some() => {
                Code::Slip.outcome().near(holders)
            }
            _ => Code::Other.outcome(),
        });
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        if self.aspect.role != FieldRole::Category {
            keys.add(0, self.ids[row]);
        }
    }
}
