//! Points from far and wide: all of a small problem's, or a sample of a large one's.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::knob::{self, Knob, Point, moved};
use super::trial::Trials;

const MOST_POINTS: f64 = 4096.0;
const FEWEST_RUNGS: usize = 6;
/// The most knobs that a random point moves.
const MOST_MOVED: usize = 6;
/// With no limit on size, the fewest points along one knob reach this far, and one more to its end.
const FAR: f64 = 3.0;

pub struct Region<'a> {
    pub centre: &'a Point,
    /// Only patches smaller than this.
    pub size: f64,
}

impl Region<'_> {
    /// About as many as can be read, at the least effort, for the price of one full reading.
    pub fn points(&self, trials: &Trials) -> Vec<Point> {
        let count = (1.0 / trials.meter.share(0)).min(MOST_POINTS) as usize;
        self.all(trials.knobs, count).unwrap_or_else(|| self.sample(trials.knobs, count))
    }

    /// Every point, unless there are more than `most`.
    fn all(&self, knobs: &[Knob], most: usize) -> Option<Vec<Point>> {
        let mut points = vec![(Point::new(), 0.0)];
        for knob in knobs {
            let mut longer = Vec::new();
            for (start, size) in &points {
                let [low, high] = knob.ends();
                let fits = |position: &i32| size + knob.cost(*position) < self.size;
                for position in (0..=high).take_while(fits).chain((low..0).rev().take_while(fits)) {
                    longer.push((
                        [start.as_slice(), &[position]].concat(),
                        size + knob.cost(position),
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

    /// About `count` points: half along each knob alone, and half at random.
    fn sample(&self, knobs: &[Knob], count: usize) -> Vec<Point> {
        let rungs = (count / (4 * knobs.len())).max(FEWEST_RUNGS);
        let mut points = Vec::new();
        for (index, (knob, &from)) in knobs.iter().zip(self.centre).enumerate() {
            for end in knob.ends() {
                points.push(moved(self.centre, index, end));
                let far = if self.size.is_finite() {
                    self.size
                } else {
                    FAR * (rungs / FEWEST_RUNGS) as f64
                };
                let length = (end - from).abs().min(knob.steps_for(far));
                let shortest =
                    f64::from(knob.steps_for(self.size.min(1.0) / 8.0).min(length).max(1));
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
        points.extend((0..count / 2).map(|_| self.random(knobs, &mut roll)));
        points.retain(|point| knob::size(knobs, point) < self.size);
        points.sort_unstable();
        points.dedup();
        points
    }

    fn random(&self, knobs: &[Knob], roll: &mut impl FnMut() -> f64) -> Point {
        let size = match self.size {
            f64::INFINITY => 0.2 * 500f64.powf(roll() * roll()),
            size => size * (1.0 - 0.6 * roll() * roll()),
        };
        let count = 2 + (roll() * knobs.len().min(MOST_MOVED - 1) as f64) as usize;
        let parts: Vec<_> =
            (0..count).map(|_| ((roll() * knobs.len() as f64) as usize, roll())).collect();
        let signs: Vec<_> = knobs.iter().map(|_| if roll() < 0.5 { -1 } else { 1 }).collect();
        let whole: f64 = parts.iter().map(|(_, part)| part).sum();
        let mut point = self.centre.clone();
        for (index, part) in parts {
            let knob = &knobs[index];
            point[index] =
                knob.held(point[index] + signs[index] * knob.steps_for(size * part / whole));
        }
        point
    }
}
