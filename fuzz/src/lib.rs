//! What must hold for any input, beyond not crashing.

#[allow(dead_code)]
#[path = "../../tests/sql/host.rs"]
mod host;

use host::Db;
use std::cell::OnceCell;
use std::io::Cursor;
use sts::internals::annotation::{self, Input};
use sts::internals::import::{
    ListItem, MAX_DIMENSION, MAX_WORD_BYTES, NgramCounts, Place, ResourceFile, Sink,
};
use sts::text::{Hyphens, Sentence};
use sts::{Measure, align::Aligner, iac::Iac, score::Scorer};

/// No error may repeat much of its input.
pub fn check_error(error: &sts::Error) {
    assert!(error.to_string().chars().count() < 500, "{error}");
}

/// Every measure scores the pair in range and symmetrically, and `sts_annotate` keeps the score.
pub fn check_pair(a: &[u8], b: &[u8]) {
    check_measure(Aligner::default(), a, b);
    check_measure(Scorer::default(), a, b);
    check_measure(sts::same::Judge::default(), a, b);
    check_measure(Iac::default(), a, b);
}

fn read(source: &[u8], hyphens: Hyphens) -> Option<Sentence> {
    let mut sentence = Sentence::default();
    let read = annotation::read_bytes(source, Input::Auto, hyphens, &mut sentence);
    read.inspect_err(check_error).ok().map(|()| sentence)
}

fn check_measure<M: Measure>(mut measure: M, a: &[u8], b: &[u8]) {
    let mut prepare = |source: &[u8]| Some(measure.prepare(&read(source, M::HYPHENS)?));
    let (Some(x), Some(y), Some(sentence)) = (prepare(a), prepare(b), read(a, Hyphens::Keep))
    else {
        return;
    };
    let annotated = annotation::to_json(&sentence);
    let again = prepare(annotated.as_bytes()).expect("our own JSON can be read");
    let score = measure.score(&x, &y);
    assert!((0.0..=1.0).contains(&score));
    assert_eq!(score, measure.score(&y, &x));
    assert_eq!(score, measure.score(&again, &y), "{annotated}");
}

/// Runs an importer over `data`. What it hands on must be fit to store.
pub fn check_import(
    data: &[u8],
    read: impl FnOnce(ResourceFile, &mut Sink<'_>) -> sts::Result<()>,
) {
    let (mut tally, mut dimension) = (NgramCounts::default(), None);
    // Lower case is at most half as long again.
    let check_word = |word: &str| assert!((1..=2 * MAX_WORD_BYTES).contains(&word.len()));
    let sink = &mut |_: Place, entry: ListItem<'_>| {
        match entry {
            ListItem::Pair(a, b) => [a, b].into_iter().for_each(check_word),
            ListItem::Stopword(word) => check_word(word),
            ListItem::Vector { word, values, .. } => {
                check_word(word);
                assert!((1..=MAX_DIMENSION).contains(&values.len()));
                assert_eq!(values.len(), *dimension.get_or_insert(values.len()));
                assert!(values.iter().all(|value| value.is_finite()));
            }
            ListItem::Unigram(word, count) => tally.add_unigram(word, count)?,
            ListItem::Trigram(first, last, count) => tally.add_trigram(first, last, count)?,
            ListItem::Skipped(_) | ListItem::Blank => {}
        }
        Ok(true)
    };
    if let Err(error) = read(ResourceFile::new(Cursor::new(data.to_vec())), sink) {
        check_error(&error);
    }
    let drained = tally.drain(|words, count| {
        words.iter().copied().for_each(check_word);
        assert!(i64::try_from(count).is_ok());
        Ok(())
    });
    drained.unwrap();
}

/// Runs `work` on the tests' stock database, with a large index if asked, and undoes its writes.
/// The fuzzer stops at a panic even though the extension catches it.
pub fn with_database(large: bool, work: impl FnOnce(&Db)) {
    thread_local!(static DB: OnceCell<&'static Db> = const { OnceCell::new() });
    let open = || {
        let db = Db::with(include_str!("../../tests/fixtures/stock.sql"));
        if large {
            db.run(include_str!("../../tests/fixtures/many.sql"));
        }
        &*Box::leak(Box::new(db))
    };
    let db = DB.with(|db| *db.get_or_init(open));
    db.run("BEGIN");
    work(db);
    db.run("ROLLBACK");
}

/// Runs a statement that may fail, but only with a short message.
pub fn attempt(db: &Db, sql: &str, params: impl rusqlite::Params) {
    if let Err(error) = db.try_rows(sql, params) {
        assert!(error.to_string().chars().count() < 700, "{error}");
    }
}
