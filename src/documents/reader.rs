//! Turns a text into words, and words into a vector.

use super::variables;
use super::vector::Vector;
use crate::analysis::{CleanText, mark};
use crate::encoder::{Effort, Encoder, RECENT_TEXTS};
use crate::formats::annotation::{self, Input};
use crate::lexicon::WordId;
use crate::lexicon::kernel::{self, Direction};
use crate::lexicon::word::Word;
use crate::lexicon::word_lists::WordClass;
use crate::measures::score::{Scorer, english_share};
use crate::measures::sentence_for;
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use crate::text::{Key, Sentence};
use crate::{Measure, Result};
use std::ops::Range;
use std::sync::Arc;

const CACHE_BYTES: usize = 16 << 20;
/// The length of the built-in vector, beside 1 for an encoder's.
const BESIDE_ENCODER: f32 = 0.7;
/// A negator denies the words after it up to the first of this importance, and at most so many.
const DENIED_IMPORTANCE: f32 = 0.6;
const DENIED_WORDS: u8 = 4;

/// A word at its place in a text.
pub(crate) struct Occurrence {
    id: WordId,
    /// Equal for the inflections of a word, and for the user's paraphrases of it.
    pub key: Key,
    pub bytes: Range<usize>,
    pub importance: f32,
    pub class: WordClass,
    /// Whether it is capitalised within a sentence, or is in no dictionary.
    pub is_name: bool,
    /// Whether a negator applies to it, as to `arrived` in `has not yet arrived`.
    pub is_negated: bool,
}

/// Reads one text after another.
pub(crate) struct DocumentReader {
    scorer: Scorer,
    /// An encoder, and the threads that it may use to [`foresee`](Self::foresee) texts.
    encoder: Option<(Arc<Encoder>, usize)>,
    input: Input,
    sentence: Sentence,
    allowance: Allowance,
    /// Those of the text that was last [`read`](Self::read).
    pub words: Vec<Occurrence>,
}

impl DocumentReader {
    pub fn new(scorer: Scorer, input: Input) -> Self {
        Self {
            scorer,
            encoder: None,
            input,
            sentence: sentence_for::<Scorer>(),
            allowance: Allowance::default(),
            words: Vec::new(),
        }
    }

    /// A reader whose vectors are mostly those of an encoder, if there is one.
    pub fn with_encoder(self, encoder: Option<Arc<Encoder>>, threads: usize) -> Self {
        Self {
            encoder: encoder.map(|encoder| (encoder, threads)),
            ..self
        }
    }

    /// Encodes in batches the texts that are about to be read and embedded, up to [`RECENT_TEXTS`].
    pub fn foresee<T: AsRef<str>>(
        &self,
        texts: impl Iterator<Item = Result<T>>,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let Some((encoder, threads)) = &self.encoder else {
            return Ok(());
        };
        let texts = texts
            .take(RECENT_TEXTS)
            .map(|text| Ok(unmasked(text?.as_ref())));
        let effort = &mut Effort {
            threads: *threads,
            tick: &mut |_| tick(),
        };
        (encoder.embed(&texts.collect::<Result<Vec<_>>>()?, effort)).map(drop)
    }

    /// A reader for another thread.
    pub fn fork(&self) -> Result<Self> {
        memory::headroom(self.scorer.bytes())?;
        Ok(Self {
            encoder: self.encoder.clone(),
            ..Self::new(self.scorer.clone(), self.input)
        })
    }

    /// Replaces `out` by the plain text of a row without markup and variables, which go to
    /// `variable`. It fails for a row that the measures would refuse.
    pub fn mask(
        &mut self,
        source: &[u8],
        out: &mut String,
        variable: impl FnMut(&str),
    ) -> Result<()> {
        self.allowance.spend_on_text(source.len(), 0)?;
        annotation::read_bytes(source, self.input, Scorer::HYPHENS, &mut self.sentence)?;
        variables::mask(CleanText::of(self.sentence.text()).text(), out, variable);
        Ok(())
    }

    /// Finds the words of a masked text.
    pub fn read(&mut self, text: &str) -> Result<()> {
        if self.scorer.bytes() > CACHE_BYTES {
            self.scorer.forget();
        }
        (self.allowance).spend_on_text(text.len(), self.scorer.bytes())?;
        // Masking can add tokens. A text has at least a byte for each, so this start of it fits.
        if self.sentence.read_plain(text, Scorer::HYPHENS).is_err() {
            let end = (0..Scorer::MAX_TOKENS).rfind(|&at| text.is_char_boundary(at));
            (self.sentence).read_plain(&text[..end.unwrap_or(0)], Scorer::HYPHENS)?;
        }
        let analysis = self.scorer.analyse(&self.sentence).reading;
        self.words.clear();
        let mut denied = 0;
        for item in &analysis.items {
            let word = &self.scorer.words()[item.word];
            let tokens = self.sentence.tokens().get(item.tokens()).unwrap_or(&[]);
            let Some((first, last)) = tokens.first().zip(tokens.last()) else {
                continue;
            };
            if item.has(mark::START | mark::PAUSE) || word.class == WordClass::And {
                denied = 0;
            }
            let is_negated = denied > 0 && word.class >= WordClass::Word;
            denied = match word.class {
                WordClass::Negator => DENIED_WORDS,
                _ if is_negated && word.importance >= DENIED_IMPORTANCE => 0,
                _ => denied.saturating_sub(1),
            };
            let is_capitalised = item.has(mark::CAPITAL) && !item.has(mark::START);
            self.words.push(Occurrence {
                id: item.word,
                key: if word.has_paraphrases() {
                    word.family()
                } else {
                    word.key
                },
                bytes: first.source().start..last.source().end,
                importance: word.importance,
                class: word.class,
                is_name: word.class >= WordClass::Word
                    && (is_capitalised || word.is_name() || !word.is_known),
                is_negated,
            });
        }
        Ok(())
    }

    /// The text that was last read.
    pub fn text(&self) -> &str {
        self.sentence.text()
    }

    /// What the model knows of one of its words.
    pub fn word(&self, occurrence: &Occurrence) -> &Word {
        &self.scorer.words()[occurrence.id]
    }

    /// The sum of the directions of the words that were last read, each with the weight that the
    /// caller gives to its place.
    pub fn pool(&self, weights: impl Iterator<Item = (usize, f32)>) -> Result<(Direction, f32)> {
        let parts = weights.map(|(at, weight)| (&*self.word(&self.words[at]).direction, weight));
        Ok(kernel::blend(&memory::collect(parts)?))
    }

    /// The vector of the text that was last read: its [pooled](Self::pool) words, and beside them
    /// an encoder's vector.
    pub fn embed(&self, weights: impl Iterator<Item = (usize, f32)>) -> Result<Vector> {
        let (own, length) = self.pool(weights)?;
        let Some((encoder, _)) = &self.encoder else {
            return Ok(Vector::of_blocks([(own, length)]).0);
        };
        let effort = &mut Effort {
            threads: 1,
            tick: &mut |_| Ok(()),
        };
        let embeddings = encoder.embed(&[unmasked(self.text())], effort)?;
        let components = encoder.centred(&embeddings[0]);
        let blocks = Vec::from_iter(components.chunks(kernel::DIMENSION).map(kernel::direction));
        let whole = blocks.iter().map(|it| it.1 * it.1).sum::<f32>().sqrt();
        let share =
            BESIDE_ENCODER * whole * english_share(self.words.iter().map(|it| self.word(it)));
        Ok(Vector::of_blocks([(own, share)].into_iter().chain(blocks)).0)
    }
}

/// A masked text without its placeholders, which would be an unknown word to an encoder.
fn unmasked(text: &str) -> String {
    text.replace(variables::PLACEHOLDER, "")
}
