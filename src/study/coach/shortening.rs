//! A learner with few terms that plays much as one with all of them does. It starts with none, and
//! takes on those that bring its choices closest to the other's.

use rayon::prelude::*;

use super::pupils::Class;
use super::training::{Learner, held, slopes};
use crate::Result;
use crate::batch::Simulator;
use crate::engine::learner::Experience;
use crate::stats::Sorting;

/// It imitates about this many decisions.
const DECISIONS: usize = 16_000;
const DAMPING: f64 = 3.0;
/// Two powers that compete each close the same gap, so a whole step would go twice too far.
const STEP: f32 = 0.6;
/// Steps before the first term and after the last.
const SETTLING: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Brevity {
    /// In one formula, besides its constant.
    most_terms: usize,
    /// A term must bring the choices this much closer, as a divergence in each decision.
    least_gain: f64,
}

impl Brevity {
    pub const SHORT: Self = Self { most_terms: 5, least_gain: 0.002 };
    pub const LONG: Self = Self { most_terms: 12, least_gain: 0.0005 };
}

/// Plays `battles` to see what the `teacher` does.
pub(super) fn shortened(
    teacher: &Learner,
    brevity: Brevity,
    class: &Class,
    battles: u64,
    simulator: &Simulator,
) -> Result<Learner> {
    let mut learner = teacher.clone();
    let (mut batch, mut decisions) = (learner.explore(class, battles, simulator)?, 0);
    batch.retain(|seen| {
        let is_needed = decisions < DECISIONS;
        decisions += if is_needed { seen.decision_count() } else { 0 };
        is_needed
    });
    let mut weights = class.blank_weights();
    let (mut free, mut idle) = (vec![vec![0]; weights.len()], 0);
    for round in 0.. {
        simulator.check_not_stopped()?;
        batch.par_iter_mut().for_each(|seen| Experience::imitate(seen, &weights));
        let slopes = slopes(&weights, &batch, DAMPING);

        if round >= SETTLING / 2 && round % 2 == 0 {
            let has_room = |&power: &usize| free[power].len() <= brevity.most_terms;
            let wish = |power: usize| slopes[power].most_wanted(&free[power]).map(|it| (power, it));
            let mut wanted = Vec::from_iter((0..free.len()).filter(has_room).filter_map(wish));
            wanted.sort_falling(|it| it.1.1);
            let least = 2.0 * brevity.least_gain * decisions as f64;
            let least = wanted.first().map_or(least, |it| least.max(it.1.1 / 2.0));
            let mut taken = Vec::new();
            for (power, (feature, gain)) in wanted {
                // What one power gains by a feature, its rival may no longer need.
                if gain >= least && !taken.contains(&feature) {
                    free[power].push(feature);
                    taken.push(feature);
                    idle = 0;
                }
            }
        }
        for ((own, slope), free) in weights.iter_mut().zip(&slopes).zip(&free) {
            own.iter_mut().zip(held(slope.step(free).0, STEP)).for_each(|(it, step)| *it += step);
        }
        idle += 1;
        if idle > SETTLING {
            break;
        }
    }
    learner.weights = weights.iter().map(|it| learner.scaling.unscaled(it)).collect();
    learner.free = free;
    Ok(learner)
}
