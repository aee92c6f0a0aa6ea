//! What an encoder adds to a search: a vector for every cell, and a way to find candidates by them.

use super::candidates::closeness::Limits;
use super::first_pass::{FirstPass, UNREAD};
use super::jobs::Plan;
use super::methods::{Findable, Route};
use super::rows::DistinctTexts;
use super::sketch::store::ClosenessWeights;
use crate::Result;
use crate::encoder::{Effort, Embedding, RECENT_TEXTS};
use crate::formats::annotation::Input;
use crate::lexicon::kernel::{self, Direction};
use crate::measures::Measure;
use crate::measures::fusion::{Fusion, Requirement, encoder_text};
use crate::runtime::memory;

/// How far under their cosine the sketches of two vectors may put them.
const MARGIN: f32 = 0.08;

pub(crate) struct EncodedTexts<M: Measure> {
    fusion: Fusion<M>,
    /// For each text, that of each column.
    embeddings: Vec<Embedding>,
    columns: usize,
    /// Whether candidates are found by these vectors, and not by the built-in ones.
    finds_candidates: bool,
}

impl<M: Measure> EncodedTexts<M> {
    /// Encodes the texts that `pass` could read. `tick` is told the share that is done.
    pub fn new(
        fusion: Fusion<M>,
        texts: &DistinctTexts,
        pass: &FirstPass,
        input: Input,
        plan: Plan,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let (columns, mut embeddings) = (texts.columns(), Vec::new());
        let cells = (0..texts.len() as u32).flat_map(|text| {
            let is_read = pass.fingerprints[text as usize] != UNREAD;
            (texts.of(text)).map(move |cell| if is_read { cell } else { &[] })
        });
        let mut cells = cells.map(|cell| encoder_text(&String::from_utf8_lossy(cell), input));
        while embeddings.len() < texts.len() * columns {
            let some = (cells.by_ref().take(RECENT_TEXTS)).collect::<Result<Vec<_>>>()?;
            let (before, all) = (embeddings.len(), (texts.len() * columns) as f64);
            let effort = &mut Effort {
                threads: plan.threads,
                tick: &mut |done| tick((before + done) as f64 / all),
            };
            let mut new = fusion.encoder.embed(&some, effort)?;
            memory::append(&mut embeddings, &mut new)?;
        }
        let requirement = (fusion.rule.requirement)(plan.threshold);
        Ok(Self {
            fusion,
            embeddings,
            columns,
            finds_candidates: matches!(requirement, Requirement::Similarity(_)),
        })
    }

    fn of(&self, text: u32) -> &[Embedding] {
        &self.embeddings[text as usize * self.columns..][..self.columns]
    }

    /// As [`Fusion::compare`], for a column of the texts that have these numbers.
    pub fn compare(
        &self,
        measure: &M,
        texts: [&M::Text; 2],
        numbers: [u32; 2],
        column: usize,
        enough: f64,
    ) -> f64 {
        let vectors = numbers.map(|text| &self.of(text)[column]);
        self.fusion.compare(measure, texts, vectors, enough)
    }

    /// What stands for each column in a text's sketch, if that is the encoder's to say. No component
    /// of its vectors matters more than another, so the first few serve as a random projection.
    pub fn directions(&self, text: u32) -> Option<Vec<Direction>> {
        let direction = |vector| kernel::direction(&self.fusion.encoder.centred(vector)).0;
        (self.finds_candidates).then(|| self.of(text).iter().map(direction).collect())
    }
}

/// How to find the pairs that a plan asks for, with an encoder or without.
pub(super) fn route<M: Findable>(measure: &M, fusion: Option<&Fusion<M>>, plan: Plan) -> Route<M> {
    let own = |threshold| measure.route(threshold, plan.exact);
    let Some(fusion) = fusion else {
        return own(plan.threshold);
    };
    match (
        (fusion.rule.requirement)(plan.threshold),
        own(plan.threshold),
    ) {
        (Requirement::Score(least), _) => own(least),
        (Requirement::Similarity(least), Route::Sketches(describe, limits)) => {
            let limits = Limits {
                // A paraphrase, or a translation, need share no word.
                weights: ClosenessWeights {
                    unshared: 0.0,
                    long_unshared: 0.0,
                    brevity: 0.0,
                },
                floor: fusion.encoder.centred_cosine(least.0) - MARGIN,
                ..limits
            };
            Route::Sketches(describe, limits)
        }
        (_, route) => route,
    }
}
