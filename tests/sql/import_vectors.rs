//! Importing word vectors.

use crate::host::{Db, gzip, utf16};

fn table(contents: impl AsRef<[u8]>) -> Vec<(String, Vec<f32>)> {
    let db = Db::new();
    db.import("vectors", "r", contents, "{}").unwrap();
    let mut rows = db
        .prepare("SELECT word, vector FROM sts_vectors ORDER BY rowid")
        .unwrap();
    let floats = |bytes: Vec<u8>| {
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&value| f32::from_le_bytes(value))
            .collect()
    };
    rows.query_map([], |row| Ok((row.get(0)?, floats(row.get(1)?))))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn binary(records: &[(&[u8], [f32; 2])], ending: &str) -> Vec<u8> {
    let record = |(word, values): &(&[u8], [f32; 2])| {
        [
            *word,
            b" ",
            values.map(f32::to_le_bytes).as_flattened(),
            ending.as_bytes(),
        ]
        .concat()
    };
    format!("{} 2\n", records.len())
        .bytes()
        .chain(records.iter().flat_map(record))
        .collect()
}

#[test]
fn every_format_gives_the_same_table() {
    let records: [(&[u8], _); 2] = [(b"oak", [0.1, -2e-5]), (b"elm", [0.3, 0.4])];
    let expected =
        records.map(|(word, values)| (String::from_utf8_lossy(word).into_owned(), values.to_vec()));
    let glove = "oak 0.1 -2e-05\nelm 0.3 0.4\n";
    for contents in [
        glove.into(),
        "2 2\noak 0.1 -0.00002 \nelm 0.3 0.4 \n".into(),
        "\u{FEFF}My vectors\r\n\r\nOak\t0.1\t-2E-5\r\nelm  0.3  0.4".into(),
        utf16(&format!("2 2\n{glove}")),
        gzip(glove),
        binary(&records, "\n"),
        binary(&records, ""),
        gzip(binary(&records, "")),
    ] {
        assert_eq!(table(contents), expected);
    }
}

#[test]
fn words_may_hold_spaces_and_numbers() {
    let words = |contents| {
        table(contents)
            .into_iter()
            .map(|(word, values)| format!("{word}/{}", values.len()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        words("oak 0.1 0.2\nbus stop 0.3 0.4\nroute 66 0.5 0.6"),
        ["oak/2", "bus stop/2", "route 66/2"]
    );
    assert_eq!(
        words("route 66 0.5 0.6\n1984 0.1 0.2\n\u{A0} 1 2\n\" 1 2"),
        ["route 66/2", "1984/2", "\u{A0}/2", "\"/2"]
    );
    assert_eq!(words("7 3\noak 2\n"), ["7/1", "oak/1"]);
}

#[test]
fn float_bytes_may_be_spaces_and_newlines() {
    let values = [
        f32::from_le_bytes(*b"\n \n?"),
        f32::from_le_bytes(*b"\0\0 \n"),
    ];
    assert_eq!(
        table(binary(&[(b"oak", values), (b"elm", values)], ""))[1],
        ("elm".into(), values.to_vec())
    );
}

#[test]
fn a_lower_case_spelling_wins_and_otherwise_the_first() {
    let rows = table("Apple 1\napple 2\nAPPLE 3\napple 4\nParis 5\nPARIS 6\n");
    assert_eq!(
        rows,
        [("apple".into(), vec![2.0]), ("paris".into(), vec![5.0])]
    );
}

#[test]
fn a_word_that_was_cut_inside_a_character_is_skipped() {
    let contents = binary(
        &[
            (b"oak", [1.0, 0.0]),
            (b"caf\xC3", [1.0, 0.0]),
            (b"elm", [0.0, 1.0]),
        ],
        "\n",
    );
    assert_eq!(
        Db::new().import("vectors", "r", contents, "{}").unwrap(),
        "2|1|record 2: the word is not UTF-8"
    );
}

#[test]
fn a_bad_file_names_its_line_or_record_and_changes_nothing() {
    let db = Db::new();
    db.import("vectors", "r", "ash 1 2", "{}").unwrap();
    let whole = binary(&[(b"oak", [1.0, 0.0]), (b"elm", [0.0, 1.0])], "");
    db.refuses(
        "vectors",
        &whole[..whole.len() - 3],
        &["record 2", "cut short"],
    );
    db.refuses(
        "vectors",
        &whole[..whole.len() - 12],
        &["record 2", "promises 2"],
    );
    db.refuses(
        "vectors",
        binary(&[(b"oak", [1.0, f32::NAN])], ""),
        &["record 1", "'oak'", "NaN"],
    );
    db.refuses(
        "vectors",
        b"\xBA\x16\x4F\x2F\x0C\0\0\0",
        &["fastText", ".vec"],
    );
    for (contents, parts) in [
        (
            "oak 0.1 0.2\nelm 0.3\n",
            &["line 2", "'elm' has 1 values"][..],
        ),
        (
            "oak 0.1 0.2\nelm 0.3 0.4 0.5\n",
            &["line 2", "'elm' has 3 values"],
        ),
        ("oak 1 2\nelm 3 4 5\n", &["line 2", "'elm'"]),
        ("oak 0.1 0.2\nelm inf 0\n", &["line 2", "'elm'", "inf"]),
        (
            "oak 0.1 0.2\nelm 0,3 0,4\n",
            &["line 2", "value 1 of 'elm'"],
        ),
        ("oak 0.1 0.2 0.3\n", &["line 1", "'oak' has 3 dimensions"]),
        ("3 2\noak 0.1 0.2\n", &["line 2", "promises 3"]),
        ("1 2\noak 0.1 0.2\nelm 0.1 0.2\n", &["more than the 1"]),
        ("1 1000000000\noak 0.1\n", &["line 1", "4096"]),
        ("sofa\tcouch\nrug\tmat\n", &["line 1", "a word and numbers"]),
        ("", &["empty"]),
    ] {
        db.refuses("vectors", contents, parts);
    }
}

#[test]
fn limit_takes_the_first_rows() {
    assert_eq!(
        Db::new()
            .import(
                "vectors",
                "r",
                "9 2\noak 1 2\nelm 3 4\nash 5",
                r#"{"limit":2}"#
            )
            .unwrap(),
        "2|0|"
    );
}

#[test]
fn a_row_whose_word_is_white_space_is_skipped_and_counted() {
    for contents in [
        "2 2\noak 0.1 0.2\n  0.3 0.4\n",
        "2 2\n  0.3 0.4\noak 0.1 0.2\n",
        "\t 0.3 0.4\noak 0.1 0.2\n",
    ] {
        let db = Db::new();
        let report = db.import("vectors", "r", contents, "{}").unwrap();
        assert!(
            report.starts_with("1|1|") && report.contains("blank"),
            "{report}"
        );
        assert_eq!(
            db.show("SELECT word, length(vector) FROM sts_vectors"),
            "oak|8"
        );
    }
}
