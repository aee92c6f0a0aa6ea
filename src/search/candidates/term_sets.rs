//! Term sets: combinations of a text's words that few other texts have, to look texts up by.
//!
//! All words are put in one order, the rarest first. A path goes down a text's words in that order,
//! taking some and skipping others, until what it has taken is rare enough. Whether it is depends on
//! those words alone. So two texts have a key in common if each can afford to skip the words that
//! the other lacks. A rare word is a path by itself, and in a catalogue of a few dozen words a path
//! takes five, so lists stay short on any table.

use crate::Result;
use crate::runtime::memory;
use crate::search::sketch::MOST_TERMS;
use crate::search::sketch::term::WeightedTerm;
use crate::text::Key;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Words go together, so each after the first is taken to tell only this share of its own rarity.
const NOVELTY_PERCENT: u32 = 80;
/// What a skip costs besides the weight of its word, in choosing which paths to make.
const SKIP: u32 = 16;
pub(crate) const EMPTY: Key = Key(0);

/// In how many texts each word occurs. Two words may share a count.
pub(crate) struct DocumentFrequencies {
    counts: Vec<u32>,
    texts: usize,
}

impl DocumentFrequencies {
    pub fn new(
        texts: impl ExactSizeIterator<Item: IntoIterator<Item = WeightedTerm>>,
    ) -> Result<Self> {
        let slots = (2 * texts.len())
            .clamp(1 << 16, 1 << 24)
            .next_power_of_two();
        let (mut counts, count) = (memory::filled(0, slots)?, texts.len());
        (texts.flatten()).for_each(|term| counts[term.word() as usize & (slots - 1)] += 1);
        Ok(Self {
            counts,
            texts: count,
        })
    }

    #[inline]
    fn of(&self, term: WeightedTerm) -> u32 {
        self.counts[term.word() as usize & (self.counts.len() - 1)]
    }
}

/// About 256 times the binary logarithm, from the bits of a float, and so the same on every system.
#[inline]
fn log(count: f32) -> u32 {
    (count.max(1.0).to_bits() - 1_f32.to_bits()) >> 15
}

/// How widely to look.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Breadth {
    /// A path ends once about this many texts are expected to have its words.
    pub list: f32,
    /// The most paths of one text. Those that skip least come first.
    pub paths: usize,
    /// The share of a text's weight that a path may skip, and how many typical words besides.
    pub skipped: f32,
    pub spare: f32,
}

#[derive(Clone, Copy)]
struct TermSet {
    key: u64,
    /// The [`log`] of how many texts there are for each that is expected to have the words taken.
    rarity: u32,
    skipped: u16,
    next: u16,
}

/// Buffers for making paths.
#[derive(Default)]
pub(crate) struct TermSets {
    forks: Vec<TermSet>,
    /// The cost of each fork that is still to be followed, above its place.
    open: BinaryHeap<Reverse<u32>>,
}

impl TermSets {
    /// Adds the keys of a text, which is taken to have this `weight` if not that of its terms. The
    /// key of a path that takes no word is [`EMPTY`].
    pub fn keys(
        &mut self,
        terms: &[WeightedTerm],
        weight: Option<f32>,
        counts: &DocumentFrequencies,
        breadth: Breadth,
        keys: &mut Vec<Key>,
    ) {
        let (mut steps, mut count) = ([0_u64; MOST_TERMS], 0);
        let (mut total, mut unique) = (0, 0);
        for &term in terms.iter().take(MOST_TERMS) {
            let texts = counts.of(term);
            steps[count] = u64::from(texts) << 32 | u64::from(term.0);
            count += usize::from(texts > 1);
            total += term.weight();
            unique += u32::from(texts <= 1) * term.weight();
        }
        let steps = &mut steps[..count];
        steps.sort_unstable();
        let weight = weight.unwrap_or(total as f32);
        let most_skipped =
            (breadth.skipped * weight + breadth.spare * WeightedTerm::TYPICAL as f32) as u32;
        let all = log(counts.texts as f32);
        let enough = all.saturating_sub(log(breadth.list));

        self.forks.clear();
        self.open.clear();
        self.forks.push(TermSet {
            key: EMPTY.0,
            rarity: 0,
            skipped: unique as u16,
            next: 0,
        });
        self.open.push(Reverse(0));
        for _ in 0..breadth.paths {
            let Some(Reverse(fork)) = self.open.pop() else {
                break;
            };
            let (cost, mut path) = (fork >> 16, self.forks[fork as usize & 0xFFFF]);
            while let Some(&step) = steps.get(usize::from(path.next)) {
                let term = WeightedTerm(step as u32);
                let rarity = all.saturating_sub(log((step >> 32) as u32 as f32));
                path.next += 1;
                let skipped = path.skipped + term.weight() as u16;
                if u32::from(skipped) <= most_skipped {
                    let cost = cost + term.weight() + SKIP;
                    self.open
                        .push(Reverse(cost << 16 | self.forks.len() as u32));
                    self.forks.push(TermSet { skipped, ..path });
                }
                path.rarity += rarity
                    * if path.key == EMPTY.0 {
                        100
                    } else {
                        NOVELTY_PERCENT
                    }
                    / 100;
                path.key = (path.key.rotate_left(29) ^ u64::from(term.word()) ^ 1 << 24)
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15);
                if path.rarity >= enough {
                    break;
                }
            }
            keys.push(Key(path.key));
        }
    }
}
