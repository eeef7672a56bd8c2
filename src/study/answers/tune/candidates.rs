//! The values that a search may try, in rising order.

use crate::error::option;
use crate::model::{Scenario, limits};
use crate::setting::{AxisRequest, Design, Grid};
use crate::stats::Sorting;
use crate::value::Value;
use crate::{Error, Result};

/// A range of real numbers with no step is cut into at least this many steps of a power of ten.
const LEAST_STEPS: f64 = 200.0;
/// Positions are 32-bit floats up to 10,000, which can't hold finer steps.
const PLACE_DECIMALS: f64 = 3.0;
/// As fine as any range can be written.
const MOST_DECIMALS: f64 = 9.0;

pub(crate) struct Candidates {
    grid: Grid,
    /// The grid's points and their values, by rising value.
    rising: Vec<(u64, f64)>,
}

impl Candidates {
    /// `vary` is `PATH=FROM..TO`, or any other axis of numbers.
    pub fn new(design: &Design, vary: &str) -> Result<Self> {
        let grid = Grid::along(design, vary, refine)?;
        let axis = &grid.axes()[0];
        let number = |(point, value): (u64, &Value)| {
            value.as_f64().map(|number| (point, number)).ok_or_else(|| {
                Error::input(format!(
                    "tune needs numbers to search, but {} would be `{value}`; to try such values, \
                     use `sweep` with the same {}",
                    axis.path,
                    option("vary")
                ))
            })
        };
        let mut rising = (0..).zip(&axis.values).map(number).collect::<Result<Vec<_>>>()?;
        rising.sort_rising(|it| it.1);
        rising.dedup_by_key(|&mut (_, number)| number);
        if rising.len() < 2 {
            return Err(Error::input(format!(
                "tune needs at least two values to search; give a range, as in {vary} {}=FROM..TO",
                axis.path,
                vary = option("vary")
            )));
        }
        Ok(Self { grid, rising })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn count(&self) -> usize {
        self.rising.len()
    }

    pub fn value(&self, place: usize) -> f64 {
        self.rising[place].1
    }

    pub fn design(&self, place: usize) -> Result<Design> {
        self.grid.design().with(&self.grid.requests()[0].path, &Value::number(self.value(place)))
    }

    pub fn scenario(&self, place: usize) -> Result<Scenario> {
        self.grid.scenario(self.rising[place].0)
    }
}

/// Steps of 1 would pass over most values of a setting that takes fractions.
fn refine(request: &mut AxisRequest) {
    if let Some(ends) = request.open_range() {
        let is_place =
            request.path.bounds().is_some_and(|[_, most]| most <= (*limits::RANGE.end()).into());
        let decimals = if is_place { PLACE_DECIMALS } else { MOST_DECIMALS };
        request.set_step(fine_step(ends, decimals).max(request.path.step().unwrap_or(0.0)));
    }
}

/// The step for a range that gives none. It is fine enough to land on both ends.
fn fine_step([from, to]: [f64; 2], most_decimals: f64) -> f64 {
    let span = (to - from).abs();
    let coarsest = (LEAST_STEPS / span).log10().ceil().clamp(0.0, most_decimals) as i32;
    let lands = |&decimals: &i32| {
        let steps = span * 10_f64.powi(decimals);
        (steps - steps.round()).abs() < 1e-6 && steps < limits::POINTS as f64
    };
    let decimals = (coarsest..=most_decimals as i32).find(lands).unwrap_or(coarsest);
    1.0 / 10_f64.powi(decimals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_without_a_step_gets_a_round_one_that_reaches_its_end() {
        let ends = [[0.0, 200.0], [60.0, 0.0], [0.0, 1.0], [0.0, 300.25], [-1e4, 1e4]];
        assert_eq!(ends.map(|ends| fine_step(ends, PLACE_DECIMALS)), [1.0, 0.1, 0.001, 0.01, 1.0]);
        assert_eq!(fine_step([0.0001, 0.0009], MOST_DECIMALS), 1e-6);
    }

    #[test]
    fn every_spelling_of_a_range_gives_the_same_values() {
        let hero = "heroes.imp = { strength = 1, endurance = 1, agility = 1, speed = 1 }";
        let design = Design::parse(&format!("{hero}\nteams = {{ a = ['imp'], b = ['imp'] }}"));
        let count = |vary: &str| Candidates::new(design.as_ref().unwrap(), vary).unwrap().count();
        for range in ["0..10", "0..=10", "0..1_0", "−10..0", " 10 .. 0 "] {
            assert_eq!(count(&format!("rules.start_distance={range}")), 1001, "{range}");
            assert_eq!(count(&format!("rules.hit_base={range}")), 11, "{range}");
        }
        assert_eq!(["rules.start_distance=0..9:3", "rules.start_distance=1,2"].map(count), [4, 2]);
    }
}
