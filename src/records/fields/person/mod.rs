//! Compares the names of two people.

mod name;

pub(super) use name::{looks_like_name, sex_of};

use super::given_names::{KnownName, known, sound_alike};
use super::kind::ColumnKind;
use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use super::terms::{TermId, Terms, slips};
use crate::error::Result;
use crate::runtime::memory;
use crate::text::Key;
use name::PersonName;

levels! {
    Given "given name" {
        Equal("equal", Same, 0.78, 5e-3, 1e-3),
        Variant("another form", Same, 0.05, 1e-3, 5e-4),
        Misspelt("misspelt", Same, 0.06, 1e-4, 1e-4),
        Initial("initial", Same, 0.04, 3e-3, 3e-3, 12.0),
        /// A form that is often a name of its own, a middle name, or a name with two slips.
        Possible("possibly another form", Near, 0.03, 1e-3, 3e-3),
        /// As a slip would leave it, or as parents name twins.
        Similar("similar", Unclear, 0.02, 2e-3, 0.02),
        Other("different", Differs, 0.02, 0.98, 0.97),
    }
}
levels! {
    Middle "middle name" {
        Equal("agrees", Same, 0.97, 0.1, 0.1, 8.0),
        Other("different", Differs, 0.03, 0.9, 0.9),
    }
}
levels! {
    Family "surname" {
        Equal("equal", Same, 0.84, 1e-3, 0.65),
        Misspelt("misspelt", Same, 0.07, 1e-4, 0.04),
        Part("in part", Same, 0.03, 1e-4, 0.02),
        Garbled("similar", Near, 0.01, 1e-3, 0.005),
        Initial("initial", Near, 0.01, 1e-3, 0.005, 12.0),
        Other("different", Differs, 0.04, 0.99, 0.28),
    }
}
levels! {
    Generation "generation" {
        Equal("equal", Same, 0.5, 0.3, 0.1, 2.0),
        OneHas("in one only", Unclear, 0.49, 0.6, 0.7, 1.0),
        Other("different", Differs, 0.01, 0.1, 0.2),
    }
}
levels! {
    /// Agreement adds nothing, since the given name has said it.
    Gender "sex" {
        Equal("equal", Same, 0.98, 0.5, 0.4, 1.0),
        Other("different", Differs, 0.02, 0.5, 0.6),
    }
}

struct People {
    aspects: Vec<Aspect>,
    names: Vec<PersonName>,
    terms: Terms,
    /// For each term.
    known: Vec<&'static KnownName>,
}

pub(super) fn read(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let mut terms = Terms::default();
    let names = name::read_all(source, &mut terms)?;
    let aspect = |role, levels, own: ColumnKind| {
        let mut aspect = source.aspect(role, levels);
        let has = |kind| (aspect.columns.iter()).any(|&column| source.kinds[column] == kind);
        let mut kinds = [own, ColumnKind::Person, ColumnKind::GivenName].into_iter();
        if let Some(kind) = kinds.find(|&kind| has(kind)) {
            (aspect.columns).retain(|&column| source.kinds[column] == kind);
        }
        aspect
    };
    Ok(Box::new(People {
        aspects: vec![
            aspect(FieldRole::GivenName, Given::LEVELS, ColumnKind::GivenName),
            aspect(FieldRole::Surname, Family::LEVELS, ColumnKind::Surname),
            aspect(
                FieldRole::MiddleName,
                Middle::LEVELS,
                ColumnKind::MiddleName,
            ),
            aspect(
                FieldRole::Generation,
                Generation::LEVELS,
                ColumnKind::Surname,
            ),
            aspect(FieldRole::Sex, Gender::LEVELS, ColumnKind::Sex),
        ],
        known: memory::collect(terms.ids().map(|id| known(terms.text(id))))?,
        names,
        terms,
    }))
}

impl People {
    fn known(&self, id: TermId) -> &KnownName {
        self.known[id as usize]
    }

    /// How two single given names compare.
    fn given_words(&self, a: TermId, b: TermId) -> Given {
        if a == b {
            return Given::Equal;
        }
        let terms = &self.terms;
        let is_shorter = terms.bytes(a).len() <= terms.bytes(b).len();
        let (a, b) = if is_shorter { (a, b) } else { (b, a) };
        let (short, long, x, y) = (terms.bytes(a), terms.bytes(b), self.known(a), self.known(b));
        if short.len() == 1 {
            let is_initial = long.starts_with(short) || y.has_initial(terms.text(a));
            return if is_initial {
                Given::Initial
            } else {
                Given::Other
            };
        }
        if let Some(is_loose) = x.shared_form(y) {
            return if is_loose {
                Given::Possible
            } else {
                Given::Variant
            };
        }
        let edits = terms.edits(a, b, |length| 1 + slips(length).min(2));
        if edits.is_none() && x.is_given && y.is_given {
            return Given::Other;
        }
        if edits.is_some() && sound_alike(terms.text(a), terms.text(b)) {
            return Given::Variant;
        }
        let are_names = x.is_given && y.is_given;
        if x.is_common && y.is_common || terms.are_established(a, b) {
            return Given::Other;
        }
        // Only the ending parts many a man's name from a woman's, and twins' names often rhyme.
        let is_vowel = |letter: u8| b"aeiou".contains(&letter);
        let last = long.len() - 1;
        let is_ending = short.starts_with(&long[..last]) && is_vowel(long[last]);
        let is_rhyme = short[1..] == long[1..];
        let is_one_known = x.is_common || y.is_common;
        match edits {
            Some(1) if are_names || long.len() < 4 || !long.is_ascii() => Given::Similar,
            Some(1) if (is_ending || is_rhyme) && !is_one_known => Given::Similar,
            Some(1) if is_ending && long[last] == b'a' && !y.is_common => Given::Similar,
            Some(1) => Given::Misspelt,
            _ if are_names => Given::Other,
            _ if long.starts_with(short) && short.len() > 2 => Given::Possible,
            Some(_) if terms.other_letters(a, b) <= u32::from(is_one_known) => Given::Possible,
            Some(_) => Given::Similar,
            None => Given::Other,
        }
    }

    fn given(&self, a: &PersonName, b: &PersonName) -> Option<Given> {
        if a.given == 0 || b.given == 0 {
            return None;
        }
        let mut level = self.given_words(a.given, b.given);
        if level > Given::Misspelt && (a.middle == 0) != (b.middle == 0) {
            // A space may have slipped in, and some people go by their middle name.
            let joined = self.given_words(a.forenames, b.forenames);
            if matches!(joined, Given::Equal | Given::Misspelt) {
                level = joined;
            } else if a.given == b.middle || a.middle == b.given {
                level = level.min(Given::Possible);
            }
        }
        Some(level)
    }

    fn surname(&self, a: &PersonName, b: &PersonName) -> Option<Family> {
        let (terms, x, y) = (&self.terms, a.surname, b.surname);
        if x == 0 || y == 0 || x == y {
            return (x != 0 && x == y).then_some(Family::Equal);
        }
        let holds = |name: &PersonName, id| name.parts.contains(&id) || name.middle == id;
        let (p, q) = (terms.length(x), terms.length(y));
        let are_names = self.known(x).is_surname && self.known(y).is_surname;
        let are_two = are_names || terms.are_established(x, y);
        Some(match terms.edits(x, y, |length| 1 + slips(length)) {
            _ if holds(a, y) || holds(b, x) => Family::Part,
            _ if p.min(q) == 1 && terms.text(x).chars().next() == terms.text(y).chars().next() => {
                Family::Initial
            }
            Some(1) if are_two || p.max(q) < 4 => Family::Garbled,
            Some(_) if are_two => Family::Other,
            Some(edits) if edits <= slips(p.max(q)) => Family::Misspelt,
            Some(_) => Family::Garbled,
            None => Family::Other,
        })
    }

    /// The levels of the given name and the surname, in whichever order they agree.
    fn levels(&self, a: &mut PersonName, b: &mut PersonName) -> (Option<Given>, Option<Family>) {
        let agreeing = |(given, surname): (Option<Given>, Option<Family>)| {
            u8::from(given.is_some_and(|level| level <= Given::Misspelt))
                + u8::from(surname.is_some_and(|level| level <= Family::Misspelt))
        };
        // The space between the two names may have been lost.
        let is_joined = |a: &PersonName, b: &PersonName| {
            let rest = || (self.terms.bytes(a.surname)).strip_prefix(self.terms.bytes(b.forenames));
            a.given == 0
                && b.given != 0
                && b.surname != 0
                && rest() == Some(self.terms.bytes(b.surname))
        };
        if is_joined(a, b) {
            (a.given, a.forenames, a.surname) = (b.given, b.forenames, b.surname);
        } else if is_joined(b, a) {
            (b.given, b.forenames, b.surname) = (a.given, a.forenames, a.surname);
        }
        let mut levels = (self.given(a, b), self.surname(a, b));
        if agreeing(levels) == 0 {
            let order = |name: &PersonName| {
                let is_given = |id| i32::from(self.known(id).is_mostly_given());
                (is_given(name.given) - is_given(name.surname), name.given)
            };
            let (x, y) = match order(a) < order(b) {
                true => (a.swapped(), *b),
                false => (*a, b.swapped()),
            };
            let crossed = (self.given(&x, &y), self.surname(&x, &y));
            if agreeing(crossed) > 0 {
                (levels, *a, *b) = (crossed, x, y);
            }
        }
        // `Wang Wei` and `Wang Fang` are no one person who married.
        let has_given = |ids: [TermId; 2]| ids.iter().any(|&id| self.known(id).is_mostly_given());
        let is_order_doubtful =
            a.is_order_guessed || b.is_order_guessed || has_given([a.surname, b.surname]);
        let is_surely_given = has_given([a.given, b.given]) || !is_order_doubtful;
        if levels == (Some(Given::Equal), Some(Family::Other)) && !is_surely_given {
            (*a, *b) = (a.swapped(), b.swapped());
            levels = (self.given(a, b), self.surname(a, b));
        }
        levels
    }

    fn middle(&self, a: &PersonName, b: &PersonName) -> Option<Middle> {
        let is_surname = a.middle == b.surname || b.middle == a.surname;
        if a.middle == 0 || b.middle == 0 || is_surname {
            return None;
        }
        let agrees = self.given_words(a.middle, b.middle) <= Given::Possible;
        Some(match agrees || a.forenames == b.forenames {
            true => Middle::Equal,
            false => Middle::Other,
        })
    }
}

impl Field for People {
    fn aspects(&self) -> Vec<Aspect> {
        self.aspects.clone()
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let [mut a, mut b] = rows.map(|row| self.names[row]);
        let (given, surname) = self.levels(&mut a, &mut b);
        let counted = |outcome: Outcome, is_alike: bool, x, y| match outcome.level {
            0 => outcome.held_by(self.terms.most(x, y)),
            _ if is_alike => outcome.near(self.terms.most(x, y)),
            _ => outcome,
        };
        let generation = match (a.generation, b.generation) {
            (0, 0) | (0, 1) | (1, 0) => None,
            (0, _) | (_, 0) => Some(Generation::OneHas),
            (x, y) if x == y => Some(Generation::Equal),
            _ => Some(Generation::Other),
        };
        let sex =
            (a.sex.zip(b.sex)).map(|(x, y)| if x == y { Gender::Equal } else { Gender::Other });
        // Two equal initials are only initials.
        let is_initial = self.terms.length(a.given) == 1;
        let given = given.map(|level| match level {
            Given::Equal if is_initial => Given::Initial,
            _ => level,
        });
        let outcomes = [
            given.map(|it| counted(it.outcome(), it < Given::Other, a.given, b.given)),
            surname.map(|it| counted(it.outcome(), it < Family::Other, a.surname, b.surname)),
            self.middle(&a, &b).map(Middle::outcome),
            generation.map(Generation::outcome),
            sex.map(Gender::outcome),
        ];
        vector.extend(outcomes.map(Option::unwrap_or_default));
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        let name = &self.names[row];
        for id in [name.given, name.surname, name.parts[0], name.parts[1]] {
            keys.add(0, id);
        }
        // The starts of both survive most slips, short forms and initials.
        let (given, surname) = (self.terms.bytes(name.given), self.terms.bytes(name.surname));
        if let ([initial, ..], [x, y, z, ..]) = (given, surname) {
            keys.add(1, Key::of_bytes(&[*initial, *x, *y, *z]).0);
        }
    }
}
