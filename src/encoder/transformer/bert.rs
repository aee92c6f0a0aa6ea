//! The network of BERT (Devlin et al., 2019), with a passage's tokens pooled as in Sentence-BERT
//! (Reimers and Gurevych, 2019).

use super::Batch;
use super::attention::{AttentionScratch, attend};
use super::matrix::{Gemm, Linear, ProductScratch, Rows, reduce};
use crate::encoder::config::{Config, Pooling};
use crate::encoder::{PartReader, TokenisedPassage};
use crate::error::{Result, invalid};
use crate::runtime::memory;
use crate::runtime::threads::StopSignal;
use rten_simd::SimdUnaryOp;

/// The multiplications between two checks for an interrupt, if a layer takes no more.
const WORK_BETWEEN_CHECKS: usize = 4 << 30;

struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

struct Layer {
    /// The queries, keys and values, side by side.
    projections: Linear,
    attention: Linear,
    attention_norm: LayerNorm,
    inner: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

pub(super) struct Bert {
    config: Config,
    words: Rows,
    /// For each position, its vector and that of the first segment.
    positions: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

/// One thread's buffers. Each has a row for each token.
#[derive(Default)]
pub(super) struct Activations {
    state: Vec<f32>,
    projections: Vec<f32>,
    context: Vec<f32>,
    inner: Vec<f32>,
    update: Vec<f32>,
    product: ProductScratch,
    attention: AttentionScratch,
}

/// Reads the parts that `weights.rs` writes, and checks their sizes.
struct Parts<'a, 'b>(&'a mut PartReader<'b>, &'a Config);

impl Parts<'_, '_> {
    fn floats(&mut self, name: &str, count: usize) -> Result<Vec<f32>> {
        let bytes = self.0(name)?;
        if bytes.len() != 4 * count {
            return Err(invalid!("its part '{name}' has the wrong size"));
        }
        memory::collect(bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)))
    }

    fn rows(&mut self, name: &str, shape: [usize; 2]) -> Result<Rows> {
        Rows::new(self.0(name)?, shape)
            .ok_or_else(|| invalid!("its part '{name}' has the wrong size"))
    }

    fn linear(&mut self, name: &str, shape: [usize; 2]) -> Result<Linear> {
        let rows = self.rows(&format!("{name}.weight"), shape)?;
        Linear::new(&rows, self.floats(&format!("{name}.bias"), shape[0])?)
    }

    fn norm(&mut self, name: &str) -> Result<LayerNorm> {
        Ok(LayerNorm {
            weight: self.floats(&format!("{name}.weight"), self.1.width)?,
            bias: self.floats(&format!("{name}.bias"), self.1.width)?,
            epsilon: self.1.epsilon,
        })
    }
}

impl Bert {
    pub fn load(config: &Config, read: &mut PartReader<'_>) -> Result<Self> {
        let (mut parts, width, inner) = (Parts(read, config), config.width, config.inner_width);
        let layer = |at: usize| {
            Ok(Layer {
                projections: parts.linear(&format!("{at}.projections"), [3 * width, width])?,
                attention: parts.linear(&format!("{at}.attention"), [width, width])?,
                attention_norm: parts.norm(&format!("{at}.attention_norm"))?,
                inner: parts.linear(&format!("{at}.inner"), [inner, width])?,
                output: parts.linear(&format!("{at}.output"), [width, inner])?,
                output_norm: parts.norm(&format!("{at}.output_norm"))?,
            })
        };
        Ok(Self {
            layers: (0..config.layers).map(layer).collect::<Result<_>>()?,
            words: parts.rows("words", [config.vocabulary, width])?,
            positions: parts.floats("positions", config.tokens * width)?,
            norm: parts.norm("norm")?,
            config: config.clone(),
        })
    }

    /// Gives each passage of a batch its vector.
    pub fn encode(
        &self,
        batch: &mut Batch,
        buffers: &mut Activations,
        stop: &mut StopSignal<'_>,
    ) -> Result<()> {
        let (width, inner, tokens) = (self.config.width, self.config.inner_width, batch.ids.len());
        memory::headroom(24 * tokens * (4 * width + inner + tokens))?;
        self.look_up(batch, buffers);
        let work = tokens * width * (4 * width + 2 * inner);
        // rten shares a product among the threads of rayon's current pool. A pool of one keeps it from
        // starting the global pool, whose threads would stay in the host after we are unloaded.
        let run = |pool: &rayon::ThreadPool| {
            let mut groups = self.layers.chunks((WORK_BETWEEN_CHECKS / work).max(1));
            groups.try_for_each(|layers| {
                stop.check()?;
                pool.install(|| {
                    (layers.iter()).try_for_each(|it| self.apply(it, &batch.passages, buffers))
                })
            })
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
        pool.build_scoped(rayon::ThreadBuilder::run, run)
            .map_err(|error| invalid!("cannot start a thread for the encoder: {error}"))??;

        let mut rows = buffers.state.chunks_exact(width);
        for passage in &mut batch.passages {
            let mut sum = memory::filled(0.0, width)?;
            for (at, row) in rows.by_ref().take(passage.tokens).enumerate() {
                if at == 0 || matches!(self.config.pooling, Pooling::Mean) {
                    sum.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
                }
            }
            let length = reduce(&sum, 0.0, |x| x * x, |a, b| a + b).sqrt();
            sum.iter_mut().for_each(|x| *x /= length);
            passage.vector = sum;
        }
        Ok(())
    }

    /// Starts each token's state from its word and its position.
    fn look_up(&self, batch: &Batch, buffers: &mut Activations) {
        let Activations { state, update, .. } = buffers;
        state.clear();
        update.clear();
        for &id in &batch.ids {
            state.extend(self.words.values(id as usize));
        }
        for passage in &batch.passages {
            update.extend_from_slice(&self.positions[..passage.tokens * self.config.width]);
        }
        add_and_normalise(state, update, &self.norm);
    }

    fn apply(
        &self,
        layer: &Layer,
        passages: &[TokenisedPassage],
        buffers: &mut Activations,
    ) -> Result<()> {
        let Activations {
            state,
            projections,
            context,
            inner,
            update,
            product,
            attention,
        } = buffers;
        let (gemm, width) = (&Gemm::new(), self.config.width);
        layer.projections.apply(gemm, state, product, projections)?;
        context.resize(state.len(), 0.0);
        let mut start = 0;
        for passage in passages {
            let end = start + passage.tokens * width;
            let (own, out) = (&projections[3 * start..3 * end], &mut context[start..end]);
            attend(own, width, self.config.heads, attention, out);
            start = end;
        }
        layer.attention.apply(gemm, context, product, update)?;
        add_and_normalise(state, update, &layer.attention_norm);
        layer.inner.apply(gemm, state, product, inner)?;
        rten_vecmath::Gelu {}.map_mut(inner);
        layer.output.apply(gemm, inner, product, update)?;
        add_and_normalise(state, update, &layer.output_norm);
        Ok(())
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_and_normalise(state: &mut [f32], update: &[f32], norm: &LayerNorm) {
    let width = norm.bias.len();
    for (row, update) in state
        .chunks_exact_mut(width)
        .zip(update.chunks_exact(width))
    {
        row.iter_mut().zip(update).for_each(|(x, more)| *x += more);
        let mean = reduce(row, 0.0, |x| x, |a, b| a + b) / width as f32;
        let variance = reduce(row, 0.0, |x| (x - mean) * (x - mean), |a, b| a + b) / width as f32;
        let scale = (variance + norm.epsilon).sqrt().recip();
        for ((x, weight), bias) in row.iter_mut().zip(&norm.weight).zip(&norm.bias) {
            *x = (*x - mean) * scale * weight + bias;
        }
    }
}
