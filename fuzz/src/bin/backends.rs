//! Vector files of every format, and n-gram shards.
#![no_main]

use sqlite_sts_fuzz::check_import;
use sts::internals::import::{read_ngrams, read_vectors};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check_import(data, read_vectors);
    check_import(data, |source, sink| read_ngrams(source, 1, sink));
    check_import(data, |source, sink| read_ngrams(source, 3, sink));
});
