//! The table that holds each point to the file's goals.

use crate::goal::{Check, Evidence, Goal, Metric};
use crate::stats::Interval;
use crate::table::{Point, tables, words};

words!(Metric, Metric::all(), "a metric");

tables! {
    /// A figure of the story has no value if no battle had a winner, and then fails.
    ExpectationRow = "expectations" {
        metric: Metric,
        /// For a metric that ends in `_low` or `_high`, that end with the whole interval.
        value: Option<Interval>,
        min: Option<f64>,
        max: Option<f64>,
        met: bool,
        /// Whether a bound lies inside the interval.
        in_doubt: bool,
        /// Whether the point meets every goal.
        all_met: bool,
    }
}

impl Point {
    pub fn evidence(&self) -> Evidence<'_> {
        let (outcomes, story) = (self.tally.outcomes(), self.story.as_ref());
        Evidence { outcomes, mean_rounds: Some(self.mean_rounds()), story }
    }

    pub(super) fn expectations(&self, goals: &[Goal]) -> Vec<ExpectationRow> {
        let checks = self.evidence().checks(goals);
        let all_met = checks.iter().all(Check::is_met);
        let row = |check: &Check| ExpectationRow {
            metric: check.goal.metric,
            value: check.value,
            min: check.goal.min,
            max: check.goal.max,
            met: check.is_met(),
            in_doubt: check.is_in_doubt(),
            all_met,
        };
        checks.iter().map(row).collect()
    }
}
