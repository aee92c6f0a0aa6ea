//! The text of a query, as the terms to look for.

use super::lexeme::{Lexeme, LexemeLink, link};
use super::words::{WordRole, WordSplitter, start_of};
use crate::Result;
use crate::lexicon::kernel::{Direction, blend};
use crate::lexicon::{Glossary, LONGEST_PHRASE};
use crate::text::{Key, lemma, stopwords};
use std::ops::Range;

/// A query is read up to so many bytes, and so many different words.
const MOST_BYTES: usize = 64 << 10;
const MOST_TERMS: usize = 500;
/// A longer query has words enough of its own, and takes no synonyms or slips.
const SHORT_QUERY: usize = 32;
/// The most entries of the user's lists that stand for one term.
const MOST_LISTED: usize = 32;
/// What a part of an identifier weighs beside a word.
const PART: f32 = 0.5;
/// A word's importance in the model adds to its rarity in the table, at this power.
const IMPORTANCE_POWER: f32 = 0.4;

/// One word of a query.
pub(crate) struct QueryTerm {
    pub form: String,
    /// Whether a `*` follows it.
    pub is_prefix: bool,
    /// Before its rarity is known.
    pub weight: f32,
    pub lexeme: Lexeme,
    /// What it spells together with its neighbours, as `login` for `log in`.
    pub compounds: Vec<String>,
    /// Its synonyms, each with the least cosine at which it counts.
    pub synonyms: Vec<(LexemeLink, f32)>,
    /// The user's paraphrases of it, each with its share: the words of a phrase have one each.
    pub paraphrases: Vec<(LexemeLink, f32)>,
    /// What the user keeps distinct from it.
    pub distinctions: Vec<LexemeLink>,
}

pub(crate) struct Query {
    pub(super) terms: Vec<QueryTerm>,
    /// The sum of the vectors of all its words.
    pub(super) direction: Direction,
    /// Its one word, if it has no other, and whether that is several joined.
    pub(super) sole_word: Option<(String, bool)>,
    pub(super) is_short: bool,
}

/// A word at its place in the query.
struct QueryWord {
    form: String,
    role: WordRole,
    source: Range<usize>,
    /// The place of its term.
    term: Option<usize>,
}

impl Query {
    pub fn parse(text: &str, glossary: &Glossary) -> Result<Self> {
        let (text, mut words) = (start_of(text, MOST_BYTES), Vec::new());
        WordSplitter::default().split(text, |form, role, source| {
            words.extend((!form.is_empty()).then(|| QueryWord {
                form: form.into(),
                role,
                source,
                term: None,
            }));
            Ok(())
        })?;
        let is_prefix = |word: &QueryWord| {
            let rest = text[word.source.end..].strip_prefix('*');
            rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
        };
        // `IT` and `WHO` are no stop words, unless all is in capitals. FTS5's operators are.
        let has_lower_case = text.contains(char::is_lowercase);
        let is_common = |word: &QueryWord| {
            let written = &text[word.source.clone()];
            let is_acronym =
                has_lower_case && written.len() > 1 && !written.contains(char::is_lowercase);
            let is_acronym = is_acronym && !matches!(written, "AND" | "OR" | "NOT");
            stopwords::is_english(Key::of(&word.form)) && !is_acronym && !is_prefix(word)
        };
        words.retain(|word| {
            [&word.form, &*lemma(&word.form)]
                .iter()
                .all(|form| !glossary.stopwords.contains(Key::of(form)))
        });
        let has_content = words
            .iter()
            .any(|word| word.role != WordRole::Joined && !is_common(word));

        let (mut terms, mut vectors) = (Vec::<QueryTerm>::new(), Vec::new());
        for word in words
            .iter_mut()
            .filter(|word| word.role != WordRole::Joined)
        {
            if terms.len() == MOST_TERMS || vectors.len() == 4 * MOST_TERMS {
                break;
            }
            let (lexeme, is_prefix) = (Lexeme::of(&word.form), is_prefix(word));
            if !is_prefix || lexeme.is_known {
                vectors.push((lexeme.direction.clone(), lexeme.importance));
            }
            if has_content && is_common(word) {
                continue;
            }
            let importance = if is_prefix { 1.0 } else { lexeme.importance };
            let weight = importance.powf(IMPORTANCE_POWER)
                * if word.role == WordRole::Part {
                    PART
                } else {
                    1.0
                };
            let is_same =
                |term: &QueryTerm| term.lexeme.stem == lexeme.stem && term.is_prefix == is_prefix;
            let place = terms.iter().position(is_same).unwrap_or_else(|| {
                terms.push(QueryTerm {
                    form: word.form.clone(),
                    is_prefix,
                    weight,
                    lexeme,
                    compounds: Vec::new(),
                    synonyms: Vec::new(),
                    paraphrases: Vec::new(),
                    distinctions: Vec::new(),
                });
                terms.len() - 1
            });
            terms[place].weight = terms[place].weight.max(weight);
            word.term = Some(place);
        }

        let is_short = terms.len() <= SHORT_QUERY && words.len() <= 4 * SHORT_QUERY;
        let wholes: Vec<_> = words
            .iter()
            .filter(|word| word.role == WordRole::Whole)
            .collect();
        if is_short {
            add_compounds(&mut terms, &words, &wholes);
            for term in terms.iter_mut().filter(|term| !term.is_prefix) {
                term.synonyms = term.lexeme.synonyms(&term.form);
            }
        }
        if glossary.has_pairs() {
            add_listed(&mut terms, &wholes, glossary);
        }
        let sole_word = match (&wholes[..], words.last()) {
            ([only], _) => Some(*only),
            ([first, ..], Some(last)) if last.source.start == first.source.start => Some(last),
            _ => None,
        };
        let sole_word = sole_word.filter(|word| !is_prefix(word));
        let parts: Vec<_> = vectors
            .iter()
            .map(|(direction, importance)| (&**direction, *importance))
            .collect();
        Ok(Self {
            terms,
            direction: blend(&parts).0,
            sole_word: sole_word.map(|word| (word.form.clone(), word.role == WordRole::Joined)),
            is_short,
        })
    }
}

/// Lets each two neighbours, and each run that signs link, match as one word.
fn add_compounds(terms: &mut [QueryTerm], words: &[QueryWord], wholes: &[&QueryWord]) {
    let pairs = wholes.windows(2).map(|pair| {
        (
            [&*pair[0].form, &pair[1].form].concat(),
            pair[0].source.start..pair[1].source.end,
        )
    });
    // `a round` is not `around`, nor `1 2` twelve.
    let pairs = pairs.filter(|(form, _)| form.len() > 4 && !stopwords::is_english(Key::of(form)));
    let joined = words.iter().filter(|word| word.role == WordRole::Joined);
    for (form, source) in pairs.chain(joined.map(|word| (word.form.clone(), word.source.clone()))) {
        let within = wholes
            .iter()
            .filter(|word| source.contains(&word.source.start));
        let starts_short = within
            .clone()
            .next()
            .is_some_and(|first| first.term.is_none() && first.form.len() < 3);
        for place in within
            .filter_map(|word| word.term)
            .filter(|_| !starts_short)
        {
            terms[place].compounds.push(form.clone());
        }
    }
}

/// Gives each term what the user's lists say of it, and of the phrases that it is in.
fn add_listed(terms: &mut [QueryTerm], wholes: &[&QueryWord], glossary: &Glossary) {
    for start in 0..wholes.len().min(4 * MOST_TERMS) {
        let form = &wholes[start].form;
        let mut chain = Key::of(&lemma(form));
        let mut entries = vec![(Key::of(form), 1), (chain, 1)];
        for (length, next) in (2..=LONGEST_PHRASE).zip(&wholes[start + 1..]) {
            chain = chain.and(Key::of(&lemma(&next.form)));
            let Some(names) = glossary.phrases(chain) else {
                break;
            };
            entries.extend(names.into_iter().map(|name| (name, length)));
        }
        for (entry, length) in entries {
            for place in wholes[start..start + length]
                .iter()
                .filter_map(|word| word.term)
            {
                let (term, [paraphrases, distinctions]) =
                    (&mut terms[place], glossary.partners(entry));
                term.distinctions
                    .extend(distinctions.take(MOST_LISTED).map(link));
                for partner in paraphrases.take(MOST_LISTED.saturating_sub(term.paraphrases.len()))
                {
                    let mut words = glossary.lemmas_of(partner).to_vec();
                    words.retain(|&word| !stopwords::is_english(word));
                    let share = 1.0 / words.len().max(1) as f32;
                    term.paraphrases.push((link(partner), 1.0));
                    term.paraphrases
                        .extend(words.into_iter().map(|word| (link(word), share)));
                }
            }
        }
    }
}
