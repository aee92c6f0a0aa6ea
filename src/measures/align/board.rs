//! The state of one alignment: which words match, and which are linked so far.

use super::text::AlignText;
use super::word::{AlignWords, IDENTICAL, Tenths};
use smallvec::SmallVec;

/// Which of the two texts: [`A`] or `1 - A`.
pub type TextSide = usize;
pub const A: TextSide = 0;
/// For the stages that run each way: the leading side, then the other.
pub const EACH_WAY: [(TextSide, TextSide); 2] = [(0, 1), (1, 0)];

/// The stage that made a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The same two or more tokens in a row.
    Run,
    /// One word against its parts.
    Compound,
    /// Equal, abbreviated or partial names.
    Name,
    /// Similar words with similar dependencies.
    Syntax,
    /// Similar words, ranked by the words near them.
    Window,
    /// A hyphenated word against one of its pieces.
    Piece,
}

impl Stage {
    /// Its name in `sts_alignment`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Compound => "compound",
            Self::Name => "name",
            Self::Syntax => "syntax",
            Self::Window => "window",
            Self::Piece => "piece",
        }
    }
}

/// A link between a token of each text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TokenLink {
    /// The index of the token in the first text.
    pub a: u16,
    /// The index of the token in the second.
    pub b: u16,
    /// What made the link.
    pub stage: Stage,
    tenths: Tenths,
}

impl TokenLink {
    /// 0.9 for paraphrases, otherwise 1.
    pub fn similarity(&self) -> f64 {
        f64::from(self.tenths) / 10.0
    }
}

/// Two content words with a similarity above 0.
#[derive(Clone, Copy)]
pub struct Match {
    pub a: u16,
    pub b: u16,
    pub tenths: Tenths,
}

pub struct Board<'a> {
    pub words: &'a AlignWords,
    pub texts: [&'a AlignText; 2],
    /// In the order of `a`, then `b`.
    pub matches: SmallVec<[Match; 32]>,
    pub links: SmallVec<[TokenLink; 32]>,
    linked: [SmallVec<[bool; 64]>; 2],
}

impl<'a> Board<'a> {
    #[inline]
    pub fn new(words: &'a AlignWords, a: &'a AlignText, b: &'a AlignText) -> Self {
        let unlinked = |text: &AlignText| match text.tokens.len() {
            len @ ..=64 => SmallVec::from_buf_and_len([false; 64], len),
            len => SmallVec::from_elem(false, len),
        };
        Self {
            words,
            texts: [a, b],
            matches: SmallVec::new(),
            links: SmallVec::new(),
            linked: [unlinked(a), unlinked(b)],
        }
    }

    #[inline]
    pub fn find_matches(&mut self) {
        let [a, b] = self.texts;
        for x in &a.content {
            for block in b.content.chunks(64) {
                // Which words may match cannot be predicted, so they are gathered without a branch.
                let may_match = block.iter().rev().map(|y| x.filter.may_match(&y.filter));
                let mut likely = may_match.fold(0_u64, |set, it| set << 1 | u64::from(it));
                while likely != 0 {
                    let y = &block[likely.trailing_zeros() as usize];
                    likely &= likely - 1;
                    let (a, b) = (x.at as u16, y.at as u16);
                    let tenths = self.words.similarity(x.word, y.word);
                    if tenths > 0 {
                        self.matches.push(Match { a, b, tenths });
                    }
                }
            }
        }
    }

    #[inline]
    pub fn is_free(&self, side: TextSide, at: usize) -> bool {
        !self.linked[side][at]
    }

    #[inline]
    pub fn are_free(&self, a: usize, b: usize) -> bool {
        self.is_free(0, a) && self.is_free(1, b)
    }

    /// Links token `own` of `side` to token `other` of the other text.
    #[inline]
    pub fn link(&mut self, side: TextSide, own: usize, other: usize, stage: Stage) {
        let (a, b) = if side == A {
            (own, other)
        } else {
            (other, own)
        };
        self.link_match(
            Match {
                a: a as u16,
                b: b as u16,
                tenths: IDENTICAL,
            },
            stage,
        );
    }

    #[inline]
    pub fn link_match(&mut self, Match { a, b, tenths }: Match, stage: Stage) {
        self.linked[0][usize::from(a)] = true;
        self.linked[1][usize::from(b)] = true;
        self.links.push(TokenLink {
            a,
            b,
            stage,
            tenths,
        });
    }

    /// How many content words of each text have a link.
    #[inline]
    pub fn linked_words(&self) -> [usize; 2] {
        [0, 1].map(|side| {
            let content = self.texts[side].content.iter();
            content.filter(|word| !self.is_free(side, word.at)).count()
        })
    }

    /// The same for both texts, if it is plain before any stage has run: no two matches want one
    /// word, and no stage can link content words that are not a match.
    #[inline]
    pub fn links_foreseen(&self) -> Option<usize> {
        let [a, b] = self.texts;
        let may_link_otherwise = |x: &AlignText, y: &AlignText| {
            x.hyphenated
                | x.has_stopped_run
                | x.recognised_names
                | x.has_long_name & !y.names.is_empty()
                | x.spellings.meets(&y.joins)
        };
        let pairs = self.matches.iter().map(|it| [it.a, it.b]);
        let is_plain = !(may_link_otherwise(a, b) | may_link_otherwise(b, a) | have_rivals(pairs));
        is_plain.then_some(self.matches.len())
    }
}

/// Whether two of these pairs of tokens may have one in common.
#[inline]
pub fn have_rivals(pairs: impl Iterator<Item = [u16; 2]>) -> bool {
    let (mut wanted, mut rivals) = ([0_u64; 2], 0);
    for pair in pairs {
        let wants = pair.map(|at| 1 << (at % 64));
        rivals |= wanted[0] & wants[0] | wanted[1] & wants[1];
        wanted = [wanted[0] | wants[0], wanted[1] | wants[1]];
    }
    rivals != 0
}
