//! Threads, several databases, forks, and many short-lived connections.

use crate::host::Db;
use crate::trial::{MANY, STOCK, Site, alone, rounds};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

#[test]
fn readers_see_each_edit_whole_or_not_at_all() {
    const SCORES: &str = "SELECT sts_align('sku', 'item'), sts_align('rma', 'return'), sts_iac('cat mat', 'kitten rug', 'tiny'),
                          rowid, score FROM faq WHERE question MATCH 'unknown item' AND k = 1";
    const EDITS: [&str; 2] = [
        "BEGIN IMMEDIATE; UPDATE sts_paraphrases SET resource = 'off'; UPDATE faq SET rowid = 50 WHERE rowid = 5;
         UPDATE sts_vectors SET vector = '[0.6, 0.8]' WHERE word = 'kitten';
         UPDATE sts_vectors SET vector = '[0.96, 0.28]' WHERE word = 'rug'; COMMIT",
        "BEGIN IMMEDIATE; UPDATE sts_paraphrases SET resource = 'default'; UPDATE faq SET rowid = 5 WHERE rowid = 50;
         UPDATE sts_vectors SET vector = '[0.8, 0.6]' WHERE word = 'kitten';
         UPDATE sts_vectors SET vector = '[0.6, 0.8]' WHERE word = 'rug'; COMMIT",
    ];
    let site = Site::new();
    let writer = site.open("db");
    writer.run(&format!("PRAGMA journal_mode = WAL; {MANY}"));
    let states = EDITS.map(|edit| {
        writer.run(edit);
        writer.show(SCORES)
    });
    assert_ne!(states[0], states[1]);
    let editing = AtomicBool::new(true);
    std::thread::scope(|scope| {
        let read = || {
            let db = site.open("db");
            for _ in 0..rounds(150, 3000) {
                let found = db.show(SCORES);
                assert!(states.contains(&found), "{found} is neither of {states:?}");
                // With no table in the statement, SQLite itself holds no snapshot.
                let lone = db.show("SELECT sts_iac('cat mat', 'kitten rug', 'tiny')");
                assert!(
                    states
                        .iter()
                        .any(|state| state.split('|').nth(2) == Some(&lone)),
                    "{lone}"
                );
            }
            db
        };
        let readers = [(); 8].map(|()| scope.spawn(read));
        let editing = &editing;
        let editor = scope.spawn(move || {
            while editing.load(Relaxed) {
                EDITS.iter().for_each(|edit| writer.run(edit));
            }
        });
        let readers = readers.map(|reader| reader.join());
        editing.store(false, Relaxed);
        editor.join().unwrap();
        for db in readers {
            assert_eq!(db.unwrap().show(SCORES), states[1]);
        }
    });
}

#[test]
fn two_databases_keep_their_own_resources_under_one_name() {
    let [one, other] = [(); 2].map(|()| Db::with(STOCK));
    other.run(
        "UPDATE sts_paraphrases SET b = 'parcel'; UPDATE sts_vectors SET vector = '[1, 1]';
         UPDATE sts_trigrams SET count = 1",
    );
    // Not even equal stamps may confuse them.
    for db in [&one, &other] {
        db.run("UPDATE sts_resources SET stamp = 1");
    }
    let (first, second) = (one.answers(), other.answers());
    assert!(first.iter().zip(&second).take(4).all(|(a, b)| a != b));
    assert_eq!((one.answers(), other.answers()), (first, second));
}

#[cfg(unix)]
unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(pid: i32, status: *mut i32, options: i32) -> i32;
    fn alarm(seconds: u32) -> u32;
    fn _exit(status: i32) -> !;
}

#[cfg(unix)]
#[test]
fn a_forked_child_can_carry_on() {
    alone(|| {
        let db = Db::with(STOCK);
        let answers = db.answers();
        let same = || db.answers() == answers && Db::with(STOCK).answers() == answers;
        // SAFETY: no other thread of this process is at work, and the child never returns.
        unsafe {
            let (child, mut status) = (fork(), -1);
            if child == 0 {
                alarm(60);
                let passed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(same));
                _exit(i32::from(!passed.unwrap_or(false)));
            }
            assert_eq!((waitpid(child, &mut status, 0), status), (child, 0));
        }
        assert!(same());
    });
}

/// The system's allocator, with a count of the bytes in use.
struct Counting(AtomicIsize);

#[global_allocator]
static HEAP: Counting = Counting(AtomicIsize::new(0));

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size() as isize, Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size() as isize, Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn connections_close_and_leave_nothing_behind() {
    alone(|| {
        let site = Site::new();
        let cycle = || {
            let db = site.open("db");
            db.answers();
            db.fails("SELECT sts_iac('a', 'b', 'absent')", [], &["unknown"]);
            db.fails("SELECT * FROM sts_drop('absent')", [], &["unknown"]);
            db.0.close().unwrap();
        };
        // SAFETY: it only reads a counter.
        let in_sqlite = || unsafe { rusqlite::ffi::sqlite3_memory_used() };
        let in_use = || (HEAP.0.load(Relaxed), in_sqlite());
        cycle();
        let before = in_use();
        let cycles = rounds(100, 10_000);
        (0..cycles).for_each(|_| cycle());
        let after = in_use();
        assert_eq!(after.1, before.1);
        // The test harness allocates a little meanwhile. A leak takes a word or more each time.
        assert!(after.0 - before.0 < 4 * cycles as isize);
    });
}
