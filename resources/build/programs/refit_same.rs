//! Serves `make eval`, which measures `sts_fit` on top of heads other than the built-in one.
//!
//! The input is JSON: `[pairs, draws]`. A pair is `[a, b, logit, same]`, and a draw lists the places
//! of the pairs to fit on. The output has the scores of all pairs for each draw.

use std::io;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (pairs, draws): (Vec<_>, Vec<_>) = serde_json::from_reader(io::stdin().lock())?;
    let scores = sts::internals::records::refit(&pairs, &draws)?;
    Ok(serde_json::to_writer(io::stdout().lock(), &scores)?)
}
