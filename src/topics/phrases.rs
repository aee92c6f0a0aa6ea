//! The phrases of some texts that could name them.

use super::texts::TopicTexts;
use crate::lexicon::word_lists::WordClass;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The most written words of a name.
pub(super) const MAX_WORDS: usize = 4;
/// The most words of a text that are looked at.
pub(super) const WORDS_READ: usize = 300;
/// A longer run without a space is an address or a hash, and names nothing.
const MAX_WORD_BYTES: usize = 40;
/// The small words with which a phrase may start, and those with which it may end.
const OPENERS: [WordClass; 2] = [WordClass::Negator, WordClass::Question];
const PARTICLES: [&str; 6] = ["up", "down", "off", "on", "out", "back"];

/// The numbers of some words.
pub(super) type WordIds = SmallVec<[u32; 6]>;
pub(super) type Phrases = BTreeMap<WordIds, Phrase>;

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
pub(super) fn collect(texts: &TopicTexts, id: u32, phrases: &mut Phrases) {
    let reader = &texts.reader;
    let (text, uses) = (
        reader.sentence.text(),
        &reader.uses[..reader.uses.len().min(WORDS_READ)],
    );
    let gap = |at: usize| {
        uses.get(at + 1).map_or(Some("."), |next| {
            text.get(uses[at].bytes.end..next.bytes.start)
        })
    };
    let is_joined = |at| gap(at).is_none_or(|gap| matches!(gap, "" | "-" | "'" | "’"));
    let is_all_small = !uses.iter().any(|word| word.class >= WordClass::Word);
    let mut seen = foldhash::HashSet::default();
    for first in (0..uses.len()).filter(|&at| at == 0 || !is_joined(at - 1)) {
        for last in first..uses.len().min(first + 2 * MAX_WORDS) {
            let Some(spelling) = text.get(uses[first].bytes.start..uses[last].bytes.end) else {
                break;
            };
            let written: SmallVec<[&str; 6]> = spelling.split_whitespace().collect();
            let Some(closer) = written.last() else { break };
            if written.len() > MAX_WORDS || written.iter().any(|word| word.len() > MAX_WORD_BYTES) {
                break;
            }
            if is_joined(last) {
                continue;
            }
            let opening = (first..=last).take_while(|&at| at == first || is_joined(at - 1));
            let opens = opening
                .map(|at| uses[at].class)
                .any(|class| class >= WordClass::Word || OPENERS.contains(&class));
            let is_particle = PARTICLES
                .iter()
                .any(|particle| particle.eq_ignore_ascii_case(closer));
            let closes = uses[last].class >= WordClass::Word || is_particle;
            let has_content = uses[first..=last]
                .iter()
                .any(|word| word.class >= WordClass::Word);
            let words: WordIds = uses[first..=last]
                .iter()
                .map(|word| texts.number(word))
                .collect();
            if (opens && closes && has_content || is_all_small) && seen.insert(words.clone()) {
                let phrase = phrases.entry(words).or_default();
                phrase.places.push((id, first));
                *phrase.spellings.entry(written.join(" ")).or_default() += 1;
            }
            if !gap(last).is_some_and(|gap| gap.trim_matches(' ').is_empty()) {
                break;
            }
        }
    }
}
