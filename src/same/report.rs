//! The links and conflicts behind a score, as places in the two texts.

use super::judge::Judge;
use super::links::{Kind, Node, Relation};
use crate::Measure;
use crate::reading::Class;
use crate::score;
use crate::text::Sentence;
use std::ops::{ControlFlow, Range};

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

/// The bytes that a run of items takes. `not` brings along the rest of `can't`.
fn span(sentence: &Sentence, nodes: &[Node<'_>]) -> Range<usize> {
    let tokens = nodes.iter().flat_map(|node| node.item.tokens());
    let sources = tokens.map(|at| sentence.tokens()[at].source());
    sources
        .reduce(|x, y| x.start.min(y.start)..x.end.max(y.end))
        .unwrap_or_default()
}

/// Widens a span to whole written words, so that it shows `can't` and `-5`, not `n't` and `5`.
fn widen(text: &str, span: Range<usize>) -> Range<usize> {
    let is_inner = |c: char| c.is_ascii_alphanumeric() || "'’-_".contains(c);
    let start = text[..span.start].trim_end_matches(is_inner).len();
    let start = span.start
        - text[start..span.start]
            .trim_start_matches(['\'', '’'])
            .len();
    let end = text.len() - text[span.end..].trim_start_matches(is_inner).len();
    start..span.end + text[span.end..end].trim_end_matches(['\'', '’', '-']).len()
}

impl Judge {
    /// Scores two sentences, and gives the reasons.
    pub fn report(&mut self, a: &Sentence, b: &Sentence) -> Report {
        // In the order that `score` uses, so that ties fall the same way.
        let mut prepared = [a, b].map(|sentence| (self.prepare(sentence), sentence));
        let is_swapped = prepared[0].0.fingerprint > prepared[1].0.fingerprint;
        prepared.rotate_left(is_swapped.into());
        let sentences = prepared.each_ref().map(|it| it.1);
        let [(first, _), (second, _)] = &prepared;
        let [x, y] =
            [first, second].map(|it| score::Text::new(&self.words, it.text.reading.clone()));
        let same = self.score(first, second);
        let mut report = Report {
            same,
            score: if same == 1.0 {
                same
            } else {
                x.compare(&y, &self.words).clamp(0.0, 1.0)
                    * f64::from(!first.fingerprint.is_blank())
            },
            ..Report::default()
        };
        self.for_each_passage([&first.text, &second.text], |passage| {
            self.examine(passage, |links, findings| {
                let bytes = |side: usize, items: Range<usize>| {
                    span(sentences[side], &links.sides[side][items])
                };
                for (side, nodes) in links.sides.iter().enumerate() {
                    for (at, node) in nodes.iter().enumerate() {
                        let Some((partner, relation)) = node.link else {
                            if node.class.is_content() || node.class == Class::Negator {
                                report.unmatched[side]
                                    .push(widen(sentences[side].text(), bytes(side, at..at + 1)));
                            }
                            continue;
                        };
                        let partner = usize::from(partner);
                        if side == 0 || links.sides[0][partner].partner() != Some(at) {
                            let mut spans = [
                                bytes(side, at..at + 1),
                                bytes(1 - side, partner..partner + 1),
                            ];
                            spans.rotate_left(side);
                            report.links.push(Link { relation, spans });
                        }
                    }
                }
                // Equal texts can differ in their annotations, but never conflict.
                let clashes = findings.clashes.iter().filter(|_| same < 1.0);
                report.conflicts.extend(clashes.map(|clash| Conflict {
                    kind: clash.kind,
                    spans: [0, 1].map(|side| {
                        widen(
                            sentences[side].text(),
                            bytes(side, clash.items[side].clone()),
                        )
                    }),
                }));
                ControlFlow::Continue(())
            })
        });
        if is_swapped {
            report
                .links
                .iter_mut()
                .for_each(|link| link.spans.reverse());
            report
                .conflicts
                .iter_mut()
                .for_each(|conflict| conflict.spans.reverse());
            report.unmatched.reverse();
        }
        report
            .links
            .sort_by_key(|link| (link.spans[0].start, link.spans[1].start));
        report
            .conflicts
            .sort_by_key(|conflict| (conflict.spans[0].start, conflict.kind));
        report.conflicts.dedup();
        report
    }
}
