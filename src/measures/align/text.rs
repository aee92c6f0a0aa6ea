//! A sentence as the aligner sees it.

use super::name_finder::{self, NameSpan};
use super::token::{AlignContent, AlignToken, SpellingSet};
use super::word::AlignWords;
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
    pub(super) content: Vec<AlignContent>,
    pub(super) names: Vec<NameSpan>,
    pub(super) syntax: Option<Box<Syntax>>,
    /// Whether the names come from an entity recogniser, not from capitals.
    pub(super) recognised_names: bool,
    pub(super) hyphenated: bool,
    /// Whether a name has several tokens, and whether a stop word has.
    pub(super) has_long_name: bool,
    pub(super) has_stopped_run: bool,
    /// The spellings of the content words, and of their joins with the next token.
    pub(super) spellings: SpellingSet,
    pub(super) joins: SpellingSet,
}

impl AlignText {
    /// Becomes the text of another sentence.
    pub(super) fn replace(&mut self, sentence: &Sentence, words: &mut AlignWords) {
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
        self.tokens.clear();
        self.tokens.extend(sentence.tokens().iter().map(token));
        let tokens = &mut self.tokens[..];
        // Whether a token is a content word cannot be predicted, so nothing here branches on it.
        let (mut places, mut count) = (SmallVec::<[u16; 32]>::from_buf([0; 32]), 0);
        if tokens.len() > places.len() {
            places = SmallVec::from_vec(vec![0; tokens.len()]);
        }
        let (places, mut has_stopped_run) = (&mut places[..], false);
        for (at, token) in tokens.iter_mut().enumerate() {
            if token.word == NEW || is_annotated || is_stopped(at) {
                token.word = words.intern(sentence, at, is_stopped(at));
                has_stopped_run |= is_stopped(at);
            }
            token.content = words.get(token.word).content;
            token.all_capitals = sentence.is_all_capitals(at);
            places[count] = at as u16;
            count += usize::from(token.content);
        }
        (self.spellings, self.joins) = Default::default();
        let (mut hyphenated, mut has_names) = (false, false);
        let content_word = |&at: &u16| {
            let at = usize::from(at);
            let (token, next) = (tokens[at], tokens.get(at + 1));
            let word = words.get(token.word);
            let joined = next.map(|next| word.spelling.then(words.get(next.word).spelling).hash);
            joined.inspect(|&hash| self.joins.add(hash));
            self.spellings.add(word.spelling.hash);
            self.spellings.add(word.lemma_spelling);
            hyphenated |= word.has_pieces;
            has_names |= token.capitalised;
            AlignContent {
                filter: word.filter,
                joined: joined.unwrap_or(word.spelling.hash),
                at,
                word: token.word,
            }
        };
        self.content.clear();
        (self.content).extend(places[..count].iter().map(content_word));
        (self.hyphenated, self.has_stopped_run) = (hyphenated, has_stopped_run);
        self.recognised_names = sentence.has_entities();
        self.names.clear();
        if has_names || self.recognised_names {
            name_finder::find(sentence, tokens, &self.content, words, &mut self.names);
        }
        self.has_long_name = self.names.iter().any(|name| name.tokens.len() > 1);
        self.syntax = sentence.scheme().map(|_| Box::new(Syntax::new(sentence)));
    }

    /// Whether token `i` is a content word.
    pub fn is_content(&self, i: usize) -> bool {
        self.tokens[i].content
    }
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
