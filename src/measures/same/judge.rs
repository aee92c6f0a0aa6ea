//! The duplicate measure itself: a pair is as alike as its least alike passage.

use super::adjustment::{Adjustment, Evidence};
use super::costs::{self, CostModel};
use super::excerpt::Excerpt;
use super::linker::frames::KnownFrames;
use super::rules::parses;
use super::verdict::{HOPELESS, Passage, Verdict, screen};
use crate::analysis::{Analysis, passages};
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::{Glossary, Paraphrases};
use crate::measures::prepare_anew;
use crate::text::{Hyphens, MAX_DOCUMENT_TOKENS, Sentence};
use crate::{Measure, Prepared};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

/// The score of texts that have the same sentences, but not in the same order.
const REORDERED: f64 = 0.99;

/// A text as the duplicate measure sees it.
#[derive(Debug, Clone, Default)]
pub struct Text {
    pub(crate) reading: Analysis,
    roles: Option<Box<[parses::ParseRole]>>,
    pub(super) frames: KnownFrames,
    /// The first excerpt that left much out. Under a footer or in a form, every pair needs the same.
    excerpt: OnceLock<Box<Excerpt>>,
}

/// The duplicate measure.
#[derive(Debug, Clone)]
pub struct Judge {
    pub(crate) words: WordCache,
    /// What the user's own verdicts have changed.
    pub(crate) adjustment: Option<Arc<Adjustment>>,
    pub(super) costs: &'static CostModel,
}

impl Default for Judge {
    fn default() -> Self {
        Self::with_glossary(Glossary::default())
    }
}

impl Judge {
    /// A judge for which these paraphrases are full matches.
    pub fn new(paraphrases: Paraphrases) -> Self {
        Self::with_glossary(paraphrases.into())
    }

    pub(crate) fn with_glossary(glossary: Glossary) -> Self {
        Self {
            words: WordCache::new(glossary),
            adjustment: None,
            costs: &costs::BUILT_IN,
        }
    }

    /// The paraphrases in use.
    pub fn paraphrases(&self) -> &Paraphrases {
        self.words.paraphrases()
    }

    /// What an [`Adjustment`] would be given of each passage. Nothing if none can change the score.
    pub(crate) fn evidence(&self, a: &Prepared<Text>, b: &Prepared<Text>) -> Vec<Evidence> {
        self.of_passages(a, b, |verdict| verdict.evidence(self.costs))
    }

    /// Something of each passage, unless the score needs no network.
    pub(super) fn of_passages<T>(
        &self,
        a: &Prepared<Text>,
        b: &Prepared<Text>,
        take: impl Fn(&Verdict<'_, '_>) -> T,
    ) -> Vec<T> {
        let mut found = Vec::new();
        let [x, y] = if a.fingerprint < b.fingerprint {
            [a, b]
        } else {
            [b, a]
        };
        if x.fingerprint == y.fingerprint || self.at_a_glance(&x.text, &y.text).is_some() {
            return found;
        }
        self.for_each_passage([&x.text, &y.text], |passage| {
            if passage.screen().is_some() {
                found.clear();
                return ControlFlow::Break(());
            }
            found.push(passage.examine(&self.words, &take));
            ControlFlow::Continue(())
        });
        found
    }

    /// The score of a pair that needs no closer look.
    #[inline]
    fn at_a_glance(&self, a: &Text, b: &Text) -> Option<f64> {
        let (x, y) = (&a.reading, &b.reading);
        if x.is_written_as(y) {
            return Some(1.0);
        }
        if x.items.is_empty() || y.items.is_empty() {
            return Some(0.0);
        }
        screen(x.cosine(y, &self.words), [&x.items, &y.items])
    }

    /// Visits the passages in which two texts differ, until `visit` breaks.
    #[inline]
    pub(crate) fn for_each_passage(
        &self,
        texts: [&Text; 2],
        mut visit: impl FnMut(&Passage<'_>) -> ControlFlow<()>,
    ) {
        let readings = texts.map(|text| &text.reading);
        let reworded = Analysis::reworded(&self.words, readings);
        let readings = reworded.as_ref().map_or(readings, |it| it.each_ref());
        let whole = readings.map(|reading| &reading.items[..]);
        for runs in passages::differing(&self.words, whole) {
            let flow = if (0..2).all(|side| passages::length(&runs[side]) == whole[side].len()) {
                let parses = texts[0].roles.as_deref().zip(texts[1].roles.as_deref());
                visit(&Passage {
                    items: whole,
                    parses: parses.filter(|_| reworded.is_none()).map(Into::into),
                    frames: texts.map(|text| reworded.is_none().then_some(&text.frames)),
                    pooled: readings.map(|reading| &reading.pooled),
                })
            } else {
                let mut spare = [None, None];
                let [own, other] = &mut spare;
                let [a, b] = [(0, own), (1, other)].map(|(side, spare)| {
                    let known = reworded.is_none().then_some(&texts[side].excerpt);
                    Excerpt::find(&self.words, whole[side], &runs[side], known, spare)
                });
                if a.fingerprint == b.fingerprint {
                    continue;
                }
                visit(&Passage {
                    items: [&a.items, &b.items],
                    parses: None,
                    frames: [Some(&a.frames), Some(&b.frames)],
                    pooled: [&a.pooled, &b.pooled],
                })
            };
            if flow.is_break() {
                return;
            }
        }
    }
}

impl Measure for Judge {
    type Text = Text;

    const HYPHENS: Hyphens = Hyphens::Split;
    const MAX_TOKENS: usize = MAX_DOCUMENT_TOKENS;

    fn analyse(&mut self, sentence: &Sentence) -> Text {
        self.prepare(sentence).text
    }

    fn prepare(&mut self, sentence: &Sentence) -> Prepared<Text> {
        prepare_anew(self, sentence)
    }

    fn prepare_in(&mut self, sentence: &Sentence, place: &mut Prepared<Text>) {
        let text = &mut place.text;
        text.reading.replace(&mut self.words, sentence);
        (text.frames, text.excerpt) = Default::default();
        text.roles = parses::roles(sentence, &text.reading.items);
        place.fingerprint = text.reading.fingerprint;
    }

    #[inline]
    fn prefetch(&self, sentence: &Sentence) {
        self.words.prefetch(sentence);
    }

    fn compare(&self, a: &Text, b: &Text) -> f64 {
        self.compare_from(a, b, 0.0)
    }

    fn compare_from(&self, a: &Text, b: &Text, enough: f64) -> f64 {
        if let Some(score) = self.at_a_glance(a, b) {
            return score;
        }
        let mut least = None;
        self.for_each_passage([a, b], |passage| {
            let adjustment = self.adjustment.as_deref();
            let examined =
                || passage.examine(&self.words, |it| it.score(self.costs, adjustment, enough));
            let score = passage
                .screen()
                .unwrap_or_else(examined)
                .min(least.unwrap_or(1.0));
            least = Some(score);
            if score < HOPELESS.max(enough) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        least.unwrap_or(REORDERED)
    }

    fn bytes(&self) -> usize {
        self.words.bytes()
    }

    fn forget(&mut self) {
        self.words.clear();
    }
}
