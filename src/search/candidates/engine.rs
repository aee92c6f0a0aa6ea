//! The one interface to the engines that choose a table's candidates.

use super::prefix_filter::{PrefixFilter, PrefixScratch};
use super::scope::{Patience, Scope};
use super::sketch_index::{SketchIndex, SketchScratch};
use crate::Result;
use crate::measures::Measure;
use crate::runtime::memory;
use crate::search::text_cache::TextCache;

/// Where candidates come from.
pub(crate) enum CandidateEngine<M: Measure> {
    AllPairs,
    PrefixFilter(PrefixFilter<M>),
    Sketches(Box<SketchIndex>),
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct EngineScratch {
    prefix: PrefixScratch,
    sketch: SketchScratch,
}

impl<M: Measure> CandidateEngine<M> {
    /// Whether asking again, with [`Scope::matches`] raised, may bring more candidates.
    pub fn can_widen(&self) -> bool {
        matches!(self, Self::Sketches(_))
    }

    /// Sets `found` to the closeness and number of each candidate, in no order, and tells when to
    /// stop verifying them. They may include entries that the scope does not [want](Scope::wants).
    pub fn candidates(
        &self,
        scope: &Scope<'_>,
        cache: &mut TextCache<M>,
        scratch: &mut EngineScratch,
        found: &mut Vec<(f32, u32)>,
    ) -> Result<Patience> {
        found.clear();
        match self {
            Self::AllPairs => {
                memory::reserve(found, scope.range.len())?;
                found.extend(scope.range.clone().map(|other| (0.0, other)));
                Ok(Patience::ENDLESS)
            }
            Self::PrefixFilter(index) => index.candidates(scope, cache, &mut scratch.prefix, found),
            Self::Sketches(index) => index.candidates(scope, &mut scratch.sketch, found),
        }
    }
}
