//! Reads a text argument, plain or annotated, into a [`Sentence`].

pub(crate) mod arcs;
mod conllu;
mod corenlp;
mod document;
mod draft;
mod json;
mod native;
mod shape;
mod spacy;
mod stanza;

pub use conllu::read_conllu;
pub use native::to_json;

use crate::Result;
use crate::runtime::allowance::Allowance;
use crate::text::{Hyphens, Sentence, check_size};
use std::borrow::Cow;

/// Reading a text up to this long takes too little memory to be worth a check.
const SHORT_BYTES: usize = 8 << 10;

/// How to take a text that looks like JSON.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Input {
    /// As annotations if it has one of the accepted shapes, otherwise as plain text.
    #[default]
    Auto,
    /// As plain text.
    Text,
}

/// Reads `source` into `sentence`.
///
/// With [`Hyphens::Keep`] an annotator's tokens are taken as they are. With [`Hyphens::Split`] its
/// text is tokenised afresh, and the annotations follow.
#[inline]
pub fn read(source: &str, input: Input, hyphens: Hyphens, sentence: &mut Sentence) -> Result<()> {
    check_size(source.len())?;
    if source.len() > SHORT_BYTES {
        Allowance::default().spend_on_text(source.len(), 0)?;
    }
    if input == Input::Text || !read_json(source, sentence)? {
        return sentence.read_plain(source, hyphens);
    }
    if hyphens == Hyphens::Split || sentence.is_empty() {
        sentence.retokenise(hyphens)?;
    }
    Ok(())
}

/// As [`read`], for a text in which invalid UTF-8 stands for the replacement character.
#[inline]
pub fn read_bytes(
    source: &[u8],
    input: Input,
    hyphens: Hyphens,
    sentence: &mut Sentence,
) -> Result<()> {
    check_size(source.len())?;
    match str::from_utf8(source) {
        Ok(text) => read(text, input, hyphens, sentence),
        Err(_) => read(&String::from_utf8_lossy(source), input, hyphens, sentence),
    }
}

/// Reads `source` into a new sentence, recognising annotated JSON.
pub fn sentence(source: &str, hyphens: Hyphens) -> Result<Sentence> {
    let mut sentence = Sentence::default();
    read(source, Input::Auto, hyphens, &mut sentence)?;
    Ok(sentence)
}

/// The text that `source` annotates, or else `source` itself, however many tokens it has.
pub fn text_of(source: &str) -> Result<Cow<'_, str>> {
    let mut sentence = Sentence::default();
    let annotated = read_json(source, &mut sentence)?;
    Ok(if annotated {
        sentence.text().to_owned().into()
    } else {
        source.into()
    })
}

#[inline]
fn read_json(source: &str, sentence: &mut Sentence) -> Result<bool> {
    let json = source.trim_start_matches('\u{FEFF}').trim_ascii_start();
    Ok(json.starts_with(['{', '[']) && shape::read(json, sentence)?)
}
