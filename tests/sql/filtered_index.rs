//! Filters on the stored columns and the rowid of an index.

use crate::deduplication::{table_of, tickets};
use crate::host::{Db, project_folder, shell};
use crate::index::{fetches, loads};

const COLUMNS: &str = "body, owner, day INTEGER, code TEXT";
const QUERY: &str = "the printer on the second floor is broken";

/// An index, and an ordinary table `plain` with the same rows.
fn stocked(rows: usize) -> Db {
    let db = table_of(tickets(rows));
    db.run(&format!(
        "CREATE VIRTUAL TABLE faq USING sts_index({COLUMNS}, method = score); CREATE TABLE plain({COLUMNS});
         CREATE TABLE people(id INTEGER PRIMARY KEY); INSERT INTO people VALUES (1), (2), (3);"
    ));
    for table in ["faq", "plain"] {
        db.run(&format!(
            "INSERT INTO {table}(rowid, body, owner, day, code)
             SELECT rowid, body, json_extract('[1, 2, 3, 2.5, \"ana\", \"Ana\", \"bo\", null]', '$[' || (rowid % 8) || ']'),
                    '' || (rowid % 365), rowid % 11 FROM t"
        ));
    }
    db
}

#[track_caller]
fn assert_filters(db: &Db, filter: &str) {
    let best = |limit| {
        let sql = format!(
            "SELECT rowid, sts_score(?1, body) AS s FROM plain WHERE {filter} ORDER BY 2 DESC, 1 {limit}"
        );
        db.rows(&sql, [QUERY])
    };
    let found = |k| {
        db.rows(
            &format!("SELECT rowid, score FROM faq WHERE body MATCH ? AND {filter} {k}"),
            [QUERY],
        )
    };
    assert_eq!(found("AND k = 5"), best("LIMIT 5"), "{filter}");
    assert_eq!(found(""), best(""), "{filter}");
    let scan = |table| {
        db.show(&format!(
            "SELECT rowid, * FROM {table} WHERE {filter} ORDER BY 1"
        ))
    };
    assert_eq!(scan("faq"), scan("plain"), "{filter}");
}

#[test]
fn k_is_the_best_of_the_rows_that_pass() {
    let db = stocked(900);
    let values = ["2", "2.0", "2.5", "'7'", "'ana'", "NULL", "x'00'", "1e30"];
    for column in ["rowid", "owner", "day", "code"] {
        for test in ["=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT"] {
            values
                .iter()
                .for_each(|value| assert_filters(&db, &format!("{column} {test} {value}")));
        }
        for test in [
            "IN (1, 3, '9', 'bo', NULL)",
            "IN (SELECT id FROM people)",
            "IN (SELECT 1 WHERE 0)",
            "BETWEEN 2 AND 450",
            "= 'ANA' COLLATE NOCASE",
            "> 'ANA' COLLATE NOCASE",
            "COLLATE NOCASE IN ('ANA', 'Bo', 2)",
            "IS NULL",
            "NOT NULL",
        ] {
            assert_filters(&db, &format!("{column} {test}"));
        }
    }
    for filter in [
        "rowid IN (SELECT rowid FROM plain WHERE rowid % 2)",
        "rowid IN (SELECT rowid FROM plain WHERE rowid % 2) AND rowid > 100 AND owner IN (2, 'Ana')",
        "rowid IN (8, 9, 16, 24, 32, 40, 48, 56) AND owner = 1",
        "(owner = 1 OR owner = 'bo') AND day > 100 AND day < 200",
    ] {
        assert_filters(&db, filter);
    }
}

#[test]
fn a_range_tells_apart_values_that_start_alike() {
    let db = stocked(400);
    let days = "'2026-03-' || printf('%02d', rowid % 30)";
    for (values, bound) in [
        (days, "'2026-03-17'"),
        (days, "'2026-03'"),
        ("9007199254740990 + rowid % 9", "9007199254740995"),
        ("rowid % 9 * 0.5 - 3", "-1.5"),
    ] {
        db.run(&format!(
            "UPDATE faq SET owner = {values}; UPDATE plain SET owner = {values}"
        ));
        for test in ["<", "<=", ">", ">=", "<>"] {
            assert_filters(&db, &format!("owner {test} {bound}"));
        }
    }
}

#[test]
fn filters_follow_writes_and_rollbacks() {
    let (db, mut random) = (stocked(500), fastrand::Rng::with_seed(1));
    db.run("SAVEPOINT s");
    for _ in 0..150 {
        let (id, other, owner) = (random.u32(1..600), random.u32(1..600), random.u32(1..4));
        let write = match random.u32(..7) {
            0 => format!("DELETE FROM @ WHERE rowid BETWEEN {id} AND {id} + 2"),
            1 => format!("UPDATE @ SET owner = {owner} WHERE rowid = {id}"),
            2 => format!("UPDATE OR REPLACE @ SET rowid = {other} WHERE rowid = {id}"),
            3 => format!(
                "REPLACE INTO @(rowid, body, owner) VALUES ({id}, '{QUERY} {other}', {owner})"
            ),
            4 => format!("INSERT INTO @(body, owner) VALUES ('{QUERY} {other}', {owner})"),
            5 => "ROLLBACK TO s".into(),
            _ => "RELEASE s; SAVEPOINT s".into(),
        };
        ["faq", "plain"]
            .iter()
            .for_each(|table| db.run(&write.replace('@', table)));
        if random.bool() {
            assert_filters(
                &db,
                ["owner = 2", "day < 300", "rowid > 20"][random.usize(..3)],
            );
        }
    }
}

#[test]
fn a_filter_reads_no_more_rows_than_a_query_without_one() {
    let db = stocked(4000);
    for filter in [
        "day = 3",
        "day < 180",
        "owner IN (1, 2)",
        "rowid IN (5, 6, 7)",
        "rowid > 2000",
    ] {
        let query = format!("SELECT rowid FROM faq('{QUERY}', 5) WHERE {filter}");
        db.run(&query);
        assert!(
            loads(&db, &query) < 100 && fetches(&db, &query) < 1000,
            "{filter}"
        );
    }
}

#[test]
fn a_join_filters_after_k_unless_it_asks_once_for_each_row() {
    let db = stocked(400);
    db.run(&format!(
        "CREATE TABLE best AS SELECT rowid AS id, owner FROM faq('{QUERY}', 12)"
    ));
    let matching = format!("body MATCH '{QUERY}' AND k = 12");
    for join in [
        "faq JOIN people",
        "people JOIN faq",
        "faq CROSS JOIN people",
    ] {
        assert_eq!(
            db.show(&format!(
                "SELECT faq.rowid FROM {join} ON owner = people.id WHERE {matching} ORDER BY 1"
            )),
            db.show("SELECT id FROM best WHERE owner IN (1, 2, 3) ORDER BY 1"),
            "{join}"
        );
    }
    for join in ["people CROSS JOIN faq", "people LEFT JOIN faq"] {
        assert_eq!(
            db.show(&format!(
                "SELECT owner, count(*) FROM {join} ON owner = people.id AND {matching} GROUP BY 1"
            )),
            "1|12 2|12 3|12"
        );
    }
    db.run(&format!(
        "CREATE TABLE asked AS SELECT id, '{QUERY}' AS text FROM people"
    ));
    assert_eq!(
        db.show("SELECT owner, count(*) FROM asked JOIN faq ON owner = asked.id AND body MATCH text AND k = 4 GROUP BY 1"),
        "1|4 2|4 3|4"
    );
    assert_eq!(
        db.show("SELECT count(*) FROM plain JOIN faq ON faq.body MATCH plain.body AND k = 1 AND faq.rowid <> plain.rowid"),
        "400"
    );
}

#[test]
fn stored_columns_keep_their_values_and_are_checked_when_declared() {
    let db = Db::with(
        r#"CREATE VIRTUAL TABLE i USING sts_index("the text" TEXT, [a b], "c=d" integer, method = same);
        INSERT INTO i VALUES ('Tea', x'ff00', '7'), (NULL, '07', 1.5); UPDATE i SET "the text" = 'Milk' WHERE "c=d" = 7;
        ALTER TABLE i RENAME TO j; INSERT INTO j(j) VALUES ('rebuild'); CREATE TABLE n(id INTEGER)"#,
    );
    assert_eq!(
        db.show(r#"SELECT "the text", quote([a b]), quote("c=d") FROM j"#),
        "Milk|X'FF00'|7 |'07'|1.5"
    );
    assert_eq!(db.show("SELECT format_version FROM j_config"), "2");
    db.run("INSERT INTO n VALUES (4); INSERT INTO j VALUES ('Jam', '4', 0)");
    assert_eq!(
        db.show("SELECT rowid FROM j('Jam', 1) WHERE [a b] IN (SELECT id FROM n)"),
        "3"
    );
    for (sql, part) in [
        (
            "CREATE VIRTUAL TABLE x USING sts_index(a, b, B)",
            "'B' is taken",
        ),
        (
            "CREATE VIRTUAL TABLE x USING sts_index(a, X)",
            "'x' is taken",
        ),
        (
            "CREATE VIRTUAL TABLE x USING sts_index(a, b NOT NULL)",
            "'INTEGER'",
        ),
        ("ALTER TABLE j RENAME TO [a b]", "is taken"),
    ] {
        db.fails(sql, [], &[part]);
    }
}

/// In the shell, so that `SQLITE3` can name another version.
#[test]
fn a_filter_finds_what_it_finds_in_a_plain_table() {
    const VALUES: [&str; 18] = [
        "7",
        "7.0",
        "'7'",
        "'007'",
        "' 7'",
        "'7.0'",
        "10",
        "'10'",
        "2.5",
        "'2.5'",
        "'ana'",
        "'ANA'",
        "'ana '",
        "'Bob'",
        "''",
        "NULL",
        "x'37'",
        "'2026-03-17'",
    ];
    const TYPES: [&str; 4] = ["", "TEXT", "INTEGER", "REAL"];
    let mut random = fastrand::Rng::with_seed(20);
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let columns = (TYPES.iter().enumerate()).map(|(i, declared)| format!("c{i} {declared}"));
    let columns = columns.collect::<Vec<_>>().join(", ");
    let mut script = format!(
        ".load dist/sts\nCREATE TABLE plain(body, {columns}); CREATE TABLE other({columns});\n"
    );
    for text in tickets(60) {
        let cells = TYPES.map(|_| pick(&VALUES)).join(", ");
        let text = text.replace('\'', "");
        script += &format!("INSERT INTO plain VALUES ('printer {text}', {cells});\n");
    }
    for value in VALUES {
        script += &format!("INSERT INTO other VALUES ({});\n", [value; 4].join(", "));
    }
    let methods = ["score", "search"];
    for method in methods {
        script += &format!(
            "CREATE VIRTUAL TABLE by_{method} USING sts_index(body, {columns}, method = {method}, options = '{{\"exact\":true}}');
             INSERT INTO by_{method}(rowid, body, c0, c1, c2, c3) SELECT rowid, * FROM plain;
             CREATE TABLE all_{method} AS SELECT rowid AS id, score FROM by_{method}('{QUERY}');\n"
        );
    }
    let mut condition = || {
        let [column, theirs] = [(); 2].map(|()| pick(&["c0", "c1", "c2", "c3"]));
        let [a, b] = [(); 2].map(|()| pick(&VALUES));
        let test = pick(&["=", "=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT"]);
        let collate = pick(&["", "", "COLLATE NOCASE", "COLLATE RTRIM"]);
        let row = pick(&["1", "3", "4", "7", "9", "11", "12", "14", "16", "18"]);
        // SQLite does not tell an index the collation of these two, so it applies after `k`.
        let collate = if matches!(test, "<>" | "IS NOT") {
            ""
        } else {
            collate
        };
        let filter = match pick(&[
            "value", "value", "list", "or", "between", "query", "in query",
        ]) {
            "value" => format!("{column} {test} {a} {collate}"),
            "list" => format!("{column} {collate} IN ({a}, {b})"),
            "or" => format!("({column} = {a} {collate} OR {column} = {b} {collate})"),
            "between" => format!("{column} BETWEEN {a} AND {b}"),
            "query" => format!(
                "{column} {test} (SELECT {theirs} FROM other WHERE rowid = {row}) {collate}"
            ),
            _ => format!(
                "{column} IN (SELECT {theirs} {collate} FROM other WHERE rowid IN ({row}, 12))"
            ),
        };
        let is_plain = !filter.contains("SELECT") && collate.is_empty();
        (filter, is_plain)
    };
    let mut filters = Vec::new();
    for round in 0..crate::trial::rounds(300, 10_000) {
        let (mut filter, mut is_plain) = condition();
        if round % 4 == 0 {
            let second = condition();
            (filter, is_plain) = (format!("{filter} AND {}", second.0), is_plain && second.1);
        }
        for method in methods {
            let ids = |from: &str| format!("(SELECT group_concat(id) FROM (SELECT {from}))");
            let plain = |limit| {
                ids(&format!(
                    "id FROM all_{method} WHERE id IN (SELECT rowid FROM plain WHERE {filter}) ORDER BY score DESC, id {limit}"
                ))
            };
            let found = |rest| {
                ids(&format!(
                    "rowid AS id FROM by_{method}('{QUERY}') WHERE {filter} {rest}"
                ))
            };
            // Where SQLite hides the rule, further rows may follow the best `k`.
            let best = if is_plain {
                "AND k = 3"
            } else if filter.contains("NOCASE OR") || filter.contains("RTRIM OR") {
                // A newer SQLite keeps such an OR to itself, and so applies it after `k`.
                "ORDER BY score DESC, id LIMIT 3"
            } else {
                "AND k = 3 ORDER BY score DESC, id LIMIT 3"
            };
            script += &format!(
                "SELECT {} IS {}, {} IS {};\n",
                plain(""),
                found("ORDER BY score DESC, id"),
                plain("LIMIT 3"),
                found(best)
            );
            filters.push(format!("{method}: {filter}"));
        }
    }
    let output = shell(project_folder().path(), ":memory:", &script);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().count(), filters.len());
    let wrong: Vec<_> = printed
        .lines()
        .zip(filters)
        .filter(|(line, _)| *line != "1|1")
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
