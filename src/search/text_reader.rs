//! Reads texts one at a time, for a caller that keeps a cache of their words.

use crate::Result;
use crate::formats::annotation::{self, Input};
use crate::measures::score::Scorer;
use crate::measures::{Measure, sentence_for};
use crate::runtime::allowance::Allowance;
use crate::text::Sentence;

/// Past this many bytes of words, such a cache starts afresh.
pub(super) const CACHE_BYTES: usize = 16 << 20;

pub(super) struct TextReader {
    /// The last text, as the built-in model takes it.
    pub sentence: Sentence,
    allowance: Allowance,
}

impl Default for TextReader {
    fn default() -> Self {
        Self {
            sentence: sentence_for::<Scorer>(),
            allowance: Allowance::default(),
        }
    }
}

impl TextReader {
    /// A text, unless it is blank. Fails if there is no room to analyse it beside `cached` bytes.
    pub fn read(
        &mut self,
        source: &[u8],
        input: Input,
        cached: usize,
    ) -> Result<Option<&Sentence>> {
        self.allowance.spend_on_text(source.len(), cached)?;
        annotation::read_bytes(source, input, Scorer::HYPHENS, &mut self.sentence)?;
        Ok((!self.sentence.fingerprint().is_blank()).then_some(&self.sentence))
    }
}
