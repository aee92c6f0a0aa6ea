//! Stanza's `Document.to_dict()`, `Sentence.to_dict()` and `to_serialized()`.

use super::draft::{RawToken, assemble, is_spelt_in, sentence_head, token_name};
use super::json::{Str, Tokens, or_empty, parse};
use crate::Result;
use crate::text::{Annotation, Scheme, Sentence};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(expecting = "a word object")]
pub struct StanzaToken<'a> {
    id: Id,
    #[serde(borrow)]
    text: Str<'a>,
    lemma: Option<Str<'a>>,
    upos: Option<Str<'a>>,
    xpos: Option<Str<'a>>,
    head: Option<i64>,
    deprel: Option<Str<'a>>,
    ner: Option<Str<'a>>,
    start_char: Option<u32>,
    end_char: Option<u32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a word number, or a list of one or two")]
enum Id {
    Word(u32),
    Listed([u32; 1]),
    /// A multiword range before its first word, or an empty node after its word.
    Pair([u32; 2]),
    /// Early releases wrote `"3"` and `"3-4"`.
    Written(String),
}

impl Id {
    /// The word's number, or the two numbers of an entry that is not a word.
    fn word(&self) -> std::result::Result<u32, [u32; 2]> {
        match self {
            Self::Word(id) | Self::Listed([id]) => Ok(*id),
            Self::Pair(pair) => Err(*pair),
            Self::Written(id) => id.parse().map_err(|_| {
                let (first, last) = id.split_once('-').unwrap_or_default();
                [first, last].map(|end| end.parse().unwrap_or(0))
            }),
        }
    }
}

pub fn read_serialized(json: &str, text: Option<&str>, sentence: &mut Sentence) -> Result<()> {
    #[derive(Deserialize)]
    struct Serialized<'a> {
        #[serde(borrow)]
        sentences: Tokens<Tokens<StanzaToken<'a>>>,
    }
    read(&parse::<Serialized>(json)?.sentences.0, text, sentence)
}

pub fn read(
    parts: &[Tokens<StanzaToken<'_>>],
    text: Option<&str>,
    sentence: &mut Sentence,
) -> Result<()> {
    let mut drafts = Vec::new();
    let mut last_end = None;
    for Tokens(entries) in parts {
        let first = drafts.len();
        let count = entries
            .iter()
            .filter(|entry| entry.id.word().is_ok())
            .count();
        let mut range: Option<([u32; 2], &StanzaToken)> = None;
        for entry in entries {
            let id = match entry.id.word() {
                Ok(id) => id,
                Err(ids) => {
                    if ids[0] as usize > drafts.len() - first {
                        range = Some((ids, entry));
                    }
                    continue;
                }
            };
            let word = &*entry.text.0;
            // A multiword token alone has the offsets and the entity of its words.
            let (inside, token) = match range {
                Some(([from, to], token)) if (from..=to).contains(&id) => (id > from, token),
                _ => (false, entry),
            };
            let glued = match inside {
                true => Some(is_spelt_in(word, &token.text.0)),
                false => token
                    .start_char
                    .zip(last_end)
                    .map(|(start, end)| start == end),
            };
            last_end = token.end_char;
            let head = sentence_head(entry.head.unwrap_or(0), first, count);
            let note = Annotation {
                lemma: or_empty(&entry.lemma),
                pos: or_empty(if entry.xpos.is_some() {
                    &entry.xpos
                } else {
                    &entry.upos
                }),
                entity: or_empty(&token.ner),
                continues_entity: inside,
                head: head.map_err(|error| error.at(token_name(id, word)))?,
                dep: or_empty(&entry.deprel),
            };
            drafts.push(RawToken {
                word,
                glued,
                note,
                ..RawToken::default()
            });
        }
    }
    assemble(text, drafts, Some(Scheme::Ud), sentence)
}
