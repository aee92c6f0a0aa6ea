//! A search keeps its recall on catalogues, templates, boilerplate and documents.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;
use std::collections::BTreeSet;

const CATALOGUE: &str = "acme nordic summit red blue green steel oak cotton leather small large \
    compact wireless folding classic chair table lamp shelf kettle jacket garden travel";
const FOOTER: &str = "This note is meant for its addressee alone. If it came to you by mistake, \
    tell the sender and destroy every copy of it.";

fn titles(count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut words: Vec<_> = CATALOGUE.split(' ').collect();
    let title = |_| {
        random.shuffle(&mut words);
        words[..random.usize(5..9)].join(" ")
    };
    (0..count).map(title).collect()
}

fn with_queries(db: Db, queries: impl IntoIterator<Item = String>) -> Db {
    db.run("CREATE TABLE q(body)");
    for text in queries {
        db.execute("INSERT INTO q VALUES (?)", [text]).unwrap();
    }
    db
}

fn joined(db: &Db, options: &str) -> BTreeSet<String> {
    let sql = "SELECT a_id, b_id FROM sts_join('q', 'body', 't', 'body', NULL, ?)";
    db.rows(sql, [options]).into_iter().collect()
}

#[test]
fn copies_and_light_edits_are_found_in_a_catalogue_and_a_template() {
    let orders = (0..5000).map(|i| format!("Order {} has shipped to Leeds", 70_000 + 13 * i));
    for texts in [titles(5000), orders.collect()] {
        let edit = |(i, text): (usize, &String)| match i % 2 {
            0 => text.to_uppercase() + "!",
            _ => format!("The {text}"),
        };
        let db = with_queries(
            table_of(&texts),
            texts.iter().enumerate().take(100).map(edit),
        );
        for (method, threshold) in [("same", 0.8), ("score", 0.85)] {
            let found = joined(&db, &format!(r#"{{"method":"{method}"}}"#));
            let sql = format!(
                "SELECT q.rowid, t.rowid FROM q JOIN t ON t.rowid = q.rowid
                 WHERE sts_{method}(q.body, t.body) >= ?"
            );
            let wanted = db.rows(&sql, [threshold]);
            assert!(wanted.len() >= 50);
            assert!(wanted.iter().all(|pair| found.contains(pair)), "{method}");
        }
    }
}

/// Past 2,000 different texts the search uses its indexes, and so may miss a pair.
#[test]
fn a_large_table_gives_nearly_all_the_pairs_of_a_cross_join() {
    let db = table_of(tickets(6000));
    db.run("CREATE TABLE q(id INTEGER PRIMARY KEY, body)");
    db.run("INSERT INTO q SELECT rowid, body FROM t WHERE rowid <= 200");
    for method in ["", r#","method":"score""#] {
        // Rows that read as equal score 1, and are found without the indexes.
        let pairs = |from: &str, exact: bool| -> BTreeSet<String> {
            let sql = format!(
                "SELECT a_id, b_id FROM {from}, NULL, ?) WHERE a_id < b_id AND a_id <= 200 AND score < 1"
            );
            let options = format!(r#"{{"exact":{exact}{method}}}"#);
            db.rows(&sql, [options]).into_iter().collect()
        };
        let all = pairs("sts_join('q', 'body', 't', 'body'", true);
        let found = pairs("sts_pairs('t', 'body'", false);
        let (count, wanted) = (found.len(), all.len());
        assert!(wanted >= 40 && found.is_subset(&all), "{method}: {wanted}");
        assert!(count * 100 >= wanted * 97, "{method}: {count} of {wanted}");
    }
}

#[test]
fn shuffling_a_table_changes_nothing_in_its_pairs_but_the_ids() {
    let mut rows: Vec<_> = tickets(2600).into_iter().enumerate().collect();
    let pairs = |rows: &[(usize, String)], options: &str| {
        let db = Db::with("CREATE TABLE t(code, shop, body)");
        for (code, body) in rows {
            let row = (*code as i64, code % 9 == 0, body);
            db.execute("INSERT INTO t VALUES (?, ?, ?)", row).unwrap();
        }
        let sql = "SELECT min(a.code, b.code), max(a.code, b.code), score
                   FROM sts_pairs('t', 'body', 0.75, ?) JOIN t a ON a.rowid = a_id JOIN t b ON b.rowid = b_id
                   ORDER BY 1, 2";
        db.rows(sql, [options])
    };
    for options in ["{}", r#"{"method":"score","group_by":"shop"}"#] {
        let before = pairs(&rows, options);
        fastrand::Rng::with_seed(1).shuffle(&mut rows);
        assert!(
            before.len() > 30 && before == pairs(&rows, options),
            "{options}"
        );
    }
}

#[test]
fn like_texts_share_their_first_key() {
    let db = Db::with("");
    let keys = "SELECT sts_keys('Where is my passport?') ->> 0 = sts_keys('My PASSPORTS') ->> 0,
                       sts_keys('Where is my passport?') ->> 0 = sts_keys('Where is my parcel?') ->> 0,
                       sts_keys('Hello, could you explain passports?') ->> 0 = sts_keys('passport') ->> 0,
 json_array_length(sts_keys('Get good new ways to go')), json_array_length(sts_keys('Oslo, Lima, Rome')), sts_keys(' '), sts_keys('???'),
                       sts_keys(NULL) IS NULL";
    assert_eq!(db.show(keys), "1|0|1|4|2|[]|[0]|1");
}

#[test]
fn a_footer_on_every_row_changes_few_duplicates() {
    let removed = |footer: &str| -> BTreeSet<String> {
        let db = table_of(
            tickets(2300)
                .iter()
                .map(|text| format!("{}. {footer}", text.trim())),
        );
        let rows = db.rows("SELECT id FROM sts_duplicates('t', 'body')", []);
        rows.into_iter().collect()
    };
    let (bare, wrapped) = (removed(""), removed(FOOTER));
    let (both, either) = ((&bare & &wrapped).len(), (&bare | &wrapped).len());
    assert!(
        bare.len() > 100 && both * 10 >= either * 9,
        "{both} of {either}"
    );
}

#[test]
fn documents_are_searched_among_sentences() {
    let sentences = titles(6000);
    let document = sentences.join(". ");
    let edited = format!("The {document}");
    let other = sentences[..3000].join(". ");
    let db = table_of([document, other, edited].into_iter().chain(titles(400)));
    for method in ["same", "score"] {
        let sql = "SELECT a_id, b_id FROM sts_pairs('t', 'body', NULL, json_object('method', ?))";
        assert!(db.rows(sql, [method]).contains(&"1|3".into()), "{method}");
    }
}
