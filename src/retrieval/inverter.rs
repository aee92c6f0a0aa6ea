//! Turns documents into the postings of one segment.

use super::document::{DocumentField, fields};
use super::lexeme::links_of;
use super::postings::{Posting, PostingsWriter, Totals, pack_length};
use super::segment::{SegmentBlock, SegmentWriter, link_prefix, value_term};
use super::words::{WordRole, WordSplitter};
use crate::Result;
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use smallvec::SmallVec;

/// A long text stops for a check after so many words.
const WORDS_PER_TICK: usize = 1 << 16;

/// A row's [packed](pack_length) length in each column, up to the last that has a text.
pub(crate) type Lengths = SmallVec<[u8; 8]>;

#[derive(Default)]
pub(crate) struct Inverter {
    splitter: WordSplitter,
    terms: TermTable,
    pub totals: Totals,
}

#[derive(Default)]
struct TermTable {
    places: foldhash::HashMap<Box<[u8]>, usize>,
    lists: Vec<GrowingList>,
    /// The places of the terms in the present column.
    counted: Vec<usize>,
    allowance: Allowance,
}

#[derive(Default)]
struct GrowingList {
    postings: PostingsWriter,
    /// In the present column.
    count: u32,
    is_whole: bool,
}

impl TermTable {
    #[inline]
    fn count(&mut self, term: &[u8], is_whole: bool) -> Result<()> {
        self.allowance.spend(16)?;
        let place = match self.places.get(term) {
            Some(&place) => place,
            None => {
                self.allowance.spend(term.len() + 64)?;
                memory::reserve_key(&mut self.places)?;
                memory::push(&mut self.lists, GrowingList::default())?;
                *self
                    .places
                    .entry(term.into())
                    .or_insert(self.lists.len() - 1)
            }
        };
        let list = &mut self.lists[place];
        list.count = list.count.saturating_add(1);
        list.is_whole |= is_whole;
        if list.count == 1 {
            memory::push(&mut self.counted, place)?;
        }
        Ok(())
    }

    fn end_column(&mut self, id: i64, column: u8, length: u8) -> Result<()> {
        self.counted.drain(..).try_for_each(|place| {
            let list = &mut self.lists[place];
            let (count, is_part) = (
                std::mem::take(&mut list.count),
                !std::mem::take(&mut list.is_whole),
            );
            list.postings.push(Posting {
                id,
                column,
                count,
                is_part,
                length,
            })
        })
    }
}

impl Inverter {
    /// Adds a row whose id is above those before it. `tick` may stop it.
    pub fn add(
        &mut self,
        id: i64,
        document: &[u8],
        tick: &dyn Fn() -> Result<()>,
    ) -> Result<Lengths> {
        let (terms, mut lengths) = (&mut self.terms, Lengths::new());
        for field in fields(document) {
            match field? {
                (column, DocumentField::Value(hash)) => {
                    terms.count(&value_term(column, hash), true)?;
                    terms.end_column(id, 0, 0)?;
                }
                (column, DocumentField::Text(text)) => {
                    let mut words = 0;
                    self.splitter.split(text, |word, role, _| {
                        words += usize::from(role == WordRole::Whole);
                        if words % WORDS_PER_TICK == 0 {
                            tick()?;
                        }
                        match word {
                            "" => Ok(()),
                            word => terms.count(word.as_bytes(), role == WordRole::Whole),
                        }
                    })?;
                    lengths.resize(usize::from(column), 0);
                    lengths.push(pack_length(words));
                    terms.end_column(id, column, pack_length(words))?;
                }
            }
        }
        self.totals.count(1, &lengths);
        Ok(lengths)
    }

    /// Writes the terms, and the links to their words.
    pub fn write(
        &self,
        writer: &mut SegmentWriter<'_>,
        tick: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        let mut terms = memory::collect(
            self.terms
                .places
                .iter()
                .map(|(term, &place)| (&**term, place)),
        )?;
        terms.sort_unstable();
        let mut links = Vec::new();
        for (at, &(term, place)) in terms.iter().enumerate() {
            writer.push(term, &self.terms.lists[place].postings.bytes)?;
            for link in str::from_utf8(term).map(links_of).unwrap_or_default() {
                memory::push(&mut links, (link, at))?;
            }
            if (at + 1) % WORDS_PER_TICK == 0 {
                tick()?;
            }
        }
        links.sort_unstable();
        let mut term = Vec::new();
        links.into_iter().try_for_each(|(link, at)| {
            term.clear();
            term.extend(link_prefix(link).iter().chain(terms[at].0));
            writer.push(&term, &[])
        })
    }

    /// The segment, in memory.
    pub fn to_blocks(&self, tick: &dyn Fn() -> Result<()>) -> Result<Vec<SegmentBlock>> {
        let (mut blocks, mut allowance) = (Vec::new(), Allowance::default());
        let mut keep = |block: &SegmentBlock| {
            allowance.spend(block.entries.len())?;
            let mut copy = SegmentBlock::default();
            copy.set(&block.last_term, &block.entries)?;
            memory::push(&mut blocks, copy)
        };
        let mut writer = SegmentWriter::new(&mut keep);
        self.write(&mut writer, tick)?;
        writer.finish()?;
        Ok(blocks)
    }
}

/// The terms that list a word under its links.
pub(crate) fn link_terms(word: &str) -> impl Iterator<Item = Vec<u8>> {
    links_of(word)
        .into_iter()
        .map(|link| [&link_prefix(link), word.as_bytes()].concat())
}
