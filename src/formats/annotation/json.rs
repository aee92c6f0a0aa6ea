//! What the JSON readers share.

use crate::error::{Result, invalid};
use crate::text::MAX_DOCUMENT_TOKENS;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use std::{borrow::Cow, fmt, marker::PhantomData};

/// A JSON string, borrowed from the input unless it has escapes.
#[derive(serde::Deserialize)]
pub struct Str<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// The value of an optional field, or the empty string.
pub fn or_empty<'a>(field: &'a Option<Str<'_>>) -> &'a str {
    field.as_ref().map_or("", |string| &string.0)
}

/// An array of tokens or sentences, refused as soon as it is too long to be within the limit.
pub struct Tokens<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tokens<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
        source.deserialize_seq(TokensVisitor(PhantomData))
    }
}

struct TokensVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TokensVisitor<T> {
    type Value = Tokens<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of tokens")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> std::result::Result<Tokens<T>, A::Error> {
        // No room ahead, since a text may hold 100,000 empty sentences.
        let mut tokens = Vec::new();
        while let Some(token) = seq.next_element()? {
            // Twice the limit, as Stanza lists multiword ranges among its words.
            if tokens.len() == 2 * MAX_DOCUMENT_TOKENS {
                return Err(A::Error::custom(
                    "text is over the limit of 50,000 tokens, or 2,000 tokens for a published measure",
                ));
            }
            tokens.push(token);
        }
        Ok(Tokens(tokens))
    }
}

/// Parses `json`. An error names the field at fault.
pub fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        // Tracking the path costs time, so it is done only for input that has failed.
        let mut source = serde_json::Deserializer::from_str(json);
        let field = match serde_path_to_error::deserialize::<_, T>(&mut source) {
            Err(traced) if traced.path().iter().len() > 0 => format!(" at {}", traced.path()),
            _ => String::new(),
        };
        invalid!(
            "broken annotated JSON{field:.80}: {:.200}",
            error.to_string()
        )
    })
}
