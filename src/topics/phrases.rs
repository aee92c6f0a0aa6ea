//! The phrases of some texts that could name them.

use super::texts::TopicTexts;
use crate::documents::{DocumentReader, Occurrence, PLACEHOLDER};
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::WordClass;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The most written words of a name.
pub(super) const MAX_WORDS: usize = 4;
/// The most words of a text that are looked at.
pub(super) const WORDS_READ: usize = 300;
/// A longer run without a space is an address or a hash, and names nothing.
const MAX_WORD_BYTES: usize = 40;
/// The function words with which a phrase may end.
const PARTICLES: [&str; 6] = ["up", "down", "off", "on", "out", "back"];

/// The numbers of some terms.
pub(super) type TermIds = SmallVec<[u32; 6]>;
pub(super) type Phrases = BTreeMap<TermIds, Phrase>;

#[derive(Default)]
pub(super) struct Phrase {
    /// Each text that has it, and the place of its first word there.
    pub places: Vec<(u32, usize)>,
    /// How it was written, and how often.
    spellings: BTreeMap<String, u32>,
}

impl Phrase {
    /// The commonest; of equals, the one with fewer capitals.
    pub fn spelling(&self) -> &str {
        let commonest = self.spellings.iter().max_by_key(|spelling| spelling.1);
        commonest.map_or("", |spelling| spelling.0)
    }

    /// In how many texts it stands before `other`.
    pub fn precedes(&self, other: &Self) -> usize {
        let is_before = |a: &&(u32, usize)| other.places.iter().any(|b| a.0 == b.0 && a.1 < b.1);
        self.places.iter().filter(is_before).count()
    }
}

/// Adds each run of written words that could stand alone, from the text `id` that was just read.
pub(super) fn collect(reader: &DocumentReader, texts: &TopicTexts, id: u32, phrases: &mut Phrases) {
    let (text, words) = (
        reader.text(),
        &reader.words[..reader.words.len().min(WORDS_READ)],
    );
    let gap = |at: usize| match words.get(at + 1) {
        Some(next) => text.get(words[at].bytes.end..next.bytes.start),
        None => Some("."),
    };
    let is_joined = |at| gap(at).is_none_or(|gap| matches!(gap, "" | "-" | "'" | "’"));
    let has_no_content = !words.iter().any(is_content);
    let mut seen = foldhash::HashSet::default();
    for first in (0..words.len()).filter(|&at| at == 0 || !is_joined(at - 1)) {
        for last in first..words.len().min(first + 2 * MAX_WORDS) {
            let Some(spelling) = text.get(words[first].bytes.start..words[last].bytes.end) else {
                break;
            };
            let written = spelling
                .split_whitespace()
                .filter(|word| !word.starts_with(PLACEHOLDER));
            let written: SmallVec<[&str; 6]> = written.collect();
            let Some(closer) = written.last() else { break };
            if written.len() > MAX_WORDS || written.iter().any(|word| word.len() > MAX_WORD_BYTES) {
                break;
            }
            if is_joined(last) {
                continue;
            }
            let run = &words[first..=last];
            let mut opening = (first..=last).take_while(|&at| at == first || is_joined(at - 1));
            let opens = opening.any(|at| opens(words, at, at == first));
            let follows_verb =
                last > first && reader.word(&words[last - 1]).part == PartOfSpeech::Verb;
            let is_particle = PARTICLES.iter().any(|it| it.eq_ignore_ascii_case(closer))
                && (follows_verb || !closer.eq_ignore_ascii_case("on"));
            let closes = is_content(&words[last]) || is_particle;
            let stands_alone = opens && closes && run.iter().any(is_content) && keeps_negation(run);
            let terms: TermIds = run.iter().map(|word| texts.number(word)).collect();
            if (stands_alone || has_no_content) && seen.insert(terms.clone()) {
                let phrase = phrases.entry(terms).or_default();
                phrase.places.push((id, first));
                *phrase.spellings.entry(written.join(" ")).or_default() += 1;
            }
            // A masked variable is passed over between two content words: `worker 7 started`.
            let is_bridged =
                is_content(&words[last]) && words.get(last + 1).is_some_and(is_content);
            let is_space = |c| c == ' ' || is_bridged && c == PLACEHOLDER;
            if !gap(last).is_some_and(|gap| gap.chars().all(is_space)) {
                break;
            }
        }
    }
}

fn is_content(word: &Occurrence) -> bool {
    word.class >= WordClass::Word
}

/// Whether a phrase may open with a word. `could not` is kept together.
fn opens(words: &[Occurrence], at: usize, is_first: bool) -> bool {
    let class = |at: usize| words.get(at).map(|word| word.class);
    let is_modal = |at| class(at) == Some(WordClass::Modal);
    match words[at].class {
        WordClass::Negator => !(is_first && is_modal(at.wrapping_sub(1))),
        WordClass::Modal => class(at + 1) == Some(WordClass::Negator),
        class => class == WordClass::Question || is_content(&words[at]),
    }
}

/// Whether a run of words has the negator of each negated word in it.
fn keeps_negation(run: &[Occurrence]) -> bool {
    let mut affirmed = run
        .iter()
        .take_while(|word| word.class != WordClass::Negator);
    !affirmed.any(|word| word.is_negated)
}
