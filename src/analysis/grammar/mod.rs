//! Reads the tokens of a clean sentence as items, trying each rule where it can apply.

mod codes;
mod cursor;
mod dates;
pub(super) mod idioms;
mod names;
mod numbers;
mod phrases;
mod punctuation;
mod quantities;
mod symbols;

use super::details::Detail;
use super::item::{Item, Items, mark};
use crate::lexicon::WordId;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::{WordClass, key, rule};
use crate::text::{Key, Sentence};
use cursor::Parser;

/// Adds the items of a sentence whose tokens have these words, and returns its details.
#[inline]
pub(crate) fn items(
    words: &mut WordCache,
    sentence: &Sentence,
    ids: &[WordId],
    has_lines: bool,
    items: &mut Items,
) -> Vec<Detail> {
    let mut cursor = Parser {
        words,
        sentence,
        ids,
        items,
        marks: mark::START,
        quote_end: 0,
        is_quoting: [false; 2],
        details: Vec::new(),
        noted_end: 0,
        rules: 0,
    };
    let (mut at, mut is_heading) = (0, false);
    while at < ids.len() {
        if has_lines && cursor.starts_line(at) {
            cursor.start_line(at, is_heading);
            is_heading =
                matches!(cursor.form(at), "#" | "*") && cursor.form(at + 1) == cursor.form(at);
        }
        at += cursor.step(at);
        at = cursor.push_plain(at, has_lines);
    }
    if cursor.rules & rule::OTHER != 0 {
        cursor.read_quantities();
    }
    if cursor.rules & rule::FOREIGN != 0 {
        cursor.keep_foreign_words();
    }
    cursor.mark_names();
    cursor.details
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

    /// Adds the words from `start` that no rule, mark or line break touches, and tells where they end.
    /// It is [`step`](Self::step) for most of a text, with all that it needs in registers.
    #[inline(always)]
    fn push_plain(&mut self, start: usize, has_lines: bool) -> usize {
        const RULED: u8 = rule::OTHER | rule::READINGS | rule::PARTICLE | rule::HALVES;
        if self.marks != 0 || start < self.quote_end || start >= self.ids.len() {
            return start;
        }
        let (words, tokens) = (&*self.words, &self.sentence.tokens()[..self.ids.len()]);
        let (mut at, mut word, mut rules) = (start, &words[self.ids[start]], 0);
        while let Some(&next) = self.ids.get(at + 1) {
            let next = &words[next];
            let may_be_phrase = word.has(rule::OPENS_PHRASE) & next.has(rule::GOES_ON);
            let is_ruled = word.has(RULED) | may_be_phrase | tokens[at + 1].touches_last;
            if is_ruled || has_lines && self.starts_line(at) {
                break;
            }
            self.items.push(Item {
                word: self.ids[at],
                start: at as u16,
                end: (at + 1) as u16,
                marks: (u16::from(tokens[at].capitalised) * mark::CAPITAL)
                    | (u16::from(word.is_past) * mark::PAST),
            });
            (at, rules, word) = (at + 1, rules | word.rules, next);
        }
        self.rules |= rules;
        at
    }

    /// Reads what starts at a token. Common words and stops are spared the rules that cannot apply.
    #[inline(always)]
    fn step(&mut self, at: usize) -> usize {
        let (tokens, rules) = (self.sentence.tokens(), self.words[self.ids[at]].rules);
        let is_stop = |at: usize| {
            matches!(
                tokens[at].key,
                key::COMMA | key::STOP | key::QUERY | key::BANG
            )
        };
        let is_apart = !self.is_glued(at + 1) || is_stop(at + 1) && !self.is_glued(at + 2);
        if is_apart && rules & (rule::OTHER | rule::READINGS) == 0 {
            let next = self.word(at + 1).map_or(0, |next| next.rules);
            if (rules & rule::OPENS_PHRASE != 0) & (next & rule::GOES_ON != 0)
                && let Some(width) = self.phrase(at)
            {
                return width;
            }
            if rules & rule::PARTICLE != 0
                && let Some(width) = self.particle(at)
            {
                return width;
            }
            return self.push_token(at);
        }
        if is_stop(at)
            && (at + 1 == tokens.len() || tokens[at].key == key::COMMA && !self.is_glued(at + 1))
        {
            self.marks |= mark::PAUSE;
            self.mark_last(u16::from(tokens[at].key == key::QUERY) * mark::ASKS);
            return 1;
        }
        self.by_rule(at)
            .unwrap_or_else(|| self.push(self.ids[at], at, 1))
    }

    #[inline(never)]
    fn by_rule(&mut self, at: usize) -> Option<usize> {
        let word = &self.words[self.ids[at]];
        let (class, form, is_known) = (word.class, word.form, word.is_known);
        let (opens_phrase, has_readings) = (word.has(rule::OPENS_PHRASE), word.has(rule::READINGS));
        let is_plural_unit = word.is_plural_unit();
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
        let neighbours = [self.last(), self.word(at + 1)];
        let is_number = |word: &Word| word.class == WordClass::Number;
        if is_plural_unit && !touches && !neighbours.into_iter().flatten().any(is_number) {
            let plural = self.words.uncounted(self.ids[at]);
            return Some(self.push(plural, at, 1));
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

    /// In another language, a word that English lacks is no slip, and its accents count.
    fn keep_foreign_words(&mut self) {
        let words = self.items.iter().map(|item| &self.words[item.word]);
        let strange = words.clone().filter(|word| !word.is_known).count();
        let foreign = words.filter(|word| word.has(rule::FOREIGN)).count();
        if strange * 2 * foreign.min(2) < self.items.len() {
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
}
