//! The grammar of what is compared letter for letter: part numbers, links, paths and identifiers.

use super::cursor::Parser;
use crate::analysis::details::Detail;
use crate::analysis::item::mark;
use crate::analysis::urls;
use crate::lexicon::model::Meaning;
use crate::lexicon::numerals;
use crate::lexicon::word_lists::{WordClass, key};
use crate::text::Key;
use smallvec::SmallVec;

/// The most items that splitting identifiers may bring a text to.
const MOST_ITEMS: usize = 60_000;
const LONGEST_IDENTIFIER: usize = 80;
/// From this length on, a code is the same without its separators.
const LONG_CODE: usize = 7;

impl Parser<'_> {
    /// Reads a run of touching tokens as one code, if it is a link, an address, a path or a pattern.
    pub(crate) fn address(&mut self, at: usize) -> Option<usize> {
        let is_open = |at: usize| matches!(self.form(at), "(" | "[" | "<" | "\"" | "'" | "`" | "=");
        if self.is_glued(at)
            && (!is_open(at - 1) || self.is_glued(at - 1) && at > 1 && is_open(at - 2))
            || is_open(at)
        {
            return None;
        }
        let is_inner = |&at: &usize| {
            self.is_glued(at) && !matches!(self.form(at), "\"" | "`" | "<" | ">" | "(")
        };
        let mut end = at + 1 + (at + 1..).take(400).take_while(is_inner).count();
        let is_tail = |form: &str| {
            matches!(
                form,
                "." | "," | ";" | ":" | "!" | "?" | ")" | "]" | "'" | "'s" | "…" | "。"
            )
        };
        while end > at && is_tail(self.form(end - 1)) {
            end -= 1;
        }
        if end < at + 2 {
            return None;
        }
        let written = self.sentence.text().get(self.bytes(at..end))?;
        if !written.contains(['/', '@', '*', '\\', '$', '.'])
            || !written.contains(char::is_alphanumeric)
        {
            return None;
        }
        let code = urls::canonical(written).or_else(|| path(written).map(String::from))?;
        // A short link says nothing of its target, but where it is most of a text it is all there is.
        if urls::is_shortened(&code) && self.words_besides(at, end) >= 3 {
            return Some(end - at);
        }
        // Neither a host nor Windows tells capitals from small letters.
        if code.contains(['/', '?', '$', '*']) && !code.contains(":\\") {
            self.details.push(Detail::case(&code, self.bytes(at..end)));
        }
        Some(self.push_as(WordClass::Number, &code.to_lowercase(), at, end - at))
    }

    /// Reads `v1.8.2` and `version 1.8.2` as `1.8.2`.
    pub(super) fn version(&mut self, at: usize) -> Option<usize> {
        let is_named = self.last().is_some_and(|last| last.key == key::VERSION);
        let form = self.form(at);
        let figures = form.strip_prefix('v').or(is_named.then_some(form))?;
        let figures = numerals::canonical(figures).filter(|it| it.contains('.'))?;
        if is_named {
            self.take_back();
        }
        Some(self.push_spelt(&figures, at, 1))
    }

    /// Reads `1e-3` as one number, and `1e+3` as `1e3`.
    pub(super) fn exponent(&mut self, at: usize) -> Option<usize> {
        let (mantissa, power) = (self.form(at), self.form(at + 2));
        numerals::figures_and_suffix(mantissa).filter(|it| it.1 == "e")?;
        let sign = match self.form(at + 1) {
            "+" => "",
            "-" | "−" | "–" => "-",
            _ => return None,
        };
        let is_power =
            self.is_glued(at + 1) && self.is_glued(at + 2) && power.starts_with(char::is_numeric);
        is_power.then(|| self.push_as(WordClass::Number, &[mantissa, sign, power].concat(), at, 3))
    }

    /// Notes where the groups of a code part, other than between a letter and a digit.
    fn note_groups(&mut self, groups: &[&str], at: usize, end: usize) {
        let (mut cuts, mut length) = (Vec::new(), 0);
        for pair in groups.windows(2) {
            length += pair[0].len();
            if pair[0].ends_with(char::is_numeric) == pair[1].starts_with(char::is_numeric) {
                cuts.extend(length.to_le_bytes());
            }
        }
        let subject = Key::of(&groups.concat()).and(Key::of("groups"));
        let detail = Detail::new(subject, Key::of_bytes(&cuts), self.bytes(at..end));
        self.details.extend((!cuts.is_empty()).then_some(detail));
    }

    fn words_besides(&self, start: usize, end: usize) -> usize {
        let later = (end..end + 8).filter(|&at| self.is_alphanumeric(at) && !self.is_glued(at + 1));
        self.items.len().min(start) + later.count()
    }

    /// Reads `010-10823-03` as `0101082303`, and `XK2041` as `XK 2041`.
    pub(crate) fn code(&mut self, at: usize) -> Option<usize> {
        let is_digits = |form: &str| !form.is_empty() && form.bytes().all(|b| b.is_ascii_digit());
        let mut groups = SmallVec::<[&str; 6]>::from_slice(&[self.form(at)]);
        let (mut end, mut is_spaced) = (at + 1, false);
        while groups.len() < 12 && self.is_code_part(end - 1) {
            let is_joint = matches!(self.form(end), "-" | "_" | "‑" | "–")
                || self.form(end) == "/" && self.form(at).len() > 2 && self.form(at + 1) == "/";
            let next = end + usize::from(self.form(end) == ")");
            if is_joint
                && self.is_glued(end)
                && self.is_glued(end + 1)
                && self.is_code_part(end + 1)
            {
                end += 2;
            } else if groups
                .iter()
                .all(|group| is_digits(group) && group.len() <= 5)
                && is_digits(self.form(next))
                && (2..=6).contains(&self.form(next).len())
                && !self.starts_line(next)
            {
                (end, is_spaced) = (next + 1, true);
            } else {
                break;
            }
            groups.push(self.form(end - 1));
        }
        if let [only] = groups[..] {
            let dotted: SmallVec<[_; 4]> = only.split('.').collect();
            if dotted.iter().map(|group| group.len()).eq([3, 3, 4]) {
                self.note_groups(&dotted, at, end);
                return Some(self.push_spelt(&dotted.concat(), at, 1));
            }
            if is_digits(only) || !self.is_code_part(at) {
                return None;
            }
        }
        let joined = groups.concat();
        let is_code = match groups[..] {
            _ if is_spaced => {
                joined.len() >= 9
                    && groups.iter().any(|group| !group.ends_with('0'))
                    && groups
                        .iter()
                        .any(|g| g.len() != 4 || !g.starts_with(['1', '2']))
            }
            [first, second] if is_digits(&joined) => joined.len() >= 5 && !is_range(first, second),
            _ if is_digits(&joined) => joined.len() >= 6,
            _ => joined.contains(|c: char| c.is_ascii_digit()),
        };
        if !is_code {
            return None;
        }
        // `12-345` is too short to be surely `12345`, and `250/50` may be two amounts.
        let parts_digits = |pair: &[&str]| {
            pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric)
        };
        let is_ratio = groups.len() == 2 && self.form(at + 1) == "/";
        if groups.windows(2).any(parts_digits) && (joined.len() < LONG_CODE || is_ratio) {
            let code = groups.join(if self.form(at + 1) == "/" { "/" } else { "-" });
            return Some(self.push_as(WordClass::Number, &code, at, end - at));
        }
        self.note_groups(&groups, at, end);
        let (letters, digits) = joined.split_at(joined.find(|c: char| c.is_ascii_digit())?);
        if letters.len() > 1 && is_digits(digits) {
            let known = self.words.spelt(letters);
            match self.words[known].class {
                WordClass::Word | WordClass::Name | WordClass::Currency
                    if !self.words[known].is_mended =>
                {
                    self.push(known, at, groups.len().min(2).div_ceil(2))
                }
                _ => self.push_as(WordClass::Word, letters, at, 1),
            };
            self.marks |= mark::GLUED;
            self.push_spelt(digits, at, end - at);
            return Some(end - at);
        }
        (groups.len() > 1).then(|| self.push_as(WordClass::Number, &joined, at, end - at))
    }

    /// Whether a token can be a group of a code: figures, or letters that are no word or unit.
    fn is_code_part(&self, at: usize) -> bool {
        let (form, Some(word)) = (self.form(at), self.word(at)) else {
            return false;
        };
        let is_code = match word.class {
            WordClass::Number => !word.is_number_word() && !word.is_ordinal(),
            WordClass::Unit | WordClass::Time | WordClass::Preposition | WordClass::And => {
                form.len() == 1
            }
            _ => {
                form.len() <= 2
                    || form.len() <= 5 && !word.is_known
                    || form.len() == 3
                        && self
                            .sentence
                            .word(at)
                            .bytes()
                            .all(|b| b.is_ascii_uppercase())
            }
        };
        is_code && word.halves.is_none() && form.bytes().all(|b| b.is_ascii_alphanumeric())
    }

    /// Reads `calculateShippingCost` or `HTTPServer` as the words that it is made of.
    pub(crate) fn identifier(&mut self, at: usize) -> Option<usize> {
        let (written, word) = (self.sentence.word(at), self.word(at)?);
        let bytes = written.as_bytes();
        let is_strange = !word.is_known && matches!(word.direction, Meaning::Made(_))
            || word.class == WordClass::Number && word.halves.is_none();
        if !is_strange
            || !written.is_ascii()
            || bytes.len() > LONGEST_IDENTIFIER
            || self.items.len() > MOST_ITEMS
        {
            return None;
        }
        let opens_word = |at: usize| {
            bytes[at + 1..]
                .iter()
                .take_while(|b| b.is_ascii_lowercase())
                .count()
                > 1
        };
        let is_cut = |&at: &usize| {
            bytes[at].is_ascii_uppercase()
                && (opens_word(at)
                    || at > 2 && bytes[at - 3..at].iter().all(u8::is_ascii_lowercase))
        };
        let mut cuts = (2..bytes.len())
            .filter(is_cut)
            .chain([bytes.len()])
            .peekable();
        cuts.peek().filter(|&&first| first < bytes.len())?;
        // `getUser` is not `GetUser`, unless the capital may only open a sentence.
        if self.marks & mark::START == 0 || self.ids.len() == 1 {
            self.note_case(at..at + 1);
        }
        let mut start = 0;
        for cut in cuts {
            self.marks |= mark::LITERAL | (u16::from(start > 0) * mark::GLUED);
            self.push_spelt(&self.form(at)[start..cut], at, 1);
            start = cut;
        }
        Some(1)
    }
}

/// Whether two groups of figures are likelier the ends of a range than one code.
fn is_range(first: &str, second: &str) -> bool {
    let is_round = |group: &str| group.ends_with(['0', '5']);
    let is_year = first.len() == 4 && (first.starts_with("19") || first.starts_with("20"));
    let rises = (first.len(), first) < (second.len(), second) && !first.starts_with('0');
    is_year && second.len() <= 2
        || rises && (first.len() == second.len() || is_round(first) && is_round(second))
}

/// The path, variable or pattern that a run of text is, if it is one.
fn path(written: &str) -> Option<&str> {
    let is_rooted = ["/", "~/", "./", "../", "\\\\"]
        .iter()
        .any(|root| written.starts_with(root));
    let is_variable = written
        .strip_prefix('$')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '{'));
    let stars = [
        written.trim_start_matches('*'),
        written.trim_end_matches('*'),
    ]
    .map(|rest| written.len() - rest.len());
    // `*.txt` says what `.txt` does, `*so*` is emphasis, and `2*3` a product.
    let is_extension = written
        .strip_prefix("*.")
        .is_some_and(|rest| rest.bytes().all(|b| b.is_ascii_alphanumeric()));
    let is_pattern = written.contains('*')
        && written.contains('.')
        && !is_extension
        && stars[0].max(stars[1]) < 2
        && stars != [1, 1]
        && written.contains(char::is_alphabetic)
        && !written.ends_with(".*");
    (is_rooted || is_variable || is_pattern || written.contains(":\\")).then(|| {
        match written.trim_end_matches('/') {
            "" => written,
            trimmed => trimmed,
        }
    })
}
