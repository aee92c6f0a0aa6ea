//! A row as the classifier sees it: one dense vector, and one sparse vector of TF-IDF weights.

use crate::Result;
use crate::documents::{BodyScratch, DocumentReader, RecurringText, Vector};
use crate::runtime::memory;
use crate::text::Key;

/// The most words of a text that are features, and the most that are also read as bigrams.
const WORDS: usize = 256;
const BIGRAMS: usize = 48;
/// The most numbers and ids of a text that are features.
const VARIABLES: usize = 8;
/// Parts a masked text from its variables. Masking leaves no such white space in a text.
const SEPARATOR: char = '\t';
/// The weight of a bigram or of a word as it is written, beside 1 for a typical lemma.
const DETAIL: f32 = 0.5;
/// The value of a variable. It takes no part in a similarity, but a correction can rest on it.
const VARIABLE: f32 = 0.3;
/// The power of a word's importance with which it counts in the dense vector.
const IMPORTANCE: f32 = 0.5;
/// The mean is taken as if there were this many more texts, all zero.
const SHRINKAGE: f32 = 20.0;
/// The weight of the sparse cosine, beside 1 for the dense one.
pub(super) const SPARSE: f32 = 0.5;

/// A masked text, followed by those of its variables that may tell labels apart, as `404` may.
pub(super) struct RowText<'a> {
    pub masked: &'a str,
    variables: &'a str,
}

impl<'a> RowText<'a> {
    /// Replaces `out` by the text of a row, with the variables that are `wanted`.
    pub fn write(
        reader: &mut DocumentReader,
        source: &[u8],
        wanted: impl Fn(Key) -> bool,
        out: &mut String,
    ) -> Result<()> {
        let (mut variables, mut count) = (String::new(), 0);
        reader.mask(source, out, |variable| {
            if count < VARIABLES && wanted(Key::of(variable)) {
                variables.push(SEPARATOR);
                variables.push_str(variable);
                count += 1;
            }
        })?;
        out.push_str(&variables);
        Ok(())
    }

    pub fn of(text: &'a str) -> Self {
        let (masked, variables) = text.split_once(SEPARATOR).unwrap_or((text, ""));
        Self { masked, variables }
    }

    pub fn variables(&self) -> impl Iterator<Item = Key> + use<'a> {
        self.variables.split_terminator(SEPARATOR).map(Key::of)
    }
}

/// A text before it is weighed against the others.
#[derive(Default)]
pub(super) struct RawFeatures {
    vector: Vector,
    terms: Vec<(Key, f32)>,
    variables: Vec<Key>,
}

/// What one thread needs to read texts.
pub(super) struct FeatureReader {
    pub reader: DocumentReader,
    scratch: BodyScratch,
}

impl FeatureReader {
    pub fn new(reader: DocumentReader) -> Self {
        Self {
            reader,
            scratch: BodyScratch::default(),
        }
    }

    /// Lets an encoder take at once the texts that are about to be read.
    pub fn foresee(
        &mut self,
        texts: &[&str],
        recurring: &RecurringText,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let body = |text: &&str| {
            memory::headroom(2 * text.len())?;
            Ok(recurring
                .body(RowText::of(text).masked, &mut self.scratch)?
                .to_owned())
        };
        self.reader.foresee(texts.iter().map(body), tick)
    }

    pub fn read(&mut self, text: &str, recurring: &RecurringText) -> Result<RawFeatures> {
        let text = RowText::of(text);
        self.reader
            .read(recurring.body(text.masked, &mut self.scratch)?)?;
        let words = &self.reader.words;
        let mut terms = Vec::with_capacity(3 * words.len().min(WORDS));
        let mut previous = Key(0);
        for (at, word) in words.iter().enumerate().take(WORDS) {
            let weight = word.importance.min(1.5).sqrt();
            terms.push((word.key, weight));
            terms.extend(word.is_negated.then_some((Key(!word.key.0), weight)));
            if at < BIGRAMS {
                let written = Key(self.reader.word(word).form.0.rotate_left(1));
                terms.extend([(previous.and(word.key), DETAIL), (written, DETAIL)]);
            }
            previous = word.key;
        }
        terms.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        terms.dedup_by_key(|term| term.0);

        let mut places =
            memory::collect(words.iter().enumerate().map(|(at, word)| (word.key, at)))?;
        places.sort_unstable();
        let weights = places.chunk_by(|a, b| a.0 == b.0).map(|uses| {
            let weight = words[uses[0].1].importance.powf(IMPORTANCE);
            (uses[0].1, weight * (uses.len() as f32).sqrt())
        });
        Ok(RawFeatures {
            vector: self.reader.embed(weights)?,
            terms,
            variables: text.variables().map(|key| key.and(key)).collect(),
        })
    }
}

#[derive(Default)]
pub(super) struct Features {
    /// Centred on the mean of the texts.
    pub vector: Vector,
    /// The numbers and values of its features. The first `terms` have unit length, if with the
    /// unknown ones, and the others are variables.
    pub values: Vec<(u32, f32)>,
    terms: usize,
    unknown_terms: usize,
    pub has_words: bool,
}

impl Features {
    pub fn terms(&self) -> &[(u32, f32)] {
        &self.values[..self.terms]
    }

    /// Whether three quarters of its terms are another's, as in one template with another name.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        let is_shared = |own: &&(u32, f32)| other.terms().iter().any(|it| it.0 == own.0);
        4 * self.terms().iter().filter(is_shared).count() >= 3 * (self.terms + self.unknown_terms)
    }
}

/// The features that some texts have, and what is usual among those.
pub(super) struct FeatureSpace {
    /// The number and the inverse document frequency of each feature.
    features: foldhash::HashMap<Key, (u32, f32)>,
    unknown_idf: f32,
    mean: (Vector, f32),
}

impl FeatureSpace {
    pub fn new<'a>(
        texts: impl Iterator<Item = &'a RawFeatures> + Clone,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let (mut features, mut count) = (foldhash::HashMap::default(), 0.0_f32);
        for text in texts.clone() {
            tick()?;
            for key in text
                .terms
                .iter()
                .map(|term| term.0)
                .chain(text.variables.iter().copied())
            {
                memory::reserve_key(&mut features)?;
                let next = features.len() as u32;
                features.entry(key).or_insert((next, 0.0_f32)).1 += 1.0;
            }
            count += 1.0;
        }
        let idf = |frequency: f32| ((count + 1.0) / (frequency + 0.5)).ln() + 1.0;
        features.values_mut().for_each(|it| it.1 = idf(it.1));
        // The mean of a few texts is mostly those texts, and is shrunk towards zero.
        let share = (count + SHRINKAGE).recip();
        let mean = Vector::sum(texts.map(|text| (&text.vector, share)))?;
        Ok(Self {
            features,
            unknown_idf: idf(1.0),
            mean,
        })
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }

    pub fn weigh(&self, raw: &RawFeatures) -> Result<Features> {
        let (mut values, mut square) = (Vec::new(), 0.0);
        memory::reserve(&mut values, raw.terms.len() + raw.variables.len())?;
        for (key, weight) in &raw.terms {
            let known = self.features.get(key);
            let value = weight * known.map_or(self.unknown_idf, |it| it.1);
            values.extend(known.map(|it| (it.0, value)));
            square += value * value;
        }
        values.iter_mut().for_each(|it| it.1 /= square.sqrt());
        let terms = values.len();
        let variables = raw
            .variables
            .iter()
            .filter_map(|key| self.features.get(key));
        values.extend(variables.map(|it| (it.0, VARIABLE)));
        let has_words = !raw.terms.is_empty();
        let mean = (&self.mean.0, -self.mean.1 * f32::from(has_words));
        let (vector, _) = Vector::sum([(&raw.vector, 1.0), mean].into_iter())?;
        Ok(Features {
            vector,
            values,
            terms,
            unknown_terms: raw.terms.len() - terms,
            has_words,
        })
    }
}
