//! Tokens as a reader found them, and the checks and repairs that turn them into a sentence.

use crate::error::{Result, excerpt, invalid};
use crate::text::{Annotation, Scheme, Sentence, check_size, fold, is_clitic, over_limit};
use std::ops::Range;

/// One token from any format. `note.entity` may still have a `B-` or `I-` before it.
#[derive(Default)]
pub struct RawToken<'a> {
    pub word: &'a str,
    /// Its bytes in the text, if the format gives both.
    pub source: Option<Range<usize>>,
    /// Whether it follows the last token without a space, if the format tells.
    pub glued: Option<bool>,
    /// Whether it is known to start an entity, even after another of the same type.
    pub begins_entity: bool,
    pub note: Annotation<&'a str>,
}

/// Turns code-point offsets into byte ranges of one text.
pub struct Offsets {
    /// The byte of each code point and of the end; empty for ASCII, where the two are the same.
    bytes: Vec<u32>,
    len: usize,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
        let bytes = match text.is_ascii() {
            true => Vec::new(),
            false => starts.map(|at| at as u32).collect(),
        };
        Self {
            bytes,
            len: text.len(),
        }
    }

    pub fn range(&self, start: u32, end: u32) -> Result<Range<usize>> {
        let byte = |at: u32| match self.bytes.is_empty() {
            true => Some(at as usize).filter(|&at| at <= self.len),
            false => self.bytes.get(at as usize).map(|&at| at as usize),
        };
        match (byte(start), byte(end)) {
            (Some(from), Some(to)) if from <= to => Ok(from..to),
            _ => Err(invalid!(
                "`start` {start} and `end` {end} are not a stretch of `text`"
            )),
        }
    }
}

/// The index in the whole text of a head that counts from 1 in a sentence of `count` words
/// starting at index `first`; none for 0, the root.
pub fn sentence_head(head: i64, first: usize, count: usize) -> Result<Option<u32>> {
    match usize::try_from(head) {
        Ok(0) => Ok(None),
        Ok(head) if head <= count => Ok(Some((first + head - 1) as u32)),
        _ => Err(head_out_of_range(head)),
    }
}

pub fn head_out_of_range(head: i64) -> crate::Error {
    invalid!("`head` {head} is out of range")
}

/// Whether a multiword token holds one of its words as it is, as `don't` does and `du` does not.
pub fn is_spelt_in(word: &str, token: &str) -> bool {
    // Each of its words asks, so a huge token would be searched thousands of times.
    token.len() <= 200 && token.contains(word)
}

/// Names a token in an error.
pub fn token_name(index: impl std::fmt::Display, word: &str) -> String {
    format!("token {index} ({})", excerpt(word))
}

/// Fills `sentence`. Without a `text` in which the words can be found, one is made from them.
/// Without a `scheme`, the labels decide it.
pub fn assemble(
    text: Option<&str>,
    mut drafts: Vec<RawToken<'_>>,
    scheme: Option<Scheme>,
    sentence: &mut Sentence,
) -> Result<()> {
    if drafts.len() > sentence.limit() {
        return Err(over_limit(sentence.limit()));
    }
    // Offsets may overlap, so a small input could otherwise spell out huge words.
    check_size(drafts.iter().map(|draft| draft.word.len()).sum())?;
    check_for_cycles(&drafts)?;
    let parsed = drafts.iter().any(|draft| !draft.note.dep.is_empty());
    let scheme = parsed.then(|| scheme.unwrap_or_else(|| guess_scheme(&drafts)));
    match text.filter(|text| locate(text, &mut drafts)) {
        Some(text) => sentence.begin(text, scheme)?,
        None => sentence.begin(&spell_out(&mut drafts), scheme)?,
    }
    let mut last_entity = "O";
    for RawToken {
        word,
        source,
        begins_entity,
        mut note,
        ..
    } in drafts
    {
        let (mark, entity) = match note.entity.split_once('-') {
            Some((mark @ ("B" | "I" | "E" | "S" | "L" | "U"), entity)) => (mark, entity),
            _ => ("", note.entity),
        };
        let begins = begins_entity || matches!(mark, "B" | "S" | "U");
        note.continues_entity = (note.continues_entity || !begins)
            && entity == last_entity
            && !matches!(entity, "" | "O");
        (note.entity, last_entity) = (entity, entity);
        // spaCy 2 gives every pronoun this lemma, which would make them all equal.
        if note.lemma == "-PRON-" {
            note.lemma = "";
        }
        sentence.push(source.unwrap_or_default(), word, note)?;
    }
    Ok(())
}

fn check_for_cycles(drafts: &[RawToken<'_>]) -> Result<()> {
    // Each token is marked with the walk that first reached it, so none is walked twice.
    let mut walks = vec![usize::MAX; drafts.len()];
    for walk in 0..drafts.len() {
        let mut next = Some(walk);
        while let Some(at) = next.filter(|&at| walks[at] >= walk) {
            if walks[at] == walk {
                let name = token_name(at, drafts[at].word);
                return Err(invalid!("{name}: `head` leads round a cycle"));
            }
            walks[at] = walk;
            next = drafts[at].note.head.map(|head| head as usize);
        }
    }
    Ok(())
}

fn guess_scheme(drafts: &[RawToken<'_>]) -> Scheme {
    let scheme_of_label = |draft: &RawToken<'_>| match draft.note.dep {
        "nn" | "rcmod" | "partmod" | "infmod" | "num" | "possessive" => Some(Scheme::Stanford),
        "attr" | "relcl" | "dative" | "oprd" => Some(Scheme::Spacy),
        "obj" | "obl" | "flat" | "fixed" => Some(Scheme::Ud),
        label if label.contains(':') => Some(Scheme::Ud),
        label if label.contains('_') => Some(Scheme::Stanford),
        _ => None,
    };
    let not_ud =
        |draft: &RawToken<'_>| matches!(draft.note.dep, "prep" | "pobj" | "poss" | "acomp");
    let otherwise = if drafts.iter().any(not_ud) {
        Scheme::Spacy
    } else {
        Scheme::Ud
    };
    drafts.iter().find_map(scheme_of_label).unwrap_or(otherwise)
}

/// Finds, in order, the words that have no place in `text` yet. False if one is not there.
fn locate(text: &str, drafts: &mut [RawToken<'_>]) -> bool {
    let mut end = 0;
    for draft in drafts {
        if draft.source.is_none() {
            let Some(start) = text[end..].find(draft.word) else {
                return false;
            };
            draft.source = Some(end + start..end + start + draft.word.len());
        }
        end = draft
            .source
            .as_ref()
            .map_or(end, |source| source.end.max(end));
    }
    true
}

/// Joins the words into a text, and records their places in it.
fn spell_out(drafts: &mut [RawToken<'_>]) -> String {
    let is_attached = |word: &str| {
        let form = fold(word);
        is_clitic(&form) || matches!(&*form, "n't" | "." | "," | "!" | "?" | ";" | ":" | "%")
    };
    let mut text = String::new();
    for draft in drafts {
        if !text.is_empty() && !draft.glued.unwrap_or_else(|| is_attached(draft.word)) {
            text.push(' ');
        }
        draft.source = Some(text.len()..text.len() + draft.word.len());
        text.push_str(draft.word);
    }
    text
}
