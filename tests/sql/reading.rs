//! Text as people store it: other spellings, shared footers and forms, and whole documents.

use crate::deduplication::{table_of, tickets};
use crate::host::Db;

const EQUAL: &str = include_str!("../meaning/equal.txt");
const UNEQUAL: &str = include_str!("../meaning/unequal.txt");
const MISREAD: &str = include_str!("../meaning/misread.txt");
const APART: &str = include_str!("../meaning/apart.txt");
const DISTINCT: &str = include_str!("../meaning/distinct.txt");
const MERGED: &str = include_str!("../meaning/merged.txt");

const FOOTER: &str = "This message and its attachments are confidential, and are meant only for the \
    person to whom they are addressed. If it has reached you by mistake, please tell the sender and delete it.";
const PROMPT: &str = "You are a careful assistant. Answer in plain English. Do not guess. \
    If a question is unclear, ask what is meant. Keep each answer under 100 words.";

/// The last two fields of each line.
fn pairs(file: &'static str) -> Vec<[&'static str; 2]> {
    let lines = file.lines().filter(|line| !line.starts_with("# "));
    let fields = lines.map(|line| line.rsplit(" | ").collect::<Vec<_>>());
    fields.map(|fields| [fields[1], fields[0]]).collect()
}

fn wrapped(text: &str, wrapper: usize) -> String {
    match wrapper {
        0 => format!("{text}\n\n{FOOTER}"),
        1 => format!("{text} {FOOTER}"),
        2 => format!("{PROMPT}\n{text}"),
        _ => format!(
            "### What happened\n\n{text}\n\n### Version\n\n2.4.1\n\n### Checklist\n\n\
             - [x] I have searched the open reports\n- [ ] I can send a patch"
        ),
    }
}

fn same(db: &Db, pair: [&str; 2]) -> f64 {
    db.get("SELECT sts_same(?, ?)", pair)
}

/// Whether a search of a large table pairs the texts of each case.
fn paired(cases: &[[String; 2]], others: impl IntoIterator<Item = String>) -> Vec<bool> {
    let db = table_of(cases.iter().flatten().cloned().chain(others));
    let found = db.rows("SELECT a_id, b_id FROM sts_pairs('t', 'body')", []);
    let has = |case: usize| found.contains(&format!("{}|{}", 2 * case + 1, 2 * case + 2));
    (0..cases.len()).map(has).collect()
}

#[test]
fn a_search_agrees_with_the_measure_on_every_case() {
    let db = Db::new();
    let files = [
        (EQUAL, true),
        (MERGED, true),
        (APART, false),
        (DISTINCT, false),
        (MISREAD, false),
    ];
    let (cases, expected): (Vec<_>, Vec<_>) = files
        .into_iter()
        .flat_map(|(file, merges)| {
            pairs(file)
                .into_iter()
                .map(move |it| (it.map(String::from), merges))
        })
        .unzip();
    let found = paired(&cases, tickets(3500));
    let wrong = cases
        .iter()
        .zip(expected)
        .zip(found)
        .filter(|(([a, b], merges), found)| {
            *found != *merges || (same(&db, [a, b]) >= 0.8) != *merges
        });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn both_measures_give_1_only_to_texts_that_read_as_equal() {
    let db = Db::new();
    for pair in pairs(EQUAL) {
        assert_eq!(
            db.rows("SELECT sts_score(?1, ?2), sts_same(?1, ?2)", pair),
            ["1|1"],
            "{pair:?}"
        );
    }
    let wrong = pairs(UNEQUAL)
        .into_iter()
        .filter(|&pair| same(&db, pair) == 1.0);
    assert_eq!(wrong.collect::<Vec<_>>(), [[""; 2]; 0]);
}

#[test]
fn both_measures_see_what_a_careless_reading_would_lose() {
    let db = Db::new();
    let wrong = pairs(MISREAD).into_iter().filter(|&pair| {
        same(&db, pair) >= 0.8 || db.get::<f64>("SELECT sts_score(?, ?)", pair) > 0.995
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [[""; 2]; 0]);
}

/// A number in one of many shapes, and the same with a digit, a sign or a separator changed.
fn changed_number(rng: &mut fastrand::Rng) -> [String; 2] {
    const SHAPES: &str = "# ## ### ##### ########## #.# #.## ##.### .## #,### ###,###.## #,##,### \
        #.###,## #e# #e-# #.#e-## #E+# ##-### ###-## ###-#### ###-#####-## #/# ###/## ##/##/#### \
        ####-##-## #:## ##:##:## #.#.# ##.#.##.### ###.###.#### ##_### A#-## XK-####-## ##% ##kg #.#k";
    let shapes: Vec<_> = SHAPES.split_whitespace().collect();
    loop {
        let mut digit = |c| if c == '#' { rng.char('1'..='9') } else { c };
        let digits = shapes
            .iter()
            .map(|shape| shape.chars().map(&mut digit).collect());
        let mut numbers: Vec<Vec<char>> = digits.collect();
        let a = numbers.swap_remove(rng.usize(..shapes.len()));
        let (mut b, at) = (a.clone(), rng.usize(..a.len()));
        let is_digit = |at: usize| a.get(at).is_some_and(char::is_ascii_digit);
        let is_exponent = at > 0 && a[at - 1].eq_ignore_ascii_case(&'e');
        match rng.usize(..3) {
            0 if is_digit(at) => b[at] = rng.char('0'..='9'),
            1 if is_exponent && is_digit(at) => b.insert(at, '-'),
            1 if is_exponent => b[at] = if a[at] == '-' { '+' } else { '-' },
            1 if !a[0].is_alphabetic() => b.insert(0, ['-', '–', '−'][rng.usize(..3)]),
            2 if ".,-/:_".contains(a[at]) && is_digit(at + 1) && is_digit(at + 2) => {
                b.swap(at, at + 1)
            }
            _ => {}
        }
        if a != b {
            return [a, b].map(String::from_iter);
        }
    }
}

#[test]
fn changing_a_digit_a_sign_or_the_place_of_a_separator_keeps_texts_apart() {
    let frames = [
        ("", ""),
        ("The reading was ", " this morning."),
        ("We were charged $", " for the repair"),
        ("Add ", " ml of water and stir it well."),
        (
            "Why does the meter in the cellar of the old house show (",
            ")?",
        ),
        ("<p>Total: <b>", "</b></p>"),
    ];
    let (db, mut rng) = (Db::new(), fastrand::Rng::with_seed(20));
    let pairs = (0..3000).map(|turn| {
        let (before, after) = frames[turn % frames.len()];
        changed_number(&mut rng).map(|number| [before, &number, after].concat())
    });
    let merged: Vec<_> = pairs.filter(|[a, b]| same(&db, [a, b]) >= 0.8).collect();
    assert!(merged.is_empty(), "{merged:?}");
}

#[test]
fn the_graded_score_sees_through_slips_and_identifiers() {
    let slips = ["The printer is not working.", "The pritner is not wroking."];
    let db = table_of(tickets(2000).into_iter().chain([
        slips[0].into(),
        "calculateShippingCost throws on an empty basket".into(),
    ]));
    let score = |pair: [&str; 2]| db.get::<f64>("SELECT sts_score(?, ?)", pair);
    assert!(score(slips) > 0.8);
    let doses =
        [".5", "7"].map(|dose| score([&format!("Take {dose} mg daily"), "Take 5 mg daily"]));
    assert!(doses[0] <= doses[1] && doses[1] < 0.95, "{doses:?}");

    db.run("CREATE VIRTUAL TABLE i USING sts_index(body); INSERT INTO i(rowid, body) SELECT rowid, body FROM t");
    let best = |query: &str| db.rows("SELECT rowid FROM i WHERE i MATCH ? AND k = 5", [query]);
    assert_eq!(best(slips[1])[0], "2001");
    assert!(best("shipping cost").contains(&"2002".into()));
}

#[test]
fn shared_text_changes_no_verdict() {
    let db = Db::new();
    let mut cases = [MERGED, APART, DISTINCT].map(pairs).concat();
    cases.retain(|pair| pair.iter().any(|text| text.contains(char::is_alphanumeric)));
    let mut rng = fastrand::Rng::with_seed(7);
    let mut any = || cases[rng.usize(..cases.len())][rng.usize(..2)];
    let unrelated: Vec<_> = (0..300).map(|_| [any(), any()]).collect();
    let mut wrong = Vec::new();
    for pair in cases.iter().chain(&unrelated) {
        // Only a stop shows where a text ends and a footer on the same line begins.
        let has_stops = pair.iter().all(|text| text.ends_with(['.', '?', '!']));
        for wrapper in (0..4).filter(|&wrapper| wrapper != 1 || has_stops) {
            let [a, b] = pair.map(|text| wrapped(text, wrapper));
            let scores = [same(&db, *pair), same(&db, [&a, &b])];
            if (scores[0] >= 0.8) != (scores[1] >= 0.8) {
                wrong.push(format!("{wrapper} {pair:?} {scores:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_search_finds_the_same_pairs_inside_a_shared_wrapper() {
    let cases = [
        [
            "Can I change my delivery address?",
            "I need a copy of the invoice.",
        ],
        [
            "How do I cancel my subscription?",
            "How do I cancle my subscripton?",
        ],
        [
            "The bank turned down my loan.",
            "The bank rejected my loan.",
        ],
        ["The export is empty.", "The export is not empty."],
    ];
    for wrapper in 0..4 {
        let cases = cases.map(|pair| pair.map(|text| wrapped(text, wrapper)));
        let others = tickets(3100)
            .into_iter()
            .map(|text| wrapped(&text, wrapper));
        assert_eq!(
            paired(&cases, others),
            [false, true, true, false],
            "{wrapper}"
        );
    }
}

#[test]
fn one_changed_fact_keeps_documents_apart_but_nearly_alike() {
    let db = Db::new();
    let lines = tickets(1500);
    let document = |fact: &str| {
        format!(
            "{}\n{fact}\n{}",
            lines[..900].join("\n"),
            lines[900..].join("\n")
        )
    };
    let original = document("The audit found 12 faults in the boiler.");
    let changed = document("The audit found 21 faults in the boiler.");
    let reworded = document("The audit discovered twelve faults in the boiler.");
    assert!(same(&db, [&original, &changed]) < 0.5);
    assert!(same(&db, [&original, &reworded]) >= 0.8);
    assert!(db.get::<f64>("SELECT sts_score(?, ?)", [&original, &changed]) > 0.95);
    assert_eq!(
        db.rows("SELECT * FROM sts_conflicts(?, ?)", [&original, &changed]),
        ["number|12|21"]
    );
}

#[test]
fn an_explanation_shows_what_was_set_aside_and_always_gives_a_reason() {
    let db = Db::new();
    let explain = |pair: [&str; 2]| db.get::<String>("SELECT sts_explain(?, ?)", pair);
    let [a, b] = [
        "Re: Hello, is the pool heated?",
        "Is the <b>sauna</b> heated?",
    ]
    .map(|text| wrapped(text, 0));
    let text = explain([&a, &b]);
    assert!(
        text.contains("set aside  in both, 33 words: This message and"),
        "{text}"
    );
    assert!(text.contains("set aside  in a: Re: Hello\n"), "{text}");
    assert!(text.contains("set aside  in b: <b>, </b>\n"), "{text}");
    assert!(text.contains("\nreason     "), "{text}");

    let odd = [
        ["?", "!"],
        ["Thanks", "Hello"],
        ["東京", "大阪"],
        ["It works.", "It works?"],
    ];
    let cases = [APART, DISTINCT, UNEQUAL].map(pairs).concat();
    for pair in cases
        .into_iter()
        .chain(odd)
        .filter(|&pair| same(&db, pair) < 0.8)
    {
        let text = explain(pair);
        assert!(
            text.contains("\nconflict ") || text.contains("\nreason "),
            "{text}"
        );
    }
}
