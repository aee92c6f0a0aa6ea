//! Puts a name to what keeps two texts apart where nothing in them conflicts.

use super::links::{Node, Relation};
use super::verdict::Verdict;
use crate::lexicon::word_lists::WordClass;

/// A kind of difference. Those that weigh most come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    Wordless,
    Unrelated,
    Unread,
    Question,
    Mood,
    MoreAsked,
    Added,
    Replaced,
    SmallWords,
    Order,
    Forms,
    Wording,
}

impl Reason {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Wordless => "a text has no words to compare",
            Self::Unrelated => "they have little in common",
            Self::Unread => "signs or words of another script differ",
            Self::Question => "they ask different questions",
            Self::Mood => "only one of them asks",
            Self::MoreAsked => "one asks for more",
            Self::Added => "some words have no partner",
            Self::Replaced => "words are close, but may not mean the same",
            Self::SmallWords => "small words differ",
            Self::Order => "the words stand in another order",
            Self::Forms => "tense or number differs",
            Self::Wording => "the wording differs too much to be sure",
        }
    }

    /// The one that a word gives, if it is not simply matched.
    pub(crate) fn of_word(node: &Node<'_>) -> Option<Self> {
        Some(match (node.link, node.class) {
            _ if node.is_frame || node.is_matched() => return None,
            (Some((_, Relation::Similar | Relation::Opposed(_))), _) => Self::Replaced,
            (_, WordClass::Opaque) => Self::Unread,
            (_, class) if class.is_content() || class == WordClass::Negator => Self::Added,
            (_, WordClass::Article | WordClass::Punctuation) => return None,
            _ => Self::SmallWords,
        })
    }

    /// Those that hold of a passage as a whole.
    pub(crate) fn of_passage(verdict: &Verdict<'_, '_>) -> impl Iterator<Item = Self> {
        let pair = &verdict.features.pair;
        let questions = pair.one_asks_why + pair.other_question + pair.whether_against_what;
        [
            (Self::Question, questions),
            (Self::Mood, pair.one_states),
            (Self::MoreAsked, pair.more_asks),
            (Self::Order, pair.crossings),
            (Self::Forms, pair.retensed + pair.renumbered),
        ]
        .into_iter()
        .filter_map(|(reason, amount)| (amount > 0.0).then_some(reason))
    }
}
