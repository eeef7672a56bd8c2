//! What a search knows of the battles: readings at points, each made once.

use std::collections::HashMap;
use std::sync::Arc;

use super::constraint::{self, Aim, Constraint, Reading};
use super::parameter::{self, Parameter, Point};
use super::probing::Probing;
use crate::Result;
use crate::stats::sorted_set;

/// Each effort plays about four times the battles of the one below.
pub type Effort = u8;
pub const FULL: Effort = 6;
/// The least effort that tells well enough where a patch stands.
pub const GLANCE: Effort = 4;
/// The best patch so far is judged with this many standard errors against it, so that a lucky
/// glance does not win.
const CAUTION: f64 = 2.0;
/// A search takes up nothing new once it has played this many times what it planned.
const OVERRUN: f64 = 2.5;
/// However far a search has come, this share of its plan is thought to be left.
const ALWAYS_LEFT: f64 = 0.15;

/// A reading for each goal, or `None` where the values make no valid scenario.
pub type Readings = Option<Arc<[Reading]>>;

/// Plays battles. All points meet the same luck, so their differences are far more exact than
/// their errors say.
pub trait Evaluator {
    /// `points` are mostly like `near`, whose battles may be used again.
    fn read(&mut self, near: &Point, points: &[Point], effort: Effort) -> Result<Vec<Readings>>;

    /// The battles of a reading, as a share of those at [`FULL`] effort.
    fn share(&self, effort: Effort) -> f64;

    /// The share of a reading's battles that must be played again when one parameter moves.
    fn reach(&self) -> f64;

    fn probing(&self) -> Probing;

    /// Told how many full readings the search thinks that it has yet to play.
    fn expect(&mut self, _readings: f64) {}
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub point: Point,
    pub readings: Arc<[Reading]>,
    pub effort: Effort,
}

/// A problem, and all that has been read of it.
pub struct Trials<'a> {
    pub parameters: &'a [Parameter],
    pub goals: &'a [Constraint],
    pub evaluator: &'a mut dyn Evaluator,
    known: HashMap<(Effort, Point), Readings>,
    /// The best so far.
    pub leader: Trial,
    /// Both in full readings.
    planned: f64,
    spent: f64,
}

impl<'a> Trials<'a> {
    pub fn new(
        parameters: &'a [Parameter],
        goals: &'a [Constraint],
        evaluator: &'a mut dyn Evaluator,
        leader: Trial,
    ) -> Self {
        let known = HashMap::new();
        Self { parameters, goals, evaluator, known, leader, planned: 0.0, spent: 0.0 }
    }

    /// Plans for this many full readings from now on.
    pub fn plan(&mut self, readings: f64) {
        (self.planned, self.spent) = (readings, 0.0);
    }

    pub fn is_spent(&self) -> bool {
        self.spent > OVERRUN * self.planned
    }

    pub fn many(
        &mut self,
        near: &Point,
        points: &[Point],
        effort: Effort,
    ) -> Result<Vec<Option<Trial>>> {
        let unknown =
            points.iter().filter(|&point| !self.known.contains_key(&(effort, point.clone())));
        let unknown = sorted_set(unknown.cloned());
        if !unknown.is_empty() {
            let touched = |point: &Point| {
                let moved = point.iter().zip(near).filter(|(one, other)| one != other).count();
                if moved == 0 { 1.0 } else { (moved as f64 * self.evaluator.reach()).min(1.0) }
            };
            let cost = unknown.iter().map(touched).sum::<f64>() * self.evaluator.share(effort);
            self.spent += cost;
            self.evaluator
                .expect(cost + (self.planned - self.spent).max(ALWAYS_LEFT * self.planned));
            let readings = self.evaluator.read(near, &unknown, effort)?;
            self.known.extend(unknown.into_iter().map(|point| (effort, point)).zip(readings));
        }
        let trial = |point: &Point| {
            let readings = self.known[&(effort, point.clone())].clone()?;
            Some(Trial { point: point.clone(), readings, effort })
        };
        Ok(points.iter().map(trial).collect())
    }

    pub fn one(&mut self, point: &Point, effort: Effort) -> Result<Option<Trial>> {
        let found = self.many(point, std::slice::from_ref(point), effort)?.remove(0);
        if let Some(trial) = found.as_ref().filter(|trial| self.leads(trial)) {
            self.leader = trial.clone();
        }
        Ok(found)
    }

    fn leads(&self, trial: &Trial) -> bool {
        let rank = |trial: &Trial| (self.miss(trial, CAUTION), self.burden(&trial.point));
        match trial.point == self.leader.point {
            true => trial.effort > self.leader.effort,
            false => trial.effort >= GLANCE && rank(trial) < rank(&self.leader),
        }
    }

    /// The same point at another effort, unless only that shows it to be invalid.
    pub fn again(&mut self, trial: &Trial, effort: Effort) -> Result<Trial> {
        Ok(self.one(&trial.point, effort)?.unwrap_or_else(|| trial.clone()))
    }

    pub fn levels(&self, trial: &Trial) -> Vec<f64> {
        let readings = self.goals.iter().zip(trial.readings.iter());
        readings.map(|(goal, reading)| goal.level(reading.value)).collect()
    }

    /// The goals, drawn in by `margin` of this trial's standard errors.
    pub fn aims(&self, trial: &Trial, margin: f64) -> Vec<Aim> {
        let readings = self.goals.iter().zip(trial.readings.iter());
        readings.map(|(goal, reading)| goal.aim(margin * reading.error)).collect()
    }

    /// The same by the errors that it would have at full effort.
    pub fn full_aims(&self, trial: &Trial, margin: f64) -> Vec<Aim> {
        self.aims(trial, margin * self.evaluator.share(trial.effort).sqrt())
    }

    /// Zero if every goal is met with `margin` standard errors to spare.
    pub fn miss(&self, trial: &Trial, margin: f64) -> f64 {
        constraint::miss(&self.aims(trial, margin), self.levels(trial))
    }

    pub fn bulk(&self, point: &[i32]) -> f64 {
        parameter::bulk(parameter::size(self.parameters, point), parameter::entries(point))
    }

    /// What the search makes small.
    pub fn burden(&self, point: &[i32]) -> f64 {
        self.bulk(point) + parameter::untidiness(self.parameters, point)
    }
}
