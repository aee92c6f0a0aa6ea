//! Compiles the thesaurus of `resources/reading/`, and the table of slips for common words.
//! `thesaurus.rs` and `typo_index.rs` in `src/lexicon/` describe and read them.

use crate::{Result, table};
use std::{collections::BTreeMap, fs, path::Path};
use xxhash_rust::xxh3::xxh3_64;

const CLASSES: &str = "nvarpk";

#[derive(Default)]
struct Entry<'a> {
    class: u64,
    is_irregular: bool,
    /// Each related word, and whether it is an antonym.
    related: BTreeMap<&'a str, bool>,
}

/// How many of the model's words, which it lists commonest first, a slip may stand for.
const COMMON_WORDS: usize = 16_000;

pub fn compile(out: &Path) -> Result<()> {
    thesaurus(out)?;
    slips(out)
}

fn read(name: &str) -> std::io::Result<String> {
    println!("cargo::rerun-if-changed=resources/{name}");
    fs::read_to_string(format!("resources/{name}"))
}

fn slips(out: &Path) -> Result<()> {
    let pieces = read("model/pieces.tsv")?;
    let words = pieces.lines().filter_map(|line| line.split('\t').next());
    let is_word = |word: &&str| {
        (3..24).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let (mut letters, mut placed) = (String::new(), Vec::new());
    for word in words.filter(is_word).take(COMMON_WORDS) {
        placed.push((word, (letters.len() << 5 | word.len()) as u64));
        letters.push_str(word);
    }
    let mut places: BTreeMap<_, _> = placed.iter().map(|&(w, at)| (w.to_owned(), at)).collect();
    for &(word, place) in placed.iter().filter(|(word, _)| word.len() > 5) {
        for at in 1..word.len() {
            let shorter = [&word[..at], &word[at + 1..]].concat();
            places.entry(shorter).or_insert(place);
        }
    }
    let places: Vec<_> = places
        .into_iter()
        .map(|(word, at)| (word.into(), at))
        .collect();
    fs::write(out.join("slips.bin"), table::lay_out(&places, 8))?;
    fs::write(out.join("slips.txt"), letters)?;
    Ok(())
}

fn thesaurus(out: &Path) -> Result<()> {
    let (thesaurus, extra) = (read("reading/thesaurus.tsv")?, read("reading/related.txt")?);
    let (listed, irregular) = (read("wordnet/words.tsv")?, read("wordnet/exceptions.tsv")?);

    // Of two statements about a pair, the later holds.
    let (mut entries, mut pairs) = (BTreeMap::<&str, Entry>::new(), Vec::new());
    for (list, is_irregular) in [(&listed, false), (&irregular, true)] {
        for (word, _) in list.lines().filter_map(|line| line.split_once('\t')) {
            if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
                entries.entry(word).or_default().is_irregular = is_irregular;
            }
        }
    }
    for line in thesaurus.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let class = CLASSES.find(fields[1]).ok_or("unknown word class")?;
        entries.entry(fields[0]).or_default().class = class as u64;
        for (words, opposed) in fields[2..].iter().zip([false, true]) {
            pairs.extend(words.split_whitespace().map(|w| (fields[0], w, opposed)));
        }
    }
    pairs.sort_by_key(|pair| pair.2);
    for line in extra.lines().filter(|line| !line.starts_with('#')) {
        let sides = line.split('|').enumerate();
        let words: Vec<_> = sides
            .flat_map(|(side, words)| words.split_whitespace().map(move |word| (side, word)))
            .collect();
        let opposed = line.contains('|');
        for (at, &(side, word)) in words.iter().enumerate() {
            let others = words[..at].iter().filter(|w| !opposed || w.0 != side);
            pairs.extend(others.map(|other| (word, other.1, opposed)));
        }
    }
    for (a, b, opposed) in pairs {
        entries.entry(a).or_default().related.insert(b, opposed);
        entries.entry(b).or_default().related.insert(a, opposed);
    }

    let (mut words, mut collocations, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for (word, entry) in entries {
        let start = links.len() as u64 / 4;
        let count = u64::from(u8::try_from(entry.related.len())?);
        let value = start << 12 | count << 4 | u64::from(entry.is_irregular) << 3 | entry.class;
        let list = match word.contains('_') {
            true => &mut collocations,
            false => &mut words,
        };
        list.push((table::hashed(word, '_'), value));
        for (other, opposed) in entry.related {
            let link = xxh3_64(&table::hashed(other, '_')) as u32 & !1 | u32::from(opposed);
            links.extend(link.to_le_bytes());
        }
    }
    for (name, entries) in [("words", words), ("collocations", collocations)] {
        let path = out.join(format!("thesaurus-{name}.bin"));
        fs::write(path, table::lay_out(&entries, 8))?;
    }
    fs::write(out.join("thesaurus-links.bin"), links)?;
    Ok(())
}
