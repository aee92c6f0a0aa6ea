//! Compiles `resources/model/`. `src/lexicon/model.rs` describes and reads the result.

use crate::{Result, pair_filter, table};
use flate2::read::GzDecoder;
use std::fs::{self, File};
use std::{io, path::Path};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The files on which the words and vectors of a text depend.
const SOURCES: [&str; 7] = [
    "model/pieces.tsv",
    "model/table.bin.gz",
    "reading/words.txt",
    "reading/related.txt",
    "reading/thesaurus.tsv",
    "wordnet/words.tsv",
    "wordnet/exceptions.tsv",
];

pub fn compile(out: &Path) -> Result<()> {
    let mut id = Xxh3::new();
    for name in SOURCES {
        let path = format!("resources/{name}");
        println!("cargo::rerun-if-changed={path}");
        id.update(&fs::read(path)?);
    }

    let mut rows = GzDecoder::new(File::open("resources/model/table.bin.gz")?);
    io::copy(&mut rows, &mut File::create(out.join("model-rows.bin"))?)?;

    let pieces = fs::read_to_string("resources/model/pieces.tsv")?;
    let [mut words, mut endings, mut phrases] = [(); 3].map(|()| Vec::new());
    for (row, line) in (0..).zip(pieces.lines()) {
        let (piece, length) = line.split_once('\t').ok_or("a piece has no length")?;
        let length = u64::from(length.parse::<f32>()?.to_bits());
        let (entries, piece) = match piece.strip_prefix("##") {
            Some(ending) => (&mut endings, ending),
            None if piece.contains(' ') => (&mut phrases, piece),
            None => (&mut words, piece),
        };
        entries.push((table::hashed(piece, ' '), row << 32 | length));
    }

    let openings = pieces.lines().filter_map(|line| {
        let mut words = line.split_once('\t')?.0.split(' ');
        let mut key = || words.next().map(|word| xxh3_64(word.as_bytes()));
        Some(pair_filter::ordered(key()?, key()?))
    });
    let openings = pair_filter::build(openings, 1 << 11);
    fs::write(out.join("model-openings.bin"), openings)?;

    let tables = [("words", words), ("endings", endings), ("phrases", phrases)];
    for (name, entries) in tables {
        fs::write(
            out.join(format!("model-{name}.bin")),
            table::lay_out(&entries, 12),
        )?;
    }
    fs::write(out.join("model-id.rs"), format!("{}_u64", id.digest()))?;
    Ok(())
}
