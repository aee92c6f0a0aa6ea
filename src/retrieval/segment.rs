//! A segment: the sorted terms of some rows, each with its postings, in blocks that never change.
//!
//! Writes make new segments, which are merged as they pile up, as in a log-structured merge tree
//! (O'Neil et al., 1996). A deleted row is only noted as dead until its segment is next merged.
//!
//! An entry of a block is a byte for how much its term shares with the one before, a byte for the
//! length of the rest, that rest, the length of its postings as a varint, and the postings.
//! A term is one of these:
//!
//! - a word;
//! - `0xFE`, a column and five bytes of a value's hash;
//! - `0xFF`, a [`LexemeLink`] and a word that is listed under it. It has no postings.

use super::lexeme::LexemeLink;
use super::postings::{Posting, PostingsReader, PostingsWriter, damaged, push_varint, take_varint};
use crate::Result;
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use foldhash::HashSet;
use std::ops::Range;

/// A block ends before the entry that would take it over this.
const BLOCK_BYTES: usize = 1300;
const VALUE: u8 = 0xFE;
const LINK: u8 = 0xFF;

pub(crate) fn value_term(column: u8, hash: u64) -> [u8; 7] {
    let [a, b, c, d, e, ..] = hash.to_le_bytes();
    [VALUE, column, a, b, c, d, e]
}

/// What the terms of a link start with.
pub(crate) fn link_prefix(link: LexemeLink) -> [u8; 5] {
    let [a, b, c, d] = link.to_be_bytes();
    [LINK, a, b, c, d]
}

/// The word of a link's term.
pub(crate) fn linked_word(term: &[u8]) -> Option<&[u8]> {
    term.strip_prefix(&[LINK])?.get(size_of::<LexemeLink>()..)
}

#[derive(Default)]
pub(crate) struct SegmentBlock {
    pub last_term: Vec<u8>,
    pub entries: Vec<u8>,
}

impl SegmentBlock {
    pub fn set(&mut self, last_term: &[u8], entries: &[u8]) -> Result<()> {
        self.last_term.clear();
        self.entries.clear();
        memory::extend(&mut self.last_term, last_term)?;
        memory::extend(&mut self.entries, entries)
    }
}

/// Where the blocks of one segment are kept.
pub(crate) trait Blocks {
    /// Reads the first block whose last term is not before `term`. False if there is none.
    fn read(&self, term: &[u8], block: &mut SegmentBlock) -> Result<bool>;
}

impl Blocks for Vec<SegmentBlock> {
    fn read(&self, term: &[u8], block: &mut SegmentBlock) -> Result<bool> {
        let found = self.get(self.partition_point(|block| &block.last_term[..] < term));
        found.map_or(Ok(false), |found| {
            block.set(&found.last_term, &found.entries).map(|()| true)
        })
    }
}

/// Takes terms in order, and hands each full block to a function.
pub(crate) struct SegmentWriter<'a> {
    store: &'a mut dyn FnMut(&SegmentBlock) -> Result<()>,
    block: SegmentBlock,
    bytes: usize,
}

impl<'a> SegmentWriter<'a> {
    pub fn new(store: &'a mut dyn FnMut(&SegmentBlock) -> Result<()>) -> Self {
        Self {
            store,
            block: SegmentBlock::default(),
            bytes: 0,
        }
    }

    pub fn push(&mut self, term: &[u8], postings: &[u8]) -> Result<()> {
        if self.block.entries.len() + term.len() + postings.len() > BLOCK_BYTES {
            self.end_block()?;
        }
        let SegmentBlock { last_term, entries } = &mut self.block;
        let shared = last_term
            .iter()
            .zip(term)
            .take_while(|(a, b)| a == b)
            .count();
        memory::reserve(entries, term.len() + postings.len() + 12)?;
        entries.extend([shared as u8, (term.len() - shared) as u8]);
        entries.extend_from_slice(&term[shared..]);
        push_varint(entries, postings.len() as u64);
        entries.extend_from_slice(postings);
        term.clone_into(last_term);
        Ok(())
    }

    fn end_block(&mut self) -> Result<()> {
        if !self.block.entries.is_empty() {
            self.bytes += self.block.entries.len();
            (self.store)(&self.block)?;
        }
        self.block.set(&[], &[])
    }

    /// Returns the size of the segment.
    pub fn finish(mut self) -> Result<usize> {
        self.end_block().map(|()| self.bytes)
    }
}

/// A place among the terms of a segment.
pub(crate) struct SegmentReader<'a> {
    blocks: &'a dyn Blocks,
    /// The rows whose postings no longer count.
    dead: &'a HashSet<i64>,
    /// The term for which `block` was read, or found not to exist. No term lies between the two.
    sought: Option<Vec<u8>>,
    block: SegmentBlock,
    has_block: bool,
    term: Vec<u8>,
    postings: Range<usize>,
}

impl<'a> SegmentReader<'a> {
    pub fn new(blocks: &'a dyn Blocks, dead: &'a HashSet<i64>) -> Self {
        Self {
            blocks,
            dead,
            sought: None,
            block: SegmentBlock::default(),
            has_block: false,
            term: Vec::new(),
            postings: 0..0,
        }
    }

    /// None at the end.
    pub fn term(&self) -> Option<&[u8]> {
        self.has_block.then_some(&self.term)
    }

    /// Goes to the first term that is not before `term`.
    pub fn seek(&mut self, term: &[u8]) -> Result<()> {
        let is_loaded = self.sought.as_deref().is_some_and(|sought| sought <= term)
            && (!self.has_block || term <= &self.block.last_term[..]);
        if !is_loaded {
            self.has_block = self.blocks.read(term, &mut self.block)?;
            term.clone_into(self.sought.get_or_insert_default());
        }
        if !is_loaded || term < &self.term[..] {
            self.postings = 0..0;
            self.term.clear();
        }
        while self.has_block && (self.postings.end == 0 || &self.term[..] < term) {
            self.read_entry().ok_or_else(damaged)?;
        }
        Ok(())
    }

    pub fn advance(&mut self) -> Result<()> {
        if self.postings.end < self.block.entries.len() {
            return self.read_entry().ok_or_else(damaged);
        }
        self.seek(&[&self.block.last_term[..], &[0]].concat())
    }

    /// None if the entry is damaged, or is out of order.
    #[inline]
    fn read_entry(&mut self) -> Option<()> {
        let entries = &self.block.entries;
        let (&[shared, length], mut rest) = entries[self.postings.end..].split_first_chunk()?;
        let (shared, ending) = (usize::from(shared), rest.split_off(..usize::from(length))?);
        (ending.first() > self.term.get(shared..)?.first() && shared + ending.len() < 256)
            .then_some(())?;
        self.term.truncate(shared);
        self.term.extend_from_slice(ending);
        let length = usize::try_from(take_varint(&mut rest)?)
            .ok()
            .filter(|&length| length <= rest.len())?;
        let start = entries.len() - rest.len();
        self.postings = start..start + length;
        (length < rest.len() || self.term == self.block.last_term).then_some(())
    }

    /// Calls `visit` at each term that starts with `prefix`.
    pub fn scan(
        &mut self,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &Self) -> Result<()>,
    ) -> Result<()> {
        self.seek(prefix)?;
        while let Some(term) = self.term().filter(|term| term.starts_with(prefix)) {
            visit(term, self)?;
            self.advance()?;
        }
        Ok(())
    }

    /// Calls `visit` with each live posting of `term`.
    #[inline]
    pub fn find(&mut self, term: &[u8], visit: impl FnMut(Posting) -> Result<()>) -> Result<()> {
        self.seek(term)?;
        if self.term() == Some(term) {
            self.for_each(visit)
        } else {
            Ok(())
        }
    }

    /// Calls `visit` with each live posting of the present term.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Posting) -> Result<()>) -> Result<()> {
        let mut postings = self.postings();
        while let Some(posting) = self.next_live(&mut postings)? {
            visit(posting)?;
        }
        Ok(())
    }

    fn postings(&self) -> PostingsReader<'_> {
        PostingsReader::new(&self.block.entries[self.postings.clone()])
    }

    #[inline]
    fn next_live(&self, postings: &mut PostingsReader<'_>) -> Result<Option<Posting>> {
        loop {
            match postings.next()? {
                Some(posting) if !self.dead.is_empty() && self.dead.contains(&posting.id) => {}
                live => return Ok(live),
            }
        }
    }
}

/// Writes the live postings of several segments as one.
pub(crate) fn merge(
    readers: &mut [SegmentReader<'_>],
    writer: &mut SegmentWriter<'_>,
) -> Result<()> {
    readers.iter_mut().try_for_each(|reader| reader.seek(&[]))?;
    let (mut term, mut merged) = (Vec::new(), PostingsWriter::default());
    // The words that only dead rows had. Their links, which come later, go with them.
    let (mut gone, mut allowance) = (
        foldhash::HashMap::<Box<[u8]>, ()>::default(),
        Allowance::default(),
    );
    while let Some(least) = readers.iter().filter_map(SegmentReader::term).min() {
        if least <= &term[..] {
            return Err(damaged());
        }
        least.clone_into(&mut term);
        merged.clear();
        let mut heads = smallvec::SmallVec::<[_; 8]>::new();
        for reader in readers.iter().filter(|reader| reader.term() == Some(&term)) {
            let mut postings = reader.postings();
            heads.extend(
                reader
                    .next_live(&mut postings)?
                    .map(|head| (head, reader, postings)),
            );
        }
        while let Some(at) = (0..heads.len()).min_by_key(|&at| heads[at].0.id) {
            let (head, reader, postings) = &mut heads[at];
            merged.push(*head)?;
            match reader.next_live(postings)? {
                Some(next) => *head = next,
                None => drop(heads.swap_remove(at)),
            }
        }
        drop(heads);
        match linked_word(&term) {
            Some(word) if gone.contains_key(word) => {}
            None if merged.bytes.is_empty() => {
                allowance.spend(term.len() + 32)?;
                memory::reserve_key(&mut gone)?;
                gone.insert(term[..].into(), ());
            }
            _ => writer.push(&term, &merged.bytes)?,
        }
        for reader in readers
            .iter_mut()
            .filter(|reader| reader.term() == Some(&term))
        {
            reader.advance()?;
        }
    }
    Ok(())
}

/// Of segments with these sizes, the oldest first, the place from which all should become one.
/// Sizes then fall about fourfold, so a posting is rewritten once for each such step.
pub(crate) fn merge_from(sizes: &[u64]) -> Option<usize> {
    const SMALLEST: u64 = 4 << 10;
    let sizes = sizes.iter().map(|&size| size.clamp(SMALLEST, 1 << 48));
    let mut later: u64 = sizes.clone().sum();
    sizes.into_iter().position(|size| {
        later -= size;
        3 * size <= later
    })
}
