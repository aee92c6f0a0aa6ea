//! Paraphrase lists, PPDB and stop words.
#![no_main]

use sqlite_sts_fuzz::check_import;
use sts::internals::import::{read_paraphrases, read_stopwords};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check_import(data, |source, sink| {
        read_paraphrases(source, &Default::default(), sink)
    });
    check_import(data, |source, sink| {
        read_stopwords(source, &Default::default(), sink)
    });
});
