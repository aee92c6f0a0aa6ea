//! Nothing is lost: whatever stops a write, the data are as before it or as after it.

use crate::host::{Db, shell_command};
use crate::trial::{MANY, READS, Site, rounds};
use rusqlite::{ErrorCode, ffi};
use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::io::{BufRead, BufReader, Write};
use std::time::Instant;
use std::{fs, ptr};

/// A site with files and a table of `size` entries, and a statement for each way of writing.
fn writes(size: usize) -> (Site, Vec<String>) {
    let site = Site::new();
    let import = |kind: &str, resource: &str, line: fn(usize) -> String| {
        let path = site.path(kind);
        fs::write(&path, (0..size).map(line).collect::<String>()).unwrap();
        format!(
            "SELECT * FROM sts_import('{kind}', '{resource}', '{}')",
            path.display()
        )
    };
    let statements = vec![
        import("paraphrases", "default", |i| format!("left{i},right{i}\n")),
        import("vectors", "tiny", |i| format!("word{i} {i}.5 0.25\n")),
        import("trigrams", "counts", |i| {
            format!("car or t{i}\t{}\n", i + 1)
        }),
        "SELECT * FROM sts_count_ngrams('counts', 'bulk', 'body')".into(),
        "SELECT * FROM sts_drop('old')".into(),
        "INSERT INTO faq(question) SELECT body FROM bulk".into(),
        "UPDATE faq SET question = (SELECT group_concat(body) FROM bulk WHERE rowid < 200)".into(),
        "DELETE FROM faq WHERE rowid > 1".into(),
        "INSERT INTO faq(faq) VALUES ('rebuild')".into(),
        "INSERT INTO help(body) SELECT body FROM bulk".into(),
        "DELETE FROM help WHERE rowid > 1".into(),
        "CREATE VIRTUAL TABLE more USING sts_index(body, content = bulk)".into(),
    ];
    site.open("db").run(&format!(
        "CREATE TABLE bulk AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {size})
         SELECT 'Crate ' || i || ' is by door ' || (i % 7) AS body FROM n;
         INSERT INTO sts_stopwords SELECT 'old', body FROM bulk;
         INSERT INTO sts_unigrams SELECT 'old', body, 1 FROM bulk"
    ));
    (site, statements)
}

/// A fresh copy of the site's database, in the file `copy`.
fn copy(site: &Site) -> Db {
    for file in ["copy-journal", "copy-wal", "copy-shm"] {
        fs::remove_file(site.path(file)).ok();
    }
    fs::copy(site.path("db"), site.path("copy")).unwrap();
    site.open("copy")
}

/// The contents and answers without the write, and with it.
fn outcomes(site: &Site, sql: &str) -> [[Vec<String>; 2]; 2] {
    let db = copy(site);
    let before = state(&db);
    db.run(sql);
    let after = state(&db);
    assert!(before != after || sql.contains("rebuild"), "{sql}");
    [before, after]
}

#[track_caller]
fn state(db: &Db) -> [Vec<String>; 2] {
    db.check_integrity();
    [db.contents(), db.answers()]
}

#[test]
fn a_killed_process_leaves_the_data_as_before_or_as_after() {
    let (site, statements) = writes(rounds(400, 1500));
    let mut random = fastrand::Rng::with_seed(4);
    let (mut kills, mut undone) = (0, 0);
    for sql in &statements {
        if sql.contains("rebuild") {
            let outdated =
                "UPDATE faq_config SET sketch_version = 0; UPDATE faq_content SET sketch = NULL";
            site.open("db").run(&format!("{MANY}{outdated}"));
        }
        let outcomes = outcomes(&site, sql);
        for mode in ["DELETE", "WAL"] {
            // The cache is small, so that half-done work reaches the file.
            let start = || {
                copy(&site).run(&format!("PRAGMA journal_mode = {mode}"));
                let mut child = shell_command(site.folder(), "copy").spawn().unwrap();
                let script =
                    format!(".load dist/sts\nPRAGMA cache_size = 5;\nSELECT 'ready';\n{sql};\n");
                child
                    .stdin
                    .take()
                    .unwrap()
                    .write_all(script.as_bytes())
                    .unwrap();
                BufReader::new(child.stdout.as_mut().unwrap())
                    .read_line(&mut String::new())
                    .unwrap();
                (child, Instant::now())
            };
            let (mut whole, began) = start();
            assert!(whole.wait().unwrap().success());
            let duration = began.elapsed();
            for _ in 0..rounds(2, 200_usize.div_ceil(statements.len())) {
                let (mut child, _) = start();
                std::thread::sleep(duration.mul_f64(random.f64()));
                child.kill().unwrap();
                child.wait().unwrap();
                let found = state(&site.open("copy"));
                assert!(outcomes.contains(&found), "{mode}: {sql}");
                kills += 1;
                undone += usize::from(found != outcomes[1]);
            }
        }
    }
    println!("{kills} kills, of which {undone} came before the commit");
    assert!(undone > 0);
}

#[test]
fn a_full_disk_undoes_the_write() {
    let (site, statements) = writes(600);
    let takes_room = |sql: &&String| {
        !["sts_drop", "DELETE", "rebuild"]
            .iter()
            .any(|word| sql.contains(word))
    };
    for sql in statements.iter().filter(takes_room) {
        let [before, after] = outcomes(&site, sql);
        // An index writes its postings when the transaction commits.
        for (begin, end) in [("", "SELECT 1"), ("BEGIN", "COMMIT")] {
            let db = copy(&site);
            let pages: i64 = db.get("PRAGMA page_count", []);
            let fits = (0..).step_by(rounds(3, 1)).find(|spare| {
                db.run(&format!(
                    "PRAGMA max_page_count = {}; {begin}",
                    pages + spare
                ));
                let result = db
                    .try_rows(sql, [])
                    .and_then(|_| db.try_rows(end, []))
                    .map_err(|error| error.sqlite_error_code());
                finish(&db);
                match result {
                    Ok(_) => assert!(state(&db) == after, "{sql}"),
                    Err(code) => assert!(
                        code == Some(ErrorCode::DiskFull) && state(&db) == before,
                        "{code:?}: {sql}"
                    ),
                }
                result.is_ok()
            });
            assert_ne!(fits, Some(0), "{sql}");
        }
    }
}

/// Commits the caller's transaction, unless SQLite has rolled it back.
fn finish(db: &Db) {
    if !db.is_autocommit() {
        db.run("COMMIT");
    }
}

#[test]
fn a_busy_database_gives_busy_and_the_write_can_be_tried_again() {
    let (site, statements) = writes(20);
    let is_busy = |db: &Db, sql: &str| {
        let error = db.try_rows(sql, []).expect_err(sql);
        assert_eq!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseBusy),
            "{sql}: {error}"
        );
        assert!(db.is_autocommit());
    };
    for sql in &statements {
        let [before, after] = outcomes(&site, sql);
        // A reader lets the write begin, and keeps it from committing.
        for (mode, lock) in [
            ("DELETE", "BEGIN EXCLUSIVE"),
            ("DELETE", "BEGIN; SELECT * FROM notes"),
            ("WAL", "BEGIN IMMEDIATE"),
        ] {
            let (db, other) = (copy(&site), site.open("copy"));
            db.run(&format!(
                "PRAGMA journal_mode = {mode}; PRAGMA busy_timeout = 0"
            ));
            other.run(lock);
            is_busy(&db, sql);
            if lock == "BEGIN EXCLUSIVE" {
                READS.iter().for_each(|read| is_busy(&db, read));
            }
            other.run("COMMIT");
            assert!(state(&db) == before, "{lock}: {sql}");
            db.run(sql);
            assert!(state(&other) == after, "{lock}: {sql}");
        }
    }
}

/// A way for the host to stop a statement.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Stop {
    Interrupt,
    ProgressHandlerOnce,
    /// As a deadline does.
    ProgressHandlerFromThenOn,
    AuthorizerOnce,
    /// As a policy does: this action is denied from then on.
    AuthorizerAlways,
}

struct Fault {
    db: *mut ffi::sqlite3,
    stop: Stop,
    at: usize,
    calls: Cell<usize>,
    denied: Cell<c_int>,
}

extern "C" fn on_progress(fault: *mut c_void) -> c_int {
    // SAFETY: `run_with_fault` keeps the fault and its connection alive while this is installed.
    let fault = unsafe { &*fault.cast::<Fault>() };
    let call = fault.calls.replace(fault.calls.get() + 1);
    if fault.stop == Stop::Interrupt && call == fault.at {
        // SAFETY: as above.
        unsafe { ffi::sqlite3_interrupt(fault.db) };
    }
    c_int::from(match fault.stop {
        Stop::ProgressHandlerOnce => call == fault.at,
        Stop::ProgressHandlerFromThenOn => call >= fault.at,
        _ => false,
    })
}

type Name = *const c_char;

extern "C" fn on_authorize(
    fault: *mut c_void,
    action: c_int,
    _: Name,
    _: Name,
    _: Name,
    _: Name,
) -> c_int {
    // SAFETY: `run_with_fault` keeps the fault alive while this is installed.
    let fault = unsafe { &*fault.cast::<Fault>() };
    let is_due = fault.calls.replace(fault.calls.get() + 1) == fault.at;
    if is_due && fault.stop == Stop::AuthorizerAlways {
        fault.denied.set(action);
    }
    if is_due || action == fault.denied.get() {
        ffi::SQLITE_DENY
    } else {
        ffi::SQLITE_OK
    }
}

/// Runs `sql` with a fault at the callback numbered `at`. Also tells how many callbacks there were.
fn run_with_fault(
    db: &Db,
    sql: &str,
    stop: Stop,
    at: usize,
) -> (rusqlite::Result<Vec<String>>, usize) {
    // SAFETY: the callbacks are removed before `fault` is dropped.
    unsafe {
        let fault = Fault {
            db: db.handle(),
            stop,
            at,
            calls: Cell::new(0),
            denied: Cell::new(-1),
        };
        let pointer = ptr::from_ref(&fault).cast_mut().cast();
        if matches!(stop, Stop::AuthorizerOnce | Stop::AuthorizerAlways) {
            ffi::sqlite3_set_authorizer(fault.db, Some(on_authorize), pointer);
        } else {
            ffi::sqlite3_progress_handler(fault.db, 1, Some(on_progress), pointer);
        }
        let result = db.try_rows(sql, []);
        ffi::sqlite3_set_authorizer(fault.db, None, ptr::null_mut());
        ffi::sqlite3_progress_handler(fault.db, 0, None, ptr::null_mut());
        (result, fault.calls.get())
    }
}

/// Stops each statement at moments from its first step to its last.
fn sweep(stops: &[Stop]) {
    let (site, mut statements) = writes(3);
    let reads = statements.len();
    statements.extend(READS.iter().map(|&sql| sql.into()));
    let mut random = fastrand::Rng::with_seed(5);
    for (i, sql) in statements.iter().enumerate() {
        let [before, after] = match i < reads {
            true => outcomes(&site, sql),
            false => [(); 2].map(|()| state(&copy(&site))),
        };
        let expected = copy(&site).rows(sql, []);
        for (&stop, begin) in stops.iter().flat_map(|stop| [(stop, ""), (stop, "BEGIN")]) {
            let attempt = |at| {
                let db = copy(&site);
                db.run(begin);
                let (result, calls) = run_with_fault(&db, sql, stop, at);
                let case = format!("{stop:?} at {at} of {begin} {sql}: {result:?}");
                assert!(!begin.is_empty() || db.is_autocommit(), "left open: {case}");
                finish(&db);
                let found = state(&db);
                match result {
                    Ok(rows) => assert!(rows == expected && found == after, "{case}"),
                    Err(error) => {
                        assert!(found == before || found == after, "{case}");
                        let by_code =
                            error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted);
                        let denied = ["authoriz", "prohibited", "constructor failed"]
                            .iter()
                            .any(|word| case.contains(word));
                        assert!(
                            (by_code || denied) && !case.contains("sts_init()"),
                            "misreported: {case}"
                        );
                    }
                }
                db.0.close().unwrap();
                calls
            };
            let calls = attempt(usize::MAX);
            let mut moments: Vec<_> = (0..calls).collect();
            random.shuffle(&mut moments);
            moments.truncate(rounds(4, 150));
            for at in moments
                .into_iter()
                .chain(calls.saturating_sub(rounds(2, 20))..calls)
            {
                attempt(at);
            }
        }
    }
}

#[test]
fn an_interrupt_at_any_moment_leaves_the_data_whole() {
    sweep(&[
        Stop::Interrupt,
        Stop::ProgressHandlerOnce,
        Stop::ProgressHandlerFromThenOn,
    ]);
}

#[test]
fn a_denial_at_any_moment_leaves_the_data_whole() {
    sweep(&[Stop::AuthorizerOnce, Stop::AuthorizerAlways]);
}

#[test]
fn stopping_sts_init_leaves_all_of_the_schema_or_none() {
    const INIT: &str = "SELECT * FROM sts_init()";
    let whole = Db::with(INIT).contents();
    for stop in [
        Stop::Interrupt,
        Stop::ProgressHandlerOnce,
        Stop::ProgressHandlerFromThenOn,
        Stop::AuthorizerAlways,
    ] {
        for begin in ["", "BEGIN"] {
            let calls = run_with_fault(&Db::with(begin), INIT, stop, usize::MAX).1;
            for at in (0..calls).step_by(rounds(7, 1)) {
                let db = Db::with(begin);
                let result = run_with_fault(&db, INIT, stop, at).0;
                let case = format!("{stop:?} at {at} of {begin} {INIT}: {result:?}");
                assert!(!begin.is_empty() || db.is_autocommit(), "left open: {case}");
                let found = db.contents();
                assert!(
                    found == whole || found.is_empty() && result.is_err(),
                    "{case}"
                );
            }
        }
    }
}
