//! What the parameters do near one point, taken as straight lines that add up.

use std::collections::BTreeMap;

use super::parameter::{Parameter, Point, moved};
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
}

#[derive(Default)]
pub struct LinearModel {
    /// The trust region: a step may go only where the parameters were just measured.
    pub stretches: Vec<Stretch>,
    /// What each goal's level was worth in the last step, in size.
    pub worths: Vec<f64>,
    /// The last measurement of each way out of an old value, by parameter and sign.
    openings: BTreeMap<(usize, i32), Stretch>,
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
        let mut wanted = self.wanted(trials.parameters, centre, radius);
        while !wanted.is_empty() {
            let ends = |&(parameter, ends): &(usize, [i32; 2])| {
                ends.map(|end| moved(centre, parameter, end))
            };
            let points: Vec<_> = wanted.iter().flat_map(ends).collect();
            let found = trials.many(centre, &points, effort)?;
            for ((parameter, ends), pair) in
                std::mem::take(&mut wanted).into_iter().zip(found.chunks(2))
            {
                if let [Some(near), Some(far)] = pair {
                    let levels = trials.levels(far).into_iter().zip(trials.levels(near));
                    let gains = levels.map(|(far, near)| far - near).collect();
                    self.add(Stretch { parameter, ends, gains }, centre);
                    continue;
                }
                // An end that makes no valid scenario comes half way in.
                let halved = |end: usize| centre[parameter] + (ends[end] - centre[parameter]) / 2;
                let shorter =
                    [0, 1].map(|end| if pair[end].is_some() { ends[end] } else { halved(end) });
                wanted.extend(
                    (shorter[0] != shorter[1] && shorter != ends).then_some((parameter, shorter)),
                );
            }
        }
        Ok(())
    }

    fn add(&mut self, stretch: Stretch, centre: &Point) {
        if centre[stretch.parameter] == 0 {
            self.openings.insert((stretch.parameter, stretch.ends[1].signum()), stretch.clone());
        }
        self.stretches.push(stretch);
    }

    fn wanted(
        &self,
        parameters: &[Parameter],
        centre: &Point,
        radius: f64,
    ) -> Vec<(usize, [i32; 2])> {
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
                wanted.extend((is_open && near != far).then_some((index, [near, far])));
            }
        }
        wanted
    }
}
