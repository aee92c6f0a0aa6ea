//! Importing paraphrases and stop words.

use crate::host::{Db, gzip, utf16};

#[test]
fn a_pair_list_reads_the_same_however_it_was_saved() {
    let clean = "sofa\tcouch\ncafé\tbistro\n";
    let texts = [
        "sofa,couch\r\ncafé,bistro",
        "sofa,couch\rcafé,bistro\r",
        "\u{FEFF}Sofa ; COUCH\n\n;\ncafe\u{301};bistro;;\n",
        "sofa   couch\ncafé bistro\n",
        "sofa|couch\ncafé|bistro\n",
        "\"sofa\", \"couch\"\n\"café\",\"bistro\"\n",
        "My synonyms, spring\n\nWord 1\tWord 2\nsofa\tcouch\ncafé\tbistro\ncouch\tsofa\n",
        "sep=;\nterm;synonym\n# furniture; seats\nsofa;couch\ncafé;bistro\n",
        "Synonym list,,\n,a,b\n,sofa,couch\n,café,bistro\n",
    ];
    for contents in texts
        .map(|text| text.as_bytes().to_vec())
        .into_iter()
        .chain([clean.into(), utf16(clean), gzip(utf16(clean))])
    {
        let db = Db::new();
        let report = db.import("paraphrases", "r", &contents, "{}").unwrap();
        assert_eq!(
            db.show("SELECT a, b FROM sts_paraphrases ORDER BY rowid"),
            "sofa|couch café|bistro",
            "{report}"
        );
    }
}

#[test]
fn the_note_gives_the_first_skipped_line_and_options_steer_the_reader() {
    let import = |contents, options| {
        Db::new()
            .import("paraphrases", "r", contents, options)
            .unwrap()
    };
    assert_eq!(
        import("a1,b1\n\"a2,b2\na3,b3\nx,y,z\n", "{}"),
        "2|2|line 2: expected 2 columns, found 1"
    );
    assert_eq!(
        import("word,term\nsofa,couch\n", r#"{"header":false}"#),
        "2|0|"
    );
    assert!(import("old,new\nsofa,couch\n", r#"{"header":true}"#).starts_with("1|1|line 1"));
    assert_eq!(import("a1,b1\na2,b2\n", r#"{"limit":1}"#), "1|0|");
}

#[test]
fn further_columns_are_refused_until_the_user_chooses() {
    let (db, contents) = (
        Db::new(),
        "id,term,synonym,note\n1,sofa,couch,seats\n2,cab,taxi,x\n3,rug,,x\n",
    );
    db.refuses(
        "paraphrases",
        contents,
        &["found 4", r#"{"columns":[1,2]}"#],
    );
    db.import("paraphrases", "r", contents, r#"{"columns":[2,3]}"#)
        .unwrap();
    db.import("stopwords", "r", contents, r#"{"columns":[2]}"#)
        .unwrap();
    assert_eq!(
        db.show("SELECT a, b FROM sts_paraphrases ORDER BY a"),
        "cab|taxi sofa|couch"
    );
    assert_eq!(
        db.show("SELECT word FROM sts_stopwords ORDER BY 1"),
        "cab rug sofa"
    );
}

#[test]
fn ppdb_leaves_out_slots_and_exclusions() {
    let db = Db::new();
    let rules = "[NN] ||| sofa ||| couch ||| p(e|f)=1.2 ||| 0-0\n\
                 [JJ] ||| hot ||| cold ||| PPDB2.0Score=3 ||| 0-0 ||| Exclusion\n\
                 [NP] ||| [NN,1] 's lid ||| the lid of [NN,1] ||| Abstract=0 ||| 0-3 ||| Equivalence\n\
                 [NN] ||| cab ||| taxi ||| MVLSASim=NA ||| 0-0 ||| Equivalence\n";
    assert_eq!(
        db.import("paraphrases", "r", rules, "{}").unwrap(),
        "2|2|line 2: labelled Exclusion"
    );
    assert_eq!(
        db.show("SELECT a, b FROM sts_paraphrases ORDER BY a"),
        "cab|taxi sofa|couch"
    );
    db.refuses(
        "paraphrases",
        format!("{rules}[NN] ||| rug ||| ma"),
        &["line 5", "cut short"],
    );
}

#[test]
fn stop_words_come_one_to_a_line_or_all_on_one() {
    for contents in [
        "a\nÉte\n".into(),
        "My stop words\r\n\r\nA\r\néte \r\n".into(),
        "word\na\néte".into(),
        "a, éte".into(),
        utf16("a,\néte,"),
    ] {
        let db = Db::new();
        db.import("stopwords", "r", contents, "{}").unwrap();
        assert_eq!(
            db.show("SELECT word FROM sts_stopwords ORDER BY word"),
            "a éte"
        );
    }
}

/// What a file of this kind stores, in order.
#[track_caller]
fn stored(kind: &str, contents: &str, options: &str) -> String {
    let db = Db::new();
    db.import(kind, "r", contents, options).unwrap();
    let rows = db.rows(&format!("SELECT * FROM sts_{kind} ORDER BY rowid"), []);
    let rows: Vec<_> = rows.iter().map(|row| &row["r|".len()..]).collect();
    rows.join(", ")
}

#[test]
fn solr_synonyms_give_their_pairs() {
    let three = "sofa|couch, sofa|settee, couch|settee";
    for (contents, options, pairs) in [
        ("sofa, couch, settee", "{}", three),
        ("sofa,couch,settee", r#"{"format":"solr"}"#, three),
        ("#seats\nSofa, couch, settee # not bench\n#\n", "{}", three),
        ("telly => television", "{}", "telly|television"),
        (
            "#---\ntv, goggle box=>telly\nc#, c sharp",
            "{}",
            "tv|telly, goggle box|telly, c#|c sharp",
        ),
        (
            "# units\ngb,gib,gig\nmb,meg",
            "{}",
            "gb|gib, gb|gig, gib|gig, mb|meg",
        ),
        ("sofa|1.0, couch|0.8, settee|2", "{}", three),
        ("sofa, couch|0.8", "{}", "sofa|couch"),
        ("tv => telly|.5, a|b", "{}", "tv|telly, tv|a|b"),
        (r"tv => x\|2", "{}", "tv|x|2"),
        ("dozen|12\nhalf|0.5", "{}", "dozen|12, half|0.5"),
        (r"1\,000 => grand", "{}", "1,000|grand"),
        (
            "=>,arrow\n#tag,label\n#,number",
            "{}",
            "=>|arrow, #tag|label, #|number",
        ),
        (
            "top up,add money to\na b c d e f g,h",
            "{}",
            "top up|add money to",
        ),
    ] {
        assert_eq!(stored("paraphrases", contents, options), pairs);
        assert_eq!(stored("distinctions", contents, options), pairs);
    }
    let late: String = (0..300).map(|i| format!("a{i}, b{i}\n")).collect();
    assert!(stored("paraphrases", &(late + "x, y => z"), "{}").ends_with("b299, x|z, y|z"));
    for table in [
        "1, sofa, couch\n2, cab, taxi",
        "term, synonym, note\nsofa, couch, seats",
        "sofa,couch,seats",
    ] {
        Db::new().refuses("paraphrases", table, &["found 3", "columns", "solr"]);
    }
}

#[test]
fn comments_in_a_stop_list_give_no_words() {
    for contents in [
        " | An English list | with bars\n\nI    | subject, always in upper case\nme\n  | us\nours our\n",
        "| Pronouns\ni\nme |object\nours\nour",
        "| Pronouns, in columns\ni    me  | singular\nours\tour | plural",
        "#\n#---\n# pronouns\ni\nme\nours\nour\n",
        "# pronouns\ni, me, ours, our\n",
        "i | me | ours | our",
    ] {
        assert_eq!(stored("stopwords", contents, "{}"), "i, me, ours, our");
    }
    assert_eq!(
        stored("stopwords", "i|subject\nme my", r#"{"format":"snowball"}"#),
        "i, me, my"
    );
    Db::new().refuses("stopwords", "1 | the\n2 | an", &["columns"]);
    for json in [
        r#"["a","about"]"#,
        "[\n  'a',\n  'about'\n]",
        r#"{"a": ["b"]}"#,
    ] {
        Db::new().refuses("stopwords", json, &["JSON"]);
        Db::new().refuses("paraphrases", json, &["JSON"]);
    }
}

#[test]
fn a_failed_import_names_the_cause_and_changes_nothing() {
    let db = Db::new();
    db.fails(
        "SELECT * FROM sts_import('paraphrases', 'r', 'no/such.txt')",
        [],
        &["'no/such.txt'", "No such file"],
    );
    db.fails(
        "SELECT * FROM sts_import('synonyms', 'r', 'x')",
        [],
        &["argument 1", "'paraphrases'"],
    );
    db.fails(
        r#"SELECT * FROM sts_import('vectors', 'r', 'x', '{"limt":1}')"#,
        [],
        &["argument 4", "'limit'"],
    );
    db.import("paraphrases", "r", "", "{}").unwrap_err();
    assert_eq!(db.show("SELECT count(*) FROM sqlite_master"), "0");

    db.import("paraphrases", "r", "sofa,couch", "{}").unwrap();
    let long: String = (0..20_000).map(|i| format!("a{i},b{i}\n")).collect();
    db.refuses(
        "paraphrases",
        &gzip(&long)[..50_000],
        &["line ", "cut short"],
    );
    db.refuses(
        "paraphrases",
        b"rug,mat\ncaf\xE9,bistro\n",
        &["line 2", "UTF-8"],
    );
    db.refuses("paraphrases", "\n\n", &["empty"]);
    db.refuses(
        "paraphrases",
        "oak 0.1 0.2\nelm 0.3 0.4\n",
        &["line 1", "expected 2 columns, found 3"],
    );
    db.refuses(
        "stopwords",
        "sofa\tcouch\nrug\tmat\n",
        &["line 1", "expected 1 column"],
    );
    db.refuses("stopwords", b"PK\x03\x04\0\0", &["a zip file", "unzip it"]);
    db.refuses("stopwords", b"a\n\0\0", &["not a text file"]);
}
