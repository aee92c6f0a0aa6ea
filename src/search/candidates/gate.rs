//! The odds that two short texts match under `sts_same`, judged by their outlines.
//!
//! That measure needs a reason for every difference, so what counts is the words that one text
//! lacks and has nothing in place of. A logistic regression first guesses those from the headers of
//! the two sketches. For the few pairs that it passes, a small network then reads the outlines.
//!
//! `resources/build/same/gate.py` fits both to tell matches from near misses. They only choose and
//! order the pairs that are scored.

use crate::learn::network::{Activation, hidden_sums};
use crate::measures::same::Manner;
use crate::search::sketch::gaps::Gaps;
use crate::search::sketch::outline::Outline;
use crate::search::sketch::store::{StoredSketch, word_place};
use crate::search::sketch::term::WeightedTerm;

pub(crate) const HEADER_FEATURES: usize = 6;
pub(crate) const FEATURES: usize = 30;
const UNITS: usize = 16;

/// JSON arrays of numbers are also Rust ones. The first has a weight for each header feature. The
/// second has the units' biases, their weights for each feature, and then their weights in the result.
const HEADER_WEIGHTS: [f32; HEADER_FEATURES] = include!("../../../resources/same/gate-header.json");
static WEIGHTS: [[f32; UNITS]; FEATURES + 2] = include!("../../../resources/same/gate.json");

/// Weights are rounded to this, for a [`WeightedWords`].
const STEP: u32 = WeightedTerm::TYPICAL / 4;

/// The weight of each bit in a sketch's Bloom filter of words, as a plane for each binary digit.
/// Counting bits then gives about the weight that another filter shares.
#[derive(Clone, Copy)]
pub(crate) struct WeightedWords<'a> {
    pub sketch: StoredSketch<'a>,
    planes: [[u64; 2]; 3],
    /// In typical words: the sketch's weight, and what makes the planes add up to that.
    weight: f32,
    scale: f32,
}

impl<'a> WeightedWords<'a> {
    #[inline]
    pub fn of(sketch: StoredSketch<'a>) -> Self {
        let (mut planes, mut total) = ([[0; 2]; 3], 0);
        for &term in sketch.terms().iter().filter(|_| sketch.is_outlined()) {
            let steps = ((term.weight() + STEP / 2) / STEP).clamp(1, 7);
            let (half, bit) = word_place(term);
            for (digit, plane) in planes.iter_mut().enumerate() {
                plane[half] |= u64::from(steps >> digit & 1) << bit;
            }
            total += steps;
        }
        Self {
            sketch,
            planes,
            weight: weight(sketch),
            scale: weight(sketch) / total.max(1) as f32,
        }
    }

    /// The log-odds by the headers alone, for signs that differ in this many `bits`.
    #[inline(always)]
    pub fn log_odds(&self, other: StoredSketch<'_>, bits: u32) -> f32 {
        let terms = self.features(other, bits).into_iter().zip(HEADER_WEIGHTS);
        terms.map(|(value, weight)| value * weight).sum()
    }

    #[inline(always)]
    pub fn features(&self, other: StoredSketch<'_>, bits: u32) -> [f32; HEADER_FEATURES] {
        let [ones, twos, fours] = self.planes.map(|plane| other.words_among(plane));
        let shared = (ones + 2 * twos + 4 * fours) as f32 * self.scale;
        let heavier = if weight(other) > self.weight {
            weight(other)
        } else {
            self.weight
        };
        let is_formal = f32::from(self.sketch.are_formal(other));
        [
            1.0,
            bits as f32 / 32.0,
            shared.sqrt(),
            heavier - shared,
            is_formal,
            is_formal * (heavier - shared),
        ]
    }
}

/// In typical words.
#[inline(always)]
fn weight(sketch: StoredSketch<'_>) -> f32 {
    sketch.weight() / WeightedTerm::TYPICAL as f32
}

/// The log-odds, up to a constant, for two texts whose signs differ in this many `bits`.
#[inline(always)]
pub(crate) fn log_odds(texts: [Outline<'_>; 2], bits: u32) -> f32 {
    let (output, hidden) = WEIGHTS.split_last().expect("the weights have rows");
    let inputs = (1..).zip(features(texts, bits));
    Activation::Relu.weigh(hidden_sums(hidden, inputs), output)
}

#[inline(always)]
pub(crate) fn features(texts: [Outline<'_>; 2], bits: u32) -> [f32; FEATURES] {
    let gaps = Gaps::of(texts);
    let [a, b] = texts.map(|text| text.manner);
    let (either, one) = (Manner(a.0 | b.0), Manner(a.0 ^ b.0));
    let [p, q] = [a, b].map(|own| (one.0 & own.0 & Manner::FUNCTION_WORDS).count_ones());
    let is_denial_recast =
        (gaps.has_privative[0] != gaps.has_privative[1]) & Manner(a.0 & b.0).has(Manner::DENIES);
    [
        bits as f32 / 32.0,
        gaps.shared.sqrt(),
        gaps.sums[0] + gaps.sums[1],
        gaps.sums[0].min(gaps.sums[1]),
        gaps.squares.sqrt(),
        gaps.widest,
        gaps.firm,
        gaps.nouns,
        gaps.light,
        gaps.echoed,
        gaps.rivalled,
        gaps.open[0].min(gaps.open[1]) as f32,
        gaps.open[0].max(gaps.open[1]) as f32,
        f32::from(gaps.open == [0, 0]),
        gaps.filled as f32,
        gaps.respelt as f32,
        f32::from(!either.has(Manner::SPEAKS)),
        one.has(Manner::SPEAKS).into(),
        either.has(Manner::FRAMED).into(),
        one.has(Manner::FRAMED).into(),
        either.has(Manner::ASKS).into(),
        one.has(Manner::ASKS).into(),
        either.has(Manner::DENIES).into(),
        one.has(Manner::DENIES).into(),
        f32::from(is_denial_recast),
        f32::from(gaps.has_privative != [false; 2]),
        one.has(Manner::WANTED).into(),
        p.min(q) as f32,
        p.max(q) as f32,
        (a.0 & b.0 & Manner::FUNCTION_WORDS).count_ones() as f32,
    ]
}
