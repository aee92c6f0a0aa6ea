//! An imported sentence encoder, with a toy model. `tests/packages/` tries a real one.

mod toy;

use crate::host::{Db, utf16};
use serde_json::{Value, json};
use std::fs;
use toy::{Toy, WIDTH};

const TOY: &str = r#"'{"encoder":"toy"}'"#;

fn with_toy(sql: &str) -> Db {
    let db = Db::with(&Toy::new(1).import("{}"));
    db.run(&sql.replace("$toy", TOY));
    db
}

/// A table `t(body)` of so many different sentences, and then one in two languages.
fn with_table(rows: usize) -> Db {
    let db = with_toy("CREATE TABLE t(body)");
    let lines = include_str!("../../resources/model/graded.tsv").lines();
    let texts = std::collections::BTreeSet::from_iter(lines.flat_map(|it| it.split('\t').skip(1)));
    let twins = ["dog drinks water", "Hund trinkt Wasser"];
    for text in texts.iter().cycle().enumerate().take(rows) {
        db.execute(
            "INSERT INTO t VALUES (?2 || ' ' || (?1 % 7))",
            (text.0 as i64, text.1),
        )
        .unwrap();
    }
    twins
        .iter()
        .for_each(|text| _ = db.execute("INSERT INTO t VALUES (?)", [text]).unwrap());
    db
}

fn vector(db: &Db, text: &str, options: &str) -> Vec<f32> {
    let blob: Vec<u8> = db.get(&format!("SELECT sts_embed(?, {options})"), [text]);
    blob.as_chunks()
        .0
        .iter()
        .map(|&it| f32::from_le_bytes(it))
        .collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn sts_embed_gives_unit_vectors() {
    let db = with_toy("");
    for (options, width) in [("NULL", 256), (TOY, WIDTH)] {
        let [a, b, c] = [
            "A dog runs.",
            "<p>A dog is running.</p>",
            "Prices rose sharply",
        ]
        .map(|text| vector(&db, text, options));
        assert_eq!(a.len(), width);
        assert!((dot(&a, &a) - 1.0).abs() < 1e-5 && dot(&a, &b) > dot(&a, &c) + 0.1);
        let none = format!("SELECT sts_embed(NULL, {options}), sts_embed(' ', {options})");
        assert_eq!(db.show(&none), "|");
    }
    db.fails(
        "SELECT sts_embed('a', '{\"k\":1}')",
        [],
        &["argument 2", "'encoder'"],
    );
}

#[test]
fn a_long_text_is_encoded_to_its_end() {
    let (db, start) = (with_toy(""), "the girl peels an orange ".repeat(20));
    let [a, b] =
        ["dog ", "water "].map(|end| vector(&db, &(start.clone() + &end.repeat(100)), TOY));
    assert!(dot(&a, &b) < 0.9 && dot(&a, &vector(&db, "dog dog dog", TOY)) > 0.5);
}

#[test]
fn a_score_is_the_same_through_every_function_and_batch() {
    let db = with_table(60);
    for (method, threshold) in [("score", 0.5), ("same", 0.05)] {
        let options = |threads| json!({"encoder": "toy", "method": method, "exact": true, "threads": threads});
        let pairs = "SELECT a_id, b_id, hex(score) FROM sts_pairs('t', 'body', ?, ?) ORDER BY 1, 2";
        // Each has a connection of its own, so that none finds the vectors of another.
        let [one, three] =
            [1, 3].map(|it| with_table(60).rows(pairs, (threshold, options(it).to_string())));
        let joined = format!(
            "SELECT a.rowid, b.rowid, hex(sts_{method}(b.body, a.body, {TOY})) FROM t a, t b
             WHERE a.rowid < b.rowid AND sts_{method}(a.body, b.body, {TOY}) >= ? ORDER BY 1, 2"
        );
        assert!(one.len() > 5 && one == three && one == db.rows(&joined, [threshold]));
    }
    let why: String = db.get(
        &format!("SELECT sts_explain('dog drinks water', 'Hund trinkt Wasser', {TOY})"),
        [],
    );
    assert!(
        why.contains("sts_score  1.00") && why.contains("cannot account"),
        "{why}"
    );
}

#[test]
fn the_encoder_finds_candidates_that_share_no_word() {
    let db = with_table(700);
    let last = |options: &str| {
        db.show(&format!(
            "SELECT a_id, b_id FROM sts_pairs('t', 'body', NULL, '{options}') WHERE b_id = 702"
        ))
    };
    assert_eq!(last(r#"{"method":"score","encoder":"toy"}"#), "701|702");
    assert_eq!(last(r#"{"method":"score"}"#), "");
    assert_eq!(last(r#"{"encoder":"toy"}"#), "");
    for method in ["search", "score"] {
        db.run(&format!(
            "CREATE VIRTUAL TABLE by_{method} USING sts_index(body, method = {method}, options = {TOY});
             INSERT INTO by_{method}(rowid, body) SELECT rowid, body FROM t WHERE rowid <= 701"
        ));
        assert_eq!(
            db.show(&format!(
                "SELECT rowid FROM by_{method}('Hund trinkt Wasser', 1)"
            )),
            "701"
        );
    }
    let scores =
        format!("SELECT score = sts_score('a girl', body, {TOY}) FROM by_score('a girl', 3)");
    assert_eq!(db.show(&scores), "1 1 1");
}

#[test]
fn an_encoder_never_accounts_for_a_number_a_name_or_a_negation() {
    let (db, start) = (with_toy(""), "I am putting my box on the table");
    let same = |a: &str, b: &str| -> [f64; 2] {
        let [a, b] = [a, b].map(|end| format!("{start} {end}"));
        [TOY, "NULL"].map(|it| db.get(&format!("SELECT sts_same(?, ?, {it})"), [&a, &b]))
    };
    for (a, b) in [
        ("at 5", "at 6"),
        ("at 5", ""),
        ("for Anna", "for Maria"),
        ("for Anna", ""),
        ("and I am smiling", "and I am not smiling"),
        ("on Monday", ""),
    ] {
        let [fused, own] = same(a, b);
        assert!(fused == own && own < 0.8, "{a} | {b}");
    }
    let [fused, own] = same("next to my lantern", "beside my lantern");
    assert!(own < 0.8 && fused > own, "{own} {fused}");
}

#[test]
fn classification_and_topics_use_the_encoder() {
    let db = with_toy(
        "CREATE TABLE kinds(kind, body); INSERT INTO kinds VALUES ('a', 'dog'), ('b', 'water'), ('c', 'orange');
         CREATE TABLE t(body); INSERT INTO t VALUES ('Wasser'), ('Hund'), ('water water'), ('dog dog')",
    );
    let sorted = "SELECT label FROM sts_classify('t', 'body', 'kinds', 'body', 'kind', '{\"encoder\":\"toy\",\"force\":true}')";
    assert_eq!(db.show(sorted), "b a b a");
    let topics: Vec<String> = db.rows(
        &format!("SELECT topic FROM sts_topics('t', 'body', {TOY})"),
        [],
    );
    assert!(
        topics[0] == topics[2] && topics[1] == topics[3] && topics[0] != topics[1],
        "{topics:?}"
    );
}

#[test]
fn an_index_keeps_its_vectors_in_step() {
    for method in ["search", "score"] {
        let db = with_toy(&format!(
            "CREATE VIRTUAL TABLE x USING sts_index(body, method = {method}, options = $toy);
             INSERT INTO x VALUES ('dog'), ('water'), (NULL)"
        ));
        let best = |text: &str| {
            db.rows("SELECT rowid FROM x(?, 1) WHERE score > 0.5", [text])
                .concat()
        };
        let check = "INSERT INTO x(x) VALUES ('integrity-check')";
        db.run("BEGIN; UPDATE x SET body = 'orange' WHERE rowid = 1; INSERT INTO x VALUES ('dog')");
        assert_eq!(best("Hund"), "4");
        db.run(&format!(
            "{check}; ROLLBACK; DELETE FROM x WHERE rowid = 2; {check}"
        ));
        assert_eq!([best("Hund"), best("Wasser")], ["1", ""]);
        assert_eq!(
            db.show("SELECT id, encoder NOT NULL FROM x_stsvectors"),
            "1|1 3|1"
        );

        db.run("UPDATE x_stsvectors SET data = zeroblob(length(data)) WHERE id = 1");
        db.fails(check, [], &["vectors of row 1", "rebuild"]);
        db.run(&Toy::new(2).import("{}"));
        db.fails(
            "SELECT * FROM x('Hund')",
            [],
            &["earlier encoder 'toy'", "rebuild"],
        );
        db.run(&format!(
            "INSERT INTO x(x) VALUES ('rebuild'); {check}; ALTER TABLE x RENAME TO y"
        ));
        assert_eq!(db.show("SELECT rowid FROM y('Hund', 1)"), "1");

        db.run("SELECT * FROM sts_drop('toy'); DELETE FROM y WHERE rowid = 1");
        db.fails(
            "INSERT INTO y VALUES ('dog')",
            [],
            &["unknown encoder 'toy'", "sts_import"],
        );
        db.run("DROP TABLE y");
        assert_eq!(
            db.show("SELECT name FROM sqlite_master WHERE name LIKE 'y%'"),
            ""
        );
    }
}

#[test]
fn prefixes_and_pooling_follow_the_folder() {
    let (db, toy) = (Db::new(), Toy::new(1));
    assert_eq!(
        db.show(&toy.import("{}")),
        "48 dimensions, mean pooling, 32 tokens a passage"
    );
    let expected = vector(&db, "water: dog", TOY);
    let prompts = json!({"prompts": {"query": "water: ", "document": "box: "}}).to_string();
    fs::write(
        toy.file("config_sentence_transformers.json"),
        utf16(&prompts),
    )
    .unwrap();
    assert!(
        db.show(&toy.import("{}"))
            .ends_with("prefixes 'water: ' and 'box: '")
    );
    assert_eq!(vector(&db, "dog", TOY), expected);
    assert!(
        db.show(&toy.import(r#"{"query_prefix":""}"#))
            .ends_with("prefixes '' and 'box: '")
    );
    toy.edit("1_Pooling/config.json", |it| {
        *it = json!({"pooling_mode_cls_token": true})
    });
    assert!(db.show(&toy.import("{}")).contains("CLS pooling"));
}

#[test]
fn a_wrong_folder_is_refused_with_its_cause_and_changes_nothing() {
    let db = with_toy("");
    let state = || {
        db.show(
            "SELECT sum(length(data)), stamp FROM sts_encoders, sts_resources WHERE name = 'toy'",
        )
    };
    let before = state();
    let refuses = |spoil: &dyn Fn(&Toy), cause: &str| {
        let toy = Toy::new(2);
        spoil(&toy);
        db.fails(&toy.import("{}"), [], &[cause]);
        assert_eq!(state(), before);
    };
    db.fails(
        "SELECT * FROM sts_import('encoder', 'toy', 'nowhere')",
        [],
        &["'nowhere': no such folder"],
    );
    refuses(
        &|it| fs::remove_file(it.file("tokenizer.json")).unwrap(),
        "lacks tokenizer.json",
    );
    let weights = fs::read(Toy::new(2).file("model.safetensors")).unwrap();
    for (bytes, cause) in [
        (&weights[..weights.len() / 2], "cut short"),
        (
            b"version https://git-lfs.github.com/spec/v1",
            "Git LFS pointer",
        ),
        (&[255; 64], "not a safetensors file"),
    ] {
        refuses(
            &|it| fs::write(it.file("model.safetensors"), bytes).unwrap(),
            cause,
        );
    }
    let replace = json!({"type": "Replace", "pattern": {"String": "a"}, "content": "aa"});
    let charsmap = json!({"type": "Precompiled", "precompiled_charsmap": "/////w=="});
    for (file, place, value, cause) in [
        (
            "config.json",
            "/model_type",
            json!("mpnet"),
            "model_type is 'mpnet'",
        ),
        (
            "config.json",
            "/hidden_size",
            json!(1 << 30),
            "hidden_size is 1073741824",
        ),
        (
            "config.json",
            "/hidden_size",
            json!(64),
            "does not fit config.json",
        ),
        (
            "config.json",
            "/num_hidden_layers",
            json!(2),
            "layer.1.attention.self.query.weight is missing",
        ),
        (
            "modules.json",
            "/0/type",
            json!("models.Dense"),
            "'Dense' is not supported",
        ),
        (
            "1_Pooling/config.json",
            "",
            json!({"pooling_mode_max_tokens": true}),
            "mean or CLS",
        ),
        (
            "tokenizer.json",
            "/normalizer",
            replace,
            "'Replace' is not supported",
        ),
        (
            "tokenizer.json",
            "/normalizer",
            charsmap,
            "precompiled_charsmap is damaged",
        ),
        (
            "tokenizer.json",
            "/model/vocab/dog",
            json!(4_000_000_000_u32),
            "does not fit",
        ),
        (
            "tokenizer.json",
            "/post_processor/cls/1",
            json!(900_000),
            "no vector for the token",
        ),
    ] {
        refuses(
            &|it| {
                it.edit(file, |json| {
                    *json.pointer_mut(place).unwrap() = value.clone()
                })
            },
            cause,
        );
    }
}

#[test]
fn a_damaged_encoder_gives_an_error_or_a_score() {
    let (db, mut rng) = (with_toy(""), fastrand::Rng::with_seed(7));
    let (score, mut outcomes) = (
        format!("SELECT sts_score('A dog runs', 'Water, in a box', {TOY})"),
        [0; 2],
    );
    let mut attempt = |part: &str, data: Vec<u8>| {
        db.run("BEGIN");
        db.execute(
            "UPDATE sts_encoders SET data = ? WHERE part = ?",
            (data, part),
        )
        .unwrap();
        let found = db.query_row(&score, [], |row| row.get::<_, f64>(0));
        outcomes[usize::from(found.is_ok())] += 1;
        match found {
            Ok(score) => assert!((0.0..=1.0).contains(&score)),
            Err(error) => assert!(
                error.to_string().contains("import it again"),
                "{part}: {error}"
            ),
        }
        db.run("ROLLBACK");
    };
    for part in db.rows("SELECT part FROM sts_encoders", []) {
        let data: Vec<u8> = db.get("SELECT data FROM sts_encoders WHERE part = ?", [&part]);
        attempt(&part, data[..data.len() - 1].to_vec());
        attempt(&part, vec![255; data.len()]);
        attempt(&part, data.iter().map(|_| rng.u8(..)).collect());
    }
    let config: Vec<u8> = db.get("SELECT data FROM sts_encoders WHERE part = 'config'", []);
    let config: Value = serde_json::from_slice(&config).unwrap();
    for key in config.as_object().unwrap().keys() {
        for value in [json!(0), json!(1), json!(24), json!(u64::MAX)] {
            let mut config = config.clone();
            config[key] = value;
            attempt("config", config.to_string().into());
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
