//! Stages 2 and 6: one word against its parts.

use super::board::{Board, EACH_WAY, Stage, TextSide};
use crate::text::Key;

/// Stage 2: `well-known` against `well known`, then `smartphone` against `smart phone`.
#[inline]
pub fn link(board: &mut Board<'_>) {
    for (side, other) in EACH_WAY {
        if board.texts[side].hyphenated {
            link_hyphenated(board, side, other);
        }
    }
    for (side, other) in EACH_WAY {
        if board.texts[side].spellings.meets(&board.texts[other].joins) {
            link_joined(board, side, other);
        }
    }
}

/// Stage 6: a hyphenated word that is still free, against any of its pieces.
#[inline]
pub fn link_pieces(board: &mut Board<'_>) {
    for (side, other) in EACH_WAY {
        let (own, theirs) = (board.texts[side], board.texts[other]);
        if !own.hyphenated {
            continue;
        }
        for word in &own.content {
            for &piece in pieces_if_free(board, side, word.at) {
                let mut places = theirs.content.iter().map(|word| word.at);
                let fits = |&j: &usize| theirs.tokens[j].form == piece && board.is_free(other, j);
                if let Some(j) = places.find(fits) {
                    board.link(side, word.at, j, Stage::Piece);
                }
            }
        }
    }
}

fn pieces_if_free<'a>(board: &Board<'a>, side: TextSide, at: usize) -> &'a [Key] {
    let word = board.texts[side].tokens[at].word;
    if board.words.get(word).has_pieces && board.is_free(side, at) {
        board.words.keys(board.words.keys_of(word).pieces)
    } else {
        &[]
    }
}

fn link_hyphenated(board: &mut Board<'_>, side: TextSide, other: TextSide) {
    let (own, theirs) = (board.texts[side], board.texts[other]);
    for word in &own.content {
        let pieces = pieces_if_free(board, side, word.at);
        if pieces.is_empty() {
            continue;
        }
        let fits = |start: &usize| {
            let mut places = pieces.iter().zip(*start..);
            places.all(|(&piece, j)| theirs.tokens[j].form == piece && board.is_free(other, j))
        };
        if let Some(start) = (0..(theirs.tokens.len() + 1).saturating_sub(pieces.len())).find(fits)
        {
            for j in start..start + pieces.len() {
                board.link(side, word.at, j, Stage::Compound);
            }
        }
    }
}

fn link_joined(board: &mut Board<'_>, side: TextSide, other: TextSide) {
    let (own, theirs) = (board.texts[side], board.texts[other]);
    for at in own.content.iter().map(|word| word.at) {
        let word = board.words.get(own.tokens[at].word);
        let may_join =
            theirs.joins.may_have(word.spelling.hash) | theirs.joins.may_have(word.lemma_spelling);
        if !may_join || !board.is_free(side, at) {
            continue;
        }
        let first = theirs.content.iter().find(|first| {
            (first.joined == word.spelling.hash || first.joined == word.lemma_spelling)
                && first.at + 1 < theirs.tokens.len()
                && board.is_free(other, first.at)
                && board.is_free(other, first.at + 1)
        });
        if let Some(first) = first {
            board.link(side, at, first.at, Stage::Compound);
            board.link(side, at, first.at + 1, Stage::Compound);
        }
    }
}
