//! A sentence as the aligner sees it.

use super::name_finder::{self, NameSpan};
use super::token::{AlignToken, ContentWord};
use super::word::{AlignWords, SpellingHash, bit};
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
        let mut count = 0;
        for (at, token) in tokens.iter_mut().enumerate() {
            if token.word == NEW || is_annotated || is_stopped(at) {
                token.word = words.intern(sentence, at, is_stopped(at));
            }
            token.content = words.get(token.word).content;
            count += usize::from(token.content);
        }
        // Whether a token is a content word cannot be predicted, so nothing here branches on it.
        let (mut content, mut count) = (vec![ContentWord::default(); count + 1], 0);
        let (mut joins, mut spellings, mut hyphenated, mut has_names) = (0, 0, false, false);
        for at in 0..tokens.len() {
            let next = tokens.get(at + 1).map(|it| words.get(it.word).spelling);
            let token = &mut tokens[at];
            let word = words.get(token.word);
            let joined = word.spelling.then(next.unwrap_or(SpellingHash::EMPTY)).hash;
            content[count] = ContentWord {
                filter: word.filter,
                joined,
                at,
                word: token.word,
            };
            count += usize::from(word.content);
            let counts = u64::from(word.content).wrapping_neg();
            joins |= bit(joined) & counts & u64::from(next.is_some()).wrapping_neg();
            spellings |= (bit(word.spelling.hash) | bit(word.lemma_spelling)) & counts;
            hyphenated |= word.content & word.has_pieces;
            has_names |= word.content & token.capitalised;
            token.all_capitals = sentence.is_in_capitals(at);
        }
        content.truncate(count);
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
