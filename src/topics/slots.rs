//! Finds the words that fill a slot of a template, as the names do in `User alice logged in`.
//!
//! As in log parsers such as Drain (He and others, 2017), a place is a slot if texts that are
//! otherwise equal have many different words there. Verbs and adjectives tell what happened, and
//! so make no slot.

use crate::Result;
use crate::documents::{DocumentReader, PLACEHOLDER};
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::WordClass;
use crate::runtime::memory::{self, FlatLists};
use crate::text::Key;

/// A longer text is no template. A text's slots are the bits of one integer.
const LONGEST: usize = 32;
/// A text that so many rows have was written by a machine, as was one with a masked variable.
const REPEATED: u32 = 5;
/// The different names that make a slot in a machine's text and in any other, and the nouns.
const NAMES: usize = 3;
const NAMES_IN_PROSE: usize = 12;
const NOUNS: usize = 5;
/// Slots that are found can reveal others.
const ROUNDS: usize = 3;
const SLOT: Key = Key(1);

#[derive(Clone, Copy, PartialEq)]
enum SlotRole {
    Name,
    Noun,
    /// A past form or an adjective, which tells what happened.
    Event,
    /// Any other content word, which may be a noun too, as `search` and `billing` are.
    Verb,
    Function,
}

/// The words of some texts, numbered from 0, and the slots among them.
#[derive(Default)]
pub(super) struct Slots {
    words: FlatLists<(Key, SlotRole)>,
    is_mechanical: Vec<bool>,
    slots: Vec<u32>,
}

/// The words at some `places` of a text, under the key of the frame around them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Filling {
    frame: Key,
    filler: Key,
    text: u32,
    places: u32,
}

impl Slots {
    /// Adds the text that was last read, which `copies` rows have.
    pub fn push(&mut self, reader: &DocumentReader, copies: u32) -> Result<()> {
        let words = reader
            .words
            .iter()
            .filter(|_| reader.words.len() <= LONGEST);
        let words = words.map(|occurrence| {
            let word = reader.word(occurrence);
            let is_gerund = word.spelling.as_str().ends_with("ing");
            let is_noun = matches!(word.part, PartOfSpeech::Noun | PartOfSpeech::Name)
                && !word.is_past
                && !is_gerund;
            let role = match occurrence.class {
                class if class < WordClass::Word => SlotRole::Function,
                _ if word.is_name() || !word.is_known || is_noun && occurrence.is_name => {
                    SlotRole::Name
                }
                _ if is_noun => SlotRole::Noun,
                _ if word.is_past || word.part != PartOfSpeech::Verb && !is_gerund => {
                    SlotRole::Event
                }
                _ => SlotRole::Verb,
            };
            (occurrence.key, role)
        });
        self.words.push(&Vec::from_iter(words))?;
        let is_mechanical = copies >= REPEATED || reader.text().contains(PLACEHOLDER);
        memory::push(&mut self.is_mechanical, is_mechanical)?;
        memory::push(&mut self.slots, 0)
    }

    /// For each text, a bit for each word that fills a slot.
    pub fn find(mut self, tick: super::partition::Tick<'_>) -> Result<Vec<u32>> {
        let mut fillings = Vec::new();
        for round in 0..=ROUNDS {
            fillings.clear();
            for text in 0..self.slots.len() as u32 {
                tick()?;
                match round {
                    0 => self.name_fillings(text, &mut fillings),
                    _ => self.word_fillings(text, &mut fillings),
                }?;
            }
            fillings.sort_unstable();
            let mut has_found = round == 0;
            for frame in fillings.chunk_by(|a, b| a.frame == b.frame) {
                if !self.is_slot(frame) {
                    continue;
                }
                for filling in frame {
                    if self.role(filling) != SlotRole::Event {
                        self.slots[filling.text as usize] |= filling.places;
                        has_found = true;
                    }
                }
            }
            if !has_found {
                break;
            }
        }
        Ok(self.slots)
    }

    fn role(&self, filling: &Filling) -> SlotRole {
        self.words.of(filling.text)[filling.places.trailing_zeros() as usize].1
    }

    /// The key of a text with the words at `places` blanked, if `least` content words are left.
    fn frame(&self, text: u32, places: u32, least: u32) -> Option<Key> {
        let (mut key, mut last, mut left, mut content) = (Key(0), Key(0), 0, 0);
        for (at, &(word, role)) in self.words.of(text).iter().enumerate() {
            let word = if places >> at & 1 == 1 { SLOT } else { word };
            if word != SLOT || last != SLOT {
                key = key.and(word);
            }
            left += u32::from(word != SLOT);
            content += u32::from(word != SLOT && role != SlotRole::Function);
            last = word;
        }
        (content >= least && left >= 2).then_some(key)
    }

    /// Each run of names, in the frame that is left without any of them.
    fn name_fillings(&self, text: u32, fillings: &mut Vec<Filling>) -> Result<()> {
        let words = self.words.of(text);
        let names = (0..words.len()).filter(|&at| words[at].1 == SlotRole::Name);
        let names = names.fold(0_u32, |names, at| names | 1 << at);
        let Some(mut frame) = (names != 0).then(|| self.frame(text, names, 1)).flatten() else {
            return Ok(());
        };
        let mut start = 0;
        for run in words.chunk_by(|a, b| a.1 == b.1) {
            if run[0].1 == SlotRole::Name {
                frame = frame.and(SLOT);
                let filler = run.iter().fold(Key(0), |key, word| key.and(word.0));
                let places = (u32::MAX >> (32 - run.len())) << start;
                memory::push(
                    fillings,
                    Filling {
                        frame,
                        filler,
                        text,
                        places,
                    },
                )?;
            }
            start += run.len();
        }
        Ok(())
    }

    /// Each content word of a machine's text, in the frame of all its other words.
    fn word_fillings(&self, text: u32, fillings: &mut Vec<Filling>) -> Result<()> {
        let slots = self.slots[text as usize];
        if !self.is_mechanical[text as usize] && slots == 0 {
            return Ok(());
        }
        for (at, &(word, role)) in self.words.of(text).iter().enumerate() {
            let places = 1 << at;
            if let Some(frame) = (role != SlotRole::Function)
                .then(|| self.frame(text, slots | places, 2))
                .flatten()
            {
                let kept_before = (!slots & (places - 1)).count_ones();
                let frame = frame.and(Key(kept_before.into()));
                let filler = if slots & places == 0 { word } else { SLOT };
                memory::push(
                    fillings,
                    Filling {
                        frame,
                        filler,
                        text,
                        places,
                    },
                )?;
            }
        }
        Ok(())
    }

    /// Whether the fillings of one frame, in order, show a slot that is not yet known in all of them.
    fn is_slot(&self, fillings: &[Filling]) -> bool {
        let (mut names, mut nouns, mut verbs, mut is_mechanical) = (0, 0, 0, true);
        for filling in fillings
            .chunk_by(|a, b| a.filler == b.filler)
            .map(|same| same[0])
        {
            is_mechanical &= self.is_mechanical[filling.text as usize];
            match self.role(&filling) {
                _ if filling.filler == SLOT => names += NAMES_IN_PROSE,
                SlotRole::Name => names += 1,
                SlotRole::Noun => nouns += 1,
                _ => verbs += 1,
            }
        }
        let is_new = fillings.iter().any(|filling| filling.filler != SLOT);
        let is_varied = names >= NAMES_IN_PROSE
            || is_mechanical && (names >= NAMES || names + nouns + verbs >= NOUNS);
        // Some names, such as `mark`, are verbs too.
        is_new && is_varied && verbs <= names + nouns
    }
}
