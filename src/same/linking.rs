//! Links the items of two texts one to one: equal words first, then what may stand in their place.
//!
//! Words that exclude each other are linked too. They fill the same slot, which is what makes
//! them a conflict.

use super::links::{Links, Node, Relation, attach, slot};
use super::relating::relate;
use crate::lexicon::kernel::{self, Direction};
use crate::reading::{Class, Item, Words, cosine};
use smallvec::{SmallVec, smallvec};

impl<'a> Links<'a> {
    pub fn fill(&mut self, words: &'a Words, texts: [&[Item]; 2]) {
        for (side, items) in self.sides.iter_mut().zip(texts) {
            side.extend(items.iter().map(|&item| {
                let word = &words[item.word];
                Node {
                    word,
                    item,
                    class: word.class,
                    link: None,
                    cosine: 0.0,
                    best: 0.0,
                }
            }));
        }
        let [a, b] = &mut self.sides;
        let (a, b) = (&mut a[..], &mut b[..]);
        link_equal(a, b);
        link_joined(a, b);
        link_joined(b, a);
        self.rest = link_related(a, b);
    }
}

/// Packs a priority and two places into an integer that sorts the best offer first.
#[inline]
fn rank(priority: f32, i: usize, j: usize) -> u64 {
    u64::from(((4.0 - priority) * 4096.0) as u16) << 32 | (i as u64) << 16 | j as u64
}

#[inline]
fn ends(rank: u64) -> (usize, usize) {
    (usize::from((rank >> 16) as u16), usize::from(rank as u16))
}

#[inline]
fn distance(a: &[Node<'_>], b: &[Node<'_>], i: usize, j: usize) -> f32 {
    (i * b.len()).abs_diff(j * a.len()) as f32 / (a.len() * b.len()) as f32
}

/// Of a word that occurs twice, the occurrence with the same neighbours is linked first.
fn link_equal(a: &mut [Node<'_>], b: &mut [Node<'_>]) {
    let keys =
        |side: &[Node]| -> SmallVec<[u64; 48]> { side.iter().map(|n| n.word.key.0).collect() };
    let (x, y) = (keys(a), keys(b));
    let (x, y) = (&x[..], &y[..]);
    let mut offers = SmallVec::<[u64; 64]>::new();
    for (i, key) in x.iter().enumerate() {
        for (j, _) in y.iter().enumerate().filter(|(_, other)| *other == key) {
            let agrees = |step: isize| {
                f32::from(x.get(i.wrapping_add_signed(step)) == y.get(j.wrapping_add_signed(step)))
            };
            let (left, right) = (agrees(-1), agrees(1));
            let context = left * (1.0 + 0.5 * agrees(-2)) + right * (1.1 + 0.5 * agrees(2));
            offers.push(rank(context - 0.4 * distance(a, b, i, j), i, j));
        }
    }
    offers.sort_unstable();
    for (i, j) in offers.into_iter().map(ends) {
        if a[i].link.is_none() && b[j].link.is_none() {
            attach(&mut a[i], j, Relation::Equal, 1.0);
            attach(&mut b[j], i, Relation::Equal, 1.0);
        }
    }
}

/// Links one item of `a` to several of `b`: `website`, or the initials of a name.
fn link_joined(a: &mut [Node<'_>], b: &mut [Node<'_>]) {
    let initials = a.iter().filter(|node| node.is_left_over());
    let initials = initials.fold(0_u32, |set, node| {
        set | 1 << (node.word.spelling.initial() % 32)
    });
    for j in 1..b.len() {
        if b[j - 1].link.is_some() || b[j].link.is_some() {
            continue;
        }
        if initials & 1 << (b[j - 1].word.spelling.initial() % 32) == 0 {
            continue;
        }
        for (i, node) in a.iter_mut().enumerate() {
            if node.is_left_over()
                && let Some((width, relation)) = joined_width(node, &b[j - 1..])
            {
                attach(node, j - 1, relation, 1.0);
                for part in &mut b[j - 1..][..width] {
                    attach(part, i, relation, 1.0);
                }
                break;
            }
        }
    }
}

#[inline]
fn joined_width(whole: &Node<'_>, parts: &[Node<'_>]) -> Option<(usize, Relation)> {
    let (word, first, second) = (whole.word, parts[0].word, parts[1].word);
    let are_numbers = first.class == Class::Number && second.class == Class::Number;
    if word.spelling.joins(&first.spelling, &second.spelling) && !are_numbers {
        return Some((2, Relation::Equal));
    }
    if word.spelling.initial() != first.spelling.initial() || !first.class.is_content() {
        return None;
    }
    let mut letters = word.spelling.bytes();
    if !(2..=6).contains(&letters.len()) || !whole.is_name_like() {
        return None;
    }
    for (at, part) in parts.iter().enumerate().take(8) {
        if part.link.is_none() && letters[0] == part.word.spelling.initial() {
            letters = &letters[1..];
        } else if part.class.is_argument() || part.link.is_some() {
            return None;
        }
        if letters.is_empty() {
            return Some((at + 1, Relation::Synonym));
        }
    }
    None
}

/// Returns [`Links::rest`].
fn link_related(a: &mut [Node<'_>], b: &mut [Node<'_>]) -> f32 {
    let [rows, columns] = [&*a, &*b].map(|side| {
        let directions = side.iter().map(|node| &*node.word.direction);
        directions.collect::<SmallVec<[&Direction; 48]>>()
    });
    let mut cells: SmallVec<[i16; 1024]> = smallvec![0; a.len() * b.len()];
    kernel::matrix(&rows, &columns, &mut cells);
    let mut best_of_b: SmallVec<[i16; 48]> = smallvec![0; b.len()];
    let free: SmallVec<[usize; 48]> = (0..b.len()).filter(|&j| b[j].link.is_none()).collect();

    let mut offers = SmallVec::<[(u64, Relation); 32]>::new();
    let (mut product, mut squares) = (0.0, [1e-3_f32; 2]);
    for (i, row) in cells.chunks_exact(b.len().max(1)).enumerate() {
        for (best, &cell) in best_of_b.iter_mut().zip(row) {
            *best = cell.max(*best);
        }
        if a[i].link.is_some() {
            continue;
        }
        a[i].best = cosine(row.iter().copied().max().unwrap_or(0)).clamp(0.0, 1.0);
        let weight = a[i].word.importance;
        squares[0] += weight * weight;
        for &j in &free {
            product += weight * b[j].word.importance * cosine(row[j]);
            if let Some((relation, worth)) = relate(&a[i], &b[j], cosine(row[j])) {
                let [left, right] = slot(a, b, i, j);
                let context = 0.06 * f32::from(left + right) - 0.05 * distance(a, b, i, j);
                offers.push((rank(worth + context, i, j), relation));
            }
        }
    }
    for j in free {
        squares[1] += b[j].word.importance * b[j].word.importance;
        b[j].best = cosine(best_of_b[j]).min(1.0);
    }
    offers.sort_unstable_by_key(|offer| offer.0);
    for (rank, relation) in offers {
        let (i, j) = ends(rank);
        if a[i].link.is_none() && b[j].link.is_none() {
            let similarity = cosine(cells[i * b.len() + j]).clamp(0.0, 1.0);
            attach(&mut a[i], j, relation, similarity);
            attach(&mut b[j], i, relation, similarity);
        }
    }
    product / (squares[0] * squares[1]).sqrt()
}
