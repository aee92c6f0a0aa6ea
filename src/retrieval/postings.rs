//! A postings list: the rows that have a term, in the order of their ids.
//!
//! A posting is the id less the one before, as a varint; `count << 2 | is_part << 1 | has_column`,
//! likewise; a byte for the column unless that is 0; and a byte for the column's length.

use crate::error::{Error, Result, invalid};
use crate::runtime::memory;

/// The error for stored bytes that make no sense.
pub(crate) fn damaged() -> Error {
    invalid!("its postings are damaged")
}

/// One term in one column of one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Posting {
    pub id: i64,
    pub column: u8,
    pub count: u32,
    /// Whether it is only a part of a word there, or words joined.
    pub is_part: bool,
    /// The column's words, as [`pack_length`] has them.
    pub length: u8,
}

/// A count in one byte: exact up to 31, and beyond that to its five highest bits.
pub(crate) fn pack_length(words: usize) -> u8 {
    let shift = words.max(16).ilog2() as usize - 4;
    (16 * shift + (words >> shift)).min(255) as u8
}

pub(crate) fn unpack_length(packed: u8) -> u32 {
    match u32::from(packed) {
        small @ ..32 => small,
        large => (large % 16 + 16) << (large / 16 - 1),
    }
}

/// Appends a number in seven bits a byte, the lowest first.
#[inline]
pub(crate) fn push_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub(crate) fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[derive(Default)]
pub(crate) struct PostingsWriter {
    pub bytes: Vec<u8>,
    last_id: i64,
}

impl PostingsWriter {
    #[inline]
    pub fn push(&mut self, posting: Posting) -> Result<()> {
        let Posting {
            id,
            column,
            count,
            is_part,
            length,
        } = posting;
        memory::reserve(&mut self.bytes, 17)?;
        push_varint(&mut self.bytes, id.wrapping_sub(self.last_id) as u64);
        push_varint(
            &mut self.bytes,
            u64::from(count) << 2 | u64::from(is_part) << 1 | u64::from(column > 0),
        );
        self.bytes.extend((column > 0).then_some(column));
        self.bytes.push(length);
        self.last_id = id;
        Ok(())
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.last_id = 0;
    }
}

pub(crate) struct PostingsReader<'a> {
    bytes: &'a [u8],
    id: i64,
}

impl<'a> PostingsReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, id: 0 }
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<Posting>> {
        match self.bytes {
            [] => Ok(None),
            _ => self.take().map(Some).ok_or_else(damaged),
        }
    }

    #[inline]
    fn take(&mut self) -> Option<Posting> {
        let bytes = &mut self.bytes;
        self.id = self.id.wrapping_add(take_varint(bytes)? as i64);
        let code = take_varint(bytes)?;
        Some(Posting {
            id: self.id,
            count: (code >> 2) as u32,
            is_part: code & 2 != 0,
            column: if code & 1 == 1 {
                *bytes.split_off_first()?
            } else {
                0
            },
            length: *bytes.split_off_first()?,
        })
    }
}

/// How many rows some postings are of, and how many words each column has in all.
#[derive(Debug, Clone, Default)]
pub(crate) struct Totals {
    pub rows: i64,
    pub words: Vec<i64>,
}

impl Totals {
    /// Adds `sign` times a row with these packed lengths.
    pub fn count(&mut self, sign: i64, lengths: &[u8]) {
        let words = lengths
            .iter()
            .take(256)
            .map(|&length| sign * i64::from(unpack_length(length)));
        self.add(sign, words);
    }

    pub fn add(&mut self, rows: i64, words: impl ExactSizeIterator<Item = i64>) {
        self.rows = self.rows.saturating_add(rows);
        self.words.resize(self.words.len().max(words.len()), 0);
        for (total, words) in self.words.iter_mut().zip(words) {
            *total = total.saturating_add(words);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postings_read_back_as_written_and_a_cut_list_is_damage() {
        let postings = [
            (i64::MIN, 0, 1),
            (-1, 100, 70_000),
            (-1, 101, 2),
            (i64::MAX, 0, u32::MAX),
        ]
        .map(|(id, column, count)| Posting {
            id,
            column,
            count,
            is_part: count == 2,
            length: 9,
        });
        let mut writer = PostingsWriter::default();
        postings
            .iter()
            .for_each(|&posting| writer.push(posting).unwrap());
        let mut reader = PostingsReader::new(&writer.bytes);
        assert_eq!(postings.map(|_| reader.next().unwrap().unwrap()), postings);
        assert_eq!(reader.next(), Ok(None));
        assert_eq!(
            PostingsReader::new(&writer.bytes[..3]).next(),
            Err(damaged())
        );
    }

    #[test]
    fn a_packed_length_is_within_a_sixteenth() {
        for words in (0..500_000).step_by(7) {
            let unpacked = unpack_length(pack_length(words)) as usize;
            assert!((words - words / 16..=words).contains(&unpacked), "{words}");
        }
    }
}
