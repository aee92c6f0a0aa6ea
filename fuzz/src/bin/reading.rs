//! Markup, dates and documents as the built-in model reads them, and what explains its verdicts.
//!
//! The input is three parts with a NUL between them: two texts, and one that they share.
#![no_main]

use sqlite_sts_fuzz::with_database;

/// So often a text is repeated, to pass the length up to which two are compared whole.
const COPIES: usize = 12;

const RULES: &str = "
    SELECT same BETWEEN 0 AND 1 AND same = sts_same(?2, ?1, ?3),
           score BETWEEN 0 AND 1 AND score = sts_score(?2, ?1, ?3),
           same < 0.5 OR NOT EXISTS (SELECT 1 FROM sts_conflicts(?1, ?2, ?3)),
           sts_explain(?1, ?2, ?3) <> '',
           NOT EXISTS (SELECT 1 FROM sts_sentences(?1) WHERE substr(?1, start, length(sentence)) <> sentence)
    FROM (SELECT sts_same(?1, ?2, ?3) AS same, sts_score(?1, ?2, ?3) AS score LIMIT 1)";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(&data[..data.len().min(1000)]);
    let mut parts = text.split('\0');
    let [a, b, shared] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let document = |own| [own, shared].join("\n").repeat(COPIES);
    with_database(false, |db| {
        for [a, b] in [[a, b], [&document(a), &document(b)]] {
            let options = r#"{"input":"text","stopwords":"default"}"#;
            match db.try_rows(RULES, [a, b, options]) {
                Ok(kept) => assert_eq!(kept, ["1|1|1|1|1"], "{a:?} and {b:?}"),
                Err(error) => assert!(error.to_string().contains("limit"), "{error}"),
            }
        }
    });
});
