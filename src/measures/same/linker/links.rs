//! Two texts with their items linked one to one.

use super::cues::{Cue, Cues};
use crate::analysis::{Item, mark};
use crate::lexicon::word::Word;
use crate::lexicon::word_lists::WordClass;
use crate::text::Key;
use smallvec::SmallVec;

/// The cause of a conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// One text denies what the other says.
    Negation,
    /// Different numbers, codes, units or currencies.
    Number,
    /// Different days, months, times of day or tenses.
    Time,
    /// Different names.
    Name,
    /// Opposites, or alternatives such as two colours.
    Antonym,
    /// The same things in each other's places.
    Roles,
}

impl Kind {
    /// How many kinds there are.
    pub const COUNT: usize = Self::Roles as usize + 1;

    /// Its name in SQL.
    pub fn name(self) -> &'static str {
        ["negation", "number", "time", "name", "antonym", "roles"][self as usize]
    }
}

/// Why two words are linked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// One word, in any inflection or spelling, or a pair of the user's paraphrases.
    Equal,
    /// One is a slip for the other.
    Typo,
    /// Synonyms, or a name and its initials.
    Synonym,
    /// Their vectors are close, or one often stands for the other.
    Similar,
    /// They exclude each other.
    Opposed(Kind),
}

/// How a word is inflected.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inflection {
    Bare,
    S,
    Ing,
    Past,
    Other,
}

/// An item with its link.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node<'a> {
    pub word: &'a Word,
    pub item: Item,
    pub class: WordClass,
    pub weight: f32,
    /// Whether it only frames the text, as a greeting does.
    pub is_frame: bool,
    /// The kinds of word that it is listed as. They are looked up only if it has no equal.
    pub cues: Cues,
    pub link: Option<(u16, Relation)>,
    /// The cosine with its partner, and the best with any word of the other text.
    pub cosine: f32,
    pub best: f32,
    /// How far its link is from saying the same, from 0 to 1.
    pub(super) gap: f32,
}

impl Node<'_> {
    #[inline]
    pub fn has(&self, marks: u16) -> bool {
        self.item.marks & marks != 0
    }

    #[inline]
    pub fn partner(&self) -> Option<usize> {
        self.link.map(|link| link.0.into())
    }

    #[inline]
    pub fn is(&self, cue: Cue) -> bool {
        self.cues.has(cue)
    }

    #[inline]
    pub fn is_past(&self) -> bool {
        self.has(mark::PAST)
    }

    pub fn ending(&self) -> Inflection {
        match self.word.spelling.bytes() {
            _ if self.is_past() => Inflection::Past,
            _ if self.word.form == self.word.lemma => Inflection::Bare,
            [.., b's'] => Inflection::S,
            [.., b'i', b'n', b'g'] => Inflection::Ing,
            _ => Inflection::Other,
        }
    }

    #[inline]
    pub fn gap(&self) -> f32 {
        self.gap
    }

    /// Whether it has a partner that surely means the same.
    #[inline]
    pub fn is_matched(&self) -> bool {
        use Relation::{Equal, Synonym, Typo};
        matches!(self.link, Some((_, Equal | Typo | Synonym)))
    }

    /// Whether it is a content word with no partner at all.
    #[inline]
    pub fn is_left_over(&self) -> bool {
        self.link.is_none() & self.class.is_content()
    }

    /// Whether it says that something is not so, as `not` and `refused` do.
    #[inline]
    pub fn denies(&self) -> bool {
        matches!(self.class, WordClass::Negator | WordClass::Privative)
    }

    /// Whether the other text has this very word, though perhaps linked to another occurrence.
    #[inline]
    pub fn is_echo(&self) -> bool {
        self.best >= 0.95
    }

    /// Whether it is, or may well be, a name.
    #[inline]
    pub fn is_name_like(&self) -> bool {
        self.has(mark::NAME)
            || self.class == WordClass::Word
                && (!self.word.is_known || self.word.spelling.len() == 1)
    }
}

pub(crate) type Nodes<'a> = SmallVec<[Node<'a>; 40]>;

/// How a text is put.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    pub cues: Cues,
    /// Its first question word outside any frame.
    pub question: Option<Key>,
    /// A bit for each of `when`, `where` and the like that it asks.
    pub wanted: u8,
    /// Whether it asks `what` or `how`, which may stand for any of those.
    pub asks_openly: bool,
    /// Whether any of its sentences opens with `is`, `do`, `can` or the like, outside any frame.
    pub asks_whether: bool,
    /// How many things it asks for.
    pub asks: u8,
}

impl Frame {
    /// Whether it tells something, rather than asking for it.
    pub fn is_statement(&self) -> bool {
        self.asks == 0
    }
}

/// Two texts and the links between them.
#[derive(Debug, Default)]
pub(crate) struct Links<'a> {
    pub sides: [Nodes<'a>; 2],
    pub framings: [Frame; 2],
    /// Whether either is in a language that the model cannot read.
    pub is_foreign: bool,
}

impl<'a> Links<'a> {
    /// The two sides, with side `first` first.
    #[inline]
    pub fn from(&self, first: usize) -> (&[Node<'a>], &[Node<'a>]) {
        (&self.sides[first], &self.sides[1 - first])
    }

    #[inline]
    pub fn are_statements(&self) -> bool {
        self.framings.iter().all(Frame::is_statement)
    }
}

/// Places in a text, in order.
pub(crate) type Places = SmallVec<[u16; 32]>;

/// The places of the nodes that pass a test. It takes no branch on the test, as a filter would.
#[inline(always)]
pub(crate) fn places(nodes: &[Node<'_>], test: impl Fn(&Node<'_>) -> bool) -> Places {
    let mut places = match nodes.len() {
        ..=32 => Places::from_buf([0; 32]),
        length => Places::from_vec(vec![0; length]),
    };
    let (list, mut count) = (&mut places[..], 0);
    for (at, node) in nodes.iter().enumerate() {
        list[count] = at as u16;
        count += usize::from(test(node));
    }
    places.truncate(count);
    places
}

#[inline]
pub(crate) fn attach(node: &mut Node<'_>, partner: usize, relation: Relation, cosine: f32) {
    node.link = Some((partner as u16, relation));
    node.cosine = cosine;
    node.gap = match relation {
        Relation::Equal | Relation::Typo => 0.0,
        Relation::Synonym => 0.25 * (1.0 - cosine),
        Relation::Similar => (1.4 * (1.0 - cosine)).min(1.0),
        Relation::Opposed(_) => 1.0,
    };
    if node.is_matched() {
        node.best = 1.0;
    }
}

/// Turns the link of item `at` on side `side` into one between synonyms.
pub(crate) fn reconcile(links: &mut Links<'_>, side: usize, at: usize) {
    if let Some(partner) = links.sides[side][at].partner() {
        attach(&mut links.sides[side][at], partner, Relation::Synonym, 0.8);
        attach(
            &mut links.sides[1 - side][partner],
            at,
            Relation::Synonym,
            0.8,
        );
    }
}

/// How firmly `a[i]` and `b[j]` stand in one slot, to the left and to the right: 2 if their
/// neighbours are partners or the text ends, 1 if that holds a few unlinked words further on.
/// The start of both texts gives only 1, and the network is fitted on that.
pub(crate) fn slot(a: &[Node<'_>], b: &[Node<'_>], i: usize, j: usize) -> [u8; 2] {
    // How many unlinked words come first, up to three. It is counted without a branch.
    let skipped = |side: &[Node], from: usize, step: isize| {
        let is_free = |k: isize| {
            let at = from.wrapping_add_signed(k * step);
            (at < side.len()) & side[at.min(side.len() - 1)].link.is_none()
        };
        let (one, two, three) = (is_free(1), is_free(2), is_free(3));
        isize::from(one) + isize::from(one & two) + isize::from(one & two & three)
    };
    let firmness = |step: isize| {
        let (own, other) = (skipped(a, i, step), skipped(b, j, step));
        let x = i.wrapping_add_signed((own + 1) * step);
        let y = j.wrapping_add_signed((other + 1) * step);
        let (p, q) = (&a[x.min(a.len() - 1)], &b[y.min(b.len() - 1)]);
        let are_partners = (p.partner() == Some(y)) | (q.partner() == Some(x));
        let (has_p, has_q) = (x < a.len(), y < b.len());
        let agree = (has_p == has_q) & (are_partners | !has_p) & (own.max(other) < 3);
        u8::from(agree) << u8::from((x.abs_diff(i) == 1) & (y.abs_diff(j) == 1))
    };
    [firmness(-1), firmness(1)]
}

/// The word with no partner that stands where `a[i]`, which has none either, stands in `b`.
#[inline]
pub(crate) fn rival(a: &[Node<'_>], b: &[Node<'_>], i: usize) -> Option<usize> {
    let after = if i == 0 {
        Some(0)
    } else {
        a[i - 1].partner().map(|j| j + 1)
    };
    let before = a
        .get(i + 1)
        .map_or(Some(b.len()), Node::partner)
        .and_then(|j| j.checked_sub(1));
    let is_rival = |&j: &usize| {
        b.get(j)
            .is_some_and(|node| node.link.is_none() && !node.is_frame)
            && slot(a, b, i, j).iter().sum::<u8>() >= 3
    };
    after.filter(is_rival).or_else(|| before.filter(is_rival))
}
