//! The first pass of a search, which reads every text once.

use super::boilerplate::Boilerplate;
use super::candidates::sketch_index::Sketched;
use super::methods::{Describe, Route};
use super::rows::DistinctTexts;
use super::sketch::Sketch;
use super::sketch::builder::SketchBuilder;
use super::verify::verifier::Worker;
use crate::error::{Error, Result};
use crate::measures::{Measure, Prepared};
use crate::runtime::memory;
use crate::runtime::threads::Workers;
use crate::text::Key;

/// The fingerprint of a text that is blank or cannot be read.
pub(crate) const UNREAD: Key = Key(0);

/// What reading some texts gave.
#[derive(Default)]
pub(crate) struct FirstPass {
    pub fingerprints: Vec<Key>,
    pub sketched: Sketched,
    pub faults: Vec<(u32, Error)>,
}

/// Reads every text once, and sketches it if the route needs that.
pub(crate) fn survey<M: Measure>(
    workers: &mut Workers<'_, Worker<M>>,
    texts: &DistinctTexts,
    route: &Route<M>,
) -> Result<FirstPass> {
    let mut all = FirstPass::default();
    memory::reserve(&mut all.fingerprints, texts.len())?;
    let (mut describe, mut boilerplate) = (None, None);
    if let Route::Nearby {
        describe: own,
        limits,
    } = route
    {
        all.sketched.reserve(texts.len())?;
        describe = Some(*own);
        boilerplate = limits
            .trims
            .then(|| Boilerplate::new(workers, &texts.cells, texts.columns()))
            .transpose()?;
    }
    workers.in_parts(
        texts.len(),
        |Worker {
             reader,
             builder,
             trimmer,
             ..
         },
         text,
         part: &mut FirstPass,
         _| {
            let (fingerprint, whole) = match reader.read(texts, text) {
                Ok(read) => (
                    fingerprint(read.1),
                    describe.map(|describe| sketch(describe, read, builder)),
                ),
                Err(error @ Error::Host { .. }) => return Err(error),
                Err(error) => {
                    memory::push(&mut part.faults, (text, error))?;
                    (UNREAD, describe.map(|_| builder.finish()))
                }
            };
            memory::push(&mut part.fingerprints, fingerprint)?;
            let Some((describe, whole)) = describe.zip(whole) else {
                return Ok(());
            };
            let mut core = None;
            if let Some(boilerplate) = boilerplate.as_ref().filter(|_| fingerprint != UNREAD)
                && let Some(key) = boilerplate.trim(texts.of(text), trimmer)?
            {
                match reader.read_cells(trimmer.rest.iter().map(Vec::as_slice)) {
                    Ok(read) => core = Some((sketch(describe, read, builder), key)),
                    Err(error @ Error::Host { .. }) => return Err(error),
                    // What is left may look like broken JSON. The whole text then serves alone.
                    Err(_) => {}
                }
            }
            part.sketched.push(&whole, core)
        },
        |part| {
            all.fingerprints.append(&mut part.fingerprints);
            memory::reserve(&mut all.faults, part.faults.len())?;
            all.faults.append(&mut part.faults);
            all.sketched.append(&mut part.sketched)
        },
    )?;
    Ok(all)
}

fn fingerprint<T>(columns: &[Prepared<T>]) -> Key {
    if columns.iter().all(|column| column.fingerprint.is_blank()) {
        return UNREAD;
    }
    let key = (columns.iter()).fold(UNREAD, |key, column| key.and(Key(column.fingerprint.0)));
    Key(key.0 | 1)
}

fn sketch<M: Measure>(
    describe: Describe<M>,
    (measure, columns): (&M, &[Prepared<M::Text>]),
    builder: &mut SketchBuilder,
) -> Sketch {
    columns
        .iter()
        .for_each(|column| describe(measure, &column.text, builder));
    builder.finish()
}
