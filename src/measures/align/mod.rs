//! Word-alignment similarity (Sultan, Bethard and Sumner, 2014).
//!
//! Stages link the words of two texts, the surest evidence first. The score is the harmonic mean
//! of the shares of each text's content words that found a partner.

mod board;
mod compounds;
mod context;
mod equivalence;
mod name_finder;
mod names;
mod reach;
mod runs;
mod text;
mod token;
mod word;

pub use board::{Stage, TokenLink};
pub use text::AlignText;

use super::{Measure, Prepared, prepare_anew};
use crate::lexicon::Paraphrases;
use crate::text::stopwords::{ENGLISH, Stopwords};
use crate::text::{Hyphens, Sentence};
use board::Board;
use word::AlignWords;

/// The measure behind `sts_align`.
#[derive(Debug)]
pub struct Aligner {
    words: AlignWords,
}

impl Default for Aligner {
    /// With WordNet's paraphrases and the English stop words.
    fn default() -> Self {
        let paraphrases = Paraphrases {
            wordnet: true,
            lists: Vec::new(),
        };
        Self::new(paraphrases, Stopwords::from_lines(ENGLISH))
    }
}

impl Aligner {
    /// An aligner with these resources.
    pub(crate) fn new(paraphrases: Paraphrases, stopwords: Stopwords) -> Self {
        Self {
            words: AlignWords::new(paraphrases, stopwords),
        }
    }

    /// One with the same resources that has learnt no words.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.paraphrases().clone(), self.words.stopwords.clone())
    }

    /// The paraphrases in use.
    pub(crate) fn paraphrases(&self) -> &Paraphrases {
        &self.words.paraphrases
    }

    /// The links behind the score of `a` and `b`, in the order of their tokens.
    pub(crate) fn links(&self, a: &Prepared<AlignText>, b: &Prepared<AlignText>) -> Vec<TokenLink> {
        // In the order that `score` uses, so that ties fall the same way.
        let swapped = a.fingerprint > b.fingerprint;
        let (first, second) = if swapped { (b, a) } else { (a, b) };
        let mut board = Board::new(&self.words, &first.text, &second.text);
        board.find_matches();
        align(&mut board);
        if board.links.is_empty() && a.fingerprint == b.fingerprint {
            // Equal texts score 1 even with no content word to show for it.
            let shared = a.text.tokens.len().min(b.text.tokens.len());
            (0..shared).for_each(|i| board.link(board::A, i, i, Stage::Run));
        }
        let mut links = board.links.into_vec();
        if swapped {
            links
                .iter_mut()
                .for_each(|link| std::mem::swap(&mut link.a, &mut link.b));
        }
        links.sort_unstable_by_key(|link| (link.a, link.b));
        links
    }
}

/// Runs the stages on a board that has its matches.
fn align(board: &mut Board<'_>) {
    runs::link(board);
    compounds::link(board);
    names::link(board);
    context::link_by_syntax(board);
    context::link_by_window(board);
    compounds::link_pieces(board);
}

impl Measure for Aligner {
    type Text = AlignText;

    const HYPHENS: Hyphens = Hyphens::Keep;

    #[inline]
    fn prefetch(&self, sentence: &Sentence) {
        let tokens = sentence.tokens().iter();
        tokens.for_each(|token| self.words.prefetch(token.key));
    }

    fn analyse(&mut self, sentence: &Sentence) -> AlignText {
        prepare_anew(self, sentence).text
    }

    fn prepare_in(&mut self, sentence: &Sentence, place: &mut Prepared<AlignText>) {
        place.text.replace(sentence, &mut self.words);
        place.fingerprint = sentence.fingerprint();
    }

    fn compare(&self, a: &AlignText, b: &AlignText) -> f64 {
        let mut board = Board::new(&self.words, a, b);
        board.find_matches();
        let linked = board.links_foreseen().map_or_else(
            || {
                align(&mut board);
                board.linked_words()
            },
            |count| [count; 2],
        );
        let share =
            |side: usize, text: &AlignText| linked[side] as f64 / text.content.len().max(1) as f64;
        let (p, q) = (share(0, a), share(1, b));
        if p == 0.0 || q == 0.0 {
            0.0
        } else {
            2.0 * p * q / (p + q)
        }
    }

    fn bytes(&self) -> usize {
        self.words.bytes()
    }

    fn forget(&mut self) {
        self.words.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_links_that_are_foreseen_are_those_that_the_stages_make() {
        let words = "New York NY the a of smart phone smartphone well-known well known car auto cars \
                     buy bought Ana Lee , . n/a";
        let (words, mut rng): (Vec<_>, _) =
            (words.split(' ').collect(), fastrand::Rng::with_seed(8));
        let (mut foreseen, mut aligner) = (0, Aligner::default());
        for round in 0..20_000 {
            if round == 15_000 {
                let stopwords = Stopwords::from_lines("the\nof\ncar/auto");
                aligner = Aligner::new(aligner.paraphrases().clone(), stopwords);
            }
            let [a, b] = [(); 2].map(|()| {
                let between = [" ", " ", " ", "/"][rng.usize(..4)];
                let text = (0..rng.usize(1..7)).map(|_| words[rng.usize(..words.len())]);
                let text = Vec::from_iter(text).join(between);
                aligner.analyse(&Sentence::plain(&text, Aligner::HYPHENS).unwrap())
            });
            let mut board = Board::new(&aligner.words, &a, &b);
            board.find_matches();
            if let Some(count) = board.links_foreseen() {
                align(&mut board);
                assert_eq!(board.linked_words(), [count; 2]);
                foreseen += usize::from(count > 0);
            }
        }
        assert!(foreseen > 2000, "{foreseen}");
    }
}
