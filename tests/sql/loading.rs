//! The ways in which a host can load the library.

use crate::host::{Db, project_folder, shell};
use rusqlite::{Connection, OpenFlags, ffi};
use std::ffi::{CStr, c_char, c_int};

#[test]
fn an_automatic_extension_opens_with_extended_result_codes() {
    let _registered = Db::new();
    let flags = OpenFlags::default() | OpenFlags::SQLITE_OPEN_EXRESCODE;
    let db = Db(Connection::open_with_flags(":memory:", flags).unwrap());
    // SAFETY: the connection is open.
    assert_eq!(unsafe { ffi::sqlite3_extended_errcode(db.handle()) }, 0);
    assert_eq!(db.show("SELECT sts_same('a', 'a')"), "1");
}

#[cfg(target_os = "linux")]
#[test]
fn the_library_outlasts_its_last_connection() {
    let script = ".load dist/sts\n.open :memory:\n.system grep -c libsts /proc/$PPID/maps";
    let output = shell(project_folder().path(), ":memory:", script);
    let mappings = String::from_utf8(output.stdout).unwrap();
    assert!(mappings.trim().parse::<u32>().unwrap() > 0);
}

#[test]
fn a_second_copy_of_sqlite_is_refused_and_the_first_keeps_working() {
    unsafe extern "C" fn version() -> c_int {
        3_050_000
    }
    unsafe extern "C" fn unformatted(text: *const c_char) -> *const c_char {
        text
    }
    let db = Db::new();
    let mut error = std::ptr::null_mut();
    // SAFETY: a table of zeros is one of absent functions, and the message is a static string.
    let message = unsafe {
        let mut api: ffi::sqlite3_api_routines = std::mem::zeroed();
        api.libversion_number = Some(version);
        api.mprintf = std::mem::transmute::<*const (), Option<_>>(unformatted as *const ());
        let code = sts::sqlite3_sts_init(std::ptr::null_mut(), &mut error, &mut api);
        assert_eq!(code, ffi::SQLITE_ERROR);
        CStr::from_ptr(error).to_string_lossy()
    };
    assert!(message.contains("another copy of SQLite"), "{message}");
    assert_eq!(db.show("SELECT sts_same('a', 'a')"), "1");
}

#[test]
fn loading_again_under_a_running_statement_is_harmless() {
    let script = ".load dist/sts\nSELECT load_extension('dist/sts'), sts_same('a', 'a');";
    let output = shell(project_folder().path(), ":memory:", script);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "|1.0\n");
}
