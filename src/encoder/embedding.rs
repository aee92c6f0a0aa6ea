//! An encoder's vector, in a byte for each component.

use std::sync::Arc;

/// A vector of length 1, or zero. Copies share their components.
#[derive(Debug, Clone)]
pub(crate) struct Embedding {
    steps: Arc<[i8]>,
    /// The size of a step.
    scale: f32,
}

impl Embedding {
    /// The direction of a vector. What is not a number counts as 0.
    pub fn of(vector: &[f32]) -> Self {
        let largest = vector.iter().fold(0_f32, |most, x| most.max(x.abs()));
        let step = |x: &f32| (x * (127.0 / largest)).round_ties_even() as i8;
        Self::of_steps(vector.iter().map(step).collect())
    }

    /// The vector that has these [`bytes`](Self::bytes).
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::of_steps(bytemuck::cast_slice(bytes).into())
    }

    fn of_steps(steps: Arc<[i8]>) -> Self {
        Self {
            scale: scale(&steps),
            steps,
        }
    }

    pub fn components(&self) -> impl Iterator<Item = f32> {
        self.steps.iter().map(|&step| f32::from(step) * self.scale)
    }

    /// It is exactly symmetric.
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.steps, &other.steps) as f32 * (self.scale * other.scale)
    }

    /// One for each component.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.steps)
    }

    /// The cosine with the vector that has these [`bytes`](Self::bytes).
    pub fn cosine_with_bytes(&self, bytes: &[u8]) -> f32 {
        let steps = bytemuck::cast_slice(bytes);
        dot(&self.steps, steps) as f32 * (self.scale * scale(steps))
    }
}

fn scale(steps: &[i8]) -> f32 {
    match dot(steps, steps) {
        0 => 0.0,
        square => (square as f32).sqrt().recip(),
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn dot(a: &[i8], b: &[i8]) -> i32 {
    let products = a.iter().zip(b).map(|(&x, &y)| i32::from(x) * i32::from(y));
    products.fold(0, i32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_survive_rounding_and_storage() {
        let (a, b) = (
            Embedding::of(&[3.0, 4.0, 0.0]),
            Embedding::of(&[0.0, 0.5, 0.0]),
        );
        assert!((a.cosine(&b) - 0.8).abs() < 0.005);
        assert_eq!(a.cosine(&b), a.cosine_with_bytes(b.bytes()));
    }

    #[test]
    fn a_vector_without_a_direction_is_like_no_other() {
        for odd in [0.0, f32::NAN, f32::INFINITY] {
            let vector = Embedding::of(&[odd; 3]);
            assert_eq!(vector.cosine(&Embedding::of(&[1.0; 3])), 0.0);
        }
    }
}
