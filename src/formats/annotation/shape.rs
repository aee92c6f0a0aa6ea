//! Tells the four JSON shapes from each other, and from plain text that happens to be JSON.

use super::document::Document;
use super::json::{Tokens, parse};
use super::{corenlp, native, spacy, stanza};
use crate::error::{Result, invalid};
use crate::runtime::memory;
use crate::text::Sentence;
use serde::{Deserialize, de::IgnoredAny};

/// Reads `json` into `sentence`, or returns false if it is none of the shapes.
pub fn read(json: &str, sentence: &mut Sentence) -> Result<bool> {
    // A token of a few bytes, such as `{}`, takes a struct of many optional fields.
    if json.len() > super::SHORT_BYTES {
        memory::headroom((150 * json.len()).min(100 << 20))?;
    }
    if json.starts_with('[') {
        return read_array(json, sentence);
    }
    let document: Document = match parse(json) {
        Ok(document) => document,
        Err(error) if opens_like_a_document(json) => return Err(error),
        Err(_) => return Ok(false),
    };
    let text = document.text.as_ref().map(|text| &*text.0);
    match (&document.tokens, document.sentences) {
        (Some(Tokens(tokens)), _) => match tokens.first() {
            Some(first) if first.index.is_some() => corenlp::read_unsplit(json, text, sentence),
            Some(first) if first.word.is_none() && first.id.is_some() => {
                spacy::read(&document, tokens, sentence)
            }
            _ => native::read(&document, tokens, sentence),
        },
        (None, Some(list)) if opening(list.get()).starts_with("[[") => {
            stanza::read_serialized(json, text, sentence)
        }
        (None, Some(_)) if opens_like_a_document(json) => corenlp::read(json, text, sentence),
        (None, None) if document.ents.is_some() => Err(invalid!("missing field `tokens`")),
        _ => return Ok(false),
    }?;
    Ok(true)
}

fn read_array(json: &str, sentence: &mut Sentence) -> Result<bool> {
    let start = opening(json);
    let nested = start.starts_with("[[{\"");
    if !nested && !start.starts_with("[{\"") {
        return Ok(false);
    }
    let sentences = match nested {
        true => parse(json).map(|Tokens(sentences)| sentences),
        false => parse(json).map(|only| vec![only]),
    };
    let first_entry = start.split('}').next().unwrap_or_default();
    let has = |key| first_entry.contains(&format!("\"{key}\":"));
    match sentences {
        Ok(sentences) => stanza::read(&sentences, None, sentence).map(|()| true),
        Err(error) if has("deprel") || has("id") && (nested || has("text")) => Err(error),
        Err(_) => Ok(false),
    }
}

/// The start of `json` without white space.
fn opening(json: &str) -> String {
    json.chars()
        .filter(|c| !c.is_whitespace())
        .take(200)
        .collect()
}

fn opens_like_a_document(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Lists {
        tokens: Option<IgnoredAny>,
        sentences: Option<IgnoredAny>,
    }
    if serde_json::from_str(json).is_ok_and(|l: Lists| l.tokens.or(l.sentences).is_none()) {
        return false;
    }
    let start = opening(json);
    let first_keys = ["tokens", "sentences", "text", "scheme", "ents", "docId"];
    let opens_with = |key| start.starts_with(&format!("{{\"{key}\":"));
    let lists_tokens = |rest: &str| {
        let after = |rest, mark| str::trim_start(rest).strip_prefix(mark);
        [':', '[', '{'].into_iter().try_fold(rest, after).is_some()
    };
    first_keys.into_iter().any(opens_with) || json.split("\"tokens\"").skip(1).any(lists_tokens)
}
