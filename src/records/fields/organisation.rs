//! The name of a company or another body.

use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use super::terms::{TermId, Terms};
use super::words::{BRANCHES, GENERIC, LEGAL_FORMS, SHORT_FORMS, is_english, plain};
use crate::error::Result;
use crate::runtime::memory::FlatLists;
use crate::text::{Key, has_digit};
use smallvec::SmallVec;

const MAX_WORDS: usize = 16;
/// A word of this many names is no coined one.
const COMMON: u32 = 5;
/// The legal form that goes with any other.
const ANY_FORM: &str = "co";

levels! {
    Company "organisation" {
        Equal("equal", Same, 0.66, 1e-8, 2e-3),
        Shortened("shortened or reordered", Same, 0.07, 1e-8, 1e-3),
        Misspelt("misspelt", Same, 0.06, 1e-8, 1e-3),
        /// It lacks a generic word and the legal form, as people speak of a company.
        Informal("informal", Same, 0.05, 1e-7, 5e-3),
        OtherForm("another legal form", Near, 0.03, 1e-7, 0.03),
        /// One letter of a short name differs, or one is the initials of the other.
        Similar("similar", Near, 0.04, 1e-5, 5e-3),
        Added("a word more", Near, 0.06, 1e-5, 0.1),
        Relative("another word", Differs, 0.02, 1e-3, 0.4),
        Other("different", Differs, 0.01, 0.99, 0.45),
    }
}

#[derive(Clone, Copy, Default)]
struct OrganisationName {
    /// Its words as one, without the legal form.
    core: TermId,
    form: Option<&'static str>,
}

struct Organisations {
    aspect: Aspect,
    names: Vec<OrganisationName>,
    cores: Terms,
    /// The words of each row's core.
    lists: FlatLists<TermId>,
    words: Terms,
}

/// The words of a plain name, and its legal form.
fn parse(text: &str) -> (SmallVec<[String; 6]>, Option<&'static str>) {
    // Registers add the state of incorporation: `ACME CORP /DE/`.
    let text = match text.trim_end_matches(['/', ' ']).rsplit_once('/') {
        Some((name, state)) if state.len() <= 3 && (name.ends_with(' ') || text.ends_with('/')) => {
            name
        }
        _ => text,
    };
    let (mut words, mut was_letter) = (SmallVec::<[String; 6]>::new(), false);
    for word in text.split([' ', '/']).filter(|word| !word.is_empty()) {
        let is_letter = word.len() == 1 && !has_digit(word);
        match words.last_mut() {
            _ if ["the", "and", "of", "com"].contains(&word) => continue,
            // `L.L.C.` and `J. P.` are one word each.
            Some(last) if is_letter && was_letter => last.push_str(word),
            _ => words.push(SHORT_FORMS.full(word).unwrap_or(word).into()),
        }
        was_letter = is_letter;
    }
    let mut form = None;
    while let [_, .., last] = &words[..]
        && let Some(found) = LEGAL_FORMS.full(last)
    {
        form = form.filter(|&form| form != ANY_FORM).or(Some(found));
        words.pop();
    }
    words.truncate(MAX_WORDS);
    (words, form)
}

pub(super) fn has_legal_form(text: &str) -> bool {
    parse(text).1.is_some()
}

pub(super) fn read(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let (mut cores, mut words, mut lists) =
        (Terms::default(), Terms::default(), FlatLists::default());
    let (mut buffer, mut ids) = (String::new(), Vec::new());
    let names = source.map(|_, texts| {
        let text = texts.first().map_or("", |text| text.1);
        let (written, form) = parse(plain(text, &['/'], &mut buffer));
        ids.clear();
        for word in &written {
            ids.push(words.add(word)?);
        }
        lists.push(&ids)?;
        let core = cores.add(&written.concat())?;
        Ok(OrganisationName { core, form })
    })?;
    Ok(Box::new(Organisations {
        aspect: source.aspect(FieldRole::Organisation, Company::LEVELS),
        names,
        cores,
        lists,
        words,
    }))
}

impl Organisations {
    /// How two unequal words can be one, if they can. The first word of a name is its own, and is
    /// not cut short. Where it is the only word, nothing vouches for a slip in it.
    fn resemblance(
        &self,
        a: TermId,
        b: TermId,
        [is_first, is_alone]: [bool; 2],
    ) -> Option<Company> {
        let (x, y) = (self.words.text(a), self.words.text(b));
        let (short, long) = if x.len() <= y.len() { (x, y) } else { (y, x) };
        if has_digit(x) || has_digit(y) || BRANCHES.has(x) && BRANCHES.has(y) {
            return None;
        }
        let mut letters = long.chars();
        let is_skeleton = short.bytes().next() == long.bytes().next()
            && !short.chars().skip(1).any(|letter| "aeiou".contains(letter))
            && short.chars().all(|letter| letters.any(|it| it == letter));
        let is_cut = short.len() >= 3 && (long.starts_with(short) || is_skeleton);
        if long.strip_suffix('s') == Some(short) && short.len() > 3 {
            return Some(Company::Shortened);
        } else if is_cut && !is_first {
            return Some([Company::Shortened, Company::Similar][usize::from(is_english(short))]);
        } else if !self.words.is_misspelt(a, b) {
            return None;
        }
        let is_one_edit = self.words.edits(a, b, |_| 1).is_some();
        // A coined name is often one letter from another, but seldom has the same letters.
        let is_slip = self.words.other_letters(a, b) == 0
            || short.len() >= 6 && short.len() < long.len()
            || short.len() >= 8 && !is_alone
            || !is_first && (is_english(x) || is_english(y) || self.words.most(a, b) >= COMMON);
        match (is_one_edit, is_slip) {
            (true, true) => Some(Company::Misspelt),
            (true, false) => Some(Company::Similar),
            (false, _) => (short.len() >= 8).then_some(Company::Similar),
        }
    }

    fn are_initials(&self, short: &[TermId], long: &[TermId]) -> bool {
        let initials = long.iter().map(|&id| &self.words.bytes(id)[0]);
        matches!(short, [word] if long.len() > 1 && initials.eq(self.words.bytes(*word)))
    }

    fn level(&self, rows: [usize; 2]) -> Company {
        let [a, b] = rows.map(|row| self.names[row]);
        let forms = a.form.zip(b.form);
        let is_other_form = forms.is_some_and(|(x, y)| x != y && x != ANY_FORM && y != ANY_FORM);
        let at_best = |level: Company| match is_other_form {
            true => level.max(Company::OtherForm),
            false => level,
        };
        if a.core == b.core {
            return at_best(Company::Equal);
        }
        let [x, y] = rows.map(|row| self.lists.of(row as u32));
        let left = |own: &[TermId], other: &[TermId]| -> SmallVec<[TermId; 6]> {
            own.iter()
                .copied()
                .filter(|id| !other.contains(id))
                .collect()
        };
        let (mut left_a, mut left_b, mut level) = (left(x, y), left(y, x), Company::Shortened);
        left_a.retain(|&mut p| {
            let found = left_b.iter().enumerate().find_map(|(at, &q)| {
                Some((
                    at,
                    self.resemblance(p, q, [p == x[0] || q == y[0], x.len() == 1])?,
                ))
            });
            if let Some((at, resemblance)) = found {
                left_b.remove(at);
                level = level.max(resemblance);
            }
            found.is_none()
        });
        let mut left = (left_a.iter().chain(&left_b)).map(|&id| self.words.text(id));
        let is_one_sided = left_a.is_empty() || left_b.is_empty();
        let shorter_form = if left_a.is_empty() { a.form } else { b.form };
        let is_branch = |word: &str| has_digit(word) || BRANCHES.has(word) || word.len() == 1;
        let is_respaced = || {
            x.len() != y.len()
                && self
                    .cores
                    .edits(a.core, b.core, |n| n.min(10) / 10)
                    .is_some()
        };
        at_best(if left_a.is_empty() && left_b.is_empty() {
            level
        } else if self.are_initials(x, y) || self.are_initials(y, x) {
            Company::Similar
        } else if left.clone().any(is_branch) && left_a.len() < x.len() {
            Company::Relative
        } else if is_respaced() {
            Company::Misspelt
        } else if left_a.len() == x.len() {
            Company::Other
        } else if left.all(|word| GENERIC.has(word)) {
            match is_one_sided && shorter_form.is_none() {
                true => level.max(Company::Informal),
                false => Company::Added,
            }
        } else if is_one_sided && forms.is_none() {
            Company::Added
        } else {
            Company::Relative
        })
    }
}

impl Field for Organisations {
    fn aspects(&self) -> Vec<Aspect> {
        vec![self.aspect.clone()]
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let [a, b] = rows.map(|row| self.names[row].core);
        if a == 0 || b == 0 {
            return vector.push(Outcome::default());
        }
        let (level, holders) = (self.level(rows), self.cores.most(a, b));
        vector.push(match level {
            Company::Equal => level.outcome().held_by(holders),
            Company::Relative | Company::Other => level.outcome(),
            _ => level.outcome().near(holders),
        });
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        let (core, words) = (self.names[row].core, self.lists.of(row as u32));
        keys.add(0, core);
        words.iter().take(5).for_each(|&word| keys.add(1, word));
        // One end of the first word survives a slip in it.
        if let Some(first) = words.first().map(|&word| self.words.bytes(word)) {
            let half = first.len().min(3);
            keys.add(2, Key::of_bytes(&first[..half]).0);
            keys.add(3, Key::of_bytes(&first[first.len() - half..]).0);
        }
    }
}
