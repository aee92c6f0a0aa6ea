//! The grammar of listed phrases, phrasal verbs, and words whose sense depends on their neighbours.

use super::cursor::Parser;
use crate::analysis::item::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{LISTS, ListEntry, WordClass, key, rule};
use crate::text::Key;

/// The most tokens that an object may take between a verb and its particle.
const LONGEST_OBJECT: usize = 4;

impl Parser<'_> {
    /// Reads the longest listed phrase that starts at `at`. Hyphens may part its words.
    pub(crate) fn phrase(&mut self, at: usize) -> Option<usize> {
        let first = self.word(at)?;
        let (mut chain, mut longest) = (first.lemma, None);
        for next in (at + 1..self.ids.len()).take(6) {
            if !self.is(next, key::HYPHEN) {
                chain = chain.and(self.word(next)?.form);
                match LISTS.phrases.get(&chain) {
                    Some(phrase) => {
                        let phrase = phrase.filter(|it| it.may_open_with(first.form));
                        longest = phrase.map(|it| (it, next + 1)).or(longest);
                    }
                    None => break,
                }
            }
        }
        let (phrase, end) = longest?;
        // `going to Leeds` is no future, nor `w/x` a word.
        let is_verb = |word: &crate::lexicon::word::Word| {
            word.class.is_content() && word.part == PartOfSpeech::Verb
                || matches!(word.class, WordClass::Be | WordClass::Auxiliary)
        };
        let holds = match phrase.entry.spelling {
            "will" => {
                self.form(at) == "going"
                    && self.word(end).is_some_and(|next| {
                        is_verb(next)
                            || next.class == WordClass::Word
                                && !next.is_name()
                                && !self.sentence.tokens()[end].capitalised
                    })
            }
            "used_to" => {
                self.form(at) == "used"
                    && self.last().is_none_or(|last| {
                        last.class != WordClass::Be && last.lemma != Key::of("get")
                    })
                    && self
                        .word(end)
                        .is_some_and(|next| next.class != WordClass::Article)
            }
            _ => self.form(end - 1) != "/" || !self.is_glued(end),
        };
        (holds && !(at + 1..end).any(|at| self.starts_line(at))).then(|| {
            self.marks |= u16::from(self.words[self.ids[at]].is_past) * mark::PAST;
            let word = self.words.phrase(&phrase, self.ids[at]);
            self.push(word, at, end - at)
        })
    }

    /// Puts a particle that ends a clause beside its verb: `switch the lamp off`.
    pub(crate) fn particle(&mut self, at: usize) -> Option<usize> {
        if !self.word(at)?.has(rule::PARTICLE) || self.last().is_none() {
            return None;
        }
        let ends_clause = self.word(at + 1).is_none_or(|next| {
            (matches!(
                next.class,
                WordClass::Punctuation
                    | WordClass::Preposition
                    | WordClass::And
                    | WordClass::Filler
                    | WordClass::Time
                    | WordClass::Question
            ) || next.part == PartOfSpeech::Adverb)
                && !matches!(
                    self.form(at + 1),
                    "-" | "\"" | "'" | "`" | "/" | "of" | "(" | "#" | "*" | "~" | "["
                )
                && (next.class != WordClass::Time && !self.is_glued(at + 2)
                    || !matches!(self.form(at), "on" | "in" | "over" | "through")
                    || next.class == WordClass::Punctuation && self.is_glued(at + 1))
        });
        if !ends_clause {
            return None;
        }
        let count = self.items.len();
        for verb in (count.saturating_sub(LONGEST_OBJECT + 1)..count - 1).rev() {
            let object = self.items[verb + 1];
            let class = self.words[object.word].class;
            if object.has(mark::PAUSE) || !(class.is_argument() || class == WordClass::Article) {
                return None;
            }
            let item = self.items[verb];
            let word = &self.words[self.ids[usize::from(item.start)]];
            let opens_object = matches!(
                class,
                WordClass::Article | WordClass::Pronoun | WordClass::Quantifier
            ) || verb + 2 == count;
            if !opens_object || !word.class.is_content() || item.tokens().len() > 1 {
                continue;
            }
            if let Some(Some(phrase)) = LISTS.phrases.get(&word.lemma.and(self.word(at)?.form))
                && phrase.may_open_with(word.form)
            {
                self.items[verb].word =
                    self.words.phrase(phrase, self.ids[usize::from(item.start)]);
                return Some(1);
            }
            if word
                .phrase_with(&self.words[self.ids[at]])
                .is_some_and(|phrase| phrase.part() == PartOfSpeech::Verb)
            {
                self.push(self.ids[at], at, 1);
                self.items[verb + 1..].rotate_right(1);
                return Some(1);
            }
        }
        None
    }

    /// What the word at `at` means after a number, as a name or in an address.
    pub(crate) fn special_reading(&self, at: usize) -> Option<ListEntry> {
        let (word, last) = (self.word(at)?, self.last());
        let follows_number = last.is_some_and(|last| last.class == WordClass::Number);
        let counted = LISTS
            .after_number
            .get(&word.form)
            .filter(|_| follows_number);
        let is_name = match self.sentence.word(at) {
            "US" => true,
            _ if word.class == WordClass::Pronoun => {
                last.is_some_and(|l| l.class == WordClass::Article)
            }
            _ => {
                (self.sentence.tokens()[at].capitalised && last.is_some())
                    || last.is_some_and(|last| last.key == key::IN)
                    || (word.class == WordClass::Modal
                        && self.class(at + 1) == Some(WordClass::Number))
                    || word.class == WordClass::Word && self.form(at + 1) == "."
            }
        };
        let named = LISTS.as_name.get(&word.form).filter(|_| is_name);
        let placed = || {
            LISTS
                .in_address
                .get(&word.form)
                .filter(|_| self.is_in_address(at))
        };
        let is_direction = word.spelling.len() == 1;
        let placed = placed().filter(|_| !(is_direction && self.is_glued(at)));
        placed.or(counted).or(named).copied()
    }

    /// Whether the word at `at` ends the name of a street, or is the `N` that opens one.
    fn is_in_address(&self, at: usize) -> bool {
        let is_capital = |at: usize| {
            self.sentence
                .tokens()
                .get(at)
                .is_some_and(|token| token.capitalised)
        };
        let next = at + 1 + usize::from(self.form(at + 1) == ".");
        if self.form(at).len() == 1 {
            let is_street = |at| {
                self.word(at).is_some_and(|word| {
                    matches!(
                        word.spelling.as_str(),
                        "street"
                            | "st"
                            | "road"
                            | "rd"
                            | "avenue"
                            | "ave"
                            | "drive"
                            | "dr"
                            | "boulevard"
                            | "blvd"
                            | "lane"
                            | "ln"
                    )
                })
            };
            return self
                .last()
                .is_some_and(|last| last.class == WordClass::Number)
                && (next + 1..next + 4).any(is_street);
        }
        let name = self
            .items
            .iter()
            .rev()
            .take(4)
            .map(|item| &self.words[item.word]);
        let mut name = name.skip_while(|word| {
            word.class.is_content() && (word.class != WordClass::Number || word.is_ordinal())
        });
        let is_numbered = name
            .next()
            .is_some_and(|word| word.class == WordClass::Number);
        let follows_name = self.last().is_some_and(|last| {
            last.class.is_content() && (last.class != WordClass::Number || last.is_ordinal())
        });
        let names_someone = self
            .word(next)
            .is_some_and(|word| word.class.is_content() && word.class < WordClass::Time)
            && (is_capital(next) || !is_capital(at));
        follows_name && (is_numbered || !names_someone)
            || self.form(at) == "ste" && self.class(next) == Some(WordClass::Number)
    }

    /// Whether the `no` at `at` is that of `No. 5` or `the order no is`.
    pub(crate) fn means_number(&self, at: usize) -> bool {
        let next = at + 1 + usize::from(self.is_glued(at + 1) && self.form(at + 1) == ".");
        let follows_noun = self
            .last()
            .is_some_and(|last| last.class == WordClass::Word && last.part == PartOfSpeech::Noun);
        self.word(next).is_some_and(|word| match word.class {
            WordClass::Number => !word.is_number_word() && (follows_noun || next > at + 1),
            WordClass::Be | WordClass::Preposition => follows_noun,
            _ => false,
        })
    }
}
