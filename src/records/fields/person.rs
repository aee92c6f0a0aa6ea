//! A person's name, from one column or from several.

use super::given_names::{KnownName, Sex, known, sound_alike};
use super::kind::ColumnKind;
use super::level::{Aspect, BlockingKeys, ComparisonVector, Field, Outcome, Role, Source, levels};
use super::terms::{TermId, Terms, slips};
use super::words::{
    DEGREES, FEMALE, LEGAL_FORMS, MALE, NOBODY, PARTICLES, TITLES, is_listed, plain,
};
use crate::error::Result;
use crate::runtime::memory;
use crate::text::Key;
use smallvec::SmallVec;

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

#[derive(Debug, Clone, Copy, Default)]
struct PersonName {
    given: TermId,
    middle: TermId,
    /// All the given names as one word: `maryann`.
    forenames: TermId,
    /// As one word, and its first and last parts if it has several.
    surname: TermId,
    parts: [TermId; 2],
    /// 1 for `Sr`, 2 for `Jr`, 3 for `III`; 0 for none.
    generation: u8,
    sex: Option<Sex>,
    /// Whether nothing but their order tells the given name from the surname.
    is_order_guessed: bool,
}

impl PersonName {
    fn swapped(self) -> Self {
        Self {
            given: self.surname,
            forenames: self.surname,
            surname: self.forenames,
            middle: 0,
            parts: [0; 2],
            ..self
        }
    }
}

type Words<'a> = SmallVec<[&'a str; 6]>;

/// The words of a name, sorted into their places.
#[derive(Default)]
struct WrittenName<'a> {
    forenames: Words<'a>,
    surnames: Words<'a>,
    name: PersonName,
}

pub(super) fn sex_of(word: &str) -> Option<Sex> {
    (MALE.has(word).then_some(Sex::Male)).or(FEMALE.has(word).then_some(Sex::Female))
}

fn generation_of(word: &str) -> Option<u8> {
    match word {
        "sr" | "snr" | "senior" => Some(1),
        "jr" | "jnr" | "junior" | "ii" => Some(2),
        "iii" => Some(3),
        "iv" => Some(4),
        _ => None,
    }
}

impl<'a> WrittenName<'a> {
    /// The words of a text, without the titles before them and the letters after.
    fn words(&mut self, text: &'a str, has_titles: bool) -> Words<'a> {
        let words = text.split([' ', ',']).map(|word| word.trim_matches('-'));
        let mut words: Words<'_> = words.filter(|word| !word.is_empty()).collect();
        while let Some(&word) = words.first().filter(|word| has_titles && word.len() > 1) {
            if sex_of(word).is_none() && !TITLES.has(word) {
                break;
            }
            self.name.sex = sex_of(words.remove(0)).or(self.name.sex);
        }
        let first = words.first().copied();
        words.retain(|word| {
            // `Junior` is also a name.
            let generation = generation_of(word).filter(|_| word.len() < 4 || Some(*word) != first);
            self.name.generation = generation.unwrap_or(self.name.generation);
            generation.is_none()
        });
        while words.len() > 2 && words.last().is_some_and(|word| DEGREES.has(word)) {
            words.pop();
        }
        words
    }

    /// Reads `Dr Ann B. de Vries` or `de Vries, Ann B.`
    fn read_whole(&mut self, text: &'a str, is_surname_first: bool) {
        let (before, after) = text.split_once(',').unwrap_or((text, ""));
        let (mut words, mut after) = (self.words(before, true), self.words(after, true));
        after.retain(|word| !DEGREES.has(word) && !LEGAL_FORMS.has(word));
        let is_given = |word: &str| known(word).is_mostly_given();
        // What follows a whole name and a comma is a rank or a post.
        if words.len() > 1
            && is_given(words[0])
            && !after
                .first()
                .is_some_and(|it| it.len() == 1 || known(it).is_given)
        {
            after.clear();
        }
        match words[..] {
            _ if !after.is_empty() => (self.forenames, self.surnames) = (after, words),
            [] => {}
            [word] if is_given(word) && self.name.sex.is_none() => self.forenames = words,
            [_] => self.surnames = words,
            // A company among people must agree in all its words.
            [.., last] if last.len() > 2 && LEGAL_FORMS.has(last) => {
                words.pop();
                (self.forenames, self.surnames) = (words.clone(), words);
            }
            [first, .., last] => {
                let is_reversed = !is_given(first)
                    && first.len() > 1
                    && (is_surname_first || last.len() == 1 && !known(first).is_given);
                let is_particle = |word: &&str| word.len() > 1 && PARTICLES.has(word);
                let particle = words[1..].iter().position(is_particle);
                let start = particle.map_or(words.len() - 1, |at| at + 1);
                self.surnames = match is_reversed {
                    true => words.drain(..1).collect(),
                    false => words.drain(start..).collect(),
                };
                (self.forenames, self.name.is_order_guessed) = (words, true);
            }
        }
    }

    fn number(&self, terms: &mut Terms, joined: &mut String) -> Result<PersonName> {
        let parts = |words: &Words<'a>| -> Words<'a> {
            let parts = words.iter().flat_map(|word| word.split('-'));
            parts.filter(|part| !part.is_empty()).collect()
        };
        let (forenames, mut surnames) = (parts(&self.forenames), parts(&self.surnames));
        let mut name = self.name;
        name.given = terms.add(forenames.first().unwrap_or(&""))?;
        name.forenames = name.given;
        if let Some(middle) = forenames.get(1) {
            name.middle = terms.number(middle)?;
            joined.clear();
            joined.extend(forenames.iter().copied());
            name.forenames = terms.number(joined)?;
        }
        joined.clear();
        joined.extend(surnames.iter().copied());
        name.surname = terms.add(joined)?;
        if surnames.len() > 1 {
            surnames.retain(|part| part.len() > 2 && !PARTICLES.has(part));
            for (id, part) in (name.parts.iter_mut()).zip([surnames.first(), surnames.last()]) {
                *id = terms.number(part.unwrap_or(&""))?;
            }
        }
        Ok(name)
    }
}

/// Whether a text looks like a whole name, by a given name at either end.
pub(super) fn looks_like_name(text: &str) -> bool {
    let mut written = WrittenName::default();
    written.read_whole(text, false);
    let (Some(first), Some(last)) = (written.forenames.first(), written.surnames.last()) else {
        return false;
    };
    let is_surname = |word: &str| known(word).is_surname || !super::words::is_english(word);
    let is_name = |given: &str, surname: &str| {
        let is_initial = given.len() == 1 && known(surname).is_surname;
        is_initial || known(given).is_given && (is_surname(surname) || known(given).is_common)
    };
    let is_reversed = known(last).is_common && known(first).is_surname;
    written.forenames.len() <= 3 && (is_name(first, last) || is_reversed)
}

struct People {
    aspects: Vec<Aspect>,
    names: Vec<PersonName>,
    terms: Terms,
    /// For each term.
    known: Vec<&'static KnownName>,
}

/// Whether most whole names of a column end with a given name rather than start with one.
fn is_surname_first(source: &Source<'_, '_>, rows: std::ops::Range<usize>) -> bool {
    let mut whole = source.columns.iter();
    let Some(&column) = whole.find(|&&column| source.kinds[column] == ColumnKind::Person) else {
        return false;
    };
    let (mut votes, mut buffer) = (0, String::new());
    for row in rows.take(500) {
        let text = plain(source.cells.start_of(row, column), &[','], &mut buffer);
        if let Some((first, rest)) = text.split_once(' ').filter(|_| !text.contains(',')) {
            let last = rest.rsplit(' ').next().unwrap_or(rest);
            votes += i32::from(known(last).is_mostly_given());
            votes -= i32::from(known(first).is_mostly_given());
        }
    }
    votes > 2
}

pub(super) fn read(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let (mut terms, mut joined) = (Terms::default(), String::new());
    let mut buffers = vec![String::new(); source.columns.len()];
    let (cells, sides) = (source.cells, source.cells.sides());
    let orders = sides.map(|rows| is_surname_first(source, rows));
    let names = source.map(|row, texts| {
        let (mut whole, mut split) = (WrittenName::default(), WrittenName::default());
        let mut middle = Words::new();
        for (&(kind, text), buffer) in texts.iter().zip(&mut buffers) {
            let text = plain(text, &[',', '-'], buffer);
            match kind {
                _ if is_listed(text, &NOBODY) => {}
                ColumnKind::Person => whole.read_whole(text, orders[cells.side_of(row)]),
                ColumnKind::GivenName => split.forenames = split.words(text, true),
                ColumnKind::Surname => split.surnames = split.words(text, false),
                ColumnKind::Sex => split.name.sex = sex_of(text).or(split.name.sex),
                _ => middle.extend(split.words(text, false)),
            }
        }
        // Columns of their own are surer than a whole name, which fills their gaps.
        if split.forenames.is_empty() || whole.forenames.first() == split.forenames.first() {
            split.forenames = whole.forenames;
        }
        if split.surnames.is_empty() {
            split.surnames = whole.surnames;
            split.name.is_order_guessed = whole.name.is_order_guessed;
        }
        if !split.forenames.is_empty() {
            split.forenames.extend(middle);
        }
        split.name.sex = split.name.sex.or(whole.name.sex);
        split.name.generation = split.name.generation.max(whole.name.generation);
        split.number(&mut terms, &mut joined)
    })?;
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
            aspect(Role::GivenName, Given::LEVELS, ColumnKind::GivenName),
            aspect(Role::Surname, Family::LEVELS, ColumnKind::Surname),
            aspect(Role::MiddleName, Middle::LEVELS, ColumnKind::MiddleName),
            aspect(Role::Generation, Generation::LEVELS, ColumnKind::Surname),
            aspect(Role::Sex, Gender::LEVELS, ColumnKind::Sex),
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
