//! English sentence similarity, as a SQLite extension and as a library.
//!
//! A [`Comparer`] holds one measure and scores pairs of texts from 0 to 1, as the SQL function of
//! that measure does. The model and WordNet are compiled in, so nothing is read or downloaded.
//!
//! | Measure | In SQL | Answers |
//! |---|---|---|
//! | [`score::Scorer`] | `sts_score` | How close are they in meaning? |
//! | [`same::Judge`] | `sts_same` | How likely is it that they say the same thing? |
//! | [`align::Aligner`] | `sts_align` | What share of their content words can be linked? |
//! | [`iac::Iac`] | `sts_iac` | How similar are their words, weighted by importance? |
//!
//! ```
//! use sts::{Comparer, score::Scorer};
//!
//! let mut comparer = Comparer::new(Scorer::default());
//! let close = comparer.score("A doctor bought a car.", "A physician purchased an automobile.")?;
//! let far = comparer.score("A doctor bought a car.", "Shares fell on Monday.")?;
//! assert!(close > far);
//! # Ok::<(), sts::Error>(())
//! ```
//!
//! A text is plain English, or a parser's JSON as [`annotation`] reads it. One that exceeds
//! [`Measure::MAX_TOKENS`] or [`text::MAX_BYTES`], or is broken JSON of a known shape, is an [`Error`].
//! Keep a comparer for many pairs: it caches the words and texts that recur, in bounded memory.
//!
//! # Beside rusqlite
//!
//! The default feature, `extension`, builds the SQLite extension. Turn it off in an application:
//! Cargo would give the application's rusqlite the feature `loadable_extension` too, under which
//! `Connection::open` panics. Without it this crate does not depend on SQLite at all.
//!
//! ```toml
//! sqlite-sts = { path = "../sqlite-sts", default-features = false }
//! ```
//!
//! # Why two texts differ
//!
//! ```
//! use sts::same::{Judge, Kind};
//! use sts::{Measure, text::Sentence};
//!
//! let a = Sentence::plain("The meeting is on Monday.", Judge::HYPHENS)?;
//! let b = Sentence::plain("The meeting is on Tuesday.", Judge::HYPHENS)?;
//! let report = Judge::default().report(&a, &b);
//!
//! assert!(report.same < 0.5);
//! let conflict = &report.conflicts[0];
//! assert_eq!(conflict.kind, Kind::Time);
//! assert_eq!(&b.text()[conflict.spans[1].clone()], "Tuesday");
//! # Ok::<(), sts::Error>(())
//! ```
//!
//! # Your own paraphrases
//!
//! ```
//! use std::sync::Arc;
//! use sts::lexicon::{PairList, Paraphrases};
//! use sts::{Comparer, score::Scorer};
//!
//! let list = PairList::from_iter([("ticket", "incident")]);
//! let paraphrases = Paraphrases { wordnet: false, lists: vec![Arc::new(list)] };
//!
//! let (a, b) = ("Close the ticket.", "Close the incident.");
//! let with = Comparer::new(Scorer::new(paraphrases)).score(a, b)?;
//! assert!(with > Comparer::new(Scorer::default()).score(a, b)?);
//! # Ok::<(), sts::Error>(())
//! ```
//!
//! # Duplicates
//!
//! [`search`] finds matching rows without comparing every pair, as `sts_duplicates` does.
//!
//! ```
//! use sts::search::{self, Caller, Corpus, Plan, Side};
//! use sts::{NoStore, annotation::Input, same};
//!
//! let mut corpus = Corpus::new(same::Judge::default(), Input::Text);
//! for text in ["I cannot log in.", "Where is my parcel?", "I can't log in!"] {
//!     corpus.add(text.as_bytes(), 0, Side::Target, &NoStore)?;
//! }
//! let plan = Plan { threshold: same::DEFAULT_THRESHOLD, exact: false, threads: 1 };
//! let mut caller = Caller { store: &NoStore, tick: &mut |_done| Ok(()) };
//! let found = search::duplicates(corpus, vec![0, 1, 2], plan, &mut caller)?;
//! assert_eq!((found.len(), found[0].row, found[0].kept), (1, 2, 0));
//! # Ok::<(), sts::Error>(())
//! ```
//!
//! # Many pairs, many threads
//!
//! Use the [`Measure`] itself to prepare each text once. Scoring prepared texts only reads.
//!
//! ```
//! use sts::{Measure, score::Scorer, text::Sentence};
//!
//! let mut scorer = Scorer::default();
//! let mut prepare = |text| Sentence::plain(text, Scorer::HYPHENS).map(|s| scorer.prepare(&s));
//! let query = prepare("How do I renew a permit?")?;
//! let texts = [prepare("Permit renewal")?, prepare("Opening hours")?];
//!
//! let (scorer, query) = (&scorer, &query);
//! let [renewal, hours] = std::thread::scope(|scope| {
//!     let threads = texts.each_ref().map(|text| scope.spawn(move || scorer.score(query, text)));
//!     threads.map(|thread| thread.join().unwrap())
//! });
//! assert!(renewal > hours);
//! # Ok::<(), sts::Error>(())
//! ```

#![cfg_attr(
    not(all(feature = "encoder", feature = "internals")),
    allow(dead_code, unused_imports, reason = "parts serve only SQL or training")
)]

mod analysis;
#[cfg(feature = "extension")]
mod classify;
#[cfg(feature = "extension")]
mod documents;
mod encoder;
mod error;
mod formats;
mod learn;
pub mod lexicon;
mod measures;
mod records;
#[cfg(feature = "extension")]
mod retrieval;
mod runtime;
pub mod search;
#[cfg(feature = "extension")]
mod sqlite;
pub mod text;
#[cfg(feature = "extension")]
mod topics;

pub use error::{Error, Result};
pub use measures::comparer::Comparer;
pub use measures::{Measure, NoStore, Prepared, explain, same};
#[cfg(feature = "extension")]
pub use sqlite::sqlite3_sts_init;

/// The word-alignment measure of Sultan, Bethard and Sumner (2014), as `sts_align`.
pub mod align {
    pub use crate::measures::align::Aligner;
}

/// Reads a text that is plain, or the JSON of spaCy, Stanza, CoreNLP or `sts_annotate`.
pub mod annotation {
    pub use crate::formats::annotation::{Input, sentence};
}

/// The importance-aware compositional measure of Mei, Islam and Milios (2016), as `sts_iac`.
pub mod iac {
    pub use crate::measures::iac::Iac;
}

/// How close two texts are in meaning, as `sts_score`.
pub mod score {
    pub use crate::measures::score::Scorer;
}

/// What the training programs and the fuzz targets need. It may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    #[cfg(feature = "encoder")]
    pub use crate::encoder::token_ids;
    pub use crate::formats::{annotation, import};
    pub use crate::measures::same::internals::{
        DescribedPassage, describe, judge_with, pooled, rewording,
    };
    pub use crate::records::training as records;
    pub use crate::search::internals::gate_case;
}
