//! Names a topic by a phrase from its rows, or by two, that hold the terms which set it apart.
//!
//! Terms are weighed much as in BERTopic's c-TF-IDF (Grootendorst, 2022). A negated word is a term
//! of its own, so `bad` lends no weight to `not bad`, nor `not arrived` to `arrived`.

use super::partition::{Tick, members};
use super::phrases::{self, MAX_WORDS, Phrase, Phrases, TermIds};
use super::reassignment::TermCounts;
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::{DocumentReader, Vector};
use crate::runtime::memory;

/// The most texts of a topic that are read.
const SAMPLE: usize = 150;
/// How many of the best phrases of each length are tried as names, and as halves of one.
const SHORTLIST: usize = 10;
/// The share of the most similar topic in the rows that a topic is set apart from.
const RIVAL: f32 = 0.3;
/// Every term is taken to occur in this share of those rows at least.
const LEAST_SHARE: f32 = 0.02;
/// The powers with which a term's importance, and how usual a phrase is, count in a merit.
const IMPORTANCE: f32 = 0.6;
const USAGE: f32 = 0.2;
/// What each written word of a name costs, as a share of the weight of the topic's chief term.
const WORD_COST: f32 = 0.06;
/// The merit of a name in two parts, beside 1 for one phrase with the same terms.
const IN_TWO_PARTS: f32 = 0.62;
/// The share of a topic's rows that must have each word of its name, unless it is of minor importance.
const TYPICAL: f32 = 0.08;
const MINOR: f32 = 0.4;
/// Two names are twins if their vectors have this cosine and most of their terms are the same.
const TWIN: f32 = 0.9;
/// How many names are tried before a twin is accepted.
const TRIES: usize = 60;

type ClassWeights = foldhash::HashMap<u32, f32>;

/// What some texts of one topic say.
#[derive(Default)]
struct Sample {
    phrases: Phrases,
    /// For each term, the rows that have it.
    terms: ClassWeights,
    rows: f32,
}

impl Sample {
    /// Takes the first texts, which are those with the most copies and otherwise a fair sample.
    fn read(
        reader: &mut DocumentReader,
        texts: &TopicTexts,
        members: &[u32],
        tick: Tick<'_>,
    ) -> Result<Self> {
        memory::headroom(0)?;
        let mut sample = Self::default();
        for &text in members.iter().take(SAMPLE) {
            tick()?;
            reader.read(texts.source(text))?;
            let copies = texts.copies[text as usize] as f32;
            for &term in texts.terms.of(text) {
                *sample.terms.entry(term).or_default() += copies;
            }
            sample.rows += copies;
            phrases::collect(reader, texts, text, &mut sample.phrases);
        }
        Ok(sample)
    }
}

/// A name, or a part of one.
struct NamePart<'a> {
    terms: &'a [u32],
    phrase: &'a Phrase,
    /// In written words.
    length: usize,
    /// Whether enough rows have each of its content words.
    is_typical: bool,
    merit: f32,
}

/// What a name says, whatever its spelling.
struct NameMeaning {
    /// Those of its content words, in order.
    terms: TermIds,
    vector: Vector,
}

impl NameMeaning {
    fn of(reader: &mut DocumentReader, texts: &TopicTexts, name: &str) -> Result<Self> {
        reader.read(name)?;
        let content = reader.words.iter().filter(|word| word.class.is_content());
        let pooled = reader.pool(reader.words.iter().map(|word| word.importance).enumerate())?;
        Ok(Self {
            terms: distinct(content.map(|word| texts.number(word))),
            vector: Vector::of_blocks([pooled]).0,
        })
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        let shared = self
            .terms
            .iter()
            .filter(|term| other.terms.contains(term))
            .count();
        let most = self.terms.len().max(other.terms.len());
        shared > 0 && shared == most
            || shared + 1 >= most && self.vector.cosine(&other.vector) >= TWIN
    }
}

/// The names of the topics, in order. None is the twin of another, wherever the rows allow.
pub(super) fn names(
    reader: &mut DocumentReader,
    texts: &TopicTexts,
    topic_of: &[u32],
    centroids: &[Vector],
    tick: Tick<'_>,
) -> Result<Vec<String>> {
    let (members, counts) = (members(topic_of)?, TermCounts::new(texts, topic_of, tick)?);
    let (mut names, mut taken) = (Vec::<String>::new(), Vec::new());
    for (topic, centroid) in (0..).zip(centroids) {
        let own = members.of(topic);
        let sample = Sample::read(reader, texts, own, tick)?;
        let others = (0..).zip(centroids).filter(|other| other.0 != topic);
        let others = others.map(|(other, its_centroid)| (other, centroid.cosine(its_centroid)));
        let rival = others.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
        let weigh = |(&term, &rows): (&u32, &f32)| {
            let importance = texts.importances[term as usize].min(1.0).powf(IMPORTANCE);
            let outside = texts.frequencies[term as usize] - counts.of(topic, term);
            let in_rest = outside as f32 / (texts.len() - own.len()).max(1) as f32;
            let in_rival = rival.map_or(0.0, |rival| {
                counts.of(rival, term) as f32 / members.of(rival).len() as f32
            });
            let elsewhere = in_rest + RIVAL * (in_rival - in_rest).max(0.0) + LEAST_SHARE;
            let share = rows / sample.rows;
            (term, share * (share / elsewhere).ln_1p() * importance)
        };
        let parts = parts(&sample, texts, &sample.terms.iter().map(weigh).collect());
        let mut chosen = None;
        for name in candidates(&parts).take(TRIES) {
            let meaning = NameMeaning::of(reader, texts, &name)?;
            let is_new = !names.iter().any(|other| other.eq_ignore_ascii_case(&name));
            let merit = (is_new, !taken.iter().any(|other| meaning.is_twin_of(other)));
            if chosen.as_ref().is_none_or(|(best, _, _)| merit > *best) {
                chosen = Some((merit, name, meaning));
            }
            if merit == (true, true) {
                break;
            }
        }
        let (name, meaning) = chosen.map(|(_, name, meaning)| (name, meaning)).unzip();
        names.push(name.unwrap_or_default());
        taken.extend(meaning);
    }
    Ok(names)
}

/// The best phrases of each length.
fn parts<'a>(sample: &'a Sample, texts: &TopicTexts, weights: &ClassWeights) -> Vec<NamePart<'a>> {
    let weight = |term: &u32| weights.get(term).copied().unwrap_or(0.0);
    let cost = WORD_COST * weights.values().copied().fold(0.0, f32::max);
    let part = |(terms, phrase): (&'a TermIds, &'a Phrase)| {
        let length = phrase.spelling().split(' ').count();
        let rows: f32 = phrase
            .places
            .iter()
            .map(|place| texts.copies[place.0 as usize] as f32)
            .sum();
        let chief = terms
            .iter()
            .max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        // Of the rows with its chief term, the share that have the whole phrase. One may be a slip.
        let usage = ((rows - 0.5) / (sample.terms.get(chief)? - 0.5)).min(1.0);
        // An identifier in camel case is read as many words, but takes the room of several.
        let crowding = (terms.len() as f32 / length as f32).max(1.0).sqrt();
        let sum: f32 = distinct(terms.iter().copied()).iter().map(weight).sum();
        let merit = sum / crowding * usage.powf(USAGE) - cost * length as f32;
        let least = (TYPICAL * sample.rows).max(2.0).min(sample.rows);
        let is_typical = terms.iter().all(|term| {
            term != chief && texts.importances[*term as usize] < MINOR
                || sample.terms.get(term).is_some_and(|&rows| rows >= least)
        });
        Some(NamePart {
            terms,
            phrase,
            length,
            is_typical,
            merit,
        })
    };
    let mut parts: Vec<_> = sample.phrases.iter().filter_map(part).collect();
    parts.sort_by(|a, b| {
        b.is_typical
            .cmp(&a.is_typical)
            .then(b.merit.total_cmp(&a.merit))
    });
    let mut kept = [0; MAX_WORDS + 1];
    parts.retain(|part| {
        kept[part.length] += 1;
        kept[part.length] <= SHORTLIST
    });
    parts
}

/// The names that one or two parts make, best first. One typical word is better than two of
/// which one is rare.
fn candidates(parts: &[NamePart<'_>]) -> impl Iterator<Item = String> {
    let pairs = (0..parts.len()).flat_map(|i| parts[i + 1..].iter().map(move |b| (&parts[i], b)));
    let pairs = pairs.filter(|(a, b)| {
        a.length + b.length <= MAX_WORDS && a.terms.iter().all(|term| !b.terms.contains(term))
    });
    let pairs = pairs.map(|(a, b)| {
        (
            (a.is_typical && b.is_typical, true),
            IN_TWO_PARTS * (a.merit + b.merit),
            a,
            Some(b),
        )
    });
    let singles = parts
        .iter()
        .map(|part| ((part.is_typical, part.length > 1), part.merit, part, None));
    let mut ranked = Vec::from_iter(singles.chain(pairs));
    ranked.sort_by(|x, y| y.0.cmp(&x.0).then(y.1.total_cmp(&x.1)));
    ranked.into_iter().map(|(_, _, a, b)| match b {
        Some(b) => joined(a.phrase, b.phrase),
        None => a.phrase.spelling().into(),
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

fn distinct(terms: impl Iterator<Item = u32>) -> TermIds {
    let mut terms: TermIds = terms.collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}
