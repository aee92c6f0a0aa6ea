//! What the words that only one of two outlines has leave open, if nothing may stand for them.

use super::outline::{MOST_OUTLINED, Outline};
use super::term::WeightedTerm;
use crate::text::set_bits;

/// Two words are as good as unrelated from the first distance of their signs up, and close from the
/// second down.
const DISTANCES: [f32; 2] = [25.6, 11.2];
/// The share of a word's gap that a close word in its place fills.
const FILLED: f32 = 0.75;

/// Weights are in typical words. A pair of values has one for each text.
#[derive(Default)]
pub(crate) struct Gaps {
    /// The weight of the words that both have, and how many of those they spell differently.
    pub shared: f32,
    pub respelt: u32,
    /// How many of the others something may stand for, and how many not.
    pub filled: u32,
    pub open: [u32; 2],
    /// The weight of the open words, less what a close word in their place fills.
    pub sums: [f32; 2],
    pub squares: f32,
    pub widest: f32,
    /// How many of them are firm, nouns and light, counted likewise.
    pub firm: f32,
    pub nouns: f32,
    pub light: f32,
    /// Whether one is a word such as `failed`, for which `not` and another word may stand.
    pub has_privative: [bool; 2],
    /// How many have a close word in their place.
    pub rivalled: f32,
    /// The part of the sums for which the other text has a close word anywhere.
    pub echoed: f32,
}

/// How one word stands to the words that only the other text has.
#[derive(Clone, Copy, Default)]
struct Rivals {
    /// In how many signs the closest agrees with it.
    agreement: u32,
    /// Those that have only letters of its own, and their letters. It may be those written together.
    parts: u32,
    letters: u32,
}

impl Rivals {
    #[inline(always)]
    fn meet(&mut self, own_letters: u32, (at, letters): (usize, u32), distance: u32) {
        let is_part = u32::from((letters != 0) & (letters & !own_letters == 0));
        self.agreement = self.agreement.max(u64::BITS - distance);
        self.parts |= is_part << at;
        self.letters |= is_part * letters;
    }

    /// The parts, if they make up a word with these letters.
    #[inline(always)]
    fn parts_of(self, letters: u32) -> u32 {
        self.parts * u32::from((self.parts.count_ones() > 1) & (self.letters == letters))
    }
}

/// From 0 to 1.
#[inline(always)]
fn likeness(distance: u32) -> f32 {
    ((DISTANCES[0] - distance as f32) * (1.0 / (DISTANCES[0] - DISTANCES[1]))).clamp(0.0, 1.0)
}

impl Gaps {
    #[inline(always)]
    pub fn of(texts: [Outline<'_>; 2]) -> Self {
        const _: () = assert!(MOST_OUTLINED <= u32::BITS as usize);
        let mut gaps = Self::default();
        let all = texts.map(|text| ((1_u64 << text.terms.len()) - 1) as u32);
        let shared = gaps.share(texts);
        let unshared = [all[0] & !shared[0], all[1] & !shared[1]];

        let mut rivals = [Rivals::default(); 2 * MOST_OUTLINED];
        let (rivals, mut filled) = (rivals.as_chunks_mut::<MOST_OUTLINED>().0, [0, 0]);
        for i in set_bits(unshared[0].into()) {
            let (x, mut own) = (texts[0].word(i), Rivals::default());
            for j in set_bits(unshared[1].into()) {
                let y = texts[1].word(j);
                let (is_filled, distance) = (u32::from(x.may_stand_for(y)), x.distance(y));
                filled = [filled[0] | is_filled << i, filled[1] | is_filled << j];
                own.meet(x.letters(), (j, y.letters()), distance);
                rivals[1][j].meet(y.letters(), (i, x.letters()), distance);
            }
            rivals[0][i] = own;
        }
        for side in 0..2 {
            for at in set_bits(unshared[side].into()) {
                let parts = rivals[side][at].parts_of(texts[side].word(at).letters());
                filled[side] |= u32::from(parts != 0) << at;
                filled[1 - side] |= parts;
            }
        }
        gaps.filled = filled[0].count_ones() + filled[1].count_ones();

        for side in 0..2 {
            let open = unshared[side] & !filled[side];
            gaps.open[side] = open.count_ones();
            for at in set_bits(open.into()) {
                let (word, rival) = (texts[side].word(at), u64::BITS - rivals[side][at].agreement);
                let others = set_bits(shared[1 - side].into()).map(|j| texts[1 - side].word(j));
                let nearest = others.fold(rival, |least, other| least.min(word.distance(other)));
                let share = 1.0 - FILLED * likeness(rival);
                let weight = texts[side].terms[at].weight() as f32 / WeightedTerm::TYPICAL as f32;
                let gap = share * weight;
                gaps.sums[side] += gap;
                gaps.squares += gap * gap;
                gaps.widest = if gap > gaps.widest { gap } else { gaps.widest };
                gaps.firm += share * f32::from(word.is_firm());
                gaps.nouns += share * f32::from(word.is_noun());
                gaps.light += share * f32::from(word.is_light());
                gaps.has_privative[side] |= word.is_privative();
                gaps.rivalled += likeness(rival);
                gaps.echoed += gap * likeness(nearest);
            }
        }
        gaps
    }

    /// Counts the terms that both texts have, and gives a bit for each of them in each text.
    #[inline(always)]
    fn share(&mut self, [a, b]: [Outline<'_>; 2]) -> [u32; 2] {
        let (mut i, mut j, mut sets, mut weight) = (0, 0, [0; 2], 0);
        while let (Some(x), Some(y)) = (a.terms.get(i), b.terms.get(j)) {
            let is_shared = u32::from(x.word() == y.word());
            sets = [sets[0] | is_shared << i, sets[1] | is_shared << j];
            weight += is_shared * x.weight();
            self.respelt += is_shared & u32::from(a.word(i).letters() != b.word(j).letters());
            i += usize::from(x.word() <= y.word());
            j += usize::from(y.word() <= x.word());
        }
        self.shared = weight as f32 / WeightedTerm::TYPICAL as f32;
        sets
    }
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
        let gaps = Gaps::of(texts);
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
