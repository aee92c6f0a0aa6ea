//! Two bits for each component of a rotated vector, from which cosines can be estimated.

use crate::lexicon::kernel::{DIMENSION, Direction};
use crate::text::{self, high_bits};
use xxhash_rust::const_xxh3::xxh3_64;

const BITS: usize = 256;
const _: () = assert!(DIMENSION <= BITS);

/// A bit for each component.
pub(crate) type Bits = [u64; BITS / 64];

/// Fixed random signs for two rounds of rotation. Stored sketches depend on them.
static FLIPS: [[i16; BITS]; 2] = {
    let mut flips = [[1; BITS]; 2];
    let mut i = 0;
    while i < 2 * BITS {
        if xxh3_64(&(i as u32).to_le_bytes()) & 1 == 1 {
            flips[i / BITS][i % BITS] = -1;
        }
        i += 1;
    }
    flips
};

/// Which components are negative after a random rotation, and which are large.
///
/// Large is over 1.23 times the mean size. For normal values that is the best cut for two bits, and
/// the large are then three times the small (Max, 1960).
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
pub(crate) fn quantise(direction: &Direction) -> [Bits; 2] {
    /// A pass of a Walsh-Hadamard transform, in the form whose passes are all the same. A result
    /// wraps only if it is eleven deviations out, and so holds half of the vector by itself.
    #[inline(always)]
    fn pass(from: &[i16; BITS], to: &mut [i16; BITS]) {
        for (i, pair) in to.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let (x, y) = (from[i], from[i + BITS / 2]);
            *pair = [x.wrapping_add(y), x.wrapping_sub(y)];
        }
    }

    let (mut values, mut other) = ([0; BITS], [0; BITS]);
    for (value, &component) in values.iter_mut().zip(direction.components()) {
        *value = component.into();
    }
    for flips in &FLIPS {
        for (value, flip) in values.iter_mut().zip(flips) {
            *value *= flip;
        }
        for _ in 0..BITS.ilog2() / 2 {
            pass(&values, &mut other);
            pass(&other, &mut values);
        }
    }
    let sizes = values.iter().map(|value| u32::from(value.unsigned_abs()));
    let cut = (sizes.sum::<u32>() / (BITS as u32 * 100 / 123)) as u16;
    let (mut negative, mut large) = ([0; BITS], [0; BITS]);
    for (i, value) in values.iter().enumerate() {
        (negative[i], large[i]) = (flag(*value < 0), flag(value.unsigned_abs() > cut));
    }
    [negative, large].map(|flags| std::array::from_fn(|word| high_bits(&flags.as_chunks().0[word])))
}

/// Which of the first 64 components are negative.
#[inline]
pub(crate) fn leading_signs(direction: &Direction) -> u64 {
    high_bits(&bytemuck::cast_slice(direction.components()).as_chunks().0[0])
}

/// A byte for [`high_bits`].
#[inline(always)]
fn flag(holds: bool) -> u8 {
    u8::from(holds).wrapping_neg()
}

/// The Hamming distance.
#[inline(always)]
pub(crate) fn distance(a: &Bits, b: &Bits) -> u32 {
    a.iter().zip(b).map(|(x, y)| (x ^ y).count_ones()).sum()
}

/// The distance of signs that vectors with this cosine seldom exceed: the mean and one deviation.
pub(crate) fn reach(cosine: f32) -> u32 {
    let differing = cosine.clamp(-1.0, 1.0).acos() / std::f32::consts::PI;
    let mean = differing * BITS as f32;
    (mean + (mean * (1.0 - differing)).sqrt()).ceil() as u32
}

/// The cosine of two quantised vectors. It runs about a tenth under that of the vectors themselves,
/// except near 1.
#[inline(always)]
pub(crate) fn cosine([a, large_a]: [&Bits; 2], [b, large_b]: [&Bits; 2]) -> f32 {
    let (mut product, mut squares) = (BITS as i32, BITS as i32);
    for word in 0..BITS / 64 {
        let count = |bits: u64| bits.count_ones() as i32;
        let opposed = a[word] ^ b[word];
        let (both, one) = (large_a[word] & large_b[word], large_a[word] ^ large_b[word]);
        product += 8 * count(both) + 2 * count(one);
        product -= 2 * (count(opposed) + 8 * count(opposed & both) + 2 * count(opposed & one));
        squares += 8 * count(both) + 4 * count(one);
    }
    product as f32 / squares as f32
}

/// About the same from the signs alone.
#[inline(always)]
pub(crate) fn cosine_of_signs(a: &Bits, b: &Bits) -> f32 {
    let agreement = 1.0 - 2.0 * distance(a, b) as f32 / BITS as f32;
    agreement * (1.4 - 0.4 * agreement * agreement)
}

/// Sets each of `distances` to that of one of `all` from `own`, or to 254 if it is more.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512vpopcntdq+popcnt",
    "x86_64+avx2+popcnt"
))]
pub(crate) fn distances(all: &[Bits], own: &Bits, distances: &mut [u8]) {
    for (distance, signs) in distances.iter_mut().zip(all) {
        *distance = self::distance(signs, own).min(254) as u8;
    }
}

/// Each bit as most of `all` have it, and as `tie` has it if they are evenly split.
pub(crate) fn majority(all: impl Iterator<Item = Bits>, tie: Bits) -> Bits {
    // Eight bits of a byte become eight counters of a byte each, which a sample cannot overflow.
    let spread = |byte: u8| {
        (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101)
            .swap_bytes()
    };
    let (mut counts, mut voters) = ([0_u64; BITS / 8], 0);
    let mut vote = |signs: Bits| {
        let bytes = signs.iter().flat_map(|word| word.to_le_bytes());
        (counts.iter_mut().zip(bytes)).for_each(|(count, byte)| *count += spread(byte));
    };
    for signs in all.take(u8::MAX.into()) {
        vote(signs);
        voters += 1;
    }
    if voters % 2 == 0 {
        vote(tie);
    }
    let flags = counts.map(|eight| eight.to_le_bytes().map(|count| flag(count > voters / 2)));
    std::array::from_fn(|word| high_bits(&flags.as_flattened().as_chunks().0[word]))
}

/// Adds the places of the `count` least distances up to `reach`, and of those that tie with them.
/// The distances come in whole blocks of 64.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(crate) fn nearest(distances: &[u8], count: usize, reach: u8, places: &mut Vec<u32>) {
    #[inline(always)]
    fn within(blocks: &[[u8; 64]], reach: u8) -> usize {
        let mut count = 0;
        for some in blocks.chunks(255) {
            let mut lanes = [0_u8; 64];
            for block in some {
                for (lane, &distance) in lanes.iter_mut().zip(block) {
                    *lane += u8::from(distance <= reach);
                }
            }
            count += lanes.iter().map(|&lane| u32::from(lane)).sum::<u32>() as usize;
        }
        count
    }

    // A few passes of vector comparisons cost less than one that fills a histogram.
    let (blocks, mut low, mut reach) = (distances.as_chunks::<64>().0, 0, reach);
    if within(blocks, reach) > count {
        while low < reach {
            let middle = low.midpoint(reach);
            if within(blocks, middle) >= count {
                reach = middle;
            } else {
                low = middle + 1;
            }
        }
    }
    for (start, block) in (0..).step_by(64).zip(blocks) {
        let mut near = text::places(block, |distance| distance <= reach);
        while near != 0 {
            places.push(start + near.trailing_zeros());
            near &= near - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::kernel::{ONE, blend, dot};

    #[test]
    fn the_majority_is_taken_bit_by_bit() {
        let mut random = fastrand::Rng::with_seed(2);
        let [a, b, c]: [Bits; 3] = [(); 3].map(|()| [(); 4].map(|()| random.u64(..)));
        let most: Bits = std::array::from_fn(|i| a[i] & b[i] | b[i] & c[i] | a[i] & c[i]);
        assert_eq!(majority([a, b, c].into_iter(), a), most);
        assert_eq!(majority([a, b].into_iter(), c), most);
        assert_eq!(majority(std::iter::repeat_n(a, 300), b), a);
    }

    #[test]
    fn the_estimate_follows_the_true_cosine() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut direction = || Direction::of_signs(std::array::from_fn(|_| random.u64(..)));
        for step in 0..=100 {
            let (a, noise, share) = (direction(), direction(), step as f32 / 100.0);
            let b = blend(&[(&a, share), (&noise, 1.0 - share)]).0;
            let truth = f32::from(dot(&a, &b)) / f32::from(ONE);
            let estimate = cosine(quantise(&a).each_ref(), quantise(&b).each_ref());
            assert!((estimate - 0.92 * truth).abs() < 0.12, "{estimate} {truth}");
            let estimate = cosine_of_signs(&quantise(&a)[0], &quantise(&b)[0]);
            assert!((estimate - 0.92 * truth).abs() < 0.25, "{estimate} {truth}");
        }
    }
}
