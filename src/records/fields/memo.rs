//! Short free text beside typed columns: the payee or purpose of a payment, or a note.
//!
//! Banks cut it short and add words of their own. Its numbers are references, and are compared apart
//! from its words.

use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use super::terms::{TermId, Terms};
use super::words::{FILLERS, LEGAL_FORMS, SHORT_FORMS, plain};
use crate::error::Result;
use crate::runtime::memory::{self, FlatLists};
use crate::text::has_digit;
use smallvec::SmallVec;

const MAX_WORDS: usize = 24;
/// A text this long may have been cut to fit a field.
const CUT: usize = 12;

levels! {
    Wording "text" {
        /// But for fillers that one adds.
        Equal("equal", Same, 0.6, 1e-4, 0.7),
        Misspelt("misspelt", Same, 0.05, 1e-5, 0.02),
        Added("a word more", Near, 0.12, 1e-3, 0.08),
        Relabelled("other common words", Unclear, 0.05, 1e-3, 0.08),
        SameStart("same first word", Unclear, 0.06, 0.01, 0.08),
        Overlap("a word in common", Differs, 0.04, 0.05, 0.02),
        Other("different", Differs, 0.08, 0.93, 0.02),
    }
}
levels! {
    Reference "reference" {
        Equal("equal", Same, 0.97, 1e-4, 0.3),
        Other("different", Excludes, 0.03, 0.99, 0.7),
    }
}

type Ids = SmallVec<[TermId; 8]>;

struct Memo {
    /// Its words as one, and the same without codes and fillers.
    whole: TermId,
    core: TermId,
    may_be_cut: bool,
}

struct Memos {
    aspects: Vec<Aspect>,
    lists: FlatLists<TermId>,
    words: Terms,
    /// For each word, whether it is a number or a code, and whether it is a filler.
    classes: Vec<(bool, bool)>,
    rows: Vec<Memo>,
    cores: Terms,
    wholes: Terms,
}

pub(super) fn read(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let (mut words, mut lists, mut cores) =
        (Terms::default(), FlatLists::default(), Terms::default());
    let (mut buffer, mut ids) = (String::new(), Ids::new());
    source.map(|_, texts| {
        let text = plain(texts.first().map_or("", |text| text.1), &[], &mut buffer);
        ids.clear();
        for word in text.split_terminator(' ').take(MAX_WORDS) {
            // `INV1042` is `INV 1042`.
            let figures = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            let has_label = !figures.is_empty() && FILLERS.has(&word[..word.len() - figures.len()]);
            let word = if has_label {
                figures
            } else {
                SHORT_FORMS.full(word).unwrap_or(word)
            };
            ids.push(words.add(word)?);
        }
        lists.push(&ids)
    })?;
    let (classes, mut wholes) = (classify(&words, &lists)?, Terms::default());
    let rows = source.map(|row, texts| {
        let mut joined = |terms: &mut Terms, has_fillers: bool| {
            let own = lists.of(row as u32).iter();
            let kept = own.filter(|&&id| {
                [(false, false), (false, has_fillers)].contains(&classes[id as usize])
            });
            buffer.clear();
            buffer.extend(kept.map(|&id| words.text(id)));
            terms.add(&buffer)
        };
        Ok(Memo {
            whole: joined(&mut wholes, true)?,
            core: joined(&mut cores, false)?,
            may_be_cut: texts.first().is_some_and(|text| text.1.len() >= CUT),
        })
    })?;
    Ok(Box::new(Memos {
        aspects: vec![
            source.aspect(FieldRole::Text, Wording::LEVELS),
            source.aspect(FieldRole::Reference, Reference::LEVELS),
        ],
        lists,
        words,
        classes,
        rows,
        cores,
        wholes,
    }))
}

/// Besides the listed fillers, a word is one if many texts have it and hardly any starts with it,
/// or if it only ends texts as such a word cut short.
fn classify(words: &Terms, lists: &FlatLists<TermId>) -> Result<Vec<(bool, bool)>> {
    let mut ends = memory::filled([0_u32; 2], words.ids().count())?;
    for list in (0..lists.len() as u32).map(|row| lists.of(row)) {
        ends[list.first().map_or(0, |&id| id as usize)][0] += 1;
        ends[list.last().map_or(0, |&id| id as usize)][1] += 1;
    }
    let is_common = |id: TermId| {
        let count = words.count(id) as usize;
        count >= (lists.len() / 100).max(20) && ends[id as usize][0] as usize * 20 < count
    };
    let common: Vec<_> = words.ids().filter(|&id| is_common(id)).collect();
    memory::collect(words.ids().map(|id| {
        let text = words.text(id);
        let is_cut = || {
            u64::from(ends[id as usize][1]) * 10 >= u64::from(words.count(id)) * 9
                && common.iter().any(|&it| words.text(it).starts_with(text))
        };
        let is_filler = text.len() > 1
            && (FILLERS.has(text) || LEGAL_FORMS.has(text) || is_common(id) || is_cut());
        (has_digit(text), is_filler && !has_digit(text))
    }))
}

impl Memos {
    /// The words of each row that the other lacks, those that both have, and whether a slip was forgiven.
    fn align(&self, rows: [usize; 2]) -> ([Ids; 2], Ids, bool) {
        let [a, b] = rows.map(|row| self.lists.of(row as u32));
        let (mut left_a, mut left_b, mut shared) = (Ids::new(), Ids::from_slice(b), Ids::new());
        for &id in a {
            match left_b.iter().position(|&other| other == id) {
                Some(at) => shared.push(left_b.remove(at)),
                None => left_a.push(id),
            }
        }
        let is_cut = |side: usize, short: TermId, long: TermId| {
            self.rows[rows[side]].may_be_cut
                && [a, b][side].last() == Some(&short)
                && self.words.bytes(long).starts_with(self.words.bytes(short))
        };
        let mut is_misspelt = false;
        left_a.retain(|&mut x| {
            let is_word = |id: TermId| !self.classes[id as usize].0;
            let cut = left_b
                .iter()
                .position(|&y| is_cut(0, x, y) || is_cut(1, y, x));
            let is_slip = |&y: &TermId| is_word(x) && is_word(y) && self.words.is_misspelt(x, y);
            let found = cut.or_else(|| left_b.iter().position(is_slip));
            if let Some(at) = found {
                let y = left_b.remove(at);
                shared.push(if self.words.count(x) > self.words.count(y) {
                    x
                } else {
                    y
                });
                is_misspelt |= cut.is_none();
            }
            found.is_none()
        });
        ([left_a, left_b], shared, is_misspelt)
    }

    fn reference(&self, left: &[Ids; 2], shared: &Ids) -> Outcome {
        let is_code = |id: &&TermId| self.classes[**id as usize].0;
        let length = |id: &TermId| self.words.bytes(*id).len();
        // Codes of unlike lengths are of two systems, such as a card's number and an order's.
        let is_replaced = left[0]
            .iter()
            .filter(is_code)
            .any(|x| (left[1].iter().filter(is_code)).any(|y| length(x).abs_diff(length(y)) <= 1));
        let equal = shared.iter().filter(is_code).filter(|id| length(id) >= 4);
        match equal.map(|&id| self.words.count(id)).min() {
            _ if is_replaced => Reference::Other.outcome(),
            Some(holders) => Reference::Equal.outcome().held_by(holders),
            None => Outcome::default(),
        }
    }
}

impl Field for Memos {
    fn aspects(&self) -> Vec<Aspect> {
        self.aspects.clone()
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let (left, shared, is_misspelt) = self.align(rows);
        let reference = self.reference(&left, &shared);
        let [a, b] = rows.map(|row| self.rows[row].core);
        if a == 0 || b == 0 {
            return vector.extend([Outcome::default(), reference]);
        }
        let is_own = |id: &&TermId| self.classes[**id as usize] == (false, false);
        let has_own = left
            .each_ref()
            .map(|left| left.iter().any(|id| is_own(&id)));
        let has_filler = |left: &Ids| left.iter().any(|&id| self.classes[id as usize].1);
        let first = |side: usize| self.lists.of(rows[side] as u32).iter().find(is_own);
        let is_start_shared =
            (0..2).all(|side| first(side).is_some_and(|id| !left[side].contains(id)));
        // How many rows would have all the shared words, were words independent.
        let all = self.rows.len() as f32;
        let shares = (shared.iter().filter(is_own)).map(|&id| self.words.count(id) as f32 / all);
        let by_words = (all * shares.product::<f32>().min(1.0)) as u32 + 2;
        // What follows the place where a text was cut is not added.
        let is_cut = |side: usize| {
            let [own, other] = [side, 1 - side].map(|side| self.lists.of(rows[side] as u32));
            let start = &own[..own.len() - 1];
            self.rows[rows[side]].may_be_cut
                && left[side].is_empty()
                && other.starts_with(start)
                && !other.starts_with(own)
        };
        // A filler that both have narrows the rows down too, though not below those of one whole text.
        let fillers = shared.iter().filter(|&&id| self.classes[id as usize].1);
        let share: f32 = fillers
            .map(|&id| (self.words.count(id) as f32 / all).min(1.0))
            .product();
        let [x, y] = rows.map(|row| self.rows[row].whole);
        let by_core = ((self.cores.most(a, b) as f32 * share) as u32).max(self.wholes.most(x, y));
        let wording = match has_own {
            _ if a == b && left.iter().all(has_filler) => {
                Wording::Relabelled.outcome().held_by(by_core)
            }
            _ if a == b => Wording::Equal.outcome().held_by(by_core),
            _ if !shared.iter().any(|id| is_own(&id)) => Wording::Other.outcome(),
            [false, false] if left.iter().all(has_filler) => {
                Wording::Relabelled.outcome().held_by(by_core)
            }
            [false, false] if is_misspelt => Wording::Misspelt.outcome().near(by_core),
            [false, false] => Wording::Equal.outcome().held_by(by_core),
            [true, true] if is_start_shared => Wording::SameStart.outcome().near(by_words),
            [true, true] => Wording::Overlap.outcome().near(by_words),
            _ if is_cut(0) || is_cut(1) => Wording::Equal.outcome().held_by(by_core),
            _ => Wording::Added.outcome().held_by(by_words),
        };
        vector.extend([wording, reference]);
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        keys.add(0, self.rows[row].core);
        let own = self.lists.of(row as u32).iter().copied();
        let mut words: Ids = own.filter(|&id| !self.classes[id as usize].1).collect();
        // A word of one row alone finds nothing.
        words.retain(|id| self.words.count(*id) > 1 && self.words.bytes(*id).len() > 1);
        words.sort_by_key(|&id| self.words.count(id));
        words.iter().take(3).for_each(|&id| keys.add(1, id));
    }
}
