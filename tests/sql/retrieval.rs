//! What an index with the method `search` finds, and in what order.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;

const HELP: &str =
    "CREATE VIRTUAL TABLE help USING sts_index(title, body, owner UNINDEXED, done BOOLEAN);
    INSERT INTO help(rowid, title, body, owner, done) VALUES
      (1, 'Renewing a permit', 'Bring your old permit. We take cards and cash.', 'parking', '1'),
      (2, 'Buying a car', 'The café sells none. Ask about the XK-2041 instead.', 'sales', 0),
      (3, 'Shipping', 'calculateShippingCost fails for children on kubernetes.', 'dev', 0),
      (4, 'Login', 'IT will reset it. You receive a <b>new</b> password & a \"hint\".', 'dev', 1),
      (5, NULL, NULL, NULL, NULL)";

fn ids(db: &Db, query: &str) -> String {
    db.rows("SELECT rowid FROM help(?)", [query]).join(" ")
}

#[test]
fn a_word_matches_its_forms_synonyms_slips_and_parts_and_nothing_else() {
    let db = Db::with(HELP);
    for (query, expected) in [
        ("permits", "1"),
        ("renewal", "1"),
        ("child", "3"),
        ("CAFE", "2"),
        ("automobile", "2"),
        ("recieve", "4"),
        ("kuberentes", "3"),
        ("cost", "3"),
        ("xk2041", "2"),
        ("log in", "4"),
        ("what is IT for", "4"),
        ("where is the volcano?", ""),
        ("parking", ""),
        ("pass", ""),
        ("pass*", "4"),
        ("old PERM*", "1"),
        ("\"permit\" AND NOT (title: -cash^", "1"),
        ("*", ""),
        (" ", ""),
    ] {
        assert_eq!(ids(&db, query), expected, "{query}");
    }
    let score = |query| db.get::<f64>("SELECT score FROM help(?)", [query]);
    assert!(1.0 >= score("car") && score("car") > score("automobile") && score("automobile") > 0.0);
}

#[test]
fn a_column_searches_itself_and_the_table_all_that_are_searched() {
    let db = Db::with(HELP);
    for (condition, expected) in [
        ("help MATCH 'cash'", "1"),
        ("help = 'cash' AND done", "1"),
        ("body MATCH 'cash'", "1"),
        ("title MATCH 'cash'", ""),
        (
            "title MATCH 'login' AND owner = 'dev' AND done = '1' AND k = 1",
            "4",
        ),
        (
            "help MATCH 'shipping password' AND title = 'Login' AND k = 1",
            "4",
        ),
    ] {
        assert_eq!(
            db.show(&format!("SELECT rowid FROM help WHERE {condition}")),
            expected,
            "{condition}"
        );
    }
    db.fails(
        "SELECT * FROM help WHERE owner MATCH 'dev'",
        [],
        &["'owner' is stored but not searched"],
    );
    for (columns, searched) in [
        ("a, b", "a b"),
        ("a, b TEXT", "a"),
        ("a, b VARCHAR(20)", "a"),
        ("a VARCHAR(200), b TEXT", "a b"),
        ("a TEXT, b TEXT UNINDEXED", "a"),
        ("a TEXT, b DECIMAL(10, 2)", "a"),
        ("a UNINDEXED, b", "b"),
    ] {
        let db = Db::with(&format!(
            "CREATE VIRTUAL TABLE t USING sts_index({columns}); INSERT INTO t VALUES ('apple', 'pear')"
        ));
        let found = "SELECT 'a' FROM t('apple') UNION ALL SELECT 'b' FROM t('pear')";
        assert_eq!(db.show(found), searched, "{columns}");
    }
}

#[test]
fn the_only_row_with_a_word_comes_before_those_with_its_other_forms() {
    let db = Db::with(HELP);
    let long = format!("{} Two infections were seen.", tickets(20).join(" "));
    db.execute("INSERT INTO help(rowid, body) VALUES (9, ?)", [long])
        .unwrap();
    for _ in 0..80 {
        db.run("INSERT INTO help(title, body) VALUES ('Infection', 'An infection.')");
    }
    assert_eq!(db.show("SELECT rowid FROM help('infections', 2)"), "9 10");
}

#[test]
fn a_row_whose_one_sentence_has_the_words_beats_one_that_scatters_them() {
    let db = Db::with(
        "CREATE VIRTUAL TABLE help USING sts_index(body); INSERT INTO help VALUES
         ('The boiler is old. Rain fell. Cats sleep. Taps leak. Bread rose. Owls hunt at night.'),
         ('The house is old. Rain fell. Cats sleep. Taps shine. Bread rose. The boiler leaks at night.')",
    );
    assert_eq!(ids(&db, "boiler leaking at night"), "2 1");
}

#[test]
fn every_result_is_the_start_of_the_whole_ranking() {
    let db = table_of(tickets(900));
    db.run("CREATE VIRTUAL TABLE help USING sts_index(body, part INT); INSERT INTO help SELECT body, rowid % 3 FROM t");
    let mut longest = 0;
    for query in tickets(4) {
        for filter in ["1", "part = 1", "part > 0"] {
            let rows = |rest: &str| {
                db.rows(
                    &format!("SELECT rowid, score FROM help(?) WHERE {filter} {rest}"),
                    [&query],
                )
            };
            let all = rows("");
            longest = longest.max(all.len());
            assert_eq!(rows("ORDER BY +score DESC, rowid"), all);
            for k in [1, 10, 49, 51, 130] {
                let start = &all[..k.min(all.len())];
                assert_eq!(rows(&format!("AND k = {k}")), start);
                assert_eq!(rows(&format!("ORDER BY rank LIMIT {k}")), start);
            }
            assert_eq!(rows("AND score >= 0.3"), rows("AND +score >= 0.3"));
        }
    }
    assert!(longest > 130);
    let plan = db.show("EXPLAIN QUERY PLAN SELECT * FROM help('a') ORDER BY rank LIMIT 5");
    assert!(!plan.contains("TEMP B-TREE"), "{plan}");
}

#[test]
fn a_snippet_marks_the_matches_and_escapes_the_rest() {
    let db = Db::with(HELP);
    let snippet = |query| db.get::<String>("SELECT snippet FROM help(?)", [query]);
    assert_eq!(
        snippet("passwords"),
        "IT will reset it. You receive a &lt;b&gt;new&lt;/b&gt; <mark>password</mark> &amp; a &quot;hint&quot;."
    );
    assert_eq!(snippet("automobile"), "Buying a <mark>car</mark>");
    assert!(snippet("xk-2041").ends_with("the <mark>XK-2041</mark> instead."));
    assert!(snippet("cost").starts_with("calculateShipping<mark>Cost</mark> fails"));
    let filler = "Éléphants roam there. ".repeat(40);
    let long = format!("A valve. {filler}The pump's valve leaks. {filler}");
    db.execute("INSERT INTO help(body) VALUES (?)", [long])
        .unwrap();
    let shown = snippet("leaking valve");
    assert!(
        shown.starts_with("…The pump&#39;s <mark>valve</mark> <mark>leaks</mark>. É"),
        "{shown}"
    );
    assert!(shown.ends_with('…') && shown.len() < 300, "{shown}");
}

#[test]
fn the_users_word_lists_count_at_once() {
    let db = Db::with(&HELP.replace("BOOLEAN", r#"BOOLEAN, options = '{"stopwords":"mine"}'"#).replacen(
        "CREATE",
        "SELECT * FROM sts_init(); INSERT INTO sts_stopwords VALUES ('mine', 'cash'); CREATE",
        1,
    ));
    let all = || ["zorblat", "gate pass", "ccf", "automobile", "cash"].map(|query| ids(&db, query));
    assert_eq!(all(), ["", "", "", "2", ""]);
    db.run(
        "INSERT INTO sts_paraphrases(a, b) VALUES ('zorblat', 'password'), ('gate passes', 'permit'), ('ccf', 'shipping cost');
         INSERT INTO sts_distinctions(a, b) VALUES ('car', 'automobile'); UPDATE sts_stopwords SET word = 'coin'",
    );
    assert_eq!(all(), ["4", "1", "3", "", "1"]);
}

#[test]
fn a_users_column_or_table_may_be_called_rank_or_snippet() {
    let db = Db::with(
        "CREATE VIRTUAL TABLE snippet USING sts_index(body, rank INT); INSERT INTO snippet VALUES ('Tea', 7)",
    );
    assert_eq!(
        db.show("SELECT rank, rank_ = -score, snippet_ FROM snippet('tea')"),
        "7|1|<mark>Tea</mark>"
    );
}
