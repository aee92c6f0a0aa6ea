//! Scores raw texts with a measure, keeping the words and texts that recur within a fixed budget.

use super::{Measure, NoStore, Prepared, Store, sentence_for};
use crate::Result;
use crate::formats::annotation::{self, Input};
use crate::runtime::allowance::{Allowance, check_room_to_compare};
use crate::text::{Sentence, check_size};
use xxhash_rust::xxh3::xxh3_128;

/// Past this many bytes of words, or of texts, that cache starts afresh.
const BUDGET: usize = 32 << 20;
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
    sentence: Sentence,
    seen: Seen,
    places: foldhash::HashMap<u128, usize>,
    texts: Vec<Prepared<M::Text>>,
    text_bytes: usize,
    /// Those of the current pair that are not kept.
    fresh: Vec<Prepared<M::Text>>,
    allowance: Allowance,
}

/// A place in [`Comparer::texts`] or [`Comparer::fresh`]. Prepared texts are too large to pass around.
enum Held {
    Kept(usize),
    Fresh(usize),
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
            sentence: sentence_for::<M>(),
            seen: Seen::default(),
            places: Default::default(),
            texts: Vec::new(),
            text_bytes: 0,
            fresh: Vec::new(),
            allowance: Allowance::default(),
        }
    }

    /// Scores two texts. Fails if one is over the limits or is broken annotated JSON.
    pub fn score(&mut self, a: &str, b: &str) -> Result<f64> {
        self.score_bytes(a.as_bytes(), b.as_bytes(), &NoStore)
    }

    /// Scores two texts that may hold invalid UTF-8, with a backend's words in `store`.
    #[inline]
    pub fn score_bytes(&mut self, a: &[u8], b: &[u8], store: &dyn Store) -> Result<f64> {
        self.make_room();
        self.fresh.clear();
        let lengths = [a.len(), b.len()];
        let a = self.hold(a).map_err(|error| error.at("argument 1"))?;
        let b = self.hold(b).map_err(|error| error.at("argument 2"))?;
        check_room_to_compare(lengths)?;
        let [a, b] = [a, b].map(|held| match held {
            Held::Kept(place) => &self.texts[place],
            Held::Fresh(place) => &self.fresh[place],
        });
        self.measure.fetch(store, &a.text, &b.text)?;
        Ok(self.measure.score(a, b))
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
    pub fn input(&self) -> Input {
        self.input
    }

    /// The measure itself. What it prepares is good until the next call on this comparer.
    pub fn measure(&mut self) -> &mut M {
        self.make_room();
        &mut self.measure
    }

    #[inline]
    fn make_room(&mut self) {
        let too_many_words = self.measure.bytes() > BUDGET;
        if too_many_words {
            self.measure.forget();
        }
        if too_many_words || self.text_bytes > BUDGET {
            self.places.clear();
            self.texts.clear();
            self.text_bytes = 0;
        }
    }

    #[inline]
    fn hold(&mut self, source: &[u8]) -> Result<Held> {
        check_size(source.len())?;
        let hash = xxh3_128(source);
        // A text is kept only when it comes again, so a scan of distinct texts allocates little.
        let recurs = self.seen.insert(hash as usize);
        if recurs && let Some(&place) = self.places.get(&hash) {
            return Ok(Held::Kept(place));
        }
        annotation::read_bytes(source, self.input, M::HYPHENS, &mut self.sentence)?;
        let cached = self.measure.bytes().max(size_of_val(&*self.texts));
        self.allowance.spend_on_text(source.len(), cached)?;
        let list = if recurs {
            &mut self.texts
        } else {
            &mut self.fresh
        };
        let place = list.len();
        list.push(self.measure.prepare(&self.sentence));
        if !recurs {
            return Ok(Held::Fresh(place));
        }
        self.text_bytes +=
            size_of::<Prepared<M::Text>>() + (self.sentence.len() + 1) * BYTES_PER_TOKEN;
        self.places.insert(hash, place);
        Ok(Held::Kept(place))
    }
}

/// A set of recent hashes, one bit each, that is emptied before false hits grow common.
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

    /// Adds a hash, and tells whether it was there.
    #[inline]
    fn insert(&mut self, hash: usize) -> bool {
        let (word, bit) = (hash / 64 % Self::WORDS, 1 << (hash % 64));
        if self.bits[word] & bit != 0 {
            return true;
        }
        self.count += 1;
        if self.count > Self::WORDS * 4 {
            self.bits.fill(0);
            self.count = 0;
        }
        self.bits[word] |= bit;
        false
    }
}
