//! The first pass of a search, which reads every text once.

use super::boilerplate::{Boilerplate, Trimmer};
use super::methods::Route;
use super::rows::DistinctTexts;
use super::sketch::builder::SketchBuilder;
use super::sketch::table::TableSketches;
use super::text_cache::{Columns, TextCache};
use crate::error::{Error, Result};
use crate::measures::Measure;
use crate::runtime::memory;
use crate::runtime::threads::{StopSignal, Workers};
use crate::text::Key;

/// The fingerprint of a text that is blank or cannot be read.
pub(crate) const UNREAD: Key = Key(0);

/// What reading some texts gave.
#[derive(Default)]
pub(crate) struct FirstPass {
    pub fingerprints: Vec<Key>,
    pub sketches: TableSketches,
    pub faults: Vec<(u32, Error)>,
}

/// A thread's share of the pass, with its buffers.
type PassPart = (FirstPass, SketchBuilder, Trimmer);

impl FirstPass {
    /// Reads every text, and sketches it if the route needs that.
    pub fn new<M: Measure>(
        workers: &mut Workers<'_, TextCache<M>>,
        texts: &DistinctTexts,
        route: &Route<M>,
    ) -> Result<Self> {
        let (mut all, mut describe, mut boilerplate) = (Self::default(), None, None);
        memory::reserve(&mut all.fingerprints, texts.len())?;
        if let Route::Sketches(own, limits) = route {
            all.sketches.cores.reserve(texts.len())?;
            describe = Some(*own);
            if limits.trims {
                boilerplate = Some(Boilerplate::new(workers, &texts.cells, texts.columns())?);
            }
        }
        let read = |cache: &mut TextCache<M>, text, part: &mut PassPart, _: &mut StopSignal<'_>| {
            let (part, builder, trimmer) = part;
            let directions = cache.encoded.as_ref().and_then(|it| it.directions(text));
            let mut sketch = |(measure, columns): (&M, Columns<'_, M::Text>)| {
                let describe = describe?;
                columns.for_each(|column| describe(measure, &column.text, builder));
                directions
                    .iter()
                    .for_each(|it| builder.replace_directions(it));
                Some(builder.finish())
            };
            let (fingerprint, whole) = match cache.read(text) {
                Ok(read) => (fingerprint(read.1.clone()), sketch(read)),
                Err(error @ Error::Host { .. }) => return Err(error),
                Err(error) => {
                    memory::push(&mut part.faults, (text, error))?;
                    (UNREAD, sketch((&cache.measure, [].iter().flatten())))
                }
            };
            memory::push(&mut part.fingerprints, fingerprint)?;
            let mut core = None;
            if let Some(boilerplate) = boilerplate.as_ref().filter(|_| fingerprint != UNREAD)
                && let Some(key) = boilerplate.trim(texts.of(text), trimmer)?
            {
                match cache.read_cells(&trimmer.rest) {
                    Ok(read) => core = sketch(read).zip(Some(key)),
                    Err(error @ Error::Host { .. }) => return Err(error),
                    // What is left may look like broken JSON. The whole text then serves alone.
                    Err(_) => {}
                }
            }
            whole.map_or(Ok(()), |whole| part.sketches.push(&whole, core))
        };
        workers.in_parts(texts.len(), read, |(part, ..)| {
            all.fingerprints.append(&mut part.fingerprints);
            memory::append(&mut all.faults, &mut part.faults)?;
            all.sketches.append(&mut part.sketches)
        })?;
        Ok(all)
    }
}

fn fingerprint<T>(columns: Columns<'_, T>) -> Key {
    if columns.clone().all(|column| column.fingerprint.is_blank()) {
        return UNREAD;
    }
    let key = columns.fold(UNREAD, |key, column| key.and(Key(column.fingerprint.0)));
    Key(key.0 | 1)
}
