//! What the clearest pairs of the tables say of the rest, without any labels.
//!
//! Where nearly every match agrees on the year, another year counts against a pair. Where matches
//! seldom agree on the venue, another venue counts for nothing. Likewise matches may often
//! differ by `remastered` and never by `live`. This follows Fellegi and Sunter,
//! "A Theory for Record Linkage" (1969), with the evidence of each pair in place of labels.

use crate::error::Result;
use crate::records::intake::MAX_COLUMNS;
use crate::runtime::memory;

const LEVELS: usize = 6;
/// The columns, then the whole row.
const ASPECTS: usize = MAX_COLUMNS + 1;
/// Imagined pairs that show no habit, so that a few real ones prove little.
const UNSEEN_PAIRS: f64 = 8.0;
const UNSEEN_WORDS: f64 = 100.0;

/// How alike two rows are in each aspect, in steps.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Levels([u8; ASPECTS]);

impl Levels {
    pub fn of(columns: &[Option<f32>; MAX_COLUMNS], row: f32) -> Self {
        const STEPS: [f32; LEVELS] = [f32::MIN, 0.25, 0.5, 0.7, 0.85, 0.97];
        let level = |alike: f32| STEPS.iter().filter(|&&step| alike >= step).count() as u8;
        Self(std::array::from_fn(|at| {
            columns.get(at).unwrap_or(&Some(row)).map_or(0, level)
        }))
    }

    /// The aspects that both rows fill, with their levels from 0.
    fn known(&self) -> impl Iterator<Item = (usize, usize)> {
        let levels = self.0.iter().enumerate();
        levels.filter_map(|(aspect, level)| Some((aspect, level.checked_sub(1)?.into())))
    }
}

/// How often each level occurs among likely matches, and among near misses.
#[derive(Debug, Default)]
pub(super) struct Habits {
    matches: [[f64; LEVELS]; ASPECTS],
    misses: [[f64; LEVELS]; ASPECTS],
}

/// How a pair stands against the habits. All are logarithms, and 0 where nothing is known.
#[derive(Debug, Default)]
pub(super) struct Standing {
    /// How much likelier its columns' levels are in a match than in a near miss.
    pub odds: f32,
    /// The share of matches that agree as little as it does, in the column where that is least.
    pub worst_column: f32,
    /// The same for the whole row.
    pub row: f32,
}

impl Habits {
    /// Counts a pair so much as a match, and so much as a near miss.
    pub fn add(&mut self, levels: Levels, [matched, missed]: [f64; 2]) {
        for (aspect, level) in levels.known() {
            self.matches[aspect][level] += matched;
            self.misses[aspect][level] += missed;
        }
    }

    /// `own` is what [`Self::add`] counted of this pair, which must not vouch for itself.
    pub fn standing(&self, levels: Levels, own: [f64; 2]) -> Standing {
        let mut standing = Standing::default();
        for (aspect, level) in levels.known() {
            let [matches, misses] =
                [(&self.matches, own[0]), (&self.misses, own[1])].map(|(counts, own)| {
                    let mut counts = counts[aspect];
                    counts[level] = (counts[level] - own).max(0.0);
                    counts
                });
            let [matched, missed] = [matches, misses].map(|counts| counts.iter().sum::<f64>());
            let as_low = matches[..=level].iter().sum::<f64>() + 2.0;
            let rank = (as_low / (matched + 2.0)).ln().max(-5.0) as f32;
            if aspect == MAX_COLUMNS {
                standing.row = rank;
                continue;
            }
            standing.worst_column = standing.worst_column.min(rank);
            let usual = (matches[level] + misses[level] + 1.0) / (matched + missed + LEVELS as f64);
            let rate = |count: f64, all: f64| (count + UNSEEN_PAIRS * usual) / (all + UNSEEN_PAIRS);
            let odds = rate(matches[level], matched) / rate(misses[level], missed);
            standing.odds += odds.ln().clamp(-4.0, 2.0) as f32;
        }
        standing
    }
}

/// The ids of the first few words of two names that the other row lacks.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LeftWords {
    ids: [u32; 7],
    count: u8,
}

impl LeftWords {
    pub fn of(ids: impl Iterator<Item = u32>) -> Self {
        let mut words = Self::default();
        for (place, id) in words.ids.iter_mut().zip(ids) {
            *place = id;
            words.count += 1;
        }
        words
    }

    fn ids(&self) -> &[u32] {
        &self.ids[..self.count.into()]
    }
}

/// For each word, how often the names of likely matches hold it, and how often only one does.
#[derive(Debug, Default)]
pub(super) struct WordHabits {
    held: Vec<f32>,
    dropped: Vec<f32>,
    /// The same over all words.
    totals: [f64; 2],
}

impl WordHabits {
    pub fn new(words: usize) -> Result<Self> {
        Ok(Self {
            held: memory::filled(0.0, words)?,
            dropped: memory::filled(0.0, words)?,
            totals: [0.0; 2],
        })
    }

    /// Counts a pair so much as a match. `words` are those of both names.
    pub fn add(&mut self, words: impl Iterator<Item = u32>, left: LeftWords, matched: f64) {
        for id in words {
            self.held[id as usize] += matched as f32;
            self.totals[0] += matched;
        }
        for &id in left.ids() {
            self.dropped[id as usize] += matched as f32;
            self.totals[1] += matched;
        }
    }

    /// The logarithms of how likely a match is to drop the least likely of these words, and all of
    /// them. `own` is what [`Self::add`] counted of this pair.
    pub fn standing(&self, left: LeftWords, own: f64) -> [f32; 2] {
        let usual =
            ((self.totals[1] + 0.1 * UNSEEN_WORDS) / (self.totals[0] + UNSEEN_WORDS)) as f32;
        let others = |counts: &[f32], id: u32| (counts[id as usize] - own as f32).max(0.0);
        let rate = |id| (others(&self.dropped, id) + 2.0 * usual) / (others(&self.held, id) + 2.0);
        let logarithms = left.ids().iter().map(|&id| rate(id).ln().clamp(-6.0, 0.0));
        logarithms.fold([0.0; 2], |[least, sum], x| [least.min(x), sum + x])
    }
}
