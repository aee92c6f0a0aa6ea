//! A sentence encoder that the user has imported: texts in, vectors out.
//!
//! A stored encoder is a set of named *parts*: its [`Config`], its tokeniser and its weights. A vector
//! depends on its text alone, never on the batch or the thread that made it.

mod calibration;
mod config;
mod embedding;
mod recent;
#[cfg_attr(not(feature = "encoder"), path = "unavailable.rs")]
mod transformer;

pub(crate) use config::{Prefixes, Role};
pub(crate) use embedding::Embedding;
pub(crate) use recent::RECENT_TEXTS;

use crate::Result;
use crate::runtime::memory;
use calibration::Calibration;
use config::Config;
use parking_lot::Mutex;
use recent::{Embeddings, Recent};
use smallvec::smallvec;
use std::collections::hash_map::Entry;
use std::path::Path;
use transformer::Transformer;
use xxhash_rust::xxh3::Xxh3;

/// About so many bytes of text are tokenised and shared among the threads at a time.
const WAVE_BYTES: usize = 128 << 10;

/// Reads the part of a name.
pub(crate) type PartReader<'a> = dyn FnMut(&str) -> Result<Vec<u8>> + 'a;
/// Stores a part.
pub(crate) type PartWriter<'a> = dyn FnMut(&str, &[u8]) -> Result<()> + 'a;

/// The means of a job that encodes.
pub(crate) struct Effort<'a> {
    pub threads: usize,
    /// Called many times a second with the number of texts that are done. An error ends the job.
    pub tick: &'a mut dyn FnMut(usize) -> Result<()>,
}

/// A stretch of a text that the model takes at once.
struct TokenisedPassage {
    /// The place of its text.
    text: usize,
    tokens: usize,
    vector: Vec<f32>,
}

pub(crate) struct Encoder {
    config: Config,
    transformer: Transformer,
    calibration: Calibration,
    /// A hash of the parts that decide its vectors.
    identity: i64,
    recent: Mutex<Recent>,
}

impl Encoder {
    pub fn load(read: &mut PartReader<'_>) -> Result<Self> {
        let mut encoder = Self::uncalibrated(read)?;
        encoder.calibration = Calibration::parse(&read(calibration::PART)?, encoder.dimension())?;
        Ok(encoder)
    }

    fn uncalibrated(read: &mut PartReader<'_>) -> Result<Self> {
        let mut hash = Xxh3::new();
        let read = &mut |name: &str| read(name).inspect(|bytes| hash.update(bytes));
        let config = Config::parse(&read(config::PART)?)?;
        Ok(Self {
            transformer: Transformer::load(&config, read)?,
            config,
            calibration: Calibration::default(),
            identity: hash.digest() as i64,
            recent: Mutex::default(),
        })
    }

    /// Quantises and calibrates the model in a sentence-transformers folder, and describes it.
    /// `read` must give back what `write` was given.
    pub fn import(
        folder: &Path,
        prefixes: Prefixes<Option<&str>>,
        (write, read): (&mut PartWriter<'_>, &mut PartReader<'_>),
        effort: &mut Effort<'_>,
    ) -> Result<String> {
        transformer::convert(folder, prefixes, write, &mut || (effort.tick)(0))?;
        let encoder = Self::uncalibrated(read)?;
        let calibration = Calibration::fit(|texts| encoder.embed(texts, effort))?;
        write(calibration::PART, &calibration.to_json())?;
        Ok(encoder.config.to_string())
    }

    pub fn dimension(&self) -> usize {
        self.config.width
    }

    /// Vectors are comparable only if their encoders have the same identity.
    pub fn identity(&self) -> i64 {
        self.identity
    }

    /// How alike two texts are, from 0 to 1, on a scale that is the same for every model.
    pub fn similarity(&self, a: &Embedding, b: &Embedding) -> f64 {
        self.grade(a.cosine(b))
    }

    /// The [`similarity`](Self::similarity) that a cosine stands for.
    pub fn grade(&self, cosine: f32) -> f64 {
        self.calibration.grade(cosine).into()
    }

    /// The components of a vector, less what the model gives to every text.
    pub fn centred(&self, embedding: &Embedding) -> Vec<f32> {
        let pairs = embedding.components().zip(&self.calibration.mean);
        pairs.map(|(own, mean)| own - mean).collect()
    }

    /// About the cosine of the [`centred`](Self::centred) vectors of two texts of this similarity.
    pub fn centred_cosine(&self, similarity: f64) -> f32 {
        let common: f32 = self.calibration.mean.iter().map(|x| x * x).sum();
        (self.calibration.cosine(similarity as f32) - common) / (1.0 - common).max(1e-3)
    }

    /// One vector for each text: the mean of its passages', each weighed by its length.
    pub fn embed(
        &self,
        texts: &[impl AsRef<str>],
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Embedding>> {
        memory::collect(
            self.embed_as(texts, Role::Query, effort)?
                .into_iter()
                .flatten(),
        )
    }

    /// The vectors of each text. A text that repeats, or came lately, is not encoded again.
    pub fn embed_as(
        &self,
        texts: &[impl AsRef<str>],
        role: Role,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Embeddings>> {
        let keys = memory::collect(texts.iter().map(|text| recent::key(text.as_ref(), role)))?;
        let (mut found, mut new) = (foldhash::HashMap::default(), Vec::new());
        for (&key, text) in keys.iter().zip(texts) {
            memory::reserve_key(&mut found)?;
            if let Entry::Vacant(entry) = found.entry(key)
                && entry
                    .insert(self.recent.lock().get(key).unwrap_or_default())
                    .is_empty()
            {
                memory::push(&mut new, text.as_ref())?;
            }
        }
        self.for_each_text(&new, role, effort, |text, passages| {
            let vectors = match role {
                Role::Query => smallvec![mean(passages)],
                Role::Passage => passages
                    .iter()
                    .map(|it| Embedding::of(&it.vector))
                    .collect(),
            };
            found.insert(recent::key(text, role), vectors);
        })?;
        self.recent.lock().keep(&found)?;
        memory::collect(keys.iter().map(|key| found[key].clone()))
    }

    /// Shows `take` each text in turn, with its passages. Every text has at least one.
    fn for_each_text(
        &self,
        mut texts: &[&str],
        role: Role,
        effort: &mut Effort<'_>,
        mut take: impl FnMut(&str, &[TokenisedPassage]),
    ) -> Result<()> {
        let mut done = 0;
        while !texts.is_empty() {
            let mut bytes = 0;
            let fits = texts.iter().take_while(|text| {
                let is_within = bytes < WAVE_BYTES;
                bytes += text.len() + 16;
                is_within
            });
            let wave = &texts[..fits.count()];
            memory::headroom((4 * bytes + 8 * wave.len() * self.dimension()).min(1 << 30))?;
            let tick = &mut || (effort.tick)(done);
            let passages = self.transformer.encode(wave, role, effort.threads, tick)?;
            passages
                .chunk_by(|a, b| a.text == b.text)
                .for_each(|own| take(wave[own[0].text], own));
            (texts, done) = (&texts[wave.len()..], done + wave.len());
        }
        Ok(())
    }
}

fn mean(passages: &[TokenisedPassage]) -> Embedding {
    let mut sum = vec![0.0; passages[0].vector.len()];
    for passage in passages {
        let terms = sum.iter_mut().zip(&passage.vector);
        terms.for_each(|(sum, x)| *sum += x * passage.tokens as f32);
    }
    Embedding::of(&sum)
}

/// The token ids of each text by the tokeniser in a model's folder, to compare with its makers'.
#[cfg(all(feature = "encoder", feature = "internals"))]
pub fn token_ids(folder: &Path, texts: &[&str]) -> Result<Vec<Vec<u32>>> {
    transformer::token_ids(folder, texts)
}
