//! Runs a model of the BERT family over texts, in batches, on all threads.

mod attention;
mod bert;
mod folder;
mod matrix;
mod tokeniser;
mod weights;

pub(super) use folder::convert;
#[cfg(feature = "internals")]
pub(super) use folder::token_ids;

use super::{Config, PartReader, Role, TokenisedPassage};
use crate::Result;
use crate::runtime::{memory, threads};
use bert::{Activations, Bert};
use tokeniser::Tokeniser;

/// A batch ends once it has so many tokens. Its activations then still fit the cache.
const BATCH_TOKENS: usize = 192;

pub(super) struct Transformer {
    tokeniser: Tokeniser,
    bert: Bert,
}

/// Passages laid end to end, so that none needs padding.
#[derive(Default)]
struct Batch {
    ids: Vec<u32>,
    passages: Vec<TokenisedPassage>,
}

impl Transformer {
    pub fn load(config: &Config, read: &mut PartReader<'_>) -> Result<Self> {
        Ok(Self {
            tokeniser: Tokeniser::new(&read(tokeniser::PART)?, config)?,
            bert: Bert::load(config, read)?,
        })
    }

    /// The passages of the texts in order, with their unit vectors.
    pub fn encode(
        &self,
        texts: &[&str],
        role: Role,
        threads: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<TokenisedPassage>> {
        let mut batches = Vec::<Batch>::new();
        for (text, source) in texts.iter().enumerate() {
            self.tokeniser.passages(source, role, tick, |ids| {
                if batches.last().is_none_or(|it| it.ids.len() >= BATCH_TOKENS) {
                    memory::push(&mut batches, Batch::default())?;
                }
                let at = batches.len() - 1;
                batches[at].passages.push(TokenisedPassage {
                    text,
                    tokens: ids.len(),
                    vector: Vec::new(),
                });
                memory::extend(&mut batches[at].ids, ids)
            })?;
        }
        let threads = threads.min(batches.len()).max(1);
        let mut states = Vec::from_iter((0..threads).map(|_| Activations::default()));
        threads::for_each(&mut states, &mut batches, tick, |state, _, batch, stop| {
            self.bert.encode(batch, state, stop)
        })?;
        memory::collect(batches.into_iter().flat_map(|batch| batch.passages))
    }
}
