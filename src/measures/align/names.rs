//! Stage 3: names that are equal, abbreviated, or one a part of the other.

use super::board::{A, Board, EACH_WAY, Stage, TextSide};
use super::context::ContextEvidence;
use super::name_finder::{NameSpan, extend, mark_repeats};
use super::text::AlignText;
use smallvec::SmallVec;
use std::{borrow::Cow, cmp::Reverse};

/// The token that stands for a name in dependency evidence: the last one governed from outside.
fn head(name: &NameSpan, text: &AlignText) -> usize {
    let Some(syntax) = &text.syntax else {
        return name.last();
    };
    let inside = |at: usize| name.tokens.binary_search(&(at as u16)).is_ok();
    let is_head = |&at: &usize| {
        !syntax.neighbours[at]
            .iter()
            .any(|n| n.governs && inside(n.at))
    };
    name.places().rfind(is_head).unwrap_or(name.last())
}

fn abbreviates(board: &Board<'_>, side: TextSide, at: usize, name: &NameSpan) -> bool {
    let token = board.texts[side].tokens[at];
    token.all_capitals
        && name.tokens.len() >= 2
        && board.words.keys_of(token.word).dotless == name.initials.hash
}

/// The names of one side, with those that its recogniser missed but the other text has.
#[inline]
fn with_borrowed<'a>(board: &Board<'a>, side: TextSide, other: TextSide) -> Cow<'a, [NameSpan]> {
    let (own, theirs) = (board.texts[side], board.texts[other]);
    if !own.recognised_names || theirs.names.is_empty() {
        return Cow::Borrowed(&own.names);
    }
    let mut names = own.names.clone();
    let mut last = None;
    for at in own.content.iter().map(|word| word.at) {
        let token = own.tokens[at];
        if !token.capitalised || own.names.iter().any(|name| name.places().any(|i| i == at)) {
            continue;
        }
        let same_word = |j: usize| {
            let it = theirs.tokens[j];
            it.form == token.form && it.capitalised && it.all_capitals == token.all_capitals
        };
        let lends =
            |name: &&NameSpan| name.places().any(same_word) || abbreviates(board, side, at, name);
        if let Some(lender) = theirs.names.iter().find(lends) {
            extend(
                &mut names,
                &own.tokens,
                board.words,
                at,
                lender.kind,
                last == Some((at, lender.kind)),
            );
            last = Some((at + 1, lender.kind));
        }
    }
    names.sort_by_key(NameSpan::last);
    mark_repeats(&mut names);
    Cow::Owned(names)
}

#[inline]
pub fn link(board: &mut Board<'_>) {
    let may_have_names = |text: &AlignText| text.recognised_names | !text.names.is_empty();
    if !(may_have_names(board.texts[0]) & may_have_names(board.texts[1])) {
        return;
    }
    let [a, b] = [with_borrowed(board, 0, 1), with_borrowed(board, 1, 0)];
    if !a.is_empty() && !b.is_empty() {
        link_names(board, [&a, &b]);
    }
}

fn link_names(board: &mut Board<'_>, names: [&[NameSpan]; 2]) {
    // Repeated names count as used from the start: only context can tell them apart.
    let mut used: [SmallVec<[bool; 16]>; 2] =
        names.map(|own| own.iter().map(|name| name.repeated).collect());
    for (i, x) in names[0].iter().enumerate().filter(|(_, x)| !x.repeated) {
        if let Some(j) = names[1]
            .iter()
            .position(|y| y.forms == x.forms && !y.repeated)
        {
            link_equal(board, x, &names[1][j]);
            (used[0][i], used[1][j]) = (true, true);
        }
    }
    if board.texts.iter().all(|text| text.recognised_names) {
        link_repeated(board, names);
    }
    for (side, other) in EACH_WAY {
        for short in names[side].iter().filter(|name| name.tokens.len() == 1) {
            link_abbreviation(board, side, short.last(), names[other]);
        }
    }
    for (side, other) in EACH_WAY {
        for (i, short) in names[side].iter().enumerate() {
            for (j, long) in names[other].iter().enumerate() {
                if !used[side][i] && !used[other][j] && is_part(board, side, short, long) {
                    link_part(board, side, short, long);
                    (used[side][i], used[other][j]) = (true, true);
                }
            }
        }
    }
}

fn link_equal(board: &mut Board<'_>, a: &NameSpan, b: &NameSpan) {
    for (i, j) in a.places().zip(b.places()) {
        if board.are_free(i, j) {
            board.link(A, i, j, Stage::Name);
        }
    }
}

/// Pairs up equal names that occur more than once, by the context of their head words.
fn link_repeated(board: &mut Board<'_>, names: [&[NameSpan]; 2]) {
    if !names.iter().any(|own| own.iter().any(|name| name.repeated)) {
        return;
    }
    let evidence = ContextEvidence::new(board);
    let heads = [0, 1].map(|side| {
        names[side]
            .iter()
            .map(|name| head(name, board.texts[side]))
            .collect::<Vec<_>>()
    });
    let mut ranked = Vec::new();
    for (i, x) in names[0].iter().enumerate() {
        for (j, y) in names[1].iter().enumerate() {
            if x.forms == y.forms && (x.repeated || y.repeated) {
                let (a, b) = (heads[0][i], heads[1][j]);
                ranked.push((
                    Reverse(evidence.syntax(a, b) + evidence.window(a, b)),
                    i as u16,
                    j as u16,
                ));
            }
        }
    }
    ranked.sort_unstable();
    for (_, i, j) in ranked {
        let (i, j) = (usize::from(i), usize::from(j));
        if board.are_free(heads[0][i], heads[1][j]) {
            link_equal(board, &names[0][i], &names[1][j]);
        }
    }
}

fn link_abbreviation(board: &mut Board<'_>, side: TextSide, at: usize, others: &[NameSpan]) {
    for name in others {
        if board.is_free(side, at) && abbreviates(board, side, at, name) {
            for j in name.places() {
                if board.is_free(1 - side, j) {
                    board.link(side, at, j, Stage::Name);
                }
            }
        }
    }
}

fn is_part(board: &Board<'_>, side: TextSide, short: &NameSpan, long: &NameSpan) -> bool {
    let (own, theirs) = (&board.texts[side].tokens, &board.texts[1 - side].tokens);
    short.tokens.len() < long.tokens.len()
        && short.kind.agrees(long.kind)
        && short
            .places()
            .all(|i| long.places().any(|j| own[i].form == theirs[j].form))
}

fn link_part(board: &mut Board<'_>, side: TextSide, short: &NameSpan, long: &NameSpan) {
    let other = 1 - side;
    let (own, theirs) = (&board.texts[side].tokens, &board.texts[other].tokens);
    for i in short.places() {
        let equal = |&j: &usize| own[i].form == theirs[j].form && board.is_free(other, j);
        if let Some(j) = long.places().find(equal).filter(|_| board.is_free(side, i)) {
            board.link(side, i, j, Stage::Name);
        }
    }
    for j in long.places() {
        if board.is_free(other, j) && own.iter().all(|token| token.form != theirs[j].form) {
            board.link(side, short.last(), j, Stage::Name);
        }
    }
}
