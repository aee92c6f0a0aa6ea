//! Serves `resources/build/model/`, so that the model is fitted on the very words that it will read.
//!
//! For a line of text it writes the spellings that give its words their vectors. For a line of
//! `a<TAB>b` it writes what the head of `sts_score` sees of the pair. Either has tabs between.

use std::io::{self, BufRead, BufWriter, Write};
use sts::{Measure, score::Scorer, text::Sentence};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut scorer, mut out) = (Scorer::default(), BufWriter::new(io::stdout().lock()));
    for line in io::stdin().lock().lines() {
        let line = line?;
        let mut read = |text| Sentence::plain(text, Scorer::HYPHENS).map(|it| scorer.analyse(&it));
        let fields: Vec<_> = match line.split_once('\t') {
            Some((a, b)) => {
                let (a, b) = (read(a)?, read(b)?);
                scorer
                    .features(&a, &b)
                    .iter()
                    .flatten()
                    .map(f32::to_string)
                    .collect()
            }
            None => {
                let text = read(&line)?;
                scorer.spellings(&text).map(String::from).collect()
            }
        };
        writeln!(out, "{}", fields.join("\t"))?;
    }
    Ok(out.flush()?)
}
