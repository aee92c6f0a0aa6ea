//! Our own JSON shape, read and written.

use super::document::{Document, JsonToken};
use super::draft::{Offsets, RawToken, assemble, head_out_of_range, token_name};
use super::json::or_empty;
use crate::error::{Result, invalid};
use crate::text::{Annotation, Scheme, Sentence, lemma};
use serde::Serialize;
use std::borrow::Cow;

pub fn read(
    document: &Document<'_>,
    tokens: &[JsonToken<'_>],
    sentence: &mut Sentence,
) -> Result<()> {
    let text = document.text.as_ref().map(|text| &*text.0);
    let offsets = text.map(Offsets::new);
    let mut drafts = Vec::with_capacity(tokens.len());
    for (i, token) in tokens.iter().enumerate() {
        let Some(word) = token.word.as_ref().map(|word| &*word.0) else {
            return Err(invalid!("tokens[{i}]: missing field `word`"));
        };
        let at_token = |error: crate::Error| error.at(token_name(i, word));
        let dep = or_empty(&token.dep);
        let head = match token.head {
            // As in spaCy, a root may be written as its own head.
            Some(head) if head == i as i64 && dep.eq_ignore_ascii_case("root") => None,
            Some(head) if (0..tokens.len() as i64).contains(&head) => Some(head as u32),
            Some(head) => return Err(at_token(head_out_of_range(head))),
            None => None,
        };
        let source = match (&offsets, token.start, token.end) {
            (Some(offsets), Some(start), Some(end)) => {
                Some(offsets.range(start, end).map_err(at_token)?)
            }
            _ => None,
        };
        let note = Annotation {
            lemma: or_empty(&token.lemma),
            pos: or_empty(&token.pos),
            entity: or_empty(&token.entity),
            continues_entity: false,
            head,
            dep,
        };
        drafts.push(RawToken {
            word,
            source,
            note,
            ..RawToken::default()
        });
    }
    assemble(text, drafts, document.scheme, sentence)
}

#[derive(Serialize)]
struct Written<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    scheme: Option<Scheme>,
    tokens: Vec<WrittenToken<'a>>,
}

#[derive(Serialize)]
struct WrittenToken<'a> {
    word: &'a str,
    lemma: Cow<'a, str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    pos: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    entity: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<u32>,
    #[serde(skip_serializing_if = "str::is_empty")]
    dep: &'a str,
    start: usize,
    end: usize,
}

/// Writes a sentence in our own shape, which scores as the sentence does.
pub fn to_json(sentence: &Sentence) -> String {
    let text = sentence.text();
    let starts: Vec<u32> = text.char_indices().map(|(at, _)| at as u32).collect();
    let offset = |byte: usize| starts.partition_point(|&start| (start as usize) < byte);
    let tokens = sentence.tokens().iter().enumerate().map(|(i, token)| {
        let note = sentence.annotation(i);
        WrittenToken {
            word: sentence.word(i),
            lemma: match note.lemma {
                "" => lemma(sentence.form(i)),
                given => given.into(),
            },
            pos: note.pos,
            entity: match note.entity {
                none @ ("" | "O") => none.into(),
                entity if note.continues_entity => format!("I-{entity}").into(),
                entity => format!("B-{entity}").into(),
            },
            head: note.head,
            dep: note.dep,
            start: offset(token.source().start),
            end: offset(token.source().end),
        }
    });
    let written = Written {
        text,
        scheme: sentence.scheme(),
        tokens: tokens.collect(),
    };
    serde_json::to_string(&written).expect("strings and numbers always serialise")
}
