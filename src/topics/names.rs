//! Names a topic by a phrase from its rows, or by two, that hold the words which set it apart.

use super::division::{Tick, members};
use super::phrases::{self, MAX_WORDS, Phrase, Phrases, WORDS_READ, WordIds};
use super::reassignment::WordCounts;
use super::texts::{TopicTexts, cosine};
use crate::Result;
use crate::lexicon::kernel::Direction;
use crate::runtime::memory;
use std::cmp::Reverse;

/// The most texts of a topic that are read.
const SAMPLE: usize = 150;
/// How many of the best phrases of each length are tried as names, and as halves of one.
const SHORTLIST: usize = 10;
/// The share of the most similar topic in the rows that a topic is set apart from.
const RIVAL: f32 = 0.3;
/// Every word is taken to occur in this share of those rows at least.
const LEAST_SHARE: f32 = 0.02;
/// The powers with which a word's importance, and how usual a phrase is, count in a merit.
const IMPORTANCE: f32 = 0.6;
const USAGE: f32 = 0.2;
/// What each written word of a name costs, as a share of the weight of the topic's chief word.
const WORD_COST: f32 = 0.06;
/// The merit of a name in two parts, beside 1 for one phrase with the same words.
const IN_TWO_PARTS: f32 = 0.62;

/// What some texts of one topic say.
#[derive(Default)]
struct Sample {
    phrases: Phrases,
    /// For each word, the rows that have it.
    words: foldhash::HashMap<u32, f32>,
    rows: f32,
}

impl Sample {
    /// Takes the texts with the most copies, and otherwise an even spread.
    fn read(texts: &mut TopicTexts, members: &[u32], tick: Tick<'_>) -> Result<Self> {
        memory::headroom(0)?;
        let (mut sample, mut chosen) = (Self::default(), memory::collect(members.iter().copied())?);
        chosen.sort_unstable_by_key(|&text| {
            (
                Reverse(texts.copies[text as usize].ilog(4)),
                text.wrapping_mul(0x9E37_79B1),
            )
        });
        for &text in chosen.iter().take(SAMPLE) {
            tick()?;
            texts.reader.read(texts.sources.of(text))?;
            let copies = texts.copies[text as usize] as f32;
            for word in texts.reader.uses.iter().take(WORDS_READ) {
                sample.words.entry(texts.number(word)).or_default();
            }
            for &word in texts.words.of(text) {
                sample.words.entry(word).and_modify(|rows| *rows += copies);
            }
            sample.rows += copies;
            phrases::collect(texts, text, &mut sample.phrases);
        }
        Ok(sample)
    }
}

/// A name, or a part of one.
struct NamePart<'a> {
    words: &'a [u32],
    phrase: &'a Phrase,
    /// In written words.
    length: usize,
    merit: f32,
}

/// The names of the topics, in order. They differ wherever the topics' rows allow.
pub(super) fn names(
    texts: &mut TopicTexts,
    topic_of: &[u32],
    centres: &[Direction],
    tick: Tick<'_>,
) -> Result<Vec<String>> {
    let (members, counts) = (members(topic_of)?, WordCounts::new(texts, topic_of, tick)?);
    let (mut names, mut taken) = (Vec::new(), foldhash::HashSet::default());
    for (topic, centre) in (0..).zip(centres) {
        let own = members.of(topic);
        let sample = Sample::read(texts, own, tick)?;
        let others = (0..).zip(centres).filter(|other| other.0 != topic);
        let others = others.map(|(other, its_centre)| (other, cosine(centre, its_centre)));
        let rival = others
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|rival| rival.0);
        let weigh = |(&word, &rows): (&u32, &f32)| {
            let importance = texts.importances[word as usize];
            let outside = texts.frequencies[word as usize] - counts.of(topic, word);
            let in_rest = outside as f32 / (texts.len() - own.len()).max(1) as f32;
            let in_rival = rival.map_or(0.0, |rival| {
                counts.of(rival, word) as f32 / members.of(rival).len() as f32
            });
            let elsewhere = in_rest + RIVAL * (in_rival - in_rest).max(0.0) + LEAST_SHARE;
            let share = rows / sample.rows;
            (
                word,
                share * (share / elsewhere).ln_1p() * importance.min(1.0).powf(IMPORTANCE),
            )
        };
        let weights = sample.words.iter().map(weigh).collect();
        let (name, words) = choose(&parts(&sample, &texts.copies, &weights), &taken);
        taken.insert(words);
        names.push(name);
    }
    Ok(names)
}

/// The best phrases of each length.
fn parts<'a>(
    sample: &'a Sample,
    copies: &[u32],
    weights: &foldhash::HashMap<u32, f32>,
) -> Vec<NamePart<'a>> {
    let weight = |word: &u32| weights.get(word).copied().unwrap_or(0.0);
    let cost = WORD_COST * weights.values().copied().fold(0.0, f32::max);
    let part = |(words, phrase): (&'a WordIds, &'a Phrase)| {
        let length = phrase.spelling().split(' ').count();
        let rows: f32 = phrase
            .places
            .iter()
            .map(|place| copies[place.0 as usize] as f32)
            .sum();
        let chief = words
            .iter()
            .max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        // Of the rows with its chief word, the share that have the whole phrase. One may be a slip.
        let usage = ((rows - 0.5) / (sample.words.get(chief)? - 0.5)).min(1.0);
        // An identifier in camel case is read as many words, but takes the room of several.
        let crowding = (words.len() as f32 / length as f32).max(1.0).sqrt();
        let sum: f32 = distinct(words.iter().copied()).iter().map(weight).sum();
        let merit = sum / crowding * usage.powf(USAGE) - cost * length as f32;
        Some(NamePart {
            words,
            phrase,
            length,
            merit,
        })
    };
    let mut parts: Vec<_> = sample.phrases.iter().filter_map(part).collect();
    parts.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut kept = [0; MAX_WORDS + 1];
    parts.retain(|part| {
        kept[part.length] += 1;
        kept[part.length] <= SHORTLIST
    });
    parts
}

/// The best name whose words are not `taken`, and those words. One word alone is the last resort.
fn choose(parts: &[NamePart<'_>], taken: &foldhash::HashSet<WordIds>) -> (String, WordIds) {
    let pairs = (0..parts.len()).flat_map(|i| parts[i + 1..].iter().map(move |b| (&parts[i], b)));
    let pairs = pairs.filter(|(a, b)| {
        a.length + b.length <= MAX_WORDS && a.words.iter().all(|word| !b.words.contains(word))
    });
    let pairs = pairs.map(|(a, b)| (a, Some(b), IN_TWO_PARTS * (a.merit + b.merit)));
    let ranked = parts
        .iter()
        .map(|part| (part, None, part.merit))
        .chain(pairs)
        .map(|(a, b, merit)| {
            let words = distinct(
                a.words
                    .iter()
                    .chain(b.map_or(&[][..], |b| b.words))
                    .copied(),
            );
            (
                (!taken.contains(&words), a.length > 1 || b.is_some()),
                merit,
                words,
                a,
                b,
            )
        });
    let best = ranked.max_by(|x, y| x.0.cmp(&y.0).then(x.1.total_cmp(&y.1)));
    best.map_or_else(Default::default, |(_, _, words, a, b)| match b {
        Some(b) => (joined(a.phrase, b.phrase), words),
        None => (a.phrase.spelling().into(), words),
    })
}

/// Two parts in the order in which people write them.
fn joined(a: &Phrase, b: &Phrase) -> String {
    let (a, b) = if b.precedes(a) > a.precedes(b) {
        (b, a)
    } else {
        (a, b)
    };
    format!("{}, {}", a.spelling(), b.spelling())
}

fn distinct(words: impl Iterator<Item = u32>) -> WordIds {
    let mut words: WordIds = words.collect();
    words.sort_unstable();
    words.dedup();
    words
}
