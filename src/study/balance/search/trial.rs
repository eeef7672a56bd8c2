//! What a search knows of the battles: readings at points, each made once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::constraint::{self, Aim, Constraint, Reading};
use super::parameter::{self, Parameter, Point};
use crate::Result;

/// Each effort plays about four times the battles of the one below.
pub type Effort = u8;
pub const FULL: Effort = 6;

/// A reading for each goal, or `None` where the values make no valid scenario.
pub type Readings = Option<Arc<[Reading]>>;

/// Plays battles. All points meet the same luck, so their differences are far more exact than
/// their errors say.
pub trait Evaluator {
    /// `points` are mostly like `near`, whose battles may be used again.
    fn read(&mut self, near: &Point, points: &[Point], effort: Effort) -> Result<Vec<Readings>>;

    /// The battles of a reading, as a share of those at [`FULL`] effort.
    fn share(&self, effort: Effort) -> f64;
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
    known: BTreeMap<(Effort, Point), Readings>,
}

impl<'a> Trials<'a> {
    pub fn new(
        parameters: &'a [Parameter],
        goals: &'a [Constraint],
        evaluator: &'a mut dyn Evaluator,
    ) -> Self {
        Self { parameters, goals, evaluator, known: BTreeMap::new() }
    }

    pub fn many(
        &mut self,
        near: &Point,
        points: &[Point],
        effort: Effort,
    ) -> Result<Vec<Option<Trial>>> {
        let unknown =
            points.iter().filter(|&point| !self.known.contains_key(&(effort, point.clone())));
        let unknown: Vec<_> = unknown.collect::<BTreeSet<_>>().into_iter().cloned().collect();
        if !unknown.is_empty() {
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
        Ok(self.many(point, std::slice::from_ref(point), effort)?.remove(0))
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

    /// Zero if every goal is met with `margin` standard errors to spare.
    pub fn miss(&self, trial: &Trial, margin: f64) -> f64 {
        constraint::miss(&self.aims(trial, margin), self.levels(trial))
    }

    pub fn burden(&self, point: &[i32]) -> f64 {
        parameter::burden(parameter::size(self.parameters, point), parameter::entries(point))
    }
}
