//! Links the items of two texts one to one: equal words first, then what may stand in their place.
//!
//! Words that exclude each other are linked too. They fill the same slot, which is what makes
//! them a conflict.

pub(super) mod cues;
pub(super) mod frames;
pub(super) mod links;
mod relations;
pub(super) mod swaps;

use crate::analysis::{Item, mark};
use crate::lexicon::kernel::{self, cosine};
use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
use crate::runtime::prefetch::prefetch_start;
use crate::text::Key;
use cues::Cues;
use frames::KnownFrames;
use links::{Links, Node, Places, Relation, attach, places, slot};
use relations::relate;
use smallvec::SmallVec;
use std::mem::replace;

/// What a phrase and its synonym are taken to have, since their vectors know little of each other.
const PHRASE_COSINE: f32 = 0.7;
/// What `cheap` and `cheapest` are taken to have.
const GRADE_COSINE: f32 = 0.6;

impl<'a> Links<'a> {
    pub fn fill(
        &mut self,
        words: &'a WordCache,
        texts: [&[Item]; 2],
        known: [Option<&KnownFrames>; 2],
    ) {
        self.frame(words, texts, known);
        self.link();
    }

    /// Makes a node of each item, and sets the frames aside.
    #[inline]
    pub fn frame(
        &mut self,
        words: &'a WordCache,
        texts: [&[Item]; 2],
        known: [Option<&KnownFrames>; 2],
    ) {
        for (side, items) in self.sides.iter_mut().zip(texts) {
            side.extend(items.iter().map(|&item| {
                let word = &words[item.word];
                prefetch_start(&word.lemma);
                Node {
                    word,
                    item,
                    class: word.class,
                    weight: word.importance,
                    is_frame: false,
                    cues: Cues::default(),
                    link: None,
                    cosine: 0.0,
                    best: 0.0,
                    gap: 1.0,
                }
            }));
        }
        let [a, b] = &mut self.sides;
        let (a, b) = (&mut a[..], &mut b[..]);
        self.framings = [frames::apply(a, known[0]), frames::apply(b, known[1])];
        frames::restore_if_alone([a, b], &self.framings);
    }

    #[inline]
    fn link(&mut self) {
        let [a, b] = self.sides.each_mut().map(|side| &mut side[..]);
        self.is_foreign = is_foreign(a) || is_foreign(b);
        if self.is_foreign {
            return link_equal(a, b, |word| word.form);
        }
        link_equal(a, b, |word| word.key);
        let mut free = [unlinked(a), unlinked(b)];
        for (nodes, free) in [&mut *a, &mut *b].into_iter().zip(&free) {
            for &at in free {
                let node = &mut nodes[usize::from(at)];
                node.cues = Cues::of(cues::name(node.word)).unwrap_or_default();
            }
        }
        link_joined(a, b, [&free[0], &free[1]]);
        link_joined(b, a, [&free[1], &free[0]]);
        link_phrases(a, b, &free[0]);
        link_phrases(b, a, &free[1]);
        let is_open = |node: &Node| node.link.is_none() & !node.is_frame;
        free = [places(a, is_open), places(b, is_open)];
        link_related(a, b, [&free[0], &free[1]]);
    }
}

fn unlinked(nodes: &[Node<'_>]) -> Places {
    places(nodes, |node| node.link.is_none())
}

/// Whether many of the words are in no dictionary, and few are English function words.
fn is_foreign(nodes: &[Node<'_>]) -> bool {
    let (mut words, mut strange, mut english) = (0, 0, 0);
    for node in nodes.iter().filter(|node| !node.has(mark::LITERAL)) {
        let word = node.word;
        let is_unread = !word.is_known & !word.is_mended | (word.class == WordClass::Opaque);
        let is_strange = is_unread & (word.spelling.len() > 2);
        words += usize::from(!matches!(word.class, WordClass::Sign | WordClass::Number));
        strange += usize::from(is_strange & !node.has(mark::NAME));
        english += usize::from(!word.class.is_content() & (word.spelling.len() > 1));
    }
    strange >= 2 && 3 * strange >= words && 4 * english < words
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
fn link_equal(a: &mut [Node<'_>], b: &mut [Node<'_>], name: impl Fn(&Word) -> Key) {
    const BUCKETS: usize = 256;
    let bucket = |node: &Node| name(node.word).0 as usize % BUCKETS;
    // A hash table with chaining: the last place in `b` of each bucket, and the one before each place.
    let (mut last, mut earlier) = ([u16::MAX; BUCKETS], SmallVec::<[_; 64]>::new());
    earlier.extend((b.iter().zip(0..)).map(|(node, j)| replace(&mut last[bucket(node)], j)));
    let mut counts = [0_u8; BUCKETS];
    for node in &*a {
        counts[bucket(node)] = counts[bucket(node)].saturating_add(1);
    }
    let mut offers = SmallVec::<[u64; 64]>::new();
    for i in 0..a.len() {
        let mut next = usize::from(last[bucket(&a[i])]);
        let mut is_only = counts[bucket(&a[i])] == 1;
        while let Some(&before) = earlier.get(next) {
            let j = replace(&mut next, before.into());
            is_only &= before == u16::MAX;
            let is_mixed = a[i].is_frame != b[j].is_frame;
            // The `you` of `Can you` is not the `you` that something is done to.
            let is_other_person = is_mixed & (a[i].word.class == WordClass::Pronoun);
            if name(a[i].word) != name(b[j].word) || is_other_person {
                continue;
            } else if is_only {
                attach_equal(a, b, (i, j));
                continue;
            }
            let agrees = |step: isize| {
                let beside = |side: &[Node], at: usize| {
                    Some(name(side.get(at.wrapping_add_signed(step))?.word))
                };
                f32::from(beside(a, i) == beside(b, j))
            };
            let (left, right) = (agrees(-1), agrees(1));
            let context = left * (1.0 + 0.5 * agrees(-2)) + right * (1.1 + 0.5 * agrees(2));
            let priority = context - 0.4 * distance(a, b, i, j) - 4.0 * f32::from(is_mixed);
            offers.push(rank(priority, i, j));
        }
    }
    offers.sort_unstable();
    for (i, j) in offers.iter().copied().map(ends) {
        if a[i].link.is_none() & b[j].link.is_none() {
            attach_equal(a, b, (i, j));
        }
    }
}

#[inline]
fn attach_equal(a: &mut [Node<'_>], b: &mut [Node<'_>], (i, j): (usize, usize)) {
    let (x, y) = (a[i].word, b[j].word);
    let (relation, cosine) = match (x.is_mended || y.is_mended) && x.form != y.form {
        true => (Relation::Typo, 1.0),
        false if !std::ptr::eq(x, y) && x.degree() != y.degree() => {
            (Relation::Similar, GRADE_COSINE)
        }
        false => (Relation::Equal, 1.0),
    };
    attach(&mut a[i], j, relation, cosine);
    attach(&mut b[j], i, relation, cosine);
}

/// Links one item of `a` to several of `b`: `website`, or the initials of a name.
///
/// `free` are the places of the words that have no equal.
fn link_joined(a: &mut [Node<'_>], b: &mut [Node<'_>], free: [&[u16]; 2]) {
    let initial = |node: &Node| 1_u32 << (node.word.spelling.initial() % 32);
    let initials = free[0].iter().fold(0, |set, &at| {
        let node = &a[usize::from(at)];
        set | (initial(node) * u32::from(node.is_left_over()))
    });
    for j in free[1].iter().skip(1).map(|&j| usize::from(j)) {
        let are_free = b[j - 1].link.is_none() & b[j].link.is_none();
        if initials & (initial(&b[j - 1]) * u32::from(are_free)) == 0 {
            continue;
        }
        for i in free[0].iter().map(|&i| usize::from(i)) {
            let node = &mut a[i];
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
    let are_numbers = first.class == WordClass::Number && second.class == WordClass::Number;
    if word.spelling.joins(&first.spelling, &second.spelling) && !are_numbers {
        return Some((2, Relation::Equal));
    }
    if word.spelling.initial() != first.spelling.initial() || !first.class.is_content() {
        return None;
    }
    let mut letters = word.spelling.bytes();
    if !(2..=6).contains(&letters.len())
        || !whole.is_name_like()
        || parts[0].has(mark::LITERAL) && whole.has(mark::LITERAL)
    {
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

/// Links two words of `a` that mean one thing to a word or two of `b`: `put off` and `postpone`.
fn link_phrases<'a>(a: &mut [Node<'a>], b: &mut [Node<'a>], free: &[u16]) {
    let is_free = |node: &Node| node.link.is_none() & !node.is_frame & !node.has(mark::LITERAL);
    let phrase = |side: &[Node], at: usize| {
        let (first, second) = (&side[at], side.get(at + 1)?);
        let is_open = first.class.is_content() & is_free(first) & !second.has(mark::PAUSE);
        // A particle may have been linked to some other `up` or `on`.
        (is_open & (is_free(second) | (second.class == WordClass::Preposition)))
            .then(|| first.word.phrase_with(second.word))?
    };
    for i in free.iter().map(|&i| usize::from(i)) {
        let Some(own) = phrase(a, i) else { continue };
        let width = |j: usize| match phrase(b, j) {
            Some(other) if own.means(other.key) => Some((j, 2)),
            _ => (b[j].is_left_over()
                && is_free(&b[j])
                && (own.means(b[j].word.lemma) || own.means(b[j].word.key)))
            .then_some((j, 1)),
        };
        let Some((j, width)) = (0..b.len()).find_map(width) else {
            continue;
        };
        for (nodes, partner) in [(&mut a[i..i + 2], j), (&mut b[j..j + width], i)] {
            for node in nodes.iter_mut().filter(|node| node.link.is_none()) {
                attach(node, partner, Relation::Synonym, PHRASE_COSINE);
            }
        }
    }
}

/// Compares the `free` words of `own` with every word of `other`, and notes the best match of each.
fn compare_free(
    own: &mut [Node<'_>],
    other: &[Node<'_>],
    free: &[u16],
    cells: &mut SmallVec<[i16; 256]>,
) {
    let (mut rows, mut columns) = (SmallVec::<[_; 24]>::new(), SmallVec::<[_; 40]>::new());
    rows.extend(free.iter().map(|&at| &*own[usize::from(at)].word.direction));
    columns.extend(other.iter().map(|node| &*node.word.direction));
    *cells = match rows.len() * columns.len() {
        size @ ..=256 => SmallVec::from_buf_and_len([0; 256], size),
        size => SmallVec::from_vec(vec![0; size]),
    };
    kernel::matrix(&rows, &columns, cells);
    for (&at, row) in free.iter().zip(cells.chunks_exact(other.len().max(1))) {
        let best = row.iter().fold(0, |best, &cell| cell.max(best));
        own[usize::from(at)].best = cosine(best).min(1.0);
    }
}

fn link_related<'a>(a: &mut [Node<'a>], b: &mut [Node<'a>], free: [&[u16]; 2]) {
    let mut cells = SmallVec::new();
    compare_free(b, a, free[1], &mut cells);
    compare_free(a, b, free[0], &mut cells);
    let mut offers = SmallVec::<[(u64, Relation, f32); 32]>::new();
    for (&i, row) in free[0].iter().zip(cells.chunks_exact(b.len().max(1))) {
        for &j in free[1] {
            let (i, j) = (usize::from(i), usize::from(j));
            let similarity = cosine(row[j]);
            if let Some((relation, worth)) = relate(&a[i], &b[j], similarity) {
                let [left, right] = slot(a, b, i, j);
                let context = 0.06 * f32::from(left + right) - 0.05 * distance(a, b, i, j);
                offers.push((
                    rank(worth + context, i, j),
                    relation,
                    similarity.clamp(0.0, 1.0),
                ));
            }
        }
    }
    offers.sort_unstable_by_key(|offer| offer.0);
    for &(rank, relation, similarity) in &offers {
        let (i, j) = ends(rank);
        if a[i].link.is_none() && b[j].link.is_none() {
            attach(&mut a[i], j, relation, similarity);
            attach(&mut b[j], i, relation, similarity);
        }
    }
}
