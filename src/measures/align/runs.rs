//! Stage 1: stretches of two or more equal tokens that hold a content word, longest first.

use super::board::{A, Board, Stage};
use smallvec::SmallVec;
use std::cmp::Reverse;

#[inline]
pub fn link(board: &mut Board<'_>) {
    let [a, b] = board.texts.map(|text| &text.tokens[..]);
    let mut runs = SmallVec::<[(Reverse<u16>, u16, u16); 8]>::new();
    'matches: for found in &board.matches {
        let (i, j) = (usize::from(found.a), usize::from(found.b));
        let mut before = 0;
        while before < i.min(j) && a[i - before - 1].form == b[j - before - 1].form {
            before += 1;
            // Each run is found once, from its first content word.
            if a[i - before].content {
                continue 'matches;
            }
        }
        let onward = a[i..].iter().zip(&b[j..]);
        let onward = onward.take_while(|(x, y)| x.form == y.form).count();
        if onward > 0 && before + onward >= 2 {
            let (len, before) = ((before + onward) as u16, before as u16);
            runs.push((Reverse(len), found.a - before, found.b - before));
        }
    }
    runs.sort_unstable();
    for &(Reverse(len), i, j) in &runs {
        for (i, j) in (usize::from(i)..).zip(usize::from(j)..).take(len.into()) {
            if board.are_free(i, j) {
                board.link(A, i, j, Stage::Run);
            }
        }
    }
}
