//! Stages 4 and 5: similar words, ranked by how similar their contexts are.

use super::board::{Board, Match, Stage, have_rivals};
use super::equivalence;
use super::text::AlignText;
use super::word::{AlignWords, Tenths};
use crate::formats::annotation::arcs::CoarseTag;
use smallvec::SmallVec;
use std::cmp::Reverse;

/// How many token positions either way count as near (Sultan et al., 2014).
const WINDOW: usize = 3;

type Ranked = SmallVec<[(Reverse<u32>, u16, u16, Tenths); 16]>;

/// The context evidence for any pair of tokens, in tenths. It does not depend on links.
pub struct ContextEvidence<'a> {
    words: &'a AlignWords,
    texts: [&'a AlignText; 2],
    /// The similarity of each pair of content words, row by row; 0 for other tokens.
    matrix: SmallVec<[Tenths; 512]>,
}

impl<'a> ContextEvidence<'a> {
    pub fn new(board: &Board<'a>) -> Self {
        let [rows, columns] = board.texts.map(|text| text.tokens.len());
        let mut matrix = SmallVec::from_elem(0, rows * columns);
        for found in &board.matches {
            matrix[usize::from(found.a) * columns + usize::from(found.b)] = found.tenths;
        }
        Self {
            words: board.words,
            texts: board.texts,
            matrix,
        }
    }

    /// The summed similarity of the content words near `i` and those near `j`.
    pub fn window(&self, i: usize, j: usize) -> u32 {
        let [rows, columns] = self.texts.map(|text| text.tokens.len());
        let near = |at: usize, len: usize| at.saturating_sub(WINDOW)..(at + WINDOW + 1).min(len);
        let row_sum = |k: usize| {
            let row = &self.matrix[k * columns..][..columns];
            let sum: u32 = row[near(j, columns)].iter().copied().map(u32::from).sum();
            sum - u32::from(row[j])
        };
        near(i, rows).filter(|&k| k != i).map(row_sum).sum()
    }

    /// The summed similarity of the governors and dependents of `i` and `j` on corresponding arcs.
    pub fn syntax(&self, i: usize, j: usize) -> u32 {
        let [a, b] = self.texts;
        let (Some(x), Some(y)) = (&a.syntax, &b.syntax) else {
            return 0;
        };
        let mut sum = 0;
        for k in &x.neighbours[i] {
            let class = x.classes[k.at];
            for l in y.neighbours[j].iter().filter(|l| y.classes[l.at] == class) {
                if equivalence::correspond(x.classes[i], class, k, l) {
                    let (u, v) = (a.tokens[k.at], b.tokens[l.at]);
                    sum += u32::from(match u.content && v.content {
                        true => self.matrix[k.at * b.tokens.len() + l.at],
                        false => self.words.similarity(u.word, v.word),
                    });
                }
            }
        }
        sum
    }
}

/// Stage 4: one pass for each word class. A pair with no dependency evidence is passed over.
#[inline]
pub fn link_by_syntax(board: &mut Board<'_>) {
    let [Some(x), Some(y)] = board.texts.map(|text| text.syntax.as_deref()) else {
        return;
    };
    let evidence = ContextEvidence::new(board);
    for class in [
        CoarseTag::Verb,
        CoarseTag::Noun,
        CoarseTag::Adjective,
        CoarseTag::Adverb,
    ] {
        let ranked = rank(board, |i, j| {
            let of_class = x.classes[i] == class && y.classes[j] == class;
            of_class
                .then(|| evidence.syntax(i, j))
                .filter(|&sum| sum > 0)
        });
        link_best_first(board, ranked, Stage::Syntax);
    }
}

/// Stage 5: all remaining pairs of similar content words.
#[inline]
pub fn link_by_window(board: &mut Board<'_>) {
    if board.matches.is_empty() {
        return;
    }
    let mut ranked = rank(board, |_, _| Some(0));
    // Without rivals, the order cannot matter.
    if have_rivals(ranked.iter().map(|it| [it.1, it.2])) {
        let evidence = ContextEvidence::new(board);
        for (Reverse(rank), i, j, _) in &mut ranked {
            *rank += evidence.window(usize::from(*i), usize::from(*j));
        }
    }
    link_best_first(board, ranked, Stage::Window);
}

/// Ranks the free matches by 0.9 of their similarity and 0.1 of their evidence (Sultan et al.).
#[inline]
fn rank(board: &Board<'_>, evidence: impl Fn(usize, usize) -> Option<u32>) -> Ranked {
    let mut ranked = Ranked::new();
    for &Match { a, b, tenths } in &board.matches {
        let (i, j) = (usize::from(a), usize::from(b));
        if board.are_free(i, j)
            && let Some(evidence) = evidence(i, j)
        {
            ranked.push((Reverse(9 * u32::from(tenths) + evidence), a, b, tenths));
        }
    }
    ranked
}

#[inline]
fn link_best_first(board: &mut Board<'_>, mut ranked: Ranked, stage: Stage) {
    ranked.sort_unstable();
    for &(_, a, b, tenths) in &ranked {
        if board.are_free(a.into(), b.into()) {
            board.link_match(Match { a, b, tenths }, stage);
        }
    }
}
