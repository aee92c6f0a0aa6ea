//! A place in a sentence that is being read, and the items so far. The rules are methods on it.

use crate::analysis::details::Detail;
use crate::analysis::item::{Item, Items, mark};
use crate::lexicon::WordId;
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::{WordClass, rule};
use crate::text::{Key, Sentence};
use std::ops::Range;

/// A rule reads what starts at a token, and returns how many tokens that took.
pub(crate) struct Parser<'a> {
    pub words: &'a mut WordCache,
    pub sentence: &'a Sentence,
    /// The word of each token.
    pub ids: &'a [WordId],
    pub items: &'a mut Items,
    /// What the punctuation since the last item says of the next.
    pub marks: u16,
    /// The token that closes the quotation that is being read.
    pub quote_end: usize,
    /// Whether a quotation of any length is open, in single and in double quotes.
    pub is_quoting: [bool; 2],
    /// Placed by the bytes of the sentence.
    pub details: Vec<Detail>,
    /// The end of the last run of tokens whose marks were noted.
    pub noted_end: usize,
    /// The [`rule`]s of all the words so far.
    pub rules: u8,
}

impl<'a> Parser<'a> {
    #[inline]
    pub fn word(&self, at: usize) -> Option<&Word> {
        Some(&self.words[*self.ids.get(at)?])
    }

    #[inline]
    pub fn class(&self, at: usize) -> Option<WordClass> {
        self.word(at).map(|word| word.class)
    }

    /// The form of a token, or nothing outside the sentence.
    #[inline]
    pub fn form(&self, at: usize) -> &'a str {
        if at < self.ids.len() {
            self.sentence.form(at)
        } else {
            ""
        }
    }

    /// Whether there is a token with the form that has this key.
    #[inline]
    pub fn is(&self, at: usize, form: Key) -> bool {
        let token = self.sentence.tokens().get(at);
        token.is_some_and(|token| token.key == form)
    }

    /// A token as it is written, or nothing outside the sentence.
    pub fn written(&self, at: usize) -> &'a str {
        if at < self.ids.len() {
            self.sentence.word(at)
        } else {
            ""
        }
    }

    /// The bytes that these tokens cover. There must be some.
    pub fn bytes(&self, range: Range<usize>) -> Range<usize> {
        let tokens = self.sentence.tokens();
        tokens[range.start].source().start..tokens[range.end - 1].source().end
    }

    /// Whether these forms start at `at`.
    pub fn says(&self, at: usize, forms: &[&str]) -> bool {
        forms
            .iter()
            .zip(at..)
            .all(|(form, at)| self.form(at) == *form)
    }

    /// The word of the last item, if no punctuation has followed it.
    #[inline]
    pub fn last(&self) -> Option<&Word> {
        let is_near = self.marks & (mark::PAUSE | mark::START) == 0;
        Some(&self.words[self.items.last().filter(|_| is_near)?.word])
    }

    /// The white space between token `at` and the one before, if there are both.
    #[inline]
    pub fn gap(&self, at: usize) -> Option<&'a str> {
        let pair = self.sentence.tokens().get(at.checked_sub(1)?..at + 1)?;
        self.sentence
            .text()
            .get(pair[0].source().end..pair[1].source().start)
    }

    /// Whether token `at` touches the one before.
    #[inline]
    pub fn is_glued(&self, at: usize) -> bool {
        let token = self.sentence.tokens().get(at);
        token.is_some_and(|token| token.touches_last)
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.gap(at).is_none_or(|gap| gap.contains('\n'))
    }

    /// Whether the token is a run of letters or digits.
    pub fn is_alphanumeric(&self, at: usize) -> bool {
        self.form(at).starts_with(char::is_alphanumeric)
    }

    /// Adds a word, or the two that it stands for.
    #[inline(always)]
    fn push_word(&mut self, id: WordId, at: usize, width: usize) -> usize {
        let word = &self.words[id];
        let capital = u16::from(self.sentence.tokens()[at].capitalised) * mark::CAPITAL;
        let quoted = u16::from(at < self.quote_end) * mark::LITERAL;
        let mut item = Item {
            word: id,
            start: at as u16,
            end: (at + width) as u16,
            marks: std::mem::take(&mut self.marks)
                | capital
                | quoted
                | (u16::from(word.is_past) * mark::PAST),
        };
        self.rules |= word.rules;
        if word.has(rule::HALVES)
            && let Some([first, second]) = word.halves
        {
            self.items.push(Item {
                word: first,
                ..item
            });
            (item.word, item.marks) = (second, quoted);
        }
        self.items.push(item);
        width
    }

    /// Adds the word of a token that no rule has taken.
    #[inline(always)]
    pub fn push_token(&mut self, at: usize) -> usize {
        self.push_word(self.ids[at], at, 1)
    }

    pub fn push(&mut self, id: WordId, at: usize, width: usize) -> usize {
        self.push_word(id, at, width)
    }

    pub fn push_spelt(&mut self, spelling: &str, at: usize, width: usize) -> usize {
        let id = self.words.spelt(spelling);
        self.push(id, at, width)
    }

    /// Adds a word in a class that its spelling would not give it.
    pub fn push_as(&mut self, class: WordClass, spelling: &str, at: usize, width: usize) -> usize {
        let id = self.words.as_written(spelling, class);
        self.push(id, at, width)
    }

    /// Takes back the last item, which has turned out to be part of the next.
    pub fn take_back(&mut self) {
        if let Some(item) = self.items.pop() {
            self.marks = item.marks & (mark::PAUSE | mark::START);
        }
    }

    pub fn mark_last(&mut self, marks: u16) {
        if let Some(last) = self.items.last_mut() {
            last.marks |= marks;
        }
    }
}
