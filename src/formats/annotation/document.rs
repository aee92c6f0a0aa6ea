//! The fields of a JSON object, read before its shape is known.

use super::json::{Str, Tokens};
use crate::text::Scheme;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

/// The top level of every shape that is an object.
#[derive(Deserialize)]
pub struct Document<'a> {
    #[serde(borrow)]
    pub text: Option<Str<'a>>,
    pub scheme: Option<Scheme>,
    pub tokens: Option<Tokens<JsonToken<'a>>>,
    pub ents: Option<Tokens<Entity<'a>>>,
    pub sentences: Option<&'a RawValue>,
}

/// An element of a top-level `tokens`: the fields of our shape and spaCy's, so one pass reads both.
#[derive(Deserialize)]
#[serde(expecting = "a token object")]
pub struct JsonToken<'a> {
    #[serde(borrow)]
    pub word: Option<Str<'a>>,
    pub id: Option<u32>,
    pub start: Option<u32>,
    pub end: Option<u32>,
    pub lemma: Option<Str<'a>>,
    pub pos: Option<Str<'a>>,
    pub tag: Option<Str<'a>>,
    pub entity: Option<Str<'a>>,
    pub head: Option<i64>,
    pub dep: Option<Str<'a>>,
    /// Only CoreNLP has it.
    pub index: Option<IgnoredAny>,
}

/// An element of spaCy's `ents`, in code points.
#[derive(Deserialize)]
pub struct Entity<'a> {
    pub start: u32,
    pub end: u32,
    #[serde(borrow)]
    pub label: Str<'a>,
}
