//! Logistic regression on sparse features, pulled towards a verdict that is given.

use super::sigmoid;
use crate::error::Result;

const NEWTON_STEPS: usize = 25;
const INNER_STEPS: usize = 20;
/// Fitting ends when a step gains less than this much log-likelihood.
const TOLERANCE: f64 = 1e-2;

pub(crate) struct Case {
    /// The logit while all weights are 0.
    pub offset: f64,
    /// Scaled so that a weight of 1 is as large as one expects.
    pub features: Vec<(u32, f32)>,
    pub is_true: bool,
}

impl Case {
    fn dot(&self, weights: &[f64]) -> f64 {
        let terms = self.features.iter();
        terms
            .map(|&(at, x)| weights[at as usize] * f64::from(x))
            .sum()
    }

    fn add_to(&self, sums: &mut [f64], times: f64) {
        for &(at, x) in &self.features {
            sums[at as usize] += times * f64::from(x);
        }
    }

    pub fn logit(&self, weights: &[f64]) -> f64 {
        self.offset + self.dot(weights)
    }

    fn loss(&self, weights: &[f64]) -> f64 {
        let wrong = self.logit(weights) * if self.is_true { -1.0 } else { 1.0 };
        wrong.max(0.0) + (-wrong.abs()).exp().ln_1p()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn plus(a: &[f64], times: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + times * b).collect()
}

/// How a weight is held near 0. Both pull alike up to a weight of about 1.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Prior {
    Normal,
    /// It pulls no harder beyond that, for weights of which a few are large.
    HeavyTailed,
}

impl Prior {
    fn cost(self, weight: f64) -> f64 {
        match self {
            Self::Normal => weight * weight / 2.0,
            Self::HeavyTailed => weight.hypot(1.0),
        }
    }

    /// The slope of the cost, over the weight.
    fn stiffness(self, weight: f64) -> f64 {
        match self {
            Self::Normal => 1.0,
            Self::HeavyTailed => weight.hypot(1.0).recip(),
        }
    }
}

/// The likeliest weights, one for each prior, by truncated Newton steps.
pub(crate) fn fit(
    cases: &[&Case],
    priors: &[Prior],
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<f64>> {
    let cost = |weights: &[f64]| {
        let priors = priors
            .iter()
            .zip(weights)
            .map(|(prior, &weight)| prior.cost(weight));
        priors
            .chain(cases.iter().map(|case| case.loss(weights)))
            .sum::<f64>()
    };
    let mut weights = vec![0.0; priors.len()];
    let mut least = cost(&weights);
    for _ in 0..NEWTON_STEPS {
        tick()?;
        let step = newton_step(cases, priors, &weights);
        let tries = (0..20).map(|halvings| plus(&weights, -(0.5_f64.powi(halvings)), &step));
        let mut tries = tries.map(|weights| (cost(&weights), weights));
        let Some(better) = tries.find(|tried| tried.0 < least) else {
            break;
        };
        let gain = least - better.0;
        (least, weights) = better;
        if gain < TOLERANCE {
            break;
        }
    }
    Ok(weights)
}

/// Solves Hessian × step = gradient by conjugate gradients.
fn newton_step(cases: &[&Case], priors: &[Prior], weights: &[f64]) -> Vec<f64> {
    let stiffness = priors
        .iter()
        .zip(weights)
        .map(|(prior, &weight)| prior.stiffness(weight));
    let stiffness: Vec<_> = stiffness.collect();
    let pull = |on: &[f64]| Vec::from_iter(on.iter().zip(&stiffness).map(|(x, k)| x * k));
    let (mut residual, mut curvatures) = (pull(weights), Vec::new());
    for case in cases {
        let likely = sigmoid(case.logit(weights));
        case.add_to(&mut residual, likely - f64::from(case.is_true));
        curvatures.push(likely * (1.0 - likely));
    }
    let (mut step, mut direction) = (vec![0.0; weights.len()], residual.clone());
    let mut size = dot(&residual, &residual);
    let enough = size * 1e-3;
    for _ in 0..INNER_STEPS {
        if size <= enough {
            break;
        }
        let mut bent = pull(&direction);
        for (case, curvature) in cases.iter().zip(&curvatures) {
            case.add_to(&mut bent, curvature * case.dot(&direction));
        }
        let length = size / dot(&direction, &bent);
        step = plus(&step, length, &direction);
        residual = plus(&residual, -length, &bent);
        let smaller = dot(&residual, &residual);
        direction = plus(&residual, smaller / size, &direction);
        size = smaller;
    }
    step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_cases_outweigh_a_wrong_offset() {
        let mut random = fastrand::Rng::with_seed(1);
        let case = |_| {
            let x = random.f64() * 4.0 - 2.0;
            Case {
                offset: 6.0,
                features: vec![(0, 3.0), (1, x as f32)],
                is_true: random.f64() < sigmoid(1.5 * x),
            }
        };
        let cases: Vec<_> = (0..5000).map(case).collect();
        let weights = fit(
            &Vec::from_iter(&cases),
            &[Prior::Normal, Prior::HeavyTailed, Prior::Normal],
            &mut || Ok(()),
        )
        .unwrap();
        assert!((weights[0] + 2.0).abs() < 0.05, "{weights:?}");
        assert!((weights[1] - 1.5).abs() < 0.1, "{weights:?}");
        assert_eq!(weights[2], 0.0);
    }
}
