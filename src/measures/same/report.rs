//! The links and conflicts behind a score, as places in the two texts.

use super::costs::CostModel;
use super::differences::{Change, Difference};
use super::judge::Judge;
use super::linker::links::{Kind, Relation};
use super::verdict::{DEFAULT_THRESHOLD, Verdict};
use crate::Measure;
use crate::analysis::{Item, mark};
use crate::lexicon::word_lists::WordClass;
use crate::measures::score;
use crate::text::Sentence;
use std::ops::{ControlFlow, Range};

/// A difference is not named if it costs less than this share of the costliest.
const MINOR_COST: f32 = 0.1;

/// Two stretches of text that cannot both hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// The cause.
    pub kind: Kind,
    /// Where it stands in each [`Sentence::text`], in bytes.
    pub spans: [Range<usize>; 2],
}

/// Two words or phrases that stand for each other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    /// Why.
    pub relation: Relation,
    /// Where they stand in each [`Sentence::text`], in bytes.
    pub spans: [Range<usize>; 2],
}

/// The reasons for the score of a pair. Everything is in the order of the first text.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// The value of `sts_same`.
    pub same: f64,
    /// The value of `sts_score`.
    pub score: f64,
    /// The links.
    pub links: Vec<Link>,
    /// The conflicts. If there is one, `same` is under 0.5.
    pub conflicts: Vec<Conflict>,
    /// In each text, the bytes of each content word or negator that has no partner.
    pub unmatched: [Vec<Range<usize>>; 2],
}

/// Stretches of each of two texts, in bytes and in order.
pub(crate) type Spans = [Vec<Range<usize>>; 2];

/// A difference that has too little reason for a merge.
#[derive(Debug, Clone)]
pub(crate) struct Unexplained {
    pub change: Change,
    /// The bytes that show it in each text, if any do.
    pub spans: [Option<Range<usize>>; 2],
    cost: f32,
}

/// A report, with what an explanation adds to it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Account {
    pub report: Report,
    /// What keeps the score under the default threshold, the costliest first.
    pub unexplained: Vec<Unexplained>,
    /// Whether some passage is too far apart for a closer look, or a text has no words.
    pub is_unrelated: bool,
    /// What was set aside since both texts have it.
    pub shared: Spans,
    /// What was set aside as markup, a prefix, a stop word or a courtesy.
    pub ignored: Spans,
    /// An encoder's similarity, and whether it may account for the differences.
    pub encoder: Option<(f64, bool)>,
}

/// The bytes that a run of items takes.
fn span(sentence: &Sentence, items: impl IntoIterator<Item = Item>) -> Range<usize> {
    let tokens = items.into_iter().flat_map(Item::tokens);
    let sources = tokens.map(|at| sentence.tokens()[at].source());
    sources
        .reduce(|x, y| x.start.min(y.start)..x.end.max(y.end))
        .unwrap_or_default()
}

/// Widens a span to whole written words, so that it shows `can't` and `-5`, not `n't` and `5`.
fn widen(text: &str, span: Range<usize>) -> Range<usize> {
    const FURTHEST: usize = 40;
    let is_inner = |c: &char| c.is_ascii_alphanumeric() || "'’-_".contains(*c);
    let before = text[..span.start]
        .chars()
        .rev()
        .take(FURTHEST)
        .take_while(is_inner);
    let before = &text[span.start - before.map(char::len_utf8).sum::<usize>()..span.start];
    let after = text[span.end..].chars().take(FURTHEST).take_while(is_inner);
    let after = &text[span.end..][..after.map(char::len_utf8).sum::<usize>()];
    span.start - before.trim_start_matches(['\'', '’']).len()
        ..span.end + after.trim_end_matches(['\'', '’', '-']).len()
}

/// What became of a token.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Ignored,
    Shared,
    Judged,
}

/// An account in the making.
struct Ledger<'a> {
    sentences: [&'a Sentence; 2],
    fates: [Vec<Fate>; 2],
    account: Account,
}

impl Ledger<'_> {
    fn mark(&mut self, side: usize, item: Item, fate: Fate) {
        self.fates[side][item.tokens()].fill(fate);
    }

    /// Notes the links and conflicts of a passage and, given `costs`, what keeps it apart.
    fn record(&mut self, verdict: &Verdict<'_, '_>, costs: Option<&CostModel>) {
        let (sides, sentences) = (&verdict.links.sides, self.sentences);
        let bytes = |side: usize, run: Range<usize>| {
            span(
                sentences[side],
                sides[side][run].iter().map(|node| node.item),
            )
        };
        let words = |side: usize, run| widen(sentences[side].text(), bytes(side, run));
        for (side, nodes) in sides.iter().enumerate() {
            for (at, node) in nodes.iter().enumerate() {
                let is_idle = node.is_frame && node.link.is_none();
                self.mark(
                    side,
                    node.item,
                    if is_idle { Fate::Ignored } else { Fate::Judged },
                );
                let report = &mut self.account.report;
                let Some((partner, relation)) = node.link else {
                    if node.class.is_content() || node.class == WordClass::Negator {
                        report.unmatched[side].push(words(side, at..at + 1));
                    }
                    continue;
                };
                let partner = usize::from(partner);
                if side == 0 || sides[0][partner].partner() != Some(at) {
                    let mut spans = [
                        bytes(side, at..at + 1),
                        bytes(1 - side, partner..partner + 1),
                    ];
                    spans.rotate_left(side);
                    report.links.push(Link { relation, spans });
                }
            }
        }
        let Account {
            report,
            unexplained,
            ..
        } = &mut self.account;
        if let Some(costs) = costs {
            let mut note = |Difference {
                                change, words: at, ..
                            },
                            cost| {
                let shown = |side: usize, at: usize| match change {
                    Change::Sentence => {
                        let rest = sides[side][at + 1..].iter();
                        words(
                            side,
                            at..at + 1 + rest.take_while(|it| !it.has(mark::START)).count(),
                        )
                    }
                    _ => words(side, at..at + 1),
                };
                let spans = [0, 1].map(|side| Some(shown(side, at[side]?)));
                unexplained.push(Unexplained {
                    change,
                    spans,
                    cost,
                });
            };
            match verdict.veto {
                Some(veto) => note(veto, f32::INFINITY),
                None => _ = verdict.price(costs, 0.0, note),
            }
        }
        // Equal texts can differ in their annotations, but never conflict.
        if report.same < 1.0 {
            report
                .conflicts
                .extend(verdict.findings.clashes.iter().map(|clash| Conflict {
                    kind: clash.kind,
                    spans: [0, 1].map(|side| words(side, clash.items[side].clone())),
                }));
        }
    }

    /// The runs of tokens with this fate. Punctuation neither starts nor breaks one.
    fn spans(&self, wanted: Fate) -> Spans {
        [0, 1].map(|side| {
            let sentence = self.sentences[side];
            let is_word = |&at: &usize| sentence.word(at).contains(char::is_alphanumeric);
            let places: Vec<_> = (0..sentence.len()).filter(is_word).collect();
            let runs = places.chunk_by(|&x, &y| self.fates[side][x] == self.fates[side][y]);
            let source = |at: usize| sentence.tokens()[at].source();
            // A tag is shown with its brackets.
            let with_marks = |span: Range<usize>| {
                let (before, after) =
                    (&sentence.text()[..span.start], &sentence.text()[span.end..]);
                let opener = ["</", "<", "&"].into_iter().find(|it| before.ends_with(it));
                let is_closed = opener.is_some() && after.starts_with(['>', ';']);
                span.start - opener.map_or(0, str::len)..span.end + usize::from(is_closed)
            };
            runs.filter(|run| self.fates[side][run[0]] == wanted)
                .map(|run| with_marks(source(run[0]).start..source(run[run.len() - 1]).end))
                .collect()
        })
    }

    /// Puts everything in the order of the first text, after exchanging the two if `is_swapped`.
    fn close(self, is_swapped: bool) -> Account {
        let (mut shared, mut ignored) = (self.spans(Fate::Shared), self.spans(Fate::Ignored));
        let Account {
            mut report,
            mut unexplained,
            is_unrelated,
            ..
        } = self.account;
        if is_swapped {
            report.links.iter_mut().for_each(|it| it.spans.reverse());
            report
                .conflicts
                .iter_mut()
                .for_each(|it| it.spans.reverse());
            unexplained.iter_mut().for_each(|it| it.spans.reverse());
            for spans in [&mut report.unmatched, &mut shared, &mut ignored] {
                spans.reverse();
            }
        }
        report
            .links
            .sort_by_key(|it| (it.spans[0].start, it.spans[1].start));
        report
            .conflicts
            .sort_by_key(|it| (it.spans[0].start, it.kind));
        report.conflicts.dedup();
        unexplained.sort_by(|x, y| y.cost.total_cmp(&x.cost));
        let least = unexplained.first().map_or(0.0, |it| it.cost * MINOR_COST);
        unexplained.retain(|it| it.cost >= least);
        Account {
            report,
            unexplained,
            is_unrelated,
            shared,
            ignored,
            encoder: None,
        }
    }
}

impl Judge {
    /// Scores two sentences, and gives the reasons.
    pub fn report(&mut self, a: &Sentence, b: &Sentence) -> Report {
        self.account(a, b).report
    }

    pub(crate) fn account(&mut self, a: &Sentence, b: &Sentence) -> Account {
        // In the order that `score` uses, so that ties fall the same way.
        let mut prepared = [a, b].map(|sentence| (self.prepare(sentence), sentence));
        let is_swapped = prepared[0].0.fingerprint > prepared[1].0.fingerprint;
        prepared.rotate_left(is_swapped.into());
        let [(first, _), (second, _)] = &prepared;
        let texts = [&first.text, &second.text];
        let [x, y] = texts.map(|it| score::ScoreText::new(&self.words, it.reading.clone()));
        let same = self.score(first, second);
        let score = match same {
            1.0 => same,
            _ if first.fingerprint.is_blank() => 0.0,
            _ => x.compare(&y, &self.words).clamp(0.0, 1.0),
        };
        let sentences = prepared.each_ref().map(|it| it.1);
        let mut ledger = Ledger {
            sentences,
            fates: sentences.map(|it| vec![Fate::Ignored; it.len()]),
            account: Account::default(),
        };
        (ledger.account.report.same, ledger.account.report.score) = (same, score);
        for (side, text) in texts.iter().enumerate() {
            text.reading
                .items
                .iter()
                .for_each(|&item| ledger.mark(side, item, Fate::Shared));
        }
        let is_doubted = same < DEFAULT_THRESHOLD;
        ledger.account.is_unrelated =
            is_doubted && texts.iter().any(|it| it.reading.items.is_empty());
        self.for_each_passage(texts, |passage| {
            ledger.account.is_unrelated |= is_doubted && passage.screen().is_some();
            passage.examine(&self.words, |verdict| {
                let score = verdict.score(self.costs, self.adjustment.as_deref(), 0.0);
                let is_low = is_doubted && score < DEFAULT_THRESHOLD;
                ledger.record(verdict, is_low.then_some(self.costs));
            });
            ControlFlow::Continue(())
        });
        ledger.close(is_swapped)
    }
}
