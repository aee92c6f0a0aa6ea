//! What a later release must keep: the names in SQL, and the files of each format version.

use crate::host::Db;
use crate::trial::{STOCK, Site};

const FUNCTIONS: &str = "\
sts_align 2,3
sts_annotate 1,2
sts_embed 1,2
sts_explain 2,3
sts_iac 2,3,4
sts_keys 1
sts_pearson 2
sts_same 2,3
sts_score 2,3
sts_spearman 2
sts_version 0
sts_word_similarity 2,3";

const COLUMNS: &str = "\
faq question,score,k,faq
faq_config format_version,sketch_version,stamp
faq_content id,sketch,text
help body,score,k,help,rank,snippet
help_config format_version,sketch_version,stamp,analysis_version
help_content id,sketch,text
sts_alignment a_index,b_index,a_word,b_word,stage,similarity,content,arg_a,arg_b,arg_options
sts_classify id,text,label,score,example,arg_table,arg_column,arg_examples,arg_text_column,arg_label_column,arg_options
sts_conflicts kind,a_text,b_text,arg_a,arg_b,arg_options
sts_count_ngrams added,skipped,note,arg_resource,arg_table,arg_column,arg_options
sts_distinctions resource,a,b
sts_drop removed,arg_resource
sts_duplicates id,kept_id,score,arg_table,arg_column,arg_threshold,arg_options,explanation
sts_encoders resource,part,data
sts_fit pairs,precision,recall,precision_before,recall_before,arg_resource,arg_labels,arg_a_table,arg_a_column,arg_b_table,arg_b_column,arg_options
sts_groups id,text,kept_id,kept_text,size,score,note,arg_table,arg_column,arg_threshold,arg_options,explanation
sts_import added,skipped,note,arg_kind,arg_resource,arg_path,arg_options
sts_init status
sts_join a_id,b_id,score,arg_a_table,arg_a_column,arg_b_table,arg_b_column,arg_threshold,arg_options,a_text,b_text,explanation
sts_match a_id,b_id,score,a_text,b_text,arg_a_table,arg_a_column,arg_b_table,arg_b_column,arg_threshold,arg_options,explanation
sts_models resource,feature,weight
sts_pairs a_id,b_id,score,arg_table,arg_column,arg_threshold,arg_options,a_text,b_text,explanation
sts_paraphrases resource,a,b
sts_resources kind,name,stamp,format_version
sts_sentences number,start,sentence,arg_text
sts_stopwords resource,word
sts_topics id,text,topic,name,size,score,arg_table,arg_column,arg_options
sts_trigrams resource,first,last,count
sts_unigrams resource,word,count
sts_vectors resource,word,vector";

/// A statement with an unknown option, and the options that its error must list.
const OPTIONS: &[(&str, &str)] = &[
    (
        "SELECT sts_score('a', 'b', '{@}')",
        "input paraphrases stopwords distinctions encoder",
    ),
    (
        "SELECT sts_same('a', 'b', '{@}')",
        "input paraphrases stopwords distinctions model encoder",
    ),
    (
        "SELECT sts_explain('a', 'b', '{@}')",
        "input paraphrases stopwords distinctions model encoder",
    ),
    (
        "SELECT * FROM sts_conflicts('a', 'b', '{@}')",
        "input paraphrases stopwords distinctions model encoder",
    ),
    (
        "SELECT sts_align('a', 'b', '{@}')",
        "input paraphrases stopwords",
    ),
    (
        "SELECT * FROM sts_alignment('a', 'b', '{@}')",
        "input paraphrases stopwords",
    ),
    (
        "SELECT sts_iac('a', 'b', 'builtin', '{@}')",
        "input stopwords importance alpha beta",
    ),
    (
        "SELECT * FROM sts_import('stopwords', 'r', 'f', '{@}')",
        "limit progress header columns format",
    ),
    (
        "SELECT * FROM sts_import('vectors', 'r', 'f', '{@}')",
        "limit progress",
    ),
    (
        "SELECT * FROM sts_import('encoder', 'r', 'f', '{@}')",
        "query_prefix passage_prefix threads progress",
    ),
    (
        "SELECT * FROM sts_count_ngrams('r', 'notes', 'body', '{@}')",
        "limit progress bad_rows",
    ),
    (
        "SELECT * FROM sts_duplicates('notes', 'body', 1, '{@}')",
        "input paraphrases stopwords distinctions model encoder method id group_by bad_rows exact threads progress keep keep_by",
    ),
    (
        "SELECT * FROM sts_groups('notes', 'body', 1, '{@}')",
        "input paraphrases stopwords distinctions model encoder method id group_by bad_rows exact threads progress keep keep_by",
    ),
    (
        "SELECT * FROM sts_pairs('notes', 'body', 1, '{@}')",
        "input paraphrases stopwords distinctions model encoder method id group_by bad_rows exact threads progress",
    ),
    (
        "SELECT * FROM sts_join('notes', 'body', 'notes', 'body', 1, '{@}')",
        "input paraphrases stopwords distinctions model encoder method id group_by bad_rows exact threads progress a_id b_id",
    ),
    (
        "SELECT * FROM sts_match('notes', 'body', 'notes', 'body', 1, '{@}')",
        "method id group_by bad_rows exact threads progress a_id b_id k one_to_one model kinds",
    ),
    (
        "SELECT * FROM sts_topics('notes', 'body', '{@}')",
        "input paraphrases stopwords distinctions encoder topics min_size id group_by bad_rows threads progress",
    ),
    (
        "SELECT * FROM sts_classify('notes', 'body', 'notes', 'body', 'body', '{@}')",
        "input paraphrases stopwords distinctions encoder force id bad_rows threads progress",
    ),
    (
        "CREATE VIRTUAL TABLE i USING sts_index(a, options = '{@}')",
        "input paraphrases stopwords distinctions encoder exact",
    ),
    (
        "CREATE VIRTUAL TABLE i USING sts_index(a, method = iac, options = '{@}')",
        "input stopwords importance alpha beta exact backend",
    ),
];

#[test]
fn the_functions_and_columns_are_those_that_were_promised() {
    let db = Db::with(STOCK);
    let functions = "SELECT name || ' ' || group_concat(narg)
        FROM (SELECT DISTINCT name, narg FROM pragma_function_list WHERE name GLOB 'sts_*' ORDER BY 1, 2) GROUP BY name";
    assert_eq!(db.rows(functions, []).join("\n"), FUNCTIONS);
    let columns = "SELECT t.name || ' ' || (SELECT group_concat(name) FROM pragma_table_xinfo(t.name)
                                   WHERE name NOT IN ('arg_extra', 'rowid', '_rowid_', 'oid'))
        FROM (SELECT name FROM pragma_module_list WHERE name GLOB 'sts_*' AND name <> 'sts_index'
              UNION SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'notes' AND name NOT GLOB '*_sts*') AS t ORDER BY 1";
    assert_eq!(db.rows(columns, []).join("\n"), COLUMNS);
}

#[test]
fn the_options_are_those_that_were_promised() {
    let db = Db::with(STOCK);
    for (sql, options) in OPTIONS {
        let listed = format!("(available: '{}')", options.replace(' ', "', '"));
        db.fails(&sql.replace('@', r#""?":1"#), [], &[&listed]);
    }
}

/// Nothing here depends on the model, whose scores a release may improve.
#[test]
fn a_database_of_format_1_is_read_and_written() {
    let site = Site::new();
    std::fs::write(site.path("old"), include_bytes!("../fixtures/format-1.db")).unwrap();
    let db = site.open("old");
    db.run("CREATE VIRTUAL TABLE help USING sts_index(body)");
    let finds = |index: &str, text: &str| {
        db.rows(
            &format!("SELECT rowid, score FROM {index} WHERE {index} MATCH ? AND k = 1"),
            [text],
        )
    };
    let check = || {
        db.check_integrity();
        assert_eq!(db.show("SELECT sts_align('please sku', 'item')"), "1");
        assert_eq!(
            db.show("SELECT sts_word_similarity('cat', 'kitten', 'tiny')"),
            "0.8"
        );
        assert_eq!(db.answers()[..4], site.open("db").answers()[..4]);
        assert_eq!(finds("faq", "The printer is offline."), ["2|1"]);
        assert_eq!(finds("faq", "crate 140 is by door 0"), ["140|1"]);
        assert_eq!(finds("aligned", "item unknown"), ["5|1"]);
    };
    db.run("PRAGMA query_only = ON");
    check();
    db.run("PRAGMA query_only = OFF; INSERT INTO faq(rowid, question) VALUES (900, 'Where is the lift?')");
    assert_eq!(finds("faq", "where is the lift?"), ["900|1"]);
    assert_eq!(db.show("SELECT * FROM sts_init()"), "present");
    assert_eq!(
        db.show("SELECT count(*) FROM sts_distinctions, sts_models"),
        "0"
    );
    db.run("INSERT INTO faq(faq) VALUES ('rebuild')");
    check();
}

/// Only the direction in which a model moves a score is pinned, since the built-in one may improve.
#[test]
fn the_distinctions_and_models_of_the_second_release_still_apply() {
    let site = Site::new();
    let zipped = include_bytes!("../fixtures/resources-2.db.gz");
    let mut file = std::fs::File::create(site.path("old")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(&zipped[..]), &mut file).unwrap();
    let db = site.open("old");
    let stored = db.contents();

    let check = || {
        let words = r#"SELECT sts_same('Deliver the sofa.', 'Deliver the couch.') < 0.5,
            sts_same('A doctor came.', 'A physician came.', '{"distinctions":"clinic"}') < 0.5,
            sts_same('Sign my purple form', 'Sign my leave request', '{"paraphrases":"firm"}') >= 0.8"#;
        assert_eq!(db.show(words), "1|1|1");
        let requests =
            "SELECT avg(score) FILTER (WHERE b_id % 3 = 1) - avg(score) FILTER (WHERE b_id % 3 = 2)
            FROM sts_pairs('requests', ?, 0, ?) WHERE a_id = b_id / 3 * 3";
        let things =
            "SELECT avg(score) FILTER (WHERE b_id % 4) - avg(score) FILTER (WHERE b_id % 4 = 0)
            FROM sts_match('ours', ?1, 'theirs', ?1, 0, ?2) WHERE a_id = b_id";
        for (sql, columns, model) in [
            (requests, "body", "one column"),
            (requests, r#"["body","place"]"#, "two columns"),
            (things, r#"["name","price"]"#, "things"),
        ] {
            let gap = |options: &str| db.get::<f64>(sql, [columns, options]);
            let (before, after) = (gap("{}"), gap(&format!(r#"{{"model":"{model}"}}"#)));
            assert!(after > before + 0.02, "{model}: {before} and {after}");
        }
    };
    db.run("PRAGMA query_only = ON");
    check();
    db.run("PRAGMA query_only = OFF");
    assert_eq!(db.show("SELECT * FROM sts_init()"), "present");
    check();
    // It has gained the table of encoders, and nothing else.
    db.run("DROP TABLE sts_encoders");
    assert_eq!(db.contents(), stored);
}
