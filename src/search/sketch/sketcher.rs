//! Makes the sketches of an index and of its queries.
//!
//! A stored sketch depends on the built-in model alone, never on a user's resources or on the
//! measure. So a query brings the paraphrases with it.

use super::Sketch;
use super::builder::SketchBuilder;
use super::store::SketchStore;
use super::term::WeightedTerm;
use crate::Result;
use crate::analysis::Analysis;
use crate::formats::annotation::Input;
use crate::lexicon::Paraphrases;
use crate::lexicon::model::word_vector;
use crate::lexicon::word_cache::WordCache;
use crate::search::text_reader::{CACHE_BYTES, TextReader};
use crate::text::lemma;

/// The most paraphrases that are looked for of one word, and of a whole query.
const MOST_OF_WORD: usize = 16;
const MOST_OF_QUERY: usize = 256;
const LONGEST_PHRASE: usize = 6;

/// A text to search for.
pub(crate) struct SketchQuery {
    /// Holds its one sketch.
    pub(crate) store: SketchStore,
    /// The words that the user's lists pair with its own, each with the weight of its own; sorted.
    pub(crate) paraphrases: Vec<WeightedTerm>,
}

/// Makes sketches and queries, with a bounded cache of words.
#[derive(Default)]
pub(crate) struct Sketcher {
    words: WordCache,
    reader: TextReader,
    builder: SketchBuilder,
}

impl Sketcher {
    /// The sketch of a text; none if it is blank.
    pub fn sketch(&mut self, source: &[u8], input: Input) -> Result<Option<Sketch>> {
        if self.words.bytes() > CACHE_BYTES {
            self.words.clear();
        }
        let Some(sentence) = self.reader.read(source, input, self.words.bytes())? else {
            return Ok(None);
        };
        let reading = Analysis::of(&mut self.words, sentence);
        // By lemma and not by family, since that is how the user's lists name a word.
        for word in reading.words(&self.words) {
            self.builder.word(word.key, word.importance, false);
        }
        self.builder.direction(&reading.pooled.direction);
        Ok(Some(self.builder.finish()))
    }

    /// A text to search for, to which `paraphrases` apply; none if it is blank.
    pub fn query(
        &mut self,
        source: &[u8],
        input: Input,
        paraphrases: Option<&Paraphrases>,
    ) -> Result<Option<SketchQuery>> {
        let Some(sketch) = self.sketch(source, input)? else {
            return Ok(None);
        };
        let mut query = SketchQuery {
            store: SketchStore::default(),
            paraphrases: Vec::new(),
        };
        query.store.put(0, &sketch, 0)?;
        // WordNet's synonyms have like vectors, and need no help.
        let lists = paraphrases.map(|all| all.lists.clone()).unwrap_or_default();
        if !lists.is_empty() {
            query.paraphrases = self.paraphrases(&Paraphrases {
                wordnet: false,
                lists,
            });
        }
        Ok(Some(query))
    }

    /// What is paired with the words and phrases of the last text.
    fn paraphrases(&self, listed: &Paraphrases) -> Vec<WeightedTerm> {
        let (mut terms, sentence) = (Vec::new(), &self.reader.sentence);
        for start in 0..sentence.len() {
            let (mut written, mut base, mut weight) = (String::new(), String::new(), 0.0);
            for at in (start..sentence.len()).take(LONGEST_PHRASE) {
                let (form, space) = (sentence.form(at), if at > start { " " } else { "" });
                written.extend([space, form]);
                base.extend([
                    space,
                    &if at == start {
                        lemma(form)
                    } else {
                        form.into()
                    },
                ]);
                weight += word_vector(form).importance;
                let keys = listed
                    .of(&written)
                    .chain(listed.of(&base))
                    .take(MOST_OF_WORD);
                terms.extend(keys.map(|key| WeightedTerm::new(key, weight)));
            }
            if terms.len() >= MOST_OF_QUERY {
                break;
            }
        }
        terms.sort_unstable();
        terms.dedup_by_key(|term| term.word());
        terms
    }
}
