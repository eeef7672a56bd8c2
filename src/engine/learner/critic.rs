//! A small neural network that guesses what a battle is worth from one of its states.

use super::{Experience, Playground, add_scaled, decay, dot, uniform};
use crate::engine::dice::salt;

const HIDDEN: usize = 32;

const RATE: f32 = 0.003;
/// The states behind one step, and the most steps that one batch of battles gives.
const STATES_A_STEP: usize = 64;
const MOST_STEPS: usize = 500;

type Row = [f32; HIDDEN];

#[derive(Clone, Debug)]
pub struct Critic {
    /// A row for each number of a state, and a last one from the hidden units to the guess.
    weights: Vec<Row>,
    /// Adam's running means of each weight's gradient, and of its square.
    momentum: Vec<[Row; 2]>,
    steps: u32,
}

impl Critic {
    pub fn new(playground: &Playground) -> Self {
        let inputs = playground.widths()[1];
        let size = |row| if row < inputs { 2.0 / (inputs as f32).sqrt() } else { 0.2 };
        let row = |row: usize| {
            std::array::from_fn(|unit| (uniform(&[row as u32, unit as u32, 1]) - 0.5) * size(row))
        };
        let momentum = vec![[[0.0; HIDDEN], [1e-2; HIDDEN]]; inputs + 1];
        Self { weights: (0..=inputs).map(row).collect(), momentum, steps: 0 }
    }

    /// From 0 to 1.
    pub(super) fn expects(&self, state: &[f32]) -> f32 {
        self.forward(state).1
    }

    fn forward(&self, state: &[f32]) -> (Row, f32) {
        let mut hidden = [0.0; HIDDEN];
        for (row, value) in self.weights.iter().zip(state) {
            add_scaled(&mut hidden, *value, row);
        }
        for it in &mut hidden {
            *it *= slope_at(*it);
        }
        let sum = dot(&hidden, &self.weights[state.len()]);
        let odds = decay(-sum.abs());
        (hidden, if sum > 0.0 { 1.0 } else { odds } / (1.0 + odds))
    }

    /// From decisions that have been [reviewed](Experience::review).
    pub fn learn(&mut self, batch: &[Experience]) {
        let places =
            batch.iter().flat_map(|seen| (0..seen.decisions.len()).map(move |at| (seen, at)));
        let places = Vec::from_iter(places);
        let mut gradient = vec![[0.0; HIDDEN]; self.weights.len()];
        for _ in 0..places.len().div_ceil(STATES_A_STEP).min(MOST_STEPS) {
            self.steps += 1;
            gradient.fill([0.0; HIDDEN]);
            for draw in 0..STATES_A_STEP as u32 {
                let (seen, at) = places[salt(&[self.steps, draw, 2]) as usize % places.len()];
                let state = seen.state(at);
                let (hidden, guess) = self.forward(state);
                let (error, last) = (seen.decisions[at].worth - guess, &self.weights[state.len()]);
                let mut blame = *last;
                for unit in 0..HIDDEN {
                    blame[unit] *= error * slope_at(hidden[unit]);
                }
                gradient.iter_mut().zip(state).for_each(|(row, &it)| add_scaled(row, it, &blame));
                add_scaled(&mut gradient[state.len()], error, &hidden);
            }
            let rows = self.weights.iter_mut().zip(&mut self.momentum).zip(&gradient);
            for ((weights, [means, squares]), gradient) in rows {
                for unit in 0..HIDDEN {
                    // The small terms keep an idle input's means out of the slow subnormal range.
                    let slope = gradient[unit] + 1e-12;
                    means[unit] += 0.1 * (slope - means[unit]);
                    squares[unit] += 0.005 * (slope * slope + 1e-8 - squares[unit]);
                    weights[unit] += RATE * means[unit] / squares[unit].sqrt();
                }
            }
        }
    }
}

/// Of a hidden unit.
#[inline(always)]
fn slope_at(value: f32) -> f32 {
    if value > 0.0 { 1.0 } else { 0.1 }
}
