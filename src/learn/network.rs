//! A neural network of one hidden layer, from features to log-odds.
//!
//! It borrows its weights, so they can be static data, and it allocates nothing. Every sum is taken
//! in a fixed order, so all processors give the same bits whatever their vector width.

/// What the hidden units do with their sums.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Activation {
    /// `max(x, 0)`.
    Relu,
    /// `max(x, 0)`, `min(x, 0)` and `x`, in turn. With weights of fixed signs, this keeps the result
    /// monotonic in each feature without making it convex.
    Monotonic,
}

impl Activation {
    /// The weighted total of the units that have these sums.
    #[inline(always)]
    pub fn weigh<const UNITS: usize>(self, mut sums: [f32; UNITS], weights: &[f32]) -> f32 {
        const LANES: usize = 8;
        match self {
            Self::Relu => sums.iter_mut().for_each(|sum| *sum = sum.max(0.0)),
            Self::Monotonic => {
                for (unit, sum) in sums.iter_mut().enumerate() {
                    *sum = [sum.max(0.0), sum.min(0.0), *sum][unit % 3];
                }
            }
        }
        let mut totals = [0.0; LANES];
        for (sums, weights) in sums.chunks(LANES).zip(weights[..UNITS].chunks(LANES)) {
            for ((total, sum), weight) in totals.iter_mut().zip(sums).zip(weights) {
                *total += sum * weight;
            }
        }
        totals.iter().sum()
    }
}

/// The weights of a network with `UNITS` hidden units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Network<'a, const UNITS: usize> {
    /// The least and the greatest value of each feature in training. Features are clamped to them,
    /// since beyond them the network would only guess.
    pub floors: &'a [f32],
    pub ceilings: &'a [f32],
    /// The units' biases, then a row of weights for each feature.
    pub hidden: &'a [[f32; UNITS]],
    pub activation: Activation,
    /// The weight of each unit in the result, and the result's bias.
    pub output: &'a [f32],
    pub bias: f32,
}

impl<const UNITS: usize> Network<'_, UNITS> {
    /// The log-odds for these features. A feature of 0 costs next to nothing.
    ///
    /// Features that have no weights yet are ignored, so that the crate still runs between adding
    /// one and refitting.
    pub fn logit<const INPUTS: usize>(&self, features: &[f32; INPUTS]) -> f32 {
        let ranges = self.floors.iter().zip(self.ceilings);
        let clamped = (features.iter().zip(ranges)).map(|(x, (low, high))| x.max(*low).min(*high));
        // Listing the inputs that are not 0 spares a mispredicted branch for each.
        let (mut inputs, mut count) = ([(0, 0.0); INPUTS], 0);
        for (row, value) in (1..).zip(clamped) {
            inputs[count] = (row, value);
            count += usize::from(value != 0.0);
        }
        let sums = add_rows(self.hidden, &inputs[..count]);
        self.bias + self.activation.weigh(sums, self.output)
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_rows<const UNITS: usize>(rows: &[[f32; UNITS]], inputs: &[(u32, f32)]) -> [f32; UNITS] {
    hidden_sums(rows, inputs.iter().copied())
}

/// The units' biases, which are the first of `rows`, plus each input's value times its row.
#[inline(always)]
pub(crate) fn hidden_sums<const UNITS: usize>(
    rows: &[[f32; UNITS]],
    inputs: impl Iterator<Item = (u32, f32)>,
) -> [f32; UNITS] {
    let mut sums = rows[0];
    for (row, value) in inputs {
        for (sum, weight) in sums.iter_mut().zip(&rows[row as usize]) {
            *sum += value * weight;
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    const NETWORK: Network<3> = Network {
        floors: &[0.0, -1.0],
        ceilings: &[2.0, 1.0],
        hidden: &[[-1.0; 3], [1.0, 2.0, 4.0], [8.0; 3]],
        activation: Activation::Relu,
        output: &[1.0, 10.0, 100.0],
        bias: 0.5,
    };

    #[test]
    fn units_bend_as_their_activation_says() {
        let monotonic = Network {
            activation: Activation::Monotonic,
            ..NETWORK
        };
        assert_eq!(NETWORK.logit(&[2.0, 0.0]), 731.5);
        assert_eq!(NETWORK.logit(&[0.0, -1.0]), 0.5);
        assert_eq!(monotonic.logit(&[2.0, 0.0]), 701.5);
        assert_eq!(monotonic.logit(&[0.0, -1.0]), -989.5);
    }

    #[test]
    fn features_are_clamped_and_those_without_weights_ignored() {
        assert_eq!(NETWORK.logit(&[9.0, 0.0, 5.0]), NETWORK.logit(&[2.0, 0.0]));
        assert_eq!(NETWORK.logit(&[-9.0, 1.0]), NETWORK.logit(&[0.0, 1.0]));
    }
}
