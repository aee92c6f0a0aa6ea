//! Growth that fails with an error where Rust's own would abort the host.
//!
//! Small allocations cannot be made to fail gently. So each large one also proves that some slack
//! is left for them.

use crate::error::{Error, Result};
use std::collections::TryReserveError;

/// What the small allocations between two checks may take.
const SLACK: usize = 8 << 20;
/// Growth by less than this is small.
const SMALL: usize = 16 << 10;
/// SQLite's result code for a lack of memory.
const NO_MEMORY: i32 = 7;

/// The error for an allocation that failed.
pub(crate) fn exhausted(_: TryReserveError) -> Error {
    let message = "out of memory; search in parts".into();
    Error::Host {
        code: NO_MEMORY,
        message,
    }
}

/// Claims `bytes` of address space without touching them.
pub(crate) fn claim(bytes: usize) -> Result<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).map_err(exhausted)?;
    Ok(std::hint::black_box(block))
}

/// Fails unless `bytes` and some slack could be allocated now.
pub(crate) fn headroom(bytes: usize) -> Result<()> {
    claim(bytes.saturating_add(SLACK)).map(drop)
}

/// Makes room for `more` values.
#[inline]
pub(crate) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    if list.capacity() - list.len() >= more {
        return Ok(());
    }
    grow(list, more)
}

#[cold]
fn grow<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    list.try_reserve(more).map_err(exhausted)?;
    if list.capacity() * size_of::<T>() < SMALL {
        return Ok(());
    }
    advise_huge_pages(list);
    headroom(0)
}

/// Asks for huge pages under a large list. With small ones, most random reads also miss the TLB.
#[cfg(target_os = "linux")]
pub(crate) fn advise_huge_pages<T>(list: &Vec<T>) {
    use std::ffi::{c_int, c_void};
    unsafe extern "C" {
        fn madvise(start: *mut c_void, bytes: usize, advice: c_int) -> c_int;
    }
    const MADV_HUGEPAGE: c_int = 14;
    const PAGE: usize = 4096;
    let (address, bytes) = (list.as_ptr().addr(), list.capacity() * size_of::<T>());
    if bytes >= 4 << 20 {
        // Whole pages, so that the allocator's mapping stays in one piece and can still be moved.
        let start = std::ptr::without_provenance_mut(address - address % PAGE);
        // SAFETY: this advice changes no contents, and does no harm if it is refused.
        unsafe { madvise(start, address % PAGE + bytes, MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn advise_huge_pages<T>(_: &Vec<T>) {}

#[inline]
pub(crate) fn push<T>(list: &mut Vec<T>, value: T) -> Result<()> {
    reserve(list, 1).map(|()| list.push(value))
}

#[inline]
pub(crate) fn extend<T: Copy>(list: &mut Vec<T>, values: &[T]) -> Result<()> {
    reserve(list, values.len()).map(|()| list.extend_from_slice(values))
}

/// Moves all of `other` to the end.
pub(crate) fn append<T>(list: &mut Vec<T>, other: &mut Vec<T>) -> Result<()> {
    reserve(list, other.len()).map(|()| list.append(other))
}

pub(crate) fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    collect(std::iter::repeat_n(value, count))
}

pub(crate) fn collect<T>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (mut values, mut list) = (values.into_iter(), Vec::new());
    reserve(&mut list, values.size_hint().0)?;
    values.try_for_each(|value| push(&mut list, value))?;
    Ok(list)
}

/// Makes room for one more key.
#[inline]
pub(crate) fn reserve_key<K: Eq + std::hash::Hash, V>(
    map: &mut foldhash::HashMap<K, V>,
) -> Result<()> {
    if map.len() < map.capacity() {
        return Ok(());
    }
    map.try_reserve(1).map_err(exhausted)?;
    headroom(0)
}

/// Lists laid end to end, numbered from 0.
#[derive(Debug)]
pub(crate) struct FlatLists<T> {
    values: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Default for FlatLists<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            ends: Vec::new(),
        }
    }
}

impl<T: Copy> FlatLists<T> {
    /// Puts each value on the list that it names, of `count` lists, keeping their order.
    pub fn gather(
        count: usize,
        values: impl DoubleEndedIterator<Item = (u32, T)> + Clone,
    ) -> Result<Self> {
        let mut ends = filled(0, count)?;
        values
            .clone()
            .for_each(|(list, _)| ends[list as usize] += 1);
        (1..count).for_each(|list| ends[list] += ends[list - 1]);
        let mut next = collect(ends.iter().copied())?;
        let mut placed = collect(values.clone().map(|(_, value)| value))?;
        for (list, value) in values.rev() {
            next[list as usize] -= 1;
            placed[next[list as usize]] = value;
        }
        Ok(Self {
            values: placed,
            ends,
        })
    }

    #[inline]
    pub fn push(&mut self, list: &[T]) -> Result<()> {
        extend(&mut self.values, list)?;
        push(&mut self.ends, self.values.len())
    }

    #[inline]
    pub fn of(&self, list: u32) -> &[T] {
        let start = list.checked_sub(1).map_or(0, |at| self.ends[at as usize]);
        &self.values[start..self.ends[list as usize]]
    }

    /// Makes room for `more` values.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        reserve(&mut self.values, more)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The values of all the lists.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.ends.clear();
    }
}
