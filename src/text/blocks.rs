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
