//! A race among points from far and wide, for what steps cannot find: a smaller patch beyond a
//! ridge, or the one value that fits a narrow goal. Fewer go on to each higher effort.

use super::parameter::Point;
use super::trial::{FULL, Trial, Trials};
use crate::Result;
use crate::stats::Sorting;

/// A point drops out when it would lose even with this many standard errors of luck.
const BENEFIT_OF_DOUBT: f64 = 3.0;
/// The battles of each heat, as a share of a full reading.
const HEAT: f64 = 0.4;

/// How points are judged: by burden, plus `price` for each level of miss.
pub struct Race {
    pub price: f64,
    /// What a point must beat.
    pub bar: f64,
    /// The standard errors that goals must have to spare in the end.
    pub margin: f64,
}

/// The best few that beat the bar at full effort, best first.
pub fn run_race(
    trials: &mut Trials,
    near: &Point,
    mut points: Vec<Point>,
    race: &Race,
) -> Result<Vec<Trial>> {
    let Race { price, bar, margin } = *race;

    let mut leaders = Vec::new();
    for effort in 0..=FULL {
        let found = trials.many(near, &points, effort)?;
        let merit = |trial: &Trial, margin| {
            trials.burden(&trial.point) + price * trials.miss(trial, margin)
        };
        let (doubt, ranking) =
            if effort == FULL { (margin, margin) } else { (-BENEFIT_OF_DOUBT, 0.0) };
        let hopeful = found.into_iter().flatten().filter(|trial| merit(trial, doubt) < bar);
        let mut ranked: Vec<_> = hopeful.map(|trial| (merit(&trial, ranking), trial)).collect();
        ranked.sort_rising(|it| it.0);
        ranked.truncate(((HEAT / trials.evaluator.share(FULL.min(effort + 1))) as usize).max(2));
        leaders = ranked.into_iter().map(|(_, trial)| trial).collect();
        points = leaders.iter().map(|trial| trial.point.clone()).collect();
    }
    Ok(leaders)
}
