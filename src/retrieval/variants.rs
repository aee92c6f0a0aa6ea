//! The words of an index that may stand for each term of a query, and at what discount.

use super::lexeme::{Lexeme, LexemeLink};
use super::query::{Query, QueryTerm};
use super::segment::{SegmentReader, link_prefix, linked_word};
use crate::Result;
use crate::lexicon::kernel::cosine_of;
use crate::lexicon::typos::ShortWord;
use crate::text::{Key, stopwords};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// What an occurrence counts for, beside one of the word as it was typed.
const INFLECTION: f32 = 0.95;
pub(super) const COMPLETION: f32 = 0.9;
const SAME_STEM: f32 = 0.8;
const COMPOUND: f32 = 0.8;
/// What a row that has only a synonym or a slip scores, beside one that has the word.
pub(super) const STAND_IN: f32 = 0.5;
/// The most words that are taken from under one link, or as slips for one term.
const MOST_WORDS: usize = 64;

/// How a stored word matches a term.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Kinship {
    /// A synonym or a slip. It does not make the term count as commoner.
    StandIn,
    /// A form of the word, or the user's paraphrase, with what an occurrence counts for.
    Form(f32),
}

pub(crate) struct Variants {
    pub(super) query: Query,
    /// For each term, its words. A prefix also has every word that starts with it.
    pub(super) by_term: Vec<BTreeMap<String, Kinship>>,
    by_word: foldhash::HashMap<String, SmallVec<[(usize, f32); 1]>>,
    prefixes: Vec<usize>,
}

impl Variants {
    pub fn find(query: Query, segments: &mut [SegmentReader<'_>]) -> Result<Self> {
        // In order, so that neighbours share the reading of a block.
        let mut linked = BTreeMap::<LexemeLink, BTreeSet<String>>::new();
        linked.extend(
            query
                .terms
                .iter()
                .flat_map(links)
                .map(|link| (link, BTreeSet::new())),
        );
        for segment in &mut *segments {
            for (&link, words) in &mut linked {
                segment.scan(&link_prefix(link), |term, _| {
                    keep(words, linked_word(term).unwrap_or_default());
                    Ok(())
                })?;
            }
        }
        let mut by_term = Vec::new();
        for term in &query.terms {
            let words: BTreeSet<_> = links(term).flat_map(|link| &linked[&link]).collect();
            let related = words
                .into_iter()
                .filter_map(|word| Some((word.clone(), kinship(term, word)?)));
            let mut words: BTreeMap<_, _> = related.collect();
            if query.is_short && words.is_empty() && !term.lexeme.is_known && !term.is_prefix {
                words.extend(
                    slips(&term.form, segments)?
                        .into_iter()
                        .map(|word| (word, Kinship::StandIn)),
                );
            }
            words.extend(
                term.compounds
                    .iter()
                    .map(|word| (word.clone(), Kinship::Form(COMPOUND))),
            );
            words.insert(term.form.clone(), Kinship::Form(1.0));
            by_term.push(words);
        }
        let mut by_word = foldhash::HashMap::<_, SmallVec<_>>::default();
        for (place, words) in by_term.iter().enumerate() {
            for (word, kinship) in words {
                let share = match *kinship {
                    Kinship::StandIn => STAND_IN,
                    Kinship::Form(share) => share,
                };
                by_word
                    .entry(word.clone())
                    .or_default()
                    .push((place, share));
            }
        }
        let prefixes = (0..by_term.len())
            .filter(|&place| query.terms[place].is_prefix)
            .collect();
        Ok(Self {
            query,
            by_term,
            by_word,
            prefixes,
        })
    }

    /// The place of each term that a word matches, and how fully, from 0 to 1.
    pub(super) fn matches(&self, word: &str) -> impl Iterator<Item = (usize, f32)> {
        let completed = self
            .prefixes
            .iter()
            .filter(move |&&place| word.starts_with(&self.query.terms[place].form));
        let listed = self.by_word.get(word).into_iter().flatten().copied();
        listed.chain(completed.map(|&place| (place, COMPLETION)))
    }
}

/// Adds a word to a set that keeps its first few, whatever order they come in.
fn keep(words: &mut BTreeSet<String>, word: &[u8]) {
    words.extend(str::from_utf8(word).map(String::from));
    if words.len() > MOST_WORDS {
        words.pop_last();
    }
}

/// The links under which the relatives of a term are listed.
fn links(term: &QueryTerm) -> impl Iterator<Item = LexemeLink> {
    let others = term.synonyms.iter().chain(&term.paraphrases);
    let own = &term.lexeme;
    [own.lemma, own.key, own.stem]
        .into_iter()
        .chain(others.map(|other| other.0))
}

fn kinship(term: &QueryTerm, word: &str) -> Option<Kinship> {
    let (own, other) = (&term.lexeme, Lexeme::of(word));
    let is_named = |link: LexemeLink| {
        !other.is_mended && [other.form, other.lemma, other.key].contains(&link)
            || link == other.form
    };
    let listed = term.paraphrases.iter().filter(|listed| is_named(listed.0));
    let is_close = |&(link, least): &(LexemeLink, f32)| {
        is_named(link) && cosine_of(&own.direction, &other.direction) >= least
    };
    let is_slip = own.is_mended || other.is_mended;
    if word == term.form {
        Some(Kinship::Form(1.0))
    } else if term.distinctions.iter().copied().any(is_named)
        || stopwords::is_english(Key::of(word))
    {
        None
    } else if !is_slip && (own.key == other.key || own.lemma == other.lemma) {
        Some(Kinship::Form(INFLECTION))
    } else if let Some(share) = listed.map(|listed| listed.1).reduce(f32::max) {
        Some(Kinship::Form(share * INFLECTION))
    } else if own.stem == other.stem {
        Some(Kinship::Form(SAME_STEM))
    } else {
        (own.key == other.key && !term.is_prefix || term.synonyms.iter().any(is_close))
            .then_some(Kinship::StandIn)
    }
}

/// The stored words that a strange one may be a slip for, such as the table's own jargon.
/// They start with its first letter, and its second or third.
fn slips(form: &str, segments: &mut [SegmentReader<'_>]) -> Result<BTreeSet<String>> {
    let (mut words, typed) = (BTreeSet::new(), ShortWord::of(form));
    let is_letters = |word: &[u8]| word.iter().all(u8::is_ascii_lowercase);
    if let [first, second, third, _, _, ..] = *form.as_bytes()
        && is_letters(form.as_bytes())
    {
        for segment in segments {
            for prefix in BTreeSet::from([[first, second], [first, third]]) {
                segment.scan(&prefix, |word, _| {
                    if word.len().abs_diff(form.len()) <= 2
                        && is_letters(word)
                        && str::from_utf8(word)
                            .is_ok_and(|word| typed.is_near(&ShortWord::of(word)))
                    {
                        keep(&mut words, word);
                    }
                    Ok(())
                })?;
            }
        }
    }
    Ok(words)
}
