//! What capital letters tell: names, keywords, and where a sentence opens without a stop.

use super::cursor::Parser;
use crate::analysis::item::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key, rule};
use crate::text::set_bits;
use smallvec::SmallVec;
use std::ops::Range;

/// How one sentence uses capitals.
struct Capitals {
    sentence: Range<usize>,
    has_small_letters: bool,
    /// Whether a capital marks a name. It does not where every word has one.
    are_telling: bool,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn mark_names(&mut self) {
        let mut doubtful = SmallVec::<[usize; 8]>::new();
        let (words, sentence) = (&*self.words, self.sentence);
        for (start, items) in (0..).step_by(64).zip(self.items.chunks_mut(64)) {
            // Which items have capitals cannot be predicted, so they are gathered without a branch.
            let mut unusual = 0_u64;
            for (at, item) in items.iter_mut().enumerate() {
                let word = &words[item.word];
                let is_open = (WordClass::Word..=WordClass::Name).contains(&word.class);
                let is_strange = item.has(mark::CAPITAL) & !word.is_known & !word.is_mended;
                item.marks |= u16::from(is_open & (word.is_name() | is_strange)) * mark::NAME;
                let is_unusual = item.has(mark::CAPITAL) | word.is_mended | word.has(rule::LETTER);
                unusual |= u64::from(is_unusual) << at;
            }
            for at in set_bits(unusual) {
                // The capital that opens a sentence tells nothing.
                let written = sentence.word(items[at].start.into()).as_bytes();
                let opens = items[at].marks & (mark::START | mark::LITERAL) == mark::START;
                if !(opens && written.get(1).is_some_and(u8::is_ascii_lowercase)) {
                    doubtful.push(start + at);
                }
            }
        }
        let mut capitals = None::<Capitals>;
        for &at in &doubtful {
            capitals.take_if(|it| !it.sentence.contains(&at));
            self.mark_capital(at, capitals.get_or_insert_with(|| self.capitals(at)));
        }
    }

    /// How the sentence that holds item `at` uses capitals.
    fn capitals(&self, at: usize) -> Capitals {
        let items = &self.items[..];
        let start = items[..=at].iter().rposition(|it| it.has(mark::START));
        let length = items[at + 1..].iter().position(|it| it.has(mark::START));
        let sentence = start.unwrap_or(0)..length.map_or(items.len(), |length| at + 1 + length);
        let (mut all, mut capitals) = (0, 0);
        for item in &items[sentence.clone()] {
            let is_word = self.words[item.word].class == WordClass::Word;
            all += usize::from(is_word);
            capitals += usize::from(is_word & item.has(mark::CAPITAL));
        }
        let mut written = items[sentence.clone()]
            .iter()
            .map(|it| self.written(it.start.into()));
        let has_small_letters = written.any(|it| it.bytes().any(|b| b.is_ascii_lowercase()));
        Capitals {
            sentence,
            has_small_letters,
            are_telling: capitals < all || (all < 4 && has_small_letters),
        }
    }

    fn mark_capital(&mut self, at: usize, capitals: &Capitals) {
        let item = self.items[at];
        let word = &self.words[item.word];
        let is_inner = item.marks & (mark::CAPITAL | mark::START | mark::LITERAL) == mark::CAPITAL
            && capitals.are_telling;
        let is_name = is_inner && (WordClass::Word..=WordClass::Name).contains(&word.class);
        let is_small = word.class < WordClass::Word;
        let opens = is_inner
            && word.is_known
            && !word.is_name()
            && (is_small && word.form != key::I || word.part == PartOfSpeech::Verb)
            && (self.items.get(at + 1)).is_some_and(|next| !next.has(mark::CAPITAL) || is_small);
        let may_be_keyword = word.has(rule::LETTER) || item.has(mark::CAPITAL);
        // A name or an identifier that is one letter from a word is no slip.
        if word.is_mended && (is_inner || item.has(mark::LITERAL)) {
            let spelling = word.spelling;
            self.items[at].word = self.words.as_written(spelling.as_str(), WordClass::Word);
        }
        let is_keyword = may_be_keyword && self.is_keyword(at, capitals.has_small_letters);
        self.items[at].marks |= (u16::from(is_name) * mark::NAME)
            | (u16::from(opens) * mark::OPENS)
            | (u16::from(is_keyword) * mark::KEYWORD);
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
