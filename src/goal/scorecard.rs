//! The checks of a whole study. It keeps little of each point, as a sweep may have a million.

use std::collections::BTreeMap;

use super::{Check, Goal, Miss};
use crate::stats::Sorting;

/// How many places are kept by name.
pub(crate) const NAMED_PLACES: usize = 4;

/// One point of a sweep. The default is the file as it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub index: u64,
    /// `path = value` for each axis.
    pub settings: String,
}

/// Some of the points.
#[derive(Clone, Default)]
pub(crate) struct Points {
    pub count: u64,
    /// If the points lie along one numeric axis.
    pub xs: Vec<f64>,
    pub first: Vec<Place>,
    /// The one that weighs most, with the checks that put it among these.
    pub example: (Place, Vec<Check>),
    weight: f64,
}

impl Points {
    fn add(&mut self, x: Option<f64>, place: &dyn Fn() -> Place, weight: f64, checks: &[&Check]) {
        self.count += 1;
        self.xs.extend(x);
        if self.first.len() < NAMED_PLACES {
            self.first.push(place());
        }
        if self.count == 1 || weight > self.weight {
            self.example = (place(), checks.iter().copied().cloned().collect());
            self.weight = weight;
        }
    }
}

#[derive(Default)]
pub(crate) struct Scorecard {
    pub goals: Vec<Goal>,
    pub all: Points,
    pub passing: Points,
    /// Passing, but with a bound inside an interval.
    pub doubtful: Points,
    /// Their example is the nearest to passing.
    pub failing: Points,
    /// How many of those fail only by bounds that lie inside their intervals.
    pub nearly: u64,
    /// By the goal's place in `goals`. Their example is the worst.
    pub misses: BTreeMap<(usize, Miss), Points>,
}

impl Scorecard {
    /// Of a study with one point.
    pub fn of(checks: &[Check]) -> Self {
        let mut scorecard = Self::default();
        scorecard.add(checks, None, &Place::default);
        scorecard
    }

    /// All the checks of one point, which lies at `x` if the points are along one numeric axis.
    pub fn add(&mut self, checks: &[Check], x: Option<f64>, place: &dyn Fn() -> Place) {
        if checks.is_empty() {
            return;
        }
        self.all.add(x, place, 0.0, &[]);
        let mut misses = BTreeMap::<_, Vec<_>>::new();
        for check in checks {
            let goal = self.place_of(check.goal);
            if let Some(miss) = check.miss() {
                misses.entry((goal, miss)).or_default().push(check);
            }
        }
        if misses.is_empty() {
            self.passing.add(x, place, 0.0, &[]);
            let doubts = Vec::from_iter(checks.iter().filter(|check| check.is_in_doubt()));
            if !doubts.is_empty() {
                self.doubtful.add(x, place, 0.0, &doubts);
            }
            return;
        }
        self.nearly += u64::from(misses.values().flatten().all(|check| check.is_in_doubt()));
        self.failing.add(
            x,
            place,
            -misses.values().flatten().copied().map(shortfall).sum::<f64>(),
            &[],
        );
        for (key, mut checks) in misses {
            checks.sort_falling(|it| it.gap());
            self.misses.entry(key).or_default().add(x, place, checks[0].gap(), &checks);
        }
    }

    /// Whether every point meets every goal.
    pub fn is_met(&self) -> bool {
        self.misses.is_empty()
    }

    fn place_of(&mut self, goal: Goal) -> usize {
        self.goals.iter().position(|known| *known == goal).unwrap_or_else(|| {
            self.goals.push(goal);
            self.goals.len() - 1
        })
    }
}

/// From 1 to 2, so that one miss of any size weighs less than two.
fn shortfall(check: &Check) -> f64 {
    let [min, max] = check.goal.bounds();
    let relative = |bound: f64| check.gap() / (1.0 + check.gap() + bound);
    1.0 + match check.miss() {
        Some(Miss::Below) => relative(min),
        Some(Miss::Above) => relative(max),
        _ => 1.0,
    }
}
