//! Which way one power's weights should move, and how much each move would change the play.

use super::curvature::Curvature;
use super::experience::Offer;
use super::{Experience, add_scaled};
use crate::stats::{Factored, dot};

/// The curvature is dear, so it is sampled: once for this much of a decision's uncertainty.
const GRAIN: f32 = 0.5;

pub struct Slope {
    gradient: Vec<f32>,
    curvature: Curvature,
    /// What is added to its diagonal, so that a few decisions don't move a weight far.
    damping: f64,
    /// The doubt that no sample stands for yet: whether to use the power, and then on whom.
    owed: [f32; 2],
}

impl Slope {
    /// For the powers from `first` on that have these `weights`, from the pulls of scaled decisions.
    pub fn of_each(
        first: usize,
        weights: &[Vec<f32>],
        batch: &[Experience],
        damping: f64,
    ) -> Vec<Self> {
        let blank = |own: &Vec<f32>| Self {
            gradient: vec![0.0; own.len()],
            curvature: Curvature::new(own.len()),
            damping,
            owed: [0.0; 2],
        };
        let (mut slopes, mut room) =
            (Vec::from_iter(weights.iter().map(blank)), Default::default());
        for seen in batch {
            for offer in &seen.offers {
                if let Some(slope) = slopes.get_mut(offer.power.wrapping_sub(first)) {
                    slope.add(seen, offer, &mut room);
                }
            }
        }
        slopes.iter_mut().for_each(|it| it.curvature.catch_up());
        slopes
    }

    fn add(&mut self, seen: &Experience, offer: &Offer, [mean, apart]: &mut [Vec<f32>; 2]) {
        let (general, width) = (seen.widths[0], self.gradient.len());
        let (state, moves) = (seen.state(offer.decision), &seen.moves[offer.moves.clone()]);
        let aimed = if width > general { moves } else { &[] };
        let chance: f32 = moves.iter().map(|it| it.chance).sum();
        add_scaled(&mut self.gradient[..general], moves.iter().map(|it| it.pull).sum(), state);
        for it in aimed {
            add_scaled(&mut self.gradient[general..], it.pull, seen.target(it.row));
        }

        let doubts = [chance * (1.0 - chance), if aimed.len() > 1 { chance } else { 0.0 }];
        let due: [f32; 2] = std::array::from_fn(|kind| {
            let owed = &mut self.owed[kind];
            *owed += doubts[kind];
            let due = if *owed >= GRAIN { GRAIN * (*owed / GRAIN) as u8 as f32 } else { 0.0 };
            *owed -= due;
            due
        });
        if due == [0.0; 2] {
            return;
        }
        mean.clear();
        mean.extend(&state[..general]);
        mean.resize(width, 0.0);
        apart.resize(width, 0.0);
        for it in aimed {
            add_scaled(&mut mean[general..], it.chance / chance, seen.target(it.row));
        }
        self.curvature.bend(due[0], 0, mean);
        for it in aimed.iter().filter(|it| due[1] > 0.0 && it.chance > 1e-3 * chance) {
            apart[general..].copy_from_slice(seen.target(it.row));
            add_scaled(&mut apart[general..], -1.0, &mean[general..]);
            self.curvature.bend(due[1] * it.chance / chance, general, apart);
        }
    }

    fn cell(&self, one: usize, other: usize) -> f64 {
        let cell = self.curvature.cell(one, other);
        // In 32 bits, the cells of features that go together are only so exact.
        if one == other { 1.0001 * f64::from(cell) + self.damping } else { cell.into() }
    }

    fn column(&self, feature: usize, free: &[usize]) -> Vec<f64> {
        free.iter().map(|&other| self.cell(feature, other)).collect()
    }

    fn solver(&self, free: &[usize]) -> (Factored, Vec<f64>) {
        let matrix = Factored::new(free.iter().map(|&it| self.column(it, free)).collect());
        (matrix, free.iter().map(|&it| self.gradient[it].into()).collect())
    }

    /// Newton's step for the `free` weights, and twice the gain that it promises.
    pub fn step(&self, free: &[usize]) -> (Vec<f32>, f64) {
        let ((matrix, gradient), mut step) = (self.solver(free), vec![0.0; self.gradient.len()]);
        let solved = matrix.solve(&gradient);
        free.iter().zip(&solved).for_each(|(&at, &it)| step[at] = it as f32);
        (step, dot(&solved, &gradient))
    }

    /// The feature that would add most to the `free` ones, and twice its gain. Of those that are
    /// about as good, it is the first, which is the plainest.
    pub fn most_wanted(&self, free: &[usize]) -> Option<(usize, f64)> {
        let (matrix, gradient) = self.solver(free);
        let gain = |feature: usize| {
            let column = self.column(feature, free);
            let overlap = matrix.solve(&column);
            let rest = f64::from(self.gradient[feature]) - dot(&overlap, &gradient);
            (feature, rest * rest / (self.cell(feature, feature) - dot(&overlap, &column)))
        };
        let others = (0..self.gradient.len()).filter(|it| !free.contains(it));
        others.map(gain).reduce(|best, next| if next.1 > 1.15 * best.1 { next } else { best })
    }
}
