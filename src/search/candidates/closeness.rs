//! Which of the entries that an index proposes are close enough to score.

use super::gate::{self, WeightedWords};
use super::scope::Scope;
use crate::runtime::prefetch::prefetch;
use crate::search::sketch::quantiser;
use crate::search::sketch::store::{BITS_PER_COSINE, ClosenessWeights, StoredSketch};
use crate::search::sketch::table::{PLAIN, SLIGHT, TableSketches};
use crate::search::sketch::term::WeightedTerm;
use crate::search::verify::top_k::rank;
use std::cell::OnceCell;

/// Closeness runs this far under the cosine that the signs alone estimate.
const SIGNS_MARGIN: f32 = 0.05;

/// The closeness of two outlines whose log-odds are 0, and what each unit of those adds.
const NEUTRAL: f32 = 0.67;
const PER_LOG_ODDS: f32 = 0.05;
/// How many of the bits may differ for the entries that only their vectors bring. An entry that has
/// matches is allowed more.
const VECTOR_REACH: u32 = 85;
const CLUSTER_BITS: u32 = 20;
/// By the headers alone, a pair must be this much closer than the floor, less this share of the table's
/// slack. They are fitted to lose fewer matches than the outlines do, and each pair that passes costs time.
const HEADER_MARGIN: f32 = 0.13;
const HEADER_SLACK: f32 = 0.75;
/// Outlines are taken to be at most this much less close than their headers say. Two texts may be read
/// as different words and still be found the same.
const HEADER_DOUBT: f32 = 0.22;
/// What it adds to an entry's closeness that it matches one of the matches.
const FRIEND: f32 = 0.1;
/// For a sketch without an outline, those need signs that are this much closer than others do.
const VECTOR_MARGIN: u32 = 10;
/// A text of more weight than this shares a term set with nearly any that its outline matches.
const BRIEF: f32 = 2.75 * WeightedTerm::TYPICAL as f32;
/// A text that others have matched is a likelier match, by this share of their reward.
const MATCHED: f32 = 0.7;
/// Matches count for at most this many times the reward for the first.
const MOST_REWARDS: f32 = 2.0;

/// What a measure says of its candidates.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub weights: ClosenessWeights,
    /// The least closeness that is worth a look.
    pub floor: f32,
    /// How far each failure raises it, and how far the first match lowers it.
    pub step: f32,
    pub reward: f32,
    /// An entry with nothing over the floor tries its closest, if that is under by no more than this.
    pub grace: f32,
    /// How far the floor is lowered in a table that has few near misses.
    pub slack: f32,
    /// Whether each difference counts against a pair. Its short texts then have outlines.
    pub strict: bool,
    /// Whether its sketches have vectors.
    pub vectors: bool,
    /// Whether numbers that differ keep a pair under the threshold.
    pub numbers: bool,
    /// Whether the measure judges only what is left when shared text is set aside.
    pub trims: bool,
}

impl Limits {
    /// How far the floor is lowered for an entry with this many matches.
    #[inline(always)]
    pub fn reward(&self, matches: usize) -> f32 {
        self.reward * (matches as f32).sqrt().min(MOST_REWARDS)
    }
}

/// Whether a text may be looked for by its vector. An outline of twice the weight of a brief text is
/// no match for one.
pub(crate) fn is_found_by_vector(gist: StoredSketch<'_>) -> bool {
    !gist.is_outlined() || gist.weight() <= 2.0 * BRIEF
}

/// Tells which entries are close to one.
pub(crate) struct Sieve<'a> {
    sketches: &'a TableSketches,
    limits: &'a Limits,
    scope: &'a Scope<'a>,
    /// Only a text with boilerplate has need of this.
    whole: OnceCell<WeightedWords<'a>>,
    core: WeightedWords<'a>,
    /// The least closeness that passes.
    floor: f32,
}

impl<'a> Sieve<'a> {
    pub fn new(
        sketches: &'a TableSketches,
        limits: &'a Limits,
        scope: &'a Scope<'a>,
        floor: f32,
    ) -> Self {
        // Entries take their turns in order.
        if scope.entry as usize + 1 < sketches.cores.len() {
            sketches.cores.at(scope.entry + 1).prefetch_body();
        }
        Self {
            sketches,
            limits,
            scope,
            whole: OnceCell::new(),
            core: WeightedWords::of(sketches.cores.at(scope.entry)),
            floor,
        }
    }

    /// The Hamming distance within which to look for a [gist](TableSketches::gist) with this
    /// closeness by its vector alone; none if the words are enough to look by.
    pub fn reach(&self, closeness: f32) -> Option<u32> {
        let own = self.sketches.gist(self.scope.entry);
        if !own.is_outlined() {
            return Some(quantiser::reach(closeness + SIGNS_MARGIN).saturating_sub(VECTOR_MARGIN));
        }
        let has_matches = self.scope.matches > 0;
        let reach = VECTOR_REACH + u32::from(has_matches) * CLUSTER_BITS;
        (own.weight() <= BRIEF || has_matches && is_found_by_vector(own)).then_some(reach)
    }

    /// Whether the cores decide, as they do if the same boilerplate, or none, left both.
    #[inline(always)]
    fn by_cores(&self, other: StoredSketch<'_>) -> bool {
        let (own, link) = (self.core.sketch, other.header.link);
        let (a, b) = (own.weight(), other.weight());
        // An outline is judged by what it lacks, however little it has.
        let say_enough = || {
            own.is_outlined() & other.is_outlined() || a.max(b) > SLIGHT && a.min(b) > SLIGHT / 2.0
        };
        link == own.header.link && (link == PLAIN || say_enough())
    }

    /// The two sketches that decide.
    #[inline(always)]
    fn pair(&self, entry: u32) -> (&WeightedWords<'a>, StoredSketch<'a>) {
        match self.sketches.cores.at(entry) {
            core if self.by_cores(core) => (&self.core, core),
            _ => {
                let own = || WeightedWords::of(self.sketches.whole(self.scope.entry));
                (self.whole.get_or_init(own), self.sketches.whole(entry))
            }
        }
    }

    /// Sets `near` to those of the entries `met` that pass by their signs and headers, each with about
    /// its closeness.
    #[inline(always)]
    fn sift_by_headers(&self, met: &[u32], near: &mut Vec<(f32, u32)>) {
        // How far ahead each link of the way to a whole text's sketch starts to load.
        const AHEAD: [usize; 3] = [28, 12, 6];
        let (cores, limits) = (&self.sketches.cores, self.limits);
        let reach = quantiser::reach(self.floor + SIGNS_MARGIN) as i32;
        let unused_slack = (1.0 - HEADER_SLACK) * limits.slack * self.scope.slack;
        let floor = self.floor + HEADER_MARGIN + unused_slack;
        let has_much_boilerplate = self.sketches.has_much_boilerplate();
        let needs_whole = |&entry: &u32| {
            let link = cores.at(entry).header.link;
            (link != PLAIN) & (link != self.core.sketch.header.link)
        };
        near.clear();
        (met.iter().take(AHEAD[0])).for_each(|&other| cores.prefetch(other));
        for (at, &entry) in met.iter().enumerate() {
            let ahead = |step: usize| met.get(at + AHEAD[step]).copied();
            ahead(0).inspect(|&it| cores.prefetch(it));
            if has_much_boilerplate {
                ahead(1)
                    .filter(needs_whole)
                    .inspect(|&it| self.sketches.prefetch_place(it));
                ahead(2)
                    .filter(needs_whole)
                    .inspect(|&it| self.sketches.prefetch_whole(it));
            }
            let (words, other) = self.pair(entry);
            let own = words.sketch;
            if !own.numbers_agree(other) & limits.numbers {
                continue;
            }
            let bits = quantiser::distance(own.signs, other.signs);
            let (closeness, passes) = if own.is_outlined() & other.is_outlined() {
                let closeness = NEUTRAL + PER_LOG_ODDS * words.log_odds(other, bits);
                (closeness, closeness >= floor)
            } else {
                let distance = bits as i32 + own.penalty_bits(other, limits.weights);
                (1.0 - distance as f32 / BITS_PER_COSINE, distance <= reach)
            };
            if passes {
                other.prefetch_body();
                prefetch(&self.scope.matched[entry as usize]);
                near.push((closeness, entry));
            }
        }
    }

    #[inline(always)]
    fn closeness(&self, entry: u32) -> f32 {
        let ((words, other), weights) = (self.pair(entry), self.limits.weights);
        let own = words.sketch;
        if own.is_outlined() & other.is_outlined() {
            let bits = quantiser::distance(own.signs, other.signs);
            let log_odds = gate::log_odds([own.outline(), other.outline()], bits);
            let matched = self.scope.matched[entry as usize].into();
            let reward = MATCHED * self.limits.reward(matched);
            let least = PER_LOG_ODDS * words.log_odds(other, bits) - HEADER_DOUBT;
            return NEUTRAL + least.max(PER_LOG_ODDS * log_odds) + reward;
        }
        let (whole, core) = (own.closeness(other, weights), self.sketches.cores.at(entry));
        let own_core = self.core.sketch;
        if self.by_cores(core) || [own_core.header.link, core.header.link].contains(&PLAIN) {
            return whole;
        }
        // The boilerplate differs, so the cores can lower a pair's rank but not rule it out.
        let mean = 0.5 * (whole + own_core.closeness(core, weights));
        whole.min(mean.max(self.limits.floor))
    }
}

/// Puts in `found` the closeness and number of those of the entries `met` that pass, each once, and
/// at most `most`; and likewise of the scope's friends. `near` is a buffer. Both lists have room for all.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi1+bmi2"))]
pub(crate) fn sift(
    sieve: &Sieve<'_>,
    met: &[u32],
    most: usize,
    near: &mut Vec<(f32, u32)>,
    found: &mut Vec<(f32, u32)>,
) {
    sieve.sift_by_headers(met, near);
    if near.len() > most {
        rank(near);
        near.dedup();
    }
    near.truncate(most);
    near.iter_mut().for_each(|one| one.0 = 0.0);
    for votes in sieve.scope.friends.chunk_by(u32::eq) {
        near.push((FRIEND * (votes.len() as f32).sqrt(), votes[0]));
    }
    for &(bonus, entry) in &*near {
        let closeness = sieve.closeness(entry) + bonus;
        if closeness >= sieve.floor {
            found.push((closeness, entry));
        }
    }
    found.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(b.0.total_cmp(&a.0)));
    found.dedup_by_key(|one| one.1);
}
