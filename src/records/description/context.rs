//! A pair among its rivals: the candidates of all rows, and how each stands against the others.

use super::blocking::TokenBlocker;
use super::conflicts::{self, ProductConflict};
use super::features::{compare, features};
use super::habits::{Habits, LeftWords, Levels, WordHabits};
use super::table::RecordTable;
use super::weights::Weights;
use crate::error::Result;
use crate::learn::sigmoid;
use crate::records::cells::Cells;
use crate::runtime::memory::{self, FlatLists};
use crate::runtime::threads;

/// The candidates of a row, and of one that has so many copies that they fill its shortlist.
const SHORTLIST: usize = 10;
const LONG_SHORTLIST: usize = 100;
/// A shortlist keeps this many, and beyond them those that have half the best one's score.
const ALWAYS: usize = 4;
/// The rivals of a row that are examined for being no copy of its partner.
const RIVALS: usize = 4;
/// A rival is never counted as weaker than this, which is also what it means to have none.
const NO_RIVAL: f32 = -7.0;

features! {
    /// A lead is over the best other candidate of a row. A distinct rival is no copy of the partner.
    Context {
        evidence: 1,
        row_letters: 1,
        lead_both: 1,
        lead_either: 1,
        best_for_both: 1,
        best_for_either: 1,
        distinct_lead_both: 1,
        distinct_lead_either: 1,
        letters_lead_both: 1,
        letters_lead_either: 1,
        distinct_letters_lead_both: 1,
        distinct_letters_lead_either: 1,
        habit_odds: 1,
        habit_worst_column: 1,
        habit_row: 1,
        habit_worst_word: 1,
        habit_words: 1,
        /// The share of rows that have a likely partner, in the table where it is greater.
        partnered: 1,
        /// The share of those that have a second.
        copied: 0,
        one_table: 0,
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Candidate {
    /// The lower first.
    pub rows: [u32; 2],
    /// The logit of its own features.
    pub evidence: f32,
    pub conflict: Option<ProductConflict>,
    letters: f32,
    levels: Levels,
    left: LeftWords,
}

impl Candidate {
    fn new(table: &RecordTable, network: &Weights, rows: [u32; 2]) -> Self {
        let comparison = compare(table, rows[0], rows[1]);
        let features = &comparison.features;
        let left = comparison.left_words(table, rows).map(|left| left.1);
        let left = left.filter(|word| !word.class.is_light());
        Self {
            rows,
            evidence: network.logit(&features.values()),
            conflict: conflicts::find(
                table,
                rows.map(|row| &table.rows[row as usize]),
                &comparison,
            ),
            letters: features.letters,
            levels: Levels::of(&comparison.columns, features.covered_both),
            left: LeftWords::of(left.map(|word| word.id)),
        }
    }

    fn other(&self, row: u32) -> u32 {
        self.rows[usize::from(self.rows[0] == row)]
    }
}

/// How far a pair is ahead of a rival, in units that suit the network.
#[derive(Clone, Copy)]
struct Lead {
    evidence: f32,
    letters: f32,
}

impl Lead {
    fn over(pair: &Candidate, evidence: f32, letters: f32) -> Self {
        Self {
            evidence: (pair.evidence - evidence).clamp(-8.0, 8.0) / 4.0,
            letters: (pair.letters - letters).clamp(-0.4, 0.4) * 2.5,
        }
    }

    fn min(self, other: Self) -> Self {
        Self {
            evidence: self.evidence.min(other.evidence),
            letters: self.letters.min(other.letters),
        }
    }

    fn max(self, other: Self) -> Self {
        Self {
            evidence: self.evidence.max(other.evidence),
            letters: self.letters.max(other.letters),
        }
    }
}

/// All the candidates of a search.
pub(super) struct CandidateGraph<'a> {
    pub table: RecordTable,
    network: &'a Weights,
    /// In the order of their rows.
    pub candidates: Vec<Candidate>,
    /// The places of each row's candidates, strongest first.
    ranked: FlatLists<u32>,
    habits: Habits,
    word_habits: WordHabits,
    partnered: f32,
    copied: f32,
}

impl<'a> CandidateGraph<'a> {
    /// Finds and weighs the candidates. It also returns those that it takes to give each row
    /// `wanted`, which are nobody's rivals: asking for more must not change a score.
    pub fn new(
        table: RecordTable,
        cells: &Cells,
        network: &'a Weights,
        wanted: usize,
        threads: usize,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<(Self, Vec<Candidate>)> {
        let keys = TokenBlocker::new(&table, &cells.groups, &mut || tick(0.0))?;
        let mut graph = Self {
            word_habits: WordHabits::new(table.words())?,
            table,
            network,
            candidates: Vec::new(),
            ranked: FlatLists::default(),
            habits: Habits::default(),
            partnered: 0.0,
            copied: 0.0,
        };
        let mut pairs = keys.pairs(|_| true, [ALWAYS, SHORTLIST], threads, &mut |done| {
            tick(done / 2.0)
        })?;
        let missed = cells
            .equal_pairs()
            .filter(|twins| pairs.binary_search(twins).is_err());
        let missed = memory::collect(missed)?;
        memory::extend(&mut pairs, &missed)?;
        graph.admit(&pairs, threads, &mut || tick(0.5))?;

        let is_full = |row| graph.strength(row, SHORTLIST - 2) > 0.0;
        let mut pairs = keys.pairs(is_full, [ALWAYS, LONG_SHORTLIST], threads, &mut |_| {
            tick(0.7)
        })?;
        pairs.retain(|rows| graph.find(*rows).is_none());
        graph.admit(&pairs, threads, &mut || tick(0.7))?;
        graph.learn_habits();

        let wants_more = |row| wanted > ALWAYS && graph.table.sides()[0].contains(&row);
        let mut more = keys.pairs(
            wants_more,
            [wanted.min(LONG_SHORTLIST); 2],
            threads,
            &mut |_| tick(0.8),
        )?;
        more.retain(|rows| graph.find(*rows).is_none());
        let more = graph.weigh(&more, threads, &mut || tick(0.8))?;
        Ok((graph, more))
    }

    fn weigh(
        &self,
        pairs: &[[u32; 2]],
        threads: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<Candidate>> {
        let mut candidates = memory::filled(Candidate::default(), pairs.len())?;
        let states = &mut vec![(); threads];
        threads::for_each(states, &mut candidates, tick, |(), at, candidate, stop| {
            *candidate = Candidate::new(&self.table, self.network, pairs[at]);
            stop.check()
        })?;
        Ok(candidates)
    }

    fn admit(
        &mut self,
        pairs: &[[u32; 2]],
        threads: usize,
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        if pairs.is_empty() && !self.candidates.is_empty() {
            return Ok(());
        }
        let new = self.weigh(pairs, threads, tick)?;
        memory::extend(&mut self.candidates, &new)?;
        self.candidates.sort_unstable_by_key(|pair| pair.rows);
        let mut order = memory::collect(0..self.candidates.len() as u32)?;
        let pair = |at: u32| &self.candidates[at as usize];
        order.sort_unstable_by(|&a, &b| {
            pair(b)
                .evidence
                .total_cmp(&pair(a).evidence)
                .then(a.cmp(&b))
        });
        let ends = order
            .iter()
            .flat_map(|&at| pair(at).rows.map(|row| (row, at)));
        self.ranked = FlatLists::gather(self.table.rows.len(), ends)?;
        Ok(())
    }

    pub fn find(&self, [a, b]: [u32; 2]) -> Option<&Candidate> {
        let rows = [a.min(b), a.max(b)];
        let at = (self.candidates).binary_search_by_key(&rows, |candidate| candidate.rows);
        at.ok().map(|at| &self.candidates[at])
    }

    /// Any two rows, whether or not they are a candidate.
    pub fn pair(&self, rows: [u32; 2]) -> Candidate {
        let anew = || Candidate::new(&self.table, self.network, rows);
        self.find(rows).copied().unwrap_or_else(anew)
    }

    /// The evidence of a row's candidate of this rank.
    fn strength(&self, row: u32, rank: usize) -> f32 {
        let at = self.ranked.of(row).get(rank);
        at.map_or(f32::MIN, |&at| self.candidates[at as usize].evidence)
    }

    /// How much a pair counts as a match, and as a near miss.
    fn example(&self, pair: &Candidate) -> [f64; 2] {
        let is_among = |rank| {
            pair.rows
                .map(|row| pair.evidence >= self.strength(row, rank))
        };
        let likely = sigmoid(pair.evidence.into());
        match (is_among(0), is_among(1)) {
            ([true, true], _) => [likely, 0.0],
            (_, [true, _] | [_, true]) => [0.0, 1.0 - likely],
            _ => [0.0; 2],
        }
    }

    fn learn_habits(&mut self) {
        for pair in &self.candidates {
            let (example, table) = (self.example(pair), &self.table);
            self.habits.add(pair.levels, example);
            if example[0] > 0.0 {
                let names = pair
                    .rows
                    .map(|row| table.rows[row as usize].words_in(table.name));
                let words = names.into_iter().flatten().map(|word| word.id);
                self.word_habits.add(words, pair.left, example[0]);
            }
        }
        for rows in self.table.sides() {
            let [first, second] = [0, 1].map(|rank| {
                let likely = |row| sigmoid(self.strength(row, rank).into());
                rows.clone().map(likely).sum::<f64>() as f32
            });
            // A small table starts from a belief: that few rows have a copy beside them, but that most
            // rows which are sought in another table are there. So one row alone fares as in a list.
            let believed = if self.table.second.is_some() {
                7.0
            } else {
                2.0
            };
            self.partnered = (self.partnered).max((first + believed) / (rows.len() as f32 + 10.0));
            self.copied = self.copied.max((second + 2.0) / (first + 10.0));
        }
    }

    /// The leads of a pair for one of its rows: over any rival, and over a distinct one.
    fn leads(&self, pair: &Candidate, row: u32) -> [Lead; 2] {
        let (partner, mut leads) = (pair.other(row), [Lead::over(pair, NO_RIVAL, 0.0); 2]);
        let ranked = self.ranked.of(row).iter();
        let rivals = ranked.map(|&at| &self.candidates[at as usize]);
        for rival in rivals.filter(|rival| rival.rows != pair.rows).take(RIVALS) {
            let is_copy = pair.evidence > NO_RIVAL && rival.evidence > NO_RIVAL && {
                self.pair([partner, rival.other(row)]).evidence > 0.0
            };
            let lead = Lead::over(pair, rival.evidence, rival.letters);
            leads[0] = leads[0].min(lead);
            if !is_copy {
                leads[1] = leads[1].min(lead);
            }
        }
        leads
    }

    pub fn context(&self, pair: &Candidate) -> Context {
        let [x, y] = pair.rows.map(|row| self.leads(pair, row));
        let (both, either) = (x[0].min(y[0]), x[0].max(y[0]));
        let (distinct_both, distinct_either) = (x[1].min(y[1]), x[1].max(y[1]));
        let is_ahead = |lead: f32| (8.0 * lead).clamp(-1.0, 1.0) / 2.0;
        let own = self.example(pair);
        let standing = self.habits.standing(pair.levels, own);
        let [worst_word, words] = self.word_habits.standing(pair.left, own[0]);
        Context {
            evidence: pair.evidence / 4.0,
            row_letters: pair.letters,
            lead_both: both.evidence,
            lead_either: either.evidence,
            best_for_both: is_ahead(both.evidence),
            best_for_either: is_ahead(either.evidence),
            distinct_lead_both: distinct_both.evidence,
            distinct_lead_either: distinct_either.evidence,
            letters_lead_both: both.letters,
            letters_lead_either: either.letters,
            distinct_letters_lead_both: distinct_both.letters,
            distinct_letters_lead_either: distinct_either.letters,
            habit_odds: standing.odds.clamp(-8.0, 6.0) / 4.0,
            habit_worst_column: standing.worst_column / 4.0,
            habit_row: standing.row / 4.0,
            habit_worst_word: worst_word / 4.0,
            habit_words: -(-words).ln_1p() / 2.0,
            partnered: self.partnered,
            copied: self.copied,
            one_table: f32::from(self.table.second.is_none()),
        }
    }
}
