//! CoreNLP's JSON output. Its offsets count UTF-16 units, so they serve only to place spaces.

use super::draft::{RawToken, assemble, sentence_head, token_name};
use super::json::{Str, Tokens, or_empty, parse};
use crate::error::{Result, invalid};
use crate::text::{Annotation, Sentence};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a sentence object")]
struct CoreNlpSentence<'a> {
    #[serde(borrow)]
    tokens: Tokens<CoreNlpToken<'a>>,
    #[serde(default, alias = "basic-dependencies")]
    basic_dependencies: Vec<CoreNlpEdge<'a>>,
    #[serde(default)]
    entitymentions: Vec<CoreNlpMention>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a token object")]
struct CoreNlpToken<'a> {
    #[serde(borrow)]
    word: Str<'a>,
    original_text: Option<Str<'a>>,
    lemma: Option<Str<'a>>,
    pos: Option<Str<'a>>,
    ner: Option<Str<'a>>,
    character_offset_begin: Option<i64>,
    character_offset_end: Option<i64>,
}

#[derive(Deserialize)]
struct CoreNlpEdge<'a> {
    #[serde(borrow)]
    dep: Str<'a>,
    governor: i64,
    dependent: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CoreNlpMention {
    token_begin: Option<usize>,
}

pub fn read(json: &str, text: Option<&str>, sentence: &mut Sentence) -> Result<()> {
    #[derive(Deserialize)]
    struct Output<'a> {
        #[serde(borrow)]
        sentences: Tokens<CoreNlpSentence<'a>>,
    }
    read_parts(&parse::<Output>(json)?.sentences.0, text, sentence)
}

/// Reads one element of `sentences`, or the output of a pipeline that split none.
pub fn read_unsplit(json: &str, text: Option<&str>, sentence: &mut Sentence) -> Result<()> {
    read_parts(&[parse(json)?], text, sentence)
}

fn read_parts(
    parts: &[CoreNlpSentence<'_>],
    text: Option<&str>,
    sentence: &mut Sentence,
) -> Result<()> {
    let mut drafts = Vec::new();
    let mut last_end = None;
    for part in parts {
        let (first, count) = (drafts.len(), part.tokens.0.len());
        for token in &part.tokens.0 {
            let word = match or_empty(&token.original_text) {
                "" => unescape_bracket(&token.word.0),
                typed => typed,
            };
            let glued = token
                .character_offset_begin
                .zip(last_end)
                .map(|(a, b)| a == b);
            last_end = token.character_offset_end;
            let note = Annotation {
                lemma: or_empty(&token.lemma),
                pos: or_empty(&token.pos),
                entity: or_empty(&token.ner),
                ..Annotation::default()
            };
            drafts.push(RawToken {
                word,
                glued,
                note,
                ..RawToken::default()
            });
        }
        let own = &mut drafts[first..];
        for CoreNlpEdge {
            dep,
            governor,
            dependent,
        } in &part.basic_dependencies
        {
            let Some(draft) = own.get_mut(dependent.wrapping_sub(1)) else {
                return Err(invalid!(
                    "basicDependencies: `dependent` {dependent} is out of range"
                ));
            };
            let head = sentence_head(*governor, first, count);
            draft.note.head = head.map_err(|error| error.at(token_name(dependent, draft.word)))?;
            draft.note.dep = &dep.0;
        }
        // Neighbouring entities of one type run together in `ner`; the mentions part them.
        for start in part.entitymentions.iter().filter_map(|m| m.token_begin) {
            if let Some(draft) = own.get_mut(start) {
                draft.begins_entity = true;
            }
        }
    }
    assemble(text, drafts, None, sentence)
}

fn unescape_bracket(word: &str) -> &str {
    match word {
        "-LRB-" => "(",
        "-RRB-" => ")",
        "-LSB-" => "[",
        "-RSB-" => "]",
        "-LCB-" => "{",
        "-RCB-" => "}",
        other => other,
    }
}
