//! The vector backend: the cosine of two lemmas, or 0 if that is negative or one is unknown.

use super::lemma::Lemma;
use crate::Result;
use crate::lexicon::Vocabulary;
use crate::measures::Store;

#[derive(Debug, Clone, Default)]
struct StoredVector {
    /// Empty for an unknown word.
    values: Box<[f32]>,
    length: f64,
}

/// The vectors read so far, by lemma.
#[derive(Debug, Default)]
pub struct Vectors {
    read: Vec<Option<StoredVector>>,
    value_bytes: usize,
}

impl Vectors {
    #[inline]
    pub fn fetch(
        &mut self,
        store: &dyn Store,
        lemma: Lemma,
        lemmas: &Vocabulary<Box<str>>,
    ) -> Result<()> {
        self.read.resize(lemmas.words().len(), None);
        let slot = &mut self.read[lemma.id as usize];
        if slot.is_none() {
            let values = store
                .vector(&lemmas[lemma.id])?
                .unwrap_or_default()
                .into_boxed_slice();
            self.value_bytes += size_of_val(&*values);
            *slot = Some(StoredVector {
                length: dot(&values, &values).sqrt(),
                values,
            });
        }
        Ok(())
    }

    pub fn values(&self, lemma: Lemma) -> Option<(&[f32], f64)> {
        let vector = self.read.get(lemma.id as usize)?.as_ref()?;
        (vector.length > 0.0).then_some((&vector.values, vector.length))
    }

    pub fn similarity(&self, x: Lemma, y: Lemma) -> f64 {
        match (self.values(x), self.values(y)) {
            (Some((x, x_length)), Some((y, y_length))) => {
                (dot(x, y) / (x_length * y_length)).clamp(0.0, 1.0)
            }
            _ => 0.0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.read) + self.value_bytes
    }
}

/// In eight running sums, which the compiler can keep in vector registers.
fn dot(x: &[f32], y: &[f32]) -> f64 {
    let product = |(&x, &y): (&f32, &f32)| f64::from(x) * f64::from(y);
    let ((x_blocks, x_rest), (y_blocks, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        for (sum, pair) in sums.iter_mut().zip(x.iter().zip(y)) {
            *sum += product(pair);
        }
    }
    sums.into_iter()
        .chain(x_rest.iter().zip(y_rest).map(product))
        .sum()
}
