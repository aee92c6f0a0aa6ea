//! Connections that have the extension, and shorthands for querying them.

use rusqlite::types::{FromSql, ValueRef};
use rusqlite::{Connection, Params};
use std::ffi::{c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, io::Write, sync::Once};

// By its versioned name on Linux and by its DLL on Windows, so that the tests need no development package.
#[cfg_attr(
    target_os = "linux",
    link(name = "libsqlite3.so.0", modifiers = "+verbatim")
)]
#[cfg_attr(windows, link(name = "sqlite3", kind = "raw-dylib"))]
#[cfg_attr(not(any(target_os = "linux", windows)), link(name = "sqlite3"))]
unsafe extern "C" {
    fn sqlite3_auto_extension(entry: *const c_void) -> c_int;
    fn sqlite3_open(path: *const c_char, db: *mut *mut c_void) -> c_int;
    fn sqlite3_close(db: *mut c_void) -> c_int;
}

pub struct Db(pub Connection);

impl std::ops::Deref for Db {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl Db {
    pub fn new() -> Self {
        Self::open(":memory:")
    }

    pub fn open(path: impl AsRef<Path>) -> Self {
        static LOAD: Once = Once::new();
        // SAFETY: the entry point has the type that SQLite expects, and the handle is closed once.
        // rusqlite can call SQLite only after a first connection has given it the API table.
        LOAD.call_once(|| unsafe {
            let entry_point = sts::sqlite3_sts_init as *const c_void;
            let mut db = std::ptr::null_mut();
            assert_eq!(sqlite3_auto_extension(entry_point), 0);
            assert_eq!(sqlite3_open(c":memory:".as_ptr(), &mut db), 0);
            assert_eq!(sqlite3_close(db), 0);
        });
        Self(Connection::open(path).unwrap())
    }

    /// A new database in memory, after running `sql`.
    #[track_caller]
    pub fn with(sql: &str) -> Self {
        let db = Self::new();
        db.run(sql);
        db
    }

    #[track_caller]
    pub fn run(&self, sql: &str) {
        use rusqlite::fallible_iterator::FallibleIterator;
        let mut batch = rusqlite::Batch::new(self, sql);
        while let Some(mut statement) = batch.next().unwrap() {
            statement.raw_query().map(|_| Ok(())).count().unwrap();
        }
    }

    #[track_caller]
    pub fn get<T: FromSql>(&self, sql: &str, params: impl Params) -> T {
        self.prepare_cached(sql)
            .unwrap()
            .query_row(params, |row| row.get(0))
            .unwrap()
    }

    /// The result as the shell's list mode prints it, with reals rounded to 6 places.
    pub fn try_rows(&self, sql: &str, params: impl Params) -> rusqlite::Result<Vec<String>> {
        let mut statement = self.prepare(sql)?;
        let columns = statement.column_count();
        let cell = |value: ValueRef<'_>| match value {
            ValueRef::Null => String::new(),
            ValueRef::Integer(number) => number.to_string(),
            ValueRef::Real(number) => ((number * 1e6).round() / 1e6).to_string(),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
        };
        let line = |row: &rusqlite::Row<'_>| {
            (0..columns)
                .map(|i| cell(row.get_ref_unwrap(i)))
                .collect::<Vec<_>>()
                .join("|")
        };
        statement.query_map(params, |row| Ok(line(row)))?.collect()
    }

    #[track_caller]
    pub fn rows(&self, sql: &str, params: impl Params) -> Vec<String> {
        self.try_rows(sql, params).unwrap()
    }

    /// All rows on one line.
    #[track_caller]
    pub fn show(&self, sql: &str) -> String {
        self.rows(sql, []).join(" ")
    }

    /// Asserts that the statement fails with a message that holds each of `parts`.
    #[track_caller]
    pub fn fails(&self, sql: &str, params: impl Params, parts: &[&str]) {
        let message = self.try_rows(sql, params).expect_err(sql).to_string();
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{sql}\n  gave: {message}\n  not: {parts:?}"
        );
    }

    /// Imports `contents` as a file, and returns `added|skipped|note` or the error.
    pub fn import(
        &self,
        kind: &str,
        resource: &str,
        contents: impl AsRef<[u8]>,
        options: &str,
    ) -> Result<String, String> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(contents.as_ref()).unwrap();
        let params = (kind, resource, file.path().to_str(), options);
        let rows = self.try_rows("SELECT * FROM sts_import(?, ?, ?, ?)", params);
        rows.map(|rows| rows.concat())
            .map_err(|error| error.to_string())
    }

    /// Asserts that importing `contents` fails with each of `parts`, and changes nothing.
    #[track_caller]
    pub fn refuses(&self, kind: &str, contents: impl AsRef<[u8]>, parts: &[&str]) {
        self.run("SELECT * FROM sts_init()");
        let state = || {
            (
                self.show("SELECT * FROM sts_resources"),
                self.show(&format!("SELECT * FROM sts_{kind}")),
            )
        };
        let before = state();
        let message = self.import(kind, "r", contents, "{}").unwrap_err();
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{message}\n  not: {parts:?}"
        );
        assert!(before == state() && self.is_autocommit());
    }
}

pub fn gzip(contents: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(contents.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The evaluation data; if there is none, says that the test is skipped.
pub fn data() -> Option<PathBuf> {
    let folder = std::env::var_os("STS_DATA").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // Straight to the stream, which the test runner does not capture.
        let _ = writeln!(std::io::stderr(), "skipped {test}: STS_DATA is not set");
    }
    folder.map(PathBuf::from)
}

/// A folder laid out as the project is after `make`, with this build as `dist/sts`.
pub fn project_folder() -> tempfile::TempDir {
    use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
    let folder = tempfile::tempdir().unwrap();
    let built = std::env::current_exe()
        .unwrap()
        .with_file_name(format!("{DLL_PREFIX}sts{DLL_SUFFIX}"));
    fs::create_dir(folder.path().join("dist")).unwrap();
    mirror(&built, &folder.path().join(format!("dist/sts{DLL_SUFFIX}")));
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    mirror(&examples, &folder.path().join("examples"));
    folder
}

/// Makes a file or folder appear in a second place.
#[cfg(unix)]
fn mirror(original: &Path, place: &Path) {
    std::os::unix::fs::symlink(original, place).unwrap();
}

/// By copying, since a symbolic link needs a privilege on Windows.
#[cfg(windows)]
fn mirror(original: &Path, place: &Path) {
    if original.is_file() {
        fs::copy(original, place).unwrap();
    } else if !original.ends_with("target") {
        fs::create_dir(place).unwrap();
        for entry in fs::read_dir(original).unwrap().map(Result::unwrap) {
            mirror(&entry.path(), &place.join(entry.file_name()));
        }
    }
}

/// The real `sqlite3` shell, or the one that `SQLITE3` names, about to open `database` in `folder`.
pub fn shell_command(folder: &Path, database: &str) -> Command {
    let empty_file = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let mut command = Command::new(std::env::var_os("SQLITE3").unwrap_or("sqlite3".into()));
    command
        .args(["-batch", "-bail", "-init", empty_file, database])
        .current_dir(folder);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Runs a script in the shell. The lines that it prints end in `\n` on every platform.
pub fn shell(folder: &Path, database: &str, script: &str) -> Output {
    let mut child = shell_command(folder, database)
        .spawn()
        .expect("the sqlite3 shell");
    let (mut input, script) = (child.stdin.take().unwrap(), script.to_owned());
    std::thread::spawn(move || input.write_all(script.as_bytes()));
    let mut output = child.wait_with_output().unwrap();
    if cfg!(windows) {
        let printed = String::from_utf8_lossy(&output.stdout);
        output.stdout = printed.replace("\r\n", "\n").into_bytes();
    }
    output
}
