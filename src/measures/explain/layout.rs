//! Puts the words of two texts in columns, so that as many links as possible run straight down.

use crate::measures::same::{Link, Relation, Spans};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// No line is wider than this.
pub(super) const WIDTH: usize = 79;
/// The mark for each grade of link, from the surest.
pub(super) const MARKS: [(char, &str); 4] = [
    ('│', "equal"),
    ('≈', "means the same"),
    ('~', "similar"),
    ('×', "differs"),
];
/// The width of the `a` and `b` before the texts.
pub(super) const MARGIN: usize = 3;
/// What stands for a stretch that both texts have.
const SHARED: &str = "[…]";
/// A straight wire follows one of so many before it, which keeps long texts linear.
const REACH: usize = 256;

/// A link between two written words, by their places in [`WordLayout::words`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Wire {
    pub ends: [usize; 2],
    pub mark: char,
    /// Whether its two words share a column.
    pub is_straight: bool,
}

/// Two texts, word above word.
pub(super) struct WordLayout {
    /// The words as written, each of which fits a line.
    pub words: [Vec<String>; 2],
    /// In the order of their ends.
    pub wires: Vec<Wire>,
    /// The word of each text that stands in each column.
    pub columns: Vec<[Option<usize>; 2]>,
}

/// Text that is safe to print on one line, cut to `width` columns.
pub(super) fn fit(text: &str, width: usize) -> String {
    let mut line = String::new();
    for c in text.chars() {
        line.push(match c {
            _ if c.is_whitespace() => ' ',
            // These would move the cursor, or turn the line round.
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => '\u{FFFD}',
            _ if c.is_control() => '\u{FFFD}',
            _ => c,
        });
        // Combining marks have no width, so the bytes need a limit too.
        if line.len() > 8 * width || line.len() > width && line.width() > width {
            while line.pop().is_some() && line.width() >= width {}
            return line + "…";
        }
    }
    line
}

/// The bytes of each run without white space. A linked phrase stays in one piece.
fn written_words<'a>(
    text: &str,
    phrases: impl Iterator<Item = &'a Range<usize>>,
) -> Vec<Range<usize>> {
    let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = text
        .split_whitespace()
        .map(|word| offset(word)..offset(word) + word.len());
    let mut words: Vec<_> = words.chain(phrases.cloned()).collect();
    words.sort_by_key(|word| word.start);
    words.dedup_by(|next, word| {
        let overlaps = next.start < word.end;
        if overlaps {
            word.end = word.end.max(next.end);
        }
        overlaps
    });
    words
}

impl WordLayout {
    pub fn new(texts: [&str; 2], links: &[Link], shared: &Spans) -> Self {
        let spans = [0, 1].map(|side| {
            let linked = links.iter().map(|link| &link.spans[side]);
            written_words(texts[side], linked.chain(&shared[side]))
        });
        let shown = |side: usize, span: &Range<usize>| {
            let text = &texts[side][span.clone()];
            let next = shared[side].partition_point(|run| run.start < span.start);
            let is_shared = shared[side]
                .get(next)
                .is_some_and(|run| run.end <= span.end);
            match is_shared && text.contains(char::is_whitespace) {
                true => SHARED.into(),
                false => fit(text, WIDTH - MARGIN - 1),
            }
        };
        let mut wires: Vec<_> = links
            .iter()
            .map(|link| {
                let ends = [0, 1].map(|side| {
                    spans[side].partition_point(|word| word.end <= link.spans[side].start)
                });
                let grade = match link.relation {
                    Relation::Equal => 0,
                    Relation::Typo | Relation::Synonym => 1,
                    Relation::Similar => 2,
                    Relation::Opposed(_) => 3,
                };
                (ends, grade)
            })
            .collect();
        // Of several links between two written words, the weakest is drawn.
        wires.sort_by_key(|&(ends, grade)| (ends, std::cmp::Reverse(grade)));
        wires.dedup_by_key(|wire| wire.0);
        let wires = wires.into_iter().map(|(ends, grade)| Wire {
            ends,
            mark: MARKS[grade].0,
            is_straight: false,
        });
        let mut layout = Self {
            words: [0, 1].map(|side| spans[side].iter().map(|span| shown(side, span)).collect()),
            wires: wires.collect(),
            columns: Vec::new(),
        };
        layout.straighten();
        layout.fill_columns();
        layout
    }

    /// Marks the best chain of wires that do not cross: many wires, and little padding for them.
    fn straighten(&mut self) {
        let shift = |[a, b]: [usize; 2]| a as isize - b as isize;
        // For each wire, the worth of the best chain that ends in it, and the wire before.
        let mut chains: Vec<(isize, Option<usize>)> = Vec::new();
        let best_before = |chains: &[(isize, Option<usize>)], ends: [usize; 2]| {
            let earlier = self.wires.iter().zip(chains).enumerate();
            earlier
                .skip(chains.len().saturating_sub(REACH))
                .filter(|(_, (wire, _))| wire.ends[0] < ends[0] && wire.ends[1] < ends[1])
                .map(|(at, (wire, chain))| {
                    (chain.0 - (shift(ends) - shift(wire.ends)).abs(), Some(at))
                })
                .fold((-shift(ends).abs(), None), Ord::max)
        };
        for wire in &self.wires {
            let (worth, before) = best_before(&chains, wire.ends);
            chains.push((worth + 3, before));
        }
        let (_, last) = best_before(&chains, self.words.each_ref().map(Vec::len));
        for at in std::iter::successors(last, |&at| chains[at].1) {
            self.wires[at].is_straight = true;
        }
    }

    fn fill_columns(&mut self) {
        let anchors = self
            .wires
            .iter()
            .filter(|wire| wire.is_straight)
            .map(|wire| wire.ends);
        let end = self.words.each_ref().map(Vec::len);
        let mut next = [0, 0];
        for anchor in anchors.chain([end]) {
            while next != anchor {
                let column = [0, 1].map(|side| Some(next[side]).filter(|&at| at < anchor[side]));
                next = [0, 1].map(|side| next[side] + usize::from(column[side].is_some()));
                self.columns.push(column);
            }
            if anchor != end {
                self.columns.push(anchor.map(Some));
                next = anchor.map(|at| at + 1);
            }
        }
    }
}
