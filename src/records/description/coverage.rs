//! Which words of each row the other row holds too, in any column and however it writes them.

use super::cell_words::RecordWordClass;
use super::row::{CellWord, Record, WordShape};
use crate::records::fields::edits;
use crate::records::intake::MAX_COLUMNS;
use memchr::memmem;
use smallvec::{SmallVec, smallvec};

/// The most words of a row that are sought in other spellings, which bounds the cost of a pair.
const MAX_SOUGHT: usize = 32;
/// A longer run of missing words is a rewording rather than a replacement.
const MAX_REPLACED: usize = 3;

/// How a word appears in the other row, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WordMatch {
    Not,
    /// A code with one or two characters changed, which is as a rule another thing's.
    Altered,
    /// A code that starts or ends the other's.
    InPart,
    Shortened,
    Misspelt,
    Whole,
}

impl WordMatch {
    pub fn credit(self) -> f32 {
        match self {
            Self::Not | Self::Altered => 0.0,
            Self::InPart => 0.6,
            Self::Shortened | Self::Misspelt => 0.8,
            Self::Whole => 1.0,
        }
    }

    pub fn is_missing(self) -> bool {
        self <= Self::Altered
    }
}

/// One for each word of a row.
pub(super) type Coverage = SmallVec<[WordMatch; 64]>;

pub(super) fn cover(a: &Record, b: &Record) -> [Coverage; 2] {
    let [mut in_a, mut in_b] = equal_words(a, b);
    let (sought_a, sought_b) = (sought(a, &in_a), sought(b, &in_b));
    find_respaced(a, &sought_a, &mut in_a, b, &mut in_b);
    find_respaced(b, &sought_b, &mut in_b, a, &mut in_a);
    let (sought_a, sought_b) = (sought(a, &in_a), sought(b, &in_b));
    for &i in &sought_a {
        for &j in &sought_b {
            let found = resemblance(a, &a.words[i], b, &b.words[j]);
            in_a[i] = in_a[i].max(found);
            in_b[j] = in_b[j].max(found);
        }
    }
    find_acronyms(a, &sought_a, &mut in_a, b, &mut in_b);
    find_acronyms(b, &sought_b, &mut in_b, a, &mut in_a);
    doubt_small_numbers(a, &mut in_a, b);
    doubt_small_numbers(b, &mut in_b, a);
    [in_a, in_b]
}

/// The 3 of `Part 3` is not the one in the other row's time of `3:12`, or its price.
fn doubt_small_numbers(row: &Record, own: &mut [WordMatch], other: &Record) {
    let is_small = |word: &CellWord| word.shape == WordShape::Number && word.span().len() < 3;
    let small = row
        .words
        .iter()
        .zip(own)
        .filter(|it| is_small(it.0) && !it.1.is_missing());
    for (word, found) in small.take(MAX_SOUGHT) {
        let holds = |&at: &usize| memmem::find(other.letters_in(at), row.spelling(word)).is_some();
        let is_apart = |at: usize| {
            at != usize::from(word.column)
                && other.cells[at].number.is_some()
                && !row.cells[at].is_blank()
        };
        let mut holders = (0..other.cells.len()).filter(holds).peekable();
        if holders.peek().is_some() && holders.all(is_apart) {
            *found = WordMatch::Not;
        }
    }
}

/// A few words of one cell that the other row lacks.
struct Gap {
    /// Its column, and the first letter on either side of it, since `St` stands where `Street` does.
    place: [u8; 3],
    weight: f32,
}

/// For each column, the weight of the weightiest word that stands where the other row has another:
/// `64 Cedar Street` and `64 Birch St`. Words that are merely added say far less.
pub(super) fn replaced(
    rows: [&Record; 2],
    coverage: &[Coverage; 2],
    weight: impl Fn(&CellWord) -> f32,
) -> [f32; MAX_COLUMNS] {
    let [in_a, in_b] = [0, 1].map(|side| {
        let (row, mut gaps) = (rows[side], SmallVec::<[Gap; MAX_SOUGHT]>::new());
        for cell in &row.cells {
            let (mut start, words) = (0, &row.words[cell.words()]);
            let initial = |at: usize| words.get(at).map_or(0, |word| row.spelling(word)[0]);
            let runs =
                coverage[side][cell.words()].chunk_by(|a, b| a.is_missing() == b.is_missing());
            for run in runs {
                let end = start + run.len();
                if run[0].is_missing() && run.len() <= MAX_REPLACED && gaps.len() < MAX_SOUGHT {
                    gaps.push(Gap {
                        place: [
                            words[start].column,
                            initial(start.wrapping_sub(1)),
                            initial(end),
                        ],
                        weight: words[start..end].iter().map(&weight).fold(0.0, f32::max),
                    });
                }
                start = end;
            }
        }
        gaps
    });
    let mut weights = [0.0_f32; MAX_COLUMNS];
    for a in &in_a {
        for b in in_b.iter().filter(|b| b.place == a.place) {
            let most = &mut weights[usize::from(a.place[0])];
            *most = most.max(a.weight.min(b.weight));
        }
    }
    weights
}

fn equal_words(a: &Record, b: &Record) -> [Coverage; 2] {
    [(a, b), (b, a)].map(|(row, other)| {
        let mut coverage: Coverage = smallvec![WordMatch::Not; row.words.len()];
        let ids = other.by_id.iter().map(|&at| other.words[at as usize].id);
        let mut ids = ids.peekable();
        for &at in &row.by_id {
            let id = row.words[at as usize].id;
            while ids.next_if(|&other| other < id).is_some() {}
            if ids.peek() == Some(&id) {
                coverage[at as usize] = WordMatch::Whole;
            }
        }
        coverage
    })
}

/// The words that are yet to be found, those of the shortest cells first.
fn sought(row: &Record, coverage: &[WordMatch]) -> SmallVec<[usize; MAX_SOUGHT]> {
    let mut cells: SmallVec<[_; 8]> = row.cells.iter().map(|cell| cell.words()).collect();
    cells.sort_by_key(ExactSizeIterator::len);
    let words = cells.into_iter().flatten();
    let missing = words.filter(|&at| coverage[at] < WordMatch::Whole);
    missing.take(MAX_SOUGHT).collect()
}

/// Finds words that the other row splits or joins: `ab12` in `ab 12`, and `500` in `500gb`.
fn find_respaced(
    row: &Record,
    sought: &[usize],
    own: &mut [WordMatch],
    other: &Record,
    its: &mut [WordMatch],
) {
    for &at in sought {
        let (word, spelling) = (&row.words[at], row.spelling(&row.words[at]));
        let is_long_code = word.shape == WordShape::Code && spelling.len() >= 5;
        for start in memmem::find_iter(&other.letters, spelling).take(8) {
            let end = start + spelling.len();
            let first = other.words.partition_point(|word| word.span().end <= start);
            let count = other.words[first..].partition_point(|word| word.span().start < end);
            let (head, tail) = (&other.words[first], &other.words[first + count - 1]);
            let is_run = head.span().start == start && tail.span().end == end;
            let found = match (other.is_edge(start), other.is_edge(end)) {
                _ if head.column != tail.column => continue,
                // `1 2` is not `12`.
                _ if count > 1 && word.shape == WordShape::Number && spelling.len() < 4 => continue,
                _ if is_run => WordMatch::Whole,
                (true, true) if word.shape == WordShape::Code => WordMatch::InPart,
                (true, true) if spelling.len() > 1 || head.span().len() <= 4 => {
                    WordMatch::Shortened
                }
                (true, false) | (false, true) if is_long_code => WordMatch::InPart,
                _ => continue,
            };
            own[at] = own[at].max(found);
            for (word, coverage) in other.words.iter().zip(&mut *its).skip(first).take(count) {
                let shared = word.span().end.min(end) - word.span().start.max(start);
                if shared == word.span().len() {
                    *coverage = WordMatch::Whole;
                } else if shared >= 3 && shared * 2 >= word.span().len() {
                    *coverage = WordMatch::InPart.max(*coverage);
                }
            }
        }
    }
}

/// Finds words that are the initials of a run of the other row's: `ibm`.
fn find_acronyms(
    row: &Record,
    sought: &[usize],
    own: &mut [WordMatch],
    other: &Record,
    its: &mut [WordMatch],
) {
    for &at in sought {
        let spelling = row.spelling(&row.words[at]);
        let column = usize::from(row.words[at].column);
        if !own[at].is_missing() || !(2..=6).contains(&spelling.len()) {
            continue;
        }
        let initial = |at: usize| other.spelling(&other.words[at])[0];
        let cell = other.cells[column].words();
        for start in cell.clone().take(MAX_SOUGHT) {
            let mut letters = spelling.iter().peekable();
            let run = (start..cell.end).take(10).take_while(|&at| {
                let is_passed = other.words[at].class.is_light() && at > start;
                let is_free = its[at].is_missing() && other.words[at].shape == WordShape::Letters;
                letters.peek().is_some()
                    && (is_free && letters.next_if_eq(&&initial(at)).is_some() || is_passed)
            });
            let end = start + run.count();
            if letters.peek().is_none() && row.words[at].shape == WordShape::Letters {
                own[at] = WordMatch::Shortened;
                for found in &mut its[start..end] {
                    *found = WordMatch::Shortened.max(*found);
                }
                break;
            }
        }
    }
}

fn resemblance(a: &Record, x: &CellWord, b: &Record, y: &CellWord) -> WordMatch {
    let (p, q) = (a.spelling(x), b.spelling(y));
    let (short, long) = if p.len() <= q.len() { (p, q) } else { (q, p) };
    let edits_within = |limit: usize| {
        let other_letters = (x.letter_set ^ y.letter_set).count_ones() as usize;
        let may_be = other_letters <= 2 * limit && long.len() - short.len() <= limit;
        may_be.then(|| {
            edits(
                str::from_utf8(short).ok()?,
                str::from_utf8(long).ok()?,
                limit,
            )
        })?
    };
    match (x.shape, y.shape) {
        (WordShape::Letters, WordShape::Letters) => {
            let are_choices = matches!(
                x.class,
                RecordWordClass::Choice(_) | RecordWordClass::Edition
            ) && x.class == y.class;
            let are_variants = x.class.is_variant() && y.class.is_variant();
            if are_choices || are_variants && !long.starts_with(short) || denies(long, short) {
                WordMatch::Not
            } else if short.len() + long.len() >= 7 + 2 * usize::from(short.len() == long.len())
                && edits_within(1).is_some()
            {
                WordMatch::Misspelt
            } else if x.column == y.column && short[0] == long[0] && abbreviates(short, long) {
                WordMatch::Shortened
            } else if long.len() >= 8 && edits_within(2).is_some() {
                WordMatch::Misspelt
            } else {
                WordMatch::Not
            }
        }
        (WordShape::Code, WordShape::Code) if short.len() >= 4 => {
            let Some(edits) = edits_within(2 + long.len() / 10) else {
                return WordMatch::Not;
            };
            let are_letters_added =
                edits == long.len() - short.len() && digits(short).eq(digits(long));
            match are_letters_added && short.len() >= 6 {
                true => WordMatch::InPart,
                false => WordMatch::Altered,
            }
        }
        _ => WordMatch::Not,
    }
}

pub(super) fn digits(code: &[u8]) -> impl Iterator<Item = &u8> {
    code.iter().filter(|byte| byte.is_ascii_digit())
}

/// Whether `long` is `short` with a prefix that denies it.
pub(super) fn denies(long: &[u8], short: &[u8]) -> bool {
    let prefixes: [&[u8]; 6] = [b"un", b"non", b"de", b"dis", b"anti", b"in"];
    short.len() >= 4
        && long.len() > short.len()
        && (long.strip_suffix(short)).is_some_and(|it| prefixes.contains(&it))
}

/// Whether `short` starts `long`, or is `long` less its vowels and more: `intl`, `mfg`.
fn abbreviates(short: &[u8], long: &[u8]) -> bool {
    let mut letters = long.iter();
    let is_skeleton =
        short.len() <= 5 && !short[1..].iter().any(|letter| b"aeiou".contains(letter));
    long.starts_with(short)
        || is_skeleton
            && short
                .iter()
                .all(|letter| letters.any(|other| other == letter))
}
