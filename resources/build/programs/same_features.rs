//! Serves `resources/build/same/` and the benchmarks. It reads a text, or `a<TAB>b`, from each line.
//!
//! `same_features COMMAND [NETWORK]`, where a file of weights replaces the built-in ones:
//!
//! | Command | Writes |
//! |---|---|
//! | `inputs` | Records of 16 bytes, which `program.py` describes |
//! | `scores` | The score of each pair |
//! | `rewordings` | JSON for each pair: its score, and whether it is minimal if an encoder may raise that |
//! | `gate` | Floats for each pair that the search's gate would judge: its score, then the features |
//! | `vectors` | The pooled vector of each text, in signed bytes |
//! | `groups` | `row kept score` for each row, from 0, that `sts_groups` would let go |
//! | `near` | The same at a threshold of one half |

use std::io::{self, BufRead, BufWriter, Write};
use sts::annotation::Input;
use sts::internals::{describe, gate_case, judge_with, pooled, rewording};
use sts::same::{DEFAULT_THRESHOLD, Judge};
use sts::search::{self, Caller, Corpus, Plan, Side};
use sts::{Comparer, NoStore};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

/// What a record opens. Any other record is one input.
const PAIR: u32 = 1;
const PASSAGE: u32 = 2;
const INPUTS: u32 = 3;

fn write_inputs(judge: &mut Judge, a: &str, b: &str, out: &mut impl Write) -> Result {
    let mut record = |opens: u32, value: f32, key: u64| {
        out.write_all(
            &[
                &opens.to_le_bytes()[..],
                &value.to_le_bytes(),
                &key.to_le_bytes(),
            ]
            .concat(),
        )
    };
    let (score, passages) = describe(judge, a, b)?;
    record(PAIR, score as f32, 0)?;
    for passage in passages {
        record(PASSAGE, passage.is_capped.into(), 0)?;
        for (factor, inputs) in passage.inputs {
            record(INPUTS, factor, 0)?;
            inputs.iter().try_for_each(|it| record(0, it.1, it.0))?;
        }
    }
    Ok(())
}

fn write_groups(judge: Judge, texts: &[String], threshold: f64, out: &mut impl Write) -> Result {
    let (mut corpus, mut lines) = (Corpus::new(judge, Input::Text), Vec::new());
    for (line, text) in texts.iter().enumerate() {
        if corpus.add(text.as_bytes(), 0, Side::Target, &NoStore)? {
            lines.push(line);
        }
    }
    let plan = Plan {
        threshold,
        exact: false,
        threads: 1,
    };
    let mut caller = Caller {
        store: &NoStore,
        tick: &mut |_| Ok(()),
    };
    let order = (0..lines.len() as u32).collect();
    for found in search::duplicates(corpus, order, plan, &mut caller)? {
        let [row, kept] = [found.row, found.kept].map(|row| lines[row as usize]);
        writeln!(out, "{row} {kept} {}", found.score)?;
    }
    Ok(())
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let command = arguments.next().unwrap_or_default();
    let mut judge = match arguments.next() {
        Some(path) => judge_with(&std::fs::read(path)?),
        None => Judge::default(),
    };
    let lines = io::stdin().lock().lines().collect::<io::Result<Vec<_>>>()?;
    let pairs = lines
        .iter()
        .map(|it| it.split_once('\t').unwrap_or((it, "")));
    let mut out = BufWriter::new(io::stdout().lock());
    match command.as_str() {
        "inputs" => {
            for (a, b) in pairs {
                write_inputs(&mut judge, a, b, &mut out)?;
            }
        }
        "scores" => {
            let mut comparer = Comparer::new(judge);
            for (a, b) in pairs {
                writeln!(out, "{}", comparer.score(a, b)?)?;
            }
        }
        "rewordings" => {
            for (a, b) in pairs {
                let (score, is_minimal) = rewording(&mut judge, a, b)?;
                writeln!(out, "{}", serde_json::json!([score, is_minimal]))?;
            }
        }
        "gate" => {
            for (a, b) in pairs {
                if let Some((score, features)) = gate_case(&mut judge, a, b)? {
                    out.write_all(&(score as f32).to_ne_bytes())?;
                    out.write_all(bytemuck::cast_slice(&features))?;
                }
            }
        }
        "vectors" => {
            for text in &lines {
                out.write_all(bytemuck::cast_slice(&pooled(&mut judge, text)?))?;
            }
        }
        "groups" => write_groups(judge, &lines, DEFAULT_THRESHOLD, &mut out)?,
        "near" => write_groups(judge, &lines, 0.5, &mut out)?,
        _ => {
            return Err(
                "the commands are inputs, scores, rewordings, gate, vectors, groups and near"
                    .into(),
            );
        }
    }
    Ok(out.flush()?)
}
