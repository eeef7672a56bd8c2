//! From one point to the best near it, by steps within a trust region.

use super::constraint::{self, Aim};
use super::model::{LinearModel, Stretch};
use super::parameter::{self, Parameter, Point};
use super::probing::Probing;
use super::rounding::round;
use super::step::Forecast;
use super::trial::{Effort, Evaluator, FULL, Trial, Trials};
use crate::Result;

/// One stage of a descent.
pub struct Stage {
    /// Of the parameters' measurements. Steps are judged at the next one up.
    effort: Effort,
    /// How far a parameter may move at first, in size.
    radius: f64,
    most_steps: usize,
    /// It ends when a step promises less than this share.
    least_gain: f64,
    /// A miss costs this many times the least that makes the goals worth meeting.
    stiffness: f64,
}

impl Stage {
    fn probing_effort(&self, probing: Probing) -> Effort {
        match probing {
            Probing::Alone => self.effort,
            // Every battle of a batch tells of all its parameters, so fewer will do.
            Probing::Together | Probing::InCrowds => (self.effort - 1).max(ROUGH.effort),
        }
    }

    /// About what one step plays, in full readings.
    pub fn step_cost(&self, parameters: &[Parameter], evaluator: &dyn Evaluator) -> f64 {
        let probing = evaluator.probing();
        let touched = if probing == Probing::Alone { evaluator.reach() } else { 1.0 };
        let probes = probing.points(parameters) as f64 * touched;
        probes * evaluator.share(self.probing_effort(probing)) + evaluator.share(self.effort + 1)
    }
}

pub const ROUGH: Stage =
    Stage { effort: 3, radius: 0.2, most_steps: 20, least_gain: 0.04, stiffness: 1.5 };
/// Where whole steps cost so much more than their fractions that a rough descent stays put.
pub const STIFF: Stage = Stage { stiffness: 30.0, most_steps: 3, ..ROUGH };
pub const FINE: Stage =
    Stage { effort: 4, radius: 0.1, most_steps: 3, least_gain: 0.025, stiffness: 3.0 };
/// For a patch that corrections alone don't settle.
pub const LAST: Stage =
    Stage { effort: FULL - 1, radius: 0.03, most_steps: 4, least_gain: 0.01, stiffness: 30.0 };

/// A step on fresh slopes may trade one parameter for another. A correction should only mend a miss.
const INERTIA: [f64; 2] = [0.05, 0.3];
/// With this much more, taking a change back costs more than it saves.
const ANCHOR: f64 = 1.2;
/// How often a step is made again from where it really led, with the same model.
const CORRECTIONS: usize = 1;
const MOST_SETTLINGS: usize = 3;
/// In the end no saving is worth a miss.
const FINAL_STIFFNESS: f64 = 100.0;

#[derive(Default)]
pub struct Descent {
    pub model: LinearModel,
    /// What a level of miss cost in the last step, in size.
    pub price: f64,
    /// Whether it should stay near where it is, rather than near the file.
    pub is_anchored: bool,
}

impl Descent {
    pub fn run(
        &mut self,
        trials: &mut Trials,
        start: &Trial,
        aims: &[Aim],
        stage: &Stage,
    ) -> Result<Trial> {
        let (mut here, mut radius) = (trials.again(start, stage.effort + 1)?, stage.radius);
        for step in 0..stage.most_steps {
            if step > 0 && trials.is_spent() {
                break;
            }
            let effort = stage.probing_effort(trials.evaluator.probing());
            self.model.measure(trials, &here.point, radius, effort)?;
            let Some((mut next, hoped)) =
                self.step(trials, &here, aims, stage.stiffness, INERTIA[0])
            else {
                break;
            };
            let price = stage.stiffness * self.price;
            let merit = |trials: &Trials, trial: &Trial| {
                trials.bulk(&trial.point) + price * constraint::miss(aims, trials.levels(trial))
            };
            let (now, mut best) = (merit(trials, &here), here.clone());
            for _ in 0..=CORRECTIONS {
                let Some(trial) = trials.one(&next, here.effort)? else { break };
                if merit(trials, &trial) < merit(trials, &best) {
                    best = trial.clone();
                }
                let is_as_hoped = now - merit(trials, &best) >= 0.75 * (now - hoped);
                match self.step(trials, &trial, aims, stage.stiffness, INERTIA[1]) {
                    Some((corrected, _)) if !is_as_hoped => next = corrected,
                    _ => break,
                }
            }
            let gained = (now - merit(trials, &best)) / (now - hoped);
            let is_held_back = self.model.stretches.iter().any(|stretch| {
                let [from, to] = [&here, &best].map(|trial| trial.point[stretch.parameter]);
                to == stretch.ends[1]
                    && to != from
                    && !trials.parameters[stretch.parameter].ends().contains(&to)
            });
            here = best;
            let promised = (now - hoped) / now;
            let is_finest =
                trials.parameters.iter().all(|parameter| parameter.steps_for(radius) == 1);
            if gained > 0.6 && is_held_back && constraint::miss(aims, trials.levels(&here)) > 0.0 {
                radius *= 2.0;
            } else if promised <= stage.least_gain {
                break;
            } else if gained < 0.25 {
                // So small a promise is mostly noise, which a smaller region would not mend.
                if is_finest || promised <= 3.0 * stage.least_gain {
                    break;
                }
                radius /= 2.5;
            }
        }
        Ok(here)
    }

    /// Corrects `start` at full effort, with the model as it is, until it has between `margins[0]`
    /// and about `margins[1]` standard errors to spare, on round values if it can. Gives the best
    /// that it met.
    pub fn settle(
        &mut self,
        trials: &mut Trials,
        start: &Trial,
        margins: [f64; 2],
    ) -> Result<Trial> {
        let widened = |stretch: &Stretch| stretch.widened(trials.parameters);
        self.model.stretches = self.model.stretches.iter().map(widened).collect();
        let aims = trials.full_aims(start, margins[1]);
        let tidied = (parameter::untidiness(trials.parameters, &start.point) > 0.0)
            .then(|| self.step(trials, start, &aims, FINAL_STIFFNESS, INERTIA[1]));
        let tidied = tidied.flatten().map(|(point, _)| trials.one(&point, FULL)).transpose()?;
        let mut here = match tidied.flatten() {
            Some(tidied) => tidied,
            None => trials.again(start, FULL)?,
        };
        let mut best = here.clone();
        let rank = |trials: &Trials, trial: &Trial| {
            (trials.miss(trial, margins[0]), trials.burden(&trial.point))
        };
        for _ in 0..MOST_SETTLINGS {
            let aims = trials.aims(&here, margins[1]);
            let Some((next, _)) = self.step(trials, &here, &aims, FINAL_STIFFNESS, INERTIA[1])
            else {
                break;
            };
            let (miss, burden) = rank(trials, &best);
            if next == here.point || (miss == 0.0 && trials.burden(&next) > 0.99 * burden) {
                break;
            }
            let Some(trial) = trials.one(&next, FULL)? else { break };
            if rank(trials, &trial) < (miss, burden) {
                best = trial.clone();
            }
            here = trial;
        }
        Ok(best)
    }

    /// Where the model would go from `from`, and the merit that it expects there.
    fn step(
        &mut self,
        trials: &Trials,
        from: &Trial,
        aims: &[Aim],
        stiffness: f64,
        inertia: f64,
    ) -> Option<(Point, f64)> {
        let (parameters, stretches) = (trials.parameters, &self.model.stretches);
        let forecast = Forecast {
            parameters,
            stretches,
            aims,
            point: &from.point,
            levels: trials.levels(from),
            inertia: inertia + if self.is_anchored { ANCHOR } else { 0.0 },
            is_final: stiffness == FINAL_STIFFNESS,
        };
        let mix = forecast.mix()?;
        let step = round(&forecast, &mix, stiffness * mix.price);
        (self.model.worths, self.price) = (mix.worths, mix.price);
        Some(step)
    }
}
