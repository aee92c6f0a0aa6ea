//! The head, which turns features into a score. `resources/build/model/head.py` fits it.

use super::features::ScoreFeatures;

/// A JSON array of numbers is also a Rust one.
const WEIGHTS: [f32; 6] = include!("../../../resources/model/head.json");
/// How gently the score bends towards 0. A hard floor would leave weak matches unranked.
const KNEE: f32 = 0.02;

/// The score falls from 1 as any difference grows; faster for short texts, which say less.
#[inline]
pub(super) fn score(pair: &ScoreFeatures) -> f32 {
    let [apart, uncovered, curve, short, numbers, negation] = WEIGHTS;
    let bent = |x: f32| x + (x * x + KNEE).sqrt();
    let straight = (1.0 - apart * pair.apart - uncovered * pair.uncovered).min(1.0);
    let closeness = bent(straight) / bent(1.0);
    let doubt = (1.0 - closeness) * (curve + short * pair.brevity)
        + numbers * pair.numbers
        + negation * pair.negation * pair.brevity;
    closeness / (1.0 + doubt)
}
