//! The steps from examples and rows to a verdict for each row.

use super::confidence::{Confidence, Guess, VARIED, best};
use super::correction::Correction;
use super::examples::{Example, Examples};
use super::features::{FeatureReader, FeatureSpace, Features, RawFeatures, RowText};
use super::model::{Candidates, Pruning, RankScratch, SimilarityModel};
use super::neighbours::Closest;
use crate::Result;
use crate::documents::{DocumentReader, MaskedRows, RecurringText, every_so_often};
use crate::encoder::RECENT_TEXTS;
use crate::runtime::memory;
use crate::runtime::threads;
use crate::text::Key;

/// The most distinct rows that serve as unlabelled data, and the most examples that calibrate.
const SAMPLE: usize = 2000;
const CALIBRATING: usize = 2000;
/// Those examples are corrected by a fit without them, in this many folds at most.
const FOLDS: usize = 4;
/// The rows between two reports of progress.
const WAVE: usize = RECENT_TEXTS;
/// The probability that a row has the label of an example with the same text.
const COPY: f32 = 0.99;

pub(crate) struct ClassifyOptions {
    /// Whether a row that fits no label gets the closest all the same.
    pub force: bool,
    pub threads: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Assignment {
    pub label: u32,
    pub probability: f32,
    /// The label's nearest example, by the order in which they were added.
    pub example: u32,
}

/// Takes each label followed by its examples, and then the rows. All are numbered from 0.
pub(crate) struct Classification {
    reader: DocumentReader,
    examples: Examples,
    rows: MaskedRows,
    text: String,
}

/// What one thread holds.
struct Sorter {
    reader: FeatureReader,
    scratch: RankScratch,
    logits: Vec<f32>,
}

impl Sorter {
    /// None for a text without a word or a candidate.
    fn guess(
        &mut self,
        model: &SimilarityModel,
        correction: &Correction,
        text: &Features,
        candidates: &Candidates,
        wants_crowd: bool,
    ) -> Option<Guess> {
        (text.has_words && !candidates.is_empty()).then_some(())?;
        let (best, log_odds) = best(correction.logits(text, candidates, &mut self.logits))?;
        let crowd = if wants_crowd {
            model.crowd(text)
        } else {
            Closest::new()
        };
        Some(Guess {
            best,
            log_odds,
            familiarity: model.familiarity(candidates, crowd),
            crowd,
            is_varied: model.size(best.label) >= VARIED,
        })
    }
}

/// The results of `work` for each of `0..count`, made on all threads.
fn map<T: Default + Send>(
    sorters: &mut [Sorter],
    count: usize,
    tick: &mut dyn FnMut() -> Result<()>,
    work: impl Fn(&mut Sorter, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut results = memory::collect((0..count).map(|_| T::default()))?;
    threads::for_each(sorters, &mut results, tick, |sorter, at, result, _| {
        // Each result has small allocations of its own, which add up.
        if at % 256 == 0 {
            memory::headroom(0)?;
        }
        work(sorter, at).map(|done| *result = done)
    })?;
    Ok(results)
}

impl Classification {
    pub fn new(reader: DocumentReader) -> Self {
        Self {
            reader,
            examples: Examples::default(),
            rows: MaskedRows::default(),
            text: String::new(),
        }
    }

    /// Starts the next label. Its name counts as evidence, if it is a readable one.
    pub fn add_label(&mut self, name: &[u8]) -> Result<()> {
        if RowText::write(&mut self.reader, name, |_| false, &mut self.text).is_err() {
            self.text.clear();
        }
        self.examples.push_label(&self.text)
    }

    /// Reads an example, which [`add_example`](Self::add_example) then adds.
    pub fn read_example(&mut self, source: &[u8]) -> Result<String> {
        let mut text = String::new();
        RowText::write(&mut self.reader, source, |_| true, &mut text).map(|()| text)
    }

    /// Adds an example of the last label.
    pub fn add_example(&mut self, text: &str) -> Result<()> {
        self.examples.push(text)
    }

    /// An unreadable row is not added.
    pub fn add_row(&mut self, source: &[u8]) -> Result<()> {
        let is_known = |variable| self.examples.variables.contains(&variable);
        RowText::write(&mut self.reader, source, is_known, &mut self.text)?;
        self.rows.push(&self.text).map(drop)
    }

    /// A function from a row to its verdict. `report` is called many times a second with the share
    /// of the work that is done.
    pub fn run(
        self,
        options: &ClassifyOptions,
        report: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<impl Fn(u32) -> Option<Assignment> + use<>> {
        let Self {
            reader,
            mut examples,
            rows,
            ..
        } = self;
        examples.list.sort_unstable_by_key(|it| (it.label, it.hash));
        let copies = copies(&examples)?;
        let fresh = (0..rows.hashes.len() as u32).map(|text| (rows.hashes[text as usize], text));
        let mut fresh = memory::collect(fresh.filter(|it| !copies.contains_key(&it.0)))?;
        fresh.sort_unstable();

        let mut verdicts =
            memory::collect(rows.hashes.iter().map(|hash| copies.get(hash).copied()))?;
        let threads = options
            .threads
            .min(1 + (fresh.len() + examples.list.len()) / 256);
        let forks = Vec::from_iter((1..threads).map_while(|_| reader.fork().ok()));
        let sorter = |reader| Sorter {
            reader: FeatureReader::new(reader),
            scratch: RankScratch::default(),
            logits: vec![0.0; examples.names.len()],
        };
        let sorters = &mut Vec::from_iter([reader].into_iter().chain(forks).map(sorter));
        let texts = memory::collect(fresh.iter().map(|it| rows.text(it.1)))?;
        if !texts.is_empty() {
            let classifier = Classifier::fit(sorters, &examples, &texts, &mut || report(0.0))?;
            for start in (0..texts.len()).step_by(WAVE) {
                let tick = &mut || report(start as f64 / texts.len() as f64);
                (sorters[0].reader).foresee(&texts[start..], &classifier.recurring, tick)?;
                let found = map(
                    sorters,
                    WAVE.min(texts.len() - start),
                    tick,
                    |sorter, at| classifier.verdict(sorter, texts[start + at], options.force),
                )?;
                for (&(_, text), verdict) in fresh[start..].iter().zip(found) {
                    let source = |it: Assignment| examples.list[it.example as usize].source;
                    verdicts[text as usize] = verdict.map(|it| Assignment {
                        example: source(it),
                        ..it
                    });
                }
            }
        }
        let text_of_row = rows.text_of_row;
        Ok(move |row: u32| verdicts[text_of_row[row as usize] as usize])
    }
}

/// The verdict for a row that has the text of an example: the label that the text most often has.
fn copies(examples: &Examples) -> Result<foldhash::HashMap<Key, Assignment>> {
    let mut by_text = memory::collect(examples.list.iter())?;
    by_text.sort_unstable_by_key(|it| (it.hash, std::cmp::Reverse(it.copies), it.label));
    let mut verdicts = foldhash::HashMap::default();
    for equal in by_text.chunk_by(|a, b| a.hash == b.hash) {
        let (first, all) = (equal[0], equal.iter().map(|it| it.copies).sum::<u32>());
        let probability = COPY * first.copies as f32 / all as f32;
        memory::reserve_key(&mut verdicts)?;
        verdicts.insert(
            first.hash,
            Assignment {
                label: first.label,
                probability,
                example: first.source,
            },
        );
    }
    Ok(verdicts)
}

struct Classifier {
    recurring: RecurringText,
    space: FeatureSpace,
    model: SimilarityModel,
    pruning: Pruning,
    correction: Correction,
    confidence: Confidence,
}

impl Classifier {
    /// `rows` are distinct, and in the order of their hashes.
    fn fit(
        sorters: &mut [Sorter],
        examples: &Examples,
        rows: &[&str],
        tick: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Self> {
        let mut texts = memory::collect(examples.list.iter().map(|it| examples.text(it)))?;
        memory::extend(&mut texts, &rows[..rows.len().min(SAMPLE)])?;
        let masked = texts.iter().map(|text| RowText::of(text).masked);
        let mut masked = memory::collect(masked.map(|text| (Key::of(text), text)))?;
        masked.sort_unstable();
        masked.dedup();
        let recurring = RecurringText::new(masked.iter().map(|it| it.1))?;
        let named_from = texts.len();
        memory::extend(
            &mut texts,
            &Vec::from_iter(examples.names.iter().map(String::as_str)),
        )?;

        let mut raw = Vec::<RawFeatures>::new();
        for wave in texts.chunks(WAVE) {
            sorters[0].reader.foresee(wave, &recurring, tick)?;
            let read = |it: &mut Sorter, at: usize| it.reader.read(wave[at], &recurring);
            memory::append(&mut raw, &mut map(sorters, wave.len(), tick, read)?)?;
        }
        let space = FeatureSpace::new(raw.iter(), &mut every_so_often(&mut *tick))?;
        let mut labelled = map(sorters, raw.len(), tick, |_, at| space.weigh(&raw[at]))?;
        drop(raw);
        let names = memory::collect(labelled.drain(named_from..))?;
        let (labels, sample) = (
            names.len(),
            memory::collect(labelled.drain(examples.list.len()..))?,
        );
        let start = |label| examples.list.partition_point(|it| it.label < label);
        let of_label =
            Vec::from_iter((0..names.len() as u32).map(|label| start(label)..start(label + 1)));
        let model = SimilarityModel::new(
            (labelled, of_label),
            names,
            sample,
            space.len(),
            &mut every_so_often(&mut *tick),
        )?;

        let ranked = map(sorters, model.examples.len(), tick, |sorter, at| {
            model.rank(
                &model.examples[at],
                Some(at as u32),
                Pruning::NONE,
                &mut sorter.scratch,
            )
        })?;
        let is_varied = |it: &(&Example, _)| model.size(it.0.label) >= VARIED;
        let pruning = Pruning::learn(
            examples
                .list
                .iter()
                .zip(&ranked)
                .filter(is_varied)
                .map(|it| it.1),
        )?;
        let trials = cross_validate(sorters, examples, &model, (&ranked, pruning), tick)?;
        let correction = Correction::fit(&model, &ranked, |_| true, sorters.len(), tick)?;
        let guesses = map(sorters, model.rows.len(), tick, |sorter, at| {
            let row = &model.rows[at];
            let candidates = model.rank(row, None, pruning.without_floor(), &mut sorter.scratch)?;
            Ok(sorter.guess(&model, &correction, row, &candidates, true))
        })?;
        let confidence = Confidence::new(&trials, &guesses, labels, tick)?;
        Ok(Self {
            recurring,
            space,
            model,
            pruning,
            correction,
            confidence,
        })
    }

    /// Its `example` is a place in the model's list.
    fn verdict(&self, sorter: &mut Sorter, text: &str, force: bool) -> Result<Option<Assignment>> {
        let mut text = self
            .space
            .weigh(&sorter.reader.read(text, &self.recurring)?)?;
        self.model.adapt(&mut text)?;
        let pruning = if force {
            self.pruning.without_floor()
        } else {
            self.pruning
        };
        let candidates = self.model.rank(&text, None, pruning, &mut sorter.scratch)?;
        let wants_crowd = self.confidence.expects_strangers();
        let guess = sorter.guess(
            &self.model,
            &self.correction,
            &text,
            &candidates,
            wants_crowd,
        );
        let is_variant =
            |guess: &Guess| text.is_variant_of(&self.model.examples[guess.best.example as usize]);
        Ok(guess
            .filter(|guess| force || self.confidence.fits(guess) || is_variant(guess))
            .map(|guess| Assignment {
                label: guess.best.label,
                probability: self.confidence.probability(&guess),
                example: guess.best.example,
            }))
    }
}

/// The guesses for some examples as if they were rows, each with whether it is right.
fn cross_validate(
    sorters: &mut [Sorter],
    examples: &Examples,
    model: &SimilarityModel,
    (ranked, pruning): (&[Candidates], Pruning),
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<(Guess, bool)>> {
    let label = |example: u32| examples.list[example as usize].label;
    let varied = (0..ranked.len() as u32).filter(|&example| model.size(label(example)) >= VARIED);
    let mut chosen = memory::collect(varied)?;
    chosen.sort_unstable_by_key(|&example| (examples.list[example as usize].hash, example));
    let size = chosen.len().div_ceil(FOLDS).max(1);
    chosen.truncate(CALIBRATING);
    let mut trials = Vec::new();
    for fold in chosen.chunks_mut(size) {
        fold.sort_unstable();
        let is_fitted = |example| fold.binary_search(&example).is_err();
        let correction = Correction::fit(model, ranked, is_fitted, sorters.len(), tick)?;
        let guesses = map(sorters, fold.len(), tick, |sorter, at| {
            let example = fold[at] as usize;
            let guess = sorter.guess(
                model,
                &correction,
                &model.examples[example],
                &pruning.narrow(&ranked[example]),
                true,
            );
            Ok(guess.map(|guess| (guess, guess.best.label == label(fold[at]))))
        })?;
        trials.extend(guesses.into_iter().flatten());
    }
    Ok(trials)
}
