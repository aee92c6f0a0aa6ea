//! Draws as many columns as fit a line: the first text, the wires, the second text.

use super::layout::{MARGIN, MARKS, WIDTH, Wire, WordLayout, fit};
use unicode_width::UnicodeWidthStr;

/// More crossing wires than this are a tangle. The rest are named instead.
const MOST_LANES: usize = 5;

/// The sides of a cell that lines leave by, and the character for each set of them.
const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;
const LINES: [char; 16] = [
    ' ', '│', '│', '│', '─', '╯', '╮', '┤', '─', '╰', '╭', '├', '─', '┴', '┬', '┼',
];

/// One line's worth of a layout.
pub(super) struct Panel<'a> {
    layout: &'a WordLayout,
    /// For each text, its words here, with the offsets at which they start.
    places: [Vec<(usize, usize)>; 2],
}

impl<'a> Panel<'a> {
    pub fn split(layout: &'a WordLayout) -> Vec<Self> {
        let (mut panels, mut offset) = (Vec::<Self>::new(), WIDTH);
        for column in &layout.columns {
            let widths =
                [0, 1].map(|side| column[side].map_or(0, |at| layout.words[side][at].width()));
            let width = widths[0].max(widths[1]).max(1);
            if offset + width >= WIDTH {
                panels.push(Self {
                    layout,
                    places: Default::default(),
                });
                offset = MARGIN;
            }
            let places = panels
                .last_mut()
                .into_iter()
                .flat_map(|panel| &mut panel.places);
            places
                .zip(column)
                .for_each(|(places, word)| places.extend(word.map(|at| (at, offset))));
            offset += width + 1;
        }
        panels
    }

    pub fn words(&self) -> usize {
        self.places[0].len() + self.places[1].len()
    }

    /// 2 if it shows words that exclude each other, 1 if it shows any other difference.
    pub fn interest(&self) -> u8 {
        let is_plain = |wire: &&Wire| wire.is_straight && wire.mark == MARKS[0].0;
        match self.wires().any(|wire| wire.mark == MARKS[3].0) {
            true => 2,
            false => u8::from(2 * self.wires().filter(is_plain).count() < self.words()),
        }
    }

    /// The wires that start here.
    fn wires(&self) -> impl Iterator<Item = &Wire> {
        let before = |word: usize| {
            self.layout
                .wires
                .partition_point(|wire| wire.ends[0] < word)
        };
        let ends = self.places[0].first().zip(self.places[0].last());
        self.layout.wires[ends.map_or(0..0, |(first, last)| before(first.0)..before(last.0 + 1))]
            .iter()
    }

    fn offset(&self, side: usize, word: usize) -> Option<usize> {
        self.places[side]
            .iter()
            .find(|place| place.0 == word)
            .map(|place| place.1)
    }

    fn text(&self, side: usize) -> String {
        let mut line = String::from(["a", "b"][side]);
        for &(word, offset) in &self.places[side] {
            line += &" ".repeat(offset.saturating_sub(line.width()));
            line += &self.layout.words[side][word];
        }
        line
    }

    pub fn draw(&self) -> Vec<String> {
        // Words that moved together share a lane.
        let crossing: Vec<_> = self.wires().filter(|wire| !wire.is_straight).collect();
        let lands = |wire: &Wire| self.offset(1, wire.ends[1]).is_some();
        let runs = crossing.chunk_by(|x, y| {
            x.mark == y.mark
                && lands(x) == lands(y)
                && (0..2).all(|side| y.ends[side].wrapping_sub(x.ends[side]) <= 1)
        });
        let (mut lanes, mut named): (Vec<_>, Vec<_>) = runs.partition(|run| lands(run[0]));
        named.extend(lanes.drain(MOST_LANES.min(lanes.len())..));

        let mut grid = vec![[0; WIDTH]; lanes.len().max(1)];
        let mut marks = Vec::new();
        for wire in self.wires().filter(|wire| wire.is_straight) {
            let x = self.offset(0, wire.ends[0]).unwrap_or_default();
            grid.iter_mut().for_each(|row| row[x] = UP | DOWN);
            marks.push((0, x, wire.mark));
        }
        for (lane, run) in lanes.iter().enumerate() {
            // A wire ends one cell in, to stay clear of one that starts in the same column.
            let stems = |side: usize| {
                run.iter()
                    .filter_map(move |wire| Some(self.offset(side, wire.ends[side])? + side))
            };
            for (side, rows, way) in [(0, 0..lane, UP), (1, lane + 1..grid.len(), DOWN)] {
                for x in stems(side) {
                    grid[rows.clone()]
                        .iter_mut()
                        .for_each(|row| row[x] |= UP | DOWN);
                    grid[lane][x] |= way;
                }
            }
            let all = || stems(0).chain(stems(1));
            let (left, right) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
            for x in left..right {
                grid[lane][x] |= RIGHT;
                grid[lane][x + 1] |= LEFT;
            }
            marks.push((lane, (left + 2).min(right), run[0].mark));
        }

        let mut rows: Vec<_> = grid
            .iter()
            .map(|row| row.map(|sides| LINES[sides]))
            .collect();
        for (row, x, mark) in marks.into_iter().filter(|mark| mark.2 != MARKS[0].0) {
            rows[row][x] = mark;
        }
        let mut lines = vec![self.text(0)];
        lines.extend(
            rows.iter()
                .map(|row| String::from_iter(row).trim_end().to_owned()),
        );
        lines.push(self.text(1));
        if !named.is_empty() {
            let phrases: Vec<_> = named
                .iter()
                .map(|run| {
                    self.layout.words[0][run[0].ends[0]..=run[run.len() - 1].ends[0]].join(" ")
                })
                .collect();
            lines.push(fit(
                &format!("   (elsewhere in b: {})", phrases.join(" / ")),
                WIDTH,
            ));
        }
        lines
    }
}
