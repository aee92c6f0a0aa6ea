//! Scores raw texts with a measure, keeping the words and texts that recur within a fixed budget.

use super::fusion::Fusion;
use super::{Measure, NoStore, Prepared, Store, in_order, prepare_at, sentence_for};
use crate::Result;
use crate::encoder::Embedding;
use crate::formats::annotation::{self, Input};
use crate::runtime::allowance::{Allowance, check_room_to_compare};
use crate::runtime::prefetch::prefetch;
use crate::text::Sentence;
use xxhash_rust::xxh3::xxh3_128;

/// The most bytes that the caches of one comparer, or of all those of a connection, may hold.
pub(crate) const BUDGET: usize = 64 << 20;
/// What a prepared text is taken to cost for each token, in the largest of the measures.
const BYTES_PER_TOKEN: usize = 80;

/// A measure with its caches: texts in, score out.
///
/// ```
/// use sts::{Comparer, align::Aligner};
///
/// let mut comparer = Comparer::new(Aligner::default());
/// assert_eq!(comparer.score("He bought a car.", "He purchased an automobile.")?, 1.0);
/// # Ok::<(), sts::Error>(())
/// ```
pub struct Comparer<M: Measure> {
    measure: M,
    input: Input,
    /// Past half as many bytes of words, or of texts, that cache starts afresh.
    budget: usize,
    sentences: [Sentence; 2],
    /// Whether each of the last pair had to be prepared.
    were_new: [bool; 2],
    seen: Seen,
    places: foldhash::HashMap<u128, usize>,
    texts: Vec<Prepared<M::Text>>,
    text_bytes: usize,
    /// Those of the current pair that are not kept.
    fresh: [Option<Prepared<M::Text>>; 2],
    allowance: Allowance,
}

/// A place in [`Comparer::texts`] or [`Comparer::fresh`]. Prepared texts are too large to pass around.
enum Held {
    Kept(usize),
    Fresh(usize),
}

/// A text that is kept, or else one that has been tokenised, with its hash if it is to be kept.
enum Found {
    Kept(usize),
    New(Option<u128>),
}

impl<M: Measure> Comparer<M> {
    /// A comparer that recognises annotated JSON.
    pub fn new(measure: M) -> Self {
        Self::with_input(measure, Input::Auto)
    }

    /// A comparer that reads its texts as `input` says.
    pub fn with_input(measure: M, input: Input) -> Self {
        Self {
            measure,
            input,
            budget: BUDGET,
            sentences: [sentence_for::<M>(), sentence_for::<M>()],
            were_new: [false; 2],
            seen: Seen::default(),
            places: Default::default(),
            texts: Vec::new(),
            text_bytes: 0,
            fresh: [None, None],
            allowance: Allowance::default(),
        }
    }

    /// Scores two texts. Fails if one is over the limits or is broken annotated JSON.
    pub fn score(&mut self, a: &str, b: &str) -> Result<f64> {
        self.score_with([a, b], &NoStore)
    }

    /// Scores two texts with a backend's words in `store`.
    #[inline]
    pub(crate) fn score_with(&mut self, texts: [&str; 2], store: &dyn Store) -> Result<f64> {
        let (measure, [a, b]) = self.prepare_pair(texts)?;
        measure.fetch(store, &a.text, &b.text)?;
        Ok(measure.score(a, b))
    }

    /// Scores two texts with the help of an encoder. `vectors` is asked for theirs if they are needed.
    pub(crate) fn score_fused(
        &mut self,
        texts: [&str; 2],
        fusion: &Fusion<M>,
        vectors: impl FnOnce() -> Result<Vec<Embedding>>,
    ) -> Result<f64> {
        let mut failure = None;
        let (measure, [a, b]) = self.prepare_pair(texts)?;
        let score = in_order(a, b, |a, b| {
            let vectors = vectors().map_err(|error| failure = Some(error));
            vectors.map_or(0.0, |it| {
                fusion.compare(measure, [a, b], [&it[0], &it[1]], 0.0)
            })
        });
        failure.map_or(Ok(score), Err)
    }

    #[inline(always)]
    fn prepare_pair(&mut self, texts: [&str; 2]) -> Result<(&mut M, [&Prepared<M::Text>; 2])> {
        self.make_room();
        let a = self
            .find(texts[0], 0)
            .map_err(|error| error.at("argument 1"))?;
        let b = self
            .find(texts[1], 1)
            .map_err(|error| error.at("argument 2"))?;
        check_room_to_compare(texts.map(str::len))?;
        let (a, b) = (self.hold(a, 0), self.hold(b, 1));
        let pair = [a, b].map(|held| match held {
            Held::Kept(place) => &self.texts[place],
            Held::Fresh(side) => self.fresh[side].as_ref().expect("just prepared"),
        });
        Ok((&mut self.measure, pair))
    }

    /// Reads two texts for work on the [`measure`](Self::measure) itself, if memory allows that.
    pub(crate) fn read_pair(&mut self, texts: [&str; 2], input: Input) -> Result<[Sentence; 2]> {
        let mut sentences = [sentence_for::<M>(), sentence_for::<M>()];
        for (i, sentence) in sentences.iter_mut().enumerate() {
            let read = annotation::read(texts[i], input, M::HYPHENS, sentence);
            read.map_err(|error| error.at(format_args!("argument {}", i + 1)))?;
        }
        let tokens = sentences[0].len() + sentences[1].len();
        let bytes = 12 * (texts[0].len() + texts[1].len()) + 1200 * tokens;
        self.allowance.spend_beside(bytes, self.measure.bytes())?;
        check_room_to_compare(texts.map(str::len)).map(|()| sentences)
    }

    /// How it reads its texts.
    pub(crate) fn input(&self) -> Input {
        self.input
    }

    /// The measure itself. What it prepares is good until the next call on this comparer.
    pub fn measure(&mut self) -> &mut M {
        self.make_room();
        &mut self.measure
    }

    /// Keeps its caches within so many bytes from now on.
    pub(crate) fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
        self.make_room();
    }

    #[inline]
    fn make_room(&mut self) {
        let too_many_words = self.measure.bytes() > self.budget / 2;
        if too_many_words {
            self.measure.forget();
        }
        if too_many_words || self.text_bytes > self.budget / 2 {
            (self.places, self.texts, self.text_bytes) = Default::default();
        }
    }

    /// Both texts are tokenised before either is prepared, which hides the wait for their words.
    #[inline]
    fn find(&mut self, source: &str, side: usize) -> Result<Found> {
        let hash = xxh3_128(source.as_bytes());
        // In a scan of distinct texts, this one is read while its bit in `seen` loads.
        let is_scan = std::mem::take(&mut self.were_new[side]);
        if is_scan {
            self.seen.prefetch(hash as usize);
            self.read(source, side)?;
        }
        // Keeping a text costs about as much as preparing it, so it is kept when it comes a third time.
        let recurring = self.seen.insert(hash as usize).then_some(hash);
        if let Some(&place) = recurring.and_then(|hash| self.places.get(&hash)) {
            return Ok(Found::Kept(place));
        }
        if !is_scan {
            self.read(source, side)?;
        }
        self.were_new[side] = true;
        let cached = self.measure.bytes().max(size_of_val(&*self.texts));
        self.allowance.spend_on_text(source.len(), cached)?;
        Ok(Found::New(recurring))
    }

    fn read(&mut self, source: &str, side: usize) -> Result<()> {
        annotation::read(source, self.input, M::HYPHENS, &mut self.sentences[side])?;
        self.measure.prefetch(&self.sentences[side]);
        Ok(())
    }

    #[inline]
    fn hold(&mut self, found: Found, side: usize) -> Held {
        let sentence = &self.sentences[side];
        match found {
            Found::Kept(place) => Held::Kept(place),
            Found::New(None) => {
                prepare_at(&mut self.measure, sentence, &mut self.fresh[side]);
                Held::Fresh(side)
            }
            Found::New(Some(hash)) => {
                self.text_bytes +=
                    size_of::<Prepared<M::Text>>() + (sentence.len() + 1) * BYTES_PER_TOKEN;
                self.places.insert(hash, self.texts.len());
                self.texts.push(self.measure.prepare(sentence));
                Held::Kept(self.texts.len() - 1)
            }
        }
    }
}

/// Counts recent hashes up to two, in two bits of a word. It is emptied before false hits grow common.
struct Seen {
    bits: Vec<u64>,
    count: usize,
}

impl Default for Seen {
    fn default() -> Self {
        Self {
            bits: vec![0; Self::WORDS],
            count: 0,
        }
    }
}

impl Seen {
    const WORDS: usize = 1 << 13;

    #[inline]
    fn prefetch(&self, hash: usize) {
        prefetch(&self.bits[hash / 64 % Self::WORDS]);
    }

    /// Counts a hash, and tells whether it has come twice before.
    #[inline]
    fn insert(&mut self, hash: usize) -> bool {
        let word = hash / 64 % Self::WORDS;
        let [once, twice] = [hash, hash >> 24].map(|bits| 1 << (bits % 64));
        if self.bits[word] & once != 0 {
            let before = self.bits[word];
            self.bits[word] |= twice;
            return before & twice != 0;
        }
        self.count += 1;
        if self.count > Self::WORDS * 4 {
            self.bits.fill(0);
            self.count = 0;
        }
        self.bits[word] |= once;
        false
    }
}
