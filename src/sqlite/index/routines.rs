//! The calls to SQLite that rusqlite 0.40 cannot make.

use crate::error::{Error, Result};
use crate::runtime::allowance::Allowance;
use crate::runtime::memory;
use crate::sqlite::attachment::api;
use crate::sqlite::value::Value;
use rusqlite::ffi::{self, sqlite3_value};
use rusqlite::types::ValueRef;
use rusqlite::vtab::{Filters, IndexInfo, Values};
use std::ffi::c_int;
use std::mem::{offset_of, transmute_copy};

type Step = unsafe extern "C" fn(*mut sqlite3_value, *mut *mut sqlite3_value) -> c_int;

/// `sqlite3_api_routines` as of 3.38.
#[repr(C)]
struct Routines {
    base: ffi::sqlite3_api_routines,
    /// From `changes64` to `error_offset`.
    others: [usize; 4],
    vtab_rhs_value: Option<
        unsafe extern "C" fn(*mut ffi::sqlite3_index_info, c_int, *mut *mut sqlite3_value) -> c_int,
    >,
    vtab_distinct: usize,
    vtab_in: Option<unsafe extern "C" fn(*mut ffi::sqlite3_index_info, c_int, c_int) -> c_int>,
    vtab_in_first: Option<Step>,
    vtab_in_next: Option<Step>,
}

const _: () = {
    assert!(
        offset_of!(ffi::sqlite3_api_routines, txn_state) + size_of::<usize>()
            == offset_of!(Routines, others)
    );
    assert!(size_of::<IndexInfo>() == size_of::<usize>());
    assert!(size_of::<Values<'_>>() == size_of::<&[*mut sqlite3_value]>());
};

fn routines() -> Option<&'static Routines> {
    // SAFETY: the table is static in the host, and from this version on it is at least this long.
    (rusqlite::version_number() >= 3_038_000).then(|| unsafe { &*api().cast() })
}

/// Promises that a write which breaks a constraint changes nothing.
///
/// # Safety
/// `db` must be a connection whose `xConnect` or `xCreate` is running.
pub unsafe fn support_constraints(db: *mut ffi::sqlite3) {
    // SAFETY: every host has this function, and it takes one more integer for this option.
    unsafe {
        if let Some(configure) = (*api()).vtab_config {
            configure(db, ffi::SQLITE_VTAB_CONSTRAINT_SUPPORT, 1 as c_int);
        }
    }
}

/// Whether SQLite can hand over the right side of `IN` at once, and not one value after another.
pub fn has_lists() -> bool {
    routines().is_some()
}

/// Asks for all values of a constraint at once. False if it is no `IN`, or they cannot be had.
pub fn take_list(info: &mut IndexInfo, constraint: usize) -> bool {
    let Some(vtab_in) = routines().and_then(|routines| routines.vtab_in) else {
        return false;
    };
    // SAFETY: an `IndexInfo` is the pointer that SQLite gave to the running `xBestIndex`.
    unsafe { vtab_in(transmute_copy(info), constraint as c_int, 1) != 0 }
}

/// Whether the value of a constraint is known to be written in the statement.
pub fn is_literal(info: &mut IndexInfo, constraint: usize) -> bool {
    let Some(rhs_value) = routines().and_then(|routines| routines.vtab_rhs_value) else {
        return false;
    };
    let mut value = std::ptr::null_mut();
    // SAFETY: as in `take_list`. SQLite frees the value.
    unsafe {
        rhs_value(transmute_copy(info), constraint as c_int, &raw mut value) == ffi::SQLITE_OK
    }
}

/// A copy of a value, if there is room for one.
pub fn copy(value: ValueRef<'_>, allowance: &mut Allowance) -> Result<Value> {
    allowance.spend(value.as_bytes().map_or(0, |bytes| bytes.len() + 32))?;
    Ok(value.into())
}

/// The values of the list at `position`, which [`take_list`] has asked for.
pub fn read_list(values: &Filters<'_>, position: usize) -> Result<Vec<Value>> {
    let Some(Routines {
        vtab_in_first: Some(first),
        vtab_in_next: Some(next),
        ..
    }) = routines()
    else {
        return Ok(Vec::new());
    };
    // SAFETY: `Values` is the slice of arguments that SQLite gave to the running `xFilter`.
    let list = unsafe { transmute_copy::<Values<'_>, &[*mut sqlite3_value]>(values) }[position];
    let (mut all, mut step) = (Vec::new(), first);
    let mut allowance = Allowance::default();
    loop {
        let mut value = std::ptr::null_mut();
        // SAFETY: `list` was asked for as one, and its value lasts until the next step.
        match unsafe { step(list, &raw mut value) } {
            ffi::SQLITE_OK => {
                // SAFETY: as above. rusqlite has no other public way to read a raw value.
                let one: Values<'_> = unsafe { transmute_copy(&std::slice::from_ref(&value)) };
                for value in &one {
                    memory::push(&mut all, copy(value, &mut allowance)?)?;
                }
            }
            ffi::SQLITE_DONE => return Ok(all),
            code => {
                return Err(Error::from(rusqlite::Error::SqliteFailure(
                    ffi::Error::new(code),
                    None,
                )));
            }
        }
        step = next;
    }
}
