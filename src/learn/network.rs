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
        self.result(self.add_rows(&self.hidden[0], &inputs[..count]))
    }

    /// The units' sums after adding sparse inputs, each a row of `hidden` with its value.
    pub fn add_rows(&self, sums: &[f32; UNITS], inputs: &[(u32, f32)]) -> [f32; UNITS] {
        add_rows(self.hidden, sums, inputs)
    }

    /// The result when the units have these sums.
    pub fn result(&self, mut sums: [f32; UNITS]) -> f32 {
        const LANES: usize = 8;
        match self.activation {
            Activation::Relu => sums.iter_mut().for_each(|sum| *sum = sum.max(0.0)),
            Activation::Monotonic => {
                for (unit, sum) in sums.iter_mut().enumerate() {
                    *sum = [sum.max(0.0), sum.min(0.0), *sum][unit % 3];
                }
            }
        }
        let mut totals = [0.0; LANES];
        for (sums, weights) in sums.chunks(LANES).zip(self.output[..UNITS].chunks(LANES)) {
            for ((total, sum), weight) in totals.iter_mut().zip(sums).zip(weights) {
                *total += sum * weight;
            }
        }
        self.bias + totals.iter().sum::<f32>()
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_rows<const UNITS: usize>(
    rows: &[[f32; UNITS]],
    start: &[f32; UNITS],
    inputs: &[(u32, f32)],
) -> [f32; UNITS] {
    let mut sums = *start;
    for &(row, value) in inputs {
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
