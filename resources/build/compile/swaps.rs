//! Compiles `resources/same/swaps.txt`. `src/measures/same/linker/swaps.rs` describes and reads the result.

use crate::{Result, pair_filter, perfect_hash};
use std::{collections::BTreeMap, fs, path::Path};
use xxhash_rust::xxh3::xxh3_64;

const PATH: &str = "resources/same/swaps.txt";

pub fn compile(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={PATH}");
    let (text, mut grades) = (fs::read_to_string(PATH)?, BTreeMap::new());
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let (word, partners) = line.split_once(": ").ok_or("a swap has no colon")?;
        for partner in partners.split(' ') {
            let (partner, grade) = partner.strip_prefix('~').map_or((partner, 2), |it| (it, 1));
            let key = xxh3_64(word.as_bytes()) ^ xxh3_64(partner.as_bytes());
            grades.insert(key, grade);
        }
    }
    // The exclusive or of two keys is all that either table needs of them.
    let pairs = (grades.keys()).map(|&key| pair_filter::unordered(key as u32, 0));
    let filter = pair_filter::build(pairs, 1 << 12);
    fs::write(out.join("swaps-filter.bin"), filter)?;
    let grades: Vec<_> = grades.into_iter().collect();
    Ok(fs::write(
        out.join("swaps.bin"),
        perfect_hash::table(&grades, 8),
    )?)
}
