//! Registers the module, with the methods that rusqlite 0.40 leaves out.

use super::shadow::SUFFIXES;
use super::state::Index;
use super::table::IndexTable;
use crate::sqlite::engine::session::Session;
use rusqlite::{Connection, ffi, vtab};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::Arc;

type Integrity = unsafe extern "C" fn(
    *mut ffi::sqlite3_vtab,
    *const c_char,
    *const c_char,
    c_int,
    *mut *mut c_char,
) -> c_int;

/// Version 4 of `sqlite3_module`. Hosts before 3.44 never look at the last field.
#[repr(C)]
struct Module {
    base: ffi::sqlite3_module,
    integrity: Integrity,
}

const _: () = assert!(size_of::<ffi::sqlite3_module>() == 24 * size_of::<usize>());

static MODULE: Module = {
    // SAFETY: rusqlite's `Module` is `repr(transparent)` over `sqlite3_module`.
    let mut base: ffi::sqlite3_module =
        unsafe { std::mem::transmute(vtab::Module::<IndexTable>::update_module()) };
    base.iVersion = 4;
    base.xBegin = Some(begin);
    base.xSync = Some(sync);
    base.xRename = Some(rename);
    base.xShadowName = Some(is_shadow_name);
    Module { base, integrity }
};

pub fn register(db: &Connection, session: &Arc<Session>, name: &CStr) -> rusqlite::Result<()> {
    unsafe extern "C" fn release(session: *mut c_void) {
        // SAFETY: SQLite calls this once, with the box made below.
        drop(unsafe { Box::from_raw(session.cast::<Arc<Session>>()) });
    }
    let (module, session) = (
        (&raw const MODULE).cast(),
        Box::into_raw(Box::new(session.clone())),
    );
    // SAFETY: the module is static, and its methods expect `IndexTable::Aux`, which `session` points to.
    match unsafe {
        ffi::sqlite3_create_module_v2(
            db.handle(),
            name.as_ptr(),
            module,
            session.cast(),
            Some(release),
        )
    } {
        ffi::SQLITE_OK => Ok(()),
        code => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None)),
    }
}

unsafe extern "C" fn is_shadow_name(suffix: *const c_char) -> c_int {
    // SAFETY: SQLite passes a C string.
    let suffix = unsafe { CStr::from_ptr(suffix) }.to_bytes();
    SUFFIXES
        .iter()
        .any(|ours| suffix.eq_ignore_ascii_case(ours.as_bytes()))
        .into()
}

/// SQLite tells a table of a commit only if it has this method.
unsafe extern "C" fn begin(_: *mut ffi::sqlite3_vtab) -> c_int {
    ffi::SQLITE_OK
}

unsafe extern "C" fn sync(table: *mut ffi::sqlite3_vtab) -> c_int {
    // SAFETY: SQLite passes one of our tables, and frees the message that we leave.
    unsafe {
        let result = (*table.cast::<IndexTable>()).run(Index::commit);
        report(result, &raw mut (*table).zErrMsg)
    }
}

unsafe extern "C" fn rename(table: *mut ffi::sqlite3_vtab, name: *const c_char) -> c_int {
    // SAFETY: SQLite passes one of our tables and a C string, and frees the message that we leave.
    unsafe {
        let name = CStr::from_ptr(name).to_string_lossy();
        let result = (*table.cast::<IndexTable>()).run(|index| {
            index.definition.columns.check_table_name(&name)?;
            index.commit()?;
            index.shadow.rename(&index.host, &name)
        });
        report(result, &raw mut (*table).zErrMsg)
    }
}

unsafe extern "C" fn integrity(
    table: *mut ffi::sqlite3_vtab,
    _: *const c_char,
    _: *const c_char,
    _: c_int,
    finding: *mut *mut c_char,
) -> c_int {
    // SAFETY: SQLite passes one of our tables, and frees the message that we leave.
    match unsafe {
        report(
            (*table.cast::<IndexTable>()).run(Index::check_integrity),
            finding,
        )
    } {
        // Damage is a finding of the check, and not its failure.
        ffi::SQLITE_ERROR => ffi::SQLITE_OK,
        code => code,
    }
}

/// Returns the code of a result, and leaves the message of an error in `message`.
///
/// # Safety
/// `message` must point to null or to a string from SQLite's allocator.
unsafe fn report(result: rusqlite::Result<()>, message: *mut *mut c_char) -> c_int {
    match result {
        Ok(()) => ffi::SQLITE_OK,
        // SAFETY: the caller vouches for `message`.
        Err(error) => unsafe {
            ffi::sqlite3_free((*message).cast());
            rusqlite::to_sqlite_error(&error, message)
        },
    }
}
