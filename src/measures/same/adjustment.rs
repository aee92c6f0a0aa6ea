//! What a user's own verdicts can change: a few named terms, on top of the built-in verdict.

use super::features::Features;
use super::links::Links;
use crate::text::lemma;
use foldhash::HashMap;
use std::fmt::{self, Write};

type TermValue = fn(&Features) -> f32;

/// Stored models name these, so each keeps its meaning in every release. Their roots are used.
#[rustfmt::skip]
const LASTING: [(&str, TermValue); 16] = [
    ("apart", |it| it.pair.apart),
    ("added", |it| it.sides[0].missing),
    ("added_to_both", |it| it.sides[1].missing),
    ("added_share", |it| it.sides[0].missing_share),
    ("added_nouns", |it| it.sides[0].nouns + it.sides[1].nouns),
    ("added_verbs", |it| it.sides[0].verbs + it.sides[1].verbs),
    ("added_qualifiers", |it| it.sides[0].qualifiers + it.sides[1].qualifiers),
    ("added_clauses", |it| it.sides[0].clauses + it.sides[1].clauses),
    ("added_names", |it| it.sides[0].names + it.sides[1].names),
    ("added_numbers", |it| it.sides[0].numbers + it.sides[1].numbers),
    ("added_literals", |it| it.sides.iter().map(|side| side.literals + side.unknown + side.signs).sum()),
    ("added_negators", |it| it.sides[0].negators + it.sides[1].negators),
    ("replaced", |it| it.pair.replaced),
    ("reordered", |it| it.pair.crossings),
    ("other_question", |it| it.pair.other_question + it.pair.one_has_question),
    ("shared", |it| it.pair.shared),
];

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
        features: &Features,
        links: &Links<'_>,
    ) -> Self {
        let differing = links
            .sides
            .iter()
            .flatten()
            .filter(|node| !node.is_frame && node.gap() > 0.0);
        let words: Vec<_> = differing
            .map(|node| lemma(node.word.said.as_str()))
            .collect();
        let root = |value: TermValue| f64::from(value(features).max(0.0).sqrt());
        let features = LASTING.map(|(name, value)| (Term::Feature(name), root(value)));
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
