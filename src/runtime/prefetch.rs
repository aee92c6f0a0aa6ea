//! Scoring mostly waits for words that are scattered over megabytes. Asking early overlaps the waits.

/// Starts to load `value` into the processor's cache, where there is an instruction for that.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    for at in 0..size_of::<T>().div_ceil(64) {
        line(start.wrapping_add(64 * at));
    }
    // Unless it is aligned to them, a value may end in one more line.
    if align_of::<T>() < size_of::<T>().min(64) {
        line(start.wrapping_add(size_of::<T>() - 1));
    }
}

/// The same for the cache line in which `value` starts.
#[inline(always)]
pub fn prefetch_start<T>(value: &T) {
    line(std::ptr::from_ref(value).cast());
}

#[inline(always)]
fn line(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
