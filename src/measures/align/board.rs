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

    /// The share of each text's content words that have a link.
    #[inline]
    pub fn coverage(&self) -> [f64; 2] {
        [0, 1].map(|side| {
            let content = &self.texts[side].content;
            let linked = content.iter().filter(|word| !self.is_free(side, word.at));
            linked.count() as f64 / content.len().max(1) as f64
        })
    }
}
