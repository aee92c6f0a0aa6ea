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
pub(crate) fn places(bytes: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
    let mut passed = [0; 64];
    for (passed, &byte) in passed.iter_mut().zip(bytes) {
        *passed = u8::from(test(byte)).wrapping_neg();
    }
    high_bits(&passed)
}

/// The highest bit of each byte, the first byte's lowest.
#[inline(always)]
pub(crate) fn high_bits(bytes: &[u8; 64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    {
        let blocks = bytes.as_chunks::<16>().0.iter().rev();
        blocks.fold(0, |set, &block| {
            // SAFETY: every x86-64 processor has the instruction.
            set << 16
                | unsafe { std::arch::x86_64::_mm_movemask_epi8(bytemuck::cast(block)) } as u64
        })
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        /// Multiplying by this gathers the high bits of eight bytes in the top byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        bytes.as_chunks().0.iter().fold(0, |set, &eight| {
            let high = u64::from_le_bytes(eight) & 0x8080_8080_8080_8080;
            set >> 8 | high.wrapping_mul(GATHER) & 0xFF << 56
        })
    }
}

/// The places of the bits that are set, the lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        place
    })
}
