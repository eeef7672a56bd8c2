//! What the parameters do near one point, taken as straight lines that add up.

use std::collections::HashMap;

use super::parameter::{Parameter, Point};
use super::probing::{self, Probe};
use super::trial::{Effort, Trials};
use crate::Result;

/// A parameter that is not in the patch is measured again only while it seems to buy at least this
/// share of what it costs.
const PROMISING: f64 = 0.5;

/// Positions of one parameter, all on one side of its old value, so that their cost is straight too.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub parameter: usize,
    /// The end nearer to the old value, and the other.
    pub ends: [i32; 2],
    /// What each goal's level gains from the first end to the second.
    pub gains: Vec<f64>,
}

impl Stretch {
    /// How far along it a position is, from 0 to 1.
    pub fn share(&self, position: i32) -> f64 {
        let [near, far] = self.ends.map(f64::from);
        ((f64::from(position) - near) / (far - near)).clamp(0.0, 1.0)
    }

    pub fn cost(&self, parameters: &[Parameter]) -> f64 {
        parameters[self.parameter].cost(self.ends[1])
            - parameters[self.parameter].cost(self.ends[0])
    }

    /// What the line says that each goal gains in one step away from the old value.
    pub fn slopes(&self) -> impl Iterator<Item = f64> {
        self.gains.iter().map(|gain| gain / f64::from(self.ends[0].abs_diff(self.ends[1])))
    }

    /// The same line, drawn on to the round values beyond its ends.
    pub fn widened(&self, parameters: &[Parameter]) -> Self {
        let outward = usize::from(self.ends[1] > 0);
        let ends = [(self.ends[0], 1 - outward), (self.ends[1], outward)].map(|(end, way)| {
            parameters[self.parameter].round_around(end).next().map_or(end, |around| around[way])
        });
        let gains = self.slopes().map(|slope| slope * f64::from(ends[0].abs_diff(ends[1])));
        Self { parameter: self.parameter, ends, gains: gains.collect() }
    }
}

#[derive(Default)]
pub struct LinearModel {
    /// The trust region: a step may go only where the parameters were just measured.
    pub stretches: Vec<Stretch>,
    /// What each goal's level was worth in the last step, in size.
    pub worths: Vec<f64>,
    /// The last measurement of each way out of an old value, by parameter and sign.
    openings: HashMap<(usize, i32), Stretch>,
}

impl LinearModel {
    /// Has every parameter measured next time, however little it promised.
    pub fn forget(&mut self) {
        self.openings.clear();
    }

    /// Measures the parameters around `centre`, each as far as costs about `radius`.
    pub fn measure(
        &mut self,
        trials: &mut Trials,
        centre: &Point,
        radius: f64,
        effort: Effort,
    ) -> Result<()> {
        self.openings.retain(|&(parameter, _), _| centre[parameter] == 0);
        self.stretches.clear();
        let wanted = self.wanted(trials.parameters, centre, radius);
        let mut batches = probing::batches(wanted, trials.parameters, trials.evaluator.probing());
        while !batches.is_empty() {
            let points = Vec::from_iter(batches.iter().flat_map(|batch| batch.points(centre)));
            let mut found = trials.many(centre, &points, effort)?.into_iter();
            for batch in std::mem::take(&mut batches) {
                let rows = found.by_ref().take(batch.rows());
                let levels = Vec::from_iter(rows.map(|row| Some(trials.levels(&row?))));
                match batch.stretches(&levels, trials.parameters, trials.goals) {
                    Some(stretches) => stretches.into_iter().for_each(|it| self.add(it, centre)),
                    None => batches.extend(batch.smaller(&levels, centre)),
                }
            }
        }
        Ok(())
    }

    /// What each goal's level would gain if a parameter went back to its old value from here.
    pub fn undoing(&self, parameter: usize, position: i32) -> Option<Vec<f64>> {
        let is_its = |it: &&Stretch| (it.parameter, it.ends[1] > 0) == (parameter, position > 0);
        let slopes = self.stretches.iter().find(is_its)?.slopes();
        Some(slopes.map(|slope| -slope * f64::from(position.abs())).collect())
    }

    fn add(&mut self, stretch: Stretch, centre: &Point) {
        if centre[stretch.parameter] == 0 {
            self.openings.insert((stretch.parameter, stretch.ends[1].signum()), stretch.clone());
        }
        self.stretches.push(stretch);
    }

    fn wanted(&self, parameters: &[Parameter], centre: &Point, radius: f64) -> Vec<Probe> {
        let promises = |stretch: &Stretch| {
            let bought: f64 =
                stretch.gains.iter().zip(&self.worths).map(|(gain, worth)| gain * worth).sum();
            bought >= PROMISING * stretch.cost(parameters)
        };
        let mut wanted = Vec::new();
        for (index, (parameter, &position)) in parameters.iter().zip(centre).enumerate() {
            let reach = parameter.steps_for(radius);
            for sign in [-1, 1] {
                let is_open = match position {
                    0 => self.openings.get(&(index, sign)).is_none_or(promises),
                    _ => position.signum() == sign,
                };
                let near = sign * (position.abs() - reach).max(0);
                let far = parameter.held(position + sign * reach);
                wanted.extend(
                    (is_open && near != far)
                        .then_some(Probe { parameter: index, ends: [near, far] }),
                );
            }
        }
        wanted
    }
}
