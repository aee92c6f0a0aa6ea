//! The matches of one entry: its candidates, scored by the real measure.

use super::early_stop::{EntryMatches, HitRates};
use super::match_graph::MatchGraph;
use super::top_k::{TopK, Wanted, rank};
use crate::Result;
use crate::measures::Measure;
use crate::runtime::bit_list::BitList;
use crate::runtime::memory;
use crate::runtime::threads::StopSignal;
use crate::search::candidates::engine::{CandidateEngine, EngineScratch};
use crate::search::candidates::scope::{Patience, Scope};
use crate::search::candidates::self_join::SelfJoin;
use crate::search::rows::Entry;
use crate::search::text_cache::TextCache;

/// Unless all matches are wanted, this many texts that read as equal are enough to look at.
const ENOUGH_EQUALS: usize = 256;

/// Of so many of an entry's matches, the matches are candidates too.
const FOLLOWED: usize = 32;

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct VerifierScratch {
    engine: EngineScratch,
    candidates: Vec<(f32, u32)>,
    tried: Vec<u32>,
    friends: Vec<u32>,
}

/// Which of an entry's matches are wanted.
#[derive(Clone, Copy)]
pub(crate) enum Need<'a> {
    All,
    Best(usize),
    /// One among the first entries that are marked as kept. Failing that, all those among the later
    /// entries, of which it is not yet known whether they stay.
    OneKept(&'a BitList),
}

/// What the threads share.
pub(crate) struct Verifier<M: Measure> {
    pub entries: Vec<Entry>,
    pub engine: CandidateEngine<M>,
    /// The entries whose texts read as equal.
    pub equals: SelfJoin,
    pub known: MatchGraph,
    pub threshold: f64,
    pub exact: bool,
}

impl<M: Measure> Verifier<M> {
    /// The entry's matches among its targets. An approximate engine gives up as `hit_rates` advise.
    pub fn find(
        &self,
        (cache, scratch): &mut (TextCache<M>, VerifierScratch),
        entry: u32,
        need: Need<'_>,
        hit_rates: &HitRates,
        stop: &mut StopSignal<'_>,
    ) -> Result<EntryMatches> {
        let Entry { text, targets, .. } = &self.entries[entry as usize];
        if targets.is_empty() {
            return Ok(EntryMatches::default());
        }
        let none = &BitList::default();
        let (k, kept) = match need {
            Need::All => (None, none),
            Need::Best(k) => (Some(k), none),
            Need::OneKept(kept) => (None, kept),
        };
        let at_least = self.threshold;
        let [mut best, mut keeper] = [k, Some(1)].map(|k| TopK::new(Wanted { k, at_least }));
        let start = Scope {
            entry,
            text: *text,
            range: targets.clone(),
            kept,
            matches: 0,
            friends: &[],
            most: (k.filter(|_| !self.exact)).map(|k| k.saturating_mul(6).saturating_add(100)),
            failures: hit_rates.failures,
            slack: hit_rates.slack,
            matched: &hit_rates.matched,
        };
        let (candidates, tried) = (&mut scratch.candidates, &mut scratch.tried);
        tried.clear();
        let found = loop {
            tried.sort_unstable();
            let friends = &mut scratch.friends;
            friends.clear();
            friends.extend(
                best.ids()
                    .take(FOLLOWED)
                    .flat_map(|it| self.known.of(it as u32)),
            );
            friends.retain(|other| targets.contains(other) && tried.binary_search(other).is_err());
            friends.sort_unstable();
            let scope = Scope {
                matches: best.len(),
                friends,
                range: targets.clone(),
                ..start
            };
            let engine = &mut scratch.engine;
            let patience = self.engine.candidates(&scope, cache, engine, candidates)?;
            self.add_equals(&scope, need, candidates)?;
            candidates.retain(|one| scope.wants(one.1) && tried.binary_search(&one.1).is_err());
            rank(candidates);

            let mut score = |other: i64| {
                stop.check()?;
                memory::push(tried, other as u32)?;
                let pair = [*text, self.entries[other as usize].text];
                cache.score(pair, at_least, stop.store).map(Some)
            };
            let ranked = |is_kept: bool| {
                let all = candidates.iter().map(|one| (one.0, i64::from(one.1)));
                all.filter(move |one| (one.1 < kept.len() as i64) == is_kept)
            };
            let until_one = Patience {
                outdone: 0,
                ..patience
            };
            keeper.score_ranked(ranked(true), until_one, &mut score)?;
            if keeper.len() > 0 {
                break keeper;
            }
            best.score_ranked(ranked(false), patience, &mut score)?;
            // The search widens for as long as that more than doubles the matches.
            if k.is_some() || !self.engine.can_widen() || best.len() <= 2 * scope.matches {
                break best;
            }
        };
        Ok(EntryMatches {
            scored: tried.len(),
            wait: found.wait,
            matches: found.into_matches(),
        })
    }

    /// Texts that read as equal score 1, so they come first whatever an engine makes of them.
    fn add_equals(
        &self,
        scope: &Scope<'_>,
        need: Need<'_>,
        candidates: &mut Vec<(f32, u32)>,
    ) -> Result<()> {
        let Some(all) = self.equals.lists(scope.entry).next() else {
            return Ok(());
        };
        let mut equals = &all[scope.part(all, |&entry| entry, all.len())];
        if !matches!(need, Need::All) {
            equals = &equals[..equals.len().min(ENOUGH_EQUALS)];
        }
        candidates.retain(|one| equals.binary_search(&one.1).is_err());
        memory::reserve(candidates, equals.len())?;
        candidates.extend(equals.iter().map(|&entry| (f32::INFINITY, entry)));
        Ok(())
    }
}
