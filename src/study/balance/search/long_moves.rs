//! A way off a plateau, where no slope leads anywhere: long moves are tried one by one, and those
//! that bring the goals nearer are stacked, the best value first.

use super::constraint;
use super::parameter::{self, Point};
use super::region::Region;
use super::trial::{Effort, Trial, Trials};
use crate::Result;

/// Of the readings that decide whether a move is kept.
const CHECKING: Effort = 3;
/// A move must take this much off the miss: about two and a half points of score.
const LEAST_GAIN: f64 = 0.1;
/// Added to each move's cost, so that one long move beats many short ones.
const FEE: f64 = 0.25;
/// Besides two for each goal.
const MOST_CHECKS: usize = 24;

/// A point nearer to the goals than `from`, if any was found.
pub fn stack_long_moves(trials: &mut Trials, from: &Trial) -> Result<Option<Trial>> {
    let (parameters, aims) = (trials.parameters, trials.aims(from, 0.0));
    let points = Region { centre: &from.point, size: f64::INFINITY }.points(trials);
    let base = trials.again(from, 0)?;
    let base = trials.levels(&base);
    let found = trials.many(&from.point, &points, 0)?.into_iter().flatten();
    let with_gains = |trial: Trial| {
        let levels = trials.levels(&trial).into_iter().zip(&base);
        (trial.point, levels.map(|(level, base)| level - base).collect())
    };
    let mut moves: Vec<(Point, Vec<f64>)> = found.map(with_gains).collect();

    let mut here = trials.again(from, CHECKING)?;
    for _ in 0..MOST_CHECKS + 2 * aims.len() {
        let levels = trials.levels(&here);
        let miss = constraint::miss(&aims, levels.iter().copied());
        let value = |(place, (point, gains)): (usize, &(Point, Vec<f64>))| {
            let after = levels.iter().zip(gains).map(|(level, gain)| level + gain);
            let gain = miss - constraint::miss(&aims, after);
            let point = stacked(&from.point, &here.point, point).filter(|_| gain > LEAST_GAIN)?;
            let cost = (parameter::size(parameters, &point)
                - parameter::size(parameters, &here.point))
            .max(0.0);
            Some((gain / (cost + FEE), place, point))
        };
        let values = moves.iter().enumerate().filter_map(value);
        let Some((_, place, point)) = values.max_by(|one, other| one.0.total_cmp(&other.0)) else {
            break;
        };
        moves.swap_remove(place);
        if let Some(trial) = trials.one(&point, CHECKING)?
            && constraint::miss(&aims, trials.levels(&trial)) < miss - LEAST_GAIN
        {
            here = trial;
        }
    }
    Ok((here.point != from.point).then_some(here))
}

/// Two moves from `start` together, unless they share a parameter.
fn stacked(start: &Point, one: &Point, other: &Point) -> Option<Point> {
    let position = |(start, (&one, &other)): (&i32, (&i32, &i32))| match *start {
        start if one == start => Some(other),
        start => (other == start).then_some(one),
    };
    start.iter().zip(one.iter().zip(other)).map(position).collect()
}
