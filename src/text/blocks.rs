//! Scans of a short text, in blocks that the compiler turns into vector instructions.

const WIDTH: usize = 16;

/// The union of `bits` over each byte and the one after it, which for the last is 0.
///
/// The last block overlaps the one before, since a loop over the odd bytes would cost more than the rest.
#[inline(always)]
pub(crate) fn any_bits(bytes: &[u8], bits: impl Fn(u8, u8) -> u8) -> u8 {
    let Some(&last) = bytes.last() else {
        return 0;
    };
    let mut seen = [0; WIDTH];
    if bytes.len() <= WIDTH {
        seen[0] = bytes
            .windows(2)
            .fold(0, |seen, it| seen | bits(it[0], it[1]));
    } else {
        for block in 0..(bytes.len() - 1).div_ceil(WIDTH) {
            let block = &bytes[(block * WIDTH).min(bytes.len() - 1 - WIDTH)..][..=WIDTH];
            for k in 0..WIDTH {
                seen[k] |= bits(block[k], block[k + 1]);
            }
        }
    }
    seen.iter().fold(bits(last, 0), |all, it| all | it)
}

/// A bit for each byte that passes a test, the first byte lowest.
#[inline(always)]
pub(super) fn places(bytes: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
    /// Multiplying by this gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut passed = [0; 64];
    for (passed, &byte) in passed.iter_mut().zip(bytes) {
        *passed = test(byte).into();
    }
    let eights = std::hint::black_box(&passed).as_chunks().0.iter();
    eights.fold(0, |set, &eight| {
        set >> 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) & 0xFF << 56
    })
}
