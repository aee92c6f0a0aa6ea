//! Vectors adapted to one table. The model knows what a word means anywhere, and the table shows
//! what it goes with here.

use super::partition::Tick;
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::Vector;
use crate::runtime::memory::{self, FlatLists};

/// The weight of the contexts of a text's terms, beside 1 for its own vector.
const CONTEXT: f32 = 0.8;
/// A term is taken to occur in this many average texts too, so that a rare one says little.
const PRIOR: f32 = 3.0;

/// Each text's vector, centred on the table's mean, plus the contexts of its terms. The context of a
/// term is the mean of the texts that have it.
pub(super) fn adapt(texts: &TopicTexts, tick: Tick<'_>) -> Result<Vec<Vector>> {
    let (all, share) = (0..texts.len() as u32, 1.0 / texts.len() as f32);
    let (mean, length) = Vector::sum(texts.vectors.iter().map(|vector| (vector, share)))?;
    let mut vectors = Vec::new();
    for vector in &texts.vectors {
        tick()?;
        let (centred, _) = Vector::sum([(vector, 1.0), (&mean, -length)].into_iter())?;
        memory::push(&mut vectors, centred)?;
    }

    let uses = |text| texts.terms.of(text).iter().map(move |&term| (term, text));
    let postings = FlatLists::gather(texts.frequencies.len(), all.clone().flat_map(uses))?;
    let (mut contexts, mut context_of) = (Vec::new(), memory::filled(None, postings.len())?);
    for term in (0..postings.len() as u32).filter(|&term| postings.of(term).len() > 1) {
        tick()?;
        let share = (postings.of(term).len() as f32 + PRIOR).recip();
        let users = postings.of(term).iter();
        let (context, length) = Vector::sum(users.map(|&text| (&vectors[text as usize], share)))?;
        context_of[term as usize] = Some(contexts.len() as u32);
        memory::push(&mut contexts, (context, length * texts.weight(term)))?;
    }
    for (text, vector) in all.zip(&mut vectors) {
        tick()?;
        let own = texts
            .terms
            .of(text)
            .iter()
            .filter_map(|&term| context_of[term as usize]);
        let own = own.map(|at| &contexts[at as usize]);
        let (context, _) = Vector::sum(own.map(|(context, weight)| (context, *weight)))?;
        *vector = Vector::sum([(&*vector, 1.0), (&context, CONTEXT)].into_iter())?.0;
    }
    Ok(vectors)
}
