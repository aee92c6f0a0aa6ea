//! The tokeniser and every measure, on two texts with a line break between them.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let middle = data.iter().position(|&byte| byte == b'\n');
    let (a, b) = data.split_at(middle.unwrap_or(data.len() / 2));
    sqlite_sts_fuzz::check_pair(a, b);
    sts::internals::import::NgramCounts::default().add_text(&String::from_utf8_lossy(data));
});
