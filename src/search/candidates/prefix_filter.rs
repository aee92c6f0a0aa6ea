//! A prefix filter (Chaudhuri, Ganti and Kaushik, 2006), for a measure that is the harmonic mean of
//! the shares of two texts' words that have partners in the other. No pair is lost.
//!
//! If all but `u` words need a partner, then of any `m` words, `m - u` do. So it is enough to go
//! through the lists of the words that are cheapest to look up, counting.
//!
//! A mean of `t` needs both shares to be `t / (2 - t)`, and one of them to be `t`. The second bound
//! is what tells the rows of a template apart. A text looks for the others in which its own share
//! may be `t`, and is listed under the keys of its cheapest words to be found by the rest.

use super::postings::Postings;
use super::scope::{Patience, Scope};
use crate::Result;
use crate::measures::Measure;
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::threads::Workers;
use crate::search::rows::Entry;
use crate::search::text_cache::TextCache;
use crate::text::Key;
use std::ops::Range;

/// Scoring a pair costs about as much as counting this many postings.
const POSTINGS_PER_SCORE: usize = 256;

/// Adds the keys by which the words of another text may link to a text.
type Offer<M> = fn(&M, &<M as Measure>::Text, &mut Vec<Key>);
/// Calls its last argument for each word of a text, with keys of which a partner's text offers one.
type Seek<M> = fn(&M, &<M as Measure>::Text, &mut dyn FnMut(&[Key]));

/// How a measure's words link, and how many have to.
pub(crate) struct LinkRule<M: Measure> {
    pub offer: Offer<M>,
    pub seek: Seek<M>,
    /// The share of linked words that both texts need, and that one of them needs.
    pub shares: [f64; 2],
}

pub(crate) struct PrefixFilter<M: Measure> {
    rule: LinkRule<M>,
    offered: Postings,
    /// Each entry under the keys of those words, of which one needs a partner for the higher share.
    needed: Option<Postings>,
}

#[derive(Default)]
pub(crate) struct PrefixScratch {
    words: FlatLists<Key>,
    by_cost: Vec<(usize, u32)>,
    keys: Vec<Key>,
    /// For each entry, how many words have met it, and the last that did.
    met: Vec<(u32, u32)>,
}

/// How many of `words` may go without a partner.
fn spare(share: f64, words: usize) -> usize {
    // The margin keeps a share that is exactly met from being rounded out of reach.
    words.saturating_sub(((share * words as f64 - 1e-6).ceil() as usize).max(1))
}

impl<M: Measure> PrefixFilter<M> {
    pub fn new(
        workers: &mut Workers<'_, TextCache<M>>,
        entries: &[Entry],
        rule: LinkRule<M>,
    ) -> Result<Self> {
        let (text, count) = (|entry: u32| entries[entry as usize].text, entries.len());
        let offered = Postings::new(workers, count, |cache, entry, keys| {
            let (measure, columns) = cache.read(text(entry))?;
            columns.for_each(|one| (rule.offer)(measure, &one.text, keys));
            Ok(())
        })?;
        let ([both, one], all) = (rule.shares, &(0..count as u32));
        let mut index = Self {
            rule,
            offered,
            needed: None,
        };
        // With several columns, the higher share may be on another side in each.
        if workers.states[0].texts.columns() > 1 || one <= both {
            index.rule.shares[1] = both;
            return Ok(index);
        }
        let needed = Postings::with_scratch(workers, count, |cache, scratch, entry, keys| {
            index.seek(cache, text(entry), all, scratch)?;
            let PrefixScratch { words, by_cost, .. } = scratch;
            let prefix = by_cost.iter().take(spare(one, by_cost.len()) + 1);
            let sought = prefix.flat_map(|&(_, word)| words.of(word));
            keys.extend(sought.filter(|&&key| !index.offered.list(key, all).is_empty()));
            Ok(())
        })?;
        index.needed = Some(needed);
        Ok(index)
    }

    /// Fills `scratch` with the keys that a text offers, and its words by their cost in `range`.
    fn seek(
        &self,
        cache: &mut TextCache<M>,
        text: u32,
        range: &Range<u32>,
        scratch: &mut PrefixScratch,
    ) -> Result<()> {
        let (words, by_cost, keys) = (&mut scratch.words, &mut scratch.by_cost, &mut scratch.keys);
        let (measure, columns) = cache.read(text)?;
        let mut pushed = Ok(());
        words.clear();
        by_cost.clear();
        keys.clear();
        for column in columns {
            (self.rule.offer)(measure, &column.text, keys);
            (self.rule.seek)(measure, &column.text, &mut |keys| {
                let lists = self.offered.lists(keys, range);
                let cost = lists.map(|list| list.1.len()).sum();
                by_cost.push((cost, by_cost.len() as u32));
                pushed = pushed.clone().and(words.push(keys));
            });
        }
        by_cost.sort_unstable();
        pushed
    }

    /// Puts in `found` the entries that may reach the threshold, each with the share of the text's
    /// words that are known to have a partner there.
    pub fn candidates(
        &self,
        scope: &Scope<'_>,
        cache: &mut TextCache<M>,
        scratch: &mut PrefixScratch,
        found: &mut Vec<(f32, u32)>,
    ) -> Result<Patience> {
        let range = &scope.range;
        self.seek(cache, scope.text, range, scratch)?;
        let (words, by_cost) = (&scratch.words, &scratch.by_cost);
        let (keys, met) = (&mut scratch.keys, &mut scratch.met);
        memory::reserve(met, (range.end as usize).saturating_sub(met.len()))?;
        met.resize(met.len().max(range.end as usize), (0, 0));
        memory::reserve(found, range.len())?;
        // An entry is a candidate while its last turn is not 0.
        const SEEDED: u32 = u32::MAX;
        keys.sort_unstable();
        keys.dedup();
        let seeds = (self.needed.iter()).flat_map(|needed| needed.lists(keys, range));
        for entry in seeds.flat_map(|list| list.1).map(|posting| posting.entry()) {
            if std::mem::replace(&mut met[entry as usize].1, SEEDED) == 0 {
                found.push((0.0, entry));
            }
        }

        let [spare, bringing] = self
            .rule
            .shares
            .map(|share| spare(share, by_cost.len()) as u32);
        for (turn, &(cost, word)) in (1..).zip(by_cost) {
            // Only the first words can bring new candidates; the rest weed them out.
            let brings = turn <= bringing + 1;
            if !brings && cost > POSTINGS_PER_SCORE * found.len() {
                break;
            }
            let lists = self.offered.lists(words.of(word), range);
            for entry in lists.flat_map(|list| list.1).map(|posting| posting.entry()) {
                let (count, last) = &mut met[entry as usize];
                if *last != turn && (brings || *last != 0) {
                    if *last == 0 {
                        found.push((0.0, entry));
                    }
                    (*count, *last) = (*count + 1, turn);
                }
            }
            if turn > spare {
                found.retain(|&(_, entry)| {
                    let state = &mut met[entry as usize];
                    let stays = state.0 + spare >= turn;
                    if !stays {
                        *state = (0, 0);
                    }
                    stays
                });
            }
        }
        for (share, entry) in found {
            let (count, _) = std::mem::take(&mut met[*entry as usize]);
            *share = count as f32 / by_cost.len().max(1) as f32;
        }
        Ok(Patience {
            outdone: scope.most.unwrap_or(usize::MAX),
            ..Patience::ENDLESS
        })
    }
}
