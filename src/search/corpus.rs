//! The searches as a Rust program calls them: one column, and a fault reported as its row is added.

use super::jobs::{Caller, Plan, Search};
use super::matches::{Duplicate, Job, Matches};
use super::methods::Findable;
use super::rows::{SearchRows, Side};
use crate::Result;
use crate::formats::annotation::{self, Input};
use crate::measures::{Store, sentence_for};
use crate::text::Sentence;

/// A measure that a [`Corpus`] can be searched by: the four built-in ones.
#[expect(private_bounds, reason = "the trait is sealed")]
pub trait Searchable: Findable {}

impl<M: Findable> Searchable for M {}

/// Rows of text, numbered from 0 as they are added.
pub struct Corpus<M: Searchable> {
    measure: M,
    input: Input,
    rows: SearchRows,
    sentence: Sentence,
}

impl<M: Searchable> Corpus<M> {
    /// An empty corpus for a measure.
    pub fn new(measure: M, input: Input) -> Self {
        Self {
            measure,
            input,
            rows: SearchRows::new(1),
            sentence: sentence_for::<M>(),
        }
    }

    /// Adds a row, which is compared only with rows of its `group`. A blank text is not added, and
    /// gives false. The store is read only by the search itself, through its [`Caller`].
    pub fn add(
        &mut self,
        source: &[u8],
        group: u32,
        side: Side,
        _store: &dyn Store,
    ) -> Result<bool> {
        annotation::read_bytes(source, self.input, M::HYPHENS, &mut self.sentence)?;
        if self.sentence.fingerprint().is_blank() {
            return Ok(false);
        }
        self.rows.push(&[source], group, side).map(|()| true)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn read(self, plan: Plan, caller: &mut Caller<'_>) -> Result<Search<M>> {
        let fault = &mut |_, error| Err(error);
        Search::new(
            (self.measure, None),
            self.input,
            self.rows,
            plan,
            caller,
            fault,
        )
    }
}

/// The rows that match a row which is kept, in the order of the rows. `preference` lists every row,
/// those that should rather be kept first.
pub fn duplicates<M: Searchable>(
    corpus: Corpus<M>,
    preference: Vec<u32>,
    plan: Plan,
    caller: &mut Caller<'_>,
) -> Result<Vec<Duplicate>> {
    corpus.read(plan, caller)?.duplicates(preference, caller)
}

/// Every pair of rows at or above the threshold.
pub fn pairs<M: Searchable>(
    corpus: Corpus<M>,
    plan: Plan,
    caller: &mut Caller<'_>,
) -> Result<Matches> {
    corpus.read(plan, caller)?.matches(Job::Pairs, caller)
}

/// Every pair of a query and a target at or above the threshold.
pub fn join<M: Searchable>(
    corpus: Corpus<M>,
    plan: Plan,
    caller: &mut Caller<'_>,
) -> Result<Matches> {
    corpus.read(plan, caller)?.matches(Job::Join, caller)
}
