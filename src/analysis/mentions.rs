//! The places where a text uses the user's vocabulary, and what they make of a pair of texts.
//!
//! A paraphrase is put in the other text's words. Two things that the user keeps distinct are each
//! replaced by a name that resembles nothing. The measures then need no rules of their own for either.

use super::item::{Item, Items, mark};
use crate::lexicon::LONGEST_PHRASE;
use crate::lexicon::WordId;
use crate::lexicon::word::GlossaryEntry;
use crate::lexicon::word_cache::WordCache;
use crate::text::{Key, Sentence};
use foldhash::HashMap;
use std::ops::Range;

/// A listed word or phrase in a text.
#[derive(Debug, Clone)]
pub(crate) struct Mention {
    /// Its stand-in, which holds what the user says of it.
    pub word: WordId,
    items: Range<u32>,
}

impl Mention {
    pub fn is_phrase(&self) -> bool {
        self.items.len() > 1
    }

    pub fn items(&self) -> Range<usize> {
        self.items.start as usize..self.items.end as usize
    }
}

/// The mentions among the tokens of a sentence: in order, and of two that start together the longer first.
pub(crate) fn find(
    words: &mut WordCache,
    sentence: &Sentence,
    ids: &[WordId],
    items: &[Item],
) -> Box<[Mention]> {
    #[expect(clippy::reversed_empty_ranges, reason = "any item widens it to itself")]
    let mut covering = vec![u32::MAX..0; ids.len()];
    for (place, item) in (0..).zip(items) {
        for cover in &mut covering[item.tokens()] {
            *cover = cover.start.min(place)..cover.end.max(place + 1);
        }
    }
    let mut mentions = Vec::new();
    for (at, &id) in ids.iter().enumerate() {
        let first = mentions.len();
        let mut add = |word, end: usize| {
            let covers = covering[at..end].iter().cloned();
            let items = covers.reduce(|x, y| x.start.min(y.start)..x.end.max(y.end));
            mentions.extend(
                items
                    .filter(|items| !items.is_empty())
                    .map(|items| Mention { word, items }),
            );
        };
        let (mut chain, form) = (words[id].lemma, words[id].form);
        if words[id].listing.is_some() {
            let stand_in = words.known_stand_in(form).unwrap_or_else(|| {
                let listing = words[id].listing.clone();
                words.stand_in(form, |_| listing)
            });
            add(stand_in, at + 1);
        }
        let mut later = (at + 1..ids.len())
            .take(2 * LONGEST_PHRASE)
            .filter(|&next| sentence.form(next) != "-");
        while words.glossary.phrases(chain).is_some()
            && let Some(next) = later.next()
        {
            chain = chain.and(words[ids[next]].lemma);
            if let Some(names) = words
                .glossary
                .phrases(chain)
                .filter(|names| !names.is_empty())
            {
                add(
                    words.stand_in(chain, |glossary| {
                        GlossaryEntry::of(&names, Vec::new(), glossary)
                    }),
                    next + 1,
                );
            }
        }
        mentions[first..].reverse();
    }
    mentions.into()
}

/// A text's items and its mentions.
type ItemsWithMentions<'a> = (&'a [Item], &'a [Mention]);

/// The two texts as the user's vocabulary would have them compared, if that changes either.
pub(crate) fn reword(words: &WordCache, texts: [ItemsWithMentions<'_>; 2]) -> Option<[Items; 2]> {
    let listing = |mention: &Mention| words[mention.word].listing.as_deref();
    let by_name = texts.map(|(_, mentions)| {
        let mut found = HashMap::<Key, &Mention>::default();
        for mention in mentions.iter().rev() {
            found.extend(
                listing(mention)
                    .iter()
                    .flat_map(|it| &it.names)
                    .map(|&name| (name, mention)),
            );
        }
        found
    });
    let partner =
        |side: usize, names: &[Key]| names.iter().find_map(|name| by_name[1 - side].get(name));
    let mut has_changed = false;
    let reworded = [0, 1].map(|side| {
        let ((items, mentions), mut out, mut done) = (texts[side], Items::new(), 0);
        for mention in mentions {
            let (range, Some(listing)) = (mention.items(), listing(mention)) else {
                continue;
            };
            if range.start < done {
                continue;
            }
            let is_shared = partner(side, &listing.names).is_some();
            let (first, last) = (items[range.start], items[range.end - 1]);
            let place = Item {
                end: last.end.max(first.end),
                marks: first.marks | last.marks & (mark::ASKS | mark::OWNER),
                ..first
            };
            // `York` is part of `New York`, so a word that both texts have may still be distinct.
            let distinct = partner(side, &listing.distinctions)
                .filter(|other| !is_shared || other.items.len() > range.len());
            let paraphrase =
                partner(side, &listing.paraphrases).filter(|_| side == 1 && !is_shared);
            if distinct.is_none() && paraphrase.is_none() {
                continue;
            }
            out.extend_from_slice(&items[done..range.start]);
            match paraphrase.filter(|_| distinct.is_none()) {
                Some(other) => out.extend(texts[0].0[other.items()].iter().enumerate().map(
                    |(at, item)| {
                        let own = if at == 0 {
                            place.marks & !mark::NAME
                        } else {
                            0
                        };
                        Item {
                            word: item.word,
                            marks: own | item.marks & mark::NAME,
                            ..place
                        }
                    },
                )),
                None => out.push(Item {
                    word: mention.word,
                    marks: place.marks | mark::NAME | mark::DISTINCT,
                    ..place
                }),
            }
            (done, has_changed) = (range.end, true);
        }
        out.extend_from_slice(&items[done..]);
        out
    });
    has_changed.then_some(reworded)
}
