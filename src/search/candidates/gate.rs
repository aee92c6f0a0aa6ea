//! The odds that two short texts match under `sts_same`, judged by their outlines.
//!
//! That measure needs a reason for every difference, so what counts is the words that one text
//! lacks and has nothing in place of. This takes a small part of the time of the measure itself.
//!
//! The weights are those of a logistic regression of matches against near misses, which
//! `resources/build/same/gate.py` fits. They only choose and order the pairs that are scored.

use crate::measures::same::Manner;
use crate::search::sketch::outline::{MOST_OUTLINED, Outline, WordOutline};
use crate::search::sketch::term::WeightedTerm;

pub(crate) const FEATURES: usize = 17;
/// One for each of the [`features`].
const WEIGHTS: [f32; FEATURES] = include!("../../../resources/same/gate.json");

/// Two words are as good as unrelated from the first [`WordOutline::distance`] up, and close from
/// the second down.
const DISTANCES: [f32; 2] = [25.6, 11.2];
/// The share of a word's gap that a close word in its place fills.
const FILLED: f32 = 0.75;

/// What the words that only one text has, and that nothing may stand for, leave open.
#[derive(Default)]
struct Gaps {
    sums: [f32; 2],
    squares: f32,
    /// How many of them are firm.
    firm: f32,
    /// The part of the sums for which the other text has a close word anywhere.
    echoed: f32,
}

/// The places of the bits that are set.
#[inline(always)]
fn places(mut set: u32) -> impl Iterator<Item = usize> {
    const _: () = assert!(MOST_OUTLINED <= u32::BITS as usize);
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        place
    })
}

/// From 0 to 1.
#[inline(always)]
fn likeness(distance: u32) -> f32 {
    ((DISTANCES[0] - distance as f32) * (1.0 / (DISTANCES[0] - DISTANCES[1]))).clamp(0.0, 1.0)
}

/// The weight that two sorted lists share, and a bit for each term of each that the other lacks.
#[inline(always)]
fn unshared(a: &[WeightedTerm], b: &[WeightedTerm]) -> (u32, [u32; 2]) {
    let mut sets = [a, b].map(|terms| ((1_u64 << terms.len()) - 1) as u32);
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        let is_shared = u32::from(x.word() == y.word());
        sets = [sets[0] ^ (is_shared << i), sets[1] ^ (is_shared << j)];
        shared += is_shared * x.weight();
        i += usize::from(x.word() <= y.word());
        j += usize::from(y.word() <= x.word());
    }
    (shared, sets)
}

/// The words among the `unshared` ones of a text that `whole` may be written together from, if any.
#[inline(always)]
fn parts(whole: WordOutline, text: Outline<'_>, unshared: u32) -> u32 {
    let (mut parts, mut spelt) = (0_u32, 0);
    for at in places(unshared) {
        let letters = text.word(at).letters();
        let is_part = u32::from((letters != 0) & (letters & !whole.letters() == 0));
        parts |= is_part << at;
        spelt |= is_part * letters;
    }
    parts * u32::from((parts.count_ones() > 1) & (spelt == whole.letters()))
}

impl Gaps {
    #[inline(always)]
    fn of(texts: [Outline<'_>; 2], unshared: [u32; 2]) -> Self {
        let mut open = unshared;
        for i in places(unshared[0]) {
            for j in places(unshared[1]) {
                let is_filled = u32::from(texts[0].word(i).may_stand_for(texts[1].word(j)));
                open = [open[0] & !(is_filled << i), open[1] & !(is_filled << j)];
            }
        }
        for side in 0..2 {
            for at in places(unshared[side]) {
                let parts = parts(texts[side].word(at), texts[1 - side], unshared[1 - side]);
                open[side] &= !(u32::from(parts != 0) << at);
                open[1 - side] &= !parts;
            }
        }
        let mut gaps = Self::default();
        for side in 0..2 {
            let (own, other) = (texts[side], texts[1 - side]);
            for at in places(open[side]) {
                let (word, mut rival, mut nearest) = (own.word(at), u64::BITS, u64::BITS);
                for j in 0..other.terms.len() {
                    let distance = word.distance(other.word(j));
                    let is_shared = !unshared[1 - side] >> j & 1;
                    rival = rival.min(distance + is_shared * u64::BITS);
                    nearest = nearest.min(distance);
                }
                let share = 1.0 - FILLED * likeness(rival);
                let gap = share * own.terms[at].weight() as f32 / WeightedTerm::TYPICAL as f32;
                gaps.sums[side] += gap;
                gaps.squares += gap * gap;
                gaps.firm += share * f32::from(word.is_firm());
                gaps.echoed += gap * likeness(nearest);
            }
        }
        gaps
    }
}

/// The log-odds, up to a constant, for two texts whose signs differ in this many `bits`.
#[inline(always)]
pub(crate) fn log_odds(texts: [Outline<'_>; 2], bits: u32) -> f32 {
    let terms = features(texts, bits).into_iter().zip(WEIGHTS);
    terms.map(|(value, weight)| value * weight).sum()
}

#[inline(always)]
pub(crate) fn features(texts: [Outline<'_>; 2], bits: u32) -> [f32; FEATURES] {
    let (shared, unshared) = unshared(texts[0].terms, texts[1].terms);
    let gaps = Gaps::of(texts, unshared);
    let [a, b] = texts.map(|text| text.manner);
    let (either, one) = (Manner(a.0 | b.0), Manner(a.0 ^ b.0));
    let (length, is_formal) = (gaps.squares.sqrt(), f32::from(!either.has(Manner::SPEAKS)));
    [
        1.0,
        bits as f32 / 32.0,
        (shared as f32 / WeightedTerm::TYPICAL as f32).sqrt(),
        gaps.sums[0] + gaps.sums[1],
        length,
        gaps.sums[0].min(gaps.sums[1]),
        gaps.firm,
        gaps.echoed,
        is_formal,
        is_formal * length,
        one.has(Manner::SPEAKS).into(),
        f32::from(a.has(Manner::FRAMED)) + f32::from(b.has(Manner::FRAMED)),
        either.has(Manner::ASKS).into(),
        one.has(Manner::ASKS).into(),
        one.has(Manner::DENIES).into(),
        one.has(Manner::WANTED).into(),
        ((one.0 & Manner::FUNCTION_WORDS).count_ones() as f32).sqrt(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Measure;
    use crate::measures::same::Judge;
    use crate::search::methods::{Findable, Route};
    use crate::search::sketch::builder::SketchBuilder;
    use crate::search::sketch::store::SketchRecords;
    use crate::text::Sentence;

    /// What is left open between the two texts of `a | b`.
    fn gaps(case: &str) -> f32 {
        let (mut judge, mut builder) = (Judge::default(), SketchBuilder::default());
        let Route::Sketches(describe, _) = judge.route(Judge::DEFAULT_THRESHOLD, false) else {
            panic!("the search uses sketches");
        };
        let mut sketches = SketchRecords::default();
        for text in case.split(" | ") {
            let text = judge.analyse(&Sentence::plain(text, Judge::HYPHENS).unwrap());
            describe(&judge, &text, &mut builder);
            sketches.push(&builder.finish(), 0).unwrap();
        }
        let texts = [0, 1].map(|place| sketches.at(place).outline());
        let gaps = Gaps::of(texts, unshared(texts[0].terms, texts[1].terms).1);
        gaps.sums[0] + gaps.sums[1]
    }

    #[test]
    fn only_a_word_that_nothing_stands_for_leaves_a_gap() {
        for case in [
            "Hello, could you tell me the fare? | What is the fare?",
            "Abort the flight | Cancel the flights",
            "Ask at the Zorblat desk | Ask at the Zorbalt desk",
            "Mend the garden shed | Mend the gardenshed",
        ] {
            assert_eq!(gaps(case), 0.0, "{case}");
        }
        let (added, replaced) = (
            gaps("Mend the shed | Mend the garden shed"),
            gaps("Mend the piano | Mend the garden shed"),
        );
        assert!(0.5 < added && added < replaced, "{added} {replaced}");
    }
}
