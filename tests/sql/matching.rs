//! `sts_match`, and the method `record` in every function that reads a table.

mod kinds;

use crate::deduplication::{table_of, tickets};
use crate::host::Db;
use serde_json::{Value, json};

/// The columns of the tables that [`two_tables`] and [`catalogues`] make.
pub const COLUMNS: &str = r#"'["name","maker","price"]'"#;

/// `a` and `b`, from rows of up to three cells parted by `|`.
fn two_tables(a: &[&str], b: &[&str]) -> Db {
    let db = Db::with("CREATE TABLE a(name, maker, price); CREATE TABLE b(name, maker, price)");
    for (table, rows) in [("a", a), ("b", b)] {
        let sql = format!("INSERT INTO {table} VALUES (?, ?, ?)");
        for row in rows {
            let mut cells = row.split('|');
            db.execute(&sql, [(); 3].map(|()| cells.next())).unwrap();
        }
    }
    db
}

/// Row n of `a` and row n of `b` are one product, written in two ways. Neighbours are relatives.
pub fn catalogues(count: usize) -> Db {
    let mut random = fastrand::Rng::with_seed(1);
    let makers = [
        "Halden", "Orrin", "Tessel", "Norvik", "Brandt", "Kestrel", "Pelham",
    ];
    let kinds = [
        "laser printer",
        "desk lamp",
        "label maker",
        "paper shredder",
        "monitor arm",
    ];
    let (mut a, mut b) = (Vec::new(), Vec::new());
    for n in 0..count {
        let (maker, kind) = (makers[n / 3 % 7], kinds[n / 3 % 5]);
        let (code, price) = (1000 + n / 3 * 10 + n % 3, random.u32(10..400));
        a.push(format!("{maker} {kind} LX-{code}|{maker}|{price}.99"));
        b.push(format!(
            "LX{code} {kind} by {maker}||${}.50",
            price * 9 / 10
        ));
    }
    let [a, b] = [&a, &b].map(|rows| Vec::from_iter(rows.iter().map(String::as_str)));
    two_tables(&a, &b)
}

fn links(db: &Db, options: Value) -> String {
    let sql = format!(
        "SELECT a_id || '>' || ifnull(b_id, '') FROM sts_match('a', {COLUMNS}, 'b', {COLUMNS}, NULL, ?)"
    );
    db.rows(&sql, [options.to_string()]).join(" ")
}

/// Whether a row finds `partner`, and not the `others`, in tables that hold nothing else.
#[track_caller]
fn assert_picks(row: &str, partner: &str, others: &[&str]) {
    let db = two_tables(&[row], &[&[partner], others].concat());
    assert_eq!(links(&db, json!({"k": 5})), "1>1", "{row}");
}

#[test]
fn every_row_comes_with_its_partner_or_with_null() {
    let db = two_tables(
        &[
            "Lumo desk lamp DL-200",
            "",
            "Veld garden hose",
            "LUMO DESK LAMP DL-200",
        ],
        &["Marlow whiteboard", "lumo desk lamp dl-200"],
    );
    assert_eq!(
        db.rows(
            "SELECT a_id, b_id, score, a_text, b_text FROM sts_match('a', 'name', 'b', 'name')",
            []
        ),
        [
            "1|2|1|Lumo desk lamp DL-200|lumo desk lamp dl-200",
            "2||||",
            "3|||Veld garden hose|",
            "4|2|1|LUMO DESK LAMP DL-200|lumo desk lamp dl-200",
        ]
    );
    db.run("DELETE FROM b");
    assert_eq!(links(&db, json!({})), "1> 2> 3> 4>");
    assert_eq!(
        db.show("SELECT * FROM sts_match('b', 'name', 'a', 'name')"),
        ""
    );
}

#[test]
fn the_partners_are_the_best_of_the_join_for_every_method() {
    let db = table_of(tickets(150));
    db.run(
        "CREATE TABLE q AS SELECT body FROM t WHERE rowid <= 40; DELETE FROM t WHERE rowid <= 40",
    );
    for method in ["same", "score", "align", "iac", "record"] {
        let options = json!({"method": method, "exact": method != "record"}).to_string();
        let best = "SELECT a_id, b_id, score FROM (
              SELECT *, row_number() OVER (PARTITION BY a_id ORDER BY score DESC, b_id) AS rank
              FROM sts_join('q', 'body', 't', 'body', 0.1, ?)) WHERE rank <= 2";
        let matched = "SELECT a_id, b_id, score
            FROM sts_match('q', 'body', 't', 'body', 0.1, json_set(?, '$.k', 2)) WHERE b_id";
        let best = db.rows(best, [&options]);
        assert!(best.len() > 3, "{method}");
        assert_eq!(db.rows(matched, [&options]), best, "{method}");
    }
}

#[test]
fn one_to_one_gives_each_row_of_b_to_its_best_claimant() {
    let db = two_tables(
        &["red oak garden bench seat", "red oak garden bench"],
        &["red oak garden bench", "oak garden"],
    );
    let links = |options: Value| {
        let sql = "SELECT a_id || '>' || ifnull(b_id, '') FROM sts_match('a', 'name', 'b', 'name', 0.3, json_set(?, '$.method', 'align'))";
        db.rows(sql, [options.to_string()]).join(" ")
    };
    assert_eq!(links(json!({})), "1>1 2>1");
    assert_eq!(links(json!({"k": 2})), "1>1 1>2 2>1 2>2");
    assert_eq!(links(json!({"one_to_one": true})), "1>2 2>1");
    assert_eq!(links(json!({"one_to_one": true, "k": 2})), "1> 2>1 2>2");
}

#[test]
fn equal_rows_share_out_their_partners() {
    let db = two_tables(&["Lumo lamp"; 50], &["LUMO LAMP"; 49]);
    let expected: Vec<_> = (1..50).map(|n| format!("{n}>{n}")).collect();
    for method in ["record", "same"] {
        assert_eq!(
            links(&db, json!({"one_to_one": true, "method": method})),
            expected.join(" ") + " 50>"
        );
    }
}

#[test]
fn a_rare_code_outweighs_common_words_however_it_is_written() {
    assert_picks(
        "Norvik black label tape 010-10823-03",
        "NORVIK 0101082303 tape",
        &["Norvik black label tape 010-10824-07"],
    );
    assert_picks(
        "Halden LP-2140 laser printer",
        "halden lp2140",
        &["Halden LP-2160 laser printer"],
    );
    assert_picks(
        "Inkwell Studio v4",
        "Inkwell Studio version 4.0",
        &["Inkwell Studio v5"],
    );
}

#[test]
fn names_are_known_in_their_usual_short_forms() {
    assert_picks(
        "Varga & Lind Manufacturing Limited",
        "Varga and Lind Mfg. Ltd",
        &["Varga & Lind Logistics Limited"],
    );
    assert_picks("Pellam.com, Inc.", "Pellam", &["Pelican Foods, Inc."]);
    assert_picks("Café Zoë", "Cafe Zoe", &["Cafe Milo"]);
    assert_picks(
        "210 North Alder Street, Apt 4",
        "210 N Alder St #4",
        &["212 N Alder St #4", "210 S Alder St #4"],
    );
}

#[test]
fn a_blank_is_no_disagreement_and_a_value_may_sit_in_another_column() {
    assert_picks(
        "Ranger trail boots|Tessel|89.00",
        "Ranger trail boots||",
        &["Ranger trail boots|Brandt|39.00"],
    );
    assert_picks(
        "Ranger trail boots|Tessel|89.00",
        "Ranger trail boots|N/A|null",
        &["Ranger trail boots|Brandt|39.00"],
    );
    assert_picks(
        "Ranger trail boots|Tessel|89.00",
        "Tessel Ranger trail boots||89.00",
        &["Summit trail sandals|Tessel|89.00"],
    );
}

#[test]
fn prices_are_numbers() {
    for [own, far, near] in [["199.99", "19.99", "$201.50"], ["199", "1990", "201"]] {
        let [own, far, near] = [own, far, near].map(|price| format!("Oak bench|Marlow|{price}"));
        assert!(
            links(&two_tables(&[&own], &[&far, &near]), json!({})) == "1>2",
            "{own}"
        );
    }
}

#[test]
fn copies_within_a_table_are_not_each_others_rivals() {
    let db = catalogues(60);
    db.run(
        "CREATE TABLE t AS SELECT rowid AS thing, * FROM a UNION ALL SELECT rowid, * FROM b
         UNION ALL SELECT rowid, replace(name, '-', ' ') || ' new', NULL, price FROM a",
    );
    let groups = format!(
        r#"SELECT count(*), sum(things = 1 AND size = 3) FROM (
             SELECT count(DISTINCT thing) AS things, size
             FROM sts_groups('t', {COLUMNS}, NULL, '{{"method":"record"}}') JOIN t ON t.rowid = id GROUP BY kept_id)"#
    );
    assert_eq!(db.show(&groups), "60|60");
    let count = |function| {
        db.show(&format!(
            r#"SELECT count(*) FROM {function}('t', {COLUMNS}, NULL, '{{"method":"record"}}')"#
        ))
    };
    assert_eq!(
        [count("sts_duplicates"), count("sts_pairs")],
        ["120", "180"]
    );
}

#[test]
fn more_copies_than_a_shortlist_holds_make_one_group() {
    let spaced = |n: usize| {
        format!(
            "Halden laser printer LP{}2140{}",
            ["", "-", " "][n % 3],
            "!".repeat(n / 3)
        )
    };
    let db = table_of((0..40).map(spaced).chain(["Lumo desk lamp".into()]));
    let sizes = r#"SELECT size FROM sts_groups('t', 'body', NULL, '{"method":"record"}') WHERE id = kept_id"#;
    assert_eq!(db.show(sizes), "40 1");
}

#[test]
fn scores_depend_on_neither_threads_nor_k_nor_which_table_is_first() {
    let db = catalogues(600);
    let scores = |keys: &str, [a, b]: [&str; 2], options: Value| {
        let sql = format!(
            "SELECT {keys}, round(score, 4) FROM sts_match('{a}', {COLUMNS}, '{b}', {COLUMNS}, 0.4, ?) ORDER BY 1, 2"
        );
        db.rows(&sql, [options.to_string()])
    };
    let expected = scores("a_id, b_id", ["a", "b"], json!({"threads": 1}));
    assert!(
        (1..=600)
            .zip(&expected)
            .all(|(n, row)| row.starts_with(&format!("{n}|{n}|")))
    );
    assert_eq!(
        scores("a_id, b_id", ["a", "b"], json!({"threads": 3, "k": 20})),
        expected
    );
    assert_eq!(scores("b_id, a_id", ["b", "a"], json!({})), expected);
}

#[test]
fn groups_keys_and_bad_rows_work_as_for_the_other_methods() {
    let db = Db::with(
        "CREATE TABLE a(id TEXT, name, town); CREATE TABLE b(id TEXT, name, town);
         INSERT INTO a VALUES ('x', 'Golden Dragon', 'Leeds'), ('y', x'ff', 'Leeds');
         INSERT INTO b VALUES ('p', 'Golden Dragon', 'York'), ('q', 'The Golden Dragon', 'Leeds')",
    );
    let sql = "SELECT a_id, b_id FROM sts_match('a', 'name', 'b', 'name', NULL, ?)";
    db.fails(sql, ["{}"], &[r#""id"}"#, r#""rowid"}"#]);
    db.fails(sql, [r#"{"id":"id"}"#], &["row 'y' of 'a'", "bad_rows"]);
    assert_eq!(
        db.rows(sql, [r#"{"id":"id","bad_rows":"skip"}"#]),
        ["x|p", "y|"]
    );
    assert_eq!(
        db.rows(
            sql,
            [r#"{"a_id":"id","b_id":"rowid","bad_rows":"skip","group_by":"town"}"#]
        ),
        ["x|2", "y|"]
    );
}

#[test]
fn what_cannot_be_done_is_refused() {
    let db = catalogues(3);
    let sql = "SELECT * FROM sts_match('a', ?1, 'b', ?1, NULL, ?2)";
    db.fails(sql, ["name", r#"{"exact":true}"#], &["no exact search"]);
    db.fails(sql, ["name", r#"{"k":0}"#], &["'k'"]);
    db.fails(sql, ["name", r#"{"method":"thing"}"#], &["'iac', 'record'"]);
    db.fails(sql, ["name", r#"{"paraphrases":[]}"#], &["'paraphrases'"]);
    db.fails(
        sql,
        [&*json!(vec!["name"; 17]).to_string(), "{}"],
        &["up to 16 columns, not 17"],
    );
    assert!(
        db.try_rows(sql, [&*json!(vec!["name"; 16]).to_string(), "{}"])
            .is_ok()
    );
}

#[test]
fn any_text_gets_a_score_in_range() {
    let long: String = (0..9000)
        .map(|n| format!("w{n}x{} ", "y".repeat(n % 40)))
        .collect();
    let mut random = fastrand::Rng::with_seed(2);
    let parts = [
        "a",
        "1",
        "-",
        ".",
        ":",
        " ",
        "é",
        "東京",
        "🌧",
        "&",
        "#",
        "$",
        "v",
        "ii",
        "'s",
        "1e38",
        "99999999999",
        "\0",
        "<b>",
    ];
    let noise = (0..400).map(|_| {
        (0..random.usize(..7))
            .map(|_| parts[random.usize(..parts.len())])
            .collect()
    });
    let db = table_of(noise.chain([long.clone(), long + "z"]));
    let sql = r#"SELECT count(*) > 400, min(score BETWEEN 0 AND 1), count(*) = count(score)
                 FROM sts_pairs('t', ?, 0, '{"method":"record"}')"#;
    for columns in ["body", r#"["body","body"]"#] {
        assert_eq!(db.rows(sql, [columns]), ["1|1|1"]);
    }
}
