//! Ties the library to the one copy of SQLite that loaded it first, and keeps it in memory.

use rusqlite::ffi;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

static API: AtomicPtr<ffi::sqlite3_api_routines> = AtomicPtr::new(ptr::null_mut());

/// The host's table of functions, for those that are newer than rusqlite's bindings.
/// An old host's is shorter: check its version before reading a late field.
pub fn api() -> *const ffi::sqlite3_api_routines {
    API.load(Ordering::Acquire)
}

/// Accepts the host whose table of functions is `api`, or tells why not.
///
/// # Safety
/// `api` must be the table that SQLite passes to an entry point.
pub unsafe fn accept(api: *mut ffi::sqlite3_api_routines) -> Result<(), &'static CStr> {
    // SAFETY: an old host has a shorter table, so only an early field is read until its version is
    // known. rusqlite's own check would panic.
    let version = unsafe { (*api).libversion_number.map_or(0, |version| version()) };
    if version < ffi::SQLITE_VERSION_NUMBER {
        return Err(c"sts requires SQLite 3.34.1 or later");
    }
    // rusqlite keeps one table for the process. Replacing it would send the first host's
    // connections to the second's code.
    match API.compare_exchange(ptr::null_mut(), api, Ordering::AcqRel, Ordering::Acquire) {
        Ok(_) => stay_loaded(ptr::from_ref(&API).cast()),
        Err(first) if first == api => {}
        Err(_) => {
            return Err(
                c"sts already serves another copy of SQLite in this process; use one \
                driver, or copy the library to another folder and load that copy here",
            );
        }
    }
    Ok(())
}

/// Keeps the library that holds `address`, or the last connection to close would unload its statics.
/// Asking SQLite for that takes a result code that `sqlite3_auto_extension` counts as a failure.
#[cfg(unix)]
fn stay_loaded(address: *const c_void) {
    use std::ffi::{c_char, c_int};
    unsafe extern "C" {
        fn dladdr(address: *const c_void, info: *mut [*const c_char; 4]) -> c_int;
        fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    }
    const RTLD_LAZY: c_int = 1;
    const RTLD_NOLOAD: c_int = if cfg!(target_os = "linux") {
        4
    } else if cfg!(target_vendor = "apple") {
        16
    } else {
        0
    };
    let mut info = [ptr::null(); 4];
    // SAFETY: `Dl_info` is four pointers, of which the first is the path. The handle is never
    // closed. In a program that links us statically there is none, and none is needed.
    unsafe {
        if dladdr(address, &mut info) != 0 && !info[0].is_null() {
            dlopen(info[0], RTLD_LAZY | RTLD_NOLOAD);
        }
    }
}

#[cfg(windows)]
fn stay_loaded(address: *const c_void) {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const c_void, module: *mut *mut c_void) -> i32;
    }
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    // SAFETY: with that flag the name is an address inside the module.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, address, &mut ptr::null_mut()) };
}

#[cfg(not(any(unix, windows)))]
fn stay_loaded(_: *const c_void) {}
