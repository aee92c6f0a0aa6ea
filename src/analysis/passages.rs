//! Sets aside what two texts share, and lines up the rest, at a cost in step with their length.
//!
//! A footer, a form or a prompt that both texts have says nothing about whether the rest is the
//! same, so a pair gives the same passages with it as without it.

use super::fingerprint::identity;
use super::item::{Item, mark};
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::text::Key;
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// Of a shared run in the middle of a sentence, so many items stay, for negation and roles.
const CONTEXT: usize = 12;
/// Two passages of up to so many items each are compared whole.
pub(crate) const WHOLE: usize = 96;
/// A sentence of up to so many items is a value or an answer, and means little by itself.
const SHORT: usize = 3;
/// A word that is in more sentences than this is no help in finding the right one.
const RARE: usize = 8;

/// So many sentences are sooner compared in pairs than put in a hash table.
const FEW: usize = 8;

/// Runs of items, in order.
pub(crate) type Runs = SmallVec<[Range<usize>; 2]>;
/// What stands for each other in two texts. Either side may be empty.
pub(crate) type PassageRuns = [Runs; 2];
pub(crate) type Passages = SmallVec<[PassageRuns; 1]>;

pub(crate) fn length(runs: &Runs) -> usize {
    runs.iter().map(Range::len).sum()
}

/// The passages in which two texts differ. What is in none is shared.
#[inline]
pub(crate) fn differing(words: &WordCache, texts: [&[Item]; 2]) -> Passages {
    let middles = without_shared_ends(words, texts);
    let is_one_sentence = |side: usize| {
        texts[side][middles[side].clone()]
            .iter()
            .skip(1)
            .all(|item| !item.has(mark::START))
    };
    if middles.iter().all(|middle| middle.len() <= WHOLE) && (0..2).all(is_one_sentence) {
        return smallvec![middles.map(|middle| smallvec![middle])];
    }
    let mut passages = Passages::new();
    for passage in without_shared_sentences(words, texts, middles) {
        match passage.iter().all(|runs| length(runs) <= WHOLE) {
            true => passages.push(passage),
            false => line_up(words, texts, &passage, &mut passages),
        }
    }
    passages
}

/// Each text without the sentences that both start with and both end with.
#[inline]
fn without_shared_ends(words: &WordCache, [a, b]: [&[Item]; 2]) -> [Range<usize>; 2] {
    let is_equal = |(x, y): &(&Item, &Item)| {
        x.word == y.word || identity(**x, &words[x.word]) == identity(**y, &words[y.word])
    };
    let opens = |text: &[Item], at: usize| {
        text.get(at)
            .is_none_or(|item| item.has(mark::START | mark::OPENS))
    };
    // A statement is not the question that has its words.
    let is_alike =
        |pair: &(&Item, &Item)| is_equal(pair) && (pair.0.marks ^ pair.1.marks) & mark::PAST == 0;

    let shared = a.iter().zip(b).take_while(is_alike).count();
    let asks_alike = |at: usize| {
        a[at - 1].has(mark::ASKS) == b[at - 1].has(mark::ASKS) || shared < a.len().max(b.len())
    };
    let start = (1..=shared)
        .rev()
        .find(|&at| opens(a, at) && opens(b, at) && asks_alike(at));
    let start = start.unwrap_or(0).max(shared.saturating_sub(CONTEXT));

    let (x, y) = (&a[start..], &b[start..]);
    let shared = x
        .iter()
        .rev()
        .zip(y.iter().rev())
        .take_while(is_alike)
        .count();
    let opens_either = |&count: &usize| {
        let [p, q] = [x, y].map(|text| text.len() - count);
        // Where one text ends in mid-sentence, the other's stop shows where the footer begins.
        opens(x, p) && (p > 0 || opens(y, q)) || opens(y, q) && q > 0
    };
    let end = (1..=shared).rev().find(opens_either);
    let end = end.unwrap_or(0).max(shared.saturating_sub(CONTEXT));
    if end == x.len() && end == y.len() && start < a.len() {
        return [start..a.len(), start..b.len()];
    }
    [start..a.len() - end, start..b.len() - end]
}

/// The sentences of a run. A very long one is cut before words that are chosen by their keys, so
/// that an edit moves no cut but its own.
fn sentences(words: &WordCache, items: &[Item], run: Range<usize>, out: &mut Vec<Range<usize>>) {
    let mut start = run.start;
    while start < run.end {
        let next = (start + 1..run.end)
            .take(WHOLE)
            .find(|&at| items[at].has(mark::START));
        let end = match next.unwrap_or(run.end) {
            end if end - start <= WHOLE => end,
            _ => {
                let choices = start + WHOLE / 4..start + WHOLE * 3 / 4;
                let rank =
                    |&at: &usize| words[items[at].word].key.and(words[items[at - 1].word].key);
                choices.min_by_key(rank).unwrap_or(run.end)
            }
        };
        out.push(start..end);
        start = end;
    }
}

/// What is left of two runs without the sentences that both have, wherever they stand. What follows
/// the same shared sentence in both, as the value of a field does, is a passage of its own.
fn without_shared_sentences(
    words: &WordCache,
    texts: [&[Item]; 2],
    runs: [Range<usize>; 2],
) -> Vec<PassageRuns> {
    let keyed = [0, 1].map(|side| {
        let (items, mut parts) = (texts[side], Vec::new());
        sentences(words, items, runs[side].clone(), &mut parts);
        let (mut label, mut is_field) = (Key::default(), false);
        let keyed = parts.into_iter().map(|part| {
            let own = Key(super::fingerprint::of(words, &items[part.clone()]).0);
            let is_label = items[part.end - 1].has(mark::LABEL);
            // `Paid: no` and `Sent: no` do not share their `no`, nor do the answers to two questions.
            let key = if is_field && !is_label {
                own.and(label)
            } else {
                own
            };
            let next_is_short = items[part.end..]
                .iter()
                .skip(1)
                .take(SHORT)
                .any(|item| item.has(mark::START))
                || items.len() - part.end <= SHORT;
            (label, is_field) = (
                own,
                is_label
                    || next_is_short
                        && items[part.end - 1].has(mark::ASKS)
                        && is_answer(words, items.get(part.end)),
            );
            (key, part)
        });
        keyed.collect::<Vec<_>>()
    });
    let [own, other] = &keyed;
    let is_shared = |it: &(Key, _)| other.iter().any(|part| part.0 == it.0);
    if (1..=FEW).contains(&own.len().max(other.len())) && !own.iter().any(is_shared) {
        return vec![keyed.map(|parts| parts.into_iter().map(|it| it.1).collect())];
    }
    let mut counts = HashMap::<Key, [usize; 2]>::default();
    for (side, parts) in keyed.iter().enumerate() {
        parts
            .iter()
            .for_each(|(key, _)| counts.entry(*key).or_default()[side] += 1);
    }
    let (mut passages, mut places) = (Vec::<PassageRuns>::new(), HashMap::default());
    for (side, parts) in keyed.into_iter().enumerate() {
        let (mut anchor, mut met) = (Key::default(), HashMap::<Key, usize>::default());
        for (key, part) in parts {
            let turn = met.entry(key).or_default();
            *turn += 1;
            if *turn <= counts[&key][1 - side] {
                anchor = key.and(Key(*turn as u64));
                continue;
            }
            let place = *places.entry(anchor).or_insert_with(|| {
                passages.push(PassageRuns::default());
                passages.len() - 1
            });
            passages[place][side].push(part);
        }
    }
    // What has no counterpart in its place may have moved.
    let (mut placed, moved): (Vec<_>, Vec<_>) = passages
        .into_iter()
        .partition(|it| it.iter().all(|runs| !runs.is_empty()));
    if !moved.is_empty() {
        placed.push([0, 1].map(|side| {
            let mut runs: Runs = moved
                .iter()
                .flat_map(|it| it[side].iter().cloned())
                .collect();
            runs.sort_unstable_by_key(|run| run.start);
            runs
        }));
    }
    placed
}

fn is_answer(words: &WordCache, item: Option<&Item>) -> bool {
    item.is_some_and(|item| {
        let word: &Word = &words[item.word];
        word.is_negation || word.is_number || word.spelling.bytes() == b"yes"
    })
}

/// Pairs the sentences of a long passage by the rare words that they share. A sentence with no
/// partner joins the passage before it while there is room, since sentences are split and joined.
pub(crate) fn line_up(
    words: &WordCache,
    texts: [&[Item]; 2],
    passage: &PassageRuns,
    out: &mut Passages,
) {
    let parts = [0, 1].map(|side| {
        let mut parts = Vec::new();
        passage[side]
            .iter()
            .for_each(|run| sentences(words, texts[side], run.clone(), &mut parts));
        parts
    });
    let content = |side: usize, at: usize| {
        let all = texts[side][parts[side][at].clone()]
            .iter()
            .map(|item| &words[item.word]);
        all.filter(|word| word.class.is_content())
    };
    let mut holders = HashMap::<Key, SmallVec<[u32; RARE + 1]>>::default();
    for at in 0..parts[1].len() {
        for word in content(1, at) {
            let list = holders.entry(word.key).or_default();
            if list.len() <= RARE && list.last() != Some(&(at as u32)) {
                list.push(at as u32);
            }
        }
    }
    let (mut offers, mut votes) = (Vec::new(), HashMap::<u32, f32>::default());
    for i in 0..parts[0].len() {
        for word in content(0, i) {
            let list = holders.get(&word.key).filter(|list| list.len() <= RARE);
            for &j in list.into_iter().flatten() {
                *votes.entry(j).or_default() += word.importance;
            }
        }
        // Failing rare words, a sentence is likeliest to stand for the one in its place.
        *votes
            .entry((i * parts[1].len() / parts[0].len()) as u32)
            .or_default() += 1e-3;
        let found = votes
            .drain()
            .filter(|&(j, _)| (j as usize) < parts[1].len());
        let mut found: SmallVec<[_; 16]> = found
            .map(|(j, vote)| {
                let share = vote / (parts[0][i].len() + parts[1][j as usize].len()) as f32;
                (std::cmp::Reverse(share.to_bits()), i, j as usize)
            })
            .collect();
        found.sort_unstable();
        offers.extend(found.into_iter().take(4));
    }
    offers.sort_unstable();
    let first = out.len();
    let mut homes = parts.each_ref().map(|parts| vec![None; parts.len()]);
    for (_, i, j) in offers {
        if homes[0][i].is_none() && homes[1][j].is_none() {
            (homes[0][i], homes[1][j]) = (Some(out.len()), Some(out.len()));
            out.push(PassageRuns::default());
        }
    }
    for side in 0..2 {
        let mut last = homes[side].iter().flatten().next().copied();
        for (part, home) in parts[side].iter().zip(&homes[side]) {
            let has_room = |&at: &usize| length(&out[at][side]) + part.len() <= WHOLE;
            let home = home.or(last.filter(has_room)).unwrap_or_else(|| {
                out.push(PassageRuns::default());
                out.len() - 1
            });
            out[home][side].push(part.clone());
            last = Some(home);
        }
    }
    out[first..].sort_by_key(|passage| passage[0].first().map_or(usize::MAX, |run| run.start));
}
