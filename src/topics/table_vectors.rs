//! Vectors that suit one table. The model knows what a word means anywhere, and the table shows
//! what it goes with here.

use super::division::Tick;
use super::texts::{TopicTexts, sum};
use crate::Result;
use crate::lexicon::kernel::{Direction, blend};
use crate::runtime::memory::{self, FlatLists};

/// The weight of the company that a text's words keep, beside 1 for its own vector.
const COMPANY: f32 = 1.1;
/// A word is taken to occur in this many average texts too, so that a rare one says little.
const PRIOR: f32 = 3.0;

/// For each text, how it differs from the average one, drawn towards the texts that share its words.
pub(super) fn adapt(texts: &mut TopicTexts, tick: Tick<'_>) -> Result<Vec<Direction>> {
    let all = 0..texts.len() as u32;
    let mut vectors = Vec::new();
    for text in all.clone() {
        tick()?;
        memory::push(&mut vectors, texts.thematic_direction(text)?)?;
    }
    let (mean, length) = sum(&vectors, all.clone(), |_| 1.0 / texts.len() as f32)?;
    for vector in &mut vectors {
        *vector = blend(&[(vector, 1.0), (&mean, -length)]).0;
    }

    let uses = |text| texts.words.of(text).iter().map(move |&word| (word, text));
    let users = FlatLists::gather(texts.frequencies.len(), all.clone().flat_map(uses))?;
    let (mut companies, mut weights) = (Vec::new(), Vec::new());
    let mut company_of = memory::filled(None, users.len())?;
    for word in (0..users.len() as u32).filter(|&word| users.of(word).len() > 1) {
        tick()?;
        let share = (users.of(word).len() as f32 + PRIOR).recip();
        let (company, length) = sum(&vectors, users.of(word).iter().copied(), |_| share)?;
        company_of[word as usize] = Some(companies.len() as u32);
        memory::push(&mut companies, company)?;
        memory::push(&mut weights, length * texts.weight(word))?;
    }
    for (text, vector) in all.zip(&mut vectors) {
        tick()?;
        let words = texts.words.of(text).iter();
        let own = words.filter_map(|&word| company_of[word as usize]);
        let (company, _) = sum(&companies, own, |company| weights[company as usize])?;
        *vector = blend(&[(vector, 1.0), (&company, COMPANY)]).0;
    }
    Ok(vectors)
}
