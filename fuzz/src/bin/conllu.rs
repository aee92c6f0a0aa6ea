//! CoNLL-U, and what `sts_annotate` makes of it.
#![no_main]

use sts::internals::annotation::{read_conllu, sentence, to_json};
use sts::text::Hyphens;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match read_conllu(&String::from_utf8_lossy(data)) {
        Ok(read) => {
            let json = to_json(&read);
            sentence(&json, Hyphens::Keep).expect("our own JSON can be read");
            sqlite_sts_fuzz::check_pair(json.as_bytes(), include_bytes!("../../seeds/json/native"));
        }
        Err(error) => sqlite_sts_fuzz::check_error(&error),
    }
});
