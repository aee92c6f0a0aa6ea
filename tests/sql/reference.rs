//! The published measures against reference scores, human links and the papers' figures.

use crate::host::{Db, data};
use serde_json::{Value, json};
use std::{fs, io::Read, path::Path};

const PPDB: &str = r#"{"paraphrases":"ppdb"}"#;

fn unzip(path: &Path) -> String {
    let mut text = String::new();
    flate2::read::MultiGzDecoder::new(fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text
}

/// The table `pairs`, with the reference's score in each of its columns, and one resource.
fn load(data: &Path, kind: &str, name: &str, file: &str) -> Db {
    let db = Db::with(
        "CREATE TABLE pairs(name, pair, gold REAL, ppdb REAL, wordnet REAL, none REAL, glove REAL, glove_iac REAL, a, b)",
    );
    let mut texts = Vec::new();
    for line in fs::read_to_string(data.join("reference_scores.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let row: Vec<_> = line.split('\t').collect();
        if row[1] == "1" {
            texts = fs::read_to_string(data.join(format!("sts/{}.tsv", row[0])))
                .unwrap()
                .lines()
                .map(String::from)
                .collect();
        }
        let pair = texts[row[1].parse::<usize>().unwrap() - 1]
            .split('\t')
            .skip(1);
        db.execute(
            "INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            rusqlite::params_from_iter(row.into_iter().chain(pair)),
        )
        .unwrap();
    }
    db.rows(
        "SELECT * FROM sts_import(?, ?, ?)",
        (kind, name, data.join("lexicon").join(file).to_str()),
    );
    db
}

fn with_ppdb(data: &Path) -> Db {
    load(data, "paraphrases", "ppdb", "ppdb-xxxl-lexical-pairs.txt")
}

#[track_caller]
fn assert_agrees(db: &Db, column: &str, score: &str) {
    // Only a true comparison agrees, so a NULL on either side differs.
    let differing = db.rows(&format!("SELECT name, pair, {column}, {score}, a, b FROM pairs WHERE (abs({column} - {score}) <= 1e-4) IS NOT 1"), []);
    assert!(db.get::<u32>("SELECT count(*) FROM pairs", []) > 10_000);
    assert!(differing.is_empty(), "{column}:\n{}", differing.join("\n"));
}

#[test]
fn alignment_scores_agree_with_the_reference() {
    let Some(data) = data() else { return };
    let db = with_ppdb(&data);
    assert_agrees(&db, "ppdb", &format!("sts_align(a, b, '{PPDB}')"));
    assert_agrees(&db, "wordnet", "sts_align(a, b)");
    assert_agrees(&db, "none", r#"sts_align(a, b, '{"paraphrases":[]}')"#);
}

#[test]
fn compositional_scores_agree_with_the_reference() {
    let Some(data) = data() else { return };
    let db = load(&data, "vectors", "glove", "glove.6B.100d.top50k.txt.gz");
    assert_agrees(
        &db,
        "glove",
        r#"sts_iac(a, b, 'glove', '{"importance":false}')"#,
    );
    assert_agrees(&db, "glove_iac", "sts_iac(a, b, 'glove')");
}

#[test]
fn alignment_reaches_the_papers_2014_figures() {
    let Some(data) = data() else { return };
    let db = with_ppdb(&data);
    db.run("DELETE FROM pairs WHERE name NOT GLOB '2014*'; CREATE TABLE parsed(name, gold, a, b)");
    for name in db.rows("SELECT DISTINCT name FROM pairs", []) {
        for line in unzip(&data.join(format!("annotated/spacy-{name}.jsonl.gz"))).lines() {
            db.execute(
                "INSERT INTO parsed VALUES (?1, ?2 ->> 'gold', ?2 -> 'a', ?2 -> 'b')",
                [&name, line],
            )
            .unwrap();
        }
    }
    let weighted = |table: &str, options: &str| -> f64 {
        let sets = format!(
            "SELECT count(*) AS n, sts_pearson(gold, sts_align(a, b, {options})) AS r FROM {table} GROUP BY name"
        );
        db.get(&format!("SELECT sum(n * r) / sum(n) FROM ({sets})"), [])
    };
    let run_2 = format!(
        r#"iif(name = '2014-OnWN', '{{"paraphrases":"ppdb","stopwords":["english","glosses"]}}', '{PPDB}')"#
    );
    for table in ["pairs", "parsed"] {
        assert!(weighted(table, &format!("'{PPDB}'")) >= 0.7337);
        assert!(weighted(table, &run_2) >= 0.7610);
    }
    assert!(weighted("pairs", "'{}'") >= 0.730);
    assert!(db.get::<bool>(
        "SELECT min(sts_align(a, b) = sts_align(sts_annotate(a), sts_annotate(b))) FROM parsed",
        []
    ));
}

#[test]
fn links_match_those_of_human_annotators() {
    let Some(data) = data() else { return };
    let db = with_ppdb(&data);
    let pairs: Vec<Value> =
        serde_json::from_slice(&fs::read(data.join("annotated/msr-rte-dev-links.json")).unwrap())
            .unwrap();
    let (mut right, mut total) = (0, 0);
    for pair in pairs {
        let [a, b] = ["source", "target"].map(|side| {
            let words = pair[side].as_str().unwrap().split_whitespace();
            json!({"tokens": words.map(|word| json!({"word": word})).collect::<Vec<_>>()})
                .to_string()
        });
        let [in_a, in_b] =
            [&a, &b].map(|text| db.rows("SELECT a_index FROM sts_alignment(?, '')", [text]));
        let is_content = |link: &&str| {
            link.split_once('-')
                .is_some_and(|(i, j)| in_a.contains(&i.into()) && in_b.contains(&j.into()))
        };
        let sure: Vec<_> = pair["sureAlign"]
            .as_str()
            .unwrap()
            .split_whitespace()
            .filter(is_content)
            .collect();
        let ours = db.rows("SELECT a_index || '-' || b_index FROM sts_alignment(?, ?, ?) WHERE content AND stage NOT NULL", [&a, &b, PPDB]);
        right += ours
            .iter()
            .filter(|link| sure.contains(&link.as_str()))
            .count();
        total += ours.len() + sure.len();
    }
    let f1 = 2.0 * right as f64 / total as f64;
    println!("F1 {f1:.4}");
    assert!(f1 >= 0.885, "{f1}");
}

#[test]
fn every_sentence_of_a_treebank_reads_back_as_its_text() {
    let Some(data) = data() else { return };
    let (db, treebank) = (
        Db::new(),
        unzip(&data.join("annotated/en_ewt-ud-dev.conllu.gz")),
    );
    for sentence in treebank.trim().split("\n\n") {
        let text = sentence
            .lines()
            .find_map(|line| line.strip_prefix("# text = "))
            .unwrap();
        assert_eq!(
            db.get::<f64>(
                "SELECT sts_align(sts_annotate(?, 'conllu'), ?)",
                [sentence, text]
            ),
            1.0,
            "{text}"
        );
    }
}
