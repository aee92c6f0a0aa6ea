//! Word classes, spelling variants and phrases, from `resources/reading/words.txt`.

use crate::text::{Key, lemma};
use foldhash::HashMap;
use once_cell::sync::Lazy;

/// What a word does in a sentence. The order matters: see the methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WordClass {
    Punctuation,
    Article,
    Be,
    Auxiliary,
    Filler,
    Modal,
    Question,
    /// Also a subordinator, such as `because`: either marks the role of what follows.
    Preposition,
    And,
    Negator,
    Sign,
    Pronoun,
    Quantifier,
    Word,
    /// A word that can do the work of `not`, such as `refuse`.
    Privative,
    /// A word whose arguments can swap places, such as `marry`.
    Mutual,
    Name,
    Time,
    Unit,
    Currency,
    Scale,
    /// A number, or a code with a digit in it.
    Number,
    /// An emoji, or a word of another script.
    Opaque,
}

impl WordClass {
    #[inline]
    pub fn is_content(self) -> bool {
        self >= Self::Quantifier
    }

    /// Whether such a word can play a role, or give one.
    #[inline]
    pub fn is_argument(self) -> bool {
        self >= Self::Pronoun
    }

    fn named(name: &str) -> Self {
        match name {
            "article" => Self::Article,
            "be" => Self::Be,
            "auxiliary" => Self::Auxiliary,
            "filler" => Self::Filler,
            "modal" => Self::Modal,
            "question" => Self::Question,
            "preposition" => Self::Preposition,
            "and" => Self::And,
            "negator" => Self::Negator,
            "pronoun" => Self::Pronoun,
            "quantifier" => Self::Quantifier,
            "word" | "split" => Self::Word,
            "privative" => Self::Privative,
            "mutual" => Self::Mutual,
            "name" => Self::Name,
            "time" => Self::Time,
            "unit" => Self::Unit,
            "currency" => Self::Currency,
            "scale" => Self::Scale,
            _ => unreachable!("words.txt has the unknown class {name}"),
        }
    }
}

/// The bits of `Word::rules`: which rules of the grammar may apply to a word between spaces.
pub(crate) mod rule {
    /// It is the first word of a listed phrase, or a later one.
    pub const OPENS_PHRASE: u8 = 1;
    pub const GOES_ON: u8 = 1 << 1;
    /// It may belong to an earlier verb: `off`.
    pub const PARTICLE: u8 = 1 << 2;
    /// It means something else after a number, as a name or in an address.
    pub const READINGS: u8 = 1 << 3;
    /// It stands for two words.
    pub const HALVES: u8 = 1 << 4;
    /// It is a sign, a number, a time, a possible identifier or a word with a rule of its own.
    pub const OTHER: u8 = 1 << 5;
    /// It is one letter, and so may be a label.
    pub const LETTER: u8 = 1 << 6;
    /// It is a common word of another language.
    pub const FOREIGN: u8 = 1 << 7;
}

/// What the lists say of one spelling or phrase.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ListEntry {
    pub class: WordClass,
    /// The line that it stands on.
    pub line: u8,
    /// The first spelling of its member.
    pub spelling: &'static str,
    /// The first of the spellings that say just the same.
    pub identity: &'static str,
}

/// A listed phrase.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ListedPhrase {
    pub entry: ListEntry,
    /// As it is listed, with `_` between its words.
    pub form: Key,
    /// Its first word as it is listed.
    pub first: Key,
    inflects: bool,
}

impl ListedPhrase {
    /// Whether this form of its first word will do: `shutting down`, but not `owes to`.
    pub fn may_open_with(&self, form: Key) -> bool {
        self.inflects || form == self.first
    }
}

impl ListEntry {
    /// The two words that it stands for, if it is one of those.
    pub fn halves(&self) -> Option<(&'static str, &'static str)> {
        self.spelling
            .split_once('+')
            .filter(|_| self.class == WordClass::Word)
    }
}

/// The lists, by key.
#[derive(Debug, Default)]
pub(crate) struct WordLists {
    pub words: HashMap<Key, ListEntry>,
    /// Readings that hold only after a number, such as `am`.
    pub after_number: HashMap<Key, ListEntry>,
    /// Readings that hold only for a name, such as `May`.
    pub as_name: HashMap<Key, ListEntry>,
    /// Readings that hold only at the end of a street's name, such as `Dr`.
    pub in_address: HashMap<Key, ListEntry>,
    /// By the key of the first word's lemma, chained with those of the other words. What only
    /// opens a phrase has none.
    pub phrases: HashMap<Key, Option<ListedPhrase>>,
    /// Symbols as they are written, each with a key that it shares with those that differ in case.
    pub cased: HashMap<Key, Key>,
    /// The [`rule`]s that the lists give to a form.
    pub rules: HashMap<Key, u8>,
}

pub(crate) static LISTS: Lazy<WordLists> = Lazy::new(|| {
    let mut lists = WordLists::default();
    lists.add_rule("-", rule::GOES_ON);
    let lines = include_str!("../../resources/reading/words.txt").lines();
    let lines = lines.filter(|line| !line.starts_with('#'));
    for (line, (class, members)) in (1..).zip(lines.filter_map(|line| line.split_once(": "))) {
        for member in members.split(' ') {
            match class {
                "foreign" => lists.add_rule(member, rule::FOREIGN),
                "case" => {
                    let symbols = member.split('|').map(|it| (Key::of(it), Key::of(member)));
                    lists.cased.extend(symbols);
                }
                _ => lists.add_member(member, WordClass::named(class), line),
            }
        }
    }
    lists
});

impl WordLists {
    fn add_rule(&mut self, form: &str, rule: u8) {
        *self.rules.entry(Key::of(form)).or_default() |= rule;
    }

    fn add_member(&mut self, member: &'static str, class: WordClass, line: u8) {
        let first =
            |spellings: &'static str| spellings.split(['=', '|']).next().unwrap_or(spellings);
        for spellings in member.split('|') {
            let entry = ListEntry {
                class,
                line,
                spelling: first(member),
                identity: first(spellings),
            };
            spellings.split('=').for_each(|form| self.add(form, entry));
        }
    }

    fn add(&mut self, form: &str, member: ListEntry) {
        if let Some(form) = form.strip_prefix(['@', '^', '~']) {
            self.add_rule(form, rule::READINGS);
        }
        if let Some(form) = form.strip_prefix('@') {
            self.after_number.insert(Key::of(form), member);
        } else if let Some(form) = form.strip_prefix('^') {
            self.as_name.insert(Key::of(form), member);
        } else if let Some(form) = form.strip_prefix('~') {
            self.in_address.insert(Key::of(form), member);
        } else {
            self.words.insert(Key::of(form), member);
            if let Some((first, rest)) = form.split_once('_') {
                let base = lemma(first);
                let chain = rest.split('_').fold(Key::of(&base), |start, next| {
                    self.phrases.entry(start).or_default();
                    self.add_rule(next, rule::GOES_ON);
                    start.and(Key::of(next))
                });
                let phrase = ListedPhrase {
                    entry: member,
                    form: Key::of(form),
                    first: Key::of(first),
                    inflects: base == first,
                };
                self.phrases.insert(chain, Some(phrase));
            }
        }
    }
}

/// Declares the keys of the words that rules refer to by name.
macro_rules! keys {
    ($($name:ident = $word:literal),* $(,)?) => {
        $(pub const $name: Key = Key(xxhash_rust::const_xxh3::xxh3_64($word.as_bytes()));)*
    };
}

/// The keys of the words that rules refer to by name.
#[rustfmt::skip]
pub(crate) mod key {
    use crate::text::{Key};

    keys!(
        A = "a", AGO = "ago", AND = "and", ALL = "all", AS = "as", BY = "by", DID = "did", DO = "do",
        FOR = "for", FROM = "from", HAD = "had", HAVE = "have", I = "i", IN = "in",
        INTO = "into", IT = "it", LAST = "last", MINUS = "minus", NEXT = "next", NO = "no", NOT = "not",
        OF = "of", ONE = "one", THE = "the", THIS = "this", TO = "to", WAS = "was",
        WERE = "were", WHY = "why", WILL = "will", PLEASE = "please",
        THERE = "there", USED_TO = "used_to", WE = "we", YOU = "you",
        HOW = "how", HOW_LONG = "how_long", HOW_MUCH = "how_much", HOW_OFTEN = "how_often", IF = "if",
        THAN = "than", THEN = "then", WHAT = "what", WHEN = "when", WHERE = "where", WHETHER = "whether",
        EVEN = "even", HALF = "half", QUARTER = "quarter", NOON = "noon", MIDDAY = "midday", MIDNIGHT = "midnight",
        WHO = "who", THINK = "think", BELIEVE = "believe", SEEM = "seem", APPEAR = "appear", WANT = "want",
        SHOULD = "should", MUST = "must", GET = "get", UP = "up", BE = "be", ON = "on", AT = "at",
        HOUR = "hour", NO_LONGER = "no_longer", UTC = "utc", VERSION = "version",
        HYPHEN = "-", COMMA = ",", STOP = ".", QUERY = "?", BANG = "!",
    );
}
