//! Cargo's build script: compiles the plain files under `resources/` into tables that the
//! library reads in place, with no parsing at start.

mod lexicon;
mod model;
#[path = "../../../src/text/table/pair_filter.rs"]
mod pair_filter;
#[path = "../../../src/text/table/perfect_hash.rs"]
mod perfect_hash;
mod swaps;
mod table;
mod wordnet;

use std::{env, error::Error, path::PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    model::compile(&out)?;
    lexicon::compile(&out)?;
    swaps::compile(&out)?;
    wordnet::compile(&out)?;
    Ok(())
}
