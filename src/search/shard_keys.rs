//! Keys that two duplicates nearly always share one of, so that a table can be split by them.

use super::methods::weight_in_outline;
use super::sketch::term::WeightedTerm;
use super::text_reader::{CACHE_BYTES, TextReader};
use crate::formats::annotation::Input;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::measures::same::{ContentWord, Judge};
use crate::{Measure, Result};

const FEWEST: usize = 2;
const MOST: usize = 4;
/// A duplicate seldom lacks words that together weigh this much.
const ENOUGH: f32 = 2.6;
/// A rewording keeps names and numbers, and then nouns, longer than their importance says.
const FIRM: f32 = 1.3;
const NOUN: f32 = 1.25;

/// Gives the keys of texts, with a bounded cache of words.
#[derive(Default)]
pub(crate) struct ShardKeys {
    judge: Judge,
    reader: TextReader,
}

fn weight(content: &ContentWord<'_>) -> f32 {
    let is_noun = matches!(content.word.part, PartOfSpeech::Noun | PartOfSpeech::Name);
    let factor = |applies, factor| if applies { factor } else { 1.0 };
    weight_in_outline(content) * factor(content.is_firm, FIRM) * factor(is_noun, NOUN)
}

impl ShardKeys {
    /// The hashes of a text's weightiest words, in that order. A blank text has none, and one
    /// without content words has the key 0.
    pub fn of(&mut self, source: &[u8], input: Input) -> Result<Vec<u32>> {
        if self.judge.bytes() > CACHE_BYTES {
            self.judge.forget();
        }
        let Some(sentence) = self.reader.read(source, input, self.judge.bytes())? else {
            return Ok(Vec::new());
        };
        let text = self.judge.analyse(sentence);
        let mut terms = Vec::with_capacity(text.reading.items.len());
        self.judge.outline(&text, |content| {
            terms.push(WeightedTerm::new(content.word.family(), weight(&content)));
        });
        terms.sort_unstable_by_key(|term| (u32::MAX - term.weight(), term.word()));
        let (mut keys, mut total) = (Vec::with_capacity(MOST), 0.0);
        for term in terms {
            if keys.len() == MOST || keys.len() >= FEWEST && total >= ENOUGH {
                break;
            }
            if !keys.contains(&term.word()) {
                keys.push(term.word());
                total += term.weight() as f32 / WeightedTerm::TYPICAL as f32;
            }
        }
        keys.resize(keys.len().max(1), 0);
        Ok(keys)
    }
}
