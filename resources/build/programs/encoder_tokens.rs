//! Serves the benchmarks. `encoder_tokens FOLDER` writes the token ids of each line that it reads.

use std::io::{self, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("name a model's folder")?;
    let input = io::read_to_string(io::stdin())?;
    let texts = Vec::from_iter(input.split_terminator('\n'));
    for ids in sts::internals::token_ids(folder.as_ref(), &texts)? {
        writeln!(io::stdout(), "{ids:?}")?;
    }
    Ok(())
}
