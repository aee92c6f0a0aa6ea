//! A neural network of one hidden layer, from features to log-odds.
//!
//! It borrows its weights, so they can be static data, and it allocates nothing. Every sum is taken
//! in a fixed order, so all processors give the same bits whatever their vector width.

/// What the hidden units do with their sums.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Activation {
    /// `max(x, 0)`.
    #[allow(dead_code, reason = "for networks that need not be monotonic")]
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
        forward(self, features)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn forward<const UNITS: usize, const INPUTS: usize>(
    network: &Network<'_, UNITS>,
    features: &[f32; INPUTS],
) -> f32 {
    let mut inputs = [0.0; INPUTS];
    let ranges = network.floors.iter().zip(network.ceilings);
    for ((input, feature), (floor, ceiling)) in inputs.iter_mut().zip(features).zip(ranges) {
        *input = feature.max(*floor).min(*ceiling);
    }
    // Listing the inputs that are not 0 spares a mispredicted branch for each.
    let (mut places, mut count) = ([0_u16; INPUTS], 0);
    for (place, &input) in (0..).zip(&inputs) {
        places[count] = place;
        count += usize::from(input != 0.0);
    }
    let mut sums = network.hidden[0];
    for place in places[..count].iter().map(|&place| usize::from(place)) {
        for (sum, weight) in sums.iter_mut().zip(&network.hidden[place + 1]) {
            *sum += inputs[place] * weight;
        }
    }
    match network.activation {
        Activation::Relu => sums.iter_mut().for_each(|sum| *sum = sum.max(0.0)),
        Activation::Monotonic => {
            for (unit, sum) in sums.iter_mut().enumerate() {
                *sum = [sum.max(0.0), sum.min(0.0), *sum][unit % 3];
            }
        }
    }
    let terms = sums.iter().zip(network.output);
    network.bias + terms.map(|(sum, weight)| sum * weight).sum::<f32>()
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
