//! Ranks rows by the words that they share with a query: BM25 over several columns (Robertson,
//! Zaragoza and Taylor, 2004), scaled to run from 0 to 1.
//!
//! The constants here and in the other files were chosen on the even queries of `make eval`.

use super::postings::{Posting, Totals, unpack_length};
use super::segment::SegmentReader;
use super::variants::{COMPLETION, Kinship, STAND_IN, Variants};
use crate::Result;
use crate::runtime::memory;

/// How soon repeats of a word stop counting, and how far a column's length discounts them.
const K1: f32 = 0.9;
const B: f32 = 0.6;
/// The power of a term's inverse document frequency.
const RARITY_POWER: f32 = 0.85;
/// What an occurrence counts for as part of an identifier, and in the first of several columns.
const PART: f32 = 0.8;
const TITLE: f32 = 2.0;
/// How much of its weight a term keeps if no row has it. It still tells what the query means.
const ABSENT: f32 = 0.5;
/// The share of a row's score that its words give. The meaning of its best passage gives the rest.
const WORDS: f64 = 0.36;
/// A query of one word favours the rows that have it as typed, if they are no more than these.
const FEW_ROWS: usize = 50;

/// A row that shares a word with the query. It is packed, since there may be one for every row.
#[derive(Debug, Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct RankedRow {
    pub id: i64,
    /// Above 0, and at most 1.
    pub by_words: f32,
}

impl RankedRow {
    /// The better is the less.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        { other.by_words }
            .total_cmp(&{ self.by_words })
            .then({ self.id }.cmp(&{ other.id }))
    }
}

/// What the ranking has learnt of a query.
pub(crate) struct TermWeights {
    /// By term. They sum to 1.
    pub(super) shares: Vec<f32>,
    /// The rows that have the query's one word as it was typed, in order.
    as_typed: Vec<i64>,
}

impl TermWeights {
    /// The score of a row whose best passage is so close in meaning.
    pub fn score(&self, row: RankedRow, meaning: f32) -> f64 {
        WORDS * f64::from(row.by_words) + (1.0 - WORDS) * f64::from(self.favour(row.id, meaning))
    }

    /// Moves a score towards 1 if the row has the word as typed, and else towards 0. The only row
    /// that has it thus passes all those that have other forms of it.
    fn favour(&self, id: i64, score: f32) -> f32 {
        if self.as_typed.is_empty() {
            return score;
        }
        let (share, has_it) = (
            0.5 / self.as_typed.len() as f32,
            self.as_typed.binary_search(&id).is_ok(),
        );
        (1.0 - share) * score + share * f32::from(has_it)
    }
}

/// How often a row has the forms of one term. If it has none, `count` is minus that of its stand-ins.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Frequency {
    id: i64,
    count: f32,
}

/// The rows that have a variant of any term in one of `columns`, in the order of their ids.
pub(crate) fn rank(
    variants: &Variants,
    segments: &mut [SegmentReader<'_>],
    totals: &Totals,
    columns: &[usize],
) -> Result<(Vec<RankedRow>, TermWeights)> {
    let worth = occurrence_worth(totals, columns);
    let rarity = |rows: usize| {
        let odds = ((totals.rows as f32 - rows as f32).max(0.0) + 0.5) / (rows as f32 + 0.5);
        odds.ln_1p().powf(RARITY_POWER)
    };
    let (mut candidates, mut frequencies, mut shares) = (Vec::new(), Vec::new(), Vec::new());
    // Room that is never touched takes no memory, whereas growing would leave copies behind.
    let room = totals.rows.clamp(0, 1 << 18) as usize;
    memory::reserve(&mut candidates, room)?;
    memory::reserve(&mut frequencies, room)?;
    for place in 0..variants.by_term.len() {
        count(variants, place, segments, &worth, &mut frequencies)?;
        let (weight, with_any) = (variants.query.terms[place].weight, frequencies.len());
        let with_form = frequencies.iter().filter(|row| row.count > 0.0).count();
        let (of_form, of_stand_in) = (
            weight * rarity(with_form),
            weight * STAND_IN * rarity(with_any),
        );
        shares.push(match (with_form, with_any) {
            (0, 0) => ABSENT * of_form,
            (0, _) => of_stand_in / STAND_IN,
            _ => of_form,
        });
        add_scores(&mut candidates, &frequencies, |row| {
            let weight = if row.count > 0.0 {
                of_form
            } else {
                of_stand_in
            };
            weight * row.count.abs() / (row.count.abs() + K1)
        })?;
    }
    let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    shares.iter_mut().for_each(|share| *share /= total);
    let weights = TermWeights {
        shares,
        as_typed: as_typed(variants, segments, columns)?,
    };
    for row in &mut candidates {
        row.by_words = weights.favour(row.id, (row.by_words / total).clamp(1e-9, 1.0));
    }
    Ok((candidates, weights))
}

/// What one occurrence counts for, by its column and that column's packed length.
fn occurrence_worth(totals: &Totals, columns: &[usize]) -> Vec<[f32; 256]> {
    let mut worth = vec![[0.0; 256]; columns.iter().max().map_or(0, |last| last + 1)];
    for &column in columns {
        let words = totals.words.get(column).copied().unwrap_or(0);
        let mean = words.max(1) as f32 / totals.rows.max(1) as f32;
        let boost = if columns.len() > 1 && column == columns[0] {
            TITLE
        } else {
            1.0
        };
        worth[column] = std::array::from_fn(|packed| {
            boost / (1.0 - B + B * unpack_length(packed as u8) as f32 / mean)
        });
    }
    worth
}

/// Lists the rows that have the term at `place`, in order.
fn count(
    variants: &Variants,
    place: usize,
    segments: &mut [SegmentReader<'_>],
    worth: &[[f32; 256]],
    frequencies: &mut Vec<Frequency>,
) -> Result<()> {
    frequencies.clear();
    let mut add = |posting: Posting, kinship| {
        let worth = worth
            .get(usize::from(posting.column))
            .map_or(0.0, |worth| worth[usize::from(posting.length)]);
        let count = posting.count as f32 * worth * if posting.is_part { PART } else { 1.0 };
        let count = match kinship {
            _ if count == 0.0 => return Ok(()),
            Kinship::Form(share) => share * count,
            Kinship::StandIn => -count,
        };
        memory::push(
            frequencies,
            Frequency {
                id: posting.id,
                count,
            },
        )
    };
    let (term, words) = (&variants.query.terms[place], &variants.by_term[place]);
    for segment in segments {
        let is_completion = |word: &str| term.is_prefix && word.starts_with(&term.form);
        for (word, &kinship) in words.iter().filter(|(word, _)| !is_completion(word)) {
            segment.find(word.as_bytes(), |posting| add(posting, kinship))?;
        }
        if term.is_prefix {
            segment.scan(term.form.as_bytes(), |word, segment| {
                let share = if word.len() == term.form.len() {
                    1.0
                } else {
                    COMPLETION
                };
                segment.for_each(|posting| add(posting, Kinship::Form(share)))
            })?;
        }
    }
    // A stable sort merges the sorted runs, and keeps the order in which a row's counts are summed.
    memory::headroom(size_of_val(&frequencies[..]))?;
    frequencies.sort_by_key(|row| row.id);
    frequencies.dedup_by(|next, kept| {
        let is_same = next.id == kept.id;
        if is_same {
            let (a, b) = (kept.count, next.count);
            kept.count = if (a > 0.0) == (b > 0.0) {
                a + b
            } else {
                a.max(b)
            };
        }
        is_same
    });
    Ok(())
}

/// Merges one term's scores into the sums so far, in place and from the end.
fn add_scores(
    sums: &mut Vec<RankedRow>,
    rows: &[Frequency],
    score: impl Fn(&Frequency) -> f32,
) -> Result<()> {
    let mut unread = sums.len();
    memory::reserve(sums, rows.len())?;
    sums.resize(
        unread + rows.len(),
        RankedRow {
            id: 0,
            by_words: 0.0,
        },
    );
    let mut written = sums.len();
    for row in rows.iter().rev() {
        let mut sum = RankedRow {
            id: row.id,
            by_words: score(row),
        };
        while unread > 0 && sums[unread - 1].id >= row.id {
            unread -= 1;
            if sums[unread].id == row.id {
                sum.by_words += sums[unread].by_words;
            } else {
                written -= 1;
                sums[written] = sums[unread];
            }
        }
        written -= 1;
        sums[written] = sum;
    }
    sums.drain(unread..written);
    Ok(())
}

/// The few rows that have a query's one word as it was typed, if it has one and they are few.
fn as_typed(
    variants: &Variants,
    segments: &mut [SegmentReader<'_>],
    columns: &[usize],
) -> Result<Vec<i64>> {
    let Some((word, is_joined)) = &variants.query.sole_word else {
        return Ok(Vec::new());
    };
    // Those where it stands as in the query, and the others.
    let mut rows = [(); 2].map(|()| std::collections::BTreeSet::new());
    for segment in segments {
        segment.find(word.as_bytes(), |posting| {
            let rows = &mut rows[usize::from(posting.is_part != *is_joined)];
            if rows.len() <= FEW_ROWS && columns.contains(&posting.column.into()) {
                rows.insert(posting.id);
            }
            Ok(())
        })?;
    }
    let found = rows.into_iter().find(|rows| !rows.is_empty());
    Ok(found
        .filter(|rows| rows.len() <= FEW_ROWS)
        .into_iter()
        .flatten()
        .collect())
}
