//! Makes the sketches of an index and of its queries.
//!
//! A stored sketch depends on the built-in model alone, never on a user's resources or on the
//! measure. So a query brings the paraphrases with it.

use super::methods::describe_graded;
use super::shelf::Shelf;
use super::sketch::{Draft, Sketch, Term};
use crate::Result;
use crate::annotation::{self, Input};
use crate::lexicon::Paraphrases;
use crate::lexicon::model::word_vector;
use crate::measure::Measure;
use crate::score::Scorer;
use crate::text::{Key, Sentence, lemma};

const CACHE_BYTES: usize = 16 << 20;
/// The most paraphrases that are looked for of one word, and of a whole query.
const MOST_OF_WORD: usize = 16;
const MOST_OF_QUERY: usize = 256;

/// A text to search for.
pub struct Query {
    /// Holds its one sketch.
    pub(super) shelf: Shelf,
    /// The words that the user's lists pair with its own, each with the weight of its own; sorted.
    pub(super) paraphrases: Vec<Term>,
}

/// Makes sketches and queries, with a bounded cache of words.
#[derive(Default)]
pub struct Sketcher {
    scorer: Scorer,
    sentence: Sentence,
    draft: Draft,
}

impl Sketcher {
    /// The sketch of a text; none if it is blank.
    pub fn sketch(&mut self, source: &[u8], input: Input) -> Result<Option<Sketch>> {
        if self.scorer.bytes() > CACHE_BYTES {
            self.scorer.forget();
        }
        annotation::read_bytes(source, input, Scorer::HYPHENS, &mut self.sentence)?;
        if self.sentence.fingerprint().is_blank() {
            return Ok(None);
        }
        let text = self.scorer.analyse(&self.sentence);
        describe_graded(&self.scorer, &text, &mut self.draft);
        Ok(Some(self.draft.finish()))
    }

    /// A text to search for, to which `paraphrases` apply; none if it is blank.
    pub fn query(
        &mut self,
        source: &[u8],
        input: Input,
        paraphrases: Option<&Paraphrases>,
    ) -> Result<Option<Query>> {
        let Some(sketch) = self.sketch(source, input)? else {
            return Ok(None);
        };
        let mut query = Query {
            shelf: Shelf::default(),
            paraphrases: Vec::new(),
        };
        query.shelf.put(0, &sketch, 0)?;
        // WordNet's synonyms have like vectors, and need no help.
        let lists = paraphrases.map(|all| all.lists.clone()).unwrap_or_default();
        let own = Paraphrases {
            wordnet: false,
            lists,
        };
        for at in (0..self.sentence.len()).filter(|_| !own.lists.is_empty()) {
            let form = self.sentence.form(at);
            let keys: Vec<Key> = own
                .of(form)
                .chain(own.of(&lemma(form)))
                .take(MOST_OF_WORD)
                .collect();
            let terms = keys
                .into_iter()
                .map(|key| Term::new(key, word_vector(form).importance));
            query
                .paraphrases
                .extend(terms.take(MOST_OF_QUERY - query.paraphrases.len()));
        }
        query.paraphrases.sort_unstable();
        query.paraphrases.dedup_by_key(|term| term.word());
        Ok(Some(query))
    }
}
