//! Scoring mostly waits for words that are scattered over megabytes. Asking early overlaps the waits.

/// Starts to load `value` into the processor's cache, where there is an instruction for that.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    let last = (align_of::<T>() < 64).then(|| size_of::<T>() - 1);
    for offset in (0..size_of::<T>()).step_by(64).chain(last) {
        line(start.wrapping_add(offset));
    }
}

/// The same for the first of `values`, up to `most` of them.
#[inline(always)]
pub fn prefetch_all<T>(values: &[T], most: usize) {
    let (start, bytes) = (
        values.as_ptr().cast::<i8>(),
        values.len().min(most) * size_of::<T>(),
    );
    for at in 0..bytes.div_ceil(64) {
        line(start.wrapping_add(64 * at));
    }
}

#[inline(always)]
fn line(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
