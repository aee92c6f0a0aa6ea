//! Many sketches, laid out so that most are dismissed by their signs and header alone, and how close two of them are.

use super::outline::{Outline, WORD_SIZE};
use super::quantiser::{self, Bits};
use super::term::{WeightedTerm, shared_weight};
use super::{MOST_TERMS, Sketch};
use crate::error::{Result, invalid};
use crate::measures::same::Manner;
use crate::runtime::memory;
use crate::runtime::prefetch::prefetch;

/// A body holds the terms, and then either an outline or these 32-bit words, which tell which
/// components are large.
const LARGE: usize = size_of::<Bits>() / size_of::<u32>();
/// How fast the distance of two texts' signs grows as a middling cosine falls.
pub(crate) const BITS_PER_COSINE: f32 = 110.0;
/// Long texts all point much the same way, so between these numbers of terms their words take over.
const LONG: [f32; 2] = [16.0, 64.0];

/// In a header's weight, the marks of an outline, and of one in which someone speaks or asks.
const OUTLINED: u16 = 1 << 14;
const CASUAL: u16 = 1 << 15;
const _: () = assert!(MOST_TERMS * 255 < OUTLINED as usize);

/// How closeness is made up, for one measure.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ClosenessWeights {
    /// What it takes off the cosine if two short texts share no word. One weighty word in common
    /// gives a high cosine, and seldom a match.
    pub(crate) unshared: f32,
    /// The same for two long texts.
    pub(crate) long_unshared: f32,
    /// Added over the number of terms, since one word that differs moves a short text far.
    pub(crate) brevity: f32,
}

impl ClosenessWeights {
    /// The two weights for a text of this many terms.
    #[inline(always)]
    fn at(self, terms: u8) -> (f32, f32) {
        let long = ((f32::from(terms) - LONG[0]) / (LONG[1] - LONG[0])).clamp(0.0, 1.0);
        let unshared = self.unshared + long * (self.long_unshared - self.unshared);
        (unshared, self.brevity / f32::from(terms.max(1)))
    }
}

/// What a first look needs of a sketch besides its signs.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
pub(crate) struct SketchHeader {
    /// A Bloom filter (Bloom, 1970) of its words, with one bit for each.
    words: [u64; 2],
    body: u32,
    numbers: u32,
    /// For the owner of the store.
    pub link: u32,
    /// Below [`OUTLINED`], the weight of its terms.
    weight: u16,
    terms: u8,
    reworded: u8,
}

impl SketchHeader {
    /// The header of a sketch, whose body it adds to `bodies`.
    #[inline]
    fn new(sketch: &Sketch, link: u32, bodies: &mut Vec<WeightedTerm>) -> Result<Self> {
        let (terms, body) = (sketch.terms(), bodies.len() as u32);
        memory::reserve(bodies, LARGE + terms.len() + sketch.outline.len())?;
        bodies.extend_from_slice(terms);
        match sketch.has_outline() {
            true => bodies.extend_from_slice(&sketch.outline),
            false => {
                bodies.extend(bytemuck::cast::<_, [u32; LARGE]>(sketch.vector[1]).map(WeightedTerm))
            }
        }
        let mut words = [0; 2];
        for (half, bit) in terms.iter().copied().map(word_place) {
            words[half] |= 1 << bit;
        }
        let manner = Manner(sketch.outline.first().map_or(0, |word| word.0));
        let is_casual = manner.has(Manner::SPEAKS | Manner::ASKS);
        Ok(Self {
            words,
            body,
            numbers: sketch.numbers,
            link,
            weight: sketch.weight() as u16
                | (u16::from(sketch.has_outline()) * OUTLINED)
                | (u16::from(is_casual) * CASUAL),
            terms: terms.len() as u8,
            reworded: sketch.reworded,
        })
    }

    /// False if the text certainly lacks the word.
    #[inline]
    pub fn may_have(&self, term: WeightedTerm) -> bool {
        let (half, bit) = word_place(term);
        self.words[half] >> bit & 1 == 1
    }
}

/// The half of a header's Bloom filter that has a word's bit, and which bit.
#[inline(always)]
pub(crate) fn word_place(term: WeightedTerm) -> (usize, u32) {
    ((term.word() / 64 % 2) as usize, term.word() % 64)
}

/// Sketches by place, with the signs side by side for a scan of all.
#[derive(Default)]
pub(crate) struct SketchStore {
    pub signs: Vec<Bits>,
    pub headers: Vec<SketchHeader>,
    bodies: Vec<WeightedTerm>,
}

/// Sketches by place, with the signs and header of each in one cache line for reads at random.
#[derive(Default)]
pub(crate) struct SketchRecords {
    records: Vec<SketchRecord>,
    bodies: Vec<WeightedTerm>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct SketchRecord(Bits, SketchHeader);

/// A sketch in a store.
#[derive(Clone, Copy)]
pub(crate) struct StoredSketch<'a> {
    pub signs: &'a Bits,
    pub header: &'a SketchHeader,
    bodies: &'a [WeightedTerm],
}

impl SketchStore {
    pub fn len(&self) -> usize {
        self.headers.len()
    }

    /// The bytes of the bodies, those that no sketch uses any more included.
    pub fn body_bytes(&self) -> usize {
        size_of_val(&*self.bodies)
    }

    /// Puts a sketch at a place that is in use, or at the next.
    #[inline]
    pub fn put(&mut self, place: usize, sketch: &Sketch, link: u32) -> Result<()> {
        memory::reserve(&mut self.signs, 1)?;
        memory::reserve(&mut self.headers, 1)?;
        let (signs, header) = (
            sketch.vector[0],
            SketchHeader::new(sketch, link, &mut self.bodies)?,
        );
        if place < self.len() {
            (self.signs[place], self.headers[place]) = (signs, header);
        } else {
            self.signs.push(signs);
            self.headers.push(header);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn at(&self, place: u32) -> StoredSketch<'_> {
        StoredSketch {
            signs: &self.signs[place as usize],
            header: &self.headers[place as usize],
            bodies: &self.bodies,
        }
    }
}

impl SketchRecords {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn reserve(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.records, more)
    }

    pub fn push(&mut self, sketch: &Sketch, link: u32) -> Result<()> {
        let header = SketchHeader::new(sketch, link, &mut self.bodies)?;
        memory::push(&mut self.records, SketchRecord(sketch.vector[0], header))
    }

    /// Moves the sketches of `other` to the end.
    pub fn append(&mut self, other: &mut Self) -> Result<()> {
        if u32::try_from(self.bodies.len() + other.bodies.len()).is_err() {
            return Err(invalid!("too many words for one search; search in parts"));
        }
        (other.records.iter_mut()).for_each(|record| record.1.body += self.bodies.len() as u32);
        memory::append(&mut self.records, &mut other.records)?;
        memory::append(&mut self.bodies, &mut other.bodies)
    }

    /// Keeps the sketches at `places`, in that order.
    pub fn arrange(&mut self, places: impl Iterator<Item = usize> + Clone) -> Result<()> {
        if !places.clone().eq(0..self.len()) {
            self.records = memory::collect(places.map(|place| self.records[place]))?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn prefetch(&self, place: u32) {
        prefetch(&self.records[place as usize]);
    }

    #[inline(always)]
    pub fn at(&self, place: u32) -> StoredSketch<'_> {
        let (SketchRecord(signs, header), bodies) = (&self.records[place as usize], &self.bodies);
        StoredSketch {
            signs,
            header,
            bodies,
        }
    }
}

impl<'a> StoredSketch<'a> {
    #[inline(always)]
    pub fn terms(self) -> &'a [WeightedTerm] {
        &self.bodies[self.header.body as usize..][..self.term_count()]
    }

    #[inline(always)]
    fn term_count(self) -> usize {
        self.header.terms.into()
    }

    /// About how many of its words another Bloom filter has.
    #[inline(always)]
    pub fn words_among(self, [low, high]: [u64; 2]) -> u32 {
        (self.header.words[0] & low).count_ones() + (self.header.words[1] & high).count_ones()
    }

    #[inline(always)]
    pub fn is_outlined(self) -> bool {
        self.header.weight & OUTLINED != 0
    }

    #[inline(always)]
    fn body(self) -> &'a [WeightedTerm] {
        let rest = match self.is_outlined() {
            true => 1 + WORD_SIZE * self.term_count(),
            false => LARGE,
        };
        &self.bodies[self.header.body as usize..][..self.term_count() + rest]
    }

    /// The outline of a sketch that [has one](Self::is_outlined).
    #[inline(always)]
    pub fn outline(self) -> Outline<'a> {
        let (terms, rest) = self.body().split_at(self.term_count());
        Outline {
            manner: Manner(rest[0].0),
            terms,
            words: &rest[1..].as_chunks().0[..terms.len()],
        }
    }

    /// Which components are large, if it has no outline.
    #[inline(always)]
    fn large(self) -> Bits {
        let large = &self.bodies[self.header.body as usize + self.term_count()..][..LARGE];
        bytemuck::cast(std::array::from_fn::<_, LARGE, _>(|at| large[at].0))
    }

    /// The weight of all its terms.
    #[inline(always)]
    pub fn weight(self) -> f32 {
        (self.header.weight % OUTLINED).max(1).into()
    }

    /// Whether nobody speaks or asks in either of two outlined texts.
    #[inline(always)]
    pub fn are_formal(self, other: Self) -> bool {
        (self.header.weight | other.header.weight) & CASUAL == 0
    }

    pub fn body_bytes(self) -> usize {
        size_of_val(self.body())
    }

    #[inline(always)]
    pub fn prefetch_header(self) {
        prefetch(&self.signs[0]);
        prefetch(&self.header.words[0]);
    }

    #[inline(always)]
    pub fn prefetch_body(self) {
        let body = self.body();
        (body.iter().step_by(64 / size_of::<WeightedTerm>())).for_each(prefetch);
        prefetch(&body[body.len() - 1]);
    }

    /// Whether one of the two may have all the numbers of the other.
    #[inline(always)]
    pub fn numbers_agree(self, other: Self) -> bool {
        let [a, b] = [self.header.numbers, other.header.numbers];
        (a & b == a) | (a & b == b)
    }

    /// The vectors know nothing of the user's paraphrases, so may have missed this much.
    #[inline(always)]
    fn reworded(self, other: Self) -> f32 {
        f32::from(self.header.reworded.min(other.header.reworded)) / 255.0
    }

    /// About what closeness takes off the cosine, as bits to add to the Hamming distance of the signs.
    #[inline(always)]
    pub fn penalty_bits(self, other: Self, weights: ClosenessWeights) -> i32 {
        let [a, b] = [self.header, other.header];
        let overlap =
            (2 * self.words_among(b.words)) as f32 / f32::from((a.terms + b.terms).max(1));
        let (unshared, brevity) = weights.at(a.terms);
        let penalty = unshared * (1.0 - overlap) - brevity - self.reworded(other);
        (penalty * BITS_PER_COSINE) as i32
    }

    /// The estimated cosine, less a penalty for the words that the two do not share.
    #[inline(always)]
    pub fn closeness(self, other: Self, weights: ClosenessWeights) -> f32 {
        self.closeness_given(other, shared_weight(self.terms(), other.terms()), weights)
    }

    /// The same, for a caller that has a quicker way to the [`shared_weight`].
    #[inline(always)]
    pub fn closeness_given(self, other: Self, shared: u32, weights: ClosenessWeights) -> f32 {
        let (cosine, shared) = (self.cosine(other), shared as f32);
        let overlap = 0.5 * (shared / self.weight() + shared / other.weight());
        let (unshared, brevity) = weights.at(self.header.terms.min(other.header.terms));
        cosine + (1.0 - cosine).min(self.reworded(other)) - unshared * (1.0 - overlap) + brevity
    }

    #[inline(always)]
    pub fn cosine(self, other: Self) -> f32 {
        if self.is_outlined() | other.is_outlined() {
            return quantiser::cosine_of_signs(self.signs, other.signs);
        }
        quantiser::cosine([self.signs, &self.large()], [other.signs, &other.large()])
    }
}
