//! Serves `resources/build/same/`, so that the head is fitted on the very features that it will see.
//!
//! Reads lines of `a<TAB>b`. For each it writes little-endian floats: the score, the ceiling or 1, and
//! the features, which are NaN where the head is not asked. With `--vectors` it writes the pooled
//! vector of `a` instead, and with `--names` the name of each feature on a line.

use std::io::{self, BufRead, BufWriter, Write};
use sts::Measure;
use sts::same::{INPUTS, Judge, feature_names};
use sts::text::Sentence;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let has = |flag| std::env::args().any(|argument| argument == flag);
    let (mut judge, mut out) = (Judge::default(), BufWriter::new(io::stdout().lock()));
    if has("--names") {
        return Ok(feature_names().try_for_each(|name| writeln!(out, "{name}"))?);
    }
    let wants_vectors = has("--vectors");
    for line in io::stdin().lock().lines() {
        let line = line?;
        let (a, b) = line.split_once('\t').unwrap_or((&line, ""));
        let a = Sentence::plain(a, Judge::HYPHENS)?;
        let b = Sentence::plain(b, Judge::HYPHENS)?;
        let (x, y) = (judge.prepare(&a), judge.prepare(&b));
        let row: Vec<f32> = if wants_vectors {
            let components = x.text.pooled().components();
            components.iter().map(|&x| x.into()).collect()
        } else {
            let verdict = [judge.score(&x, &y), judge.ceiling(&x, &y).unwrap_or(1.0)];
            let features = judge.inputs(&x, &y).unwrap_or([f32::NAN; INPUTS]);
            verdict
                .iter()
                .map(|&it| it as f32)
                .chain(features)
                .collect()
        };
        row.iter()
            .try_for_each(|x| out.write_all(&x.to_le_bytes()))?;
    }
    Ok(out.flush()?)
}
