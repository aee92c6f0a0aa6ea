//! The built-in backend: the cosine of two lemmas in the model's table, or 0 if that is negative.

use super::lemma::Lemma;
use crate::lexicon::kernel::{self, Direction, ONE};
use crate::lexicon::model::{Meaning, word_vector};
use smallvec::SmallVec;

/// The direction of each lemma. That of a number, a code or a word of another script is zero.
#[derive(Debug, Default)]
pub struct Builtin {
    directions: Vec<Meaning>,
    bytes: usize,
}

impl Builtin {
    /// Looks up those of all the lemmas so far that are new.
    #[inline]
    pub fn learn(&mut self, lemmas: &[Box<str>]) {
        for lemma in &lemmas[self.directions.len()..] {
            let word = word_vector(lemma);
            let direction = match word.is_learnt {
                true => word.direction,
                false => Meaning::Row(&Direction::ZERO),
            };
            self.bytes += size_of::<Meaning>() + direction.heap_bytes();
            self.directions.push(direction);
        }
    }

    #[inline]
    pub fn direction(&self, lemma: &Lemma) -> &Direction {
        &self.directions[lemma.id as usize]
    }

    #[inline]
    pub fn fill(&self, rows: &[Lemma], columns: &[Lemma], matrix: &mut [f64]) {
        let [rows, columns] = [rows, columns].map(|lemmas| {
            lemmas
                .iter()
                .map(|lemma| self.direction(lemma))
                .collect::<SmallVec<[_; 24]>>()
        });
        let mut products = SmallVec::<[i16; 128]>::from_elem(0, matrix.len());
        kernel::matrix(&rows, &columns, &mut products);
        for (cell, &product) in matrix.iter_mut().zip(&products) {
            *cell = f64::from(product.clamp(0, ONE)) / f64::from(ONE);
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
