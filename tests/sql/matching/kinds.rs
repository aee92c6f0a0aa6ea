//! The method `record` on people, companies, addresses, payments and variants of products.

use crate::host::Db;
use fastrand::Rng;
use serde_json::json;

const RECORD: &str = r#"{"method":"record"}"#;
const GIVEN: &str = "Ada Boris Carmen Dmitri Edith Farid Gloria Hugh Irene Jorge Kofi Lucia Mehmet Nadia Oscar Priya Quentin Rosa Stefan Una";
const FAMILY: &str = "Abbott Baxter Chen Dunn Ellis Flynn Gupta Hale Ibarra Joyce Kaplan Lowe Marsh Novak Okafor Pruitt Quinn Rowe Sato Tate";
const TOWNS: &str = "Leeds Bath Hull York Derby Exeter";

fn pick(random: &mut Rng, words: &'static str) -> &'static str {
    let words: Vec<_> = words.split(' ').collect();
    words[random.usize(..words.len())]
}

/// The `n`th of 400 different names.
fn name(n: usize) -> String {
    let nth = |words: &'static str, n: usize| words.split(' ').nth(n % 20).unwrap();
    format!("{} {}", nth(GIVEN, n), nth(FAMILY, n / 20 + n))
}

fn street(n: usize, random: &mut Rng) -> String {
    let way = pick(random, "Road Street Lane");
    format!("{} {} {way}", n + 20, pick(random, FAMILY))
}

fn date(years: std::ops::Range<u32>, random: &mut Rng) -> String {
    let (year, month, day) = (random.u32(years), random.u32(1..13), random.u32(1..29));
    format!("{year}-{month:02}-{day:02}")
}

/// A table of rows whose cells are parted by `|`, and its columns as a JSON array.
fn fill(db: &Db, table: &str, columns: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows = Vec::from_iter(
        rows.into_iter()
            .map(|row| json!(Vec::from_iter(row.split('|')))),
    );
    let columns: Vec<_> = columns.split(' ').collect();
    let cells = (columns.iter().enumerate())
        .map(|(at, name)| format!("json_extract(value, '$[{at}]') AS {name}"));
    let sql = format!(
        "CREATE TABLE {table} AS SELECT {} FROM json_each(?)",
        Vec::from_iter(cells).join(", ")
    );
    db.execute(&sql, [json!(rows).to_string()]).unwrap();
    json!(columns).to_string()
}

/// The rows that can go, each as `row>kept`.
fn merges(db: &Db, columns: &str, options: &str) -> String {
    let sql = "SELECT id || '>' || kept_id FROM sts_duplicates('t', ?, NULL, ?)";
    db.rows(sql, [columns, options]).join(" ")
}

/// Sets each pair among 220 other rows, none of which may merge, under the given names of columns
/// and under names that say nothing. A pair is `a = b` or `a ≠ b`.
#[track_caller]
fn check(columns: &str, other: impl Fn(usize, &mut Rng) -> String, pairs: &[&str]) {
    let nameless =
        Vec::from_iter((0..columns.split(' ').count()).map(|at| format!("c{at}"))).join(" ");
    let (db, mut wrong) = (Db::with(""), Vec::new());
    for (pair, columns) in pairs
        .iter()
        .flat_map(|pair| [(pair, columns), (pair, &nameless)])
    {
        let (a, b) = pair.split_once(" = ").or(pair.split_once(" ≠ ")).unwrap();
        let random = &mut Rng::with_seed(1);
        let rows = [a.into(), b.into()]
            .into_iter()
            .chain((0..220).map(|n| other(n, random)));
        let found = merges(&db, &fill(&db, "t", columns, rows), RECORD);
        if found != if pair.contains(" = ") { "2>1" } else { "" } {
            wrong.push(format!("{pair} as {columns}: '{found}'"));
        }
        db.run("DROP TABLE t");
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn resident(n: usize, random: &mut Rng) -> String {
    let (street, town) = (street(n, random), pick(random, TOWNS));
    format!("{}|{street}|{town}|{}", name(n), date(1940..2015, random))
}

#[test]
fn twins_are_apart_and_a_name_is_known_in_its_other_forms() {
    let pairs = [
        "Amara Keel ≠ Tobias Keel",
        "Daniel Keel ≠ Danielle Keel",
        "Jayden Keel ≠ Kayden Keel",
        "Zorvan Keel ≠ Zorvana Keel",
        "Mary Ann Keel ≠ Mary Jane Keel",
        "Wang Wei ≠ Wang Fang",
        "Mr A Keel ≠ Miss A Keel",
        "Tom Keel Sr ≠ Tom Keel Jr",
        "Amara Keel = Keel, Amara",
        "Amara Keel = Keel Amara",
        "Amara Keel = A. Keel",
        "Amara Keel = Amara Keel-Stone",
        "Amara Keel = Amara Stone",
        "Katherine Keel = Kate Keel",
        "Sarah Keel = Sara Keel",
        "Dr Tobias J. Keel = Tobais Keel",
    ];
    let rest = "|5 Mill Walk|Leeds|2014-03-02";
    let pairs = pairs.map(|pair| {
        pair.replace(" ≠", &format!("{rest} ≠"))
            .replace(" =", &format!("{rest} ="))
            + rest
    });
    check(
        "name street town born",
        resident,
        &pairs.each_ref().map(String::as_str),
    );
}

#[test]
fn a_birth_date_tells_namesakes_apart() {
    check(
        "name street town born",
        resident,
        &[
            "Tom Keel|5 Mill Walk|Leeds|1950-03-02 ≠ Tom Keel|5 Mill Walk|Leeds|1981-07-12",
            "Tom Keel|5 Mill Walk|Leeds| ≠ Tom Keel|9 Oak Road|Leeds|1950-03-02",
            "Tom Keel|5 Mill Walk|Leeds|1950-03-02 = Tom Keel|5 Mill Walk|Leeds|1950-02-03",
            "Tom Keel|5 Mill Walk|Leeds|1950-03-02 = Tom Keel|9 Oak Road|York|2 March 1950",
            "Resident|Flat 5, 12 Park Way|Bath| ≠ Resident|Flat 12, 5 Park Way|Bath|",
        ],
    );
}

#[test]
fn placeholders_are_no_evidence_and_a_country_code_is_no_difference() {
    let other = |n, random: &mut Rng| {
        let (town, born) = (pick(random, TOWNS), date(1940..2015, random));
        format!(
            "{}|{town}|{born}|020 7{} {}",
            name(n),
            random.u32(100..999),
            random.u32(1000..9999)
        )
    };
    check(
        "name town born phone",
        other,
        &[
            "Sam Ortiz|N/A|1900-01-01|000-000-0000 ≠ Sam Brandt|N/A|1900-01-01|000-000-0000",
            "Sam Ortiz|-|1970-01-01|999 9999 ≠ Sam Brandt|-|1970-01-01|999 9999",
            "William Hartley|Hull|1975-06-30|020 7946 0103 = Bill Hartley|Hull|30/06/1975|+44 20 7946 0103",
        ],
    );
}

#[test]
fn no_household_is_merged() {
    let (db, random) = (Db::with(""), &mut Rng::with_seed(2));
    let mut rows = Vec::new();
    for home in 0..1200 {
        let (surname, first) = (pick(random, FAMILY), random.usize(..16));
        let place = format!("{}|{}", street(home, random), pick(random, TOWNS));
        for given in GIVEN.split(' ').skip(first).take(random.usize(1..5)) {
            rows.push(format!(
                "{given} {surname}|{place}|{}",
                date(1940..2015, random)
            ));
        }
    }
    fill(&db, "t", "name street town born", rows);
    for columns in [
        json!(["name", "street"]),
        json!(["name", "street", "town", "born"]),
    ] {
        assert_eq!(merges(&db, &columns.to_string(), RECORD), "");
    }
}

#[test]
fn a_row_that_fits_two_people_does_not_join_them() {
    let db = Db::with("");
    let rows = [
        "Jane Keel|5 Mill Walk|Leeds|2014-03-02",
        "J Keel|5 Mill Walk|Leeds|2014-03-02",
        "John Keel|5 Mill Walk|Leeds|2014-03-02",
        "Keel, John|5 Mill Wlk|Leeds|",
    ];
    let columns = fill(&db, "t", "name street town born", rows.map(String::from));
    assert_eq!(merges(&db, &columns, RECORD), "4>3");
}

#[test]
fn a_group_holds_rows_that_only_a_third_connects() {
    let db = Db::with("");
    let rows = [
        "Ida Keel||1950-03-02|",
        "Ida Keel|5 Mill Walk|1950-03-02|ida@example.org",
        "|||IDA@example.org",
    ];
    let columns = fill(&db, "t", "name street born email", rows.map(String::from));
    assert_eq!(merges(&db, &columns, RECORD), "2>1 3>1");
    let last = r#"{"method":"record","keep":"last"}"#;
    assert_eq!(merges(&db, &columns, last), "1>3 2>3");
}

#[test]
fn only_a_personal_identifier_outweighs_another_given_name() {
    let db = Db::with("");
    let rows = [
        "Ida Keel|1950-03-02|P-448812",
        "Rosa Keel|1950-03-02|P-448812",
    ];
    let columns = fill(&db, "t", "name born policy", rows.map(String::from));
    assert_eq!(merges(&db, &columns, RECORD), "");
    let options = r#"{"method":"record","kinds":{"Policy":"identifier"}}"#;
    assert_eq!(merges(&db, &columns, options), "2>1");

    let sql = "SELECT * FROM sts_pairs('t', 'name', NULL, json_object('method', 'record', 'kinds', json(?)))";
    db.fails(
        sql,
        [r#"{"name":"human"}"#],
        &["unknown kind 'human'", "'person'"],
    );
    db.fails(
        sql,
        [r#"{"age":"date"}"#],
        &["'age'", "not among the columns 'name'"],
    );
    db.fails(sql, [r#"["person"]"#], &["'kinds'", "object"]);
}

#[test]
fn companies_are_told_from_their_relatives_and_their_near_namesakes() {
    let other = |n: usize, random: &mut Rng| {
        let stem = name(n).replace(' ', "").to_lowercase();
        format!("{stem} {}", pick(random, "Inc. Corp LLC Ltd"))
    };
    check(
        "name",
        other,
        &[
            "Lennar Corp ≠ LENSAR Corp",
            "Brennick Holdings Inc. ≠ Brennick Holdings Finance Inc.",
            "Brennick Fund II LP ≠ Brennick Fund III LP",
            "Brennick Ltd ≠ Brennick GmbH",
            "Brennick Corp /DE/ = BRENNICK CORPORATION",
            "Brennick Intl Mfg Co = The Brennick International Manufacturing Company",
            "Brennick Systems Inc = Brennikc Systems, Inc.",
        ],
    );
}

#[test]
fn addresses_agree_in_their_numbers_or_not_at_all() {
    check(
        "street town",
        |n, random| format!("{}|{}", street(n, random), pick(random, TOWNS)),
        &[
            "Flat 5, 12 Park Way|Bath ≠ Flat 12, 5 Park Way|Bath",
            "12 Park Way|Bath ≠ 12 Park Way|York",
            "12 Park Way, Dayton, IL| ≠ 12 Park Way, Springfield, IL|",
            "12 Mill Lane|Bath ≠ 12 Hill Lane|Bath",
            "Flat 5, 12 Park Road|Bath = 5/12 Park Rd.|Bath",
            "12 North Alder Street, Apt 4|Bath = 12 N Aldre St #4|Bath",
        ],
    );
}

fn payment(n: usize, random: &mut Rng) -> String {
    let payee = pick(random, "Water Grocer Railway Chemist Garage Bakery");
    format!(
        "{payee} bill|{}|{}.{:02}",
        date(2026..2027, random),
        3 * n + 5,
        n % 97
    )
}

#[test]
fn a_payment_that_recurs_is_no_duplicate() {
    check(
        "description date amount",
        payment,
        &[
            "Corner Gym membership|2026-01-05|30.00 ≠ Corner Gym membership|2026-02-05|30.00",
            "Corner Gym|2026-01-05|30.00 ≠ Corner Gym|2026-01-05|-30.00",
            "Acme INV-1042|2026-01-05|30.00 ≠ Acme INV-1043|2026-01-05|30.00",
            "Corner Gym membership|2026-01-25|30.00 = CORNER GYM|25/01/2026|£30",
            "Acme Ltd INV-1042|2026-01-05|30.00 = ACME inv1042|2026-01-07|30.00",
        ],
    );
}

#[test]
fn the_lag_between_two_books_is_learnt_from_them() {
    let (db, random) = (Db::with(""), &mut Rng::with_seed(3));
    let paid = |n, random: &mut Rng| {
        format!(
            "{}|{}|{}",
            name(n),
            date(2026..2027, random),
            random.u32(100..9000)
        )
    };
    let columns = fill(
        &db,
        "a",
        "payee date amount",
        (0..400).map(|n| paid(n, random)),
    );
    db.run("CREATE TABLE b AS SELECT payee, date(date, '+9 days') AS date, amount * 0.97 AS amount FROM a LIMIT 300");
    let sql = "SELECT count(b_id), sum(a_id = b_id) FROM sts_match('a', ?1, 'b', ?1)";
    assert_eq!(db.rows(sql, [columns]), ["300|300"]);
}

#[test]
fn variants_of_a_product_or_a_paper_are_apart() {
    let product = |n: usize, _: &mut Rng| {
        let nth = |words: &'static str, n: usize| words.split(' ').nth(n).unwrap();
        let thing = nth(
            "Cheddar Yoghurt Torch Fleece Boots Coffee Rice Socks Kettle Soap Lentils",
            n % 11,
        );
        format!(
            "{} {thing} {}g",
            nth("Dalesway Ampero Trailco Norvik", n / 11 % 4),
            100 * (n / 44 + 1)
        )
    };
    check(
        "name",
        product,
        &[
            "Dalesway Salted Butter 250g ≠ Dalesway Unsalted Butter 250g",
            "Ampero Batteries AA 8 Pack ≠ Ampero Batteries AAA 8 Pack",
            "Trailco Rain Jacket Green XL ≠ Trailco Rain Jacket Green XXL",
            "Ampero Phone 15 128GB ≠ Ampero Phone 15 Pro 128GB",
            "Ampero USB-A Cable 2m ≠ Ampero USB-C Cable 2m",
            "Norvik Drill DX200 ≠ Norvik Drill DX200S",
            "Dalesway Whole Milk 1L = Dalesway Whole Milk 1000ml",
            "Trailco Rain Jacket Green XL = TRAILCO Green Rain Jacket (XL)",
        ],
    );
    let paper = |n: usize, random: &mut Rng| {
        let words = "sparse robust online neural greedy parallel caching routing parsing hashing sorting graphs queries streams indexes proofs";
        let title = Vec::from_iter((0..7).map(|_| pick(random, words))).join(" ");
        format!("{title}|{}, {}|{}", name(n), name(n * 7 + 3), 1990 + n % 30)
    };
    check(
        "title authors year",
        paper,
        &[
            "Adaptive sampling of networks, Part I|A. Keel, T. Brandt|2004 ≠ Adaptive sampling of networks, Part II|A. Keel, T. Brandt|2004",
            "Adaptive sampling of networks, Part II|A. Keel, T. Brandt|2004 = Adaptive Sampling of Networks (part 2)|Amara Keel and Tobias Brandt|2004",
        ],
    );
}

/// In `a`, 200 people. In `b`, the first 150 of them as another office wrote them, and 100 others.
fn two_registers() -> (Db, String) {
    let (db, random) = (Db::with(""), &mut Rng::with_seed(4));
    let columns = fill(
        &db,
        "everyone",
        "name street town born",
        (0..300).map(|n| resident(n, random)),
    );
    db.run(
        "CREATE TABLE a AS SELECT * FROM everyone LIMIT 200;
         CREATE TABLE b AS SELECT iif(rowid % 3, name || 'h', name) AS name, replace(street, 'Road', 'Rd') AS street,
           iif(rowid % 5, town, NULL) AS town, strftime('%d/%m/%Y', born) AS born
         FROM everyone WHERE rowid NOT BETWEEN 151 AND 200",
    );
    (db, columns)
}

#[test]
fn a_person_finds_the_same_partner_alone_as_in_a_list_and_on_any_threads() {
    let (db, columns) = two_registers();
    let sql =
        "SELECT ifnull(b_id, 0) FROM sts_match(?1, ?2, 'b', ?2, NULL, json_object('threads', ?3))";
    let expected = Vec::from_iter((1..=200).map(|n| if n <= 150 { n } else { 0 }.to_string()));
    for threads in ["1", "3"] {
        assert_eq!(db.rows(sql, ["a", &columns, threads]), expected);
    }
    for row in (0..200).step_by(9) {
        db.run(&format!(
            "DROP TABLE IF EXISTS one; CREATE TABLE one AS SELECT * FROM a LIMIT 1 OFFSET {row}"
        ));
        assert_eq!(db.rows(sql, ["one", &columns, "1"]), expected[row..=row]);
    }
}

#[test]
fn a_fit_refines_the_levels_and_keeps_the_kinds() {
    let (db, columns) = two_registers();
    db.run("CREATE TABLE labels AS SELECT rowid AS a_id, rowid AS b_id, rowid % 3 = 0 AS same FROM a LIMIT 120");
    db.rows(
        "SELECT * FROM sts_fit('strict', 'labels', 'a', ?1, 'b', ?1)",
        [&columns],
    );
    assert_eq!(
        db.show("SELECT feature FROM sts_models WHERE feature GLOB 'kinds *'"),
        "kinds people person address town birth_date"
    );
    let sql = "SELECT count(b_id), sum(b_id % 3 = 0) FROM sts_match('a', ?1, 'b', ?1, NULL, ?2) WHERE a_id > 120";
    assert_eq!(db.rows(sql, [&columns, r#"{"model":"strict"}"#]), ["10|10"]);
    db.fails(
        sql,
        [&columns, r#"{"model":"strict","kinds":{"town":"text"}}"#],
        &["give 'kinds' to sts_fit"],
    );
}

#[test]
fn no_model_of_either_format_merges_twins() {
    let db = Db::with("SELECT * FROM sts_init()");
    let rows = [
        "Amara Keel|5 Mill Walk|2014-03-02",
        "Tobias Keel|5 Mill Walk|2014-03-02",
        "Amara Keel|5 Mill Wlk|",
    ];
    let columns = fill(&db, "t", "name street born", rows.map(String::from));
    db.run(
        r#"INSERT INTO sts_models(resource, feature, weight) VALUES
             ('old', 'method record', 1), ('old', 'columns ["name","street","born"]', 3), ('old', 'bias', 30),
             ('new', 'method record', 2), ('new', 'columns ["name","street","born"]', 3), ('new', 'bias', 30),
             ('new', 'kinds people person address birth_date', 3)"#,
    );
    for model in ["old", "new"] {
        let sql = "SELECT a_id, b_id FROM sts_pairs('t', ?, NULL, json_object('model', ?))";
        assert_eq!(db.rows(sql, [&columns, model]), ["1|3"], "{model}");
    }
}

#[test]
fn hidden_columns_give_the_texts_and_the_reasons() {
    let db = Db::with("");
    let rows = [
        "William Keel|5 Mill Walk",
        "Bill Keel|5 Mill Wlk",
        "Ida Keel|5 Mill Walk",
    ];
    let columns = fill(&db, "t", "name street", rows.map(String::from));
    let pairs = format!("sts_pairs('t', '{columns}', 0, '{RECORD}')");
    let read = |sql: String| db.get::<String>(&sql, []);
    assert_eq!(
        read(format!(
            "SELECT a_text || '/' || b_text FROM {pairs} WHERE a_id = 2"
        )),
        "Bill Keel | 5 Mill Wlk/Ida Keel | 5 Mill Walk"
    );
    assert!(
        read(format!("SELECT explanation FROM {pairs} WHERE a_id = 2"))
            .ends_with("apart: another given name")
    );
    for source in [
        format!("{pairs} WHERE b_id = 2"),
        format!("sts_groups('t', '{columns}', NULL, '{RECORD}') WHERE id = 2"),
        format!("sts_duplicates('t', '{columns}', NULL, '{RECORD}')"),
        format!(
            "sts_join('t', '{columns}', 't', '{columns}', 0, '{RECORD}') WHERE a_id = 1 AND b_id = 2"
        ),
        format!(
            "sts_match('t', '{columns}', 't', '{columns}', 0, '{{\"k\":2}}') WHERE a_id = 1 AND b_id = 2"
        ),
    ] {
        let reasons = read(format!("SELECT explanation FROM {source}"));
        for line in [
            "[name] given name: another form (+",
            "[street] address: same address (+",
        ] {
            assert!(reasons.contains(line), "{source}: {reasons}");
        }
    }
    let other =
        "SELECT b_text, explanation IS NULL FROM sts_join('t', 'name', 't', 'name') LIMIT 1";
    assert_eq!(db.show(other), "William Keel|1");
}

#[test]
fn any_text_in_any_kind_of_column_gets_a_score_in_range() {
    let (db, random) = (Db::with(""), &mut Rng::with_seed(5));
    let parts = [
        "a",
        "1",
        "0",
        "-",
        ".",
        ":",
        " ",
        " ",
        ",",
        "/",
        "#",
        "@",
        "é",
        "東",
        "Ann",
        "jr",
        "mr",
        "van",
        "st",
        "flat",
        "n",
        "Ltd",
        "2020",
        "12",
        "jan",
        "99999999999999999999",
        "(",
        "+",
        "ß",
        "of",
    ];
    let mut cell =
        || String::from_iter((0..random.usize(..7)).map(|_| parts[random.usize(..parts.len())]));
    let rows =
        Vec::from_iter((0..400).map(|_| format!("{}|{}|{}|{}", cell(), cell(), cell(), cell())));
    let columns = fill(&db, "t", "a b c d", rows);
    for [a, b, c, d] in [
        ["person", "address", "birth_date", "email"],
        ["given_name", "surname", "middle_name", "sex"],
        ["organisation", "phone", "identifier", "postcode"],
        ["address", "town", "address", "category"],
        ["text", "date", "amount", "code"],
    ] {
        let options =
            json!({"method": "record", "kinds": {"a": a, "b": b, "c": c, "d": d}}).to_string();
        let sql = "SELECT min(score BETWEEN 0 AND 1), count(*) = count(score), count(*) = count(explanation) FROM sts_pairs('t', ?, 0, ?)";
        assert_eq!(db.rows(sql, [&columns, &options]), ["1|1|1"], "{options}");
    }
}

#[test]
fn many_twins_among_many_copies_are_not_taken_for_mistakes() {
    let (db, random) = (Db::with(""), &mut Rng::with_seed(6));
    let mut rows = Vec::new();
    for n in 0..400 {
        let person = resident(n, random);
        let rest = person.split_once(' ').unwrap().1;
        rows.extend([person.replace('-', "/"), person.clone()]);
        rows.extend((n % 3 == 0).then(|| format!("Wendy {rest}")));
    }
    let columns = fill(&db, "t", "name street town born", rows);
    let sql =
        "SELECT count(*), sum(text GLOB 'Wendy*') FROM sts_groups('t', ?, NULL, ?) WHERE size = 2";
    assert_eq!(db.rows(sql, [&columns, RECORD]), ["800|0"]);
}
