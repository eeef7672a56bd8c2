//! Points from far and wide: all of a small problem's, or a sample of a large one's.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::parameter::{self, Parameter, Point, moved};
use super::trial::Trials;
use crate::stats::sorted_set;

const MOST_POINTS: f64 = 4096.0;
const FEWEST_RUNGS: usize = 6;
/// The most parameters that a random point moves.
const MOST_MOVED: usize = 6;
/// With no limit on size, the fewest points along one parameter reach this far, and one more to its end.
const FAR: f64 = 3.0;

/// About as many as can be read, at the least effort, for the price of one full reading.
pub fn affordable_points(trials: &Trials) -> usize {
    (1.0 / trials.evaluator.share(0)).min(MOST_POINTS) as usize
}

pub struct Region<'a> {
    pub centre: &'a Point,
    /// Only patches smaller than this.
    pub size: f64,
}

impl Region<'_> {
    pub fn points(&self, trials: &Trials) -> Vec<Point> {
        let count = affordable_points(trials);
        self.all(trials.parameters, count).unwrap_or_else(|| self.sample(trials.parameters, count))
    }

    /// Every point, unless there are more than `most`.
    fn all(&self, parameters: &[Parameter], most: usize) -> Option<Vec<Point>> {
        let mut points = vec![(Point::new(), 0.0)];
        for parameter in parameters {
            let mut longer = Vec::new();
            for (start, size) in &points {
                let [low, high] = parameter.ends();
                let fits = |position: &i32| size + parameter.cost(*position) < self.size;
                for position in (0..=high).take_while(fits).chain((low..0).rev().take_while(fits)) {
                    longer.push((
                        [start.as_slice(), &[position]].concat(),
                        size + parameter.cost(position),
                    ));
                    if longer.len() > most {
                        return None;
                    }
                }
            }
            points = longer;
        }
        Some(points.into_iter().map(|(point, _)| point).collect())
    }

    /// About `count` points: half along each parameter alone, and half at random.
    fn sample(&self, parameters: &[Parameter], count: usize) -> Vec<Point> {
        let rungs = (count / (4 * parameters.len())).max(FEWEST_RUNGS);
        let mut points = Vec::new();
        for (index, (parameter, &from)) in parameters.iter().zip(self.centre).enumerate() {
            for end in parameter.ends() {
                points.push(moved(self.centre, index, end));
                let far = if self.size.is_finite() {
                    self.size
                } else {
                    FAR * (rungs / FEWEST_RUNGS) as f64
                };
                let length = (end - from).abs().min(parameter.steps_for(far));
                let shortest =
                    f64::from(parameter.steps_for(self.size.min(1.0) / 8.0).min(length).max(1));
                for rung in 0..rungs {
                    let share = rung as f64 / (rungs - 1) as f64;
                    let distance = shortest * (f64::from(length) / shortest).powf(share);
                    let position = from + (end - from).signum() * distance.round() as i32;
                    points.push(moved(self.centre, index, position));
                }
            }
        }
        let mut dice = ChaCha8Rng::seed_from_u64(0);
        let mut roll = || f64::from(dice.next_u32()) / 2f64.powi(32);
        points.extend((0..count / 2).map(|_| self.random(parameters, &mut roll)));
        let tidied = |point: &Point| {
            Point::from_iter(parameters.iter().zip(point).map(|(it, &at)| it.tidied(at)))
        };
        points.extend(Vec::from_iter(points.iter().map(tidied)));
        points.retain(|point| parameter::size(parameters, point) < self.size);
        sorted_set(points)
    }

    fn random(&self, parameters: &[Parameter], roll: &mut impl FnMut() -> f64) -> Point {
        let size = match self.size {
            f64::INFINITY => 0.2 * 500f64.powf(roll() * roll()),
            size => size * (1.0 - 0.6 * roll() * roll()),
        };
        let count = 2 + (roll() * parameters.len().min(MOST_MOVED - 1) as f64) as usize;
        let parts: Vec<_> =
            (0..count).map(|_| ((roll() * parameters.len() as f64) as usize, roll())).collect();
        let signs: Vec<_> = parameters.iter().map(|_| if roll() < 0.5 { -1 } else { 1 }).collect();
        let whole: f64 = parts.iter().map(|(_, part)| part).sum();
        let mut point = self.centre.clone();
        for (index, part) in parts {
            let parameter = &parameters[index];
            point[index] = parameter
                .held(point[index] + signs[index] * parameter.steps_for(size * part / whole));
        }
        point
    }
}
