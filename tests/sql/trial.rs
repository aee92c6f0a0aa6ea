//! What the reliability tests share: a database with everything in it, and ways to watch it.

use crate::host::{Db, project_folder, shell};
use std::path::{Path, PathBuf};
use std::{env, process::Command};

/// Every kind of resource, a table of texts, and an index of them.
pub const STOCK: &str = include_str!("../fixtures/stock.sql");
/// Further rows for that index.
pub const MANY: &str = include_str!("../fixtures/many.sql");

/// Calls whose results depend on each part of [`STOCK`].
pub const READS: &[&str] = &[
    "SELECT sts_align('please sku', 'item'), sts_score('sku', 'item')",
    "SELECT sts_iac('cat mat', 'kitten rug', 'tiny')",
    "SELECT sts_iac('car road', 'truck highway', 'counts')",
    "SELECT * FROM sts_alignment('sku', 'item')",
    "SELECT * FROM sts_duplicates('notes', 'body', NULL, '{\"threads\":2}')",
    "SELECT rowid, score FROM faq WHERE question MATCH 'unknown item' AND k = 2",
    "SELECT rowid, score, snippet FROM help('unknown item, crate 7', 2)",
];

/// A small number, or in `make soak` a large one.
pub fn rounds(quick: usize, soak: usize) -> usize {
    match env::var_os("STS_SOAK") {
        Some(_) => soak,
        None => quick,
    }
}

/// These tests again. Under an emulator, which `STS_RUNNER` names, the system cannot start them itself.
pub fn this_program() -> Command {
    let program = env::current_exe().unwrap().into_os_string();
    let runner = env::var_os("STS_RUNNER");
    let mut command = Command::new(runner.as_ref().unwrap_or(&program));
    command.args(runner.map(|_| program));
    command
}

/// Runs `test` in a process that has no other test in it.
pub fn alone(test: impl FnOnce()) {
    if env::var_os("STS_ALONE").is_some() {
        return test();
    }
    let name = std::thread::current().name().unwrap().to_owned();
    let mut child = this_program();
    let output = child
        .args(["--exact", &name])
        .env("STS_ALONE", "1")
        .output()
        .unwrap();
    let [out, error] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        out.contains(" 1 passed"),
        "{}\n{out}\n{error}",
        output.status
    );
}

/// A folder with the library as `dist/sts`, and [`STOCK`] in the file `db`.
pub struct Site(tempfile::TempDir);

impl Site {
    pub fn new() -> Self {
        let site = Self(project_folder());
        site.open("db").run(&format!("BEGIN; {STOCK}; COMMIT"));
        site
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder().join(file)
    }

    pub fn open(&self, file: &str) -> Db {
        let db = Db::open(self.path(file));
        db.run("PRAGMA synchronous = OFF");
        db
    }

    /// What a script prints in the real shell, or its error. The shell must not crash.
    #[track_caller]
    pub fn shell(&self, file: &str, script: &str) -> Result<String, String> {
        let output = shell(self.folder(), file, script);
        assert!(
            output.status.code().is_some(),
            "{}: {script}",
            output.status
        );
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match output.status.success() {
            true => Ok(text(&output.stdout)),
            false => Err(text(&output.stderr)),
        }
    }
}

impl Db {
    /// The result of each of [`READS`].
    #[track_caller]
    pub fn answers(&self) -> Vec<String> {
        READS.iter().map(|sql| self.show(sql)).collect()
    }

    /// The schema and all that a user has stored, without stamps and derived data.
    #[track_caller]
    pub fn contents(&self) -> Vec<String> {
        let mut lines = self.rows("SELECT type, name FROM sqlite_master ORDER BY name", []);
        for table in self.rows(
            "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1",
            [],
        ) {
            let columns = match &*table {
                "sts_resources" => "kind, name, format_version",
                "sts_vectors" => "resource, word, hex(vector)",
                "faq" | "help" => continue,
                derived if derived.contains("_sts") => continue,
                "faq_config" | "help_config" | "more_config" => "format_version",
                "faq_content" => "id, text",
                _ => "*",
            };
            let mut rows = self.rows(&format!("SELECT {columns} FROM {table}"), []);
            rows.sort();
            lines.extend(rows);
        }
        lines
    }

    /// Asserts that SQLite and the index find nothing wrong.
    #[track_caller]
    pub fn check_integrity(&self) {
        assert_eq!(self.show("PRAGMA integrity_check"), "ok");
        // Older releases of SQLite do not ask the index. Its check writes nothing.
        let is_writable = self.show("PRAGMA query_only") == "0";
        if is_writable {
            self.run("INSERT INTO faq(faq) VALUES ('integrity-check')");
            self.run("INSERT INTO help(help) VALUES ('integrity-check')");
        }
    }
}
