//! What a user's own verdicts can change: a few named terms, on top of the built-in verdict.

use super::linker::cues::Cue;
use super::linker::links::{Links, Node, rival};
use super::rules::findings::Findings;
use crate::analysis::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::WordClass;
use crate::text::lemma;
use foldhash::HashMap;
use std::fmt::{self, Write};

/// The amounts that a fitted model can weigh. Stored models name them, so each keeps its meaning.
fn amounts(links: &Links<'_>, findings: &Findings, cosine: f32) -> [(&'static str, f32); 16] {
    let sum = |side: usize, amount: &dyn Fn(&Node<'_>) -> f32| -> f32 {
        let nodes = links.sides[side].iter().filter(|node| !node.is_frame);
        nodes.map(amount).sum()
    };
    let missing = [0, 1].map(|side| sum(side, &|node| node.gap() * node.weight));
    let more = usize::from(missing[1] > missing[0]);
    let count = |test: fn(&Node<'_>) -> bool| {
        let amount = |node: &Node| f32::from(!node.is_matched() && test(node)) * node.gap();
        sum(0, &amount) + sum(1, &amount)
    };
    let is_added = |node: &Node| node.is_left_over() && !node.is_echo() && !node.is(Cue::Light);
    let added = |test: &dyn Fn(&[Node<'_>], usize) -> bool| -> f32 {
        let sides = links.sides.iter();
        let places = sides.flat_map(|nodes| (0..nodes.len()).map(move |at| (nodes, at)));
        let found = places.filter(|&(nodes, at)| is_added(&nodes[at]) && test(nodes, at));
        found.map(|(nodes, at)| nodes[at].weight).sum()
    };
    let is_linked = |node: &Node| node.class.is_content() && node.link.is_some();
    let is_alone = |nodes: &[Node], at: usize| {
        let goes_on = |node: &&Node| !node.has(mark::PAUSE) && node.class != WordClass::And;
        let start = at - nodes[1..=at].iter().rev().take_while(goes_on).count();
        let after = nodes[at + 1..].iter().take_while(goes_on);
        !nodes[start..at].iter().chain(after).any(is_linked)
    };
    let (a, b) = links.from(0);
    let replaced = (0..a.len()).filter_map(|at| {
        let (own, other) = (&a[at], &b[a[at].partner().or_else(|| rival(a, b, at))?]);
        let differs = !own.is_matched() && own.class.min(other.class).is_content();
        differs.then(|| own.weight.min(other.weight) * own.gap())
    });
    let is_code =
        |it: &Node| it.has(mark::LITERAL) || !it.word.is_known || it.class == WordClass::Sign;
    let [x, y] = &links.framings;
    let is_part = |part| move |nodes: &[Node], at: usize| nodes[at].word.part == part;
    let qualifies = |nodes: &[Node], at: usize| nodes.get(at + 1).is_some_and(is_linked);
    let weight = sum(more, &|node| node.weight).max(1e-3);
    [
        ("apart", 1.0 - cosine),
        ("added", missing[more]),
        ("added_to_both", missing[1 - more]),
        ("added_share", missing[more] / weight),
        ("added_nouns", added(&is_part(PartOfSpeech::Noun))),
        ("added_verbs", added(&is_part(PartOfSpeech::Verb))),
        ("added_qualifiers", added(&qualifies)),
        ("added_clauses", added(&is_alone)),
        ("added_names", count(|node| node.has(mark::NAME))),
        ("added_numbers", count(|it| it.class == WordClass::Number)),
        ("added_literals", count(is_code)),
        ("added_negators", count(|it| it.class == WordClass::Negator)),
        ("replaced", replaced.fold(0.0, f32::max)),
        ("reordered", findings.order.crossings.min(16.0)),
        ("other_question", (x.question != y.question).into()),
        (
            "shared",
            sum(0, &|it| f32::from(it.gap() == 0.0) * it.weight),
        ),
    ]
}

/// Something about a pair that a model can weigh. It is stored as it is displayed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Bias,
    /// The built-in log-odds.
    Verdict,
    Feature(&'static str),
    /// A column's place from 0, and a fact about it.
    Column(usize, &'static str),
    /// A word that only one of the two has.
    Word(Box<str>),
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bias => f.write_str("bias"),
            Self::Verdict => f.write_str("verdict"),
            Self::Feature(name) => write!(f, "feature {name}"),
            Self::Column(at, fact) => write!(f, "column {} {fact}", at + 1),
            Self::Word(word) => write!(f, "word {word}"),
        }
    }
}

/// The built-in view of two passages, or of two rows.
#[derive(Debug, Clone)]
pub(crate) struct Evidence {
    /// The built-in log-odds, before any ceiling.
    pub logit: f64,
    /// What a conflict or an unreadable word keeps the score under, whatever is fitted.
    pub ceiling: Option<f64>,
    pub details: Vec<(Term, f64)>,
}

impl Evidence {
    pub(crate) fn of_passage(
        logit: f64,
        ceiling: Option<f64>,
        links: &Links<'_>,
        findings: &Findings,
        cosine: f32,
    ) -> Self {
        let differing = links
            .sides
            .iter()
            .flatten()
            .filter(|node| !node.is_frame && node.gap() > 0.0);
        let words: Vec<_> = differing
            .map(|node| lemma(node.word.said.as_str()))
            .collect();
        let features = amounts(links, findings, cosine)
            .map(|(name, amount)| (Term::Feature(name), f64::from(amount.max(0.0).sqrt())));
        let mut evidence = Self {
            logit,
            ceiling,
            details: features.into(),
        };
        evidence.add_words(words.iter().map(|word| &**word));
        evidence
    }

    /// Adds a term for each of these words, once.
    pub fn add_words<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.sort_unstable();
        words.dedup();
        self.details
            .extend(words.into_iter().map(|word| (Term::Word(word.into()), 1.0)));
    }

    /// Each term that is not 0, with its value.
    pub fn terms(&self) -> impl Iterator<Item = (&Term, f64)> {
        let details = self.details.iter().map(|(term, value)| (term, *value));
        let terms = [(&Term::Bias, 1.0), (&Term::Verdict, self.logit)].into_iter();
        terms.chain(details).filter(|term| term.1 != 0.0)
    }
}

/// Weights by the names of their terms. A name that no term has does nothing.
#[derive(Debug)]
pub(crate) struct Adjustment(pub HashMap<String, f64>);

impl Adjustment {
    /// The built-in log-odds, plus each term by its weight.
    pub fn logit(&self, evidence: &Evidence) -> f64 {
        let mut name = String::new();
        evidence.terms().fold(evidence.logit, |sum, (term, value)| {
            name.clear();
            let _ = write!(name, "{term}");
            sum + value * self.0.get(&name).unwrap_or(&0.0)
        })
    }
}
