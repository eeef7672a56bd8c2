//! `[[expect]]`, and the table that holds each point to it.

use serde::{Deserialize, Serialize};

use crate::engine::tally::Figure;
use crate::stats::Interval;
use crate::table::{Field, Point, tables};

/// One `[[expect]]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub metric: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Bounds {
    /// Which end of the estimate `name` it bounds, if any, as a place in [`Field::ENDS`].
    fn end_of(&self, name: &str) -> Option<usize> {
        Interval::ENDS.iter().position(|end| self.metric.strip_prefix(name) == Some(end))
    }

    /// The figure of the story that it bounds, if it is one.
    pub fn figure(&self) -> Option<Figure> {
        Figure::ALL.into_iter().find(|figure| self.end_of(figure.key()).is_some())
    }
}

tables! {
    /// A figure of the story has no value if no battle had a winner, and then fails.
    ExpectationRow = "expectations" {
        metric: String,
        /// For a metric that ends in `_low` or `_high`, that end with the whole interval.
        value: Option<Interval>,
        min: Option<f64>,
        max: Option<f64>,
        met: bool,
        /// Whether a bound lies inside the interval.
        in_doubt: bool,
        /// Whether the point meets every expectation.
        all_met: bool,
    }
}

impl Point {
    pub fn judged(&self, expect: &[Bounds]) -> Vec<ExpectationRow> {
        let judge = |bounds: &Bounds| {
            let of_summary = self.summary().estimates().map(|(column, value)| (column.name, value));
            let of_story = bounds
                .figure()
                .and_then(|figure| Some((figure.key(), self.story.as_ref()?.estimate(figure)?)));
            let value = of_summary.into_iter().chain(of_story).find_map(|(name, value)| {
                Some(Interval { estimate: value.write(bounds.end_of(name)?).number()?, ..value })
            });
            let Bounds { ref metric, min, max } = *bounds;
            let allowed = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
            let met = value.is_some_and(|value| allowed.contains(&value.estimate));
            let is_inside =
                |bound| value.is_some_and(|value| value.low < bound && bound < value.high);
            let in_doubt = min.into_iter().chain(max).any(is_inside);
            ExpectationRow {
                metric: metric.clone(),
                value,
                min,
                max,
                met,
                in_doubt,
                all_met: false,
            }
        };
        let mut rows: Vec<_> = expect.iter().map(judge).collect();
        let all_met = rows.iter().all(|row| row.met);
        rows.iter_mut().for_each(|row| row.all_met = all_met);
        rows
    }
}
