//! Gathers what goes into a sketch.

use super::Sketch;
use super::outline::{MOST_OUTLINED, WordOutline};
use super::quantiser;
use super::term::WeightedTerm;
use crate::lexicon::kernel::{self, Direction};
use crate::measures::same::Manner;
use crate::text::Key;
use smallvec::SmallVec;

/// What a measure tells the search of a text, or of the columns of a row in turn.
#[derive(Default)]
pub(crate) struct SketchBuilder {
    pub(crate) words: Vec<(Key, f32)>,
    terms: Vec<WeightedTerm>,
    directions: Vec<Direction>,
    numbers: u32,
    /// The weight of all the words, and of those that the user's paraphrases list.
    weights: [f32; 2],
    outlines: Vec<(WeightedTerm, WordOutline)>,
    manner: Option<Manner>,
}

impl SketchBuilder {
    /// Adds a word, by a key that the words which may stand for it share.
    #[inline]
    pub(crate) fn word(&mut self, family: Key, importance: f32, has_paraphrases: bool) {
        self.words.push((family, importance));
        self.weights[0] += importance;
        self.weights[1] += f32::from(has_paraphrases) * importance;
    }

    /// Adds a word with its outline.
    #[inline]
    pub(crate) fn outlined_word(&mut self, family: Key, importance: f32, outline: WordOutline) {
        self.word(family, importance, false);
        (self.outlines).push((WeightedTerm::new(family, importance), outline));
    }

    /// Says how the text is put, and so asks for an outline.
    #[inline]
    pub(crate) fn manner(&mut self, manner: Manner) {
        self.manner.get_or_insert_default().0 |= manner.0;
    }

    #[inline]
    pub(crate) fn direction(&mut self, pooled: &Direction) {
        self.directions.push(*pooled);
    }

    /// Takes these in place of the directions that were added.
    pub(crate) fn replace_directions(&mut self, directions: &[Direction]) {
        directions.clone_into(&mut self.directions);
    }

    /// Adds a number. Two texts can match only if one has all the numbers of the other.
    #[inline]
    pub(crate) fn number(&mut self, key: Key) {
        self.numbers |= 1 << (key.0 % 32) | 1 << (key.0 / 32 % 32) | 1 << (key.0 / 1024 % 32);
    }

    /// The sketch of what was added. The builder is then empty again.
    pub(crate) fn finish(&mut self) -> Sketch {
        let words = self.words.drain(..);
        self.terms
            .extend(words.map(|(key, weight)| WeightedTerm::new(key, weight)));
        self.terms.sort_unstable();
        self.terms.dedup_by(|heavier, kept| {
            let is_repeat = heavier.word() == kept.word();
            if is_repeat {
                *kept = *heavier;
            }
            is_repeat
        });
        let mut sketch = Sketch::of_terms(&self.terms);
        sketch.vector = match &self.directions[..] {
            [] => Default::default(),
            [only] => quantiser::quantise(only),
            columns => {
                let parts: SmallVec<[_; 8]> = columns.iter().map(|one| (one, 1.0)).collect();
                quantiser::quantise(&kernel::blend(&parts).0)
            }
        };
        // Each column may have the extra numbers on another side.
        sketch.numbers = if self.directions.len() == 1 {
            self.numbers
        } else {
            0
        };
        sketch.reworded = (255.0 * self.weights[1] / self.weights[0]).ceil() as u8;
        if let Some(manner) = self.manner.take()
            && self.terms.len() <= MOST_OUTLINED
            && sketch.reworded == 0
        {
            sketch.outline.push(WeightedTerm(manner.0));
            for &term in &self.terms {
                let found = self.outlines.iter().find(|word| word.0 == term);
                let outline = found.map(|word| word.1).unwrap_or_default();
                sketch.outline.extend_from_slice(&outline.stored());
            }
        }
        self.outlines.clear();
        self.terms.clear();
        self.directions.clear();
        (self.numbers, self.weights) = Default::default();
        sketch
    }
}
