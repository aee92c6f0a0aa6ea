//! Finds the names in one text.

use super::token::{AlignContent, AlignToken};
use super::word::{AlignWords, SpellingHash};
use crate::text::Sentence;
use smallvec::SmallVec;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Person,
    Organisation,
    Place,
    /// Known only by its capitals, so it may be any of the others.
    Unknown,
}

impl NameKind {
    fn of(entity: &str) -> Option<Self> {
        match entity {
            "PERSON" | "PER" => Some(Self::Person),
            "ORG" | "ORGANIZATION" => Some(Self::Organisation),
            "GPE" | "LOC" | "FAC" | "LOCATION" | "CITY" | "COUNTRY" | "STATE_OR_PROVINCE" => {
                Some(Self::Place)
            }
            _ => None,
        }
    }

    pub fn agrees(self, other: Self) -> bool {
        self == other || self == Self::Unknown || other == Self::Unknown
    }
}

#[derive(Debug, Clone)]
pub struct NameSpan {
    pub kind: NameKind,
    pub tokens: SmallVec<[u16; 8]>,
    /// Stands for its sequence of forms.
    pub forms: u64,
    pub initials: SpellingHash,
    /// Whether its text has another name with the same forms.
    pub repeated: bool,
}

impl NameSpan {
    pub fn places(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.tokens.iter().map(|&at| at.into())
    }

    pub fn last(&self) -> usize {
        self.places().next_back().unwrap_or_default()
    }
}

/// Adds token `at` to the last name if `continues`, and otherwise starts a name with it.
pub fn extend(
    names: &mut Vec<NameSpan>,
    tokens: &[AlignToken],
    words: &AlignWords,
    at: usize,
    kind: NameKind,
    continues: bool,
) {
    if !continues {
        let (tokens, initials) = (SmallVec::new(), SpellingHash::EMPTY);
        names.push(NameSpan {
            kind,
            tokens,
            forms: 0,
            initials,
            repeated: false,
        });
    }
    if let Some(name) = names.last_mut() {
        let token = tokens[at];
        name.tokens.push(at as u16);
        name.forms = (name.forms.rotate_left(23) ^ token.form.0).wrapping_mul(SpellingHash::BASE);
        name.initials = name
            .initials
            .then(SpellingHash::of([words.get(token.word).initial]));
    }
}

pub fn mark_repeats(names: &mut [NameSpan]) {
    for later in 1..names.len() {
        if let Some(earlier) = (0..later).find(|&i| names[i].forms == names[later].forms) {
            (names[earlier].repeated, names[later].repeated) = (true, true);
        }
    }
}

/// Adds a text's own names: its recognised entities, or else its runs of capitalised content words.
pub fn find(
    sentence: &Sentence,
    tokens: &[AlignToken],
    content: &[AlignContent],
    words: &AlignWords,
    names: &mut Vec<NameSpan>,
) {
    if sentence.has_entities() {
        let mut open = false;
        for (at, token) in tokens.iter().enumerate() {
            let note = sentence.annotation(at);
            open &= note.continues_entity;
            if let Some(kind) =
                NameKind::of(note.entity).filter(|_| token.content || token.all_capitals)
            {
                extend(names, tokens, words, at, kind, open);
                open = true;
            }
        }
    } else if content.iter().any(|word| !tokens[word.at].capitalised) {
        let mut end = None;
        for at in content
            .iter()
            .map(|word| word.at)
            .filter(|&at| tokens[at].capitalised)
        {
            extend(names, tokens, words, at, NameKind::Unknown, end == Some(at));
            end = Some(at + 1);
        }
    }
    mark_repeats(names);
}
