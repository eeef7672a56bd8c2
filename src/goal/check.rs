//! One goal held against one value.

use super::Goal;
use crate::stats::{Interval, MOSTLY_DRAWS};

/// What a value is of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Battle,
    Field,
    Hero(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Check {
    pub goal: Goal,
    pub subject: Subject,
    /// Its estimate is the number that the goal bounds. `None` if no battle had a winner.
    pub value: Option<Interval>,
    /// Draws pull any score to one half, and so into most bounds.
    pub is_stalemate: bool,
}

/// How a goal is missed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miss {
    Below,
    Above,
    NoWinner,
    Stalemate,
}

impl Check {
    /// From the interval of the goal's quantity.
    pub fn new(goal: Goal, subject: Subject, measured: Option<Interval>) -> Self {
        let value = measured.map(|interval| goal.metric.of(interval));
        Self { goal, subject, value, is_stalemate: false }
    }

    /// For battles of which this share were draws. `goals` are all of the file's on those battles.
    pub fn with_draws(self, draw_rate: f64, goals: &[Goal]) -> Self {
        Self { is_stalemate: draw_rate >= MOSTLY_DRAWS && self.goal.fails_by_draws(goals), ..self }
    }

    /// By the estimate.
    pub fn miss(&self) -> Option<Miss> {
        let [min, max] = self.goal.bounds();
        match self.value {
            _ if self.is_stalemate => Some(Miss::Stalemate),
            None => Some(Miss::NoWinner),
            Some(value) if value.estimate < min => Some(Miss::Below),
            Some(value) => (value.estimate > max).then_some(Miss::Above),
        }
    }

    /// By the estimate.
    pub fn is_met(&self) -> bool {
        self.miss().is_none()
    }

    /// By the whole interval.
    pub fn is_surely_met(&self) -> bool {
        let [min, max] = self.goal.bounds();
        self.is_met() && self.value.is_some_and(|value| min <= value.low && value.high <= max)
    }

    /// By the whole interval.
    pub fn is_surely_missed(&self) -> bool {
        let [min, max] = self.goal.bounds();
        self.is_stalemate || self.value.is_none_or(|value| value.high < min || max < value.low)
    }

    /// Whether a bound lies inside the interval, whichever side the estimate fell on.
    pub fn is_in_doubt(&self) -> bool {
        let is_inside = |bound| self.value.is_some_and(|it| it.low < bound && bound < it.high);
        !self.is_stalemate && self.goal.bounds().into_iter().any(is_inside)
    }

    /// Whether its bounds lie so far from its interval that a study may stop early, even one that
    /// looks many times and at many goals.
    pub fn is_settled(&self) -> bool {
        /// It makes a 95% interval one of 99.99%.
        const WIDER: f64 = 2.0;
        let Some(Interval { low, high, .. }) = self.value else { return false };
        let Goal { min, max, .. } = self.goal;
        let most = if self.goal.quantity().is_share() { 1.0 } else { f64::INFINITY };
        let mut bounds = min.filter(|&it| it > 0.0).into_iter().chain(max.filter(|&it| it < most));
        bounds.all(|bound| (bound - low.midpoint(high)).abs() > WIDER * (high - low) / 2.0)
    }

    /// How far the estimate lies outside the bounds.
    pub fn gap(&self) -> f64 {
        let [min, max] = self.goal.bounds();
        self.value.map_or(0.0, |value| (min - value.estimate).max(value.estimate - max).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::goal::Metric;

    fn check(metric: &str, estimate: f64) -> Check {
        let goal = Goal { metric: Metric::named(metric).unwrap(), min: Some(0.4), max: Some(0.6) };
        Check::new(goal, Subject::Battle, Some(Interval::around(estimate, 0.02)))
    }

    #[test]
    fn the_estimate_decides_and_the_interval_says_how_surely() {
        let judged = |estimate| {
            let it = check("score_a", estimate);
            (it.miss(), [it.is_surely_met(), it.is_in_doubt(), it.is_surely_missed()])
        };
        assert_eq!(judged(0.5), (None, [true, false, false]));
        assert_eq!(judged(0.41), (None, [false, true, false]));
        assert_eq!(judged(0.61), (Some(Miss::Above), [false, true, false]));
        assert_eq!(judged(0.3), (Some(Miss::Below), [false, false, true]));
    }

    #[test]
    fn a_metric_may_bound_an_end_of_the_interval() {
        assert_eq!(check("score_a_low", 0.41).miss(), Some(Miss::Below));
        assert_eq!(check("score_a_high", 0.39).miss(), None);
    }

    #[test]
    fn neither_draws_nor_the_lack_of_a_value_meet_a_goal() {
        let drawn = Check { is_stalemate: true, ..check("hero_score", 0.5) };
        let empty = Check { value: None, ..check("close_rate", 0.5) };
        assert_eq!([drawn.miss(), empty.miss()], [Some(Miss::Stalemate), Some(Miss::NoWinner)]);
        assert!([drawn, empty].iter().all(|it| it.is_surely_missed() && !it.is_surely_met()));
    }
}
