//! The fitted head: a small network that turns features into the log-odds of a duplicate.
//!
//! Each unit adds its inputs in a fixed order, so the result does not depend on the vector width.

#![allow(
    clippy::approx_constant,
    reason = "a fitted weight may be near any constant"
)]

use super::features::INPUTS;

const UNITS: usize = 64;

// These are slices, so that the crate still builds when a feature is added and the head must be refitted.

/// The range of each feature in training. Beyond it the network would only guess.
static CEILINGS: &[f32] = &include!("../../../resources/same/head/ceilings.json");
/// Each layer has its biases, then a row of weights for each input.
static INPUT: &[[f32; UNITS]] = &include!("../../../resources/same/head/input.json");
static OUTPUT: [f32; UNITS + 1] = include!("../../../resources/same/head/output.json");

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(crate) fn logit(roots: &[f32; INPUTS]) -> f64 {
    // Most features of a pair are 0. Listing the others first spares a branch for each.
    let (mut places, mut count) = ([0; INPUTS + 1], 0);
    for (place, &root) in (0_u8..).zip(roots).take(CEILINGS.len()) {
        places[count] = place;
        count += usize::from(root > 0.0);
    }
    let mut sums = INPUT[0];
    for place in places[..count].iter().map(|&place| usize::from(place)) {
        let input = roots[place].min(CEILINGS[place]);
        for (sum, weight) in sums.iter_mut().zip(&INPUT[place + 1]) {
            *sum += input * weight;
        }
    }
    let outputs = sums
        .iter()
        .zip(&OUTPUT[1..])
        .map(|(sum, weight)| sum.max(0.0) * weight);
    (OUTPUT[0] + outputs.sum::<f32>()).into()
}

pub(crate) fn probability(logit: f64) -> f64 {
    // Repeated squaring, since `exp` differs in its last bits from one system to the next.
    let odds = (0..20).fold(
        1.0 + logit.clamp(-30.0, 30.0) / f64::from(1 << 20),
        |x, _| x * x,
    );
    odds / (1.0 + odds)
}
