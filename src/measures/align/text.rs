//! A sentence as the aligner sees it.

use super::name_finder::{self, Name};
use super::token::{AlignToken, ContentWord};
use super::word::{AlignWords, SpellingHash, bit};
use crate::formats::annotation::arcs::{self, ArcLabel, CoarseTag};
use crate::text::Sentence;
use smallvec::SmallVec;

/// A governor or dependent of a token.
#[derive(Debug, Clone, Copy)]
pub struct Neighbour {
    pub at: usize,
    pub label: ArcLabel,
    pub governs: bool,
}

/// A parse in collapsed Stanford labels.
#[derive(Debug, Clone)]
pub struct Syntax {
    pub classes: Vec<CoarseTag>,
    pub neighbours: Vec<SmallVec<[Neighbour; 2]>>,
}

/// A text prepared by an [`Aligner`](super::Aligner).
#[derive(Debug, Clone, Default)]
pub struct AlignText {
    pub(super) tokens: Vec<AlignToken>,
    pub(super) content: Vec<ContentWord>,
    pub(super) names: Vec<Name>,
    pub(super) syntax: Option<Box<Syntax>>,
    /// Whether the names come from an entity recogniser, not from capitals.
    pub(super) recognised_names: bool,
    pub(super) hyphenated: bool,
    /// Filter bits of the content words' spellings, and of their joins with the next token.
    pub(super) spellings: u64,
    pub(super) joins: u64,
}

impl AlignText {
    pub(super) fn new(sentence: &Sentence, words: &mut AlignWords) -> Self {
        let is_stopped = words.stopwords.runs_in(sentence);
        let token = |(at, token): (usize, &crate::text::Token)| AlignToken {
            form: token.key,
            word: words.intern(sentence, at, is_stopped(at)),
            content: false,
            capitalised: token.capitalised,
            all_capitals: token.capitalised && is_all_capitals(sentence.word(at)),
        };
        let mut text = Self {
            tokens: sentence.tokens().iter().enumerate().map(token).collect(),
            content: Vec::with_capacity(sentence.len()),
            recognised_names: sentence.has_entities(),
            syntax: sentence.scheme().map(|_| Box::new(Syntax::new(sentence))),
            ..Self::default()
        };
        // Whether a token is a content word cannot be predicted, so nothing here branches on it.
        let mut next = SpellingHash::EMPTY;
        for (at, token) in text.tokens.iter_mut().enumerate().rev() {
            let word = words.get(token.word);
            let joined = word.spelling.then(next).hash;
            next = word.spelling;
            token.content = word.content;
            text.content.push(ContentWord {
                filter: word.filter,
                joined,
                at,
            });
            text.content
                .truncate(text.content.len() - usize::from(!word.content));
            let counts = u64::from(word.content);
            text.joins |= bit(joined) * counts * u64::from(at + 1 < sentence.len());
            text.spellings |= (bit(word.spelling.hash) | bit(word.lemma_spelling)) * counts;
            text.hyphenated |= word.content & !word.pieces.is_empty();
        }
        text.content.reverse();
        text.names = name_finder::find(sentence, &text.tokens, &text.content, words);
        text
    }

    /// Whether token `i` is a content word.
    pub fn is_content(&self, i: usize) -> bool {
        self.tokens[i].content
    }
}

fn is_all_capitals(word: &str) -> bool {
    !word.chars().any(char::is_lowercase) && word.chars().nth(1).is_some()
}

impl Syntax {
    fn new(sentence: &Sentence) -> Self {
        let class = |i| CoarseTag::of(sentence.annotation(i).pos, sentence.form(i));
        let mut neighbours = vec![SmallVec::new(); sentence.len()];
        for (at, arc) in arcs::collapse(sentence).into_iter().enumerate() {
            let Some(arcs::Arc { governor, label }) = arc else {
                continue;
            };
            let governor = governor as usize;
            neighbours[at].push(Neighbour {
                at: governor,
                label,
                governs: true,
            });
            neighbours[governor].push(Neighbour {
                at,
                label,
                governs: false,
            });
        }
        Self {
            classes: (0..sentence.len()).map(class).collect(),
            neighbours,
        }
    }
}
