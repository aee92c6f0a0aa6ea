//! The duplicate measure itself: a pair is as alike as its least alike passage.

use super::features::{self, FEATURES};
use super::findings::Findings;
use super::links::{Links, Node};
use super::{conflicts, head, parses};
use crate::lexicon::kernel::Direction;
use crate::lexicon::{Glossary, Paraphrases};
use crate::reading::{self, Class, Item, Items, Pooled, Reading, Words, mark, passages};
use crate::text::{Hyphens, Key, MAX_DOCUMENT_TOKENS, Sentence};
use crate::{Measure, Prepared};
use std::ops::ControlFlow;

/// The score from which two texts are merged, unless the user chooses another.
pub const DEFAULT_THRESHOLD: f64 = 0.8;

/// Texts whose pooled vectors have a lower cosine than this are not looked at any closer,
/// unless one is so short that a single slip or spelt-out number could be the cause.
const UNRELATED: f32 = 0.3;
const SHORT: usize = 5;
/// The score of texts that have the same sentences, but not in the same order or number.
const REORDERED: f64 = 0.99;
/// After a passage that scores under this, the others are not looked at.
const HOPELESS: f64 = 0.01;

/// A text as the duplicate measure sees it.
#[derive(Debug, Clone)]
pub struct Text {
    pub(crate) reading: Reading,
    roles: Option<Box<[parses::Role]>>,
}

impl Text {
    /// The direction of the sum of its word vectors, for finding candidates.
    ///
    /// It is the same in every process with the same model, whatever the paraphrases.
    #[doc(hidden)]
    #[inline]
    pub fn pooled(&self) -> &Direction {
        &self.reading.pooled.direction
    }

    /// Whether the user's vocabulary lists any of its words.
    #[doc(hidden)]
    #[inline]
    pub fn has_paraphrases(&self) -> bool {
        self.reading.has_mentions()
    }
}

/// A part of each text, which stand for each other.
pub(super) struct Passage<'a> {
    pub items: [&'a [Item]; 2],
    parses: Option<[&'a [parses::Role]; 2]>,
    /// The cosine of the two sums of word vectors.
    pub pooled: f32,
}

/// The score of texts that are too far apart for a closer look.
#[inline]
fn screen(pooled: f32, items: [&[Item]; 2]) -> Option<f64> {
    let is_unrelated = pooled < UNRELATED && items[0].len().min(items[1].len()) > SHORT;
    is_unrelated.then(|| HOPELESS * f64::from(pooled))
}

/// The duplicate measure.
#[derive(Debug, Default, Clone)]
pub struct Judge {
    pub(crate) words: Words,
}

impl Judge {
    /// A judge for which these paraphrases are full matches.
    pub fn new(paraphrases: Paraphrases) -> Self {
        Self::with_glossary(paraphrases.into())
    }

    pub(crate) fn with_glossary(glossary: Glossary) -> Self {
        Self {
            words: Words::new(glossary),
        }
    }

    /// The paraphrases in use.
    pub fn paraphrases(&self) -> &Paraphrases {
        self.words.paraphrases()
    }

    /// A key for each of a text's words, which its inflections and most of its synonyms share.
    #[doc(hidden)]
    pub fn keys(&self, text: &Text) -> impl Iterator<Item = Key> {
        text.reading.families(&self.words)
    }

    /// The cosine of the pooled vectors, with `b` put in `a`'s words where the paraphrases allow.
    #[doc(hidden)]
    #[inline]
    pub fn pooled_cosine(&self, a: &Text, b: &Text) -> f32 {
        a.reading.cosine(&b.reading, &self.words)
    }

    /// The keys of a text's numbers and codes, whatever their spelling. Two texts of which each has
    /// one that the other lacks score under one half.
    #[doc(hidden)]
    pub fn numbers(&self, text: &Text) -> impl Iterator<Item = Key> {
        text.reading.figures(&self.words)
    }

    /// What the head sees of the passage whose vectors differ most, for fitting it. Nothing if the
    /// score needs no head.
    #[doc(hidden)]
    pub fn features(&self, a: &Prepared<Text>, b: &Prepared<Text>) -> Option<[f32; FEATURES]> {
        let texts = match a.fingerprint.cmp(&b.fingerprint) {
            std::cmp::Ordering::Less => [&a.text, &b.text],
            std::cmp::Ordering::Equal => return None,
            std::cmp::Ordering::Greater => [&b.text, &a.text],
        };
        let (mut found, mut least) = (None, f32::MAX);
        self.for_each_passage(texts, |passage| {
            if passage.pooled < least {
                least = passage.pooled;
                found = screen(passage.pooled, passage.items).is_none().then(|| {
                    self.examine(passage, |links, findings| {
                        features::measure(links, findings, passage.pooled)
                    })
                });
            }
            ControlFlow::Continue(())
        });
        found
    }

    /// Visits the passages in which two texts differ, until `visit` breaks.
    #[inline]
    pub(super) fn for_each_passage(
        &self,
        texts: [&Text; 2],
        mut visit: impl FnMut(&Passage<'_>) -> ControlFlow<()>,
    ) {
        let readings = texts.map(|text| &text.reading);
        let reworded = Reading::reworded(&self.words, readings);
        let readings = reworded.as_ref().map_or(readings, |it| it.each_ref());
        let whole = readings.map(|reading| &reading.items[..]);
        for runs in passages::differing(&self.words, whole) {
            let flow = if (0..2).all(|side| passages::length(&runs[side]) == whole[side].len()) {
                let parses = texts[0].roles.as_deref().zip(texts[1].roles.as_deref());
                visit(&Passage {
                    items: whole,
                    parses: parses.filter(|_| reworded.is_none()).map(Into::into),
                    pooled: readings[0].pooled.cosine(&readings[1].pooled),
                })
            } else {
                let items = [0, 1].map(|side| gather(whole[side], &runs[side]));
                if reading::fingerprint(&self.words, &items[0])
                    == reading::fingerprint(&self.words, &items[1])
                {
                    continue;
                }
                let [a, b] = items.each_ref().map(|items| Pooled::of(&self.words, items));
                visit(&Passage {
                    items: [&items[0], &items[1]],
                    parses: None,
                    pooled: a.cosine(&b),
                })
            };
            if flow.is_break() {
                return;
            }
        }
    }

    #[inline]
    pub(super) fn examine<T>(
        &self,
        passage: &Passage<'_>,
        then: impl FnOnce(&Links<'_>, &Findings) -> T,
    ) -> T {
        let (mut links, mut findings) = (Links::default(), Findings::default());
        links.fill(&self.words, passage.items);
        conflicts::find(&mut links, passage.parses, &mut findings);
        then(&links, &findings)
    }

    #[inline]
    fn verdict(&self, passage: &Passage<'_>) -> f64 {
        screen(passage.pooled, passage.items).unwrap_or_else(|| {
            self.examine(passage, |links, findings| {
                let probability =
                    head::probability(&features::measure(links, findings, passage.pooled));
                ceiling(links, findings)
                    .map_or(probability, |ceiling| squeeze(probability, ceiling))
            })
        })
    }
}

/// The items of some runs, as if they were a text of their own.
fn gather(items: &[Item], runs: &passages::Runs) -> Items {
    let mut gathered: Items = runs
        .iter()
        .flat_map(|run| &items[run.clone()])
        .copied()
        .collect();
    if let Some(first) = gathered.first_mut() {
        first.marks = first.marks & !(mark::PAUSE | mark::GLUED) | mark::START;
    }
    gathered
}

/// What the score must stay under, whatever the head thinks.
fn ceiling(links: &Links<'_>, findings: &Findings) -> Option<f64> {
    let is_unread = |node: &Node| node.class == Class::Opaque && node.link.is_none();
    let has_own_figure = |side: usize| {
        let (a, b) = links.from(side);
        let is_missing = |node: &Node| b.iter().all(|other| other.word.figure != node.word.figure);
        a.iter()
            .any(|node| node.class == Class::Number && !node.is_matched() && is_missing(node))
    };
    match links
        .sides
        .each_ref()
        .map(|side| side.iter().any(is_unread))
    {
        _ if !findings.clashes.is_empty() || has_own_figure(0) && has_own_figure(1) => Some(0.5),
        [true, true] => Some(0.5),
        [false, false] => None,
        _ => Some(DEFAULT_THRESHOLD),
    }
}

/// Squeezes the top of the range under `ceiling`, keeping the order of scores.
fn squeeze(probability: f64, ceiling: f64) -> f64 {
    let knee = ceiling - 0.15;
    probability.min(knee + (probability - knee) * 0.14 / (1.0 - knee))
}

impl Measure for Judge {
    type Text = Text;

    const HYPHENS: Hyphens = Hyphens::Split;
    const MAX_TOKENS: usize = MAX_DOCUMENT_TOKENS;

    #[inline]
    fn analyse(&mut self, sentence: &Sentence) -> Text {
        let reading = Reading::of(&mut self.words, sentence);
        Text {
            roles: parses::roles(sentence, &reading.items),
            reading,
        }
    }

    #[inline]
    fn prepare(&mut self, sentence: &Sentence) -> Prepared<Text> {
        let text = self.analyse(sentence);
        Prepared {
            fingerprint: text.reading.fingerprint,
            text,
        }
    }

    fn compare(&self, a: &Text, b: &Text) -> f64 {
        let (x, y) = (&a.reading, &b.reading);
        if x.is_written_as(y) {
            return 1.0;
        }
        if x.items.is_empty() || y.items.is_empty() {
            return 0.0;
        }
        if let Some(score) = screen(self.pooled_cosine(a, b), [&x.items, &y.items]) {
            return score;
        }
        let mut least = None;
        self.for_each_passage([a, b], |passage| {
            let score = self.verdict(passage).min(least.unwrap_or(1.0));
            least = Some(score);
            if score < HOPELESS {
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
