//! Texts that so many rows have that each starts as a topic of its own.
//!
//! In the graph a text is one node however many rows have it, and would join whatever is nearest.

use super::partition::Tick;
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::{DocumentReader, PLACEHOLDER};
use crate::lexicon::word::Word;
use crate::lexicon::word_lists::WordClass;
use crate::runtime::memory;

/// The fewest rows of a template. Outside a log it must also have one in `COMMON` of all rows.
const REPEATED: u32 = 8;
const COMMON: usize = 50;
/// A table without variables is a log only if it has at most this many repeated texts.
const FEW: usize = 100;
const PERSONAL: [&str; 10] = [
    "i", "me", "my", "you", "your", "we", "our", "please", "i'm", "thanks",
];
const REVERSING: [&str; 6] = ["dis", "un", "de", "in", "non", "im"];
const OPPOSITES: [[&str; 2]; 3] = [["up", "down"], ["on", "off"], ["in", "out"]];

pub(super) struct Templates {
    /// For each text.
    pub is_template: Vec<bool>,
    /// Whether machines wrote most rows. Then a template is an event, not one wording of a theme.
    is_log: bool,
}

impl Templates {
    pub fn new(texts: &TopicTexts, min_size: usize, tick: Tick<'_>) -> Result<Self> {
        let (mut personal, mut variable, mut repeated, mut templates) = (0, 0, 0, 0);
        for (text, &copies) in (0..).zip(&texts.copies) {
            tick()?;
            let source = texts.source(text);
            let is_personal = |word: &str| PERSONAL.iter().any(|it| it.eq_ignore_ascii_case(word));
            let is_personal = source.ends_with('?') || source.split_whitespace().any(is_personal);
            personal += usize::from(is_personal) * copies as usize;
            variable += usize::from(source.contains(PLACEHOLDER)) * copies as usize;
            repeated += usize::from(copies >= REPEATED) * copies as usize;
            templates += usize::from(copies >= REPEATED);
        }
        let rows = texts.rows();
        let is_log = 6 * personal < rows
            && (3 * variable > rows && 2 * repeated > rows
                || 10 * repeated > 9 * rows && templates <= FEW);
        let least = match is_log {
            true => min_size.clamp(3, REPEATED as usize),
            false => (rows / COMMON).max(REPEATED as usize),
        };
        let is_template = texts.copies.iter().map(|&copies| copies as usize >= least);
        Ok(Self {
            is_template: memory::collect(is_template)?,
            is_log,
        })
    }

    /// Whether two templates may share a topic. Opposites may not, and in a log only those may
    /// that differ in nothing but names.
    pub fn may_merge(
        &self,
        reader: &mut DocumentReader,
        texts: &TopicTexts,
        pair: [u32; 2],
    ) -> Result<bool> {
        let mut words = |text| {
            reader.read(texts.source(text))?;
            memory::collect(
                reader
                    .words
                    .iter()
                    .take(64)
                    .map(|it| reader.word(it).clone()),
            )
        };
        let (a, b) = (words(pair[0])?, words(pair[1])?);
        let [only_a, only_b] = [(&a, &b), (&b, &a)].map(|(own, other)| {
            Vec::from_iter(own.iter().filter(|x| other.iter().all(|y| x.key != y.key)))
        });
        let is_negated = only_a
            .iter()
            .chain(&only_b)
            .any(|word| word.class == WordClass::Negator);
        let is_event = |word: &&Word| word.class.is_content() && word.is_known && !word.is_name();
        if self.is_log && (is_negated || only_a.iter().chain(&only_b).any(is_event)) {
            return Ok(false);
        }
        let is_reversed = |x: &str, y: &str| {
            REVERSING
                .iter()
                .any(|prefix| x.strip_prefix(prefix) == Some(y))
                || OPPOSITES.contains(&[x, y])
        };
        let mut pairs = only_a
            .iter()
            .flat_map(|x| only_b.iter().map(move |y| (x, y)));
        let has_antonyms = pairs.any(|(x, y)| {
            let (first, second) = (x.spelling.as_str(), y.spelling.as_str());
            x.opposes(y) == Some(true) || is_reversed(first, second) || is_reversed(second, first)
        });
        // `Where is my parcel` and `My parcel has not come` differ by more than the negation.
        let is_denial = is_negated && only_a.len() + only_b.len() <= 2;
        Ok(!has_antonyms && !is_denial)
    }
}
