//! Greetings, requests and other wording that frames what a text says, from `resources/same/cues.txt`.

use crate::lexicon::word::Word;
use crate::lexicon::word_cache::WordCache;
use crate::lexicon::word_lists::WordClass;
use crate::text::{Key, StaticTable, perfect_hash};
use foldhash::HashMap;
use once_cell::sync::Lazy;

/// What a listed word or phrase does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cue {
    Greeting,
    Thanks,
    /// `I would like to`.
    Request,
    /// `Do you know`.
    Inquiry,
    /// `What is the way to`.
    Method,
    /// `May I`.
    Leave,
    /// `Do I have to`.
    Necessity,
    /// `I am not sure`, before a question.
    Doubt,
    /// `It seems that`.
    Hedge,
    /// `Sounds good`. This and the next count only as whole clauses.
    Assent,
    /// `What should I do?`
    Plea,
    /// `Please`, anywhere.
    Politeness,
    /// The rest are kinds of single word.
    Light,
    Narrowing,
    /// A verb for how things stand, whose past tense says that they no longer do.
    State,
    Intention,
    Exclusion,
    /// A particle or conjunction that turns what is said, such as `off` or `or`.
    Turning,
    /// `Over` and `under`, beside a number.
    Above,
    Below,
    /// An adverb that is idle in conversation, but not in a message or a rule: `yet`, `again`.
    Phase,
    /// `Little` or `few`, which deny unless `a` comes before them.
    Scarcity,
    /// One of two states with nothing between them, so that `not open` is `closed`.
    Twofold,
    /// A verb whose denial is as good as its opposite: `do not allow` and `forbid`.
    Stance,
    /// The far end of a scale: `huge`, where `large` is short of it.
    Extreme,
}

impl Cue {
    #[rustfmt::skip]
    const NAMED: [(&str, Self); 25] = [
        ("greeting", Self::Greeting), ("thanks", Self::Thanks), ("request", Self::Request),
        ("inquiry", Self::Inquiry), ("method", Self::Method), ("leave", Self::Leave),
        ("necessity", Self::Necessity), ("doubt", Self::Doubt),
        ("hedge", Self::Hedge), ("assent", Self::Assent), ("plea", Self::Plea),
        ("politeness", Self::Politeness), ("light", Self::Light), ("narrowing", Self::Narrowing),
        ("state", Self::State),
        ("intention", Self::Intention), ("exclusion", Self::Exclusion), ("turning", Self::Turning),
        ("above", Self::Above), ("below", Self::Below), ("phase", Self::Phase), ("scarcity", Self::Scarcity),
        ("twofold", Self::Twofold), ("stance", Self::Stance), ("extreme", Self::Extreme),
    ];
}

/// A set of cues.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cues(u32);

impl Cues {
    #[inline]
    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }

    #[inline]
    pub fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u32;
    }

    /// Those that one of the two sets has and the other lacks.
    pub fn in_either_alone(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Cue> {
        let sets = std::iter::successors(Some(self.0), |set| Some(set & set.wrapping_sub(1)));
        sets.map_while(|set| Some(Cue::NAMED.get(set.trailing_zeros() as usize)?.1))
    }

    /// Those that the phrase with this chain of [`name`]s is. Nothing if no phrase starts so.
    #[inline]
    pub fn of(chain: Key) -> Option<Self> {
        PHRASES.get(chain).map(|cues| Self(cues as u32))
    }

    /// The first of them that is among `wanted`.
    #[inline]
    pub fn first(self, wanted: std::ops::RangeInclusive<Cue>) -> Option<Cue> {
        let place =
            (self.0 >> *wanted.start() as u32).trailing_zeros() as usize + *wanted.start() as usize;
        Cue::NAMED
            .get(place)
            .map(|it| it.1)
            .filter(|cue| wanted.contains(cue))
    }
}

/// The key by which the list knows a word. `tell me` and `older` are cues, and `tell my` and `old` are not.
#[inline]
pub(crate) fn name(word: &Word) -> Key {
    let is_comparative = word.spelling.ends_with(*b"er") & (word.form != word.lemma);
    let is_spelt = (word.class == WordClass::Pronoun) | is_comparative;
    std::hint::select_unpredictable(is_spelt, word.identity, word.key)
}

static PHRASES: Lazy<StaticTable<8>> = Lazy::new(|| {
    let (mut phrases, mut words) = (HashMap::<Key, Cues>::default(), WordCache::default());
    let lines = include_str!("../../../../resources/same/cues.txt").lines();
    for (kind, listed) in lines
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "))
    {
        let named = Cue::NAMED.iter().find(|it| it.0 == kind);
        let cue = named
            .unwrap_or_else(|| unreachable!("cues.txt has the unknown kind {kind}"))
            .1;
        for phrase in listed.split(" | ") {
            let mut chains = vec![None];
            for choices in phrase.split(' ') {
                let mut key = |form| {
                    let id = words.spelt(form);
                    name(&words[id])
                };
                let keys: Vec<_> = choices
                    .split('/')
                    .map(|form| (!form.is_empty()).then(|| key(form)))
                    .collect();
                let extended = |&chain: &Option<Key>| {
                    keys.iter()
                        .map(move |&key| chain.into_iter().chain(key).reduce(Key::and))
                };
                chains = chains.iter().flat_map(extended).collect();
                chains
                    .iter()
                    .flatten()
                    .for_each(|&chain| _ = phrases.entry(chain).or_default());
            }
            chains
                .iter()
                .flatten()
                .for_each(|&chain| phrases.entry(chain).or_default().add(cue));
        }
    }
    let entry = |(chain, cues): (Key, Cues)| (chain.0, cues.0.into());
    let entries: Vec<_> = phrases.into_iter().map(entry).collect();
    StaticTable(perfect_hash::table(&entries, 8).leak())
});
