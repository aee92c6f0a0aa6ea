//! For each entry, the earlier entries that share each of its keys.
//!
//! Where entries look up only their own keys, sorting the postings has already joined them. So no key
//! is made twice or looked up, and an entry's lists can be loaded before its turn comes.

use super::postings::sorted_shards;
use crate::error::{Result, invalid};
use crate::runtime::memory;
use crate::runtime::prefetch::prefetch;
use crate::runtime::threads::Workers;
use crate::text::Key;

pub(crate) struct SelfJoin {
    /// For each key that several entries have: their number, and then the entries in order.
    lists: Vec<u32>,
    /// For each entry in turn, where its lists are. It has no use for those that it opens.
    places: Vec<u32>,
    /// Where each entry's places start, and where the last one's end.
    starts: Vec<u32>,
}

impl SelfJoin {
    /// Joins `entries` on the keys that `keys` adds for each, with buffers in a `B`.
    pub fn new<S: Send, B: Default + Send>(
        workers: &mut Workers<'_, S>,
        entries: usize,
        keys: impl Fn(&mut B, u32, &mut Vec<Key>) + Sync,
    ) -> Result<Self> {
        let shards = sorted_shards(workers, entries, |_, scratch, entry, own| {
            keys(scratch, entry, own);
            Ok(())
        })?;
        let (mut lists, mut starts) = (Vec::new(), memory::filled(0_u32, entries + 1)?);
        for shard in shards {
            (workers.tick)()?;
            memory::reserve(&mut lists, shard.len() + shard.len() / 2)?;
            for list in (shard.chunk_by(|a, b| a.has_key_of(*b))).filter(|list| list.len() > 1) {
                lists.push(list.len() as u32);
                lists.extend(list.iter().map(|posting| posting.entry()));
                (list[1..].iter()).for_each(|posting| starts[posting.entry() as usize] += 1);
            }
        }
        if u32::try_from(lists.len()).is_err() {
            return Err(invalid!("too many words for one search; search in parts"));
        }
        // A counting sort, in which each entry's start moves down from its end.
        (0..entries).for_each(|entry| starts[entry + 1] += starts[entry]);
        let (mut places, mut place) = (memory::filled(0, starts[entries] as usize)?, 0);
        while let Some(&length) = lists.get(place) {
            for &entry in &lists[place + 2..=place + length as usize] {
                starts[entry as usize] -= 1;
                places[starts[entry as usize] as usize] = place as u32;
            }
            let next = place + 1 + length as usize;
            if next >> 20 != place >> 20 {
                (workers.tick)()?;
            }
            place = next;
        }
        Ok(Self {
            lists,
            places,
            starts,
        })
    }

    #[inline]
    fn places(&self, entry: u32) -> &[u32] {
        match self.starts[entry as usize..] {
            [start, end, ..] => &self.places[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The lists that have this entry after some other. Each is in order, and may go on past it.
    #[inline]
    pub fn lists(&self, entry: u32) -> impl Iterator<Item = &[u32]> {
        // Entries take their turns in order.
        (self.places(entry + 1).iter()).for_each(|&place| prefetch(&self.lists[place as usize]));
        self.places(entry).iter().map(|&place| {
            let (&length, rest) = self.lists[place as usize..].split_first().expect("a list");
            &rest[..length as usize]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measures::NoStore;

    #[test]
    fn an_entry_gets_the_list_of_each_key_that_an_earlier_one_has() {
        let workers = &mut Workers {
            states: &mut [(), ()],
            store: &NoStore,
            tick: &mut || Ok(()),
        };
        let words = |entry: u32| [entry % 7, 10 + entry % 300, 1000 + entry, entry % 7];
        let join = SelfJoin::new(workers, 500, |(), entry, keys| {
            keys.extend(words(entry).map(|word| Key::of(&word.to_string())));
        });
        let join = join.unwrap();
        for entry in 0..500 {
            let holders = |word| Vec::from_iter((0..500).filter(|&it| words(it).contains(&word)));
            let mut expected = Vec::from_iter(words(entry)[..3].iter().copied().map(holders));
            expected.retain(|list| list[0] < entry);
            let mut found = Vec::from_iter(join.lists(entry));
            found.sort_by_key(|list| std::cmp::Reverse(list.len()));
            assert_eq!(found, expected, "{entry}");
        }
    }
}
