//! Answers a `MATCH`, the best row first, and does no more work than the rows that are read need.
//!
//! Words rank every row that shares one with the query. The first [`READ`] that pass the filter are
//! then read for their meaning, and the others follow in their order. None of this depends on `k`,
//! so a shorter result is always the start of a longer one.

use super::upkeep::{for_each_document, plain_text, searched_text};
use crate::error::{Error, Result};
use crate::formats::annotation::Input;
use crate::measures::fusion;
use crate::retrieval::bm25::{self, RankedRow, TermWeights};
use crate::retrieval::hybrid::HybridScores;
use crate::retrieval::inverter::Inverter;
use crate::retrieval::meaning::PassageScorer;
use crate::retrieval::segment::{SegmentReader, value_term};
use crate::retrieval::snippet::snippet;
use crate::retrieval::{Query, Variants};
use crate::runtime::memory;
use crate::search::Wanted;
use crate::sqlite::index::filter::{Doubts, FAILS, Filter, is_within};
use crate::sqlite::index::shadow::State;
use crate::sqlite::index::state::{Index, InvertedRows, Memory};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// How many rows are read for their best passage.
const READ: usize = 50;
/// A filter with more values is not worth looking up.
const MOST_VALUES: usize = 2000;

pub struct Ranking {
    variants: Variants,
    weights: TermWeights,
    /// If there is an encoder.
    hybrid: Option<HybridScores>,
    /// Those that are searched.
    columns: Vec<usize>,
    wanted: Wanted,
    /// The first `taken` have had their turn. The rest are in no order.
    candidates: Vec<RankedRow>,
    taken: usize,
    /// The least ratio of a read row's score to its score by words. It gives the other rows theirs.
    ratio: Option<f64>,
    /// The least score of a read row, over which rounding must not lift another.
    ceiling: f64,
    /// How many rows have been given with each set of doubts.
    given: BTreeMap<Doubts, usize>,
}

impl Ranking {
    /// Searches one column, or else all that are searched.
    pub fn new(
        index: &Index,
        text: &str,
        column: Option<usize>,
        wanted: Wanted,
        filter: &Filter,
    ) -> Result<Self> {
        let memory = &mut *index.enter()?;
        let state = index.shadow.state(&index.host)?;
        memory::headroom(64 * text.len().min(64 << 10))?;
        let text = plain_text(text, index.definition.input)?;
        let query = Query::parse(&text, &index.resources(memory)?.0)?;
        let vectors = index.vectors(memory)?.filter(|_| !text.trim().is_empty());
        let columns = column.map_or_else(
            || index.definition.columns.searched.clone(),
            |column| vec![column],
        );

        let store = index.store();
        let open = store.open(&if state.is_current {
            store.segments()?
        } else {
            Vec::new()
        })?;
        let (inverted, no_rows) = (invert(index, memory, state)?, Default::default());
        let (mut segments, mut totals) = (open.readers(), open.totals.clone());
        segments.push(SegmentReader::new(&inverted.blocks, &no_rows));
        totals.add(inverted.totals.rows, inverted.totals.words.iter().copied());

        let variants = Variants::find(query, &mut segments)?;
        let (mut candidates, weights) = bm25::rank(&variants, &mut segments, &totals, &columns)?;
        let mut hybrid = None;
        if let Some(vectors) = vectors {
            let query = fusion::embed(&vectors.encoder, [&text], Input::Text, &|| {
                index.host.poll()
            })?;
            let similarities = vectors.similarities(&query[0], &columns, filter.span.into())?;
            candidates = hybrid
                .insert(HybridScores::new(&candidates, similarities)?)
                .candidates()?;
        }
        if filter.tests_rowid() {
            candidates.retain(|row| filter.allows(row.id));
        }
        keep_equal_values(index, filter, &mut segments, &mut candidates)?;
        Ok(Self {
            variants,
            weights,
            hybrid,
            columns,
            wanted,
            candidates,
            taken: 0,
            ratio: None,
            ceiling: 1.0,
            given: BTreeMap::new(),
        })
    }

    pub fn is_done(&self) -> bool {
        self.taken == self.candidates.len()
    }

    /// Appends the next rows and their scores. They may be none, though there are more to come.
    pub fn extend(
        &mut self,
        index: &Index,
        filter: &Filter,
        rows: &mut Vec<(i64, f64)>,
    ) -> Result<()> {
        let _entered = index.enter()?;
        let to_read = match self.ratio {
            Some(_) => 0,
            None if index.definition.exact => usize::MAX,
            None => READ,
        };
        let mut passing = Vec::new();
        while passing.len() < to_read.max(1) && !self.is_done() {
            self.take(index, filter, &mut passing)?;
        }
        let (read, others) = passing.split_at(to_read.min(passing.len()));
        let (mut scorer, mut scored) = (
            PassageScorer::new(&self.variants, &self.weights),
            Vec::new(),
        );
        let ratio = self.ratio.get_or_insert(1.0);
        for (row, doubts) in read {
            let meaning = with_texts(index, &self.columns, row.id, |texts| scorer.best(texts))?;
            let own = |row| self.weights.score(row, meaning.unwrap_or(0.0));
            let score =
                (self.hybrid.as_ref()).map_or_else(|| own(*row), |it| it.score(row.id, own));
            *ratio = ratio.min(score / f64::from(row.by_words));
            memory::push(&mut scored, (row.id, score, doubts))?;
        }
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        self.ceiling = scored.last().map_or(self.ceiling, |last| last.1);
        let (ratio, ceiling) = (*ratio, self.ceiling);
        let others = others
            .iter()
            .map(|(row, doubts)| (row.id, ceiling.min(ratio * f64::from(row.by_words)), doubts));
        for (id, score, doubts) in scored.into_iter().chain(others) {
            let is_sure = doubts.iter().all(|&doubts| doubts == 0);
            let surer = self
                .given
                .iter()
                .filter(|(others, _)| is_within(others.iter().copied(), doubts));
            let is_outdone = self
                .wanted
                .k
                .is_some_and(|k| surer.map(|given| given.1).sum::<usize>() >= k);
            if score < self.wanted.at_least || is_outdone && is_sure {
                self.taken = self.candidates.len();
                break;
            } else if !is_outdone {
                *self.given.entry(doubts.clone()).or_default() += 1;
                memory::push(rows, (id, score))?;
            }
        }
        Ok(())
    }

    /// Takes the next candidates, more each time, and appends those that pass the filter.
    fn take(
        &mut self,
        index: &Index,
        filter: &Filter,
        passing: &mut Vec<(RankedRow, Doubts)>,
    ) -> Result<()> {
        let rest = &mut self.candidates[self.taken..];
        let count = self.taken.max(READ).min(rest.len());
        if count < rest.len() {
            rest.select_nth_unstable_by(count, RankedRow::order);
        }
        self.taken += count;
        let (next, first) = (&mut rest[..count], passing.len());
        if filter.conditions.is_empty() && !index.content.is_external {
            next.iter()
                .try_for_each(|&row| memory::push(passing, (row, Doubts::new())))?;
        } else {
            // In the order of the table, so that each page is read once.
            next.sort_unstable_by_key(|row| row.id);
            let columns: Vec<_> = filter
                .conditions
                .iter()
                .map(|condition| condition.column)
                .collect();
            let mut reader = index.content.reader(&index.host, &index.shadow, &columns)?;
            for &row in &*next {
                let doubts = reader.read(row.id, |values| {
                    let tests = filter.conditions.iter().zip(values);
                    Ok(tests
                        .map(|(condition, &value)| condition.doubts(value))
                        .collect::<Doubts>())
                })?;
                if let Some(doubts) = doubts.filter(|doubts| !doubts.contains(&FAILS)) {
                    memory::push(passing, (row, doubts))?;
                }
            }
        }
        passing[first..].sort_unstable_by(|a, b| a.0.order(&b.0));
        Ok(())
    }

    /// None if the row has gone.
    pub fn snippet(&self, index: &Index, id: i64) -> Result<Option<String>> {
        let _entered = index.enter()?;
        with_texts(index, &self.columns, id, |texts| {
            snippet(&self.variants, &self.weights, texts)
        })
    }
}

/// Shows `read` the texts of a row; none if it has gone.
fn with_texts<T>(
    index: &Index,
    columns: &[usize],
    id: i64,
    read: impl FnOnce(&[Cow<'_, str>]) -> Result<T>,
) -> Result<Option<T>> {
    let mut reader = index.content.reader(&index.host, &index.shadow, columns)?;
    let result = reader.read(id, |values| {
        let texts = columns
            .iter()
            .zip(values)
            .map(|(&column, &value)| searched_text(&index.host, &index.definition, column, value));
        read(
            &texts
                .filter_map(Result::transpose)
                .collect::<Result<Vec<_>>>()?,
        )
    });
    result.map_err(|error: Error| error.at(format_args!("row {id}")))
}

/// The postings that the tables lack: those of the queue, or all if theirs are of another analysis.
fn invert<'a>(index: &Index, memory: &'a mut Memory, state: State) -> Result<&'a InvertedRows> {
    let poll = || index.host.poll();
    let inverted = match memory
        .inverted
        .take()
        .filter(|inverted| inverted.stamp == state.stamp)
    {
        Some(inverted) => inverted,
        None => {
            let mut inverter = Inverter::default();
            match state.is_current {
                true => inverter = index.store().invert_queue(|_, _| Ok(()))?,
                false => for_each_document(index, |id, document| {
                    inverter.add(id, document, &poll).map(drop)
                })?,
            }
            InvertedRows {
                stamp: state.stamp,
                blocks: inverter.to_blocks(&poll)?,
                totals: inverter.totals,
            }
        }
    };
    memory.backlog.was_queried |= inverted.totals.rows > 0;
    Ok(memory.inverted.insert(inverted))
}

/// Drops the candidates that the postings of values show to fail a test of equality.
fn keep_equal_values(
    index: &Index,
    filter: &Filter,
    segments: &mut [SegmentReader<'_>],
    candidates: &mut Vec<RankedRow>,
) -> Result<()> {
    for condition in filter
        .conditions
        .iter()
        .filter(|condition| index.definition.has_values_of(condition.column))
    {
        let Some(keys) = condition
            .indexed_keys(MOST_VALUES)
            .filter(|keys| keys.len() < candidates.len())
        else {
            continue;
        };
        let mut ids = Vec::new();
        for segment in &mut *segments {
            for &key in &keys {
                segment.find(&value_term(condition.column as u8, key), |posting| {
                    memory::push(&mut ids, posting.id)
                })?;
            }
        }
        memory::headroom(size_of_val(&ids[..]))?;
        ids.sort();
        let mut ids = ids.into_iter().peekable();
        candidates.retain(|row| {
            while ids.next_if(|&id| id < { row.id }).is_some() {}
            ids.peek() == Some(&{ row.id })
        });
    }
    Ok(())
}
