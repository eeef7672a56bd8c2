//! The arithmetic of learning to play. Each power and target gets a priority that is a weighted sum
//! of [features](crate::model::Features), and the weights climb the natural policy gradient.
//!
//! | file | job |
//! | --- | --- |
//! | `practice`, `pupil` | play battles by some weights, and keep each decision |
//! | `experience` | those decisions, and which way each should have gone |
//! | `scaling` | puts all features on one scale |
//! | `critic` | guesses how a battle will end, so that a decision is not blamed for all the luck |
//! | `slope`, `curvature` | turn the decisions into a step for one power's weights |
//!
//! It uses only correctly rounded operations, in a fixed order, so the width of a CPU's vectors
//! changes no result.

mod critic;
mod curvature;
mod experience;
mod practice;
mod pupil;
mod scaling;
mod slope;

pub use critic::Critic;
pub use experience::{Experience, Usage};
pub use practice::{Manner, Playground};
pub use scaling::Scaling;
pub use slope::Slope;

/// For each power, the weight of each general feature, and then of each aimed one if the power's
/// target is the player's to choose.
pub type Weights = Vec<Vec<f32>>;

/// In eight running sums, which the compiler can keep in vectors.
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let count = one.len().min(other.len());
    let ((ones, one_rest), (others, other_rest)) =
        (one[..count].as_chunks::<8>(), other[..count].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (one, other) in ones.iter().zip(others) {
        for at in 0..8 {
            sums[at] += one[at] * other[at];
        }
    }
    sums.iter().sum::<f32>() + one_rest.iter().zip(other_rest).map(|(x, y)| x * y).sum::<f32>()
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], times: f32, more: &[f32]) {
    let count = sums.len().min(more.len());
    let (sums, more) = (&mut sums[..count], &more[..count]);
    for at in 0..count {
        sums[at] += times * more[at];
    }
}

/// Nearly `e` to the power of `x`, which is at most 0. `exp` may differ between platforms.
#[inline]
fn decay(x: f32) -> f32 {
    (0..8).fold(1.0 + x.max(-25.0) / 256.0, |power, _| power * power)
}

/// From 0 to 1, following from some numbers.
fn uniform(numbers: &[u32]) -> f32 {
    (crate::engine::dice::salt(numbers) >> 8) as f32 / (1 << 24) as f32
}
