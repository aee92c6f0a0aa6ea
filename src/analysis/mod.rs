//! A text as the built-in model sees it: words, numbers, dates, codes and phrases, with their vectors.
//!
//! This is the only place that reinterprets tokens, so the measures, the search and the training
//! code cannot disagree about what a text says. `docs/reference.md` lists what is read as equal.

mod cleanup;
mod details;
mod fingerprint;
mod grammar;
mod item;
mod mentions;
pub(crate) mod passages;
mod pooled;
mod urls;

use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
pub(crate) use cleanup::CleanText;
pub(crate) use fingerprint::of as fingerprint;
pub(crate) use item::{Item, Items, mark};
pub(crate) use pooled::Pooled;

use crate::text::{Fingerprint, Hyphens, Key, MAX_DOCUMENT_TOKENS, Sentence};
use details::Detail;
use mentions::Mention;
use std::ops::Range;

/// What a text says. Its word ids mean something only to the [`WordCache`] that read it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Analysis {
    /// It depends on the model and the stop words alone.
    pub pooled: Pooled,
    /// In order. Text that is all punctuation has none.
    pub items: Items,
    mentions: Box<[Mention]>,
    /// Sorted by subject, then by place.
    details: Box<[Detail]>,
    /// Equal for texts that read as equal and have the same details. The first half ignores those.
    pub fingerprint: Fingerprint,
    /// Equal for texts that differ only in case and spacing, which may change how they are read.
    written: u64,
}

impl Analysis {
    pub fn of(words: &mut WordCache, sentence: &Sentence) -> Self {
        let mut analysis = Self::default();
        analysis.replace(words, sentence);
        analysis
    }

    /// Becomes the analysis of another sentence.
    pub fn replace(&mut self, words: &mut WordCache, sentence: &Sentence) {
        self.items.clear();
        (self.mentions, self.details) = read(words, sentence, &mut self.items);
        let fingerprint = match self.items.is_empty() {
            true => sentence.fingerprint(),
            false => fingerprint::of(words, &self.items),
        };
        self.fingerprint = fingerprint::with_details(fingerprint, &self.details);
        self.pooled = Pooled::of(words, &self.items);
        self.written = sentence.fingerprint().0;
    }

    /// Whether the two texts read as equal, or are equal as written but for case and spacing, and
    /// no details contradict each other. Every measure gives such a pair 1.
    #[inline]
    pub fn is_written_as(&self, other: &Self) -> bool {
        (self.written == other.written || self.fingerprint.0 == other.fingerprint.0)
            && details::clash([&self.details, &other.details]).is_none()
    }

    /// Its words, in order.
    #[inline]
    pub fn words<'a>(&self, words: &'a WordCache) -> impl Iterator<Item = &'a Word> {
        self.items.iter().map(|item| &words[item.word])
    }

    /// A key for each of its words and listed phrases, which inflections and most synonyms share.
    pub fn families(&self, words: &WordCache) -> impl Iterator<Item = Key> {
        let phrases = self.mentions.iter().filter(|mention| mention.is_phrase());
        let phrases = phrases.map(|mention| &words[mention.word]);
        self.words(words).chain(phrases).map(Word::family)
    }

    /// A key for each of its numbers and codes, whatever their spelling. One that the user's
    /// vocabulary lists is left out, since another may stand for it.
    pub fn figures(&self, words: &WordCache) -> impl Iterator<Item = Key> {
        let is_listed = |at: usize| {
            self.mentions
                .iter()
                .any(|mention| mention.items().contains(&at))
        };
        let numbers = self
            .words(words)
            .enumerate()
            .filter(|(_, word)| word.class == WordClass::Number);
        let is_short = self.mentions.len() < 64;
        numbers
            .filter(move |&(at, _)| is_short && !is_listed(at))
            .map(|(_, word)| word.figure)
    }

    /// Whether the user's vocabulary lists any of its words or phrases.
    #[inline]
    pub fn has_mentions(&self) -> bool {
        !self.mentions.is_empty()
    }

    /// Two texts as they are to be compared, if that changes either: reworded by the user's
    /// vocabulary, and with a [`mark::DISTINCT`] item in each where their details clash.
    #[inline]
    pub fn reworded(words: &WordCache, texts: [&Self; 2]) -> Option<[Self; 2]> {
        let have_mentions = texts.iter().all(|text| text.has_mentions());
        let clash = details::clash(texts.map(|text| &text.details[..]));
        (have_mentions || clash.is_some()).then_some(())?;
        let mentioning = texts.map(|text| (&text.items[..], &text.mentions[..]));
        let mut items = have_mentions
            .then(|| mentions::reword(words, mentioning))
            .flatten();
        if let Some(clash) = clash {
            let items = items.get_or_insert_with(|| texts.map(|text| text.items.clone()));
            details::mark_clash(words, items, clash);
        }
        Some(items?.map(|items| Self::of_items(words, items)))
    }

    #[inline(never)]
    fn of_items(words: &WordCache, items: Items) -> Self {
        let fingerprint = fingerprint::of(words, &items);
        Self {
            pooled: Pooled::of(words, &items),
            items,
            mentions: Box::default(),
            details: Box::default(),
            fingerprint,
            written: fingerprint.0,
        }
    }

    /// The cosine of the pooled vectors, with the user's vocabulary taken into account.
    #[inline]
    pub fn cosine(&self, other: &Self, words: &WordCache) -> f32 {
        match Self::reworded(words, [self, other]) {
            Some([a, b]) => a.pooled.cosine(&b.pooled),
            None => self.pooled.cosine(&other.pooled),
        }
    }
}

/// Adds the items of a text, and returns its mentions and details.
fn read(
    words: &mut WordCache,
    sentence: &Sentence,
    items: &mut Items,
) -> (Box<[Mention]>, Box<[Detail]>) {
    let mut cleaning = CleanText::of(sentence.text());
    let mut clean = None;
    if cleaning.has_changed() {
        // Cleaning seldom adds tokens. A text that it would take over the limit is read as it is.
        let mut tokens = Sentence::with_limit(MAX_DOCUMENT_TOKENS);
        clean = tokens
            .read_plain(cleaning.text(), Hyphens::Split)
            .ok()
            .map(|()| tokens);
    }
    let read = clean.as_ref().unwrap_or(sentence);
    let ids = words.of_tokens(read);
    let details = grammar::items(words, read, &ids, cleaning.has_lines(), items);
    if !words.glossary.stopwords.is_empty() {
        drop_stopwords(words, read, items);
    }
    grammar::idioms::apply(words, items);
    let mentions = match words.glossary.has_pairs() {
        true => mentions::find(words, read, &ids, items),
        false => Box::default(),
    };
    if let Some(clean) = &clean {
        items
            .iter_mut()
            .for_each(|item| place_in_source(item, clean, &cleaning, sentence));
    }
    if sentence.is_annotated() {
        mark_entities(words, sentence, items);
    }
    match clean {
        Some(_) => cleaning.add_details(details),
        None if details.is_empty() => {}
        None => cleaning.details.extend(details),
    }
    (mentions, placed(cleaning.details, words, sentence))
}

fn drop_stopwords(words: &WordCache, sentence: &Sentence, items: &mut Items) {
    let (mut carried, in_run) = (0, words.glossary.stopwords.runs_in(sentence));
    items.retain(|item| {
        let (word, written) = (
            &words[item.word],
            sentence.tokens()[usize::from(item.start)].key,
        );
        let is_one_token = item.tokens().len() == 1;
        let names = [
            word.form,
            word.lemma,
            if is_one_token { written } else { word.form },
        ];
        let is_stopped = names
            .into_iter()
            .any(|name| words.glossary.stopwords.contains(name))
            || item.tokens().all(&in_run);
        item.marks |= std::mem::take(&mut carried);
        if is_stopped {
            carried = item.marks & (mark::START | mark::PAUSE);
        }
        !is_stopped
    });
}

/// Makes an item that was read from the clean text point to the tokens of the source.
fn place_in_source(item: &mut Item, clean: &Sentence, cleaning: &CleanText<'_>, source: &Sentence) {
    let read = &clean.tokens()[item.tokens()];
    let bytes = cleaning.source(read[0].source().start..read[read.len() - 1].source().end);
    let tokens = tokens_at(source, bytes);
    (item.start, item.end) = (tokens.start as u16, tokens.end as u16);
}

/// The tokens that these bytes touch, or else the one before them.
fn tokens_at(sentence: &Sentence, bytes: Range<usize>) -> Range<usize> {
    let tokens = sentence.tokens();
    let end = tokens.partition_point(|token| token.source().start < bytes.end);
    let start = tokens.partition_point(|token| token.source().end <= bytes.start);
    start.min(end.saturating_sub(1))..end
}

/// Sorts a text's details, and places them by tokens.
#[inline]
fn placed(mut details: Vec<Detail>, words: &mut WordCache, sentence: &Sentence) -> Box<[Detail]> {
    if details.is_empty() {
        return Box::default();
    }
    // `5 MW` alone is not written in capitals.
    let text = sentence.text();
    let is_word = |run: &str| run.len() > 2 && run.chars().all(char::is_alphabetic);
    let is_shouted = !text.contains(char::is_lowercase) && text.split_whitespace().any(is_word);
    details.retain_mut(|detail| {
        detail.place = tokens_at(sentence, detail.place.clone());
        !(detail.place.is_empty() || detail.is_case && is_shouted)
    });
    details.sort_by_key(|detail| (detail.subject, detail.place.start));
    for key in details::STAND_INS {
        words.stand_in(key, |_| None);
    }
    details.into()
}

fn mark_entities(words: &WordCache, sentence: &Sentence, items: &mut [Item]) {
    for item in items {
        let entity = sentence.annotation(item.start.into()).entity;
        let is_name = ["PER", "ORG", "GPE", "LOC"]
            .iter()
            .any(|kind| entity.starts_with(kind));
        let is_plain = (WordClass::Word..=WordClass::Name).contains(&words[item.word].class);
        item.marks |= u16::from(is_name && is_plain) * mark::NAME;
    }
}

#[cfg(test)]
mod tests;
