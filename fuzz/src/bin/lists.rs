//! Paraphrase lists, PPDB and stop words.
#![no_main]

use sqlite_sts_fuzz::check_import;
use sts::internals::import::{read_pairs, read_words};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check_import(data, |source, sink| {
        read_pairs(source, &Default::default(), None, sink)
    });
    check_import(data, |source, sink| {
        read_words(source, &Default::default(), None, sink)
    });
});
