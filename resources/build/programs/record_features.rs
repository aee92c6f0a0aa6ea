//! Serves `resources/build/records/`, so that the networks of the method `record` are fitted on the
//! very features that they will see.
//!
//! Its argument is a file of weights. Each line of input is `[a, b]`, two tables as JSON arrays of
//! rows, of which `b` may be empty. For each it writes the number of candidate pairs and then their
//! features, all as little-endian floats. With no argument, it lists the features.

use std::io::{self, BufRead, BufWriter, Write};
use sts::internals::records::{SIGNS, candidates};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    let Some(path) = std::env::args().nth(1) else {
        return Ok(serde_json::to_writer(out, &SIGNS)?);
    };
    let weights = std::fs::read_to_string(path)?;
    for line in io::stdin().lock().lines() {
        let [a, b]: [Vec<Vec<String>>; 2] = serde_json::from_str(&line?)?;
        let pairs = candidates(&weights, &a, &b)?;
        out.write_all(&(pairs.len() as f32).to_le_bytes())?;
        for value in pairs.into_iter().flatten() {
            out.write_all(&value.to_le_bytes())?;
        }
    }
    Ok(out.flush()?)
}
