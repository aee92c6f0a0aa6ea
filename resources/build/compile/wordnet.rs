//! Compiles `resources/wordnet/`. `src/text/wordnet.rs` describes and reads the result.

use crate::{Result, table};
use rust_stemmers::{Algorithm, Stemmer};
use std::{collections::BTreeMap, fs, path::Path};
use xxhash_rust::xxh3::xxh3_64;

const CLASSES: &str = "nvar";

#[derive(Default)]
struct Entry {
    flags: u64,
    paraphrases: Vec<u64>,
}

fn read(name: &str) -> Result<String> {
    let path = format!("resources/wordnet/{name}");
    println!("cargo::rerun-if-changed={path}");
    Ok(fs::read_to_string(path)?)
}

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().map(|line| line.split('\t').collect())
}

fn class_bits(letters: &str) -> u64 {
    let bit = |letter| CLASSES.find(letter).map_or(0, |at| 1 << at);
    letters.chars().map(bit).sum()
}

/// How many bytes of the word its stem keeps, and above that any one byte that it adds.
/// 0 for the few stems that differ by more.
fn pack_stem(word: &str, stem: &str) -> u64 {
    let kept = word
        .bytes()
        .zip(stem.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    match stem.as_bytes()[kept..] {
        [] => kept as u64,
        [added] => u64::from(added) << 8 | kept as u64,
        _ => 0,
    }
}

pub fn compile(out: &Path) -> Result<()> {
    let mut entries = BTreeMap::<String, Entry>::new();
    for row in rows(&read("words.tsv")?) {
        entries.entry(row[0].into()).or_default().flags |= class_bits(row[1]);
    }
    for row in rows(&read("paraphrases.tsv")?) {
        // A row pairs its first word with each of the others.
        let pairs = row[1..].iter().flat_map(|&it| [(row[0], it), (it, row[0])]);
        for (word, other) in pairs {
            let entry = entries.entry(word.into()).or_default();
            entry.paraphrases.push(xxh3_64(other.as_bytes()));
        }
    }

    let (mut irregular, mut bases) = (Vec::new(), String::new());
    for row in rows(&read("exceptions.tsv")?) {
        let bit = class_bits(row[1]);
        entries.entry(row[0].into()).or_default().flags |= bit << 4;
        if row[2] != "-" {
            let place = (bases.len() << 8 | row[2].len()) as u64;
            irregular.push((format!("{}{}", char::from(bit as u8), row[0]).into(), place));
            bases += row[2];
        }
    }

    // Common inflections and names get an entry too, for the sake of its stem.
    for row in rows(&fs::read_to_string("resources/model/pieces.tsv")?) {
        if row[0].bytes().all(|byte| byte.is_ascii_lowercase()) {
            entries.entry(row[0].into()).or_default();
        }
    }

    let (mut words, mut links) = (Vec::new(), Vec::new());
    let stemmer = Stemmer::create(Algorithm::English);
    for (word, mut entry) in entries {
        let (start, count) = (links.len() as u64 / 8, entry.paraphrases.len() as u64);
        assert!(start < 1 << 18 && count < 1 << 7);
        entry.paraphrases.sort_unstable();
        links.extend(entry.paraphrases.into_iter().flat_map(u64::to_le_bytes));
        let stem = pack_stem(&word, &stemmer.stem(&word));
        words.push((
            word.into(),
            stem << 32 | start << 14 | count << 7 | entry.flags,
        ));
    }

    fs::write(out.join("wordnet-words.bin"), table::lay_out(&words, 12))?;
    fs::write(out.join("wordnet-links.bin"), links)?;
    fs::write(
        out.join("wordnet-irregular.bin"),
        table::lay_out(&irregular, 8),
    )?;
    fs::write(out.join("wordnet-bases.txt"), bases)?;
    Ok(())
}
