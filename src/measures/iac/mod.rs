//! Importance-aware compositional similarity (Mei, Islam and Milios, 2016).
//!
//! Equal lemmas cancel. The rest fill a matrix of word similarities from a [`Backend`], which
//! `compose` reduces to a score.

mod builtin;
mod compose;
mod lemma;
mod trigrams;
mod vectors;

pub use compose::Importance;
pub use lemma::Lemma;

use super::{Measure, Store};
use crate::Result;
use crate::lexicon::Vocabulary;
use crate::text::stopwords::{ENGLISH33, Stopwords};
use crate::text::{Hyphens, Key, Sentence, fold, is_clitic, lemma as lemma_of};
use builtin::Builtin;
use smallvec::SmallVec;
use std::cmp::Ordering;
use trigrams::Trigrams;
use vectors::Vectors;

/// Where word similarities come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    /// The cosine of the built-in model's vectors.
    Builtin,
    /// The cosine of vectors in a [`Store`].
    Vectors,
    /// The trigram method of Islam, Milios and Kešelj (2012), over counts in a [`Store`].
    Trigrams {
        /// The count of the commonest word.
        largest_count: u64,
    },
}

#[derive(Debug)]
enum Similarities {
    Builtin(Builtin),
    Vectors(Vectors),
    Trigrams(Trigrams),
}

/// The lemmas of a text's content words, with repeats, in the order of their keys.
pub type IacText = Vec<Lemma>;

type Unshared = SmallVec<[Lemma; 24]>;

/// The measure behind `sts_iac`.
#[derive(Debug)]
pub struct Iac {
    stopwords: Stopwords,
    importance: Option<Importance>,
    similarities: Similarities,
    /// The lemma of each form that is a content word.
    forms: Vocabulary<Option<Lemma>>,
    lemmas: Vocabulary<Box<str>>,
    spelling_bytes: usize,
}

impl Default for Iac {
    /// The paper's settings, over the built-in model.
    fn default() -> Self {
        Self::new(
            Backend::Builtin,
            Stopwords::from_lines(ENGLISH33),
            Some(Importance::default()),
        )
    }
}

impl Iac {
    /// Without `importance`, this is the paper's unweighted variant.
    pub(crate) fn new(
        backend: Backend,
        stopwords: Stopwords,
        importance: Option<Importance>,
    ) -> Self {
        let similarities = match backend {
            Backend::Builtin => Similarities::Builtin(Builtin::default()),
            Backend::Vectors => Similarities::Vectors(Vectors::default()),
            Backend::Trigrams { largest_count } => {
                Similarities::Trigrams(Trigrams::new(largest_count))
            }
        };
        Self {
            stopwords,
            importance,
            similarities,
            forms: Vocabulary::default(),
            lemmas: Vocabulary::default(),
            spelling_bytes: 0,
        }
    }

    /// One cell of the matrix: the similarity of two words' lemmas, stop words included.
    /// A text of several tokens is looked up whole, as some vector files hold phrases.
    pub(crate) fn word_similarity(
        &mut self,
        a: &Sentence,
        b: &Sentence,
        store: &dyn Store,
    ) -> Result<f64> {
        if a.is_empty() || b.is_empty() {
            return Ok(0.0);
        }
        let [x, y] = [a, b].map(|word| {
            let form = fold(word.text());
            let given = word.lemma(0).filter(|_| word.len() == 1);
            intern(
                &mut self.lemmas,
                &mut self.spelling_bytes,
                given.unwrap_or(&lemma_of(&form)),
            )
        });
        if x.key == y.key || a.fingerprint() == b.fingerprint() {
            return Ok(1.0);
        }
        self.fetch(store, &vec![x], &vec![y])?;
        let mut cell = [0.0];
        self.fill(&[x], &[y], &mut cell);
        Ok(cell[0])
    }

    /// One with the same settings that has learnt no words; none if its backend is in a [`Store`].
    pub(crate) fn fresh(&self) -> Option<Self> {
        matches!(self.similarities, Similarities::Builtin(_))
            .then(|| Self::new(Backend::Builtin, self.stopwords.clone(), self.importance))
    }

    fn fill(&self, rows: &[Lemma], columns: &[Lemma], matrix: &mut [f64]) {
        let pairs = rows
            .iter()
            .flat_map(|&x| columns.iter().map(move |&y| (x, y)));
        let cells = matrix.iter_mut().zip(pairs);
        match &self.similarities {
            Similarities::Builtin(model) => model.fill(rows, columns, matrix),
            Similarities::Vectors(vectors) => {
                cells.for_each(|(cell, (x, y))| *cell = vectors.similarity(x, y))
            }
            Similarities::Trigrams(counts) => {
                cells.for_each(|(cell, (x, y))| *cell = counts.similarity(x, y))
            }
        }
    }
}

fn intern(lemmas: &mut Vocabulary<Box<str>>, bytes: &mut usize, spelling: &str) -> Lemma {
    let key = Key::of(spelling);
    let id = lemmas.intern(key, || {
        *bytes += spelling.len().max(32);
        spelling.into()
    });
    Lemma { key, id }
}

/// Cancels equal lemmas one for one, and returns what is left of each text.
#[inline]
fn unshared(mut a: &[Lemma], mut b: &[Lemma]) -> [Unshared; 2] {
    let [mut only_a, mut only_b] = [Unshared::new(), Unshared::new()];
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b) {
        match x.key.cmp(&y.key) {
            Ordering::Equal => (a, b) = (rest_a, rest_b),
            Ordering::Less => {
                only_a.push(*x);
                a = rest_a;
            }
            Ordering::Greater => {
                only_b.push(*y);
                b = rest_b;
            }
        }
    }
    only_a.extend_from_slice(a);
    only_b.extend_from_slice(b);
    [only_a, only_b]
}

/// Divides the total of the matches by the harmonic mean of the two lengths.
fn scale(total: f64, a: &IacText, b: &IacText) -> f64 {
    total * (a.len() + b.len()) as f64 / (2 * a.len() * b.len()) as f64
}

impl Measure for Iac {
    type Text = IacText;

    const HYPHENS: Hyphens = Hyphens::Split;

    fn analyse(&mut self, sentence: &Sentence) -> IacText {
        let mut text = Vec::with_capacity(sentence.len());
        let in_run = self.stopwords.runs_in(sentence);
        let tokens = sentence.tokens().iter().enumerate();
        for (i, token) in tokens.filter(|&(i, _)| !in_run(i)) {
            let given = sentence.lemma(i);
            let key = given.map_or(token.key, |lemma| token.key.and(Key::of(lemma)));
            let id = self.forms.intern(key, || {
                let form = sentence.form(i);
                let stop = self.stopwords.contains(token.key) || is_clitic(form);
                (!stop && form.chars().any(char::is_alphanumeric)).then(|| {
                    let spelling = given.map_or_else(|| lemma_of(form), Into::into);
                    intern(&mut self.lemmas, &mut self.spelling_bytes, &spelling)
                })
            });
            text.extend(self.forms[id]);
        }
        if let Similarities::Builtin(model) = &mut self.similarities {
            model.learn(self.lemmas.words());
        }
        text.sort_unstable_by_key(|lemma| lemma.key);
        text
    }

    fn fetch(&mut self, store: &dyn Store, a: &IacText, b: &IacText) -> Result<()> {
        match &mut self.similarities {
            Similarities::Builtin(model) => {
                model.learn(self.lemmas.words());
                Ok(())
            }
            Similarities::Vectors(vectors) => {
                let mut lemmas = a.iter().chain(b);
                lemmas.try_for_each(|&lemma| vectors.fetch(store, lemma, &self.lemmas))
            }
            Similarities::Trigrams(counts) => {
                let [only_a, only_b] = unshared(a, b);
                counts.make_room();
                counts.fetch(store, &only_a, &only_b, &self.lemmas)?;
                counts.fetch(store, &only_b, &only_a, &self.lemmas)
            }
        }
    }

    fn compare(&self, a: &IacText, b: &IacText) -> f64 {
        if a.is_empty() || b.is_empty() {
            return 0.0;
        }
        let [only_a, only_b] = unshared(a, b);
        let mut total = (a.len() - only_a.len()) as f64;
        let (rows, columns) = if only_a.len() <= only_b.len() {
            (&only_a, &only_b)
        } else {
            (&only_b, &only_a)
        };
        if !rows.is_empty() {
            let mut matrix = SmallVec::<[f64; 128]>::from_elem(0.0, rows.len() * columns.len());
            self.fill(rows, columns, &mut matrix);
            total += compose::total(&mut matrix, columns.len(), self.importance);
        }
        scale(total, a, b)
    }

    fn bytes(&self) -> usize {
        let backend = match &self.similarities {
            Similarities::Builtin(model) => model.bytes(),
            Similarities::Vectors(vectors) => vectors.bytes(),
            Similarities::Trigrams(counts) => counts.bytes(),
        };
        self.forms.bytes() + self.lemmas.bytes() + self.spelling_bytes + backend
    }

    fn forget(&mut self) {
        self.forms.clear();
        self.lemmas.clear();
        self.spelling_bytes = 0;
        match &mut self.similarities {
            Similarities::Builtin(model) => *model = Builtin::default(),
            Similarities::Vectors(vectors) => *vectors = Vectors::default(),
            Similarities::Trigrams(counts) => counts.clear(),
        }
    }
}
