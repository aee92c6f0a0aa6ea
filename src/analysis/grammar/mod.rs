//! Reads the tokens of a clean sentence as items, trying each rule where it can apply.

mod codes;
mod cursor;
mod dates;
pub(super) mod idioms;
mod numbers;
mod phrases;
mod punctuation;
mod quantities;
mod symbols;

use super::details::Detail;
use super::item::{Items, mark};
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::WordId;
use crate::text::{Key, Sentence};
use cursor::Parser;

/// The items and details of a sentence whose tokens have these words.
#[inline]
pub(crate) fn items(
    words: &mut WordCache,
    sentence: &Sentence,
    ids: &[WordId],
    has_lines: bool,
) -> (Items, Vec<Detail>) {
    let mut cursor = Parser {
        words,
        sentence,
        ids,
        items: Items::new(),
        marks: mark::START,
        quote_end: 0,
        is_quoting: [false; 2],
        details: Vec::new(),
        noted_end: 0,
    };
    let (mut at, mut is_heading) = (0, false);
    while at < ids.len() {
        if has_lines && cursor.starts_line(at) {
            cursor.start_line(at, is_heading);
            is_heading =
                matches!(cursor.form(at), "#" | "*") && cursor.form(at + 1) == cursor.form(at);
        }
        at += cursor.step(at);
    }
    let (mut has_numbers, mut foreign) = (false, 0);
    for item in &cursor.items {
        let word = &cursor.words[item.word];
        has_numbers |= word.class == WordClass::Number;
        foreign += usize::from(word.is_foreign);
    }
    if has_numbers {
        cursor.read_quantities();
    }
    if foreign > 0 {
        cursor.keep_foreign_words(foreign);
    }
    let mut start = 0;
    while start < cursor.items.len() {
        let length = cursor.items[start + 1..]
            .iter()
            .take_while(|item| !item.has(mark::START))
            .count();
        cursor.mark_names(start..start + 1 + length);
        start += 1 + length;
    }
    (cursor.items, cursor.details)
}

impl Parser<'_> {
    /// A line opens a sentence, unless it goes on in lower case with one that was wrapped.
    fn start_line(&mut self, at: usize, follows_heading: bool) {
        let is_wrapped = self.sentence.word(at).starts_with(char::is_lowercase)
            && self
                .gap(at)
                .is_some_and(|gap| gap.matches('\n').count() == 1);
        if follows_heading {
            self.mark_last(mark::LABEL);
        }
        if follows_heading || !is_wrapped {
            self.marks |= mark::START | mark::PAUSE;
        }
    }

    #[inline]
    fn step(&mut self, at: usize) -> usize {
        let word = &self.words[self.ids[at]];
        let is_simple = word.is_plain
            && !self.is_glued(at + 1)
            && !(word.class == WordClass::Preposition && word.spelling.len() <= 7);
        if is_simple {
            return self.push(self.ids[at], at, 1);
        }
        self.by_rule(at)
            .unwrap_or_else(|| self.push(self.ids[at], at, 1))
    }

    fn by_rule(&mut self, at: usize) -> Option<usize> {
        let word = &self.words[self.ids[at]];
        let (class, form, is_known) = (word.class, word.form, word.is_known);
        let (opens_phrase, has_readings) = (word.opens_phrase, word.has_readings);
        // A word before a final stop needs none of the rules for touching tokens.
        let touches = self.is_glued(at + 1)
            && (at + 2 < self.ids.len() || !matches!(self.form(at + 1), "." | "?" | "!"));
        if touches && let Some(width) = self.address(at) {
            return Some(width);
        }
        if !self.is_alphanumeric(at) {
            let operator = (class == WordClass::Sign || touches || class == WordClass::Opaque)
                .then(|| self.operator(at));
            let width = operator.flatten().or_else(|| self.symbol(at));
            if touches && class == WordClass::Sign {
                self.note_marks(at);
            }
            return width
                .or_else(|| (class == WordClass::Punctuation).then(|| self.punctuation(at)));
        }
        if has_readings
            && let Some(member) = self.special_reading(at)
            && member.class != WordClass::Time
        {
            return Some(self.push_spelt(member.spelling, at, 1));
        }
        if touches && let Some(width) = self.signed(at) {
            return Some(width);
        }
        if matches!(class, WordClass::Number | WordClass::Scale) {
            return Some(self.figures(at));
        }
        if form == key::HOUR
            && let Some(width) = self.hour(at)
        {
            return Some(width);
        }
        if (class == WordClass::Time || has_readings)
            && let Some(width) = self.month_first(at)
        {
            return Some(width);
        }
        if [
            key::HALF,
            key::QUARTER,
            key::NOON,
            key::MIDDAY,
            key::MIDNIGHT,
        ]
        .contains(&form)
        {
            return self.time(at);
        }
        // In `the even rows` it is no filler.
        if form == key::EVEN
            && self
                .word(at + 1)
                .is_some_and(|next| next.class.is_content() && next.part == PartOfSpeech::Noun)
        {
            return Some(self.push_as(WordClass::Quantifier, "even", at, 1));
        }
        if opens_phrase && let Some(width) = self.phrase(at) {
            return Some(width);
        }
        if has_readings && let Some(member) = self.special_reading(at) {
            return Some(self.push_spelt(member.spelling, at, 1));
        }
        if form == key::NO && self.means_number(at) {
            return Some(self.push_spelt("number", at, 1));
        }
        if touches && let Some(width) = self.code(at) {
            return Some(width);
        }
        if is_known {
            self.particle(at)
        } else {
            self.identifier(at)
        }
    }

    /// Reads what starts with a number: a date, a time, a code or an amount.
    fn figures(&mut self, at: usize) -> usize {
        let (first, sign, written) = (self.items.len(), self.sign(at), self.written(at));
        // Only a key or a token mixes digits with both cases: `aB3x`.
        let has = |test: fn(&u8) -> bool| written.as_bytes().iter().any(test);
        let is_bare = self.words[self.ids[at]].halves.is_none();
        if is_bare
            && has(u8::is_ascii_digit)
            && has(u8::is_ascii_uppercase)
            && has(u8::is_ascii_lowercase)
        {
            self.note_case(at..at + 1);
        }
        let rules = [
            Self::version,
            Self::exponent,
            Self::numeric_date,
            Self::time,
            Self::day_first,
            Self::identifier,
            Self::code,
        ];
        let Some(width) = rules.iter().find_map(|rule| rule(self, at)) else {
            return self.number(at);
        };
        if !sign.is_empty() && first < self.items.len() {
            // With a sign it is no longer the date or the code that it looks like.
            self.marks = self.items[first].marks & (mark::PAUSE | mark::START);
            self.items.truncate(first);
            let forms = (at..at + width).map(|at| self.form(at));
            let signed: String = [sign].into_iter().chain(forms).collect();
            self.push_as(WordClass::Number, &signed, at, width);
        }
        width
    }

    /// In another language, a word that English lacks is no slip, and its accents count. `count`
    /// of the items are common words of other languages.
    fn keep_foreign_words(&mut self, count: usize) {
        let is_strange = self
            .items
            .iter()
            .map(|item| !self.words[item.word].is_known);
        let strange = is_strange.filter(|&it| it).count();
        if strange * if count > 1 { 4 } else { 2 } < self.items.len() {
            return;
        }
        for item in self.items.iter_mut().filter(|it| it.tokens().len() == 1) {
            let (word, form) = (
                &self.words[item.word],
                self.sentence.form(item.start.into()),
            );
            if word.form == Key::of(form)
                && (!word.is_known || !form.is_ascii() && word.class <= WordClass::Name)
            {
                item.word = self.words.foreign(form);
            }
        }
    }

    /// In one sentence a capital marks a name, except at the start or where every word has one.
    fn mark_names(&mut self, range: std::ops::Range<usize>) {
        let items = &self.items[range.clone()];
        let (mut all, mut capitals) = (0, 0);
        for item in items
            .iter()
            .filter(|item| self.words[item.word].class == WordClass::Word)
        {
            all += 1;
            capitals += usize::from(item.has(mark::CAPITAL));
        }
        let written = items.iter().map(|item| self.written(item.start.into()));
        let has_small_letters = written.flat_map(str::bytes).any(|b| b.is_ascii_lowercase());
        let is_telling = capitals < all || (all < 4 && has_small_letters);
        for at in range {
            let item = self.items[at];
            let word = &self.words[item.word];
            let is_plain = (WordClass::Word..=WordClass::Name).contains(&word.class);
            let is_inner_capital = item.marks & (mark::CAPITAL | mark::START | mark::LITERAL)
                == mark::CAPITAL
                && is_telling;
            let is_name = word.is_name()
                || is_inner_capital
                || item.has(mark::CAPITAL) && !word.is_known && !word.is_mended;
            let opens = is_inner_capital
                && word.is_known
                && !word.is_name()
                && (word.class < WordClass::Word && word.form != key::I
                    || word.part == PartOfSpeech::Verb)
                && self
                    .items
                    .get(at + 1)
                    .is_some_and(|next| !next.has(mark::CAPITAL) || word.class < WordClass::Word);
            let may_be_keyword = word.spelling.len() == 1 || item.has(mark::CAPITAL);
            // A name or an identifier that is one letter from a word is no slip.
            if word.is_mended && (is_inner_capital || item.has(mark::LITERAL)) {
                let spelling = word.spelling;
                self.items[at].word = self.words.as_written(spelling.as_str(), WordClass::Word);
            }
            self.items[at].marks |=
                (u16::from(is_plain && is_name) * mark::NAME) | (u16::from(opens) * mark::OPENS);
            if may_be_keyword && self.is_keyword(at, has_small_letters) {
                self.items[at].marks |= mark::KEYWORD;
            }
        }
    }

    /// Whether an item is a keyword such as `HAVING`, or the letter of `plan B` or `folder a`.
    fn is_keyword(&self, at: usize, has_small_letters: bool) -> bool {
        let (item, word) = (self.items[at], &self.words[self.items[at].word]);
        let written = self.written(item.start.into());
        let is_capitals =
            has_small_letters && written.bytes().all(|byte| byte.is_ascii_uppercase());
        // `LTD` is still `Limited`.
        let is_variant = word.class.is_content() && word.identity != word.form;
        if item.tokens().len() > 1 || word.class > WordClass::Name || is_variant {
            return false;
        }
        if written.len() > 1 {
            return is_capitals;
        }
        let follows_noun = !item.has(mark::PAUSE | mark::START)
            && at > 0
            && self.words[self.items[at - 1].word].class == WordClass::Word
            && self.words[self.items[at - 1].word].part == PartOfSpeech::Noun;
        let next = self.items.get(at + 1).filter(|next| !next.has(mark::PAUSE));
        let next = next.map(|next| self.words[next.word].class);
        match word.form {
            key::I => {
                follows_noun
                    && next
                        .is_none_or(|next| matches!(next, WordClass::Preposition | WordClass::And))
            }
            key::A => {
                follows_noun && is_capitals
                    || next.is_none_or(|next| {
                        matches!(
                            next,
                            WordClass::Be
                                | WordClass::Auxiliary
                                | WordClass::Preposition
                                | WordClass::And
                        )
                    })
            }
            _ => word.class == WordClass::Word,
        }
    }
}
