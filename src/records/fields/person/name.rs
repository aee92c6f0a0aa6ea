//! Reads a person's name into its parts, from one column or from several.

use crate::error::Result;
use crate::records::fields::given_names::{Sex, known};
use crate::records::fields::kind::ColumnKind;
use crate::records::fields::level::Source;
use crate::records::fields::terms::{TermId, Terms};
use crate::records::fields::words::{
    DEGREES, FEMALE, LEGAL_FORMS, MALE, NOBODY, PARTICLES, TITLES, is_english, is_listed, plain,
};
use smallvec::SmallVec;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct PersonName {
    pub given: TermId,
    pub middle: TermId,
    /// All the given names as one word: `maryann`.
    pub forenames: TermId,
    /// As one word, and its first and last parts if it has several.
    pub surname: TermId,
    pub parts: [TermId; 2],
    /// 1 for `Sr`, 2 for `Jr`, 3 for `III`; 0 for none.
    pub generation: u8,
    pub sex: Option<Sex>,
    /// Whether nothing but their order tells the given name from the surname.
    pub is_order_guessed: bool,
}

impl PersonName {
    pub fn swapped(self) -> Self {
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

pub(crate) fn sex_of(word: &str) -> Option<Sex> {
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
pub(crate) fn looks_like_name(text: &str) -> bool {
    let mut written = WrittenName::default();
    written.read_whole(text, false);
    let (Some(first), Some(last)) = (written.forenames.first(), written.surnames.last()) else {
        return false;
    };
    let is_surname = |word: &str| known(word).is_surname || !is_english(word);
    let is_name = |given: &str, surname: &str| {
        let is_initial = given.len() == 1 && known(surname).is_surname;
        is_initial || known(given).is_given && (is_surname(surname) || known(given).is_common)
    };
    let is_reversed = known(last).is_common && known(first).is_surname;
    written.forenames.len() <= 3 && (is_name(first, last) || is_reversed)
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

/// The name in each row, whose words it adds to `terms`.
pub(super) fn read_all(source: &mut Source<'_, '_>, terms: &mut Terms) -> Result<Vec<PersonName>> {
    let mut joined = String::new();
    let mut buffers = vec![String::new(); source.columns.len()];
    let (cells, sides) = (source.cells, source.cells.sides());
    let orders = sides.map(|rows| is_surname_first(source, rows));
    source.map(|row, texts| {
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
        split.number(terms, &mut joined)
    })
}
