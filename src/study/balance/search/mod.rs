//! The search for a small patch. It knows parameters, goals and a [`Evaluator`], and nothing of battles.
//!
//! 1. *Descend.* Measure what each parameter does across a trust region (`model`, `probing`), let a linear
//!    program choose the step (`step`), round it (`rounding`), and keep it if it helps (`descent`). Do so
//!    roughly, then finely, and then correct the result at full effort.
//! 2. *Look afar* (`region`), and descend again from any point that is better. Far from the goals,
//!    stack long moves (`long_moves`). Near them, or with a patch of few entries, race points (`race`).
//!    If a goal is still missed, race the points that sliding one parameter gives (`slides`).
//! 3. *Prune* the entries that the goals can do without, and round those that they allow to be round.
//!
//! Every choice follows from the readings, so the same readings give the same patch.

mod constraint;
mod descent;
mod long_moves;
mod model;
mod parameter;
mod probing;
mod race;
mod region;
mod rounding;
mod slides;
mod step;
mod trial;

#[cfg(test)]
mod tests;

pub use constraint::{Constraint, Reading};
use descent::{Descent, FINE, LAST, ROUGH, STIFF};
use long_moves::stack_long_moves;
pub use parameter::{Parameter, Point};
pub use probing::Probing;
use race::{Race, run_race};
use region::{Region, affordable_points};
use slides::slides;
use trial::Trials;
pub use trial::{Effort, Evaluator, FULL, GLANCE, Readings, Trial};

use crate::Result;
use crate::stats::Sorting;

/// How many standard errors inside its bounds a goal must be, and where steps aim it. Fresh
/// battles then seldom fail to confirm it.
const MARGINS: [f64; 2] = [3.0, 4.5];
/// A miss of this much, beyond the margin, is not worth refining: about eight points of score.
const HOPELESS: f64 = 0.33;
const MOST_LOOKS: usize = 6;
const MOST_SLIDES: usize = 3;
/// A slide may leave this share of the miss, so that a goal out of reach soon ends the race.
const LEFT_BY_A_SLIDE: f64 = 0.5;
/// A race has no chance of meeting a better patch with more entries than this.
const FEW_ENTRIES: usize = 4;
/// While goals are missed, a change must take this share off the miss to be worth making.
const PROGRESS: f64 = 0.03;
/// What a level of miss costs, in size, when nothing else matters.
const DEAR: f64 = 1000.0;
/// In a long patch, an entry is kept untried if the model says that the goals would be missed by
/// this much more without it: about half a point of score.
const NEEDED: f64 = 0.02;
/// A usual search takes this many rough steps and fine steps, and this many full readings besides.
const USUAL: [f64; 3] = [5.0, 1.5, 3.0];
/// And this many long moves for each parameter: about half of what one look afar tries.
const MOVES_OF_A_LOOK: f64 = 7.0;

pub struct Search<'a> {
    trials: Trials<'a>,
    descent: Descent,
    margins: [f64; 2],
    /// The file as it is.
    origin: Trial,
}

impl<'a> Search<'a> {
    pub fn new(
        parameters: &'a [Parameter],
        goals: &'a [Constraint],
        evaluator: &'a mut dyn Evaluator,
        origin: Trial,
        start: Trial,
    ) -> Self {
        let trials = Trials::new(parameters, goals, evaluator, start);
        Self { trials, descent: Descent::default(), margins: MARGINS, origin }
    }

    /// About how many full readings a search plays.
    pub fn usual_readings(parameters: &[Parameter], evaluator: &dyn Evaluator) -> f64 {
        let [rough, fine] = [ROUGH, FINE].map(|stage| stage.step_cost(parameters, evaluator));
        let looks = evaluator.probing() != Probing::InCrowds;
        let moves =
            if looks { MOVES_OF_A_LOOK * parameters.len() as f64 * evaluator.reach() } else { 0.0 };
        USUAL[0] * rough + USUAL[1] * fine + USUAL[2] + moves * evaluator.share(0)
    }

    /// A start that may need no search, at full effort.
    pub fn in_full(&mut self, trial: &Trial) -> Result<Trial> {
        let share = if self.trials.miss(trial, 0.0) == 0.0 { 1.0 / 3.0 } else { 1.0 };
        self.trials
            .plan(share * Self::usual_readings(self.trials.parameters, self.trials.evaluator));
        self.trials.again(trial, FULL)
    }

    /// The best patch so far, even after an error.
    pub fn leader(&self) -> &Trial {
        &self.trials.leader
    }

    /// The smallest patch found that meets the goals, or else the one that misses them least.
    /// A `start` that is a patch already is only mended. It was made for other tactics, and to trade its
    /// changes for cheaper ones would bring those tactics back.
    pub fn run(&mut self, start: &Trial) -> Result<Trial> {
        self.descent.is_anchored = start.point != self.origin.point;
        let found = self.run_from(start.clone())?;
        let is_met = self.miss(&found) == 0.0;
        let origin =
            if is_met { None } else { self.trials.one(&self.origin.point, found.effort)? };
        Ok(origin.filter(|origin| !self.is_better(&found, origin)).unwrap_or(found))
    }

    /// Goes on from `best` with the same parameters, allowed further. `None` if that does not help.
    pub fn release(&mut self, parameters: &'a [Parameter], best: &Trial) -> Result<Option<Trial>> {
        self.trials.parameters = parameters;
        let found = self.run_from(best.clone())?;
        Ok(self.is_better(&found, best).then_some(found))
    }

    fn run_from(&mut self, mut start: Trial) -> Result<Trial> {
        self.trials.plan(Self::usual_readings(self.trials.parameters, self.trials.evaluator));
        let mut readings = self.trials.goals.iter().zip(start.readings.iter());
        if readings.any(|(goal, reading)| goal.is_out_on_a_plateau(reading.value))
            && self.may_look()
        {
            start = stack_long_moves(&mut self.trials, &start)?.unwrap_or(start);
        }
        let mut best = self.descend(&start)?;
        for _ in 0..MOST_LOOKS {
            if !self.may_look() || (self.descent.is_anchored && self.miss(&best) == 0.0) {
                break;
            }
            let Some(start) = self.look_afar(&best)? else { break };
            let found = self.descend(&start)?;
            if !self.is_better(&found, &best) {
                break;
            }
            best = found;
        }
        let best = self.slide(best)?;
        self.prune(best)
    }

    /// Mends a miss with one parameter at a time. It is cheap, and so is tried even if the plan is spent.
    fn slide(&mut self, mut best: Trial) -> Result<Trial> {
        for _ in 0..MOST_SLIDES {
            let miss = self.miss(&best);
            if miss == 0.0 || self.trials.evaluator.probing() == Probing::InCrowds {
                break;
            }
            let bar = self.trials.burden(&best.point) + DEAR * LEFT_BY_A_SLIDE * miss;
            let race = Race { price: DEAR, bar, margin: self.margins[0] };
            let points =
                slides(self.trials.parameters, &best.point, affordable_points(&self.trials));
            let leaders = run_race(&mut self.trials, &best.point, points, &race)?;
            match self.winner(&leaders).filter(|found| self.is_better(found, &best)) {
                Some(found) => best = self.trials.again(&found, FULL)?,
                None => break,
            }
        }
        Ok(best)
    }

    /// A patch like `trial` with more to spare, for when fresh battles did not confirm that.
    pub fn widen(&mut self, trial: &Trial) -> Result<Trial> {
        self.margins = self.margins.map(|margin| margin + MARGINS[0]);
        let settled = self.refine(trial)?;
        self.prune(settled)
    }

    /// In a crowd there are too many moves to try one by one, and every hero has near rivals, which
    /// give it a slope.
    fn may_look(&self) -> bool {
        self.trials.evaluator.probing() != Probing::InCrowds && !self.trials.is_spent()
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
        let aims = self.trials.full_aims(&self.origin, self.margins[1]);
        let mut rough = self.descent.run(&mut self.trials, start, &aims, &ROUGH)?;
        if self.is_hopeless(&rough) {
            let stiff = self.descent.run(&mut self.trials, &rough, &aims, &STIFF)?;
            rough = if self.is_hopeless(&stiff) { rough } else { stiff };
        }
        let found = if self.is_hopeless(&rough) { rough } else { self.refine(&rough)? };
        Ok(if start.effort == FULL && !self.is_better(&found, start) {
            start.clone()
        } else {
            found
        })
    }

    fn refine(&mut self, start: &Trial) -> Result<Trial> {
        let aims = self.trials.full_aims(&self.origin, self.margins[1]);
        let fine = self.descent.run(&mut self.trials, start, &aims, &FINE)?;
        let fine =
            if self.is_hopeless(&fine) { self.trials.again(start, fine.effort)? } else { fine };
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
        let points = region.points(&self.trials);
        let leaders = run_race(&mut self.trials, region.centre, points, &race)?;
        Ok(self.winner(&leaders))
    }

    fn winner(&self, leaders: &[Trial]) -> Option<Trial> {
        let met = leaders.iter().find(|trial| self.miss(trial) == 0.0);
        met.or(leaders.first()).cloned()
    }

    /// Drops entries, the largest first, or else rounds them, as long as the goals are met as well.
    fn prune(&mut self, mut best: Trial) -> Result<Trial> {
        if self.descent.is_anchored {
            return Ok(best);
        }
        let (parameters, allowed) = (self.trials.parameters, (1.0 + PROGRESS) * self.miss(&best));
        loop {
            let before = best.point.clone();
            let mut entries = Vec::from_iter((0..parameters.len()).filter(|&it| before[it] != 0));
            let cost = |parameter: usize| parameters[parameter].cost(before[parameter]);
            entries.sort_falling(|&it| cost(it));
            for parameter in entries {
                for position in self.simpler(&best, parameter, allowed) {
                    let point = parameter::moved(&best.point, parameter, position);
                    if self.may_do(&best, &point, allowed)?
                        && let Some(trial) = self.trials.one(&point, best.effort)?
                        && self.miss(&trial) <= allowed
                    {
                        best = trial;
                        break;
                    }
                }
            }
            if best.point == before || self.trials.is_spent() {
                return Ok(best);
            }
        }
    }

    /// The positions worth trying in place of an entry: its old value, and rounder ones.
    fn simpler(&self, best: &Trial, index: usize, allowed: f64) -> Vec<i32> {
        let (parameter, from) = (&self.trials.parameters[index], best.point[index]);
        let is_rounder =
            |&to: &i32| to != 0 && parameter.untidiness(to) < parameter.untidiness(from);
        let rounder = parameter.round_around(from).flatten().filter(is_rounder);
        let undoing = self.descent.model.undoing(index, from);
        let undoing = undoing.filter(|_| parameter::entries(&best.point) > FEW_ENTRIES);
        let is_hopeful = |&to: &i32| {
            let Some(gains) = &undoing else { return true };
            let share = f64::from(from - to) / f64::from(from);
            let levels = self.trials.levels(best).into_iter().zip(gains);
            let levels = levels.map(|(level, gain)| level + share * gain);
            let margin = if best.effort == FULL { self.margins[0] } else { 0.0 };
            constraint::miss(&self.trials.aims(best, margin), levels)
                <= allowed + NEEDED * share.abs()
        };
        [0].into_iter().chain(rounder).filter(is_hopeful).collect()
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
