//! A sentence as the aligner sees it.

use super::name_finder::{self, NameSpan};
use super::token::{AlignToken, ContentWord};
use super::word::{AlignWords, bit};
use crate::formats::annotation::arcs::{self, ArcLabel, CoarseTag};
use crate::lexicon::WordId;
use crate::text::{Sentence, Token};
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
    pub(super) names: Vec<NameSpan>,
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
        const NEW: WordId = WordId::MAX;
        let (is_stopped, is_annotated) =
            (words.stopwords.runs_in(sentence), sentence.is_annotated());
        let token = |token: &Token| AlignToken {
            form: token.key,
            word: words.known(token.key).unwrap_or(NEW),
            content: false,
            capitalised: token.capitalised,
            all_capitals: false,
        };
        let mut tokens: Vec<_> = sentence.tokens().iter().map(token).collect();
        // Whether a token is a content word cannot be predicted, so nothing here branches on it.
        let (mut places, mut count) = (SmallVec::<[u16; 32]>::from_buf([0; 32]), 0);
        if tokens.len() > places.len() {
            places = SmallVec::from_vec(vec![0; tokens.len()]);
        }
        let places = &mut places[..];
        for (at, token) in tokens.iter_mut().enumerate() {
            if token.word == NEW || is_annotated || is_stopped(at) {
                token.word = words.intern(sentence, at, is_stopped(at));
            }
            token.content = words.get(token.word).content;
            token.all_capitals = token.capitalised && is_all_capitals(sentence.word(at));
            places[count] = at as u16;
            count += usize::from(token.content);
        }
        let (mut joins, mut spellings, mut hyphenated, mut has_names) = (0, 0, false, false);
        let content_word = |&at: &u16| {
            let at = usize::from(at);
            let (token, next) = (tokens[at], tokens.get(at + 1));
            let word = words.get(token.word);
            let joined = next.map(|next| word.spelling.then(words.get(next.word).spelling).hash);
            joins |= joined.map_or(0, bit);
            spellings |= bit(word.spelling.hash) | bit(word.lemma_spelling);
            hyphenated |= word.has_pieces;
            has_names |= token.capitalised;
            ContentWord {
                filter: word.filter,
                joined: joined.unwrap_or(word.spelling.hash),
                at,
                word: token.word,
            }
        };
        let content: Vec<_> = places[..count].iter().map(content_word).collect();
        let recognised_names = sentence.has_entities();
        Self {
            names: match has_names || recognised_names {
                true => name_finder::find(sentence, &tokens, &content, words),
                false => Vec::new(),
            },
            syntax: sentence.scheme().map(|_| Box::new(Syntax::new(sentence))),
            tokens,
            content,
            recognised_names,
            hyphenated,
            spellings,
            joins,
        }
    }

    /// Whether token `i` is a content word.
    pub fn is_content(&self, i: usize) -> bool {
        self.tokens[i].content
    }
}

fn is_all_capitals(word: &str) -> bool {
    !word.as_bytes().get(1).is_none_or(u8::is_ascii_lowercase)
        && !word.chars().any(char::is_lowercase)
        && word.chars().nth(1).is_some()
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
