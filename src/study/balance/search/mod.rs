//! The search for a small patch. It knows parameters, goals and a [`Evaluator`], and nothing of battles.
//!
//! 1. *Descend.* Measure what each parameter does across a trust region (`model`), let a linear program
//!    choose the step (`step`), round it (`rounding`), and keep it if it helps (`descent`). Do so
//!    roughly, then finely, and then correct the result at full effort.
//! 2. *Look afar* (`region`), and descend again from any point that is better. Far from the goals,
//!    stack long moves (`long_moves`). Near them, or with a patch of few entries, race points (`race`).
//! 3. *Prune* the entries that the goals can do without.
//!
//! Every choice follows from the readings, so the same readings give the same patch.

mod constraint;
mod descent;
mod long_moves;
mod model;
mod parameter;
mod race;
mod region;
mod rounding;
mod step;
mod trial;

#[cfg(test)]
mod tests;

pub use constraint::{Constraint, Reading};
use descent::{Descent, FINE, LAST, ROUGH};
use long_moves::stack_long_moves;
pub use parameter::{Parameter, Point, size};
use race::{Race, run_race};
use region::Region;
use trial::Trials;
pub use trial::{Effort, Evaluator, FULL, Readings, Trial};

use crate::Result;

/// How many standard errors inside its bounds a goal must be, and where steps aim it. Fresh
/// battles then seldom fail to confirm it.
const MARGINS: [f64; 2] = [3.0, 4.5];
/// A miss of this much, beyond the margin, is not worth refining: about eight points of score.
const HOPELESS: f64 = 0.33;
const MOST_LOOKS: usize = 6;
/// A race has no chance of meeting a better patch with more entries than this.
const FEW_ENTRIES: usize = 4;
/// While goals are missed, a change must take this share off the miss to be worth making.
const PROGRESS: f64 = 0.03;
/// What a level of miss costs, in size, when nothing else matters.
const DEAR: f64 = 1000.0;

pub struct Search<'a> {
    trials: Trials<'a>,
    descent: Descent,
    margins: [f64; 2],
    /// The file as it is, at full effort.
    origin: Trial,
}

impl<'a> Search<'a> {
    pub fn new(
        parameters: &'a [Parameter],
        goals: &'a [Constraint],
        evaluator: &'a mut dyn Evaluator,
        origin: Trial,
    ) -> Self {
        let trials = Trials::new(parameters, goals, evaluator);
        Self { trials, descent: Descent::default(), margins: MARGINS, origin }
    }

    /// The smallest patch found that meets the goals, or else the one that misses them least.
    pub fn run(&mut self) -> Result<Trial> {
        let mut start = self.origin.clone();
        let mut readings = self.trials.goals.iter().zip(start.readings.iter());
        if readings.any(|(goal, reading)| goal.is_out_on_a_plateau(reading.value)) {
            start = stack_long_moves(&mut self.trials, &start)?.unwrap_or(start);
        }
        let mut best = self.descend(&start)?;
        for _ in 0..MOST_LOOKS {
            let Some(start) = self.look_afar(&best)? else { break };
            let found = self.descend(&start)?;
            if !self.is_better(&found, &best) {
                break;
            }
            best = found;
        }
        self.prune(best)
    }

    /// A patch like `trial` with more to spare, for when fresh battles did not confirm that.
    pub fn widen(&mut self, trial: &Trial) -> Result<Trial> {
        self.margins = self.margins.map(|margin| margin + MARGINS[0]);
        let settled = self.refine(trial)?;
        self.prune(settled)
    }

    fn miss(&self, trial: &Trial) -> f64 {
        self.trials.miss(trial, if trial.effort == FULL { self.margins[0] } else { 0.0 })
    }

    fn is_hopeless(&self, trial: &Trial) -> bool {
        self.trials.miss(trial, -MARGINS[0]) > HOPELESS
    }

    fn is_better(&self, trial: &Trial, than: &Trial) -> bool {
        match (self.miss(trial), self.miss(than)) {
            (0.0, 0.0) => self.trials.burden(&trial.point) < self.trials.burden(&than.point),
            (miss, other) => miss < (1.0 - PROGRESS) * other,
        }
    }

    /// The result is at full effort unless it is hopeless.
    fn descend(&mut self, start: &Trial) -> Result<Trial> {
        self.descent.model.forget();
        let aims = self.trials.aims(&self.origin, self.margins[1]);
        let rough = self.descent.run(&mut self.trials, start, &aims, &ROUGH)?;
        let found = if self.is_hopeless(&rough) { rough } else { self.refine(&rough)? };
        Ok(if start.effort == FULL && !self.is_better(&found, start) {
            start.clone()
        } else {
            found
        })
    }

    fn refine(&mut self, start: &Trial) -> Result<Trial> {
        let aims = self.trials.aims(&self.origin, self.margins[1]);
        let fine = self.descent.run(&mut self.trials, start, &aims, &FINE)?;
        if self.is_hopeless(&fine) {
            return Ok(fine);
        }
        let settled = self.descent.settle(&mut self.trials, &fine, self.margins)?;
        if self.miss(&settled) == 0.0 {
            return Ok(settled);
        }
        let aims = self.trials.aims(&settled, self.margins[1]);
        let last = self.descent.run(&mut self.trials, &settled, &aims, &LAST)?;
        Ok(if self.is_better(&last, &settled) { last } else { settled })
    }

    /// A better place to descend from than `best`.
    fn look_afar(&mut self, best: &Trial) -> Result<Option<Trial>> {
        let (miss, burden) = (self.miss(best), self.trials.burden(&best.point));
        let margin = self.margins[0];
        let (region, race) = if best.effort < FULL || self.is_hopeless(best) {
            return stack_long_moves(&mut self.trials, best);
        } else if miss > 0.0 {
            let anywhere = Region { centre: &best.point, size: f64::INFINITY };
            (anywhere, Race { price: DEAR, bar: burden + DEAR * (1.0 - PROGRESS) * miss, margin })
        } else if parameter::entries(&best.point) <= FEW_ENTRIES {
            let smaller = Region { centre: &self.origin.point, size: 0.99 * burden };
            (smaller, Race { price: 8.0 * self.descent.price, bar: 0.99 * burden, margin })
        } else {
            return Ok(None);
        };
        let leaders = run_race(&mut self.trials, &region, &race)?;
        let met = leaders.iter().find(|trial| self.miss(trial) == 0.0);
        Ok(met.or(leaders.first()).cloned())
    }

    /// Drops entries, the largest first, as long as the goals are met as well without them.
    fn prune(&mut self, mut best: Trial) -> Result<Trial> {
        let allowed = (1.0 + PROGRESS) * self.miss(&best);
        'anew: loop {
            let parameters = self.trials.parameters;
            let mut entries: Vec<_> =
                (0..parameters.len()).filter(|&parameter| best.point[parameter] != 0).collect();
            let cost = |parameter: usize| parameters[parameter].cost(best.point[parameter]);
            entries.sort_by(|&one, &other| cost(other).total_cmp(&cost(one)));
            for parameter in entries {
                let without = parameter::moved(&best.point, parameter, 0);
                if self.may_do(&best, &without, allowed)?
                    && let Some(trial) = self.trials.one(&without, best.effort)?
                    && self.miss(&trial) <= allowed
                {
                    best = trial;
                    continue 'anew;
                }
            }
            return Ok(best);
        }
    }

    /// Whether `point` might miss by no more than `allowed`, going by how it differs from `known`
    /// on fewer battles.
    fn may_do(&mut self, known: &Trial, point: &Point, allowed: f64) -> Result<bool> {
        let pair = [known.point.clone(), point.clone()];
        let [Some(with), Some(without)] =
            &self.trials.many(&known.point, &pair, known.effort.min(FULL - 2))?[..]
        else {
            return Ok(false);
        };
        let mut readings = known.readings.to_vec();
        for (reading, (with, without)) in
            readings.iter_mut().zip(with.readings.iter().zip(without.readings.iter()))
        {
            reading.value += without.value - with.value;
        }
        let forecast = Trial { readings: readings.into(), ..known.clone() };
        Ok(self.trials.miss(&forecast, 0.0) <= allowed)
    }
}
